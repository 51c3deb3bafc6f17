// Each fault of the picture on a ROM that has it, on the same ROM after its fix, and programs that only look
// as if they had one.
#include "testsuite/findings/planted.h"
#include "testsuite/picture/rom/scene.h"
#include "testsuite/support/program.h"

#define IMAGE GUEST_DIR "/planted_tear"

enum { FRAMES = 26, FRAMES_OF_WIPES = 40, SKIPPED = 8 }; // some scenes take a few frames to load a bitmap

typedef struct Showing {
    const Result *result;
    uint16_t (*pictures)[GBA_PIXELS]; // of each frame, as the console drew it
} Showing;

static Showing show_on(SceneSettings settings, bool plain) {
    settings.magic = SCENE_MAGIC;
    Gba *gba = planted_console(IMAGE, &settings, sizeof settings, (GbaConfig){.plain = plain});
    gba_set_output(gba, plain, false);
    Session *session =
        session_create(gba, planted_symbols(IMAGE, false), &(SessionOptions){.profile.skip = SKIPPED});
    unsigned frames =
        settings.scene == SLOW_WIPE || settings.scene == ALWAYS_REPAINTING ? FRAMES_OF_WIPES : FRAMES;
    Showing showing = {.pictures = kept(calloc(frames, sizeof *showing.pictures))};
    for (unsigned frame = 0; frame < frames; frame++) {
        ck_assert_int_eq(gba_run_frame(gba), GBA_STOP_DONE);
        memcpy(showing.pictures[frame], gba_picture(gba), sizeof *showing.pictures);
    }
    showing.result = planted_finish(session, gba);
    return showing;
}

// The fast loop with drawing off must come to the same verdicts as the plain stepper with drawing on.
static Showing show(SceneSettings settings) {
    Showing fast = show_on(settings, false), plain = show_on(settings, true);
    const Findings *ours = &fast.result->findings, *theirs = &plain.result->findings;
    ck_assert_uint_eq(ours->count, theirs->count);
    for (size_t i = 0; i < ours->count; i++) {
        ck_assert_str_eq(ours->list[i].message, theirs->list[i].message);
        ck_assert_uint_eq(ours->list[i].damage.score, theirs->list[i].damage.score);
    }
    ck_assert_int_eq(ours->picture.worst.vblank_slack, theirs->picture.worst.vblank_slack);
    return (Showing){fast.result, plain.pictures};
}

typedef struct Case {
    FindingKind kind;
    const char *culprit, *words, *fix;
    bool always;
    bool as_fixed; // the frame as meant is exactly that frame of the fixed program
} Case;

