// The tape, the monitor and the overlays, without a window.
#include "frontend/run/pilot.h"
#include "frontend/window/stage.h"
#include "frontend/window/view/panels.h"
#include "testsuite/support/random.h"
#include "testsuite/window/rig.h"

enum { HARMLESS_KEYS = KEYS_A | KEYS_B | KEYS_UP | KEYS_DOWN | KEYS_R };

static void do_anything(Playback *playback, uint64_t *seed) {
    unsigned choice = random_below(seed, 20);
    if (choice < 9)
        rig_play(playback, 1 + random_below(seed, 12));
    else if (choice < 12)
        playback_rewind(playback, 1 + random_below(seed, 8));
    else if (choice < 15)
        playback_step_to(playback, gba_time(playback->gba) + 1 + random_below(seed, GBA_FRAME_CYCLES));
    else if (choice < 17)
        expect_success(playback_save_snapshot(playback, "snapshot", &test_error));
    else if (choice < 19)
        ck_assert(playback_load_snapshot(playback, "snapshot", &test_error) == file_exists("snapshot"));
    else
        expect_success(playback_reset(playback, &test_error));
    if (choice >= 12 && choice < 15)
        rig_finish_motion(playback);
}

static uint64_t replayed_hash(const char *save, uint32_t frames) {
    Game game;
    expect_success(
        game_load(&(GameOptions){.rom = "game.elf", .input = "run.keys", .save = save}, &game, &test_error));
    Symbols *symbols = game_symbols(&game, &test_error);
    expect_success(pilot_find_course(&game, symbols, &(PilotOptions){.frames = frames}, &test_error));
    symbols_destroy(symbols);
    Gba *gba = game_start(&game, NULL, &test_error);
    gba_run_until(gba, gba_frame_end(frames - 1));
    uint64_t hash = gba_state_hash(gba);
    gba_destroy(gba);
    game_free(&game);
    return hash;
}

LOOP_TEST(whatever_the_player_does_the_tape_replays_it, 0, 12) {
    uint64_t seed = _i;
    Playback *playback = rig_open(subject);
    for (int turn = 0; turn < 60; turn++) {
        held = random_next(&seed) & HARMLESS_KEYS;
        do_anything(playback, &seed);
    }
    rig_play(playback, 1);
    char *command = kept(playback_write_tape(playback, "run.keys", &test_error));
    ck_assert_uint_eq(
        replayed_hash(strstr(command, "--save") ? "run.keys.sav" : NULL, gba_frame(playback->gba)),
        gba_state_hash(playback->gba));
    rig_close(playback);
}

LOOP_TEST(rewinding_a_healthy_rom_finds_nothing, 0, 6) {
    static const char *const roms[] = {subject,
                                       GUEST_DIR "/demo.elf",
                                       GUEST_DIR "/planted_audio_stale_twin.elf",
                                       GUEST_DIR "/planted_hblank_overrun_twin.elf",
                                       GUEST_DIR "/planted_audio_overread_twin.elf",
                                       GUEST_DIR "/planted_lag_frame_twin.elf"};
    Playback *playback = rig_open(roms[_i]);
    rig_play(playback, 30);
    for (unsigned turn = 1; turn < 8; turn++) {
        playback_rewind(playback, turn);
        rig_play(playback, 20);
        ck_assert_msg(!playback->monitor.cause_count, "%s", playback->monitor.causes[0].message);
    }
    rig_close(playback);
}

TEST(the_live_figures_are_the_profiles) {
    Playback *playback = rig_open(GUEST_DIR "/demo.elf");
    rig_play(playback, 40);
    json_t *report = program_json(gbascope("profile", "game.elf", "--frames", "40", "--json", "-").out);
    const FrameRecord *record = frame_record(&playback->monitor.frames, 39);
    ck_assert_int_eq(record->figures[FIGURE_MIXER], integer_at(report, "per_frame.mixer.39"));
    ck_assert_int_eq(record->figures[FIGURE_IRQ], integer_at(report, "per_frame.irq.39"));
    int painted[ACTIVITY_COUNT] = {0};
    for (size_t i = 0; i < sizeof playback->monitor.raster.cells; i++)
        painted[playback->monitor.raster.cells[i]] += RASTER_CELL_CYCLES;
    ck_assert_double_eq_tol(painted[ACTIVITY_MIXER], record->figures[FIGURE_MIXER], 500);
    ck_assert_double_eq_tol(painted[ACTIVITY_IRQ], record->figures[FIGURE_IRQ], 2000);
    ck_assert_double_eq_tol(painted[ACTIVITY_IDLE], record->figures[FIGURE_IDLE], 2000);
    rig_close(playback);
}

