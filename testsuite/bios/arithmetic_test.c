// Div, Sqrt, the arc tangents, the affine calls and MidiKey2Freq, against the host's arithmetic.
#include "testsuite/bios/caller.h"

#include <math.h>

enum { ROUNDS = 1000, TURN = 0x10000, ONE = 0x4000 };

static uint32_t magnitude(int32_t value) {
    return value < 0 ? -(uint32_t)value : (uint32_t)value;
}

static int32_t draw_signed(uint64_t *seed) {
    uint32_t value = draw_scaled(seed);
    return (int32_t)(draw(seed) & 1 ? -value : value);
}

// 13 cycles for each bit of the quotient. Alignment ends 5 cycles sooner if it meets the dividend exactly.
static uint32_t long_division_cycles(uint32_t dividend, uint32_t divisor) {
    uint32_t quotient = divisor ? dividend / divisor : 0;
    uint32_t bits = 32 - __builtin_clz(quotient | 1);
    bool meets = bits > 1 && divisor << (bits - 2) == dividend >> 1;
    return 13 * bits - (meets ? 5 : 0);
}

TEST(div_matches_the_host) {
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        int64_t dividend = draw_signed(&seed), divisor = draw_signed(&seed);
        if (!divisor)
            continue;
        Returned div = CALL(SWI_DIV, dividend, divisor);
        ck_assert_uint_eq(div.r0, (uint32_t)(dividend / divisor));
        ck_assert_uint_eq(div.r1, (uint32_t)(dividend % divisor));
        ck_assert_uint_eq(div.r3, llabs(dividend / divisor));
        ck_assert_uint_eq(div.cycles, 9 + long_division_cycles(magnitude(dividend), magnitude(divisor)));
        div.cycles += 3;
        Returned swapped = CALL(SWI_DIV_ARM, divisor, dividend);
        ck_assert_mem_eq(&swapped, &div, sizeof div);
    }
}

// Registers as consoles leave them.
static const struct {
    unsigned number;
    uint32_t arguments[4], results[3];
} corners[] = {
    {SWI_DIV, {0, 0}, {1, 0, 1}},
    {SWI_DIV, {1, 0}, {1, 1, 1}},
    {SWI_DIV, {-1, 0}, {-1, -1, 1}},
    {SWI_DIV, {0x80000000, -1}, {0x80000000, 0, 0x80000000}},
    {SWI_ARC_TAN, {0}, {0, 0, 0xA2F9}},
    {SWI_ARC_TAN, {0x4000}, {0x2000, 0xFFFFC000, 0x8000}},
    {SWI_ARC_TAN, {0xC000}, {0xFFFFC360, 0x1C000, 0x10480}},
    {SWI_ARC_TAN, {0xFFFF7FFF}, {0xFFFFEFFA, 0xFFFEFFFC, 0x22006}},
    {SWI_ARC_TAN2, {0, 0}, {0, 0, RETURN_TO_DISPATCHER}},
    {SWI_ARC_TAN2, {-1, 0}, {0x8000, 0, RETURN_TO_DISPATCHER}},
    {SWI_ARC_TAN2, {0, 0xFFFF0000}, {0xC000, 0xFFFF0000, RETURN_TO_DISPATCHER}},
    {SWI_ARC_TAN2, {0xFFFFC000, 1}, {0x7FFF, 0, RETURN_TO_DISPATCHER}},
    {SWI_ARC_TAN2, {0xFFFF0000, 0xFFFF0000}, {0xA000, 0xFFFFC000, RETURN_TO_DISPATCHER}},
};

LOOP_TEST(corner_cases_leave_the_consoles_registers, 0, COUNT_OF(corners)) {
    Returned got = call_with(corners[_i].number, corners[_i].arguments);
    ck_assert_mem_eq(((uint32_t[]){got.r0, got.r1, got.r3}), corners[_i].results, sizeof corners->results);
}

TEST(other_divisions_by_zero_stop_the_run) {
    start_call(SWI_DIV, (const uint32_t[4]){2, 0});
    ck_assert(!step_to(CALL_SITE + 4));
    ck_assert_ptr_nonnull(strstr(gba_crash(gba)->reason, "divide 2 by zero"));
}

