// What a cartridge holds besides its ROM: a save chip, and a GPIO port with a real-time clock.
// The program's first write chooses between SRAM, Flash and EEPROM. Until then the save area reads as the
// loaded image, or as 0xFF. The ROM's ID string gives the size of a Flash chip, and is searched for only when
// it is needed, so start-up never reads the whole ROM. An image grows if the chip is larger.
#pragma once

#include "emu/cartridge/eeprom.h"
#include "emu/cartridge/flash.h"
#include "emu/cartridge/rtc.h"

#include <stddef.h>

typedef enum SaveChip {
    SAVE_UNDECIDED, // nothing has been written; as a name, the ROM has not been searched
    SAVE_UNNAMED,   // the ROM has no ID string
    SAVE_SRAM,
    SAVE_FLASH_64K,
    SAVE_FLASH_128K,
    SAVE_EEPROM_UNSIZED,
    SAVE_EEPROM_512,
    SAVE_EEPROM_8K,
    SAVE_CHIPS,
} SaveChip;

enum {
    CARTRIDGE_GPIO_DATA = 0xC4, // offsets in the ROM
    CARTRIDGE_GPIO_DIRECTION = 0xC6,
    CARTRIDGE_GPIO_CONTROL = 0xC8,
    CARTRIDGE_CLOCK_TRAILER = 16, // mGBA ends the .sav of a game with a clock with this many bytes
    CARTRIDGE_SAVE_MAX = 2 * FLASH_BANK_SIZE + CARTRIDGE_CLOCK_TRAILER,
};

typedef struct Cartridge {
    // Machine state.
    uint8_t chip; // a SaveChip
    uint8_t gpio_data;
    uint8_t gpio_direction;
    uint8_t gpio_readable;
    uint32_t loaded_size; // of a loaded image, all of which is saved again
    Flash flash;
    uint64_t busy_until; // when the Flash or EEPROM chip will have finished writing or erasing
    Eeprom eeprom;
    Rtc rtc;
    uint8_t save[CARTRIDGE_SAVE_MAX];

    // A cache.
    uint8_t named; // the SaveChip of the ID string

    // The host's.
    const uint8_t *rom;
    size_t rom_size;
} Cartridge;

#define CARTRIDGE_FIELDS(X) \
    X(chip)                 \
    X(gpio_data)            \
    X(gpio_direction) X(gpio_readable) X(loaded_size) X(flash) X(busy_until) X(eeprom) X(rtc) X(save)

// The ROM is borrowed.
void cartridge_init(Cartridge *cartridge, const uint8_t *rom, size_t size);
void cartridge_restored(Cartridge *cartridge, uint64_t time);

// The 8-bit bus at 0x0E000000-0x0FFFFFFF. A peek has no side effect, and sees through a busy chip's status.
uint8_t cartridge_peek_save(const Cartridge *cartridge, uint32_t address);
uint8_t cartridge_read_save(Cartridge *cartridge, uint64_t time, uint32_t address);
void cartridge_write_save(Cartridge *cartridge, uint64_t time, uint32_t address, uint8_t value);
// Whether the CPU's access must wait, because Flash is programming a byte. A real chip would answer with its
// status, and the program would poll for just as long. Waiting costs the same time, and also serves programs
// that do not poll after each byte, such as jsmolka's save/flash64 and flash128.
bool cartridge_holds_access(const Cartridge *cartridge, uint64_t time);

// Whether an EEPROM answers at this address, which only those at 0x0D000000-0x0DFFFFFF can. Asking may
// search the ROM.
bool cartridge_is_eeprom(Cartridge *cartridge, uint32_t address);
// Each halfword access carries one bit, in bit 0.
uint16_t cartridge_read_eeprom(Cartridge *cartridge, uint64_t time);
void cartridge_write_eeprom(Cartridge *cartridge, uint64_t time, uint16_t value);
// A DMA of `count` units to `destination` is about to start. The length of the first request to an EEPROM
// tells its size; one that is first written in any other way is 8 KB.
void cartridge_dma_begins(Cartridge *cartridge, uint32_t destination, uint32_t count);

// Whether a halfword address in 0x08000000-0x0DFFFFFF is one of the GPIO registers.
static inline bool cartridge_is_gpio(uint32_t address) {
    return (address & 0x01FFFFFE) - CARTRIDGE_GPIO_DATA <= CARTRIDGE_GPIO_CONTROL - CARTRIDGE_GPIO_DATA;
}

// While this is true the registers hide the ROM's bytes under them. Only a GPIO write changes it.
static inline bool cartridge_gpio_readable(const Cartridge *cartridge) {
    return cartridge->gpio_readable;
}

// It has no side effect.
uint16_t cartridge_read_gpio(const Cartridge *cartridge, uint32_t address);
// Any halfword write to ROM may come here; those outside the registers are ignored.
void cartridge_write_gpio(Cartridge *cartridge, uint64_t time, uint32_t address, uint16_t value);

// The raw .sav image, in the sizes that mGBA uses. `size` is 0 until something is written or loaded.
const uint8_t *cartridge_save_data(const Cartridge *cartridge, size_t *size);
// False, with nothing changed, if the size is that of no chip.
bool cartridge_load_save_data(Cartridge *cartridge, const uint8_t *data, size_t size);
