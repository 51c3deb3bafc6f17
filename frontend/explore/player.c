#include "frontend/explore/player.h"

#include "base/memory.h"

#include <stdlib.h>

bool player_init(Player *player, const RunPlan *plan, Error *error) {
    *player = (Player){game_start(plan->game, NULL, error), *plan,
                       memory_allocate(RAM_HALFWORDS, sizeof(uint16_t))};
    return player->gba;
}

void player_free(Player *player) {
    gba_destroy(player->gba);
    free(player->ram);
}

void player_restore(Player *player, const uint8_t *snapshot, const Route *route) {
    gba_set_output(player->gba, false, false);
    gba_set_key_source(player->gba, route_keys, (void *)route);
    gba_restore(player->gba, snapshot, gba_snapshot_size(player->gba));
}

// A long DMA transfer can carry the end of a frame into the next picture, which would then be drawn only in
// part.
bool player_play_and_draw(Player *player, const Session *session, uint32_t frames) {
    Gba *gba = player->gba;
    bool going = play_frames(gba, session, frames - 1, &(Watcher){0}), whole = false;
    while (going && !whole) {
        whole = gba_moment(gba_time(gba)).line >= GBA_VISIBLE_LINES;
        going = play_frames(gba, session, gba_frame(gba) + 1, &(Watcher){.every_picture = true});
        whole |= gba_frame(gba) > frames + PLAY_LEAD_FRAMES;
    }
    return going;
}

typedef struct Shift {
    void (*work)(void *context, Player *player);
    void *context;
    Player *player;
    Thread *thread;
} Shift;

static void work_shift(void *context) {
    const Shift *shift = context;
    shift->work(shift->context, shift->player);
}

void players_work(Player *players, size_t count, void (*work)(void *context, Player *player), void *context) {
    Shift *shifts = memory_allocate(count, sizeof *shifts);
    for (size_t i = 1; i < count; i++) {
        shifts[i] = (Shift){.work = work, .context = context, .player = &players[i]};
        shifts[i].thread = thread_start(work_shift, &shifts[i]);
    }
    work(context, players);
    for (size_t i = 1; i < count; i++)
        thread_join(shifts[i].thread);
    free(shifts);
}