// Times measured on consoles, less the cycles that set up the arguments.
TEST(calls_take_the_consoles_time) {
    ck_assert_uint_eq(CALL(SWI_DIV, 0x12345678, 0xFF).cycles + DISPATCH_CYCLES, 330);
    ck_assert_uint_eq(CALL(SWI_DIV, 0xFF, 0x12345678).cycles + DISPATCH_CYCLES, 70);
    ck_assert_uint_eq(CALL(SWI_SQRT, 0).cycles + DISPATCH_CYCLES, 99);
    ck_assert_uint_eq(CALL(SWI_SQRT, 0xFF).cycles + DISPATCH_CYCLES, 214);
    ck_assert_uint_eq(CALL(SWI_SQRT, 0x12345678).cycles + DISPATCH_CYCLES, 1130);
    ck_assert_uint_eq(CALL(SWI_ARC_TAN, 0xFF).cycles + DISPATCH_CYCLES, 99);
}

static uint32_t sqrt_cycles(uint32_t value) {
    uint32_t cycles = 13, next = 1, estimate;
    for (; next < value / next; next *= 2)
        cycles += 6;
    do {
        estimate = next;
        cycles += 6 + long_division_cycles(value, estimate);
        next = (estimate + value / estimate) / 2;
    } while (next < estimate);
    return cycles;
}

TEST(sqrt_matches_the_host) {
    uint64_t seed = 2;
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t root = draw(&seed) % 0xFFFE + 2;
        uint32_t values[] = {draw_scaled(&seed) | 1, root * root, root * root - 1, UINT32_MAX - round};
        uint32_t value = values[round % 4];
        Returned got = CALL(SWI_SQRT, value);
        ck_assert_uint_eq(got.r0, (uint32_t)sqrt(value));
        ck_assert_uint_eq(got.cycles, sqrt_cycles(value));
    }
}

static int angle_error(uint32_t angle, double radians) {
    return abs((int16_t)(angle - lround(radians * TURN / (2 * M_PI))));
}

TEST(arc_tangents_are_within_two_steps) {
    uint64_t seed = 3;
    for (int round = 0; round < ROUNDS; round++) {
        int32_t x = (int16_t)draw_signed(&seed), y = (int16_t)draw_signed(&seed), slope = x / 2;
        ck_assert_int_le(angle_error(CALL(SWI_ARC_TAN, slope).r0, atan2(slope, ONE)), 2);
        uint32_t angle = CALL(SWI_ARC_TAN2, x, y).r0;
        ck_assert_uint_lt(angle, TURN);
        ck_assert_int_le(angle_error(angle, atan2(y, x)), 2);
    }
}

// PeterLemon's BIOSARCTAN times a steep angle: 152 cycles, with a Div of 35 and an ArcTan of 51.
TEST(arc_tan2_adds_its_own_time_to_a_div_and_an_arc_tan) {
    for (int x = -1; x > -900; x -= 37) {
        Returned ratio = CALL(SWI_DIV, x * ONE, 900);
        uint32_t parts = ratio.cycles + CALL(SWI_ARC_TAN, ratio.r0).cycles;
        ck_assert_uint_eq(CALL(SWI_ARC_TAN2, x, 900).cycles, 66 + parts);
    }
}

typedef struct Rotation {
    int16_t scale_x, scale_y;
    uint16_t angle, padding;
} Rotation;

typedef struct Matrix {
    int16_t pa, pb, pc, pd;
} Matrix;

enum { ANGLES = 256 };

static Rotation draw_rotation(uint64_t *seed, unsigned angle) {
    Rotation rotation = {.angle = angle << 8 | draw(seed) % 256};
    rotation.scale_x = (int16_t)draw(seed) / 2;
    rotation.scale_y = (int16_t)draw(seed) / 2;
    return rotation;
}

static Matrix matrix_of(Rotation rotation) {
    double radians = (rotation.angle >> 8) * 2 * M_PI / ANGLES;
    int sine = (int)(ONE * sin(radians)), cosine = (int)(ONE * cos(radians));
    return (Matrix){rotation.scale_x * cosine >> 14, -(rotation.scale_x * sine >> 14),
                    rotation.scale_y * sine >> 14, rotation.scale_y * cosine >> 14};
}

