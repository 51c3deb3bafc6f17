// Odd accesses that programs make on purpose, told by the code around them. The instruction in question is
// the one that is running.
#pragma once

#include "emu/probe/verdict/reporter.h"

// A misaligned load whose rotation is wanted, or makes no difference.
bool idiom_rotates_on_purpose(const Reporter *reporter, const GbaAccess *access);
// A load that only passes time, as after starting DMA.
bool idiom_is_dummy_read(Gba *gba);
// A write to the cartridge that is meant for a device in it, or looks for one: the clock and other GPIO,
// EEPROM, the AGBPrint buffer, a flash cart's registers, or a flash chip's commands.
bool idiom_talks_to_cartridge(const Reporter *reporter, const GbaAccess *access);
