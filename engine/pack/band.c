#include "engine/pack/band.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    NOMINAL_HERTZ = 8363, // songs ignore a sample's rate, and equal samples are stored once
    NODE_SIZE = 64,       // about what a bank adds to each sample
};

static unsigned pitch_of(double hertz, unsigned mixer_hertz) {
    double pitch = SND_BAKED_UNISON + round(SND_BAKED_OCTAVE * log2(mixer_hertz / hertz));
    return (unsigned)fmax(0, fmin(pitch, SND_BAKED_LOWEST_PITCH));
}

static SndSampleSource shape_of(const Recording *recording, double ratio, unsigned extra_loops) {
    uint32_t loop = (uint32_t)(recording->loop_length * ratio),
             length = (uint32_t)(recording->length * ratio);
    return (SndSampleSource){NULL, length + extra_loops * loop, length - loop, loop + extra_loops * loop,
                             NOMINAL_HERTZ};
}

static double stored_size(const Recording *recording, double ratio, unsigned extra_loops) {
    SndSampleSource shape = shape_of(recording, ratio, extra_loops);
    return (double)snd_sample_size(&shape) + NODE_SIZE;
}

size_t band_size(const Band *band) {
    double size = 0;
    for (const BakedInstrument *plan = band->instruments; plan < band->instruments + band->count; plan++)
        size += stored_size(&band->take->samples[plan->sample], plan->ratio, plan->extra_loops);
    return (size_t)size;
}

static bool same_recording(const Recording *a, const Recording *b) {
    return a->length == b->length && a->loop_length == b->loop_length &&
           (!a->length || memcmp(a->frames, b->frames, a->length * sizeof *a->frames) ==
                              0); // NOLINT: copies have the same bits
}

// Modules often have a sample twice, with two envelopes or tunings. It must be planned as one.
static void merge_equal_samples(Take *take) {
    unsigned *firsts = memory_allocate(take->sample_count + 1, sizeof *firsts);
    for (size_t i = 0; i < take->sample_count; i++)
        while (!same_recording(&take->samples[firsts[i]], &take->samples[i]))
            firsts[i]++;
    for (TakeNote *note = take->notes; note < take->notes + take->note_count; note++)
        note->sample = firsts[note->sample];
    free(firsts);
}

// The mixer does not interpolate, so a sample sounds cleanest, and costs least, at exactly the
// mixer's rate. One that is only ever played at a few steady pitches above that is resampled for each of
// them, if that takes no more room.

static bool same_pitch(double hertz, double other) {
    const double cent = 0.00058;
    return fabs(hertz / other - 1) <= cent;
}

static bool is_steady(const TakeNote *note) {
    for (uint32_t i = 1; i < note->length; i++)
        if (!same_pitch(note->moments[i].hertz, note->moments[0].hertz))
            return false;
    return true;
}

static Recording recording_at(const Band *band, unsigned sample, double hertz) {
    Recording recording = band->take->samples[sample];
    recording.rate = (uint32_t)lround(hertz);
    return recording;
}

// Finds or adds the copy of a note's sample for its pitch, among the instruments from `first` on.
static bool choose_copy(Band *band, TakeNote *note, unsigned first, unsigned most, double *room) {
    double hertz = note->moments[0].hertz;
    if (!is_steady(note))
        return false;
    for (note->instrument = first; note->instrument < band->count; note->instrument++)
        if (same_pitch(hertz, band->instruments[note->instrument].hertz))
            return true;
    Recording recording = recording_at(band, note->sample, hertz);
    double ratio = resample_ratio(&recording, band->hertz);
    *room -= stored_size(&recording, ratio, 0);
    if (*room < 0 || ratio >= 1 || !same_pitch(hertz * ratio, band->hertz) || band->count == most)
        return false;
    band->instruments[band->count++] = (BakedInstrument){note->sample, SND_BAKED_UNISON, ratio, hertz, 0};
    return true;
}

static void choose_instruments(Band *band, unsigned sample, unsigned most) {
    TakeNote *notes = band->take->notes, *end = notes + band->take->note_count;
    unsigned first = band->count;
    double room = stored_size(&band->take->samples[sample], 1, 0);
    bool copies = true;
    for (TakeNote *note = notes; copies && note < end; note++)
        copies = note->sample != sample || choose_copy(band, note, first, most, &room);
    if (copies)
        return;
    band->count = first;
    for (TakeNote *note = notes; note < end; note++) {
        if (note->sample != sample)
            continue;
        if (band->count == first)
            band->instruments[band->count++] = (BakedInstrument){
                sample, pitch_of(note->moments[0].hertz, band->hertz), 1, note->moments[0].hertz, 0};
        note->instrument = first;
    }
}

// Going round a loop costs the mixer as much as 50 output samples do, and a high note on a short loop does it
// many times a frame. So the loops that go round most are made longer, with a little more room.

