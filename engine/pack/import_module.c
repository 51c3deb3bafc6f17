// XM, S3M and IT modules, and MODs with too many channels for the MOD player. They become baked songs.
#include "engine/pack/import.h"

#include "base/memory.h"
#include "engine/pack/bake_tracks.h"
#include "engine/pack/rehearsal.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_SEGMENTS = 8192,
    LONG_SEGMENT = 30000, // ticks
    BEAT_ROWS = 4,
    FEWEST_CHANGES = 128, // which take the console about a tenth of a frame to skip
    SPARE_SHARE = 12,     // of the song's size, that more segments may add
};

typedef struct Baker {
    const ImportFile *file;
    Builder *builder;
    Take take;
    Band band;
    unsigned voices;
    unsigned loudest;                         // the highest level of any note, and at least 1
    VoiceWriter writers[SND_MAX_SONG_VOICES]; // as they begin
    uint16_t *changes;                        // on each tick, in all notes
    SndSegment *segments;
    size_t segment_count;
    Buffer lists;
    TrackStore store;
} Baker;

// Segments.

static void survey_notes(Baker *baker) {
    const Take *take = &baker->take;
    baker->changes = memory_allocate(take->tick_count, sizeof *baker->changes);
    baker->loudest = 1;
    for (const TakeNote *note = take->notes; note < take->notes + take->note_count; note++) {
        for (uint32_t i = 0; i < note->length; i++) {
            const TakeMoment *moment = &note->moments[i];
            baker->changes[note->start + i] +=
                !i || moment->level != moment[-1].level || moment->hertz != moment[-1].hertz;
            baker->loudest = MAX(baker->loudest, moment->level);
        }
    }
}

// To start within a segment, the console must skip the commands up to there. So a busy order is split at
// bars.
static uint32_t end_of_segment(const Baker *baker, uint32_t first, size_t most_changes) {
    const Take *take = &baker->take;
    uint32_t end = first + 1;
    size_t changes = 0;
    for (; end < take->tick_count && end - first < UINT16_MAX; changes += baker->changes[end++]) {
        const TakeTick *tick = &take->ticks[end];
        bool full = end - first > LONG_SEGMENT || (changes > most_changes && tick->row % BEAT_ROWS == 0);
        if (tick->begins_pass || tick->order != take->ticks[first].order || (tick->begins_row && full))
            break;
    }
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

static void forget_segments(Baker *baker) {
    track_store_free(&baker->store);
    buffer_free(&baker->lists);
    free(baker->segments);
    baker->store = (TrackStore){0};
    baker->segments = NULL;
    baker->segment_count = 0;
}

// Returns their size with their tracks, or SIZE_MAX if that is over the format's limits.
static size_t write_segments(Baker *baker, size_t most_changes) {
    forget_segments(baker);
    const Take *take = &baker->take;
    VoiceWriter writers[SND_MAX_SONG_VOICES];
    memcpy(writers, baker->writers, sizeof writers);
    baker->segments = memory_allocate(MAX_SEGMENTS, sizeof *baker->segments);
    size_t tune = 0, pass = 0;
    for (uint32_t first = 0, end; first < take->tick_count; first = end) {
        if (baker->segment_count == MAX_SEGMENTS || baker->store.bytes.size >= SND_MAX_SAMPLE_LENGTH / 2)
            return SIZE_MAX;
        if (take->ticks[first].begins_pass) {
            pass = baker->segment_count;
            tune = take->ticks[first].pass ? tune : pass;
        }
        end = end_of_segment(baker, first, most_changes);
        add_segment(baker, writers, first, end);
        if (end == take->tick_count || (take->ticks[end].begins_pass && !take->ticks[end].pass))
            close_tune(baker, tune, pass);
    }
    return baker->segment_count * sizeof(SndSegment) + baker->lists.size + baker->store.bytes.size;
}

// They are as short as the room allows.
static bool choose_segments(Baker *baker, Error *error) {
    survey_notes(baker);
    for (unsigned voice = 0; voice < baker->voices; voice++) {
        baker->writers[voice] = (VoiceWriter){.take = &baker->take,
                                              .instruments = baker->band.instruments,
                                              .loudest = baker->loudest,
                                              .voice = voice};
        bake_begin_voice(&baker->writers[voice]);
    }
    size_t least = write_segments(baker, SIZE_MAX), most_changes = FEWEST_CHANGES;
    if (least == SIZE_MAX)
        return error_set(error, "%s: plays for too long before it repeats", baker->file->path);
    while (write_segments(baker, most_changes) > least + (least + band_size(&baker->band)) / SPARE_SHARE)
        most_changes *= 2;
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
                         .instrument_count = baker->band.count,
                         .segment_count = baker->segment_count,
                         .list_count = baker->lists.size / (1 + baker->voices) / SND_BAKED_OFFSET_SIZE,
                         .hertz = baker->band.hertz,
                         .size = baker->store.bytes.size};
    for (unsigned voice = 0; voice < baker->voices; voice++) {
        head.channels[voice] = baker->writers[voice].channel;
        head.pans[voice] = baker->writers[voice].pan;
    }
    buffer_append(&song.bytes, &head, sizeof head);
    buffer_link(&song.bytes, offsetof(SndBakedSong, instruments), sizeof head);
    band_store(&baker->band, baker->file->name, baker->builder, &song);
    for (int i = 0; i < SND_BAKED_LONGEST_COMMAND; i++)
        buffer_append(&baker->store.bytes, &(uint8_t){SND_DO_END}, 1);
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
    *baker = (Baker){.file = file, .builder = builder, .band = {.take = &baker->take, .hertz = hertz}};
    Take *take = &baker->take;
    bool done =
        take_record(file->path, file->bytes, take, error) && band_plan(&baker->band, file->path, error);
    baker->voices = done ? bake_assign_voices(take) : 0;
    done = done && choose_segments(baker, error);
    if (done) {
        *import = (Import){.kind = CUE_SONG,
                           .resource = store_song(baker),
                           .length = take->order_count * SND_BAKED_ROWS,
                           .signals = take->signals};
        memcpy(import->rows, take->rows, sizeof take->rows);
        take->signals = NULL;
    }
    take_free(take);
    forget_segments(baker);
    free(baker->changes);
    free(baker);
    return done;
}
