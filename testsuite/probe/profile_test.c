#include "emu/probe/profile/profiler.h"
#include "testsuite/probe/fixture.h"
#include "testsuite/support/test.h"

// Counted in guest/counted.S.
enum {
    SAMPLES = 6000,
    MIXER_OWN = 102018,
    MIXER_WAITS = 12000,
    CLEAR_OWN = 18,
    CLEAR_DMA = 34,
    CLIP = 4,
    MIXER_CYCLES = MIXER_OWN + CLEAR_OWN + CLEAR_DMA + SAMPLES * CLIP,
    FRAMES = 40,
};

static const char *const COUNTED_MIXER[] = {"counted_mixer"};

static Trial counted_trial(void) {
    return (Trial){.rom = "counted",
                   .frames = FRAMES,
                   .options.profile = {.mixers = COUNTED_MIXER, .mixer_count = 1, .skip = 1}};
}

static const char *mixer_address(void) {
    return kept_format("0X%X", symbol_named(guest_symbols("counted"), "counted_mixer")->address);
}

static void expect_exact_mixer(const Profile *profile) {
    ck_assert_uint_eq(profile->frames, FRAMES);
    ck_assert_uint_eq(profile->per_frame[FIGURE_MIXER][0], 0);
    for (uint32_t frame = 1; frame < FRAMES; frame++)
        ck_assert_uint_eq(profile->per_frame[FIGURE_MIXER][frame], MIXER_CYCLES);
}

LOOP_TEST(the_counted_mixer_is_exact_while_interrupts_and_dma_cut_in, 0, 2) {
    Trial trial = counted_trial();
    trial.plain = _i;
    const Profile *profile = &trial_run(&trial)->profile;
    expect_exact_mixer(profile);
    ck_assert_int_eq(profile->mixer_found_by, MIXER_BY_OPTION);
    ck_assert_uint_gt(profile->statistics[FIGURE_IRQ].min, 10000);
    ck_assert_uint_gt(profile->statistics[FIGURE_DMA].min, 4000);
    const FunctionProfile *mixer = function_named(profile, "counted_mixer");
    ck_assert(mixer->mixer && !function_named(profile, "clip")->mixer);
    ck_assert_uint_eq(mixer->calls, FRAMES - 1);
    ck_assert_uint_eq(mixer->self, MIXER_OWN * mixer->calls);
    ck_assert_uint_eq(mixer->waited, MIXER_WAITS * mixer->calls);
    ck_assert_uint_eq(mixer->total, MIXER_CYCLES * mixer->calls);
    ck_assert_uint_eq(mixer->max, MIXER_CYCLES);
    ck_assert_uint_eq(function_named(profile, "clear")->dma, CLEAR_DMA * mixer->calls);
}

TEST(an_address_chooses_the_mixer_of_a_bare_rom) {
    Trial trial = counted_trial();
    const char *address = mixer_address();
    trial.bare = true;
    trial.options.profile.mixers = &address;
    expect_exact_mixer(&trial_run(&trial)->profile);
}

TEST(a_mixer_that_is_found_late_is_counted_from_the_start) {
    Trial trial = {.rom = "counted"};
    trial_prepare(&trial);
    Gba *gba = trial.gba;
    Symbols *symbols = trial.symbols;
    static CallStack stack;
    Profile profile = {0};
    call_stack_init(&stack, gba, kept(functions_create(gba, symbols)));
    Profiler *profiler = profiler_create(&stack, &(ProfileOptions){.skip = 5}, &profile);
    const char *found[] = {"clear", "counted_mixer", "clip"};
    FunctionId ids[3];
    for (unsigned step = 0; step < 3; step++) {
        gba_run_until(gba, gba_frame_end(10 * step + 9) + 5000);
        ids[step] = functions_called(stack.functions, symbol_named(symbols, found[step])->address);
        profiler_mixer_found(profiler, ids[step], step == 2 ? ids[1] : FUNCTION_NONE);
    }
    gba_run_until(gba, gba_frame_end(FRAMES - 1));
    profiler_finish(profiler);
    expect_exact_mixer(&profile);
    ck_assert_int_eq(profile.mixer_found_by, MIXER_BY_DATAFLOW);
    profile_free(&profile);
}

// The moments fall in the mixer, its callee, interrupts and the BIOS's wait.
LOOP_TEST(a_session_that_starts_in_mid_run_finds_its_footing, 0, 2) {
    Trial trial = counted_trial();
    trial.bare = _i & 1;
    const char *address = mixer_address();
    trial.options.profile.mixers = &address;
    for (uint32_t offset = 0; offset < GBA_FRAME_CYCLES; offset += offset < 150 ? 13 : 30011) {
        trial_prepare(&trial);
        gba_run_until(trial.gba, gba_frame_end(1) + offset);
        trial.session = session_create(trial.gba, trial.symbols, &trial.options);
        trial.frames = 4;
        const Result *result = trial_finish(&trial);
        ck_assert_uint_eq(result->profile.per_frame[FIGURE_MIXER][1], MIXER_CYCLES);
        ck_assert_uint_lt(result->irqs[0].latency.max, GBA_LINE_CYCLES);
    }
}

