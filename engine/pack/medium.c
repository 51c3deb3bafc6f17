#include "engine/pack/medium.h"

#include "base/memory.h"
#include "base/text.h"
#include "engine/cue/track.h"
#include "engine/pack/beat.h"
#include "engine/pack/values.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_BEATS_PER_BAR = 4, DEFAULT_ROWS_PER_BEAT = 4 };

typedef struct NumberedMark {
    CueMark mark;
    size_t number; // keeps marks at one position in their order
} NumberedMark;

typedef struct Marking {
    Packer *packer;
    const Node *node;
    Source *source;
    NumberedMark *marks;
    size_t count;
    CueLandmark loop[CUE_LOOP_LABELS];
    size_t loop_count;
} Marking;

static bool add_mark(Marking *marking, CueMark mark, Error *error) {
    if (marking->count == CUE_MAX_MARKS)
        return error_set(error, "goes over the limit of %d beats and markers", CUE_MAX_MARKS);
    if (marking->packer->marks_made++ >= PACK_MAX_MARKS)
        return error_set(error, "takes the bank over its limit of %d beats and markers", PACK_MAX_MARKS);
    uint32_t length = marking->source->import.length;
    if (length && mark.position >= length)
        mark.position = length - 1;
    NumberedMark numbered = {mark, marking->count};
    *ARRAY_APPEND(marking->marks, marking->count) = numbered;
    return true;
}

// What follows a word and a colon, or null.
static char *after_word(char *text, const char *word) {
    size_t length = strlen(word);
    if (strncasecmp(text, word, length) != 0)
        return NULL;
    text += length + strspn(text + length, " ");
    return *text == ':' ? text_trim(text + 1) : NULL;
}

static bool parse_assignment(const Pack *pack, char *text, CueMark *mark, Error *error) {
    char *equals = strchr(text, '=');
    double value;
    if (!equals || !text_to_real(text_trim(equals + 1), "", &value) || value != round(value) ||
        fabs(value) > INT32_MAX)
        return error_set(error, "must give a whole number, as in Mailbox:global8=1");
    *equals = 0;
    unsigned mailbox = 0;
    bool known = mailbox_parse(pack, text_trim(text), &mailbox, error);
    mark->action = CUE_MARK_SETS;
    mark->subject = mailbox;
    mark->value = (int32_t)value;
    return known;
}

// Any other text only names the place; if it cannot be a name, the marker has none.
static bool parse_marker(Packer *packer, char *text, CueMark *mark, Error *error) {
    char *assignment = after_word(text, "Mailbox"), *callback = after_word(text, "Callback");
    if (assignment)
        return parse_assignment(packer->pack, assignment, mark, error);
    const char *name = callback ? callback : text;
    bool usable = name[0] && strlen(name) <= BANK_MAX_NAME;
    if (callback && !usable)
        return error_set(error, "needs a tag of 1 to %d bytes", BANK_MAX_NAME);
    if (callback && !value_check_punctuation(name, error))
        return false;
    mark->action = callback ? CUE_MARK_CALLS : CUE_MARK_ONLY;
    mark->subject = usable ? builder_tag(&packer->builder, name) : BANK_NONE;
    return true;
}

static bool add_marker(Marking *marking, uint32_t position, const char *text, Error *error) {
    CueMark mark = {.position = position, .boundaries = CUE_MARKER};
    char *copy = text_copy(text);
    bool parsed = parse_marker(marking->packer, text_trim(copy), &mark, error);
    free(copy);
    return parsed ? add_mark(marking, mark, error) : error_prefix(error, "marker '%.100s': ", text);
}

static bool add_beat(Marking *marking, uint32_t position, unsigned boundaries, Error *error) {
    return add_mark(marking, (CueMark){.position = position, .subject = BANK_NONE, .boundaries = boundaries},
                    error);
}

