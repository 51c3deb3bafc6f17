#include "emu/faults.h"

#include "bios/bios.h"
#include "emu/console.h"

enum { SWI_LAST = 0x2A };

// Whether there is memory to run at an address.
static bool is_executable(const Gba *gba, uint32_t address) {
    address = bus_remap(gba, address);
    if (bus_is_rom(address))
        return !gba->config.multiboot && address % GBA_ROM_MAX < gba->config.rom_size;
    return address < GBA_BIOS_SIZE || (address >= GBA_EWRAM && address >> 24 < REGIONS);
}

// The BIOS goes astray only by an address that the program has left wrong, so the reason names that.
static void crash_on_jump(Gba *gba, uint32_t target, bool is_reset) {
    uint32_t from = gba->cpu.pc;
    if (from == BIOS_IRQ_CALL_ADDRESS && is_reset)
        console_crash(gba, "took an interrupt with no handler at 0x03007FFC");
    else if (from == BIOS_IRQ_CALL_ADDRESS)
        console_crash(gba, "took an interrupt while 0x03007FFC held the unmapped address 0x%08X", target);
    else if (from == BIOS_IRQ_EXIT_ADDRESS)
        console_crash(gba, "returned from an interrupt to 0x%08X: the IRQ stack or its SP was overwritten",
                      target);
    else if (from == BIOS_SWI_EXIT_ADDRESS)
        console_crash(gba, "returned from an SWI to 0x%08X: the Supervisor stack or its SP was overwritten",
                      target);
    else if (from < GBA_BIOS_SIZE)
        console_crash(gba, "jumped from the BIOS to 0x%08X: a return address may have been overwritten",
                      target);
    else if (is_reset)
        console_crash(gba, "jumped to address 0");
    else
        console_crash(gba, "jumped to unmapped address 0x%08X", target);
}

void faults_check_jump(Gba *gba, uint32_t target, CpuOutcome outcome) {
    bool is_reset = bus_remap(gba, target) == CPU_VECTOR_RESET && gba->bus.postflg;
    if (outcome == CPU_TRAPPED_UNDEFINED && gba->builtin_bios)
        console_crash(gba, "ran the undefined instruction 0x%0*X",
                      cpu_spsr(&gba->cpu, CPU_MODE_UNDEFINED) & CPU_THUMB ? 4 : 8, gba->pipeline.opcodes[0]);
    else if (is_reset || !is_executable(gba, target))
        crash_on_jump(gba, target, is_reset);
}

void faults_check_next(Gba *gba, uint32_t address) {
    if (!is_executable(gba, address))
        console_crash(gba, "ran on into unmapped address 0x%08X", address);
}

void faults_check_swi(Gba *gba, unsigned number) {
    if (!gba->builtin_bios)
        return;
    const BiosCall *call = bios_call(number);
    bool swapped = number == SWI_DIV_ARM;
    int32_t dividend = gba->cpu.r[swapped], divisor = gba->cpu.r[!swapped];
    if (!call->supported && number > SWI_LAST)
        console_crash(gba, "called SWI 0x%02X, which no console has", number);
    else if (!call->supported)
        console_crash(gba, "called SWI 0x%02X (%s), which the built-in BIOS lacks; try --bios", number,
                      call->name);
    else if ((number == SWI_DIV || swapped) && divisor == 0 && (dividend > 1 || dividend < -1))
        console_crash(gba, "called %s to divide %d by zero, which never returns", call->name, dividend);
}
