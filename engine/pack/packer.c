#include "engine/pack/packer.h"

#include "base/memory.h"
#include "base/set.h"
#include "base/text.h"
#include "engine/pack/cache.h"
#include "engine/pack/rehearsal.h"

#include <stdlib.h>
#include <string.h>

bool node_blame(const Node *node, Error *error) {
    return error_prefix(error, "%s:%u: ", node->file, node->line);
}

static bool note_file(Packer *packer, const char *path, Error *error) {
    Pack *pack = packer->pack;
    if (pack->file_count >= PACK_MAX_FILES)
        return error_set(error, "%s: takes the bank over its limit of %d files", path, PACK_MAX_FILES);
    *ARRAY_APPEND(pack->files, pack->file_count) = text_copy(path);
    return true;
}

bool packer_read(Packer *packer, const char *path, Bytes *bytes, Error *error) {
    if (!note_file(packer, path, error))
        return false;
    bool done = packer->options.read ? packer->options.read(packer->options.context, path, bytes, error)
                                     : file_read(path, PACK_MAX_INPUT_SIZE, bytes, error);
    packer->bytes_read += done ? bytes->size : 0;
    if (packer->bytes_read <= PACK_MAX_TOTAL_INPUT)
        return done;
    bytes_free(bytes);
    return error_set(error, "%s: takes the inputs over their limit of %d MB", path,
                     PACK_MAX_TOTAL_INPUT >> 20);
}

static int variety_of(const Source *source) {
    return (int)source->style.voices << 2 | source->style.stereo << 1 | source->style.compress;
}

int source_compare(const void *left, const void *right) {
    const Source *a = left, *b = right;
    if (a->sheet != b->sheet)
        return COMPARE(a->sheet, b->sheet);
    return variety_of(a) != variety_of(b) ? COMPARE(variety_of(a), variety_of(b)) : strcmp(a->path, b->path);
}

void source_free(Source *source) {
    import_free(&source->import);
    free(source->rows);
    free(source->path);
}

static void destroy_source(void *source) {
    source_free(source);
    free(source);
}

static bool import_any(Packer *packer, const ImportFile *file, Import *import, Error *error) {
    CueMediumKind kind;
    if (!import_recognise(file, &kind, error))
        return false;
    if (kind == CUE_SAMPLE)
        return import_sound(file, snd_hertz(packer->pack->rate), &packer->builder, import, error);
    if (kind == CUE_SONG && import_needs_baking(file->bytes))
        return import_module(file, snd_hertz(packer->pack->rate), &packer->builder, import, error);
    if (kind == CUE_SONG)
        return import_mod(file, &packer->builder, import, error);
    if (!packer->sheet)
        return error_set(error, "%s: is a MIDI file, which needs a cue sheet to name its instruments",
                         file->path);
    packer->orchestra.voices = file->style.voices;
    return import_midi(file, &packer->orchestra, &packer->builder, import, error);
}

// A file given by itself can be reached only by its name. A sheet's files have their cues, so there the first
// to come keeps a name.
static bool name_import(Packer *packer, const ImportFile *file, const Import *import, Error *error) {
    BankKind kind = import->kind == CUE_SONG ? BANK_SONG : BANK_SAMPLE;
    const Name *taken = builder_find(&packer->builder, kind, file->name);
    bool too_long = strlen(file->name) > BANK_MAX_NAME;
    if (!packer->sheet && too_long)
        return error_set(error, "%s: has a name of more than %d bytes", file->path, BANK_MAX_NAME);
    if (!packer->sheet && taken && taken->resource != import->resource)
        return error_set(error, "%s: would be named '%s', as another input is; rename one", file->path,
                         file->name);
    if (!taken && !too_long && import->kind != CUE_SCORE)
        builder_name(&packer->builder, kind, file->name, NULL, import->resource);
    return builder_fits(&packer->builder, error) || error_prefix(error, "%s: ", file->path);
}

// On the Amiga the extension comes first, as in mod.title.
static char *stem_of(const char *path) {
    static const char *const endings[] = {".mod", ".xm",   ".s3m",  ".it", ".wav",
                                          ".aif", ".aiff", ".flac", ".ogg"};
    const char *name = path_name(path);
    bool amiga = strncasecmp(name, "mod.", 4) == 0 && name[4];
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        amiga &= !text_ends_with(name, endings[i]);
    return amiga ? text_copy(name + 4) : path_with_extension(name, "");
}

