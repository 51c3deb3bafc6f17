// Telling observers of the CPU's accesses that do not do what the instruction says. The fast loop leaves all
// of these to the stepper while anybody listens.
#pragma once

#include "emu/console.h"

void odd_access_report(Gba *gba, uint32_t address, unsigned size, uint32_t value, bool write);

// Call it after a read, or before a write.
static inline void odd_access_check(Gba *gba, uint32_t address, unsigned size, uint32_t value, bool write) {
    if ((!bus_is_ram(address) || address & (size - 1)) && HAS_LISTENERS(gba, odd_access))
        odd_access_report(gba, address, size, value, write);
}
