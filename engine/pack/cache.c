#include "engine/pack/cache.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>

// Old versions of files pile up, so past this size it starts afresh.
enum { MOST_KEPT = 4 * PACK_MAX_BANK_SIZE };

typedef struct Kept {
    Source source;
    SndRate rate;
    uint64_t mark;
} Kept;

struct PackCache {
    Builder builder;
    Set kept;
};

static int compare_kept(const void *left, const void *right) {
    const Kept *a = left, *b = right;
    if (a->mark != b->mark)
        return COMPARE(a->mark, b->mark);
    return a->rate != b->rate ? COMPARE(a->rate, b->rate) : source_compare(&a->source, &b->source);
}

static void destroy_kept(void *item) {
    source_free(&((Kept *)item)->source);
    free(item);
}

static void empty(PackCache *cache) {
    set_free(&cache->kept, compare_kept, destroy_kept);
    builder_free(&cache->builder);
}

PackCache *pack_cache_create(void) {
    return memory_allocate(1, sizeof(PackCache));
}

void pack_cache_destroy(PackCache *cache) {
    empty(cache);
    free(cache);
}

static Resource *copy_resource(Builder *builder, const Resource *resource) {
    Resource draft = {.part = resource->part};
    buffer_append(&draft.bytes, resource->bytes.data, resource->bytes.size);
    for (size_t i = 0; i < resource->link_count; i++)
        resource_link(&draft, resource->links[i].field, copy_resource(builder, resource->links[i].target));
    return builder_add(builder, &draft, resource->name);
}

static void *copy_array(const void *items, size_t size) {
    return items ? bytes_copy(items, size).data : NULL;
}

static void copy_contents(Source *to, const Source *from, Builder *builder) {
    const Import *import = &from->import;
    to->import = *import;
    to->import.resource = copy_resource(builder, import->resource);
    to->import.signals = copy_array(import->signals, import->length * sizeof *import->signals);
    to->import.marks = NULL;
    to->import.mark_count = 0;
    for (size_t i = 0; i < import->mark_count; i++)
        import_add_mark(&to->import, import->marks[i].position, import->marks[i].boundaries,
                        text_copy(import->marks[i].text));
    to->rows = copy_array(from->rows, from->row_count * sizeof *from->rows);
    to->row_count = from->row_count;
}

bool cache_fetch(PackCache *cache, SndRate rate, Source *source, Builder *builder) {
    const Kept *kept = set_find(&cache->kept, &(Kept){*source, rate, file_mark(source->path)}, compare_kept);
    if (kept)
        copy_contents(source, &kept->source, builder);
    return kept != NULL;
}

void cache_keep(PackCache *cache, SndRate rate, const Source *source, uint64_t mark) {
    if (cache->builder.size > MOST_KEPT)
        empty(cache);
    Kept *kept = memory_allocate(1, sizeof *kept);
    *kept = (Kept){{.path = text_copy(source->path), .style = source->style}, rate, mark};
    copy_contents(&kept->source, source, &cache->builder);
    if (set_add(&cache->kept, kept, compare_kept) != kept)
        destroy_kept(kept);
}
