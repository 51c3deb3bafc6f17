// The faults of the program itself: each scene of program_rom/ with its fault, and as its innocent twin.
#include "testsuite/findings/planted.h"
#include "testsuite/findings/program_rom/scenes.h"
#include "testsuite/support/program.h"

#define IMAGE GUEST_DIR "/planted_hang"

enum { FRAMES = 50 };

typedef struct SceneFault {
    FindingKind kind;
    FindingSeverity severity;
    const char *words;
    const char *culprit; // null for the scene's own function
    uint32_t frames_later;
} SceneFault;

#define HANG .kind = FINDING_HANG, FINDING_ERROR
#define PANIC .kind = FINDING_PANIC, FINDING_ERROR
#define OVERFLOW .kind = FINDING_STACK_OVERFLOW, FINDING_ERROR
#define RACE .kind = FINDING_DMA_RACE, FINDING_ERROR
#define BAD_STORE .kind = FINDING_BAD_ACCESS, FINDING_ERROR
#define BAD_LOAD .kind = FINDING_BAD_ACCESS, FINDING_WARNING
#define JUNK .kind = FINDING_UNINITIALISED_READ, FINDING_WARNING

static const SceneFault FAULTS[SCENE_COUNT] = {
    [SCENE_spin_for_ever] = {HANG, "no way out"},
    [SCENE_spin_beside_animation] = {HANG, "no way out", NULL, 10},
    [SCENE_wait_for_flag] = {HANG, "would end the loop, because IME is off"},
    [SCENE_wait_for_key] = {HANG, "spins on ready (0x0300"},
    [SCENE_count_while_waiting] = {HANG, "spins"},
    [SCENE_walk_list] = {HANG, "tests the same values"},
    [SCENE_wait_for_line] = {HANG, "spins on VCOUNT"},
    [SCENE_halt] = {HANG, "IE enables no interrupt"},
    [SCENE_sleep] = {HANG, "halts in BIOS Stop"},
    [SCENE_forget_bios_flag] = {HANG, "serves the vblank interrupt, but never sets its BIOS flag", "on_irq"},
    [SCENE_forget_acknowledge] = {HANG, "never acknowledges the vblank interrupt in IF", "on_irq", 1},
    [SCENE_forget_dispstat] = {HANG, "DISPSTAT does not request the vblank", "wait_for_vblank"},
    [SCENE_hog_by_timer] = {HANG, "serving the timer0 interrupt", "serve_timer"},
    [SCENE_wait_in_handler] = {HANG, "runs in an interrupt handler", "wait_for_vblank", 1},
    [SCENE_freeze_with_sound] = {HANG, "no way out", NULL, 11},
    [SCENE_spin_after_work] = {HANG, "no way out", NULL, 5},
    [SCENE_spin_after_polling] = {HANG, "spins"},
    [SCENE_step_over_end] = {HANG, "works for over a minute"},
    [SCENE_spin_beside_keys] = {HANG, "no way out"},
    [SCENE_end_demo] = {HANG, "no way out"},
    [SCENE_idle_for_ever] = {HANG, "never answers the keys again"},
    [SCENE_idle_with_chores] = {HANG, "never answers the keys again", NULL, 10},
    [SCENE_idle_beside_handler] = {HANG, "never answers the keys again", NULL, 10},
    [SCENE_idle_for_flag] = {HANG, "waits frame after frame for loaded (0x0300"},
    [SCENE_idle_for_timer] = {HANG, "waits frame after frame for TM3"},
    [SCENE_idle_in_dead_state] = {HANG, "never answers the keys again", NULL, 10},
    [SCENE_work_without_keys] = {HANG, "never answers the keys again", NULL, 10},
    [SCENE_idle_with_library_keys] = {HANG, "never answers the keys again", NULL, 11},
    [SCENE_idle_after_intro] = {HANG, "never answers the keys again", NULL, 21},
    [SCENE_poll_keys_for_flag] = {HANG, "for loaded (0x0300"},

    [SCENE_fail_assertion] = {PANIC, "__assert_func at game.c:42: \"count < 8\" is false"},
    [SCENE_call_abort] = {PANIC, "called abort"},
    [SCENE_fail_butano_assertion] = {PANIC,
                                     "at bn_vector.h:311: \"index < size()\" is false: Invalid index: 7"},
    [SCENE_fail_agb_assertion] = {PANIC, "at malloc.c:174"},
    [SCENE_panic_in_rust] = {PANIC, "at src/main.rs:9: attempt to divide by zero"},
    [SCENE_fail_own_assertion] = {PANIC, "called check_failed at level.c:77"},
    [SCENE_fail_assertion_with_keys] = {PANIC, "called show_failure at level.c:79"},

    [SCENE_recurse] = {OVERFLOW, "overwrote it from level+0x", "flood_fill"},
    [SCENE_make_big_frame] = {OVERFLOW, "the user stack grew", "unpack_too_much"},
    [SCENE_make_variable_array] = {OVERFLOW, "level+0x"},
    [SCENE_overflow_irq_stack] = {OVERFLOW, "into the user stack, over the frame of main", "format_score", 1},
    [SCENE_nest_bios_calls] = {OVERFLOW, "supervisor stack grew 16 bytes into the IRQ stack",
                               "halt_in_system_mode", 2},
    [SCENE_run_on_other_stacks] = {OVERFLOW, "level+0x", "unpack_too_much"},

    [SCENE_race_for_dma] = {RACE, "DMA3 up when clear_mix used the same channel, in the timer1",
                            "copy_tiles"},
    [SCENE_share_dma] = {RACE, "choose_source"},
    [SCENE_stop_sound_dma] = {RACE, "turned DMA1 off", "stop_sound"},

    [SCENE_store_to_null] = {BAD_STORE, "stored a word to 0x00000008 through a null pointer"},
    [SCENE_load_from_null] = {BAD_LOAD, "loaded a halfword from 0x00000000 through a null pointer"},
    [SCENE_store_to_nowhere] = {BAD_STORE, "0x04000780, where there is no memory"},
    [SCENE_store_misaligned] = {BAD_STORE, "packet+0x2"},
    [SCENE_load_misaligned] = {BAD_LOAD, "packet+0x1"},
    [SCENE_push_misaligned] = {BAD_STORE, "misaligned"},
    [SCENE_store_to_rom] = {BAD_STORE, "HIGH_SCORES+0x4"},
    [SCENE_copy_bytes_to_vram] = {BAD_STORE, "the other byte of the halfword"},
    [SCENE_plot_pixel] = {BAD_STORE, "0x06000064"},
    [SCENE_store_byte_to_oam] = {BAD_STORE, "ignore byte stores"},
    [SCENE_read_write_only] = {BAD_LOAD, "BG0HOFS, which cannot be read"},
    [SCENE_store_word_to_sram] = {BAD_STORE, "8-bit bus"},
    [SCENE_copy_from_rom_by_dma0] = {BAD_LOAD, "had DMA0 copy from"},
    [SCENE_save_by_dma] = {BAD_STORE, "had DMA3 copy to 0x0E000000, but save memory has an 8-bit bus"},

    [SCENE_branch_on_junk] = {JUNK,
                              "0x02030000 has never been written, and scene_branch_on_junk decided a branch"},
    [SCENE_index_by_junk] = {JUNK, "0x02030001 has never been written"},
    [SCENE_scroll_by_junk] = {JUNK, "stored it to BG0HOFS"},
    [SCENE_copy_padding] = {JUNK, "0x02030009 has never been written", NULL, 1},
    [SCENE_set_bit_field] = {JUNK, "decided a branch"},
    [SCENE_measure_string] = {JUNK, "0x02030005", "count_words"},
    [SCENE_copy_junk_by_dma] = {JUNK, "0x0203000A has never been written"},
    [SCENE_copy_junk_word_by_dma] = {JUNK, "0x02030001 has never been written"},
};

