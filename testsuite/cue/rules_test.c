// Buses, limits, random ranges, curves, position, aligned transitions and namespaces, by the samples that
// come out.
#include "testsuite/support/program.h"
#include "testsuite/support/studio.h"

static int level_after(unsigned frames) {
    studio_run(frames);
    return studio_left(studio_time() - 1);
}

static void expect_drop(const char *name, CueDropReason reason) {
    CueDrop drop;
    ck_assert(cue_take_drop(&drop));
    ck_assert_pstr_eq(drop.name, name);
    ck_assert_int_eq(drop.reason, reason);
}

#define expect_no_drop() ck_assert(!cue_take_drop(&(CueDrop){0}))

static const char mix[] = "buses:\n"
                          "  music: {fader: 80%}\n"
                          "  speech: {ducks: {bus: music, to: 25%, attack: 33ms, release: 67ms}}\n"
                          "  blasts: {ducks: {bus: music, to: 50%, attack: 0, release: 0}}\n"
                          "cues:\n"
                          "  Tune: {media: long.wav, loop: true, bus: music}\n"
                          "  Line: {media: long.wav, bus: speech, fader: 0}\n"
                          "  Boom: {media: long.wav, bus: blasts, fader: 0}\n";

TEST(a_bus_has_a_fader_a_volume_and_a_pause) {
    studio_open(mix);
    ck_assert(cue_set_bus_volume("music", 50));
    CueHandle tune = studio_play("Tune", 1);
    cue_set_bus_fader("music", 20);
    studio_run(1);
    cue_pause_bus("music", true);
    cue_pause(tune, true);
    studio_run(1);
    cue_pause(tune, false);
    studio_play("Tune", 1);
    cue_pause_bus("music", false);
    studio_run(1);
    expect_heard("39x176 10x176 0x352 10x176");
}

LOOP_TEST(ducking_ends_however_the_dialogue_does, 0, 2) {
    studio_open(mix);
    studio_play("Tune", 1);
    CueHandle line = studio_play("Line", 4);
    if (_i == 0)
        cue_stop(line, 0);
    else
        cue_pause(line, true);
    studio_run(6);
    expect_heard("80x352 50x176 20x528 35x176 50x176 65x176 80x352");
    cue_pause(line, false);
    ck_assert_int_eq(level_after(10), _i ? 20 : 80);
    ck_assert_int_eq(level_after(130), 80);
}

TEST(the_deepest_duck_counts_and_holds_cues_that_start_later) {
    studio_open(mix);
    CueHandle boom = studio_play("Boom", 1), first = cue_play("Line"), second = studio_play("Line", 4);
    cue_play("Tune");
    ck_assert_int_eq(level_after(1), 20);
    cue_stop(first, 0);
    ck_assert_int_eq(level_after(6), 20);
    cue_stop(second, 0);
    ck_assert_int_eq(level_after(6), 39);
    cue_stop(boom, 0);
    ck_assert_int_eq(level_after(1), 80);
}

TEST(a_bus_is_shared_with_other_banks_and_the_master_volume_is_the_sheets) {
    studio_open(mix);
    const void *bank = studio_load("master: 50%\nbuses: {music: , voice: {ducks: music}}\n"
                                   "cues: {Shout: {media: long.wav, bus: voice, fader: 0}}");
    studio_play("Tune", 1);
    cue_play("Shout");
    ck_assert_int_eq(level_after(10), 12);
    cue_unload(bank);
    ck_assert_int_eq(level_after(40), 40);
}

TEST(a_limit_stops_the_oldest_or_drops_the_new) {
    studio_open("cues:\n Old: {media: long.wav, fader: 10%, limit: 2}\n"
                " New: {media: long.wav, fader: 10%, limit: 1, at_limit: drop_new}");
    CueHandle first = studio_play("Old", 1), second = studio_play("Old", 1);
    expect_no_drop();
    studio_play("Old", 1);
    ck_assert(!cue_playing(first) && cue_playing(second));
    expect_drop("Old", CUE_DROP_LIMIT);
    ck_assert(studio_play("New", 1) && !cue_play("New"));
    studio_run(1);
    expect_drop("New", CUE_DROP_LIMIT);
    expect_heard("10x176 20x352 30x352");
}