static bool add_own_marks(Marking *marking, Error *error) {
    const Import *import = &marking->source->import;
    for (const Mark *mark = import->marks; import->marks && mark < import->marks + import->mark_count; mark++)
        if (mark->text ? !add_marker(marking, mark->position, mark->text, error)
                       : !add_beat(marking, mark->position, mark->boundaries, error)) {
            error_prefix(error, "%s: ", marking->source->path);
            return node_blame(marking->node, error);
        }
    return true;
}

static bool add_markers_at(Marking *marking, uint32_t position, const Node *texts, Error *error) {
    for (size_t i = 0; i < value_count(texts); i++) {
        const char *text;
        if (!node_text(value_at(texts, i), "a marker", &text, error))
            return false;
        if (!add_marker(marking, position, text, error))
            return node_blame(value_at(texts, i), error);
    }
    return true;
}

// The positions from one order of a song to the next.
static unsigned order_length(const Import *import) {
    return snd_song_rows((const SndSong *)import->resource->bytes.data);
}

static bool add_effect_markers(Marking *marking, NodeEntry entry, Error *error) {
    const Import *import = &marking->source->import;
    unsigned signal = strtoul(entry.key->text + 2, NULL, 16);
    size_t before = marking->count;
    marking->packer->marks_made += import->length / DEFAULT_ROWS_PER_BEAT; // for the search
    for (uint32_t position = 0; position < import->length; position++)
        if (import->signals[position] >> signal & 1 && !add_markers_at(marking, position, entry.value, error))
            return false;
    return marking->count > before || node_error(entry.key, error, "%s has no row with effect %s",
                                                 marking->source->path, entry.key->text);
}

static bool read_row(const Marking *marking, const Node *node, uint32_t *position, Error *error) {
    const char *text = node->text;
    size_t order_digits = strspn(text, "0123456789");
    const char *row_text = text + order_digits + (text[order_digits] == ':');
    if (!order_digits || !row_text[0] || row_text[strspn(row_text, "0123456789")])
        return node_error(node, error,
                          "a place in a song is ORDER:ROW or an effect from E80 to E8F, not '%s'", text);
    unsigned long order = strtoul(text, NULL, 10), row = strtoul(row_text, NULL, 10);
    const Import *import = &marking->source->import;
    unsigned last = MIN(order, import->length / order_length(import) - 1);
    if (order > last || row >= import->rows[order])
        return node_error(node, error, "%s has no row %s: %s is %u:%d", marking->source->path, text,
                          last == import->length / order_length(import) - 1 ? "its last"
                                                                            : "that order's last",
                          last, import->rows[last] - 1);
    *position = order * order_length(import) + row;
    return true;
}

static bool read_time(const Marking *marking, const Node *node, uint32_t *position, Error *error) {
    const Import *import = &marking->source->import;
    double seconds;
    if (!value_seconds(node, "a place in the file", &seconds, error))
        return false;
    if (round(seconds * import->hertz) > import->length)
        return node_error(node, error, "%s is past the end of %s, which lasts %.3fs", node->text,
                          marking->source->path, import->length / import->hertz);
    *position = (uint32_t)round(seconds * import->hertz);
    return true;
}

static bool read_spot(const Marking *marking, const Node *node, uint32_t *position, Error *error) {
    return (marking->source->import.kind == CUE_SONG ? read_row : read_time)(marking, node, position, error);
}

static bool add_markers(Marking *marking, NodeEntry entry, Error *error) {
    const char *text = entry.key->text;
    if (marking->source->import.kind == CUE_SONG && strncasecmp(text, "E8", 2) == 0 &&
        isxdigit((uint8_t)text[2]) && !text[3])
        return add_effect_markers(marking, entry, error);
    uint32_t position = 0;
    return read_spot(marking, entry.key, &position, error) &&
           add_markers_at(marking, position, entry.value, error);
}

