// Running forwards to a goal or a breakpoint.
#include "emu/debug/state.h"

bool forwards_run(Debugger *debugger, uint64_t horizon, bool closely, Hit *hit) {
    Gba *gba = debugger->gba;
    uint64_t departed = gba_time(gba);
    bool far = !closely && goal_is_far(&debugger->goal, &debugger->tracked.stack);
    debugger->stop_if_near = far && debugger->goal.motion.kind != MOTION_CONTINUE;
    debugger->stop_on_wake = !far;
    if (!far)
        goal_depart(&debugger->goal, debugger);
    travel_run(debugger,
               far || gba_halted(gba) ? earlier(horizon, triggers_next_time(debugger)) : departed + 1);
    debugger->stop_if_near = debugger->stop_on_wake = false;
    return triggers_collect(debugger, departed, hit);
}

// Returns false if the motion goes on.
static bool run_slice(Debugger *debugger, StopReason *reason) {
    Gba *gba = debugger->gba;
    uint64_t limit = debugger->motion.time ? debugger->motion.time : GBA_NEVER;
    uint64_t horizon = earlier(end_of_frame(gba), limit);
    while (gba_time(gba) < horizon && !gba_crash(gba)) {
        bool hit = forwards_run(debugger, horizon, false, &debugger->stop.hit);
        *reason = hit ? STOP_BREAKPOINT : STOP_ARRIVED;
        if (!gba_crash(gba) && (hit || goal_is_reached(&debugger->goal, debugger)))
            return true;
    }
    *reason = gba_crash(gba) ? STOP_CRASH : STOP_LIMIT;
    return gba_crash(gba) || gba_time(gba) >= limit;
}

void forwards_advance(Debugger *debugger) {
    if (!triggers_prepare(debugger, end_of_frame(debugger->gba)))
        return;
    debugger_make_output(debugger, debugger->wants_picture, debugger->wants_sound);
    breakpoints_listen(debugger, true);
    StopReason reason;
    if (run_slice(debugger, &reason))
        debugger_end_motion(debugger, reason);
    travel_leave_trail(debugger);
}
