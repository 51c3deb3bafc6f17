#include "emu/probe/disassembly.h"
#include "emu/probe/profile/choice.h"
#include "emu/probe/symbols/elf_file.h"
#include "testsuite/probe/fixture.h"
#include "testsuite/support/random.h"

TEST(names_are_readable_and_found_by_any_spelling) {
    const struct {
        const char *typed, *name;
    } cases[] = {{"Mixer::frame", "Mixer::frame"},
                 {"frame", "Mixer::frame"},
                 {"_ZN5Mixer5frameEi", "Mixer::frame"},
                 {"bn::vector::push", "bn::vector<int, 8>::push"},
                 {"vector<int, 8>::push", "bn::vector<int, 8>::push"},
                 {"Mixer::swap", "agb::sound::mixer::Mixer::swap"},
                 {"commit", "agb::display::commit"},
                 {"update", "update"},
                 {"bios_irq", "bios_irq"}};
    Symbols *symbols = guest_symbols("names");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_str_eq(symbol_name(symbols, symbol_named(symbols, cases[i].typed)), cases[i].name);
    ck_assert(!profile_knows_function(symbols, "rame") && !profile_knows_function(symbols, ""));
    ck_assert(profile_knows_function(symbols, "0x3000000") && !profile_knows_function(symbols, "0x3000000z"));
}

TEST(untyped_and_sizeless_symbols_reach_to_the_next) {
    Symbols *symbols = guest_symbols("calls");
    const Symbol *untyped = symbol_named(symbols, "untyped"), *label = symbol_named(symbols, "inner_label");
    ck_assert(untyped->kind == SYMBOL_FUNCTION && label->kind == SYMBOL_LABEL && !untyped->thumb);
    ck_assert_uint_eq(untyped->address + untyped->size, symbol_named(symbols, "copied")->address);
    ck_assert_ptr_eq(symbols_at(symbols, NULL, label->address + 4), untyped);
    ck_assert(symbols_is_entry(symbols, untyped->address) && !symbols_is_entry(symbols, label->address));
    ck_assert_int_eq(symbols_code_state(symbols, NULL, untyped->address + untyped->size - 4), CODE_DATA);
    ck_assert_int_eq(symbol_named(symbols, "code_buffer")->kind, SYMBOL_DATA);

    const Symbol *thumb = symbol_named(symbols, "thumb_calls");
    ck_assert(thumb->thumb && thumb->address % 2 == 0);
    ck_assert_int_eq(symbols_code_state(symbols, NULL, thumb->address + 2), CODE_THUMB);
    ck_assert_str_eq(symbols_at(symbols, NULL, GBA_IWRAM)->raw_name, "far_callee");
    ck_assert_str_eq(symbols_at(symbols, NULL, 0x130)->raw_name, "bios_irq");
    ck_assert_ptr_null(symbols_at(symbols, NULL, GBA_VRAM));
}

TEST(lines_and_addresses_lead_to_each_other) {
    Symbols *symbols = guest_symbols("names");
    uint32_t line = source_line_with("// no code"), addresses[SYMBOL_MATCHES_MAX];
    ck_assert_uint_eq(symbols_line_addresses(symbols, "guest\\names.c", &line, addresses, SYMBOL_MATCHES_MAX),
                      1);
    ck_assert_uint_eq(line, source_line_with("// hot"));
    ck_assert_ptr_eq(symbols_at(symbols, NULL, addresses[0]), symbol_named(symbols, "slow"));
    ck_assert_uint_eq(symbols_line_at(symbols, NULL, addresses[0]).line, line);
    ck_assert_uint_eq(symbols_line_addresses(symbols, "ames.c", &line, addresses, SYMBOL_MATCHES_MAX), 0);
}

LOOP_TEST(the_resident_overlay_gives_the_name_and_line, 0, 2) {
    Trial trial = {.rom = "names"};
    trial_prepare(&trial);
    const char *names[] = {"first_overlay", "second_overlay"},
               *marks[] = {"// first overlay", "// second overlay"};
    const Symbol *overlay = symbol_named(trial.symbols, names[_i]);
    for (uint32_t offset = 0; offset < overlay->size; offset++)
        gba_poke(trial.gba, overlay->address + offset, 1, overlay->bytes[offset]);
    uint32_t marked = source_line_with(marks[_i]), seen = 0;
    for (uint32_t address = overlay->address; address < overlay->address + overlay->size; address += 4) {
        ck_assert_ptr_eq(symbols_at(trial.symbols, trial.gba, address), overlay);
        uint32_t line = symbols_line_at(trial.symbols, trial.gba, address).line;
        ck_assert_msg(line + 2 >= marked && line <= marked + 2, "line %u", line);
        seen += line == marked;
    }
    ck_assert_uint_gt(seen, 0);
}

