// Works without a pause or an interrupt, so the fast loop stays as long as it can. It runs Thumb and ARM code
// in ROM and IWRAM, which call each other, first without the prefetch buffer and then with it.
#include "testsuite/support/guest.h"

#define EWRAM ((volatile uint32_t *)0x02000000)
#define VRAM ((volatile uint16_t *)0x06000000)

enum { PREFETCH = 0x4000, TURNS = 600 };

typedef uint32_t Step(uint32_t value);
static volatile uint8_t bytes[16];

INLINE uint32_t work(uint32_t value) {
    bytes[value & 15] = value;
    EWRAM[value >> 8 & 7] += bytes[value >> 4 & 15];
    VRAM[value & 3] = value;
    return value & 64 ? value * 1664525 + 1 : (uint64_t)value * 0x9E3779B9 >> 7;
}

static uint32_t in_rom(uint32_t value) {
    return work(value);
}

__attribute__((section(".iwram"), target("arm"))) static uint32_t in_iwram(uint32_t value) {
    return work(value);
}

static Step *volatile const steps[] = {in_rom, in_iwram};

int main(void) {
    for (uint32_t value = 1;; WAITCNT ^= PREFETCH)
        for (unsigned turn = 0; turn < TURNS; turn++)
            value = steps[turn & 1](value + turn);
}
