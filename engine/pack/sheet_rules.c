// A cue's rules: its bus, limits, random ranges, position, curves, and where its transition enters it.
#include "engine/pack/sheet_rules.h"

#include "engine/pack/values.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_DUCK = 30, DEFAULT_ATTACK = 6, DEFAULT_RELEASE = 30, DEFAULT_WIDTH = 120 };

// A cue goes by its own sheet's settings for a bus, if that has any.
static const Node *find_bus(const Packer *packer, const Node *name, Error *error) {
    const char *text;
    if (!value_name(name, "bus", &text, error))
        return NULL;
    const Node *bus = node_find(node_find(packer->root, "buses"), text);
    for (size_t i = 0; !bus && i < packer->root_count; i++)
        bus = node_find(node_find(packer->roots[i], "buses"), text);
    if (!bus)
        node_format_error(name, error, "there is no bus '%s'; name it under 'buses'", text);
    return bus;
}

static bool read_duck(const Packer *packer, const Node *node, const char *own, CueDuck *duck, Error *error) {
    int32_t level = DEFAULT_DUCK;
    *duck = (CueDuck){.attack = DEFAULT_ATTACK, .release = DEFAULT_RELEASE};
    if (node->kind == NODE_MAP && !schema_check(node, "a duck", schema_duck, error))
        return false;
    const Node *name = node->kind == NODE_MAP ? node_find(node, "bus") : node;
    bool done = find_bus(packer, name, error) &&
                value_constant(node_find(node, "to"), "to", UNIT_FADER, &level, error) &&
                value_frames(node_find(node, "attack"), "attack", &duck->attack, error) &&
                value_frames(node_find(node, "release"), "release", &duck->release, error);
    duck->bus = cue_bus_key(name->text);
    duck->level = level;
    return done && (strcmp(name->text, own) != 0 || node_error(name, error, "a bus cannot duck itself"));
}

static bool read_bus(const Packer *packer, const char *name, const Node *bus, Rules *rules, Error *error) {
    const Node *ducks = node_find(bus, "ducks");
    int32_t fader = CUE_FULL;
    bool bare = bus->kind == NODE_SCALAR && !bus->text[0];
    if ((!bare && !schema_check(bus, "a bus", schema_bus, error)) ||
        !value_constant(node_find(bus, "fader"), "fader", UNIT_FADER, &fader, error))
        return false;
    if (value_count(ducks) > CUE_MAX_BUSES)
        return node_error(ducks, error, "a bus can duck at most %d others", CUE_MAX_BUSES);
    rules->head.bus = cue_bus_key(name);
    rules->head.bus_fader = fader;
    for (; rules->duck_count < value_count(ducks); rules->duck_count++)
        if (!read_duck(packer, value_at(ducks, rules->duck_count), name, &rules->ducks[rules->duck_count],
                       error))
            return false;
    return true;
}

bool rules_read_buses(Packer *packer, const Node *section, Error *error) {
    for (size_t i = 0; section && i < section->count; i++) {
        const NodeEntry *entry = &section->entries[i];
        const char *name, *comment;
        if (!value_name(entry->key, "a bus's name", &name, error) ||
            !value_comment(packer, entry->value, &comment, error) ||
            !read_bus(packer, name, entry->value, &(Rules){0}, error))
            return false;
        if (builder_find(&packer->builder, BANK_BUS, name))
            continue;
        if (packer->bus_count++ == CUE_MAX_BUSES)
            return node_error(entry->key, error, "goes over the limit of %d buses", CUE_MAX_BUSES);
        builder_name(&packer->builder, BANK_BUS, name, comment, NULL);
    }
    return true;
}

static bool join_bus(const Packer *packer, const Node *name, Rules *rules, Error *error) {
    const Node *bus = name ? find_bus(packer, name, error) : NULL;
    return !name || (bus && read_bus(packer, name->text, bus, rules, error));
}

static bool read_limits(const Node *cue, CueRules *rules, Error *error) {
    int64_t limit = 0;
    size_t drops = 0;
    bool done = schema_integer(cue, schema_cue, "limit", &limit, error) &&
                schema_choice(cue, schema_cue, "at_limit", &drops, error) &&
                value_frames(node_find(cue, "cooldown"), "cooldown", &rules->cooldown, error);
    rules->limit = limit;
    rules->drops_at_limit = drops;
    return done;
}

