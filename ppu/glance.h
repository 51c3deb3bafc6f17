// A few lines of the next picture, for a caller that wants its colours and cannot afford to draw it all.
#pragma once

#include "ppu/ppu.h"

// The spacing is odd, so that the lines cross different rows of their tiles.
enum { PPU_GLANCE_LINES = 4, PPU_GLANCE_SPACING = 39 };

// Call it after a ppu_run() in V-blank, with a `first_line` below the spacing. The lines are as they would be
// drawn if nothing were written until then, so raster effects are left out. It changes no machine state, and
// drawing need not be on.
void ppu_glance(Ppu *ppu, unsigned first_line, uint16_t pixels[PPU_GLANCE_LINES * PPU_WIDTH]);
