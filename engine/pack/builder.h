// A bank being put together: resources, which link to one another and are stored once however often they
// are added, and the names that the directory will give them.
#pragma once

#include "base/set.h"
#include "engine/pack/buffer.h"
#include "engine/pack/pack.h"

typedef struct Resource Resource;

typedef struct ResourceLink {
    size_t field; // the offset of an SndLink
    Resource *target;
} ResourceLink;

struct Resource {
    PackPart part;
    Buffer bytes;
    ResourceLink *links;
    size_t link_count;
    // The builder's own.
    char *name;
    const char *comment;
    size_t number;
    size_t offset; // in the file
    size_t visit;
};

typedef struct Name {
    BankKind kind;
    char *text;
    char *comment;
    Resource *resource;
    BankId id;
} Name;

typedef struct Builder {
    Resource **resources;
    size_t resource_count;
    Name **names;
    size_t name_count;
    Set resource_set;
    Set name_set;
    size_t size;
    size_t shared_size;
    size_t visit;
} Builder;

void resource_link(Resource *resource, size_t field, Resource *target);
void resource_free(Resource *resource);

// Takes over the draft, and returns the stored resource that equals it. `name` labels a new one in the file.
Resource *builder_add(Builder *builder, Resource *draft, const char *name);
Resource *builder_add_sample(Builder *builder, const SndSampleSource *source, const char *name);
// The bytes of a resource and of all that it leads to.
size_t builder_weigh(Builder *builder, Resource *resource);

Name *builder_find(const Builder *builder, BankKind kind, const char *text);
// The name must be new. `comment` may be null.
Name *builder_name(Builder *builder, BankKind kind, const char *text, const char *comment,
                   Resource *resource);
BankId builder_tag(Builder *builder, const char *text);

// Fails, with an error that needs a prefix, once the bank has outgrown its limits.
bool builder_fits(const Builder *builder, Error *error);
// The directory, as a draft.
Resource builder_directory(const Builder *builder, SndRate rate, unsigned histories);
void builder_free(Builder *builder);
