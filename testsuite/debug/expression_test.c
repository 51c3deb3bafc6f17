#include "emu/debug/expression.h"

#include "testsuite/debug/patient.h"
#include "testsuite/support/random.h"

static Expression *parse(const Patient *patient, const char *text) {
    return expression_parse(text, EXPRESSION_VALUE, patient->symbols, &test_error);
}

static int64_t value_of(const Patient *patient, const char *text) {
    Expression *expression = parse(patient, text);
    ck_assert_msg(expression, "%s: %s", text, test_error.message);
    int64_t value = expression_evaluate(expression, debugger_call_stack(patient->debugger), NULL);
    expression_destroy(expression);
    return value;
}

TEST(operators_bind_and_compute) {
    static const struct {
        const char *text;
        int64_t value;
    } cases[] = {{"1 + 2 * 3", 7},  {"(1+2)*3", 9},        {"10 - 3 - 2", 5},
                 {"010", 10},       {"0XfF & 6 == 6", 1},  {"1 << 4 | 1", 17},
                 {"-7 / 2", -3},    {"7 % 0 + 7 / 0", 0},  {"1 < 2 && 2 <= 1", 0},
                 {"!0 || 0", 1},    {"~0 < 0", 1},         {"0xFFFFFFFF > 0", 1},
                 {"5 != 5 ^ 1", 1}, {"256 >> 4 >= 16", 1}, {"(1 << 63) / -1 < 0", 1}};
    const Patient *patient = patient_start(IRQ_MODE_ROM);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_msg(value_of(patient, cases[i].text) == cases[i].value, "%s", cases[i].text);
}

TEST(names_read_the_console) {
    const Patient *patient = patient_start(SYSTEM_MODE_ROM);
    patient_go_to(patient, gba_moment_time((GbaMoment){3, 50, 0}));
    patient_run_to(patient, "on_hblank");
    ck_assert_int_eq(value_of(patient, "frame * 1000 + $line"), 3050);
    ck_assert_int_eq(value_of(patient, "VCOUNT + reg_vcount + level"), 101);
    ck_assert_int_eq(value_of(patient, "pc == on_hblank && SP == sp_usr && sp != sp_irq"), 1);
    ck_assert_int_eq(value_of(patient, "vblanks"), 3);
    ck_assert_int_eq(value_of(patient, "&vblanks"), patient_address(patient, "vblanks"));
    ck_assert_int_eq(value_of(patient, "[vblanks] + u16[colours + 2 * 159]"), 3 + 159);
    ck_assert_int_eq(value_of(patient, "s8[colours + 2 * 159]"), 159 - 256);
}

TEST(a_function_called_frame_does_not_hide_the_frames_number) {
    expect_status(gbascope("run", "--headless", "--frames", "9", "--never", "frame == 5 && &frame > 99"), 1);
}

TEST(mistakes_are_named) {
    static const char *const cases[][2] = {
        {"", "at the end"},           {"1 +", "at the end"},
        {"(1", "expected ')'"},       {"1 2", "expected an operator at '2'"},
        {"FF", "'FF' is no"},         {"3F", "starts with 0x"},
        {"0x100000000", "32-bit"},    {"value", "'value' is no"},
        {"sp_xyz", "is no register"}, {"((((((((((((((((((1", "nest up to"}};
    const Patient *patient = patient_start(IRQ_MODE_ROM);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_msg(!parse(patient, cases[i][0]), "%s", cases[i][0]);
        expect_text(test_error.message, cases[i][1]);
    }
}

TEST(any_text_gives_an_expression_or_a_reason) {
    static const char *const pieces[] = {"1", "0xFFFFFFFF", "r0", "total", "-", "<<",  "/", "%", "*",    "+",
                                         "(", ")",          "[",  "]",     "&", "s8[", "$", "~", "\xFF", " "};
    const Patient *patient = patient_start(IRQ_MODE_ROM);
    uint64_t seed = 1;
    unsigned valid = 0;
    for (unsigned round = 0; round < 20000; round++) {
        char text[128] = "", *end = text;
        *test_error.message = '\0';
        for (unsigned count = random_below(&seed, 9); count--;)
            end = stpcpy(end, pieces[random_below(&seed, COUNT_OF(pieces))]);
        Expression *expression = parse(patient, text);
        if (expression) {
            expression_evaluate(expression, debugger_call_stack(patient->debugger), NULL);
            valid++;
        } else if (!*test_error.message) {
            ck_abort_msg("no reason for %s", text);
        }
        expression_destroy(expression);
    }
    ck_assert_uint_gt(valid, 200);
}
