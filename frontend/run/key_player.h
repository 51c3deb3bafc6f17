// Playing a key script that has waits and clocks, one frame at a time. Each stage keeps its own count of
// frames from the moment that it starts, and plays out to its end even when later stages have started.
#pragma once

#include "frontend/load/keys.h"

typedef struct PlayingStage {
    const KeyScript *keys;
    bool game_clock;
    uint32_t count;
} PlayingStage;

typedef struct KeyPlayer {
    const KeyScript *script;
    size_t next_stage;
    PlayingStage *playing; // those that have keys left
    size_t playing_count;
} KeyPlayer;

// Starts the entries that come before the first wait. `script` is borrowed.
KeyPlayer key_player_create(const KeyScript *script);
void key_player_free(KeyPlayer *player);

uint16_t key_player_held(const KeyPlayer *player);
void key_player_end_frame(KeyPlayer *player, bool rom_read_keys);
// Starts the entries between the next wait and the one after it.
void key_player_end_wait(KeyPlayer *player);

// Whether any stage that has started has a key that is yet to be pressed.
bool key_player_has_more_presses(const KeyPlayer *player);
// Whether the keys to come depend on when the ROM reads them.
bool key_player_needs_game(const KeyPlayer *player);
// Adds what is left of the stages that have started, as if every frame counted. The present frame is `frame`.
void key_player_record_rest(const KeyPlayer *player, uint32_t frame, KeyScript *keys);
