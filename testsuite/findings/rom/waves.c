// Sound whose shape is at fault, or only looks it: mixed waves, steps at the output, and notes on the PSG.
#include "testsuite/findings/rom/guest.h"

#define SOUND2CNT_L REG16(0x068)
#define SOUND2CNT_H REG16(0x06C)
#define SOUND3CNT_L REG16(0x070)
#define SOUND3CNT_H REG16(0x072)
#define SOUND3CNT_X REG16(0x074)
#define SOUNDCNT_L REG16(0x080)
#define SOUNDBIAS REG16(0x088)
#define WAVE_RAM(word) REG32(0x090 + 4 * (word))

enum { SQUARE_LENGTH = 6 }; // in 256ths of a second, which is over one frame and under two
enum {
    RESTART = 0x8000,
    LENGTH_ON = 0x4000,
    BOTH_CHANNELS = 0x6677,
    WAVE_ALONE = 0x4477,
    PITCH = 1750,
    NOTE_FRAMES = 8
};

INLINE int clamp(int sample) {
    return sample > 127 ? 127 : sample < -128 ? -128 : sample;
}

INLINE int wave_sample(uint32_t at, int triangle, int noise) {
    switch (settings.amount) {
    case WAVE_CLIPPED:
        return clamp(3 * triangle);
    case WAVE_WRAPPED:
        return 3 * triangle;
    case WAVE_UNSIGNED:
        return triangle + 128;
    case WAVE_SPIKE:
        return frame == PLANT_FRAME && at % 304 == 100 ? 100 : triangle / 16;
    case WAVE_FULL_TRIANGLE:
        return clamp(2 * triangle);
    case WAVE_SQUARE:
        return at & 32 ? 127 : -128;
    case WAVE_ONE_BIT:
        return noise < 0 ? -128 : 127;
    case WAVE_SAWTOOTH:
        return (int)at * 3;
    case WAVE_NOISE:
        return noise;
    case WAVE_RESTS:
        return frame % 4 ? triangle : 0;
    default:
        return clamp(frame == PLANT_FRAME ? 4 * triangle : triangle);
    }
}

FAST void mix_wave(int8_t *buffer, unsigned count, unsigned side) {
    static uint32_t position, random = 1;
    position -= side * count;
    for (unsigned i = 0; i < count; i++, position++) {
        int ramp = (int)(position * PLANT_WAVE_STEP % 256) - 128;
        random = random * 1664525 + 1013904223;
        buffer[i] =
            (int8_t)wave_sample(position, (ramp < 0 ? -ramp : ramp) - PLANT_WAVE_PEAK, (int)random >> 24);
    }
}

NAMED static void play_file(void) {
    static const char file[4096] __attribute__((aligned(4))) = "RIFF\xF8\x0F\0\0WAVEfmt \x10\0\0\0\1\0\1";
    start_dma(1, file, 0x040000A0, 0, DMA_FOR_SOUND | DMA_WORDS | DMA_DESTINATION_FIXED | DMA_REPEAT);
}

NAMED static void play_level(uint32_t word) {
    static uint32_t level;
    level = word;
    start_dma(1, &level, 0x040000A0, 0,
              DMA_FOR_SOUND | DMA_WORDS | DMA_DESTINATION_FIXED | DMA_SOURCE_FIXED | DMA_REPEAT);
}

NAMED static void stop_timer(void) {
    TM0CNT_H = 0;
}

NAMED static void unroute(bool for_good) {
    uint16_t control = SOUNDCNT_H;
    SOUNDCNT_H = 0;
    SOUNDCNT_H = for_good ? 0 : control;
}

NAMED static void lower_bias(unsigned step) {
    for (unsigned bias = 0x200; bias > 0x180; wait_for_line(VCOUNT < LINES - 2 ? VCOUNT + 2 : 0))
        SOUNDBIAS = bias -= step;
}

// Each of these faults comes while the FIFO is at a steady level of `amount`.
void disturb_output(void) {
    Fault fault = settings.fault;
    if (fault >= FAULT_HELD_LEVEL && fault <= FAULT_BIAS_RAMP && frame == PLANT_FRAME - 4)
        play_level(settings.amount * 0x01010101);
    if (is_planted(FAULT_FILE_HEADER))
        play_file();
    if (is_planted(FAULT_HELD_LEVEL))
        stop_timer();
    if (is_planted(FAULT_UNROUTE) || is_planted(FAULT_REROUTE_AT_ONCE))
        unroute(fault == FAULT_UNROUTE);
    if (is_planted(FAULT_BIAS_STEP) || is_planted(FAULT_BIAS_RAMP))
        lower_bias(fault == FAULT_BIAS_STEP ? 0x80 : 8);
}

// A square's volume can be changed only by restarting it.
NAMED static void fade_square(unsigned pitch) {
    SOUND2CNT_L = (15 - frame % NOTE_FRAMES) << 12 | 0x80 | (64 - SQUARE_LENGTH);
    SOUND2CNT_H = RESTART | LENGTH_ON | pitch;
}

NAMED static void bend_wave(unsigned pitch, bool restart) {
    SOUND3CNT_X = (restart ? RESTART : 0) | (pitch + frame % 2);
}

FAST static void pan_square(void) {
    SOUNDCNT_L = WAVE_ALONE;
    BURN(1000);
    SOUNDCNT_L = BOTH_CHANNELS;
}

void run_psg_scene(void) {
    static const uint32_t TRIANGLE[] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476};
    SOUNDCNT_X = 0x80;
    SOUNDCNT_H = 2;
    SOUNDCNT_L = BOTH_CHANNELS;
    SOUND3CNT_L = 0x40;
    for (unsigned word = 0; word < 4; word++)
        WAVE_RAM(word) = TRIANGLE[word];
    SOUND3CNT_L = 0x80;
    SOUND3CNT_H = 0x2000;
    for (;;) {
        wait_for_vblank();
        unsigned pitch = PITCH - 40 * (frame / NOTE_FRAMES % 3);
        game_logic();
        if (!is_planted(FAULT_SKIPPED_MIX)) // a rest
            fade_square(pitch);
        bend_wave(pitch, frame % NOTE_FRAMES == 0 || (settings.fault == FAULT_RETRIGGER && frame >= 16));
        if (is_planted(FAULT_REROUTE_NOTE))
            pan_square();
    }
}
