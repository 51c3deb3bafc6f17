// Loop tests run once for each scene, which is `_i`.
#include "testsuite/findings/planted.h"
#include "testsuite/support/random.h"

enum {
    SAMPLES = 304,
    PERIOD = 924,
    PHASES = 4,
    ORACLE_TRIALS = 15,
    LAG = 1 << FINDING_LAG_FRAME,
    STALE = 1 << FINDING_AUDIO_STALE,
    OVERREAD = 1 << FINDING_AUDIO_OVERREAD,
    DROPOUT = 1 << FINDING_AUDIO_DROPOUT,
    DRIFT = 1 << FINDING_AUDIO_DRIFT,
    // From PLANT_LINE until some 40 samples after V-blank.
    PAST_VBLANK = (GBA_VISIBLE_LINES - PLANT_LINE) * GBA_LINE_CYCLES + 40 * PERIOD,
};

static Expected error(FindingKind kind, uint32_t frame, const char *culprit, const char *words) {
    return (Expected){kind, FINDING_ERROR, frame, ANY, ANY, culprit, words};
}

// A slot that has never been mixed holds silence, so playing it is a dropout.
static uint64_t count_missed_mixes(const Result *result) {
    expect_kinds(result, STALE | DROPOUT | LAG);
    return findings_total(&result->findings, FINDING_AUDIO_STALE, FINDING_ERROR) +
           findings_total(&result->findings, FINDING_AUDIO_DROPOUT, FINDING_ERROR);
}

LOOP_TEST(correct_playback_raises_nothing_at_any_phase, SCENE_DOUBLE_BUFFER, SCENE_CPU_FED + 1) {
    uint64_t seed = _i;
    for (unsigned i = 0; i < PHASES; i++)
        expect_nothing(PLANTED(.scene = _i, .phase = random_below(&seed, GBA_FRAME_CYCLES / 2)));
}

TEST(samples_that_a_second_function_touches_up_are_still_the_mixers) {
    expect_nothing(PLANTED(.scene = SCENE_DOUBLE_BUFFER, .mixer = MIXER_TOUCHED_UP));
    expect_only(PLANTED(.scene = SCENE_DOUBLE_BUFFER, .mixer = MIXER_TOUCHED_UP, .fault = FAULT_SKIPPED_MIX),
                error(FINDING_AUDIO_STALE, PLANT_FRAME + 1, "mix_free_slot", "304 old samples"));
}

// Its work straddles V-blank now and then.
TEST(a_main_loop_that_a_timer_paces_does_not_lag) {
    for (uint32_t phase = 0; phase < 30000; phase += 2000)
        expect_nothing(planted_run((Trial){.plant = {.scene = SCENE_CASCADE, .phase = phase}, .frames = 16}));
}

LOOP_TEST(a_clean_stop_and_a_new_start_raise_nothing, SCENE_DOUBLE_BUFFER, SCENE_CPU_FED + 1) {
    expect_nothing(PLANTED(.scene = _i, .fault = FAULT_CLEAN_STOP));
}

TEST(a_healthy_stream_has_margins) {
    const Findings *findings = &PLANTED(.scene = SCENE_RING_BUFFER, .phase = 5000)->findings;
    ck_assert_uint_eq(findings->stream_count, 2);
    for (unsigned fifo = 0; fifo < SOUND_FIFOS; fifo++) {
        const SoundStream *stream = &findings->streams[fifo];
        ck_assert_uint_eq(stream->fifo, fifo);
        ck_assert_int_eq(stream->feed, SOUND_FEED_BUFFER);
        ck_assert_uint_eq(stream->period, PERIOD);
        ck_assert_uint_eq(stream->buffer_size, 2 * SAMPLES);
        ck_assert_int_eq(stream->least_level, 14);
        ck_assert_int_gt(stream->least_lead, GBA_FRAME_CYCLES * 3 / 4);
        ck_assert_int_lt(stream->least_lead, GBA_FRAME_CYCLES + 16 * PERIOD);
        const SoundCursors *cursors = &findings->cursors[fifo];
        const SoundCursor *last = &cursors->ring[(cursors->count - 1) % SOUND_CURSOR_HISTORY];
        ck_assert_uint_le(last->play - stream->buffer, stream->buffer_size);
        ck_assert_uint_lt(last->write - stream->buffer, stream->buffer_size);
    }
    ck_assert_int_eq(PLANTED(.scene = SCENE_ROM_SAMPLE)->findings.streams[0].feed, SOUND_FEED_ROM);
    ck_assert_int_eq(PLANTED(.scene = SCENE_CPU_FED)->findings.streams[0].feed, SOUND_FEED_CPU);
}

