// The list of breakpoints, and what it asks of the console.
#include "base/memory.h"
#include "emu/debug/expression.h"
#include "emu/debug/state.h"
#include "emu/probe/owners.h"

#include <stdlib.h>
#include <string.h>

static bool overlaps(const Breakpoint *watch, uint32_t start, uint64_t end) {
    return watch->address < end && (uint64_t)watch->address + watch->size > start;
}

static void arm_watch(Debugger *debugger, const Breakpoint *watch, bool on) {
    gba_watch_ram(debugger->gba, OWNER_DEBUG, watch->address, watch->size, on);
    if (overlaps(watch, GBA_PALETTE, GBA_ROM))
        gba_watch_video(debugger->gba, OWNER_DEBUG, on);
    debugger->breakpoints.need_trace |= watch->mask & WATCH_READ || overlaps(watch, GBA_ROM, UINT32_MAX);
}

static void arm(Debugger *debugger, const Breakpoint *breakpoint, bool on) {
    debugger->breakpoints.kinds |= 1U << breakpoint->kind;
    for (size_t i = 0; i < breakpoint->place_count; i++)
        if (!gba_set_breakpoint(debugger->gba, breakpoint->places[i].address, on))
            memory_check(NULL);
    if (breakpoint->kind == BREAK_WATCH)
        arm_watch(debugger, breakpoint, on);
}

// Only the events that are wanted are observed, since each costs time.
static void observe(Debugger *debugger) {
    Breakpoints *breakpoints = &debugger->breakpoints;
    GbaObserver observer = {.context = breakpoints};
    if (breakpoints->kinds >> BREAK_DMA & 1)
        observer.dma_begin = triggers_dma;
    if (breakpoints->kinds >> BREAK_WATCH & 1) {
        observer.ram_write = observer.io_write = observer.video_write = triggers_access;
        observer.access = triggers_traced_access;
    }
    breakpoints->debugger = debugger;
    gba_detach(debugger->gba, breakpoints);
    gba_attach(debugger->gba, &observer);
    breakpoints_listen(debugger, debugger->listening);
}

// Breakpoints may overlap, so after one is taken away the others are asked for again.
static void arm_all(Debugger *debugger) {
    Breakpoints *breakpoints = &debugger->breakpoints;
    breakpoints->kinds = 0;
    breakpoints->need_trace = false;
    for (size_t i = 0; i < breakpoints->count; i++)
        if (!breakpoints->list[i].disabled)
            arm(debugger, &breakpoints->list[i], true);
    observe(debugger);
}

void breakpoints_listen(Debugger *debugger, bool on) {
    debugger->listening = on;
    gba_trace(debugger->gba, OWNER_DEBUG, on && debugger->breakpoints.need_trace);
}

unsigned debugger_add_breakpoint(Debugger *debugger, const Breakpoint *breakpoint) {
    Breakpoints *breakpoints = &debugger->breakpoints;
    if (breakpoints->count == BREAKPOINTS_MAX) {
        expression_destroy(breakpoint->condition);
        return 0;
    }
    breakpoints->list = memory_resize(breakpoints->list, breakpoints->count + 1, sizeof(Breakpoint));
    breakpoints->triggers = memory_resize(breakpoints->triggers, breakpoints->count + 1, sizeof(Trigger));
    breakpoints->triggers[breakpoints->count].fired = false;
    Breakpoint *added = &breakpoints->list[breakpoints->count++];
    *added = *breakpoint;
    added->id = ++breakpoints->last_id;
    added->address = fold_mirrors(added->address);
    if (!added->disabled)
        arm(debugger, added, true);
    observe(debugger);
    return added->id;
}

static Breakpoint *find(Debugger *debugger, unsigned id) {
    for (size_t i = 0; i < debugger->breakpoints.count; i++)
        if (debugger->breakpoints.list[i].id == id)
            return &debugger->breakpoints.list[i];
    return NULL;
}

bool debugger_remove_breakpoint(Debugger *debugger, unsigned id) {
    Breakpoints *breakpoints = &debugger->breakpoints;
    Breakpoint *breakpoint = find(debugger, id);
    if (!breakpoint)
        return false;
    arm(debugger, breakpoint, false);
    expression_destroy(breakpoint->condition);
    size_t following = breakpoints->list + --breakpoints->count - breakpoint;
    memmove(breakpoint, breakpoint + 1, following * sizeof *breakpoint);
    arm_all(debugger);
    return true;
}

bool debugger_enable_breakpoint(Debugger *debugger, unsigned id, bool enabled) {
    Breakpoint *breakpoint = find(debugger, id);
    if (!breakpoint)
        return false;
    arm(debugger, breakpoint, false);
    breakpoint->disabled = !enabled;
    arm_all(debugger);
    return true;
}

const Breakpoint *debugger_breakpoints(const Debugger *debugger, size_t *count) {
    *count = debugger->breakpoints.count;
    return debugger->breakpoints.list;
}

void breakpoints_free(Debugger *debugger) {
    Breakpoints *breakpoints = &debugger->breakpoints;
    breakpoints_listen(debugger, false);
    for (size_t i = 0; i < breakpoints->count; i++) {
        arm(debugger, &breakpoints->list[i], false);
        expression_destroy(breakpoints->list[i].condition);
    }
    gba_detach(debugger->gba, breakpoints);
    free(breakpoints->list);
    free(breakpoints->triggers);
}
