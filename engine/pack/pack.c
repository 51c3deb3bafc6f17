#include "engine/pack/pack.h"

#include "base/memory.h"
#include "engine/pack/sheet.h"
#include "engine/pack/xmf.h"

#include <stdlib.h>

typedef struct Input {
    const char *path;
    const Bytes *bytes; // null if it has to be read
    Document *sheet;
} Input;

static bool fetch(Packer *packer, const Input *input, Bytes *bytes, Error *error) {
    if (!input->bytes)
        return packer_read(packer, input->path, bytes, error);
    *bytes = bytes_copy(input->bytes->data, input->bytes->size);
    return true;
}

static bool open_sheet(Packer *packer, Input *input, unsigned *hertz, Error *error) {
    Bytes bytes = {0};
    if (!fetch(packer, input, &bytes, error))
        return false;
    input->sheet = document_parse(input->path, bytes.data, bytes.size, error);
    bytes_free(&bytes);
    return input->sheet && sheet_declare(packer, document_root(input->sheet), hertz, error);
}

static bool open_sheets(Packer *packer, Input *inputs, size_t count, Error *error) {
    unsigned hertz = 0;
    for (size_t i = 0; i < count; i++)
        if (path_is_yaml(inputs[i].path) && !open_sheet(packer, &inputs[i], &hertz, error))
            return false;
    hertz = packer->options.hertz ? packer->options.hertz : hertz;
    packer->pack->rate = hertz ? snd_nearest_rate(hertz) : SND_RATE_31536;
    return true;
}

static bool add_medium(Packer *packer, const Input *input, Error *error) {
    Bytes bytes = {0};
    ImportStyle style = {.stereo = packer->options.stereo, .compress = packer->options.compress};
    bool done =
        fetch(packer, input, &bytes, error) && packer_import(packer, input->path, bytes, style, error);
    bytes_free(&bytes);
    return done;
}

// Files that are given by themselves come first, so that they get their names.
static bool add_inputs(Packer *packer, const Input *inputs, size_t count, Error *error) {
    for (size_t i = 0; i < count; i++)
        if (!inputs[i].sheet && !add_medium(packer, &inputs[i], error))
            return false;
    for (size_t i = 0; i < count; i++) {
        packer->sheet = i + 1;
        if (inputs[i].sheet && !sheet_read(packer, document_root(inputs[i].sheet), error))
            return false;
    }
    return sheet_check_references(packer, error);
}

static void write_bank(const Packer *packer) {
    const Builder *builder = &packer->builder;
    Pack *pack = packer->pack;
    Resource directory = builder_directory(builder, pack->rate, packer->histories);
    ((Bank *)directory.bytes.data)->master = packer->master;
    pack->bank = xmf_write(builder, &directory);
    resource_free(&directory);
    pack->shared_size = builder->shared_size;
    for (size_t i = 0; i < builder->resource_count; i++) {
        pack->usage[builder->resources[i]->part].count++;
        pack->usage[builder->resources[i]->part].size += builder->resources[i]->bytes.size;
    }
}

static bool pack_inputs(Input *inputs, size_t count, const PackOptions *options, Pack *pack, Error *error) {
    *pack = (Pack){0};
    Packer packer = {.options = options ? *options : (PackOptions){0}, .pack = pack};
    bool done = open_sheets(&packer, inputs, count, error) && add_inputs(&packer, inputs, count, error);
    if (done)
        write_bank(&packer);
    packer_free(&packer);
    for (size_t i = 0; i < count; i++)
        if (inputs[i].sheet)
            document_free(inputs[i].sheet);
    return done;
}

bool pack_files(const char *const *paths, size_t count, const PackOptions *options, Pack *pack,
                Error *error) {
    Input *inputs = memory_allocate(count + 1, sizeof *inputs);
    for (size_t i = 0; i < count; i++)
        inputs[i].path = paths[i];
    bool done = pack_inputs(inputs, count, options, pack, error);
    free(inputs);
    return done;
}

bool pack_memory(const char *name, const uint8_t *data, size_t size, const PackOptions *options, Pack *pack,
                 Error *error) {
    return pack_inputs(&(Input){name, &(Bytes){(uint8_t *)data, size}, NULL}, 1, options, pack, error);
}

static void free_cue(PackCue *cue) {
    for (size_t i = 0; i < cue->media_count; i++) {
        free(cue->media[i].name);
        free(cue->media[i].rows);
    }
    free(cue->media);
    free(cue->name);
    free(cue->comment);
}

void pack_free(Pack *pack) {
    for (size_t i = 0; i < pack->cue_count; i++)
        free_cue(&pack->cues[i]);
    for (size_t i = 0; i < pack->mailbox_count; i++)
        free(pack->mailboxes[i].name);
    for (size_t i = 0; i < pack->file_count; i++)
        free(pack->files[i]);
    free(pack->cues);
    free(pack->mailboxes);
    free(pack->files);
    bytes_free(&pack->bank);
    *pack = (Pack){0};
}
