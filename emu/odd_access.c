#include "emu/odd_access.h"

#include "emu/io.h"

enum { NOT_ODD = -1 };

// Gives a GbaOddity, or NOT_ODD.
static int classify(const Gba *gba, uint32_t address, unsigned size, bool write) {
    if (address < GBA_BIOS_SIZE && (write || !gba->bus.in_bios))
        return GBA_ODD_BIOS;
    if ((address >= GBA_BIOS_SIZE && address < GBA_EWRAM) || address >> 24 >= REGIONS)
        return GBA_ODD_UNMAPPED;
    if (address >> 24 == REGION_IO && !write && !io_is_readable(gba, address & -size))
        return GBA_ODD_UNREADABLE;
    if (bus_is_rom(address) && write)
        return GBA_ODD_ROM_WRITE;
    if (bus_is_video(address) && write && size == 1)
        return GBA_ODD_VIDEO_BYTE;
    if (address >= GBA_SAVE && size > 1)
        return GBA_ODD_SAVE_WIDTH;
    return address & (size - 1) ? GBA_ODD_MISALIGNED : NOT_ODD;
}

void odd_access_report(Gba *gba, uint32_t address, unsigned size, uint32_t value, bool write) {
    int oddity = classify(gba, bus_remap(gba, address), size, write);
    if (oddity == NOT_ODD)
        return;
    gba->spin.valid_until = 0; // a wait loop must not skip turns that observers would hear of
    console_catch_up(gba);
    GbaAccess access = {.time = gba->now,
                        .address = address,
                        .value = value,
                        .size = size,
                        .master = GBA_MASTER_CPU,
                        .write = write};
    NOTIFY(gba, odd_access, &access, oddity);
}
