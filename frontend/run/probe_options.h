// What the user can say about how a run is measured.
#pragma once

#include "base/text.h"

typedef struct ProbeOptions {
    TextList mixers;  // names or addresses
    TextList buffers; // see sound_buffers.h
    uint32_t skip;    // frames left out of figures and findings
    bool skip_given;  // on the command line, where even 0 overrides a budget file
} ProbeOptions;
