// Steps, the way back, and that none of it changes the run.
#include "emu/debug/expression.h"
#include "testsuite/debug/patient.h"
#include "testsuite/support/random.h"

enum { STEP_KINDS = 4, STEPS = 200, WALK = 400, PIXEL_BYTES = 2 * GBA_WIDTH * GBA_HEIGHT };

LOOP_TEST(steps_stay_out_of_interrupts_and_can_be_taken_back, 0, PATIENTS *STEP_KINDS) {
    const Patient *patient = patient_start(patient_rom(_i / STEP_KINDS));
    MotionKind kind = MOTION_STEP_INSTRUCTION + _i % STEP_KINDS;
    bool over_calls = kind == MOTION_NEXT_INSTRUCTION || kind == MOTION_NEXT_LINE;
    uint64_t times[STEPS], hashes[STEPS];
    patient_run_to(patient, "work");
    uint32_t hblanks = patient_variable(patient, "hblanks");
    for (unsigned i = 0; i < STEPS; i++) {
        times[i] = gba_time(patient->gba);
        hashes[i] = i % 20 ? 0 : gba_state_hash(patient->gba);
        ck_assert_int_eq(patient_move(patient, kind)->reason, STOP_ARRIVED);
        const char *function = patient_place(patient).function;
        ck_assert_msg(!strcmp(function, "work") || (!over_calls && !strcmp(function, "twice")), "in %s",
                      function);
    }
    ck_assert_uint_gt(patient_variable(patient, "hblanks"), hblanks);
    for (unsigned i = STEPS; i--;) {
        ck_assert_int_eq(patient_move_back(patient, kind)->reason, STOP_ARRIVED);
        ck_assert_uint_eq(gba_time(patient->gba), times[i]);
        ck_assert(i % 20 || gba_state_hash(patient->gba) == hashes[i]);
    }
}

LOOP_TEST(steps_enter_interrupts_and_the_bios_when_asked, 0, 2) {
    const Patient *patient = patient_start(IRQ_MODE_ROM);
    patient_run_to(patient, "work");
    Motion step = {.kind = MOTION_STEP_INSTRUCTION, .into_irqs = _i, .into_bios = !_i};
    for (unsigned i = 0; i < 1000 && gba_pc(patient->gba) >= GBA_BIOS_SIZE; i++)
        debugger_move(patient->debugger, &step);
    ck_assert_uint_eq(gba_pc(patient->gba), _i ? 0x18 : 0x08);
    ck_assert_uint_eq(patient_level(patient), _i);
}

LOOP_TEST(next_passes_over_a_wait_for_vblank, 0, PATIENTS) {
    const Patient *patient = patient_start(patient_rom(_i));
    patient_run_to(patient, "publish");
    patient_move(patient, MOTION_FINISH);
    while (patient_place(patient).source.line != patient_line("WAIT"))
        patient_move(patient, MOTION_NEXT_LINE);
    uint64_t before = gba_time(patient->gba);
    patient_move(patient, MOTION_NEXT_LINE);
    ck_assert_uint_eq(patient_place(patient).source.line, patient_line("WAIT") + 1);
    ck_assert_uint_eq(gba_frame(patient->gba), gba_moment(before).frame + 1);
    patient_move_back(patient, MOTION_NEXT_LINE);
    ck_assert_uint_eq(gba_time(patient->gba), before);
}

TEST(finish_leaves_a_function_either_way) {
    const Patient *patient = patient_start(NESTED_ROM);
    patient_run_to(patient, "twice");
    patient_move(patient, MOTION_FINISH);
    ck_assert_uint_eq(patient_place(patient).source.line, patient_line("CALL"));
    ck_assert_uint_eq(gba_register(patient->gba, 0x1F, 0), 2000);
    patient_move_back(patient, MOTION_FINISH);
    ck_assert_uint_eq(patient_place(patient).source.line, patient_line("WORK"));
    patient_move(patient, MOTION_STEP_INSTRUCTION);
    ck_assert_uint_eq(gba_pc(patient->gba), patient_address(patient, "work"));
}

