// What the host is told about the BIOS: the calls, and the symbols and frames of its ELF file.
#include "bios/bios.h"
#include "emu/probe/symbols.h"
#include "testsuite/support/program.h"

TEST(calls_are_described) {
    ck_assert_str_eq(bios_call(0x06)->name, "Div");
    ck_assert(bios_call(0x06)->supported && bios_call(0x06)->exact_timing);
    ck_assert(bios_call(0x11)->supported && !bios_call(0x11)->exact_timing);
    ck_assert(bios_call(0xFA)->supported && bios_call(0xFF)->supported);
    ck_assert_str_eq(bios_call(0x1C)->name, "SoundDriverMain");
    ck_assert(!bios_call(0x1C)->supported);
    for (unsigned number = 0x2B; number < 0x200; number++)
        if (number != 0xFA && number != 0xFF)
            ck_assert(!bios_call(number)->supported && !strcmp(bios_call(number)->name, "unknown"));
}

// In readelf's listing, "cie=OFFSET pc=START.." describes a routine, and refers to the entry at that offset
// for what it shares with others. There, the augmentation "S" marks a signal frame.
static void check_frame(const char *listing, const char *name, uint32_t address) {
    char wanted[32];
    snprintf(wanted, sizeof wanted, " pc=%08x..", address);
    const char *frame = strstr(listing, wanted);
    ck_assert_msg(frame, "%s has no frame", name);
    snprintf(wanted, sizeof wanted, "\n%.8s ", frame - 8);
    const char *shared = strstr(listing, wanted);
    bool signal = strchr(shared, '"')[1] == 'S';
    ck_assert_int_eq(signal, !strncmp(name, "bios_irq", 8));
    snprintf(wanted, sizeof wanted, "column: %d\n", signal || !strncmp(name, "bios_swi", 8) ? 15 : 14);
    ck_assert_msg(strstr(shared, wanted) == strstr(shared, "column: "), "%s returns by another register",
                  name);
}

TEST(every_routine_has_a_size_and_a_frame) {
    const char *frames =
        expect_status(spawn(GUEST_READELF, "--debug-dump=frames", GUEST_DIR "/bios.elf"), 0).out;
    Symbols *symbols = symbols_create(NULL, 0, true, NULL);
    size_t count, routines = 0;
    const Symbol *list = symbols_list(symbols, &count);
    for (const Symbol *symbol = list; symbol < list + count; symbol++) {
        if (symbol->kind != SYMBOL_FUNCTION || symbols_at(symbols, NULL, symbol->address) != symbol)
            continue;
        ck_assert_msg(symbol->sized, "%s has no size", symbol->raw_name);
        check_frame(frames, symbol->raw_name, symbol->address);
        routines++;
    }
    ck_assert_uint_gt(routines, 30);
    symbols_destroy(symbols);
}