TEST(known_engines_mixers_are_recognised) {
    Symbol symbol = {0};
    ck_assert(is_known_mixer(&(Function){.name = "mmMixerMix", .symbol = &symbol}));
    ck_assert(is_known_mixer(&(Function){.name = "agb_rs__mixer_collapse", .symbol = &symbol}));
    ck_assert(!is_known_mixer(&(Function){.name = "SoundMain", .symbol = &symbol}));
}

static void ask_everything(Symbols *symbols) {
    size_t count;
    const Symbol *list = symbols_list(symbols, &count);
    for (size_t i = 0; i < count; i++) {
        const Symbol *found = symbols_at(symbols, NULL, list[i].address);
        if (strlen(symbol_name(symbols, &list[i])) > SYMBOL_NAME_MAX ||
            (found && list[i].address - found->address >= found->size))
            ck_abort_msg("symbol %zu is wrong", i);
        symbols_line_in(symbols, &list[i], 2);
    }
}

TEST(a_damaged_file_is_refused_or_read_safely) {
    const char *error = NULL;
    ck_assert_ptr_null(symbols_create((const uint8_t *)"not an ELF file at all", 22, true, &error));
    ck_assert_ptr_nonnull(strstr(error, "ELF"));
    Bytes elf = guest_file("names", "elf");
    uint64_t seed = 1;
    for (unsigned round = 0; round < 1000; round++) {
        Bytes damaged = bytes_copy(elf.data, elf.size);
        for (unsigned i = 0; i < 8; i++)
            damaged.data[elf.size - 1 - random_below(&seed, 5000)] = random_next(&seed);
        Symbols *symbols = symbols_create(damaged.data, elf.size - (round % 50 ? 0 : round), false, &error);
        if (symbols)
            ask_everything(symbols);
        symbols_destroy(symbols);
        bytes_free(&damaged);
    }
}

LOOP_TEST(a_damaged_tree_of_debug_information_is_read_safely, 0, 2) {
    Bytes elf = guest_file("inlined", "elf");
    ElfFile file;
    ck_assert_int_eq(elf_open(&file, elf.data, elf.size), ELF_READABLE);
    ElfSection section = {0};
    for (size_t i = 0; i < file.header.section_count; i++) {
        ElfSection next = elf_section(&file, i);
        if (!strcmp(elf_section_name(&file, &next), _i ? ".debug_abbrev" : ".debug_info"))
            section = next;
    }
    ck_assert_uint_gt(section.size, 0);
    uint64_t seed = 1;
    for (unsigned round = 0; round < 300; round++) {
        Bytes damaged = bytes_copy(elf.data, elf.size);
        for (unsigned i = 0; i < 3; i++)
            damaged.data[section.offset + random_below(&seed, section.size)] = random_next(&seed);
        Symbols *symbols = symbols_create(damaged.data, damaged.size, false, NULL);
        ck_assert_ptr_nonnull(symbols);
        CodeEntry *entries;
        ck_assert_uint_gt(symbols_find_entries(symbols, "draw", &entries), 0);
        free(entries);
        ask_everything(symbols);
        symbols_destroy(symbols);
        bytes_free(&damaged);
    }
}

TEST(instructions_are_disassembled_for_the_arm7) {
    Disassembler *disassembler = disassembler_create();
    ck_assert_str_eq(disassemble(disassembler, GBA_ROM, 0xE12FFF1E, false).text, "bx lr");
    ck_assert_str_eq(disassemble(disassembler, GBA_ROM, 0xE1A0C00B, false).text, "mov r12, r11");
    Disassembly call = disassemble(disassembler, GBA_ROM, 0xF802F000, true);
    ck_assert(call.size == 4 && call.has_target && call.target == GBA_ROM + 8);
    Disassembly load = disassemble(disassembler, GBA_ROM + 2, 0x4801, true);
    ck_assert(load.size == 2 && load.has_literal && load.literal == GBA_ROM + 8);
    Disassembly later = disassemble(disassembler, GBA_ROM, 0x4FF0E92D, true);
    ck_assert_str_eq(later.text, ".hword 0xe92d");
    disassembler_destroy(disassembler);
}
