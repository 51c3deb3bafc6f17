#include "emu/probe/picture/reach.h"

#include "ppu/background.h"

enum {
    BG_UNITS = PPU_OBJ_VRAM / REACH_UNIT,
    AFFINE_REGISTERS = PPU_BG3PA - PPU_BG2PA,
};

static const Span EVERY_LINE = {0, GBA_VISIBLE_LINES}, NO_LINE = {0, 0};

void reach_begin(Reach *reach, const Journal *journal) {
    reach->journal = journal;
    reach->knows_backgrounds = reach->knows_sprites = false;
}

static void widen(Span *span, Span by) {
    span->begin = span->end && span->begin < by.begin ? span->begin : by.begin;
    span->end = span->end > by.end ? span->end : by.end;
}

static bool changed_any(const Reach *reach, uint32_t first_offset, uint32_t size) {
    return reach->journal->changed_registers &
           (register_bit(first_offset + size) - register_bit(first_offset));
}

// If not, the registers at the end of the frame say little about the rest of it.
static bool layers_kept(const Reach *reach) {
    return !changed_any(reach, PPU_DISPCNT, PPU_BG0HOFS);
}

// Backgrounds

static void mark_tile(Reach *reach, const PpuTextRow *row, unsigned entry, Span lines) {
    unsigned unit = row->tiles / REACH_UNIT + ((entry & PPU_MAP_TILE) << row->deep);
    for (unsigned end = ppu_min(unit + 1 + row->deep, BG_UNITS); unit < end; unit++)
        widen(&reach->units[unit], lines);
}

// An entry that was overwritten during the picture showed its old tile until then.
static void mark_replaced_tiles(Reach *reach, const PpuTextRow *row, uint32_t map, uint32_t map_size) {
    const Journal *journal = reach->journal;
    for (const Change *change = journal->changes; change < journal->changes + journal->count; change++) {
        uint32_t offset = change->address - GBA_VRAM;
        if (offset - map < map_size && offset < PPU_OBJ_VRAM && reach->units[offset / REACH_UNIT].end)
            mark_tile(reach, row, change->before, reach->units[offset / REACH_UNIT]);
    }
}

static void mark_row(Reach *reach, const PpuTextRow *row, unsigned tiles, Span lines) {
    for (unsigned tile = 0, last_entry = UINT32_MAX; tile < tiles; tile++) {
        uint32_t offset = ppu_entry_offset(row, tile);
        unsigned entry = ppu_fetch_halfword(reach->journal->ppu, offset);
        if (offset < PPU_OBJ_VRAM && (!tile || offset % REACH_UNIT == 0))
            widen(&reach->units[offset / REACH_UNIT], lines);
        if (entry != last_entry)
            mark_tile(reach, row, last_entry = entry, lines);
    }
}

// A layer that scrolled during the picture may have shown any column, or any row on any line.
static void mark_text(Reach *reach, unsigned bg) {
    const Ppu *ppu = reach->journal->ppu;
    unsigned bgcnt = ppu_bgcnt(ppu, bg);
    unsigned tiles = changed_any(reach, PPU_BG0HOFS + 4 * bg, 2) ? 2 * PPU_MAP_COLUMNS : PPU_TEXT_TILES;
    bool any_row = changed_any(reach, PPU_BG0VOFS + 4 * bg, 2) || bgcnt & PPU_BGCNT_MOSAIC;
    int top = -(int)(ppu_register(ppu, PPU_BG0VOFS + 4 * bg) % 8);
    int height = !any_row ? GBA_VISIBLE_LINES : bgcnt & PPU_BGCNT_TALL ? 512 : 256;
    PpuTextRow row = ppu_text_row_at(ppu, bg, 0);
    for (int y = top; y < height; y += 8) {
        row = ppu_text_row_at(ppu, bg, ppu_register(ppu, PPU_BG0VOFS + 4 * bg) + y);
        mark_row(reach, &row, tiles,
                 any_row ? EVERY_LINE : (Span){ppu_max(y, 0), ppu_min(y + 8, GBA_VISIBLE_LINES)});
    }
    mark_replaced_tiles(reach, &row, ppu_map_base(bgcnt), 4 * PPU_MAP_SIZE);
}

static void mark_blocks(Reach *reach, uint64_t blocks) {
    for (unsigned unit = 0; unit < BG_UNITS; unit++)
        if (blocks >> (unit * REACH_UNIT >> PPU_BLOCK_SHIFT) & 1)
            reach->units[unit] = EVERY_LINE;
}

static void learn_backgrounds(Reach *reach) {
    const Ppu *ppu = reach->journal->ppu;
    memset(reach->units, 0, BG_UNITS * sizeof(Span));
    for (unsigned bg = 0; bg < 4; bg++) {
        if (ppu->layout.enabled >> bg & 1 && ppu_kind(ppu, bg) == PPU_KIND_TEXT)
            mark_text(reach, bg);
        else if (ppu->layout.enabled >> bg & 1)
            mark_blocks(reach, ppu->layout.blocks[bg]);
    }
    reach->knows_backgrounds = true;
}

