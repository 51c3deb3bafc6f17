// XM and IT modules: against libopenmpt, under the game's control, and sharing voices.
#include "base/system/signals.h"
#include "engine/parts.h"
#include "testsuite/engine/comparison.h"
#include "testsuite/engine/fixture.h"
#include "testsuite/engine/module.h"
#include "testsuite/support/program.h"
#include "testsuite/support/random.h"
#include "testsuite/support/studio.h"

#include <math.h>
#include <signal.h>

enum { ROW_SAMPLES = 3784 }; // at the usual speed and tempo

static Bytes bank_of(Bytes module) {
    Bytes bank = rig_pack("song.xm", module)->bank;
    ck_assert_int_eq(bank_check(bank.data, bank.size), BANK_OK);
    return bank;
}

static const SndSong *song_of(Bytes module) {
    return snd_bank_first_song(bank_of(module).data);
}

static const struct {
    Bytes (*make)(unsigned channels, unsigned rows, const char *cells);
    const char *cells;
} songs[] = {
    // An envelope.
    {module_xm, "0.0: 61 3 0 0, 6.0: 97 0 0 0, 12.0: 68 3 30 820, 14.0: 97 0 0 0"},
    // A ping-pong loop, with the instrument's vibrato.
    {module_xm, "0.0: 68 4 0 0"},
    // Arpeggio, portamento, vibrato and a slide.
    {module_xm, "0.0: 61 2 0 047, 4.0: 73 0 0 308, 5.0: 0 0 0 300, 8.0: 0 0 0 488, 9.0: 0 0 0 A02"},
    // An offset, retriggers and a delay.
    {module_xm, "0.0: 49 5 0 0, 4.0: 49 5 0 906, 8.0: 49 5 0 E93, 12.1: 54 5 0 ED3"},
    // A sample that is resampled for each of its pitches.
    {module_xm, "0.1: 49 2 20 0, 0.0: 85 5 0 0, 2.0: 88 5 0 904, 4.0: 85 5 0 908, 6.0: 88 5 0 0"},
    // Speed, tempo, a pattern loop and a break.
    {module_xm,
     "0.0: 61 2 0 F03, 2.1: 0 0 0 E60, 3.0: 66 2 0 F90, 4.1: 0 0 0 E62, 8.1: 0 0 0 D05, 24.0: 58 3 0 0"},
    // Notes that ring on.
    {module_it, "0.0: 61 3 FF 0, 2.0: 65 3 FF 0, 4.0: 68 3 FF 0, 6.0: 72 3 20 0, 7.0: 75 3 FF 0"},
    // A sustain loop.
    {module_it, "0.0: 49 5 FF 0, 8.0: 97 0 FF 0"},
    // Tempo slides.
    {module_it, "0.0: 68 4 FF 0, 4.0: 0 0 0 1402, 5.0: 0 0 0 1412, 8.0: 0 0 0 504"},
};

static void expect_likeness(Bytes module) {
    Comparison comparison;
    expect_success(comparison_run("song", module, &comparison, &test_error));
    ck_assert_uint_gt(comparison.peer.windows, 15);
    ck_assert_msg(comparison_passes(&comparison), "rows %d, time %f, %.1f cents, %.2f alike",
                  comparison.same_rows, comparison.time_error, comparison.peer.cents,
                  comparison.peer.agreeing);
}

LOOP_TEST(a_module_sounds_as_libopenmpt_plays_it, 0, COUNT_OF(songs)) {
    expect_likeness(songs[_i].make(2, 16, songs[_i].cells));
}

// Where a made module is changed.
enum {
    XM_TRACKER = 38,
    XM_FLAGS = 74,
    XM_PLUCK_FADE = 336 + 9 + 2 * 16 * 5 + 2 * 367 + 239,
};
enum { IT_TRACKER = 40, IT_FLAGS = 44 };

