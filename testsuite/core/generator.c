#include "testsuite/core/generator.h"

#include "testsuite/support/random.h"

#include <string.h>

#define PICK(seed, ...) pick(seed, (const uint32_t[]){__VA_ARGS__}, sizeof(uint32_t[]){__VA_ARGS__} / 4)

enum { STRETCH = 0x200, HANDLER = 0x03004000, SYSTEM_MODE = 0x1F, THUMB = 0x20, IRQ_MASKED = 0x80 };
enum { LOADS = 1 << 20 };

// Each has a stretch of ARM code and then one of Thumb. Two straddle the edge of a 128 KiB page.
static const uint32_t places[] = {0x08000400, 0x0801FF00, 0x0A000400, 0x03000000, 0x02000000, 0x0201FD00};

static uint32_t pick(uint64_t *seed, const uint32_t *values, size_t count) {
    return values[random_below(seed, count)];
}

static uint32_t scratch(uint64_t *seed) {
    return random_below(seed, 4);
}

static uint32_t pointer(uint64_t *seed) {
    return 4 + random_below(seed, 3);
}

static uint32_t some(uint64_t *seed, uint32_t mask) {
    return random_next(seed) & mask;
}

// A branch's field, for a target among the `count` instructions around number `index`.
static uint32_t nearby(uint64_t *seed, unsigned index, unsigned count) {
    int target = (int)index + (int)random_below(seed, 14) - 5;
    return (target < 0 ? 0 : target >= (int)count ? (int)count - 1 : target) - (int)index - 2;
}

static uint32_t arm_transfer(uint64_t *seed) {
    uint32_t registers = pointer(seed) << 16 | scratch(seed) << 12 | some(seed, 0x01B00000);
    switch (random_below(seed, 5)) {
    case 0:
        return 0x04000000 | registers | some(seed, 0x0040001F);
    case 1:
        return 0x06000007 | registers | some(seed, 0x00400160);
    case 2:
        return 0x004000B0 | registers | some(seed, 0x4F);
    case 3:
        return 0x000000D7 | registers | some(seed, 0x20);
    default: // only a store may take the registers that hold pointers
        return 0x08000000 | (registers & 0x01BF0000) | (1 + random_below(seed, 15)) |
               (registers & LOADS ? 0 : some(seed, PICK(seed, 0, 0x0780, 0x7F80, 0xFF80)));
    }
}

static uint32_t arm_operation(uint64_t *seed, unsigned index, unsigned count) {
    uint32_t alu = some(seed, 0x01FF0000) | scratch(seed) << 12;
    alu |= (alu >> 23) == 2 ? 1 << 20 : 0;
    switch (random_below(seed, 16)) {
    case 0 ... 2:
        return alu | 0x02000000 | some(seed, 0xFFF);
    case 3 ... 4:
        return alu | some(seed, PICK(seed, 0x00F, 0xFEF));
    case 5:
        return alu | 0x10 | some(seed, 0x767);
    case 6:
        return 0x90 | some(seed, 0x00F00707) | scratch(seed) << 16 | scratch(seed) << 12;
    case 7 ... 10:
        return arm_transfer(seed);
    case 11 ... 13:
        return PICK(seed, 0x0A000000, 0x0A000000, 0x0B000000) | (nearby(seed, index, count) & 0xFFFFFF);
    case 14: // BX, an alias of it that changes state without a jump, and comparisons
        return PICK(seed, 0x012F1F18, 0x012FFF18, 0x012FFF19, 0x012FFF1A, 0x012FFF1E, 0x03500000, 0x01500001,
                    0x02500001);
    default: // literals, ADR, SWP, MRS, MSR, Halt, LDM^, other uses of the PC, and jumps by LDR, MOV and ADD
        return PICK(seed, 0x059F0010, 0x024F1008, 0x01A0200F, 0x01040091, 0x010F0000, 0x0321F09F, 0x0321F01F,
                    0x0321F01C, 0x0328F20F, 0x0F020000, 0x08D40003, 0x059DF004, 0x01A0F00C, 0x0321F011,
                    0x0321F017, 0x0321F01B, 0x008CF107, 0x008FF107, 0x079DF107, 0x079FF107, 0x079F0107,
                    0x008F1007, 0x0584F000, 0x012FFF1F);
    }
}

static uint16_t thumb_operation(uint64_t *seed, unsigned index, unsigned count) {
    uint32_t access = pointer(seed) << 3 | scratch(seed);
    switch (random_below(seed, 20)) {
    case 0 ... 2:
        return some(seed, 0x1FF8) | scratch(seed);
    case 3 ... 4:
        return 0x2000 | some(seed, 0x1BFF);
    case 5 ... 6:
        return 0x4000 | some(seed, 0x3F8) | scratch(seed);
    case 7:
        return PICK(seed, 0x4348, 0x2800, 0x4288, 0x4208, 0x3801, 0x4440, 0x4678);
    case 8:
        return 0x4800 | some(seed, 0x30F);
    case 9:
        return 0x51C0 | some(seed, 0xE00) | access;
    case 10 ... 12:
        return PICK(seed, 0x6000, 0x7000, 0x8000) | some(seed, 0x9C0) | access;
    case 13:
        return 0xC000 | some(seed, 0x800) | pointer(seed) << 8 | (1 + random_below(seed, 15));
    case 14 ... 17:
        return 0xD000 | random_below(seed, 14) << 8 | (nearby(seed, index, count) & 0xFF);
    case 18:
        return 0xE000 | (nearby(seed, index, count) & 0x7FF);
    default: // BX, Halt, and the stack
        return PICK(seed, 0x4740, 0x4748, 0x4750, 0x4758, 0x4770, 0x4778, 0xDF02, 0x9800, 0xB403, 0xBC03);
    }
}

