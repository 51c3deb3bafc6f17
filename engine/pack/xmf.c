#include "engine/pack/xmf.h"

#include <string.h>

enum { FIELD_NODE_NAME = 1, FIELD_RESOURCE_FORMAT = 3, FIELD_COMMENT = 10 };
enum { VISIBLE_TEXT = 0, VISIBLE_BINARY = 6 };
enum { FORMAT_STANDARD = 0, FORMAT_UNREGISTERED = 3 };
enum { REFERENCE_IN_LINE = 1, WIDE_QUANTITY = 4, SMF_FORMAT_OFFSET = 9 };

typedef struct Metadata {
    const char *name;
    const char *comment;
    uint8_t format[17];
    size_t format_size; // 0 for a folder
} Metadata;

// A GUID, whose last byte tells the parts apart, stands for each format that is ours.
static const uint8_t own_format[] = {0x9B, 0x6A, 0x5C, 0x0E, 0x47, 0xD1, 0x4F, 0x83,
                                     0xA2, 0x19, 0x67, 0x62, 0x61, 0x73, 0x6E, 0x00};

const char *xmf_part_name(PackPart part) {
    static const char *const names[PACK_PARTS] = {
        [PACK_SAMPLES] = "samples", [PACK_SONGS] = "songs",   [PACK_MIDI_FILES] = "MIDI files",
        [PACK_SCORES] = "scores",   [PACK_EVENTS] = "events", [PACK_STATES] = "states",
        [PACK_MEDIA] = "media",     [PACK_CUES] = "cues"};
    return names[part];
}

static void store_quantity(uint8_t *bytes, size_t width, size_t value) {
    for (size_t i = 0; i < width; i++)
        bytes[i] = (value >> 7 * (width - 1 - i) & 0x7F) | (i + 1 < width ? 0x80 : 0);
}

static void append_quantity(Buffer *file, size_t value) {
    size_t width = 1;
    while (value >> 7 * width)
        width++;
    store_quantity(buffer_extend(file, width), width, value);
}

// Room for a quantity that is known only later.
static size_t reserve_quantity(Buffer *file) {
    buffer_extend(file, WIDE_QUANTITY);
    return file->size - WIDE_QUANTITY;
}

static void fill_quantity(Buffer *file, size_t offset, size_t value) {
    store_quantity(file->data + offset, WIDE_QUANTITY, value);
}

static void append_field(Buffer *fields, unsigned field, unsigned encoding, const void *data, size_t size) {
    append_quantity(fields, 0); // a standard field, not a named one
    append_quantity(fields, field);
    append_quantity(fields, 0); // the same in all languages
    append_quantity(fields, size + 1);
    append_quantity(fields, encoding);
    buffer_append(fields, data, size);
}

static void append_metadata(Buffer *file, const Metadata *metadata) {
    Buffer fields = {0};
    append_field(&fields, FIELD_NODE_NAME, VISIBLE_TEXT, metadata->name, strlen(metadata->name));
    if (metadata->format_size)
        append_field(&fields, FIELD_RESOURCE_FORMAT, VISIBLE_BINARY, metadata->format, metadata->format_size);
    if (metadata->comment)
        append_field(&fields, FIELD_COMMENT, VISIBLE_TEXT, metadata->comment, strlen(metadata->comment));
    append_quantity(file, fields.size);
    buffer_append(file, fields.data, fields.size);
    buffer_free(&fields);
}

// Returns the node's offset, for end_node().
static size_t begin_node(Buffer *file, size_t children, const Metadata *metadata) {
    size_t start = reserve_quantity(file);
    append_quantity(file, children);
    size_t header_size = reserve_quantity(file);
    append_metadata(file, metadata);
    append_quantity(file, 0); // no unpackers
    buffer_extend(file, -(file->size + 1) % 4);
    fill_quantity(file, header_size, file->size - start);
    append_quantity(file, REFERENCE_IN_LINE);
    return start;
}

static void end_node(Buffer *file, size_t start) {
    fill_quantity(file, start, file->size - start);
}

static void append_resource(Buffer *file, Resource *resource, unsigned part) {
    Metadata metadata = {.name = resource->name, .comment = resource->comment};
    if (part == PACK_MIDI_FILES) {
        metadata.format[0] = FORMAT_STANDARD;
        metadata.format[1] = resource->bytes.data[SMF_FORMAT_OFFSET];
        metadata.format_size = 2;
    } else {
        metadata.format[0] = FORMAT_UNREGISTERED;
        memcpy(metadata.format + 1, own_format, sizeof own_format);
        metadata.format[sizeof own_format] = part;
        metadata.format_size = 1 + sizeof own_format;
    }
    size_t node = begin_node(file, 0, &metadata);
    resource->offset = buffer_append(file, resource->bytes.data, resource->bytes.size);
    end_node(file, node);
}

static void append_folder(Buffer *file, const Builder *builder, PackPart part, size_t count) {
    size_t node = begin_node(file, count, &(Metadata){.name = xmf_part_name(part)});
    for (size_t i = 0; i < builder->resource_count; i++)
        if (builder->resources[i]->part == part)
            append_resource(file, builder->resources[i], part);
    end_node(file, node);
}

static void append_tree(Buffer *file, const Builder *builder, Resource *directory) {
    size_t counts[PACK_PARTS] = {0}, children = 1;
    for (size_t i = 0; i < builder->resource_count; i++)
        children += counts[builder->resources[i]->part]++ == 0;
    size_t root = begin_node(file, children, &(Metadata){.name = "gbascope sound bank"});
    append_resource(file, directory, PACK_PARTS);
    for (PackPart part = 0; part < PACK_PARTS; part++)
        if (counts[part])
            append_folder(file, builder, part, counts[part]);
    end_node(file, root);
}

static void fill_links(Buffer *file, const Resource *resource) {
    for (size_t i = 0; i < resource->link_count; i++)
        buffer_link(file, resource->offset + resource->links[i].field, resource->links[i].target->offset);
}

Bytes xmf_write(const Builder *builder, Resource *directory) {
    Buffer file = {0};
    buffer_append(&file, "XMF_1.01", 8);
    size_t length = reserve_quantity(&file);
    append_quantity(&file, 0); // no table of languages
    size_t tree_start = reserve_quantity(&file);
    size_t tree_end = reserve_quantity(&file);
    fill_quantity(&file, tree_start, file.size);
    append_tree(&file, builder, directory);
    fill_quantity(&file, tree_end, file.size - 1);
    fill_quantity(&file, length, file.size);
    fill_links(&file, directory);
    for (size_t i = 0; i < builder->resource_count; i++)
        fill_links(&file, builder->resources[i]);
    buffer_extend(&file, BYTES_PADDING);
    return (Bytes){file.data, file.size - BYTES_PADDING};
}
