#include "ppu/raster.h"

#include "ppu/line.h"

// The frame in which a register changes and the next may differ from those that follow, since the latch and
// the windows' flags carry over. Once one more has been drawn, a line changes only if its memory does.
enum { FRAMES_TO_SETTLE = 3 };

static __attribute__((noinline)) void cross_line(const Ppu *ppu, PpuRaster *raster, unsigned from) {
    ppu_start_span(ppu, raster, from, PPU_LINE_CYCLES);
    ppu_finish_span(ppu, raster, from, PPU_LINE_CYCLES);
}

// The counters stand at cycle `from` of their line.
static void move_to_line(const Ppu *ppu, PpuRaster *raster, unsigned from, unsigned line) {
    for (; raster->line != line; from = 0) {
        if (from < ppu->layout.quiet_cycle)
            cross_line(ppu, raster, from);
        ppu_begin_line(ppu, raster);
    }
    ppu_start_span(ppu, raster, from, PPU_LINE_CYCLES);
}

void ppu_raster_of_line(const Ppu *ppu, unsigned line, PpuRaster *raster) {
    *raster = ppu->raster;
    move_to_line(ppu, raster, ppu->time - ppu->line_start, line);
}

void ppu_raster_of_later_line(const Ppu *ppu, unsigned line, PpuRaster *raster) {
    ppu_finish_span(ppu, raster, 0, PPU_LINE_CYCLES);
    move_to_line(ppu, raster, PPU_LINE_CYCLES, line);
}

void ppu_forget_plans(Ppu *ppu) {
    for (; ppu->planned; ppu->planned &= ppu->planned - 1)
        ppu->due[__builtin_ctzll(ppu->planned)] = 0;
}

static void begin_pass(Ppu *ppu, unsigned line) {
    ppu->pass = (PpuPass){0};
    ppu->sprite_rows[line % 2].contents = 0;
}

PPU_INLINE void run_span(Ppu *ppu, unsigned from, unsigned to) {
    PpuRaster *raster = &ppu->raster;
    ppu_start_span(ppu, raster, from, to);
    if (ppu->drawing && raster->line < PPU_HEIGHT && from < PPU_DRAW_END) {
        if (from || to < PPU_DRAW_END)
            ppu_draw_span(ppu, from, to);
        else
            ppu_draw_line(ppu);
    }
    if (ppu_span_holds(from, to, PPU_PASS_CYCLE))
        begin_pass(ppu, raster->line + 1);
    ppu_finish_span(ppu, raster, from, to);
}

static __attribute__((noinline)) void run_part_of_line(Ppu *ppu, unsigned from, unsigned to) {
    run_span(ppu, from, to);
}

PPU_INLINE void end_line(Ppu *ppu) {
    ppu_begin_line(ppu, &ppu->raster);
    ppu->line_start += PPU_LINE_CYCLES;
    if (ppu->raster.line == PPU_LAST_LINE) {
        ppu->changed_before = ppu->changed;
        ppu->changed = 0;
        ppu->still_frames += ppu->still_frames < FRAMES_TO_SETTLE;
    }
}

// Leaves a mosaic counter as `lines` steps would, the last of them on to `line`.
static void coast_mosaic(PpuMosaic *mosaic, unsigned line, unsigned lines, unsigned size_field) {
    unsigned count = mosaic->count + lines;
    mosaic->count = size_field ? count % (size_field + 1) : 0;
    if (count > size_field)
        mosaic->line = line - mosaic->count;
}

// Goes from the start of one line to the start of another. The lines between are all visible or all not.
static void coast(Ppu *ppu, unsigned lines) {
    PpuRaster *raster = &ppu->raster;
    unsigned line = raster->line + lines, mosaic = ppu_register(ppu, PPU_MOSAIC);
    ppu_start_span(ppu, raster, 0, PPU_LINE_CYCLES);
    raster->shown_before = ppu->layout.enabled;
    if (line <= PPU_HEIGHT)
        ppu_step_origins(ppu, raster, lines - 1);
    raster->window_rows = ppu_window_flags(ppu, PPU_WIN0V, raster->window_rows, raster->line + 1, line + 1);
    raster->window_carry = raster->window_columns = ppu->layout.window_columns;
    coast_mosaic(&raster->bg_mosaic, line, lines, mosaic >> 4 & 15);
    coast_mosaic(&raster->obj_mosaic, line, lines, mosaic >> 12);
    raster->held_obj_line = raster->obj_mosaic.line;
    raster->line = line;
    begin_pass(ppu, line);
    ppu->line_start += (uint64_t)lines * PPU_LINE_CYCLES;
}

// Mosaic must neither be about to wrap nor be holding back an origin.
static bool can_coast(const Ppu *ppu) {
    const PpuRaster *raster = &ppu->raster;
    unsigned mosaic = ppu_register(ppu, PPU_MOSAIC), height = mosaic >> 4 & 15;
    bool holds_origin =
        height && ppu->layout.walkers && (ppu_bgcnt(ppu, 2) | ppu_bgcnt(ppu, 3)) & PPU_BGCNT_MOSAIC;
    return ppu_latch_has_settled(ppu) && raster->bg_mosaic.count <= height &&
           raster->obj_mosaic.count <= mosaic >> 12 && !holds_origin;
}

// Passes over as many lines as need no drawing, `limit` at most.
static __attribute__((noinline)) void skip_lines(Ppu *ppu, uint64_t limit) {
    unsigned first = ppu->raster.line, end = first < PPU_HEIGHT ? PPU_HEIGHT : PPU_LAST_LINE - 1;
    if (first >= end || !can_coast(ppu))
        return;
    end = limit < end - first ? first + limit : end;
    if (ppu->drawing && first < PPU_HEIGHT)
        end = ppu_next_outdated_line(ppu, end);
    if (end > first)
        coast(ppu, end - first);
}

PPU_INLINE bool may_skip_lines(const Ppu *ppu) {
    unsigned line = ppu->raster.line;
    return !ppu->drawing || line >= PPU_HEIGHT ||
           (ppu->still_frames == FRAMES_TO_SETTLE && !ppu_memory_of_line_changed(ppu, line));
}

void ppu_run_spans(Ppu *ppu, uint64_t time) {
    ppu_forget_plans(ppu);
    for (unsigned from = ppu->time - ppu->line_start;; from = 0) {
        if (!from && time - ppu->line_start >= 2UL * PPU_LINE_CYCLES && may_skip_lines(ppu))
            skip_lines(ppu, (time - ppu->line_start) / PPU_LINE_CYCLES);
        uint64_t to = time - ppu->line_start;
        if (!from && to >= ppu->layout.quiet_cycle)
            run_span(ppu, 0, PPU_LINE_CYCLES);
        else if (from < ppu->layout.quiet_cycle && to)
            run_part_of_line(ppu, from, to < PPU_LINE_CYCLES ? to : PPU_LINE_CYCLES);
        if (to < PPU_LINE_CYCLES)
            return;
        end_line(ppu);
    }
}

unsigned ppu_catch_up_lines(Ppu *ppu, uint64_t time) {
    if (time < ppu->line_start)
        return 0;
    if (time - ppu->line_start >= PPU_LINE_CYCLES)
        ppu_catch_up(ppu, time - time % PPU_LINE_CYCLES);
    return time - ppu->line_start;
}
