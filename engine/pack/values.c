#include "engine/pack/values.h"

#include "base/memory.h"
#include "base/text.h"
#include "engine/cue/track.h"
#include "engine/hw/hw.h"
#include "engine/pack/punctuation.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { HIGHEST_KEY = 127, MAX_MAILBOX_NAMES = 256 };

static bool parse_seconds(const char *text, double *seconds) {
    if (text_to_real(text, "ms", seconds)) {
        *seconds /= 1000;
        return true;
    }
    return text_to_real(text, "s", seconds) || (text_to_real(text, "", seconds) && *seconds == 0);
}

static bool parse_percent(const char *text, double *percent) {
    if (text_to_real(text, "dB", percent) || text_to_real(text, "db", percent)) {
        *percent = CUE_FULL * pow(10, *percent / 20);
        return true;
    }
    return text_to_real(text, "%", percent) || (text_to_real(text, "", percent) && *percent == 0);
}

bool value_seconds(const Node *node, const char *what, double *seconds, Error *error) {
    const char *text = NULL;
    if (!node_text(node, what, &text, error))
        return false;
    if (text && !parse_seconds(text, seconds))
        return node_error(node, error, "%s must be a time with its unit, such as 250ms or 1.5s, not '%s'",
                          what, text);
    if (text && (*seconds < 0 || *seconds * 1000 > CUE_MAX_TIME))
        return node_error(node, error, "%s must be from 0 to %ds, not %s", what, CUE_MAX_TIME / 1000, text);
    return true;
}

static bool read_percent(const Node *node, const char *what, double *percent, Error *error) {
    if (!parse_percent(node->text, percent))
        return node_error(node, error, "%s must be a level with its unit, such as 50%% or -6dB, not '%s'",
                          what, node->text);
    if (*percent < 0 || *percent > CUE_FULL)
        return node_error(node, error, "%s must be from 0%% to 100%% (0dB), not %s", what, node->text);
    return true;
}

static bool read_number(const Node *node, const char *what, double *number, Error *error) {
    bool known = text_to_real(node->text, "", number) && *number == round(*number);
    if (!known && parse_seconds(node->text, number))
        *number *= 1000;
    else if (!known && !parse_percent(node->text, number))
        return node_error(node, error, "%s must be a whole number or a $mailbox, not '%s'", what, node->text);
    return fabs(*number) <= INT32_MAX ||
           node_error(node, error, "%s does not fit 32 bits: %s", what, node->text);
}

static bool read_in_unit(const Node *node, const char *what, Unit unit, double *number, Error *error) {
    if (unit == UNIT_NUMBER)
        return read_number(node, what, number, error);
    if (unit == UNIT_FADER)
        return read_percent(node, what, number, error);
    bool flag = false;
    double seconds = 0;
    bool done = unit == UNIT_FLAG ? node_boolean(node, what, &flag, error)
                                  : value_seconds(node, what, &seconds, error);
    *number = unit == UNIT_FLAG ? flag : seconds * 1000;
    return done;
}

bool value_constant(const Node *node, const char *what, Unit unit, int32_t *value, Error *error) {
    const char *text;
    double number;
    if (!node)
        return true;
    if (!node_text(node, what, &text, error) || !read_in_unit(node, what, unit, &number, error))
        return false;
    *value = (int32_t)round(number);
    return true;
}

bool value_operand(const Packer *packer, const Node *node, const char *what, Unit unit, Operand *operand,
                   Error *error) {
    if (!node || node->text[0] != '$')
        return value_constant(node, what, unit, &operand->value, error);
    unsigned mailbox;
    if (!mailbox_parse(packer->pack, node->text, &mailbox, error))
        return node_blame(node, error);
    *operand = (Operand){CUE_FROM_MAILBOX, (int32_t)mailbox};
    return true;
}

bool value_frames(const Node *node, const char *what, uint16_t *frames, Error *error) {
    const double frames_per_second = (double)(1 << 24) / HW_FRAME_CYCLES;
    double seconds = 0;
    if (!node || !value_seconds(node, what, &seconds, error))
        return !node;
    if (seconds * frames_per_second > UINT16_MAX)
        return node_error(node, error, "%s must be at most %.0fs", what,
                          floor(UINT16_MAX / frames_per_second));
    *frames = (uint16_t)fmax(round(seconds * frames_per_second), seconds > 0);
    return true;
}