TEST(the_gap_between_restart_and_request_follows_the_phase) {
    int32_t gap = PLANTED(.scene = SCENE_DOUBLE_BUFFER, .phase = 2000)->findings.streams[0].least_restart_gap;
    int32_t later =
        PLANTED(.scene = SCENE_DOUBLE_BUFFER, .phase = 2100)->findings.streams[0].least_restart_gap;
    ck_assert_int_eq(abs(later - gap), 100);
}

TEST(a_mixer_that_skips_ahead_jumps_at_the_seams) {
    const SoundStream *smooth = PLANTED(.scene = SCENE_DOUBLE_BUFFER)->findings.streams;
    const SoundStream *rough =
        PLANTED(.scene = SCENE_DOUBLE_BUFFER, .fault = FAULT_DOUBLE_ADVANCE)->findings.streams;
    ck_assert_uint_gt(smooth->seams, PLANTED_FRAMES / 2);
    ck_assert_uint_eq(smooth->seam_jumps, 0);
    ck_assert_uint_gt(rough->seam_jumps, rough->seams / 2);
}

LOOP_TEST(a_long_dma0_starves_any_stream, SCENE_DOUBLE_BUFFER, SCENE_CPU_FED + 1) {
    const Result *result = PLANTED(.scene = _i, .fault = FAULT_DMA0_HOG, .amount = 32000);
    expect_finding(result, error(FINDING_FIFO_UNDERRUN, PLANT_FRAME, "DMA0", NULL));
    ck_assert_int_eq(result->findings.streams[0].least_level, 0);
    expect_kinds(result, 1 << FINDING_FIFO_UNDERRUN);
}

LOOP_TEST(a_shorter_dma0_or_any_dma3_does_not, SCENE_DOUBLE_BUFFER, SCENE_ROM_SAMPLE + 1) {
    expect_nothing(PLANTED(.scene = _i, .fault = FAULT_DMA0_HOG, .amount = 13 * PERIOD));
    expect_nothing(PLANTED(.scene = _i, .fault = FAULT_LONG_COPY, .amount = 32000));
}

LOOP_TEST(dma_left_off_starves_the_stream_from_then_on, SCENE_DOUBLE_BUFFER, SCENE_ROM_SAMPLE + 1) {
    const Finding *finding =
        expect_only(PLANTED(.scene = _i, .fault = FAULT_DMA_OFF),
                    error(FINDING_FIFO_UNDERRUN, PLANT_FRAME, "stop_dma", "turned its DMA off"));
    ck_assert_uint_eq(finding->last_frame, PLANTED_FRAMES - 1);
}

TEST(a_sound_that_plays_once_may_be_cut_off_by_its_dma_alone) {
    expect_nothing(PLANTED(.scene = SCENE_ROM_SAMPLE, .fault = FAULT_STOP_BY_DMA_ALONE));
}

TEST(other_causes_of_an_empty_fifo_are_told_apart) {
    expect_only(PLANTED(.scene = SCENE_DOUBLE_BUFFER, .fault = FAULT_NO_REPEAT),
                error(FINDING_FIFO_UNDERRUN, PLANT_FRAME, "play_from", "repeat"));
    expect_finding(PLANTED(.scene = SCENE_DOUBLE_BUFFER, .fault = FAULT_FIFO_RESET),
                   error(FINDING_FIFO_UNDERRUN, PLANT_FRAME, "reset_fifo", "reset"));
    expect_only(PLANTED(.scene = SCENE_CPU_FED, .fault = FAULT_MASK_BY_IME, .amount = 40000),
                error(FINDING_FIFO_UNDERRUN, PLANT_FRAME, "critical_section", NULL));
}

LOOP_TEST(too_many_writes_overflow, SCENE_DOUBLE_BUFFER, SCENE_CPU_FED + 1) {
    expect_finding(
        PLANTED(.scene = _i, .fault = FAULT_FIFO_FLOOD),
        (Expected){FINDING_FIFO_OVERFLOW, FINDING_ERROR, PLANT_FRAME, PLANT_LINE, ANY, "flood_fifo", NULL});
}

