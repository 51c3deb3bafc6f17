// The files that prove a finding, and the replay that sound clips are cut from.
#include "emu/probe/record/replay.h"
#include "frontend/load/wav.h"
#include "testsuite/support/console.h"
#include "testsuite/support/random.h"

#define STALE (GUEST_DIR "/planted_audio_stale.elf")

enum { MOST_PAIRS = 2 * GBA_SAMPLE_RATE, REPLAYED_FRAMES = 300 };

static size_t read_wav(const char *path, int16_t **samples) {
    WavReader *reader = wav_open(path, GBA_SAMPLE_RATE, &test_error);
    expect_success(reader);
    *samples = kept(calloc(MOST_PAIRS, 2 * sizeof **samples));
    size_t pairs = wav_read(reader, *samples, MOST_PAIRS);
    wav_close(reader);
    return pairs;
}

TEST(a_clip_is_the_sound_around_the_fault) {
    expect_status(gbascope("profile", STALE, "--frames", "60", "--wav", "all.wav", "--evidence", "proof"), 0);
    int16_t *all, *clip;
    size_t all_pairs = read_wav("all.wav", &all), pairs = read_wav("proof/1.wav", &clip), start = 0;
    ck_assert_uint_ge(pairs, GBA_SAMPLE_RATE / 2 - 2);
    while (start + pairs <= all_pairs && memcmp(all + 2 * start, clip, 2 * pairs * sizeof *clip) != 0)
        start++;
    ck_assert_msg(start + pairs <= all_pairs, "the clip is no part of the run's sound");
    ck_assert_double_eq_tol((double)start / GBA_SAMPLE_RATE + 0.25, 20.0 / 60, 2.0 / 60);
}

TEST(only_a_failed_check_leaves_evidence_unasked) {
    expect_status(gbascope("check", (GUEST_DIR "/planted_audio_stale_twin.elf"), "--frames", "40"), 0);
    expect_status(gbascope("profile", STALE, "--frames", "40"), 0);
    ck_assert(!file_exists("gbascope-evidence"));
    for (int again = 0; again < 2; again++)
        expect_output(gbascope("check", STALE, "--frames", "40"), 1, "gbascope-evidence");
    ck_assert(file_exists("gbascope-evidence/1.wav"));
}

TEST(evidence_that_cannot_be_written_does_not_change_the_verdict) {
    folder_write_text("gbascope-evidence", "a file is in the way");
    expect_complaint(gbascope("check", STALE, "--frames", "40"), 1, "gbascope-evidence");
}

TEST(a_scenarios_name_cannot_lead_out_of_the_folder) {
    folder_copy(STALE, "game.elf");
    folder_write_text("budget.yml",
                      "rom: game.elf\nscenarios:\n- {name: ../up, frames: 40}\n- {name: b, frames: 40}\n");
    expect_status(gbascope("check", "budget.yml", "--evidence", "proof"), 1);
    ck_assert(file_exists("proof/1----up/1.wav") && file_exists("proof/2-b/1.wav"));
}

static uint16_t changing_keys(void *context, uint32_t frame) {
    (void)context;
    return frame * 37 & 0x3FF;
}

// `_i` is a ReplayDetail.
LOOP_TEST(a_replay_of_any_earlier_frame_has_that_frames_state, REPLAY_PLAIN, REPLAY_CALLS + 1) {
    Gba *gba = console_with_file(GUEST_DIR "/demo.gba", .keys = changing_keys);
    const char *problem;
    Functions *functions = kept(functions_create(gba, kept(symbols_create(NULL, 0, true, &problem))));
    CallStack *stack = kept(malloc(sizeof *stack));
    call_stack_init(stack, gba, functions);
    call_stack_attach(stack);
    Replayer *replayer = replayer_create(stack);
    uint64_t hashes[REPLAYED_FRAMES], seed = 1;
    uint32_t depths[REPLAYED_FRAMES];
    for (uint32_t frame = 0; frame < REPLAYED_FRAMES; frame++) {
        gba_run_until(gba, gba_frame_end(frame));
        hashes[frame] = gba_state_hash(gba);
        depths[frame] = stack->depth;
        if (random_below(&seed, 12))
            continue;
        uint32_t earlier = random_below(&seed, frame + 1), altered = random_below(&seed, 2);
        Replay replay = replay_open(replayer, gba_frame_end(earlier), _i);
        ck_assert_uint_eq(gba_state_hash(replay.gba), hashes[earlier]);
        ck_assert_uint_eq(_i == REPLAY_CALLS ? replay.stack->depth : depths[earlier], depths[earlier]);
        if (altered)
            gba_poke(replay.gba, GBA_EWRAM + GBA_EWRAM_SIZE - 4, 4, frame);
        replay_close(replayer, replay, altered);
    }
    replayer_destroy(replayer);
}
