// How the engine sounds: noise, range, ramps, the limiter, and sounds that are quiet, in stereo or
// compressed.
#include "testsuite/engine/fixture.h"
#include "testsuite/support/media.h"
#include "testsuite/support/program.h"
#include "testsuite/support/studio.h"

#include <math.h>
#include <sndfile.h>

enum { FRAMES = 20, LENGTH = FRAMES * RIG_FRAME };

static const double MIXER_HERTZ = 16777216.0 * RIG_FRAME / 280896;

typedef struct Tone {
    int rate;
    double left, right; // hertz; mono if the right is 0
    double level;
    bool compress;
} Tone;

// A second of it, through the packer.
static const SndSample *pack_tone(Tone tone) {
    folder_enter();
    SF_INFO info = {.samplerate = tone.rate,
                    .channels = tone.right > 0 ? 2 : 1,
                    .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *file = sf_open("tone.wav", SFM_WRITE, &info);
    for (int i = 0; i < tone.rate; i++) {
        double turn = 2 * M_PI * i / tone.rate;
        sf_writef_double(
            file, (double[]){tone.level * sin(turn * tone.left), tone.level * sin(turn * tone.right)}, 1);
    }
    sf_close(file);
    expect_status(
        gbascope("pack", "tone.wav", "-o", "tone.xmf", "--stereo", tone.compress ? "--compress" : NULL), 0);
    Bytes bank = folder_read("tone.xmf");
    ck_assert_int_eq(bank_check(bank.data, bank.size), BANK_OK);
    return snd_bank_sample(bank.data, "tone");
}

// The power of one frequency over that of all the rest, in decibels.
static double signal_to_noise(const int8_t *sound, double hertz) {
    double mean = 0, power = 0, sine = 0, cosine = 0, speed = 2 * M_PI * hertz / MIXER_HERTZ;
    int length = (int)(floor(LENGTH * speed / (2 * M_PI)) * 2 * M_PI / speed + 0.5);
    for (int i = 0; i < length; i++)
        mean += (double)sound[i] / length;
    for (int i = 0; i < length; i++) {
        sine += (sound[i] - mean) * sin(speed * i) * 2 / length;
        cosine += (sound[i] - mean) * cos(speed * i) * 2 / length;
    }
    for (int i = 0; i < length; i++)
        power += pow(sound[i] - mean - sine * sin(speed * i) - cosine * cos(speed * i), 2) / length;
    return 10 * log10((sine * sine + cosine * cosine) / 2 / power);
}

// With the ramps and the limiter that rig_create() turns off.
static void restore_defaults(void) {
    snd_reset(snd, snd->mixer, SND_RATE_31536);
}

static RigSound play(const SndSample *sample) {
    SndEffect effect = snd_effect(sample);
    ck_assert(snd_play(snd, &effect));
    return rig_render(snd, FRAMES);
}

// What holding each source sample allows is 21.6 dB and 23.9 dB.
LOOP_TEST(other_voices_add_no_noise, 0, 2) {
    static const struct {
        int rate;
        double least;
    } sources[] = {{22050, 21.5}, {29000, 23.8}};
    const SndSample *tone = pack_tone((Tone){sources[_i].rate, 1000, 0, 0.95, false});
    for (int others = 0; others < SND_VOICES; others++) {
        restore_defaults();
        SndEffect silent = snd_effect(rig_steady(0, 0));
        for (int i = 0; i < others; i++)
            snd_play(snd, &silent);
        ck_assert_double_ge(signal_to_noise(play(tone).left, 1000), sources[_i].least);
    }
}

// Its first row is just too loud for the full gain. After that two steady levels share a side, and the narrow
// path would round each of them down.
TEST(a_mod_that_nearly_fits_is_neither_halved_nor_rounded_twice) {
    const SndSong *song = rig_song("M.K.", "0.0: 428 1 0, 0.3: 428 3 C20, 1.0: 428 3 C13, 1.3: 428 3 C13");
    ck_assert_double_eq_tol(snd_song_gain(song), 256.0 * 124 / (100 + 32), 8);
    snd_song_play(snd, 0, song, NULL);
    ck_assert_double_eq_tol(rig_level(snd, 10), 2 * 0x13 * snd_song_gain(song) / 256.0, 0.7);
}

TEST(a_centred_effect_has_half_of_each_sides_range) {
    restore_defaults();
    const int8_t *left = play(pack_tone((Tone){44100, 997, 0, 0.99, false})).left;
    bool seen[256] = {0};
    int levels = 0;
    for (int i = 0; i < LENGTH; seen[(uint8_t)left[i++]] = true)
        levels += !seen[(uint8_t)left[i]];
    ck_assert_int_ge(levels, 126);
    ck_assert_double_ge(signal_to_noise(left, 997), 42.5);
}

// All of its noise is then the output's own.
TEST(a_quiet_sound_is_stored_loud_and_played_as_quiet_as_it_was) {
    const SndSample *sample = pack_tone((Tone){16000, 100, 0, 0.1, false});
    ck_assert(sample->boost == 3 && sample->data[40] - 128 == 102);
    SndEffect effect = snd_effect(sample);
    effect.pan = SND_LEFT;
    restore_defaults();
    snd_play(snd, &effect);
    const int8_t *crest = rig_render(snd, 1).left + RIG_HERTZ / 400;
    ck_assert_double_eq_tol(*crest, 12.8, 1);
}

LOOP_TEST(a_stereo_sound_keeps_its_sides_and_frees_both_voices, 0, 2) {
    restore_defaults();
    RigSound sound = play(pack_tone((Tone){48000, 440, 660, 0.9, _i}));
    ck_assert_double_ge(signal_to_noise(sound.left, 440), 37);
    ck_assert_double_ge(signal_to_noise(sound.right, 660), 37);
    rig_render(snd, 60);
    for (unsigned voice = 0; voice < SND_VOICES; voice++)
        ck_assert_int_eq(snd_meter(snd, voice).use, SND_USE_FREE);
}

// With more such voices than the buffer holds at once, and from far below the output rate to far above it.
LOOP_TEST(a_compressed_sound_plays_as_the_plain_one_does, 0, 4) {
    static const uint32_t pitches[] = {SND_NORMAL_PITCH / 7, SND_NORMAL_PITCH, SND_NORMAL_PITCH * 3 / 2,
                                       SND_NORMAL_PITCH * 15};
    RigSound sounds[2];
    size_t sizes[2];
    for (int compress = 0; compress < 2; compress++) {
        // Its steps are so small that it loses nothing.
        SndEffect effect = snd_effect(pack_tone((Tone){RIG_HERTZ, 200, 0, 0.9, compress}));
        sizes[compress] = snd_sample_stored_size(effect.sample);
        restore_defaults();
        for (unsigned i = 0; i < 5; i++) {
            effect.pitch = pitches[_i];
            effect.volume = 64;
            effect.from = 77 * i;
            effect.to = i % 2 ? 1000 + i : 0;
            effect.loop = i < 3;
            snd_play(snd, &effect);
        }
        sounds[compress] = rig_render(snd, 70);
    }
    ck_assert_mem_eq(sounds[0].left, sounds[1].left, (size_t)70 * RIG_FRAME);
    ck_assert_double_le((double)sizes[1] / (double)sizes[0], 0.57);
}

static int greatest_step(int level) {
    const int8_t *left = rig_render(snd, 2).left;
    int greatest = 0;
    for (int i = 0; i < 2 * RIG_FRAME; level = (int)left[i++])
        greatest = MAX(greatest, abs(left[i] - level));
    return greatest;
}

TEST(no_change_makes_the_output_jump) {
    restore_defaults();
    SndEffect effect = rig_effect(rig_steady(120, 0));
    effect.voice = 3;
    SndHandle handle = snd_play(snd, &effect);
    ck_assert_int_eq(rig_render(snd, 1).left[0], 120); // a sound's own attack is as it was recorded
    snd_set_volume(snd, handle, 64);
    ck_assert_int_eq(greatest_step(120), 1);
    snd_set_pan(snd, handle, SND_RIGHT);
    ck_assert_int_eq(greatest_step(30), 1);
    handle = snd_play(snd, &effect);
    rig_render(snd, 1);
    snd_pause(snd, handle, true);
    ck_assert_int_eq(greatest_step(120), 1);
    snd_pause(snd, handle, false);
    ck_assert_int_eq(greatest_step(0), 1);
    handle = snd_play(snd, &effect); // a sound that goes on from the same level needs no ramp
    ck_assert_int_eq(greatest_step(120), 0);
    snd_stop(snd, handle);
    ck_assert_int_eq(greatest_step(120), 1);
    effect.sample = rig_steady(120, 1);
    snd_play(snd, &effect);
    ck_assert_int_eq(greatest_step(120), 1);
    ck_assert_int_eq(rig_level(snd, 1), 0);
}

TEST(a_song_is_ramped_as_it_stops) {
    restore_defaults();
    snd_song_play(snd, 0, rig_song("M.K.", "0.0: 428 3 0"), NULL);
    int level = rig_level(snd, 1);
    snd_song_stop(snd, 0);
    ck_assert(level == 64 && greatest_step(level) == 1);
}

TEST(a_mix_that_is_too_loud_is_turned_down_until_it_is_over) {
    restore_defaults();
    SndEffect effect = rig_effect(pack_tone((Tone){RIG_HERTZ, 500, 0, 0.9, false}));
    effect.pitch = SND_NORMAL_PITCH;
    effect.loop = true;
    SndHandle handles[3] = {snd_play(snd, &effect), snd_play(snd, &effect), snd_play(snd, &effect)};
    rig_render(snd, 5);
    const int8_t *left = rig_render(snd, FRAMES).left;
    ck_assert_double_ge(signal_to_noise(left, 500), 35);
    snd_stop(snd, handles[0]);
    snd_stop(snd, handles[1]);
    rig_render(snd, 400);
    left = rig_render(snd, 1).left;
    int peak = 0;
    for (int i = 0; i < RIG_FRAME; i++)
        peak = MAX(peak, left[i]);
    ck_assert_int_eq(peak, 115);
}

TEST(a_crossfade_keeps_its_power) {
    studio_open("cues:\n A: {music: true, media: long.wav}\n B: {music: true, media: long.wav, transition: "
                "{crossfade: 1s}}");
    cue_set_global(CUE_PAN, 0);
    cue_set_local(studio_play("A", 1), CUE_PAN, -100);
    cue_set_local(cue_play("B"), CUE_PAN, 100);
    for (int frame = 0; frame < 65; frame++) {
        studio_run(1);
        ck_assert_double_eq_tol(hypot(studio_left(studio_time() - 1), studio_right(studio_time() - 1)), 100,
                                2);
    }
}

TEST(a_sheet_asks_for_stereo_and_compression_file_by_file) {
    pack_tone((Tone){8000, 440, 660, 0.9, false});
    Bytes file = folder_read("tone.wav");
    media_put("a.wav", file.data, file.size);
    media_put("b.wav", file.data, file.size);
    const Pack *pack = media_pack("cues: {A: {media: {file: a.wav, stereo: true}}, Plain: a.wav}\n"
                                  "events: {B: {media: {file: b.wav, compress: true}}}");
    const SndSample *a = snd_bank_sample(pack->bank.data, "a"), *b = snd_bank_sample(pack->bank.data, "b");
    ck_assert(a->stereo && !a->compressed && !b->stereo && b->compressed);
    ck_assert_uint_eq(pack->usage[PACK_SAMPLES].count, 3);
}
