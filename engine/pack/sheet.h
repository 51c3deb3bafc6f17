// Reads a cue sheet's sections into the bank.
#pragma once

#include "engine/pack/packer.h"

enum { SHEET_MAX_INSTRUMENTS = 256, SHEET_MAX_EXTERNAL = 1024, SHEET_MAX_CENTS = 4800 };

// What other inputs depend on, and so is read from all sheets first: mailboxes, the master volume, and the
// rate if it is not 0.
bool sheet_declare(Packer *packer, const Node *root, unsigned *hertz, Error *error);
bool sheet_read(Packer *packer, const Node *root, Error *error);
// Once all sheets are read: whether every cue that they mention exists.
bool sheet_check_references(const Packer *packer, Error *error);

// One entry of `cues`, as a draft. It is also added to the pack's list.
bool sheet_read_cue(Packer *packer, NodeEntry entry, Resource *draft, Error *error);
