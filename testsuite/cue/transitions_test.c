// Each transition, by the samples that come out.
#include "testsuite/support/studio.h"
#include "testsuite/support/test.h"

#define MUSIC(name, file, transition) \
    " " name ": {music: true, media: " file ", transition: " transition "}\n"

TEST(music_cuts_music_and_leaves_effects_alone) {
    studio_open("cues:\n Hum: {media: a.wav, loop: true}\n" MUSIC("A", "b.wav", "cut")
                    MUSIC("B", "c.wav", "cut") " Hush: {music: true}");
    cue_play("Hum");
    CueHandle old = studio_play("A", 3);
    studio_play("B", 3);
    studio_play("Hush", 3);
    expect_heard("30x528 50x528 10x528");
    ck_assert(!cue_playing(old));
}

static const char *const four_frames[] = {"67ms", "$global8"};

LOOP_TEST(a_crossfade_moves_both_in_step, 0, COUNT_OF(four_frames)) {
    studio_open(kept_format("cues:\n" MUSIC("A", "long.wav", "cut") MUSIC("B", "b.wav", "{crossfade: %s}"),
                            four_frames[_i]));
    cue_set_global(8, 67);
    CueHandle old = studio_play("A", 1);
    studio_play("B", 6);
    // 100 cos + 20 sin in steps of 22.5 degrees is 100.0, 84.9 and 56.7; rounded gains come within a level.
    expect_heard("100x352 101x176 85x176 57x176 20x352");
    ck_assert(!cue_playing(old));
}

TEST(songs_crossfade_and_a_third_takes_the_quieter_player) {
    media_mod("64.mod", (MediaMod){"M.K.", 4, 1, {{0, 0, 0, 64, 0}}});
    media_mod("32.mod", (MediaMod){"M.K.", 4, 1, {{0, 0, 0, 32, 0}}});
    studio_open("cues:\n" MUSIC("A", "64.mod", "cut")
                    MUSIC("B", "32.mod", "{crossfade: 67ms}") " Jingle: 32.mod");
    studio_play("A", 1);
    studio_play("B", 3);
    studio_play("Jingle", 2);
    expect_heard("64x352 72x176 68x176 62x176 64x176");
}

TEST(a_cue_stops_those_that_it_names_in_any_bank) {
    studio_open("external: Far\ncues:\n A: {media: a.wav, loop: true}\n B: {media: b.wav, loop: true}\n"
                " Stop: {transition: {stop: [A, Far]}}\n Fade: {transition: {stop: B, crossfade: 67ms}}");
    studio_load("cues: {Far: {media: c.wav, loop: true}}");
    cue_play("A");
    cue_play("B");
    studio_play("Far", 1);
    studio_play("Stop", 1);
    studio_play("Fade", 6);
    cue_play("Stop");
    studio_play("A", 1);
    expect_heard("70x176 20x352 19x176 14x176 8x176 0x352 10x176");
}

static const struct {
    const char *policy, *heard;
} policies[] = {
    {"restart", "10x100 20x76 10x100 20x200 0"},
    {"overlap", "10x100 20x76 30x100 40x24 20x176 0"},
    {"ignore", "10x100 20x200 0"},
};

LOOP_TEST(a_cue_that_is_playing_is_restarted_overlapped_or_left, 0, COUNT_OF(policies)) {
    media_wav("x.wav", (MediaWav){.levels = "10x100 20x200"});
    studio_open(kept_format("cues: {X: {media: x.wav, transition: {if_playing: %s}}}", policies[_i].policy));
    CueHandle first = studio_play("X", 1), second = studio_play("X", 3);
    expect_heard(policies[_i].heard);
    ck_assert_int_eq(first == second, policies[_i].policy[0] == 'i');
}

// Music of each kind, with three beats in a bar, whose level changes on each beat and at two markers.
static const char *const musics[] = {
    "{file: x.wav, tempo: 125, beats_per_bar: 3}",
    "{file: x.mod, beats_per_bar: 3, markers: {'0:6': one, '0:14': two}}",
    "x.mid",
};

static void open_with_music(const char *music, const char *transition) {
    media_wav("x.wav", (MediaWav){"8x5046 16x2523 24x2523 32x5045 40x2523 48x2523",
                                  .points = {{7569, "one"}, {17660, "two"}}});
    media_mod("x.mod", (MediaMod){"M.K.",
                                  4,
                                  1,
                                  {{0, 0, 0, 8, 0},
                                   {0, 4, 0, 16, 0},
                                   {0, 6, 0, 24, 0},
                                   {0, 8, 0, 32, 0},
                                   {0, 12, 0, 40, 0},
                                   {0, 14, 0, 48, 0},
                                   {0, 15, 0, 0, 0xD00}}});
    media_wav("8.wav", (MediaWav){"8x64", .loop_end = 64});
    media_midi("x.mid",
               "0 FF 58 4 3 2 18 8 0 FF 51 3 07 53 00 0 B0 7 7F 0 90 1 7F 64 2 7F 32 3 7F 0 FF 6 'one' "
               "32 90 4 7F 64 5 7F 32 6 7F 0 FF 6 'two' 32 B0 7B 0");
    studio_open(
        kept_format("instruments: {file: 8.wav, root: 1, release: 0}\ncues:\n" MUSIC("A", "%s", "cut")
                        MUSIC("B", "long.wav", "%s") " Sting: {media: long.wav, fader: 50%%, transition: %s}",
                    music, transition, transition));
}