LOOP_TEST(an_interrupt_is_finished_one_level_at_a_time, 0, 2) {
    const Patient *patient = patient_start(NESTED_ROM);
    patient_run_to(patient, "on_vblank");
    uint32_t outer = patient_level(patient);
    patient_run_to(patient, "on_hblank");
    ck_assert_uint_eq(patient_level(patient), outer + 1);
    SavedContext interrupted = *debugger_interrupted(patient->debugger, outer + 1);
    debugger_move(patient->debugger, &(Motion){.kind = MOTION_FINISH_IRQ, .backwards = _i});
    ck_assert_uint_eq(patient_level(patient), outer);
    ck_assert_str_eq(patient_place(patient).function, "on_vblank");
    ck_assert_uint_eq(gba_cpsr(patient->gba), interrupted.cpsr);
    for (unsigned i = 0; i <= DEBUGGER_PC; i++)
        ck_assert_uint_eq(expression_register(patient->gba, 0x1F, i), interrupted.registers[i]);
}

typedef struct Sighting {
    uint64_t time, hash;
} Sighting;

static int compare_sightings(const void *a, const void *b) {
    return COMPARE(((const Sighting *)a)->time, ((const Sighting *)b)->time);
}

static void add_every_kind(const Patient *patient) {
    patient_add(patient, patient_function(patient, "publish"));
    patient_add(patient, patient_function(patient, "on_hblank"));
    patient_add(patient, (Breakpoint){.kind = BREAK_IRQ_ENTRY, .mask = VBLANK_BIT});
    patient_add(patient, (Breakpoint){.kind = BREAK_IRQ_EXIT, .mask = HBLANK_BIT});
    patient_add(patient, (Breakpoint){.kind = BREAK_BEAM, .line = 140, .cycle = 1000});
    patient_add(patient, (Breakpoint){.kind = BREAK_DMA, .mask = 9});
    patient_add(patient, (Breakpoint){.kind = BREAK_SWI, .number = BREAKPOINT_ANY});
    patient_add(patient, (Breakpoint){.kind = BREAK_FINDING, .mask = 0xFF});
    patient_add(patient,
                (Breakpoint){.kind = BREAK_WATCH, .mask = WATCH_WRITE, .address = GBA_PALETTE, .size = 2});
    patient_add(patient, (Breakpoint){.kind = BREAK_WATCH,
                                      .mask = WATCH_READ,
                                      .address = patient_address(patient, "total"),
                                      .size = 4});
}

// Some motions are cut short, as by Ctrl-C.
static void wander(const Patient *patient, uint64_t *seed) {
    Motion motion = {.kind = random_below(seed, MOTION_GOTO + 1),
                     .backwards = random_below(seed, 2),
                     .into_irqs = !random_below(seed, 4),
                     .into_bios = !random_below(seed, 4),
                     .time = random_below(seed, 30 * GBA_FRAME_CYCLES)};
    if (motion.kind != MOTION_GOTO)
        motion.time = gba_time(patient->gba) + GBA_FRAME_CYCLES;
    debugger_enable_breakpoint(patient->debugger, 1 + random_below(seed, 10), !random_below(seed, 3));
    debugger_begin(patient->debugger, &motion);
    for (unsigned slices = random_below(seed, 4) ? 100 : 2; slices && debugger_advance(patient->debugger);)
        slices--;
    debugger_interrupt(patient->debugger);
}

LOOP_TEST(debugging_changes_no_state_hash, 0, PATIENTS) {
    const Patient *patient =
        patient_start_with(patient_rom(_i), "3-9:A,12:B+UP", (DebuggerConfig){.history_bytes = 1 << 20});
    Sighting sightings[WALK + 1];
    uint64_t seed = _i;
    add_every_kind(patient);
    for (unsigned i = 0; i <= WALK; i++) {
        if (i < WALK)
            wander(patient, &seed);
        else
            patient_go_to(patient, gba_frame_end(60));
        sightings[i] = (Sighting){gba_time(patient->gba), gba_state_hash(patient->gba)};
    }
    ck_assert_uint_le(debugger_history(patient->debugger).bytes, 1 << 20);

    Gba *undisturbed = game_start(&patient->game, NULL, &test_error),
        *sampled = game_start(&patient->game, NULL, &test_error);
    gba_run_until(undisturbed, gba_frame_end(60));
    ck_assert_uint_eq(gba_state_hash(undisturbed), sightings[WALK].hash);
    qsort(sightings, WALK, sizeof *sightings, compare_sightings);
    for (unsigned i = 0; i < WALK; i++) {
        gba_run_until(sampled, sightings[i].time);
        ck_assert_uint_eq(gba_time(sampled), sightings[i].time);
        ck_assert_uint_eq(gba_state_hash(sampled), sightings[i].hash);
    }
    gba_destroy(undisturbed);
    gba_destroy(sampled);
}