static bool read_loop(Marking *marking, Error *error) {
    static const char *const keys[CUE_LOOP_LABELS] = {"loop_from", "loop_to"};
    uint32_t ends[CUE_LOOP_LABELS] = {0, marking->source->import.length};
    for (unsigned i = 0; i < CUE_LOOP_LABELS; i++) {
        const Node *node = node_find(marking->node, keys[i]);
        if (node && !read_spot(marking, node, &ends[i], error))
            return false;
        if (node)
            marking->loop[marking->loop_count++] = (CueLandmark){CUE_LABEL_LOOP_FROM + i, ends[i]};
    }
    return !marking->loop_count || ends[0] < ends[1] ||
           node_error(marking->node, error, "the loop must end after it begins");
}

static bool add_sheet_markers(Marking *marking, Error *error) {
    const Node *markers = node_find(marking->node, "markers");
    if (markers && !node_expect(markers, NODE_MAP, "markers", error))
        return false;
    for (size_t i = 0; markers && i < markers->count; i++)
        if (!add_markers(marking, markers->entries[i], error))
            return false;
    return true;
}

// Beats from `first` and `apart` positions from one another, short of `end`.
static bool add_grid(Marking *marking, double first, double apart, uint32_t end, Error *error) {
    int64_t per_bar = DEFAULT_BEATS_PER_BAR;
    if (!schema_integer(marking->node, schema_media[CUE_SONG], "beats_per_bar", &per_bar, error))
        return false;
    for (unsigned beat = 0; round(first + beat * apart) < end; beat++)
        if (!add_beat(marking, (uint32_t)round(first + beat * apart),
                      beat % per_bar ? CUE_BEAT : CUE_BEAT | CUE_BAR, error))
            return node_blame(marking->node, error);
    return true;
}

// Each pattern begins a bar.
static bool add_song_beats(Marking *marking, Error *error) {
    int64_t rows = DEFAULT_ROWS_PER_BEAT;
    bool done = schema_integer(marking->node, schema_media[CUE_SONG], "rows_per_beat", &rows, error);
    const Import *import = &marking->source->import;
    for (uint32_t first = 0, order = 0; done && first < import->length;
         first += order_length(import), order++)
        done = add_grid(marking, first, (double)rows, first + import->rows[order], error);
    return done;
}

// A beat within a millisecond of the end is the next pass's first.
static bool add_sample_beats(Marking *marking, Error *error) {
    const Import *import = &marking->source->import;
    const Node *node = marking->node, *first_beat = node_find(node, "first_beat");
    double tempo = 0, first = 0;
    if (!schema_real(node, schema_media[CUE_SAMPLE], "tempo", &tempo, error) ||
        !value_seconds(first_beat, "first_beat", &first, error))
        return false;
    if (tempo == 0 && (first_beat || node_find(node, "beats_per_bar")))
        return node_error(node, error, "a sound file has beats only if it is given a 'tempo'");
    uint32_t end = (uint32_t)fmax(import->length - import->hertz / 1000, 0);
    return tempo == 0 || add_grid(marking, first * import->hertz, 60 / tempo * import->hertz, end, error);
}

static bool add_all_marks(Marking *marking, Error *error) {
    CueMediumKind kind = marking->source->import.kind;
    return add_own_marks(marking, error) && add_sheet_markers(marking, error) && read_loop(marking, error) &&
           (kind != CUE_SONG || add_song_beats(marking, error)) &&
           (kind != CUE_SAMPLE || add_sample_beats(marking, error));
}

static int compare_marks(const void *left, const void *right) {
    const NumberedMark *a = left, *b = right;
    if (a->mark.position != b->mark.position)
        return COMPARE(a->mark.position, b->mark.position);
    return COMPARE(a->number, b->number);
}

static bool is_labelled(const CueLandmark *labels, size_t count, BankId tag) {
    for (size_t i = 0; i < count; i++)
        if (labels[i].key == tag)
            return true;
    return false;
}

static int compare_labels(const void *left, const void *right) {
    return (int)((const CueLandmark *)left)->key - (int)((const CueLandmark *)right)->key;
}

