// What the registers mean: which layers show, of what kind they are, and where their data lies.
#pragma once

#include "ppu/ppu.h"
#include "ppu/timing.h"

#define PPU_NEVER (UINT64_MAX - 1)

typedef enum PpuKind { PPU_KIND_NONE, PPU_KIND_TEXT, PPU_KIND_AFFINE, PPU_KIND_BITMAP } PpuKind;

// A pixel's tag is its priority and its layer's PPU_LAYER_ bit, so the lower of two backgrounds' is in front.
enum {
    PPU_TAG_PRIORITY_SHIFT = 6,
    PPU_TAG_PRIORITY = 3 << PPU_TAG_PRIORITY_SHIFT,
    PPU_TAG_BACKDROP = PPU_TAG_PRIORITY | PPU_LAYER_BACKDROP,
};

static inline int ppu_min(int a, int b) {
    return a < b ? a : b;
}

static inline int ppu_max(int a, int b) {
    return a > b ? a : b;
}

static inline unsigned ppu_dispcnt(const Ppu *ppu) {
    return ppu_register(ppu, PPU_DISPCNT);
}

static inline unsigned ppu_mode(const Ppu *ppu) {
    return ppu_dispcnt(ppu) & PPU_DISPCNT_MODE;
}

static inline unsigned ppu_bgcnt(const Ppu *ppu, unsigned bg) {
    return ppu_register(ppu, PPU_BG0CNT + 2 * bg);
}

static inline unsigned ppu_hofs(const Ppu *ppu, unsigned bg) {
    return ppu_register(ppu, PPU_BG0HOFS + 4 * bg);
}

// `bg2_offset` names BG2's register of the kind; `bg` is 2 or 3.
static inline int32_t ppu_affine_register(const Ppu *ppu, unsigned bg, uint32_t bg2_offset) {
    return (int16_t)ppu_register(ppu, bg2_offset + (bg - 2) * (PPU_BG3PA - PPU_BG2PA));
}

static inline PpuKind ppu_kind(const Ppu *ppu, unsigned bg) {
    static const uint8_t kinds[8][4] = {
        {PPU_KIND_TEXT, PPU_KIND_TEXT, PPU_KIND_TEXT, PPU_KIND_TEXT},
        {PPU_KIND_TEXT, PPU_KIND_TEXT, PPU_KIND_AFFINE},
        {[2] = PPU_KIND_AFFINE, PPU_KIND_AFFINE},
        {[2] = PPU_KIND_BITMAP},
        {[2] = PPU_KIND_BITMAP},
        {[2] = PPU_KIND_BITMAP},
    };
    return kinds[ppu_mode(ppu)][bg];
}

static inline bool ppu_has_direct_colour(const Ppu *ppu) {
    return ppu_mode(ppu) == 3 || ppu_mode(ppu) == 5;
}

// A layer goes off at once but comes on through the latch; forced blank does the opposite.
static inline unsigned ppu_running_layers(const Ppu *ppu, const PpuRaster *raster) {
    return ppu->layout.enabled & raster->latch[0] / PPU_DISPCNT_BG0;
}

static inline bool ppu_is_blank(const Ppu *ppu, const PpuRaster *raster) {
    return (ppu_dispcnt(ppu) | raster->latch[0]) & PPU_DISPCNT_FORCED_BLANK;
}

static inline unsigned ppu_shown_layers(const Ppu *ppu, const PpuRaster *raster) {
    return ppu_is_blank(ppu, raster) ? 0 : ppu_running_layers(ppu, raster);
}

static inline PpuEffect ppu_effect(const Ppu *ppu) {
    return ppu_register(ppu, PPU_BLDCNT) >> 6 & 3;
}

static inline uint32_t ppu_tile_base(unsigned bgcnt) {
    return (bgcnt >> 2 & 3) * 0x4000;
}

static inline uint32_t ppu_map_base(unsigned bgcnt) {
    return (bgcnt >> 8 & 31) * 0x800;
}

// The cycle of a background's first fetch.
static inline int ppu_fetch_cycle(const Ppu *ppu, unsigned bg) {
    switch (ppu_kind(ppu, bg)) {
    case PPU_KIND_AFFINE:
        return bg == 2 ? PPU_BG2_AFFINE_CYCLE : PPU_BG3_AFFINE_CYCLE;
    case PPU_KIND_BITMAP:
        return PPU_BITMAP_CYCLE;
    default:
        return PPU_FETCH_CYCLE + bg - ppu_hofs(ppu, bg) % 8 * PPU_PIXEL_CYCLES;
    }
}

// The blocks that hold any of the VRAM offsets [begin, end).
static inline uint64_t ppu_blocks_between(uint32_t begin, uint32_t end) {
    return (2ULL << ((end - 1) >> PPU_BLOCK_SHIFT)) - (1ULL << (begin >> PPU_BLOCK_SHIFT));
}

// The blocks that the backgrounds among `layers` may read on any line.
static inline uint64_t ppu_blocks_of_layers(const Ppu *ppu, unsigned layers) {
    uint64_t blocks = 0;
    for (unsigned rest = layers & PPU_LAYER_BGS; rest; rest &= rest - 1)
        blocks |= ppu->layout.blocks[__builtin_ctz(rest)];
    return blocks;
}

// When the first visible line after the current one begins.
static inline uint64_t ppu_next_visible_line(const Ppu *ppu) {
    unsigned line = ppu->raster.line;
    return ppu->line_start + (line + 1 < PPU_HEIGHT ? 1 : PPU_LINES - line) * PPU_LINE_CYCLES;
}

// The bit of PpuRaster.reload that a write to this register sets, whatever its value.
static inline unsigned ppu_reload_bit(uint32_t offset) {
    static const uint8_t bits[PPU_REGISTERS_END / 4] = {[PPU_BG2X / 4] = 1, 2, [PPU_BG3X / 4] = 4, 8};
    return bits[offset / 4];
}

// The bits that exist in each halfword.
extern const uint16_t ppu_register_bits[PPU_REGISTERS_END / 2];

// What a register would hold after a write.
static inline uint16_t ppu_merge_register(const Ppu *ppu, uint32_t offset, uint16_t value, uint16_t mask) {
    return ((ppu_register(ppu, offset) & ~mask) | (value & mask)) & ppu_register_bits[offset / 2];
}
