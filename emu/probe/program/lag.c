#include "emu/probe/program/lag.h"

#include "emu/probe/owners.h"

enum {
    // A waiting loop that an interrupt has woken runs for less than this before it waits again.
    GLANCE_CYCLES = 400,
    // Work that begins after no more waiting than this was started by V-blank.
    WAKE_CYCLES = 2 * GBA_LINE_CYCLES,
    // When the run ends, work that has gone on for longer is taken to be a program that no longer waits.
    MAX_OPEN_FRAMES = 4,
    DISPLAY_SOURCES = 1 << IRQ_VBLANK | 1 << IRQ_HBLANK | 1 << IRQ_VCOUNT,
};

void lag_init(Lag *lag, Reporter *reporter) {
    *lag = (Lag){
        .reporter = reporter, .accounted = gba_time(reporter->gba), .halted = gba_halted(reporter->gba)};
}

static void account(Lag *lag, uint64_t time, bool waiting) {
    if (time <= lag->accounted)
        return;
    uint64_t cycles = time - lag->accounted;
    lag->accounted = time;
    if (waiting) {
        lag->waited += cycles;
        return;
    }
    if (lag->worked <= GLANCE_CYCLES)
        lag->unpaced_work = lag->woken_by_other;
    lag->worked += cycles;
    if (lag->met && lag->worked > GLANCE_CYCLES && lag->waited < WAKE_CYCLES)
        lag->paced = true;
}

// Interrupts are left out of the trace.
static void trace_look(Lag *lag, bool in_main) {
    gba_trace(lag->reporter->gba, OWNER_LAG, in_main);
    if (!in_main)
        polling_interrupt(&lag->polling, lag->reporter->gba);
}

static void end_look(Lag *lag) {
    if (lag->looking)
        gba_trace(lag->reporter->gba, OWNER_LAG, false);
    lag->looking = false;
}

// A loop that copies is work, even if it watches a timer or a flag between copies.
static void begin_look(Lag *lag) {
    bool in_main = !lag->reporter->stack->level;
    if (in_main && bus_is_copying(&lag->reporter->bus))
        return;
    lag->looking = true;
    polling_begin(&lag->polling);
    trace_look(lag, in_main);
}

void lag_copy(Lag *lag) {
    if (!lag->reporter->stack->level)
        end_look(lag);
}

// We cannot tell when this kind of wait starts or ends, so stop counting lag frames until the program next
// halts or polls for V-blank.
static void excuse_vblank(Lag *lag) {
    lag->excused = lag->last_missed;
    lag->last_missed -= GBA_FRAME_CYCLES;
    lag->missed--;
    lag->met = lag->paced = false;
}

void lag_instruction(Lag *lag, uint32_t address) {
    if (!lag->looking || lag->reporter->stack->level)
        return;
    PollingVerdict verdict = polling_instruction(&lag->polling, lag->reporter->gba, address);
    if (verdict == POLLING_WAITS)
        excuse_vblank(lag);
    if (verdict != POLLING_UNDECIDED)
        end_look(lag);
}

void lag_access(Lag *lag, const GbaAccess *access) {
    if (lag->looking && !lag->reporter->stack->level)
        polling_access(&lag->polling, access);
}

static void report_missed(Lag *lag, uint64_t time) {
    Reporter *reporter = lag->reporter;
    uint64_t end = lag->excused ? lag->excused : time;
    char cause[CLAUSE_SIZE];
    blame_describe_growth(cause, reporter, &lag->blame, lag->growth);
    reporter_add(reporter,
                 (Occurrence){.kind = FINDING_LAG_FRAME,
                              .severity = FINDING_WARNING,
                              .time = lag->first_missed,
                              .last_time = lag->last_missed,
                              .count = lag->missed,
                              .blame = &lag->blame,
                              .weight = end - lag->first_missed},
                 "the frame's work ran %s%llu cycles past V-blank; %s", lag->excused ? "up to " : "",
                 (unsigned long long)(end - lag->first_missed), cause);
}

