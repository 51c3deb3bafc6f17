// WAV files, with their first loop and their cue points, read by libsndfile.
#include "engine/pack/import.h"

#include "base/memory.h"
#include "base/text.h"
#include "engine/pack/resample.h"

#include <math.h>
#include <sndfile.h>
#include <stdlib.h>
#include <string.h>

enum {
    RIFF_HEADER_SIZE = 12,
    ID_SIZE = 4,
    CHUNK_HEADER_SIZE = 8,
    UNKNOWN_LENGTH = 0x7FFFF000, // and above: written by programs that could not seek back
    MIN_RATE = 1000,
    MAX_RATE = 384000,
    MAX_FRAMES = 1 << 26,
    BLOCK_SIZE = 8192,
};

typedef struct MemoryFile {
    Bytes bytes;
    sf_count_t position;
} MemoryFile;

static sf_count_t memory_length(void *context) {
    return (sf_count_t)((MemoryFile *)context)->bytes.size;
}

static sf_count_t memory_tell(void *context) {
    return ((MemoryFile *)context)->position;
}

static sf_count_t memory_seek(sf_count_t offset, int whence, void *context) {
    MemoryFile *file = context;
    offset += whence == SEEK_CUR ? file->position : whence == SEEK_END ? memory_length(file) : 0;
    return offset < 0 ? -1 : (file->position = offset);
}

static sf_count_t memory_read(void *buffer, sf_count_t size, void *context) {
    MemoryFile *file = context;
    sf_count_t left = memory_length(file) - file->position, count = size < left ? size : left;
    if (count <= 0)
        return 0;
    memcpy(buffer, file->bytes.data + file->position, count);
    file->position += count;
    return count;
}

// A chunk of a RIFF file. `body` is as much of it as the file holds.
typedef struct Chunk {
    const uint8_t *id;
    uint32_t length;
    Bytes body;
} Chunk;

