// Seeded random use of the whole engine, built both for the host and for the console, where it must give the
// same samples.
#pragma once

#include "engine/snd.h"

enum { SCENES = 48, SCENE_FRAMES = 40, SCENE_SAMPLES = 6, SCENE_SAMPLE_SIZE = 4096 };

// Where the ROM leaves all the hashes, how many interrupts it took, and last a word that is not zero.
enum { SCENE_RESULTS = 0x02030000, SCENE_INTERRUPTS = SCENE_RESULTS - 8, SCENE_DONE = SCENE_RESULTS - 4 };

typedef struct Scene {
    Snd snd;
    uint32_t random;
    unsigned voices;
    bool narrow;
    SndHandle handles[SND_VOICES];
    uint32_t song[(sizeof(SndSong) + SND_ROWS * SND_MAX_CHANNELS * sizeof(SndCell)) / 4];
    uint32_t samples[SCENE_SAMPLES][SCENE_SAMPLE_SIZE / 4];
    int8_t pcm[SCENE_SAMPLE_SIZE];
} Scene;

// Gives a hash of each frame.
void scene_play(Scene *scene, SndMixer *mixer, unsigned number, uint32_t hashes[SCENE_FRAMES]);
