#include "testsuite/engine/rig.h"

#include "testsuite/support/random.h"
#include "testsuite/support/test.h"

#include <math.h>

enum { MAX_PATTERNS = 16, HEADER_SIZE = 1084, ORDERS = 950, INSTRUMENT_FIELDS = 42, INSTRUMENT_SIZE = 30 };

static void *allocate(size_t count, size_t size) {
    return kept(memory_allocate(count, size));
}

Snd *rig_create(void) {
    Snd *snd = allocate(1, sizeof *snd);
    snd_reset(snd, allocate(1, sizeof(SndMixer)), SND_RATE_31536);
    snd_set_ramps(snd, false);
    snd_set_limiter(snd, false);
    return snd;
}

RigSound rig_render(Snd *snd, unsigned frames) {
    size_t length = snd_rate(snd);
    RigSound sound = {allocate(frames, length), allocate(frames, length)};
    for (unsigned frame = 0; frame < frames; frame++)
        snd_render(snd, sound.left + frame * length, sound.right + frame * length);
    return sound;
}

int rig_level(Snd *snd, unsigned frames) {
    return rig_render(snd, frames).left[frames * snd_rate(snd) - 1];
}

static const SndSample *rig_sample(SndSampleSource source) {
    SndSample *sample = allocate(1, snd_sample_size(&source));
    snd_sample_write(sample, &source);
    return sample;
}

static SndSampleSource steady_source(int level, unsigned frames) {
    unsigned length = frames ? frames * RIG_FRAME : 1;
    return (SndSampleSource){memset(allocate(length, 1), level, length), length, 0, !frames, RIG_HERTZ};
}

const SndSample *rig_steady(int level, unsigned frames) {
    return rig_sample(steady_source(level, frames));
}

const SndSample *rig_ramp(unsigned length, unsigned loop_length) {
    int8_t *pcm = allocate(length, 1);
    for (unsigned i = 0; i < length; i++)
        pcm[i] = (int8_t)(i + 1);
    return rig_sample((SndSampleSource){pcm, length, length - loop_length, loop_length, RIG_RAMP_HERTZ});
}

SndEffect rig_effect(const SndSample *sample) {
    SndEffect effect = snd_effect(sample);
    effect.pan = SND_LEFT;
    effect.pitch = (uint32_t)(SND_NORMAL_PITCH * (16777216.0 / 532) / sample->rate);
    return effect;
}

typedef struct Starter {
    Snd *snd;
    SndEffect effect;
} Starter;

static void start(void *context) {
    Starter *starter = context;
    snd_play(starter->snd, &starter->effect);
}

void rig_play_after(Snd *snd, unsigned samples, SndEffect effect) {
    Starter *starter = allocate(1, sizeof *starter);
    *starter = (Starter){snd, effect};
    snd_set_alarm(snd, snd_now(snd) + samples, start, starter);
}

// Links have 32 bits, so the samples lie in the same block as what refers to them.
static void *with_variants(const void *head, size_t head_size, unsigned count, unsigned frames) {
    SndSampleSource source = steady_source(0, frames);
    size_t first = head_size + count * sizeof(SndVariant), size = snd_sample_size(&source);
    char *block = memcpy(allocate(1, first + count * size), head, head_size);
    SndVariant *variant = (SndVariant *)(block + head_size);
    for (unsigned i = 0; i < count; i++, variant++) {
        char *sample = block + first + i * size;
        source = steady_source(10 * ((int)i + 1), frames);
        snd_sample_write((SndSample *)sample, &source);
        *variant = (SndVariant){.sample = (SndLink)(sample - (char *)variant), .volume = SND_FULL_VOLUME};
    }
    return block;
}

const SndEvent *rig_event(SndEvent settings, unsigned frames) {
    settings.variant_count += !settings.variant_count;
    settings.volume = settings.volume ? settings.volume : SND_FULL_VOLUME;
    return with_variants(&settings, sizeof settings, settings.variant_count, frames);
}

