#include "frontend/edit/yaml_match.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

// Each item takes an equal one if it can: first one at its own distance from either end, so that an item that
// was put in or taken out is told from its twins. Those that are left have been changed, in order.
static void match_items(const Node *node, YamlMatch *matches, size_t count, bool *taken) {
    size_t front = 0, shorter = MIN(count, node->count);
    for (; front < shorter && yaml_equals(node->entries[front].value, matches[front].value); front++)
        taken[matches[front].old = front] = true;
    for (size_t back = 1; front + back <= shorter &&
                          yaml_equals(node->entries[node->count - back].value, matches[count - back].value);
         back++)
        taken[matches[count - back].old = node->count - back] = true;
    for (int must_equal = 1; must_equal >= 0; must_equal--)
        for (YamlMatch *match = matches + front; match < matches + count; match++)
            for (size_t i = front; match->old == YAML_NEW && i < node->count; i++)
                if (!taken[i] && (!must_equal || yaml_equals(node->entries[i].value, match->value)))
                    taken[match->old = i] = true;
}

static size_t match_list(const Node *node, const json_t *wanted, YamlMatch *matches) {
    size_t count = json_array_size(wanted);
    for (size_t i = 0; i < count; i++)
        matches[i] = (YamlMatch){YAML_NEW, NULL, json_array_get(wanted, i)};
    bool *taken = memory_allocate(node->count + 1, sizeof *taken);
    match_items(node, matches, count, taken);
    free(taken);
    return count;
}

const WrittenEntry *yaml_merge_entry(const Node *node) {
    for (size_t i = 0; node->kind == NODE_MAP && i < node->written_count; i++)
        if (!strcmp(node->written[i].entry.key->text, "<<"))
            return &node->written[i];
    return NULL;
}

// A merge can be overridden, but none of its keys can be taken away.
static bool is_all_wanted(const Node *source, const json_t *wanted) {
    for (size_t i = 0; i < source->count; i++) {
        NodeEntry entry = source->entries[i];
        if (entry.key ? !json_object_get(wanted, entry.key->text) : !is_all_wanted(entry.value, wanted))
            return false;
    }
    return true;
}

// The wanted entries that are neither written in the map nor given by its merge.
static json_t *new_entries(const Node *node, const json_t *wanted, bool merges) {
    json_t *fresh = json_copy((json_t *)wanted);
    for (size_t i = 0; i < node->written_count; i++)
        json_object_del(fresh, node->written[i].entry.key->text);
    for (size_t i = 0; merges && i < node->count; i++)
        if (yaml_equals(node->entries[i].value, json_object_get(fresh, node->entries[i].key->text)))
            json_object_del(fresh, node->entries[i].key->text);
    return fresh;
}

// The key as `wanted` holds it, which outlives any copy.
static YamlMatch match_key(size_t old, const json_t *wanted, const char *key) {
    void *iterator = json_object_iter_at((json_t *)wanted, key);
    return (YamlMatch){old, json_object_iter_key(iterator), json_object_iter_value(iterator)};
}

// When one key goes and one comes with a like value, the entry has been renamed.
static bool is_renamed(const Node *node, const WrittenEntry *gone, const json_t *wanted, json_t *fresh) {
    const json_t *value = json_object_iter_value(json_object_iter(fresh));
    return json_object_size(fresh) == 1 && json_object_size(wanted) == node->count &&
           (yaml_equals(gone->entry.value, value) ||
            (gone->entry.value->kind == NODE_MAP && json_is_object(value)));
}

static size_t match_map(const Node *node, const json_t *wanted, bool can_merge, YamlMatch *matches) {
    const WrittenEntry *merge = yaml_merge_entry(node);
    bool merges = merge && can_merge && is_all_wanted(merge->entry.value, wanted);
    json_t *fresh = new_entries(node, wanted, merges);
    size_t count = 0;
    for (size_t i = 0; i < node->written_count; i++) {
        const WrittenEntry *written = &node->written[i];
        if (written == merge && merges) {
            matches[count++] = (YamlMatch){i, written->entry.key->text, NULL};
        } else if (written != merge && json_object_get(wanted, written->entry.key->text)) {
            matches[count++] = match_key(i, wanted, written->entry.key->text);
        } else if (written != merge && is_renamed(node, written, wanted, fresh)) {
            matches[count++] = match_key(i, wanted, json_object_iter_key(json_object_iter(fresh)));
            json_object_clear(fresh);
        }
    }
    for (void *each = json_object_iter(fresh); each; each = json_object_iter_next(fresh, each))
        matches[count++] = match_key(YAML_NEW, wanted, json_object_iter_key(each));
    json_decref(fresh);
    return count;
}

YamlMatch *yaml_match(const Node *node, const json_t *wanted, bool can_merge, size_t *count) {
    YamlMatch *matches =
        memory_allocate(json_array_size(wanted) + json_object_size(wanted) + 1, sizeof *matches);
    *count = node->kind == NODE_MAP ? match_map(node, wanted, can_merge, matches)
                                    : match_list(node, wanted, matches);
    return matches;
}
