// The client's breakpoints and watchpoints.
#include "frontend/gdb/calls.h"
#include "frontend/gdb/protocol.h"
#include "frontend/gdb/unwind.h"

// A breakpoint's size is GDB's guess at the CPU's state, which does not matter here.
static bool read_point(Request *request, GdbPoint *point) {
    if (!request_pair(request, &point->type, &point->address) || !request_takes(request, ",") ||
        !request_number(request, &point->size))
        return false;
    if (point->type < POINT_WRITE)
        point->size = 0;
    return point->type < POINT_TYPES && point->size <= WATCH_MAX_BYTES;
}

static GdbPoint *find_point(GdbSession *session, const GdbPoint *wanted) {
    for (GdbPoint *point = session->points; point < session->points + session->point_count; point++)
        if (point->type == wanted->type && point->address == wanted->address && point->size == wanted->size)
            return point;
    return NULL;
}

// GDB passes over a write that changes nothing, so it need not hear of one.
static Breakpoint breakpoint_for(const GdbPoint *point) {
    static const uint32_t accesses[] = {
        [POINT_WRITE] = WATCH_CHANGE, [POINT_READ] = WATCH_READ, [POINT_ACCESS] = WATCH_READ | WATCH_WRITE};
    if (point->type < POINT_WRITE)
        return (Breakpoint){.kind = BREAK_CODE,
                            .places = {{.address = unwind_real_address(point->address) & ~1U}},
                            .place_count = 1};
    return (Breakpoint){
        .kind = BREAK_WATCH, .mask = accesses[point->type], .address = point->address, .size = point->size};
}

static bool is_stepping_hook(const GdbPoint *point) {
    return point->type < POINT_WRITE && point->address == CALLS_STEPPING_HOOK;
}

static bool insert_point(GdbSession *session, GdbPoint point) {
    Breakpoint breakpoint = breakpoint_for(&point);
    if (is_stepping_hook(&point))
        return session->by_frames = true;
    if (session->point_count == BREAKPOINTS_MAX)
        return false;
    point.id = debugger_add_breakpoint(session->debugger, &breakpoint);
    if (point.id)
        session->points[session->point_count++] = point;
    return point.id;
}

void answer_insert_point(Request *request) {
    GdbSession *session = request->session;
    GdbPoint point;
    reply_outcome(session, read_point(request, &point) &&
                               (find_point(session, &point) || insert_point(session, point)));
}

void answer_remove_point(Request *request) {
    GdbSession *session = request->session;
    GdbPoint wanted;
    bool is_whole = read_point(request, &wanted);
    GdbPoint *point = is_whole ? find_point(session, &wanted) : NULL;
    session->by_frames &= !(is_whole && is_stepping_hook(&wanted));
    if (point) {
        debugger_remove_breakpoint(session->debugger, point->id);
        *point = session->points[--session->point_count];
    }
    reply_outcome(session, is_whole);
}

bool points_have_watch(const GdbSession *session) {
    for (size_t i = 0; i < session->point_count; i++)
        if (session->points[i].type >= POINT_WRITE)
            return true;
    return false;
}

const GdbPoint *point_of_stop(const GdbSession *session, const Stop *stop) {
    for (size_t i = 0; stop->reason == STOP_BREAKPOINT && i < session->point_count; i++)
        if (session->points[i].id == stop->hit.id)
            return &session->points[i];
    return NULL;
}
