#include "engine/pack/pack.h"

#include <string.h>

extern const uint8_t engine_player_gba[];
extern const size_t engine_player_gba_size;

// The player looks for its bank right after its own end.
Bytes pack_rom(const Pack *pack) {
    Bytes rom = bytes_allocate(engine_player_gba_size + ((pack->bank.size + 3) & ~(size_t)3));
    memcpy(rom.data, engine_player_gba, engine_player_gba_size);
    memcpy(rom.data + engine_player_gba_size, pack->bank.data, pack->bank.size);
    return rom;
}