TEST(tracked_functions_have_a_figure_for_each_frame) {
    const char *names[] = {"clip", "missing", "copy_words", "VBlankIntrWait"};
    Trial trial = counted_trial();
    trial.options.profile.tracked = names;
    trial.options.profile.tracked_count = 4;
    const TrackedFunction *tracked = trial_run(&trial)->profile.tracked;
    ck_assert_uint_eq(tracked[0].per_frame[7], (SAMPLES + 1) * CLIP);
    ck_assert(tracked[0].known && tracked[0].ran);
    ck_assert(!tracked[1].known && !tracked[1].ran);
    ck_assert(tracked[2].known && !tracked[2].ran);
    ck_assert(tracked[3].known && tracked[3].ran);
}

static uint64_t expect_consistent_tree(CallTree tree) {
    uint64_t sum = 0;
    for (size_t i = 0; i < tree.count; i++) {
        const CallTreeNode *node = &tree.nodes[i];
        uint64_t below = 0, last = UINT64_MAX;
        for (size_t j = i + 1; j < tree.count && tree.nodes[j].depth > node->depth; j++)
            if (tree.nodes[j].depth == node->depth + 1) {
                ck_assert_uint_le(tree.nodes[j].total, last);
                below += last = tree.nodes[j].total;
            }
        ck_assert_uint_eq(node->total, node->self + below);
        sum += node->self;
    }
    return sum;
}

LOOP_TEST(every_cycle_is_in_exactly_one_place, 0, 8) {
    const char *roms[] = {"counted", "margins", "calls", "names"};
    Trial trial = {.rom = roms[_i / 2], .frames = 8, .bare = _i & 1};
    trial_start(&trial);
    uint64_t start = gba_time(trial.gba), own = 0;
    const Profile *profile = &trial_finish(&trial)->profile;
    uint32_t *const *per_frame = profile->per_frame;
    for (uint32_t frame = 0; frame < profile->frames; frame++) {
        ck_assert_uint_eq(per_frame[FIGURE_BUSY][frame] + per_frame[FIGURE_DMA][frame] +
                              per_frame[FIGURE_IDLE][frame],
                          frame ? GBA_FRAME_CYCLES : gba_frame_end(0) - start);
        ck_assert_uint_le(per_frame[FIGURE_IRQ][frame], per_frame[FIGURE_BUSY][frame]);
        CallTree tree = profile_frame_tree(profile, frame);
        own += expect_consistent_tree(tree);
        free(tree.nodes);
    }
    ck_assert_uint_eq(own + profile->background_dma + profile->halted,
                      gba_frame_end(profile->frames - 1) - start);
    ck_assert_uint_eq(expect_consistent_tree(profile->tree), own);
    for (size_t i = 0; i < profile->function_count; i++)
        own -= profile->functions[i].self;
    ck_assert_uint_eq(own, 0);
}

LOOP_TEST(probes_change_nothing_and_both_steppers_give_one_profile, 0, 4) {
    const char *roms[] = {"counted", "margins", "calls", "names"};
    Trial alone = {.rom = roms[_i]}, fast = {.rom = roms[_i], .frames = 8}, plain = fast;
    plain.plain = true;
    trial_prepare(&alone);
    while (gba_frame(alone.gba) < fast.frames && gba_run_frame(alone.gba) == GBA_STOP_DONE) {
    }
    const Profile *profile = &trial_run(&fast)->profile, *oracle = &trial_run(&plain)->profile;
    ck_assert_uint_eq(gba_state_hash(fast.gba), gba_state_hash(alone.gba));
    for (FrameFigure figure = 0; figure < FIGURE_COUNT; figure++)
        ck_assert_mem_eq(profile->per_frame[figure], oracle->per_frame[figure],
                         oracle->frames * sizeof(uint32_t));
    for (size_t i = 0; i < oracle->function_count; i++) {
        const FunctionProfile *expected = &oracle->functions[i], *actual = &profile->functions[i];
        ck_assert_str_eq(actual->name, expected->name);
        ck_assert_uint_eq(actual->total, expected->total);
        ck_assert_uint_eq(actual->waited, expected->waited);
    }
}

TEST(the_worst_frame_has_its_own_tree) {
    Trial trial = {.rom = "margins", .frames = 12};
    const Profile *profile = &trial_run(&trial)->profile;
    const FunctionProfile *critical = function_named(profile, "critical");
    ck_assert_uint_eq(profile->statistics[FIGURE_BUSY].worst_frame, 6);
    ck_assert_uint_eq(critical->worst_frame, 6);
    const CallTreeNode *node = &profile->worst_frame_tree.nodes[2];
    ck_assert_ptr_eq(&profile->functions[node->function], critical);
    ck_assert_uint_eq(node->total, critical->max);
    ck_assert_uint_eq(node->calls, 1);
}