static Source *create_source(const char *path, ImportStyle style) {
    Source *source = memory_allocate(1, sizeof *source);
    *source = (Source){.path = text_copy(path), .style = {0, style.stereo, style.compress}};
    return source;
}

// Takes over the source, which is dropped if it has not been imported or cannot be named.
static Source *add_source(Packer *packer, Source *source, bool imported, Error *error) {
    char *stem = stem_of(source->path);
    bool done = imported && name_import(packer, &(ImportFile){.path = source->path, .name = stem},
                                        &source->import, error);
    free(stem);
    Source *kept = done ? set_add(&packer->sources, source, source_compare) : NULL;
    if (kept != source)
        destroy_source(source);
    return kept;
}

Source *packer_import(Packer *packer, const char *path, Bytes bytes, ImportStyle style, Error *error) {
    Source *source = create_source(path, style);
    char *stem = stem_of(path);
    bool done = import_any(packer, &(ImportFile){path, stem, bytes, style}, &source->import, error);
    free(stem);
    if (source->import.kind == CUE_SCORE) {
        source->sheet = packer->sheet;
        source->style.voices = style.voices;
    }
    if (done && packer->root_count && source->import.kind == CUE_SONG)
        source->rows = rehearsal_rows(source->import.resource, &source->row_count);
    return add_source(packer, source, done, error);
}

static Source *find_source(Packer *packer, char *path, ImportStyle style) {
    Source other = {.path = path, .style = {0, style.stereo, style.compress}};
    Source score = {.path = path, .style = style, .sheet = packer->sheet};
    Source *found = set_find(&packer->sources, &other, source_compare);
    return found ? found : set_find(&packer->sources, &score, source_compare);
}

// A sheet must not make the packer wait on a pipe or a terminal.
static bool check_regular(const Packer *packer, const char *path, Error *error) {
    return packer->options.read || !file_exists(path) || file_is_regular(path) ||
           error_set(error, "%s: is not a file", path);
}

// A MIDI file is never kept, as it depends on the sheet's instruments.
static Source *read_source(Packer *packer, const char *path, ImportStyle style, Error *error) {
    PackCache *cache = packer->options.cache;
    uint64_t mark = cache ? file_mark(path) : 0;
    Bytes bytes = {0};
    if (!check_regular(packer, path, error) || !packer_read(packer, path, &bytes, error))
        return NULL;
    Source *source = packer_import(packer, path, bytes, style, error);
    bytes_free(&bytes);
    if (cache && source && source->import.kind != CUE_SCORE)
        cache_keep(cache, packer->pack->rate, source, mark);
    return source;
}

static Source *open_source(Packer *packer, const char *path, ImportStyle style, Error *error) {
    Source *source = create_source(path, style);
    if (packer->options.cache &&
        cache_fetch(packer->options.cache, packer->pack->rate, source, &packer->builder))
        return add_source(packer, source, note_file(packer, path, error), error);
    destroy_source(source);
    return read_source(packer, path, style, error);
}

Source *packer_source(Packer *packer, const Node *file, ImportStyle style, Error *error) {
    char *path = NULL;
    if (!node_path(file, "file", &path, error))
        return NULL;
    Source *source = find_source(packer, path, style);
    if (!source)
        source = open_source(packer, path, style, error);
    if (!source)
        node_blame(file, error);
    free(path);
    return source;
}

Source *packer_sample(Packer *packer, const Node *file, ImportStyle style, Error *error) {
    style.voices = PACKER_DEFAULT_VOICES;
    Source *source = packer_source(packer, file, style, error);
    if (!source || source->import.kind == CUE_SAMPLE)
        return source;
    node_format_error(file, error, "%s: only a sound file (WAV, AIFF, FLAC or Ogg) will do here",
                      source->path);
    return NULL;
}

bool packer_read_style(const Node *node, ImportStyle *style, Error *error) {
    return node_boolean(node_find(node, "stereo"), "stereo", &style->stereo, error) &&
           node_boolean(node_find(node, "compress"), "compress", &style->compress, error);
}

void packer_free(Packer *packer) {
    set_free(&packer->sources, source_compare, destroy_source);
    builder_free(&packer->builder);
    free(packer->orchestra.instruments);
    free(packer->references);
    free(packer->roots);
}