LOOP_TEST(a_skipped_mix_replays_a_whole_buffer, SCENE_DOUBLE_BUFFER, SCENE_CASCADE + 1) {
    expect_only(PLANTED(.scene = _i, .fault = FAULT_SKIPPED_MIX),
                error(FINDING_AUDIO_STALE, PLANT_FRAME + 1 + (_i == SCENE_CASCADE), "mix_free_slot",
                      "a whole buffer"));
}

// Each buffer has been mixed once by then.
LOOP_TEST(a_mix_that_is_skipped_as_the_stream_begins_is_found_with_hindsight, SCENE_DOUBLE_BUFFER,
          SCENE_RING_BUFFER + 1) {
    for (uint32_t onset = _i == SCENE_RING_BUFFER ? 6 : 4; onset < 10; onset++)
        expect_only(PLANTED(.scene = _i, .fault = FAULT_SKIPPED_MIX, .onset = onset),
                    error(FINDING_AUDIO_STALE, onset + 1, "mix_free_slot", "a whole buffer"));
}

LOOP_TEST(heavy_logic_makes_the_mixer_late, SCENE_DOUBLE_BUFFER, SCENE_RING_BUFFER + 1) {
    const Result *result = PLANTED(.scene = _i, .fault = FAULT_HEAVY_LOGIC, .amount = 340000);
    expect_finding(result, error(FINDING_AUDIO_STALE, PLANT_FRAME + 1, "game_logic", "miss V-blank"));
    expect_kinds(result, STALE | LAG);
}

LOOP_TEST(a_main_loop_at_half_speed_leaves_every_second_buffer_unmixed, SCENE_DOUBLE_BUFFER,
          SCENE_CASCADE + 1) {
    const Result *result = PLANTED(.scene = _i, .fault = FAULT_ALWAYS_HEAVY, .amount = 300000);
    ck_assert_uint_gt(count_missed_mixes(result), PLANTED_FRAMES / 4);
    for (size_t i = 0; i < result->findings.count; i++)
        ck_assert_str_eq(result->findings.list[i].culprit, "game_logic");
}

TEST(a_slow_mixer_is_overtaken) {
    const Result *result = PLANTED(.scene = SCENE_DOUBLE_BUFFER, .fault = FAULT_SLOW_MIXER, .amount = 700000);
    expect_finding(result, error(FINDING_AUDIO_STALE, PLANT_FRAME + 1, "mix", "miss V-blank"));
    expect_kinds(result, STALE | LAG);
}

// It may always fill the same half, and leave the other as it was near the start.
LOOP_TEST(a_mixer_that_is_always_too_slow_is_found_and_no_overread, SCENE_DOUBLE_BUFFER, SCENE_CASCADE + 1) {
    for (uint32_t onset = 1; onset < 8; onset++) {
        uint32_t amount = _i == SCENE_RING_BUFFER ? 170000 : 340000; // the ring has two sides
        const Result *result =
            PLANTED(.scene = _i, .fault = FAULT_ALWAYS_SLOW_MIXER, .amount = amount, .onset = onset);
        ck_assert_uint_gt(count_missed_mixes(result), PLANTED_FRAMES / 8);
        ck_assert_int_eq(result->profile.mixer_found_by, MIXER_BY_DATAFLOW);
    }
}

LOOP_TEST(slots_of_a_long_ring_that_a_slow_mixer_never_fills_are_stale_and_no_overread, 3,
          PLANT_MAX_SLOTS + 1) {
    Trial trial = {.plant = {.scene = SCENE_RING_BUFFER, .slots = _i}, .frames = 60};
    expect_nothing(planted_run(trial));
    trial.plant.fault = FAULT_ALWAYS_SLOW_MIXER;
    trial.plant.amount = 170000;
    for (trial.plant.onset = 1; trial.plant.onset < 12; trial.plant.onset += 3) {
        const Result *result = planted_run(trial);
        ck_assert_uint_gt(count_missed_mixes(result), 0);
    }
}

