#include "emu/probe/program/stall.h"

#include "base/memory.h"
#include "emu/probe/owners.h"
#include "emu/probe/program/culprit.h"
#include "emu/probe/program/endless.h"
#include "emu/probe/program/outlook.h"

#include <stdlib.h>
#include <string.h>

enum {
    IDLE_INSTRUCTIONS = 256, // enough for several turns of a polling loop
    BUSY_INSTRUCTIONS = 1 << 17,
    TRACE_CYCLES = 4 * GBA_FRAME_CYCLES,
    SWI_CYCLES = 64, // at most, from the start of the instruction to the BIOS
    BARE_LOOP_BYTES = 4,
    SEVERAL = 1, // in place of an address
};

typedef struct SourceTally {
    uint64_t cycles;
    uint32_t count, unacknowledged;
    Blame blame;
} SourceTally;

typedef struct Examination {
    Reporter view; // of the replay
    Vitals vitals;
    Stall stall;
    uint32_t instructions_left;
    uint32_t least_depth; // of the call stack in the trace
    bool is_literal;      // the running instruction loads a constant
    bool reads_outside;
    SourceTally sources[IRQ_SOURCES];
    Endless endless;
} Examination;

static bool is_loop(const Stall *stall) {
    return stall->kind == STALL_LOOP || stall->kind == STALL_POLL || stall->kind == STALL_RUNAWAY;
}

static bool is_resident(const Examination *exam) {
    return exam->view.stack->level == exam->vitals.resident;
}

// The stack of the resident code, without the interrupts that may lie on top of it.
static void blame_resident(Examination *exam) {
    blame_below(&exam->view, &exam->stall.blame, vitals_resident_frame(&exam->vitals) + 1);
}

// The loop belongs to the outermost function that runs.
static void on_instruction(void *context, uint64_t time, uint32_t address, bool thumb) {
    (void)time;
    Examination *exam = context;
    Gba *gba = exam->view.gba;
    if (!is_resident(exam) || !exam->instructions_left)
        return;
    if (exam->view.stack->depth < exam->least_depth) {
        exam->least_depth = exam->view.stack->depth;
        exam->stall.masked = gba_cpsr(gba) & CPU_IRQ_MASKED;
        blame_resident(exam);
    }
    CpuOp op = gba_decode(gba, address, thumb);
    exam->is_literal = cpu_op_is_transfer(&op) && op.rn >= CPU_PC;
    bool wants_more = endless_follow(&exam->endless, gba, address, &op);
    exam->instructions_left = wants_more ? exam->instructions_left - 1 : 0;
    if (!exam->instructions_left)
        gba_request_stop(gba);
}

static void on_access(void *context, const GbaAccess *access) {
    Examination *exam = context;
    uint32_t address = access->address, *polled = &exam->stall.polled;
    if (!is_resident(exam) || access->write || access->master != GBA_MASTER_CPU || exam->is_literal)
        return;
    exam->reads_outside |= is_outside_console(address);
    exam->stall.reads_hardware |= address >= GBA_IO && address < GBA_ROM;
    *polled = *polled && *polled != address ? SEVERAL : address;
}

static void on_irq_leave(void *context, uint64_t time) {
    Examination *exam = context;
    const CallStack *stack = exam->view.stack;
    const CallLevel *level = &stack->levels[stack->level];
    uint16_t sources = call_level_sources(level), ignored = level->pending & ~level->acknowledged;
    exam->stall.served |= sources;
    if (stack->level != exam->vitals.resident + 1 || !sources)
        return;
    SourceTally *tally = &exam->sources[__builtin_ctz(sources)];
    if (!tally->count++)
        blame_worker(&exam->view, &tally->blame, time);
    tally->cycles += time - level->began;
    tally->unacknowledged += sources & ignored & gba_irq_info(stack->gba).flags ? 1 : 0;
}

static void examine_starvation(Examination *exam) {
    enum { FRAMES = 2 };
    Gba *gba = exam->view.gba;
    gba_run_until(gba, gba_time(gba) + FRAMES * GBA_FRAME_CYCLES);
    Stall *stall = &exam->stall;
    for (unsigned source = 1; source < IRQ_SOURCES; source++)
        if (exam->sources[source].cycles > exam->sources[stall->source].cycles)
            stall->source = source;
    const SourceTally *tally = &exam->sources[stall->source];
    stall->kind = tally->count ? STALL_STARVED : STALL_NONE;
    stall->since = exam->vitals.ran_at;
    stall->blame = tally->blame;
    stall->interrupts = (tally->count + FRAMES - 1) / FRAMES;
    stall->unacknowledged = 2 * tally->unacknowledged > tally->count;
}

