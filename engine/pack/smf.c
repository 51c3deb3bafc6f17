#include "engine/pack/smf.h"

#include "base/memory.h"

#include <string.h>

enum { CHUNK_HEADER_SIZE = 8, HEADER_SIZE = 6, SMPTE_DIVISION = 0x8000, LONGEST_QUANTITY = 4 };

typedef struct TrackReader {
    const uint8_t *at, *end;
    uint8_t running_status;
    const char *fault; // a phrase, once there is one
} TrackReader;

static const uint8_t *take(TrackReader *track, size_t size) {
    if (size > (size_t)(track->end - track->at)) {
        track->fault = "ends in the middle of an event";
        return NULL;
    }
    track->at += size;
    return track->at - size;
}

static uint8_t take_byte(TrackReader *track) {
    const uint8_t *byte = take(track, 1);
    return byte ? *byte : 0;
}

static uint32_t take_quantity(TrackReader *track) {
    uint32_t value = 0;
    for (int i = 0; i < LONGEST_QUANTITY; i++) {
        unsigned byte = take_byte(track);
        value = value << 7 | (byte & 0x7F);
        if (byte < 0x80)
            return value;
    }
    track->fault = "has a time or length of more than four bytes";
    return 0;
}

static void take_channel_message(TrackReader *track, SmfEvent *event) {
    unsigned type = event->status & 0xF0;
    track->running_status = event->status;
    event->size = type == SMF_PROGRAM || type == SMF_PRESSURE ? 1 : 2;
    event->data = take(track, event->size);
    if (event->data && (event->data[0] | event->data[event->size - 1]) >= 0x80)
        track->fault = "has a status byte in place of data";
}

static void take_event(TrackReader *track, SmfEvent *event) {
    event->tick += take_quantity(track);
    bool runs_on = track->at < track->end && *track->at < 0x80;
    event->status = runs_on ? track->running_status : take_byte(track);
    event->meta = event->status == SMF_META ? take_byte(track) : 0;
    if (event->status == SMF_META || event->status == SMF_SYSTEM || event->status == SMF_ESCAPE) {
        event->size = take_quantity(track);
        event->data = take(track, event->size);
    } else if (event->status >= SMF_NOTE_OFF && event->status < SMF_SYSTEM) {
        take_channel_message(track, event);
    } else if (!track->fault) {
        track->fault = "has an event of no known kind";
    }
}

static void read_track(TrackReader *track, Smf *smf) {
    SmfEvent event = {0};
    while (track->at < track->end && event.meta != SMF_END && !track->fault) {
        take_event(track, &event);
        if (smf->count >= SMF_MAX_EVENTS)
            track->fault = "takes the file over the limit of 500000 events";
        if (!track->fault)
            *ARRAY_APPEND(smf->events, smf->count) = event;
    }
    if (event.meta != SMF_END)
        *ARRAY_APPEND(smf->events, smf->count) = (SmfEvent){event.tick, track->end, 0, SMF_META, SMF_END};
}

static int compare_events(const void *left, const void *right) {
    const SmfEvent *a = left, *b = right;
    return a->tick != b->tick ? COMPARE(a->tick, b->tick) : COMPARE(a->data, b->data);
}

static bool read_tracks(const ImportFile *file, unsigned count, Smf *smf, Error *error) {
    const uint8_t *chunk = file->bytes.data, *end = chunk + file->bytes.size;
    for (unsigned done = 0; done < count;) {
        size_t left = end - chunk;
        if (left < CHUNK_HEADER_SIZE || big_endian(chunk + 4, 4) > left - CHUNK_HEADER_SIZE)
            return error_set(error, "%s: is truncated in track %u of %u", file->path, done + 1, count);
        TrackReader track = {.at = chunk + CHUNK_HEADER_SIZE};
        track.end = track.at + big_endian(chunk + 4, 4);
        if (memcmp(chunk, "MTrk", 4) == 0) {
            read_track(&track, smf);
            done++;
        }
        if (track.fault)
            return error_set(error, "%s: track %u %s, at byte %td", file->path, done, track.fault,
                             track.at - file->bytes.data);
        chunk = track.end;
    }
    array_sort(smf->events, smf->count, sizeof *smf->events, compare_events);
    return true;
}

bool smf_parse(const ImportFile *file, Smf *smf, Error *error) {
    if (file->bytes.size > SMF_MAX_SIZE)
        return error_over_limit(error, file->path, SMF_MAX_SIZE);
    if (file->bytes.size < CHUNK_HEADER_SIZE + HEADER_SIZE)
        return error_set(error, "%s: is truncated in its header", file->path);
    const uint8_t *header = file->bytes.data + CHUNK_HEADER_SIZE;
    unsigned format = big_endian(header, 2), tracks = big_endian(header + 2, 2);
    smf->ticks_per_quarter = big_endian(header + 4, 2);
    if (format > 1)
        return error_set(error, "%s: is of MIDI format %u; save it as format 0 or 1", file->path, format);
    if (smf->ticks_per_quarter >= SMPTE_DIVISION)
        return error_set(error, "%s: is timed in SMPTE frames; save it with a tempo", file->path);
    if (!tracks || !smf->ticks_per_quarter)
        return error_set(error, "%s: has no %s", file->path, tracks ? "ticks in a beat" : "tracks");
    return read_tracks(file, tracks, smf, error);
}
