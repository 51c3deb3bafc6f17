#include "emu/probe/program/stack_limits.h"

#include "base/memory.h"
#include "emu/probe/owners.h"
#include "emu/probe/program/overflow.h"

#include <string.h>

enum {
    // Interrupt dispatchers and the BIOS may have pushed this much below the lowest SP that is known.
    UNMEASURED_PUSHES = 256,
    LEAST_GAP = 128, // a shorter one may lie within a variable or a frame
    MOST_EXAMINATIONS = 8,
    MOST_GUARD_WRITES = 8, // in a frame; the guard may be a variable that is written all the time
};

void stack_limits_init(StackLimits *limits, Reporter *reporter) {
    *limits = (StackLimits){.reporter = reporter,
                            .has_symbols = symbols_program_count(reporter->stack->functions->symbols)};
    for (StackKind kind = 0; kind < STACK_KIND_COUNT; kind++)
        reporter->findings->stacks[kind].least_free = MARGIN_UNMEASURED;
}

static void read_symbols(const StackLimits *limits, GuestStack *stack) {
    size_t count;
    const Symbol *list = symbols_list(limits->reporter->stack->functions->symbols, &count);
    stack->data_end = stack->overlay_end = GBA_IWRAM;
    for (const Symbol *symbol = list; symbol < list + count; symbol++) {
        uint32_t *end = symbol->overlaid ? &stack->overlay_end : &stack->data_end;
        if (symbol->size && symbol->address >= GBA_IWRAM &&
            (uint64_t)symbol->address + symbol->size < stack->top)
            *end = MAX(*end, symbol->address + symbol->size);
    }
}

typedef struct Gap {
    uint32_t start, size;
} Gap;

// The longest run of words between two addresses of IWRAM for which `bytes`, which parallels it, has `word`.
static Gap longest_run(const uint8_t *bytes, uint32_t word, uint32_t low, uint32_t high) {
    Gap longest = {low, 0}, run = longest;
    for (uint32_t address = low & ~3U; address + 4 <= high; address += 4) {
        bool goes_on = !memcmp(bytes + (address - GBA_IWRAM), &word, 4);
        run = goes_on ? (Gap){run.start, run.size + 4} : (Gap){address + 4, 0};
        longest = run.size > longest.size ? run : longest;
    }
    return longest;
}

// Without symbols, and among overlays, only the contents of memory can tell what is in use. The free stack is
// taken to be the longest stretch that has never been written or, if start-up cleared the whole of IWRAM, the
// longest that is zero.
static void look_beneath(const StackLimits *limits, GuestStack *stack) {
    Gba *gba = limits->reporter->gba;
    uint32_t low = MAX(stack->data_end, stack->occupied_end), high = stack->lowest;
    stack->looked_at = stack->lowest;
    if (high <= low || (limits->has_symbols && stack->overlay_end <= low))
        return;
    size_t size;
    Gap gap = longest_run(gba_undefined_bits(gba, GBA_IWRAM), UINT32_MAX, low, high);
    if (!gap.size)
        gap = longest_run(gba_memory(gba, GBA_IWRAM, &size), 0, low, high);
    if (gap.size >= LEAST_GAP)
        stack->occupied_end = limits->has_symbols ? MIN(gap.start, stack->overlay_end) : gap.start;
}

static StackBounds bounds_of(const StackLimits *limits, StackKind kind) {
    const GuestStack *stack = &limits->stacks[kind];
    StackBounds bounds = {.kind = kind,
                          .top = stack->top,
                          .limit = MAX(stack->data_end, stack->occupied_end),
                          .neighbour = STACK_KIND_COUNT};
    bounds.certain = limits->has_symbols;
    for (StackKind other = 0; other < STACK_KIND_COUNT; other++) {
        uint32_t top = limits->stacks[other].top;
        if (other != kind && top <= stack->top && top > bounds.limit && (top < stack->top || other < kind))
            bounds = (StackBounds){kind, stack->top, top, other, true};
    }
    return bounds;
}

static void note_lowest(StackLimits *limits, StackKind kind, uint32_t lowest, FunctionId function) {
    if (lowest >= limits->stacks[kind].lowest)
        return;
    limits->stacks[kind].lowest = lowest;
    StackMargin *margin = &limits->reporter->findings->stacks[kind];
    margin->least_free_at = gba_moment(gba_time(limits->reporter->gba));
    margin->function = reporter_name(limits->reporter, function);
}

