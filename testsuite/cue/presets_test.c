// The five presets, faders, mailboxes, priorities and banks, by the samples that come out.
#include "testsuite/support/studio.h"
#include "testsuite/support/test.h"

#define POOL "media: [a.wav, b.wav, c.wav]"

// The level that each of `count` calls begins with.
static void call_repeatedly(const char *cue, int *levels, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        uint32_t start = studio_time();
        studio_play(cue, 6);
        levels[i] = studio_left(start);
    }
}

TEST(singleton_plays_its_file_once_and_ends) {
    studio_open("cues: {One: a.wav}");
    CueHandle cue = studio_play("One", 1);
    ck_assert(cue_playing(cue));
    ck_assert_str_eq(cue_name(cue), "One");
    studio_run(3);
    expect_heard("10x300 0");
    ck_assert(!cue_playing(cue));
}

TEST(singleton_keeps_its_files_loop_unless_told_not_to) {
    media_wav("loop.wav", (MediaWav){"5x100 6x200 7x200", .loop_start = 100, .loop_end = 500});
    studio_open("cues: {Loop: loop.wav, Once: {media: loop.wav, loop: false}}");
    studio_play("Once", 4);
    studio_play("Loop", 6);
    expect_heard("5x100 6x200 7x200 0 5x100 6x200 7x200 6x200 7x200 6");
}

TEST(gunshot_plays_the_next_file_on_each_call) {
    studio_open("cues: {Gun: {action: gunshot, " POOL "}}");
    for (int i = 0; i < 4; i++)
        studio_play("Gun", 2);
    expect_heard("10x300 0 20x300 0 40x300 0 10x300 0");
}

TEST(sampler_loops_a_different_file_on_each_call) {
    studio_open("cues: {Amb: {action: sampler, " POOL "}}");
    for (int i = 0; i < 4; i++)
        studio_play("Amb", 10);
    expect_heard("10x1760 20x1760 40x1760 10x1760");
}

static const char *const random_presets[] = {"gunshot", "sampler"};

LOOP_TEST(shuffled_calls_never_repeat_and_are_no_mere_rotation, 0, COUNT_OF(random_presets)) {
    studio_open(kept_format("cues: {X: {action: %s, shuffle: true, " POOL "}}", random_presets[_i]));
    int levels[60], sum = 0, returns = 0;
    call_repeatedly("X", levels, 60);
    for (int i = 2; i < 60; i++) {
        ck_assert_int_ne(levels[i], levels[i - 1]);
        sum |= levels[i] / 10;
        returns += levels[i] == levels[i - 2];
    }
    ck_assert_int_eq(sum, 7);
    ck_assert(returns > 15 && returns < 45);
}

TEST(clatter_plays_every_file_without_a_gap) {
    studio_open("cues: {Fall: {action: clatter, " POOL "}, Ever: {action: clatter, loop: true, " POOL "}}");
    studio_play("Fall", 6);
    studio_play("Ever", 8);
    expect_heard("10x300 20x300 40x300 0 10x300 20x300 40x300 10x300 20");
}

TEST(shuffled_clatter_plays_each_file_once_in_every_order) {
    studio_open("cues: {Fall: {action: clatter, shuffle: true, " POOL "}}");
    uint32_t orders = 0;
    for (int i = 0; i < 60; i++) {
        uint32_t start = studio_time();
        studio_play("Fall", 6);
        int first = studio_left(start + 150), second = studio_left(start + 450);
        ck_assert_int_eq(first / 10 | second / 10 | studio_left(start + 750) / 10, 7);
        ck_assert_int_eq(studio_left(start + 1000), 0);
        orders |= 1u << (first / 10 * 5 + second / 10);
    }
    ck_assert_int_eq(__builtin_popcount(orders), 6);
}

TEST(jukebox_plays_all_before_it_reshuffles) {
    studio_open("cues: {Box: {action: jukebox, " POOL "}}");
    int levels[60], firsts = 0;
    call_repeatedly("Box", levels, 60);
    for (int i = 0; i < 60; i += 3) {
        ck_assert_int_eq(levels[i] / 10 | levels[i + 1] / 10 | levels[i + 2] / 10, 7);
        ck_assert(!i || levels[i] != levels[i - 1]);
        firsts |= levels[i] / 10;
    }
    ck_assert_int_eq(firsts, 7);
}

TEST(jukebox_can_keep_its_order) {
    studio_open("cues: {Box: {action: jukebox, shuffle: false, " POOL "}}");
    for (int i = 0; i < 4; i++)
        studio_play("Box", 2);
    expect_heard("10 0 20 0 40 0 10 0");
}

TEST(the_seed_decides_the_choices) {
    int levels[3][20];
    for (int run = 0; run < 3; run++) {
        studio_open("cues: {Gun: {shuffle: true, " POOL "}}");
        cue_seed(run / 2);
        call_repeatedly("Gun", levels[run], 20);
    }
    ck_assert_mem_eq(levels[0], levels[1], sizeof levels[0]);
    ck_assert_mem_ne(levels[0], levels[2], sizeof levels[0]);
}

