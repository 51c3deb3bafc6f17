// Running backwards: the last position before the present one at which the motion can stop.
#include "emu/debug/state.h"

// Most steps go back a few cycles. A window that holds nothing is followed by a wider one.
enum { FIRST_WIDTH = 256, WIDTH_GROWTH = 8 };
static const uint64_t FULL_WIDTH = 1ULL << 48;

static void land(Debugger *debugger, uint64_t time, StopReason reason) {
    debugger->search.phase = SEARCH_LAND;
    debugger->stop.reason = reason;
    travel_begin(debugger, time, debugger->wants_picture);
}

// A window holds no snapshot other than at its start, so nothing is replayed twice for want of one.
static void open_window(Debugger *debugger) {
    Search *search = &debugger->search;
    uint64_t snapshot = snapshots_before(debugger->history, time_before(search->end, 1));
    if (snapshot >= search->end) {
        land(debugger, snapshot, search->before_access ? STOP_BREAKPOINT : STOP_HISTORY_START);
        return;
    }
    search->phase = SEARCH_APPROACH;
    search->first.time = search->last.time = 0;
    travel_begin(debugger, later(snapshot, time_before(search->end, search->width)), false);
    search->width = earlier(search->width * WIDTH_GROWTH, FULL_WIDTH);
}

static bool has_breakpoints(const Debugger *debugger) {
    return debugger->breakpoints.kinds;
}

void backwards_begin(Debugger *debugger) {
    uint64_t now = gba_time(debugger->gba);
    bool continues = debugger->motion.kind == MOTION_CONTINUE;
    debugger->search = (Search){.origin = now,
                                .end = has_breakpoints(debugger) ? now
                                       : continues               ? 0
                                                                 : debugger->goal.latest_arrival,
                                .width = continues ? FULL_WIDTH : FIRST_WIDTH};
    open_window(debugger);
}

static void find(Debugger *debugger, uint64_t time, StopReason reason) {
    if (time <= debugger->search.found)
        return;
    debugger->search.found = time;
    debugger->stop.reason = reason;
}

// A line begins at a position whose predecessor was on another.
static void follow_line(Debugger *debugger, const LineMark *mark) {
    Search *search = &debugger->search;
    if (search->last.time && !line_visits_equal(&search->last.visit, &mark->visit))
        find(debugger, mark->time, STOP_ARRIVED);
    search->first = search->first.time ? search->first : *mark;
    search->last = *mark;
}

static void consider_goal(Debugger *debugger, uint64_t now) {
    if (!goal_can_stop(&debugger->goal, debugger))
        return;
    if (!goal_is_by_lines(&debugger->goal)) {
        find(debugger, now, STOP_ARRIVED);
        return;
    }
    LineMark mark = {now, line_visit(debugger)};
    if (mark.visit.source.file)
        follow_line(debugger, &mark);
}

// An access that has only just happened still lies behind the origin; any other hit there does not.
static void scan_to_next_position(Debugger *debugger, uint64_t horizon) {
    Search *search = &debugger->search;
    Hit hit;
    bool is_hit = forwards_run(debugger, horizon, search->before_access, &hit);
    uint64_t now = gba_time(debugger->gba);
    if (search->before_access) {
        if (now < search->origin)
            find(debugger, now, STOP_BREAKPOINT);
    } else if (is_hit && (now < search->origin || hit.kind == BREAK_WATCH)) {
        debugger->stop.hit = hit;
        find(debugger, now, STOP_BREAKPOINT);
    } else if (now < search->origin) {
        consider_goal(debugger, now);
    }
}

static void close_window(Debugger *debugger) {
    Search *search = &debugger->search;
    if (search->following.time)
        follow_line(debugger, &search->following);
    search->following = search->first;
    if (!search->found) {
        search->end = search->start;
        open_window(debugger);
    } else if (debugger->stop.reason == STOP_BREAKPOINT && debugger->stop.hit.kind == BREAK_WATCH &&
               !search->before_access) {
        *search = (Search){
            .origin = search->found, .end = search->found, .width = FIRST_WIDTH, .before_access = true};
        open_window(debugger);
    } else {
        land(debugger, search->found, debugger->stop.reason);
    }
}

static void scan(Debugger *debugger) {
    Gba *gba = debugger->gba;
    uint64_t horizon = earlier(end_of_frame(gba), debugger->search.end);
    breakpoints_listen(debugger, true);
    while (gba_time(gba) < horizon && !gba_crash(gba))
        scan_to_next_position(debugger, horizon);
    travel_leave_trail(debugger);
    if (gba_time(gba) >= debugger->search.end || gba_crash(gba))
        close_window(debugger);
}

// A long instruction or DMA can carry the console past the whole window.
static void approach(Debugger *debugger) {
    Search *search = &debugger->search;
    if (!triggers_prepare(debugger, search->origin) || !travel_advance(debugger))
        return;
    search->start = gba_time(debugger->gba);
    search->phase = SEARCH_SCAN;
    if (search->start >= search->end)
        open_window(debugger);
}

void backwards_advance(Debugger *debugger) {
    if (debugger->search.phase == SEARCH_APPROACH)
        approach(debugger);
    else if (debugger->search.phase == SEARCH_SCAN)
        scan(debugger);
    else if (travel_advance(debugger))
        debugger_end_motion(debugger, debugger->stop.reason);
}

// The console is left as far back as the search has found nothing.
void backwards_interrupt(Debugger *debugger) {
    if (debugger->search.phase != SEARCH_LAND)
        land(debugger, debugger->search.end, STOP_INTERRUPTED);
    while (debugger_advance(debugger)) {
    }
}
