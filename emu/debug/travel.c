// Keeping history as the console runs, and replaying it.
#include "emu/debug/state.h"

#include <string.h>

enum {
    TRAIL_SPACING = 8 * GBA_FRAME_CYCLES,
    // Going back once is usually followed by going back a little more.
    WAYPOINT_LEAD = 16 * GBA_LINE_CYCLES,
};

static void save(Debugger *debugger, bool edit) {
    gba_snapshot(debugger->gba, debugger->snapshot);
    memcpy(debugger->snapshot + debugger->console_size, &debugger->tracked, sizeof(Tracked));
    snapshots_add(debugger->history, gba_time(debugger->gba), debugger->snapshot, edit);
}

static void announce_travel(const Debugger *debugger) {
    if (debugger->config.before_travel)
        debugger->config.before_travel(debugger->config.context);
}

static void adopt(Debugger *debugger, const uint8_t *snapshot) {
    announce_travel(debugger);
    gba_restore(debugger->gba, snapshot, debugger->console_size);
    memcpy(&debugger->tracked, snapshot + debugger->console_size, sizeof(Tracked));
}

static void restore(Debugger *debugger, uint64_t time) {
    snapshots_load(debugger->history, time, debugger->snapshot, debugger->console_size + sizeof(Tracked));
    adopt(debugger, debugger->snapshot);
    debugger->next_edit = snapshots_next_edit(debugger->history, gba_time(debugger->gba));
}

void travel_start_history(Debugger *debugger) {
    snapshots_forget_after(debugger->history, 0);
    travel_end_history(debugger);
    debugger->edited = false;
    save(debugger, false);
}

void debugger_restart(Debugger *debugger) {
    debugger_interrupt(debugger);
    breakpoints_listen(debugger, false);
    adopt(debugger, debugger->origin);
    travel_start_history(debugger);
}

void travel_save_edit(Debugger *debugger) {
    if (debugger->edited)
        save(debugger, true);
    debugger->edited = false;
}

static void save_if_none_within(Debugger *debugger, uint64_t cycles) {
    uint64_t now = gba_time(debugger->gba);
    if (now - snapshots_before(debugger->history, now) >= cycles && !gba_crash(debugger->gba))
        save(debugger, false);
}

void travel_leave_trail(Debugger *debugger) {
    save_if_none_within(debugger, TRAIL_SPACING);
}

// The console may first stop, without having moved, for a breakpoint that has been dealt with.
void travel_run(Debugger *debugger, uint64_t horizon) {
    Gba *gba = debugger->gba;
    uint64_t departed = gba_time(gba);
    horizon = earlier(horizon, debugger->next_edit);
    if (gba_run_until(gba, horizon) == GBA_STOP_BREAKPOINT && gba_time(gba) == departed)
        gba_run_until(gba, horizon);
    if (gba_time(gba) >= debugger->next_edit)
        restore(debugger, debugger->next_edit);
    debugger->last_time = later(debugger->last_time, gba_time(gba));
}

void travel_begin(Debugger *debugger, uint64_t target, bool draw) {
    uint64_t waypoint = time_before(target, WAYPOINT_LEAD + (draw ? GBA_FRAME_CYCLES : 0));
    uint64_t latest_start = draw ? waypoint : target, now = gba_time(debugger->gba);
    debugger->travel = (Travel){target, waypoint, draw};
    breakpoints_listen(debugger, false);
    if (now > latest_start || now < snapshots_before(debugger->history, latest_start))
        restore(debugger, latest_start);
}

bool travel_advance(Debugger *debugger) {
    const Travel *travel = &debugger->travel;
    Gba *gba = debugger->gba;
    bool is_near = gba_time(gba) >= travel->waypoint;
    uint64_t horizon = earlier(end_of_frame(gba), is_near ? travel->target : travel->waypoint);
    debugger_make_output(debugger, travel->draw && is_near, false);
    while (gba_time(gba) < horizon && !gba_crash(gba))
        travel_run(debugger, horizon);
    bool at_waypoint = !is_near && gba_time(gba) >= travel->waypoint;
    save_if_none_within(debugger, at_waypoint ? WAYPOINT_LEAD : TRAIL_SPACING);
    return gba_time(gba) >= travel->target || gba_crash(gba);
}

void travel_to(Debugger *debugger, uint64_t target, bool draw) {
    travel_begin(debugger, target, draw);
    while (!travel_advance(debugger)) {
    }
}

HistoryExtent debugger_history(const Debugger *debugger) {
    const Snapshots *history = debugger->history;
    return (HistoryExtent){snapshots_before(history, 0), debugger->last_time, snapshots_count(history),
                           snapshots_bytes(history)};
}

bool debugger_in_past(const Debugger *debugger) {
    return gba_time(debugger->gba) < debugger->last_time;
}

void debugger_dismiss_scout(Debugger *debugger) {
    scout_destroy(debugger->scout);
    debugger->scout = NULL;
    debugger->stop.hit.finding = NULL;
}

void travel_end_history(Debugger *debugger) {
    debugger->last_time = gba_time(debugger->gba);
    debugger->next_edit = GBA_NEVER;
    snapshots_forget_after(debugger->history, debugger->last_time);
    debugger_dismiss_scout(debugger);
}

// Scripted keys let the scout run ahead, so there is a future to forget even at the end of history.
void debugger_forget_future(Debugger *debugger) {
    if (debugger_in_past(debugger) || !debugger->config.live_keys)
        travel_end_history(debugger);
}
