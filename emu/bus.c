#include "emu/console.h"
#include "emu/io.h"

enum {
    WAITCNT_WRITABLE = 0x5FFF,
    WAITCNT_PREFETCH = 1 << 14,
    MEMORY_CONTROL_DEFAULT = 0x0D000020,
    MEMORY_CONTROL_SWAPS = 1 << 0,
    MEMORY_CONTROL_EWRAM = 1 << 5,
    // An EEPROM or the AGBPrint buffer may hide the ROM from here up.
    ROM_PLAIN_END = DEBUG_PORTS_PRINT_CONTEXT - GBA_ROM,
};

void bus_init(Gba *gba) {
    size_t plain_end = gba->config.multiboot ? 0 : earlier(gba->config.rom_size & ~3U, ROM_PLAIN_END);
    gba->rom_span = plain_end > BUS_ROM_HEADER ? plain_end - BUS_ROM_HEADER : 0;
    gba->bus.memory_control = MEMORY_CONTROL_DEFAULT;
    bus_update_costs(gba);
}

static BusFetching fetching_of(const uint8_t *costs, unsigned halfword) {
    static const uint64_t arrivals[] = {[2] = 0x5555, [3] = 0x249249, [5] = 0x842108421};
    uint64_t pattern = halfword < sizeof arrivals / sizeof *arrivals ? arrivals[halfword] : 0;
    unsigned second_half = costs[1] - halfword;
    return (BusFetching){.step = costs[1],
                         .first_step = costs[0],
                         .refill = costs[0] + costs[1],
                         .full_lead = (PREFETCH_HALFWORDS - 1) * halfword - second_half,
                         .last_cycles = pattern >> (second_half + 1) | pattern << (63 - second_half),
                         .halfword = halfword,
                         .second_half = second_half};
}

static void set_costs(BusCosts *costs, unsigned region, unsigned first, unsigned next, bool splits_words) {
    uint8_t(*cycles)[2] = costs->cycles[region];
    cycles[0][0] = first;
    cycles[0][1] = next;
    cycles[1][0] = first + (splits_words ? next : 0);
    cycles[1][1] = next + (splits_words ? next : 0);
    for (unsigned word = 0; word < 2; word++)
        costs->fetching[region][word] = fetching_of(cycles[word], next);
}

void bus_update_costs(Gba *gba) {
    static const uint8_t first_cycles[] = {5, 4, 3, 9}, slow_next_cycles[] = {3, 5, 9};
    BusCosts *costs = &gba->costs;
    unsigned waitcnt = gba->bus.waitcnt;
    for (unsigned region = 0; region < REGION_ROM; region++)
        set_costs(costs, region, 1, 1, region == REGION_PALETTE || region == REGION_VRAM);
    // No wait state at all locks a console up; one is the least that works.
    unsigned ewram = later(16 - (gba->bus.memory_control >> 24 & 15), 2);
    set_costs(costs, REGION_EWRAM, ewram, ewram, true);
    for (unsigned region = REGION_ROM; region < REGION_SAVE; region++) {
        unsigned mirror = (region - REGION_ROM) / 2, bits = waitcnt >> (2 + 3 * mirror);
        set_costs(costs, region, first_cycles[bits & 3], bits & 4 ? 2 : slow_next_cycles[mirror], true);
    }
    for (unsigned region = REGION_SAVE; region < REGIONS; region++)
        set_costs(costs, region, first_cycles[waitcnt & 3], first_cycles[waitcnt & 3], false);
    costs->prefetching = waitcnt & WAITCNT_PREFETCH;
    costs->remapped =
        (gba->bus.memory_control ^ MEMORY_CONTROL_DEFAULT) & (MEMORY_CONTROL_SWAPS | MEMORY_CONTROL_EWRAM);
}

// One bit swaps the BIOS's 32 MiB with RAM's, and without the other IWRAM stands in for EWRAM (png183
// memory).
uint32_t bus_remap(const Gba *gba, uint32_t address) {
    if (likely(!gba->costs.remapped) || address >= GBA_IO)
        return address;
    address ^= gba->bus.memory_control & MEMORY_CONTROL_SWAPS ? GBA_EWRAM : 0;
    return bus_is_ram(address) && !(gba->bus.memory_control & MEMORY_CONTROL_EWRAM) ? address | GBA_IWRAM
                                                                                    : address;
}

