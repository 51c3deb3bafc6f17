// Each kind of breakpoint stops where it should, and at the same places both ways.
#include "emu/debug/expression.h"
#include "testsuite/debug/patient.h"

enum { KINDS = 12, MOST_STOPS = 2000, SQRT = 8, BG0HOFS = GBA_IO + 0x10, TURNS = 64 };

static Expression *condition(const Patient *patient, const char *text) {
    Expression *expression = expression_parse(text, EXPRESSION_WATCHING, patient->symbols, &test_error);
    expect_success(expression);
    return expression;
}

static Breakpoint watch(uint32_t mask, uint32_t address, uint32_t size) {
    return (Breakpoint){.kind = BREAK_WATCH, .mask = mask, .address = address, .size = size};
}

static const Hit *run_to_hit(const Patient *patient, Breakpoint breakpoint) {
    breakpoint.temporary = true;
    patient_add(patient, breakpoint);
    const Stop *stop = patient_move(patient, MOTION_CONTINUE);
    ck_assert_int_eq(stop->reason, STOP_BREAKPOINT);
    return &stop->hit;
}

typedef struct Case {
    Breakpoint breakpoint;
    unsigned stops; // in one frame
} Case;

static Case case_of(const Patient *patient, int index) {
    const Case cases[KINDS] = {
        {patient_function(patient, "twice"), TURNS},
        {patient_function(patient, "on_vblank"), 1},
        {{.kind = BREAK_IRQ_ENTRY, .mask = VBLANK_BIT}, 1},
        {{.kind = BREAK_IRQ_EXIT, .mask = VBLANK_BIT}, 1},
        {{.kind = BREAK_BEAM, .line = BREAKPOINT_ANY, .cycle = 500}, GBA_LINES},
        {{.kind = BREAK_DMA, .mask = 1}, GBA_VISIBLE_LINES},
        {{.kind = BREAK_SWI, .number = SQRT}, TURNS},
        {watch(WATCH_WRITE, patient_address(patient, "total"), 4), TURNS},
        {watch(WATCH_WRITE, GBA_PALETTE + 0x400, 2), GBA_VISIBLE_LINES},
        {watch(WATCH_READ, patient_address(patient, "colours") + 20, 4), 2},
        {watch(WATCH_WRITE, GBA_IO + 0xDE, 1), 1},
        {watch(WATCH_CHANGE, patient_address(patient, "keys"), 4), 0},
    };
    return cases[index];
}

LOOP_TEST(the_way_back_meets_the_same_hits, 0, PATIENTS *KINDS) {
    const Patient *patient = patient_start(patient_rom(_i / KINDS));
    uint64_t start = gba_moment_time((GbaMoment){3, 150, 100}), times[MOST_STOPS];
    Case wanted = case_of(patient, _i % KINDS);
    patient_go_to(patient, start);
    patient_add(patient, wanted.breakpoint);
    Motion forwards = {.kind = MOTION_CONTINUE, .time = start + GBA_FRAME_CYCLES};
    unsigned count = 0;
    while (debugger_move(patient->debugger, &forwards)->reason == STOP_BREAKPOINT && count < MOST_STOPS)
        times[count++] = debugger_stop(patient->debugger)->hit.time;
    ck_assert_uint_eq(count, wanted.stops);
    while (count--) {
        const Stop *stop = patient_move_back(patient, MOTION_CONTINUE);
        ck_assert_int_eq(stop->reason, STOP_BREAKPOINT);
        ck_assert_uint_eq(stop->hit.time, times[count]);
    }
    patient_move_back(patient, MOTION_CONTINUE);
    ck_assert_uint_le(gba_time(patient->gba), start);
}

TEST(conditions_and_counts_choose_the_hit) {
    const Patient *patient = patient_start(SYSTEM_MODE_ROM);
    Breakpoint breakpoint = patient_function(patient, "on_hblank");
    breakpoint.condition = condition(patient, "line == 80");
    breakpoint.ignore = 2;
    run_to_hit(patient, breakpoint);
    GbaMoment moment = gba_moment(gba_time(patient->gba));
    ck_assert_uint_eq(moment.frame * 1000 + moment.line, 3080);
    ck_assert_uint_eq(gba_pc(patient->gba), breakpoint.places[0].address);
    size_t left;
    debugger_breakpoints(patient->debugger, &left);
    ck_assert_uint_eq(left, 0);
}

