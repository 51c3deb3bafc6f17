// XM, S3M and IT modules, and MODs with too many channels for the MOD player. They become baked songs.
#include "engine/pack/import.h"

#include "base/memory.h"
#include "engine/pack/bake_tracks.h"
#include "engine/pack/rehearsal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NOMINAL_HERTZ = 8363 }; // songs ignore a sample's rate, and equal samples are stored once
enum { MAX_SEGMENTS = 8192, LONG_SEGMENT = 30000 };

typedef struct Baker {
    const ImportFile *file;
    Builder *builder;
    Take take;
    unsigned hertz;
    unsigned voices;
    BakedInstrument instruments[SND_BAKED_MAX_INSTRUMENTS];
    unsigned instrument_count;
    SndSegment *segments;
    size_t segment_count;
    Buffer lists;
    TrackStore store;
} Baker;

// Instruments. The mixer does not interpolate, so a sample sounds cleanest, and costs least, at exactly the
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

static Recording recording_at(const Baker *baker, unsigned sample, double hertz) {
    Recording recording = baker->take.samples[sample];
    recording.rate = (uint32_t)lround(hertz);
    return recording;
}

// Finds or adds the copy of a note's sample for its pitch, among the instruments from `first` on.
static bool choose_copy(Baker *baker, TakeNote *note, unsigned first, unsigned most, double *room) {
    double hertz = note->moments[0].hertz;
    if (!is_steady(note))
        return false;
    for (note->instrument = first; note->instrument < baker->instrument_count; note->instrument++)
        if (same_pitch(hertz, baker->instruments[note->instrument].hertz))
            return true;
    Recording recording = recording_at(baker, note->sample, hertz);
    double ratio = resample_ratio(&recording, baker->hertz);
    *room -= ratio;
    if (*room < 0 || ratio >= 1 || !same_pitch(hertz * ratio, baker->hertz) ||
        baker->instrument_count == most)
        return false;
    baker->instruments[baker->instrument_count++] =
        (BakedInstrument){note->sample, SND_BAKED_UNISON, ratio, hertz};
    return true;
}

static void choose_instruments(Baker *baker, unsigned sample, unsigned most) {
    TakeNote *notes = baker->take.notes, *end = notes + baker->take.note_count;
    unsigned first = baker->instrument_count;
    double room = 1;
    bool copies = true;
    for (TakeNote *note = notes; copies && note < end; note++)
        copies = note->sample != sample || choose_copy(baker, note, first, most, &room);
    if (copies)
        return;
    baker->instrument_count = first;
    for (TakeNote *note = notes; note < end; note++) {
        if (note->sample != sample)
            continue;
        if (baker->instrument_count == first)
            baker->instruments[baker->instrument_count++] = (BakedInstrument){
                sample, bake_pitch(note->moments[0].hertz, baker->hertz), 1, note->moments[0].hertz};
        note->instrument = first;
    }
}

static bool plan_instruments(Baker *baker, Error *error) {
    const Take *take = &baker->take;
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
            choose_instruments(baker, sample, SND_BAKED_MAX_INSTRUMENTS - --unplanned);
    free(used);
    return fits || error_set(error, "%s: plays more than %d samples, or one of more than %d frames",
                             baker->file->path, SND_BAKED_MAX_INSTRUMENTS, SND_MAX_SAMPLE_LENGTH);
}

// A sample with more than 8 bits of detail is stored as loud as it can be, and played the quieter.
static void append_instrument(Baker *baker, const BakedInstrument *plan, Resource *song) {
    Recording original = recording_at(baker, plan->sample, plan->hertz);
    Recording recording = resample(&original, plan->ratio, baker->hertz);
    double gain = ceil(SND_BAKED_FULL_GAIN / recording_room(&recording));
    SndSampleSource source = recording_quantise(&recording, SND_BAKED_FULL_GAIN / gain);
    source.rate = NOMINAL_HERTZ;
    char label[BANK_MAX_NAME + 16];
    snprintf(label, sizeof label, "%s #%u", baker->file->name,
             (unsigned)(plan->sample % (baker->take.sample_count / 2) + 1));
    SndBakedInstrument instrument = {.pitch = plan->pitch, .gain = (uint16_t)gain};
    resource_link(song, buffer_append(&song->bytes, &instrument, sizeof instrument),
                  builder_add_sample(baker->builder, &source, label));
    free((void *)source.pcm);
    free(recording.frames);
}

// Segments.

static uint32_t end_of_segment(const Take *take, uint32_t first) {
    uint32_t end = first + 1;
    for (const TakeTick *tick = take->ticks + end; end < take->tick_count && end - first < UINT16_MAX;
         end++, tick++)
        if (tick->begins_pass || tick->order != take->ticks[first].order ||
            (tick->begins_row && end - first > LONG_SEGMENT))
            break;
    return end;
}

static void store_track(Baker *baker, Commands *track) {
    uint32_t offset = track_store_add(&baker->store, track);
    buffer_append(&baker->lists, &offset, SND_BAKED_OFFSET_SIZE);
    free(track->items);
    *track = (Commands){0};
}

// Returns the index of the segment's list of tracks.
static unsigned store_tracks(Baker *baker, VoiceWriter *writers, uint32_t first, uint32_t end) {
    Commands track = {0};
    bake_conductor_track(&baker->take, first, end, &track);
    store_track(baker, &track);
    for (unsigned voice = 0; voice < baker->voices; voice++) {
        bake_voice_track(&writers[voice], first, end, &track);
        store_track(baker, &track);
    }
    Buffer *lists = &baker->lists;
    size_t size = (size_t)(1 + baker->voices) * SND_BAKED_OFFSET_SIZE, last = lists->size - size, index = 0;
    while (memcmp(lists->data + index * size, lists->data + last, size) != 0)
        index++;
    lists->size = index * size == last ? lists->size : last;
    return index;
}

