// Tells from a short trace whether the main program, which V-blank found running, was only polling. This
// sees the loops that the console does not report: those that are long, store, count or call a function.
#pragma once

#include "emu/gba.h"

enum { POLLING_REGISTERS = 15 };

typedef enum PollingVerdict { POLLING_UNDECIDED, POLLING_WORKS, POLLING_WAITS } PollingVerdict;

// What has been seen since V-blank began.
typedef struct Look {
    uint32_t instructions, most_instructions;
    uint32_t address; // of the running one

    // A turn runs from the head until the CPU is back there with the same registers.
    uint32_t head;
    uint32_t registers[POLLING_REGISTERS];
    uint32_t turns;
    uint64_t accesses, accesses_before; // hashes of this turn's and the last one's

    uint32_t poller; // the first instruction that read a register to wait on
    uint32_t polls;  // by it
    bool saw_vblank;
    bool interrupted;
} Look;

typedef struct Polling {
    Look look;
    uint8_t iwram[GBA_IWRAM_SIZE]; // once `interrupted`: as the main program left it
} Polling;

// Call it as V-blank begins.
void polling_begin(Polling *polling);
// An interrupt is about to run, or is running.
void polling_interrupt(Polling *polling, const Gba *gba);
// The main program's next instruction is about to start.
PollingVerdict polling_instruction(Polling *polling, const Gba *gba, uint32_t address);
// An access made outside interrupts.
void polling_access(Polling *polling, const GbaAccess *access);
