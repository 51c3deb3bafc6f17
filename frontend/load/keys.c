#include "frontend/load/keys.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/output.h"
#include "base/text.h"

#include "emu/times.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_QUOTE = 40 };

static const char *const key_names[KEYS_COUNT + 1] = {"A",    "B",  "SELECT", "START", "RIGHT",
                                                      "LEFT", "UP", "DOWN",   "R",     "L"};

// The start or the end of an entry.
typedef struct Edge {
    uint32_t frame;
    uint16_t keys;
    int16_t step;
} Edge;

typedef struct Parser {
    const char *at;
    const char *entry;
    size_t line;
    Edge *edges;
    size_t count;
    KeyScript *script;
    Error *error;
} Parser;

static void skip_blanks(Parser *parser) {
    static const char no_break_space[] = "\xC2\xA0";
    for (;;) {
        parser->at += strspn(parser->at, " \t");
        if (strncmp(parser->at, no_break_space, 2) != 0)
            return;
        parser->at += 2;
    }
}

static bool accept(Parser *parser, char wanted) {
    skip_blanks(parser);
    bool found = *parser->at == wanted;
    parser->at += found;
    return found;
}

static bool fail(Parser *parser, const char *problem) {
    size_t length = strcspn(parser->entry, ",;\r\n");
    return error_set(parser->error, "'%.*s': %s", length < LONGEST_QUOTE ? (int)length : LONGEST_QUOTE,
                     parser->entry, problem);
}

static bool fail_form(Parser *parser) {
    return fail(parser, "expected FRAME:KEY or FIRST-LAST:KEY+KEY, such as 60:START or 120-400:RIGHT+A");
}

static bool parse_frame(Parser *parser, uint32_t *frame) {
    skip_blanks(parser);
    if (!isdigit((uint8_t)*parser->at))
        return fail_form(parser);
    char *end;
    unsigned long long number = strtoull(parser->at, &end, 10);
    parser->at = end;
    *frame = number;
    return number <= KEYS_MAX_FRAME || fail(parser, "the frame is over the limit of 1000000000");
}

static bool parse_key(Parser *parser, uint16_t *keys) {
    skip_blanks(parser);
    size_t length = 0;
    while (isalnum((uint8_t)parser->at[length]))
        length++;
    for (unsigned key = 0; key < KEYS_COUNT; key++) {
        if (strlen(key_names[key]) == length && !strncasecmp(parser->at, key_names[key], length)) {
            parser->at += length;
            *keys |= 1 << key;
            return true;
        }
    }
    return fail(parser, "the keys are A, B, L, R, START, SELECT, UP, DOWN, LEFT and RIGHT");
}

static bool parse_keys(Parser *parser, uint16_t *keys) {
    *keys = 0;
    do {
        if (!parse_key(parser, keys))
            return false;
    } while (accept(parser, '+'));
    return true;
}

bool keys_parse_names(const char *text, uint16_t *keys, Error *error) {
    Parser parser = {.at = text, .entry = text, .error = error};
    return parse_keys(&parser, keys) && (!*parser.at || fail(&parser, "join keys with +, as in A+RIGHT"));
}

static bool parse_entry(Parser *parser) {
    uint32_t first = 0;
    if (!parse_frame(parser, &first))
        return false;
    uint32_t last = first + KEYS_TAP_FRAMES - 1;
    if (accept(parser, '-') && !parse_frame(parser, &last))
        return false;
    if (last < first)
        return fail(parser, "the last frame is before the first");
    if (!accept(parser, ':'))
        return fail_form(parser);
    uint16_t keys;
    if (!parse_keys(parser, &keys))
        return false;
    *ARRAY_APPEND(parser->edges, parser->count) = (Edge){first, keys, 1};
    *ARRAY_APPEND(parser->edges, parser->count) = (Edge){last + 1, keys, -1};
    return true;
}

static int compare_edges(const void *a, const void *b) {
    return COMPARE(((const Edge *)a)->frame, ((const Edge *)b)->frame);
}

static void play_edges(Edge *edges, size_t count, KeyScript *script) {
    array_sort(edges, count, sizeof *edges, compare_edges);
    int holders[KEYS_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        uint16_t held = 0;
        for (unsigned key = 0; key < KEYS_COUNT; key++) {
            holders[key] += (edges[i].keys >> key & 1) * edges[i].step;
            held |= (holders[key] > 0) << key;
        }
        keys_record(script, edges[i].frame, held);
    }
}

static KeyStage *last_stage(const KeyScript *script) {
    return script->stage_count ? &script->stages[script->stage_count - 1] : NULL;
}

