// What would become of a program that seems to be stuck. Each question is answered by running a replay on
// from the present.
#pragma once

#include "emu/probe/program/vitals.h"
#include "emu/probe/verdict/reporter.h"

// How far to look ahead, in frames. Waiting costs the host little, and a wait may be for a song to end.
enum {
    IDLE_OUTLOOK = 120 * 60,
    WORKING_OUTLOOK = 60 * 60,
    BUSY_OUTLOOK = 20 * 60,
    STARVED_OUTLOOK = 5 * 60,
    SHUT_OFF_OUTLOOK = 60
};

// A replay at the present, with its own copy of the vitals and no key held. It may be altered at will.
typedef struct Future {
    Replay replay;
    Vitals vitals;
} Future;

void future_open(Future *future, Reporter *reporter, const Vitals *vitals);
void future_close(Future *future, Reporter *reporter);
// A source of keys that holds half of them and then the other half, neither of which is a soft reset.
uint16_t press_halves(void *context, uint32_t frame);

// Whether an address is the link port's or a sensor's, where something could happen that a replay lacks.
bool is_outside_console(uint32_t address);
// Whether two consoles have the same video registers and memory.
bool same_video_state(Gba *first, Gba *second);

// A set of the instructions that write to the video hardware or start DMA, by a hash of their addresses.
typedef struct Painters {
    uint64_t bits[64];
} Painters;

typedef struct Outlook {
    bool goes_on;         // the resident code comes back to life, or the console crashes
    bool picture_changes; // and not only for a short while, as in a fade that had been started
    Painters painters;
} Outlook;

// How long to look on, and for what.
typedef struct Vigil {
    uint32_t frames;
    bool (*shows_life)(const Vitals *vitals, const Vitals *before);
    bool ends_with_motion;
} Vigil;

// Runs on, pressing every key and every pair and triple of keys in turn.
void outlook_run(Outlook *outlook, Reporter *reporter, const Vitals *vitals, Vigil vigil);
// Whether pressing those keys makes any difference to the picture or the sound.
bool outlook_answers_keys(Reporter *reporter);
// Whether keys would have made any in the seconds before `time`.
bool outlook_answered_keys(Reporter *reporter, uint64_t time);
// Whether the program gets to its present frame loop without any key, and sooner with one, as after an intro.
bool outlook_keys_only_skipped(Reporter *reporter, const Vitals *vitals);
// Whether any of the outlook's painters was not at work in the frames before `time`.
bool outlook_has_new_painter(Reporter *reporter, const Outlook *outlook, uint64_t time);
// Whether the resident code would do anything but wait, if every wait ended and interrupts took no time.
bool outlook_has_work(Reporter *reporter, const Vitals *vitals);
// Whether the call that made frame `index` at `time` goes on for seconds without returning, and either
// reads no keys or shows a still picture that they do not change.
bool outlook_stays_in_call(Reporter *reporter, const Vitals *vitals, uint32_t index, uint64_t time);
// Whether the screen is all of one colour.
bool outlook_is_blank(Reporter *reporter);
// Whether the next few seconds have no sound.
bool outlook_is_silent(Reporter *reporter);
