// Song players: time, control, borrowed voices, and each effect against libopenmpt.
#include "testsuite/engine/comparison.h"
#include "testsuite/engine/rig.h"
#include "testsuite/support/program.h"

#include <math.h>

static const double hertz = 16777216.0 / 532;

typedef struct RowLog {
    Snd *snd;
    unsigned count;
    SndRow rows[2048];
    uint32_t times[2048];
} RowLog;

static void log_row(void *context, unsigned player, SndRow row) {
    RowLog *log = context;
    (void)player;
    ck_assert_uint_lt(log->count, 2048);
    log->rows[log->count] = row;
    log->times[log->count++] = snd_now(log->snd);
}

static Snd *play(const char *cells, SndSongOptions options, RowLog *log) {
    Snd *snd = rig_create();
    if (log) {
        log->snd = snd;
        options.on_row = log_row;
        options.context = log;
    }
    snd_song_play(snd, 0, rig_song("M.K.", cells), &options);
    return snd;
}

TEST(ticks_never_drift) {
    static RowLog log;
    rig_render(play("0.0: 0 0 F83", (SndSongOptions){0}, &log), 12000);
    ck_assert_uint_gt(log.count, 1700);
    for (unsigned row = 1; row < log.count; row++)
        ck_assert_double_eq_tol(log.times[row], hertz * 2.5 * (1 / 125.0 + (6 * row - 1) / 131.0), 1.3);
}

TEST(a_long_sample_keeps_time_with_the_song) {
    const int8_t *left = rig_render(play("0.0: 428 4 0, 127.0: 0 0 0", (SndSongOptions){0}, NULL), 800).left;
    size_t end = 0;
    while (left[end])
        end++;
    ck_assert_double_eq_tol(end, RIG_LONG_LENGTH * hertz * 428 / 3546895, 1.01);
}

TEST(a_song_ends_or_wraps_where_it_jumps_back) {
    static RowLog looped, once;
    const char *cells = "0.0: 428 3 0, 2.1: 0 0 D00, 65.1: 0 0 B00";
    ck_assert_int_eq(rig_level(play(cells, (SndSongOptions){0}, &looped), 80), 64);
    ck_assert_int_eq(rig_level(play(cells, (SndSongOptions){.once = true}, &once), 80), 0);
    for (unsigned i = 0; i < looped.count; i++)
        ck_assert(looped.rows[i].wrapped == (i && i % 5 == 0) && !looped.rows[i].ended);
    ck_assert(looped.count > 10 && once.count == 6 && once.rows[5].ended && !snd_song_playing(once.snd, 0));
}

TEST(a_song_begun_in_the_middle_has_its_speed_and_tempo) {
    static RowLog log;
    const char *cells = "3.0: 0 0 F02, 9.2: 0 0 F40, 70.1: 0 0 F03, 90.1: 0 0 F09";
    rig_render(play(cells, (SndSongOptions){.order = 1, .row = 10}, &log), 20);
    ck_assert(log.rows[0].order == 1 && log.rows[0].row == 10);
    ck_assert_uint_eq(snd_song_row(log.snd, 0).row, log.rows[log.count - 1].row);
    ck_assert_double_eq_tol(log.times[1], 3 * hertz * 2.5 / 64, 1);
}

static const char melody[] =
    "0.0: 428 1 0, 1.0: 0 0 F03, 2.0: 0 0 104, 3.0: 0 0 A02, 4.0: 320 2 0, 6.0: 0 0 F04,"
    "14.0: 214 1 0, 0.1: 285 1 0, 8.1: 254 1 0";

TEST(a_pause_loses_nothing) {
    Snd *steady = play(melody, (SndSongOptions){0}, NULL), *paused = play(melody, (SndSongOptions){0}, NULL);
    rig_render(steady, 11);
    rig_render(paused, 11);
    snd_song_pause(paused, 0, true);
    ck_assert_int_eq(rig_level(paused, 7), 0);
    snd_song_pause(paused, 0, false);
    ck_assert_mem_eq(rig_render(paused, 60).left, rig_render(steady, 60).left, 60 * RIG_FRAME);
}