static void end_stage(Parser *parser) {
    KeyStage *stage = last_stage(parser->script);
    play_edges(parser->edges, parser->count, stage ? &stage->keys : parser->script);
    free(parser->edges);
    parser->edges = NULL;
    parser->count = 0;
}

// The new stage keeps the clock of the one before it.
static bool begin_stage(Parser *parser) {
    KeyScript *script = parser->script;
    bool game_clock = script->stage_count && last_stage(script)->game_clock;
    end_stage(parser);
    ARRAY_APPEND(script->stages, script->stage_count)->game_clock = game_clock;
    return script->stage_count <= KEYS_MAX_STAGES ||
           fail(parser, "the script is over the limit of 1000 waits and changes of clock");
}

static bool accept_word(Parser *parser, const char *word) {
    skip_blanks(parser);
    size_t length = strlen(word);
    bool found = !strncasecmp(parser->at, word, length) && !isalnum((uint8_t)parser->at[length]) &&
                 parser->at[length] != '_';
    parser->at += found ? length : 0;
    return found;
}

static bool begins_item(const char *at) {
    Parser ahead = {.at = at};
    skip_blanks(&ahead);
    size_t digits = strspn(ahead.at, "0123456789- ");
    return strchr("\r\n#", *ahead.at) || (digits && ahead.at[digits] == ':') || accept_word(&ahead, "wait") ||
           accept_word(&ahead, "clock");
}

// A log line's text may hold commas and number signs, so a comma ends a condition only if an entry follows
// it, and a comment needs a space on both sides of its sign.
static bool ends_condition(const char *at) {
    return strchr("\r\n", *at) || (strchr(",;", *at) && begins_item(at + 1)) ||
           (*at == '#' && isblank((uint8_t)at[-1]) && (!at[1] || isspace((uint8_t)at[1])));
}

static bool parse_wait(Parser *parser) {
    skip_blanks(parser);
    const char *start = parser->at;
    bool is_log = accept_word(parser, "log");
    const char *end = parser->at; // leaves out any blanks and separators that trail the condition
    for (skip_blanks(parser); !ends_condition(parser->at) && (is_log || *parser->at != '#');
         skip_blanks(parser))
        if (!strchr(",;", *parser->at++))
            end = parser->at;
    if (end == start)
        return fail(parser, "expected a function, 'log TEXT' or an expression to wait for");
    if (!begin_stage(parser))
        return false;
    last_stage(parser->script)->wait = text_format("%.*s", (int)(end - start), start);
    return true;
}

static bool parse_clock(Parser *parser) {
    bool game = accept_word(parser, "game");
    if (!game && !accept_word(parser, "video"))
        return fail(parser, "expected 'clock game' or 'clock video'");
    if ((parser->count || !parser->script->stage_count) && !begin_stage(parser))
        return false;
    last_stage(parser->script)->game_clock = game;
    return true;
}

static bool parse_item(Parser *parser) {
    parser->entry = parser->at;
    if (accept_word(parser, "wait"))
        return parse_wait(parser);
    return accept_word(parser, "clock") ? parse_clock(parser) : parse_entry(parser);
}

static bool parse_items(Parser *parser) {
    for (skip_blanks(parser); *parser->at; skip_blanks(parser)) {
        char next = *parser->at;
        if (next == '#') {
            parser->at += strcspn(parser->at, "\r\n");
        } else if (strchr(",;\r\n", next)) {
            parser->at++;
            parser->line += next == '\n' || (next == '\r' && *parser->at != '\n');
        } else if (!parse_item(parser)) {
            return false;
        }
    }
    return true;
}

// Returns 0, or the line of the error.
static size_t parse_text(const char *text, KeyScript *script, Error *error) {
    Parser parser = {.at = text, .line = 1, .script = script, .error = error};
    bool parsed = parse_items(&parser);
    end_stage(&parser);
    if (!parsed)
        keys_free(script);
    return parsed ? 0 : parser.line;
}

bool keys_parse(const char *name, const char *text, KeyScript *script, Error *error) {
    *script = (KeyScript){0};
    return !parse_text(text, script, error) || error_prefix(error, "%s: ", name);
}

bool keys_parse_file(const char *name, const uint8_t *data, size_t size, KeyScript *script, Error *error) {
    *script = (KeyScript){0};
    if (!size)
        return error_set(error, "%s: is empty", name);
    char *text = text_decode(data, size);
    if (!text)
        return error_set(error, "%s: " TEXT_NOT_UTF8, name);
    size_t line = parse_text(text, script, error);
    free(text);
    return !line || error_prefix(error, "%s:%zu: ", name, line);
}

