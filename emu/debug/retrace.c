// Replaying a stretch of history step by step, for listings and traces.
#include "emu/debug/state.h"
#include "emu/probe/registers.h"

uint32_t debugger_opcode(const Debugger *debugger, uint32_t address) {
    return gba_peek(debugger->gba, address, 2) | gba_peek(debugger->gba, address + 2, 2) << 16;
}

static TraceStep step_about_to_run(const Debugger *debugger) {
    Gba *gba = debugger->gba;
    const CallStack *stack = &debugger->tracked.stack;
    TraceStep step = {.time = gba_time(gba),
                      .cpsr = gba_cpsr(gba),
                      .opcode = debugger_opcode(debugger, gba_pc(gba)),
                      .function = call_stack_top(stack)->function,
                      .level = stack->level,
                      .irq_entry = !gba_starts_instruction(gba) && !gba_halted(gba)};
    for (unsigned i = 0; i < DEBUGGER_PC; i++)
        step.registers[i] = current_register(gba, i);
    step.registers[DEBUGGER_PC] = gba_pc(gba);
    return step;
}

// A halt is part of the instruction that it holds up.
static TraceStep take_step(Debugger *debugger, uint64_t end) {
    Gba *gba = debugger->gba;
    TraceStep step = step_about_to_run(debugger);
    GbaCycles before = gba_cycles(gba);
    travel_run(debugger, step.time + 1);
    debugger->stop_on_wake = true;
    while (gba_halted(gba) && gba_time(gba) < end && !gba_crash(gba))
        travel_run(debugger, end);
    debugger->stop_on_wake = false;
    GbaCycles after = gba_cycles(gba);
    step.dma_cycles = after.dma - before.dma;
    step.halted_cycles = after.halted - before.halted;
    step.cycles = gba_time(gba) - step.time - step.dma_cycles - step.halted_cycles;
    return step;
}

void debugger_retrace(Debugger *debugger, uint64_t from, bool (*visit)(void *context, const TraceStep *step),
                      void *context) {
    Gba *gba = debugger->gba;
    uint64_t end = gba_time(gba);
    travel_save_edit(debugger);
    travel_to(debugger, earlier(from, end), false);
    while (gba_time(gba) < end && !gba_crash(gba)) {
        TraceStep step = take_step(debugger, end);
        if (!visit(context, &step))
            break;
    }
    travel_to(debugger, end, debugger->wants_picture);
}
