// Notices the writes that closely follow a timed interrupt or a wait for the beam.
#include "emu/probe/picture/effects.h"

#include "base/memory.h"

enum {
    // An effect's writes follow its wait, and each other, more closely than this.
    LONGEST_GAP = 8 * GBA_LINE_CYCLES,
    TIMED_SOURCES = 1 << IRQ_VCOUNT | ((1 << TIMER_COUNT) - 1) << IRQ_TIMER_0,
};

void effects_vcount_raised(Effects *effects, uint64_t time) {
    const Reporter *reporter = effects->journal->reporter;
    effects->vcount_raised = time;
    Blame *blame = &effects->vcount_delayer;
    if (reporter->bus.master != GBA_MASTER_CPU &&
        reporter->bus.holds[reporter->bus.master].timing != GBA_DMA_SPECIAL) {
        effects->vcount_delay_kind = DELAY_DMA;
        blame_channel(reporter, blame, reporter->bus.master);
    } else if (reporter->stack->level) {
        effects->vcount_delay_kind = DELAY_INTERRUPT;
        blame_worker(reporter, blame, time);
    } else {
        effects->vcount_delay_kind =
            blame_mask(reporter, blame, IRQ_VCOUNT, time, 0) ? DELAY_MASK : DELAY_NONE;
    }
}

// A handler that goes on to read VCOUNT on a later line is choosing its line itself, however late it began.
static uint32_t vcount_delay(const Effects *effects, const CallLevel *level) {
    bool chooses_line = effects->reads->vcount / GBA_LINE_CYCLES > level->began / GBA_LINE_CYCLES;
    bool delayed = level->pending & 1 << IRQ_VCOUNT && effects_vcount_was_held_up(effects) &&
                   level->began > effects->vcount_raised;
    return delayed && !chooses_line ? level->began - effects->vcount_raised : 0;
}

static bool in_timed_interrupt(const CallStack *stack) {
    uint16_t pending = stack->levels[stack->level].pending;
    return stack->level && pending & TIMED_SOURCES && !(pending & 1 << IRQ_VBLANK);
}

// The journal's time at which the running code last knew where the beam was, if that was in this picture or
// in the H-blank before it; else 0.
static uint32_t last_sync(const Effects *effects) {
    const CallStack *stack = effects->journal->reporter->stack;
    const LevelWaits *waits = &effects->levels[stack->level];
    uint64_t looked =
        effects->reads->latest > effects->reads_count_from ? effects->reads->latest : waits->looked;
    uint64_t latest = MAX(looked, waits->waited), began = stack->levels[stack->level].began;
    if (stack->level && latest < began)
        latest = in_timed_interrupt(stack) ? began : 0;
    uint64_t at = journal_time(effects->journal, latest);
    return latest && at >= JOURNAL_LINE_0 - HBLANK_CYCLES && at < GBA_FRAME_CYCLES ? at : 0;
}

bool effects_follows_beam(const Effects *effects, uint64_t time) {
    uint32_t at = last_sync(effects);
    return at && (in_timed_interrupt(effects->journal->reporter->stack) ||
                  journal_time(effects->journal, time) - at <= LONGEST_GAP);
}

static void begin_sync(Effects *effects, LevelWaits *waits, uint32_t at, uint32_t time, uint32_t address) {
    const CallStack *stack = effects->journal->reporter->stack;
    const GbaBeamReads *reads = effects->reads;
    bool by_interrupt = in_timed_interrupt(stack);
    uint64_t recently = effects->journal->base + at - LONGEST_GAP;
    bool waited = reads->vcount < recently || reads->new_line >= recently;
    Sync *sync = &effects->syncs[effects->count++];
    *sync = (Sync){.at = at,
                   .first_write = time,
                   .address = address,
                   .delay = by_interrupt ? vcount_delay(effects, &stack->levels[stack->level]) : 0,
                   .waited = by_interrupt || waited,
                   .by_interrupt = by_interrupt};
    waits->sync = effects->count;
}

unsigned effects_find_sync(Effects *effects, uint32_t time, uint32_t address) {
    uint32_t at = last_sync(effects);
    LevelWaits *waits = &effects->levels[effects->journal->reporter->stack->level];
    if (!at)
        return NO_SYNC;
    if (waits->sync && effects->syncs[waits->sync - 1].at == at) {
        if (time - effects->syncs[waits->sync - 1].last_write > LONGEST_GAP)
            return NO_SYNC;
    } else if (effects->count < MAX_SYNCS && effects_follows_beam(effects, effects->journal->base + time)) {
        begin_sync(effects, waits, at, time, address);
    } else {
        return NO_SYNC;
    }
    effects->syncs[waits->sync - 1].last_write = time;
    return waits->sync - 1;
}