static const Case CASES[FIRST_HARMLESS] = {
    [LATE_SCROLL] = {FINDING_TEAR, "run_logic", "write_scroll changed BG0HOFS on line 40",
                     "first thing in V-blank", .as_fixed = true},
    [ALWAYS_LATE_FADE] = {FINDING_TEAR, "write_fade", "palette entry 1", "first thing in V-blank",
                          .always = true, .as_fixed = true},
    [LATE_SPRITES] = {FINDING_TEAR, "run_logic", "place_sprites changed OAM entry 0",
                      .fix = "first thing in V-blank"},
    [POLLED_FLIP] = {FINDING_TEAR, NULL, "flip_page changed DISPCNT on line 80", .fix = "Wait for V-blank"},
    [ALWAYS_SLOW_BITMAP] = {FINDING_TEAR, "fill_rows", "VRAM", "hidden page", .always = true},
    [LATE_TILES] = {FINDING_TEAR, "run_logic", "load_tiles changed VRAM 0x06000020",
                    .fix = "not on the screen"},
    [ERASE_AND_REDRAW] = {FINDING_TEAR, "run_logic", "fill_map_row", "first thing in V-blank",
                          .as_fixed = true},
    [ALWAYS_LATE_BACKDROP] = {FINDING_TEAR, "blink_backdrop", "palette entry 0", "first thing in V-blank",
                              .always = true, .as_fixed = true},
    [ALWAYS_LATE_BAR] = {FINDING_TEAR, "move_bar", "VRAM", "hidden page", .always = true},
    [ALWAYS_REPAINTING] = {FINDING_TEAR, NULL, "paint_columns changed VRAM", "hidden page", .always = true},
    [SPLIT_IN_LINE] = {FINDING_TEAR, "make_split", "split at line 80", "wait for the H-blank flag",
                       .always = true, .as_fixed = true},
    [SPLIT_MASKED] = {FINDING_TEAR, "with_irqs_masked", "split at line 80", "masked for only",
                      .as_fixed = true},
    [SPLIT_LOST] = {FINDING_TEAR, "with_irqs_masked", "never made", "masked for only", .as_fixed = true},
    [POLLED_SPLIT_LATE] = {FINDING_TEAR, "run_logic", "split at line 80", "V-count interrupt",
                           .as_fixed = true},
    [HBLANK_SLOW] = {FINDING_HBLANK_OVERRUN, "scroll_by_vcount", "BG0HOFS written", "registers first",
                     .as_fixed = true},
    [HBLANK_MISREAD] = {FINDING_HBLANK_OVERRUN, "with_irqs_masked", "read VCOUNT", "masked for only",
                        .as_fixed = true},
    [HBLANK_MASKED] = {FINDING_HBLANK_MISSED, "with_irqs_masked", "no handler ran", "masked for only",
                       .as_fixed = true},
    [HBLANK_BLOCKED] = {FINDING_HBLANK_MISSED, "on_vcount", "in an interrupt", "be interrupted",
                        .as_fixed = true},
    [HBLANK_UNDER_COPY] = {FINDING_HBLANK_MISSED, "DMA3", "had the bus", "with the CPU", .as_fixed = true},
    [ALWAYS_LATE_LAYER] = {FINDING_HBLANK_OVERRUN, "reveal_layer", "two lines late, on line 82", "BGxCNT",
                           .always = true, .as_fixed = true},
    [DMA_TOO_LONG] = {FINDING_HBLANK_OVERRUN, "DMA0", "which restart_dma set up", .fix = "fewer units"},
    [DMA_SKIPS] = {FINDING_HBLANK_MISSED, "DMA0", "which restart_dma set up", .fix = "under a line"},
    [DMA_NOT_RESTARTED] = {FINDING_HBLANK_MISSED, "run_logic", "not restarted", "V-blank interrupt",
                           .as_fixed = true},
    [DMA_STARTED_LATE] = {FINDING_HBLANK_MISSED, "run_logic", "only on line 42", .fix = "V-blank interrupt"},
    [CROWDED_LINE] = {FINDING_SPRITE_OVERFLOW, "place_sprites",
                      "lines 80 to 111 need up to 1540 cycles, and a line has 1232, so OAM entries 19-23",
                      "fewer", .always = true},
    [HBLANK_FREE_LINE] = {FINDING_SPRITE_OVERFLOW, "place_sprites", "a line has 960, so OAM entries 14-16",
                          "bit 5", .always = true, .as_fixed = true},
};

static const Finding *expect_case(const Showing *showing, const Case *fault) {
    const Findings *findings = &showing->result->findings;
    uint32_t frame = SCENE_FRAME;
    for (size_t i = findings->count; fault->always && i--;)
        frame = findings->list[i].kind == fault->kind && findings->list[i].severity == FINDING_ERROR
                    ? findings->list[i].moment.frame
                    : frame;
    return expect_finding(showing->result, (Expected){fault->kind, FINDING_ERROR, frame, ANY, ANY,
                                                      fault->culprit, fault->words});
}

static void expect_same_picture(const uint16_t *a, const uint16_t *b) {
    Damage damage = damage_between(a, b, 0, GBA_HEIGHT - 1);
    ck_assert_msg(!damage.pixels, "%u pixels differ on lines %u to %u", damage.pixels, damage.first_line,
                  damage.last_line);
}

LOOP_TEST(a_fault_is_proved_by_its_pixels_and_goes_with_its_fix, 0, FIRST_HARMLESS) {
    const Case *fault = &CASES[_i];
    Showing faulty = show((SceneSettings){.scene = _i}),
            fixed = show((SceneSettings){.scene = _i, .fixed = true});
    const Finding *finding = expect_case(&faulty, fault);
    ck_assert(fault->always ? finding->damaged_frames > 1 : finding->damaged_frames == 1);
    expect_same_picture(finding->pictures->shown, faulty.pictures[finding->worst.frame]);
    ck_assert_uint_eq(
        finding->damage.score,
        damage_between(finding->pictures->shown, finding->pictures->meant, 0, GBA_HEIGHT - 1).score);
    if (fault->as_fixed)
        expect_same_picture(finding->pictures->meant, fixed.pictures[finding->worst.frame]);
    expect_text(finding->fix, fault->fix);
    expect_kinds(fixed.result, 1 << FINDING_LAG_FRAME);
}

