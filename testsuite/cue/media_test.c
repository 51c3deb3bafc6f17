// Samples, songs and MIDI files under the same steps, and their markers, by what comes out.
#include "testsuite/support/studio.h"
#include "testsuite/support/test.h"

// A quarter note of 0.48 s, as four rows of a song are, and full volume.
#define MIDI_START "0 FF 51 3 07 53 00  0 B0 7 7F  "

// Three files that all hold 8, 16 and 24 for a beat each, with a callback and a mailbox at the first change,
// and the marker `last` at the second.
static const char *const media[] = {
    "{file: x.wav}",
    "{file: x.mod, markers: {'0:4': [Callback:Step, Mailbox:global8=-3], E81: last}}",
    "{file: x.mid}",
};

static CueHandle play_medium(const char *medium, const char *steps) {
    media_wav("x.wav", (MediaWav){"8x5046 16x5046 24x5045", .points = {{5046, "Callback:Step"},
                                                                       {5046, " mailbox : global 8 = -3"},
                                                                       {10092, "last"}}});
    media_mod(
        "x.mod",
        (MediaMod){
            "M.K.", 4, 1, {{0, 0, 0, 8, 0}, {0, 4, 0, 16, 0}, {0, 8, 0, 24, 0xE81}, {0, 11, 1, 0, 0xD00}}});
    media_wav("8.wav", (MediaWav){"8x64", .loop_end = 64});
    media_wav("16.wav", (MediaWav){"16x64", .loop_end = 64});
    media_wav("24.wav", (MediaWav){"24x64", .loop_end = 64});
    media_midi("x.mid", "64 FF 6 'Callback:Step' 0 FF 7 'Mailbox:global8=-3' 64 FF 6 'last'",
               MIDI_START "0 90 3C 7F 64 3C 0  0 C0 1 0 90 3C 7F 64 80 3C 0  0 C0 2 0 90 3C 7F 64 3C 0");
    studio_open(kept_format(
        "instruments: [{program: 1, file: 8.wav, release: 0}, {program: 2, file: 16.wav, release: 0},"
        " {file: 24.wav, release: 0}]\ncues: {X: {media: %s, steps: [%s]}}",
        medium, steps));
    return cue_play("X");
}

LOOP_TEST(markers_call_back_and_set_mailboxes_on_their_sample, 0, COUNT_OF(media)) {
    CueHandle cue = play_medium(media[_i], "play, {callback: End, arguments: $global8}");
    studio_run(28);
    ck_assert_int_eq(cue_global(8), 0);
    studio_run(1);
    ck_assert_int_eq(cue_global(8), -3);
    studio_run(60);
    expect_heard("8x5046 16x5046 24x5046 0");
    ck_assert_str_eq(studio_log(), "Step End(-3) ");
    ck_assert_uint_eq(studio_callback_time(0), studio_find(16, 0));
    ck_assert_uint_eq(studio_callback_time(1), studio_find(0, 0));
    ck_assert(!cue_playing(cue));
}

LOOP_TEST(markers_come_round_with_a_loop, 0, COUNT_OF(media)) {
    play_medium(media[_i], "{play: {loop: true}}");
    studio_run(210);
    expect_heard("8x5046 16x5046 24x5046 8x5046 16x5046 24x5046 8x5046 16");
    ck_assert_str_eq(studio_log(), "Step Step Step ");
    for (unsigned pass = 0; pass < 3; pass++)
        ck_assert_uint_eq(studio_callback_time(pass), studio_find(16, pass * 15137));
}

LOOP_TEST(a_part_is_played_by_time_or_by_marker, 0, COUNT_OF(media)) {
    play_medium(media[_i], "{play: {from: last}}, {play: {from: 480ms, to: last}}, {play: {to: 480ms}}");
    studio_run(90);
    expect_heard("24x5046 16x5046 8x5046 0");
    ck_assert_str_eq(studio_log(), "Step ");
}

LOOP_TEST(a_part_loops, 0, COUNT_OF(media)) {
    play_medium(media[_i], "{play: {from: 480ms, loop: true}}");
    studio_run(120);
    expect_heard("16x5046 24x5046 16x5046 24x5046 16");
    ck_assert_str_eq(studio_log(), "Step Step Step ");
}

LOOP_TEST(pause_fader_and_stop_work_alike, 0, COUNT_OF(media)) {
    play_medium(media[_i], "start, {wait: 100ms}, pause, {wait: 1s}, resume, {wait: marker, marker: last},"
                           "{set_fader: 50%}, {wait: 100ms}, stop");
    studio_run(130);
    expect_heard("8x1051 0x10512 8x3995 16x5046 12x1051 0");
    ck_assert_uint_eq(studio_callback_time(0), studio_find(16, 0));
}

LOOP_TEST(an_unregistered_callback_does_nothing, 0, COUNT_OF(media)) {
    play_medium(media[_i], "play");
    cue_on_callback(NULL, NULL, NULL);
    studio_run(90);
    expect_heard("8x5046 16x5046 24x5046 0");
    ck_assert_str_eq(studio_log(), "");
}

static const int pitches[] = {-1900, -333, 1, 700, 2400};

LOOP_TEST(a_samples_markers_follow_its_pitch, 0, COUNT_OF(pitches)) {
    CueHandle cue = play_medium(media[0], "{play: {loop: true}}");
    studio_run(3);
    cue_set_local(cue, CUE_PITCH, pitches[_i]);
    studio_run(400);
    uint32_t first = studio_find(16, 0), second = studio_find(16, studio_find(8, first));
    // Between whole ratios the mixer may take a step up to one sample before its exact time.
    ck_assert_uint_le(studio_callback_time(0) - first, 1);
    ck_assert_uint_le(studio_callback_time(1) - second, 1);
}

