// A game that keeps interrupts masked over V-blank, for anything from a line to three frames. It plays a
// steady level that differs between the sides. Keys held from the start choose the set-up.
#include "engine/hw/hw.h"
#include "engine/snd.h"

enum { LENGTH = 64, CALM_FRAMES = 10, MASKED_FROM = 150, AT_HBLANK = 2 << 12 };

typedef struct Game {
    SndMixer mixer;
    Snd snd;
    uint32_t sample[256];
    unsigned frame;
} Game;

static SndGuard chosen_guard(void) {
    return hw_keys() & HW_KEY_A ? SND_GUARD_DMA3 : hw_keys() & HW_KEY_B ? SND_NO_GUARD : SND_GUARD_DMA0;
}

// An H-blank effect on DMA 0, or a copy on DMA 3.
static void take_guard(const Game *game) {
    unsigned channel = chosen_guard(), timing = channel ? 0 : AT_HBLANK | HW_DMA_REPEAT;
    hw_dma_stop(channel);
    hw_dma_start(channel, (uint32_t)game->sample, HW_BG0HOFS, 1,
                 timing | HW_DMA_FIXED_SOURCE | HW_DMA_FIXED_DESTINATION);
}

static void start(void *state) {
    Game *game = state;
    int8_t pcm[LENGTH];
    __builtin_memset(pcm, 100, sizeof pcm);
    snd_sample_write((SndSample *)game->sample, &(SndSampleSource){pcm, LENGTH, 0, LENGTH, 8000});
    snd_init(&game->snd, &game->mixer, hw_keys() & HW_KEY_L ? SND_RATE_10512 : SND_RATE_31536,
             chosen_guard());
    SndEffect effect = snd_effect((const SndSample *)game->sample);
    effect.pan = 80;
    snd_play(&game->snd, &effect);
    if (hw_keys() & HW_KEY_R)
        take_guard(game);
}

static void frame(void *state) {
    Game *game = state;
    if (hw_keys() & HW_KEY_START || (hw_keys() & HW_KEY_SELECT && !game->frame))
        take_guard(game);
    snd_update(&game->snd);
    unsigned turn = ++game->frame / CALM_FRAMES;
    if (game->frame % CALM_FRAMES)
        return;
    while (hw_read16(HW_VCOUNT) != MASKED_FROM)
        ;
    unsigned lines = turn % 2 ? turn / 2 : turn * 37 % (3 * HW_LINES);
    hw_write16(HW_IME, 0);
    hw_spin((HW_HEIGHT - MASKED_FROM + lines) * HW_LINE_CYCLES + turn * 101 % HW_LINE_CYCLES);
    hw_write16(HW_IME, 1);
}

static void vblank(void *state) {
    snd_vblank(&((Game *)state)->snd);
}

int main(void) {
    static const HwProgram program = {sizeof(Game), start, frame, vblank, NULL};
    static Game game;
    hw_run(&program, &game);
}
