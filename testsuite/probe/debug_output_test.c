#include "testsuite/probe/fixture.h"

enum { KEY_A = 1, KEY_B = 2, KEY_SELECT = 4, KEY_RIGHT = 16, USUAL_LINES = 6, FLOOD_LINES = 12345 };

static const Result *run_with(uint16_t keys, bool plain) {
    Trial trial = {.rom = "output",
                   .frames = 100,
                   .keys = keys,
                   .plain = plain,
                   .options.output = {.exit_on_swi = true, .exit_swi = 3, .exit_register = 2}};
    return trial_run(&trial);
}

LOOP_TEST(each_protocol_prints_and_the_chosen_swi_exits, 0, 2) {
    const Result *result = run_with(0, _i);
    const char *expected[USUAL_LINES] = {
        "a longer line", "caf\xC3\xA9 ?[2J?", "raw %r0% 100% in frame 0!", "inline 000000AB", "one", "two"};
    for (size_t i = 0; i < USUAL_LINES && i < result->log.count; i++)
        ck_assert_str_eq(result->log.lines[i].text, expected[i]);
    ck_assert_uint_eq(result->log.count, USUAL_LINES);
    ck_assert_int_eq(result->log.lines[0].level, LOG_WARNING);
    ck_assert(result->log.exited && !result->log.fatal);
    ck_assert_uint_eq(result->log.exit_status, 42);
    ck_assert_uint_eq(result->profile.frames, 1);
    ck_assert_uint_eq(result->findings.count, 0);
}

TEST(visual_boy_advances_print_is_logged_with_a_warning) {
    const Result *result = run_with(KEY_RIGHT, false);
    ck_assert(result->log.exited && !result->crash.happened);
    ck_assert_str_eq(result->log.lines[USUAL_LINES].text, "100%r0% done");
    ck_assert_uint_eq(findings_total(&result->findings, FINDING_EMULATOR_CALL, FINDING_WARNING), 2);
}

TEST(a_flood_keeps_its_first_and_last_lines_in_order) {
    const Log *log = &run_with(KEY_A, false)->log;
    ck_assert_uint_eq(log->count, 2 * LOG_KEPT_LINES);
    ck_assert_uint_eq(log->count + log->dropped, USUAL_LINES + FLOOD_LINES);
    for (size_t i = USUAL_LINES; i < log->count; i++) {
        const char *text = log->lines[i].text;
        unsigned number = (text[0] - '0') << 12 | (text[1] - '0') << 6 | (text[2] - '0');
        ck_assert_uint_eq(number, i - USUAL_LINES + (i < LOG_KEPT_LINES ? 0 : log->dropped));
    }
}

TEST(a_fatal_message_ends_the_run) {
    const Log *log = &run_with(KEY_B, false)->log;
    ck_assert(log->fatal && !log->exited);
    ck_assert_str_eq(log->lines[log->count - 1].text, "panic");
}

LOOP_TEST(a_crash_names_the_function_at_fault_and_its_callers, 0, 2) {
    const Crash *crash = &run_with(KEY_SELECT, _i)->crash;
    ck_assert(crash->happened);
    ck_assert_uint_eq(crash->stack_depth, 3);
    ck_assert_str_eq(crash->stack[0].function, "call_nowhere");
    ck_assert_ptr_nonnull(strstr(crash->stack[0].source.file, "output.c"));
    ck_assert_str_eq(crash->stack[1].function, "main");
}