static void append_marks(Marking *marking, Buffer *bytes) {
    CueLandmark labels[CUE_MAX_LABELS + CUE_LOOP_LABELS];
    size_t label_count = 0;
    CueMark *marks = memory_allocate(marking->count + 1, sizeof *marks);
    array_sort(marking->marks, marking->count, sizeof *marking->marks, compare_marks);
    for (size_t i = 0; i < marking->count; i++) {
        CueMark mark = marks[i] = marking->marks[i].mark;
        ((CueMedium *)bytes->data)->boundaries |= mark.boundaries;
        if (mark.action == CUE_MARK_ONLY && mark.subject != BANK_NONE && label_count < CUE_MAX_LABELS &&
            !is_labelled(labels, label_count, mark.subject))
            labels[label_count++] = (CueLandmark){mark.subject, mark.position};
    }
    for (size_t i = 0; i < marking->loop_count; i++)
        labels[label_count++] = marking->loop[i];
    array_sort(labels, label_count, sizeof *labels, compare_labels);
    buffer_append_table(bytes, offsetof(CueMedium, marks), marks, marking->count, sizeof *marks);
    buffer_append_table(bytes, offsetof(CueMedium, labels), labels, label_count, sizeof *labels);
    free(marks);
}

static Resource *store_medium(Marking *marking, bool timed) {
    Source *source = marking->source;
    const Import *import = &source->import;
    Resource draft = {.part = PACK_MEDIA};
    CueMedium head = {
        .length = import->length, .density = (uint32_t)round(import->hertz * 65.536), .kind = import->kind};
    buffer_append(&draft.bytes, &head, sizeof head);
    resource_link(&draft, offsetof(CueMedium, data), import->resource);
    append_marks(marking, &draft.bytes);
    ((CueMedium *)draft.bytes.data)->beat = beat_length((const CueMedium *)draft.bytes.data, source);
    if (timed && import->kind == CUE_SONG)
        buffer_append_table(&draft.bytes, offsetof(CueMedium, rows), source->rows, source->row_count,
                            sizeof *source->rows);
    return builder_add(&marking->packer->builder, &draft, path_name(source->path));
}

static bool check_keys(const Node *node, CueMediumKind kind, Error *error) {
    static const char *const kinds[] = {
        [CUE_SAMPLE] = "a sound file", [CUE_SONG] = "a module", [CUE_SCORE] = "a MIDI file"};
    return node->kind != NODE_MAP || schema_check(node, kinds[kind], schema_media[kind], error);
}

bool medium_read(Packer *packer, const Node *node, bool timed, Medium *medium, Error *error) {
    *medium = (Medium){.file = node->kind == NODE_MAP ? node_require(node, "file", error) : node,
                       .fader = CUE_FULL};
    int64_t voices = PACKER_DEFAULT_VOICES;
    if (!medium->file || !schema_integer(node, schema_media[CUE_SCORE], "voices", &voices, error) ||
        !value_constant(node_find(node, "fader"), "fader", UNIT_FADER, &medium->fader, error))
        return false;
    ImportStyle style = {.voices = voices};
    if (!packer_read_style(node, &style, error))
        return false;
    Marking marking = {
        .packer = packer, .node = node, .source = packer_source(packer, medium->file, style, error)};
    bool done = marking.source && check_keys(node, marking.source->import.kind, error) &&
                add_all_marks(&marking, error);
    if (done) {
        medium->resource = store_medium(&marking, timed);
        medium->import = &marking.source->import;
        medium->loops = medium->import->loops || marking.loop_count;
    }
    free(marking.marks);
    return done && (builder_fits(&packer->builder, error) || node_blame(node, error));
}

bool medium_has_label(const Medium *medium, BankId tag) {
    return medium_label((const CueMedium *)medium->resource->bytes.data, tag) != NULL;
}

PackMedium medium_describe(const Medium *medium) {
    const Import *import = medium->import;
    size_t orders = import->kind == CUE_SONG ? import->length / order_length(import) : 0;
    uint16_t *rows = memory_allocate(orders + 1, sizeof *rows);
    memcpy(rows, import->rows, orders * sizeof *rows);
    return (PackMedium){text_copy(medium->file->text), medium->fader, rows, orders};
}