static bool read_end(const Node *node, const Field *field, int32_t *value, Error *error) {
    if (field->type == FIELD_LEVEL)
        return value_constant(node, field->key, UNIT_FADER, value, error);
    int64_t number = 0;
    bool done = node_integer(node, field->key, (int64_t)field->min, (int64_t)field->max, &number, error);
    *value = (int32_t)number;
    return done;
}

// A pitch alone goes that far either way, and a level alone is the lowest.
static bool read_range(const Node *cue, const char *key, int32_t range[2], Error *error) {
    const Field *field = schema_field(schema_cue, key);
    const Node *node = node_find(cue, key);
    size_t count = value_count(node);
    if (!node)
        return true;
    if (count < 1 || count > 2)
        return node_error(node, error, "%s must be one value, or the lowest and the highest in brackets",
                          key);
    for (size_t i = 0; i < count; i++)
        if (!read_end(value_at(node, i), field, &range[i], error))
            return false;
    if (count == 1 && field->type != FIELD_LEVEL) {
        range[1] = abs(range[0]);
        range[0] = -range[1];
    }
    return range[0] <= range[1] || node_error(node, error, "in %s the lowest must come first", key);
}

static bool read_ranges(const Node *cue, CueRules *rules, Error *error) {
    int32_t pitch[2] = {0, 0}, volume[2] = {CUE_FULL, CUE_FULL};
    bool done =
        read_range(cue, "random_pitch", pitch, error) && read_range(cue, "random_volume", volume, error);
    for (int i = 0; i < 2; i++) {
        rules->pitch[i] = (int16_t)pitch[i];
        rules->volume[i] = volume[i];
    }
    return done;
}

static bool read_position(const Node *node, CueRules *rules, Error *error) {
    int64_t within = 0, beyond = 0, width = DEFAULT_WIDTH;
    if (!node)
        return true;
    if (!schema_check(node, "a position", schema_position, error) ||
        !schema_integer(node, schema_position, "near", &within, error) ||
        !schema_integer(node, schema_position, "far", &beyond, error) ||
        !schema_integer(node, schema_position, "width", &width, error))
        return false;
    rules->full_within = within;
    rules->silent_beyond = beyond;
    rules->width = width;
    return within < beyond || node_error(node, error, "'far' must be more than 'near'");
}

static bool read_coordinate(const Node *node, const char *what, int16_t *coordinate, Error *error) {
    int32_t value = 0;
    if (!value_constant(node, what, UNIT_NUMBER, &value, error))
        return false;
    *coordinate = (int16_t)value;
    return *coordinate == value ||
           node_error(node, error, "%s must be from %d to %d", what, INT16_MIN, INT16_MAX);
}

static bool read_points(const Node *list, CueCurve *curve, Error *error) {
    if (list->kind != NODE_LIST || list->count < 2 || list->count > CUE_MAX_POINTS)
        return node_error(list, error, "points must be 2 to %d pairs, as in [[0, 0%%], [10, 100%%]]",
                          CUE_MAX_POINTS);
    for (; curve->point_count < list->count; curve->point_count++) {
        const Node *pair = value_at(list, curve->point_count);
        CuePoint *point = &curve->points[curve->point_count];
        if (value_count(pair) != 2)
            return node_error(pair, error, "a point must be an input and an output, as in [10, 100%%]");
        if (!read_coordinate(value_at(pair, 0), "a point's input", &point->input, error) ||
            !read_coordinate(value_at(pair, 1), "a point's output", &point->output, error))
            return false;
        if (curve->point_count && point->input <= point[-1].input)
            return node_error(pair, error, "each point's input must be more than the one before");
    }
    return true;
}

static bool read_channels(const Node *list, CueCurve *curve, Error *error) {
    curve->channels = list ? 0 : UINT32_MAX;
    for (size_t i = 0; i < value_count(list); i++) {
        int32_t channel = 0;
        if (!read_end(value_at(list, i), schema_field(schema_curve, "channels"), &channel, error))
            return false;
        curve->channels |= 1u << (channel - 1);
    }
    return true;
}

