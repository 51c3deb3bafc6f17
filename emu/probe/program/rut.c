#include "emu/probe/program/rut.h"

#include "base/memory.h"
#include "emu/probe/owners.h"
#include "emu/probe/program/culprit.h"
#include "emu/probe/program/endless.h"
#include "emu/probe/program/outlook.h"

#include <stdlib.h>

enum {
    MOST_CONDITIONS = 64,
    CONDITIONS_OF_A_WAIT = 2, // a loop with more that never vary is a game's, with rare cases to look out for
    FLAG_SHIFT = 28,
    FLAG_SETTINGS = 16,
    GLANCE_FRAMES = 24,
    TRACE_FRAMES = 6,
    ESCAPE_FRAMES = 60,
};

// A conditional jump of the function that has the loop.
typedef struct Condition {
    uint32_t address;
    uint32_t compared; // see Endless
    uint32_t polled;   // the variable that was loaded last before it
    uint32_t turns;
    uint8_t code; // a CpuCondition
    bool held, failed;
    bool varies; // in what it compares
} Condition;

typedef struct Trace {
    Future future;
    Reporter view;
    Blame blame;
    uint32_t depth; // of the outermost function that runs, which has the loop
    uint32_t loaded;
    bool loads_variable, reads_outside;
    unsigned count;
    Condition conditions[MOST_CONDITIONS];
    Endless endless;
} Trace;

static bool holds(unsigned code, uint32_t cpsr) {
    Cpu cpu = {0};
    cpu_set_flags(&cpu, cpsr);
    return cpu_condition_holds(&cpu, code);
}

static bool is_jump(const CpuOp *op) {
    return op->kind == CPU_KIND_BRANCH || op->kind == CPU_KIND_BX || op->flags & CPU_OP_WRITES_PC;
}

static void note_condition(Trace *trace, uint32_t address, const CpuOp *op) {
    Condition *condition = trace->conditions;
    while (condition < trace->conditions + trace->count && condition->address != address)
        condition++;
    if (condition == trace->conditions + MOST_CONDITIONS)
        return;
    if (condition == trace->conditions + trace->count) {
        *condition = (Condition){address, trace->endless.compared, .code = op->condition};
        trace->count++;
    }
    condition->turns++;
    condition->polled = trace->loaded;
    condition->varies |= condition->compared != trace->endless.compared;
    *(holds(op->condition, gba_cpsr(trace->view.gba)) ? &condition->held : &condition->failed) = true;
}

static void on_instruction(void *context, uint64_t time, uint32_t address, bool thumb) {
    (void)time;
    Trace *trace = context;
    const CallStack *stack = trace->view.stack;
    trace->loads_variable = false;
    if (stack->level != trace->future.vitals.resident)
        return;
    CpuOp op = gba_decode(trace->view.gba, address, thumb);
    if (stack->depth < trace->depth) {
        trace->depth = stack->depth;
        trace->count = 0;
        blame_instruction(&trace->view, &trace->blame);
    }
    if (stack->depth == trace->depth && trace->endless.compared && op.condition != CPU_ALWAYS && is_jump(&op))
        note_condition(trace, address, &op);
    trace->loads_variable = cpu_op_is_transfer(&op) && op.rn < REGISTER_SP && address >= GBA_BIOS_SIZE;
    endless_follow(&trace->endless, trace->view.gba, address, &op);
}

static void on_access(void *context, const GbaAccess *access) {
    Trace *trace = context;
    if (access->write || access->master != GBA_MASTER_CPU)
        return;
    trace->reads_outside |= is_outside_console(access->address);
    trace->loaded = trace->loads_variable ? access->address : trace->loaded;
}

static bool has_left(const Vitals *vitals, const Vitals *before) {
    return vitals->loop_since != before->loop_since || vitals_paced(vitals) != vitals_paced(before) ||
           (!vitals_listens(before) && vitals->keys_read_at != before->keys_read_at);
}

