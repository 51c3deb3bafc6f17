// Charges each cycle, as the console's events come, to a node of the calling-context tree, DMA or halt.
#include "base/memory.h"
#include "base/text.h"
#include "emu/probe/call_stack/jump.h"
#include "emu/probe/profile/state.h"

#include <stdlib.h>

static uint32_t running_index(const Profiler *profiler) {
    return profiler->running - profiler->tree.nodes;
}

static inline void charge_cpu(Profiler *profiler, uint64_t time, uint64_t executed, uint64_t stalled,
                              uint64_t data_waits) {
    TreeNode *node = profiler->running;
    uint32_t cycles = time - profiler->time, own = executed - profiler->charged.executed;
    node->cycles += cycles;
    node->executed += own;
    node->stalled += stalled - profiler->charged.stalled;
    node->fetch_waits += (int32_t)(cycles - own - (data_waits - profiler->charged.data_waits));
    profiler->time = time;
    profiler->charged.executed = executed;
    profiler->charged.stalled = stalled;
    profiler->charged.data_waits = data_waits;
}

static void charge_dma(Profiler *profiler, int32_t cycles) {
    profiler->frame_dma += cycles;
    profiler->last_transfer += cycles;
    if (profiler->dma_owner == TREE_ROOT)
        profiler->recent.triggered_dma[profiler->dma_channel] += cycles;
    if (profiler->dma_owner == TREE_ROOT || !cycles)
        return;
    tree_visit(&profiler->tree, profiler->dma_owner)->dma += cycles;
    if (profiler->detail)
        detail_charge_dma(profiler->detail, profiler->dma_channel, cycles);
}

// Takes what a total has grown by, less its last `late` cycles, out of the time that is still to be charged.
static uint32_t take_share(Profiler *profiler, uint64_t *charged, uint64_t total, uint64_t late,
                           uint64_t until) {
    uint64_t share = total > *charged + late ? total - *charged - late : 0;
    share = share < until - profiler->time ? share : until - profiler->time;
    *charged += share;
    profiler->time += share;
    return share;
}

// Internal cycles that the CPU ran under the last transfer are its own, so that a function costs the same
// whether or not DMA cuts in. What an earlier frame has counted stays there.
static void reclaim_overlap(Profiler *profiler, uint64_t dma_total) {
    uint32_t cycles = profiler->charged.dma - dma_total;
    cycles = cycles < profiler->last_transfer ? cycles : profiler->last_transfer;
    charge_dma(profiler, -(int32_t)cycles);
    profiler->running->cycles += cycles;
    profiler->running->fetch_waits += (int32_t)cycles;
    profiler->charged.dma = dma_total;
}

// Charges all up to `time`. The console's clock may be a little further on, in whatever it is doing now.
static void settle(Profiler *profiler, uint64_t time) {
    const Gba *gba = profiler->stack->gba;
    GbaCycles now = gba_cycles(gba);
    time = time > profiler->time ? time : profiler->time;
    uint64_t late = gba_time(gba) > time ? gba_time(gba) - time : 0;
    bool in_dma = profiler->in_dma;
    if (now.dma < profiler->charged.dma)
        reclaim_overlap(profiler, now.dma);
    charge_dma(profiler, take_share(profiler, &profiler->charged.dma, now.dma, in_dma ? late : 0, time));
    profiler->frame_halted += take_share(profiler, &profiler->charged.halted, now.halted,
                                         profiler->halted && !in_dma ? late : 0, time);
    charge_cpu(profiler, time, now.executed, now.stalled, now.data_waits);
}

uint32_t profiler_add_child(Profiler *profiler, uint32_t parent, NewCall call) {
    uint32_t count = profiler->tree.count, running = profiler->running ? running_index(profiler) : TREE_ROOT;
    uint32_t child = tree_add_child(&profiler->tree, parent, call);
    profiler->running = &profiler->tree.nodes[running];
    if (profiler->tree.count > count) {
        TreeNode *node = &profiler->tree.nodes[child];
        bool helper = profiler->stack->functions->list[call.function].helper;
        node->answerable = helper ? profiler->tree.nodes[node->parent].answerable : call.function;
        profiler_group_node(profiler, child);
        profiler_prepare_inlined(profiler, child);
    }
    return child;
}

// A call that inlined code makes stands under that code's node.
static inline uint32_t child_of(Profiler *profiler, uint32_t caller, FunctionId function,
                                uint32_t call_site) {
    uint32_t parent = profiler_node_at(profiler, caller, call_site);
    uint32_t child = tree_child(&profiler->tree, parent, function);
    if (child != TREE_ROOT)
        return child;
    return profiler_add_child(
        profiler, parent,
        (NewCall){function, profiler->stack->functions->list[function].address, call_site, false});
}

