// Plays a route to see whether it shows what a lead says.
#pragma once

#include "frontend/explore/leads.h"

enum { TRIAL_CHECKPOINTS = 24 };

typedef struct Outcome {
    bool shown;
    uint32_t frame;         // in which it showed
    uint32_t first, frames; // the first frame and the length that a route needs to show it
    uint32_t score, value;  // of a peak
    size_t finding;         // its index among the result's findings
    Result *result;         // the caller's to destroy
} Outcome;

// Snapshots along the route that was last accepted, so that a trial replays only what follows its change.
typedef struct Trials {
    Player *player;
    const uint8_t *power_on;
    uint32_t from; // what happens before this frame does not count
    uint32_t spacing;
    uint8_t *checkpoints[TRIAL_CHECKPOINTS]; // number n is at frame (n + 1) * spacing, or soon after
    uint32_t checkpoint_frames[TRIAL_CHECKPOINTS];
    size_t count;
    uint64_t frames; // that all trials have played
} Trials;

void trials_free(Trials *trials);
// With all probes on from power-on, as `profile` would run it, and with its evidence: clips, and the picture
// of the lead's frame. A peak's figures are of its frames alone.
Outcome trial_for_proof(Trials *trials, const Lead *lead, uint16_t picture[GBA_PIXELS]);
// With the probes on only near the end. The route is the accepted one up to frame `changed`.
Outcome trial_of_change(Trials *trials, const Lead *lead, const Route *route, uint32_t changed);
// The frames that such a trial would play.
uint32_t trial_frames(const Trials *trials, const Lead *lead, const Route *route, uint32_t changed);
// The accepted route now differs from frame `changed` on.
void trials_accept(Trials *trials, uint32_t changed);