static void keep_one_way_conditions(Trace *trace) {
    unsigned kept = 0;
    for (const Condition *next = trace->conditions; next < trace->conditions + trace->count; next++)
        if (next->held != next->failed && next->turns > 1)
            trace->conditions[kept++] = *next;
    trace->count = kept;
}

static bool stays_in_loop(Future *future, Reporter *reporter, const Vitals *vitals, unsigned frames) {
    Gba *gba = future->replay.gba;
    gba_set_key_source(gba, press_halves, NULL);
    bool stays = true;
    for (unsigned frame = 0; frame < frames && stays; frame++)
        stays = gba_run_frame(gba) != GBA_STOP_CRASH && !has_left(&future->vitals, vitals) &&
                (vitals_went_deaf(vitals) || same_video_state(gba, reporter->gba));
    return stays;
}

// False if the loop shows life in its next few frames, as nearly all do before the slow trace begins.
static bool trace_loop(Trace *trace, Reporter *reporter, const Vitals *vitals) {
    future_open(&trace->future, reporter, vitals);
    Gba *gba = trace->future.replay.gba;
    trace->view = reporter_of_replay(reporter, trace->future.replay);
    trace->depth = UINT32_MAX;
    bool stays = stays_in_loop(&trace->future, reporter, vitals, GLANCE_FRAMES);
    gba_attach(gba, &(GbaObserver){.context = trace, .instruction = on_instruction, .access = on_access});
    gba_trace(gba, OWNER_PROGRAM, true);
    stays = stays && stays_in_loop(&trace->future, reporter, vitals, TRACE_FRAMES);
    gba_trace(gba, OWNER_PROGRAM, false);
    gba_detach(gba, trace);
    future_close(&trace->future, reporter);
    keep_one_way_conditions(trace);
    return stays && !trace->reads_outside && trace->depth != UINT32_MAX;
}

static void overrule(Gba *gba, const Condition *condition) {
    uint32_t cpsr = gba_cpsr(gba) & ((1U << FLAG_SHIFT) - 1), flags = 0;
    while (flags + 1 < FLAG_SETTINGS && holds(condition->code, flags << FLAG_SHIFT) == condition->held)
        flags++;
    gba_set_cpsr(gba, cpsr | flags << FLAG_SHIFT);
}

static bool run_to(Gba *gba, const Condition *condition) {
    gba_set_breakpoint(gba, condition->address, true);
    GbaStop stop = gba_run_until(gba, gba_time(gba) + TRACE_FRAMES * GBA_FRAME_CYCLES);
    gba_set_breakpoint(gba, condition->address, false);
    return stop == GBA_STOP_BREAKPOINT;
}

// Whether the program would move on if the condition went the other way just once: for good, or at least to
// change the picture. If it reads the keys now it must do so then, or else this is only an assertion.
static bool is_way_out(Reporter *reporter, const Vitals *vitals, const Condition *condition) {
    Future future;
    future_open(&future, reporter, vitals);
    Gba *gba = future.replay.gba;
    gba_run_until(gba, gba_time(gba) + (LONGEST_TURN + 1) * GBA_FRAME_CYCLES); // to forget the earlier waits
    bool escapes = run_to(gba, condition);
    if (escapes) {
        overrule(gba, condition);
        gba_run_until(gba, gba_time(gba) + ESCAPE_FRAMES * GBA_FRAME_CYCLES);
        bool painted = (has_left(&future.vitals, vitals) || !vitals_paced(vitals)) &&
                       !same_video_state(gba, reporter->gba);
        escapes = (painted || !run_to(gba, condition)) && !gba_crash(gba) &&
                  (!vitals_listens(vitals) || vitals_listens(&future.vitals));
    }
    future_close(&future, reporter);
    return escapes;
}

