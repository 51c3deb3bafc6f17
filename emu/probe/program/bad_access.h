// bad_access: a load, store or DMA transfer that does not do what its source code says. It is an error if a
// store is lost or lands on other bytes, and otherwise a warning.
#pragma once

#include "emu/probe/program/culprit.h"

// A byte store to palette or background memory, which writes both halves of a halfword.
typedef struct ByteStore {
    uint64_t time; // 0 if there is none
    uint32_t address;
    uint8_t value;
    Blame blame;
} ByteStore;

typedef struct BadAccess {
    Reporter *reporter;
    Sites sites;
    ByteStore unpaired; // the latest, which is harmless if the other half gets the same value next
    ByteStore doubling; // the first of `doublings` that went to even addresses and stayed unpaired
    uint32_t doublings;
    bool doubles_on_purpose;
} BadAccess;

void bad_access_odd(BadAccess *bad, const GbaAccess *access, GbaOddity oddity);
// A write to an I/O address past the console's registers.
void bad_access_stray_io(BadAccess *bad, const GbaAccess *access);
// The first burst since `starter` enabled the channel.
void bad_access_dma(BadAccess *bad, const GbaDmaBurst *burst, const Blame *starter);
// Whether bad_access_dma() may have anything to say.
bool bad_access_suspects_dma(Gba *gba, const GbaDmaBurst *burst);
// Gives the verdicts on byte stores that were made before `time`.
void bad_access_settle(BadAccess *bad, uint64_t time);
