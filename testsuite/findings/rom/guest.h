// What the planted ROM's scenes share.
#pragma once

#include "testsuite/findings/rom/plant.h"
#include "testsuite/support/guest.h"

#define DMA_CONTROL(channel) REG16(0x0BA + 12 * (channel))

enum { VBLANK, HBLANK, VCOUNT_MATCH, TIMER0, TIMER1, SOURCES };

enum {
    DMA_DESTINATION_FIXED = 2 << 5,
    DMA_SOURCE_FIXED = 2 << 7,
    DMA_REPEAT = 1 << 9,
    DMA_WORDS = 1 << 10,
    DMA_AT_HBLANK = 2 << 12,
    DMA_FOR_SOUND = 3 << 12,
    DMA_ENABLE = 1 << 15,
};

extern const volatile Plant plant;
extern Plant settings;          // `plant`, in fast memory
extern volatile uint32_t frame; // as the emulator counts them

// Takes `cycles` cycles and a fixed few more, in a FAST function.
#define BURN(cycles)                                                                    \
    do {                                                                                \
        uint32_t left = (cycles);                                                       \
        __asm__ volatile("1: subs %0, %0, #4\n bcs 1b\n"                                \
                         "movs %0, %0, lsl #31\n ldrcs %0, [sp]\n movmi %0, %0, lsl %0" \
                         : "+r"(left)                                                   \
                         :                                                              \
                         : "cc");                                                       \
    } while (0)

INLINE bool is_planted(Fault fault) {
    return settings.fault == fault && frame == settings.onset;
}

INLINE void start_dma(unsigned channel, const void *source, uint32_t destination, unsigned count,
                      unsigned control) {
    DMA_CONTROL(channel) = 0;
    REG32(0x0B0 + 12 * channel) = (uint32_t)source;
    REG32(0x0B4 + 12 * channel) = destination;
    REG32(0x0B8 + 12 * channel) = count | (control | DMA_ENABLE) << 16;
}

void listen_to(unsigned source, void (*callback)(void));
// Calls `callback` at each V-blank, once `frame` has been counted.
void at_vblank(void (*callback)(void));
void wait_for_vblank(void);
void wait_for_line(unsigned line);
// A frame's work in the main loop, and the faults that are planted there.
FAST void game_logic(void);
void long_copy(unsigned channel, uint32_t cycles);
void misbehave(void);

void start_rom_sample(void);
void run_raster_scene(void);
void run_wait_scene(void);
void run_sound_scene(void);
void run_psg_scene(void);
void disturb_output(void);
FAST void mix_wave(int8_t *buffer, unsigned count, unsigned side);
void mixer_prepare(void);
// Fills `count` samples, a multiple of four, with the plant's mixer.
void mix_sound(int8_t *buffer, unsigned count, unsigned side);