TEST(faders_and_volume_mailboxes_multiply) {
    media_wav("loud.wav", (MediaWav){.levels = "96x9000"});
    studio_open("cues: {X: {fader: 50%, media: {file: loud.wav, fader: -6dB}}}");
    CueHandle cue = studio_play("X", 1);
    cue_set_local(cue, CUE_VOLUME, 50);
    studio_run(1);
    cue_set_global(CUE_VOLUME, 50);
    studio_run(1);
    ck_assert(cue_set_fader("X", 0, 100));
    studio_run(1);
    ck_assert(cue_set_fader("X", 1, 100));
    studio_run(1);
    cue_stop(cue, 0);
    studio_play("X", 1);
    expect_heard("24x176 12x176 6x176 12x176 24x176 48x176");
    ck_assert(!cue_set_fader("X", 2, 100) && !cue_set_fader("Y", 0, 100));
}

TEST(pan_mailboxes_add) {
    studio_open("cues: {X: long.wav}");
    CueHandle cue = cue_play("X");
    for (int step = 0; step < 3; step++) {
        cue_set_local(cue, CUE_PAN, 100 * step);
        studio_run(1);
        ck_assert_int_eq(studio_left(step * STUDIO_FRAME), 100 - 50 * step);
        ck_assert_int_eq(studio_right(step * STUDIO_FRAME), 50 * step);
    }
}

TEST(pitch_mailboxes_are_cents) {
    studio_open("cues: {X: a.wav}");
    cue_set_local(cue_play("X"), CUE_PITCH, 1200);
    studio_run(1);
    cue_set_global(CUE_PITCH, -1200);
    studio_play("X", 4);
    cue_set_local(cue_play("X"), CUE_PITCH, 1200 + 702);
    studio_run(2);
    expect_heard("10x150 0 10x600 0 10x200 0");
}

TEST(the_game_can_pause_and_fade_away) {
    studio_open("cues: {X: {action: clatter, media: [a.wav, long.wav]}}");
    CueHandle cue = studio_play("X", 1);
    cue_pause(CUE_ALL, true);
    studio_run(20);
    cue_pause(cue, false);
    studio_run(1);
    cue_stop(cue, 67);
    studio_run(6);
    expect_heard("10x176 0x3520 10x124 100x228 93x176 71x176 38x176 0");
    ck_assert(!cue_playing(cue));
}

#define CROWD "cues:\n Quiet: {media: one.wav, priority: 10, minimum_play: 50ms}\n"

static void fill_voices(const char *sheet) {
    media_wav("one.wav", (MediaWav){.levels = "2x1760"});
    studio_open(sheet);
    for (int i = 0; i < SND_VOICES; i++)
        cue_play("Quiet");
    studio_run(1);
}

TEST(a_higher_priority_takes_a_voice_after_the_minimum_play) {
    fill_voices(CROWD " Loud: {media: c.wav, priority: 11, expiry: 1s}");
    studio_play("Loud", 12);
    expect_heard("32x528 70x300 30 0");
}

TEST(a_lower_priority_waits_for_a_voice_until_it_expires) {
    media_wav("m.wav", (MediaWav){"40x100 41x200", .points = {{100, "Callback:M"}}});
    fill_voices(CROWD " Patient: {media: m.wav, priority: 9, expiry: 1s}\n Hasty: {media: a.wav, priority: "
                      "9, expiry: 50ms}");
    CueHandle hasty = cue_play("Hasty");
    studio_play("Patient", 14);
    expect_heard("32x1760 40x100 41x200 0");
    ck_assert(!cue_playing(hasty));
    ck_assert_uint_eq(studio_callback_time(0), studio_find(41, 0));
}

TEST(when_too_many_run_the_oldest_of_lower_priority_gives_way) {
    studio_open("cues:\n Low: {priority: 1, steps: [{wait: 9s}]}\n High: {priority: 2, media: a.wav}");
    CueHandle first = cue_play("Low"), second = cue_play("Low");
    for (int i = 2; i < CUE_MAX_RUNNING; i++)
        ck_assert(cue_play("Low"));
    ck_assert(!cue_play("Low"));
    studio_play("High", 2);
    expect_heard("10x300 0");
    ck_assert(!cue_playing(first) && cue_playing(second));
    ck_assert_uint_eq(cue_next("Low", 0), second);
}

TEST(banks_stack_and_keep_their_histories_apart) {
    studio_open("cues: {Same: a.wav}");
    const void *middle = studio_load("cues: {Same: {media: [b.wav, c.wav]}, Hold: long.wav}");
    studio_load("cues: {Last: {" POOL "}}");
    studio_play("Same", 2);
    studio_play("Last", 2);
    studio_play("Last", 2);
    studio_play("Hold", 1);
    cue_unload(middle);
    studio_play("Same", 2);
    studio_play("Last", 2);
    expect_heard("20 0 10 0 20 0 100x176 10 0 40 0");
}

TEST(wrong_names_handles_and_numbers_are_harmless) {
    studio_open("cues: {X: a.wav}");
    CueHandle stale = studio_play("X", 2), live = cue_play("X");
    ck_assert(!cue_play("x") && !cue_play("") && !cue_play(NULL) && !cue_name(stale) && !cue_playing(0));
    cue_stop(stale, 0);
    cue_stop(0, UINT32_MAX);
    cue_set_local(stale, CUE_VOLUME, 0);
    cue_set_local(live, CUE_LOCAL_MAILBOXES, 1);
    cue_set_global(CUE_GLOBAL_MAILBOXES, 1);
    cue_set_global(CUE_LOCAL + CUE_VOLUME, 0);
    cue_unload(NULL);
    studio_run(2);
    expect_heard("10x300 0 10x300 0");
    ck_assert_int_eq(cue_global(CUE_GLOBAL_MAILBOXES) | cue_local(stale, CUE_VOLUME), 0);
}
