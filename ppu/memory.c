// Decides how much must be drawn before a write to video memory, and for how long more writes may follow
// with no drawing at all.
#include "ppu/line.h"
#include "ppu/raster.h"
#include "ppu/strips.h"

// The settle functions draw what the write must not reach. They return the cycle in which the block may next
// be read, or 0 if each write to it must be looked at.

static uint64_t settle_sprite_memory(Ppu *ppu, uint64_t time, bool is_oam) {
    unsigned cycle = ppu_catch_up_lines(ppu, time);
    ppu_catch_up_pass(ppu, time);
    PpuPassTime when = ppu_pass_at(ppu, cycle);
    if ((int64_t)(time - when.start) <= 0)
        return when.start;
    bool done = is_oam ? ppu->pass.index >= PPU_SPRITES : ppu_pass_is_drained(ppu, &ppu->pass, when.line);
    return done ? when.start + PPU_LINE_CYCLES : time;
}

// Effects that write OAM on every line change an entry or two, so those are noted one by one.
static uint64_t settle_oam(Ppu *ppu, uint64_t time, PpuExtent written) {
    uint64_t next_read = settle_sprite_memory(ppu, time, true);
    ppu_forget_plans(ppu);
    ppu->scout.valid = false;
    ppu->contention[PPU_PORT_OBJ_VRAM].length = ppu->contention[PPU_PORT_OAM].length = 0;
    unsigned index = written.begin / PPU_OAM_ENTRY_SIZE;
    if (ppu->raster.line < PPU_HEIGHT && (written.end - 1) / PPU_OAM_ENTRY_SIZE == index) {
        ppu->sprites.written.bits[index / 64] |= 1ULL << index % 64;
        return 0;
    }
    ppu_doubt_all_sprites(ppu);
    return next_read;
}

// Whether one of a line's map entries, or the row that it shows of one of their tiles, is in this word.
static bool text_row_reads(const Ppu *ppu, const PpuTextRow *row, uint32_t offset) {
    enum { ROW_SIZE = PPU_MAP_COLUMNS * 2 };
    if (offset - row->map[0] < ROW_SIZE || offset - row->map[1] < ROW_SIZE || row->map[1] >= PPU_OBJ_VRAM)
        return true;
    uint32_t within = (offset - row->tiles) >> row->deep, y = within / 4 % 8;
    if (within / 32 > PPU_MAP_TILE || (y != row->y && y != (row->y ^ 7)))
        return false;
    uint16_t wanted = within / 32 | (y == row->y ? 0 : PPU_MAP_FLIP_Y), found = 0,
             entries[2 * PPU_MAP_COLUMNS];
    memcpy(entries, ppu->vram + row->map[0], ROW_SIZE);
    memcpy(entries + PPU_MAP_COLUMNS, ppu->vram + row->map[1], ROW_SIZE);
    for (unsigned column = 0; column < 2 * PPU_MAP_COLUMNS; column++)
        found |= (entries[column] & (PPU_MAP_TILE | PPU_MAP_FLIP_Y)) == wanted;
    return found;
}

// What is left of the current line. If it has been split, it goes on from the tile or pixel then under way.
static bool background_reads(const Ppu *ppu, unsigned bg, PpuExtent written) {
    bool split = ppu->time > ppu->line_start;
    if (ppu_kind(ppu, bg) == PPU_KIND_BITMAP) {
        PpuRaster raster;
        ppu_raster_of_line(ppu, ppu->raster.line, &raster);
        PpuExtent rows = ppu_bitmap_rows(ppu, split ? ppu->canvas.cursor[0] : raster.origin[0]);
        return written.begin < rows.end && rows.begin < written.end;
    }
    if (ppu_kind(ppu, bg) == PPU_KIND_AFFINE || written.end > (written.begin | 3) + 1)
        return ppu->layout.blocks[bg] >> (written.begin >> PPU_BLOCK_SHIFT) & 1;
    PpuTextRow row = ppu_text_row(ppu, &ppu->raster, bg);
    return text_row_reads(ppu, &row, written.begin);
}

static bool line_reads(const Ppu *ppu, PpuExtent written) {
    for (unsigned rest = ppu_running_layers(ppu, &ppu->raster) & PPU_LAYER_BGS; rest; rest &= rest - 1) {
        const PpuTileFetch *tile = &ppu->canvas.tile[__builtin_ctz(rest)];
        bool in_flight =
            ppu->time > ppu->line_start && written.begin < tile->address + 8 && tile->address < written.end;
        if (in_flight || background_reads(ppu, __builtin_ctz(rest), written))
            return true;
    }
    return false;
}

// For memory that the current line reads, from `first_read` on.
static uint64_t draw_up_to(Ppu *ppu, uint64_t time, unsigned cycle, unsigned first_read) {
    if (ppu->raster.line < PPU_HEIGHT && cycle <= first_read)
        return ppu->line_start + first_read;
    if (ppu->raster.line < PPU_HEIGHT)
        ppu_catch_up(ppu, time);
    return ppu->raster.line < PPU_HEIGHT && cycle < PPU_DRAW_END ? time
                                                                 : ppu_next_visible_line(ppu) + first_read;
}

