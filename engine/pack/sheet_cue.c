// One cue of a sheet: its pool, its action and its transition.
#include "engine/pack/sheet.h"

#include "base/memory.h"
#include "base/text.h"
#include "engine/pack/medium.h"
#include "engine/pack/script.h"
#include "engine/pack/sheet_rules.h"

#include <string.h>

typedef struct CueDraft {
    Packer *packer;
    const Node *node;
    Cue cue;
    Rules rules;
    const char *action;
    Script script;
    Medium pool[CUE_MAX_POOL];
    BankId stops[CUE_MAX_STOPS];
    size_t stop_count;
    bool loops;
} CueDraft;

static bool read_properties(CueDraft *draft, Error *error) {
    const Node *node = draft->node;
    Cue *cue = &draft->cue;
    bool music = false;
    int32_t fader = CUE_FULL;
    if (!node_boolean(node_find(node, "music"), "music", &music, error))
        return false;
    int64_t priority = music ? PACKER_MUSIC_PRIORITY : PACKER_EFFECT_PRIORITY;
    bool done = value_constant(node_find(node, "fader"), "fader", UNIT_FADER, &fader, error) &&
                schema_integer(node, schema_cue, "priority", &priority, error) &&
                value_frames(node_find(node, "minimum_play"), "minimum_play", &cue->minimum_play, error) &&
                value_frames(node_find(node, "expiry"), "expiry", &cue->expiry, error);
    cue->music = music;
    cue->fader = fader;
    cue->priority = priority;
    return done;
}

static bool read_pool(CueDraft *draft, const Node *media, Error *error) {
    for (size_t i = 0; i < draft->script.pool; i++)
        if (!medium_read(draft->packer, value_at(media, i), draft->script.timed, &draft->pool[i], error))
            return false;
    return true;
}

static bool check_label(const CueDraft *draft, const Node *label, Error *error) {
    BankId tag = builder_tag(&draft->packer->builder, label->text);
    for (size_t i = 0; i < draft->script.pool; i++)
        if (medium_has_label(&draft->pool[i], tag))
            return true;
    return node_error(label, error, "none of the cue's media has a marker named '%s'", label->text);
}

static bool read_steps(CueDraft *draft, const Node *steps, const Node *media, Error *error) {
    for (const Field *field = schema_cue; field->key; field++)
        if (field->without && node_find(draft->node, field->key))
            return node_error(node_find(draft->node, field->key), error,
                              "'%s' is for presets, and this cue has its own steps", field->key);
    draft->action = "steps";
    if (!script_add_steps(&draft->script, steps, error) || !read_pool(draft, media, error))
        return false;
    for (size_t i = 0; i < draft->script.label_count; i++)
        if (!check_label(draft, draft->script.labels[i], error))
            return false;
    return true;
}

// A cue without media is all transition: it stops others, or as music it brings silence. With `media: []` it
// keeps a name for a sound that is yet to be made.
static bool read_preset(CueDraft *draft, const Node *media, Error *error) {
    const Node *node = draft->node, *action = node_find(node, "action");
    size_t pool = draft->script.pool, preset = pool > 1 ? PRESET_GUNSHOT : PRESET_SINGLETON;
    if (!pool && (action || !(media || draft->cue.music || node_find(node, "transition"))))
        return node_error(node, error, "the cue has no media");
    if (!schema_choice(node, schema_cue, "action", &preset, error) || !read_pool(draft, media, error))
        return false;
    if (preset == PRESET_SINGLETON && pool > 1)
        return node_error(action, error, "a singleton has one file, and this cue has %zu", pool);
    bool shuffle = preset == PRESET_JUKEBOX;
    draft->loops = preset == PRESET_SAMPLER ||
                   (preset == PRESET_SINGLETON && (draft->cue.music || draft->pool[0].loops));
    if (!node_boolean(node_find(node, "shuffle"), "shuffle", &shuffle, error) ||
        !node_boolean(node_find(node, "loop"), "loop", &draft->loops, error))
        return false;
    draft->action = pool ? preset_names[preset] : "silent";
    if (pool)
        script_add_preset(&draft->script, (Preset)preset, shuffle, draft->loops);
    return true;
}

static bool read_action(CueDraft *draft, Error *error) {
    const Node *node = draft->node, *steps = node_find(node, "steps");
    const Node *media = node->kind == NODE_MAP ? node_find(node, "media") : node;
    draft->script.pool = value_count(media);
    if (draft->script.pool > CUE_MAX_POOL)
        return node_error(media, error, "a cue can have at most %d media", CUE_MAX_POOL);
    if (steps ? !read_steps(draft, steps, media, error) : !read_preset(draft, media, error))
        return false;
    bool remembers = draft->script.remembers || draft->rules.head.cooldown;
    if (remembers && draft->packer->histories == CUE_MAX_HISTORIES)
        return node_error(node, error, "at most %d cues can choose among several media or have a cooldown",
                          CUE_MAX_HISTORIES);
    draft->cue.history = remembers ? draft->packer->histories++ : BANK_NONE;
    return true;
}

