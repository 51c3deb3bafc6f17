// Telling observers of the CPU's accesses that do not do what the instruction says. While anybody listens,
// the fast loop leaves these to the stepper, except for byte stores to video memory.
#pragma once

#include "emu/console.h"

void odd_access_report(Gba *gba, uint32_t address, unsigned size, uint32_t value, bool write);

// Call it after a read, or before a write.
static inline void odd_access_check(Gba *gba, uint32_t address, unsigned size, uint32_t value, bool write) {
    if ((!bus_is_ram(address) || address & (size - 1)) && HAS_LISTENERS(gba, odd_access))
        odd_access_report(gba, address, size, value, write);
}
