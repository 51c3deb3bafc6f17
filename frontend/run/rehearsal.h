// A run before the real one, without picture, sound or profiler, to see when conditions hold.
#pragma once

#include "frontend/load/game.h"
#include "frontend/run/condition.h"
#include "frontend/run/scenes.h"

#include "emu/probe/debug_output.h"

// A condition that the rehearsal looks out for while `wanted` is set.
typedef struct Lookout {
    Condition condition;
    bool wanted;
    bool seen;  // it has held in this frame
    bool armed; // its breakpoints are set
} Lookout;

typedef struct Rehearsal Rehearsal;

// Gives the keys for `frame`. Past frame 0, the frame before it has just ended, and the lookouts' `seen` and
// the rehearsal's `read_keys` tell what happened in it.
typedef uint16_t RehearsalGuide(void *context, uint32_t frame);

struct Rehearsal {
    // The caller sets these, and zeroes the rest.
    RehearsalGuide *guide;
    void (*sighted)(void *context); // a function has been entered or a line logged; may be null
    void *context;
    Lookout *lookouts;
    size_t lookout_count;
    DebugOutputOptions exit;

    Gba *gba;
    CallStack stack;
    SceneFinder *scenes;
    DebugOutput *output;
    Log log;
    bool read_keys;
    LogLine last_line; // its text is empty if there has been none
};

// The rehearsal must not move until it is stopped.
bool rehearsal_start(Rehearsal *rehearsal, const Game *game, Symbols *symbols, Error *error);
// Runs to `time` or the end of the frame, whichever is first. Returns false once the ROM has crashed or ended
// the run; `seen` then tells of the unfinished frame.
bool rehearsal_advance(Rehearsal *rehearsal, uint64_t time);
// "the ROM was in title_update, which first ran in frame 40; ...". The caller frees it.
char *rehearsal_describe_place(const Rehearsal *rehearsal);
void rehearsal_stop(Rehearsal *rehearsal);
