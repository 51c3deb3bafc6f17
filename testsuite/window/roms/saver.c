// At each power-on, reads a record from the save chip, changes every byte of it and writes it back.
// CHIP is the name that tells emulators the chip; EEPROM_BITS is the width of an EEPROM's addresses.
#include "testsuite/support/guest.h"

#define SAVE ((volatile uint8_t *)0x0E000000)
#define EEPROM ((volatile uint16_t *)0x0D000000)
#define DMA3 ((volatile uint32_t *)0x040000D4)

enum { RECORD_BYTES = 8, RECORD_BITS = 8 * RECORD_BYTES, PLACE = 37, SLOWEST_CARTRIDGE = 0x0303 };

__attribute__((used, aligned(4))) static const char chip[] = CHIP;

static uint8_t changed(uint8_t byte, unsigned index) {
    return 3 * byte + index;
}

#ifdef EEPROM_BITS

enum { READ = 3, WRITE = 2, LEADING_BITS = 4 };

static volatile uint16_t bits[2 + EEPROM_BITS + RECORD_BITS + 1];

static void transfer(volatile uint16_t *to, volatile uint16_t *from, unsigned count) {
    DMA3[0] = (uint32_t)from;
    DMA3[1] = (uint32_t)to;
    DMA3[2] = 0x80000000 | count;
    while (DMA3[2] >> 31) {
    }
}

static unsigned put(unsigned at, unsigned value, unsigned width) {
    while (width--)
        bits[at++] = value >> width & 1;
    return at;
}

static void change_record(void) {
    uint8_t record[RECORD_BYTES] = {0};
    transfer(EEPROM, bits, put(put(put(0, READ, 2), PLACE, EEPROM_BITS), 0, 1));
    transfer(bits, EEPROM, LEADING_BITS + RECORD_BITS);
    for (unsigned i = 0; i < RECORD_BITS; i++)
        record[i / 8] = record[i / 8] << 1 | (bits[LEADING_BITS + i] & 1);
    unsigned at = put(put(0, WRITE, 2), PLACE, EEPROM_BITS);
    for (unsigned i = 0; i < RECORD_BYTES; i++)
        at = put(at, changed(record[i], i), 8);
    transfer(EEPROM, bits, put(at, 0, 1));
}

#else

enum { ERASE = 0x80, ERASE_SECTOR = 0x30, PROGRAM = 0xA0, CHOOSE_BANK = 0xB0, READ_ARRAY = 0xF0 };
enum { COMMANDS = 0x5555 };

static void command(unsigned address, uint8_t code) {
    if (*chip != 'F')
        return;
    SAVE[COMMANDS] = 0xAA;
    SAVE[COMMANDS / 2] = 0x55;
    SAVE[address] = code;
}

static void change_record(void) {
    uint8_t record[RECORD_BYTES];
    command(COMMANDS, READ_ARRAY); // mGBA tells flash from SRAM by the first access
    if (chip[sizeof "FLASH1" - 1] == 'M') {
        command(COMMANDS, CHOOSE_BANK);
        SAVE[0] = 1;
    }
    for (unsigned i = 0; i < RECORD_BYTES; i++)
        record[i] = changed(SAVE[PLACE + i], i);
    command(COMMANDS, ERASE);
    command(0, ERASE_SECTOR);
    while (SAVE[0] != 0xFF) {
    }
    for (unsigned i = 0; i < RECORD_BYTES; i++) {
        command(COMMANDS, PROGRAM);
        SAVE[PLACE + i] = record[i];
        while (SAVE[PLACE + i] != record[i]) {
        }
    }
}

#endif

int main(void) {
    WAITCNT = SLOWEST_CARTRIDGE;
    change_record();
    for (;;) {
    }
}
