// The old text is copied from front to back, and stretches of it are skipped or replaced on the way.
#include "frontend/edit/yaml_rewrite.h"

#include "base/memory.h"
#include "base/set.h"
#include "base/text.h"
#include "frontend/edit/yaml_layout.h"
#include "frontend/edit/yaml_match.h"

#include <stdlib.h>
#include <string.h>

static const char byte_order_mark[] = "\xEF\xBB\xBF";

typedef struct Rewriter {
    YamlText text;
    size_t at; // how much of it has been dealt with
    FILE *out;
    Set anchors;         // the nodes whose anchors have been written
    bool anchor_changed; // so aliases now have other values than were asked for
} Rewriter;

// What surrounds a value.
typedef struct Slot {
    const WrittenEntry *written;
    size_t lead_end;
    YamlPlace place;
    bool flow;
} Slot;

static void copy_to(Rewriter *rewriter, size_t end) {
    if (end > rewriter->at)
        fwrite(rewriter->text.bytes + rewriter->at, 1, end - rewriter->at, rewriter->out);
    rewriter->at = MAX(rewriter->at, end);
}

// Copies what is in front of a range, and skips the range.
static void cut(Rewriter *rewriter, YamlRange range) {
    copy_to(rewriter, range.begin);
    rewriter->at = MAX(rewriter->at, range.end);
}

static void note_anchor(Rewriter *rewriter, const Node *node) {
    if (node->anchor)
        set_put(&rewriter->anchors, (Node *)node, node_compare_anchors);
}

// Notes a value's anchors as written. False if it cannot stay as it is, since an alias in it has lost its
// own.
static bool keep(Rewriter *rewriter, const WrittenEntry *written) {
    const Node *node = written->entry.value;
    if (written->alias)
        return set_find(&rewriter->anchors, node, node_compare_anchors) == node;
    for (size_t i = 0; i < node->written_count; i++)
        if (!keep(rewriter, &node->written[i]))
            return false;
    note_anchor(rewriter, node);
    return true;
}

// What stood on one line stays on one, if it fits.
static void replace(Rewriter *rewriter, Slot slot, const json_t *wanted) {
    const Node *node = slot.written->entry.value;
    bool in_map = slot.written->entry.key,
         was_text = in_map && (node->kind == NODE_SCALAR || slot.written->alias);
    YamlRange range = yaml_range(&rewriter->text, slot.written->value);
    cut(rewriter, (YamlRange){slot.lead_end, range.end});
    fputs(in_map ? ":" : "", rewriter->out);
    if (!slot.place.depth && json_object_size(wanted)) {
        yaml_write_block(rewriter->out, wanted, slot.place);
    } else if (slot.flow || !slot.place.depth ||
               (was_text && slot.place.column + yaml_flow_width(wanted) < YAML_WIDTH)) {
        fputs(in_map || (!slot.flow && slot.place.depth) ? " " : "", rewriter->out);
        yaml_write_flow(rewriter->out, wanted, slot.flow);
    } else {
        yaml_write_after(rewriter->out, wanted, slot.place, !in_map);
    }
}

static void replace_text(Rewriter *rewriter, Slot slot, const char *text) {
    const Node *node = slot.written->entry.value;
    cut(rewriter, yaml_range(&rewriter->text, node->span));
    if (node->anchor)
        fprintf(rewriter->out, "&%s ", node->anchor);
    yaml_write_text(rewriter->out, text, slot.flow);
}

// A line of brackets that grows too long becomes a block, unless it has comments, anchors or aliases to lose.
static bool outgrows_line(const Rewriter *rewriter, Slot slot, const json_t *wanted) {
    YamlRange range = yaml_range(&rewriter->text, slot.written->value);
    size_t width = range.end - range.begin;
    return !slot.flow && strcspn(rewriter->text.bytes + range.begin, "\r\n&*") >= width &&
           slot.place.column + width <= YAML_WIDTH &&
           slot.place.column + yaml_flow_width(wanted) > YAML_WIDTH;
}

// `[a: 1]` holds a map that has no braces, and so no room for a second entry.
static bool can_edit_inside(const Rewriter *rewriter, Slot slot, const json_t *wanted) {
    const Node *node = slot.written->entry.value;
    if (slot.written->alias)
        return false;
    if (node->kind == NODE_SCALAR)
        return json_is_string(wanted) && node->span.begin != node->span.end;
    if (!node->written_count ||
        !(node->kind == NODE_MAP ? json_object_size(wanted) : json_array_size(wanted)))
        return false;
    bool bare = node->kind == NODE_MAP && node->span.begin == node->written[0].key.begin;
    return !node->flow || !(bare || outgrows_line(rewriter, slot, wanted));
}

static void rewrite_value(Rewriter *rewriter, Slot slot, const json_t *wanted);

static void write_new_entry(Rewriter *rewriter, const YamlMatch *match, Slot slot) {
    if (!slot.flow) {
        yaml_write_entry(rewriter->out, match->key, match->value, slot.place);
        return;
    }
    if (match->key) {
        yaml_write_text(rewriter->out, match->key, true);
        fputs(": ", rewriter->out);
    }
    yaml_write_flow(rewriter->out, match->value, true);
}