TEST(a_ring_does_not_grow_by_being_overread_again_and_again) {
    Plant plant = {
        .scene = SCENE_RING_BUFFER, .fault = FAULT_MASK_BY_IME, .amount = 3 * GBA_FRAME_CYCLES, .every = 2};
    const Findings *findings = &planted_run((Trial){.plant = plant, .frames = PLANT_FRAME + 40})->findings;
    uint64_t stalls = 40 / 5;
    ck_assert_uint_ge(findings_total(findings, FINDING_AUDIO_OVERREAD, FINDING_ERROR),
                      SOUND_FIFOS * (stalls - 1));
}

TEST(a_mixer_that_crosses_the_play_cursor_tears_every_buffer) {
    const Result *result =
        PLANTED(.scene = SCENE_DOUBLE_BUFFER, .fault = FAULT_MIX_IN_PLAYING, .phase = 14000);
    expect_kinds(result, STALE);
    ck_assert_uint_gt(findings_total(&result->findings, FINDING_AUDIO_STALE, FINDING_ERROR),
                      PLANTED_FRAMES / 2);
    ck_assert_str_eq(result->findings.list[0].culprit, "mix");
}

LOOP_TEST(silence_played_again_is_not_stale, SCENE_DOUBLE_BUFFER, SCENE_CASCADE + 1) {
    expect_nothing(PLANTED(.scene = _i, .fault = FAULT_SKIPPED_MIX, .mixer = MIXER_SILENT));
}

static const Scene VBLANK_SCENES[] = {SCENE_DOUBLE_BUFFER, SCENE_RING_BUFFER, SCENE_STATIC_LOOP};

LOOP_TEST(a_late_restart_overreads_and_the_mask_is_blamed, 0, COUNT_OF(VBLANK_SCENES)) {
    Trial trial = {.plant = {.scene = VBLANK_SCENES[_i], .fault = FAULT_MASK_BY_IME, .amount = PAST_VBLANK}};
    const Result *result = planted_run(trial);
    expect_finding(result, error(FINDING_AUDIO_OVERREAD, PLANT_FRAME + 1, "critical_section", "were played"));
    expect_kinds(result, OVERREAD | STALE | LAG);
    if (VBLANK_SCENES[_i] != SCENE_STATIC_LOOP) // the main loop has missed a turn too
        expect_finding(result,
                       error(FINDING_AUDIO_STALE, PLANT_FRAME + 2, "critical_section", "IRQs masked"));
    trial.bare = true;
    expect_finding(planted_run(trial), error(FINDING_AUDIO_OVERREAD, PLANT_FRAME + 1, NULL, "IRQs masked"));
}

// The stream never has three sound passes in a row.
LOOP_TEST(late_restarts_from_the_start_overread_even_between_spells_of_silence, 0, 2) {
    for (uint32_t covers = 0; covers < 2; covers++) {
        Plant plant = {.scene = SCENE_DOUBLE_BUFFER, .onset = 3, .every = 4, .covers = covers};
        expect_nothing(planted_run((Trial){.plant = plant}));
        plant.fault = FAULT_MASK_BY_IME;
        plant.amount = PAST_VBLANK;
        const Findings *findings = &planted_run((Trial){.plant = plant, .bare = _i})->findings;
        ck_assert_uint_ge(findings_total(findings, FINDING_AUDIO_OVERREAD, FINDING_ERROR),
                          PLANTED_FRAMES / plant.every - 2);
    }
}

LOOP_TEST(dma_that_is_no_longer_restarted_runs_away, SCENE_DOUBLE_BUFFER, SCENE_STATIC_LOOP + 1) {
    for (int bare = 0; bare < 2; bare++) {
        const Result *result =
            planted_run((Trial){.plant = {.scene = _i, .fault = FAULT_NEVER_RESTARTED}, .bare = bare});
        expect_kinds(result, OVERREAD);
        ck_assert_uint_ge(result->findings.count, 1);
        ck_assert_uint_le(result->findings.list[0].moment.frame - PLANT_FRAME, 2);
    }
}

LOOP_TEST(a_buffer_that_is_too_short_overreads_on_every_pass, 0, 2) {
    const Result *result = planted_run(
        (Trial){.plant = {.scene = SCENE_DOUBLE_BUFFER, .fault = FAULT_SHORT_BUFFER}, .bare = _i});
    expect_kinds(result, OVERREAD);
    ck_assert_uint_gt(result->findings.list[0].count, PLANTED_FRAMES / 2);
    expect_finding(result, error(FINDING_AUDIO_OVERREAD, result->findings.list[0].moment.frame,
                                 _i ? NULL : "play_from", "bytes past the 272"));
}

