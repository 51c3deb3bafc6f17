#include "frontend/edit/describe.h"

#include "base/memory.h"
#include "engine/adpcm.h"
#include "engine/pack/script.h"
#include "frontend/edit/pool.h"
#include "frontend/report/json_parts.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PEAKS = 1200, SILENCE = 128 };

static const char *const kind_names[] = {[CUE_SAMPLE] = "sample", [CUE_SONG] = "song", [CUE_SCORE] = "score"};

// The schema.

static json_t *describe_words(const char *const *words) {
    json_t *list = json_array();
    for (; words && *words; words++)
        json_array_append_new(list, json_string(*words));
    return list;
}

static json_t *describe_fields(const Field *fields) {
#define FIELD_NAME(NAME, name) #name,
    static const char *const types[] = {FIELD_TYPES(FIELD_NAME)};
#undef FIELD_NAME
    json_t *list = json_array();
    for (const Field *field = fields; field && field->key; field++) {
        json_t *entry =
            json_pack("{ss ss ss ss* ss* sf sf so so si}", "key", field->key, "type", types[field->type],
                      "help", field->help, "usual", field->usual, "example", field->example, "min",
                      field->min, "max", field->max, "words", describe_words(field->words), "fields",
                      describe_fields(field->fields), "most", field->most);
        json_object_update_new(
            entry, json_pack("{sb sb sb sb sb ss* ss* ss*}", "range", field->range, "mailbox", field->mailbox,
                             "required", field->required, "alone", field->alone, "advanced", field->advanced,
                             "with", field->with, "being", field->being, "without", field->without));
        json_object_set_new(entry, "meanings", describe_words(field->meanings));
        json_array_append_new(list, entry);
    }
    return list;
}

static json_t *describe_mailboxes(const PackMailbox *mailboxes, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_pack("{ss si sb}", "name", mailboxes[i].name, "number",
                                              mailboxes[i].number, "local", mailboxes[i].local));
    return list;
}

json_t *describe_schema(void) {
    json_t *steps = json_array(), *media = json_object();
    for (size_t i = 0; script_step_fields(i); i++)
        json_array_append_new(steps, describe_fields(script_step_fields(i)));
    for (size_t kind = 0; kind < CUE_MEDIUM_KINDS; kind++)
        json_object_set_new(media, kind_names[kind], describe_fields(schema_media[kind]));
    return json_pack("{so so so so si si so si}", "sheet", describe_fields(schema_sheet), "steps", steps,
                     "media", media, "mailboxes",
                     describe_mailboxes(documented_mailboxes, DOCUMENTED_MAILBOXES), "globalMailboxes",
                     CUE_GLOBAL_MAILBOXES, "localMailboxes", CUE_LOCAL_MAILBOXES, "endings",
                     describe_words(pool_endings), "uploadLimit", PACK_MAX_INPUT_SIZE);
}

// The state.

const CueMedium *describe_find_medium(const BankEntry *entry, size_t index) {
    const Cue *cue = entry && entry->kind == BANK_CUE ? snd_follow(&entry->item) : NULL;
    if (!cue || index >= cue->pool.count)
        return NULL;
    const CueChoice *pool = snd_follow(&cue->pool.first);
    return snd_follow(&pool[index].medium);
}

static json_t *describe_cue(const Bank *bank, const PackCue *cue) {
    json_t *kinds = json_array(), *markers = json_array();
    for (size_t i = 0; i < cue->media_count; i++) {
        const CueMedium *medium = describe_find_medium(bank_entry(bank, cue->id), i);
        const CueLandmark *labels = snd_follow(&medium->labels.first);
        json_array_append_new(kinds, json_string(kind_names[medium->kind]));
        for (size_t j = 0; j < medium->labels.count && labels[j].key < BANK_NONE; j++)
            json_array_append_new(markers, json_string(bank_name(bank, labels[j].key)));
    }
    return json_pack("{ss ss sI so so}", "name", cue->name, "action", cue->action, "size",
                     (json_int_t)cue->size, "kinds", kinds, "markers", markers);
}

static json_t *describe_bank(const Workspace *workspace) {
    const Pack *pack = &workspace->pack;
    json_t *cues = json_array();
    for (size_t i = 0; i < pack->cue_count; i++)
        json_array_append_new(cues, describe_cue(bank_directory(pack->bank.data), &pack->cues[i]));
    return json_pack("{si sI si so so}", "version", workspace->bank_version, "size",
                     (json_int_t)pack->bank.size, "hertz", pack->bank.size ? snd_hertz(pack->rate) : 0,
                     "cues", cues, "mailboxes", describe_mailboxes(pack->mailboxes, pack->mailbox_count));
}