bool value_volume(const Node *node, uint16_t *volume, Error *error) {
    int32_t percent = CUE_FULL;
    if (!value_constant(node, "fader", UNIT_FADER, &percent, error))
        return false;
    *volume = track_volume_of_percent(percent);
    return true;
}

// Negative if it is no key.
static long parse_key(const char *text) {
    static const int semitones[] = {9, 11, 0, 2, 4, 5, 7};
    int letter = toupper((uint8_t)text[0]) - 'A';
    bool named = letter >= 0 && letter < (int)COUNT_OF(semitones);
    int accidental = named ? (text[1] == '#') - (text[1] == 'b') : 0;
    uint64_t number;
    if (!text_to_number(text + named + (accidental != 0), HIGHEST_KEY, &number))
        return -1;
    return named ? 12 * ((long)number + 1) + semitones[letter] + accidental : (long)number;
}

bool value_key(const Node *node, const char *what, int *key, Error *error) {
    if (!node)
        return true;
    long parsed = parse_key(node->text);
    if (parsed < 0 || parsed > HIGHEST_KEY)
        return node_error(node, error, "%s must be a key from 0 to 127 or a note such as F#4, not '%s'", what,
                          node->text);
    *key = (int)parsed;
    return true;
}

bool value_check_punctuation(const char *name, Error *error) {
    char *typed = punctuation_straighten(name);
    bool same =
        !strcmp(name, typed) ||
        error_set(error, "'%s' has a word processor's quote, dash or space, and a game would ask for '%s'",
                  name, typed);
    free(typed);
    return same;
}

bool value_name(const Node *node, const char *what, const char **name, Error *error) {
    if (!node || !node_text(node, what, name, error))
        return !node;
    if (strlen(*name) > BANK_MAX_NAME)
        return node_error(node, error, "%s is longer than the limit of %d bytes", what, BANK_MAX_NAME);
    for (const char *at = *name; *at; at++)
        if (iscntrl((uint8_t)*at))
            return node_error(node, error, "%s holds a control character", what);
    return value_check_punctuation(*name, error) || node_blame(node, error);
}

bool value_tag(Packer *packer, const Node *node, const char *what, BankId *tag, Error *error) {
    const char *name = NULL;
    if (!value_name(node, what, &name, error))
        return false;
    if (name)
        *tag = builder_tag(&packer->builder, name);
    return true;
}

static const char *namespace_of(const Node *root) {
    const Node *node = node_find(root, "namespace");
    return node ? node->text : "";
}

char *value_qualify(const Packer *packer, const char *name) {
    const char *space = namespace_of(packer->root);
    return text_format("%s%s%s", space, *space ? "." : "", name);
}

static bool is_in_own_namespace(const Packer *packer, const char *name) {
    const char *space = namespace_of(packer->root);
    for (size_t i = 0; *space && i < packer->root_count; i++)
        if (!strcmp(namespace_of(packer->roots[i]), space) &&
            node_find(node_find(packer->roots[i], "cues"), name))
            return true;
    return false;
}

// A name means the cue of the sheet's own namespace if there is one, and otherwise stands as it is.
bool value_cue(Packer *packer, const Node *node, BankId *tag, Error *error) {
    const Node *external = node_find(packer->root, "external");
    if (is_in_own_namespace(packer, node->text)) {
        char *name = value_qualify(packer, node->text);
        Node qualified = value_part(node, name);
        bool done = value_tag(packer, &qualified, "a cue's name", tag, error);
        free(name);
        return done;
    }
    if (!value_tag(packer, node, "a cue's name", tag, error))
        return false;
    for (size_t i = 0; i < value_count(external); i++)
        if (strcmp(value_at(external, i)->text, node->text) == 0)
            return true;
    *ARRAY_APPEND(packer->references, packer->reference_count) = node;
    return true;
}

