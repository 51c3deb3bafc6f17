// Boot, the resets, interrupts, waiting, and the small calls.
#include "bios/bios.h"
#include "emu/probe/registers.h"
#include "testsuite/bios/caller.h"

enum {
    BG0CNT = GBA_IO + 0x008,
    BG2PA = GBA_IO + 0x020,
    BG3PD = GBA_IO + 0x036,
    WAVE_RAM = GBA_IO + 0x090,
    TM3CNT_H = GBA_IO + 0x10E,
    SIOCNT = GBA_IO + 0x128,
    RCNT = GBA_IO + 0x134,
    IRQ_FLAGS = 0x03007FF8,
    IRQ_HANDLER = 0x03007FFC,
    HANDLER = GBA_IWRAM + 0x100,
    PROBE = GBA_IWRAM + 0x200,
    VBLANK = 1,
    HBLANK = 2,
};

#define ARM_UNDEFINED 0xE7F000F0U
#define ARM_RETURN 0xE12FFF1EU
#define LOAD_R0_FROM_R0 0xE5900000U

// What a program gets from reading the BIOS.
static uint32_t protected_word(void) {
    gba_poke(gba, PROBE, 4, LOAD_R0_FROM_R0);
    gba_set_register(gba, CPU_MODE_SYSTEM, 0, 0);
    gba_set_register(gba, CPU_MODE_SYSTEM, 15, PROBE);
    step_once();
    return get_register(0);
}

static void expect_entry(uint32_t entry) {
    ck_assert_uint_eq(gba_pc(gba), entry);
    ck_assert_uint_eq(gba_cpsr(gba), CPU_MODE_SYSTEM);
    for (unsigned i = 0; i < 13; i++)
        ck_assert_uint_eq(get_register(i), 0);
    ck_assert_uint_eq(get_register(13), 0x03007F00);
    ck_assert_uint_eq(get_register(14), entry);
    for (unsigned mode = CPU_MODE_IRQ; mode <= CPU_MODE_SUPERVISOR; mode++) {
        ck_assert_uint_eq(gba_register(gba, mode, 13), mode == CPU_MODE_IRQ ? 0x03007FA0 : 0x03007FE0);
        ck_assert_uint_eq(gba_register(gba, mode, 14), 0);
    }
    expect_bytes(0x03007E00, (uint8_t[0x200]){0}, 0x200);
    ck_assert_uint_eq(protected_word(), 0xE129F000);
}

static void expect_boot_registers(void) {
    ck_assert_uint_eq(gba_peek(gba, IO_DISPCNT, 2), 0x80);
    ck_assert_uint_eq(gba_peek(gba, BG2PA, 2), 0x100);
    ck_assert_uint_eq(gba_peek(gba, BG3PD, 2), 0x100);
    ck_assert_uint_eq(gba_peek(gba, IO_SOUNDBIAS, 2), 0x200);
    ck_assert_uint_eq(gba_peek(gba, RCNT, 2) & 0xC000, 0x8000);
    ck_assert_uint_eq(gba_peek(gba, IO_POSTFLG, 1), 1);
}

LOOP_TEST(boot_leaves_the_documented_state, 0, 2) {
    boot_console(_i);
    expect_entry(_i ? GBA_EWRAM : GBA_ROM);
    expect_boot_registers();
}

static void reset(unsigned number, uint32_t entry) {
    start_call(number, (const uint32_t[4]){1, 2, 3, 4});
    ck_assert(step_to(entry));
    expect_entry(entry);
}

LOOP_TEST(soft_reset_follows_the_entry_flag, 0, 2) {
    gba_poke(gba, BIOS_ENTRY_FLAG_ADDRESS, 1, _i ? 0x80 : 0);
    gba_poke(gba, 0x03007DFC, 4, 7);
    reset(SWI_SOFT_RESET, _i ? GBA_EWRAM : GBA_ROM);
    ck_assert_uint_eq(gba_peek(gba, 0x03007DFC, 4), 7);
}

// Halfwords that RegisterRamReset clears, each under one flag.
static const struct {
    uint32_t address;
    uint16_t value;
    uint8_t flag;
} cleared[] = {
    {GBA_EWRAM, 1, 0x01},   {GBA_EWRAM + 0x3FFFE, 1, 0x01},
    {GBA_IWRAM, 1, 0x02},   {GBA_IWRAM + 0x7DFE, 1, 0x02},
    {GBA_PALETTE, 1, 0x04}, {GBA_PALETTE + 0x3FE, 1, 0x04},
    {GBA_VRAM, 1, 0x08},    {GBA_VRAM + 0x17FFE, 1, 0x08},
    {GBA_OAM, 1, 0x10},     {GBA_OAM + 0x3FE, 1, 0x10},
    {SIOCNT, 0x4000, 0x20}, {IO_SOUNDCNT_X, 0x80, 0x40},
    {WAVE_RAM, 1, 0x40},    {BG0CNT, 1, 0x80},
    {TM3CNT_H, 0x80, 0x80}, {IO_IE, 1, 0x80},
    {IO_WAITCNT, 1, 0x80},  {IO_IME, 1, 0x80},
};