bool keys_load(const char *path, KeyScript *script, Error *error) {
    Bytes bytes;
    bool loaded = file_read(path, KEYS_MAX_SIZE, &bytes, error) &&
                  keys_parse_file(path, bytes.data, bytes.size, script, error);
    bytes_free(&bytes);
    return loaded;
}

void keys_free(KeyScript *script) {
    for (size_t i = 0; i < script->stage_count; i++) {
        free(script->stages[i].wait);
        free(script->stages[i].keys.changes);
    }
    free(script->stages);
    free(script->changes);
    *script = (KeyScript){0};
}

static uint64_t change_frame(const void *changes, size_t index) {
    return ((const KeyChange *)changes)[index].frame;
}

uint16_t keys_held(void *script, uint32_t frame) {
    const KeyScript *keys = script;
    size_t past = count_until(keys->changes, keys->count, change_frame, frame);
    return past ? keys->changes[past - 1].held : 0;
}

void keys_record(KeyScript *script, uint32_t frame, uint16_t held) {
    while (script->count && script->changes[script->count - 1].frame >= frame)
        script->count--;
    if (held == (script->count ? script->changes[script->count - 1].held : 0))
        return;
    *ARRAY_APPEND(script->changes, script->count) = (KeyChange){frame, held};
}

// The first frame after `frame` in which the keys change, or UINT32_MAX.
static uint32_t next_change(const KeyScript *script, uint32_t frame) {
    size_t past = count_until(script->changes, script->count, change_frame, frame);
    return past < script->count ? script->changes[past].frame : UINT32_MAX;
}

void keys_overlay(KeyScript *script, uint32_t at, const KeyScript *part, uint32_t from) {
    KeyScript both = {0};
    for (uint32_t frame = 0, next; frame != UINT32_MAX; frame = MIN(next, next_change(script, frame))) {
        uint16_t added = frame < at ? 0 : keys_held((void *)part, frame - at + from);
        keys_record(&both, frame, keys_held(script, frame) | added);
        next = frame < at ? from : next_change(part, frame - at + from);
        next = next == UINT32_MAX ? next : next - from + at;
    }
    free(script->changes);
    script->changes = both.changes;
    script->count = both.count;
}

uint32_t keys_next_press(const KeyScript *script, uint32_t frame) {
    for (size_t i = count_until(script->changes, script->count, change_frame, frame - 1); i < script->count;
         i++)
        if (script->changes[i].held & ~(i ? script->changes[i - 1].held : 0))
            return script->changes[i].frame;
    return 0;
}

static void print_entry(FILE *out, KeyChange change, uint32_t end) {
    fprintf(out, "%u-%u", change.frame, end - 1);
    char joiner = ':';
    for (unsigned key = 0; key < KEYS_COUNT; key++) {
        if (change.held >> key & 1) {
            fprintf(out, "%c%s", joiner, key_names[key]);
            joiner = '+';
        }
    }
}

// Each item ends with the separator.
static void print_entries(FILE *out, const KeyScript *script, uint32_t frames, char separator) {
    for (size_t i = 0; i < script->count && script->changes[i].frame < frames; i++) {
        if (!script->changes[i].held)
            continue;
        bool ends = i + 1 < script->count && script->changes[i + 1].frame < frames;
        print_entry(out, script->changes[i], ends ? script->changes[i + 1].frame : frames);
        fputc(separator, out);
    }
}

char *keys_format(const KeyScript *script, uint32_t frames, char separator) {
    TextBuilder text;
    FILE *out = text_begin(&text);
    print_entries(out, script, frames, separator);
    for (size_t i = 0; i < script->stage_count; i++) {
        const KeyStage *stage = &script->stages[i];
        if (stage->wait)
            fprintf(out, "wait %s%c", stage->wait, separator);
        if (!stage->wait || stage->game_clock != (i && stage[-1].game_clock))
            fprintf(out, "clock %s%c", stage->game_clock ? "game" : "video", separator);
        print_entries(out, &stage->keys, KEYS_MAX_FRAME + 1, separator);
    }
    char *items = text_end(&text);
    items[*items ? strlen(items) - 1 : 0] = '\0';
    return items;
}

bool keys_save(const char *path, const KeyScript *script, uint32_t frames, Error *error) {
    OutputFile output;
    if (!output_open(&output, path, OUTPUT_KEYS, error))
        return false;
    char *text = keys_format(script, frames, '\n');
    fprintf(output.stream, "%s\n", text);
    free(text);
    return output_commit(&output, error);
}