// Gives a frame its node. Those below it lack one only when a coroutine has just been put back.
static void tag_frames(Profiler *profiler, CallFrame *top) {
    CallFrame *frame = top;
    while (frame->kind != CALL_ROOT && !frame[-1].tag)
        frame--;
    for (; frame <= top; frame++)
        frame->tag = child_of(profiler, frame->kind == CALL_ROOT ? TREE_ROOT : frame[-1].tag, frame->function,
                              frame->call_site);
}

// A long branch within a function, or a coroutine going on, makes a frame but is not a call.
static bool is_call(const TreeNode *node, const CallFrame *frame, const GbaJump *jump) {
    return jump->to == node->address ||
           (jump->kind == GBA_JUMP_CALL && frame[-1].function != frame->function);
}

OUT_OF_LINE static void count_first_call(Profiler *profiler) {
    tree_activate(&profiler->tree, running_index(profiler));
    profiler->running->calls++;
}

// For a call that takes the stack no lower than its node has seen it.
static inline void count_call(Profiler *profiler, TreeNode *node) {
    profiler->running = node;
    if (node->stamp == profiler->tree.stamp)
        node->calls++;
    else
        count_first_call(profiler);
}

OUT_OF_LINE static void run_top_frame(Profiler *profiler, const GbaJump *jump) {
    CallFrame *top = &profiler->stack->frames[profiler->stack->depth - 1];
    bool entered = !top->tag;
    if (entered)
        tag_frames(profiler, top);
    TreeNode *node = profiler->running = tree_visit(&profiler->tree, top->tag);
    if (!entered || !is_call(node, top, jump))
        return;
    node->calls++;
    if (jump->sp < node->lowest_sp && !jump_is_stackless(jump)) {
        node->lowest_sp = jump->sp;
        stack_meter_note(&profiler->stack_meter, profiler->stack, jump);
    }
}

// The commonest new frame is a call that has been made before.
OUT_OF_LINE static void enter_frame(Profiler *profiler, const GbaJump *jump, CallFrame *top) {
    uint32_t parent =
        top->kind == CALL_ROOT ? TREE_ROOT : profiler_node_at(profiler, top[-1].tag, top->call_site);
    uint32_t child =
        parent || top->kind == CALL_ROOT ? tree_child(&profiler->tree, parent, top->function) : TREE_ROOT;
    TreeNode *node = &profiler->tree.nodes[child];
    if (child == TREE_ROOT || node->address != jump->to || jump->sp < node->lowest_sp) {
        run_top_frame(profiler, jump);
        return;
    }
    top->tag = child;
    count_call(profiler, node);
}

static inline void resume_frame(Profiler *profiler, const GbaJump *jump, const CallFrame *top) {
    profiler->running = &profiler->tree.nodes[top->tag];
    if (profiler->running->stamp != profiler->tree.stamp)
        run_top_frame(profiler, jump);
}

OUT_OF_LINE static void follow_any_jump(Profiler *profiler, const GbaJump *jump) {
    call_stack_jump(profiler->stack, jump);
    CallFrame *top = &profiler->stack->frames[profiler->stack->depth - 1];
    if (top->tag)
        resume_frame(profiler, jump, top);
    else
        enter_frame(profiler, jump, top);
}

OUT_OF_LINE static void try_pass(Profiler *profiler, const GbaJump *jump) {
    CallFrame *top = call_stack_plain_pass(profiler->stack, jump);
    if (top)
        enter_frame(profiler, jump, top);
    else
        follow_any_jump(profiler, jump);
}

static KnownCall *known_call(Profiler *profiler, uint32_t parent, const GbaJump *jump) {
    return &profiler->known_calls[(jump->to / 4 + jump->from / 2 + parent * 9) % KNOWN_CALLS];
}

OUT_OF_LINE static void learn_call(Profiler *profiler, const GbaJump *jump) {
    CallFrame *top = call_stack_plain_call(profiler->stack, jump);
    if (!top) {
        follow_any_jump(profiler, jump);
        return;
    }
    enter_frame(profiler, jump, top);
    if (profiler->running->address == jump->to)
        *known_call(profiler, top[-1].tag, jump) = (KnownCall){top[-1].tag, jump->from, jump->to, top->tag};
}

OUT_OF_LINE static void try_call(Profiler *profiler, const GbaJump *jump) {
    uint32_t parent = call_stack_top(profiler->stack)->tag;
    const KnownCall *known = known_call(profiler, parent, jump);
    TreeNode *node = &profiler->tree.nodes[known->child];
    if (known->parent != parent || known->call_site != jump->from || known->address != jump->to ||
        jump->sp < node->lowest_sp || !call_stack_has_room(profiler->stack, jump)) {
        learn_call(profiler, jump);
        return;
    }
    call_stack_add_call(profiler->stack, jump, node->function)->tag = known->child;
    count_call(profiler, node);
}

