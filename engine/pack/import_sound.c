// WAV, AIFF, FLAC and Ogg files, with their first loop and their cue points, read by libsndfile.
#include "engine/pack/import.h"

#include "base/memory.h"
#include "base/text.h"
#include "engine/pack/compress.h"
#include "engine/pack/resample.h"
#include "engine/pack/riff.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MIN_RATE = 1000,
    MAX_RATE = 384000,
    MAX_FRAMES = 1 << 26,
    BLOCK_SIZE = 8192,
    MOST_BOOST = 4, // a gain has 8 bits, so more would make the sound's volume and pan coarse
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
    sf_count_t left = memory_length(file) - file->position, count = MIN(size, left);
    if (count <= 0)
        return 0;
    memcpy(buffer, file->bytes.data + file->position, count);
    file->position += count;
    return count;
}

// The page that ends an Ogg stream says so, and its table of segments gives its size.
static bool ogg_is_whole(Bytes file) {
    enum { FLAGS = 5, LAST_PAGE = 4, SEGMENT_COUNT = 26, HEADER_SIZE = 27 };
    bool ended = false;
    for (size_t at = 0; at + HEADER_SIZE <= file.size && memcmp(file.data + at, "OggS", 4) == 0;) {
        const uint8_t *page = file.data + at;
        size_t table = at + HEADER_SIZE;
        at = table + page[SEGMENT_COUNT];
        for (size_t i = 0; i < page[SEGMENT_COUNT] && table + i < file.size; i++)
            at += file.data[table + i];
        ended = page[FLAGS] & LAST_PAGE && at <= file.size;
    }
    return ended;
}

// A FLAC file that was cut short shows as fewer frames than its header counts.
static bool check_whole(const ImportFile *file, Error *error) {
    Bytes bytes = file->bytes;
    if (bytes.data[0] == 'R')
        return riff_check_whole(file->path, bytes, error);
    bool cut = bytes.data[0] == 'F'
                   ? big_endian(bytes.data + 4, 4) > bytes.size - 8 + 1 // the last byte may be padding
                   : bytes.data[0] == 'O' && !ogg_is_whole(bytes);
    return !cut || error_set(error, "%s: is truncated: it ends before its sound does", file->path);
}

// One recording, or a left and a right one.
typedef struct Sides {
    Recording items[2];
    unsigned count;
} Sides;

static void add_frame(Sides *sides, const float *frame, int channels) {
    float sum = 0;
    for (int channel = 0; channel < channels; channel++)
        sum += frame[channel];
    for (unsigned i = 0; i < sides->count; i++) {
        float level = sides->count == 1 ? sum / (float)channels : frame[i];
        sides->items[i].frames[sides->items[i].length++] = isfinite(level) ? level : 0;
    }
}

