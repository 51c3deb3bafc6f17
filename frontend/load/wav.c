#include "frontend/load/wav.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/output.h"
#include "base/text.h"

#include <errno.h>
#include <sndfile.h>
#include <stdlib.h>
#include <string.h>

enum { COPY_SIZE = 64 << 10 };

// A WAV file counts its bytes in 32 bits.
enum { CHANNELS = 2, MAX_PAIRS = (UINT32_MAX - 4096) / (CHANNELS * sizeof(int16_t)) };

// The header is written last, so the sound waits in a nameless file. That serves pipes too, and an
// interrupted run leaves nothing behind.
struct WavWriter {
    char *path;
    FILE *spool;
    SNDFILE *sound;
    uint64_t pairs;
    bool failed;
};

WavWriter *wav_create(const char *path, unsigned rate, Error *error) {
    if (!output_possible(path, OUTPUT_WAV, error))
        return NULL;
    WavWriter *writer = memory_allocate(1, sizeof *writer);
    *writer = (WavWriter){.path = text_copy(path), .spool = file_create_nameless()};
    SF_INFO info = {
        .samplerate = (int)rate, .channels = CHANNELS, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    if (writer->spool && (writer->sound = sf_open_fd(fileno(writer->spool), SFM_WRITE, &info, SF_FALSE)))
        return writer;
    error_format(error, "%s: cannot write a temporary file for it: %s", path, strerror(errno));
    wav_discard(writer);
    return NULL;
}

void wav_write(WavWriter *writer, const int16_t *samples, size_t pairs) {
    writer->pairs += pairs;
    if (!writer->failed && writer->pairs <= MAX_PAIRS)
        writer->failed = sf_writef_short(writer->sound, samples, (sf_count_t)pairs) != (sf_count_t)pairs;
}

static void copy_stream(FILE *from, FILE *to) {
    char buffer[COPY_SIZE];
    rewind(from);
    for (size_t count; (count = fread(buffer, 1, sizeof buffer, from));)
        fwrite(buffer, 1, count, to);
}

static bool finish(WavWriter *writer, Error *error) {
    if (writer->failed)
        return error_set(error, "%s: cannot write a temporary file for it: %s", writer->path,
                         sf_strerror(writer->sound));
    if (writer->pairs > MAX_PAIRS)
        return error_set(error, "%s: the sound is over the 4 GB that a WAV file holds", writer->path);
    sf_close(writer->sound);
    writer->sound = NULL;
    OutputFile output;
    if (!output_open(&output, writer->path, OUTPUT_WAV, error))
        return false;
    copy_stream(writer->spool, output.stream);
    return output_commit(&output, error);
}

bool wav_commit(WavWriter *writer, Error *error) {
    bool done = finish(writer, error);
    wav_discard(writer);
    return done;
}

void wav_discard(WavWriter *writer) {
    if (!writer)
        return;
    if (writer->sound)
        sf_close(writer->sound);
    if (writer->spool)
        fclose(writer->spool);
    free(writer->path);
    free(writer);
}

WavReader *wav_open(const char *path, unsigned rate, Error *error) {
    SF_INFO info = {0};
    int descriptor = file_open(path, error);
    if (descriptor < 0)
        return NULL;
    SNDFILE *sound = sf_open_fd(descriptor, SFM_READ, &info, SF_TRUE);
    if (!sound) {
        error_format(error, "%s: cannot read as sound: %s", path, sf_strerror(NULL));
        return NULL;
    }
    if (info.channels == CHANNELS && info.samplerate == (int)rate)
        return (WavReader *)sound;
    error_format(error, "%s: must be stereo at %u Hz", path, rate);
    sf_close(sound);
    return NULL;
}

size_t wav_read(WavReader *reader, int16_t *samples, size_t pairs) {
    return sf_readf_short((SNDFILE *)reader, samples, (sf_count_t)pairs);
}

void wav_close(WavReader *reader) {
    if (reader)
        sf_close((SNDFILE *)reader);
}
