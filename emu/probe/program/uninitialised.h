// uninitialised_read: RAM that the program never wrote decided a branch, an address or a write to the
// hardware.
//
// The console keeps a mask of the undefined bits of RAM, and tells us when the CPU loads any. From then on
// the program is traced (taint.h) until no register holds such bits any more; a store puts them back into the
// console's mask. Tracing is slow, so each load instruction and the whole run have an allowance of it. What
// is loaded once that is spent counts as defined.
#pragma once

#include "emu/probe/program/culprit.h"
#include "emu/probe/program/taint.h"

enum { UNINITIALISED_LOADS = 512, UNINITIALISED_COPIES = 256, MOST_STORED_WORDS = 16 };

typedef struct UndefinedStore {
    uint32_t address;
    uint8_t size;
    Tainted tainted;
} UndefinedStore;

typedef struct Uninitialised {
    Reporter *reporter;
    Sites sites;
    bool tracing;
    Taint taint;
    uint8_t mode;      // of the CPU at the latest instruction
    uint64_t began;    // the time of that instruction
    uint16_t to_store; // its registers that are still to be stored
    unsigned
        store_count; // its stores of undefined bits, which are put into the mask once they have been made
    UndefinedStore stores[MOST_STORED_WORDS];

    // Allowances are counted in traced instructions.
    int64_t allowance;
    uint32_t spent[UNINITIALISED_LOADS]; // by a hash of the load's place
    uint32_t *payer;                     // the latest load's
    struct {
        uint32_t address, origin;
    } copies[UNINITIALISED_COPIES]; // where undefined words have lately been copied from
} Uninitialised;

// Nothing is found unless the console has yet to run.
void uninitialised_init(Uninitialised *check, Reporter *reporter);
void uninitialised_load(Uninitialised *check, const GbaAccess *access);
// These two are the trace, while `tracing` is set.
void uninitialised_instruction(Uninitialised *check, uint64_t time, uint32_t address, bool thumb);
void uninitialised_access(Uninitialised *check, const GbaAccess *access);
// Whether a burst is about to copy undefined RAM to the hardware. If so, call uninitialised_dma().
bool uninitialised_suspects_dma(const Gba *gba, const GbaDmaBurst *burst);
void uninitialised_dma(Uninitialised *check, const GbaDmaBurst *burst, const Blame *starter);
void uninitialised_frame_end(Uninitialised *check);
void uninitialised_finish(Uninitialised *check);
