// Turns the search's leads into discoveries: shown again from power-on, shortened, and shown once more.
#pragma once

#include "frontend/explore/novelty.h"
#include "frontend/explore/trial.h"

typedef struct Discovery {
    Lead lead;
    Outcome outcome;              // of its route, played in full
    uint16_t picture[GBA_PIXELS]; // of the frame in which it shows
    KeyScript script;             // its route, in the lasting form if the ROM has symbols
    char *scene;                  // for a peak, the function that runs the scene that it is in; may be null
    uint32_t scene_began;
    uint64_t allowance; // the frames that shortening it may take
    bool proved;        // the outcome and the picture are those of its route as it stands
    char *input;        // the script's path, once it has been saved
} Discovery;

// Crashes come first, then findings, then the peaks with play before loading.
typedef struct Discoveries {
    Discovery *list;
    size_t count;
    uint64_t frames; // that were played
} Discoveries;

typedef struct DiscoveryPlan {
    const uint8_t *power_on; // a snapshot
    const Novelty *novelty;
    uint32_t from;   // routes stay as they are up to this frame, and nothing before it counts
    uint64_t frames; // to spend; each lead is proved even if that takes more
    ProofCost cost;
    Progress *progress;
} DiscoveryPlan;

Discoveries discoveries_make(const Leads *leads, const DiscoveryPlan *plan, Player *players,
                             size_t player_count);
// How many times each discovery is played in full after it has been shortened.
unsigned discoveries_last_runs(const Symbols *symbols);
void discoveries_free(Discoveries *discoveries);

// "load", "mixer", "finding" or "crash".
const char *discovery_what(const Discovery *discovery);
// The kind of peak or of finding, or "crash".
const char *discovery_kind(const Discovery *discovery);
// A peak's cycles, a finding's damage or else its count, or the address of a crash.
uint64_t discovery_value(const Discovery *discovery);
// Null unless it is one.
const Finding *discovery_finding(const Discovery *discovery);
