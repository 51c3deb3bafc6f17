#include "emu/probe/profile/detail.h"

#include "base/memory.h"
#include "emu/probe/owners.h"
#include "emu/probe/profile/instructions.h"
#include "emu/probe/profile/state.h"

#include <stdlib.h>
#include <string.h>

// Cost 0 takes what is not to be counted.
enum { UNCOUNTED = 0, SLOTS = 2 * DETAIL_INSTRUCTIONS_MAX };

struct Detail {
    const CallStack *stack;
    FrameRange frames;
    FrameFilter filter;
    bool tracing;
    GbaCycles settled;
    uint32_t running;
    uint32_t dma_starters[DMA_CHANNEL_COUNT];
    InstructionCost *costs; // until the end, `function` is a FunctionId
    size_t count;
    uint32_t slots[SLOTS]; // open addressing over `costs`
};

static void settle(Detail *detail) {
    GbaCycles now = gba_cycles(detail->stack->gba);
    InstructionCost *cost = &detail->costs[detail->running];
    uint64_t waited = now.waited - detail->settled.waited, stalled = now.stalled - detail->settled.stalled;
    cost->cycles += now.executed - detail->settled.executed + waited + stalled;
    cost->waited += waited;
    cost->stalled += stalled;
    detail->settled = now;
}

static uint32_t cost_of(Detail *detail, FunctionId function, uint32_t address, bool thumb) {
    uint32_t slot = address / 2 + (address >> 24) * 0x9E3779B1u + function * 64u;
    for (; detail->slots[slot % SLOTS] != UNCOUNTED; slot += address | 1) {
        const InstructionCost *cost = &detail->costs[detail->slots[slot % SLOTS]];
        if (cost->address == address && cost->function == function)
            return detail->slots[slot % SLOTS];
    }
    if (detail->count > DETAIL_INSTRUCTIONS_MAX)
        return UNCOUNTED;
    Gba *gba = detail->stack->gba;
    *ARRAY_APPEND(detail->costs, detail->count) =
        (InstructionCost){.function = function,
                          .address = address,
                          .opcode = gba_peek(gba, address, 2) | gba_peek(gba, address + 2, 2) << 16,
                          .thumb = thumb};
    return detail->slots[slot % SLOTS] = detail->count - 1;
}

static void on_instruction(void *context, uint64_t time, uint32_t address, bool thumb) {
    (void)time;
    Detail *detail = context;
    if (!detail->tracing)
        return;
    settle(detail);
    detail->running = cost_of(detail, call_stack_top(detail->stack)->function, address, thumb);
    detail->costs[detail->running].count++;
}

// The way in counts as part of the instruction at the vector.
static void on_irq_begin(void *context, uint64_t time) {
    (void)time;
    Detail *detail = context;
    if (!detail->tracing)
        return;
    settle(detail);
    detail->running =
        cost_of(detail, FUNCTION_IRQ, detail->stack->functions->list[FUNCTION_IRQ].address, false);
}

// An instruction that straddles either end of the range is left out.
static void begin_frame(Detail *detail, uint32_t frame) {
    bool wanted = frame >= detail->frames.first && frame - detail->frames.first < detail->frames.count &&
                  (!detail->filter.keeps || detail->filter.keeps(detail->filter.context, frame));
    if (wanted == detail->tracing)
        return;
    detail->tracing = wanted;
    detail->running = UNCOUNTED;
    memset(detail->dma_starters, UNCOUNTED, sizeof detail->dma_starters);
    gba_trace(detail->stack->gba, OWNER_PROFILE, wanted);
}

static void on_frame_end(void *context, uint32_t frame, uint64_t time) {
    (void)time;
    begin_frame(context, frame + 1);
}

Detail *detail_create(const CallStack *stack, FrameRange frames, FrameFilter filter) {
    Detail *detail = memory_allocate(1, sizeof *detail);
    detail->stack = stack;
    detail->frames = frames;
    detail->filter = filter;
    (void)ARRAY_APPEND(detail->costs, detail->count);
    gba_attach(stack->gba, &(GbaObserver){.context = detail,
                                          .frame_end = on_frame_end,
                                          .irq_begin = on_irq_begin,
                                          .instruction = on_instruction});
    begin_frame(detail, gba_frame(stack->gba));
    return detail;
}

void detail_note_dma_start(Detail *detail, unsigned channel) {
    detail->dma_starters[channel] = detail->running;
}

void detail_charge_dma(Detail *detail, unsigned channel, int32_t cycles) {
    detail->costs[detail->dma_starters[channel]].cycles += cycles;
}

static int compare_instructions(const void *left, const void *right) {
    const InstructionCost *a = left, *b = right;
    return a->function != b->function ? COMPARE(a->function, b->function) : COMPARE(a->address, b->address);
}

// Lists the functions that an instruction is inside, innermost first, as indices into the profile's list.
static void list_enclosing(const Profiler *profiler, const InstructionCost *cost, const uint32_t *index_of,
                           size_t *count) {
    Functions *functions = profiler->stack->functions;
    Profile *profile = profiler->profile;
    const Function *holder = &functions->list[cost->function];
    const Stretches *stretches =
        cost->function < profiler->tally_count ? profiler->states[cost->function].stretches : NULL;
    uint16_t call =
        stretches ? stretches_owner(stretches, cost->address - holder->address + holder->offset) : 0;
    for (; call; call = stretches->inlines->calls[call].parent) {
        FunctionId id = functions_inlined(functions, &stretches->inlines->calls[call], cost->address);
        if (index_of[id] != UINT32_MAX)
            *ARRAY_APPEND(profile->enclosing, *count) = index_of[id];
    }
    *ARRAY_APPEND(profile->enclosing, *count) = index_of[cost->function];
    *ARRAY_APPEND(profile->enclosing, *count) = UINT32_MAX;
}

void detail_finish(Detail *detail, const Profiler *profiler, const uint32_t *index_of) {
    Profile *profile = profiler->profile;
    size_t enclosing_count = 0;
    gba_trace(detail->stack->gba, OWNER_PROFILE, false);
    gba_detach(detail->stack->gba, detail);
    profile->instructions = detail->costs;
    for (size_t i = UNCOUNTED + 1; i < detail->count; i++) {
        InstructionCost cost = detail->costs[i];
        cost.source = functions_locate(detail->stack->functions, cost.function, cost.address).source;
        cost.enclosing = enclosing_count;
        list_enclosing(profiler, &cost, index_of, &enclosing_count);
        cost.function = profile->enclosing[cost.enclosing];
        if (cost.cycles && cost.function < profile->function_count)
            profile->instructions[profile->instruction_count++] = cost;
    }
    array_sort(profile->instructions, profile->instruction_count, sizeof(InstructionCost),
               compare_instructions);
    profile->lines =
        instructions_sum_lines(profile->instructions, profile->instruction_count, &profile->line_count);
    free(detail);
}
