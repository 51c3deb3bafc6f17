// Matching what the console does against the breakpoints. An event fires a breakpoint's trigger and asks for
// a stop; conditions and counts are looked at once the console has stopped.
#include "emu/debug/expression.h"
#include "emu/debug/state.h"

enum { SMALL_VIDEO_SIZE = 1 << 10, VRAM_SPAN = 128 << 10, VRAM_SIZE = 96 << 10, SAVE_SPAN = 64 << 10 };

uint32_t fold_mirrors(uint32_t address) {
    uint32_t region = address & 0xFF000000, in_vram = address % VRAM_SPAN;
    switch (region) {
    case GBA_EWRAM:
        return region + address % GBA_EWRAM_SIZE;
    case GBA_IWRAM:
        return region + address % GBA_IWRAM_SIZE;
    case GBA_PALETTE:
    case GBA_OAM:
        return region + address % SMALL_VIDEO_SIZE;
    case GBA_VRAM:
        return region + (in_vram < VRAM_SIZE ? in_vram : in_vram - (VRAM_SPAN - VRAM_SIZE));
    case GBA_SAVE:
        return region + address % SAVE_SPAN;
    default:
        return address;
    }
}

static bool is_wanted(const Debugger *debugger, BreakpointKind kind) {
    return debugger->listening && debugger->breakpoints.kinds >> kind & 1;
}

static bool written_range_changes(const Breakpoint *watch, const Hit *hit) {
    for (unsigned i = 0; i < hit->access.size; i++)
        if (hit->access.address + i - watch->address < watch->size &&
            (hit->access.value ^ hit->old_value) >> 8 * i & 0xFF)
            return true;
    return false;
}

// A DMA makes many accesses before the console can stop, so a condition on the access is tried on each.
static bool watch_matches(const Debugger *debugger, const Breakpoint *watch, const Hit *hit) {
    const GbaAccess *access = &hit->access;
    if (access->address - watch->address >= watch->size && watch->address - access->address >= access->size)
        return false;
    bool wanted = access->write ? watch->mask & WATCH_WRITE ||
                                      (watch->mask & WATCH_CHANGE && written_range_changes(watch, hit))
                                : watch->mask & WATCH_READ;
    return wanted && (!watch->condition || !expression_uses_access(watch->condition) ||
                      expression_evaluate(watch->condition, &debugger->tracked.stack, access));
}

static bool event_matches(const Debugger *debugger, const Breakpoint *breakpoint, const Hit *hit) {
    switch (hit->kind) {
    case BREAK_WATCH:
        return watch_matches(debugger, breakpoint, hit);
    case BREAK_SWI:
        return breakpoint->number == BREAKPOINT_ANY || (uint32_t)breakpoint->number == hit->detail;
    case BREAK_DMA:
        return breakpoint->mask >> hit->burst.channel & 1;
    default:
        return breakpoint->mask & hit->detail;
    }
}

static void fire(Debugger *debugger, const Hit *hit) {
    Breakpoints *breakpoints = &debugger->breakpoints;
    for (size_t i = 0; i < breakpoints->count; i++) {
        const Breakpoint *breakpoint = &breakpoints->list[i];
        if (breakpoint->kind != hit->kind || breakpoint->disabled ||
            !event_matches(debugger, breakpoint, hit))
            continue;
        // The event to tell of is the one nearest to where the motion came from.
        if (!breakpoints->triggers[i].fired || debugger->motion.backwards)
            breakpoints->triggers[i] = (Trigger){true, *hit};
        gba_request_stop(debugger->gba);
    }
}

void triggers_irq(Debugger *debugger, BreakpointKind kind, uint64_t time, uint16_t sources) {
    if (is_wanted(debugger, kind))
        fire(debugger, &(Hit){.kind = kind, .time = time, .detail = sources});
}

void triggers_swi(Debugger *debugger, const GbaJump *jump) {
    if (is_wanted(debugger, BREAK_SWI))
        fire(debugger,
             &(Hit){.kind = BREAK_SWI, .time = jump->time, .detail = debugger->swi_number, .pc = jump->from});
}

void triggers_dma(void *context, const GbaDmaBurst *burst) {
    Debugger *debugger = ((Breakpoints *)context)->debugger;
    if (is_wanted(debugger, BREAK_DMA) && !burst->resumed)
        fire(debugger, &(Hit){.kind = BREAK_DMA, .time = burst->time, .burst = *burst});
}

static bool is_watched(const Breakpoints *breakpoints, uint32_t address) {
    for (size_t i = 0; i < breakpoints->count; i++) {
        const Breakpoint *watch = &breakpoints->list[i];
        if (watch->kind == BREAK_WATCH && address + 3 - watch->address < (uint64_t)watch->size + 3)
            return true;
    }
    return false;
}