static void dirty(void) {
    for (size_t i = 0; i < COUNT_OF(cleared); i++)
        gba_poke(gba, cleared[i].address, 2, cleared[i].value);
    gba_poke(gba, IO_DISPCNT, 2, 0x1F03);
}

static void expect_cleared(unsigned flags) {
    for (size_t i = 0; i < COUNT_OF(cleared); i++) {
        bool remains = gba_peek(gba, cleared[i].address, 2) & cleared[i].value;
        ck_assert_msg(remains == !(flags & cleared[i].flag), "flags %02X, address %08X", flags,
                      cleared[i].address);
    }
    expect_boot_registers();
}

LOOP_TEST(register_ram_reset_clears_what_is_asked, 0, 9) {
    dirty();
    CALL(SWI_REGISTER_RAM_RESET, 1U << _i);
    expect_cleared(1U << _i);
}

// PeterLemon's BIOSRegisterRamReset. Eight words of memory take 13 cycles and their wait states.
TEST(register_ram_reset_takes_the_consoles_time) {
    static const unsigned cycles[] = {
        202 + 0x40000 / 32 * 53,
        202 + 0x7E00 / 32 * 13,
        202 + 0x400 / 32 * 21,
        202 + 0x18000 / 32 * 21,
        202 + 0x400 / 32 * 13,
        292,
        341,
    };
    for (unsigned flag = 0; flag < COUNT_OF(cycles); flag++)
        ck_assert_uint_eq(CALL(SWI_REGISTER_RAM_RESET, 1U << flag).cycles, cycles[flag]);
}

// The same ROM's last case can tell only when its timer was stopped.
TEST(register_ram_reset_stops_the_timers_when_the_console_does) {
    gba_poke(gba, IO_TM0CNT_L, 4, 0x00800000);
    CALL(SWI_REGISTER_RAM_RESET, 0x80);
    ck_assert_uint_eq(gba_timer_info(gba, 0).counter, 427);
}

TEST(hard_reset_clears_all_and_enters_the_cartridge) {
    dirty();
    gba_poke(gba, BIOS_ENTRY_FLAG_ADDRESS, 1, 1);
    reset(SWI_HARD_RESET, GBA_ROM);
    expect_cleared(0xFF);
}

// Enables video interrupts, with a handler that acknowledges them and notes them for IntrWait.
static void enable_irqs(unsigned sources) {
    static const uint32_t handler[] = {
        0xE2801C02, // add r1, r0, #0x200
        0xE1D120B2, // ldrh r2, [r1, #2]
        0xE1C120B2, // strh r2, [r1, #2]
        0xE15030B8, // ldrh r3, [r0, #-8]
        0xE1833002, // orr r3, r3, r2
        0xE14030B8, // strh r3, [r0, #-8]
        0xE12FFF1E, // bx lr
    };
    put_bytes(HANDLER, handler, sizeof handler);
    gba_poke(gba, IRQ_HANDLER, 4, HANDLER);
    gba_poke(gba, IO_DISPSTAT, 2, sources << 3);
    gba_poke(gba, IO_IE, 2, sources);
}

static uint64_t cycles_to(uint32_t address) {
    uint64_t start = gba_time(gba);
    ck_assert(step_to(address));
    return gba_time(gba) - start;
}

TEST(irq_entry_and_exit_take_the_consoles_time) {
    CALL(SWI_AGB_PRINT_FLUSH, 0);
    enable_irqs(HBLANK);
    gba_poke(gba, IO_IME, 2, 1);
    cycles_to(0x18);
    ck_assert_uint_eq(cycles_to(HANDLER), 20 - 3);
    ck_assert_uint_eq(gba_register(gba, CPU_MODE_IRQ, 13), 0x03007FA0 - 24);
    cycles_to(BIOS_IRQ_RETURN_ADDRESS);
    ck_assert_uint_eq(cycles_to(CALL_SITE + 4), 11);
    ck_assert_uint_eq(protected_word(), 0xE55EC002);
    gba_set_register(gba, CPU_MODE_SYSTEM, 15, CALL_SITE + 4);
    cycles_to(HANDLER);
    ck_assert_uint_eq(protected_word(), 0xE25EF004);
}