// SP is, or is about to be, at `lowest`, beneath the limit.
static void examine(StackLimits *limits, StackBounds bounds, uint32_t lowest) {
    GuestStack *stack = &limits->stacks[bounds.kind];
    if (stack->overflowed || limits->examinations == MOST_EXAMINATIONS)
        return;
    limits->examinations++;
    Crossing crossing = overflow_examine(limits->reporter, bounds);
    stack->overflowed = crossing.proved;
    if (!crossing.happened) {
        stack->switches = true;
        return;
    }
    note_lowest(limits, bounds.kind, MIN(lowest, crossing.lowest), crossing.function);
    if (!crossing.proved) // what seemed to be in use no longer is
        stack->occupied_end = 0;
}

static void set_guard(StackLimits *limits, uint32_t address) {
    if (address == limits->guard)
        return;
    gba_watch_ram(limits->reporter->gba, OWNER_PROGRAM, limits->guard, 4, false);
    gba_watch_ram(limits->reporter->gba, OWNER_PROGRAM, address, 4, true);
    limits->guard = address;
}

// A frame that begins above the limit and ends beneath it is suspect even in a program that switches stacks.
static void check(StackLimits *limits, StackKind kind, uint32_t sp, uint32_t lowest) {
    GuestStack *stack = &limits->stacks[kind];
    if (!stack->top || lowest >= stack->lowest)
        return;
    if (stack->looked_at - lowest >= LEAST_GAP)
        look_beneath(limits, stack);
    StackBounds bounds = bounds_of(limits, kind);
    if (lowest >= bounds.limit || (stack->overflowed && sp + UNMEASURED_PUSHES >= stack->lowest))
        note_lowest(limits, kind, lowest, reporter_running(limits->reporter));
    else if (sp >= bounds.limit || !stack->switches)
        examine(limits, bounds, lowest);
}

void stack_limits_deepen(StackLimits *limits, const GbaJump *jump, uint32_t lowest) {
    StackKind kind = stack_kind_of_mode(jump->mode);
    if (kind == STACK_KIND_COUNT || jump->sp - GBA_IWRAM > GBA_IWRAM_SIZE || lowest > jump->sp)
        return;
    GuestStack *stack = &limits->stacks[kind];
    if (jump->sp > stack->top) {
        stack->lowest = stack->top ? stack->lowest : jump->sp;
        stack->top = jump->sp;
        read_symbols(limits, stack);
    }
    check(limits, kind, jump->sp, lowest);
    if (kind == STACK_USER && limits->has_symbols && !limits->guard_writes)
        set_guard(limits, bounds_of(limits, kind).limit - 4);
}

// Code in an inner loop may keep anything in SP, so this is only a reason to look closer.
static void poll(StackLimits *limits, StackKind kind) {
    uint32_t sp = gba_register(limits->reporter->gba, stack_kind_mode(kind), REGISTER_SP);
    if (sp - GBA_IWRAM < GBA_IWRAM_SIZE && sp < bounds_of(limits, kind).limit)
        check(limits, kind, sp, sp);
}

void stack_limits_guard_written(StackLimits *limits) {
    poll(limits, STACK_USER);
    if (++limits->guard_writes == MOST_GUARD_WRITES)
        set_guard(limits, 0);
}

void stack_limits_frame_end(StackLimits *limits) {
    poll(limits, STACK_USER);
    if (limits->guard_writes >= MOST_GUARD_WRITES)
        set_guard(limits, bounds_of(limits, STACK_USER).limit - 4);
    limits->guard_writes = 0;
}

void stack_limits_finish(StackLimits *limits) {
    set_guard(limits, 0);
    for (StackKind kind = 0; kind < STACK_KIND_COUNT; kind++) {
        GuestStack *stack = &limits->stacks[kind];
        if (stack->lowest == stack->top)
            continue;
        look_beneath(limits, stack);
        StackBounds bounds = bounds_of(limits, kind);
        StackMargin *margin = &limits->reporter->findings->stacks[kind];
        int32_t free = (int32_t)(stack->lowest - bounds.limit);
        margin->least_free = stack->overflowed ? free : MAX(free, 0);
        margin->estimated = !bounds.certain;
    }
}
