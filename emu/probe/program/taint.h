// Follows undefined bits through the CPU's registers, one instruction at a time.
//
// Each register has a mask of its undefined bits. Copying them is harmless, as when a structure is copied
// with its padding, and so is combining them in a way that defines the result, as when a bit field is set or
// masked. They matter only once they decide something.
#pragma once

#include "cpu/op.h"
#include "emu/gba.h"

typedef struct Tainted {
    uint32_t bits;
    uint32_t origin; // the address in RAM that they came from
} Tainted;

typedef struct Taint {
    Tainted registers[CPU_ZERO + 1];
    Tainted flags; // as in CPSR
} Taint;

typedef enum TaintUse { TAINT_UNUSED, TAINT_DECIDES_BRANCH, TAINT_DECIDES_ADDRESS } TaintUse;

typedef struct TaintStep {
    TaintUse use;
    uint32_t origin; // of the bits that are used
    uint16_t stored; // a bit for each register that the instruction will store, lowest first
} TaintStep;

// Call it as `op` is about to run. The registers that it loads become defined, until taint_load() says
// otherwise.
TaintStep taint_step(Taint *taint, Gba *gba, const CpuOp *op);
// The running `op` has read these undefined bits.
void taint_load(Taint *taint, Gba *gba, const CpuOp *op, const GbaAccess *access, Tainted loaded);
bool taint_is_clear(const Taint *taint);
