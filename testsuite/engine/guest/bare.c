// A game that has only libsnd.a and its own interrupt handler, and that often misses a frame or several.
#include "engine/snd.h"
#include "testsuite/support/guest.h"

enum { SECOND = 1000 };

static SndMixer mixer;
static Snd snd SND_EWRAM;

__attribute__((target("arm"))) static void on_vblank(void) {
    snd_vblank(&snd);
    IF = 1;
}

static const SndSample *make_sample(void) {
    static int8_t pcm[SECOND] SND_EWRAM;
    static uint32_t sample[SECOND] SND_EWRAM;
    __builtin_memset(pcm, 100, sizeof pcm);
    snd_sample_write((SndSample *)sample, &(SndSampleSource){.pcm = pcm, .length = SECOND, .rate = SECOND});
    return (const SndSample *)sample;
}

int main(void) {
    SndEffect effect = snd_effect(make_sample());
    IRQ_VECTOR = on_vblank;
    DISPSTAT = 8;
    IE = IME = 1;
    snd_init(&snd, &mixer, SND_RATE_31536, SND_GUARD_DMA0);
    snd_set_ramps(&snd, false);
    snd_play(&snd, &effect);
    for (unsigned frame = 0;; frame++) {
        SWI(2);
        if (frame % 16 != 5 && frame % 16 < 13)
            snd_update(&snd);
    }
}
