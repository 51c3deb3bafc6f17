// The work that one H-blank starts, by interrupt or by DMA: what delayed it, what it wrote too late, and
// the verdict on it.
#pragma once

#include "emu/probe/verdict/reporter.h"

#include <string.h>

enum { LAST_LINE = GBA_LINES - 1 };

typedef enum DelayKind { DELAY_MASK, DELAY_INTERRUPT, DELAY_DMA } DelayKind;

// Time that something else took from the work.
typedef struct Delays {
    uint32_t total;
    uint32_t by_channel[DMA_CHANNEL_COUNT];
    uint32_t longest; // `kind` and `blame` are set if this is not 0
    DelayKind kind;
    Blame blame;
} Delays;

typedef struct Work {
    bool open;
    bool visible;  // the next line is drawn, so the work is judged
    bool changed;  // it changed video state
    int8_t master; // the DMA channel that does it, or GBA_MASTER_CPU for a handler
    uint64_t hblank;
    int32_t slack; // of the write nearest its deadline, or of the first that was late
    uint32_t target;
    uint32_t delayed_before_write; // Delays.total at that write
    CallPath late_path;            // of the first late write, as far as its interrupt's first frame
    Delays delays;
} Work;

static inline uint64_t work_line_start(const Work *work) {
    return work->hblank + GBA_LINE_CYCLES - GBA_HBLANK_CYCLE;
}

static inline unsigned hblank_line(uint64_t hblank) {
    return hblank / GBA_LINE_CYCLES % GBA_LINES;
}

// `time` is anywhere in the line whose H-blank it is.
void work_open(Work *work, const Reporter *reporter, int master, uint64_t time);

// Copies work that has written nothing yet, and so is mostly unused space.
static inline void work_move(Work *to, const Work *from) {
    if (from->delays.longest)
        to->delays = from->delays;
    else
        memset(&to->delays, 0, offsetof(Delays, kind));
    memcpy(to, from, offsetof(Work, late_path));
}

// Counts a delay. If it is the longest so far, gives the blame for the caller to fill in; else null.
Blame *work_delay(Work *work, DelayKind kind, uint32_t cycles);
// Counts the part of a channel's last hold on the bus that came after the H-blank.
void work_delay_by_dma(Work *work, const Reporter *reporter, unsigned channel);
// Judges a write that has not taken effect yet. Slack of `enough` or more may be left unmeasured.
void work_write(Work *work, const Reporter *reporter, const GbaAccess *access, int32_t enough);

// Whether delays are why the work, ending at `end`, was late.
bool work_was_held_up(const Work *work, uint64_t end);
// Says what the longest delay was, as a clause.
void delays_describe(const Delays *delays, const Reporter *reporter, char *text, size_t size);
// Gives the verdict, and adds the work to `frame`. A handler's level is still the innermost.
void work_close(Work *work, Reporter *reporter, HblankFrame *frame, uint64_t end);
