// Every release opens the snapshots of those before it. For each SNAPSHOT_VERSION, formats/ has a snapshot
// and a listing of the state's layout. When the layout changes:
//
// 1. Raise SNAPSHOT_VERSION, unless that version has never been released or only names have changed.
// 2. Run `WRITE_FORMAT=1 build/test/tests/window_format_test`, which writes that version's two files.
#include "frontend/load/snapshot_file.h"
#include "testsuite/window/layout.h"
#include "testsuite/window/rig.h"

enum { FRAMES_BEFORE = 15, FRAMES_AFTER = 10 };

static const char *format_path(unsigned version, const char *extension) {
    return kept_format(SOURCE_DIR "/testsuite/window/formats/%u.%s", version, extension);
}

TEST(the_layout_is_that_of_its_version) {
    char *layout = kept(layout_list());
    if (getenv("WRITE_FORMAT"))
        folder_write_text(format_path(SNAPSHOT_VERSION, "layout"), layout);
    const char *now = layout, *was = folder_read_text(format_path(SNAPSHOT_VERSION, "layout"));
    for (size_t line; *now && !strncmp(now, was, line = strcspn(now, "\n") + 1); was += line)
        now += line;
    ck_assert_msg(!*now,
                  "the saved state has \"%.*s\" where version %d had \"%.*s\"; see the top of this file",
                  (int)strcspn(now, "\n"), now, SNAPSHOT_VERSION, (int)strcspn(was, "\n"), was);
}

// The BIOS is a blank one, since a change to the built-in one would have every snapshot replayed.
static Playback *open_painter(void) {
    static const uint8_t bios[GBA_BIOS_SIZE];
    folder_write("bios.bin", bios, sizeof bios);
    folder_copy(GUEST_DIR "/painter.gba", "game.gba");
    return rig_open_game((GameOptions){.rom = "game.gba", .bios = "bios.bin"});
}

static Playback *play_to_the_snapshot(void) {
    static const uint8_t save[32 << 10] = {77, 5};
    folder_write("game.sav", save, sizeof save);
    held = KEYS_A;
    Playback *playback = open_painter();
    rig_play(playback, FRAMES_BEFORE);
    held = KEYS_UP;
    rig_play(playback, FRAMES_BEFORE);
    return playback;
}

LOOP_TEST(each_versions_snapshot_plays_on_as_the_run_did, 1, SNAPSHOT_VERSION + 1) {
    Playback *straight = play_to_the_snapshot();
    if (getenv("WRITE_FORMAT") && _i == SNAPSHOT_VERSION)
        expect_success(playback_save_snapshot(straight, format_path(_i, "snapshot"), &test_error));
    expect_success(save_keeper_flush(&straight->saves, &test_error));
    Playback *loaded = open_painter();
    expect_success(playback_load_snapshot(loaded, format_path(_i, "snapshot"), &test_error));
    ck_assert_int_eq(playback_is_replaying(loaded), _i < SNAPSHOT_VERSION);
    rig_finish_motion(loaded);
    ck_assert(!loaded->strayed);
    rig_play(straight, FRAMES_AFTER);
    rig_play(loaded, FRAMES_AFTER);
    const uint16_t *picture = playback_picture(loaded);
    ck_assert_uint_ne(picture[GBA_WIDTH * (2 * FRAMES_BEFORE + FRAMES_AFTER / 2)], 0);
    ck_assert(!memcmp(picture, playback_picture(straight), sizeof loaded->still));
    ck_assert_uint_eq(gba_peek(loaded->gba, GBA_SAVE + 1, 1), gba_peek(straight->gba, GBA_SAVE + 1, 1));
    rig_close(straight);
    rig_close(loaded);
}
