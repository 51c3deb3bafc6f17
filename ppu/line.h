// Draws a line, or a span of its cycles, into the picture, and reuses the lines whose inputs are unchanged.
#pragma once

#include "ppu/paint/painter.h"

// These draw all of the current line, or its cycles [from, to).
void ppu_draw_line(Ppu *ppu);
void ppu_draw_span(Ppu *ppu, unsigned from, unsigned to);
// Begins a scene with the layers that ppu_draw_span() has fetched for columns [begin, end).
void ppu_arrange_span(Ppu *ppu, PpuScene *scene, int begin, int end);

// The sprite index must be up to date for the answer to cover OAM.
static inline bool ppu_memory_of_line_changed(const Ppu *ppu, unsigned line) {
    return ppu->line_blocks[line] & (ppu->changed | ppu->changed_before | 1ULL << PPU_BLOCKS);
}

// The first line from the current one on whose memory has changed since it was drawn, or else `end`.
unsigned ppu_next_outdated_line(Ppu *ppu, unsigned end);

// Rebuilds what is in flight between fetch and compositor, as though nothing had changed during the line.
void ppu_resume_drawing(Ppu *ppu);

// Works out which layers a whole line would show with today's registers and memory, and draws nothing.
void ppu_preview_line(Ppu *ppu, const PpuRaster *raster, PpuStack *stack);
// The same, but it gives the line's colours.
void ppu_preview_pixels(Ppu *ppu, const PpuRaster *raster, uint16_t pixels[PPU_WIDTH]);