TEST(a_cooldown_counts_from_the_last_call_that_was_heard) {
    studio_open("cues: {Tick: {media: a.wav, cooldown: 67ms}}");
    for (unsigned frame = 0; frame < 9; frame++, studio_run(1))
        ck_assert_int_eq(cue_play("Tick") != 0, frame % 4 == 0);
    expect_drop("Tick", CUE_DROP_COOLDOWN);
}

TEST(sounds_that_lack_or_lose_a_voice_say_so_and_others_do_not) {
    studio_open(
        "cues: {Low: {media: long.wav, fader: 1%}, High: {media: a.wav, priority: 99, random_pitch: 900}}");
    for (int i = 0; i < 20; i++)
        studio_play("High", 4);
    expect_no_drop();
    for (int i = 0; i <= SND_VOICES; i++)
        studio_play("Low", 1);
    expect_drop("Low", CUE_DROP_NO_VOICE);
    studio_play("High", 40);
    expect_drop("Low", CUE_DROP_CUT_SHORT);
    cue_play("Nothing");
    studio_run(200);
    expect_drop(NULL, CUE_DROP_UNKNOWN);
    expect_no_drop();
}

TEST(random_ranges_are_filled_and_not_left) {
    studio_open("cues: {Step: {media: c.wav, random_volume: 50%, random_pitch: [0, 1200]}}");
    int softest = 99, loudest = 0, shortest = 999, longest = 0;
    for (int i = 0; i < 100; i++) {
        uint32_t begin = studio_time();
        studio_play("Step", 2);
        int level = studio_left(begin + 10), length = (int)(studio_find(0, begin + 10) - begin);
        softest = MIN(softest, level), loudest = MAX(loudest, level);
        shortest = MIN(shortest, length), longest = MAX(longest, length);
    }
    ck_assert(softest >= 20 && softest <= 22 && loudest >= 38 && loudest <= 40);
    ck_assert(shortest >= 149 && shortest <= 160 && longest >= 285 && longest <= 302);
}

TEST(a_curve_follows_its_points_and_stays_at_its_ends) {
    studio_open("cues: {Hum: {media: long.wav, curves: {from: global8, to: volume, points: [[0, 20%], [10, "
                "100%], [20, 50%]]}}}");
    static const int inputs[] = {-5, 5, 10, 14, 1000000};
    cue_play("Hum");
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        cue_set_global(8, inputs[i]);
        studio_run(1);
    }
    expect_heard("20x176 60x176 100x176 80x176 50x176");
}

TEST(a_curve_glides_and_can_feed_a_step) {
    studio_open(
        "cues:\n Hum:\n  media: long.wav\n  steps: [start, {callback: Got, arguments: $local5}]\n  curves:\n"
        "  - {from: local4, to: volume, glide: 67ms, points: [[0, 20], [1, 100]]}\n"
        "  - {from: global8, to: mailbox, mailbox: local5, points: [[0, 0], [10, 500]]}");
    cue_set_global(8, 3);
    cue_set_local(studio_play("Hum", 2), 4, 1);
    studio_run(5);
    expect_heard("20x352 39x176 60x176 80x176 100x352");
    ck_assert_str_eq(studio_log(), "Got(150) ");
}

TEST(curves_bring_in_a_songs_layers_and_change_its_tempo) {
    media_mod("song.mod", (MediaMod){"M.K.", 4, 1, {{0, 0, 0, 32, 0}, {0, 0, 3, 16, 0}}});
    studio_open("cues:\n Song:\n  media: song.mod\n  curves:\n"
                "  - {from: global8, to: channel_volume, channels: 4, points: [[0, 0%], [1, 100%]]}\n"
                "  - {from: global8, to: tempo, points: [[0, 100%], [1, 200%]]}");
    CueHandle song = cue_play("Song");
    ck_assert_int_eq(level_after(60), 32);
    ck_assert_int_eq(cue_status(song).position, 8);
    cue_set_global(8, 1);
    ck_assert_int_eq(level_after(60), 48);
    ck_assert_int_eq(cue_status(song).position, 24);
}

