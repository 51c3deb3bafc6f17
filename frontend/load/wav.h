// Streams of 16-bit stereo sound, as left and right pairs, to and from WAV files.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct WavWriter WavWriter;

// Null on failure. The file appears, whole, when it is committed.
WavWriter *wav_create(const char *path, unsigned rate, Error *error);
void wav_write(WavWriter *writer, const int16_t *samples, size_t pairs);
// Reports any earlier failure to write, and frees the writer whatever the outcome.
bool wav_commit(WavWriter *writer, Error *error);
// Accepts null.
void wav_discard(WavWriter *writer);

typedef struct WavReader WavReader;

// Null unless the file is stereo sound at `rate`.
WavReader *wav_open(const char *path, unsigned rate, Error *error);
// Returns the pairs read, which are fewer than asked for at the end.
size_t wav_read(WavReader *reader, int16_t *samples, size_t pairs);
// Accepts null.
void wav_close(WavReader *reader);