static bool read_mailbox(const Packer *packer, const Node *node, const char *what, uint8_t *mailbox,
                         Error *error) {
    const char *text;
    unsigned number = 0;
    if (!node || !node_text(node, what, &text, error))
        return false;
    if (!mailbox_parse(packer->pack, text, &number, error))
        return node_blame(node, error);
    *mailbox = number;
    return true;
}

static bool read_ends(const Packer *packer, const Node *node, CueCurve *curve, Error *error) {
    const Node *from = node_find(node, "from");
    size_t target = 0;
    curve->input = CUE_DISTANCE;
    if ((strcmp(from->text, "distance") != 0 && !read_mailbox(packer, from, "from", &curve->input, error)) ||
        !schema_choice(node, schema_curve, "to", &target, error) ||
        !schema_check_company(node, schema_curve, error))
        return false;
    curve->target = target;
    if (target != CUE_DRIVES_MAILBOX)
        return read_channels(node_find(node, "channels"), curve, error);
    if (!read_mailbox(packer, node_require(node, "mailbox", error), "mailbox", &curve->mailbox, error))
        return false;
    return curve->mailbox >= CUE_LOCAL || node_error(node, error, "a curve can drive only a local mailbox");
}

static bool read_curve(const Packer *packer, const Node *node, CueCurve *curve, Error *error) {
    uint16_t frames = 0;
    if (!schema_check(node, "a curve", schema_curve, error) || !read_ends(packer, node, curve, error) ||
        !read_points(node_find(node, "points"), curve, error) ||
        !value_frames(node_find(node, "glide"), "glide", &frames, error))
        return false;
    uint32_t span = (curve->points[curve->point_count - 1].input - curve->points[0].input) << CUE_GLIDE_BITS;
    curve->glide = frames ? (span + frames - 1) / frames : 0;
    return true;
}

static bool read_curves(const Packer *packer, const Node *list, Rules *rules, Error *error) {
    if (value_count(list) > CUE_MAX_CURVES)
        return node_error(list, error, "a cue can have at most %d curves", CUE_MAX_CURVES);
    for (; rules->curve_count < value_count(list); rules->curve_count++)
        if (!read_curve(packer, value_at(list, rules->curve_count), &rules->curves[rules->curve_count],
                        error))
            return false;
    return true;
}

static bool read_entry(Packer *packer, const Node *transition, CueRules *rules, Error *error) {
    const Node *marker = node_find(transition, "entry_marker");
    size_t entry = marker ? CUE_ENTER_MARKER : CUE_ENTER_START;
    bool match = false;
    bool done = schema_choice(transition, schema_transition, "enter", &entry, error) &&
                value_tag(packer, marker, "entry_marker", &rules->entry_marker, error) &&
                node_boolean(node_find(transition, "match_tempo"), "match_tempo", &match, error);
    rules->entry = entry;
    rules->match_tempo = match;
    return done;
}

static const CueRules no_rules = {.entry_marker = BANK_NONE, .volume = {CUE_FULL, CUE_FULL}};

bool rules_read(Packer *packer, const Node *cue, Rules *rules, Error *error) {
    *rules = (Rules){.head = no_rules};
    return join_bus(packer, node_find(cue, "bus"), rules, error) && read_limits(cue, &rules->head, error) &&
           read_ranges(cue, &rules->head, error) &&
           read_position(node_find(cue, "position"), &rules->head, error) &&
           read_curves(packer, node_find(cue, "curves"), rules, error) &&
           read_entry(packer, node_find(cue, "transition"), &rules->head, error);
}

void rules_append(const Rules *rules, Buffer *cue) {
    if (!rules->curve_count && !memcmp(&rules->head, &no_rules, sizeof no_rules))
        return;
    ((Cue *)cue->data)->has_rules = true;
    size_t head = buffer_append(cue, &rules->head, sizeof rules->head);
    buffer_append_table(cue, head + offsetof(CueRules, ducks), rules->ducks, rules->duck_count,
                        sizeof(CueDuck));
    buffer_append_table(cue, head + offsetof(CueRules, curves), rules->curves, rules->curve_count,
                        sizeof(CueCurve));
}
