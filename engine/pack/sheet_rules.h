// Reads the keys of a cue that become its CueRules, and the buses that they refer to.
#pragma once

#include "engine/pack/packer.h"

typedef struct Rules {
    CueRules head;
    CueDuck ducks[CUE_MAX_BUSES];
    CueCurve curves[CUE_MAX_CURVES];
    size_t duck_count, curve_count;
} Rules;

// Checks a sheet's `buses`, which may be null, and names them in the bank.
bool rules_read_buses(Packer *packer, const Node *section, Error *error);
bool rules_read(Packer *packer, const Node *cue, Rules *rules, Error *error);
// Appends them to a buffer that holds only a Cue, unless they ask for nothing.
void rules_append(const Rules *rules, Buffer *cue);