TEST(a_position_gives_pan_and_distance) {
    studio_open("cues: {Bee: {media: long.wav, position: {near: 10, far: 110, width: 30}}}");
    cue_set_global(CUE_PAN, 0);
    CueHandle bee = cue_play("Bee");
    cue_set_listener(1000, 1000);
    ck_assert_int_eq(level_after(1), 50);
    cue_set_location(bee, 1000 - 36, 1000 + 48);
    ck_assert_int_eq(level_after(1), 50);
    ck_assert_int_eq(studio_right(studio_time() - 1), 0);
    cue_set_listener(1000 - 36, 1000 - 12);
    ck_assert_int_eq(level_after(1), 25);
    cue_set_location(bee, INT32_MIN, INT32_MAX);
    ck_assert_int_eq(level_after(1), 0);
}

// Beats of 1,051 and 526 samples.
static void shelve_pieces(void) {
    media_wav("slow.wav", (MediaWav){.levels = "10x1051 11x1051 12x1051 13x1052"});
    media_wav("fast.wav", (MediaWav){.levels = "20x526 21x525 22x526 23x525"});
}

#define SLOW " A: {music: true, media: {file: slow.wav, tempo: 600, markers: {200ms: turn}}}\n"
#define FAST(transition)                                                                         \
    " B: {music: true, media: {file: fast.wav, tempo: 1000, markers: {50ms: in, 150ms: turn}}, " \
    "transition: " transition "}"

static const struct {
    const char *sheet, *heard;
} entries[] = {
    {"cues:\n" SLOW FAST("{enter: marker}"), "10x1051 11x1051 23x525 20x526 21x525 22"},
    {"cues:\n" SLOW FAST("{marker: turn, entry_marker: in}"), "10x1051 11x1051 21x525 22x526 23x525 20"},
    {"cues:\n" SLOW FAST("{enter: same_position}"), "10x1051 21x420 22x526 23x525 20x526 21x525 22"},
};

LOOP_TEST(a_transition_enters_at_a_marker_or_the_same_beat_and_loops_whole, 0, COUNT_OF(entries)) {
    shelve_pieces();
    studio_open(entries[_i].sheet);
    studio_play("A", 1);
    CueHandle next = studio_play("B", 1);
    ck_assert_int_ne(cue_status(next).awaits, 0);
    studio_run(19);
    expect_heard(entries[_i].heard);
}

TEST(a_song_enters_at_the_same_row_and_speed) {
    media_mod("slow.mod", (MediaMod){"M.K.", 4, 2, {{0, 0, 0, 32, 0}}});
    media_mod("fast.mod", (MediaMod){"M.K.", 4, 1, {{0, 0, 0, 16, 0xF03}}});
    studio_open("cues:\n A: {music: true, media: slow.mod}\n"
                " B: {music: true, media: fast.mod, transition: {enter: same_position, match_tempo: true, "
                "crossfade: 5s}}");
    CueHandle slow = studio_play("A", 500), fast = studio_play("B", 30);
    for (int i = 0; i < 8; i++, studio_run(30))
        ck_assert_int_eq(cue_status(fast).position, cue_status(slow).position - 64);
}

LOOP_TEST(a_sheets_loop_follows_an_introduction, 0, 2) {
    media_wav("own.wav", (MediaWav){.levels = "10x526 20x525 30x526", .loop_start = 0, .loop_end = 1577});
    studio_open(_i ? "cues: {A: {media: {file: own.wav, loop_from: 50ms, loop_to: 100ms}}}"
                   : "cues: {A: {media: {file: own.wav, loop_from: 50ms}}}");
    studio_play("A", 14);
    expect_heard(_i ? "10x526 20" : "10x526 20x525 30x526 20x525 30");
}