static inline void follow_jump(Profiler *profiler, const GbaJump *jump) {
    charge_cpu(profiler, jump->time, jump->executed, jump->stalled, jump->data_waits);
    const CallFrame *top = call_stack_plain_return(profiler->stack, jump);
    if (top)
        resume_frame(profiler, jump, top);
    else if (jump_is_call(jump) && jump->from >= GBA_BIOS_SIZE)
        try_call(profiler, jump);
    else if (call_stack_keeps_link(profiler->stack, jump))
        try_pass(profiler, jump);
    else
        follow_any_jump(profiler, jump);
}

OUT_OF_LINE static void settle_and_follow(Profiler *profiler, const GbaJump *jump) {
    profiler->unsettled = false;
    settle(profiler, jump->time);
    follow_jump(profiler, jump);
}

static void on_jump(void *context, const GbaJump *jump) {
    Profiler *profiler = context;
    if (profiler->unsettled)
        settle_and_follow(profiler, jump);
    else
        follow_jump(profiler, jump);
}

// Points the stopwatch at the running node, whose code has come to `address` by a jump.
OUT_OF_LINE static void aim_stopwatch(Profiler *profiler, uint32_t address) {
    Stopwatch *stopwatch = profiler->stopwatch;
    uint64_t reading = gba_stopwatch_reading(profiler->stack->gba);
    if (stopwatch->size)
        stopwatch_advance(stopwatch, reading);
    InlinedCosts *costs = profiler->running->inlined;
    if (!costs) {
        stopwatch->size = 0;
        return;
    }
    stopwatch->start = costs->start;
    stopwatch->size = costs->size;
    stopwatch->marks = costs->marks;
    stopwatch->tallies = costs->tallies;
    stopwatch->reading = reading;
    stopwatch_select(stopwatch, stopwatch_covers(stopwatch, address) ? stopwatch_tally(stopwatch, address)
                                                                     : costs->tallies);
}

static void on_jump_with_symbols(void *context, const GbaJump *jump) {
    Profiler *profiler = context;
    on_jump(profiler, jump);
    if (profiler->running->inlined || profiler->stopwatch->size)
        aim_stopwatch(profiler, jump->to);
}

static void on_irq_begin(void *context, uint64_t time) {
    Profiler *profiler = context;
    settle(profiler, time);
    profiler->unsettled = false;
    if (profiler->irq_node == TREE_ROOT)
        profiler->irq_node = child_of(profiler, TREE_ROOT, FUNCTION_IRQ, 0);
    profiler->running = tree_visit(&profiler->tree, profiler->irq_node);
    if (profiler->stopwatch->size)
        aim_stopwatch(profiler, 0);
}

static void on_halt(void *context, uint64_t time, bool halted) {
    (void)time;
    Profiler *profiler = context;
    profiler->halted = halted;
    profiler->unsettled = true;
}

// An interrupt that polls is keeping the program from running, so it is not idle.
static void on_spin(void *context, uint64_t from, uint64_t until, uint32_t cycles) {
    (void)from, (void)until;
    Profiler *profiler = context;
    if (profiler->running->in_interrupt || profiler->stack->earlier_interrupt)
        return;
    profiler->running->spun += cycles;
    if (profiler->stopwatch->size)
        profiler->stopwatch->current->spun += cycles;
}

static void on_io_write(void *context, const GbaAccess *access) {
    Profiler *profiler = context;
    uint32_t channel = (access->address + 2 - IO_DMA0CNT_H) / IO_DMA_STRIDE;
    if (channel >= DMA_CHANNEL_COUNT || access->master != GBA_MASTER_CPU ||
        !written_mask(access, dma_control_address(channel)))
        return;
    profiler->dma_starters[channel] =
        profiler_node_at(profiler, running_index(profiler), gba_pc(profiler->stack->gba));
    if (profiler->detail)
        detail_note_dma_start(profiler->detail, channel);
}

// The CPU's time can wait for the release, as the running node stays the same. Only an earlier transfer's
// cycles must be charged now, before the owner changes.
static void on_dma_begin(void *context, const GbaDmaBurst *burst) {
    Profiler *profiler = context;
    if (gba_cycles(profiler->stack->gba).dma != profiler->charged.dma)
        settle(profiler, burst->time);
    profiler->dma_channel = burst->channel;
    profiler->dma_owner =
        burst->timing == GBA_DMA_IMMEDIATE ? profiler->dma_starters[burst->channel] : TREE_ROOT;
    profiler->in_dma = true;
    profiler->last_transfer = 0;
}

static void on_dma_release(void *context, uint64_t time) {
    Profiler *profiler = context;
    settle(profiler, time);
    profiler->in_dma = false;
    profiler->unsettled = true;
}

