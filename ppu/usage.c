// Which line uses a register, and from when; usage_memory.c answers the same for the memories.
#include "ppu/usage.h"

#include "ppu/background.h"
#include "ppu/raster.h"
#include "ppu/sprites.h"
#include "ppu/usage_memory.h"

enum {
    IO_REGION = 4,
    WINDOW_BITS = PPU_DISPCNT_WIN0 | PPU_DISPCNT_WIN1 | PPU_DISPCNT_OBJ_WINDOW,
    LATCHED_BITS = PPU_DISPCNT_FORCED_BLANK | 0x1F * PPU_DISPCNT_BG0,
};

// A write to one register, and the line that is asked about.
typedef struct Change {
    uint32_t offset;
    unsigned old, new;
    const PpuRaster *raster;
    unsigned layers; // those shown
} Change;

static int32_t used_if(bool used, int32_t cycle) {
    return used ? cycle : PPU_UNUSED;
}

// Whether the line shows a sprite that has this PPU_SPRITE_ flag.
static bool has_sprite(Ppu *ppu, const Change *change, unsigned flag) {
    if (!(change->layers & PPU_LAYER_OBJ))
        return false;
    const PpuSpriteSet *sprites = ppu_sprites_on(ppu, change->raster->line);
    for (unsigned index = 0; (index = ppu_next_sprite(sprites, index)) < PPU_SPRITES; index++)
        if (ppu->sprites.shapes[index].flags & flag)
            return true;
    return false;
}

static int32_t first_fetch(const Ppu *ppu, unsigned layers) {
    int32_t cycle = PPU_UNUSED;
    for (unsigned rest = layers & PPU_LAYER_BGS; rest; rest &= rest - 1)
        cycle = ppu_min(cycle, ppu_fetch_cycle(ppu, __builtin_ctz(rest)));
    return cycle;
}

// Switching something off acts at the compositor; switching it on must first be seen by the latch.
static int32_t dispcnt_use(Ppu *ppu, const Change *change) {
    unsigned changed = change->old ^ change->new, active = change->new ^ PPU_DISPCNT_FORCED_BLANK;
    int32_t cycle = used_if(changed & active & LATCHED_BITS, PPU_LATCH_CYCLE);
    if (ppu_is_blank(ppu, change->raster))
        return cycle;
    unsigned composed = change->layers * PPU_DISPCNT_BG0 | PPU_DISPCNT_FORCED_BLANK | WINDOW_BITS;
    cycle = ppu_min(cycle, used_if(changed & composed, PPU_COMPOSE_CYCLE));
    if (changed & PPU_DISPCNT_MODE && change->old / PPU_DISPCNT_BG0 & PPU_LAYER_BGS)
        cycle = ppu_min(cycle, ppu_min(first_fetch(ppu, change->layers), PPU_BITMAP_CYCLE));
    if (changed & PPU_DISPCNT_PAGE && (ppu_mode(ppu) == 4 || ppu_mode(ppu) == 5))
        cycle = ppu_min(cycle, first_fetch(ppu, change->layers));
    return changed & PPU_DISPCNT_OBJ_1D && has_sprite(ppu, change, PPU_SPRITE_PRESENT) ? PPU_PASS_START
                                                                                       : cycle;
}

static int32_t bgcnt_use(const Ppu *ppu, const Change *change) {
    unsigned bg = (change->offset - PPU_BG0CNT) / 2, changed = change->old ^ change->new;
    if (!(change->layers >> bg & 1))
        return PPU_UNUSED;
    unsigned fetched = ppu_kind(ppu, bg) == PPU_KIND_BITMAP ? PPU_BGCNT_MOSAIC : ~PPU_BGCNT_PRIORITY;
    return changed & fetched ? ppu_fetch_cycle(ppu, bg)
                             : used_if(changed & PPU_BGCNT_PRIORITY, PPU_COMPOSE_CYCLE);
}

// A larger fine scroll would have begun the line sooner.
static int32_t scroll_use(const Ppu *ppu, const Change *change) {
    unsigned bg = (change->offset - PPU_BG0HOFS) / 4;
    if (!(change->layers >> bg & 1) || ppu_kind(ppu, bg) != PPU_KIND_TEXT)
        return PPU_UNUSED;
    int sooner = change->offset % 4 ? 0 : ppu_max(0, (int)(change->new % 8) - (int)(change->old % 8));
    return ppu_fetch_cycle(ppu, bg) - sooner * PPU_PIXEL_CYCLES;
}

// Writing an origin's old value again still matters if the line would have stepped away from it.
static bool moves_origin(const Change *change, unsigned bg) {
    uint32_t origin = change->raster->origin[bg - 2][change->offset / 4 % 2];
    unsigned half = change->offset % 4 ? origin >> 16 & 0x0FFF : origin & 0xFFFF;
    return change->old != change->new || half != change->new;
}