static void examine_bios_wait(Examination *exam, const CallFrame *frame, BiosWait wait) {
    Gba *gba = exam->view.gba;
    exam->stall.kind = wait == BIOS_WAIT_HALT ? STALL_HALT : STALL_FLAG;
    exam->stall.since = frame->entered - MIN(frame->entered, SWI_CYCLES);
    exam->stall.masked = is_resident(exam) && gba_cpsr(gba) & CPU_IRQ_MASKED;
    blame_resident(exam);
    gba_run_until(gba, gba_time(gba) + TRACE_CYCLES);
}

static void examine_loop(Examination *exam, bool idle) {
    Gba *gba = exam->view.gba;
    Stall *stall = &exam->stall;
    uint32_t allowed = exam->instructions_left = idle ? IDLE_INSTRUCTIONS : BUSY_INSTRUCTIONS;
    exam->least_depth = UINT32_MAX;
    gba_trace(gba, OWNER_PROGRAM, true);
    gba_run_until(gba, gba_time(gba) + TRACE_CYCLES);
    gba_trace(gba, OWNER_PROGRAM, false);
    if (allowed - exam->instructions_left < IDLE_INSTRUCTIONS || exam->reads_outside)
        return;
    stall->kind = !idle && !endless_repeats(&exam->endless) ? STALL_RUNAWAY
                  : exam->endless.count                     ? STALL_POLL
                                                            : STALL_LOOP;
    stall->polled = stall->polled == SEVERAL ? 0 : stall->polled;
    const Vitals *vitals = &exam->vitals;
    uint64_t entered = exam->view.stack->frames[exam->least_depth - 1].entered;
    stall->since = idle ? vitals->loop_entered : MAX(MAX(vitals->alive_at, vitals->idle_at), entered);
}

static void classify(Examination *exam) {
    const Vitals *vitals = &exam->vitals;
    const CallFrame *frame = &exam->view.stack->frames[vitals_resident_frame(vitals)];
    BiosWait wait = bios_wait_of(call_stack_function(exam->view.stack, frame)->bios_call);
    if (vitals_starved(vitals))
        examine_starvation(exam);
    else if (wait != BIOS_WAIT_NONE && frame->entered + 2 * GBA_FRAME_CYCLES < gba_time(exam->view.gba))
        examine_bios_wait(exam, frame, wait);
    else
        examine_loop(exam, vitals_idle(vitals) && vitals->loop);
}

static Stall first_look(Reporter *reporter, const Vitals *vitals) {
    Replay replay = replay_open(reporter->config.replayer, gba_time(reporter->gba), REPLAY_CALLS);
    Examination *exam = memory_allocate(1, sizeof *exam);
    exam->view = reporter_of_replay(reporter, replay);
    exam->vitals = *vitals;
    vitals_attach(&exam->vitals, replay.stack);
    call_stack_listen(replay.stack, &(CallListener){.context = exam, .irq_leave = on_irq_leave});
    gba_attach(replay.gba,
               &(GbaObserver){.context = exam, .instruction = on_instruction, .access = on_access});
    classify(exam);
    gba_detach(replay.gba, exam);
    gba_detach(replay.gba, &exam->vitals);
    replay_close(reporter->config.replayer, replay, true);
    Stall stall = exam->stall;
    free(exam);
    return stall;
}

// Whether the loop is all the code that main() has for its last line.
static bool is_end_of_main(const Reporter *reporter, const Stall *stall) {
    const Functions *functions = reporter->stack->functions;
    const Function *function = &functions->list[stall->blame.path.functions[0]];
    if (!function->symbol || strcmp(function->name, "main") != 0)
        return false;
    uint32_t loop = stall->blame.path.addresses[0] - function->address;
    SourceLine end = symbols_line_in(functions->symbols, function->symbol, loop);
    for (uint32_t offset = 0; end.file && offset < function->symbol->size; offset += 2) {
        SourceLine line = symbols_line_in(functions->symbols, function->symbol, offset);
        if (line.file && !strcmp(line.file, end.file) && line.line >= end.line &&
            (line.line > end.line || offset + BARE_LOOP_BYTES < loop))
            return false;
    }
    return end.file && !strcmp(end.file, symbols_definition(functions->symbols, function->symbol).file ?: "");
}

// A demo has no player to let down, and may end once its picture is up.
static bool is_end_of_demo(Reporter *reporter, const Vitals *vitals, const Stall *stall) {
    return stall->kind == STALL_LOOP && !vitals_had_player(vitals) && is_end_of_main(reporter, stall) &&
           !outlook_is_blank(reporter);
}