static void on_frame_end(void *context, uint32_t frame, uint64_t time) {
    (void)frame;
    Profiler *profiler = context;
    settle(profiler, time);
    profiler_share_inlined(profiler);
    profiler_sum_frame(profiler);
    profiler->running = tree_visit(&profiler->tree, running_index(profiler));
}

bool profiler_in_mixer(const Profiler *profiler) {
    return group_covers(&profiler->mixer, &profiler->tree, profiler_running_call(profiler));
}

void profiler_end_frame(Profiler *profiler) {
    on_frame_end(profiler, 0, gba_time(profiler->stack->gba));
}

RecentFrames *profiler_recent_frames(Profiler *profiler) {
    return &profiler->recent;
}

static void read_choices(Profiler *profiler, const ProfileOptions *options) {
    Symbols *symbols = profiler->stack->functions->symbols;
    Profile *profile = profiler->profile;
    for (size_t i = 0; i < options->mixer_count; i++)
        *ARRAY_APPEND(profiler->mixer_choices, profiler->mixer_choice_count) =
            choice_of(symbols, options->mixers[i]);
    profile->tracked_count = options->tracked_count;
    profile->tracked = memory_allocate(options->tracked_count, sizeof(TrackedFunction));
    profiler->trackers = memory_allocate(options->tracked_count, sizeof(Tracker));
    for (size_t i = 0; i < options->tracked_count; i++) {
        profiler->trackers[i].choice = choice_of(symbols, options->tracked[i]);
        profile->tracked[i] = (TrackedFunction){.name = text_copy(options->tracked[i]),
                                                .known = choice_is_known(&profiler->trackers[i].choice)};
    }
}

// Skipped frames have no figures for instructions to be part of.
static void start_detail(Profiler *profiler, const ProfileOptions *options) {
    FrameRange frames = options->detail;
    uint32_t skipped = options->skip > frames.first ? options->skip - frames.first : 0;
    if (frames.count > skipped)
        profiler->detail =
            detail_create(profiler->stack, (FrameRange){frames.first + skipped, frames.count - skipped},
                          options->detail_filter);
}

Profiler *profiler_create(CallStack *stack, const ProfileOptions *options, Profile *profile) {
    Profiler *profiler = memory_allocate(1, sizeof *profiler);
    *profiler = (Profiler){.time = gba_time(stack->gba),
                           .charged = gba_cycles(stack->gba),
                           .stack = stack,
                           .stopwatch = gba_stopwatch(stack->gba),
                           .halted = gba_halted(stack->gba),
                           .frame_began = gba_time(stack->gba),
                           .profile = profile};
    profile->skip = options->skip;
    profiler->kept_trees = options->kept_trees;
    profile->history = memory_allocate(1, sizeof(CallHistory));
    read_choices(profiler, options);
    tree_init(&profiler->tree);
    profiler->recent =
        (RecentFrames){.tree = &profiler->tree, .update_tree = profiler_share_inlined, .profiler = profiler};
    stack_meter_init(&profiler->stack_meter, stack->gba);
    tag_frames(profiler, &stack->frames[stack->depth - 1]);
    profiler->running = tree_visit(&profiler->tree, call_stack_top(stack)->tag);
    profiler->running->calls = 1;
    aim_stopwatch(profiler, gba_pc(stack->gba));
    call_stack_attach_without_jumps(stack);
    gba_attach(stack->gba,
               &(GbaObserver){.context = profiler,
                              .frame_end = on_frame_end,
                              .jump = symbols_program_count(stack->functions->symbols) ? on_jump_with_symbols
                                                                                       : on_jump,
                              .halt = on_halt,
                              .spin = on_spin,
                              .irq_begin = on_irq_begin,
                              .dma_begin = on_dma_begin,
                              .dma_release = on_dma_release,
                              .io_blocks = gba_io_blocks(dma_control_address(0), dma_control_address(3)),
                              .io_write = on_io_write});
    start_detail(profiler, options);
    return profiler;
}

void profiler_finish(Profiler *profiler) {
    gba_detach(profiler->stack->gba, profiler);
    gba_detach(profiler->stack->gba, profiler->stack);
    profiler_summarise(profiler);
    for (size_t i = 0; i < profiler->mixer_choice_count; i++)
        choice_free(&profiler->mixer_choices[i]);
    for (size_t i = 0; i < profiler->profile->tracked_count; i++) {
        choice_free(&profiler->trackers[i].choice);
        group_clear(&profiler->trackers[i].group);
    }
    group_clear(&profiler->mixer);
    recent_free(&profiler->recent);
    profiler_free_inlined(profiler);
    tree_free(&profiler->tree);
    free(profiler->mixer_choices);
    free(profiler->trackers);
    free(profiler->states);
    free(profiler->frames);
    free(profiler->tallies);
    free(profiler);
}