static uint64_t settle_background_memory(Ppu *ppu, uint64_t time, unsigned block, PpuExtent written) {
    bool mid_line = ppu->time > ppu->line_start && ppu->time < ppu->line_start + PPU_DRAW_END;
    if (!mid_line && !(ppu_blocks_of_layers(ppu, ppu->layout.enabled) >> block & 1))
        return PPU_NEVER;
    unsigned cycle = ppu_catch_up_lines(ppu, time);
    if (ppu->raster.line >= PPU_HEIGHT || cycle >= PPU_DRAW_END)
        return draw_up_to(ppu, time, cycle, PPU_EARLIEST_FETCH);
    if (!line_reads(ppu, (PpuExtent){block << PPU_BLOCK_SHIFT, (block + 1) << PPU_BLOCK_SHIFT}))
        return ppu_next_visible_line(ppu) + PPU_EARLIEST_FETCH;
    return line_reads(ppu, written) ? draw_up_to(ppu, time, cycle, PPU_EARLIEST_FETCH) : 0;
}

static uint64_t settle(Ppu *ppu, uint64_t time, unsigned block, PpuExtent written) {
    if (block == PPU_BLOCK_OAM)
        return settle_oam(ppu, time, written);
    if (!ppu->drawing)
        return PPU_NEVER;
    if (block >= PPU_BLOCK_BG_PALETTE)
        return draw_up_to(ppu, time, ppu_catch_up_lines(ppu, time), PPU_COMPOSE_CYCLE);
    if (written.begin >= ppu->obj_vram)
        return settle_sprite_memory(ppu, time, false);
    uint64_t next_read = settle_background_memory(ppu, time, block, written);
    ppu_forget_strips_of_block(ppu, block);
    return next_read;
}

static uint64_t tell_watcher(const Ppu *ppu, uint64_t time, unsigned block, uint32_t offset, uint32_t size,
                             const uint8_t *after) {
    unsigned region = block < PPU_BLOCK_BG_PALETTE ? PPU_VRAM_REGION
                      : block == PPU_BLOCK_OAM     ? PPU_OAM_REGION
                                                   : PPU_PALETTE_REGION;
    const uint8_t *memory = region == PPU_VRAM_REGION  ? ppu->vram
                            : region == PPU_OAM_REGION ? ppu->oam
                                                       : ppu->palette;
    PpuWrite write = {time, region << 24 | offset, size, block, memory + offset, after};
    return ppu->watch.write(ppu->watch.context, &write);
}

PPU_INLINE void prepare_write(Ppu *ppu, uint64_t time, unsigned block, uint32_t offset, uint32_t size,
                              const uint8_t *bytes) {
    uint64_t next_read = settle(ppu, time, block, (PpuExtent){offset, offset + size});
    if (ppu->palette_reads.valid && block != PPU_BLOCK_BG_PALETTE && block != PPU_BLOCK_OBJ_PALETTE) {
        ppu->palette_reads.valid = false;
        ppu->contention[PPU_PORT_PALETTE].length = 0;
    }
    uint64_t due = next_read ? next_read + 1 : 0;
    if (ppu->watch.write) {
        uint64_t wanted = tell_watcher(ppu, time, block, offset, size, bytes);
        due = wanted < due ? wanted : due;
    }
    ppu->due[block] = due;
    ppu->planned |= 1ULL << block;
    ppu->changed |= 1ULL << block;
    ppu->missed |= (uint64_t)!ppu->drawing << block;
}

void ppu_prepare_store(Ppu *ppu, uint64_t time, unsigned block, uint32_t offset, unsigned size,
                       uint32_t value) {
    prepare_write(ppu, time, block, offset, size, (const uint8_t *)&value);
}

// Preparing once for a bitmap's hidden page is cheaper than comparing each write, as it is with drawing off.
static bool is_unseen(const Ppu *ppu, unsigned block) {
    if (!ppu->drawing)
        return block < PPU_BLOCK_BG_PALETTE;
    return ppu_kind(ppu, 2) == PPU_KIND_BITMAP && block < ppu->obj_vram >> PPU_BLOCK_SHIFT &&
           !(ppu->layout.blocks[2] >> block & 1);
}

static void write_within_block(Ppu *ppu, uint64_t time, uint8_t *memory, unsigned block, uint32_t offset,
                               const uint8_t *bytes, uint32_t size) {
    ppu_clock_write(ppu, time, block);
    if (time >= ppu->due[block]) {
        if (!is_unseen(ppu, block) && !memcmp(memory + offset, bytes, size))
            return;
        prepare_write(ppu, time, block, offset, size, bytes);
    }
    memmove(memory + offset, bytes, size);
}

void ppu_write_any_block(Ppu *ppu, uint64_t time, uint32_t address, const uint8_t *bytes, uint32_t size) {
    unsigned region = address >> 24;
    uint32_t block_size = region == PPU_VRAM_REGION ? 1 << PPU_BLOCK_SHIFT : PPU_OBJ_PALETTE;
    while (size) {
        uint32_t part = block_size - address % block_size, offset = address % PPU_PALETTE_SIZE;
        part = part < size ? part : size;
        if (region == PPU_OAM_REGION)
            write_within_block(ppu, time, ppu->oam, PPU_BLOCK_OAM, offset, bytes, part);
        else if (region == PPU_PALETTE_REGION)
            write_within_block(ppu, time, ppu->palette, ppu_palette_block(offset), offset, bytes, part);
        else if (ppu_vram_offset(ppu, address, &offset))
            write_within_block(ppu, time, ppu->vram, offset >> PPU_BLOCK_SHIFT, offset, bytes, part);
        address += part;
        bytes += part;
        size -= part;
    }
}
