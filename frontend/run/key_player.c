#include "frontend/run/key_player.h"

#include "base/memory.h"

#include <stdlib.h>

static void start(KeyPlayer *player, const KeyScript *keys, bool game_clock) {
    if (keys->count)
        player->playing[player->playing_count++] = (PlayingStage){keys, game_clock, 0};
}

static void start_stages(KeyPlayer *player, bool passes_wait) {
    for (; player->next_stage < player->script->stage_count; player->next_stage++, passes_wait = false) {
        const KeyStage *stage = &player->script->stages[player->next_stage];
        if (stage->wait && !passes_wait)
            return;
        start(player, &stage->keys, stage->game_clock);
    }
}

KeyPlayer key_player_create(const KeyScript *script) {
    KeyPlayer player = {script, .playing = memory_allocate(script->stage_count + 1, sizeof(PlayingStage))};
    start(&player, script, false);
    start_stages(&player, false);
    return player;
}

void key_player_free(KeyPlayer *player) {
    free(player->playing);
    *player = (KeyPlayer){0};
}

uint16_t key_player_held(const KeyPlayer *player) {
    uint16_t held = 0;
    for (size_t i = 0; i < player->playing_count; i++)
        held |= keys_held((void *)player->playing[i].keys, player->playing[i].count);
    return held;
}

// A stage's last change lets go of every key.
void key_player_end_frame(KeyPlayer *player, bool rom_read_keys) {
    for (size_t i = player->playing_count; i--;) {
        PlayingStage *stage = &player->playing[i];
        stage->count += rom_read_keys || !stage->game_clock;
        if (stage->count >= stage->keys->changes[stage->keys->count - 1].frame)
            *stage = player->playing[--player->playing_count];
    }
}

void key_player_end_wait(KeyPlayer *player) {
    start_stages(player, true);
}

bool key_player_has_more_presses(const KeyPlayer *player) {
    for (size_t i = 0; i < player->playing_count; i++)
        if (keys_next_press(player->playing[i].keys, MAX(player->playing[i].count, 1)))
            return true;
    return false;
}

bool key_player_needs_game(const KeyPlayer *player) {
    for (size_t i = 0; i < player->playing_count; i++)
        if (player->playing[i].game_clock)
            return true;
    return false;
}

void key_player_record_rest(const KeyPlayer *player, uint32_t frame, KeyScript *keys) {
    keys_record(keys, frame + 1, 0);
    for (size_t i = 0; i < player->playing_count; i++)
        keys_overlay(keys, frame, player->playing[i].keys, player->playing[i].count);
}
