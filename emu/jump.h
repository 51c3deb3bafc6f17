// Telling observers of jumps, for the stepper and the fast loop alike.
#pragma once

#include "emu/console.h"

CPU_INLINE GbaJumpKind jump_kind(CpuOutcome outcome) {
    static const uint8_t kinds[] = {
        [CPU_BRANCHED] = GBA_JUMP_BRANCH, [CPU_CALLED] = GBA_JUMP_CALL,
        [CPU_JUMPED] = GBA_JUMP_INDIRECT, [CPU_RETURNED_FROM_EXCEPTION] = GBA_JUMP_EXCEPTION_RETURN,
        [CPU_TRAPPED_SWI] = GBA_JUMP_SWI, [CPU_TRAPPED_UNDEFINED] = GBA_JUMP_UNDEFINED,
    };
    return kinds[outcome];
}

// The BIOS's own calls and returns are not reported.
CPU_INLINE bool jump_is_private(CpuOutcome outcome, uint32_t from, uint32_t to) {
    return (outcome == CPU_CALLED || outcome == CPU_JUMPED) && (from | to) < GBA_BIOS_SIZE;
}

// To all but the first listener; out of line, as a profile has only one.
void jump_report_to_others(Gba *gba);

// The refill is over, and the PC is the target. It has been prepared, and there are listeners.
CPU_INLINE void jump_report(Gba *gba) {
    const Cpu *cpu = &gba->cpu;
    console_catch_up(gba);
    GbaJump *jump = &gba->reported_jump;
    jump->time = gba->now;
    jump->executed = gba->totals.executed;
    jump->stalled = gba->totals.stalled;
    jump->data_waits = gba->data_waits;
    jump->to = cpu->pc;
    jump->lr = cpu->r[CPU_LR];
    jump->sp = cpu->r[CPU_SP];
    jump->control = cpu->control;
    const GbaObserver *const *listeners = LISTENERS(gba, jump);
    listeners[0]->jump(listeners[0]->context, jump);
    if (unlikely(listeners[1]))
        jump_report_to_others(gba);
}

CPU_INLINE void jump_prepare(Gba *gba, GbaJumpKind kind, uint32_t from, uint64_t began) {
    gba->reported_jump.began = began;
    gba->reported_jump.kind = kind;
    gba->reported_jump.from = from;
}
