#include "base/document.h"
#include "base/set.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

// A node, with what it amounts to once its aliases are expanded.
typedef struct OwnedNode {
    Node node;
    struct OwnedNode *older;
    size_t nodes, bytes;
    unsigned height;
} OwnedNode;

struct Document {
    char *name;
    const Node *root;
    OwnedNode *newest;
};

typedef struct Reader {
    Document *document;
    const char *text;
    yaml_parser_t parser;
    yaml_event_t event;
    Set anchors;
    size_t aliases, nodes, bytes;
    Error *error;
} Reader;

static bool fail(Reader *reader, size_t line, const char *problem) {
    return error_set(reader->error, "%s:%zu: %s", reader->document->name, line, problem);
}

static size_t event_line(const Reader *reader) {
    return reader->event.start_mark.line + 1;
}

static NodeSpan event_span(const Reader *reader) {
    return (NodeSpan){reader->event.start_mark.index, reader->event.end_mark.index};
}

static size_t line_at(const char *text, size_t offset) {
    size_t line = 1;
    for (size_t i = 0; i < offset && text[i]; i++)
        line += text[i] == '\n';
    return line;
}

// The first character on a line that is no space.
static char line_opening(const char *text, size_t line) {
    for (; line > 1 && text; line--)
        if ((text = strchr(text, '\n')))
            text++;
    return text ? text[strspn(text, " ")] : '\0';
}

static bool fail_to_parse(Reader *reader) {
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error == YAML_READER_ERROR)
        return fail(reader, line_at(reader->text, parser->problem_offset), "this " TEXT_NOT_UTF8);
    size_t line = parser->problem_mark.line + 1;
    if (line_opening(reader->text, line) == '`')
        return fail(reader, line, "this line is a code fence from Markdown; remove it");
    if (line_opening(reader->text, line) == '\t')
        return fail(reader, line, "YAML is indented with spaces, and this line has a tab");
    const char *problem = parser->problem ? parser->problem : "out of memory";
    if (!parser->context)
        return fail(reader, line, problem);
    return error_set(reader->error, "%s:%zu: %s %s from line %zu", reader->document->name, line, problem,
                     parser->context, parser->context_mark.line + 1);
}

static bool advance(Reader *reader) {
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || fail_to_parse(reader);
}

static bool fail_past_limit(Reader *reader, const char *what, int limit) {
    return error_set(reader->error, "%s:%zu: is over the limit of %d %s", reader->document->name,
                     event_line(reader), limit, what);
}

static bool account(Reader *reader, const OwnedNode *node, unsigned depth) {
    reader->nodes += node->nodes;
    reader->bytes += node->bytes;
    if (depth + node->height > DOCUMENT_MAX_DEPTH)
        return fail_past_limit(reader, "levels of nesting", DOCUMENT_MAX_DEPTH);
    if (reader->nodes > DOCUMENT_MAX_NODES)
        return fail_past_limit(reader, "values, with aliases expanded", DOCUMENT_MAX_NODES);
    if (reader->bytes > DOCUMENT_MAX_EXPANSION)
        return fail_past_limit(reader, "bytes, with aliases expanded", DOCUMENT_MAX_EXPANSION);
    return reader->aliases <= DOCUMENT_MAX_ALIASES ||
           fail_past_limit(reader, "aliases", DOCUMENT_MAX_ALIASES);
}

int node_compare_anchors(const void *a, const void *b) {
    return strcmp(((const Node *)a)->anchor, ((const Node *)b)->anchor);
}

static int compare_keys(const void *a, const void *b) {
    return strcmp(((const Node *)a)->text, ((const Node *)b)->text);
}

static OwnedNode *read_alias(Reader *reader, unsigned depth) {
    Node wanted = {.anchor = (const char *)reader->event.data.alias.anchor};
    OwnedNode *found = set_find(&reader->anchors, &wanted, node_compare_anchors);
    reader->aliases++;
    if (found)
        return account(reader, found, depth) ? found : NULL;
    error_format(reader->error, "%s:%zu: no anchor '&%s' is complete before this alias",
                 reader->document->name, event_line(reader), wanted.anchor);
    return NULL;
}

