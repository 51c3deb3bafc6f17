// Looking inside the console, and a debugger's changes to it. Nothing here takes emulated time.
#include "emu/console.h"
#include "emu/io.h"

uint32_t gba_pc(const Gba *gba) {
    return gba->cpu.pc;
}

bool gba_starts_instruction(const Gba *gba) {
    return !gba->pipeline.fetched && !gba->pipeline.irq_sampled;
}

uint32_t gba_cpsr(const Gba *gba) {
    fast_settle_carry((Cpu *)&gba->cpu, &gba->fast);
    return cpu_cpsr(&gba->cpu);
}

uint32_t gba_register(const Gba *gba, unsigned mode, unsigned index) {
    return index < CPU_PC ? *cpu_banked_register((Cpu *)&gba->cpu, mode, index) : gba->cpu.pc;
}

const uint32_t *gba_registers(const Gba *gba) {
    return gba->cpu.r;
}

uint32_t gba_spsr(const Gba *gba, unsigned mode) {
    fast_settle_carry((Cpu *)&gba->cpu, &gba->fast);
    return cpu_spsr(&gba->cpu, mode);
}

void gba_set_register(Gba *gba, unsigned mode, unsigned index, uint32_t value) {
    gba->edited = true;
    gba->spin.branch = 0;
    if (index < CPU_PC) {
        *cpu_banked_register(&gba->cpu, mode, index) = value;
    } else if ((value & ~1U) != gba->cpu.pc) {
        gba->cpu.pc = value & ~1U;
        stepper_fill_pipeline(gba);
    }
}

void gba_set_cpsr(Gba *gba, uint32_t value) {
    gba->edited = true;
    bool changes_state = (value ^ gba->cpu.control) & CPU_THUMB;
    gba->spin.branch = 0;
    cpu_set_cpsr(&gba->cpu, value);
    if (value & CPU_IRQ_MASKED)
        gba->pipeline.irq_sampled = false;
    if (changes_state)
        stepper_fill_pipeline(gba);
}

void gba_set_spsr(Gba *gba, unsigned mode, uint32_t value) {
    gba->edited = true;
    cpu_set_spsr(&gba->cpu, mode, value);
}

const uint8_t *gba_memory(const Gba *gba, uint32_t address, size_t *available) {
    if (address < GBA_BIOS_SIZE) {
        *available = GBA_BIOS_SIZE - address;
        return gba->config.bios + address;
    }
    if (bus_is_ram(address)) {
        uint32_t offset = bus_ram_offset(address);
        *available = (offset < BUS_EWRAM_OFFSET ? BUS_EWRAM_OFFSET : BUS_RAM_SIZE) - offset;
        return gba->ram + offset;
    }
    uint32_t offset = address % GBA_ROM_MAX;
    bool present = bus_is_rom(address) && !gba->config.multiboot && offset < gba->config.rom_size;
    *available = present ? gba->config.rom_size - offset : 0;
    return present ? gba->config.rom + offset : NULL;
}

CpuOp gba_decode(Gba *gba, uint32_t address, bool thumb) {
    uint32_t opcode = thumb ? gba_peek(gba, address, 2) : gba_peek(gba, address, 4);
    return *stepper_decode(gba->peeked, opcode, address, thumb);
}

uint32_t gba_peek(Gba *gba, uint32_t address, unsigned size) {
    address &= -size;
    size_t available;
    const uint8_t *bytes = gba_memory(gba, address, &available);
    if (available)
        return bus_get(bytes, size);
    if (address >> 24 == REGION_IO) {
        uint32_t high = size == 4 ? io_peek(gba, address + 2) : 0;
        return bus_lanes(high << 16 | io_peek(gba, address & ~1U), address & 1, size);
    }
    if (bus_is_video(address))
        return ppu_read(&gba->ppu, address, size);
    uint32_t value = 0;
    if (bus_is_cartridge(address) && !bus_is_rom(address)) {
        for (unsigned i = 0; i < size; i++)
            value |= (uint32_t)cartridge_peek_save(&gba->cartridge, address + i) << 8 * i;
    }
    return value;
}

bool gba_poke(Gba *gba, uint32_t address, unsigned size, uint32_t value) {
    if (address < GBA_EWRAM || address >= GBA_ROM)
        return false;
    gba->spin.branch = 0;
    gba->edited = true;
    BusWrite write = bus_cpu_write(address, size, value);
    bus_store(gba, &write);
    if (bus_is_ram(address) && (address & -size) + size - 1 - gba->cpu.pc < 3 * sizeof(uint32_t))
        stepper_fill_pipeline(gba);
    return true;
}

// Sound must not run past an event that has yet to be delivered.
unsigned gba_fifo_level(Gba *gba, unsigned fifo) {
    apu_run(&gba->apu, earlier(gba->now, gba->next_due));
    return apu_fifo_level(&gba->apu, fifo);
}

struct Ppu *gba_ppu(Gba *gba) {
    return &gba->ppu;
}

uint8_t *gba_rom_reads(Gba *gba) {
    return gba->rom_reads;
}

const GbaBeamReads *gba_beam_reads(const Gba *gba) {
    return &gba->beam_reads;
}