// The borrowed channel has speed changes, slides and a note in the meantime.
TEST(a_borrowed_voice_resumes_as_if_never_taken) {
    Snd *whole = play(melody, (SndSongOptions){0}, NULL), *robbed = play(melody, (SndSongOptions){0}, NULL);
    rig_render(whole, 2);
    rig_render(robbed, 2);
    SndEffect effect = rig_effect(rig_steady(33, 30));
    effect.voice = 0;
    effect.pitch += 10;
    snd_play(robbed, &effect);
    RigSound expected = rig_render(whole, 90), heard = rig_render(robbed, 90);
    for (unsigned time = 0; time < 29 * RIG_FRAME; time++)
        ck_assert_int_eq(heard.left[time], 33);
    ck_assert_mem_eq(heard.right, expected.right, 90 * RIG_FRAME);
    ck_assert_mem_eq(heard.left + 30 * RIG_FRAME, expected.left + 30 * RIG_FRAME, 60 * RIG_FRAME);
    ck_assert_int_eq(snd_meter(robbed, 0).use, SND_USE_SONG);
}

TEST(two_songs_have_their_own_volume_and_pan) {
    Snd *snd = rig_create();
    const SndSong *song = rig_song("8CHN", "0.4: 428 3 0, 0.5: 428 3 C20");
    snd_song_play(snd, 0, song, NULL);
    snd_song_play(snd, 1, song, NULL);
    snd_song_set_volume(snd, 0, SND_FULL_VOLUME / 4);
    snd_song_set_pan(snd, 1, SND_RIGHT);
    RigSound sound = rig_render(snd, 1);
    ck_assert(sound.left[9] == 16 && sound.right[9] == 8 + 32);
    snd_song_stop(snd, 1);
    sound = rig_render(snd, 1);
    ck_assert(sound.left[0] == 16 && sound.right[0] == 8);
    ck_assert_int_eq(snd_meter(snd, SND_VOICES - 1).use, SND_USE_FREE);
}

TEST(pan_effects_work_except_on_an_amiga) {
    const char *cells = "0.0: 428 3 8C0, 1.0: 0 0 E8F";
    Snd *snd = rig_create();
    snd_song_play(snd, 0, rig_song("6CHN", cells), NULL);
    ck_assert_int_eq(rig_level(snd, 1), 16);
    ck_assert_int_eq(rig_level(snd, 9), 0);
    ck_assert_int_eq(rig_level(play(cells, (SndSongOptions){0}, NULL), 10), 64);
}

TEST(a_song_can_be_transposed) {
    Snd *up = play("0.0: 428 1 0", (SndSongOptions){0}, NULL),
        *high = play("0.0: 214 1 0", (SndSongOptions){0}, NULL);
    snd_song_set_pitch(up, 0, 2 * SND_NORMAL_PITCH);
    ck_assert_mem_eq(rig_render(up, 1).left, rig_render(high, 1).left, RIG_FRAME);
}

// The instrument is a steady 64, and its inverse is -65.
LOOP_TEST(a_loop_is_inverted_in_the_players_memory_if_it_has_room, 0, 3) {
    static const size_t sizes[] = {0, 100, 4096};
    static uint8_t memory[4096 + 1];
    const SndSong *song = rig_song("M.K.", "0.0: 428 3 EFF, 1.0: 0 0 EF0, 4.1: 428 3 0");
    const SndSample *sample = snd_follow(&song->instruments[RIG_LEVEL - 1].sample);
    Snd *snd = rig_create();
    snd_song_set_memory(snd, 0, memory + 1, sizes[_i]);
    for (unsigned pass = 0; pass < 2; pass++) {
        snd_song_play(snd, 0, song, NULL);
        rig_render(snd, 40);
        RigSound sound = rig_render(snd, 20);
        unsigned left = 0, right = 0;
        for (unsigned time = 0; time < 20 * RIG_FRAME; time++) {
            left += sound.left[time] == -65;
            right += sound.right[time] == -65;
        }
        double share = _i == 2 ? 6.0 / sample->loop_length : 0; // a step on each tick of one row
        ck_assert_double_eq_tol(left, share * 20 * RIG_FRAME, 24);
        ck_assert_double_eq_tol(right, share * 20 * RIG_FRAME, 24);
    }
}