// A program without a frame loop may well end in a loop or a halt, with its one picture on the screen. It is
// stuck only if it had more to do.
static bool was_meant_to_go_on(Reporter *reporter, const Vitals *vitals, const Stall *stall) {
    if (stall->kind == STALL_STARVED)
        return stall->unacknowledged || outlook_has_work(reporter, vitals);
    if (vitals_had_frame_loop(vitals) || vitals->resident)
        return !is_end_of_demo(reporter, vitals, stall);
    if (stall->kind == STALL_POLL)
        return outlook_is_blank(reporter);
    return !is_loop(stall) && outlook_has_work(reporter, vitals);
}

static bool waits_for_link(const Reporter *reporter, const Vitals *vitals, const Stall *stall) {
    if (stall->kind == STALL_LOOP || stall->kind == STALL_STARVED)
        return false;
    uint16_t awaited = stall->kind == STALL_FLAG ? vitals->awaited : IRQ_ALL_SOURCES;
    return gba_irq_info(reporter->gba).enabled & awaited & 1 << IRQ_SERIAL;
}

// A game can live in its interrupts while the main program has nothing left to do. It is no such game if the
// main program wants to go on, and cannot.
static bool lives_in_interrupts(Reporter *reporter, const Vitals *vitals, const Stall *stall,
                                const Outlook *outlook) {
    if (!outlook->picture_changes)
        return false;
    if (!is_loop(stall))
        return !outlook_has_work(reporter, vitals);
    return stall->kind == STALL_RUNAWAY || !vitals_had_frame_loop(vitals) ||
           outlook_has_new_painter(reporter, outlook, stall->since);
}

// Moves the stall's beginning on to the first time that the stuck code itself runs. False for a loop that the
// program has yet to reach, such as the one after a test ROM's call to exit.
static bool find_beginning(Reporter *reporter, Stall *stall) {
    const CallPath *path = &stall->blame.path;
    uint32_t address = path->addresses[path->depth > 1 && path->addresses[0] < GBA_BIOS_SIZE];
    Replay replay = replay_open(reporter->config.replayer, stall->since, REPLAY_PLAIN);
    gba_set_breakpoint(replay.gba, address, true);
    bool reached = gba_run_until(replay.gba, gba_time(reporter->gba)) == GBA_STOP_BREAKPOINT;
    if (reached)
        stall->since = gba_time(replay.gba);
    gba_set_breakpoint(replay.gba, address, false);
    replay_close(reporter->config.replayer, replay, true);
    return reached || !is_loop(stall);
}

// Only an interrupt or the hardware can end a stall, and a loop with no way out is looked at only to see what
// its interrupts do.
static uint32_t outlook_frames(const Reporter *reporter, const Vitals *vitals, const Stall *stall) {
    GbaIrqInfo irq = gba_irq_info(reporter->gba);
    bool shut_off = !irq.enabled || (is_loop(stall) && !irq.master_enabled);
    if (stall->kind == STALL_STARVED)
        return STARVED_OUTLOOK;
    if (stall->kind == STALL_RUNAWAY)
        return WORKING_OUTLOOK;
    if (shut_off && !stall->served && !stall->reads_hardware && reporter->stack->level == vitals->resident)
        return SHUT_OFF_OUTLOOK;
    return vitals_idle(vitals) && stall->kind != STALL_LOOP ? IDLE_OUTLOOK : BUSY_OUTLOOK;
}

static bool shows_life(const Vitals *vitals, const Vitals *before) {
    return vitals_starved(before) ? vitals->ran_at != before->ran_at : vitals->alive_at != before->alive_at;
}

Stall stall_examine(Reporter *reporter, const Vitals *vitals) {
    Stall stall = first_look(reporter, vitals);
    if (stall.kind == STALL_RUNAWAY && (!vitals_had_player(vitals) || vitals_paced(vitals)))
        return (Stall){0};
    if (stall.kind == STALL_NONE || waits_for_link(reporter, vitals, &stall) ||
        !was_meant_to_go_on(reporter, vitals, &stall))
        return (Stall){0};
    if (is_loop(&stall) && vitals_handler_listens(vitals) && outlook_answers_keys(reporter))
        return (Stall){0};
    Outlook outlook;
    outlook_run(&outlook, reporter, vitals,
                (Vigil){.frames = outlook_frames(reporter, vitals, &stall),
                        .shows_life = shows_life,
                        .ends_with_motion = stall.kind == STALL_RUNAWAY});
    if (outlook.goes_on || lives_in_interrupts(reporter, vitals, &stall, &outlook))
        return (Stall){0};
    return find_beginning(reporter, &stall) ? stall : (Stall){0};
}
