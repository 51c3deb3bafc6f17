// What a cue sheet may hold. These tables are the only list of its keys, choices and ranges: the packer
// checks sheets against them, and the cue editor builds its forms from them. So a key that is added here, and
// read somewhere in the packer, appears in the editor by itself. The steps are in script.c, in the same form.
#pragma once

#include "base/document.h"

// X(NAME, name): each type of value, with the name by which the editor's page knows it.
#define FIELD_TYPES(X)                                                    \
    X(NOTHING, nothing) /* a step that takes no value */                  \
    X(TEXT, text)                                                         \
    X(NAME, name)                                                         \
    X(FLAG, flag)                                                         \
    X(INTEGER, integer)                                                   \
    X(REAL, real)                                                         \
    X(LEVEL, level)                                                       \
    X(TIME, time)                                                         \
    X(CHOICE, choice)                                                     \
    X(KEY, key)     /* of a keyboard */                                   \
    X(SOUND, sound) /* a sound file */                                    \
    X(FILE, file)   /* a media file of any kind */                        \
    X(CUE, cue)                                                           \
    X(BUS, bus)                                                           \
    X(MAILBOX, mailbox)                                                   \
    X(MARKER, marker)                                                     \
    X(PLACE, place) /* a time or a marker */                              \
    X(SPOT, spot)   /* a time, or in a song ORDER:ROW */                  \
    X(COMPARISON, comparison)                                             \
    X(MARKERS, markers)                                                   \
    X(POINTS, points)                                                     \
    X(STEPS, steps)                                                       \
    X(MEDIUM, medium) /* a map with schema_media[] for its file's kind */ \
    X(MAP, map)                                                           \
    X(SECTION, section)     /* maps, each under its name */               \
    X(MAILBOXES, mailboxes) /* mailboxes, each under its name */

#define FIELD_CONSTANT(NAME, name) FIELD_##NAME,
typedef enum FieldType { FIELD_TYPES(FIELD_CONSTANT) } FieldType;
#undef FIELD_CONSTANT

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// A list of fields ends with one that has no key.
typedef struct Field {
    const char *key;
    FieldType type;
    const char *help;
    const char *usual;           // what holds without it, in words or as a value
    const char *example;         // what the editor begins with
    double min, max;             // of a number, if they differ
    const char *const *words;    // the choices, or for another type what may stand in place of its value
    const char *const *meanings; // if the choices need explaining, a few words for each
    const struct Field *fields;  // of a map, or of a section's entries
    unsigned most;               // if not 0, it is a list of up to this many, or one alone
    bool range;                  // it is a lowest and a highest value
    bool mailbox;                // a $mailbox may stand in its place
    bool required;
    bool alone;    // its value may stand for the whole map
    bool advanced; // the editor's basic view leaves it out
    // It goes only with the key `with`, which if `being` is given must have that value; and not with
    // `without`.
    const char *with, *being, *without;
} Field;

extern const Field schema_sheet[], schema_cue[], schema_transition[], schema_curve[], schema_position[],
    schema_bus[], schema_duck[], schema_event[], schema_state[], schema_variant[], schema_instrument[];
// By CueMediumKind.
extern const Field *const schema_media[];

// A map with none but these keys, and with those that are required. `what` names it in the error.
bool schema_check(const Node *map, const char *what, const Field *fields, Error *error);
// Only the keys: for a map whose required values are elsewhere.
bool schema_check_keys(const Node *map, const char *what, const Field *fields, Error *error);
// Whether each key that needs another has it. Call it once their own values have been checked.
bool schema_check_company(const Node *map, const Field *fields, Error *error);

// These read the value of one key of a map, within the field's range or among its words. As in document.h,
// they succeed and leave the result alone if it is not there.

bool schema_integer(const Node *map, const Field *fields, const char *key, int64_t *number, Error *error);
bool schema_real(const Node *map, const Field *fields, const char *key, double *number, Error *error);
bool schema_choice(const Node *map, const Field *fields, const char *key, size_t *index, Error *error);

// The field must exist.
const Field *schema_field(const Field *fields, const char *key);
