#include "engine/pack/sheet.h"

#include "base/memory.h"
#include "base/text.h"
#include "engine/cue/track.h"
#include "engine/pack/sheet_rules.h"
#include "engine/pack/values.h"

#include <math.h>
#include <stdlib.h>

enum {
    MIDDLE_C = 60,
    HIGHEST_KEY = 127,
    DEFAULT_RELEASE = 3,     // frames
    DEFAULT_STATE_FADE = 30, // frames
};

typedef bool EntryReader(Packer *packer, NodeEntry entry, Resource *draft, Error *error);

static bool read_range(const Node *node, Instrument *instrument, Error *error) {
    int lowest = 0, highest = HIGHEST_KEY;
    size_t count = value_count(node);
    if (node && (count < 1 || count > 2))
        return node_error(node, error, "keys must be one key, or the lowest and the highest, as in [C2, B3]");
    if (node && (!value_key(value_at(node, 0), "keys", &lowest, error) ||
                 !value_key(value_at(node, count - 1), "keys", &highest, error)))
        return false;
    instrument->lowest = lowest;
    instrument->highest = highest;
    return lowest <= highest || node_error(node, error, "the lowest key must come first");
}

static bool read_voicing(const Node *node, Instrument *instrument, Error *error) {
    const Node *drum = node_find(node, "drum"), *keys = node_find(node, "keys"),
               *program = node_find(node, "program");
    if (drum && (keys || program))
        return node_error(drum, error, "a drum has neither 'program' nor 'keys'");
    int64_t number = (drum ? MIDI_DRUMS : MIDI_ANY_PROGRAM) + 1;
    instrument->root = drum ? -1 : MIDDLE_C;
    bool done = schema_integer(node, schema_instrument, "program", &number, error) &&
                read_range(drum ? drum : keys, instrument, error) &&
                value_key(node_find(node, "root"), "root", &instrument->root, error);
    instrument->program = number - 1;
    return done;
}

static bool read_instrument(Packer *packer, const Node *node, Instrument *instrument, Error *error) {
    int32_t fader = CUE_FULL;
    uint16_t release = DEFAULT_RELEASE;
    if (!schema_check(node, "an instrument", schema_instrument, error) ||
        !read_voicing(node, instrument, error) ||
        !value_constant(node_find(node, "fader"), "fader", UNIT_FADER, &fader, error) ||
        !value_frames(node_find(node, "release"), "release", &release, error))
        return false;
    const Source *source = packer_sample(packer, node_find(node, "file"), (ImportStyle){0}, error);
    if (!source)
        return false;
    const Import *import = &source->import;
    instrument->fader = fader;
    instrument->release = release;
    instrument->rings = instrument->program == MIDI_DRUMS && !import->loops && !node_find(node, "release");
    instrument->sample = import->resource;
    instrument->seconds = import->loops ? INFINITY : import->length / import->hertz;
    return true;
}

static bool read_instruments(Packer *packer, const Node *list, Error *error) {
    Orchestra *orchestra = &packer->orchestra;
    if (value_count(list) > SHEET_MAX_INSTRUMENTS)
        return node_error(list, error, "a sheet can have at most %d instruments", SHEET_MAX_INSTRUMENTS);
    orchestra->instruments = memory_resize(orchestra->instruments, value_count(list) + 1, sizeof(Instrument));
    for (orchestra->count = 0; orchestra->count < value_count(list); orchestra->count++)
        if (!read_instrument(packer, value_at(list, orchestra->count),
                             &orchestra->instruments[orchestra->count], error))
            return false;
    return true;
}