static Span bitmap_reach(const Reach *reach, uint32_t offset) {
    const Ppu *ppu = reach->journal->ppu;
    bool row_is_line = !changed_any(reach, PPU_BG2PA, AFFINE_REGISTERS) && !ppu_register(ppu, PPU_BG2PC) &&
                       ppu_register(ppu, PPU_BG2PD) == 0x100 && !ppu_register(ppu, PPU_BG2Y) &&
                       !ppu_register(ppu, PPU_BG2Y + 2) && !(ppu_bgcnt(ppu, 2) & PPU_BGCNT_MOSAIC);
    if (!row_is_line)
        return EVERY_LINE;
    PpuBitmap bitmap = ppu_bitmap(ppu);
    uint32_t row = (offset - bitmap.base) / (bitmap.width * bitmap.pixel_size);
    return row < (uint32_t)bitmap.height ? (Span){row, row + 1} : NO_LINE;
}

// Sprites

static void mark_texture(Reach *reach, const PpuShape *shape, Span lines) {
    const PpuTexture *texture = ppu_sprite_texture(reach->journal->ppu, shape);
    for (int row = 0; row < shape->box.texture_height / 8; row++) {
        uint32_t start = texture->first_tile + row * texture->row_pitch;
        for (int across = 0; across < shape->box.texture_width * 4 << shape->deep; across += REACH_UNIT) {
            uint32_t offset = (start & ~texture->column_wrap) | ((start + across) & texture->column_wrap);
            widen(&reach->units[BG_UNITS + offset % PPU_OBJ_VRAM_SIZE / REACH_UNIT], lines);
        }
    }
}

static void mark_sprite(Reach *reach, const uint8_t *oam, unsigned index) {
    const uint8_t *entry = oam + index * PPU_OAM_ENTRY_SIZE;
    PpuLineRange range = ppu_sprite_lines(entry);
    if (range.begin >= range.end)
        return;
    Span lines = {range.begin, range.end};
    uint16_t attributes[3];
    memcpy(attributes, entry, sizeof attributes);
    PpuShape shape = ppu_sprite_shape(attributes);
    widen(&reach->entries[index], lines);
    widen(&reach->sprites, lines);
    if (shape.box.affine)
        widen(&reach->affine_sprites, lines);
    mark_texture(reach, &shape, lines);
}

static void learn_sprites(Reach *reach) {
    const Journal *journal = reach->journal;
    uint8_t oam[PPU_OAM_SIZE];
    journal_first_oam(journal, oam);
    memset(reach->units + BG_UNITS, 0, sizeof reach->units - BG_UNITS * sizeof(Span));
    memset(reach->entries, 0, sizeof reach->entries);
    reach->sprites = reach->affine_sprites = NO_LINE;
    for (unsigned index = 0; index < PPU_SPRITES; index++)
        mark_sprite(reach, oam, index);
    for (const Change *change = journal->changes;
         journal->changed_oam && change < journal->changes + journal->count; change++) {
        if (change->address < GBA_OAM || change->kind == CHANGE_MISSING)
            continue;
        memcpy(oam + (change->address - GBA_OAM), &change->after, sizeof change->after);
        mark_sprite(reach, oam, (change->address - GBA_OAM) / PPU_OAM_ENTRY_SIZE);
    }
    reach->knows_sprites = true;
}

static Span sprite_reach(Reach *reach, uint32_t address) {
    if (!reach->knows_sprites)
        learn_sprites(reach);
    if (address < GBA_VRAM)
        return reach->sprites;
    if (address < GBA_OAM)
        return layers_kept(reach) ? reach->units[(address - GBA_VRAM) / REACH_UNIT] : EVERY_LINE;
    if (address % PPU_OAM_ENTRY_SIZE == PPU_MATRIX_OFFSET)
        return reach->affine_sprites;
    return reach->entries[(address - GBA_OAM) / PPU_OAM_ENTRY_SIZE];
}

// Registers

static bool register_is_used(const Ppu *ppu, uint32_t offset) {
    if (offset >= PPU_BG0HOFS && offset < PPU_BG2PA)
        return ppu->layout.enabled >> (offset - PPU_BG0HOFS) / 4 & 1;
    if (offset >= PPU_BG2PA && offset < PPU_WIN0H)
        return (ppu->layout.enabled & ppu->layout.walkers) >> (2 + (offset - PPU_BG2PA) / AFFINE_REGISTERS) &
               1;
    if (offset >= PPU_WIN0H && offset < PPU_MOSAIC)
        return ppu_dispcnt(ppu) >= PPU_DISPCNT_WIN0;
    return true;
}

Span reach_of(Reach *reach, const Change *change) {
    const Ppu *ppu = reach->journal->ppu;
    uint32_t address = change->address, offset = address & 0xFFFFFF;
    if (!reach->journal->shown_blocks)
        return NO_LINE;
    if (change_is_to_register(change))
        return !layers_kept(reach) || register_is_used(ppu, offset) ? EVERY_LINE : NO_LINE;
    if (address < GBA_VRAM)
        return offset < PPU_OBJ_PALETTE ? EVERY_LINE : sprite_reach(reach, address);
    if (address >= GBA_OAM || offset >= ppu->obj_vram)
        return sprite_reach(reach, address);
    if (!layers_kept(reach))
        return EVERY_LINE;
    if (ppu_kind(ppu, 2) == PPU_KIND_BITMAP)
        return bitmap_reach(reach, offset);
    if (!reach->knows_backgrounds)
        learn_backgrounds(reach);
    return reach->units[offset / REACH_UNIT];
}
