#include "frontend/load/keys.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/output.h"
#include "base/text.h"

#include "emu/debug/times.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { TAP_FRAMES = 3, LONGEST_QUOTE = 40 };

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

static void add_edge(Parser *parser, Edge edge) {
    parser->edges = memory_grow(parser->edges, parser->count, sizeof edge);
    parser->edges[parser->count++] = edge;
}

static bool parse_entry(Parser *parser) {
    parser->entry = parser->at;
    uint32_t first = 0;
    if (!parse_frame(parser, &first))
        return false;
    uint32_t last = first + TAP_FRAMES - 1;
    if (accept(parser, '-') && !parse_frame(parser, &last))
        return false;
    if (last < first)
        return fail(parser, "the last frame is before the first");
    if (!accept(parser, ':'))
        return fail_form(parser);
    uint16_t keys = 0;
    do {
        if (!parse_key(parser, &keys))
            return false;
    } while (accept(parser, '+'));
    add_edge(parser, (Edge){first, keys, 1});
    add_edge(parser, (Edge){last + 1, keys, -1});
    return true;
}

static bool parse_entries(Parser *parser) {
    for (skip_blanks(parser); *parser->at; skip_blanks(parser)) {
        char next = *parser->at;
        if (next == '#') {
            parser->at += strcspn(parser->at, "\r\n");
        } else if (strchr(",;\r\n", next)) {
            parser->at++;
            parser->line += next == '\n' || (next == '\r' && *parser->at != '\n');
        } else if (!parse_entry(parser)) {
            return false;
        }
    }
    return true;
}

static int compare_edges(const void *a, const void *b) {
    const Edge *first = a, *second = b;
    return (first->frame > second->frame) - (first->frame < second->frame);
}

static void play_edges(Edge *edges, size_t count, KeyScript *script) {
    if (count)
        qsort(edges, count, sizeof *edges, compare_edges);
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

// Returns 0, or the line of the error.
static size_t parse_text(const char *text, KeyScript *script, Error *error) {
    Parser parser = {.at = text, .line = 1, .error = error};
    bool parsed = parse_entries(&parser);
    if (parsed)
        play_edges(parser.edges, parser.count, script);
    free(parser.edges);
    return parsed ? 0 : parser.line;
}

bool keys_parse(const char *name, const char *text, KeyScript *script, Error *error) {
    *script = (KeyScript){0};
    if (!parse_text(text, script, error))
        return true;
    error_prefix(error, "%s: ", name);
    return false;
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
    if (line)
        error_prefix(error, "%s:%zu: ", name, line);
    return !line;
}

bool keys_load(const char *path, KeyScript *script, Error *error) {
    Bytes bytes;
    bool loaded = file_read(path, KEYS_MAX_SIZE, &bytes, error) &&
                  keys_parse_file(path, bytes.data, bytes.size, script, error);
    bytes_free(&bytes);
    return loaded;
}

void keys_free(KeyScript *script) {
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
    script->changes = memory_grow(script->changes, script->count, sizeof *script->changes);
    script->changes[script->count++] = (KeyChange){frame, held};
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

char *keys_format(const KeyScript *script, uint32_t frames, char separator) {
    TextBuilder text;
    FILE *out = text_begin(&text);
    for (size_t i = 0; i < script->count && script->changes[i].frame < frames; i++) {
        if (!script->changes[i].held)
            continue;
        if (i)
            fputc(separator, out);
        bool ends = i + 1 < script->count && script->changes[i + 1].frame < frames;
        print_entry(out, script->changes[i], ends ? script->changes[i + 1].frame : frames);
    }
    return text_end(&text);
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