static bool append_variant(Packer *packer, const Node *node, Resource *draft, Error *error) {
    SndVariant variant = {0};
    ImportStyle style = {0};
    if (node->kind == NODE_MAP && !schema_check(node, "a variant", schema_variant, error))
        return false;
    if (!packer_read_style(node, &style, error))
        return false;
    if (style.stereo && draft->part == PACK_STATES)
        return node_error(node, error,
                          "a state needs its two voices to cross-fade, so it cannot be in stereo");
    const Source *source =
        packer_sample(packer, node->kind == NODE_MAP ? node_find(node, "file") : node, style, error);
    if (!source || !value_volume(node_find(node, "fader"), &variant.volume, error))
        return false;
    size_t offset = buffer_append(&draft->bytes, &variant, sizeof variant);
    resource_link(draft, offset + offsetof(SndVariant, sample), source->import.resource);
    return true;
}

// An event's or state's `media`; null on failure.
static const Node *variants_of(const Node *node, uint8_t *count, Error *error) {
    const Node *media = node->kind == NODE_MAP ? node_find(node, "media") : node;
    if (value_count(media) < 1 || value_count(media) > UINT8_MAX) {
        node_format_error(media, error, "there must be 1 to %d variants", UINT8_MAX);
        return NULL;
    }
    *count = value_count(media);
    return media;
}

static bool append_variants(Packer *packer, const Node *media, Resource *draft, Error *error) {
    for (size_t i = 0; i < value_count(media); i++)
        if (!append_variant(packer, value_at(media, i), draft, error))
            return false;
    return media != NULL;
}

static bool read_event(Packer *packer, NodeEntry entry, Resource *draft, Error *error) {
    const Node *node = entry.value;
    SndEvent event = {0};
    int64_t priority = PACKER_EFFECT_PRIORITY;
    if ((node->kind == NODE_MAP && !schema_check(node, "an event", schema_event, error)) ||
        !value_volume(node_find(node, "fader"), &event.volume, error) ||
        !schema_integer(node, schema_event, "priority", &priority, error) ||
        !value_frames(node_find(node, "minimum_play"), "minimum_play", &event.minimum_play, error) ||
        !value_frames(node_find(node, "expiry"), "expiry", &event.expiry, error) ||
        !value_frames(node_find(node, "spacing"), "spacing", &event.spacing, error))
        return false;
    event.priority = priority;
    const Node *media = variants_of(node, &event.variant_count, error);
    draft->part = PACK_EVENTS;
    buffer_append(&draft->bytes, &event, sizeof event);
    return append_variants(packer, media, draft, error);
}

static bool read_state(Packer *packer, NodeEntry entry, Resource *draft, Error *error) {
    const Node *node = entry.value;
    SndState state = {.fade = DEFAULT_STATE_FADE};
    if ((node->kind == NODE_MAP && !schema_check(node, "a state", schema_state, error)) ||
        !value_volume(node_find(node, "fader"), &state.volume, error) ||
        !value_frames(node_find(node, "crossfade"), "crossfade", &state.fade, error) ||
        !value_frames(node_find(node, "hold"), "hold", &state.hold, error))
        return false;
    const Node *media = variants_of(node, &state.variant_count, error);
    draft->part = PACK_STATES;
    buffer_append(&draft->bytes, &state, sizeof state);
    return append_variants(packer, media, draft, error);
}

static bool read_entry(Packer *packer, NodeEntry entry, BankKind kind, EntryReader *read, Error *error) {
    Builder *builder = &packer->builder;
    const char *name, *comment;
    if (!value_name(entry.key, "a name", &name, error) ||
        !value_comment(packer, entry.value, &comment, error))
        return false;
    if (builder_find(builder, kind, name))
        return node_error(entry.key, error,
                          "'%s' is also defined in an earlier sheet; a 'namespace' keeps them apart", name);
    Resource draft = {0};
    bool done = read(packer, entry, &draft, error);
    if (done)
        builder_name(builder, kind, name, comment, builder_add(builder, &draft, name));
    resource_free(&draft);
    return done && (builder_fits(builder, error) || node_blame(entry.key, error));
}