#define SCENE_NAME(name) "scene_" #name,
static const char *const NAMES[] = {SCENES(SCENE_NAME)};

typedef struct Take {
    ProgramScene scene;
    bool faulty, bare, plain;
    uint32_t frames, skip, dirty_ram;
} Take;

static const Result *play(Take take) {
    SceneChoice choice = {SCENE_MAGIC, take.scene, take.faulty};
    Gba *gba = planted_console(IMAGE, &choice, sizeof choice,
                               (GbaConfig){.plain = take.plain, .dirty_ram = take.dirty_ram});
    Session *session =
        session_create(gba, planted_symbols(IMAGE, take.bare),
                       &(SessionOptions){.profile.skip = take.skip,
                                         .output = {.exit_on_swi = true, .exit_swi = SCENE_EXIT_SWI}});
    for (uint32_t frame = 0; frame < (take.frames ? take.frames : FRAMES) && !session_ended(session); frame++)
        gba_run_frame(gba);
    return planted_finish(session, gba);
}

static Expected expected_of(ProgramScene scene) {
    const SceneFault *fault = &FAULTS[scene];
    return (Expected){fault->kind,
                      fault->severity,
                      SCENE_FRAME + fault->frames_later,
                      ANY,
                      1,
                      fault->culprit ? fault->culprit : NAMES[scene],
                      fault->words};
}

