// Which lines a change may show on. The answers err on the side of too many lines, and are there only to
// spare drawing: most writes during the picture go to a layer that is off, a tile that nothing shows, or a
// sprite that the beam has passed.
#pragma once

#include "emu/probe/picture/journal.h"
#include "ppu/sprites.h"

enum { REACH_UNIT = 32 }; // bytes of VRAM, which make one tile at 4 bits a pixel

typedef struct Span {
    uint8_t begin, end; // empty if `end` is 0
} Span;

// The tables are filled in when a change first needs them.
typedef struct Reach {
    const Journal *journal;
    bool knows_backgrounds, knows_sprites;
    Span units[PPU_VRAM_SIZE / REACH_UNIT];
    Span entries[PPU_SPRITES]; // wherever each sprite has been during the picture
    Span sprites, affine_sprites;
} Reach;

// Call this at the end of each frame, before asking about its changes.
void reach_begin(Reach *reach, const Journal *journal);
Span reach_of(Reach *reach, const Change *change);
