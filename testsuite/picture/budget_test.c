// The picture's margins in reports and budgets.
#include "testsuite/support/program.h"

#define TEAR GUEST_DIR "/planted_tear"
#define SPRITES GUEST_DIR "/planted_sprite_overflow"

static json_t *profile(const char *rom) {
    return gbascope_json(0, "profile", rom, "--frames", "30");
}

static ProgramRun check(const char *rom, const char *budgets) {
    folder_copy(rom, "game.elf");
    const char *text = kept_format(
        "rom: game.elf\nscenarios:\n- name: play\n  frames: 30\n  skip: 4\n  budgets: {%s}\n", budgets);
    folder_write_text("budget.yml", text);
    return gbascope("check", "budget.yml");
}

TEST(the_report_has_both_margins) {
    json_t *tear = profile(TEAR ".elf"), *sprites = profile(SPRITES ".elf");
    json_int_t slack = integer_at(tear, "vblank.least_slack");
    ck_assert_int_lt(slack, -40 * 1232);
    ck_assert_int_eq(integer_at(tear, "vblank.per_frame.least_slack.20"), slack);
    ck_assert_int_eq(integer_at(tear, "vblank.least_slack_at.line"), 40);
    ck_assert_str_eq(text_at(tear, "vblank.least_slack_target"), "BG0HOFS");
    ck_assert(json_is_null(json_at(tear, "sprites")));
    ck_assert_int_eq(integer_at(sprites, "sprites.max"), 1540);
    ck_assert_int_eq(integer_at(sprites, "sprites.per_frame.max.29"), 1540);
    ck_assert_int_eq(integer_at(sprites, "sprites.limit"), 1232);
    const char *summary = gbascope("profile", (SPRITES ".elf"), "--frames", "30").out;
    expect_text(summary, "V-blank: updates ended at least");
    expect_text(summary, "Sprites: the fullest line needed 1,540 of its 1,232 cycles");
}

TEST(budgets_fail_before_there_is_a_finding) {
    expect_status(check(TEAR "_twin.elf", "vblank: {min_slack: 80000}"), 0);
    expect_output(check(TEAR "_twin.elf", "vblank: {min_slack: 83700}"), 1, "BG0HOFS");
    expect_status(check(SPRITES "_twin.elf", "sprites: {max: 1220}"), 0);
    expect_output(check(SPRITES "_twin.elf", "sprites: {max: 1219}"), 1, "line 80");
    expect_output(check(TEAR "_twin.elf", "sprites: {max: 1000}"), 1, "no sprite");
}
