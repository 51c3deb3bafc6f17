// A playback without a window, whose keys the test holds.
#pragma once

#include "frontend/window/play/playback.h"
#include "testsuite/cli/subject.h"
#include "testsuite/support/test.h"

// The keys that the player holds.
static uint16_t held;

static inline uint16_t rig_keys(void *context) {
    (void)context;
    return held;
}

// Plays a file of the test's folder.
static inline Playback *rig_open_game(GameOptions game) {
    Playback *playback = playback_open(&(PlaybackOptions){.game = game, .keys = rig_keys}, &test_error);
    expect_success(playback);
    return playback;
}

// Plays a copy of the ROM, or if that is null the one that was copied last.
static inline Playback *rig_open_with(const char *rom, GameOptions game) {
    if (rom)
        folder_copy(rom, "game.elf");
    game.rom = "game.elf";
    return rig_open_game(game);
}

static inline Playback *rig_open(const char *rom) {
    return rig_open_with(rom, (GameOptions){0});
}

static inline void rig_close(Playback *playback) {
    expect_success(playback_close(playback, &test_error));
}

static inline void rig_finish_motion(Playback *playback) {
    for (size_t pairs; playback_is_moving(playback);)
        playback_advance(playback, &pairs);
}

// Returns false if the save file could not be written meanwhile.
static inline bool rig_play(Playback *playback, unsigned frames) {
    bool saved = true;
    playback_play(playback);
    for (size_t pairs; frames--;) {
        playback_advance(playback, &pairs);
        saved &= save_keeper_update(&playback->saves, playback->gba, &test_error);
    }
    return saved;
}
