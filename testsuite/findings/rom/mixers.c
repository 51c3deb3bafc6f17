// Mixers of several shapes. Each plays a triangle wave that does not repeat from one buffer to the next.
#include "testsuite/findings/rom/guest.h"

#include <stddef.h>

void *memcpy(void *destination, const void *source, size_t size);
void *memset(void *destination, int value, size_t size);

enum { MAX_SAMPLES = 304, CHANNELS = 8, STEP = PLANT_WAVE_STEP, COPIED_WORDS = 64, SHADOW_BYTES = 1024 };

typedef uint32_t MixFunction(int8_t *buffer, unsigned count, uint32_t position);

typedef struct Channel {
    uint32_t position, step, volume, envelope[3];
} Channel;

enum { VOICES = 24, CLEARED_FRAMES = 2, RESTART_FRAMES = 12 };

typedef struct Voice {
    uint32_t source, position, volume, step;
} Voice;

static Channel channels[CHANNELS];
static volatile Voice voices[VOICES];
static int16_t sided_sums[2 * MAX_SAMPLES];
static uint32_t position;
static int16_t sums[MAX_SAMPLES];
static int8_t scratch[MAX_SAMPLES];
static uint32_t code[COPIED_WORDS];
static MixFunction *volatile mix_in_ram = (MixFunction *)code;
static uint8_t shadow[SHADOW_BYTES] __attribute__((section(".sbss")));

INLINE int triangle(uint32_t at) {
    int ramp = (int)(at % 256) - 128;
    return (ramp < 0 ? -ramp : ramp) - PLANT_WAVE_PEAK;
}

// It uses no literal pool, so it runs wherever it is copied to.
FAST static uint32_t mix_relocatable(int8_t *buffer, unsigned count, uint32_t at) {
    for (unsigned i = 0; i < count; i++, at += STEP)
        buffer[i] = (int8_t)triangle(at);
    return at;
}

FAST static void mix(int8_t *buffer, unsigned count) {
    bool slow = is_planted(FAULT_SLOW_MIXER) ||
                (settings.fault == FAULT_ALWAYS_SLOW_MIXER && frame >= settings.onset);
    unsigned delay = slow ? settings.amount / MAX_SAMPLES : 0;
    int volume = settings.mixer != MIXER_SILENT;
    for (unsigned i = 0; i < count; i++, position += STEP) {
        if (delay)
            BURN(delay);
        buffer[i] = (int8_t)(triangle(position) * volume);
    }
    if (settings.fault == FAULT_DOUBLE_ADVANCE)
        position += count * STEP;
}

FAST static void accumulate(unsigned count) {
    for (unsigned i = 0; i < count; i++, position += STEP)
        sums[i] += triangle(position) * 40;
}

FAST static void accumulate_noise(unsigned count) {
    for (unsigned i = 0; i < count; i++)
        sums[i] += (int)((position + i) * 0x9E3779B9) >> 22;
}

FAST static void clip(int8_t *buffer, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        int sample = sums[i] >> 6;
        buffer[i] = (int8_t)(sample > 127 ? 127 : sample < -128 ? -128 : sample);
    }
}

FAST static void sequence(void) {
    for (unsigned i = 0; i < CHANNELS; i++)
        channels[i] = (Channel){position + i, STEP, frame % 4, {frame + i, frame * i, frame - i}};
    position += MAX_SAMPLES * STEP;
}

// Four sums of one side are followed by four of the other.
INLINE int16_t *left_sum(unsigned sample) {
    return &sided_sums[sample / 4 * 8 + sample % 4];
}

FAST static void add_to_left(const Channel *channel, unsigned count) {
    Channel voice = *channel;
    unsigned volume = voice.volume + ((voice.envelope[0] ^ voice.envelope[1] ^ voice.envelope[2]) & 1);
    for (unsigned i = 0; i < count; i++, voice.position += voice.step)
        *left_sum(i) += triangle(voice.position) * volume;
}