static const struct {
    Bytes (*make)(unsigned channels, unsigned rows, const char *cells);
    size_t offset;
    const char *bytes, *ending, *cells;
} dialects[] = {
    // A fade begins on the very tick on which the key is let go.
    {module_xm, XM_PLUCK_FADE, "\xFF\x7F", "",
     "0.1: 0 0 0 F02, 1.1: 0 0 0 F20, 0.0: 61 3 0 0, 3.0: 97 0 0 0, 5.0: 61 3 0 0, 8.0: 97 0 0 0, 10.0: 61 3 "
     "0 0,"
     "13.0: 97 0 0 0"},
    // E8F is at the far right.
    {module_xm, 0, "E", "", "0.0: 61 2 0 E8F, 8.0: 61 2 0 E80"},
    // Without linear slides, a high note's period is a whole number.
    {module_xm, XM_FLAGS, "\2", "", "0.0: 93 2 0 0"},
    // MadTracker plays an arpeggio upwards, and pans as the others do.
    {module_xm, XM_TRACKER, "MadTracker 2.0\1", "",
     "0.1: 0 0 0 F20, 0.0: 61 2 C0 047, 1.0: 0 0 0 047, 2.0: 0 0 C8 0"},
    // In an early OpenMPT, the start of a pattern loop does not carry over into the next pattern.
    {module_xm, 0, "E", "STPM", "0.0: 61 2 0 0, 4.1: 0 0 0 E60, 5.1: 0 0 0 E61, 16.0: 65 2 0 0"},
    // ModPlug gives a high note of an IT file a whole period too.
    {module_it, IT_TRACKER, "\x17\2\1\2", "", "0.0: 94 2 FF 0"},
    // Slides up and down again go flat in Impulse Tracker.
    {module_it, IT_FLAGS, "\5", "",
     "0.1: 0 0 0 1FF, 1.1: 0 0 0 140, 0.0: 49 2 FF 501, 1.0: 0 0 0 601, 2.0: 0 0 0 601, 3.0: 0 0 0 601, 4.0: "
     "0 0 0 601"},
};

LOOP_TEST(each_trackers_ways_are_followed, 0, COUNT_OF(dialects)) {
    Bytes made = dialects[_i].make(2, 16, dialects[_i].cells);
    size_t extra = strlen(dialects[_i].ending);
    Bytes module = {kept(memory_allocate(made.size + extra, 1)), made.size + extra};
    memcpy(module.data, made.data, made.size);
    memcpy(module.data + made.size, dialects[_i].ending, extra);
    for (size_t i = 0; dialects[_i].bytes[i]; i++) // a 1 stands for a zero
        module.data[dialects[_i].offset + i] = dialects[_i].bytes[i] == 1 ? 0 : dialects[_i].bytes[i];
    expect_likeness(module);
}

// The last of the samples becomes ModPlug's kind: a table of steps, and then a digit for each frame.
TEST(a_sample_that_modplug_compressed_is_expanded) {
    enum { HEADER_SIZE = 80, FLAGS = 0x12, FORMAT = 0x2E, FRAMES = 4000 };
    Bytes module = module_it(2, 16, "0.0: 49 5 FF 0, 8.0: 54 5 FF 0");
    size_t header = module.size;
    while (!bytes_hold(module, header, "IMPS"))
        header--;
    uint8_t *steps = module.data + header + HEADER_SIZE;
    module.data[header + FLAGS] = 1;
    module.data[header + FORMAT] = 0xFF;
    steps[3] = 10;
    steps[12] = (uint8_t)-10;
    for (int i = 0; i < FRAMES / 2; i++)
        steps[16 + i] = (i + 2) % 8 < 4 ? 0x33 : 0xCC;
    expect_likeness(module);
}

static void crash_if(void *wanted) {
    if (*(bool *)wanted)
        raise(SIGSEGV);
    *(bool *)wanted = true;
}

// The packer tries libxmp on each module in this way.
TEST(a_trial_tells_of_a_crash_and_changes_nothing) {
    bool crashes = false;
    ck_assert(!signals_would_crash(crash_if, &crashes) && !crashes);
#ifndef _WIN32
    ck_assert(signals_would_crash(crash_if, &(bool){true}));
#endif
}

TEST(an_s3m_sounds_as_libopenmpt_plays_it) {
    expect_likeness(
        module_s3m(2, "0.0: 80 2 0 0, 4.0: 0 0 0 604, 5.1: 49 5 0 F04, 8.0: 68 2 0 708, 15.0: 0 0 0 300"));
}

// So many notes that tracks call one another, at every depth.
static Bytes random_module(uint64_t seed, unsigned channels) {
    TextBuilder text;
    FILE *stream = text_begin(&text);
    for (unsigned row = 0; row < 128; row++)
        for (unsigned channel = 0; channel < channels; channel++)
            if (!random_below(&seed, 4))
                fprintf(stream, "%u.%u: %u %u 0 %X,", row, channel,
                        49 + 3 * channel + (unsigned)random_below(&seed, 2),
                        (unsigned[]){MODULE_PLUCK, MODULE_DRUM}[random_below(&seed, 2)],
                        (unsigned[]){0, 0x037, 0xA01, 0x444}[random_below(&seed, 4)]);
    return module_xm(channels, 32, kept(text_end(&text)));
}

