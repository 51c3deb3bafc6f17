// Runs each case of cases/ on the plain stepper and on the fast loop.
#include "emu/gba.h"
#include "testsuite/support/program.h"

enum { SYSTEM_MODE = 0x1F, PC = 15, CASE_BYTES = 16, CASE_FRAMES = 3 };

static Bytes rom;

// Booted, with the first case's address in r0 and the end of the last in r1.
static Gba *boot(bool plain) {
    Gba *gba = gba_create(&(GbaConfig){.rom = rom.data, .rom_size = rom.size, .plain = plain});
    gba_run_until(gba, gba_frame_end(0) + GBA_FRAME_CYCLES / 2);
    return gba;
}

static const char *string_at(Gba *gba, uint32_t pointer) {
    return (const char *)rom.data + (gba_peek(gba, pointer, 4) - GBA_ROM);
}

static bool passes(Gba *gba, uint32_t entry) {
    const char *name = string_at(gba, entry), *reason = string_at(gba, entry + 12);
    uint32_t expected = gba_peek(gba, entry + 8, 4);
    gba_set_register(gba, SYSTEM_MODE, PC, gba_peek(gba, entry + 4, 4));
    gba_run_until(gba, gba_time(gba) + CASE_FRAMES * GBA_FRAME_CYCLES);
    const GbaCrash *crash = gba_crash(gba);
    uint32_t result = gba_register(gba, SYSTEM_MODE, 0);
    if (*reason ? crash && strstr(crash->reason, reason) : !crash && result == expected)
        return true;
    fprintf(stderr, "%s: expected %u (0x%X) %s, got %u (0x%X) %s\n", name, expected, expected, reason, result,
            result, crash ? crash->reason : "");
    return false;
}

LOOP_TEST(every_case_gives_its_value, 0, 2) {
    rom = folder_read(GUEST_DIR "/core_cases.gba");
    Gba *lister = boot(_i);
    uint32_t first = gba_register(lister, SYSTEM_MODE, 0), end = gba_register(lister, SYSTEM_MODE, 1);
    gba_destroy(lister);
    ck_assert_uint_gt((end - first) / CASE_BYTES, 80);
    unsigned failures = 0;
    for (uint32_t entry = first; entry < end; entry += CASE_BYTES) {
        Gba *gba = boot(_i);
        failures += !passes(gba, entry);
        gba_destroy(gba);
    }
    ck_assert_uint_eq(failures, 0);
}
