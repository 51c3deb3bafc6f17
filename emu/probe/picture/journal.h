// One frame's changes to video state, with the old and new value of each.
//
// Undoing them from the console's state at the end of the frame gives its state at the beginning, and making
// them again at other times gives the frame as it was meant. Registers are journalled all through the frame.
// Memory is journalled only while the picture is drawn, and only where the picture may read it, which leaves
// out nearly all that a well-behaved program writes.
#pragma once

#include "emu/probe/verdict/reporter.h"
#include "emu/probe/video_halfwords.h"
#include "ppu/display.h"

// A journal's times count from the V-blank with which its frame begins.
enum {
    JOURNAL_LINE_0 = GBA_FRAME_CYCLES - GBA_FIRST_VBLANK,
    // The first moment at which a write can be too late for line 0: DISPCNT is latched two lines ahead.
    JOURNAL_OPENS = JOURNAL_LINE_0 - 2 * GBA_LINE_CYCLES + PPU_LATCH_CYCLE,
    HBLANK_CYCLES = GBA_LINE_CYCLES - GBA_HBLANK_CYCLE,
    BLOCK_SIZE = 1 << PPU_BLOCK_SHIFT,
    JOURNAL_WRITERS = 32, // further ones count as the last
};

typedef enum ChangeKind {
    CHANGE_FIXED,   // made in V-blank, or at a time that is not ours to judge
    CHANGE_UPDATE,  // part of an update of the whole picture, which belongs in V-blank
    CHANGE_SYNCED,  // made just after a wait for the beam; effects.h decides whether it is timed or an update
    CHANGE_TIMED,   // part of a raster effect, and meant to land at `due`
    CHANGE_WRONG,   // made by a raster effect that had lost its place, and not meant at all
    CHANGE_MISSING, // what that effect would have written at `due`, had it kept its place
} ChangeKind;

// A write of one halfword.
typedef struct Change {
    uint32_t time, due;
    uint32_t address;
    uint16_t before, after;
    uint16_t sync;  // of a synced change: its index in Effects.syncs
    uint8_t kind;   // a ChangeKind
    uint8_t writer; // of an update or a synced change: its index in Journal.writers
    int8_t master;
    bool suspect;       // a timed change that the beam may have caught out of place
    bool may_be_effect; // an update that could be the first frame of an effect, which is not set back yet
} Change;

typedef struct Journal {
    Reporter *reporter;
    Ppu *ppu;       // the console's
    uint64_t base;  // the console's time at the journal's time 0
    uint32_t begun; // when the state below was taken: 0, unless the probes were attached in mid-frame
    uint16_t registers[PPU_REGISTERS_END / 2];
    PpuRaster raster;

    Change *changes; // in the order in which they were made
    uint32_t count, capacity;
    uint64_t written_registers; // a bit for each that V-blank wrote, whether or not it changed
    uint64_t changed_registers; // a bit for each that changed since the journal opened
    uint64_t shown_blocks;      // the memory that the picture may have read since then
    uint64_t now_shown;         // that which it may read now, or 0 if that has to be worked out
    uint64_t timed_registers;   // a bit for each that holds, in every version, what H-blank work last wrote
    bool has_missing;           // so the frame as meant may show memory that the real one did not
    bool changed_oam, changed_sprites; // OAM, and that or sprite tiles
    Blame writers[JOURNAL_WRITERS];
    unsigned writer_count, last_writer;

    // Blocks that have left the screen since the journal opened, as after a page flip, and were then written.
    // One copy of each as it left is much cheaper than journalling all that is drawn into it.
    uint64_t set_aside;
    uint8_t (*aside)[BLOCK_SIZE]; // one for each block of VRAM, or null
} Journal;

// Begins a frame's journal at `time`, up to which the console's PPU has run.
void journal_begin(Journal *journal, uint64_t time);
void journal_free(Journal *journal);

static inline uint64_t journal_time(const Journal *journal, uint64_t time) {
    return time - journal->base;
}

// The line that holds a journal's time. Those of V-blank are negative.
static inline int journal_line(uint32_t time) {
    return (int)(time / GBA_LINE_CYCLES) - (GBA_LINES - GBA_VISIBLE_LINES);
}

static inline uint32_t journal_line_start(int line) {
    return JOURNAL_LINE_0 + line * GBA_LINE_CYCLES;
}

// The first line whose backgrounds can show a write made at this time.
static inline int journal_first_line_after(uint32_t time) {
    return journal_line(time + HBLANK_CYCLES + 1);
}

static inline uint64_t register_bit(uint32_t offset) {
    return 1ULL << offset / 2;
}

static inline bool change_is_to_register(const Change *change) {
    return change->address < GBA_PALETTE;
}

// OAM and sprite tiles are read a line ahead. The tiles that bitmap modes take over are counted too.
static inline bool is_sprite_memory(uint32_t address) {
    return address >= GBA_VRAM + PPU_OBJ_VRAM;
}