static OwnedNode *begin_node(Reader *reader) {
    const yaml_event_t *event = &reader->event;
    OwnedNode *owned = memory_allocate(1, sizeof *owned);
    *owned = (OwnedNode){.node = {.file = reader->document->name, .line = event_line(reader), .text = ""},
                         .older = reader->document->newest,
                         .nodes = 1};
    reader->document->newest = owned;
    owned->node.span = event_span(reader);
    if (event->type == YAML_SCALAR_EVENT) {
        owned->node.text = text_copy((const char *)event->data.scalar.value);
        owned->bytes = event->data.scalar.length;
        owned->node.anchor = text_copy((const char *)event->data.scalar.anchor);
        return owned;
    }
    bool map = event->type == YAML_MAPPING_START_EVENT;
    owned->node.kind = map ? NODE_MAP : NODE_LIST;
    owned->height = 1;
    owned->node.flow = map ? event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                           : event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    owned->node.anchor =
        text_copy((const char *)(map ? event->data.mapping_start.anchor : event->data.sequence_start.anchor));
    return owned;
}

// False if an equal key has been seen. An alias can give the same node again, so that is asked first.
static bool remember_key(Set *seen, const Node *key) {
    return !set_find(seen, key, compare_keys) && set_add(seen, (Node *)key, compare_keys);
}

static bool merge_map(Node *map, const Node *source, Set *seen, Error *error) {
    if (!node_expect(source, NODE_MAP, "<<", error))
        return false;
    for (size_t i = 0; i < source->count; i++)
        if (remember_key(seen, source->entries[i].key))
            *ARRAY_APPEND(map->entries, map->count) = source->entries[i];
    return true;
}

static bool merge(Node *map, const Node *sources, Set *seen, Error *error) {
    if (sources->kind != NODE_LIST)
        return merge_map(map, sources, seen, error);
    for (size_t i = 0; i < sources->count; i++)
        if (!merge_map(map, sources->entries[i].value, seen, error))
            return false;
    return true;
}

static bool resolve_keys(Node *map, Set *seen, Error *error) {
    const Node *sources = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < map->count; i++) {
        NodeEntry entry = map->entries[i];
        if (entry.key->kind != NODE_SCALAR)
            return node_error(entry.key, error, "a key must be plain text");
        if (!remember_key(seen, entry.key))
            return node_error(entry.key, error, "'%s' is given twice", entry.key->text);
        if (!strcmp(entry.key->text, "<<"))
            sources = entry.value;
        else
            map->entries[kept++] = entry;
    }
    map->count = kept;
    return !sources || merge(map, sources, seen, error);
}

static bool finish_map(Node *map, Error *error) {
    Set seen = NULL;
    bool resolved = resolve_keys(map, &seen, error);
    set_free(&seen, compare_keys, NULL);
    return resolved;
}

static OwnedNode *read_node(Reader *reader, unsigned depth);

static const Node *read_child(Reader *reader, OwnedNode *parent, unsigned depth, NodeSpan *span) {
    bool alias = reader->event.type == YAML_ALIAS_EVENT;
    OwnedNode *child = read_node(reader, depth + 1);
    if (!child)
        return NULL;
    *span = alias ? event_span(reader) : child->node.span;
    parent->node.span.end = span->end;
    parent->nodes += child->nodes;
    parent->bytes += child->bytes;
    if (parent->height <= child->height)
        parent->height = child->height + 1;
    return &child->node;
}

static bool read_entries(Reader *reader, OwnedNode *parent, unsigned depth) {
    bool map = parent->node.kind == NODE_MAP;
    while (advance(reader)) {
        if (reader->event.type == (map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT)) {
            NodeSpan bracket = event_span(reader);
            if (bracket.end > bracket.begin)
                parent->node.span.end = bracket.end;
            return !map || finish_map(&parent->node, reader->error);
        }
        WrittenEntry written = {0};
        written.entry.key = map ? read_child(reader, parent, depth, &written.key) : NULL;
        if (map && (!written.entry.key || !advance(reader)))
            return false;
        written.alias = reader->event.type == YAML_ALIAS_EVENT;
        written.entry.value = read_child(reader, parent, depth, &written.value);
        if (!written.entry.value)
            return false;
        *ARRAY_APPEND(parent->node.entries, parent->node.count) = written.entry;
        *ARRAY_APPEND(parent->node.written, parent->node.written_count) = written;
    }
    return false;
}

