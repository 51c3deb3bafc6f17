#include "emu/probe/picture/journal.h"

#include "base/memory.h"
#include "emu/probe/io_map.h"
#include "ppu/sprites.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 1024 };

void journal_begin(Journal *journal, uint64_t time) {
    journal->base = gba_frame_end(gba_moment(time).frame) - GBA_FRAME_CYCLES;
    journal->begun = journal_time(journal, time);
    memcpy(journal->registers, journal->ppu->registers, sizeof journal->registers);
    journal->raster = journal->ppu->raster;
    journal->count = journal->writer_count = journal->last_writer = 0;
    journal->written_registers = journal->changed_registers = journal->shown_blocks = 0;
    journal->timed_registers = journal->set_aside = journal->now_shown = 0;
    journal->has_missing = journal->changed_oam = journal->changed_sprites = false;
}

void journal_free(Journal *journal) {
    free(journal->changes);
    free(journal->aside);
}

void journal_grow(Journal *journal) {
    journal->capacity = journal->capacity ? 2 * journal->capacity : FIRST_CAPACITY;
    journal->changes = memory_resize(journal->changes, journal->capacity, sizeof(Change));
}

uint64_t journal_note_shown(Journal *journal) {
    const Ppu *ppu = journal->ppu;
    if (ppu_dispcnt(ppu) & PPU_DISPCNT_FORCED_BLANK)
        return 0;
    uint64_t blocks = ppu_blocks_of_layers(ppu, ppu->layout.enabled) | 1ULL << PPU_BLOCK_BG_PALETTE;
    if (ppu->layout.enabled & PPU_LAYER_OBJ)
        blocks |= ppu_blocks_between(ppu->obj_vram, PPU_VRAM_SIZE) | 1ULL << PPU_BLOCK_OBJ_PALETTE |
                  1ULL << PPU_BLOCK_OAM;
    journal->shown_blocks |= blocks;
    return blocks;
}

bool journal_wants_block(Journal *journal, unsigned block) {
    uint64_t bit = 1ULL << block;
    if (!journal->now_shown)
        journal->now_shown = journal_note_shown(journal);
    if (journal->now_shown & bit)
        return true;
    if (!(journal->shown_blocks & ~journal->set_aside & bit) || block >= PPU_BLOCK_BG_PALETTE)
        return journal->shown_blocks & ~journal->set_aside & bit;
    if (!journal->aside)
        journal->aside = memory_allocate(PPU_BLOCK_BG_PALETTE, BLOCK_SIZE);
    memcpy(journal->aside[block], journal->ppu->vram + block * BLOCK_SIZE, BLOCK_SIZE);
    journal->set_aside |= bit;
    return false;
}

// A block that was set aside may be coming back, so all that was drawn into it is journalled now.
void journal_leave_layout(Journal *journal, uint32_t time) {
    journal_note_shown(journal);
    journal->now_shown = 0;
    for (; journal->set_aside; journal->set_aside &= journal->set_aside - 1) {
        unsigned block = __builtin_ctzll(journal->set_aside);
        PpuWrite write = {.address = GBA_VRAM + block * BLOCK_SIZE,
                          .size = BLOCK_SIZE,
                          .block = block,
                          .before = journal->aside[block],
                          .after = journal->ppu->vram + block * BLOCK_SIZE};
        journal_add_write(
            journal,
            (Change){.time = time, .kind = CHANGE_UPDATE, .writer = journal_writer(journal, IO_DISPCNT)},
            &write);
    }
}

// Gives whether they differed.
static bool update_bytes(uint8_t *to, const uint8_t *from, size_t size) {
    bool differs = memcmp(to, from, size) != 0;
    if (differs)
        memcpy(to, from, size);
    return differs;
}

uint64_t journal_copy_memory(const Journal *journal, Ppu *to) {
    uint64_t changed = 0;
    memcpy(to->oam, journal->ppu->oam, PPU_OAM_SIZE);
    for (uint32_t at = 0; at < PPU_PALETTE_SIZE; at += PPU_OBJ_PALETTE)
        if (update_bytes(to->palette + at, journal->ppu->palette + at, PPU_OBJ_PALETTE))
            changed |= 1ULL << ppu_palette_block(at);
    for (unsigned block = 0; block < PPU_BLOCK_BG_PALETTE; block++) {
        const uint8_t *from =
            journal->set_aside >> block & 1 ? journal->aside[block] : journal->ppu->vram + block * BLOCK_SIZE;
        if ((journal->shown_blocks >> block & 1 || journal->has_missing) &&
            update_bytes(to->vram + block * BLOCK_SIZE, from, BLOCK_SIZE))
            changed |= 1ULL << block;
    }
    return changed;
}

