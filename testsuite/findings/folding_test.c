#include "testsuite/findings/planted.h"
#include "testsuite/support/program.h"
#include "testsuite/support/random.h"

static const Plant LATE_ON_EVERY_LINE = {
    .scene = SCENE_HBLANK_SCROLL, .fault = FAULT_ALWAYS_LATE, .amount = 400};

static void count_occurrence(void *context, const Finding *finding, GbaMoment moment) {
    ck_assert_uint_eq(finding->last_frame, moment.frame);
    ++*(uint64_t *)context;
}

TEST(repeats_fold_and_skipped_frames_are_left_out) {
    uint64_t calls = 0;
    const Result *result = planted_run((Trial){
        .plant = LATE_ON_EVERY_LINE, .skip = PLANT_FRAME, .hook = count_occurrence, .hook_context = &calls});
    const Finding *finding = expect_only(
        result, (Expected){FINDING_HBLANK_OVERRUN, FINDING_ERROR, PLANT_FRAME, GBA_LINES - 1,
                           (PLANTED_FRAMES - PLANT_FRAME) * GBA_VISIBLE_LINES, "on_hblank", NULL});
    ck_assert_uint_eq(finding->last_frame, PLANTED_FRAMES - 1);
    ck_assert_uint_eq(calls, finding->count);
}

TEST(a_fault_in_skipped_frames_is_not_reported) {
    static const Plant PLANTS[] = {
        {.scene = SCENE_HBLANK_SCROLL, .fault = FAULT_MASK_BY_IME, .amount = 5000},
        {.scene = SCENE_DOUBLE_BUFFER, .fault = FAULT_DMA0_HOG, .amount = 32000},
        {.scene = SCENE_DOUBLE_BUFFER, .fault = FAULT_HEAVY_LOGIC, .amount = 340000},
        {.scene = SCENE_STATIC_LOOP, .fault = FAULT_SKIPPED_RESTART}};
    for (size_t i = 0; i < COUNT_OF(PLANTS); i++)
        expect_nothing(planted_run((Trial){.plant = PLANTS[i], .skip = PLANT_FRAME + 4}));
}

// As the window does after a rewind. `_i` is the scene.
LOOP_TEST(probes_attached_in_mid_run_raise_nothing, 0, SCENE_CPU_FED + 1) {
    uint64_t seed = _i;
    for (unsigned i = 0; i < 2; i++) {
        uint64_t time = gba_frame_end(PLANT_FRAME + i) + i * random_below(&seed, GBA_FRAME_CYCLES);
        const Result *result =
            planted_run((Trial){.plant.scene = _i, .frames = PLANT_FRAME, .attach_at = time});
        expect_nothing(result);
        ck_assert_uint_eq(result->findings.hblank.frames, result->profile.frames);
        ck_assert_int_eq(result->findings.stream_count > 0, _i >= SCENE_DOUBLE_BUFFER);
    }
}

static json_t *findings_of(FindingKind kind, const char *suffix) {
    char path[sizeof GUEST_DIR + 64];
    snprintf(path, sizeof path, GUEST_DIR "/planted_%s%s.gba", finding_kind_name(kind), suffix);
    ProgramRun run = expect_status(gbascope("profile", path, "--frames", "40", "--json", "-"), 0);
    return json_at(program_json(run.out), "findings");
}

LOOP_TEST(each_kind_has_a_planted_rom_and_a_quiet_twin, 0, FINDING_LAG_FRAME + 1) {
    ck_assert_int_eq(finding_kind_named(finding_kind_name(_i)), _i);
    ck_assert_str_eq(text_at(findings_of(_i, ""), "0.kind"), finding_kind_name(_i));
    ck_assert_uint_eq(json_array_size(findings_of(_i, "_twin")), 0);
}
