#include "frontend/load/game.h"

#include "base/memory.h"
#include "frontend/load/save_file.h"
#include "frontend/load/snapshot_file.h"

#include <stdlib.h>

extern const uint8_t engine_demo_elf[];
extern const size_t engine_demo_elf_size;

static const char BUILT_IN_NAME[] = "built-in engine ROM";

bool game_load_rom(const GameOptions *options, Rom *rom, Error *error) {
    if (options->multiboot && options->cartridge)
        return error_set(error, "give --multiboot or --cartridge, not both");
    RomBoot boot = options->multiboot   ? ROM_BOOT_MULTIBOOT
                   : options->cartridge ? ROM_BOOT_CARTRIDGE
                                        : ROM_BOOT_DETECT;
    if (options->rom)
        return rom_load(options->rom, options->elf, boot, rom, error);
    if (options->elf)
        return rom_load(options->elf, NULL, boot, rom, error);
    return rom_parse(BUILT_IN_NAME, engine_demo_elf, engine_demo_elf_size, boot, rom, error);
}

static bool load_bios(Game *game, Error *error) {
    const char *path = game->options.bios;
    if (!path)
        return true;
    if (!file_read(path, GBA_BIOS_SIZE, &game->bios, error))
        return false;
    return game->bios.size == GBA_BIOS_SIZE ||
           error_set(error, "%s: has %zu bytes, and a GBA BIOS has %d", path, game->bios.size, GBA_BIOS_SIZE);
}

static bool load_snapshot(Game *game, Error *error) {
    GameOptions *options = &game->options;
    if (options->save || options->boot_lead || options->timer_phase || options->dirty_ram)
        return error_set(error,
                         "%s: a snapshot brings its own save data, boot phase and RAM, so give no others",
                         options->snapshot);
    game->snapshot = memory_allocate(1, sizeof *game->snapshot);
    if (!snapshot_load(options->snapshot, game, game->snapshot, error))
        return false;
    game->save = bytes_copy(game->snapshot->save.data, game->snapshot->save.size);
    options->boot_lead = game->snapshot->boot_lead;
    options->timer_phase = game->snapshot->timer_phase;
    options->dirty_ram = game->snapshot->dirty_ram;
    return true;
}

bool game_load_inputs(Game *game, Error *error) {
    const GameOptions *options = &game->options;
    if (options->keys && options->input)
        return error_set(error, "give --keys or --input, not both");
    if (options->keys && !keys_parse("--keys", options->keys, &game->script, error))
        return false;
    if (options->input && !keys_load(options->input, &game->script, error))
        return false;
    keys_overlay(&game->keys, 0, &game->script, 0);
    if (options->snapshot)
        return load_snapshot(game, error);
    const char *const others[] = {options->rom, options->elf, options->bios, options->input};
    for (size_t i = 0; options->save && i < COUNT_OF(others); i++)
        if (others[i] && file_same(others[i], options->save))
            return error_set(error, "%s: is %s, and cannot also be its save file", options->save,
                             i ? "another input" : "the ROM");
    return !options->save || save_file_read(options->save, &game->save, error);
}

bool game_load(const GameOptions *options, Game *game, Error *error) {
    *game = (Game){.options = *options};
    if (!game_load_rom(options, &game->rom, error) || !load_bios(game, error) ||
        !game_load_inputs(game, error)) {
        game_free(game);
        return false;
    }
    if (game->rom.warning)
        error_print("warning: %s", game->rom.warning);
    return true;
}

void game_forget_course(Game *game) {
    keys_free(&game->keys);
    course_free(&game->course);
}

void game_free_inputs(Game *game) {
    bytes_free(&game->save);
    keys_free(&game->script);
    game_forget_course(game);
    if (game->snapshot)
        snapshot_free(game->snapshot);
    free(game->snapshot);
    game->snapshot = NULL;
}

void game_free(Game *game) {
    rom_free(&game->rom);
    bytes_free(&game->bios);
    game_free_inputs(game);
}

const char *game_name(const Game *game) {
    const char *path = game->options.rom ? game->options.rom : game->options.elf;
    return path ? path : BUILT_IN_NAME;
}

GbaConfig game_config(const Game *game) {
    return (GbaConfig){.rom = game->rom.image.data,
                       .rom_size = game->rom.image.size,
                       .multiboot = game->rom.multiboot,
                       .bios = game->bios.data,
                       .keys = keys_held,
                       .keys_context = (void *)&game->keys,
                       .boot_lead = game->options.boot_lead,
                       .prescaler_phase = game->options.timer_phase,
                       .dirty_ram = game->options.dirty_ram};
}

Gba *game_start(const Game *game, const GbaConfig *config, Error *error) {
    GbaConfig usual = game_config(game);
    Gba *gba = memory_check(gba_create(config ? config : &usual));
    if (!game->save.size || gba_load_save_data(gba, game->save.data, game->save.size))
        return gba;
    error_format(error, "%s: has %zu bytes, which fits no save chip", game->options.save, game->save.size);
    gba_destroy(gba);
    return NULL;
}

Symbols *game_symbols(const Game *game, Error *error) {
    const char *problem = "";
    Symbols *symbols = symbols_create(game->rom.elf.data, game->rom.elf.size, !game->bios.size, &problem);
    if (!symbols)
        error_format(error, "%s: %s", game->rom.elf_path ? game->rom.elf_path : game_name(game), problem);
    return symbols;
}

bool game_store_save(const Game *game, const Gba *gba, Error *error) {
    Bytes save;
    save.data = (uint8_t *)gba_save_data(gba, &save.size);
    if (!game->options.save || !save.size || bytes_equal(save, game->save))
        return true;
    char *kept;
    bool written = save_file_write(game->options.save, game->save, save, &kept, error);
    if (kept)
        error_print("%s", kept);
    free(kept);
    return written;
}
