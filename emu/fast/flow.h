// How one handler of the fast loop hands over to the next: straight on, by a jump, or to the stepper.
// A handler begins with its operation's fetch already timed.
#pragma once

#include "emu/fast/handover.h"
#include "emu/jump.h"

#define HANDLER(name) __attribute__((noinline)) static void name(PARAMETERS)

CPU_INLINE const CpuOp *running(const CpuPort *port) {
    return &port->op->decoded;
}

CPU_INLINE void go(CpuPort *port, Handler *handler) {
    handler(ARGUMENTS(port));
}

CPU_INLINE void run(CpuPort *port) {
    go(port, (Handler *)port->op->handler);
}

HANDLER(by_stepper) {
    CpuPort *port = PORT;
    leave(port, true);
    stepper_execute(gba, running(port));
}

HANDLER(at_limit) {
    CpuPort *port = PORT;
    if (!buffer_is_full(port) || now >= earlier(gba->deadline, gba->fast.leave_at)) {
        leave(port, false);
        return;
    }
    fetch_from_full_buffer(port);
    run(port);
}

// The handler starts again, and the stopwatch must not count that as another run.
HANDLER(settle_carry) {
    if (stopwatch_begins_stretch(&gba->stopwatch, op->address))
        gba->stopwatch.current->runs--;
    fast_settle_carry(&gba->cpu, &gba->fast);
    run(PORT);
}

// For a handler that has done nothing yet. If this is true, it has been run again and the loop is over.
CPU_INLINE bool lacked_carry(CpuPort *port, bool needed) {
    if (!needed || likely(port->gba->cpu.carry != FAST_CARRY_OWED))
        return false;
    go(port, settle_carry);
    return true;
}

CPU_INLINE bool condition_reads_carry(CpuCondition condition) {
    return (condition & ~1) == CPU_CS || (condition & ~1) == CPU_HI;
}

// Makes the operation's fetch. If it cannot, the loop has been run to its end.
CPU_INLINE bool begin(CpuPort *port) {
    if (unlikely(port->now >= state(port)->limit)) {
        go(port, at_limit);
        return false;
    }
    fetch(port);
    return true;
}

CPU_INLINE bool begin_next(CpuPort *port) {
    port->op++;
    SETTLE(port->op);
    return begin(port);
}

CPU_INLINE void dispatch(CpuPort *port) {
    if (begin(port))
        run(port);
}

CPU_INLINE void dispatch_next(CpuPort *port) {
    if (begin_next(port))
        run(port);
}

// What the loop needs afterwards waits in the state, which is cheaper than saving the host's registers.
HANDLER(report_jump) {
    CpuPort *port = PORT;
    publish(port, false, false);
    state(port)->target = op;
    state(port)->ready = port->ready;
    jump_report(gba);
    *port = (CpuPort){gba, gba->fast.target, gba->now, .ready = gba->fast.ready};
    reset_limit(port);
    dispatch(port);
}

HANDLER(skip_waiting) {
    CpuPort *port = PORT;
    const CodeOp *branch = gba->fast.jump;
    bool reported = branch->decoded.flags & FAST_OP_REPORTED;
    publish(port, false, false);
    spin_arrive(gba, branch->address, spin_loop_cycles(gba, &branch->decoded, branch->address), !reported);
    take_clock(port);
    reset_limit(port);
    restart_fetching(port, port->now + gba->fast.fetching.step);
    if (reported)
        go(port, report_jump);
    else
        dispatch(port);
}

CPU_INLINE bool is_reported(const CpuPort *port, const CodeOp *jump, CpuOutcome outcome) {
    return HAS_LISTENERS(port->gba, jump) &&
           (TIMING != FAST_ZERO_WAIT || !jump_is_private(outcome, jump->address, port->op->address));
}

// The loop has come to a jump's target.
CPU_INLINE void arrive(CpuPort *port, const CodeOp *jump, CpuOutcome outcome) {
    uint8_t flags = jump->decoded.flags;
    if (outcome == CPU_BRANCHED ? !flags : !is_reported(port, jump, outcome)) {
        dispatch(port);
        return;
    }
    jump_prepare(port->gba, jump_kind(outcome), jump->address, port->now);
    if (outcome == CPU_BRANCHED && flags & FAST_OP_WAITS) {
        state(port)->jump = jump;
        go(port, skip_waiting);
    } else {
        go(port, report_jump);
    }
}

