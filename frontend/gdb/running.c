// Resuming, stop replies, and `monitor`.
#include "frontend/gdb/protocol.h"
#include "frontend/gdb/unwind.h"

#include <string.h>

// GDB goes on after a trap that it does not expect while it steps, but stops for "no signal".
enum { SIGNAL_NONE = 0, SIGNAL_INTERRUPT = 2, SIGNAL_TRAP = 5, SIGNAL_FAULT = 11 };

static void set_stop_reply(GdbSession *session, int signal, const char *more) {
    snprintf(session->stop_reply, sizeof session->stop_reply, "T%02xthread:%x;%s", signal, GDB_CPU_THREAD,
             more);
}

// GDB takes an ARM watchpoint to stop short of the access, so it lifts its watchpoints and steps once more.
// The access is already past, and that step could run through a halt or an interrupt, so it is not made.
static bool is_step_past_watch(const GdbSession *session, const Motion *motion) {
    return session->after_watch && motion->kind != MOTION_CONTINUE && !points_have_watch(session);
}

void running_resume(GdbSession *session, Motion motion) {
    bool stays = is_step_past_watch(session, &motion);
    session->after_watch = session->interrupted = false;
    session->waiting = !stays;
    session->motion = motion;
    session->depth = debugger_call_stack(session->debugger)->depth;
    session->on_errand = !stays && session->shell->errand.repeats;
    if (stays) {
        set_stop_reply(session, SIGNAL_TRAP, "");
        reply(session, "%s", session->stop_reply);
    } else if (session->on_errand) {
        shell_begin_errand(session->shell);
    } else {
        shell_begin_motion(session->shell, motion);
    }
}

// There is one CPU, whichever threads are named, and GDB puts the action that matters first.
void answer_actions(Request *request) {
    Motion range = {.kind = MOTION_STEP_RANGE};
    if (request_takes(request, "c") || request_takes(request, "C"))
        running_resume(request->session, (Motion){.kind = MOTION_CONTINUE});
    else if (request_takes(request, "s") || request_takes(request, "S"))
        running_resume(request->session, (Motion){.kind = MOTION_STEP_INSTRUCTION});
    else if (request_takes(request, "r") && request_pair(request, &range.range_start, &range.range_end))
        running_resume(request->session, range);
    else
        reply_outcome(request->session, false);
}

// GDB would blame the instruction at the PC for what DMA did.
static void describe_watch(GdbSession *session, const GdbPoint *point, Stop stop) {
    static const char *const names[] = {
        [POINT_WRITE] = "watch", [POINT_READ] = "rwatch", [POINT_ACCESS] = "awatch"};
    char field[GDB_STOP_REPLY_SIZE / 2];
    snprintf(field, sizeof field, "%s:%x;", names[point->type], point->address);
    set_stop_reply(session, SIGNAL_TRAP, field);
    session->after_watch = true;
    stop.hit.id = 0;
    if (stop.hit.access.master != GBA_MASTER_CPU)
        shell_say_why(session->shell, &stop);
}

// GDB is waiting for a return, but would not know this one for it, and would run on. A `continue` arrives
// only by stepping out of an epilogue.
static bool is_unrecognised_return(const GdbSession *session, const Stop *stop) {
    return session->by_frames && session->motion.kind == MOTION_CONTINUE && !session->motion.backwards &&
           debugger_call_stack(session->debugger)->depth < session->depth &&
           (stop->reason == STOP_ARRIVED || unwind_is_at_label(session->debugger));
}

static void describe_stop(GdbSession *session, const Stop *stop) {
    const GdbPoint *point = point_of_stop(session, stop);
    if (point && point->type >= POINT_WRITE) {
        describe_watch(session, point, *stop);
    } else if (stop->reason == STOP_INTERRUPTED || (stop->reason == STOP_ARRIVED && session->interrupted)) {
        set_stop_reply(session, SIGNAL_INTERRUPT, "");
    } else if (point || stop->reason == STOP_ARRIVED) {
        set_stop_reply(session, is_unrecognised_return(session, stop) ? SIGNAL_NONE : SIGNAL_TRAP, "");
    } else if (stop->reason == STOP_HISTORY_START) {
        set_stop_reply(session, SIGNAL_TRAP, "replaylog:begin;");
    } else {
        set_stop_reply(session, stop->reason == STOP_CRASH ? SIGNAL_FAULT : SIGNAL_NONE, "");
        shell_say_why(session->shell, stop);
    }
}