LOOP_TEST(halt_ends_without_ime_and_keeps_all_registers, 0, 2) {
    enable_irqs(VBLANK);
    Returned got = CALL(_i ? SWI_CUSTOM_HALT : SWI_HALT, 10, 11, _i ? 0 : 0x80, 13);
    ck_assert(got.r0 == 10 && got.r1 == 11 && got.r3 == 13);
    ck_assert_uint_eq(gba_peek(gba, IO_VCOUNT, 2), 160);
    ck_assert_uint_eq(gba_peek(gba, IRQ_FLAGS, 2), 0);
}

TEST(stop_outlasts_video_interrupts) {
    enable_irqs(VBLANK);
    start_call(SWI_STOP, (const uint32_t[4]){0});
    for (int frame = 0; frame < 3; frame++)
        gba_run_frame(gba);
    ck_assert_uint_lt(gba_pc(gba), BIOS_SIZE);
}

LOOP_TEST(intr_wait_takes_only_its_own_flags, 0, 2) {
    enable_irqs(VBLANK | HBLANK);
    gba_poke(gba, IRQ_FLAGS, 2, VBLANK | 0x100);
    CALL(SWI_INTR_WAIT, 0, VBLANK);
    ck_assert_uint_lt(gba_peek(gba, IO_VCOUNT, 2), 160);
    ck_assert_uint_eq(gba_peek(gba, IRQ_FLAGS, 2) & ~HBLANK, 0x100);
    ck_assert_uint_eq(gba_peek(gba, IO_IME, 2), 1);
    gba_poke(gba, IRQ_FLAGS, 2, VBLANK);
    CALL(_i ? SWI_INTR_WAIT : SWI_VBLANK_INTR_WAIT, _i, _i);
    ck_assert_uint_eq(gba_peek(gba, IO_VCOUNT, 2), 160);
    ck_assert_uint_eq(gba_peek(gba, IRQ_FLAGS, 2), HBLANK);
}

// A careless handler leaves other values in the registers that the IRQ stub does not save. It could come
// after any instruction at which interrupts are on, so this changes them after every one.
static void call_while_registers_change(unsigned number, const uint32_t arguments[4], unsigned first) {
    start_call(number, arguments);
    for (int step = 0; gba_pc(gba) != CALL_SITE + 4; step++) {
        ck_assert(step < MOST_STEPS && !gba_crash(gba));
        for (unsigned index = first; index <= 11 && (gba_cpsr(gba) & 0x1F) == CPU_MODE_SYSTEM; index++)
            gba_set_register(gba, CPU_MODE_SYSTEM, index, 0);
        gba_halted(gba) ? (void)gba_run_until(gba, gba_time(gba) + GBA_LINE_CYCLES / 64) : step_once();
    }
    ck_assert_uint_eq(gba_cpsr(gba), CALLER_CPSR);
}

TEST(calls_survive_a_handler_that_changes_registers) {
    call_while_registers_change(SWI_SQRT, (const uint32_t[4]){144}, 4);
    ck_assert_uint_eq(get_register(0), 12);
    put_bytes(SOURCE,
              "\x10\x08\0\0\x20"
              "ab\x30\x01",
              9);
    call_while_registers_change(SWI_LZ77_WRAM, (const uint32_t[4]){SOURCE, DESTINATION}, 5);
    call_while_registers_change(SWI_CPU_SET, (const uint32_t[4]){DESTINATION, DESTINATION + 8, 4}, 5);
    expect_bytes(DESTINATION, "abababababababab", 16);
    enable_irqs(VBLANK);
    for (unsigned frame = 0; frame < 2; frame++) {
        gba_poke(gba, IRQ_FLAGS, 2, VBLANK);
        call_while_registers_change(frame ? SWI_HALT : SWI_VBLANK_INTR_WAIT, (const uint32_t[4]){0}, 4);
        ck_assert_uint_eq(gba_frame(gba), frame + 1);
    }
}

