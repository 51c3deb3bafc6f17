#include "emu/probe/sound/cause.h"

#include <stdio.h>

// Work that takes less of a frame than this does not make the sound late by itself.
enum { CULPRIT_CYCLES = GBA_FRAME_CYCLES / 3 };

static void conclude(const Reporter *reporter, Cause *cause, CauseKind kind, const char *deed,
                     const char *fix) {
    cause->kind = kind;
    cause->fix = fix;
    snprintf(cause->clause, sizeof cause->clause, "%.128s %s", blame_name(reporter, &cause->blame), deed);
}

// Whatever has kept the CPU from the sound's interrupt for a sample or more. Where the supply is `overdue`,
// and that interrupt's handler is running but has not come to it yet, it is the handler's own callback.
static bool find_holder(const Stream *stream, Cause *cause, bool overdue, uint64_t time) {
    const Reporter *reporter = stream->reporter;
    const CallLevel *level = reporter->stack->level ? &reporter->stack->levels[reporter->stack->level] : NULL;
    int source = stream->control.irq_source;
    if (source < 0)
        return false;
    GbaIrqInfo irq = gba_irq_info(reporter->gba);
    bool serving = overdue && level && call_level_sources(level) >> source & 1 &&
                   stream->control.started_at < level->began;
    if (!(irq.flags >> source & 1) && !serving)
        return false;
    for (unsigned channel = 0; channel < DMA_CHANNEL_COUNT; channel++) {
        const BusHold *hold = &reporter->bus.holds[channel];
        if (hold->from + stream->period < time && hold->until > time - stream->period) {
            blame_channel(reporter, &cause->blame, channel);
            conclude(reporter, cause, CAUSE_HELD_UP, "had the bus while the sound's interrupt waited",
                     "Split the transfer, or start it after the sound's interrupt has been served.");
            return true;
        }
    }
    if (level && level->began + stream->period < time) {
        blame_worker(reporter, &cause->blame, time);
        conclude(reporter, cause, CAUSE_HELD_UP, "was still running in an interrupt",
                 "Serve the sound first, and let its interrupt nest or move the long work to the main loop.");
        return true;
    }
    if (level || !blame_mask(reporter, &cause->blame, source, time, 0))
        return false;
    conclude(reporter, cause, CAUSE_HELD_UP, "ran with IRQs masked",
             "Leave the sound's interrupt enabled during long work.");
    return true;
}

void cause_note_wait(Stream *stream, uint64_t time) {
    if (find_holder(stream, &stream->hold_up, false, time))
        stream->hold_up.time = time;
}

// A lost interrupt delays the restart that ends its pass, however long that pass is.
static bool follows_hold_up(const Stream *stream, uint64_t time) {
    uint64_t held_at = stream->hold_up.time, began = stream->passing ? stream->pass.began : time;
    return held_at && MIN(began, time) < held_at + AFTERMATH_CYCLES;
}

// Work in the main program cannot delay what an interrupt does, unless the two wait for each other.
static void find_cause(Stream *stream, Cause *cause, const Blame *due, bool in_main, uint64_t time) {
    const Reporter *reporter = stream->reporter;
    uint64_t since = time - MIN(time, 2 * GBA_FRAME_CYCLES);
    if (follows_hold_up(stream, time)) {
        *cause = stream->hold_up;
        return;
    }
    cause->time = time;
    if (stream_lags(stream, time)) {
        cause->blame = reporter->lag_blame;
        conclude(reporter, cause, CAUSE_OVERWORK, "made the game miss V-blank", NULL);
        return;
    }
    Growth growth = in_main ? blame_growth(reporter, &cause->blame, since) : (Growth){0};
    bool working = !gba_halted(reporter->gba) && growth.cycles >= 2 * CULPRIT_CYCLES;
    if (growth.grown < CULPRIT_CYCLES && !working && due->master == GBA_MASTER_CPU &&
        blame_skipped_call(reporter, &cause->blame, due->function, since)) {
        conclude(reporter, cause, CAUSE_LEFT_OUT, "left out the call that it usually makes",
                 "Make that call on every frame, whatever else the game is doing.");
    } else if (growth.grown >= CULPRIT_CYCLES / 8 || working) {
        *cause = (Cause){.kind = CAUSE_OVERWORK, .time = time, .blame = cause->blame};
        blame_describe_growth(cause->clause, reporter, &cause->blame, growth);
    } else {
        cause->blame = *due;
        conclude(reporter, cause, CAUSE_UNKNOWN, "was not held up, but does not keep step with the sound",
                 NULL);
    }
}

void cause_of_late_mix(Stream *stream, Cause *cause, FunctionId due, uint64_t time) {
    Blame mixer;
    blame_absent(stream->reporter, &mixer, due);
    cause_note_wait(stream, time);
    find_cause(stream, cause, &mixer, true, time);
}

void cause_of_late_supply(Stream *stream, Cause *cause, uint64_t time) {
    cause_note_wait(stream, time);
    cause->time = time;
    if (follows_hold_up(stream, time) || !find_holder(stream, cause, true, time))
        find_cause(stream, cause, &stream->control.starter, stream->control.irq_source < 0, time);
}