static uint32_t rewind_of(const Recording *recording, unsigned extra_loops) {
    SndSampleSource shape = shape_of(recording, 1, extra_loops);
    SndSample header;
    snd_sample_write_header(&header, &shape);
    return header.rewind;
}

// The instrument for which doubling the loop saves most for its room; null if none is worth it.
static BakedInstrument *busiest_loop(Band *band, const double *frames_per_tick, double room) {
    enum { LONGEST = 4096 }; // a longer sample may be shared with other songs, and must stay as it is
    const double fewest_turns = 0.05; // a tick
    BakedInstrument *busiest = NULL;
    double most = 0;
    for (unsigned i = 0; i < band->count; i++) {
        BakedInstrument *instrument = &band->instruments[i];
        const Recording *recording = &band->take->samples[instrument->sample];
        if (!recording->loop_length || recording->length > LONGEST || instrument->ratio != 1)
            continue;
        double rewind = rewind_of(recording, instrument->extra_loops), turns = frames_per_tick[i] / rewind;
        if (rewind <= room && turns >= fewest_turns && turns / rewind > most) {
            most = turns / rewind;
            busiest = instrument;
        }
    }
    return busiest;
}

static void lengthen_loops(Band *band) {
    const double spare_share = 0.1, seconds_times_tempo = 2.5;
    const Take *take = band->take;
    double frames_per_tick[SND_BAKED_MAX_INSTRUMENTS] = {0}, room = spare_share * (double)band_size(band);
    for (const TakeNote *note = take->notes; note < take->notes + take->note_count; note++)
        for (uint32_t i = 0; i < note->length; i++)
            frames_per_tick[note->instrument] += note->moments[i].hertz * seconds_times_tempo /
                                                 take->ticks[note->start + i].tempo /
                                                 (double)take->tick_count;
    for (BakedInstrument *instrument; (instrument = busiest_loop(band, frames_per_tick, room));) {
        const Recording *recording = &take->samples[instrument->sample];
        uint32_t rewind = rewind_of(recording, instrument->extra_loops);
        instrument->extra_loops = 2 * rewind / recording->loop_length - 1;
        room -= rewind;
    }
}

static void add_extra_loops(Recording *recording, unsigned count) {
    uint32_t extra = count * recording->loop_length;
    recording->frames =
        memory_resize(recording->frames, (size_t)recording->length + extra + 1, sizeof(float));
    for (uint32_t i = recording->length; i < recording->length + extra; i++)
        recording->frames[i] = recording->frames[i - recording->loop_length];
    recording->length += extra;
    recording->loop_length += extra;
}

bool band_plan(Band *band, const char *path, Error *error) {
    const Take *take = band->take;
    merge_equal_samples(band->take);
    bool *used = memory_allocate(take->sample_count + 1, sizeof *used), short_enough = true;
    unsigned unplanned = 0;
    for (const TakeNote *note = take->notes; note < take->notes + take->note_count; note++) {
        unplanned += !used[note->sample];
        used[note->sample] = true;
        short_enough &= take->samples[note->sample].length <= SND_MAX_SAMPLE_LENGTH;
    }
    bool fits = short_enough && unplanned <= SND_BAKED_MAX_INSTRUMENTS;
    for (unsigned sample = 0; fits && sample < take->sample_count; sample++)
        if (used[sample])
            choose_instruments(band, sample, SND_BAKED_MAX_INSTRUMENTS - --unplanned);
    free(used);
    if (fits)
        lengthen_loops(band);
    return fits || error_set(error, "%s: plays more than %d samples, or one of more than %d frames", path,
                             SND_BAKED_MAX_INSTRUMENTS, SND_MAX_SAMPLE_LENGTH);
}

// A sample with more than 8 bits of detail is stored as loud as it can be, and played the quieter.
static void append_instrument(const Band *band, const BakedInstrument *plan, const char *name,
                              Builder *builder, Resource *song) {
    Recording original = recording_at(band, plan->sample, plan->hertz);
    Recording recording = resample(&original, plan->ratio, band->hertz);
    add_extra_loops(&recording, plan->extra_loops);
    double gain = ceil(SND_BAKED_FULL_GAIN / recording_room(&recording));
    SndSampleSource source = recording_quantise(&recording, SND_BAKED_FULL_GAIN / gain);
    source.rate = NOMINAL_HERTZ;
    char label[BANK_MAX_NAME + 16];
    snprintf(label, sizeof label, "%s #%u", name,
             (unsigned)(plan->sample % (band->take->sample_count / 2) + 1));
    SndBakedInstrument instrument = {.pitch = plan->pitch, .gain = (uint16_t)gain};
    resource_link(song, buffer_append(&song->bytes, &instrument, sizeof instrument),
                  builder_add_sample(builder, &source, label));
    free((void *)source.pcm);
    free(recording.frames);
}

void band_store(const Band *band, const char *name, Builder *builder, Resource *song) {
    for (unsigned i = 0; i < band->count; i++)
        append_instrument(band, &band->instruments[i], name, builder, song);
}
