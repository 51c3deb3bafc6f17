#include "emu/probe/sound/cause.h"

#include <stdarg.h>
#include <stdio.h>

// Growth of a third of a frame makes the sound late by itself, and a fiftieth may tip it over.
enum { CULPRIT_CYCLES = GBA_FRAME_CYCLES / 3, LEAST_GROWTH = GBA_FRAME_CYCLES / 50 };

// What the culprit did, and the cure if it is not the finding's usual one.
static const char *const WORDS[][2] = {
    [CAUSE_UNKNOWN] = {"was not held up, but does not keep step with the sound"},
    [CAUSE_NOT_ENDED] = {"started it, and it must be restarted or stopped at the end of its buffer"},
    [CAUSE_LEFT_OUT] = {"left out the call that it usually makes", "Make that call on every frame."},
    [CAUSE_GREW] = {"took longer than it does in a usual frame"},
    [CAUSE_LAGGED] = {"made the game miss V-blank"},
    [CAUSE_MASKED] = {"ran with IRQs masked", "Leave the sound's interrupt enabled during long work."},
    [CAUSE_IN_INTERRUPT] =
        {"was still running in an interrupt",
         "Serve the sound first, and let its interrupt nest or move the work to the main loop."},
    [CAUSE_HAD_BUS] = {"kept the bus", "Split that transfer. Only on DMA3 does it let sound DMA through."},
    [CAUSE_NO_REPEAT] = {"started its DMA without the repeat bit", "Set the DMA's repeat bit."},
    [CAUSE_DMA_OFF] = {"turned its DMA off and left its timer running", "Stop the timer as well."},
    [CAUSE_RESET] = {"reset it while it was playing", "Reset a FIFO only as you start its DMA."},
    [CAUSE_OVERFILLED] = {"wrote to it when it was full"},
};

// Whatever has kept the CPU from the sound's interrupt for a sample or more. Where the supply is `overdue`,
// and that interrupt's handler is running but has not come to it yet, it is the handler's own callback.
static CauseKind find_holder(const Stream *stream, Blame *blame, bool overdue, uint64_t time) {
    const Reporter *reporter = stream->reporter;
    const CallLevel *level = reporter->stack->level ? &reporter->stack->levels[reporter->stack->level] : NULL;
    unsigned source = stream->control.irq_source, bit = source < IRQ_SOURCES ? 1u << source : 0;
    bool serving = level && call_level_sources(level) & bit;
    if (serving ? !overdue : !(gba_irq_info(reporter->gba).flags & bit))
        return CAUSE_UNKNOWN;
    if (stream_blame_bus(stream, blame, DMA_CHANNEL_COUNT, time))
        return CAUSE_HAD_BUS;
    if (!level)
        return blame_mask(reporter, blame, source, time, 0) ? CAUSE_MASKED : CAUSE_UNKNOWN;
    blame_worker(reporter, blame, time);
    return level->began + stream->period < time ? CAUSE_IN_INTERRUPT : CAUSE_UNKNOWN;
}

void cause_note_wait(Stream *stream, bool lost, uint64_t time) {
    Cause cause = {.time = time};
    cause.kind = find_holder(stream, &cause.blame, lost, time);
    if (cause.kind)
        stream->hold_up = cause;
    stream->spoiled_at = cause.kind ? time : stream->spoiled_at;
}

static bool is_running(const Reporter *reporter, const Blame *blame) {
    Blame running;
    blame_running(reporter, &running);
    return !gba_halted(reporter->gba) && blame->master == GBA_MASTER_CPU &&
           (running.function == blame->function || call_path_has(&running.path, blame->function));
}

// Work in the main program cannot delay what an interrupt does, unless the two wait for each other.
static CauseKind find_overwork(const Stream *stream, Blame *blame, const Blame *due, bool in_main,
                               uint64_t time) {
    const Reporter *reporter = stream->reporter;
    uint64_t since = time - MIN(time, 2 * (uint64_t)GBA_FRAME_CYCLES);
    *blame = reporter->lag_blame;
    if (stream_lags(stream, time))
        return CAUSE_LAGGED;
    Growth growth = in_main ? blame_growth(reporter, blame, since) : (Growth){0};
    if (growth.grown >= CULPRIT_CYCLES || (!gba_halted(reporter->gba) && growth.cycles >= 2 * CULPRIT_CYCLES))
        return CAUSE_GREW;
    // While the call that grew has not returned, a call that has yet to come is held up and not left out.
    if (growth.cycles >= growth.usual + LEAST_GROWTH && is_running(reporter, blame))
        return CAUSE_GREW;
    if (due->master == GBA_MASTER_CPU && blame_skipped_call(reporter, blame, due->function, since))
        return CAUSE_LEFT_OUT;
    *blame = growth.grown >= LEAST_GROWTH ? *blame : *due;
    return growth.grown >= LEAST_GROWTH ? CAUSE_GREW : CAUSE_UNKNOWN;
}

// A lost interrupt delays the restart that ends its pass, however long that pass is.
static Cause find_cause(Stream *stream, const Blame *due, bool is_supply, uint64_t time) {
    const Control *control = &stream->control;
    const CallStack *stack = stream->reporter->stack;
    cause_note_wait(stream, false, time);
    if (stream->hold_up.kind &&
        (stream->passing ? stream->pass.began : time) < stream->hold_up.time + AFTERMATH_CYCLES)
        return stream->hold_up;
    Cause cause = {.time = time};
    if (is_supply && control->started_at < stack->levels[stack->level].began)
        cause.kind = find_holder(stream, &cause.blame, true, time);
    if (!cause.kind)
        cause.kind = find_overwork(stream, &cause.blame, due, !is_supply || control->irq_source < 0, time);
    return cause;
}

Cause cause_of_late_mix(Stream *stream, FunctionId mixer, uint64_t time) {
    Blame due;
    blame_absent(stream->reporter, &due, mixer);
    return find_cause(stream, &due, false, time);
}

Cause cause_of_late_supply(Stream *stream, uint64_t time) {
    return find_cause(stream, &stream->control.starter, true, time);
}

void cause_report(const Stream *stream, const Cause *cause, Occurrence fault, const char *format, ...) {
    char symptom[CLAUSE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(symptom, sizeof symptom, format, arguments);
    va_end(arguments);
    fault.blame = &cause->blame;
    fault.fix = WORDS[cause->kind][1];
    reporter_add(stream->reporter, fault, "FIFO %c %s; %s %s", stream_letter(stream), symptom,
                 blame_name(stream->reporter, &cause->blame), WORDS[cause->kind][0]);
}