static void begin_wait(Lag *lag, uint64_t time) {
    account(lag, time, false);
    // A polling loop is reported only after it has gone round, which may be after V-blank.
    if (lag->missed && time > lag->first_missed)
        report_missed(lag, time);
    lag->missed = 0;
    lag->worked = 0;
    end_look(lag);
}

void lag_halt(Lag *lag, uint64_t time, bool halted) {
    if (lag->reporter->stack->level)
        return;
    if (halted)
        begin_wait(lag, time);
    else
        account(lag, time, true);
    lag->halted = halted;
    lag->halted_last = true;
}

void lag_wait(Lag *lag, uint64_t from, uint64_t until) {
    if (lag->reporter->stack->level)
        return;
    begin_wait(lag, from);
    lag->halted_last = lag->woken_by_other = false;
    account(lag, until, true);
}

void lag_irq_enter(Lag *lag, uint64_t time) {
    const CallStack *stack = lag->reporter->stack;
    if (lag->looking)
        trace_look(lag, false);
    if (stack->level == 1)
        account(lag, time, lag->halted);
    if (stack->levels[stack->level].pending & DISPLAY_SOURCES)
        lag->woken_by_other = false;
    else if (stack->level == 1 && lag->halted_last && lag->worked <= GLANCE_CYCLES &&
             lag->waited > GLANCE_CYCLES)
        lag->woken_by_other = true;
}

void lag_irq_leave(Lag *lag, uint64_t time) {
    if (lag->reporter->stack->level != 1)
        return;
    lag->accounted = time;
    if (lag->looking)
        trace_look(lag, true);
    if (lag->missed && lag->worked <= GLANCE_CYCLES) { // the handler was late, and may leave no time to wait
        report_missed(lag, time);
        lag->missed = 0;
    }
}

// Whether the handler that the last V-blank started is still running, in a program that lives in it.
static bool handler_overran(const Lag *lag, uint64_t time) {
    const CallStack *stack = lag->reporter->stack;
    bool began_late = lag->reporter->lagged_at + GBA_FRAME_CYCLES + 1 == time;
    return stack->level && call_level_sources(&stack->levels[1]) & 1 << IRQ_VBLANK &&
           (began_late || time - stack->levels[1].began > GBA_FRAME_CYCLES - WAKE_CYCLES);
}

static void miss_vblank(Lag *lag, uint64_t time) {
    Reporter *reporter = lag->reporter;
    reporter->lagged_at = time;
    reporter->lagged_in_handler = lag->worked <= GLANCE_CYCLES;
    recent_note_lag(reporter->config.recent);
    Growth growth = blame_growth(reporter, &reporter->lag_blame, time);
    if (time < reporter->start || (lag->unpaced_work && !reporter->lagged_in_handler))
        return;
    if (lag->missed++ == 0) {
        lag->first_missed = time;
        lag->excused = 0;
        lag->growth = growth;
        lag->blame = reporter->lag_blame;
    }
    lag->last_missed = time;
    if (!reporter->lagged_in_handler)
        begin_look(lag);
}

void lag_frame_end(Lag *lag, uint64_t time) {
    end_look(lag);
    if (!lag->reporter->stack->level)
        account(lag, time, lag->halted);
    bool working = lag->worked > GLANCE_CYCLES;
    if (working ? lag->paced : lag->met && handler_overran(lag, time))
        miss_vblank(lag, time - 1); // the last cycle of the frame that was too short
    if (!working) {
        if (!lag->started)
            recent_note_start_up(lag->reporter->config.recent);
        lag->started = true;
        lag->met = true;
        lag->paced = false;
        lag->waited = 0;
    }
}

void lag_finish(Lag *lag) {
    end_look(lag);
    if (lag->missed && !lag->excused && lag->missed <= MAX_OPEN_FRAMES &&
        gba_time(lag->reporter->gba) > lag->first_missed)
        report_missed(lag, gba_time(lag->reporter->gba));
}
