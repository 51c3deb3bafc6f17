#include "emu/console.h"

// Every way of starting a program goes through the BIOS's reset, which clears the top of IWRAM. The user
// stack's part of that does not count, as the launcher's own calls may have used it since.
enum { CLEARED_IWRAM = 0x100 };

// The bytes that booting leaves with known values: that part of IWRAM, and a multiboot image just after it.
enum { KNOWN_START = BUS_EWRAM_OFFSET - CLEARED_IWRAM };

static uint32_t known_size(const Gba *gba) {
    return CLEARED_IWRAM + (gba->config.multiboot ? earlier(gba->config.rom_size, GBA_EWRAM_SIZE) : 0);
}

void undefined_fill_with_junk(Gba *gba, uint32_t seed) {
    for (uint32_t offset = 0; offset < BUS_RAM_SIZE; offset += 4) {
        uint64_t junk = ((uint64_t)seed << 32 | offset) * 0x9E3779B97F4A7C15;
        junk = (junk ^ junk >> 32) * 0x9E3779B97F4A7C15;
        if (offset - KNOWN_START >= known_size(gba))
            bus_put(gba->ram + offset, 4, junk >> 32);
    }
}

static void update_mark(Gba *gba, uint32_t word) {
    uint8_t mark = bus_get(gba->undefined + 4 * word, 4) ? MARK_UNDEFINED : 0;
    gba->marks[word] = (gba->marks[word] & ~MARK_UNDEFINED) | mark;
}

void undefined_set(Gba *gba, uint32_t offset, unsigned size, uint32_t bits) {
    bus_put(gba->undefined + offset, size, bits);
    update_mark(gba, offset / 4);
}

void undefined_clear(Gba *gba, uint32_t offset, uint32_t size) {
    if (!gba->tracks_undefined || !size)
        return;
    uint32_t first = offset / 4, last = (offset + size - 1) / 4;
    memset(gba->undefined + offset, 0, size);
    for (uint32_t word = first; word < last; word++)
        gba->marks[word] &= ~MARK_UNDEFINED;
    update_mark(gba, first);
    update_mark(gba, last);
}

void undefined_check_read(Gba *gba, uint32_t address, unsigned size, uint32_t value) {
    address = bus_fold(bus_remap(gba, address), size);
    if (!bus_is_ram(address) || !bus_get(gba->undefined + bus_ram_offset(address), size))
        return;
    gba->spin.valid_until = 0; // a wait loop must not skip turns that observers would hear of
    console_catch_up(gba);
    GbaAccess access = {
        .time = gba->now, .address = address, .value = value, .size = size, .master = GBA_MASTER_CPU};
    NOTIFY(gba, undefined_read, &access);
}

// Loads that were decoded before this do not look for undefined RAM, so they are decoded again.
void gba_track_undefined(Gba *gba) {
    gba->tracks_undefined = true;
    code_cache_flush(gba);
    memset(gba->undefined, UINT8_MAX, sizeof gba->undefined);
    for (uint32_t word = 0; word < BUS_RAM_SIZE / 4; word++)
        gba->marks[word] |= MARK_UNDEFINED;
    undefined_clear(gba, KNOWN_START, known_size(gba));
}

const uint8_t *gba_undefined_bits(const Gba *gba, uint32_t address) {
    return bus_is_ram(address) ? gba->undefined + bus_ram_offset(address) : NULL;
}

void gba_set_undefined_bits(Gba *gba, uint32_t address, unsigned size, uint32_t bits) {
    if (gba->tracks_undefined && bus_is_ram(address))
        undefined_set(gba, bus_ram_offset(address & -size), size, bits);
}
