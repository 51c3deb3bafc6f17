// What the host is told about the BIOS: the calls, and the symbols and frames of its ELF file.
#include "bios/bios.h"
#include "testsuite/support/suite.h"

#include <elfutils/libdw.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>

START_TEST(calls_are_described) {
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
END_TEST

static void check_frame(Dwarf_CFI *frames, const char *name, uint32_t address) {
    Dwarf_Frame *frame = NULL;
    ck_assert_msg(dwarf_cfi_addrframe(frames, address, &frame) == 0, "%s has no frame", name);
    bool signal = false;
    int return_column = dwarf_frame_info(frame, NULL, NULL, &signal);
    ck_assert_int_eq(signal, !strncmp(name, "bios_irq", 8));
    ck_assert_int_eq(return_column, signal || !strncmp(name, "bios_swi", 8) ? 15 : 14);
    free(frame);
}

static Elf_Scn *symbol_section(Elf *elf, GElf_Shdr *header) {
    Elf_Scn *section = elf_nextscn(elf, NULL);
    while (gelf_getshdr(section, header)->sh_type != SHT_SYMTAB)
        section = elf_nextscn(elf, section);
    return section;
}

START_TEST(every_routine_has_a_size_and_a_frame) {
    char *file = malloc(bios_elf_size);
    ck_assert_ptr_nonnull(file);
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory(memcpy(file, bios_elf, bios_elf_size), bios_elf_size);
    Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    GElf_Shdr header;
    Elf_Data *symbols = elf_getdata(symbol_section(elf, &header), NULL);
    GElf_Sym symbol;
    int routines = 0;
    for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
        if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC)
            continue;
        ck_assert_uint_gt(symbol.st_size, 0);
        check_frame(dwarf_getcfi(dwarf), elf_strptr(elf, header.sh_link, symbol.st_name), symbol.st_value);
        routines++;
    }
    ck_assert_int_gt(routines, 30);
    dwarf_end(dwarf);
    elf_end(elf);
    free(file);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, calls_are_described);
    tcase_add_test(tests, every_routine_has_a_size_and_a_frame);
}
