// A Flash save chip's command decoder: Panasonic's 64 KB part or Sanyo's 128 KB one.
// Programming and erasing keep the chip busy, and meanwhile it ignores writes and answers every read with its
// status. The times are the typical ones of SST's data sheets, for want of those of these two parts.
#pragma once

#include "emu/clock.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    FLASH_BANK_SIZE = 64 << 10,
    FLASH_COMMAND_ADDRESS = 0x5555,
    FLASH_FIRST_UNLOCK = 0xAA,
    FLASH_RESET = 0xF0,
};

#define FLASH_MICROSECONDS(count) ((uint64_t)GBA_CYCLES_PER_SECOND * (count) / 1000000)

enum {
    FLASH_PROGRAM_CYCLES = FLASH_MICROSECONDS(14),
    FLASH_SECTOR_ERASE_CYCLES = FLASH_MICROSECONDS(18000),
    FLASH_CHIP_ERASE_CYCLES = FLASH_MICROSECONDS(70000),
};

typedef struct Flash {
    uint8_t unlocked; // how many of the two unlock writes have come
    uint8_t command;  // the one that awaits its second part, or 0; while busy, the status's toggle bit
    uint8_t identifying;
    uint8_t bank;
} Flash;

// `memory` holds two banks; only a `large` chip uses the second.
uint8_t flash_read(const Flash *flash, const uint8_t *memory, bool large, uint16_t address);
// What a busy chip answers in place of `data`.
uint8_t flash_status(const Flash *flash, uint8_t data);
// The status's toggle bit flips on each read of a busy chip.
void flash_toggle(Flash *flash);
// Gives the cycles for which the write keeps the chip busy.
uint32_t flash_write(Flash *flash, uint8_t *memory, bool large, uint16_t address, uint8_t value);