static void rewrite_entry(Rewriter *rewriter, const YamlMatch *match, YamlChunk chunk, Slot slot) {
    rewriter->at = chunk.begin;
    if (match->key && strcmp(match->key, slot.written->entry.key->text) != 0) {
        cut(rewriter, yaml_range(&rewriter->text, slot.written->key));
        yaml_write_text(rewriter->out, match->key, slot.flow);
    }
    slot.lead_end = chunk.lead_end;
    slot.place.depth++;
    if (match->value)
        rewrite_value(rewriter, slot, match->value);
    copy_to(rewriter, chunk.end);
}

// The entries that are kept take the places that they had among them, in their new order. So the blank lines,
// and the comments that belong to no entry, stay where they were.
static void write_entries(Rewriter *rewriter, const Node *node, const YamlLayout *layout,
                          const YamlMatch *matches, size_t count, Slot slot) {
    bool *kept = memory_allocate(layout->count, sizeof *kept);
    for (size_t i = 0; i < count; i++)
        if (matches[i].old != YAML_NEW)
            kept[matches[i].old] = true;
    size_t first = 0;
    for (size_t i = 0; i < count; i++) {
        if (matches[i].old == YAML_NEW) {
            if (i)
                yaml_write_new_gap(rewriter->out, layout, !slot.place.depth);
            write_new_entry(rewriter, &matches[i], slot);
            continue;
        }
        size_t last = first;
        while (!kept[last])
            last++;
        yaml_write_gap(rewriter->out, layout, first, last, !i);
        first = last + 1;
        slot.written = &node->written[matches[i].old];
        rewrite_entry(rewriter, &matches[i], layout->chunks[matches[i].old], slot);
    }
    yaml_write_last_gaps(rewriter->out, layout, first);
    free(kept);
}

// The comments at the head of the file belong to no entry.
static void rewrite_entries(Rewriter *rewriter, Slot slot, const json_t *wanted) {
    const Node *node = slot.written->entry.value;
    const WrittenEntry *merge = yaml_merge_entry(node);
    YamlLayout layout = yaml_lay_out(&rewriter->text, node, slot.lead_end);
    size_t count;
    YamlMatch *matches = yaml_match(node, wanted, merge && keep(rewriter, merge), &count);
    copy_to(rewriter, layout.chunks[0].begin);
    slot.flow = node->flow;
    slot.place.column = layout.column;
    write_entries(rewriter, node, &layout, matches, count, slot);
    rewriter->at = layout.chunks[layout.count - 1].end;
    free(matches);
    free(layout.chunks);
}

static void rewrite_value(Rewriter *rewriter, Slot slot, const json_t *wanted) {
    const Node *node = slot.written->entry.value;
    bool same = yaml_equals(node, wanted);
    if (same && keep(rewriter, slot.written))
        return;
    if (!can_edit_inside(rewriter, slot, wanted)) {
        replace(rewriter, slot, wanted);
        return;
    }
    if (node->kind == NODE_SCALAR)
        replace_text(rewriter, slot, json_string_value(wanted));
    else
        rewrite_entries(rewriter, slot, wanted);
    rewriter->anchor_changed |= node->anchor && !same;
    note_anchor(rewriter, node);
}

static bool reads_back(const char *name, const char *text, const json_t *wanted, Error *error) {
    Document *document = document_parse(name, (const uint8_t *)text, strlen(text), error);
    bool right = document && (!wanted || yaml_equals(document_root(document), wanted));
    document_free(document);
    if (!right && strlen(text) <= DOCUMENT_MAX_SIZE)
        error_format(error, "%s: this part is written in a way that the editor cannot change safely", name);
    return right;
}

char *yaml_rewrite(const char *name, const char *text, const json_t *wanted, Error *error) {
    Document *document = document_parse(name, (const uint8_t *)text, strlen(text), error);
    if (!document)
        return NULL;
    size_t mark = strncmp(text, byte_order_mark, strlen(byte_order_mark)) ? 0 : strlen(byte_order_mark);
    TextBuilder result;
    Rewriter rewriter = {.text = yaml_text_open(text + mark), .out = text_begin(&result)};
    const Node *root = document_root(document);
    WrittenEntry whole = {.entry.value = root, .value = root->span};
    fwrite(text, 1, mark, rewriter.out);
    rewrite_value(
        &rewriter,
        (Slot){&whole, yaml_range(&rewriter.text, root->span).begin, {rewriter.text.newline, 0, 0}, false},
        wanted);
    copy_to(&rewriter, strlen(text + mark));
    char *rewritten = text_end(&result);
    set_free(&rewriter.anchors, node_compare_anchors, NULL);
    yaml_text_close(&rewriter.text);
    document_free(document);
    if (reads_back(name, rewritten, rewriter.anchor_changed ? NULL : wanted, error))
        return rewritten;
    free(rewritten);
    return NULL;
}