TEST(a_song_goes_round_the_sheets_loop) {
    media_mod(
        "song.mod",
        (MediaMod){"M.K.", 4, 1, {{0, 0, 0, 8, 0}, {0, 1, 0, 16, 0}, {0, 2, 0, 24, 0}, {0, 3, 0, 32, 0}}});
    studio_open("cues: {A: {media: {file: song.mod, loop_from: '0:1', loop_to: '0:3'}}}");
    studio_play("A", 34);
    expect_heard("8x1261 16x1261 24x1261 16x1261 24");
}

TEST(namespaces_keep_equal_names_apart) {
    studio_open("namespace: cave\nexternal: wood.Drip\ncues: {Drip: a.wav, Both: {steps: [{cue: Drip}, {cue: "
                "wood.Drip}]}}");
    studio_load("namespace: wood\ncues: {Drip: b.wav}");
    ck_assert(!cue_play("Drip"));
    studio_play("cave.Both", 2);
    expect_heard("30x300 0");
}

// Under the sanitizers this shows that no value of a rule can lead the engine astray.
TEST(rules_that_are_damaged_are_refused_or_harmless) {
    shelve_pieces();
    studio_open("cues:\n" SLOW);
    Bytes whole = media_pack("buses: {a: {ducks: b}, b: }\ncues:\n B:\n  media: {file: fast.wav, tempo: "
                             "1000, loop_from: 9ms}\n"
                             "  bus: a\n  cooldown: 1ms\n  position: {far: 9}\n  transition: {enter: "
                             "same_position, start: now}\n"
                             "  curves: {from: pitch, to: pan, glide: 1s, points: [[0, 0], [9, 9]]}")
                      ->bank;
    const Cue *cue = snd_follow(&bank_find(bank_directory(whole.data), BANK_CUE, "B")->item);
    size_t first = (const uint8_t *)cue_rules(cue) - whole.data, accepted = 0;
    cue_play("A");
    for (size_t i = 0; i < 2 * (sizeof(CueRules) + sizeof(CueDuck) + sizeof(CueCurve)); i++) {
        Bytes bank = bytes_copy(whole.data, whole.size);
        bank.data[first + i / 2] ^= i % 2 ? 0x80 : 0xFF;
        accepted += cue_load(bank.data, bank.size) == BANK_OK;
        CueHandle call = cue_play("B");
        cue_set_location(call, -40000, 5);
        cue_set_local(call, CUE_PITCH, 5);
        studio_run(2);
        cue_unload(bank.data);
        bytes_free(&bank);
    }
    ck_assert(accepted > sizeof(CueRules) && cue_next("A", 0));
}

static const char *const mistakes[][2] = {
    {"cues: {A: {media: a.wav, bus: fx}}", "there is no bus 'fx'"},
    {"buses: {fx: {ducks: fx}}", "cannot duck itself"},
    {"cues: {A: {media: a.wav, at_limit: drop_new}}", "'limit' is missing"},
    {"cues: {A: {media: a.wav, random_pitch: [5, -5]}}", "the lowest must come first"},
    {"cues: {A: {media: a.wav, position: {near: 9, far: 9}}}", "'far' must be more than 'near'"},
    {"cues: {A: {media: a.wav, curves: {from: pan, to: pitch, points: [[1, 0], [1, 5]]}}}",
     "more than the one before"},
    {"cues: {A: {media: a.wav, curves: {from: pan, to: pan, channels: 1, points: []}}}",
     "goes only with 'to: channel_volume'"},
    {"cues: {A: {media: a.wav, curves: {from: pan, to: mailbox, mailbox: global8, points: []}}}",
     "only a local mailbox"},
    {"cues: {A: {media: a.wav, transition: {entry_marker: x}}}", "has a marker named 'x'"},
    {"cues: {A: {media: {file: a.wav, loop_from: 9ms, loop_to: 9ms}}}", "must end after it begins"},
};

LOOP_TEST(a_mistake_names_its_cause, 0, COUNT_OF(mistakes)) {
    media_wav("a.wav", (MediaWav){.levels = "10x300"});
    media_put_text("bad.yml", mistakes[_i][0]);
    expect_text(media_refusal("bad.yml"), mistakes[_i][1]);
}