// The line after the last one that the beam began to draw without this change.
static inline int change_missed_until(const Change *change) {
    return journal_line(change->time) + 1 + is_sprite_memory(change->address);
}

// The DISPCNT bits with which a change turns a layer on or ends forced blank. Those take two more lines.
static inline unsigned change_turns_on(const Change *change) {
    enum { LAYERS = (PPU_LAYER_BGS | PPU_LAYER_OBJ) * PPU_DISPCNT_BG0 };
    if (change->address != IO_DISPCNT)
        return 0;
    return (change->after & ~change->before & LAYERS) |
           (change->before & ~change->after & PPU_DISPCNT_FORCED_BLANK);
}

// Adds the memory that the registers now show to `shown_blocks`, and gives it.
uint64_t journal_note_shown(Journal *journal);
// Whether a write to a block, made once the journal has opened, must be journalled.
bool journal_wants_block(Journal *journal, unsigned block);

void journal_grow(Journal *journal);
// For the functions below: DISPCNT or a BGxCNT is about to change.
void journal_leave_layout(Journal *journal, uint32_t time);

PPU_INLINE void journal_append(Journal *journal, Change change, uint32_t address, uint16_t before,
                               uint16_t after) {
    if (__builtin_expect(journal->count == journal->capacity, 0))
        journal_grow(journal);
    change.address = address;
    change.before = before;
    change.after = after;
    journal->changes[journal->count++] = change;
}

// A raster effect's writes are kept even if they change nothing, since they may in the frame as meant.
PPU_INLINE void journal_add_register(Journal *journal, Change like, uint32_t offset, uint16_t value,
                                     uint16_t mask) {
    uint16_t before = ppu_register(journal->ppu, offset),
             after = ppu_merge_register(journal->ppu, offset, value, mask);
    uint64_t bit = register_bit(offset);
    bool opened = like.time >= JOURNAL_OPENS, changes = before != after || ppu_reload_bit(offset);
    journal->written_registers |= opened ? 0 : bit;
    if (!changes && like.kind < CHANGE_TIMED)
        return;
    if (opened && changes && offset < PPU_BG0HOFS && like.kind != CHANGE_MISSING)
        journal_leave_layout(journal, like.time);
    journal->changed_registers |= opened && changes ? bit : 0;
    journal->timed_registers =
        like.kind == CHANGE_TIMED ? journal->timed_registers | bit : journal->timed_registers & ~bit;
    journal_append(journal, like, GBA_IO + offset, before, after);
}

void journal_add_any(Journal *journal, Change like, const GbaAccess *access);

// These journal a write that has not taken effect yet, as a copy of `like` for each halfword.
PPU_INLINE void journal_add_access(Journal *journal, Change like, const GbaAccess *access) {
    uint32_t offset = access->address - GBA_IO;
    if (offset >= PPU_REGISTERS_END || access->size == 1) {
        journal_add_any(journal, like, access);
        return;
    }
    for (unsigned done = 0; done < access->size; done += 2)
        journal_add_register(journal, like, offset + done, access->value >> 8 * done, 0xFFFF);
}

PPU_INLINE void journal_add_write(Journal *journal, Change like, const PpuWrite *write) {
    journal->changed_oam |= write->block == PPU_BLOCK_OAM;
    journal->changed_sprites |= is_sprite_memory(write->address);
    for (uint32_t done = 0; done < write->size; done += 2) {
        uint16_t before = ppu_load(write->before + done, 2), after = ppu_load(write->after + done, 2);
        if (before != after)
            journal_append(journal, like, write->address + done, before, after);
    }
}

// Whether a write by H-blank work only repeats that work's last one, and so matters to no version.
static inline bool journal_has_already(const Journal *journal, const GbaAccess *access) {
    uint32_t offset = access->address - GBA_IO;
    if (offset >= PPU_REGISTERS_END || access->size == 1 || ppu_reload_bit(offset))
        return false;
    uint64_t bits = (access->size - 1ULL) << offset / 2;
    return (journal->timed_registers & bits) == bits &&
           ppu_load((const uint8_t *)journal->ppu->registers + offset, access->size) == access_value(access);
}

// Turns the timed changes that a master has made, from index `first` on, into wrong ones.
void journal_disown(Journal *journal, int master, uint32_t first);
// Journals a write that the H-blank at `hblank`, a console's time, should have made.
void journal_add_missing(Journal *journal, uint64_t hblank, const GbaAccess *access);

// The running function's index in `writers`.
unsigned journal_writer(Journal *journal, uint32_t address);
// Gives another PPU the console's video memory, with the blocks that were set aside as they then were.
// Returns the blocks that this changed.
uint64_t journal_copy_memory(const Journal *journal, Ppu *to);
// OAM as the picture began.
void journal_first_oam(const Journal *journal, uint8_t oam[PPU_OAM_SIZE]);

enum { TARGET_NAME_SIZE = 24 };

// Such as "BG0HOFS" or "palette entry 17".
void name_target(uint32_t address, char text[TARGET_NAME_SIZE]);