static bool read_stops(CueDraft *draft, const Node *stops, Error *error) {
    if (value_count(stops) > CUE_MAX_STOPS)
        return node_error(stops, error, "a cue can stop at most %d others", CUE_MAX_STOPS);
    for (; draft->stop_count < value_count(stops); draft->stop_count++)
        if (!value_cue(draft->packer, value_at(stops, draft->stop_count), &draft->stops[draft->stop_count],
                       error))
            return false;
    return true;
}

// Entering at a marker or at the same position makes most sense on a marker or a beat.
static bool read_start(CueDraft *draft, const Node *transition, Error *error) {
    enum { NOW, BEAT, BAR, MARKER };
    static const uint8_t boundaries[] = {[BEAT] = CUE_BEAT, [BAR] = CUE_BAR, [MARKER] = CUE_MARKER};
    const Node *marker = node_find(transition, "marker"),
               *entry_marker = node_find(transition, "entry_marker");
    unsigned entry = draft->rules.head.entry;
    bool by_same_name = entry == CUE_ENTER_MARKER && !entry_marker;
    size_t start = marker || by_same_name ? MARKER : entry == CUE_ENTER_SAME_POSITION ? BEAT : NOW;
    if (!schema_choice(transition, schema_transition, "start", &start, error) ||
        !schema_check_company(transition, schema_transition, error))
        return false;
    draft->cue.start = boundaries[start];
    return (!entry_marker || check_label(draft, entry_marker, error)) &&
           value_tag(draft->packer, marker, "marker", &draft->cue.start_marker, error);
}

static bool read_transition(CueDraft *draft, Error *error) {
    const Node *node = node_find(draft->node, "transition");
    if (node && strcasecmp(node->text, "cut") != 0 &&
        !schema_check(node, "a transition", schema_transition, error))
        return false;
    size_t policy = draft->cue.music || draft->loops ? CUE_RESTART : CUE_OVERLAP;
    Operand fade = {0};
    bool done =
        schema_choice(node, schema_transition, "if_playing", &policy, error) &&
        value_operand(draft->packer, node_find(node, "crossfade"), "crossfade", UNIT_TIME, &fade, error) &&
        read_stops(draft, node_find(node, "stop"), error) && read_start(draft, node, error) &&
        script_read_call(draft->packer, node_find(node, "custom"), node, &draft->cue.custom, error);
    draft->cue.if_playing = policy;
    draft->cue.fade_source = fade.source;
    draft->cue.fade = fade.value;
    return done;
}

static void write_cue(const CueDraft *draft, Resource *resource) {
    const Script *script = &draft->script;
    Buffer *bytes = &resource->bytes;
    CueChoice choices[CUE_MAX_POOL] = {0};
    for (size_t i = 0; i < script->pool; i++)
        choices[i].fader = draft->pool[i].fader;
    resource->part = PACK_CUES;
    buffer_append(bytes, &draft->cue, sizeof draft->cue);
    rules_append(&draft->rules, bytes);
    size_t pool = buffer_append_table(bytes, offsetof(Cue, pool), choices, script->pool, sizeof *choices);
    buffer_append_table(bytes, offsetof(Cue, steps), script->steps, script->count, sizeof *script->steps);
    buffer_append_table(bytes, offsetof(Cue, stops), draft->stops, draft->stop_count, sizeof *draft->stops);
    for (size_t i = 0; i < script->pool; i++)
        resource_link(resource, pool + i * sizeof *choices + offsetof(CueChoice, medium),
                      draft->pool[i].resource);
}

static void list_cue(const CueDraft *draft, const char *name, Resource *resource) {
    Pack *pack = draft->packer->pack;
    const Node *comment = node_find(draft->node, "comment");
    PackCue cue = {.name = text_copy(name),
                   .id = draft->packer->builder.name_count,
                   .comment = comment && comment->text[0] ? text_copy(comment->text) : NULL,
                   .action = draft->action,
                   .fader = draft->cue.fader,
                   .media = memory_allocate(draft->script.pool + 1, sizeof *cue.media),
                   .media_count = draft->script.pool,
                   .size = builder_weigh(&draft->packer->builder, resource)};
    for (size_t i = 0; i < cue.media_count; i++)
        cue.media[i] = medium_describe(&draft->pool[i]);
    *ARRAY_APPEND(pack->cues, pack->cue_count) = cue;
}

bool sheet_read_cue(Packer *packer, NodeEntry entry, Resource *draft, Error *error) {
    CueDraft cue = {.packer = packer,
                    .node = entry.value,
                    .cue = {.start_marker = BANK_NONE, .custom.subject = BANK_NONE},
                    .script.packer = packer};
    bool done = (entry.value->kind != NODE_MAP || schema_check(entry.value, "a cue", schema_cue, error)) &&
                schema_check_company(entry.value, schema_cue, error) &&
                rules_read(packer, entry.value, &cue.rules, error) && read_properties(&cue, error) &&
                read_action(&cue, error) && read_transition(&cue, error);
    if (done) {
        write_cue(&cue, draft);
        list_cue(&cue, entry.key->text, draft);
    }
    script_free(&cue.script);
    return done;
}
