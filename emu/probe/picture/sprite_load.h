// sprite_overflow, and the cycles that the fullest line's sprites ask for.
//
// The cycles are added up from OAM alone, following it through the picture if it changes. Only the lines that
// ask for more than they have are drawn, with and without the limit, to see whether any pixel was lost.
#pragma once

#include "emu/probe/picture/proof.h"
#include "ppu/sprites.h"

typedef struct SpriteLoad {
    uint8_t oam[PPU_OAM_SIZE];         // as the picture ended
    bool steady;                       // and as it was all through it
    uint16_t slots[GBA_VISIBLE_LINES]; // that each line asked for
    unsigned fullest_line;
    Blame writer; // who last changed OAM; its path is empty until somebody does
} SpriteLoad;

// Judges the journal's frame, and gives the cycles of its fullest line.
unsigned sprite_load_judge(SpriteLoad *load, Redraw *redraw);