LOOP_TEST(each_fault_is_found_and_blamed, 0, SCENE_COUNT) {
    const Result *result = play((Take){.scene = _i, .faulty = true});
    expect_finding(result, expected_of(_i));
    if (_i != SCENE_freeze_with_sound)
        expect_kinds(result, 1 << FAULTS[_i].kind | 1 << FINDING_LAG_FRAME);
    if (FAULTS[_i].kind != FINDING_STACK_OVERFLOW)
        ck_assert_int_eq(result->crash.happened, _i == SCENE_stop_sound_dma);
}

LOOP_TEST(each_twin_is_innocent, 0, SCENE_COUNT) {
    for (int bare = 0; bare <= (FAULTS[_i].kind != FINDING_HANG);
         bare++) { // symbols matter to no hang but end_demo
        const Result *result = play((Take){.scene = _i, .bare = bare});
        expect_kinds(result, 1 << FINDING_LAG_FRAME);
        ck_assert(!result->crash.happened);
    }
}

// The stepper would take too long over a hang's two minutes of looking ahead.
LOOP_TEST(the_stepper_and_dirty_ram_give_the_same_verdict, SCENE_fail_assertion, SCENE_COUNT) {
    const Finding *usual = expect_finding(play((Take){.scene = _i, .faulty = true}), expected_of(_i));
    const Finding *plain =
        expect_finding(play((Take){.scene = _i, .faulty = true, .plain = true}), expected_of(_i));
    ck_assert_mem_eq(&usual->moment, &plain->moment, sizeof usual->moment);
    if (_i != SCENE_measure_string) // which then runs on through the junk
        expect_finding(play((Take){.scene = _i, .faulty = true, .dirty_ram = 7}), expected_of(_i));
}

// abort() is known by its name alone, and a frame that only covers variables proves nothing without theirs.
LOOP_TEST(faults_are_found_without_symbols, SCENE_halt, SCENE_COUNT) {
    Expected expected = expected_of(_i);
    expected.culprit = expected.words = NULL;
    if (_i != SCENE_call_abort && (expected.kind != FINDING_STACK_OVERFLOW || _i == SCENE_recurse ||
                                   _i == SCENE_overflow_irq_stack || _i == SCENE_nest_bios_calls))
        expect_finding(play((Take){.scene = _i, .faulty = true, .bare = true}), expected);
}

LOOP_TEST(a_freeze_counts_in_the_last_frames_and_in_skipped_ones, 0, 2) {
    ProgramScene scene = _i ? SCENE_fail_assertion : SCENE_wait_for_flag;
    Expected expected = expected_of(scene);
    expect_only(play((Take){.scene = scene, .faulty = true, .frames = SCENE_FRAME + 4}), expected);
    expected.frame = SCENE_FRAME + 20;
    expect_only(play((Take){.scene = scene, .faulty = true, .skip = expected.frame}), expected);
}

LOOP_TEST(a_rut_is_found_wherever_the_run_ends, SCENE_FRAME + 4, SCENE_FRAME + 16) {
    ProgramScene scene = _i % 2 ? SCENE_idle_for_ever : SCENE_idle_for_flag;
    expect_only(play((Take){.scene = scene, .faulty = true, .frames = _i}), expected_of(scene));
}

TEST(sound_faults_are_blamed_on_the_freeze) {
    const Findings *findings = &play((Take){.scene = SCENE_freeze_with_sound, .faulty = true})->findings;
    ck_assert_uint_gt(findings->count, 1);
    ck_assert_int_eq(findings->list[0].kind, FINDING_HANG);
    for (size_t i = 1; i < findings->count; i++) {
        ck_assert_uint_eq(findings_leader(findings, i), 0);
        ck_assert_ptr_nonnull(strstr(findings->list[i].message, "froze"));
    }
}

TEST(the_free_stack_is_measured_to_the_variables) {
    const StackMargin *idle = play((Take){.scene = SCENE_call_abort})->findings.stacks;
    const StackMargin *deep = play((Take){.scene = SCENE_make_big_frame})->findings.stacks;
    const StackMargin *bare = play((Take){.scene = SCENE_make_big_frame, .bare = true})->findings.stacks;
    const StackMargin *over = play((Take){.scene = SCENE_make_big_frame, .faulty = true})->findings.stacks;
    ck_assert_int_gt(idle[STACK_USER].least_free, 4000);
    ck_assert_int_eq(deep[STACK_USER].least_free - over[STACK_USER].least_free, 7000 - 4000);
    ck_assert_int_lt(over[STACK_USER].least_free, 0);
    ck_assert(!deep[STACK_USER].estimated && bare[STACK_USER].estimated);
    ck_assert_int_eq(bare[STACK_USER].least_free, deep[STACK_USER].least_free);
    ck_assert_int_eq(idle[STACK_SUPERVISOR].least_free, 64 - 16);
}