void bus_write_waitcnt(Gba *gba, uint16_t value, uint16_t mask) {
    uint16_t waitcnt = bus_merge(gba->bus.waitcnt, value, mask) & WAITCNT_WRITABLE;
    prefetch_reconfigure(gba, waitcnt & WAITCNT_PREFETCH);
    if (waitcnt == gba->bus.waitcnt)
        return;
    gba->bus.waitcnt = waitcnt;
    bus_update_costs(gba);
}

void bus_write_memory_control(Gba *gba, unsigned half, uint16_t value, uint16_t mask) {
    uint32_t lanes = (uint32_t)mask << 16 * half;
    gba->bus.memory_control = (gba->bus.memory_control & ~lanes) | ((uint32_t)value << 16 * half & lanes);
    bus_update_costs(gba);
    console_update_deadline(gba);
}

static void spend_shared_time(Gba *gba, uint32_t address, unsigned size, bool sequential, int master) {
    unsigned cost = bus_cost(&gba->costs, address, size, sequential && !bus_starts_rom_page(address));
    if (bus_is_cartridge(address)) {
        cost += prefetch_discard(gba);
    } else if (bus_is_video(address)) {
        unsigned stall = bus_video_access_end(&gba->ppu, gba->now, address, size) - gba->now - cost;
        gba->totals.stalled += master == GBA_MASTER_CPU ? stall : 0;
        cost += stall;
    }
    gba->now += cost;
}

// Below video memory, nothing else wants the same port.
static inline void spend_time(Gba *gba, uint32_t address, unsigned size, bool sequential, int master) {
    if (address < GBA_PALETTE)
        gba->now += bus_cost(&gba->costs, address, size, false);
    else
        spend_shared_time(gba, address, size, sequential, master);
}

uint32_t bus_rom_image(const Gba *gba, uint32_t address, unsigned size) {
    uint32_t offset = address % GBA_ROM_MAX;
    if (offset < gba->config.rom_size && !gba->config.multiboot)
        return bus_get(gba->config.rom + offset, size);
    uint32_t halfword = offset / 4 * 2 & 0xFFFF;
    return bus_lanes((halfword + 1) << 16 | halfword, address, size);
}

static uint16_t load_rom_halfword(Gba *gba, uint32_t address) {
    if (cartridge_is_gpio(address) && cartridge_gpio_readable(&gba->cartridge))
        return cartridge_read_gpio(&gba->cartridge, address);
    if (cartridge_is_eeprom(&gba->cartridge, address))
        return cartridge_read_eeprom(&gba->cartridge, gba->now);
    const uint16_t *print = debug_ports_print_memory(&gba->debug_ports, address);
    return print ? *print : bus_rom_image(gba, address, 2);
}

static uint32_t load_rom(Gba *gba, uint32_t address, unsigned size) {
    if (bus_rom_is_plain(gba->rom_span, address))
        return bus_get(gba->config.rom + (address - GBA_ROM), size);
    uint32_t low = load_rom_halfword(gba, address & ~1U);
    return size == 4 ? low | (uint32_t)load_rom_halfword(gba, address + 2) << 16
                     : bus_lanes(low, address & 1, size);
}

// In ARM code that runs from IWRAM, the lanes that a narrow read leaves alone hold the last opcode fetched.
static uint32_t load_iwram(Gba *gba, uint32_t address, unsigned size) {
    uint32_t value = bus_get(gba->ram + address % GBA_IWRAM_SIZE, size);
    uint8_t lanes[4];
    bus_put(gba->bus.iwram_latch + address % 4, size, value);
    memcpy(lanes, gba->bus.iwram_latch, 4);
    if (gba->cpu.pc >> 24 == REGION_IWRAM && !cpu_is_thumb(&gba->cpu)) {
        bus_put(lanes, 4, gba->pipeline.opcodes[2]);
        bus_put(lanes + address % 4, size, value);
    }
    gba->bus.latch = bus_get(lanes, 4);
    return value;
}

static inline uint32_t load_ram_word(Gba *gba, uint32_t address) {
    gba->bus.latch = bus_get(gba->ram + bus_ram_offset(address & ~3U), 4);
    if (address >> 24 == REGION_IWRAM)
        bus_put(gba->bus.iwram_latch, 4, gba->bus.latch);
    return gba->bus.latch;
}