static bool read_frames(SNDFILE *sound, const SF_INFO *info, const char *path, Sides *sides, Error *error) {
    float block[BLOCK_SIZE];
    for (unsigned i = 0; i < sides->count; i++)
        sides->items[i] =
            (Recording){memory_allocate(info->frames + 1, sizeof(float)), .rate = info->samplerate};
    for (sf_count_t left = info->frames, room = BLOCK_SIZE / info->channels; left;) {
        sf_count_t count = sf_readf_float(sound, block, MIN(left, room));
        if (count <= 0)
            return (info->format & SF_FORMAT_TYPEMASK) != SF_FORMAT_FLAC ||
                   error_set(error, "%s: is truncated or damaged: it has %u frames of %lld", path,
                             sides->items[0].length, (long long)info->frames);
        left -= count;
        for (const float *frame = block; count--; frame += info->channels)
            add_frame(sides, frame, info->channels);
    }
    return true;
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

static void read_cue_points(SNDFILE *sound, Bytes file, uint32_t frames, double ratio, Import *import) {
    uint32_t count = 0;
    if (!sf_command(sound, SFC_GET_CUE_COUNT, &count, sizeof count) || !count)
        return;
    size_t size = offsetof(SF_CUES, cue_points) + count * sizeof(SF_CUE_POINT);
    uint8_t *cues = memory_allocate(1, size);
    sf_command(sound, SFC_GET_CUE, cues, (int)size);
    SF_CUE_POINT *point = (SF_CUE_POINT *)(cues + offsetof(SF_CUES, cue_points));
    if (file.data[0] == 'R')
        riff_read_labels(file, point, count);
    for (; count--; point++)
        if (point->sample_offset <= frames)
            import_add_mark(import, (uint32_t)round(point->sample_offset * ratio), CUE_MARKER,
                            text_format("%.*s", (int)sizeof point->name, point->name));
    free(cues);
}

static void append_side(const Recording *side, unsigned boost, bool left_of_two, bool compress,
                        Buffer *bytes) {
    SndSampleSource source = recording_quantise(side, 1 << boost);
    SndSample *sample = memory_allocate(1, snd_sample_size(&source));
    snd_sample_write(sample, &source);
    sample->boost = boost;
    sample->stereo = left_of_two;
    if (compress)
        compress_sample(sample, bytes);
    else
        buffer_append(bytes, sample, snd_sample_size(&source));
    free(sample);
    free((void *)source.pcm);
}

// A quiet sound is stored louder and played quieter, which keeps both its detail and its place in the mix.
static Resource draft_of(const Sides *sides, double ratio, unsigned hertz, bool compress) {
    Resource draft = {.part = PACK_SAMPLES};
    for (unsigned i = 0; i < sides->count; i++) {
        Recording side = resample(&sides->items[i], ratio, hertz);
        unsigned boost = MIN((unsigned)log2(recording_room(&side)), MOST_BOOST);
        append_side(&side, boost, i + 1 < sides->count, compress, &draft.bytes);
        free(side.frames);
    }
    return draft;
}

static bool store(SNDFILE *sound, const ImportFile *file, const Sides *sides, unsigned hertz,
                  Builder *builder, Import *import, Error *error) {
    const Recording *recording = sides->items;
    double ratio = resample_ratio(recording, hertz);
    if (recording->length * ratio > SND_MAX_SAMPLE_LENGTH)
        return error_set(error, "%s: lasts %.0f s, and at this rate a sample can last %.0f s", file->path,
                         (double)recording->length / recording->rate,
                         SND_MAX_SAMPLE_LENGTH / ratio / recording->rate);
    if (recording->rate * ratio > SND_MAX_SAMPLE_RATE)
        return error_set(error, "%s: has a loop that is too short for its rate", file->path);
    Resource draft = draft_of(sides, ratio, hertz, file->style.compress);
    *import = (Import){.kind = CUE_SAMPLE,
                       .length = ((const SndSample *)draft.bytes.data)->length,
                       .hertz = recording->rate * ratio,
                       .loops = recording->loop_length > 0};
    import->resource = builder_add(builder, &draft, file->name);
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

// `bytes` are the file's, as libsndfile is to see them.
static bool import_bytes(const ImportFile *file, Bytes bytes, unsigned hertz, Builder *builder,
                         Import *import, Error *error) {
    SF_VIRTUAL_IO access = {memory_length, memory_seek, memory_read, NULL, memory_tell};
    MemoryFile memory = {.bytes = bytes};
    SF_INFO info = {0};
    SNDFILE *sound = sf_open_virtual(&access, SFM_READ, &info, &memory);
    if (!sound)
        return error_set(error, "%s: cannot be read as a sound file: %s", file->path, sf_strerror(NULL));
    Sides sides = {.count = file->style.stereo && info.channels > 1 ? 2 : 1};
    bool done =
        check_format(&info, file->path, error) && read_frames(sound, &info, file->path, &sides, error);
    if (done && sides.count == 2 && info.channels > 2)
        done = error_set(error, "%s: has %d channels; mix it down to two to keep it in stereo", file->path,
                         info.channels);
    for (unsigned i = 0; done && i < sides.count; i++)
        done = read_loop(sound, file->path, &sides.items[i], error);
    done = done && store(sound, file, &sides, hertz, builder, import, error);
    free(sides.items[0].frames);
    free(sides.items[1].frames);
    sf_close(sound);
    return done;
}

bool import_sound(const ImportFile *file, unsigned hertz, Builder *builder, Import *import, Error *error) {
    if (!check_whole(file, error))
        return false;
    Bytes wav = file->bytes.data[0] == 'R' ? riff_without_lists(file->bytes) : (Bytes){0};
    bool done = import_bytes(file, wav.data ? wav : file->bytes, hertz, builder, import, error);
    bytes_free(&wav);
    return done;
}
