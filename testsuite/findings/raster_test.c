// Loop tests run once for each dispatcher, which is `_i`.
#include "testsuite/findings/planted.h"

// The main loop's faults begin early in PLANT_LINE, so these end in the next line or this many after it.
enum { INTO_NEXT_LINE = 1500, FIVE_LINES = 5 * GBA_LINE_CYCLES + 200 };

static const Result *scroll(Fault fault, uint32_t amount, Dispatcher dispatcher) {
    return PLANTED(.scene = SCENE_HBLANK_SCROLL, .fault = fault, .amount = amount, .dispatcher = dispatcher);
}

static Expected overrun(FindingSeverity severity, const char *culprit, const char *words) {
    return (Expected){FINDING_HBLANK_OVERRUN, severity, PLANT_FRAME, PLANT_LINE, 1, culprit, words};
}

LOOP_TEST(a_prompt_handler_raises_nothing_and_has_margins, 0, DISPATCHER_COUNT) {
    const Result *result = scroll(FAULT_NONE, 0, _i);
    const HblankMargins *margins = &result->findings.hblank;
    expect_nothing(result);
    ck_assert_int_gt(margins->worst.least_slack, 0);
    ck_assert_int_le(margins->worst.longest, GBA_LINE_CYCLES - GBA_HBLANK_CYCLE);
    ck_assert_str_eq(margins->least_slack_target, "BG0HOFS");
    ck_assert_uint_eq(margins->frames, PLANTED_FRAMES);
    ck_assert_int_eq(margins->per_frame[0].least_slack, MARGIN_UNMEASURED);
    ck_assert_int_gt(margins->per_frame[PLANT_FRAME].longest, 0);
    ck_assert_uint_eq(margins->handlers % GBA_VISIBLE_LINES, 0);
}

LOOP_TEST(a_late_write_is_an_error, 0, DISPATCHER_COUNT) {
    const Finding *finding = expect_only(scroll(FAULT_LATE_WRITE, 400, _i),
                                         overrun(FINDING_ERROR, "on_hblank", "BG0HOFS written"));
    ck_assert_uint_eq(finding->moment.cycle, GBA_HBLANK_CYCLE);
    ck_assert_str_eq(finding->stack[0].name, "on_hblank");
}

LOOP_TEST(a_long_tail_or_an_unused_write_is_a_warning, 0, DISPATCHER_COUNT) {
    expect_only(scroll(FAULT_LONG_TAIL, 400, _i), overrun(FINDING_WARNING, "on_hblank", NULL));
    expect_only(scroll(FAULT_LATE_UNUSED_WRITE, 400, _i), overrun(FINDING_WARNING, "on_hblank", NULL));
}

LOOP_TEST(lines_that_are_not_drawn_do_not_count, 0, DISPATCHER_COUNT) {
    expect_nothing(scroll(FAULT_LATE_IN_VBLANK, FIVE_LINES, _i));
    expect_nothing(scroll(FAULT_LATE_IN_FORCED_BLANK, FIVE_LINES, _i));
}

LOOP_TEST(a_short_mask_is_blamed_for_the_late_write, 0, DISPATCHER_COUNT) {
    for (Fault fault = FAULT_MASK_BY_IME; fault <= FAULT_MASK_BY_CPSR; fault++)
        expect_only(scroll(fault, INTO_NEXT_LINE, _i),
                    overrun(FINDING_ERROR, "critical_section", "IRQs masked"));
}

// The request of the mask's last line is served late; the four before it never are.
LOOP_TEST(a_long_mask_loses_lines, 0, DISPATCHER_COUNT) {
    const Result *result = scroll(FAULT_MASK_BY_IME, FIVE_LINES, _i);
    expect_finding(result, (Expected){FINDING_HBLANK_MISSED, FINDING_ERROR, PLANT_FRAME, PLANT_LINE, 4,
                                      "critical_section", "IRQs masked"});
    expect_finding(result, (Expected){FINDING_HBLANK_OVERRUN, FINDING_ERROR, PLANT_FRAME, PLANT_LINE + 4, 1,
                                      "critical_section", NULL});
    ck_assert_uint_eq(result->findings.count, 2);
}