static void report_stop(GdbSession *session) {
    session->waiting = false;
    session->thread = GDB_CPU_THREAD;
    reply(session, "%s", session->stop_reply);
}

// The client's step has ended, or its `finish` has come back to `thumb_epilogue`.
static bool has_arrived(const GdbSession *session) {
    const Stop *stop = debugger_stop(session->debugger);
    const GdbPoint *point = point_of_stop(session, stop);
    return stop->reason == STOP_ARRIVED || (point && unwind_real_address(point->address) != point->address);
}

// GDB would lose its frame there, and with it the way to the next line.
static bool steps_past_epilogue(GdbSession *session) {
    if (!session->by_frames || session->on_errand || !has_arrived(session) ||
        !unwind_is_in_epilogue(session->gba))
        return false;
    shell_begin_motion(session->shell,
                       (Motion){.kind = MOTION_STEP_INSTRUCTION, .backwards = session->motion.backwards});
    return true;
}

void gdb_session_update(GdbSession *session) {
    if (!session->waiting || debugger_motion(session->debugger) || steps_past_epilogue(session))
        return;
    TextBuilder text;
    session->shell->out = text_begin(&text);
    bool goes_on = session->on_errand && shell_continue_errand(session->shell);
    if (session->on_errand)
        set_stop_reply(session, SIGNAL_NONE, "");
    else
        describe_stop(session, debugger_stop(session->debugger));
    reply_console(session, &text);
    if (!goes_on)
        report_stop(session);
}

// Ctrl-C asks for no exact place, so it gets one that has a backtrace. These steps cannot take long.
static void stop_outside_epilogue(GdbSession *session) {
    Motion step = {.kind = MOTION_STEP_INSTRUCTION,
                   .backwards = session->motion.backwards,
                   .into_irqs = true,
                   .time = gba_time(session->gba) + GBA_FRAME_CYCLES};
    session->interrupted = true;
    debugger_interrupt(session->debugger);
    for (unsigned i = 0; i < UNWIND_LONGEST_EPILOGUE && unwind_is_in_epilogue(session->gba); i++)
        if (debugger_move(session->debugger, &step)->reason != STOP_ARRIVED)
            return;
}

void running_interrupt(GdbSession *session) {
    if (session->waiting && !session->on_errand && debugger_motion(session->debugger))
        stop_outside_epilogue(session);
    while (session->waiting) {
        debugger_interrupt(session->debugger);
        gdb_session_update(session);
    }
}

// GDB does not look at the registers again after `monitor`, so a motion waits until it next resumes.
static void run_command(Shell *shell, const char *line) {
    Error error;
    bool had_errand = shell->errand.repeats;
    if (!shell_execute(shell, *line ? line : "help", &error))
        shell_say(shell, "gbascope: %s", error.message);
    else if (shell->errand.repeats && !had_errand)
        shell_say(shell, "GDB's next 'continue' does this.");
}

// Editors that were made for hardware probes send the longer forms.
static bool is_reset(const char *line) {
    return !strcasecmp(line, "reset") || !strcasecmp(line, "reset halt") || !strcasecmp(line, "reset init");
}

void answer_monitor(Request *request) {
    GdbSession *session = request->session;
    char line[GDB_MAX_PACKET / 2 + 1] = "";
    if (!request_hex_bytes(request, (uint8_t *)line, (request->end - request->next) / 2)) {
        reply_outcome(session, false);
        return;
    }
    TextBuilder text;
    session->shell->out = text_begin(&text);
    if (is_reset(line)) {
        session_restart(session);
        shell_say(session->shell, "Back at the start. GDB sees that when it next stops, or after "
                                  "'maintenance flush register-cache'.");
    } else {
        run_command(session->shell, line);
    }
    reply_console(session, &text);
    reply_outcome(session, true);
}