static void add_segment(Baker *baker, VoiceWriter *writers, uint32_t first, uint32_t end) {
    const TakeTick *ticks = baker->take.ticks;
    SndSegment segment = {.order = ticks[first].order,
                          .lowest_row = UINT8_MAX,
                          .wraps = end == baker->take.tick_count || ticks[end].begins_pass,
                          .next = baker->segment_count + 1,
                          .ticks = end - first,
                          .tracks = store_tracks(baker, writers, first, end)};
    for (uint32_t tick = first; tick < end; tick++) {
        segment.lowest_row = MIN(segment.lowest_row, ticks[tick].row);
        segment.highest_row = MAX(segment.highest_row, ticks[tick].row);
    }
    baker->segments[baker->segment_count++] = segment;
}

static bool same_segment(const SndSegment *a, const SndSegment *b) {
    return a->order == b->order && a->ticks == b->ticks && a->tracks == b->tracks && a->wraps == b->wraps;
}

// The second pass repeats. As soon as it has become the same as the first, it goes on in that one's segments.
static void close_tune(Baker *baker, size_t tune, size_t second_pass) {
    SndSegment *segments = baker->segments;
    size_t end = baker->segment_count, shared = 0;
    while (second_pass + shared < end && tune + shared < second_pass &&
           same_segment(&segments[end - 1 - shared], &segments[second_pass - 1 - shared]))
        shared++;
    baker->segment_count -= shared;
    segments[baker->segment_count - 1].next = second_pass - shared;
}

static bool write_segments(Baker *baker, Error *error) {
    const Take *take = &baker->take;
    VoiceWriter writers[SND_MAX_SONG_VOICES];
    unsigned loudest = 1;
    for (const TakeNote *note = take->notes; note < take->notes + take->note_count; note++)
        for (uint32_t i = 0; i < note->length; i++)
            loudest = MAX(loudest, note->moments[i].level);
    for (unsigned voice = 0; voice < baker->voices; voice++)
        writers[voice] = (VoiceWriter){.take = take,
                                       .instruments = baker->instruments,
                                       .hertz = baker->hertz,
                                       .loudest = loudest,
                                       .voice = voice};
    baker->segments = memory_allocate(MAX_SEGMENTS, sizeof *baker->segments);
    size_t tune = 0, pass = 0;
    for (uint32_t first = 0, end; first < take->tick_count; first = end) {
        if (baker->segment_count == MAX_SEGMENTS || baker->store.bytes.size >= SND_MAX_SAMPLE_LENGTH / 2)
            return error_set(error, "%s: plays for too long before it repeats", baker->file->path);
        if (take->ticks[first].begins_pass) {
            pass = baker->segment_count;
            tune = take->ticks[first].pass ? tune : pass;
        }
        end = end_of_segment(take, first);
        add_segment(baker, writers, first, end);
        if (end == take->tick_count || (take->ticks[end].begins_pass && !take->ticks[end].pass))
            close_tune(baker, tune, pass);
    }
    return true;
}

// The song.

static void append_part(Buffer *bytes, size_t field, const void *data, size_t size) {
    buffer_link(bytes, field, buffer_append(bytes, data, size));
    buffer_align(bytes);
}

static Resource *store_song(Baker *baker) {
    Resource song = {.part = PACK_SONGS};
    SndBakedSong head = {.voices = baker->voices,
                         .order_count = baker->take.order_count,
                         .flags = SND_SONG_BAKED,
                         .instrument_count = baker->instrument_count,
                         .segment_count = baker->segment_count,
                         .list_count = baker->lists.size / (1 + baker->voices) / SND_BAKED_OFFSET_SIZE,
                         .hertz = baker->hertz,
                         .size = baker->store.bytes.size};
    buffer_append(&song.bytes, &head, sizeof head);
    buffer_link(&song.bytes, offsetof(SndBakedSong, instruments), sizeof head);
    for (unsigned i = 0; i < baker->instrument_count; i++)
        append_instrument(baker, &baker->instruments[i], &song);
    buffer_extend(&baker->store.bytes, SND_BAKED_LONGEST_COMMAND);
    append_part(&song.bytes, offsetof(SndBakedSong, segments), baker->segments,
                baker->segment_count * sizeof(SndSegment));
    append_part(&song.bytes, offsetof(SndBakedSong, lists), baker->lists.data, baker->lists.size);
    append_part(&song.bytes, offsetof(SndBakedSong, commands), baker->store.bytes.data,
                baker->store.bytes.size);
    ((SndBakedSong *)song.bytes.data)->gain = rehearsal_gain(&song);
    return builder_add(baker->builder, &song, baker->file->name);
}

bool import_module(const ImportFile *file, unsigned hertz, Builder *builder, Import *import, Error *error) {
    Baker *baker = memory_allocate(1, sizeof *baker);
    *baker = (Baker){.file = file, .builder = builder, .hertz = hertz};
    Take *take = &baker->take;
    bool done = take_record(file->path, file->bytes, take, error) && plan_instruments(baker, error);
    baker->voices = done ? bake_assign_voices(take) : 0;
    done = done && write_segments(baker, error);
    if (done) {
        *import = (Import){.kind = CUE_SONG,
                           .resource = store_song(baker),
                           .length = take->order_count * SND_BAKED_ROWS,
                           .signals = take->signals};
        memcpy(import->rows, take->rows, sizeof take->rows);
        take->signals = NULL;
    }
    take_free(take);
    track_store_free(&baker->store);
    buffer_free(&baker->lists);
    free(baker->segments);
    free(baker);
    return done;
}