LOOP_TEST(a_jump_from_the_bios_names_what_was_overwritten, 0, 5) {
    static const struct {
        uint32_t when, address, value;
        const char *reason;
    } cases[] = {
        {0x18, IRQ_HANDLER, 0, "took an interrupt with no handler"},
        {0x18, IRQ_HANDLER, 0x01000000, "0x03007FFC held the unmapped address 0x01000000"},
        {HANDLER, BIOS_IRQ_STACK - 4, 4, "from an interrupt to 0x00000000: the IRQ stack"},
        {HANDLER, 0x03007FE0 - 4, 0, "from an SWI to 0x00000000: the Supervisor stack"},
        {HANDLER, 0x03007F00 - 12, 0, "from the BIOS to 0x00000000: a return address"},
    };
    enable_irqs(VBLANK);
    start_call(SWI_VBLANK_INTR_WAIT, (const uint32_t[4]){0});
    cycles_to(cases[_i].when);
    gba_poke(gba, cases[_i].address, 4, cases[_i].value);
    gba_run_frame(gba);
    ck_assert_ptr_nonnull(gba_crash(gba));
    ck_assert_msg(strstr(gba_crash(gba)->reason, cases[_i].reason), "%s", gba_crash(gba)->reason);
}

TEST(thumb_code_calls_with_the_documented_stack_use) {
    start_call(0, (const uint32_t[4]){144});
    gba_poke(gba, CALL_SITE, 2, 0xDF00 | SWI_SQRT);
    gba_set_cpsr(gba, CPU_MODE_SYSTEM | 0x20);
    gba_set_register(gba, CPU_MODE_SYSTEM, 15, CALL_SITE);
    cycles_to(RETURN_TO_DISPATCHER);
    ck_assert_uint_eq(gba_register(gba, CPU_MODE_SUPERVISOR, 13), 0x03007FE0 - 16);
    ck_assert_uint_eq(cycles_to(CALL_SITE + 2), 18);
    ck_assert_uint_eq(gba_cpsr(gba), CPU_MODE_SYSTEM | 0x20);
    ck_assert_uint_eq(get_register(0), 12);
}

TEST(sound_bias_slides_and_keeps_the_resolution) {
    static const uint16_t starts[] = {0x4200, 0xC000, 0x83FE};
    for (unsigned i = 0; i < 6; i++) {
        gba_poke(gba, IO_SOUNDBIAS, 2, starts[i / 2]);
        CALL(SWI_SOUND_BIAS, i % 2 * 5);
        ck_assert_uint_eq(gba_peek(gba, IO_SOUNDBIAS, 2), (starts[i / 2] & 0xC000) | i % 2 * 0x200);
    }
}

TEST(small_calls_answer_as_a_lone_console_does) {
    ck_assert_uint_eq(CALL(SWI_GET_CHECKSUM, 0).r0, 0xBAAE187F);
    ck_assert_uint_eq(CALL(SWI_MULTI_BOOT, SOURCE, 1).r0, 1);
    ck_assert_uint_eq(CALL(SWI_AGB_PRINT_FLUSH, 77).r0, 77);
    ck_assert_uint_eq(protected_word(), 0xE3A02004);
}

// PeterLemon's BIOSCHECKSUM and BIOSSoundBias.
TEST(small_calls_take_the_consoles_time) {
    ck_assert_uint_eq(CALL(SWI_GET_CHECKSUM, 0).cycles, 40963);
    ck_assert_uint_eq(CALL(SWI_SOUND_BIAS, 1).cycles, 23);
}

// The console stops at an undefined instruction unless the BIOS is the user's, so ours is given as that.
LOOP_TEST(undefined_instructions_reach_the_cartridges_debug_handler, 0, 2) {
    enum { DEBUG_ENABLE = 0x9C, DEBUG_HANDLER = 0x09FFC000 };
    uint32_t *rom = kept(calloc(GBA_ROM_MAX, 1));
    rom[0] = ARM_UNDEFINED;
    rom[DEBUG_ENABLE / 4] = _i ? 0xA5 : 0x21;
    rom[(DEBUG_HANDLER - GBA_ROM) / 4] = ARM_RETURN;
    gba = console_with_rom((Bytes){(uint8_t *)rom, GBA_ROM_MAX}, (GbaConfig){.bios = bios_image});
    bool handled = false;
    do {
        step_once();
        handled |= gba_pc(gba) == DEBUG_HANDLER;
    } while (gba_pc(gba) != GBA_ROM);
    ck_assert_int_eq(handled, _i);
    ck_assert_uint_eq(gba_cpsr(gba), CPU_MODE_SYSTEM);
}

TEST(a_users_bios_plays_no_part_in_the_boot) {
    static uint8_t rom[256], blank[GBA_BIOS_SIZE];
    Gba *ours = console_with_rom((Bytes){rom, sizeof rom}, (GbaConfig){0});
    Gba *theirs = console_with_rom((Bytes){rom, sizeof rom}, (GbaConfig){.bios = blank});
    ck_assert_uint_eq(gba_state_hash(theirs), gba_state_hash(ours));
    ck_assert_uint_eq(gba_peek(theirs, 0, 4), 0);
}