// 930 cycles give 302.04 samples a frame, so about every eighth pass is one burst short.
LOOP_TEST(a_rate_that_does_not_fit_drifts, 0, COUNT_OF(VBLANK_SCENES)) {
    const Result *slow = PLANTED(.scene = VBLANK_SCENES[_i], .fault = FAULT_WRONG_RATE, .amount = 930);
    expect_kinds(slow, DRIFT);
    ck_assert_uint_eq(slow->findings.count, 1);
    ck_assert_uint_ge(slow->findings.list[0].count, 3);
    const Result *fast = PLANTED(.scene = VBLANK_SCENES[_i], .fault = FAULT_WRONG_RATE, .amount = 916);
    expect_kinds(fast, DRIFT | OVERREAD);
    ck_assert_uint_gt(findings_total(&fast->findings, FINDING_AUDIO_DRIFT, FINDING_WARNING), 0);
    ck_assert_uint_gt(findings_total(&fast->findings, FINDING_AUDIO_OVERREAD, FINDING_ERROR), 0);
}

TEST(a_reset_at_each_restart_is_judged_by_the_samples_played) {
    expect_nothing(PLANTED(.scene = SCENE_DOUBLE_BUFFER, .resets = true));
    static const Fault FAULTS[] = {FAULT_WRONG_RATE, FAULT_SHORT_BUFFER, FAULT_SKIPPED_MIX};
    static const FindingKind KINDS[] = {FINDING_AUDIO_DRIFT, FINDING_AUDIO_OVERREAD, FINDING_AUDIO_STALE};
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        const Result *result =
            PLANTED(.scene = SCENE_DOUBLE_BUFFER, .resets = true, .fault = FAULTS[i], .amount = 950);
        ck_assert_uint_eq(result->findings.count, 1);
        ck_assert_int_eq(result->findings.list[0].kind, KINDS[i]);
    }
}

TEST(a_sound_may_start_anew_over_the_old_one) {
    for (uint32_t phase = 0; phase < 16 * PERIOD; phase += 4 * PERIOD)
        expect_nothing(PLANTED(.scene = SCENE_ROM_SAMPLE, .fault = FAULT_START_ANEW, .phase = phase));
}

TEST(without_symbols_a_sample_still_ends_with_the_cartridge) {
    const Result *result =
        planted_run((Trial){.plant = {.scene = SCENE_ROM_SAMPLE, .fault = FAULT_RUNAWAY}, .bare = true});
    expect_only(result, error(FINDING_AUDIO_OVERREAD, PLANT_FRAME + 1, NULL, "bytes past the 304"));
}

TEST(one_short_pass_does_not_make_a_loop_overread_ever_after) {
    Trial trial = {.plant = {.scene = SCENE_STATIC_LOOP, .fault = FAULT_MASK_BY_IME, .amount = PAST_VBLANK},
                   .bare = true};
    ck_assert_uint_eq(findings_total(&planted_run(trial)->findings, FINDING_AUDIO_OVERREAD, FINDING_ERROR),
                      1);
}

TEST(all_that_follows_a_late_restart_has_its_culprit) {
    uint64_t stale = 0;
    for (uint32_t amount = 100000; amount < 400000; amount += 50000) {
        const Findings *findings =
            &PLANTED(.scene = SCENE_CASCADE, .fault = FAULT_MASK_BY_IME, .amount = amount)->findings;
        stale += findings_total(findings, FINDING_AUDIO_STALE, FINDING_ERROR);
        for (size_t i = 0; i < findings->count; i++)
            ck_assert_str_eq(findings->list[i].culprit, "critical_section");
    }
    ck_assert_uint_gt(stale, 0);
}

TEST(a_copy_is_not_blamed_for_a_restart_that_the_handler_left_out) {
    Plant plant = {.scene = SCENE_STATIC_LOOP, .copies = 64 * PERIOD};
    expect_nothing(planted_run((Trial){.plant = plant}));
    plant.fault = FAULT_SKIPPED_RESTART;
    expect_only(planted_run((Trial){.plant = plant}),
                error(FINDING_AUDIO_OVERREAD, PLANT_FRAME, "swap_buffers", "left out"));
}