static uint32_t load(Gba *gba, uint32_t unaligned, unsigned size) {
    Bus *bus = &gba->bus;
    uint32_t address = unaligned & -size, value;
    uint64_t answer;
    switch (address >> 24) {
    case REGION_BIOS:
        if (address >= GBA_BIOS_SIZE)
            break;
        value = bus->in_bios ? bus_get(gba->config.bios + (address & ~3U), 4) : bus->bios_latch;
        return bus_drive(bus, size, bus_lanes(value, address, size));
    case REGION_EWRAM:
        return bus_drive(bus, size, bus_get(gba->ram + bus_ram_offset(address), size));
    case REGION_IWRAM:
        return load_iwram(gba, address, size);
    case REGION_IO:
        console_catch_up(gba);
        answer = io_read(gba, address, size);
        return answer & IO_UNANSWERED ? (uint32_t)answer : bus_drive(bus, size, answer);
    case REGION_PALETTE:
    case REGION_VRAM:
        gba->spin.valid_until = 0;
        return bus_drive(bus, size, ppu_read(&gba->ppu, address, size));
    case REGION_OAM: // always drives a whole word (alyosha-tas Bus/DMA_OAM_Bus)
        gba->spin.valid_until = 0;
        bus->latch = ppu_read(&gba->ppu, address, 4);
        break;
    case REGION_ROM ... REGION_SAVE - 1:
        if (!bus_rom_is_plain(gba->rom_span, address))
            gba->spin.valid_until = 0;
        return bus_drive(bus, size, load_rom(gba, address, size));
    case REGION_SAVE ... REGIONS - 1:
        gba->spin.valid_until = 0;
        return bus_drive(
            bus, size,
            bus_lanes(cartridge_read_save(&gba->cartridge, gba->now, unaligned) * 0x01010101U, 0, size));
    default:
        break;
    }
    return bus_lanes(bus->latch, address, size);
}

BUS_INLINE uint32_t take_opcode(Gba *gba, uint32_t address, unsigned size) {
    Bus *bus = &gba->bus;
    address &= -size;
    bus->in_bios = address < GBA_BIOS_SIZE;
    if (bus->in_bios) {
        bus->bios_latch = bus_get(gba->config.bios + (address & ~3U), 4);
        return bus_drive(bus, size, bus_lanes(bus->bios_latch, address, size));
    }
    if (address >> 24 == REGION_IWRAM && size == 4)
        return bus_drive(bus, size, bus_get(gba->ram + address % GBA_IWRAM_SIZE, 4));
    if (bus_rom_is_plain(gba->rom_span, address))
        return bus_drive(bus, size, bus_get(gba->config.rom + (address - GBA_ROM), size));
    return load(gba, address, size);
}

uint32_t bus_take_opcode(Gba *gba, uint32_t address, unsigned size) {
    return take_opcode(gba, address, size);
}

__attribute__((noinline)) static uint32_t fetch_anywhere(Gba *gba, uint32_t address, unsigned size,
                                                         bool sequential) {
    address = bus_remap(gba, address);
    if (bus_is_rom(address))
        prefetch_fetch(gba, address, size, sequential);
    else
        spend_time(gba, address, size, sequential, GBA_MASTER_CPU);
    return bus_take_opcode(gba, address, size);
}

// Interrupts most often land in the BIOS, whose fetches get a straight path.
uint32_t bus_fetch(Gba *gba, uint32_t address, unsigned size, bool sequential) {
    if (address >= GBA_BIOS_SIZE || size != 4 || gba->costs.remapped)
        return fetch_anywhere(gba, address, size, sequential);
    gba->now++;
    return take_opcode(gba, address, 4);
}

uint32_t bus_read(Gba *gba, uint32_t address, unsigned size, bool sequential, int master) {
    address = bus_remap(gba, address);
    spend_time(gba, address, size, sequential, master);
    uint32_t value =
        size == 4 && bus_is_ram(address) ? load_ram_word(gba, address) : load(gba, address, size);
    if (unlikely(gba->tracers)) {
        console_catch_up(gba);
        GbaAccess access = {.time = gba->now,
                            .address = bus_fold(address, size),
                            .value = value,
                            .size = size,
                            .master = master};
        NOTIFY(gba, access, &access);
    }
    return value;
}

void bus_write(Gba *gba, BusWrite *write, bool sequential) {
    write->address = bus_remap(gba, write->address);
    spend_time(gba, write->address, write->size, sequential, write->master);
    bus_store(gba, write);
}
