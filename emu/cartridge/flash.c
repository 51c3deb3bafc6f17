#include "emu/cartridge/flash.h"

#include <stddef.h>
#include <string.h>

enum {
    SECOND_UNLOCK_ADDRESS = 0x2AAA,
    SECOND_UNLOCK = 0x55,
    SECTOR_SIZE = 4 << 10,

    COMMAND_ERASE_CHIP = 0x10,
    COMMAND_ERASE_SECTOR = 0x30,
    COMMAND_ERASE = 0x80,
    COMMAND_IDENTIFY = 0x90,
    COMMAND_PROGRAM = 0xA0,
    COMMAND_BANK = 0xB0,

    PANASONIC_ID = 0x1B32,
    SANYO_ID = 0x1362,

    STATUS_TOGGLE = 1 << 6,
    STATUS_POLL = 1 << 7, // the opposite of the data's bit
};

static size_t locate(const Flash *flash, bool large, uint16_t address) {
    return (large && flash->bank ? FLASH_BANK_SIZE : 0) + address;
}

uint8_t flash_read(const Flash *flash, const uint8_t *memory, bool large, uint16_t address) {
    if (flash->identifying && address < 2)
        return (large ? SANYO_ID : PANASONIC_ID) >> 8 * address;
    return memory[locate(flash, large, address)];
}

uint8_t flash_status(const Flash *flash, uint8_t data) {
    return (~data & STATUS_POLL) | (flash->command & STATUS_TOGGLE);
}

void flash_toggle(Flash *flash) {
    flash->command ^= STATUS_TOGGLE;
}

static uint32_t run_command(Flash *flash, uint8_t *memory, bool large, uint16_t address, uint8_t value) {
    bool erasing = flash->command == COMMAND_ERASE;
    flash->command = 0;
    if (erasing && value == COMMAND_ERASE_SECTOR) {
        memset(memory + locate(flash, large, address & -SECTOR_SIZE), 0xFF, SECTOR_SIZE);
        return FLASH_SECTOR_ERASE_CYCLES;
    }
    if (address != FLASH_COMMAND_ADDRESS)
        return 0;
    if (erasing && value == COMMAND_ERASE_CHIP) {
        memset(memory, 0xFF, (size_t)FLASH_BANK_SIZE << large);
        return FLASH_CHIP_ERASE_CYCLES;
    }
    if (value == COMMAND_IDENTIFY)
        flash->identifying = true;
    else if (value == COMMAND_ERASE || value == COMMAND_PROGRAM || value == COMMAND_BANK)
        flash->command = value;
    return 0;
}

uint32_t flash_write(Flash *flash, uint8_t *memory, bool large, uint16_t address, uint8_t value) {
    unsigned unlocked = flash->unlocked;
    flash->unlocked = 0;
    if (flash->command == COMMAND_PROGRAM) {
        memory[locate(flash, large, address)] &= value; // only erasing sets bits
        flash->command = 0;
        return FLASH_PROGRAM_CYCLES;
    }
    if (flash->command == COMMAND_BANK) {
        flash->bank = value & 1;
        flash->command = 0;
    } else if (value == FLASH_RESET) {
        flash->identifying = flash->command = 0;
    } else if (unlocked == 2) {
        return run_command(flash, memory, large, address, value);
    } else if (address == FLASH_COMMAND_ADDRESS && value == FLASH_FIRST_UNLOCK) {
        flash->unlocked = 1;
    } else if (unlocked == 1 && address == SECOND_UNLOCK_ADDRESS && value == SECOND_UNLOCK) {
        flash->unlocked = 2;
    }
    return 0;
}
