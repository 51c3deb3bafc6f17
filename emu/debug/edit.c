// The user's changes to registers and memory.
#include "emu/debug/expression.h"
#include "emu/debug/state.h"
#include "emu/probe/io_map.h"
#include "emu/probe/registers.h"

const NamedMode debugger_modes[DEBUGGER_MODES] = {{"usr", CPU_MODE_USER},  {"fiq", CPU_MODE_FIQ},
                                                  {"irq", CPU_MODE_IRQ},   {"svc", CPU_MODE_SUPERVISOR},
                                                  {"abt", CPU_MODE_ABORT}, {"und", CPU_MODE_UNDEFINED},
                                                  {"sys", CPU_MODE_SYSTEM}};

const char *debugger_mode_name(unsigned mode) {
    for (unsigned i = 0; i < DEBUGGER_MODES; i++)
        if (debugger_modes[i].number == mode)
            return debugger_modes[i].name;
    return NULL;
}

static void begin_edit(Debugger *debugger) {
    breakpoints_listen(debugger, false);
    travel_end_history(debugger);
    debugger->edited = true;
}

bool debugger_set_register(Debugger *debugger, unsigned mode, unsigned index, uint32_t value) {
    mode = mode ? mode : gba_cpsr(debugger->gba) & CPU_MODE_MASK;
    if (expression_register(debugger->gba, mode, index) == value)
        return true;
    if (gba_crash(debugger->gba) || (index == DEBUGGER_CPSR && !debugger_mode_name(value & CPU_MODE_MASK)))
        return false;
    begin_edit(debugger);
    if (index == DEBUGGER_CPSR)
        gba_set_cpsr(debugger->gba, value);
    else if (index == DEBUGGER_SPSR)
        gba_set_spsr(debugger->gba, mode, value);
    else
        gba_set_register(debugger->gba, mode, index, value);
    return true;
}

// Writing an I/O register has effects even if it reads the same already.
static bool makes_a_difference(Gba *gba, uint32_t address, uint8_t byte) {
    return address >> 24 == GBA_IO >> 24 || gba_peek(gba, address, 1) != byte;
}

// Halfwords are written whole, as registers expect and as video memory needs. Returns the bytes used.
static unsigned write_unit(Gba *gba, uint32_t address, const uint8_t *bytes, size_t size) {
    if (address % 2 == 0 && size >= 2) {
        gba_poke(gba, address, 2, bytes[0] | bytes[1] << 8);
        return 2;
    }
    if (address < GBA_PALETTE) {
        gba_poke(gba, address, 1, bytes[0]);
        return 1;
    }
    unsigned shift = 8 * (address % 2);
    gba_poke(gba, address & ~1U, 2, (gba_peek(gba, address, 2) & ~(0xFFU << shift)) | bytes[0] << shift);
    return 1;
}

bool debugger_is_read_only(uint32_t address, size_t size) {
    const IoRegister *found = io_register_at(address);
    return found && found == io_register_at(address + size - 1) &&
           (found == io_register_named("KEYINPUT") || found == io_register_named("VCOUNT"));
}

bool debugger_write(Debugger *debugger, uint32_t address, const uint8_t *bytes, size_t size) {
    if (debugger_is_read_only(address, size))
        return false;
    Gba *gba = debugger->gba;
    bool changes = false;
    for (size_t i = 0; i < size; i++) {
        uint32_t at = address + i;
        if (!makes_a_difference(gba, at, bytes[i]))
            continue;
        if (at < GBA_EWRAM || at >= GBA_ROM || gba_crash(gba))
            return false;
        changes = true;
    }
    if (!changes)
        return true;
    begin_edit(debugger);
    for (size_t done = 0; done < size;)
        done += write_unit(gba, address + done, bytes + done, size - done);
    return true;
}