CPU_INLINE void arrive_in_window(CpuPort *port, CodeOp *target, CpuOutcome outcome) {
    const CodeOp *jump = port->op;
    move_to(port, target);
    arrive(port, jump, outcome);
}

// The handlers from here on jump to r[CPU_PC], with the outcome in the state.
HANDLER(jump_by_stepper) {
    leave(PORT, true);
    stepper_jump(gba, &op->decoded, gba->fast.outcome);
}

// To the opcode that would have been fetched next.
HANDLER(jump_to_head) {
    CpuPort *port = PORT;
    bool hits = buffer_has_started(port) || buffer_is_full(port);
    if (hits ? refill_from_buffer(port) : refill(port, true))
        arrive_in_window(port, op + FETCHES_A_JUMP, gba->fast.outcome);
    else
        go(port, jump_by_stepper);
}

// To another window, and perhaps into another of the loops.
HANDLER(jump_away) {
    CpuPort *port = PORT;
    uint32_t target = gba->cpu.r[CPU_PC] & ~1U;
    const CodeWindow *next = fast_find_window(gba, target);
    if (!next || !depart(port, target, next)) {
        go(port, jump_by_stepper);
        return;
    }
    gba->fast.window = *next;
    gba->fast.jump = op;
    unsigned timing = fast_timing(gba, target);
    (timing == FAST_ZERO_WAIT ? fast_land_zero_wait
     : timing == FAST_WAITED  ? fast_land_waited
                              : fast_land_prefetched)(gba, target);
}

// Most jumps out of a window only change state, or go to another page of ROM or between IWRAM and the BIOS.
HANDLER(jump_across) {
    CpuPort *port = PORT;
    uint32_t target = gba->cpu.r[CPU_PC] & ~1U;
    const CodeWindow *next = find_neighbour(port, target);
    if (next && cross(port, target, next))
        arrive_in_window(port, op_at(port, target), gba->fast.outcome);
    else
        go(port, jump_away);
}

// What an instruction may have done before it jumps.
enum { AFTER_NOTHING = 0, AFTER_DATA = 1, AFTER_STATE_CHANGE = 2, AFTER_ANYTHING = 3 };

CPU_INLINE bool is_in_window(const CpuPort *port, uint32_t address, unsigned after) {
    if (after & AFTER_STATE_CHANGE && (port->gba->cpu.control & CPU_THUMB) != window(port)->state)
        return false;
    return fast_window_holds(window(port), address) && !(address & window(port)->misalignment);
}

CPU_INLINE void jump(CpuPort *port, CpuOutcome outcome, unsigned after) {
    uint32_t address = port->gba->cpu.r[CPU_PC] & ~1U;
    Handler *otherwise = jump_across;
    if (likely(is_in_window(port, address, after))) {
        CodeOp *target = op_at(port, address);
        bool is_head = TIMING == FAST_PREFETCHED && target == port->op + FETCHES_A_JUMP;
        if (likely(!is_head && refill(port, after & AFTER_DATA))) {
            arrive_in_window(port, target, outcome);
            return;
        }
        otherwise = is_head ? jump_to_head : jump_by_stepper;
    }
    state(port)->outcome = outcome;
    go(port, otherwise);
}

// Ends a handler whose instruction may jump.
CPU_INLINE void conclude(CpuPort *port, CpuOutcome outcome, unsigned after, Handler *if_refused) {
    if (outcome > CPU_REFUSED)
        jump(port, outcome, after);
    else if (likely(outcome == CPU_NEXT))
        dispatch_next(port);
    else
        go(port, if_refused);
}

CPU_INLINE void branch_if(CpuPort *port, CpuCondition condition) {
    if (!cpu_condition_holds(&port->gba->cpu, condition)) {
        dispatch_next(port);
    } else if (likely(refill(port, false))) {
        move_by(port, running(port)->distance);
        fetch_after_refill(port);
        run(port);
    } else {
        go(port, by_stepper);
    }
}