static void generate_arm(uint64_t *seed, uint8_t *bytes) {
    enum { COUNT = STRETCH / 4 };
    uint32_t code[COUNT];
    for (unsigned i = 0; i < COUNT; i++)
        code[i] = (random_below(seed, 3) ? 14 : random_below(seed, 16)) << 28 | arm_operation(seed, i, COUNT);
    // ldrh r0, [r4]; cmp r0, r1; bcs back. Then push {r0, r12}; pop {r0, pc}.
    memcpy(&code[random_below(seed, COUNT - 4)], (uint32_t[]){0xE1D400B0, 0xE1500001, 0x2AFFFFFC}, 12);
    memcpy(&code[random_below(seed, COUNT - 4)], (uint32_t[]){0xE92D1001, 0xE8BD8001}, 8);
    // stmia r6, {list}; ldmia r6, {list}. Then the same on the stack.
    uint32_t list = 1 | some(seed, 0x1FBF);
    memcpy(&code[random_below(seed, COUNT - 4)], (uint32_t[]){0xE8860000 | list, 0xE8960000 | list}, 8);
    memcpy(&code[random_below(seed, COUNT - 4)], (uint32_t[]){0xE92D0000 | list, 0xE8BD0000 | list}, 8);
    // stmfd sp!, {r0, pc}; add sp, sp, #8
    memcpy(&code[random_below(seed, COUNT - 4)], (uint32_t[]){0xE92D8001, 0xE28DD008}, 8);
    code[COUNT - 1] = 0xE12FFF1B;
    memcpy(bytes, code, sizeof code);
}

static void generate_thumb(uint64_t *seed, uint8_t *bytes) {
    enum { COUNT = STRETCH / 2 };
    uint16_t code[COUNT];
    for (unsigned i = 0; i < COUNT; i++)
        code[i] = thumb_operation(seed, i, COUNT);
    for (unsigned i = 0; i < 3; i++) {
        // ldrh r0, [r5]; tst r0, r1; bne back. Then bl over a return; push {lr}; pop {pc}.
        memcpy(&code[random_below(seed, COUNT - 4)], (uint16_t[]){0x8828, 0x4208, 0xD1FC}, 6);
        memcpy(&code[random_below(seed, COUNT - 8)], (uint16_t[]){0xF000, 0xF801, 0xE001, 0xB500, 0xBD00},
               10);
    }
    code[COUNT - 1] = 0x4758;
    memcpy(bytes, code, sizeof code);
}

void generate_rom(uint64_t *seed, uint8_t *rom) {
    random_fill(seed, rom, GENERATOR_ROM_SIZE);
    memcpy(rom, &(uint32_t){0xEAFFFFFE}, 4);
    for (unsigned i = 0; i < 2; i++) {
        generate_arm(seed, rom + (places[i] - GBA_ROM));
        generate_thumb(seed, rom + (places[i] - GBA_ROM) + STRETCH);
    }
}

static void poke(const Twins *twins, uint32_t address, unsigned size, uint32_t value) {
    for (unsigned i = 0; i < 2; i++)
        gba_poke(twins->gba[i], address, size, value);
}

static void poke_words(const Twins *twins, uint32_t address, const uint32_t *words, size_t size) {
    for (size_t i = 0; i < size / 4; i++)
        poke(twins, address + 4 * i, 4, words[i]);
}

void generate_memory(uint64_t *seed, const Twins *twins) {
    // Acknowledges everything, and writes IF to the backdrop.
    static const uint32_t handler[] = {0xE2801C02, 0xE1D120B2, 0xE1C120B2,
                                       0xE3A01405, 0xE1C120B0, 0xE12FFF1E};
    uint32_t words[2 * STRETCH / 4];
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        generate_arm(seed, (uint8_t *)words);
        generate_thumb(seed, (uint8_t *)words + STRETCH);
        poke_words(twins, places[i], words, sizeof words);
    }
    for (uint32_t address = GBA_VRAM; address < GBA_VRAM + 0x18000; address += sizeof words) {
        random_fill(seed, words, sizeof words);
        poke_words(twins, address, words, sizeof words);
    }
    poke_words(twins, GBA_PALETTE, words, sizeof words);
    poke_words(twins, GBA_OAM, words, sizeof words);
    poke_words(twins, HANDLER, handler, sizeof handler);
    poke(twins, 0x03007FFC, 4, HANDLER);
    poke(twins, GBA_IO + 0x84, 2, 0x80);
    poke(twins, GBA_IO + 0x82, 2, 0x730C);
}