LOOP_TEST(a_random_module_sounds_as_libopenmpt_plays_it, 0, 2) {
    Comparison comparison;
    expect_success(comparison_run("song", random_module(_i, 4 + 6 * _i), &comparison, &test_error));
    ck_assert_msg(comparison_passes(&comparison), "%.1f cents, %.2f alike", comparison.peer.cents,
                  comparison.peer.agreeing);
}

TEST(a_song_fills_the_output_and_does_not_clip) {
    snd_song_play(snd, 0, song_of(random_module(1, 12)), NULL);
    RigSound sound = rig_render(snd, 920);
    int peak = 0, clipped = 0;
    for (int i = 0; i < 920 * RIG_FRAME; i++) {
        peak = MAX(peak, abs(sound.left[i]));
        clipped += abs(sound.left[i]) >= INT8_MAX;
    }
    ck_assert(peak > 112 && clipped < 20);
}

TEST(a_song_plays_on_the_console_with_no_finding) {
    Bytes module = random_module(2, 16);
    folder_write("song.xm", module.data, module.size);
    expect_status(gbascope("pack", "song.xm", "--rom", "song.gba"), 0);
    const char *text =
        expect_status(gbascope("profile", "song.gba", "--frames", "300", "--json", "-"), 0).out;
    json_t *report = program_json(text);
    ck_assert_msg(!json_array_size(json_at(report, "findings")), "%.900s", strstr(text, "\"findings\""));
    ck_assert_double_gt(json_number_value(json_at(report, "levels.peak_db")), -6);
}

TEST(patterns_that_come_again_take_almost_no_room) {
    char cells[2048] = "";
    size_t sizes[2];
    for (unsigned row = 0; row < 20 * 32; row += 32) {
        sprintf(cells + strlen(cells), "%u.0: 61 3 0 488, %u.0: 97 0 0 0, %u.1: 49 5 0 A01, %u.1: 97 0 0 0,",
                row, row + 8, row + 16, row + 20);
        sizes[row != 0] = bank_of(module_xm(2, 32, cells)).size;
    }
    ck_assert_uint_le(sizes[1] - sizes[0], 20 * sizeof(SndSegment) + 32);
}

// A steady level on the left that says which row it is on: 64 at first, 32 from 1:0 and 16 from 1:8.
static const SndSong *stairs(bool baked) {
    if (baked)
        return song_of(
            module_xm(2, 64, "0.0: 49 1 0 800, 64.0: 49 1 30 800, 68.1: 0 0 0 F03, 72.0: 49 1 20 800"));
    return rig_song("M.K.", "0.0: 428 3 0, 64.0: 428 3 C20, 68.1: 0 0 F03, 72.0: 428 3 C10");
}

static int full_level(const SndSong *song) {
    Snd *other = rig_create();
    snd_song_play(other, 0, song, NULL);
    return rig_level(other, 1);
}

LOOP_TEST(a_jump_takes_up_the_speed_and_keeps_the_settings, 0, 2) {
    snd_song_play(snd, 0, stairs(_i), NULL);
    snd_song_set_volume(snd, 0, SND_FULL_VOLUME / 2);
    rig_render(snd, 2);
    snd_song_set_position(snd, 0, 1, 6);
    const int8_t *left = rig_render(snd, 10).left;
    ck_assert_int_eq(left[ROW_SAMPLES - 2], 0);
    ck_assert_double_eq_tol(left[ROW_SAMPLES + 2], full_level(stairs(_i)) / 8.0, 1);
    ck_assert(snd_song_row(snd, 0).order == 1 && snd_song_row(snd, 0).row == 8);
}

LOOP_TEST(tempo_and_pitch_are_set_apart, 0, 2) {
    snd_song_play(snd, 0,
                  _i ? song_of(module_xm(2, 64, "0.0: 49 2 0 800")) : rig_song("M.K.", "0.0: 428 1 0"), NULL);
    unsigned cycles[2] = {0};
    for (int changed = 0; changed < 2; changed++) {
        const int8_t *left = rig_render(snd, 60).left;
        for (int i = 1; i < 60 * RIG_FRAME; i++)
            cycles[changed] += left[i - 1] < 0 && left[i] >= 0;
        snd_song_set_tempo(snd, 0, 3 * SND_NORMAL_TEMPO);
        snd_song_set_pitch(snd, 0, 2 * SND_NORMAL_PITCH);
    }
    ck_assert_int_eq(snd_song_row(snd, 0).row, 4 * 60 * RIG_FRAME / ROW_SAMPLES);
    ck_assert_double_eq_tol(cycles[1], 2.0 * cycles[0], 3);
}

