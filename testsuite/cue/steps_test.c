// Each step, by the samples and callbacks that come out.
#include "testsuite/support/studio.h"
#include "testsuite/support/test.h"

// At this rate 100 ms is 1051 samples, and 67 ms is four frames.
#define SHEET                                                                        \
    "mailboxes: {n: global 8, mine: local 4}\ncues:\n Other: c.wav\n X:\n  media:\n" \
    "   [a.wav, b.wav, long.wav, {file: stairs.wav, tempo: 600, beats_per_bar: 2,"   \
    " markers: {100ms: second, 200ms: third}}]\n  steps: [%s]"

typedef struct Case {
    const char *steps;
    const char *heard;
    const char *log;
} Case;

static CueHandle play_steps(const char *steps) {
    media_wav("stairs.wav", (MediaWav){.levels = "1x1051 2x1051 3x1051"});
    studio_open(kept_format(SHEET, steps));
    cue_set_global(8, 2);
    cue_set_global(9, 100);
    cue_set_global(10, 50);
    return cue_play("X");
}

static const Case cases[] = {
    {"{preload: 2}, {wait: 100ms}, start", "0x1051 20x300 0", ""},
    {"{preload: next}, {preload: next}, play", "20x300 0", ""},
    {"start, {callback: A}, {play_nth: 2}", "20x300 0", "A "},
    {"play, {play_nth: 2}", "10x300 20x300 0", ""},
    {"play_next, play_next", "10x300 20x300 0", ""},
    {"{play_nth: $n}, {play_nth: $global9}, {play_nth: 1}", "20x300 10x300 0", ""},
    {"{start: {loop: true}}, {wait: 100ms}, stop", "10x1051 0", ""},
    {"{start: , loop: $n}, {wait: $global9}, stop", "10x1051 0", ""},
    {"start, {wait: 10ms}, pause, {wait: 100ms}, resume", "10x105 0x1051 10x195 0", ""},
    {"start, {wait: end}, {play_nth: 2}", "10x300 20x300 0", ""},
    {"{play_nth: 4, from: 50ms, to: 250ms}", "1x525 2x1051 3x526 0", ""},
    {"{play_nth: 4, from: $global10, to: $global9}", "1x525 0", ""},
    {"{play_nth: 4, from: third}, {play: {to: second}}", "3x1051 1x1051 0", ""},
    {"{play_nth: 4, from: 150ms, to: 250ms, loop: true, wait: false}, {wait: 200ms}, stop",
     "2x525 3x526 2x525 3x526 0", ""},
    {"{play_nth: 4, from: 9s}, {callback: Past}", "0", "Past "},
    {"{set_fader: 50%}, play, {set_fader: $global9}, play", "5x300 10x300 0", ""},
    {"{preload: 3}, start, {set_fader: 0, over: 67ms}, stop", "100x176 75x176 50x176 25x176 0", ""},
    {"{preload: 3}, start, {fade_in: 67ms}, {wait: 10ms}, stop", "0x176 25x176 50x176 75x176 100x105 0", ""},
    {"{fade_in: 67ms, wait: false}, {play_nth: 3, to: 100ms}", "0x176 25x176 50x176 75x176 100x347 0", ""},
    {"{preload: 3}, start, {fade_out: 67ms}, {play_nth: 1}", "100x176 75x176 50x176 25x176 10x300 0", ""},
    {"{preload: 3}, start, {fade_out: $mine}, {play_nth: 1}", "10x300 0", ""},
    {"{if: $n == 2, then: [play], else: [{play_nth: 2}]}, {callback: A}", "10x300 0", "A "},
    {"{if: $n > 2, then: [play], else: [{play_nth: 2}]}, {callback: A}", "20x300 0", "A "},
    {"{if: $n<3, then: {callback: A}}, {if: $n<=1, then: {callback: B}}, {if: 2>=$n, then: {callback: C}},"
     "{if: $n != 2, then: {callback: D}}, {if: $n, then: {callback: E}}, {if: $mine, then: {callback: F}}",
     "0", "A C E "},
    {"{repeat: $n, steps: [play, {repeat: 2, steps: {callback: A}}, {play_nth: 2}, {preload: 1}]}",
     "10x300 20x300 10x300 20x300 0", "A A A A "},
    {"{while: $mine < 3, steps: [{set_mailbox: mine, add: 1}, {callback: A, arguments: $mine}]}", "0",
     "A(1) A(2) A(3) "},
    {"{set_mailbox: global20, to: $n, add: -7}, {callback: A, arguments: [$global20]}", "0", "A(-5) "},
    {"{set_mailbox: volume, to: 50%}, play, {set_mailbox: pitch, to: 1200}, {play_nth: 2}", "5x300 10x150 0",
     ""},
    {"{wait: 100ms}, {cue: Other}", "0x1051 40x300 0", ""},
    {"{preload: 4}, start, {wait: beat}, stop", "1x1051 0", ""},
    {"{preload: 4}, start, {wait: bar}, stop", "1x1051 2x1051 0", ""},
    {"{preload: 4}, start, {wait: marker}, stop", "1x1051 0", ""},
    {"{preload: 4}, start, {wait: marker, marker: third}, stop", "1x1051 2x1051 0", ""},
    {"{custom: Unknown, arguments: [1]}, play", "10x300 0", ""},
};

