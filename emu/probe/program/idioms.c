#include "emu/probe/program/idioms.h"

#include "base/text.h"
#include "emu/probe/program/culprit.h"

#include <string.h>

enum {
    LOOKAHEAD = 8, // instructions
    GPIO_FIRST = GBA_ROM + 0xC4,
    GPIO_END = GBA_ROM + 0xCA,
    AGBPRINT_FIRST = 0x08FD0000, // the usual library writes its text to this mirror of the buffer
    AGBPRINT_END = 0x08FE0000,
    DEVICES_FIRST = 0x09000000,
    EEPROM_FIRST = 0x0D000000,
    // An EZ-Flash is unlocked by writing these to several addresses.
    EZ_FLASH_FIRST_KEY = 0xD200,
    EZ_FLASH_SECOND_KEY = 0x1500,
};

// The running instruction, or one that follows it.
static CpuOp op_ahead(Gba *gba, unsigned count) {
    bool thumb = runs_thumb(gba);
    return gba_decode(gba, gba_pc(gba) + count * (thumb ? 2 : 4), thumb);
}

static bool is_straight(const CpuOp *op) {
    return (cpu_op_is_alu(op) || cpu_op_is_transfer(op)) && !(op->flags & CPU_OP_WRITES_PC);
}

// The bits of register `index` that an operation reads, given the values that the others are known to have.
static uint32_t bits_read_by_alu(const CpuOp *op, unsigned index, const uint32_t *values) {
    CpuAlu alu = cpu_op_alu(op);
    CpuOperand operand = cpu_op_operand(op);
    bool as_first = op->rn == index && cpu_alu_reads_rn(alu);
    bool as_second = op->rm == index && operand != CPU_OPERAND_IMMEDIATE;
    if (as_first != as_second && (alu == CPU_AND || alu == CPU_TST) && operand <= CPU_OPERAND_REGISTER)
        return operand == CPU_OPERAND_IMMEDIATE ? op->value : values[as_first ? op->rm : op->rn];
    if (as_first || !as_second)
        return as_first ? UINT32_MAX : 0;
    if (operand == CPU_OPERAND_LSL)
        return UINT32_MAX >> op->rs;
    return operand == CPU_OPERAND_LSR || operand == CPU_OPERAND_ASR ? UINT32_MAX << op->rs : UINT32_MAX;
}

static uint32_t bits_read_by_transfer(const CpuOp *op, unsigned index) {
    CpuTransfer transfer = cpu_op_transfer(op);
    if (op->rn == index || (cpu_op_addressing(op) >= CPU_ADDRESS_LSL && op->rm == index))
        return UINT32_MAX;
    if (transfer < CPU_STR || op->rd != index)
        return 0;
    return transfer == CPU_STRB ? UINT8_MAX : transfer == CPU_STRH ? UINT16_MAX : UINT32_MAX;
}

// The bits of the running load's result that its first user reads: all if that is not found, and none if the
// register is overwritten first.
static uint32_t bits_used(Gba *gba) {
    unsigned loaded = op_ahead(gba, 0).rd;
    uint32_t values[CPU_ZERO + 1];
    memcpy(values, gba_registers(gba), sizeof values);
    for (unsigned count = 1; count <= LOOKAHEAD; count++) {
        CpuOp op = op_ahead(gba, count);
        if (!is_straight(&op))
            break;
        bool is_alu = cpu_op_is_alu(&op);
        uint32_t bits = is_alu ? bits_read_by_alu(&op, loaded, values) : bits_read_by_transfer(&op, loaded);
        bool writes = is_alu ? !cpu_alu_only_tests(cpu_op_alu(&op)) : !cpu_op_stores(&op);
        if (bits || (writes && op.rd == loaded))
            return bits;
        bool is_constant =
            is_alu && cpu_op_alu(&op) == CPU_MOV && cpu_op_operand(&op) == CPU_OPERAND_IMMEDIATE;
        if (writes)
            values[op.rd] = is_constant ? op.value : UINT32_MAX;
    }
    return UINT32_MAX;
}

static bool is_written_in_assembly(const Reporter *reporter) {
    const char *file =
        symbols_line_at(reporter->stack->functions->symbols, reporter->gba, gba_pc(reporter->gba)).file;
    return gba_pc(reporter->gba) >= GBA_BIOS_SIZE && file &&
           (text_ends_with(file, ".s") || text_ends_with(file, ".S"));
}

// The bytes from the address up arrive where C expects them, and the rest wrap round from below it. Code that
// uses only one of the two parts knows that, and so does code that puts the misalignment in the instruction.
bool idiom_rotates_on_purpose(const Reporter *reporter, const GbaAccess *access) {
    CpuOp op = op_ahead(reporter->gba, 0);
    if (cpu_op_is_transfer(&op)) {
        uint32_t expected = UINT32_MAX >> 8 * (4 - access->size + access->address % access->size);
        uint32_t used = bits_used(reporter->gba);
        if (!(used & ~expected) || (access->size == 4 && !(used & expected)) ||
            (cpu_op_addressing(&op) == CPU_ADDRESS_OFFSET &&
             (access->address - op.value) % access->size == 0))
            return true;
    }
    return is_written_in_assembly(reporter);
}

bool idiom_is_dummy_read(Gba *gba) {
    CpuOp op = op_ahead(gba, 0);
    return cpu_op_is_transfer(&op) && !bits_used(gba);
}

// Many cartridges swap the two lowest data lines, which gives the second spelling of a command.
static bool is_flash_command(const GbaAccess *access) {
    static const uint8_t COMMANDS[] = {0xAA, 0xA9, 0x55, 0x56, 0x90, 0x98, 0xF0, 0xFF, 0x50, 0x70};
    return access->size <= 2 && access->value <= UINT8_MAX &&
           memchr(COMMANDS, (int)access->value, sizeof COMMANDS);
}

static bool is_read_back(Gba *gba) {
    CpuOp store = op_ahead(gba, 0);
    for (unsigned count = 1; count <= LOOKAHEAD && cpu_op_is_transfer(&store); count++) {
        CpuOp op = op_ahead(gba, count);
        if (!is_straight(&op))
            break;
        if (cpu_op_is_transfer(&op) && !cpu_op_stores(&op) && op.rn == store.rn && op.value == store.value &&
            cpu_op_addressing(&op) == CPU_ADDRESS_OFFSET && cpu_op_addressing(&store) == CPU_ADDRESS_OFFSET)
            return true;
    }
    return false;
}

bool idiom_talks_to_cartridge(const Reporter *reporter, const GbaAccess *access) {
    uint32_t address = access->address;
    size_t available;
    if ((address >= GPIO_FIRST && address < GPIO_END) || address >= EEPROM_FIRST ||
        (address >= AGBPRINT_FIRST && address < AGBPRINT_END) ||
        (address >= DEVICES_FIRST && !gba_memory(reporter->gba, address, &available)))
        return true;
    bool unlocks =
        access->size == 2 && (access->value == EZ_FLASH_FIRST_KEY || access->value == EZ_FLASH_SECOND_KEY);
    if (unlocks || is_flash_command(access))
        return true;
    const Symbol *symbol = symbols_at(reporter->stack->functions->symbols, reporter->gba, address);
    return !(symbol && symbol->kind == SYMBOL_DATA && symbol->sized) && is_read_back(reporter->gba);
}