uint32_t generate_code_address(uint64_t *seed) {
    uint32_t offset = random_below(seed, 2 * STRETCH);
    return pick(seed, places, sizeof places / sizeof *places) +
           (offset < STRETCH ? offset & ~3U : offset | 1);
}

uint32_t generate_data_address(uint64_t *seed) {
    if (random_below(seed, 40) == 0)
        return generate_code_address(seed);
    return PICK(seed, 0x03002000, 0x03002000, 0x03FFA000, 0x02010000, 0x0203FFC0, 0x08001000, 0x0801FFC0,
                0x05000000, 0x06000000, 0x06010000, 0x0600FFC0, 0x07000000, 0x04000000, 0x04000000,
                0x04000100, 0x04000060, 0x040001E0, 0x00000100, 0x0E000000, 0x10000000) +
           some(seed, PICK(seed, 0x06, 0x3C, 0x7F));
}

static void generate_dma(uint64_t *seed, const Twins *twins) {
    uint32_t channel = random_below(seed, 4), registers = GBA_IO + 0xB0 + 12 * channel;
    uint32_t control = 0x8000 | some(seed, PICK(seed, 0x7600, 0x77E0));
    bool sound = (control >> 12 & 3) == 3 && (channel == 1 || channel == 2);
    poke(twins, registers + 10, 2, 0);
    poke(twins, registers, 4, generate_data_address(seed));
    uint32_t destination = PICK(seed, 0x03002000, 0x02010000, 0x05000000, 0x06003F00, 0x07000000, 0x04000010);
    poke(twins, registers + 4, 4, sound ? GBA_IO + 0x9C + 4 * channel : destination);
    uint32_t count = 1 + random_below(seed, destination >> 24 == 4 ? 8 : PICK(seed, 4, 40, 300));
    // A repeating channel that never reloaded would write over everything.
    poke(twins, registers + 8, 4, (control | (control & 0x200 ? 0x60 : 0)) << 16 | count);
}

void generate_hardware(uint64_t *seed, const Twins *twins) {
    switch (random_below(seed, 8)) {
    case 0:
        generate_dma(seed, twins);
        break;
    case 1:
        poke(twins, GBA_IO + 0xBA + 12 * random_below(seed, 4), 2, 0);
        break;
    case 2:
        poke(twins, GBA_IO + 0x100 + 4 * random_below(seed, 4), 4,
             0x00800000 | some(seed, 0x00450000) | (0x10000 - 90 - random_below(seed, 900)));
        break;
    case 3:
        poke(twins, GBA_IO + 0x204, 2, PICK(seed, 0, 0x4317, 0x4014, 0x4000, some(seed, 0x47FF)));
        break;
    case 4:
        poke(twins, GBA_IO + 0x200, 2, some(seed, 0x0F7F) | 2);
        poke(twins, GBA_IO + 0x208, 2, random_below(seed, 4) != 0);
        poke(twins, GBA_IO + 0x004, 2, some(seed, 0x7F28) | 0x10);
        break;
    case 5:
        poke(twins, GBA_IO, 2, some(seed, 0x3F70) | random_below(seed, 6));
        break;
    default:
        poke(twins, GBA_IO + 8 + 2 * random_below(seed, 39), 2, some(seed, 0xFFFF));
    }
}

static void set_register(const Twins *twins, unsigned index, uint32_t value) {
    for (unsigned i = 0; i < 2; i++)
        gba_set_register(twins->gba[i], SYSTEM_MODE, index, value);
}

static uint32_t arm_address(uint64_t *seed) {
    return pick(seed, places, sizeof places / sizeof *places) + 4 * random_below(seed, STRETCH / 4);
}

void generate_registers(uint64_t *seed, const Twins *twins) {
    enum { STACK = 0x03007000 };
    if ((gba_cpsr(twins->gba[0]) & SYSTEM_MODE) != SYSTEM_MODE || gba_pc(twins->gba[0]) < GBA_BIOS_SIZE)
        return;
    for (unsigned i = 0; i < 4; i++)
        set_register(twins, i, some(seed, PICK(seed, 0xFF, 0xFFFF, 0xFFFFFFFF)));
    for (unsigned i = 4; i < 7; i++)
        set_register(twins, i, generate_data_address(seed));
    set_register(twins, 7, random_below(seed, 12));
    for (unsigned i = 8; i < 15; i++)
        set_register(twins, i, i == 12 ? arm_address(seed) : i == 13 ? STACK : generate_code_address(seed));
    poke(twins, STACK + 4, 4, arm_address(seed));
    uint32_t pc = generate_code_address(seed);
    uint32_t cpsr = some(seed, 0xF0000000) | SYSTEM_MODE | (pc & 1 ? THUMB : 0) |
                    (random_below(seed, 8) ? 0 : IRQ_MASKED);
    for (unsigned i = 0; i < 2; i++)
        gba_set_cpsr(twins->gba[i], cpsr);
    set_register(twins, 15, pc);
}
