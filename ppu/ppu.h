// The picture processor: palette, VRAM, OAM and every video register but DISPSTAT and VCOUNT.
//
// Modelled, each input being read in the cycle in which the console reads it: modes 0-7, regular and affine
// sprites with their fetch pipeline and its cycle limit, windows, blending, mosaic, green swap, forced blank,
// the delay of DISPCNT's enable bits, and the stalls on the four memory ports.
//
// Not modelled: a background that fetches from sprite VRAM sees zeroes, not its last fetch. An affine pixel's
// map and tile bytes are read in one cycle, not two. Stalls on background VRAM and the palette follow the
// registers as they are now, even for a tile or pixel that was fetched before a write. Effects work on five
// bits a channel and round down; no public test settles how the console rounds.
//
// It is lazy: nothing is drawn until a write would change what the beam has passed, or ppu_run() is called.
// A time counts cycles from a line 0, cycle 0. Every call may run the PPU up to its `time`, so times must
// never decrease. A write is seen by every fetch in the cycle `time` or later.
//
// A write (ppu.c, memory.c) catches up through raster.c, which moves the counters and has line.c draw. That
// takes its layers from background.c, strips.c and sprite_pass.c, and hands a scene to the loops in paint/.
// contention.c and usage.c answer questions about timing, and change no machine state.
#pragma once

#include <string.h>

#include "ppu/state.h"

#define PPU_INLINE static inline __attribute__((always_inline))

// The Ppu must be zeroed, and aligned as its type asks. It starts with drawing on, DISPCNT 0 and both affine
// matrices at identity.
void ppu_init(Ppu *ppu, uint64_t time);
// Call one of these after replacing the machine state. The second is for a caller that knows which blocks of
// memory it changed, and keeps what has been drawn from the others.
void ppu_restored(Ppu *ppu, uint64_t time);
void ppu_restored_blocks(Ppu *ppu, uint64_t time, uint64_t blocks);

// Catches up: every cycle before `time` has then happened.
void ppu_run(Ppu *ppu, uint64_t time);

// With drawing off the picture stands still; state and stalls are the same.
void ppu_set_drawing(Ppu *ppu, uint64_t time, bool on);

// Sets the watch's callback, or with null ends the watch.
void ppu_watch(Ppu *ppu, uint64_t (*write)(void *context, const PpuWrite *write), void *context);

// 240x160 pixels of BGR555 with bit 15 clear. It is one whole frame after a ppu_run() in V-blank.
static inline const uint16_t *ppu_picture(const Ppu *ppu) {
    return ppu->picture;
}

// `offset` is even and below PPU_REGISTERS_END; `mask` selects the bytes written.
void ppu_write_register(Ppu *ppu, uint64_t time, uint32_t offset, uint16_t value, uint16_t mask);

// The stored value, of write-only registers too. Bits that do not exist are 0.
static inline uint16_t ppu_register(const Ppu *ppu, uint32_t offset) {
    return ppu->registers[offset / 2];
}

// The slow halves of the inline functions below.
void ppu_prepare_store(Ppu *ppu, uint64_t time, unsigned block, uint32_t offset, unsigned size,
                       uint32_t value);
void ppu_write_any_block(Ppu *ppu, uint64_t time, uint32_t address, const uint8_t *bytes, uint32_t size);
unsigned ppu_find_stall(Ppu *ppu, uint64_t time, PpuPort port);

// Returns false for the mirror of the 16 KiB that the bitmap modes take from the sprites, where nothing
// answers (hw-test ppu/vram-mirror).
static inline bool ppu_vram_offset(const Ppu *ppu, uint32_t address, uint32_t *offset) {
    *offset = address % PPU_VRAM_MIRROR;
    if (__builtin_expect(*offset < PPU_VRAM_SIZE, 1))
        return true;
    *offset -= PPU_OBJ_VRAM_SIZE;
    return *offset >= ppu->obj_vram;
}

static inline unsigned ppu_palette_block(uint32_t offset) {
    return PPU_BLOCK_BG_PALETTE + offset / PPU_OBJ_PALETTE;
}

static inline uint32_t ppu_load(const uint8_t *bytes, unsigned size) {
    if (size == 1)
        return *bytes;
    uint16_t half;
    uint32_t word;
    memcpy(size == 2 ? (void *)&half : (void *)&word, bytes, size == 2 ? 2 : 4);
    return size == 2 ? half : word;
}

// Here and below the address's top byte is 5, 6 or 7, and `size` is 1, 2 or 4. The address is rounded down.
static inline uint32_t ppu_read(const Ppu *ppu, uint32_t address, unsigned size) {
    address &= ~(size - 1);
    if (address >> 24 != PPU_VRAM_REGION)
        return ppu_load((address >> 24 == PPU_OAM_REGION ? ppu->oam : ppu->palette) + address % PPU_OAM_SIZE,
                        size);
    uint32_t offset;
    return ppu_vram_offset(ppu, address, &offset) ? ppu_load(ppu->vram + offset, size) : 0;
}

PPU_INLINE void ppu_clock_write(Ppu *ppu, uint64_t time, unsigned block) {
    if (time < ppu->watch.clocked_until)
        ppu->watch.written_at[block] = time;
}

