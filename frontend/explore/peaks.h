// The costliest moments of a run, with play kept apart from loading.
//
// A game reads the keys once in each round of its main loop, however many frames that round takes. So the
// frames between two reads are one round, and a run of short rounds is play. A loading screen is one long
// round, or a short one around which the picture cuts or fades to another scene.
#pragma once

#include "emu/probe/session.h"
#include "frontend/explore/scenery.h"

// Each kind's constant, its `what` and `kind` in reports, and its words.
#define PEAK_KINDS(X)                                                   \
    X(PEAK_SCENE, "load", "scene", "The heaviest stretch of play")      \
    X(PEAK_SPIKE, "load", "spike", "The heaviest single frame of play") \
    X(PEAK_LOADING, "load", "loading", "The heaviest load")             \
    X(PEAK_MIXER, "mixer", "mixer", "The most expensive mix")

#define PEAK_CONSTANT(constant, ...) constant,
typedef enum PeakKind { PEAK_KINDS(PEAK_CONSTANT) PEAK_KIND_COUNT } PeakKind;
#undef PEAK_CONSTANT

typedef struct Peak {
    uint32_t score; // the cycles of the round, which may be more than a frame has; 0 if there is no such peak
    uint32_t value; // the cycles of `frame`
    uint32_t frame;
    uint32_t from, until; // the frames that show it to be a peak of its kind
} Peak;

// What happened in a frame.
enum {
    BEAT_READ_IN_MAIN = 1,
    BEAT_READ_IN_INTERRUPT = 2,
    BEAT_READ = BEAT_READ_IN_MAIN | BEAT_READ_IN_INTERRUPT,
    BEAT_CHANGE_OF_SCENE = 4,
};

// Notes in which frames a session's ROM reads the keys, and in which it changes the scene.
typedef struct Pulse {
    Gba *gba;
    const CallStack *stack;
    uint32_t first_frame;
    uint8_t *beats; // for each frame
    uint32_t frames;
    uint8_t reading;
    Scenery scenery;
} Pulse;

// The pulse must not move until it is freed. Without a session, every read counts as the main program's, and
// scenes are not followed.
void pulse_attach(Pulse *pulse, Gba *gba, const Session *session);
void pulse_free(Pulse *pulse);
// How many frames have passed since the keys were last read, or since the pulse was attached.
uint32_t pulse_silence(const Pulse *pulse);

// The peaks that are complete by frame `until`, among those from frame `from` on. `profile` is the session's.
void peaks_find(const Pulse *pulse, const Profile *profile, uint32_t from, uint32_t until,
                Peak peaks[PEAK_KIND_COUNT]);
