#include "engine/pack/import.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct Signature {
    size_t offset;
    const char *text;
    const char *format;
} Signature;

static const Signature foreign_formats[] = {
    {0, "Extended Module:", "a FastTracker XM module"},
    {44, "SCRM", "a Scream Tracker S3M module"},
    {0, "IMPM", "an Impulse Tracker module"},
    {0, "MMD", "an OctaMED module"},
    {0, "PP20", "compressed with PowerPacker"},
    {0, "OggS", "an Ogg file"},
    {0, "fLaC", "a FLAC file"},
    {0, "ID3", "an MP3 file"},
    {0, "\xFF\xFB", "an MP3 file"},
    {4, "ftyp", "an MP4 file"},
    {8, "AIF", "an AIFF file"},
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
    import->marks = memory_grow(import->marks, import->mark_count, sizeof *import->marks);
    import->marks[import->mark_count++] = (Mark){position, boundaries, text};
}

void import_free(Import *import) {
    for (size_t i = 0; i < import->mark_count; i++)
        free(import->marks[i].text);
    free(import->marks);
    *import = (Import){0};
}

static bool holds(Bytes file, size_t offset, const char *text) {
    return file.size >= offset + strlen(text) && memcmp(file.data + offset, text, strlen(text)) == 0;
}

static bool refuse(const ImportFile *file, Error *error) {
    if (!file->bytes.size)
        return error_set(error, "%s: is empty", file->path);
    for (const Signature *known = foreign_formats; known < foreign_formats + COUNT_OF(foreign_formats);
         known++)
        if (holds(file->bytes, known->offset, known->text))
            return error_set(error, "%s: is %s; media must be WAV, MOD or Standard MIDI files", file->path,
                             known->format);
    if (text_ends_with(file->path, ".mod"))
        return error_set(error, "%s: has no MOD header that can be read: it is truncated, or not a MOD file",
                         file->path);
    return error_set(error, "%s: is not a WAV, MOD or Standard MIDI file", file->path);
}

bool import_recognise(const ImportFile *file, CueMediumKind *kind, Error *error) {
    Bytes bytes = file->bytes;
    if ((holds(bytes, 0, "RIFF") || holds(bytes, 0, "RF64")) && (bytes.size < 12 || holds(bytes, 8, "WAVE")))
        *kind = CUE_SAMPLE;
    else if (holds(bytes, 0, "MThd"))
        *kind = CUE_SCORE;
    else if (import_is_mod(bytes))
        *kind = CUE_SONG;
    else
        return refuse(file, error);
    return true;
}