static bool read_qualified(Packer *packer, NodeEntry entry, BankKind kind, EntryReader *read, Error *error) {
    if (!value_name(entry.key, "a name", &(const char *){NULL}, error))
        return false;
    char *name = value_qualify(packer, entry.key->text);
    Node key = value_part(entry.key, name);
    bool done = read_entry(packer, (NodeEntry){&key, entry.value}, kind, read, error);
    free(name);
    return done;
}

static bool read_section(Packer *packer, const char *key, BankKind kind, EntryReader *read, Error *error) {
    const Node *section = node_find(packer->root, key);
    for (size_t i = 0; section && i < section->count; i++)
        if (!read_qualified(packer, section->entries[i], kind, read, error))
            return false;
    return true;
}

static bool check_sections(const Node *root, Error *error) {
    for (const Field *field = schema_sheet; field->key; field++) {
        const Node *section = field->type == FIELD_SECTION ? node_find(root, field->key) : NULL;
        if (section && section->kind != NODE_MAP)
            return node_error(section, error, "%s must be a map, with a name and a colon before each",
                              field->key);
    }
    return true;
}

// The last sheet to give one counts, as the last bank to be loaded does.
static bool declare_master(Packer *packer, const Node *node, Error *error) {
    int32_t percent = CUE_FULL;
    if (!value_constant(node, "master", UNIT_FADER, &percent, error))
        return false;
    if (node)
        packer->master = 1 + track_volume_of_percent(percent);
    return true;
}

bool sheet_declare(Packer *packer, const Node *root, unsigned *hertz, Error *error) {
    int64_t wanted = *hertz;
    if (!schema_check(root, "a cue sheet", schema_sheet, error) || !check_sections(root, error) ||
        !schema_integer(root, schema_sheet, "rate", &wanted, error) ||
        !value_name(node_find(root, "namespace"), "namespace", &(const char *){NULL}, error) ||
        !declare_master(packer, node_find(root, "master"), error))
        return false;
    if (*hertz && !packer->options.hertz && snd_nearest_rate(*hertz) != snd_nearest_rate(wanted))
        return node_error(node_find(root, "rate"), error,
                          "an earlier sheet has a rate of %u, and a bank has only one", *hertz);
    *hertz = wanted;
    *ARRAY_APPEND(packer->roots, packer->root_count) = root;
    return mailbox_declare(packer->pack, node_find(root, "mailboxes"), error);
}

bool sheet_read(Packer *packer, const Node *root, Error *error) {
    const Node *external = node_find(root, "external");
    packer->root = root;
    if (value_count(external) > SHEET_MAX_EXTERNAL)
        return node_error(external, error, "there can be at most %d external cues", SHEET_MAX_EXTERNAL);
    return read_instruments(packer, node_find(root, "instruments"), error) &&
           rules_read_buses(packer, node_find(root, "buses"), error) &&
           read_section(packer, "cues", BANK_CUE, sheet_read_cue, error) &&
           read_section(packer, "events", BANK_EVENT, read_event, error) &&
           read_section(packer, "states", BANK_STATE, read_state, error);
}

static bool refuse_reference(const Pack *pack, const Node *node, Error *error) {
    const char **names = memory_allocate(pack->cue_count + 1, sizeof *names);
    for (size_t i = 0; i < pack->cue_count; i++)
        names[i] = pack->cues[i].name;
    const char *nearest = text_nearest(node->text, names);
    free(names);
    if (nearest)
        return node_error(node, error, "there is no cue '%s'; did you mean '%s'?", node->text, nearest);
    return node_error(node, error, "there is no cue '%s'; if another bank has it, list it under 'external'",
                      node->text);
}

bool sheet_check_references(const Packer *packer, Error *error) {
    for (size_t i = 0; i < packer->reference_count; i++)
        if (!builder_find(&packer->builder, BANK_CUE, packer->references[i]->text))
            return refuse_reference(packer->pack, packer->references[i], error);
    return true;
}