TEST(a_sample_without_a_loop_is_swapped_in_only_after_a_loop) {
    ck_assert_int_eq(rig_level(play("0.0: 428 1 0, 1.0: 0 4 0", (SndSongOptions){0}, NULL), 100), 64);
    ck_assert_int_eq(rig_level(play("0.0: 428 2 0, 1.0: 0 4 0", (SndSongOptions){0}, NULL), 100), 0);
    ck_assert_int_eq(rig_level(play("0.0: 428 3 0, 1.0: 0 2 0", (SndSongOptions){0}, NULL), 100), 0);
}

static const char *const effects[] = {
    "0.0: 428 1 047, 1.0: 0 0 047, 2.0: 0 0 0C5, 3.0: 0 0 0C5, 4.0: 254 5 037, 5.0: 0 0 037",
    "0.0: 428 1 110, 1.0: 0 0 130, 2.0: 0 0 1FF, 4.0: 0 0 220, 5.0: 0 0 2FF",
    "0.0: 428 1 0, 1.0: 214 0 308, 2.0: 0 0 300, 3.0: 0 0 504, 4.0: 570 1 320, 5.0: 0 0 300",
    "0.0: 214 1 42F, 1.0: 0 0 400, 2.0: 0 0 603, 3.0: 0 0 E42, 4.0: 214 1 42F, 5.0: 0 0 400, 6.0: 0 0 400",
    "0.0: 214 1 C20, 1.0: 0 0 728, 2.0: 0 0 700, 3.0: 0 0 700, 4.0: 0 0 E72, 5.0: 214 0 716, 6.0: 0 0 700",
    "0.0: 428 2 908, 2.0: 428 2 900, 4.0: 428 2 0, 6.0: 428 2 910",
    "0.0: 428 1 A08, 1.0: 0 0 A30, 2.0: 0 0 C10, 3.0: 0 0 EAF, 4.0: 0 0 EAF, 5.0: 0 0 EBF, 6.0: 0 0 EC3",
    "0.0: 214 1 E1F, 1.0: 0 0 E1F, 2.0: 0 0 E1F, 4.0: 0 0 E2F, 5.0: 0 0 E2F",
    "0.0: 143 5 0, 2.0: 143 5 E58, 4.0: 143 1 E57",
    "0.0: 428 2 E93, 2.0: 320 2 ED3, 4.0: 428 1 ED5, 5.0: 0 0 EC0",
    "0.0: 428 1 E60, 1.0: 320 1 E62, 2.0: 254 1 EE2, 2.1: 428 1 A02",
    "0.0: 428 1 EA1, 3.0: 214 1 D12, 76.0: 190 1 0, 78.1: 0 0 B00",
    "0.0: 428 1 E31, 1.0: 214 0 302, 2.0: 0 0 300, 3.0: 0 0 300, 4.0: 0 0 300, 5.0: 0 0 3FF",
    "0.0: 428 1 EFF, 1.0: 0 0 EF0, 4.0: 0 0 EFD, 5.0: 0 0 EF0",
    "0.0: 428 1 F03, 1.0: 320 1 F50, 2.0: 254 1 FF0, 3.0: 214 1 F1F, 4.0: 190 1 F01",
};

// Each as ProTracker plays it, and then as other trackers do.
LOOP_TEST(effects_agree_with_libopenmpt, 0, 2 * COUNT_OF(effects)) {
    char cells[256];
    snprintf(cells, sizeof cells, "%s, 8.3: 0 0 B00", effects[_i / 2]);
    Comparison comparison;
    expect_success(
        comparison_run("song.mod", rig_module(_i % 2 ? "6CHN" : "M.K.", cells), &comparison, &test_error));
    ck_assert_uint_gt(comparison.peer.windows, 10);
    ck_assert_msg(comparison_passes(&comparison), "%s: same rows %d, time %g, %g cents, %g agree", cells,
                  comparison.same_rows, comparison.time_error, comparison.peer.cents,
                  comparison.peer.agreeing);
}

TEST(the_demo_tune_agrees_with_libopenmpt) {
    Bytes file = folder_read(SOURCE_DIR "/engine/demo/media/jingle.mod");
    Comparison comparison;
    ck_assert(comparison_run("jingle.mod", file, &comparison, &test_error) && comparison_passes(&comparison));
}
