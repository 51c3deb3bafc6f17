#include "engine/layout.h"

#include "engine/adpcm.h"
#include "engine/period.h"

enum {
    SHORTEST_REWIND = 512, // a wrap costs the mixer as much as about ten source samples
    READ_AHEAD = 16,       // the mixer loads whole groups of words
    BIAS = 0x80,
};

static uint32_t rewind_of(const SndSampleSource *source) {
    uint32_t loop = source->loop_length;
    return loop ? (SHORTEST_REWIND + loop - 1) / loop * loop : 0;
}

static uint32_t end_of(const SndSampleSource *source) {
    uint32_t shared = source->loop_start + source->loop_length == source->length ? source->loop_length : 0;
    return source->length + rewind_of(source) - shared;
}

static size_t plain_size(uint32_t end) {
    return sizeof(SndSample) + ((end + READ_AHEAD + 3) & ~3u);
}

size_t snd_sample_stored_size(const SndSample *sample) {
    if (sample->compressed)
        return sizeof *sample + snd_adpcm_blocks(sample->end) * sizeof(SndAdpcmBlock);
    return plain_size(sample->end);
}

size_t snd_sample_size(const SndSampleSource *source) {
    return plain_size(end_of(source));
}

void snd_sample_write_header(SndSample *sample, const SndSampleSource *source) {
    *sample = (SndSample){.rate = source->rate,
                          .length = source->length,
                          .loop_length = source->loop_length,
                          .end = end_of(source),
                          .rewind = rewind_of(source)};
}

void snd_sample_write(SndSample *sample, const SndSampleSource *source) {
    snd_sample_write_header(sample, source);
    size_t size = snd_sample_size(source) - sizeof *sample;
    for (uint32_t i = 0; i < size; i++) {
        int value = 0;
        if (i < source->length)
            value = (int)source->pcm[i];
        else if (source->loop_length)
            value = (int)source->pcm[source->loop_start + (i - source->length) % source->loop_length];
        sample->data[i] = value + BIAS;
    }
}

const SndCell *snd_song_cells(const SndSong *song, unsigned order, unsigned row,
                              SndCell unpacked[SND_MAX_CHANNELS]) {
    unsigned index = song->orders[order] * SND_ROWS + row;
    if (!(song->flags & SND_SONG_PACKED))
        return song->cells + index * song->channels;
    const uint16_t *numbers = (const uint16_t *)song->cells;
    const uint8_t *bytes =
        (const uint8_t *)numbers + (numbers[1 + index] < numbers[0] ? numbers[1 + index] & ~1 : 0);
    unsigned present = *bytes++;
    for (SndCell *cell = unpacked; cell != unpacked + song->channels; cell++, present >>= 1) {
        cell->note = cell->instrument = cell->effect = cell->parameter = 0;
        if (present & 1) {
            unsigned low = bytes[0], middle = bytes[1];
            *cell = (SndCell){low & 0x7F, (middle << 1 | low >> 7) & 0x1F, middle >> 4, bytes[2]};
            bytes += SND_PACKED_CELL_SIZE;
        }
    }
    return unpacked;
}

unsigned snd_note_from_period(unsigned period) {
    if (!period)
        return 0;
    unsigned note = 1;
    while (note < SND_NOTES && 2 * period < snd_period(note, 0) + snd_period(note + 1, 0))
        note++;
    return note;
}