static int32_t affine_use(const Ppu *ppu, const Change *change) {
    unsigned bg = change->offset < PPU_BG3PA ? 2 : 3;
    if (!(change->layers >> bg & 1) || ppu_kind(ppu, bg) == PPU_KIND_TEXT)
        return PPU_UNUSED;
    if (ppu_reload_bit(change->offset))
        return used_if(moves_origin(change, bg), PPU_ORIGIN_CYCLE);
    bool per_line = change->offset % 4;
    return per_line ? used_if(change->raster->line, PPU_ORIGIN_CYCLE) : ppu_fetch_cycle(ppu, bg);
}

static int32_t window_edge_use(const Ppu *ppu, const Change *change) {
    unsigned window = change->offset / 2 % 2;
    int32_t cycle = PPU_UNUSED;
    for (unsigned shift = 0; shift < 16 && ppu_dispcnt(ppu) & PPU_DISPCNT_WIN0 << window; shift += 8) {
        unsigned old = change->old >> shift & 0xFF, new = change->new >> shift & 0xFF;
        if (old == new)
            continue;
        if (change->offset >= PPU_WIN0V)
            cycle = ppu_min(cycle, used_if(old == change->raster->line || new == change->raster->line, 0));
        else if (change->raster->window_rows >> window & 1)
            cycle = ppu_min(cycle, ppu_min(old, new) * PPU_PIXEL_CYCLES);
    }
    return cycle;
}

static bool window_contents_used(Ppu *ppu, const Change *change) {
    unsigned dispcnt = ppu_dispcnt(ppu), windows = dispcnt / PPU_DISPCNT_WIN0 & change->raster->window_rows;
    unsigned changed = (change->old ^ change->new) & (change->layers | PPU_LAYER_EFFECTS) * 0x101;
    bool low = change->offset == PPU_WININ ? windows & 1 : dispcnt & WINDOW_BITS;
    bool high = change->offset == PPU_WININ
                    ? windows & 2
                    : dispcnt & PPU_DISPCNT_OBJ_WINDOW && has_sprite(ppu, change, PPU_SPRITE_WINDOW);
    return (low && changed & 0xFF) || (high && changed >> 8);
}

// The vertical sizes are counted out before the line begins.
static int32_t mosaic_use(Ppu *ppu, const Change *change) {
    unsigned changed = change->old ^ change->new;
    bool backgrounds = false;
    for (unsigned bg = 0; bg < 4; bg++)
        backgrounds |= change->layers >> bg & 1 && ppu_bgcnt(ppu, bg) & PPU_BGCNT_MOSAIC;
    bool sprites = has_sprite(ppu, change, PPU_SPRITE_MOSAIC);
    if (backgrounds && changed & 0x00F0)
        return 0;
    return used_if((backgrounds && changed & 0x000F) || (sprites && changed & 0x0F00), PPU_COMPOSE_CYCLE);
}

static bool blending_used(Ppu *ppu, const Change *change) {
    unsigned bldcnt = ppu_register(ppu, PPU_BLDCNT), present = change->layers | PPU_LAYER_BACKDROP;
    bool translucent = has_sprite(ppu, change, PPU_SPRITE_TRANSLUCENT);
    if (change->offset == PPU_BLDY)
        return ppu_effect(ppu) >= PPU_EFFECT_BRIGHTEN && bldcnt & present;
    if (change->offset == PPU_BLDALPHA)
        return (translucent || (ppu_effect(ppu) == PPU_EFFECT_ALPHA && bldcnt & present)) &&
               bldcnt >> 8 & present;
    unsigned either = change->old | change->new, effect_bits = 3 << 6;
    bool has_effect = translucent || (either & effect_bits && either & present);
    return has_effect && (change->old ^ change->new) & (present * 0x101 | effect_bits);
}

static int32_t register_use(Ppu *ppu, const Change *change) {
    uint32_t offset = change->offset;
    if (offset == PPU_DISPCNT)
        return dispcnt_use(ppu, change);
    if (ppu_is_blank(ppu, change->raster))
        return PPU_UNUSED;
    if (offset == PPU_GREENSWAP)
        return PPU_COMPOSE_CYCLE;
    if (offset < PPU_BG0HOFS)
        return bgcnt_use(ppu, change);
    if (offset < PPU_BG2PA)
        return scroll_use(ppu, change);
    if (offset < PPU_WIN0H)
        return affine_use(ppu, change);
    if (offset < PPU_WININ)
        return window_edge_use(ppu, change);
    if (offset == PPU_MOSAIC)
        return mosaic_use(ppu, change);
    return used_if(offset < PPU_MOSAIC ? window_contents_used(ppu, change) : blending_used(ppu, change),
                   PPU_COMPOSE_CYCLE);
}

