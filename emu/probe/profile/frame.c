// Sorts functions into the mixer and the tracked groups, and sums up each frame as it ends.
#include "base/memory.h"
#include "emu/probe/profile/state.h"

// A better way of knowing the mixer replaces a worse one.
static bool add_to_mixer(Profiler *profiler, MixerFoundBy found_by, GroupMember member) {
    Profile *profile = profiler->profile;
    if (profile->mixer_found_by != MIXER_NONE && profile->mixer_found_by < found_by)
        return false;
    if (profile->mixer_found_by > found_by) {
        group_clear(&profiler->mixer);
        profiler->mixer_settled_from = profile->frames;
    }
    profile->mixer_found_by = found_by;
    return group_add(&profiler->mixer, member);
}

void profiler_mixer_found(void *context, FunctionId function, FunctionId caller) {
    Profiler *profiler = context;
    if (!add_to_mixer(profiler, MIXER_BY_DATAFLOW, (GroupMember){function, caller}))
        return;
    group_find_nodes(&profiler->mixer, &profiler->tree);
    profiler->mixer_settled_from = profiler->profile->frames;
}

static void group_function(Profiler *profiler, FunctionId id) {
    const Function *function = &profiler->stack->functions->list[id];
    GroupMember member = {id, FUNCTION_NONE};
    for (size_t i = 0; i < profiler->mixer_choice_count; i++)
        if (choice_matches(&profiler->mixer_choices[i], function))
            add_to_mixer(profiler, MIXER_BY_OPTION, member);
    if (!profiler->mixer_choice_count && is_known_mixer(function))
        add_to_mixer(profiler, MIXER_BY_SYMBOL, member);
    for (size_t i = 0; i < profiler->profile->tracked_count; i++)
        if (choice_matches(&profiler->trackers[i].choice, function))
            group_add(&profiler->trackers[i].group, member);
}

void profiler_group_node(Profiler *profiler, uint32_t index) {
    FunctionId function = profiler->tree.nodes[index].function;
    while (profiler->tally_count <= function) {
        profiler->frames = memory_grow(profiler->frames, profiler->tally_count, sizeof *profiler->frames);
        (void)ARRAY_APPEND(profiler->states, profiler->tally_count);
    }
    if (!profiler->states[function].grouped)
        group_function(profiler, function);
    profiler->states[function].grouped = true;
    group_offer_node(&profiler->mixer, &profiler->tree, index);
    for (size_t i = 0; i < profiler->profile->tracked_count; i++)
        group_offer_node(&profiler->trackers[i].group, &profiler->tree, index);
}

static void tally_total(FunctionFrames *frames, uint32_t total, uint32_t frame) {
    bool is_first = !frames->count | (frames->last != frame);
    frames->count += is_first;
    frames->last = frame;
    frames->last_total = total + !is_first * frames->last_total;
    if (frames->last_total > frames->worst_total) {
        frames->worst_total = frames->last_total;
        frames->worst = frame;
    }
}

static void tally_node(TreeNode *node, FunctionFrames *frames, uint32_t frame) {
    node->run.calls += node->calls;
    node->run.cycles += node->cycles;
    node->run.executed += node->executed;
    node->run.stalled += node->stalled;
    node->run.dma += node->dma;
    node->run.spun += node->spun;
    node->run.fetch_waits += node->fetch_waits;
    if (!node->recursive)
        tally_total(&frames[node->function], node->total, frame);
}

// Gives each node its total, and adds the frame's polling to `idle` and its interrupts to `irq`.
static void sum_nodes(Profiler *profiler, bool counts, uint32_t *figures) {
    TreeNode *nodes = profiler->tree.nodes;
    const uint32_t *active = profiler->tree.active;
    FunctionFrames *frames = profiler->frames;
    uint32_t frame = profiler->profile->frames, spun = 0, in_interrupts = 0;
    for (uint32_t i = profiler->tree.active_count; i--;) {
        TreeNode *node = &nodes[active[i]];
        node->spun = MIN(node->spun, node->cycles);
        node->total += node->cycles + node->dma;
        spun += node->spun;
        in_interrupts += node->in_interrupt * node->cycles;
        if (counts)
            tally_node(node, frames, frame);
        nodes[node->parent].total += node->total;
    }
    figures[FIGURE_IDLE] += spun;
    figures[FIGURE_IRQ] += in_interrupts;
}

// True if the value counts and is the greatest so far.
static bool append_value(const Profile *profile, uint32_t **per_frame, uint32_t *most, uint32_t value) {
    *per_frame = memory_grow(*per_frame, profile->frames, sizeof value);
    (*per_frame)[profile->frames] = value;
    if (profile->frames < profile->skip || (value <= *most && profile->frames > profile->skip))
        return false;
    *most = value;
    return true;
}

static void append_frame(Profiler *profiler, const uint32_t *figures) {
    Profile *profile = profiler->profile;
    bool sets_record = false;
    for (FrameFigure figure = 0; figure < FIGURE_COUNT; figure++)
        sets_record |=
            append_value(profile, &profile->per_frame[figure], &profiler->most[figure], figures[figure]);
    for (size_t i = 0; i < profile->tracked_count; i++) {
        Tracker *tracker = &profiler->trackers[i];
        sets_record |= append_value(profile, &profile->tracked[i].per_frame, &tracker->most,
                                    group_frame_cycles(&tracker->group, &profiler->tree));
    }
    const FrameFilter *kept = &profiler->kept_trees;
    bool is_wanted = kept->keeps && kept->keeps(kept->context, profile->frames);
    history_add_frame(profile->history, &profiler->tree, sets_record || is_wanted);
    profile->frames++;
}

void profiler_sum_frame(Profiler *profiler) {
    Profile *profile = profiler->profile;
    bool counts = profile->frames >= profile->skip;
    uint32_t length = profiler->time - profiler->frame_began;
    uint32_t figures[FIGURE_COUNT] = {
        [FIGURE_DMA] = profiler->frame_dma, [FIGURE_IDLE] = profiler->frame_halted};
    sum_nodes(profiler, counts, figures);
    figures[FIGURE_BUSY] = length - figures[FIGURE_DMA] - figures[FIGURE_IDLE];
    figures[FIGURE_LOAD] = length - figures[FIGURE_IDLE];
    figures[FIGURE_MIXER] = group_frame_cycles(&profiler->mixer, &profiler->tree);
    if (counts) {
        profile->elapsed += length;
        profile->halted += profiler->frame_halted;
        profile->background_dma += length - profiler->frame_halted - profiler->tree.nodes[TREE_ROOT].total;
    }
    append_frame(profiler, figures);
    recent_end_frame(&profiler->recent, profiler->time);
    profiler->frame_began = profiler->time;
    profiler->frame_dma = profiler->frame_halted = profiler->last_transfer = 0;
    tree_begin_frame(&profiler->tree);
}