TEST(a_channels_volume_reaches_the_notes_that_it_left_ringing) {
    snd_song_play(snd, 0, song_of(module_it(2, 64, "0.0: 49 1 0 0, 0.1: 61 3 FF 0, 1.1: 65 3 FF 0")), NULL);
    ck_assert_int_ne(rig_level(snd, 9) | rig_level(snd, 1), 0);
    snd_song_set_channel_volume(snd, 0, 1, 0);
    const int8_t *left = rig_render(snd, 1).left;
    for (int i = 0; i < RIG_FRAME; i++)
        ck_assert_int_eq(left[i], 0);
}

// The note that the end leaves ringing must be cut on every later pass, as it is when the song is played on.
TEST(a_song_loops_with_what_its_end_left_sounding) {
    snd_song_play(snd, 0, song_of(module_xm(2, 4, "2.0: 0 0 10 0, 7.0: 49 1 0 800")), NULL);
    const int8_t *left = rig_render(snd, 240).left;
    for (size_t row = 0; row < 32; row++)
        ck_assert_int_eq(left[row * ROW_SAMPLES + 500] != 0, row >= 7 && (row % 8 == 7 || row % 8 < 2));
}

TEST(orders_that_the_song_does_not_reach_can_be_played) {
    const SndSong *song = song_of(module_xm(2, 4, "3.0: 0 0 0 B00, 4.0: 49 1 0 800, 7.0: 0 0 0 B01"));
    snd_song_play(snd, 0, song, NULL);
    ck_assert_int_eq(rig_level(snd, 50), 0);
    snd_song_play(snd, 0, song, &(SndSongOptions){.order = 1});
    ck_assert_int_gt(rig_level(snd, 100), 0);
    ck_assert_int_eq(snd_song_row(snd, 0).order, 1);
}

TEST(a_mod_of_more_than_eight_channels_is_baked) {
    media_mod("x.mod", (MediaMod){"16CH", 16, 1, {{0, 0, 15, 64, 0}}});
    snd_song_play(snd, 0, song_of(media_get("x.mod")), NULL);
    ck_assert_int_ge(rig_level(snd, 2), 60);
}

// The mixer would read past the end of a sample if a step were high, and would jitter if it were far too low.
TEST(every_pitch_has_its_period_and_step) {
    snd_song_play(snd, 0, song_of(module_xm(2, 4, "0.0: 49 1 0 0")), NULL);
    SndChannel *channel = snd->players[0].channels;
    for (unsigned pitch = 0; pitch <= SND_BAKED_LOWEST_PITCH; pitch++) {
        channel->output_period = pitch;
        snd_baked_apply_pitch(snd, snd->players, channel);
        double period = channel->voice->period, step = channel->voice->step;
        double cents = 1200 * (log2(period / SND_SHORTEST_PERIOD) - (double)pitch / SND_BAKED_OCTAVE);
        double inverse = exp2(SND_TIME_BITS + SND_STEP_BITS) / period;
        if (fabs(cents) > 0.1 || step > inverse || step < inverse * 0.9999 - 1)
            ck_abort_msg("pitch %u has period %.0f and step %.0f", pitch, period, step);
    }
}

TEST(damaged_commands_do_no_harm) {
    Bytes bank = bank_of(random_module(3, 4));
    const SndBakedSong *song = snd_song_baked(snd_bank_first_song(bank.data));
    uint8_t *first = (uint8_t *)snd_follow(&song->segments),
            *end = (uint8_t *)snd_follow(&song->commands) + song->size;
    ck_assert(end - first > 100);
    for (uint64_t seed = 0, round = 0; round < 200; round++) {
        for (int i = 0; i < 8; i++)
            first[random_below(&seed, end - first)] = random_below(&seed, 256);
        ck_assert_int_eq(bank_check(bank.data, bank.size), BANK_OK);
        snd_song_play(snd, 0, (const SndSong *)song,
                      &(SndSongOptions){.order = round % 4, .row = round % 32});
        rig_render(snd, 8);
        ck_assert(snd_song_playing(snd, 0));
    }
}

