// The inside of a debugger, and what its files offer each other. Only emu/debug includes this.
#pragma once

#include "emu/debug/goal.h"
#include "emu/debug/scout.h"
#include "emu/times.h"

enum { FIRST_KEPT_REGISTER = 4, KEPT_REGISTERS = 8 };

// The registers that a callee must give back, as they were at the call.
typedef struct SavedCall {
    uint64_t entered; // the frame's; otherwise this is left from another
    uint32_t kept[KEPT_REGISTERS];
    uint32_t link, sp;
} SavedCall;

// What the debugger learns by watching the run. It is saved and restored with the console.
typedef struct Tracked {
    SavedContext interrupted[CALL_STACK_LEVELS];
    SavedContext bios_callers[CALL_STACK_LEVELS];
    SavedCall calls[CALL_STACK_DEPTH];
    CallStack stack;
} Tracked;

// The first event of the present run that was a breakpoint's.
typedef struct Trigger {
    bool fired;
    Hit hit;
} Trigger;

typedef struct Breakpoints {
    Debugger *debugger; // for their observer
    Breakpoint *list;
    Trigger *triggers; // one for each
    size_t count;
    unsigned last_id;
    uint32_t kinds;  // a bit for each BreakpointKind that is enabled
    bool need_trace; // a watch that only the plain stepper can serve is enabled
} Breakpoints;

// A replay to one position.
typedef struct Travel {
    uint64_t target;
    uint64_t waypoint; // a little before: where a snapshot is left for the next time, and drawing starts
    bool draw;
} Travel;

typedef enum SearchPhase { SEARCH_APPROACH, SEARCH_SCAN, SEARCH_LAND } SearchPhase;

typedef struct LineMark {
    uint64_t time; // 0 if there is none
    LineVisit visit;
} LineMark;

// A backward motion. It replays windows of the past, each ending where the one before began, until one holds
// a position to stop at.
typedef struct Search {
    SearchPhase phase;
    uint64_t origin;
    uint64_t start, end, width; // the window leaves out its start
    uint64_t found;             // the last such position in it so far, or 0
    bool before_access;         // a watchpoint has been found, and any position before it will do
    LineMark first, last;       // the window's positions that have a line
    LineMark following;         // the first of them in the windows that are done
} Search;

struct Debugger {
    DebuggerConfig config;
    Gba *gba;
    Tracked tracked;
    Breakpoints breakpoints;
    Scout *scout; // null until a breakpoint on findings needs it

    Snapshots *history;
    uint8_t *snapshot; // the console's, and then `tracked`
    uint8_t *origin;   // the same, as the debugger found them
    size_t console_size;
    uint64_t last_time; // the end of history
    uint64_t next_edit;
    bool edited; // the console has been changed since it last ran or was saved

    bool wants_picture, wants_sound;
    bool makes_picture, makes_sound;

    bool moving;
    Motion motion;
    Goal goal;
    Travel travel;
    Search search;
    Stop stop;

    // For the observers.
    bool listening;    // breakpoints count
    bool stop_if_near; // a jump that leaves the goal's far code ends the run
    bool stop_on_wake;
    unsigned swi_number;
};

// debugger.c
void debugger_make_output(Debugger *debugger, bool picture, bool sound);
void debugger_end_motion(Debugger *debugger, StopReason reason);

// tracking.c
void tracking_attach(Debugger *debugger);
void tracking_detach(Debugger *debugger);

// breakpoints.c
void breakpoints_listen(Debugger *debugger, bool on);
void breakpoints_free(Debugger *debugger);

// triggers.c
void triggers_irq(Debugger *debugger, BreakpointKind kind, uint64_t time, uint16_t sources);
void triggers_swi(Debugger *debugger, const GbaJump *jump);
void triggers_dma(void *context, const GbaDmaBurst *burst);
void triggers_access(void *context, const GbaAccess *access);
void triggers_traced_access(void *context, const GbaAccess *access);
// False while the scout has more to do before findings are known until `time`.
bool triggers_prepare(Debugger *debugger, uint64_t time);
// The next time at which a breakpoint on the beam or on a finding is due, or GBA_NEVER.
uint64_t triggers_next_time(const Debugger *debugger);
// Whether the run from `departed` to the present position hit a breakpoint.
bool triggers_collect(Debugger *debugger, uint64_t departed, Hit *hit);
// Where an address's mirrors are reported.
uint32_t fold_mirrors(uint32_t address);

// travel.c
void travel_start_history(Debugger *debugger);
void travel_end_history(Debugger *debugger);
void debugger_dismiss_scout(Debugger *debugger);
void travel_save_edit(Debugger *debugger);
// Leaves a snapshot if the last one is long ago.
void travel_leave_trail(Debugger *debugger);
// One run of the console, which may end early. Edits are made again on the way.
void travel_run(Debugger *debugger, uint64_t horizon);
void travel_begin(Debugger *debugger, uint64_t target, bool draw);
// Does a slice; true on arrival, or at a crash.
bool travel_advance(Debugger *debugger);
void travel_to(Debugger *debugger, uint64_t target, bool draw);

// forwards.c
// Runs to the next position that the goal or a breakpoint may stop at; true if a breakpoint was hit.
// With `closely`, no code counts as far.
bool forwards_run(Debugger *debugger, uint64_t horizon, bool closely, Hit *hit);
void forwards_advance(Debugger *debugger);

// backwards.c
void backwards_begin(Debugger *debugger);
void backwards_advance(Debugger *debugger);
void backwards_interrupt(Debugger *debugger);

static inline uint64_t end_of_frame(const Gba *gba) {
    return gba_frame_end(gba_frame(gba));
}