static const struct {
    const char *transition;
    int level; // that the music would have gone to
} starts[] = {{"{start: beat}", 16}, {"{start: bar}", 40}, {"{start: marker}", 24}, {"{marker: two}", 48}};

LOOP_TEST(a_cue_starts_on_the_very_sample_of_a_beat_bar_or_marker, 0, COUNT_OF(musics)) {
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        open_with_music(musics[_i], starts[i].transition);
        studio_play("A", 110);
        uint32_t boundary = studio_find(starts[i].level, 0);
        for (int sting = 0; sting < 2; sting++) {
            open_with_music(musics[_i], starts[i].transition);
            studio_play("A", 3);
            studio_play(sting ? "Sting" : "B", 107);
            ck_assert_int_eq(studio_left(boundary - 1), starts[i].level - 8);
            ck_assert_int_eq(studio_left(boundary), sting ? 50 + starts[i].level : 100);
        }
    }
}

LOOP_TEST(the_first_bar_of_the_next_pass_counts, 0, COUNT_OF(musics)) {
    open_with_music(musics[_i], "{start: bar}");
    studio_play("A", 100);
    studio_play("B", 30);
    expect_heard("8x5046 16x2523 24x2523 32x5045 40x2523 48x2523 100");
}

LOOP_TEST(a_layer_that_is_asked_for_with_its_music_starts_with_it, 0, COUNT_OF(musics)) {
    open_with_music(musics[_i], "{start: bar}");
    cue_play("A");
    studio_play("Sting", 1);
    expect_heard("58");
}

TEST(a_cue_does_not_wait_for_what_will_never_come) {
    studio_open(
        "cues:\n" MUSIC("Plain", "a.wav", "{start: bar}") MUSIC("Next", "b.wav", "{start: bar}")
            MUSIC("Late", "c.wav",
                  "{start: bar}") " Ending: {music: true, loop: false, media: {file: a.wav, tempo: 10}}\n"
                                  " Stuck: {music: true, media: {file: a.wav, tempo: 10}, steps: {play: "
                                  "{from: 2ms, loop: true}}}");
    studio_play("Plain", 1);
    studio_play("Next", 1);
    studio_play("Ending", 1);
    studio_play("Late", 2);
    studio_play("Stuck", 1);
    studio_play("Late", 4);
    expect_heard("10x176 20x176 10x300 40x228 10x558 40");
}

TEST(the_later_wish_for_music_counts) {
    studio_open("cues:\n" MUSIC("A", "{file: long.wav, tempo: 600}", "{if_playing: ignore}")
                    MUSIC("B", "b.wav", "{start: beat}") MUSIC("C", "c.wav", "{start: beat}"));
    studio_play("A", 1);
    studio_play("B", 1);
    studio_play("A", 6);
    studio_play("B", 1);
    studio_play("C", 6);
    expect_heard("100x2102 40");
}

static bool duck_then_swap(void *context, const CueCall *call) {
    (void)context;
    cue_set_local(call->outgoing, CUE_VOLUME, call->arguments[0]);
    cue_set_local(call->cue, CUE_VOLUME, call->frames < 2 ? 0 : 100);
    return call->frames == 2;
}

TEST(a_custom_transition_steers_both_and_an_unknown_one_is_a_cut) {
    studio_open("cues:\n" MUSIC("A", "long.wav", "{custom: Unknown}")
                    MUSIC("B", "b.wav", "{custom: Duck, arguments: [25%]}"));
    cue_on_transition("Duck", duck_then_swap, NULL);
    studio_play("A", 1);
    studio_play("B", 4);
    studio_play("A", 1);
    expect_heard("100x176 25x352 20x352 100x176");
}

LOOP_TEST(a_step_can_wait_for_the_music, 0, COUNT_OF(musics)) {
    open_with_music(musics[_i], "cut");
    studio_load("cues: {Tick: {steps: {repeat: 3, steps: [{wait: beat}, {callback: Beat}]}}}");
    cue_play("A");
    studio_play("Tick", 110);
    ck_assert_str_eq(studio_log(), "Beat Beat Beat ");
    ck_assert_uint_eq(studio_callback_time(0), studio_find(16, 0));
    ck_assert_uint_eq(studio_callback_time(2), studio_find(40, 0));
}
