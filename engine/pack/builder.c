#include "engine/pack/builder.h"

#include "base/memory.h"
#include "base/text.h"
#include "engine/pack/punctuation.h"

#include <stdlib.h>
#include <string.h>

// More than a node's header or a directory entry can take, names and comments apart.
enum { OVERHEAD = 128 };

// Until the file is laid out a link holds its target's number, so equal bytes mean equal resources.
void resource_link(Resource *resource, size_t field, Resource *target) {
    *ARRAY_APPEND(resource->links, resource->link_count) = (ResourceLink){field, target};
    SndLink number = (SndLink)target->number + 1;
    memcpy(resource->bytes.data + field, &number, sizeof number);
}

void resource_free(Resource *resource) {
    buffer_free(&resource->bytes);
    free(resource->links);
    free(resource->name);
    *resource = (Resource){0};
}

static void destroy_resource(void *resource) {
    resource_free(resource);
    free(resource);
}

static int compare_resources(const void *left, const void *right) {
    const Resource *a = left, *b = right;
    if (a->part != b->part)
        return COMPARE(a->part, b->part);
    if (a->bytes.size != b->bytes.size)
        return COMPARE(a->bytes.size, b->bytes.size);
    int order = memcmp(a->bytes.data, b->bytes.data, a->bytes.size);
    // Each cue is a node of its own, with its name and comment.
    return order || a->part != PACK_CUES ? order : strcmp(a->name, b->name);
}

Resource *builder_add(Builder *builder, Resource *draft, const char *name) {
    Resource *resource = memory_allocate(1, sizeof *resource);
    *resource = *draft;
    *draft = (Resource){0};
    resource->name = text_copy(name);
    Resource *stored = set_add(&builder->resource_set, resource, compare_resources);
    if (stored != resource) {
        builder->shared_size += resource->part == PACK_SAMPLES ? resource->bytes.size : 0;
        destroy_resource(resource);
        return stored;
    }
    resource->number = builder->resource_count;
    *ARRAY_APPEND(builder->resources, builder->resource_count) = resource;
    builder->size += resource->bytes.size + strlen(name) + OVERHEAD;
    return resource;
}

Resource *builder_add_sample(Builder *builder, const SndSampleSource *source, const char *name) {
    Resource draft = {.part = PACK_SAMPLES};
    snd_sample_write(buffer_extend(&draft.bytes, snd_sample_size(source)), source);
    return builder_add(builder, &draft, name);
}

static size_t weigh_unvisited(Resource *resource, size_t visit) {
    if (resource->visit == visit)
        return 0;
    resource->visit = visit;
    size_t size = resource->bytes.size;
    for (size_t i = 0; i < resource->link_count; i++)
        size += weigh_unvisited(resource->links[i].target, visit);
    return size;
}

size_t builder_weigh(Builder *builder, Resource *resource) {
    return weigh_unvisited(resource, ++builder->visit);
}

static int compare_names(const void *left, const void *right) {
    const Name *a = left, *b = right;
    return a->kind != b->kind ? COMPARE(a->kind, b->kind) : strcmp(a->text, b->text);
}

Name *builder_find(const Builder *builder, BankKind kind, const char *text) {
    return set_find(&builder->name_set, &(Name){.kind = kind, .text = (char *)text}, compare_names);
}

Name *builder_name(Builder *builder, BankKind kind, const char *text, const char *comment,
                   Resource *resource) {
    Name *name = memory_allocate(1, sizeof *name);
    *name =
        (Name){kind, text_copy(text), punctuation_straighten(comment), resource, (BankId)builder->name_count};
    set_add(&builder->name_set, name, compare_names);
    *ARRAY_APPEND(builder->names, builder->name_count) = name;
    builder->size += OVERHEAD + (comment ? 2 * strlen(comment) : 0);
    if (comment && !resource->comment)
        resource->comment = name->comment;
    return name;
}

BankId builder_tag(Builder *builder, const char *text) {
    const Name *name = builder_find(builder, BANK_TAG, text);
    return (name ? name : builder_name(builder, BANK_TAG, text, NULL, NULL))->id;
}

bool builder_fits(const Builder *builder, Error *error) {
    if (builder->size > PACK_MAX_BANK_SIZE)
        return error_set(error, "takes the bank over its limit of %d MB", PACK_MAX_BANK_SIZE >> 20);
    if (builder->name_count > BANK_MAX_ENTRIES)
        return error_set(error, "takes the bank over its limit of %d names", BANK_MAX_ENTRIES);
    return true;
}

static void append_text(Buffer *buffer, size_t field, const char *text) {
    if (text)
        buffer_link(buffer, field, buffer_append(buffer, text, strlen(text) + 1));
}

// Returns the offset of the entries. Each chain of the hash table runs forwards, so that none can be a ring.
static size_t append_tables(const Builder *builder, Buffer *buffer) {
    size_t bucket_count = 1;
    while (bucket_count < builder->name_count)
        bucket_count *= 2;
    BankId *buckets = memory_allocate(bucket_count, sizeof *buckets);
    BankEntry *entries = memory_allocate(builder->name_count + 1, sizeof *entries);
    for (size_t i = 0; i < bucket_count; i++)
        buckets[i] = BANK_NONE;
    for (size_t id = builder->name_count; id--;) {
        BankId *bucket = &buckets[bank_hash(builder->names[id]->text) & (bucket_count - 1)];
        entries[id] = (BankEntry){.kind = builder->names[id]->kind, .next = *bucket};
        *bucket = id;
    }
    buffer_append_table(buffer, offsetof(Bank, buckets), buckets, bucket_count, sizeof *buckets);
    size_t offset =
        buffer_append_table(buffer, offsetof(Bank, entries), entries, builder->name_count, sizeof *entries);
    free(buckets);
    free(entries);
    return offset;
}

Resource builder_directory(const Builder *builder, SndRate rate, unsigned histories) {
    Resource directory = {.name = text_copy("directory")};
    Bank head = {.version = BANK_VERSION, .rate = rate, .histories = histories};
    memcpy(head.magic, BANK_MAGIC, sizeof head.magic);
    buffer_append(&directory.bytes, &head, sizeof head);
    size_t entry = append_tables(builder, &directory.bytes);
    for (size_t id = 0; id < builder->name_count; id++, entry += sizeof(BankEntry)) {
        const Name *name = builder->names[id];
        append_text(&directory.bytes, entry + offsetof(BankEntry, name), name->text);
        append_text(&directory.bytes, entry + offsetof(BankEntry, comment), name->comment);
        if (name->resource)
            resource_link(&directory, entry + offsetof(BankEntry, item), name->resource);
    }
    return directory;
}

static void destroy_name(void *node) {
    Name *name = node;
    free(name->text);
    free(name->comment);
    free(name);
}

void builder_free(Builder *builder) {
    set_free(&builder->resource_set, compare_resources, destroy_resource);
    set_free(&builder->name_set, compare_names, destroy_name);
    free(builder->resources);
    free(builder->names);
    *builder = (Builder){0};
}
