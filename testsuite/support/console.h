// Consoles that last until the test ends.
#pragma once

#include "emu/gba.h"
#include "testsuite/support/program.h"

// `config` brings whatever is not the ROM.
static inline Gba *console_with_rom(Bytes rom, GbaConfig config) {
    config.rom = rom.data;
    config.rom_size = rom.size;
    return kept(gba_create(&config));
}

#define console_with_file(path, ...) console_with_rom(folder_read(path), (GbaConfig){__VA_ARGS__})