TEST(an_edit_ends_history_and_is_replayed) {
    const Patient *patient = patient_start(IRQ_MODE_ROM);
    patient_go_to(patient, gba_frame_end(30));
    patient_go_to(patient, gba_moment_time((GbaMoment){5, 100, 0}));
    ck_assert(debugger_write(patient->debugger, GBA_ROM, patient->game.rom.image.data, 64));
    ck_assert(!debugger_write(patient->debugger, GBA_ROM, (const uint8_t[]){0xAA, 0xAA}, 2));
    ck_assert(debugger_in_past(patient->debugger));
    ck_assert(
        debugger_write(patient->debugger, patient_address(patient, "vblanks"), (const uint8_t[]){100}, 1));
    ck_assert(!debugger_in_past(patient->debugger));
    patient_go_to(patient, gba_moment_time((GbaMoment){25, 100, 0}));
    ck_assert_uint_eq(patient_variable(patient, "vblanks"), 120);
    patient_go_to(patient, gba_moment_time((GbaMoment){4, 100, 0}));
    ck_assert_uint_eq(patient_variable(patient, "vblanks"), 4);
    debugger_move(patient->debugger, &(Motion){.time = gba_moment_time((GbaMoment){6, 100, 0})});
    ck_assert_uint_eq(patient_variable(patient, "vblanks"), 101);
}

TEST(a_crash_can_be_stepped_back_from) {
    const Patient *patient = patient_start_with(IRQ_MODE_ROM, "5:SELECT", (DebuggerConfig){0});
    ck_assert_int_eq(patient_move(patient, MOTION_CONTINUE)->reason, STOP_CRASH);
    uint32_t address = gba_crash(patient->gba)->address;
    ck_assert_int_eq(patient_move(patient, MOTION_STEP_INSTRUCTION)->reason, STOP_CRASH);
    patient_move_back(patient, MOTION_STEP_INSTRUCTION);
    ck_assert(!gba_crash(patient->gba));
    ck_assert_uint_eq(gba_pc(patient->gba), address);
    ck_assert_int_eq(patient_move(patient, MOTION_STEP_INSTRUCTION)->reason, STOP_CRASH);
}

TEST(a_rewind_draws_its_frame) {
    const Patient *patient = patient_start(LATE_WRITE_ROM);
    static uint16_t torn[PIXEL_BYTES / 2];
    debugger_set_output(patient->debugger, true, false);
    debugger_move(patient->debugger, &(Motion){.time = gba_frame_end(20)});
    memcpy(torn, gba_picture(patient->gba), PIXEL_BYTES);
    debugger_move(patient->debugger, &(Motion){.time = gba_frame_end(40)});
    ck_assert(memcmp(torn, gba_picture(patient->gba), PIXEL_BYTES));
    patient_go_to(patient, gba_frame_end(20));
    ck_assert(!memcmp(torn, gba_picture(patient->gba), PIXEL_BYTES));
}

static bool add_up(void *total, const TraceStep *step) {
    GbaCycles *cycles = total;
    cycles->executed += step->cycles;
    cycles->dma += step->dma_cycles;
    cycles->halted += step->halted_cycles;
    return true;
}

TEST(a_retrace_accounts_for_every_cycle) {
    const Patient *patient = patient_start(NESTED_ROM);
    patient_run_to(patient, "work");
    uint64_t from = gba_time(patient->gba);
    GbaCycles before = gba_cycles(patient->gba), total = {0};
    patient_run_to(patient, "work");
    uint64_t hash = gba_state_hash(patient->gba);
    debugger_retrace(patient->debugger, from, add_up, &total);
    ck_assert_uint_eq(gba_state_hash(patient->gba), hash);
    ck_assert_uint_eq(total.executed + total.dma + total.halted, gba_time(patient->gba) - from);
    ck_assert_uint_eq(total.dma, gba_cycles(patient->gba).dma - before.dma);
    ck_assert_uint_gt(total.halted, 0);
}