TEST(stack_marks_include_the_prologue) {
    Trial trial = {.rom = "margins", .frames = 3};
    const StackUse *stacks = trial_run(&trial)->profile.stacks;
    ck_assert_uint_eq(stacks[STACK_USER].top, 0x03007F00);
    ck_assert_uint_eq(stacks[STACK_USER].top - stacks[STACK_USER].lowest, 16 + 400);
    ck_assert_str_eq(stacks[STACK_USER].function, "critical");
    ck_assert_uint_eq(stacks[STACK_IRQ].top - stacks[STACK_IRQ].lowest, 24 + 8);
}

TEST(instructions_add_up_to_their_functions) {
    Trial trial = counted_trial();
    trial.frames = 4;
    trial.options.profile.detail = (FrameRange){0, 3};
    const Profile *profile = &trial_run(&trial)->profile;
    const FunctionProfile *mixer = function_named(profile, "counted_mixer"),
                          *clear = function_named(profile, "clear");
    uint64_t *sums = kept(memory_allocate(profile->function_count, sizeof *sums));
    for (const InstructionCost *cost = profile->instructions;
         cost < profile->instructions + profile->instruction_count; cost++) {
        sums[cost->function] += cost->cycles;
        if (cost->address == mixer->address + 5 * 4)
            ck_assert(cost->count == 2 * SAMPLES && cost->cycles == 5 * cost->count &&
                      cost->waited == 2 * cost->count);
    }
    ck_assert_uint_eq(sums[mixer - profile->functions], 2 * MIXER_OWN);
    ck_assert_uint_eq(sums[clear - profile->functions], 2 * (CLEAR_OWN + CLEAR_DMA));
}

TEST(slow_code_gets_its_line_and_hints_but_polling_is_idle) {
    Trial trial = {.rom = "names", .frames = 4, .options.profile = {.skip = 1, .detail = {0, 4}}};
    const Profile *profile = &trial_run(&trial)->profile;
    const FunctionProfile *slow = function_named(profile, "slow");
    const LineCost *line = profile->lines;
    while (&profile->functions[line->function] != slow)
        line++;
    ck_assert_uint_eq(line->source.line, source_line_with("// hot"));
    ck_assert_uint_lt(profile->statistics[FIGURE_BUSY].max, slow->max + 1000);
    ck_assert_uint_eq(profile->hint_count, 2);
    ck_assert_ptr_nonnull(strstr(profile->hints[0].message, "WAITCNT at 0x0000"));
    ck_assert_ptr_nonnull(strstr(profile->hints[1].message, "slow runs from ROM"));
    const CallEdge *edge = profile->edges;
    while (&profile->functions[edge->callee] != slow)
        edge++;
    ck_assert(edge->total == slow->total &&
              call_edge_source(trial.symbols, edge).line == source_line_with("// call"));
}

TEST(overlays_are_profiled_apart) {
    Trial trial = {.rom = "names", .frames = 1};
    const Profile *profile = &trial_run(&trial)->profile;
    const FunctionProfile *first = function_named(profile, "first_overlay");
    const FunctionProfile *second = function_named(profile, "second_overlay");
    ck_assert_uint_eq(first->address, second->address);
    ck_assert_uint_eq(first->calls, 3);
    ck_assert_uint_eq(second->calls, 6);
    ck_assert_uint_eq(function_named(profile, "Mixer::frame")->calls, 1);
}

TEST(a_full_timeline_keeps_its_longest_slices) {
    Trial trial = {.rom = "counted", .frames = 50, .options.timeline = {1, 48}};
    const Timeline *timeline = &trial_run(&trial)->timeline;
    unsigned mixes = 0, vblanks = 0;
    for (const Slice *slice = timeline->slices; slice < timeline->slices + timeline->count; slice++) {
        mixes += !strcmp(slice->name, "counted_mixer");
        vblanks += slice->sources & 1;
    }
    ck_assert_uint_gt(timeline->shortest, CLIP);
    ck_assert_uint_eq(mixes, 48);
    ck_assert_uint_eq(vblanks, 48);
}

TEST(percentiles_are_by_nearest_rank) {
    uint32_t values[1002] = {5000};
    for (uint32_t i = 1; i <= 1000; i++)
        values[i] = i * 7 % 1000 + 1;
    Statistics statistics = statistics_of(values, 1, 1001);
    ck_assert(statistics.min == 1 && statistics.p50 == 500 && statistics.p99 == 990 &&
              statistics.max == 1000);
    ck_assert(statistics.mean == 500.5 && values[statistics.worst_frame] == 1000);
    ck_assert_uint_eq(statistics_percentile(values, 1, 1001, 99.9), 999);
    ck_assert_uint_eq(statistics_percentile(values, 1, 1001, 0), 1);
    ck_assert_uint_eq(statistics_of(values, 3, 3).max, 0);
}
