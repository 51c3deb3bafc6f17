#include "emu/probe/program/play.h"

#include "base/memory.h"

#include <string.h>

static bool update_copy(void *copy, const void *original, size_t size) {
    bool differs = memcmp(copy, original, size) != 0;
    if (differs)
        memcpy(copy, original, size);
    return differs;
}

void play_frame_end(Play *play, const Vitals *vitals) {
    Gba *gba = vitals->stack->gba;
    const Ppu *ppu = gba_ppu(gba);
    play->is_still = !(update_copy(play->oam, ppu->oam, sizeof play->oam) +
                       update_copy(play->palette, ppu->palette, sizeof play->palette) +
                       update_copy(play->registers, ppu->registers, sizeof play->registers));
    if (play_was_game(play) || !(vitals_listens(vitals) || vitals_handler_listens(vitals)))
        return;
    uint64_t written_at = 0;
    for (unsigned block = 0; block < PPU_BLOCK_BG_PALETTE; block++)
        written_at = MAX(written_at, ppu->watch.written_at[block]);
    play->frames += !play->is_still || written_at != play->vram_written_at;
    play->vram_written_at = written_at;
    play->had_key |= gba_keys(gba) != 0;
}
