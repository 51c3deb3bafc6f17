#include "ppu/ppu.h"

#include "ppu/layout.h"
#include "ppu/line.h"
#include "ppu/paint/painter.h"
#include "ppu/raster.h"
#include "ppu/sprites.h"

// DISPCNT's bit 3 can be set only by the BIOS, on the way to Game Boy mode.
// clang-format off
const uint16_t ppu_register_bits[PPU_REGISTERS_END / 2] = {
    0xFFF7, 0x0001, 0, 0,                                           // DISPCNT, GREENSWAP, DISPSTAT, VCOUNT
    0xDFFF, 0xDFFF, 0xFFFF, 0xFFFF,                                 // BG0CNT to BG3CNT
    0x01FF, 0x01FF, 0x01FF, 0x01FF, 0x01FF, 0x01FF, 0x01FF, 0x01FF, // BG0HOFS to BG3VOFS
    0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0x0FFF, 0xFFFF, 0x0FFF, // BG2PA to BG2Y
    0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0x0FFF, 0xFFFF, 0x0FFF, // BG3PA to BG3Y
    0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0x3F3F, 0x3F3F, 0xFFFF, 0,      // WIN0H to MOSAIC
    0x3FFF, 0x1F1F, 0x001F, 0,                                      // BLDCNT, BLDALPHA, BLDY
};
// clang-format on

static void forget_forecasts(Ppu *ppu) {
    for (unsigned port = 0; port < PPU_PORTS; port++)
        ppu->contention[port].length = 0;
    ppu->background_fetchers.layers = 0;
    ppu->scout.valid = false;
    ppu->palette_reads.valid = false;
    ppu_forget_plans(ppu);
}

static void leave_dispcnt(Ppu *ppu, uint64_t time, unsigned changes) {
    if (changes & PPU_DISPCNT_SPRITE_BITS)
        ppu_catch_up_pass(ppu, time);
    unsigned stopped = ppu_running_layers(ppu, &ppu->raster) & changes / PPU_DISPCNT_BG0 & PPU_LAYER_BGS;
    for (; stopped; stopped &= stopped - 1)
        if (ppu_kind(ppu, __builtin_ctz(stopped)) == PPU_KIND_TEXT)
            ppu_hold_tile(ppu, __builtin_ctz(stopped));
}

// The others matter to nothing but pixels and stalls.
static bool moves_counters(uint32_t offset) {
    bool is_affine = offset >= PPU_BG2PA && offset < PPU_WIN0H;
    return is_affine ? offset % 4 || offset % 16 >= PPU_BG2X % 16
                     : offset < PPU_BG0HOFS || (offset >= PPU_WIN0H && offset <= PPU_MOSAIC);
}

static __attribute__((noinline)) void change_register(Ppu *ppu, uint64_t time, uint32_t offset,
                                                      uint16_t value) {
    unsigned changes = value ^ ppu_register(ppu, offset);
    if (ppu->drawing || moves_counters(offset))
        ppu_catch_up(ppu, time);
    if (offset == PPU_DISPCNT)
        leave_dispcnt(ppu, time, changes);
    ppu->registers[offset / 2] = value;
    ppu->raster.reload |= ppu_reload_bit(offset);
    if (changes || ppu->raster.line < PPU_HEIGHT)
        ppu->still_frames = 0;
    forget_forecasts(ppu);
    if (offset < PPU_BG0HOFS)
        ppu_lay_out_backgrounds(ppu);
    else if (offset >= PPU_WIN0H && offset < PPU_WIN0V)
        ppu_lay_out_windows(ppu);
}

void ppu_write_register(Ppu *ppu, uint64_t time, uint32_t offset, uint16_t value, uint16_t mask) {
    value = ppu_merge_register(ppu, offset, value, mask);
    if (value != ppu_register(ppu, offset) || ppu_reload_bit(offset))
        change_register(ppu, time, offset, value);
}

void ppu_run(Ppu *ppu, uint64_t time) {
    ppu_catch_up(ppu, time);
    ppu_catch_up_pass(ppu, time);
}

void ppu_set_drawing(Ppu *ppu, uint64_t time, bool on) {
    if (on == ppu->drawing)
        return;
    ppu_run(ppu, time);
    ppu->drawing = on;
    ppu->missed |= on ? 0 : ppu->changed | ppu->changed_before;
    ppu_forget_plans(ppu);
    if (on)
        ppu_resume_drawing(ppu);
}

void ppu_watch(Ppu *ppu, uint64_t (*write)(void *context, const PpuWrite *write), void *context) {
    ppu->watch = (PpuWatch){.write = write, .context = context};
    ppu_forget_plans(ppu);
}

void ppu_restored(Ppu *ppu, uint64_t time) {
    ppu_restored_blocks(ppu, time, UINT64_MAX);
}

void ppu_restored_blocks(Ppu *ppu, uint64_t time, uint64_t blocks) {
    ppu->missed |= blocks | ppu->changed | ppu->changed_before;
    for (uint32_t offset = 0; offset < PPU_REGISTERS_END; offset += 2)
        ppu->registers[offset / 2] &= ppu_register_bits[offset / 2];
    for (unsigned which = 0; which < 4; which++) {
        int32_t *origin = &ppu->raster.origin[which / 2][which % 2];
        *origin = ppu_wrap_origin(*origin);
    }
    ppu->raster.window_columns &= 3;
    ppu->time = time;
    ppu->line_start = time - time % PPU_LINE_CYCLES;
    ppu->raster.line = time / PPU_LINE_CYCLES % PPU_LINES;
    ppu_doubt_all_sprites(ppu);
    ppu_lay_out_backgrounds(ppu);
    ppu_lay_out_windows(ppu);
    forget_forecasts(ppu);
    if (ppu->drawing)
        ppu_resume_drawing(ppu);
}

void ppu_init(Ppu *ppu, uint64_t time) {
    enum { ONE = 0x100, BG3 = PPU_BG3PA - PPU_BG2PA };
    ppu->registers[PPU_BG2PA / 2] = ppu->registers[(PPU_BG2PA + BG3) / 2] = ONE;
    ppu->registers[PPU_BG2PD / 2] = ppu->registers[(PPU_BG2PD + BG3) / 2] = ONE;
    ppu->painter = ppu_best_painter();
    ppu->drawing = true;
    ppu_reset_sprite_index(ppu);
    ppu_restored(ppu, time);
}
