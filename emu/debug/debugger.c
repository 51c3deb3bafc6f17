// Making a debugger, and beginning and ending its motions.
#include "base/memory.h"
#include "emu/debug/state.h"

#include <stdlib.h>

Debugger *debugger_create(const DebuggerConfig *config) {
    Debugger *debugger = memory_allocate(1, sizeof *debugger);
    debugger->config = *config;
    debugger->gba = config->gba;
    debugger->console_size = gba_snapshot_size(config->gba);
    size_t size = debugger->console_size + sizeof(Tracked);
    debugger->snapshot = memory_allocate(size, 1);
    debugger->history =
        snapshots_create(size, config->history_bytes ? config->history_bytes : DEBUGGER_HISTORY_BYTES);
    gba_set_output(config->gba, false, false);
    tracking_attach(debugger);
    travel_start_history(debugger);
    debugger->origin = memory_copy(debugger->snapshot, size, 1);
    return debugger;
}

void debugger_destroy(Debugger *debugger) {
    if (!debugger)
        return;
    scout_destroy(debugger->scout);
    breakpoints_free(debugger);
    tracking_detach(debugger);
    snapshots_destroy(debugger->history);
    free(debugger->snapshot);
    free(debugger->origin);
    free(debugger);
}

Gba *debugger_console(const Debugger *debugger) {
    return debugger->gba;
}

Symbols *debugger_symbols(const Debugger *debugger) {
    return debugger->config.symbols;
}

const CallStack *debugger_call_stack(const Debugger *debugger) {
    return &debugger->tracked.stack;
}

void debugger_set_output(Debugger *debugger, bool picture, bool sound) {
    debugger->wants_picture = picture;
    debugger->wants_sound = sound;
}

void debugger_make_output(Debugger *debugger, bool picture, bool sound) {
    if (picture != debugger->makes_picture || sound != debugger->makes_sound)
        gba_set_output(debugger->gba, picture, sound);
    debugger->makes_picture = picture;
    debugger->makes_sound = sound;
}

void debugger_begin(Debugger *debugger, const Motion *motion) {
    debugger_interrupt(debugger);
    travel_save_edit(debugger);
    debugger->moving = true;
    debugger->motion = *motion;
    debugger->stop = (Stop){.departed = gba_time(debugger->gba)};
    goal_init(&debugger->goal, motion, debugger);
    if (motion->kind == MOTION_GOTO)
        travel_begin(debugger, motion->time, debugger->wants_picture);
    else if (motion->backwards)
        backwards_begin(debugger);
}

void debugger_end_motion(Debugger *debugger, StopReason reason) {
    debugger->moving = false;
    debugger->stop.reason = reason;
    breakpoints_listen(debugger, false);
    for (size_t i = 0; reason == STOP_BREAKPOINT && i < debugger->breakpoints.count; i++) {
        const Breakpoint *breakpoint = &debugger->breakpoints.list[i];
        if (breakpoint->id == debugger->stop.hit.id && breakpoint->temporary)
            debugger_remove_breakpoint(debugger, breakpoint->id);
    }
}

static void advance_goto(Debugger *debugger) {
    if (!travel_advance(debugger))
        return;
    bool too_early = debugger->motion.time < snapshots_before(debugger->history, 0);
    debugger_end_motion(debugger, gba_crash(debugger->gba) ? STOP_CRASH
                                  : too_early              ? STOP_HISTORY_START
                                                           : STOP_ARRIVED);
}

bool debugger_advance(Debugger *debugger) {
    if (!debugger->moving)
        return false;
    travel_save_edit(debugger);
    if (debugger->motion.kind == MOTION_GOTO)
        advance_goto(debugger);
    else if (debugger->motion.backwards)
        backwards_advance(debugger);
    else
        forwards_advance(debugger);
    return debugger->moving;
}

void debugger_interrupt(Debugger *debugger) {
    if (!debugger->moving)
        return;
    if (debugger->motion.backwards && debugger->motion.kind != MOTION_GOTO)
        backwards_interrupt(debugger);
    else
        debugger_end_motion(debugger, STOP_INTERRUPTED);
}

const Motion *debugger_motion(const Debugger *debugger) {
    return debugger->moving ? &debugger->motion : NULL;
}

const Stop *debugger_stop(const Debugger *debugger) {
    return &debugger->stop;
}

const Stop *debugger_move(Debugger *debugger, const Motion *motion) {
    debugger_begin(debugger, motion);
    while (debugger_advance(debugger)) {
    }
    return &debugger->stop;
}