TEST(findings_fold_and_are_rewound_with_the_rest) {
    Playback *playback = rig_open(subject);
    const Monitor *monitor = &playback->monitor;
    rig_play(playback, 10);
    held = KEYS_B;
    rig_play(playback, 6);
    ck_assert_uint_eq(monitor->cause_count, 1);
    ck_assert_uint_eq(monitor->causes[0].count, 5);
    ck_assert(frame_record(&monitor->frames, 11)->has_finding[FINDING_ERROR]);
    held = 0;
    playback_rewind(playback, 8);
    rig_play(playback, 10);
    ck_assert_uint_eq(monitor->cause_count, 0);
    ck_assert(!frame_record(&monitor->frames, 11)->has_finding[FINDING_ERROR]);
    rig_close(playback);
}

// A build writes the ELF file first, and may get no further.
TEST(a_reload_waits_for_a_rom_to_match_its_elf) {
    folder_copy(subject, "game.elf");
    folder_copy(subject_image, "game.gba");
    Playback *playback = rig_open_game((GameOptions){.rom = "game.gba"});
    rig_play(playback, 10);
    ck_assert_int_eq(playback_reload(playback, true, &test_error), RELOAD_SAME);
    folder_copy(subject_with_slow_mixer, "game.elf");
    ck_assert_int_eq(playback_reload(playback, true, &test_error), RELOAD_ELF_DIFFERS);
    ck_assert_int_eq(playback_reload(playback, false, &test_error), RELOAD_SAME);
    Bytes image = folder_read(GUEST_DIR "/subject_slow.gba");
    folder_write("game.gba", image.data, image.size / 2);
    ck_assert_int_eq(playback_reload(playback, true, &test_error), RELOAD_ELF_DIFFERS);
    folder_write("game.gba", image.data, image.size);
    ck_assert_int_eq(playback_reload(playback, true, &test_error), RELOAD_DONE);
    rig_finish_motion(playback);
    ck_assert_uint_eq(gba_frame(playback->gba), 10);
    rig_close(playback);
}

// The sanitizers watch that no drawing leaves the canvas.
TEST(panels_keep_off_the_picture_at_any_size) {
    uint64_t seed = 1;
    held = KEYS_B;
    Playback *playback = rig_open(subject);
    rig_play(playback, 40);
    Canvas canvas = {0};
    Controls controls;
    controls_init(&controls);
    for (int turn = 0; turn < 200; turn++) {
        int limit = turn % 2 ? 1300 : 200;
        canvas_begin(&canvas, 1 + random_below(&seed, limit), 1 + random_below(&seed, limit),
                     1 + (turn > 180));
        Area room = draw_panels(&canvas, turn % 17 & ALL_PANELS,
                                &(Readings){&playback->monitor, gba_time(playback->gba), NULL, true});
        for (int i = 0; i < canvas.layer_count; i++)
            ck_assert(canvas.layers[i].x >= room.width || canvas.layers[i].y >= room.height);
        Area picture = stage_picture_area(room, canvas.unit);
        ck_assert(picture.width % GBA_WIDTH == 0 && picture.height * 3 == picture.width * 2);
        draw_help(&canvas, room, &controls, UINT64_MAX);
        draw_notice(&canvas, room, COLOUR_ERROR,
                    "caf\xC3\xA9 \xE3\x81\x82\x80\xC3 \x1B[0m %s an_extremely_long_word");
    }
    canvas_free(&canvas);
    rig_close(playback);
}