// The part of a write that falls in one halfword.
typedef struct Halfword {
    uint32_t address;
    uint16_t value, mask;
} Halfword;

PPU_INLINE Halfword halfword_of(uint32_t address, unsigned size, uint32_t value, unsigned half) {
    if (size == 1)
        return (Halfword){address & ~1U, (value & 0xFF) * 0x101, address % 2 ? 0xFF00 : 0x00FF};
    return (Halfword){(address & -size) + 2 * half, value >> 16 * half, 0xFFFF};
}

// Describes a write to a register, and says whether it does anything.
PPU_INLINE bool find_change(const Ppu *ppu, Halfword write, Change *change) {
    change->offset = write.address & 0xFFFFFF;
    if (change->offset >= PPU_REGISTERS_END)
        return false;
    change->old = ppu_register(ppu, change->offset);
    change->new = ppu_merge_register(ppu, change->offset, write.value, write.mask);
    return change->old != change->new || ppu_reload_bit(change->offset);
}

static bool changes_memory(const Ppu *ppu, Halfword write) {
    bool takes_bytes = ppu_port(ppu, write.address) <= PPU_PORT_BG_VRAM;
    uint32_t offset;
    if (write.address >> 24 == PPU_VRAM_REGION && !ppu_vram_offset(ppu, write.address, &offset))
        return false;
    return (write.mask == 0xFFFF || takes_bytes) && ppu_read(ppu, write.address, 2) != write.value;
}

PPU_INLINE int32_t earliest_register_use(const Ppu *ppu, const Change *change) {
    if (change->offset == PPU_DISPCNT)
        return (change->old ^ change->new) & PPU_DISPCNT_OBJ_1D ? PPU_PASS_START : PPU_EARLIEST_FETCH;
    if (change->offset >= PPU_BG0HOFS && change->offset < PPU_BG2PA)
        return scroll_use(ppu,
                          &(Change){change->offset, change->old, change->new, NULL, ppu->layout.enabled});
    if (change->offset >= PPU_BG0CNT && change->offset < PPU_WIN0H)
        return used_if(ppu->layout.enabled & PPU_LAYER_BGS,
                       change->offset < PPU_BG2PA ? PPU_EARLIEST_FETCH : PPU_ORIGIN_CYCLE);
    bool at_once =
        (change->offset >= PPU_WIN0H && change->offset < PPU_WININ) || change->offset == PPU_MOSAIC;
    return at_once ? 0 : PPU_COMPOSE_CYCLE;
}

PPU_INLINE int32_t earliest_use(const Ppu *ppu, Halfword write) {
    static const int32_t of_port[PPU_PORTS] = {PPU_COMPOSE_CYCLE, PPU_EARLIEST_FETCH, PPU_PASS_START,
                                               PPU_PASS_START};
    if (write.address >> 24 != IO_REGION)
        return used_if(changes_memory(ppu, write), of_port[ppu_port(ppu, write.address)]);
    Change change;
    return find_change(ppu, write, &change) ? earliest_register_use(ppu, &change) : PPU_UNUSED;
}

int32_t ppu_earliest_use(const Ppu *ppu, uint32_t address, unsigned size, uint32_t value) {
    int32_t cycle = earliest_use(ppu, halfword_of(address, size, value, 0));
    return size == 4 ? ppu_min(cycle, earliest_use(ppu, halfword_of(address, size, value, 1))) : cycle;
}

static int32_t first_use(Ppu *ppu, const PpuRaster *raster, Halfword write) {
    if (write.address >> 24 != IO_REGION)
        return changes_memory(ppu, write) ? ppu_memory_use(ppu, raster, write.address, write.value)
                                          : PPU_UNUSED;
    Change change = {.raster = raster, .layers = ppu_shown_layers(ppu, raster)};
    return find_change(ppu, write, &change) ? register_use(ppu, &change) : PPU_UNUSED;
}

int32_t ppu_first_use(Ppu *ppu, uint64_t time, unsigned line, uint32_t address, unsigned size,
                      uint32_t value) {
    if (line >= PPU_HEIGHT)
        return PPU_UNUSED;
    if (time % PPU_LINE_CYCLES >= PPU_DRAW_END)
        ppu_catch_up(ppu, time);
    else
        ppu_catch_up_lines(ppu, time);
    PpuRaster raster;
    ppu_raster_of_line(ppu, line, &raster);
    int32_t cycle = first_use(ppu, &raster, halfword_of(address, size, value, 0));
    return size == 4 ? ppu_min(cycle, first_use(ppu, &raster, halfword_of(address, size, value, 1))) : cycle;
}
