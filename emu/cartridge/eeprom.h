// A serial EEPROM save chip of 512 bytes or 8 KB, read and written one bit at a time in blocks of 64.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { EEPROM_SMALL_SIZE = 512, EEPROM_LARGE_SIZE = 8 << 10 };

typedef struct Eeprom {
    uint64_t data;
    uint32_t header;   // the request's two command bits and its address
    uint16_t received; // bits of the request so far
    uint16_t to_send;  // bits of the answer still to come
} Eeprom;

// The size of the chip for which a whole request is `bits` long, or 0.
unsigned eeprom_size_for_request(uint32_t bits);

// `memory` holds each block with its first bit at the top of its first byte, as .sav files do.
// Gives the cycles for which the write keeps the chip busy.
uint32_t eeprom_write(Eeprom *eeprom, uint8_t *memory, bool large, unsigned bit);
unsigned eeprom_read(Eeprom *eeprom, bool busy);
