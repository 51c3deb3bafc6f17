#include "testsuite/engine/scene.h"

static unsigned below(Scene *scene, unsigned limit) {
    scene->random = scene->random * 1103515245 + 12345;
    return (scene->random >> 16) * limit >> 16;
}

static void make_samples(Scene *scene) {
    for (unsigned i = 0; i < SCENE_SAMPLES; i++) {
        unsigned length = 1 + below(scene, i < 2 ? 40 : 1500), loop = i % 2 ? 1 + below(scene, length) : 0;
        for (unsigned j = 0; j < length; j++)
            scene->pcm[j] = (int8_t)(i == 3 ? 127 + (j & 1) : below(scene, 256));
        SndSampleSource source = {scene->pcm, length, length - loop, loop, 8000};
        snd_sample_write((SndSample *)scene->samples[i], &source);
    }
}

static const SndSong *make_song(Scene *scene) {
    SndSong *song = (SndSong *)scene->song;
    *song = (SndSong){.channels = scene->narrow ? 4 : 1 + below(scene, SND_MAX_CHANNELS),
                      .order_count = 2,
                      .flags = below(scene, 8) | (scene->narrow ? SND_SONG_AMIGA : 0),
                      .speed = 2,
                      .tempo = 255,
                      .pattern_count = 1,
                      .gain = scene->narrow ? SND_FULL_VOLUME : 0,
                      .pan = {0, 255, 255, 0, 40, 200, 128, 90}};
    for (SndInstrument *instrument = song->instruments; instrument < song->instruments + 8; instrument++)
        *instrument = (SndInstrument){
            (SndLink)((char *)scene->samples[below(scene, SCENE_SAMPLES)] - (char *)instrument),
            below(scene, 2) ? 64 : below(scene, 64), below(scene, 16), 0};
    for (unsigned i = 0; i < SND_ROWS * song->channels; i++) {
        SndCell *cell = &song->cells[i];
        cell->note = below(scene, 2) * below(scene, SND_NOTES + 3);
        cell->instrument = below(scene, 10);
        cell->effect = below(scene, 15);
        cell->parameter = below(scene, 256);
    }
    return song;
}

static uint32_t any_pitch(Scene *scene) {
    if (!below(scene, 6)) // exactly the output rate, which has a loop of its own
        return (snd_hertz(snd_rate(&scene->snd)) * SND_NORMAL_PITCH + 4000) / 8000;
    unsigned octave = below(scene, 8);
    return (4096 + below(scene, 4096)) << octave;
}

static unsigned any_volume(Scene *scene) {
    return below(scene, 3) ? below(scene, SND_FULL_VOLUME) : SND_FULL_VOLUME;
}

static SndHandle start_effect(Scene *scene, unsigned voice) {
    SndEffect effect = snd_effect((const SndSample *)scene->samples[below(scene, SCENE_SAMPLES)]);
    effect.voice = (int8_t)voice;
    effect.pitch = any_pitch(scene);
    effect.volume = any_volume(scene);
    effect.pan =
        scene->narrow && scene->voices > 2 ? ((voice + 1) & 2 ? SND_RIGHT : SND_LEFT) : below(scene, 256);
    effect.from = below(scene, 4);
    effect.to = below(scene, 4) ? 0 : below(scene, 900);
    effect.loop = below(scene, 2);
    return snd_play(&scene->snd, &effect);
}

static void meddle(void *context) {
    Scene *scene = context;
    Snd *snd = &scene->snd;
    unsigned voice = below(scene, scene->voices), action = below(scene, 12);
    SndHandle handle = scene->handles[voice];
    if (action < 2 || !snd_playing(snd, handle))
        scene->handles[voice] = start_effect(scene, voice);
    else if (action < 5)
        snd_set_pitch(snd, handle, any_pitch(scene));
    else if (action < 9)
        snd_set_volume(snd, handle, any_volume(scene));
    else if (action < 11)
        snd_pause(snd, handle, !below(scene, 4));
    else
        snd_stop(snd, handle);
    snd_set_alarm(snd, snd_now(snd) + below(scene, 1000 / scene->voices), meddle, scene);
}

static uint32_t hash_frame(const Snd *snd) {
    uint32_t hash = 0;
    for (unsigned side = 0; side < 2; side++)
        for (const int8_t *sample = snd_last_frame(snd, side), *end = sample + snd_rate(snd); sample < end;
             sample++)
            hash = hash * 33 + (uint8_t)*sample;
    return hash;
}

void scene_play(Scene *scene, SndMixer *mixer, unsigned number, uint32_t hashes[SCENE_FRAMES]) {
    static const uint8_t voices[] = {1, 2, 4, 4, 3, 6, 10, 16};
    scene->random = number;
    scene->voices = voices[number % 8];
    scene->narrow = number % 8 < 4;
    __builtin_memset(scene->handles, 0, sizeof scene->handles);
    snd_reset(&scene->snd, mixer, number % 3 ? snd_nearest_rate(9000 + below(scene, 22000)) : SND_RATE_31536);
    snd_set_master_volume(&scene->snd, scene->narrow ? SND_FULL_VOLUME / 2 : 64 * (1 + number % 5));
    make_samples(scene);
    if (number % 4 == 3 || number % 16 == 2)
        snd_song_play(&scene->snd, 0, make_song(scene), NULL);
    if (number % 16 != 2) // a MOD by itself has two voices a side on the narrow path
        snd_set_alarm(&scene->snd, 0, meddle, scene);
    for (unsigned frame = 0; frame < SCENE_FRAMES; frame++) {
        snd_render(&scene->snd, scene->pcm, scene->pcm + SND_MAX_FRAME);
        hashes[frame] = hash_frame(&scene->snd);
    }
}
