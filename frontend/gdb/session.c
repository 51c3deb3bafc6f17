// The table of packets, and those that concern the session itself.
#include "base/memory.h"
#include "frontend/gdb/protocol.h"

#include <stdlib.h>

static void take_hold(GdbSession *session) {
    debugger_interrupt(session->debugger);
    shell_drop_errand(session->shell);
    session->release = GDB_GOING_ON;
    session->thread = GDB_CPU_THREAD;
    session->after_watch = false;
    snprintf(session->stop_reply, sizeof session->stop_reply, "T05thread:%x;", GDB_CPU_THREAD);
}

GdbSession *gdb_session_create(Shell *shell, bool parts_on_detach) {
    GdbSession *session = memory_allocate(1, sizeof *session);
    session->shell = shell;
    session->parts_on_detach = parts_on_detach;
    session->debugger = shell->debugger;
    session->gba = shell->gba;
    session->framing.acknowledges = true;
    size_t count;
    const Breakpoint *list = debugger_breakpoints(session->debugger, &count);
    session->last_foreign_id = count ? list[count - 1].id : 0;
    take_hold(session);
    return session;
}

void session_restart(GdbSession *session) {
    take_hold(session);
    debugger_restart(session->debugger);
}

static void let_go(GdbSession *session) {
    debugger_interrupt(session->debugger);
    shell_drop_errand(session->shell);
    size_t count;
    const Breakpoint *list = debugger_breakpoints(session->debugger, &count);
    while (count--)
        if (list[count].id > session->last_foreign_id)
            debugger_remove_breakpoint(session->debugger, list[count].id);
    session->point_count = 0;
}

void gdb_session_destroy(GdbSession *session) {
    let_go(session);
    free(session->framing.output);
    free(session->framing.last_reply);
    free(session);
}

GdbEnding gdb_session_ending(const GdbSession *session) {
    return session->ending;
}

bool gdb_session_has_killed(const GdbSession *session) {
    return session->release == GDB_KILLED;
}

void answer_transfer(Request *request, TextBuilder *document) {
    char *text = text_end(document);
    uint32_t offset, length;
    if (request_pair(request, &offset, &length)) {
        size_t rest = offset < document->size ? document->size - offset : 0;
        reply(request->session, "%c%.*s", rest > length ? 'm' : 'l', (int)(rest > length ? length : rest),
              text + document->size - rest);
    } else {
        reply_outcome(request->session, false);
    }
    free(text);
}

static void answer_supported(Request *request) {
    reply(request->session,
          "PacketSize=%x;QStartNoAckMode+;qXfer:features:read+;qXfer:libraries:read+;qXfer:threads:read+;"
          "vContSupported+;ReverseStep+;ReverseContinue+",
          GDB_MAX_PACKET);
}

static void answer_no_acknowledgements(Request *request) {
    request->session->framing.acknowledges = false;
    reply_outcome(request->session, true);
}

static void answer_stop_reason(Request *request) {
    reply(request->session, "%s", request->session->stop_reply);
}

static void release(GdbSession *session, GdbEnding how) {
    let_go(session);
    session->release = how;
    snprintf(session->stop_reply, sizeof session->stop_reply, "W00");
    if (!session->extended || (how == GDB_DETACHED && session->parts_on_detach))
        session->ending = how;
}

static void answer_extended(Request *request) {
    request->session->extended = true;
    reply_outcome(request->session, true);
}

static void answer_restart(Request *request) {
    session_restart(request->session);
}

// There is one program, so its name and arguments are ignored.
static void answer_run(Request *request) {
    answer_restart(request);
    answer_stop_reason(request);
}

static void answer_attach(Request *request) {
    take_hold(request->session);
    answer_stop_reason(request);
}

static void answer_detach(Request *request) {
    release(request->session, GDB_DETACHED);
    reply_outcome(request->session, true);
}

static void answer_kill(Request *request) {
    release(request->session, GDB_KILLED);
}

static void answer_kill_with_reply(Request *request) {
    answer_kill(request);
    reply_outcome(request->session, true);
}

typedef struct PacketKind {
    const char *start;
    void (*answer)(Request *request);
    const char *fixed_reply; // for one without `answer`
    Motion motion;           // for one with neither
} PacketKind;

// The first that fits is taken.
static const PacketKind packet_kinds[] = {
    {"m", .answer = answer_read_memory},
    {"M", .answer = answer_write_memory},
    {"X", .answer = answer_write_binary},
    {"g", .answer = answer_read_registers},
    {"G", .answer = answer_write_registers},
    {"p", .answer = answer_read_register},
    {"P", .answer = answer_write_register},
    {"Z", .answer = answer_insert_point},
    {"z", .answer = answer_remove_point},
    {"c", .motion.kind = MOTION_CONTINUE},
    {"C", .motion.kind = MOTION_CONTINUE},
    {"s", .motion.kind = MOTION_STEP_INSTRUCTION},
    {"S", .motion.kind = MOTION_STEP_INSTRUCTION},
    {"bc", .motion = {.kind = MOTION_CONTINUE, .backwards = true}},
    {"bs", .motion = {.kind = MOTION_STEP_INSTRUCTION, .backwards = true}},
    {"vCont?", .fixed_reply = "vCont;c;C;s;S;r"},
    {"vCont;", .answer = answer_actions},
    {"?", .answer = answer_stop_reason},
    {"Hg", .answer = answer_choose_thread},
    {"H", .fixed_reply = "OK"},
    {"T", .answer = answer_thread_alive},
    {"qfThreadInfo", .answer = answer_first_threads},
    {"qsThreadInfo", .fixed_reply = "l"},
    {"qCRC", .fixed_reply = ""},
    {"qC", .fixed_reply = "QC1"},
    {"qAttached", .fixed_reply = "1"},
    {"qSupported", .answer = answer_supported},
    {"qSymbol:", .fixed_reply = "OK"},
    {"qRcmd,", .answer = answer_monitor},
    {"qXfer:features:read:target.xml:", .answer = answer_features},
    {"qXfer:features:read:", .fixed_reply = "E00"},
    {"qXfer:threads:read::", .answer = answer_threads},
    {"qXfer:libraries:read::", .answer = answer_libraries},
    {"QStartNoAckMode", .answer = answer_no_acknowledgements},
    {"vFile:", .answer = answer_file},
    {"vKill", .answer = answer_kill_with_reply},
    {"k", .answer = answer_kill},
    {"D", .answer = answer_detach},
    {"!", .answer = answer_extended},
    {"vRun", .answer = answer_run},
    {"R", .answer = answer_restart},
    {"vAttach;", .answer = answer_attach},
    {"", .fixed_reply = ""},
};

// A client should say nothing while it waits for a stop; if it does, it gets the stop first.
void session_dispatch(GdbSession *session, const char *packet, size_t size) {
    Request request = {session, packet, packet + size};
    const PacketKind *kind = packet_kinds;
    running_interrupt(session);
    while (!request_takes(&request, kind->start))
        kind++;
    if (kind->answer)
        kind->answer(&request);
    else if (kind->fixed_reply)
        reply(session, "%s", kind->fixed_reply);
    else
        running_resume(session, kind->motion);
}