LOOP_TEST(obj_affine_set_writes_at_any_stride, 0, 2) {
    uint64_t seed = 4;
    unsigned stride = _i ? 4 : 1;
    int16_t expected[ANGLES * 16 + 4] = {0};
    for (unsigned angle = 0; angle < ANGLES; angle++) {
        Rotation rotation = draw_rotation(&seed, angle);
        put_bytes(SOURCE + angle * sizeof rotation, &rotation, sizeof rotation);
        Matrix matrix = matrix_of(rotation);
        for (unsigned i = 0; i < 4; i++)
            expected[(angle * 4 + i) * stride] = (int16_t[]){matrix.pa, matrix.pb, matrix.pc, matrix.pd}[i];
    }
    CALL(SWI_OBJ_AFFINE_SET, SOURCE, DESTINATION, ANGLES, 2 * stride);
    expect_bytes(DESTINATION, expected, sizeof expected);
}

typedef struct Background {
    int32_t map_x, map_y;
    int16_t screen_x, screen_y;
    Rotation rotation;
} Background;

typedef struct BackgroundRegisters {
    Matrix matrix;
    int32_t x, y;
} BackgroundRegisters;

TEST(bg_affine_set_puts_the_map_point_at_the_screen_point) {
    uint64_t seed = 5;
    BackgroundRegisters expected[ANGLES + 1] = {0};
    for (int angle = 0; angle < ANGLES; angle++) {
        Background in = {angle * 3001, angle * -701, angle - 50, 200 - angle, draw_rotation(&seed, angle)};
        put_bytes(SOURCE + angle * sizeof in, &in, sizeof in);
        Matrix matrix = matrix_of(in.rotation);
        expected[angle] =
            (BackgroundRegisters){matrix, in.map_x - matrix.pa * in.screen_x - matrix.pb * in.screen_y,
                                  in.map_y - matrix.pc * in.screen_x - matrix.pd * in.screen_y};
    }
    CALL(SWI_BG_AFFINE_SET, SOURCE, DESTINATION, ANGLES);
    expect_bytes(DESTINATION, expected, sizeof expected);
}

// PeterLemon's BIOSBGAFFINESET and BIOSOBJAFFINESET time one matrix, with scales of two bytes.
TEST(affine_calls_take_the_consoles_time) {
    Background in = {0x1800, 0x700, 30, 100, {.scale_x = 0x180, .scale_y = 0x2C0, .angle = 0x2800}};
    for (unsigned count = 1; count < 5; count++) {
        put_bytes(SOURCE + (count - 1) * sizeof in, &in, sizeof in);
        ck_assert_uint_eq(CALL(SWI_BG_AFFINE_SET, SOURCE, DESTINATION, count).cycles, 24 + 82 * count);
    }
    for (unsigned count = 1; count < 5; count++) {
        put_bytes(SOURCE + (count - 1) * sizeof in.rotation, &in.rotation, sizeof in.rotation);
        ck_assert_uint_eq(CALL(SWI_OBJ_AFFINE_SET, SOURCE, DESTINATION, count, 2).cycles, 18 + 52 * count);
    }
}

// PeterLemon's BIOSMidiKey2Freq times a low key with no fraction.
TEST(midi_key_to_freq_takes_the_consoles_time) {
    gba_poke(gba, SOURCE + 4, 4, 0x9000);
    ck_assert_uint_eq(CALL(SWI_MIDI_KEY_TO_FREQ, SOURCE, 53, 0).cycles, 92);
}

TEST(midi_keys_are_equally_tempered) {
    uint64_t seed = 6;
    for (int key = 0; key < 256; key++) {
        uint32_t frequency = draw(&seed) >> 4, fraction = key % 2 ? draw(&seed) % 256 : 0;
        gba_poke(gba, SOURCE + 4, 4, frequency);
        double low = frequency * exp2((fmin(key, 178) - 180) / 12);
        double expected = low + low * (exp2(1.0 / 12) - 1) * (key > 178 ? 255 : fraction) / 256;
        ck_assert_double_eq_tol(CALL(SWI_MIDI_KEY_TO_FREQ, SOURCE, key, fraction).r0, expected, 1.2);
    }
}
