// Cue sheets on an emulated console: what `gbascope audition` plays and shows, apart from its window.
#pragma once

#include "engine/pack/pack.h"
#include "frontend/load/game.h"
#include "frontend/player/remote.h"
#include "frontend/window/monitor.h"

enum { AUDITION_LOG_LINES = 64, AUDITION_LINE_SIZE = 200, SLIDER_LABEL_SIZE = 80 };
enum { AUDITION_MAX_SLIDERS = 1 + CUE_MAX_POOL + CUE_LOCAL_MAILBOXES + CUE_GLOBAL_MAILBOXES };

typedef struct Slider {
    CueRemoteAction action; // one of the three that set something
    unsigned index;
    char label[SLIDER_LABEL_SIZE];
    const char *unit;
    int32_t least, most, value; // a mailbox may hold a value outside its slider's range
} Slider;

typedef struct Callback {
    double seconds;
    char text[AUDITION_LINE_SIZE];
} Callback;

typedef struct Mailboxes {
    int32_t values[CUE_GLOBAL_MAILBOXES];
    uint64_t set; // a bit for each that the user has set
} Mailboxes;

typedef struct Audition {
    TextList sheets;
    Pack pack;     // the last good one; its faders follow the sliders
    Pack tried;    // holds the files that the last attempt read, if it failed
    Error problem; // why it failed; otherwise empty
    Bytes rom;
    Symbols *symbols;
    Gba *gba; // null until a sheet has packed
    Monitor monitor;
    size_t chosen;             // a cue's index
    Mailboxes globals, locals; // the latter are the chosen cue's
    uint32_t callbacks_read;
    Callback log[AUDITION_LOG_LINES]; // a ring
    uint64_t log_count;
} Audition;

// The sheets are borrowed, and not read yet.
Audition *audition_create(const TextList *sheets);
void audition_destroy(Audition *audition);

// Packs the sheets and starts a new console. The chosen cue, the cues that were playing and the mailboxes
// that the user set carry over. On failure the old console plays on, and `problem` says why.
bool audition_reload(Audition *audition);
// The pack whose `files` are those to watch.
const Pack *audition_inputs(const Audition *audition);
// Runs a frame. Returns its sound, or null.
const int16_t *audition_advance(Audition *audition, size_t *pairs);

// Null without a console or without cues.
const CueRemote *audition_remote(const Audition *audition);
// The latest running call of a cue, or null.
const CueRemoteRun *audition_run(const Audition *audition, size_t cue);

void audition_choose(Audition *audition, size_t cue);
// These two act on the chosen cue.
void audition_play(Audition *audition);
void audition_stop(Audition *audition);
void audition_stop_all(Audition *audition);

// The chosen cue's faders and mailboxes, and then the global mailboxes. Returns their count.
size_t audition_sliders(const Audition *audition, Slider sliders[AUDITION_MAX_SLIDERS]);
// The value is kept to the slider's range, except in a mailbox of the sheet's own.
void audition_slide(Audition *audition, const Slider *slider, int32_t value);