bool value_comment(const Packer *packer, const Node *owner, const char **comment, Error *error) {
    const Node *node = node_find(owner, "comment");
    if (node && !node_expect(node, NODE_SCALAR, "comment", error))
        return false;
    if (node && strlen(node->text) > BANK_MAX_COMMENT)
        return node_error(node, error, "comment is longer than the limit of %d bytes", BANK_MAX_COMMENT);
    *comment = node && node->text[0] && !packer->options.strip ? node->text : NULL;
    return true;
}

size_t value_count(const Node *node) {
    return !node ? 0 : node->kind == NODE_LIST ? node->count : 1;
}

const Node *value_at(const Node *node, size_t index) {
    return node->kind == NODE_LIST ? node->entries[index].value : node;
}

Node value_part(const Node *node, const char *text) {
    return (Node){.kind = NODE_SCALAR, .file = node->file, .line = node->line, .text = text};
}

const PackMailbox documented_mailboxes[DOCUMENTED_MAILBOXES] = {
    {"volume", 0, true},         {"pan", 1, true},         {"pitch", 2, true},
    {"global_volume", 0, false}, {"global_pan", 1, false}, {"global_pitch", 2, false},
};

static bool find_among(const PackMailbox *mailboxes, size_t count, const char *name, unsigned *mailbox) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(mailboxes[i].name, name) == 0) {
            *mailbox = mailboxes[i].number | (mailboxes[i].local ? CUE_LOCAL : 0);
            return true;
        }
    return false;
}

static bool find_named(const Pack *pack, const char *name, unsigned *mailbox) {
    return find_among(documented_mailboxes, COUNT_OF(documented_mailboxes), name, mailbox) ||
           find_among(pack->mailboxes, pack->mailbox_count, name, mailbox);
}

bool mailbox_parse(const Pack *pack, const char *text, unsigned *mailbox, Error *error) {
    text += text[0] == '$';
    if (find_named(pack, text, mailbox))
        return true;
    bool local = strncasecmp(text, "local", 5) == 0, global = strncasecmp(text, "global", 6) == 0;
    const char *digits = text + (local ? 5 : global ? 6 : 0);
    uint64_t number, count = local ? CUE_LOCAL_MAILBOXES : CUE_GLOBAL_MAILBOXES;
    if (digits == text || !text_to_number(digits + strspn(digits, " "), UINT32_MAX, &number))
        return error_set(error, "'%s' is no mailbox: write global8 or local4, or name it under 'mailboxes'",
                         text);
    if (number >= count)
        return error_set(error, "there is no mailbox '%s': those go from 0 to %d", text, (int)count - 1);
    *mailbox = number | (local ? CUE_LOCAL : 0);
    return true;
}

static bool declare_one(Pack *pack, NodeEntry entry, Error *error) {
    const char *name = "", *text = "";
    unsigned mailbox = 0, earlier = 0;
    if (!value_name(entry.key, "a mailbox's name", &name, error) ||
        !node_text(entry.value, name, &text, error))
        return false;
    if (name[strcspn(name, " $<>=!")])
        return node_error(entry.key, error, "a mailbox's name cannot hold a space or any of $<>=!");
    if (!mailbox_parse(pack, text, &mailbox, error))
        return node_blame(entry.value, error);
    if (mailbox_parse(pack, name, &earlier, &(Error){0}))
        return earlier == mailbox || node_error(entry.key, error, "'%s' already names another mailbox", name);
    if (pack->mailbox_count == MAX_MAILBOX_NAMES)
        return node_error(entry.key, error, "goes over the limit of %d names for mailboxes",
                          MAX_MAILBOX_NAMES);
    *ARRAY_APPEND(pack->mailboxes, pack->mailbox_count) =
        (PackMailbox){text_copy(name), mailbox & ~CUE_LOCAL, mailbox & CUE_LOCAL};
    return true;
}

bool mailbox_declare(Pack *pack, const Node *map, Error *error) {
    if (map && !node_expect(map, NODE_MAP, "mailboxes", error))
        return false;
    for (size_t i = 0; map && i < map->count; i++)
        if (!declare_one(pack, map->entries[i], error))
            return false;
    return true;
}