LOOP_TEST(steps_give_these_samples_and_callbacks, 0, COUNT_OF(cases)) {
    const Case *expected = &cases[_i];
    CueHandle cue = play_steps(expected->steps);
    studio_run(30);
    expect_heard(expected->heard);
    ck_assert_str_eq(studio_log(), expected->log);
    ck_assert(!cue_playing(cue));
}

static const char *const random_steps[] = {
    "{repeat: forever, steps: [{play_random: {to: 10ms}}]}",
    "{repeat: forever, steps: [{play_shuffled: {to: 10ms}}]}",
    "{repeat: forever, steps: [{preload: random}, {play: {to: 10ms}}]}",
};

LOOP_TEST(random_steps_reach_every_medium_and_none_twice_running, 0, COUNT_OF(random_steps)) {
    play_steps(random_steps[_i]);
    studio_run(30);
    for (uint32_t time = 150; time < 40 * 105; time += 105)
        ck_assert_int_ne(studio_left(time), studio_left(time - 105));
    static const int levels[] = {10, 20, 100, 1};
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        studio_find(levels[i], 0);
}

TEST(a_mailbox_can_be_random) {
    play_steps("{repeat: forever, steps: [{set_mailbox: n, to: 5, random: 2}, {wait: 0}]}");
    unsigned seen = 0;
    for (int i = 0; i < 50; i++) {
        studio_run(1);
        seen |= 1u << cue_global(8);
    }
    ck_assert_uint_eq(seen, 7 << 5);
}

TEST(each_call_has_its_own_local_mailboxes) {
    CueHandle first = play_steps("{wait: 10ms}, {callback: A, arguments: $mine}"), second = cue_play("X");
    cue_set_local(first, 4, 7);
    cue_set_local(second, 4, 8);
    studio_run(1);
    ck_assert_str_eq(studio_log(), "A(7) A(8) ");
    ck_assert_uint_eq(studio_callback_time(1), 105);
}

static bool wait_frames(void *calls, const CueCall *call) {
    ++*(int *)calls;
    return (int32_t)call->frames == call->arguments[1];
}

TEST(a_custom_step_holds_the_script_until_it_is_done) {
    int calls = 0;
    play_steps("{custom: Hold, arguments: [0, $n]}, play");
    ck_assert(cue_on_step("Hold", wait_frames, &calls));
    studio_run(5);
    ck_assert(cue_on_step("Hold", NULL, NULL));
    studio_play("X", 2);
    expect_heard("0x352 10x300 0x228 10x300 0");
    ck_assert_int_eq(calls, 3);
}

static void replace_with_other(void *context, const CueCall *call) {
    (void)context;
    cue_stop(call->cue, 0);
    cue_play("Other");
}

TEST(a_callback_can_stop_its_cue_and_start_another_on_the_same_sample) {
    play_steps("start, {wait: 10ms}, {callback: Swap}, {callback: Never}");
    cue_on_callback("Swap", replace_with_other, NULL);
    studio_run(4);
    expect_heard("10x105 40x300 0");
    ck_assert_str_eq(studio_log(), "");
}

static const char *const runaways[] = {
    "{repeat: forever, steps: {set_mailbox: n, add: 1}}",
    "{while: 1, steps: [{set_mailbox: n, add: 1}, start]}",
    "{repeat: forever, steps: [{set_mailbox: n, add: 1}, {play: {from: 9s}}]}",
    "{set_mailbox: n, add: 1}, {cue: X}",
    "{set_mailbox: n, add: 1}, {cue: X}, {cue: X}",
};

LOOP_TEST(a_script_that_never_ends_does_a_bounded_amount_in_each_frame, 0, COUNT_OF(runaways)) {
    play_steps(runaways[_i]);
    for (int frame = 0; frame < 10; frame++) {
        int32_t before = cue_global(8);
        studio_run(1);
        ck_assert_int_gt(cue_global(8), before);
        ck_assert_int_le(cue_global(8), before + 32);
    }
}