FAST static void clip_left(int8_t *buffer, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        buffer[i] = (int8_t)(*left_sum(i) >> 5);
        *left_sum(i) = 0;
    }
}

FAST static void add_effect(int8_t *buffer, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        buffer[i] = (int8_t)(buffer[i] + triangle(i * STEP) / 4);
}

FAST static void start_notes(void) {
    for (unsigned i = 0; i < VOICES; i++) {
        voices[i].source = frame + i + 1;
        voices[i].position = position + i;
    }
    position += MAX_SAMPLES * STEP;
}

// All voices but the last are muted, so it passes over them as quickly as over samples.
FAST static void mix_voices(int8_t *buffer, unsigned count) {
    for (unsigned voice = 0; voice < VOICES; voice++) {
        uint32_t at = voices[voice].position;
        bool plays = voices[voice].source && voice == VOICES - 1;
        for (unsigned i = 0; plays && i < count; i++, at += STEP)
            buffer[i] = (int8_t)triangle(at);
    }
}

FAST static void fill(volatile int8_t *buffer, unsigned count, int8_t value) {
    while (count--)
        *buffer++ = value;
}

FAST static void touch_up(volatile int8_t *samples, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        samples[i] = samples[i];
}

static void generate_mixer(void) {
    uint32_t *next = code;
    for (unsigned i = 0; i < 4; i++) {
        *next++ = 0xE4C02001;        // strb r2, [r0], #1
        *next++ = 0xE2822000 | STEP; // add r2, r2, #STEP
    }
    *next++ = 0xE2511004; // subs r1, r1, #4
    *next++ = 0x1AFFFFF5; // bne to the start
    *next++ = 0xE1A00002; // mov r0, r2
    *next = 0xE12FFF1E;   // bx lr
}

void mixer_prepare(void) {
    if (settings.mixer == MIXER_COPIED)
        memcpy(code, (const void *)(uintptr_t)mix_relocatable, sizeof code);
}

NAMED void mix_sound(int8_t *buffer, unsigned count, unsigned side) {
    if (settings.fault == FAULT_WAVE) {
        mix_wave(buffer, count, side);
        return;
    }
    position -= side * count * STEP; // the second side plays the same as the first
    switch (settings.mixer) {
    case MIXER_TWO_PASSES:
        memset(sums, 0, count * sizeof *sums);
        accumulate(count);
        if (frame >= PLANT_FRAME)
            accumulate_noise(count);
        clip(buffer, count);
        break;
    case MIXER_ONE_SIDE:
        sequence();
        for (unsigned i = 0; i < CHANNELS; i++)
            add_to_left(&channels[i], count);
        clip_left(buffer, count);
        break;
    case MIXER_MUTED_VOICES:
        start_notes();
        mix_voices(buffer, count);
        break;
    case MIXER_THEN_MEMCPY:
        mix(scratch, count);
        memcpy(buffer, scratch, count);
        memcpy(shadow, (const void *)&plant, sizeof shadow);
        break;
    case MIXER_TOUCHED_UP:
        mix(buffer, count);
        touch_up(buffer + 8 + frame / 8 * 52 % 256, 24);
        touch_up(buffer + count - 48, 48);
        break;
    case MIXER_RESTARTED:
        if (frame < PLANT_FRAME || frame > PLANT_FRAME + RESTART_FRAMES)
            mix(buffer, count);
        else if (frame < PLANT_FRAME + CLEARED_FRAMES)
            fill(buffer, count, 0);
        break;
    case MIXER_IN_PLACE:
        if (frame >= PLANT_FRAME)
            add_effect(buffer, count);
        mix(buffer, count);
        break;
    case MIXER_FILL:
        fill(buffer, count, (int8_t)frame);
        break;
    case MIXER_GENERATED:
        generate_mixer();
        __attribute__((fallthrough));
    case MIXER_COPIED:
        position = mix_in_ram(buffer, count, position);
        break;
    default:
        mix(buffer, count);
    }
}
