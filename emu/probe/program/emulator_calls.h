// Finds BIOS calls that only an emulator answers.
#pragma once

#include "emu/probe/verdict/reporter.h"

void emulator_calls_check(Reporter *reporter, uint64_t time, unsigned swi_number);