TEST(a_beam_breakpoint_is_exact_during_a_halt) {
    const Patient *patient = patient_start(IRQ_MODE_ROM);
    run_to_hit(patient, (Breakpoint){.kind = BREAK_BEAM, .line = 150, .cycle = 700});
    ck_assert(gba_halted(patient->gba));
    ck_assert_uint_eq(gba_time(patient->gba), gba_moment_time((GbaMoment){0, 150, 700}));
}

TEST(a_watch_names_the_cpu_or_the_channel) {
    const Patient *patient = patient_start(IRQ_MODE_ROM);
    const Hit *hit = run_to_hit(patient, watch(WATCH_WRITE, BG0HOFS, 2));
    ck_assert_int_eq(hit->access.master, GBA_MASTER_CPU);
    ck_assert_uint_eq(symbols_line_at(patient->symbols, patient->gba, hit->pc).line, patient_line("SCROLL"));

    Breakpoint whole = watch(WATCH_WRITE, patient_address(patient, "samples"), 64);
    whole.condition = condition(patient, "value == 2053");
    hit = run_to_hit(patient, whole);
    ck_assert_int_eq(hit->access.master, 3);
    ck_assert_uint_eq(hit->access.address, whole.address + 4 * 5);
    ck_assert_uint_eq(hit->access.source, patient_address(patient, "staging") + 4 * 5);
    ck_assert_uint_eq(hit->old_value, 1053);
}

TEST(going_back_finds_who_last_wrote) {
    const Patient *patient = patient_start(NESTED_ROM);
    uint32_t address = patient_address(patient, "staging") + 4 * 3;
    patient_go_to(patient, gba_moment_time((GbaMoment){40, 150, 0}));
    uint32_t value = gba_peek(patient->gba, address, 4);
    patient_add(patient, watch(WATCH_WRITE, address, 4));
    const Hit *hit = &patient_move_back(patient, MOTION_CONTINUE)->hit;
    ck_assert_uint_eq(patient_place(patient).source.line, patient_line("STAGE"));
    ck_assert_uint_eq(gba_pc(patient->gba), hit->pc);
    ck_assert_uint_eq(hit->access.value, value);
    ck_assert_uint_eq(gba_peek(patient->gba, address, 4), value - 16);
}

LOOP_TEST(removing_one_leaves_its_twin, 0, 2) {
    const Patient *patient = patient_start(IRQ_MODE_ROM);
    const Breakpoint twins[] = {patient_function(patient, "work"),
                                watch(WATCH_WRITE, patient_address(patient, "total"), 4)};
    unsigned first = patient_add(patient, twins[_i]), second = patient_add(patient, twins[_i]);
    Motion briefly = {.kind = MOTION_CONTINUE, .time = gba_frame_end(3)};
    ck_assert(debugger_remove_breakpoint(patient->debugger, first));
    ck_assert_uint_eq(debugger_move(patient->debugger, &briefly)->hit.id, second);
    ck_assert(debugger_enable_breakpoint(patient->debugger, second, false));
    ck_assert_int_eq(debugger_move(patient->debugger, &briefly)->reason, STOP_LIMIT);
}

// The planted fault is in frame 20, line 80. With live keys its verdict comes within the same frame.
LOOP_TEST(a_finding_stops_at_its_moment_both_ways, 0, 2) {
    const Patient *patient = patient_start_with(LATE_WRITE_ROM, NULL, (DebuggerConfig){.live_keys = _i});
    patient_add(patient, (Breakpoint){.kind = BREAK_FINDING, .mask = 1U << FINDING_HBLANK_OVERRUN});
    uint64_t moment = gba_moment_time((GbaMoment){20, 80, GBA_HBLANK_CYCLE});
    const Stop *stop = patient_move(patient, MOTION_CONTINUE);
    ck_assert_uint_eq(stop->hit.time, moment);
    ck_assert_str_eq(stop->hit.finding->culprit, "on_hblank");
    ck_assert_uint_lt(gba_time(patient->gba) - moment, 20);
    ck_assert_int_eq(debugger_move(patient->debugger, &(Motion){.time = gba_frame_end(50)})->reason,
                     STOP_LIMIT);
    ck_assert_uint_eq(patient_move_back(patient, MOTION_CONTINUE)->hit.time, moment);
    ck_assert_int_eq(patient_move_back(patient, MOTION_CONTINUE)->reason, STOP_HISTORY_START);
}
