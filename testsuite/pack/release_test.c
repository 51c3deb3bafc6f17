// A bank that release 0.1.0 packed, in format 1, must still play. release_0_1_0.xmf came from this sheet:
//
//     rate: 10512
//     instruments: {file: twenty.wav, release: 0}
//     cues:
//       Song: {music: true, media: {file: song.mod, markers: {"0:1": "Callback:Row"}}}
//       Both: {action: clatter, media: [ten.wav, twenty.wav]}
//       Tune: tune.mid
//     events: {hit: ten.wav}
//     states: {hum: twenty.wav}
//
// The WAV files hold their level for 300 frames. The song holds 80 on its first channel, and halves that on
// row 2. The MIDI file has one middle C.
#include "testsuite/support/program.h"
#include "testsuite/support/studio.h"

static const void *open_old_bank(void) {
    Bytes bank = folder_read(SOURCE_DIR "/testsuite/pack/release_0_1_0.xmf");
    studio_reset();
    ck_assert_uint_eq(bank_directory(bank.data)->version, 1);
    ck_assert_int_eq(cue_load(bank.data, bank.size), BANK_OK);
    return bank.data;
}

// A song is as loud by default as it was then, at half volume.
LOOP_TEST(its_cues_play, 0, 3) {
    static const char *const cues[][2] = {
        {"Song", "40x2523 20"}, {"Both", "10x300 20x300 0"}, {"Tune", "20x300 0"}};
    open_old_bank();
    studio_play(cues[_i][0], 20);
    expect_heard(cues[_i][1]);
    ck_assert_str_eq(studio_log(), _i ? "" : "Row ");
}

TEST(its_events_and_states_play) {
    const void *bank = open_old_bank();
    snd_event(studio_engine(), snd_bank_event(bank, "hit"), SND_FULL_VOLUME, SND_LEFT);
    snd_state(studio_engine(), snd_bank_state(bank, "hum"), SND_FULL_VOLUME, SND_LEFT);
    studio_run(6);
    expect_heard("30x300 20");
}