LOOP_TEST(a_write_that_spoils_nothing_is_no_error, FIRST_HARMLESS, SCENE_COUNT) {
    const Result *result = show((SceneSettings){.scene = _i}).result;
    if (_i == COVERED_COLOUR)
        ck_assert_uint_eq(expect_only(result, (Expected){FINDING_HBLANK_OVERRUN, FINDING_WARNING, SKIPPED,
                                                         ANY, ANY, "change_backdrop_late", NULL})
                              ->damage.pixels,
                          0);
    else if (_i == CPU_METER || _i == SLOW_WIPE)
        expect_kinds(result, 1 << FINDING_LAG_FRAME);
    else
        expect_nothing(result);
}

static const PictureMargins *margins_of(PictureScene scene, uint32_t amount) {
    return &show((SceneSettings){.scene = scene, .amount = amount}).result->findings.picture;
}

TEST(vblank_slack_runs_out_cycle_by_cycle_and_then_the_frame_tears) {
    enum { ROOMY = 80000 };
    const PictureMargins *margins = margins_of(BUSY_VBLANK, ROOMY);
    int32_t slack = margins->worst.vblank_slack;
    ck_assert_int_gt(slack, 0);
    ck_assert_int_eq(margins->per_frame[SCENE_FRAME].vblank_slack, slack);
    ck_assert_int_gt(margins->per_frame[SCENE_FRAME - 1].vblank_slack, slack);
    ck_assert_int_eq(margins->per_frame[SKIPPED - 1].vblank_slack, MARGIN_UNMEASURED);
    ck_assert_uint_eq(margins->least_slack_at.frame, SCENE_FRAME);
    ck_assert_str_eq(margins->least_slack_target, "the palette");
    const Result *just = show((SceneSettings){.scene = BUSY_VBLANK, .amount = ROOMY + slack - 1}).result;
    ck_assert_int_eq(just->findings.picture.worst.vblank_slack, 1);
    expect_nothing(just);
    const Result *late = show((SceneSettings){.scene = BUSY_VBLANK, .amount = ROOMY + slack + 100}).result;
    ck_assert_int_eq(late->findings.picture.worst.vblank_slack, -100);
    expect_only(late, (Expected){FINDING_TEAR, FINDING_WARNING, SCENE_FRAME, 0, 1, "run_logic", NULL});
}

TEST(only_an_update_that_races_the_beam_has_negative_slack) {
    ck_assert_int_lt(margins_of(AHEAD_OF_BEAM, 0)->worst.vblank_slack, -40 * GBA_LINE_CYCLES);
    ck_assert_int_eq(margins_of(BEHIND_BEAM, 0)->worst.vblank_slack, MARGIN_UNMEASURED);
    ck_assert_int_eq(margins_of(UNUSED_TILES, 0)->worst.vblank_slack, MARGIN_UNMEASURED);
    ck_assert_int_gt(margins_of(POLLED_GRADIENT, 0)->worst.vblank_slack, 60 * GBA_LINE_CYCLES);
}

// A sprite costs its width, and a line's pass four cycles more.
TEST(the_fullest_line_is_measured_through_multiplexing) {
    const PictureMargins *crowded = margins_of(CROWDED_LINE, 0);
    ck_assert_int_eq(crowded->worst.sprite_cycles, 24 * 64 + 4);
    ck_assert_uint_eq(crowded->fullest_line_at.line, SCENE_LINE);
    ck_assert_int_eq(crowded->sprite_limit, GBA_LINE_CYCLES);
    ck_assert_int_eq(margins_of(MULTIPLEXED_SPRITES, 0)->worst.sprite_cycles, 16 * 64 + 4);
    ck_assert_int_eq(margins_of(LATE_SCROLL, 0)->worst.sprite_cycles, 0);
}

LOOP_TEST(the_planted_roms_have_their_kinds_and_quiet_twins_from_power_on, 0, 2) {
    const char *kind = _i ? "sprite_overflow" : "tear";
    for (unsigned twin = 0; twin < 2; twin++) {
        char *path = kept_format(GUEST_DIR "/planted_%s%s.gba", kind, twin ? "_twin" : "");
        json_t *findings = json_at(gbascope_json(0, "profile", path, "--frames", "30"), "findings");
        ck_assert_uint_eq(json_array_size(findings), !twin);
        if (!twin)
            ck_assert_str_eq(text_at(findings, "0.kind"), kind);
    }
}