static uint32_t little_endian(const uint8_t *bytes) {
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static Bytes after(Bytes bytes, size_t skipped) {
    skipped = skipped < bytes.size ? skipped : bytes.size;
    return (Bytes){bytes.data + skipped, bytes.size - skipped};
}

// Takes chunks off the front of `chunks` until one has this id.
static bool take_chunk(Bytes *chunks, const char *id, Chunk *chunk) {
    while (chunks->size >= CHUNK_HEADER_SIZE) {
        *chunk =
            (Chunk){chunks->data, little_endian(chunks->data + ID_SIZE), after(*chunks, CHUNK_HEADER_SIZE)};
        *chunks = after(chunk->body, (size_t)chunk->length + chunk->length % 2);
        if (chunk->body.size > chunk->length)
            chunk->body.size = chunk->length;
        if (memcmp(chunk->id, id, ID_SIZE) == 0)
            return true;
    }
    return false;
}

// libsndfile quietly plays what is left of a file that was cut short.
static bool check_whole(const ImportFile *file, Error *error) {
    Bytes rest = after(file->bytes, RIFF_HEADER_SIZE);
    Chunk sound;
    if (!take_chunk(&rest, "data", &sound))
        return error_set(error, "%s: is truncated or damaged: it ends before any sound", file->path);
    if (sound.body.size < sound.length && sound.length < UNKNOWN_LENGTH)
        return error_set(error, "%s: is truncated: it has %zu bytes of sound of %u", file->path,
                         sound.body.size, sound.length);
    if (!sound.length && rest.size &&
        little_endian(file->bytes.data + ID_SIZE) <= (size_t)(sound.id - file->bytes.data))
        return error_set(error, "%s: was never finished: its header counts none of its %zu bytes of sound",
                         file->path, rest.size);
    return true;
}

static void read_frames(SNDFILE *sound, const SF_INFO *info, Recording *recording) {
    float block[BLOCK_SIZE];
    recording->frames = memory_allocate(info->frames + 1, sizeof(float));
    while (recording->length < info->frames) {
        sf_count_t left = info->frames - recording->length, room = BLOCK_SIZE / info->channels;
        sf_count_t count = sf_readf_float(sound, block, left < room ? left : room);
        if (count <= 0)
            break;
        for (const float *frame = block; count--; frame += info->channels) {
            float sum = 0;
            for (int channel = 0; channel < info->channels; channel++)
                sum += frame[channel];
            recording->frames[recording->length++] = isfinite(sum) ? sum / (float)info->channels : 0;
        }
    }
}

// What follows the loop is never heard, and is dropped.
static bool read_loop(SNDFILE *sound, const char *path, Recording *recording, Error *error) {
    SF_INSTRUMENT instrument = {0};
    if (!sf_command(sound, SFC_GET_INSTRUMENT, &instrument, sizeof instrument) || !instrument.loop_count)
        return true;
    uint32_t start = instrument.loops[0].start, end = instrument.loops[0].end;
    if (end == start + 1 || (!start && !end)) // editors write a loop from 0 to 0 for none
        return true;
    if (instrument.loops[0].mode != SF_LOOP_FORWARD)
        return error_set(error, "%s: has a backward or ping-pong loop, and the engine loops forwards", path);
    if (end == recording->length + 1) // some editors store the frame after the loop
        end--;
    if (start >= end || end > recording->length)
        return error_set(error, "%s: has a loop from frame %u to %u, which does not fit its %u frames", path,
                         start, end, recording->length);
    recording->length = end;
    recording->loop_length = end - start;
    return true;
}

static int compare_ids(const void *left, const void *right) {
    int32_t a = ((const SF_CUE_POINT *)left)->indx, b = ((const SF_CUE_POINT *)right)->indx;
    return (a > b) - (a < b);
}

// libsndfile names a cue point only if its label comes after it, and before any region or note.
static void read_labels(Bytes file, SF_CUE_POINT *points, size_t count) {
    qsort(points, count, sizeof *points, compare_ids);
    Chunk list, label;
    for (Bytes chunks = after(file, RIFF_HEADER_SIZE); take_chunk(&chunks, "LIST", &list);) {
        if (list.body.size < ID_SIZE || memcmp(list.body.data, "adtl", ID_SIZE) != 0)
            continue;
        for (Bytes labels = after(list.body, ID_SIZE); take_chunk(&labels, "labl", &label);) {
            if (label.body.size < ID_SIZE)
                continue;
            SF_CUE_POINT key = {.indx = (int32_t)little_endian(label.body.data)};
            SF_CUE_POINT *point = bsearch(&key, points, count, sizeof *points, compare_ids);
            if (point)
                snprintf(point->name, sizeof point->name, "%.*s", (int)(label.body.size - ID_SIZE),
                         (const char *)label.body.data + ID_SIZE);
        }
    }
}

static void read_cue_points(SNDFILE *sound, Bytes file, uint32_t frames, double ratio, Import *import) {
    uint32_t count = 0;
    if (!sf_command(sound, SFC_GET_CUE_COUNT, &count, sizeof count) || !count)
        return;
    size_t size = offsetof(SF_CUES, cue_points) + count * sizeof(SF_CUE_POINT);
    uint8_t *cues = memory_allocate(1, size);
    sf_command(sound, SFC_GET_CUE, cues, (int)size);
    SF_CUE_POINT *point = (SF_CUE_POINT *)(cues + offsetof(SF_CUES, cue_points));
    read_labels(file, point, count);
    for (; count--; point++)
        if (point->sample_offset <= frames)
            import_add_mark(import, (uint32_t)round(point->sample_offset * ratio), CUE_MARKER,
                            text_format("%.*s", (int)sizeof point->name, point->name));
    free(cues);
}

static bool store(SNDFILE *sound, const ImportFile *file, const Recording *recording, unsigned hertz,
                  Builder *builder, Import *import, Error *error) {
    double ratio = resample_ratio(recording, hertz);
    if (recording->length * ratio > SND_MAX_SAMPLE_LENGTH)
        return error_set(error, "%s: lasts %.0f s, and at this rate a sample can last %.0f s", file->path,
                         (double)recording->length / recording->rate,
                         SND_MAX_SAMPLE_LENGTH / ratio / recording->rate);
    if (recording->rate * ratio > SND_MAX_SAMPLE_RATE)
        return error_set(error, "%s: has a loop that is too short for its rate", file->path);
    SndSampleSource source = resample(recording, hertz);
    *import = (Import){.kind = CUE_SAMPLE,
                       .resource = builder_add_sample(builder, &source, file->name),
                       .length = source.length,
                       .hertz = recording->rate * ratio,
                       .loops = source.loop_length > 0};
    free((void *)source.pcm);
    read_cue_points(sound, file->bytes, recording->length, ratio, import);
    return true;
}

static bool check_format(const SF_INFO *info, const char *path, Error *error) {
    if (info->samplerate < MIN_RATE || info->samplerate > MAX_RATE)
        return error_set(error, "%s: has a rate of %d Hz, outside %d to %d", path, info->samplerate, MIN_RATE,
                         MAX_RATE);
    if (info->frames > MAX_FRAMES)
        return error_set(error, "%s: is over the limit of %d frames", path, MAX_FRAMES);
    return true;
}

bool import_wav(const ImportFile *file, unsigned hertz, Builder *builder, Import *import, Error *error) {
    if (!check_whole(file, error))
        return false;
    SF_VIRTUAL_IO access = {memory_length, memory_seek, memory_read, NULL, memory_tell};
    MemoryFile memory = {.bytes = file->bytes};
    SF_INFO info = {0};
    SNDFILE *sound = sf_open_virtual(&access, SFM_READ, &info, &memory);
    if (!sound)
        return error_set(error, "%s: cannot be read as a WAV file: %s", file->path, sf_strerror(NULL));
    Recording recording = {.rate = info.samplerate};
    bool done = check_format(&info, file->path, error);
    if (done) {
        read_frames(sound, &info, &recording);
        done = read_loop(sound, file->path, &recording, error) &&
               store(sound, file, &recording, hertz, builder, import, error);
    }
    free(recording.frames);
    sf_close(sound);
    return done;
}
