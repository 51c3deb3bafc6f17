// What the search thinks that it has found. An outing's probes start in the middle of the game, so a lead
// becomes a discovery only once a replay from power-on has shown it again.
#pragma once

#include "frontend/explore/outing.h"

enum {
    LEADS_MAX_FAULTS = 12,
    VERDICT_FRAMES = 30, // that a detector may need after a fault
    // Of a whole route: shortening gets nowhere with fewer, and seldom needs more.
    LEAD_LEAST_TRIALS = 3,
    LEAD_MOST_TRIALS = 100,
};

typedef enum LeadKind {
    LEAD_CRASH,
    LEAD_FINDING, // an error
    LEAD_PEAK,
} LeadKind;

typedef struct Lead {
    LeadKind kind;
    FindingKind finding;
    PeakKind peak;
    uint32_t score, value; // of a peak
    uint32_t frame;        // in which it was seen
    uint32_t first;        // of the frames that show a peak
    uint64_t cause;        // tells faults of one kind apart
    bool suspected;        // a hang that no probe has seen yet
    bool confirmed;        // by a replay from power-on
    Route route;
} Lead;

// All zero is empty.
typedef struct Leads {
    Lead faults[LEADS_MAX_FAULTS];
    size_t fault_count;
    Lead peaks[PEAK_KIND_COUNT]; // those without a score have not been seen
    // Probes that begin in mid-run can misjudge a peak, as when they take other code for the mixer. So the
    // best peak that is clearly lower than the record is kept too, in case the record fails its proof.
    Lead runners_up[PEAK_KIND_COUNT];
} Leads;

// What it takes of the effort to prove a lead as it stands.
typedef struct ProofCost {
    unsigned runs;  // from power-on
    uint32_t given; // the frames of the longest route that the search was given, which cost none
} ProofCost;

uint64_t lead_proof_frames(const Lead *lead, const ProofCost *cost);
uint64_t leads_proof_frames(const Leads *leads, const ProofCost *cost);
// The most that shortening can spend on all of them, or only on the fatal faults that a probe has seen.
uint64_t leads_shortening_frames(const Leads *leads, bool only_fatal);

// A crash, a freeze or a failed assertion.
bool lead_is_fatal(const Lead *lead);
uint64_t lead_cause_of(const Finding *finding);
// Gives the lead the first `frames` frames of a route, which may be its own, in which it shows in `frame`.
void lead_follow(Lead *lead, const Route *route, uint32_t frame, uint32_t frames);

// Notes the faults and records of an outing, from frame `from` on. Gives whether the game is dead at its end.
bool leads_take(Leads *leads, const Outing *outing, uint32_t from);
void leads_free(Leads *leads);