TEST(drift_does_not_hide_who_held_a_restart_up) {
    expect_finding(PLANTED(.scene = SCENE_DOUBLE_BUFFER, .period = 930, .fault = FAULT_MASK_BY_IME,
                           .amount = PAST_VBLANK + 40 * PERIOD),
                   error(FINDING_AUDIO_OVERREAD, PLANT_FRAME + 1, "critical_section", "IRQs masked"));
}

// A ring that misses a V-blank is restarted a frame late, when the mask is long over.
TEST(whoever_lost_the_restarts_interrupt_is_blamed) {
    for (uint32_t onset = PLANT_FRAME; onset < PLANT_FRAME + 4; onset++) {
        Plant plant = {.scene = SCENE_RING_BUFFER,
                       .slots = 4,
                       .fault = FAULT_MASK_BY_IME,
                       .amount = PAST_VBLANK + GBA_FRAME_CYCLES,
                       .onset = onset};
        const Findings *findings = &planted_run((Trial){.plant = plant})->findings;
        ck_assert_uint_gt(findings_total(findings, FINDING_AUDIO_OVERREAD, FINDING_ERROR), 0);
        for (size_t i = 0; i < findings->count; i++)
            if (findings->list[i].kind == FINDING_AUDIO_OVERREAD)
                ck_assert_str_eq(findings->list[i].culprit, "critical_section");
    }
}

// Later requests come while the feeder itself, or its dispatcher, has IRQs masked.
LOOP_TEST(a_feeder_that_loses_count_is_not_blamed_for_the_mask, 0, 4) {
    expect_nothing(PLANTED(.scene = SCENE_CPU_FED, .counts = true));
    for (uint32_t amount = 2 * PERIOD; amount < 3 * PERIOD; amount += PERIOD / 6)
        expect_only(PLANTED(.scene = SCENE_CPU_FED, .counts = true, .fault = FAULT_MASK_BY_IME,
                            .amount = amount, .phase = _i * PERIOD),
                    error(FINDING_FIFO_UNDERRUN, PLANT_FRAME, "critical_section", NULL));
}

TEST(a_zero_that_empties_the_fifo_as_a_sample_loops_is_no_underrun) {
    for (uint32_t phase = 0; phase < 16 * PERIOD; phase += PERIOD)
        expect_nothing(PLANTED(.scene = SCENE_ROM_SAMPLE, .fault = FAULT_LOOP_AFTER_ZERO, .phase = phase));
}

// The samples are the oracle: there is an error exactly if the wave that reached the FIFO is broken.
LOOP_TEST(errors_come_with_broken_sound_and_only_with_it, SCENE_DOUBLE_BUFFER, SCENE_CASCADE + 1) {
    static const struct {
        Fault fault;
        uint32_t most;
    } FAULTS[] = {{FAULT_HEAVY_LOGIC, 500000},
                  {FAULT_SLOW_MIXER, 700000},
                  {FAULT_MASK_BY_IME, 130000},
                  {FAULT_LONG_COPY, 130000},
                  {FAULT_MIX_IN_PLAYING, 1}};
    uint64_t seed = _i;
    unsigned broken = 0;
    for (unsigned i = 0; i < ORACLE_TRIALS; i++) {
        uint32_t breaks = 0, choice = i % (COUNT_OF(FAULTS)), most = FAULTS[choice].most;
        Plant plant = {.scene = _i,
                       .fault = FAULTS[choice].fault,
                       .amount = most - random_below(&seed, most / 2 + 1),
                       .phase = random_below(&seed, 16 * PERIOD)};
        const Findings *findings =
            &planted_run((Trial){.plant = plant, .frames = PLANT_FRAME + 8, .breaks = &breaks})->findings;
        uint64_t errors = findings_total(findings, FINDING_AUDIO_STALE, FINDING_ERROR) +
                          findings_total(findings, FINDING_AUDIO_OVERREAD, FINDING_ERROR);
        ck_assert_msg(!errors == !breaks, "fault %u, amount %u, phase %u: %u breaks", plant.fault,
                      plant.amount, plant.phase, breaks);
        broken += breaks > 0;
    }
    ck_assert(broken > 0 && broken < ORACLE_TRIALS);
}
