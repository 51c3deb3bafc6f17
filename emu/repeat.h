// Skips the turns of a loop that leaves the console as it found it, such as a main loop that only polls the
// keys. spin.h knows the shortest of these loops by their code. The rest may be long, branch, call functions
// and use the stack, so they are known by what they do.
//
// Now and then the stepper runs a little way. If it comes back to an earlier state, with the same registers
// and memory, then every further turn is the same until an event comes or a register that it read changes.
// A turn that observers would hear of is not skipped, so this changes nothing but the speed.
#pragma once

#include "emu/gba.h"

typedef struct Repeat {
    struct Turn *turn; // the one that the stepper is running, or null
    // Looking costs host time, so it is rationed. These two are values of totals.executed.
    int64_t paid_at; // when the looks so far will have been paid for
    int64_t due;     // when the next may begin
    unsigned steps;  // in the last turn that it found, which the next is likely to be again
} Repeat;

// Runs some instructions, and perhaps skips many more. False if it cannot start now.
bool repeat_look(Gba *gba);
// The stepper is about to store, while `turn` is set.
void repeat_note_store(Gba *gba, uint32_t address);
