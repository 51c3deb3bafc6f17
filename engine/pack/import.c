#include "engine/pack/import.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>

typedef struct Signature {
    size_t offset;
    const char *text;
    const char *format;
} Signature;

static const Signature foreign_formats[] = {
    {0, "MMD", "an OctaMED module"},
    {0, "PP20", "compressed with PowerPacker"},
    {0, "ID3", "an MP3 file"},
    {0, "\xFF\xFB", "an MP3 file"},
    {4, "ftyp", "an MP4 file"},
    {8, "sfbk", "a SoundFont"},
    {8, "RMID", "a MIDI file wrapped in RIFF"},
    {0, "RIFX", "a big-endian RIFX file"},
    {1464, "MTN", "a SoundTracker 2.6 module"},
    {1464, "IT10", "an Ice Tracker module"},
    {0, "XMF_", "an XMF bank"},
    {0, "PK\3\4", "a zip file"},
    {0, "\x1F\x8B", "a gzip file"},
    {0, "\177ELF", "an ELF file"},
    {0, "\x89PNG", "a PNG picture"},
    {0, "version https://git-lfs", "a Git LFS pointer"},
};

void import_add_mark(Import *import, uint32_t position, unsigned boundaries, char *text) {
    *ARRAY_APPEND(import->marks, import->mark_count) = (Mark){position, boundaries, text};
}

void import_free(Import *import) {
    for (size_t i = 0; i < import->mark_count; i++)
        free(import->marks[i].text);
    free(import->marks);
    free(import->signals);
    *import = (Import){0};
}

#define FORMATS "WAV, AIFF, FLAC, Ogg, MOD, XM, S3M, IT or Standard MIDI"

static bool refuse(const ImportFile *file, Error *error) {
    if (!file->bytes.size)
        return error_set(error, "%s: is empty", file->path);
    for (const Signature *known = foreign_formats; known < foreign_formats + COUNT_OF(foreign_formats);
         known++)
        if (bytes_hold(file->bytes, known->offset, known->text))
            return error_set(error, "%s: is %s; media must be " FORMATS " files", file->path, known->format);
    if (text_ends_with(file->path, ".mod"))
        return error_set(error, "%s: has no MOD header that can be read: it is truncated, or not a MOD file",
                         file->path);
    return error_set(error, "%s: is not a " FORMATS " file", file->path);
}

static bool is_sound(Bytes file) {
    if (bytes_hold(file, 0, "RIFF") || bytes_hold(file, 0, "RF64"))
        return file.size < 12 || bytes_hold(file, 8, "WAVE");
    return (bytes_hold(file, 0, "FORM") && bytes_hold(file, 8, "AIF")) || bytes_hold(file, 0, "fLaC") ||
           bytes_hold(file, 0, "OggS");
}

bool import_needs_baking(Bytes file) {
    return bytes_hold(file, 0, "Extended Module:") || bytes_hold(file, 0, "IMPM") ||
           bytes_hold(file, 44, "SCRM") || import_mod_channels(file) > SND_MAX_CHANNELS;
}

bool import_recognise(const ImportFile *file, CueMediumKind *kind, Error *error) {
    Bytes bytes = file->bytes;
    if (is_sound(bytes))
        *kind = CUE_SAMPLE;
    else if (bytes_hold(bytes, 0, "MThd"))
        *kind = CUE_SCORE;
    else if (import_needs_baking(bytes) || import_mod_channels(bytes))
        *kind = CUE_SONG;
    else
        return refuse(file, error);
    return true;
}
