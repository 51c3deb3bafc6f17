// A cue sheet's values: faders, times, mailboxes, keys and names. As in document.h, each function succeeds
// on a null node and leaves the result alone.
#pragma once

#include "engine/pack/packer.h"
#include "engine/pack/schema.h"

typedef enum Unit {
    UNIT_NUMBER, // whole, or a fader or time with its unit
    UNIT_FADER,  // 50% or -6dB, as a percentage
    UNIT_TIME,   // 250ms or 1.5s, as milliseconds
    UNIT_FLAG,   // true or false
} Unit;

typedef struct Operand {
    CueSource source;
    int32_t value;
} Operand;

bool value_constant(const Node *node, const char *what, Unit unit, int32_t *value, Error *error);
// A constant, or `$` and a mailbox.
bool value_operand(const Packer *packer, const Node *node, const char *what, Unit unit, Operand *operand,
                   Error *error);
bool value_seconds(const Node *node, const char *what, double *seconds, Error *error);
// A time, as the nearest count of frames.
bool value_frames(const Node *node, const char *what, uint16_t *frames, Error *error);
// A fader, as the engine's volume.
bool value_volume(const Node *node, uint16_t *volume, Error *error);
// A MIDI key, as a number or a name such as F#4; C4 is 60.
bool value_key(const Node *node, const char *what, int *key, Error *error);
bool value_name(const Node *node, const char *what, const char **name, Error *error);
// Fails for a name that looks like one that a programmer would type, and is not.
bool value_check_punctuation(const char *name, Error *error);
// A name, as a tag in the bank.
bool value_tag(Packer *packer, const Node *node, const char *what, BankId *tag, Error *error);
// A name with the namespace of the sheet that is being read, if that has one. The caller frees it.
char *value_qualify(const Packer *packer, const char *name);
// The tag of a cue, which some sheet must define or this one list as external.
bool value_cue(Packer *packer, const Node *node, BankId *tag, Error *error);
// Null if the sheet has none or the bank is to be stripped.
bool value_comment(const Packer *packer, const Node *owner, const char **comment, Error *error);

// A value that may be a list or stand alone. The count of a null node is 0.
size_t value_count(const Node *node);
const Node *value_at(const Node *node, size_t index);
// A node for part of another's text.
Node value_part(const Node *node, const char *text);

enum { DOCUMENTED_MAILBOXES = 6 };

// Those that drive the sound, which every sheet can name.
extern const PackMailbox documented_mailboxes[DOCUMENTED_MAILBOXES];

// `global 8`, `local 4` or a name, with or without `$`, as a bank numbers it. The error needs a prefix.
bool mailbox_parse(const Pack *pack, const char *text, unsigned *mailbox, Error *error);
// Reads a sheet's `mailboxes`.
bool mailbox_declare(Pack *pack, const Node *map, Error *error);