const SndState *rig_state(SndState settings) {
    settings.volume = SND_FULL_VOLUME;
    return with_variants(&settings, sizeof settings, settings.variant_count, 0);
}

static const struct {
    unsigned length, loop_start, loop_length, finetune;
} instruments[] = {
    [RIG_TONE] = {32, 0, 32, 0},         [RIG_PLUCK] = {6000, 0, 2, 0},
    [RIG_LEVEL] = {32, 0, 32, 0},        [RIG_LONG] = {RIG_LONG_LENGTH, 0, 2, 0},
    [RIG_FINETUNED] = {544, 512, 32, 3}, [RIG_NOISE] = {16000, 0, 16000, 0},
};

static int instrument_sample(unsigned instrument, unsigned i) {
    switch (instrument) {
    case RIG_TONE:
        return (int)lround(100 * sin(2 * M_PI * i / 32));
    case RIG_PLUCK:
        return ((int)(i % (i < 2048 ? 16 : 24)) - 8) * (6000 - (int)i) / 800;
    case RIG_FINETUNED:
        return (i % 32 < 16 ? 1 : -1) * (i < 512 ? 90 : 50);
    case RIG_NOISE:
        return (int)random_below(&(uint64_t){i}, 80) - 40;
    default:
        return 64;
    }
}

static void put_word(uint8_t *bytes, unsigned word) {
    bytes[0] = word >> 8;
    bytes[1] = word;
}

// Returns the number of patterns.
static unsigned put_cells(uint8_t *patterns, unsigned channels, const char *text) {
    unsigned count = 1;
    for (char *next = (char *)text; *next; next += *next == ',') {
        unsigned row = strtoul(next, &next, 10), channel = strtoul(next + 1, &next, 10);
        unsigned period = strtoul(next + 1, &next, 10), instrument = strtoul(next, &next, 10);
        ck_assert_msg(row < MAX_PATTERNS * SND_ROWS && channel < channels, "a bad cell before '%s'", next);
        uint8_t *cell = patterns + 4 * (row * channels + channel);
        put_word(cell, period);
        put_word(cell + 2, instrument << 12 | strtoul(next, &next, 16));
        count = row / SND_ROWS >= count ? row / SND_ROWS + 1 : count;
    }
    return count;
}

Bytes rig_module(const char *tag, const char *cells) {
    unsigned channels = tag[0] == 'M' ? 4 : tag[0] - '0';
    Bytes file = {allocate(1, 1 << 18), 0};
    unsigned patterns = file.data[ORDERS] = put_cells(file.data + HEADER_SIZE, channels, cells);
    for (unsigned i = 0; i < patterns; i++)
        file.data[ORDERS + 2 + i] = i;
    memcpy(file.data + HEADER_SIZE - 4, tag, 4);
    file.size = HEADER_SIZE + 4 * patterns * SND_ROWS * channels;
    for (unsigned instrument = 1; instrument < COUNT_OF(instruments); instrument++) {
        uint8_t *fields = file.data + INSTRUMENT_FIELDS + INSTRUMENT_SIZE * (instrument - 1);
        put_word(fields, instruments[instrument].length / 2);
        put_word(fields + 2, instruments[instrument].finetune << 8 | 64);
        put_word(fields + 4, instruments[instrument].loop_start / 2);
        put_word(fields + 6, instruments[instrument].loop_length / 2);
        for (unsigned i = 0; i < instruments[instrument].length; i++)
            file.data[file.size++] = instrument_sample(instrument, i);
    }
    return file;
}

const Pack *rig_pack(const char *name, Bytes module) {
    Pack *pack = allocate(1, sizeof *pack);
    expect_success(pack_memory(name, module.data, module.size, NULL, pack, &test_error));
    return pack;
}

const SndSong *rig_song(const char *tag, const char *cells) {
    return snd_bank_first_song(rig_pack("song.mod", rig_module(tag, cells))->bank.data);
}
