// Makes BIOS calls on a real console, from an SWI instruction planted in IWRAM.
#pragma once

#include "testsuite/support/console.h"

enum {
    SWI_SOFT_RESET = 0x00,
    SWI_REGISTER_RAM_RESET = 0x01,
    SWI_HALT = 0x02,
    SWI_STOP = 0x03,
    SWI_INTR_WAIT = 0x04,
    SWI_VBLANK_INTR_WAIT = 0x05,
    SWI_DIV = 0x06,
    SWI_DIV_ARM = 0x07,
    SWI_SQRT = 0x08,
    SWI_ARC_TAN = 0x09,
    SWI_ARC_TAN2 = 0x0A,
    SWI_CPU_SET = 0x0B,
    SWI_CPU_FAST_SET = 0x0C,
    SWI_GET_CHECKSUM = 0x0D,
    SWI_BG_AFFINE_SET = 0x0E,
    SWI_OBJ_AFFINE_SET = 0x0F,
    SWI_BIT_UNPACK = 0x10,
    SWI_LZ77_WRAM = 0x11,
    SWI_LZ77_VRAM = 0x12,
    SWI_HUFFMAN = 0x13,
    SWI_RUN_LENGTH_WRAM = 0x14,
    SWI_RUN_LENGTH_VRAM = 0x15,
    SWI_DIFF8_WRAM = 0x16,
    SWI_DIFF8_VRAM = 0x17,
    SWI_DIFF16 = 0x18,
    SWI_SOUND_BIAS = 0x19,
    SWI_MIDI_KEY_TO_FREQ = 0x1F,
    SWI_MULTI_BOOT = 0x25,
    SWI_HARD_RESET = 0x26,
    SWI_CUSTOM_HALT = 0x27,
    SWI_AGB_PRINT_FLUSH = 0xFA,
};

enum {
    IRQ_MODE = 0x12,
    SUPERVISOR_MODE = 0x13,
    SYSTEM_MODE = 0x1F,
    CALL_SITE = 0x03007E00, // in the part of IWRAM that RegisterRamReset spares
    SOURCE = GBA_IWRAM,
    DESTINATION = GBA_IWRAM + 0x4000,
    DISPATCH_CYCLES = 48, // the SWI instruction and the dispatcher
    RETURN_TO_DISPATCHER = 0x170,
    MOST_STEPS = 1 << 20,
};

#define ARM_SWI 0xEF000000U
#define ARM_BRANCH_TO_SELF 0xEAFFFFFEU
#define CALLER_CPSR (0xA0000000U | SYSTEM_MODE)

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
    return gba_register(gba, SYSTEM_MODE, index);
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
            gba_set_register(gba, SYSTEM_MODE, i, i < 4 ? arguments[i] : 0x01010101 * i);
    gba_set_register(gba, SYSTEM_MODE, 15, CALL_SITE);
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