json_t *describe_version(const Workspace *workspace) {
    uint64_t mark = workspace->packings;
    for (size_t i = 0; i < workspace->paths.count; i++)
        mark += pool_mark(workspace->paths.items[i]);
    return json_sprintf("%" PRIu64, mark);
}

json_t *describe_state(const Workspace *workspace) {
    json_t *version = describe_version(workspace), *sheets = json_array();
    for (const Sheet *sheet = workspace->sheets; sheet < workspace->sheets + workspace->paths.count; sheet++)
        json_array_append_new(sheets, json_pack("{so sO? sO so}", "path", json_of_text(sheet->path), "value",
                                                sheet->value, "shared", sheet->shared, "pool",
                                                pool_list(sheet->path)));
    return json_pack("{so si so so so sb sb}", "version", version, "revision", workspace->revision, "sheets",
                     sheets, "bank", describe_bank(workspace), "problem",
                     json_of_text(workspace->problem.message), "canUndo", workspace->present > 0, "canRedo",
                     workspace->present + 1 < workspace->history_count);
}

// Timelines.

static void raise_peak(uint8_t peaks[PEAKS], uint32_t position, uint32_t length, int level) {
    uint8_t *peak = &peaks[MIN((uint64_t)position * PEAKS / length, PEAKS - 1)];
    *peak = MAX(*peak, MIN(level, UINT8_MAX));
}

static void find_sample_peaks(const SndSample *sample, uint8_t peaks[PEAKS]) {
    uint32_t block[SND_ADPCM_BLOCK / sizeof(uint32_t)] = {0};
    for (uint32_t at = 0; at < sample->length; at++) {
        if (sample->compressed && at % SND_ADPCM_BLOCK == 0)
            snd_adpcm_decode((const SndAdpcmBlock *)sample->data + at / SND_ADPCM_BLOCK, 1, block);
        int level = sample->compressed ? ((const uint8_t *)block)[at % SND_ADPCM_BLOCK] : sample->data[at];
        raise_peak(peaks, at, sample->length, 2 * abs(level - SILENCE));
    }
}

// A sound's peaks are its samples', and a MIDI file's are its notes' volumes. A module has none.
static json_t *describe_peaks(const CueMedium *medium) {
    uint8_t peaks[PEAKS] = {0};
    if (medium->kind == CUE_SAMPLE)
        find_sample_peaks(snd_follow(&medium->data), peaks);
    const CueScore *score = medium->kind == CUE_SCORE && medium->length ? snd_follow(&medium->data) : NULL;
    const CueNote *notes = score ? snd_follow(&score->notes.first) : NULL;
    for (size_t i = 0; notes && i < score->notes.count; i++)
        if (notes[i].action == CUE_NOTE_START)
            raise_peak(peaks, notes[i].position, medium->length, notes[i].volume);
    json_t *list = json_array();
    for (size_t i = 0; medium->kind != CUE_SONG && i < PEAKS; i++)
        json_array_append_new(list, json_integer(peaks[i]));
    return list;
}

static json_t *describe_marks(const Bank *bank, const CueMedium *medium) {
    const CueMark *marks = snd_follow(&medium->marks.first);
    json_t *list = json_array();
    for (size_t i = 0; i < medium->marks.count; i++) {
        unsigned boundaries = marks[i].boundaries;
        const char *name = marks[i].action == CUE_MARK_SETS ? "" : bank_name(bank, marks[i].subject);
        json_array_append_new(list, json_pack("[i s o]", marks[i].position,
                                              boundaries & CUE_MARKER ? "marker"
                                              : boundaries & CUE_BAR  ? "bar"
                                                                      : "beat",
                                              json_of_text(name)));
    }
    return list;
}

json_t *describe_timeline(const Pack *pack, const char *cue, size_t index) {
    const PackCue *packed = pack->cues;
    while (packed && packed < pack->cues + pack->cue_count && strcmp(packed->name, cue) != 0)
        packed++;
    if (!packed || packed == pack->cues + pack->cue_count || index >= packed->media_count)
        return NULL;
    const Bank *bank = bank_directory(pack->bank.data);
    const CueMedium *medium = describe_find_medium(bank_entry(bank, packed->id), index);
    const SndSample *sample = medium->kind == CUE_SAMPLE ? snd_follow(&medium->data) : NULL;
    json_t *rows = json_array();
    for (size_t i = 0; i < packed->media[index].order_count; i++)
        json_array_append_new(rows, json_integer(packed->media[index].rows[i]));
    return json_pack("{ss si sf si so so so}", "kind", kind_names[medium->kind], "length", medium->length,
                     "hertz", medium->density * 1000.0 / (1 << 16), "loopLength",
                     sample ? sample->loop_length : 0, "rows", rows, "marks", describe_marks(bank, medium),
                     "peaks", describe_peaks(medium));
}
