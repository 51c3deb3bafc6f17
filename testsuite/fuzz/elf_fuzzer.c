// ROM files of every kind (ELF, zip, gzip, image), and then their symbols and DWARF.
#include "testsuite/fuzz/fuzz.h"

#include "frontend/load/elf_image.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SYMBOLS_TRIED = 200, LARGEST_IMAGE_RUN = 1 << 20, RUN_ONE_IN = 16 };

static void try_line(Symbols *symbols, SourceLine source) {
    uint32_t addresses[SYMBOL_MATCHES_MAX];
    if (source.file)
        symbols_line_addresses(symbols, path_name(source.file), &source.line, addresses, SYMBOL_MATCHES_MAX);
}

static void try_address(Symbols *symbols, const Gba *gba, uint32_t address) {
    symbols_at(symbols, gba, address);
    symbols_label_at(symbols, gba, address);
    symbols_is_entry(symbols, address);
    symbols_code_state(symbols, gba, address);
    symbols_copy_at(symbols, gba, address);
    symbols_line_at(symbols, gba, address);
}

static void try_symbol(Symbols *symbols, const Gba *gba, const Symbol *symbol, Bytes elf) {
    bool ours = symbol->address < GBA_BIOS_SIZE;
    fuzz_require(!symbol->bytes || ours || symbol->size <= (size_t)(elf.data + elf.size - symbol->bytes));
    fuzz_require(strlen(symbol_name(symbols, symbol)) <= SYMBOL_NAME_MAX);
    try_address(symbols, gba, symbol->address);
    try_address(symbols, gba, symbol->address + symbol->size - 1);
    try_line(symbols, symbols_line_in(symbols, symbol, symbol->size / 2));
}

static void try_symbols(const Game *game, Symbols *symbols) {
    Error error;
    Gba *gba = game_start(game, NULL, &error);
    size_t count;
    const Symbol *list = symbols_list(symbols, &count), *found[SYMBOL_MATCHES_MAX];
    for (size_t i = 0; i < count && i < MOST_SYMBOLS_TRIED; i++)
        try_symbol(symbols, gba, &list[i], game->rom.elf);
    symbols_find(symbols, "main", found, SYMBOL_MATCHES_MAX);
    CodeEntry *entries;
    symbols_find_entries(symbols, "main", &entries);
    free(entries);
    gba_destroy(gba);
}

// A run takes far longer than all the rest.
static bool is_chosen_to_run(const uint8_t *data, size_t size) {
    unsigned sum = 0;
    while (size--)
        sum += *data++;
    return sum % RUN_ONE_IN == 0;
}

static void try_elf(const Game *game, bool run) {
    Error error;
    bool multiboot;
    Bytes elf = bytes_copy(game->rom.elf.data, game->rom.elf.size);
    elf_image_match("input", &elf, game->rom.image, &multiboot, &error);
    bytes_free(&elf);
    Symbols *symbols = game_symbols(game, &error);
    if (!symbols)
        return;
    try_symbols(game, symbols);
    if (run)
        fuzz_profile(game, symbols, FUZZ_REPORTS);
    symbols_destroy(symbols);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Game game = {0};
    Error error;
    if (!rom_parse("input", data, size, ROM_BOOT_DETECT, &game.rom, &error))
        fuzz_check_refusal(&error, "input");
    else if (game.rom.elf.size && game.rom.image.size <= LARGEST_IMAGE_RUN)
        try_elf(&game, is_chosen_to_run(data, size));
    game_free(&game);
    return 0;
}
