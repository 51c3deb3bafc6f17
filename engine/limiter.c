// The limiter. `pack` fits each song to the output, but cannot know what a game will play over it. So when
// the mix clips, everything is turned down, the more the worse it was, and after a while it comes slowly
// back.
#include "engine/parts.h"

enum {
    LEAST_CUT = 8, // of 256, which is a quarter of a decibel
    LOWEST = SND_FULL_VOLUME / SND_VOICES,
    HOLD_FRAMES = 60,
    // Each step sets every voice's level, so the way back has few of them: 6 dB take three seconds.
    STEP_FRAMES = 8,
    STEP_BITS = 5,
};

static void set_limit(Snd *snd, unsigned limit, unsigned frames) {
    snd->limit = limit < LOWEST ? LOWEST : snd_limit(limit, SND_FULL_VOLUME);
    snd->limit_frames = snd->limit == SND_FULL_VOLUME ? 0 : frames;
    snd_set_master_volume(snd, snd->master_volume);
}

void snd_set_limiter(Snd *snd, bool on) {
    snd->unlimited = !on;
    set_limit(snd, SND_FULL_VOLUME, 0);
}

void snd_limiter_step(Snd *snd) {
    unsigned clipped = snd->unlimited ? 0 : snd->mixer->clipped, groups = snd_rate(snd) / SND_CLIP_GROUP;
    // The cut goes as the root of the share that clipped, up to half: a mix that is just too loud clips very
    // little.
    unsigned root = 0;
    while (root * root * groups < clipped * 16 * 16)
        root++;
    if (clipped)
        set_limit(snd, snd->limit * (SND_FULL_VOLUME - root * LEAST_CUT) / SND_FULL_VOLUME, HOLD_FRAMES);
    else if (snd->limit_frames && !--snd->limit_frames)
        set_limit(snd, snd->limit + 1 + (snd->limit >> STEP_BITS), STEP_FRAMES);
}