void triggers_access(void *context, const GbaAccess *access) {
    const Breakpoints *breakpoints = context;
    Debugger *debugger = breakpoints->debugger;
    uint32_t address = fold_mirrors(access->address);
    if (!debugger->listening || !is_watched(breakpoints, address))
        return;
    Hit hit = {.kind = BREAK_WATCH, .time = access->time, .pc = gba_pc(debugger->gba), .access = *access};
    hit.access.address = address;
    hit.access.value &= UINT32_MAX >> (32 - 8 * access->size);
    hit.old_value = access->write ? gba_peek(debugger->gba, address, access->size) : hit.access.value;
    fire(debugger, &hit);
}

void triggers_traced_access(void *context, const GbaAccess *access) {
    if (!access->write || access->address >= GBA_ROM)
        triggers_access(context, access);
}

bool triggers_prepare(Debugger *debugger, uint64_t time) {
    if (!(debugger->breakpoints.kinds >> BREAK_FINDING & 1))
        return true;
    if (debugger->scout && scout_is_astray(debugger->scout))
        debugger_dismiss_scout(debugger);
    if (!debugger->scout)
        debugger->scout = scout_create(&debugger->config, debugger->history);
    return scout_advance(debugger->scout, debugger->motion.backwards ? time : gba_time(debugger->gba), time);
}

// The first time after `time` that a breakpoint on the beam or on a finding is due; GBA_NEVER for others.
static Hit next_timed_hit(const Debugger *debugger, const Breakpoint *breakpoint, uint64_t time) {
    Hit hit = {.kind = breakpoint->kind, .time = GBA_NEVER};
    if (breakpoint->kind == BREAK_BEAM) {
        bool every_line = breakpoint->line == BREAKPOINT_ANY;
        uint64_t period = every_line ? GBA_LINE_CYCLES : GBA_FRAME_CYCLES;
        hit.time =
            time - time % period + (every_line ? 0 : breakpoint->line) * GBA_LINE_CYCLES + breakpoint->cycle;
        hit.time += hit.time <= time ? period : 0;
    } else if (breakpoint->kind == BREAK_FINDING && debugger->scout) {
        const Occurrence *next = scout_next(debugger->scout, breakpoint->mask, time);
        hit.time = next ? next->time : GBA_NEVER;
        hit.finding = next ? next->cause : NULL;
    }
    return hit;
}

uint64_t triggers_next_time(const Debugger *debugger) {
    const Breakpoints *breakpoints = &debugger->breakpoints;
    uint64_t next = GBA_NEVER;
    if (!(breakpoints->kinds & (1U << BREAK_BEAM | 1U << BREAK_FINDING)))
        return next;
    for (size_t i = 0; i < breakpoints->count; i++)
        if (!breakpoints->list[i].disabled)
            next =
                earlier(next, next_timed_hit(debugger, &breakpoints->list[i], gba_time(debugger->gba)).time);
    return next;
}

static bool is_at_place(const Debugger *debugger, const Breakpoint *breakpoint) {
    uint32_t pc = gba_pc(debugger->gba);
    for (size_t i = 0; i < breakpoint->place_count; i++) {
        const CodePlace *place = &breakpoint->places[i];
        if (place->address == pc && gba_starts_instruction(debugger->gba) &&
            (!place->overlay || symbols_at(debugger->config.symbols, debugger->gba, pc) == place->overlay))
            return true;
    }
    return false;
}

static bool take_trigger(Debugger *debugger, size_t index, uint64_t departed, Hit *hit) {
    const Breakpoint *breakpoint = &debugger->breakpoints.list[index];
    Trigger *trigger = &debugger->breakpoints.triggers[index];
    uint64_t now = gba_time(debugger->gba);
    if (trigger->fired) {
        trigger->fired = false;
        *hit = trigger->hit;
        return true;
    }
    if (breakpoint->kind == BREAK_CODE) {
        if (!is_at_place(debugger, breakpoint))
            return false;
        *hit = (Hit){.kind = BREAK_CODE, .time = now, .pc = gba_pc(debugger->gba)};
        return true;
    }
    *hit = next_timed_hit(debugger, breakpoint, departed);
    return hit->time <= now;
}

static bool should_stop(const Debugger *debugger, Breakpoint *breakpoint) {
    const Expression *condition = breakpoint->condition;
    if (condition && !expression_uses_access(condition) &&
        !expression_evaluate(condition, &debugger->tracked.stack, NULL))
        return false;
    if (debugger->motion.backwards)
        return true;
    breakpoint->hits++;
    bool passes = breakpoint->ignore;
    breakpoint->ignore -= passes;
    return !passes;
}

// Of several hits at one position an event is preferred, since the place shows by itself.
bool triggers_collect(Debugger *debugger, uint64_t departed, Hit *hit) {
    bool stops = false;
    for (size_t i = 0; i < debugger->breakpoints.count; i++) {
        Breakpoint *breakpoint = &debugger->breakpoints.list[i];
        Hit own;
        if (breakpoint->disabled || !take_trigger(debugger, i, departed, &own) ||
            !should_stop(debugger, breakpoint))
            continue;
        if (!stops || (hit->kind == BREAK_CODE && own.kind != BREAK_CODE)) {
            *hit = own;
            hit->id = breakpoint->id;
        }
        stops = true;
    }
    return stops;
}