// YAML would keep them as part of the text.
static bool begins_with_curly_quote(const yaml_event_t *event) {
    static const char *const quotes[] = {"“", "”", "„", "‘", "’", "‚", "«", "»"};
    if (event->type != YAML_SCALAR_EVENT || event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return false;
    for (size_t i = 0; i < COUNT_OF(quotes); i++)
        if (!strncmp((const char *)event->data.scalar.value, quotes[i], strlen(quotes[i])))
            return true;
    return false;
}

// Reads the node that begins with the current event.
static OwnedNode *read_node(Reader *reader, unsigned depth) {
    if (reader->event.type == YAML_ALIAS_EVENT)
        return read_alias(reader, depth);
    OwnedNode *owned = begin_node(reader);
    if (!account(reader, owned, depth))
        return NULL;
    if (strlen(owned->node.text) != owned->bytes) {
        fail(reader, owned->node.line, "text cannot hold a zero character");
        return NULL;
    }
    if (begins_with_curly_quote(&reader->event)) {
        fail(reader, owned->node.line,
             "text begins with a curly quote, and YAML's quotes are straight: \" or '");
        return NULL;
    }
    if (owned->node.kind != NODE_SCALAR && !read_entries(reader, owned, depth))
        return NULL;
    if (owned->node.anchor)
        set_put(&reader->anchors, owned, node_compare_anchors);
    return owned;
}

// Steps over the start of the stream or the end of a document, to what follows it.
static bool advance_to_document(Reader *reader) {
    bool advanced = advance(reader);
    return advanced && advance(reader);
}

static bool read_stream(Reader *reader) {
    if (!advance_to_document(reader))
        return false;
    if (reader->event.type != YAML_DOCUMENT_START_EVENT)
        return error_set(reader->error, "%s: is empty", reader->document->name);
    OwnedNode *root = advance(reader) ? read_node(reader, 0) : NULL;
    if (!root || !advance_to_document(reader))
        return false;
    reader->document->root = &root->node;
    return reader->event.type == YAML_STREAM_END_EVENT ||
           fail(reader, event_line(reader), "a second document begins here; a file holds one");
}

// libyaml compares each tag directive with all before it, and gives no event until it has read them all.
// In UTF-16 a zero byte follows the sign.
static bool check_directives(const char *name, Bytes text, Error *error) {
    size_t count = 0;
    for (const uint8_t *at = text.data; at < text.data + text.size; at++)
        count += *at == '%' && (!memcmp(at + 1, "TAG", 3) || !memcmp(at + 1, "\0T\0", 3));
    return count <= DOCUMENT_MAX_DIRECTIVES ||
           error_set(error, "%s: is over the limit of %d %%TAG directives", name, DOCUMENT_MAX_DIRECTIVES);
}

// Text copied from a web page has no-break spaces where YAML needs plain ones. Those inside a value stay.
static void replace_no_break_spaces(Bytes *text) {
    uint8_t *to = text->data;
    for (const uint8_t *from = to; from < text->data + text->size; from++) {
        bool separates = from[0] == 0xC2 && from[1] == 0xA0 &&
                         (to == text->data || (to[-1] && strchr(" \r\n:-,", to[-1])));
        *to++ = separates ? ' ' : *from;
        from += separates;
    }
    *to = '\0';
    text->size = to - text->data;
}

static Document *parse_text(const char *name, Bytes text, Error *error) {
    Document *document = memory_allocate(1, sizeof *document);
    document->name = text_copy(name);
    Reader reader = {.document = document, .text = (const char *)text.data, .error = error};
    memory_check(yaml_parser_initialize(&reader.parser) ? &reader : NULL);
    yaml_parser_set_input_string(&reader.parser, text.data, text.size);
    bool parsed = read_stream(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    set_free(&reader.anchors, node_compare_anchors, NULL);
    if (parsed)
        return document;
    document_free(document);
    return NULL;
}

Document *document_parse(const char *name, const uint8_t *data, size_t size, Error *error) {
    if (size > DOCUMENT_MAX_SIZE) {
        error_over_limit(error, name, DOCUMENT_MAX_SIZE);
        return NULL;
    }
    Bytes text = bytes_copy(data, size);
    replace_no_break_spaces(&text);
    Document *document = check_directives(name, text, error) ? parse_text(name, text, error) : NULL;
    bytes_free(&text);
    return document;
}

Document *document_load(const char *path, Error *error) {
    Bytes bytes;
    if (!file_read(path, DOCUMENT_MAX_SIZE, &bytes, error))
        return NULL;
    Document *document = document_parse(path, bytes.data, bytes.size, error);
    bytes_free(&bytes);
    return document;
}

void document_free(Document *document) {
    if (!document)
        return;
    for (OwnedNode *owned = document->newest, *older; owned; owned = older) {
        older = owned->older;
        if (owned->node.kind == NODE_SCALAR)
            free((char *)owned->node.text);
        free(owned->node.entries);
        free(owned->node.written);
        free((char *)owned->node.anchor);
        free(owned);
    }
    free(document->name);
    free(document);
}

const Node *document_root(const Document *document) {
    return document->root;
}