TEST(cues_find_a_modules_bars_markers_and_controls) {
    Bytes module = module_xm(2, 96, "0.0: 49 1 0 800, 3.1: 0 0 0 E85, 191.1: 0 0 0 0");
    media_put("x.xm", module.data, module.size);
    studio_open("cues:\n Song: {music: true, media: {file: x.xm, markers: {E85: 'Callback:E', '1:80': "
                "'Callback:Late'}}}\n"
                " Next: {music: true, media: a.wav, transition: {start: bar}}");
    CueHandle cue = cue_play("Song");
    cue_set_tempo(cue, 200);
    cue_set_channel_volume(cue, 0, 50);
    studio_run(20);
    const double row = MEDIA_HERTZ * 0.06;
    ck_assert_double_eq_tol(studio_callback_time(0), 3 * row, 2);
    int half = studio_left(100);
    cue_set_channel_volume(cue, 0, 100);
    studio_run(1);
    ck_assert_double_eq_tol(studio_left(studio_time() - 1), 2.0 * half, 1.1);
    uint32_t jumped = studio_time();
    cue_set_position(cue, 1, 78);
    studio_run(1);
    studio_play("Next", 20);
    ck_assert_str_eq(studio_log(), "E Late ");
    ck_assert_double_eq_tol(studio_find(10, jumped) - jumped, 2 * row, 2);
}

// Voices.

// Each channel holds a level on the left, and the last one is the quietest.
static const SndSong *chord(unsigned channels) {
    char cells[512] = "";
    for (unsigned i = 0; i < channels; i++)
        sprintf(cells + strlen(cells), "0.%u: 49 1 %X 800,", i, i + 1 < channels ? 0x50 : 0x30);
    return song_of(module_xm(channels, 64, cells));
}

static unsigned voices_in(SndUse use) {
    unsigned count = 0;
    for (unsigned voice = 0; voice < SND_VOICES; voice++)
        count += snd_meter(snd, voice).use == use && (use != SND_USE_SONG || snd_meter(snd, voice).level);
    return count;
}

TEST(effects_borrow_the_quietest_of_a_songs_voices) {
    snd_song_play(snd, 0, chord(16), NULL);
    int whole = rig_level(snd, 1);
    SndEffect effect = rig_effect(rig_steady(0, 0));
    SndHandle first = snd_play(snd, &effect);
    ck_assert_double_eq_tol(rig_level(snd, 2), whole * 15 / 15.5, 2);
    for (int i = 1; i < SND_EFFECT_RESERVE; i++)
        ck_assert(snd_play(snd, &effect));
    ck_assert(!snd_play(snd, &effect));
    effect.priority = 255;
    effect.minimum_play = 100;
    for (int i = 0; i < SND_VOICES; i++)
        ck_assert(snd_play(snd, &effect));
    ck_assert(!snd_playing(snd, first) && !rig_level(snd, 1));
}

TEST(a_channel_takes_a_free_voice_when_its_own_is_still_borrowed) {
    snd_song_play(snd, 0, chord(8), NULL);
    snd_song_play(snd, 1, chord(8), NULL);
    snd_song_set_volume(snd, 1, SND_FULL_VOLUME / 2);
    rig_render(snd, 1);
    SndEffect effect = rig_effect(rig_steady(0, 0));
    effect.priority = 64;
    ck_assert(snd_play(snd, &effect));
    snd_song_stop(snd, 0);
    rig_render(snd, 2);
    ck_assert(voices_in(SND_USE_SONG) == 8 && voices_in(SND_USE_EFFECT) == 1);
}

TEST(the_louder_of_two_large_songs_has_the_voices) {
    snd_song_play(snd, 0, chord(16), NULL);
    int whole = rig_level(snd, 1);
    snd_song_play(snd, 1, chord(16), NULL);
    snd_song_set_volume(snd, 0, SND_FULL_VOLUME / 8);
    ck_assert_int_eq(rig_level(snd, 2), whole);
}

TEST(an_event_takes_a_priority_for_one_call) {
    const SndEvent *event = rig_event((SndEvent){.priority = 10, .variant_count = 1, .volume = 256}, 0);
    for (int i = 0; i < SND_VOICES; i++)
        snd_event(snd, event, SND_FULL_VOLUME, SND_LEFT);
    ck_assert(!snd_event(snd, event, SND_FULL_VOLUME, SND_LEFT));
    ck_assert(snd_event_with_priority(snd, event, SND_FULL_VOLUME, SND_LEFT, 11));
}
