#include "emu/debug/goal.h"

#include <string.h>

// A call and an interrupt can begin at the same time, but not at the same level.
static uint64_t frame_identity(const CallFrame *frame) {
    return frame->entered * CALL_STACK_LEVELS + frame->level;
}

static bool is_known(const Goal *goal, const CallFrame *frame) {
    uint64_t identity = frame_identity(frame);
    uint32_t count = goal->frame_count;
    while (count && goal->frames[count - 1] > identity)
        count--;
    return count && goal->frames[count - 1] == identity;
}

LineVisit line_visit(const Debugger *debugger) {
    return (LineVisit){debugger_location(debugger).source,
                       frame_identity(call_stack_top(debugger_call_stack(debugger)))};
}

bool line_visits_equal(const LineVisit *a, const LineVisit *b) {
    return a->frame == b->frame && a->source.line == b->source.line && a->source.file && b->source.file &&
           !strcmp(a->source.file, b->source.file);
}

bool goal_is_by_lines(const Goal *goal) {
    return goal->motion.kind == MOTION_STEP_LINE || goal->motion.kind == MOTION_NEXT_LINE;
}

// The BIOS has no lines, and is left in one step.
static void do_without_lines(Motion *motion, uint32_t pc) {
    if (pc < GBA_BIOS_SIZE) {
        motion->kind = MOTION_STEP_RANGE;
        motion->range_start = 0;
        motion->range_end = GBA_BIOS_SIZE;
    } else {
        motion->kind = motion->kind == MOTION_STEP_LINE ? MOTION_STEP_INSTRUCTION : MOTION_NEXT_INSTRUCTION;
    }
}

// The first frame that `finish` leaves: a function that was jumped to returns for its caller too.
static uint32_t finished_frame(const CallStack *stack, MotionKind kind) {
    uint32_t index = kind == MOTION_FINISH ? stack->depth - 1 : stack->levels[stack->level].base;
    while (stack->frames[index].kind == CALL_TAIL)
        index--;
    return index;
}

void goal_init(Goal *goal, const Motion *motion, const Debugger *debugger) {
    const CallStack *stack = debugger_call_stack(debugger);
    goal->motion = *motion;
    goal->level = stack->level;
    goal->frame_count = stack->depth;
    goal->latest_arrival = gba_time(stack->gba);
    goal->progressed = false;
    if (motion->kind == MOTION_FINISH || motion->kind == MOTION_FINISH_IRQ) {
        goal->frame_count = finished_frame(stack, motion->kind);
        goal->latest_arrival = stack->frames[goal->frame_count].entered;
    }
    for (uint32_t i = 0; i < goal->frame_count; i++)
        goal->frames[i] = frame_identity(&stack->frames[i]);
    if (!goal_is_by_lines(goal))
        return;
    goal->line = line_visit(debugger);
    if (!goal->line.source.file)
        do_without_lines(&goal->motion, gba_pc(stack->gba));
}

static bool has_lines(const CallStack *stack, const CallFrame *frame) {
    const Function *function = call_stack_function(stack, frame);
    return !function->trampoline &&
           functions_locate(stack->functions, frame->function, function->address).source.file;
}

static bool step_passes_over(const Goal *goal, const CallStack *stack) {
    const Motion *motion = &goal->motion;
    const CallFrame *top = call_stack_top(stack);
    if (stack->depth == 1 || is_known(goal, top))
        return false;
    bool in_new_irq = stack->level && !is_known(goal, &stack->frames[stack->levels[stack->level].base]);
    bool over_calls = motion->kind == MOTION_NEXT_INSTRUCTION || motion->kind == MOTION_NEXT_LINE;
    if (in_new_irq ? !motion->into_irqs : over_calls)
        return true;
    return (top->kind == CALL_BIOS && !motion->into_bios) ||
           (goal_is_by_lines(goal) && !has_lines(stack, top));
}

bool goal_is_far(const Goal *goal, const CallStack *stack) {
    switch (goal->motion.kind) {
    case MOTION_CONTINUE:
    case MOTION_GOTO:
        return true;
    case MOTION_FINISH:
        return !is_known(goal, call_stack_top(stack));
    case MOTION_FINISH_IRQ:
        return stack->level >= goal->level;
    default:
        return step_passes_over(goal, stack);
    }
}

static bool is_finishing(const Goal *goal) {
    return goal->motion.kind == MOTION_FINISH || goal->motion.kind == MOTION_FINISH_IRQ;
}

static bool is_amid_call(const Debugger *debugger) {
    Gba *gba = debugger_console(debugger);
    enum { HALF_BITS = 0xF800, FIRST_HALF = 0xF000 };
    return gba_cpsr(gba) & CPU_THUMB && is_second_half_of_call(gba_peek(gba, gba_pc(gba), 2)) &&
           (gba_peek(gba, gba_pc(gba) - 2, 2) & HALF_BITS) == FIRST_HALF;
}

// A step ends only where the instruction that it shows is really the next thing to happen.
bool goal_can_stop(const Goal *goal, const Debugger *debugger) {
    const Motion *motion = &goal->motion;
    const Gba *gba = debugger_console(debugger);
    if (goal_is_far(goal, debugger_call_stack(debugger)))
        return false;
    if (motion->kind == MOTION_STEP_RANGE && gba_pc(gba) >= motion->range_start &&
        gba_pc(gba) < motion->range_end)
        return false;
    if (motion->kind == MOTION_FINISH_IRQ || (motion->kind == MOTION_FINISH && !motion->backwards))
        return true;
    return gba_starts_instruction(gba) && !is_amid_call(debugger);
}

void goal_depart(Goal *goal, const Debugger *debugger) {
    const Gba *gba = debugger_console(debugger);
    goal->progressed |= goal->motion.into_irqs || gba_starts_instruction(gba) || gba_halted(gba);
}

// Code without lines ends a step only if the step has returned into it, and it is the program's.
static bool is_on_new_line(const Goal *goal, const Debugger *debugger) {
    LineVisit visit = line_visit(debugger);
    if (visit.source.file)
        return !line_visits_equal(&visit, &goal->line);
    return visit.frame < goal->line.frame && gba_pc(debugger_console(debugger)) >= GBA_BIOS_SIZE;
}

bool goal_is_reached(const Goal *goal, const Debugger *debugger) {
    if (!goal_can_stop(goal, debugger))
        return false;
    return is_finishing(goal) ||
           (goal->progressed && (!goal_is_by_lines(goal) || is_on_new_line(goal, debugger)));
}