// A condition that tests a count or the keys may yet go the other way, however long that takes.
static bool may_yet_leave(Reporter *reporter, const Vitals *vitals, const Trace *trace) {
    for (const Condition *next = trace->conditions; next < trace->conditions + trace->count; next++)
        if (next->varies && (vitals_listens(vitals) || is_way_out(reporter, vitals, next)))
            return true;
    return false;
}

// A program that never read the keys may be playing a tune for as long as it lasts.
static bool may_be_kept_waiting(Reporter *reporter, const Vitals *vitals) {
    return (vitals_had_earlier_loop(vitals) || outlook_is_blank(reporter)) &&
           (vitals_had_player(vitals) || outlook_is_silent(reporter));
}

static bool waits_for_condition(Reporter *reporter, const Vitals *vitals, const Trace *trace, Stall *stall) {
    if (!trace->count || trace->count > CONDITIONS_OF_A_WAIT)
        return false;
    for (const Condition *next = trace->conditions; next < trace->conditions + trace->count; next++) {
        if (is_way_out(reporter, vitals, next)) {
            stall->polled = next->polled;
            return true;
        }
    }
    return false;
}

static bool may_have_heard_handler(const Vitals *vitals) {
    return !vitals_listens(vitals) && vitals_had_player(vitals) && vitals_had_earlier_loop(vitals);
}

// A program that was never seen to be a game needs no more keys once it has had one, or if its loop does
// anything but wait. A library's handler may read the keys for any program, so then they must have had an
// effect.
static bool is_deaf(Reporter *reporter, const Vitals *vitals, const Play *play, const Trace *trace,
                    bool works) {
    if (!play_was_game(play) && (play->had_key || works || trace->count))
        return false;
    bool handler_was_heard = may_have_heard_handler(vitals) && !works;
    if (!vitals_went_deaf(vitals) &&
        !(handler_was_heard && outlook_answered_keys(reporter, vitals->loop_since)))
        return false;
    bool ends_intro =
        vitals->loop_since > vitals->keys_read_at && outlook_keys_only_skipped(reporter, vitals);
    return !ends_intro || outlook_is_blank(reporter);
}

// A picture that moves is life, unless only a handler moves it, just as it did before.
static bool goes_on(Reporter *reporter, const Vitals *vitals, const Stall *stall, bool works) {
    if ((vitals_listens(vitals) || vitals_handler_listens(vitals)) && outlook_answers_keys(reporter))
        return true;
    Outlook outlook;
    outlook_run(&outlook, reporter, vitals,
                (Vigil){.frames = IDLE_OUTLOOK, .shows_life = has_left, .ends_with_motion = works});
    return outlook.goes_on ||
           (outlook.picture_changes && (works || outlook_has_new_painter(reporter, &outlook, stall->since)));
}

Stall rut_examine(Reporter *reporter, const Vitals *vitals, const Play *play) {
    if (gba_irq_info(reporter->gba).enabled & 1 << IRQ_SERIAL)
        return (Stall){0};
    bool may_wait = may_be_kept_waiting(reporter, vitals);
    if (!may_wait && !vitals_went_deaf(vitals) && !may_have_heard_handler(vitals)) // tracing is slow
        return (Stall){0};
    Trace *trace = memory_allocate(1, sizeof *trace);
    Stall stall = {.since = vitals_paced(vitals) ? vitals->loop_since : vitals->waited_at};
    if (trace_loop(trace, reporter, vitals) && !may_yet_leave(reporter, vitals, trace)) {
        bool works = outlook_has_work(reporter, vitals);
        stall.blame = trace->blame;
        stall.kind = may_wait && waits_for_condition(reporter, vitals, trace, &stall) ? STALL_WAIT
                     : is_deaf(reporter, vitals, play, trace, works)                  ? STALL_DEAF
                                                                                      : STALL_NONE;
        if (!vitals_listens(vitals))
            stall.since = MAX(stall.since, vitals->keys_read_at);
        if (stall.kind != STALL_NONE && goes_on(reporter, vitals, &stall, works))
            stall.kind = STALL_NONE;
    }
    free(trace);
    return stall;
}