TEST(markers_that_are_stepped_over_still_come_once_each) {
    media_wav("x.wav", (MediaWav){"5x1000", .points = {{0, "Callback:A"},
                                                       {501, "Callback:B"},
                                                       {502, "Callback:C"},
                                                       {1000, "Callback:D"}}});
    studio_open("cues: {Once: x.wav, Loop: {media: x.wav, loop: true}}");
    cue_set_global(CUE_PITCH, 3400);
    studio_play("Once", 2);
    ck_assert_str_eq(studio_log(), "A B C D ");
    studio_play("Loop", 2);
    ck_assert_str_eq(studio_log(), "A B C D A B C D A B C D A B ");
}

TEST(a_sample_that_loses_its_voice_reaches_no_more_markers) {
    media_wav("x.wav", (MediaWav){"5x1000", .points = {{500, "Callback:A"}, {900, "Callback:B"}}});
    studio_open("cues: {X: x.wav}");
    CueHandle cue = studio_play("X", 1);
    SndEffect thief = snd_effect(snd_bank_sample(studio_load("cues: {Y: a.wav}"), "a"));
    thief.voice = SND_VOICES - 1;
    thief.pan = SND_LEFT;
    snd_play(studio_engine(), &thief);
    studio_run(10);
    expect_heard("5x176 10x300 0");
    ck_assert_str_eq(studio_log(), "");
    ck_assert(!cue_playing(cue));
}

TEST(a_loop_that_loses_its_voice_ends_its_cue) {
    studio_open("cues: {X: {media: a.wav, loop: true}, Y: {media: b.wav, priority: 65}}");
    CueHandle cue = studio_play("X", 40);
    for (int i = 0; i < SND_VOICES; i++)
        cue_play("Y");
    studio_run(33);
    ck_assert(!cue_playing(cue));
}

TEST(a_songs_markers_follow_its_jumps) {
    media_mod("x.mod",
              (MediaMod){"M.K.", 4, 3, {{0, 1, 0, 8, 0xB02}, {2, 0, 0, 16, 0}, {2, 1, 0, 0, 0xD00}}});
    studio_open("cues: {X: {media: {file: x.mod, markers: {'0:2': Callback:No, '1:0': Callback:No, '2:0': "
                "Callback:Yes}}}}");
    studio_play("X", 40);
    ck_assert_str_eq(studio_log(), "Yes ");
    ck_assert_uint_eq(studio_callback_time(0), studio_find(16, 0));
}

typedef struct Performance {
    const char *track;
    const char *instruments;
    const char *heard;
} Performance;

#define HELD "{file: held.wav, release: 0}"

// 0A ticks are 505 samples.
static const Performance performances[] = {
    {"0 90 3C 7F 0A 90 40 7F 0A 80 3C 0 0A 80 40 0", HELD, "40x505 80x505 40x505 0"},
    {"0 90 3C 5A 0A 3C 0", HELD, "20x505 0"},
    {"0 90 3C 7F 0A B0 7 5A 0A B0 B 5A 0A 80 3C 0", HELD, "40x505 20x505 10x505 0"},
    {"0 B0 A 7F 0 90 3C 7F 0A B0 A 0 0A 80 3C 0", HELD, "20x505 40x505 0"},
    {"0 B0 40 7F 0 90 3C 7F 0A 3C 0 0A B0 40 0 0A 7 7F", HELD, "40x1009 0"},
    {"0 90 3C 7F 0A B0 7B 0 0A 7 7F", HELD, "40x505 0"},
    {"0 90 3C 7F 0A FF 51 3 03 A9 80 0A 80 3C 0", HELD, "40x757 0"},
    {"0 90 3C 7F 0A 3C 0", "{file: held.wav, release: 67ms}", "40x528 30x176 20x176 10x176 0"},
    {"0 90 48 7F 14 48 0 0 30 7F 14 30 0", "{file: a.wav}", "10x150 0 10x600 0"},
    {"0 90 48 7F 14 48 0", "{file: a.wav, root: C5, fader: 50%}", "5x300 0"},
    {"0 B0 65 0 0 64 0 0 6 C 0 E0 0 0 0 90 3C 7F 14 3C 0", "{file: a.wav}", "10x600 0"},
    {"0 90 3B 7F 0A 3C 7F 0A 3C 0", "{file: a.wav, keys: [0, B3], root: B3}, {file: b.wav}",
     "10x300 0 20x300 0"},
    {"0 B9 7 7F 0 99 24 7F 1 24 0", "{drum: 36, file: b.wav}", "20x300 0"},
    {"0 90 3C 7F 0 3E 7F 0A 40 7F 0A 3C 0 0A 3E 0 0A 40 0", HELD, "80x1514 40x505 0"},
};

LOOP_TEST(midi_messages_give_these_samples, 0, COUNT_OF(performances)) {
    const Performance *expected = &performances[_i];
    char *track = kept_format(MIDI_START "%s", expected->track);
    char *sheet =
        kept_format("instruments: [%s]\ncues: {X: {media: {file: x.mid, voices: 2}}}", expected->instruments);
    media_wav("held.wav", (MediaWav){"40x64", .loop_end = 64});
    media_midi("x.mid", track);
    studio_open(sheet);
    CueHandle cue = studio_play("X", 24);
    expect_heard(expected->heard);
    ck_assert(!cue_playing(cue));
}
