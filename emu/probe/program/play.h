// Whether the picture stands still, and whether the program has been a game: one that moves its picture while
// it reads the keys, unlike a test ROM or demo that only waits for a key to begin. It is followed once a
// frame.
#pragma once

#include "emu/probe/program/vitals.h"
#include "ppu/ppu.h"

typedef struct Play {
    bool is_still;   // the last frame left the sprites, the palette and the registers as it found them
    bool had_key;    // one was held while the program was reading them
    uint32_t frames; // in which it was reading them, and changed any of those or wrote VRAM in V-blank
    uint64_t vram_written_at;
    uint8_t oam[PPU_OAM_SIZE], palette[PPU_PALETTE_SIZE], registers[PPU_REGISTERS_END];
} Play;

void play_frame_end(Play *play, const Vitals *vitals);

static inline bool play_was_game(const Play *play) {
    return play->frames >= FRAMES_OF_A_LOOP;
}
