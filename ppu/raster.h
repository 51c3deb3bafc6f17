// Moves the counters and latches that follow the beam. They depend on the registers alone, never on pixels.
#pragma once

#include "ppu/display.h"

static inline int32_t ppu_wrap_origin(uint32_t value) {
    return (int32_t)(value << 4) >> 4;
}

// A counter that has passed a newly lowered size runs on to 15, and wraps without taking a new line.
static inline void ppu_step_mosaic(PpuMosaic *mosaic, unsigned line, unsigned size_field) {
    if (line == 0 || mosaic->count == size_field)
        *mosaic = (PpuMosaic){.line = line};
    else
        mosaic->count = (mosaic->count + 1) % 16;
}

PPU_INLINE void ppu_step_origin(const Ppu *ppu, PpuRaster *raster, unsigned bg, int32_t lines) {
    if (!((raster->shown_before & ppu->layout.walkers) >> bg & 1))
        return;
    int32_t *origin = raster->origin[bg - 2];
    if (ppu_bgcnt(ppu, bg) & PPU_BGCNT_MOSAIC)
        lines *= raster->bg_mosaic.count ? 0 : (ppu_register(ppu, PPU_MOSAIC) >> 4 & 15) + 1;
    origin[0] = ppu_wrap_origin((uint32_t)origin[0] + lines * ppu_affine_register(ppu, bg, PPU_BG2PB));
    origin[1] = ppu_wrap_origin((uint32_t)origin[1] + lines * ppu_affine_register(ppu, bg, PPU_BG2PD));
}

PPU_INLINE void ppu_step_origins(const Ppu *ppu, PpuRaster *raster, int32_t lines) {
    ppu_step_origin(ppu, raster, 2, lines);
    ppu_step_origin(ppu, raster, 3, lines);
}

// What happens in PPU_ORIGIN_CYCLE of a visible line. A background that is off keeps its origin.
PPU_INLINE void ppu_move_origins(const Ppu *ppu, PpuRaster *raster) {
    ppu_step_origins(ppu, raster, 1);
    for (unsigned reload = raster->line ? raster->reload & 15 : 15; reload; reload &= reload - 1) {
        unsigned which = __builtin_ctz(reload),
                 offset = PPU_BG2X + which / 2 * (PPU_BG3X - PPU_BG2X) + which % 2 * 4;
        raster->origin[which / 2][which % 2] =
            ppu_wrap_origin(ppu_load((const uint8_t *)ppu->registers + offset, 4));
    }
    raster->reload = 0;
}

// A window's flag is set at its first edge and cleared at its second, and otherwise keeps its value, from
// line to line and from frame to frame too. These are both windows' flags after positions [begin, end).
PPU_INLINE unsigned ppu_window_flags(const Ppu *ppu, uint32_t first_register, unsigned flags, unsigned begin,
                                     unsigned end) {
    for (unsigned window = 0; window < 2; window++) {
        unsigned edges = ppu_register(ppu, first_register + 2 * window), opens = edges >> 8,
                 closes = edges & 0xFF;
        bool opened = ppu_span_holds(begin, end, opens), closed = ppu_span_holds(begin, end, closes);
        if (opened && (!closed || opens > closes))
            flags |= 1 << window;
        else if (closed)
            flags &= ~(1U << window);
    }
    return flags;
}

// Tests all four edges at once.
static inline bool ppu_has_window_edge(const Ppu *ppu, unsigned line) {
    uint32_t distances = ppu_load((const uint8_t *)ppu->registers + PPU_WIN0V, 4) ^ line * 0x01010101;
    return (distances - 0x01010101) & ~distances & 0x80808080;
}

PPU_INLINE void ppu_begin_line(const Ppu *ppu, PpuRaster *raster) {
    unsigned line = raster->line == PPU_LAST_LINE ? 0 : raster->line + 1;
    raster->line = line;
    raster->shown_before = ppu_running_layers(ppu, raster);
    raster->latch[0] = raster->latch[1];
    if (__builtin_expect(ppu_has_window_edge(ppu, line), 0))
        raster->window_rows = ppu_window_flags(ppu, PPU_WIN0V, raster->window_rows, line, line + 1);
    raster->window_carry = raster->window_columns;
    raster->held_obj_line = raster->obj_mosaic.line;
    ppu_step_mosaic(&raster->bg_mosaic, line, ppu_register(ppu, PPU_MOSAIC) >> 4 & 15);
}

// What happens in cycles [from, to) of a line before they are drawn, and then what happens after.

PPU_INLINE void ppu_start_span(const Ppu *ppu, PpuRaster *raster, unsigned from, unsigned to) {
    if (raster->line < PPU_HEIGHT && ppu_span_holds(from, to, PPU_ORIGIN_CYCLE))
        ppu_move_origins(ppu, raster);
}

PPU_INLINE void ppu_finish_span(const Ppu *ppu, PpuRaster *raster, unsigned from, unsigned to) {
    if (from == 0 && to >= PPU_WINDOW_END)
        raster->window_columns = ppu->layout.window_columns;
    else
        raster->window_columns = ppu_window_flags(ppu, PPU_WIN0H, raster->window_columns,
                                                  ppu_pixels_before(from, 0, PPU_WINDOW_COLUMNS),
                                                  ppu_pixels_before(to, 0, PPU_WINDOW_COLUMNS));
    if (ppu_span_holds(from, to, PPU_LATCH_CYCLE)) {
        raster->latch[1] = raster->latch[2];
        raster->latch[2] = ppu_dispcnt(ppu);
        unsigned next_line = raster->line == PPU_LAST_LINE ? 0 : raster->line + 1;
        ppu_step_mosaic(&raster->obj_mosaic, next_line, ppu_register(ppu, PPU_MOSAIC) >> 12);
    }
}

// Whether every line from this one on has the same layers, if DISPCNT does not change.
static inline bool ppu_latch_has_settled(const Ppu *ppu) {
    const uint16_t *latch = ppu->raster.latch;
    unsigned dispcnt = ppu_dispcnt(ppu);
    return !((latch[0] ^ dispcnt) | (latch[1] ^ dispcnt) | (latch[2] ^ dispcnt));
}

// The counters with which `line` is drawn, or will next be if no register changes.
void ppu_raster_of_line(const Ppu *ppu, unsigned line, PpuRaster *raster);
// Moves on such counters, of a line that has not begun, to another line.
void ppu_raster_of_later_line(const Ppu *ppu, unsigned line, PpuRaster *raster);

// The slow half of ppu_catch_up(), which the end of a line, where nothing happens, does not need.
void ppu_run_spans(Ppu *ppu, uint64_t time);

// Runs every cycle before `time`, but for the sprite pass that is then under way.
static inline void ppu_catch_up(Ppu *ppu, uint64_t time) {
    if (time <= ppu->time)
        return;
    if (ppu->time - ppu->line_start < ppu->layout.quiet_cycle || time - ppu->line_start >= PPU_LINE_CYCLES)
        ppu_run_spans(ppu, time);
    ppu->time = time;
}

// Runs the lines that end by `time`, and splits none. Returns the cycle of `time` in the line that is left.
unsigned ppu_catch_up_lines(Ppu *ppu, uint64_t time);

// Makes the next write to each block of memory prepare for it anew.
void ppu_forget_plans(Ppu *ppu);
