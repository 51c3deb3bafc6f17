// What one game of the search, or one replay, is played with.
#pragma once

#include "frontend/explore/route.h"
#include "frontend/run/run.h"

enum { RAM_HALFWORDS = (GBA_IWRAM_SIZE + GBA_EWRAM_SIZE) / 2 }; // IWRAM's come first

typedef struct Player {
    Gba *gba;
    RunPlan plan; // with symbols that no other player uses
    uint8_t *ram; // room for a copy
} Player;

// False if the console cannot start.
bool player_init(Player *player, const RunPlan *plan, Error *error);
void player_free(Player *player);
// Puts the console where a snapshot has it, to go on by `route`.
void player_restore(Player *player, const uint8_t *snapshot, const Route *route);
// Plays until `frames` frames have run, drawing only the last. False if the ROM crashed or ended the run.
bool player_play_and_draw(Player *player, const Session *session, uint32_t frames);

// Calls `work` with each player on a thread of its own, and waits for all. They must share the work out,
// since the system may give fewer threads.
void players_work(Player *players, size_t count, void (*work)(void *context, Player *player), void *context);
