// What counts as a crash: things after which a console hangs or runs garbage. Each check ends the run with
// a reason, blaming the instruction at the PC.
#pragma once

#include "cpu/op.h"
#include "emu/gba.h"

void faults_check_jump(Gba *gba, uint32_t target, CpuOutcome outcome);
// For the instruction that follows without a jump.
void faults_check_next(Gba *gba, uint32_t address);
void faults_check_swi(Gba *gba, unsigned number);
