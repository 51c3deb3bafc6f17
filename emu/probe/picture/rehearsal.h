// Finds out what an H-blank or V-count handler would have written for a line that it missed or mistook.
//
// The program's own interrupt code is run on a spare CPU, as if that interrupt had just been raised. It reads
// the console's memory, but its stores go to a small overlay and take no time, so the console never notices.
#pragma once

#include "cpu/op.h"
#include "emu/gba.h"

enum { REHEARSAL_WORDS = 96, REHEARSAL_WRITES = 512, REHEARSAL_HINTS = 256, REHEARSAL_OPS = 4096 };

typedef struct RehearsedWord {
    uint32_t address, value;
    bool is_state; // in RAM and not on a stack
} RehearsedWord;

typedef struct RehearsedOp {
    uint32_t key; // its address and Thumb bit, inverted so that no instruction has 0
    uint32_t opcode;
    const uint8_t *code; // where the console holds the opcode
    CpuOp op;
} RehearsedOp;

typedef struct Rehearsal {
    RehearsedWord words[REHEARSAL_WORDS];
    unsigned word_count;
    uint8_t hints[REHEARSAL_HINTS]; // by a hash of the address: where in `words` it last was, plus 1, or 0
    GbaAccess writes[REHEARSAL_WRITES]; // to video state, by the last run
    unsigned write_count;
    unsigned instructions;          // that it took
    RehearsedOp ops[REHEARSAL_OPS]; // decoded instructions, by their address
} Rehearsal;

// Runs the interrupt in the H-blank of `line`. False if it waited, got lost or wrote too much.
// What it leaves in RAM stays in the overlay for the next run, as a handler that counts lines needs.
bool rehearsal_run(Rehearsal *rehearsal, Gba *gba, IrqSource source, unsigned line);

// Whether any run so far has left RAM otherwise than the console has it.
static inline bool rehearsal_has_state(const Rehearsal *rehearsal) {
    return rehearsal->word_count;
}

static inline void rehearsal_forget(Rehearsal *rehearsal) {
    rehearsal->word_count = 0;
}