PPU_INLINE void ppu_store(Ppu *ppu, uint64_t time, uint8_t *memory, unsigned block, uint32_t offset,
                          unsigned size, uint32_t value) {
    ppu_clock_write(ppu, time, block);
    if (__builtin_expect(time >= ppu->due[block], 0) || block >= PPU_BLOCK_BG_PALETTE) {
        if (ppu_load(memory + offset, size) == (size == 2 ? (uint16_t)value : value))
            return;
        if (time >= ppu->due[block])
            ppu_prepare_store(ppu, time, block, offset, size, value);
    }
    memcpy(memory + offset, &value, size == 2 ? 2 : 4);
}

// A byte goes to both halves of its halfword in the palette and background VRAM, and is lost elsewhere.
PPU_INLINE void ppu_write(Ppu *ppu, uint64_t time, uint32_t address, unsigned size, uint32_t value) {
    bool byte = size == 1;
    if (byte) {
        value = (value & 0xFF) * 0x101;
        size = 2;
    }
    address &= ~(size - 1);
    uint32_t offset = address % PPU_PALETTE_SIZE;
    if (address >> 24 == PPU_VRAM_REGION) {
        if (ppu_vram_offset(ppu, address, &offset) && !(byte && offset >= ppu->obj_vram))
            ppu_store(ppu, time, ppu->vram, offset >> PPU_BLOCK_SHIFT, offset, size, value);
    } else if (address >> 24 == PPU_PALETTE_REGION) {
        ppu_store(ppu, time, ppu->palette, ppu_palette_block(offset), offset, size, value);
    } else if (!byte) {
        ppu_store(ppu, time, ppu->oam, PPU_BLOCK_OAM, offset, size, value);
    }
}

// Whether a range is in one block of VRAM that nothing reads or watches until after `time`, so that it does
// not matter when before then it is written.
static inline bool ppu_is_unread_until(const Ppu *ppu, uint64_t time, uint32_t address, uint32_t size) {
    uint32_t offset = address - (PPU_VRAM_REGION << 24), block = offset >> PPU_BLOCK_SHIFT;
    return offset < PPU_VRAM_SIZE && (offset + size - 1) >> PPU_BLOCK_SHIFT == block &&
           time < ppu->due[block];
}

// Equal to halfword writes at `time`. The range is halfword-aligned and crosses no mirror's edge.
static inline void ppu_write_block(Ppu *ppu, uint64_t time, uint32_t address, const uint8_t *bytes,
                                   uint32_t size) {
    uint32_t offset = address - (PPU_VRAM_REGION << 24);
    if (ppu_is_unread_until(ppu, time, address, size)) {
        ppu_clock_write(ppu, time, offset >> PPU_BLOCK_SHIFT);
        memmove(ppu->vram + offset, bytes, size);
    } else {
        ppu_write_any_block(ppu, time, address, bytes, size);
    }
}

static inline PpuPort ppu_port(const Ppu *ppu, uint32_t address) {
    if (address >> 24 == PPU_VRAM_REGION)
        return address % PPU_VRAM_MIRROR < ppu->obj_vram ? PPU_PORT_BG_VRAM : PPU_PORT_OBJ_VRAM;
    return address >> 24 == PPU_OAM_REGION ? PPU_PORT_OAM : PPU_PORT_PALETTE;
}

// How many cycles one access of the port's width (16 bits, or 32 for OAM) waits if it wants the cycle that
// runs from `time` to `time` + 1.
static inline unsigned ppu_stall(Ppu *ppu, uint64_t time, uint32_t address) {
    PpuPort port = ppu_port(ppu, address);
    const PpuContention *contention = &ppu->contention[port];
    uint64_t elapsed = time - contention->start;
    if (__builtin_expect(elapsed < contention->length, 1))
        return __builtin_ctzll(~(contention->busy >> elapsed % 32));
    return ppu_find_stall(ppu, time, port);
}

// When each of `count` words in a row ends, if the first starts at `time`. They all use one 16-bit port.
static inline void ppu_time_words(Ppu *ppu, uint64_t time, PpuPort port, unsigned count, uint64_t *ends) {
    PpuContention contention = ppu->contention[port];
    for (unsigned half = 0; half < 2 * count; half++) {
        uint64_t elapsed = time - contention.start;
        if (__builtin_expect(elapsed < contention.length, 1)) {
            time += __builtin_ctzll(~(contention.busy >> elapsed % 32)) + 1;
        } else {
            time += ppu_find_stall(ppu, time, port) + 1;
            contention = ppu->contention[port];
        }
        ends[half / 2] = time;
    }
}

// No access to this address's port waits from `time` until the time returned, if no register or OAM entry
// changes. The result is `time` if the port is busy. It stops short at the watch's `split_at`.
static inline uint64_t ppu_free_until(Ppu *ppu, uint64_t time, uint32_t address) {
    PpuPort port = ppu_port(ppu, address);
    const PpuContention *contention = &ppu->contention[port];
    if (__builtin_expect(time - contention->start >= contention->length, 0) &&
        ppu_find_stall(ppu, time, port))
        return time;
    uint64_t end = contention->start + contention->length;
    if (time + 1 < ppu->watch.split_at && ppu->watch.split_at <= end)
        end = ppu->watch.split_at - 1;
    uint64_t ahead = contention->busy >> (time - contention->start) % 32;
    uint64_t next_busy = ahead ? time + __builtin_ctzll(ahead) : end;
    return next_busy < end ? next_busy : end;
}
