// A write to any address.
#include "emu/bus_store.h"

static void store_rom(Gba *gba, const BusWrite *write) {
    console_catch_up(gba);
    const GbaAccess *access = bus_describe_write(gba, write, write->address & -write->size);
    NOTIFY(gba, rom_write, access);
    for (unsigned done = 0; done < access->size; done += 2) {
        uint32_t address = (access->address & ~1U) + done;
        uint16_t value = gba->bus.latch >> 8 * done;
        if (cartridge_is_eeprom(&gba->cartridge, address))
            cartridge_write_eeprom(&gba->cartridge, gba->now, value);
        cartridge_write_gpio(&gba->cartridge, gba->now, address, value);
        debug_ports_write_rom(&gba->debug_ports, address, value);
    }
}

void bus_store(Gba *gba, const BusWrite *write) {
    uint32_t address = write->address;
    bus_drive(&gba->bus, write->size, write->value);
    if (unlikely(gba->tracers)) {
        console_catch_up(gba);
        const GbaAccess *access = bus_describe_write(gba, write, bus_fold(address, write->size));
        NOTIFY(gba, access, access);
    }
    if (address >> 24 == REGION_IO) {
        bus_store_io(gba, write);
    } else if (bus_is_ram(address)) {
        bus_store_ram(gba, write);
    } else if (bus_is_video(address)) {
        bus_store_video(gba, write);
    } else if (bus_is_rom(address)) {
        store_rom(gba, write);
    } else if (bus_is_cartridge(address)) {
        cartridge_write_save(&gba->cartridge, gba->now, address, bus_lanes(gba->bus.latch, address, 1));
    }
}
