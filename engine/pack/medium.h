// One entry of a cue's pool: a media file with its beats, bars and markers, from the file and from the sheet.
#pragma once

#include "engine/pack/packer.h"

typedef struct Medium {
    Resource *resource; // a CueMedium
    const Node *file;
    const Import *import;
    int32_t fader;
    bool loops; // it has a loop of its own, or one from the sheet
} Medium;

// `timed` says that a step plays it from or to a time.
bool medium_read(Packer *packer, const Node *node, bool timed, Medium *medium, Error *error);
bool medium_has_label(const Medium *medium, BankId tag);
PackMedium medium_describe(const Medium *medium);
