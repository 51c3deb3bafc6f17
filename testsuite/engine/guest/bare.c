// A game that has only libsnd.a and its own interrupt handler, and that often misses a frame or several.
#include "engine/snd.h"

#define REGISTER(address) (*(volatile uint16_t *)(address))
#define DISPSTAT REGISTER(0x04000004)
#define IE REGISTER(0x04000200)
#define IF REGISTER(0x04000202)
#define IME REGISTER(0x04000208)
#define IRQ_HANDLER (*(void (*volatile *)(void))0x03007FFC)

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
    IRQ_HANDLER = on_vblank;
    DISPSTAT = 8;
    IE = IME = 1;
    snd_init(&snd, &mixer, SND_RATE_31536, SND_GUARD_DMA0);
    snd_set_ramps(&snd, false);
    snd_play(&snd, &effect);
    for (unsigned frame = 0;; frame++) {
        __asm__ volatile("swi 2" ::: "r0", "r1", "r2", "r3", "memory");
        if (frame % 16 != 5 && frame % 16 < 13)
            snd_update(&snd);
    }
}
