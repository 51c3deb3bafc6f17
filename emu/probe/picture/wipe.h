// A wipe paints the screen a little at a time, over so many frames that the eye follows it. Each of those
// frames is half painted on purpose. What tells it from drawing under the beam is that it paints each place
// once, while nothing else moves. A tear that may be part of one is held until that is known.
#pragma once

#include "emu/probe/picture/proof.h"

// A wipe lasts this many frames or more, and pauses for no more than WIPE_PAUSE.
enum { WIPE_FRAMES = 10, WIPE_PAUSE = 2 };

typedef struct Wipe {
    uint32_t frames; // since the painting began, or 0 if there is none
    uint32_t paused; // since it last painted
    uint32_t passes; // the wipes that have followed each other without a pause
    uint16_t stamp;  // of this painting
    uint16_t *marks; // for each byte of VRAM, the stamp of the last painting to change it; or null
    unsigned held_count;
    HeldProof held[WIPE_FRAMES];
} Wipe;

// Call it for each frame. `tear` is the frame's, or null; this gives false if that is no wipe's, and is the
// caller's to report.
bool wipe_follow(Wipe *wipe, Redraw *redraw, bool has_updates, const Proof *tear);
void wipe_finish(Wipe *wipe, Reporter *reporter);