LOOP_TEST(another_handler_is_blamed_unless_it_lets_hblank_in, 0, DISPATCHER_COUNT) {
    const Result *late = scroll(FAULT_OTHER_HANDLER, INTO_NEXT_LINE, _i);
    const Result *lost = scroll(FAULT_OTHER_HANDLER, FIVE_LINES, _i);
    if (_i == DISPATCH_NESTED) {
        expect_nothing(late);
        expect_nothing(lost);
        return;
    }
    expect_only(late, overrun(FINDING_ERROR, "on_vcount", "in an interrupt"));
    expect_finding(lost, (Expected){FINDING_HBLANK_MISSED, FINDING_ERROR, PLANT_FRAME, PLANT_LINE, 4,
                                    "on_vcount", NULL});
}

// The timer's handler comes second, and its own late write is no H-blank work but a tear. A nesting
// dispatcher lets it cut in instead.
LOOP_TEST(a_handler_that_shares_the_interrupt_is_not_hblank_work, 0, DISPATCH_NESTED) {
    expect_only(
        scroll(FAULT_TIMER_WITH_HBLANK, 600, _i),
        (Expected){FINDING_TEAR, FINDING_ERROR, PLANT_FRAME, PLANT_LINE + 1, 1, "on_timer", "BG0HOFS"});
}

TEST(losing_a_handler_that_writes_no_video_state_is_a_warning) {
    expect_finding(PLANTED(.scene = SCENE_WAIT_INTR, .fault = FAULT_MASK_BY_IME, .amount = FIVE_LINES),
                   (Expected){FINDING_HBLANK_MISSED, FINDING_WARNING, PLANT_FRAME, PLANT_LINE, 4,
                              "critical_section", NULL});
}

LOOP_TEST(clearing_ie_for_a_moment_masks_hblank, 0, DISPATCHER_COUNT) {
    expect_finding(scroll(FAULT_MASK_BY_IE, FIVE_LINES, _i),
                   (Expected){FINDING_HBLANK_MISSED, FINDING_ERROR, PLANT_FRAME, PLANT_LINE, 4,
                              "critical_section", "masked"});
}

LOOP_TEST(a_long_copy_is_blamed, 0, DISPATCHER_COUNT) {
    expect_only(scroll(FAULT_LONG_COPY, INTO_NEXT_LINE - 300, _i),
                overrun(FINDING_ERROR, "DMA3", "had the bus"));
    expect_finding(
        scroll(FAULT_LONG_COPY, FIVE_LINES, _i),
        (Expected){FINDING_HBLANK_MISSED, FINDING_ERROR, PLANT_FRAME, PLANT_LINE, 4, "DMA3", NULL});
}

LOOP_TEST(a_handler_of_several_lines_loses_the_next_ones, 0, DISPATCHER_COUNT) {
    const Result *result = scroll(FAULT_LATE_WRITE, 3 * GBA_LINE_CYCLES, _i);
    int lost = _i == DISPATCH_ACKNOWLEDGE_LAST ? 3 : 2;
    expect_finding(result, (Expected){FINDING_HBLANK_OVERRUN, FINDING_ERROR, PLANT_FRAME, PLANT_LINE, ANY,
                                      "on_hblank", NULL});
    expect_finding(result, (Expected){FINDING_HBLANK_MISSED, FINDING_ERROR, PLANT_FRAME, PLANT_LINE + 1, lost,
                                      "on_hblank", NULL});
}

