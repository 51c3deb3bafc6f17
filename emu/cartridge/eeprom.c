#include "emu/cartridge/eeprom.h"

enum {
    COMMAND_BITS = 2,
    SMALL_ADDRESS_BITS = 6,
    LARGE_ADDRESS_BITS = 14,
    BLOCK_BYTES = 8,
    BLOCK_BITS = 64,
    STOP_BITS = 1,
    ANSWER_BITS = 4 + BLOCK_BITS,
    PROGRAM_CYCLES = 108368,
};

static unsigned address_bits(bool large) {
    return large ? LARGE_ADDRESS_BITS : SMALL_ADDRESS_BITS;
}

unsigned eeprom_size_for_request(uint32_t bits) {
    uint32_t address = (bits > BLOCK_BITS ? bits - BLOCK_BITS : bits) - COMMAND_BITS - STOP_BITS;
    return address == SMALL_ADDRESS_BITS   ? EEPROM_SMALL_SIZE
           : address == LARGE_ADDRESS_BITS ? EEPROM_LARGE_SIZE
                                           : 0;
}

static void start_answer(Eeprom *eeprom, const uint8_t *block) {
    for (unsigned byte = 0; byte < BLOCK_BYTES; byte++)
        eeprom->data = eeprom->data << 8 | block[byte];
    eeprom->to_send = ANSWER_BITS;
}

static void program(Eeprom *eeprom, uint8_t *block) {
    for (unsigned byte = 0; byte < BLOCK_BYTES; byte++)
        block[byte] = eeprom->data >> 8 * (BLOCK_BYTES - 1 - byte);
}

uint32_t eeprom_write(Eeprom *eeprom, uint8_t *memory, bool large, unsigned bit) {
    if (!eeprom->received && !bit)
        return 0; // a request starts with a 1
    eeprom->to_send = 0;
    unsigned header_bits = COMMAND_BITS + address_bits(large);
    if (++eeprom->received <= header_bits) {
        eeprom->header = eeprom->header << 1 | bit;
        return 0;
    }
    bool reading = eeprom->header >> address_bits(large) & 1;
    if (!reading && eeprom->received <= header_bits + BLOCK_BITS) {
        eeprom->data = eeprom->data << 1 | bit;
        return 0;
    }
    uint8_t *block = &memory[eeprom->header * BLOCK_BYTES % (large ? EEPROM_LARGE_SIZE : EEPROM_SMALL_SIZE)];
    if (reading)
        start_answer(eeprom, block);
    else
        program(eeprom, block);
    eeprom->header = eeprom->received = 0;
    return reading ? 0 : PROGRAM_CYCLES;
}

unsigned eeprom_read(Eeprom *eeprom, bool busy) {
    eeprom->header = eeprom->received = 0;
    if (!eeprom->to_send)
        return !busy;
    eeprom->to_send--;
    return eeprom->to_send < BLOCK_BITS && eeprom->data >> eeprom->to_send & 1;
}