static void add_memory(Journal *journal, Change like, uint32_t address, uint16_t value) {
    uint32_t region = address >> 24, offset = address % PPU_PALETTE_SIZE;
    if (region == PPU_VRAM_REGION && !ppu_vram_offset(journal->ppu, address, &offset))
        return;
    address = region << 24 | offset;
    journal->changed_oam |= region == PPU_OAM_REGION;
    journal->changed_sprites |= is_sprite_memory(address);
    journal_append(journal, like, address, ppu_read(journal->ppu, address, 2), value);
}

// A byte goes to both halves of a halfword in the palette and background VRAM, and is lost in other memory.
void journal_add_any(Journal *journal, Change like, const GbaAccess *access) {
    bool byte = access->size == 1;
    uint32_t value = byte ? (access->value & 0xFF) * 0x101 : access->value;
    uint16_t mask = byte ? 0xFF << access->address % 2 * 8 : 0xFFFF;
    for (unsigned done = 0; done < access->size; done += 2, value >>= 16) {
        uint32_t address = (access->address & ~1U) + done;
        if (address < GBA_PALETTE)
            journal_add_register(journal, like, address - GBA_IO, value, mask);
        else if (!byte || ppu_port(journal->ppu, address) <= PPU_PORT_BG_VRAM)
            add_memory(journal, like, address, value);
    }
}

void journal_disown(Journal *journal, int master, uint32_t first) {
    journal->timed_registers = 0;
    for (Change *change = journal->changes + first; change < journal->changes + journal->count; change++)
        if (change->kind == CHANGE_TIMED && change->master == master)
            change->kind = CHANGE_WRONG;
}

void journal_add_missing(Journal *journal, uint64_t hblank, const GbaAccess *access) {
    uint32_t due = journal_time(journal, hblank) + HBLANK_CYCLES - 1;
    journal->has_missing = true;
    journal_add_any(journal, (Change){.time = due, .due = due, .kind = CHANGE_MISSING}, access);
}

// One function that is called from two places is two writers, as memcpy() may be.
static bool is_running(const CallStack *stack, const Blame *writer) {
    const CallFrame *top = call_stack_top(stack);
    return writer->path.functions[0] == top->function &&
           (stack->depth < 2 || writer->path.addresses[1] == top->call_site);
}

// The fast loop does not keep the PC up to date for stores to VRAM, so those have their function's address.
unsigned journal_writer(Journal *journal, uint32_t address) {
    const CallStack *stack = journal->reporter->stack;
    if (journal->writer_count && is_running(stack, &journal->writers[journal->last_writer]))
        return journal->last_writer;
    for (unsigned index = 0; index < journal->writer_count; index++)
        if (is_running(stack, &journal->writers[index]))
            return journal->last_writer = index;
    if (journal->writer_count == JOURNAL_WRITERS)
        return JOURNAL_WRITERS - 1;
    Blame *writer = &journal->writers[journal->writer_count];
    blame_running(journal->reporter, writer);
    if (address >> 24 == PPU_VRAM_REGION)
        writer->path.addresses[0] = call_stack_function(stack, call_stack_top(stack))->address;
    return journal->last_writer = journal->writer_count++;
}

void journal_first_oam(const Journal *journal, uint8_t oam[PPU_OAM_SIZE]) {
    memcpy(oam, journal->ppu->oam, PPU_OAM_SIZE);
    for (uint32_t index = journal->changed_oam ? journal->count : 0; index--;) {
        const Change *change = &journal->changes[index];
        if (change->address >= GBA_OAM)
            memcpy(oam + (change->address - GBA_OAM), &change->before, sizeof change->before);
    }
}

void name_target(uint32_t address, char text[TARGET_NAME_SIZE]) {
    const IoRegister *io = io_register_at(address);
    if (io)
        snprintf(text, TARGET_NAME_SIZE, "%s", io->name);
    else if (address >> 24 == PPU_PALETTE_REGION)
        snprintf(text, TARGET_NAME_SIZE, "palette entry %u", address % PPU_PALETTE_SIZE / 2);
    else if (address >> 24 == PPU_OAM_REGION)
        snprintf(text, TARGET_NAME_SIZE, "OAM entry %u", address % PPU_OAM_SIZE / PPU_OAM_ENTRY_SIZE);
    else
        snprintf(text, TARGET_NAME_SIZE, "VRAM 0x%08X", address);
}
