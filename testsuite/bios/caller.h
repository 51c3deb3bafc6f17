// Makes BIOS calls on a real console, from an SWI instruction planted in IWRAM.
#pragma once

#include "bios/bios.h"
#include "emu/probe/registers.h"
#include "testsuite/support/console.h"

enum {
    CALL_SITE = 0x03007E00, // in the part of IWRAM that RegisterRamReset spares
    SOURCE = GBA_IWRAM,
    DESTINATION = GBA_IWRAM + 0x4000,
    DISPATCH_CYCLES = 48, // the SWI instruction and the dispatcher
    RETURN_TO_DISPATCHER = 0x170,
    MOST_STEPS = 1 << 20,
};

#define ARM_SWI 0xEF000000U
#define ARM_BRANCH_TO_SELF 0xEAFFFFFEU
#define CALLER_CPSR (0xA0000000U | CPU_MODE_SYSTEM)

typedef struct Returned {
    uint32_t r0, r1, r3;
    uint32_t cycles; // of the routine alone, with its return
} Returned;

static inline uint32_t draw(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return *seed >> 32;
}

// Of any magnitude, each as likely as the next.
static inline uint32_t draw_scaled(uint64_t *seed) {
    uint32_t shift = draw(seed) % 32;
    return draw(seed) >> shift;
}

// Each test begins with one that has booted a cartridge.
static Gba *gba;

static inline void boot_console(bool multiboot) {
    static uint32_t rom[64] = {ARM_BRANCH_TO_SELF};
    gba = console_with_rom((Bytes){(uint8_t *)rom, sizeof rom}, (GbaConfig){.multiboot = multiboot});
    gba_set_output(gba, false, false);
}

static inline void boot_cartridge(void) {
    boot_console(false);
}

TEST_FIXTURE(boot_cartridge, NULL)

static inline uint32_t get_register(unsigned index) {
    return gba_register(gba, CPU_MODE_SYSTEM, index);
}

// In whole words, padded with zeros.
static inline void put_bytes(uint32_t address, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i += 4) {
        uint32_t word = 0;
        memcpy(&word, (const uint8_t *)bytes + i, size - i < 4 ? size - i : 4);
        gba_poke(gba, address + i, 4, word);
    }
}

static inline void fill_words(uint32_t address, size_t size, uint32_t word) {
    for (size_t i = 0; i < size; i += 4)
        gba_poke(gba, address + i, 4, word);
}

static inline void expect_bytes(uint32_t address, const void *bytes, size_t size) {
    size_t same = 0;
    while (same < size && gba_peek(gba, address + same, 1) == ((const uint8_t *)bytes)[same])
        same++;
    ck_assert_msg(same == size, "byte %zu of %zu differs", same, size);
}

// One instruction, one IRQ entry, or one cycle of a halt.
static inline void step_once(void) {
    gba_run_until(gba, gba_time(gba) + 1);
}

static inline bool step_to(uint32_t address) {
    for (int step = 0; step < MOST_STEPS && !gba_crash(gba); step++) {
        step_once();
        if (gba_pc(gba) == address)
            return true;
    }
    return false;
}

static inline void start_call(unsigned number, const uint32_t arguments[4]) {
    gba_poke(gba, CALL_SITE, 4, ARM_SWI | number << 16);
    gba_poke(gba, CALL_SITE + 4, 4, ARM_BRANCH_TO_SELF);
    gba_set_cpsr(gba, CALLER_CPSR);
    for (unsigned i = 0; i < 15; i++)
        if (i != 13)
            gba_set_register(gba, CPU_MODE_SYSTEM, i, i < 4 ? arguments[i] : 0x01010101 * i);
    gba_set_register(gba, CPU_MODE_SYSTEM, 15, CALL_SITE);
}

// Every call must also keep the flags and all registers but r0, r1 and r3.
static inline Returned call_with(unsigned number, const uint32_t arguments[4]) {
    start_call(number, arguments);
    uint32_t before[15];
    for (unsigned i = 0; i < 15; i++)
        before[i] = get_register(i);
    uint64_t start = gba_time(gba);
    ck_assert_msg(step_to(CALL_SITE + 4), "SWI 0x%02X did not return", number);
    unsigned changed = 0;
    for (unsigned i = 0; i < 15; i++)
        changed |= (unsigned)(get_register(i) != before[i]) << i;
    ck_assert_uint_eq(changed & ~0xBU, 0);
    ck_assert_uint_eq(gba_cpsr(gba), CALLER_CPSR);
    return (Returned){get_register(0), get_register(1), get_register(3),
                      gba_time(gba) - start - DISPATCH_CYCLES};
}

#define CALL(number, ...) call_with(number, (const uint32_t[4]){__VA_ARGS__})
