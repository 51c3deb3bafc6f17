// What would become of a program that seems to be stuck. Each question is answered by running a replay on
// from the present.
#pragma once

#include "emu/probe/program/vitals.h"
#include "emu/probe/verdict/reporter.h"

// A set of the instructions that write to the video hardware or start DMA, by a hash of their addresses.
typedef struct Painters {
    uint64_t bits[64];
} Painters;

typedef struct Outlook {
    bool goes_on;         // the resident code comes back to life, or the console crashes
    bool reads_keys;      // interrupts do
    bool picture_changes; // and not only for a short while, as in a fade that had been started
    Painters painters;
} Outlook;

// Runs on for up to `frames`, pressing every key and every pair and triple of keys in turn.
void outlook_run(Outlook *outlook, Reporter *reporter, const Vitals *vitals, uint32_t frames);
// Whether any of the outlook's painters was not at work in the frames before `time`.
bool outlook_has_new_painter(Reporter *reporter, const Outlook *outlook, uint64_t time);
// Whether the resident code would do anything but wait, if every wait ended and interrupts took no time.
bool outlook_has_work(Reporter *reporter, const Vitals *vitals);
// Whether the call that made frame `index` at `time` goes on for seconds without returning or reading the
// keys.
bool outlook_stays_in_call(Reporter *reporter, const Vitals *vitals, uint32_t index, uint64_t time);
// Whether the screen is all of one colour.
bool outlook_is_blank(Reporter *reporter);