// The colour first shows at pixel 160. The picture is the oracle: there is damage exactly when it is spoilt.
TEST(a_colour_is_late_only_once_a_pixel_has_shown_it) {
    static uint16_t right[GBA_WIDTH * GBA_HEIGHT], picture[GBA_WIDTH * GBA_HEIGHT];
    Trial trial = {.plant.scene = SCENE_HBLANK_PALETTE, .frames = PLANT_FRAME + 1, .picture = right};
    planted_run(trial);
    trial.picture = picture;
    trial.plant.fault = FAULT_LATE_WRITE;
    uint32_t in_time = 300, late = 1000;
    while (in_time + 1 < late) {
        trial.plant.amount = (in_time + late) / 2;
        const Findings *findings = &planted_run(trial)->findings;
        bool spoilt = memcmp(picture, right, sizeof right) != 0;
        ck_assert_uint_eq(findings->count, 1);
        ck_assert_uint_eq(findings->list[0].damage.score,
                          damage_between(picture, right, 0, GBA_HEIGHT - 1).score);
        *(spoilt ? &late : &in_time) = trial.plant.amount;
    }
    ck_assert_uint_gt(in_time, 160 * 4);
    ck_assert_uint_lt(late, 1000);
}

TEST(slack_is_exact_down_to_the_last_cycle) {
    int32_t slack = scroll(FAULT_LATE_WRITE, 40, DISPATCH_IRQ_MODE)->findings.hblank.worst.least_slack;
    const Findings *last = &scroll(FAULT_LATE_WRITE, 40 + slack, DISPATCH_IRQ_MODE)->findings;
    ck_assert_int_eq(last->hblank.worst.least_slack, 0);
    ck_assert_uint_eq(last->hblank.least_slack_at.line, PLANT_LINE);
    ck_assert_uint_eq(findings_total(last, FINDING_HBLANK_OVERRUN, FINDING_ERROR), 0);
    expect_only(scroll(FAULT_LATE_WRITE, 41 + slack, DISPATCH_IRQ_MODE),
                overrun(FINDING_WARNING, "on_hblank", "written 1 cycle late"));
}

TEST(prompt_transfers_raise_nothing) {
    const Result *gradient = PLANTED(.scene = SCENE_HBLANK_DMA);
    expect_nothing(gradient);
    ck_assert_str_eq(gradient->findings.hblank.least_slack_target, "palette entry 1");
    ck_assert_uint_eq(gradient->findings.hblank.transfers % (GBA_VISIBLE_LINES - 1), 0);
    expect_nothing(PLANTED(.scene = SCENE_AFFINE_DMA));
}

TEST(a_long_transfer_is_late_on_every_line) {
    expect_finding(
        PLANTED(.scene = SCENE_HBLANK_DMA, .fault = FAULT_LONG_TRANSFER, .amount = 200),
        (Expected){FINDING_HBLANK_OVERRUN, FINDING_ERROR, PLANT_FRAME, 0, ANY, "DMA0", "palette entry 1"});
    expect_finding(PLANTED(.scene = SCENE_HBLANK_DMA, .fault = FAULT_LONG_TRANSFER, .amount = 700),
                   (Expected){FINDING_HBLANK_MISSED, FINDING_ERROR, PLANT_FRAME, 1, ANY, "DMA0", NULL});
}

TEST(a_transfer_with_no_room_for_sound_dma_is_blamed_itself) {
    const Findings *findings = &PLANTED(.scene = SCENE_AFFINE_DMA, .fault = FAULT_SOUND_DMA)->findings;
    ck_assert_uint_gt(findings_total(findings, FINDING_HBLANK_OVERRUN, FINDING_ERROR), 0);
    for (const Finding *finding = findings->list; finding < findings->list + findings->count; finding++) {
        ck_assert_str_eq(finding->culprit, "DMA3");
        ck_assert_ptr_nonnull(strstr(finding->message, "no room for sound DMA"));
        ck_assert_str_eq(finding->stack[0].name, "start_dma");
        ck_assert_str_eq(finding->stack[1].name, "restart_transfer");
    }
}

TEST(a_lag_frame_that_misses_the_restart_of_hblank_dma_is_an_error) {
    const Result *result = PLANTED(.scene = SCENE_HBLANK_DMA, .fault = FAULT_HEAVY_LOGIC, .amount = 300000);
    expect_finding(result, (Expected){FINDING_HBLANK_MISSED, FINDING_ERROR, PLANT_FRAME + 1, 0, 1,
                                      "game_logic", "not restarted"});
    expect_kinds(result, 1 << FINDING_HBLANK_MISSED | 1 << FINDING_LAG_FRAME);
}
