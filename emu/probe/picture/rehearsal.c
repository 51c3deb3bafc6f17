#include "emu/probe/picture/rehearsal.h"

#include "cpu/unusual.h"
#include "emu/probe/picture/video_state.h"

#include <string.h>

enum {
    MOST_INSTRUCTIONS = 2000,
    // Nothing is mapped here, so the interrupt has returned when it gets here.
    RETURN_ADDRESS = 0x01000000,
    // A store this near the stack pointer is to the stack.
    STACK_BELOW = 64,
    STACK_ABOVE = 128,
    BIOS_VARIABLES = GBA_IWRAM + GBA_IWRAM_SIZE - 0x20,
    DISPSTAT_FLAGS = 7,
    DISPSTAT_IN_HBLANK = 1 << 1,
    DMA_CONTROL_WORD = 8,
};

struct CpuPort {
    Cpu cpu;
    Gba *gba;
    Rehearsal *rehearsal;
    uint32_t block_address;
    bool failed;
};

static uint32_t fold(uint32_t address) {
    if (address >> 24 == GBA_IWRAM >> 24)
        return GBA_IWRAM + address % GBA_IWRAM_SIZE;
    return address >> 24 == GBA_EWRAM >> 24 ? GBA_EWRAM + address % GBA_EWRAM_SIZE : address;
}

static uint8_t *hint_of(Rehearsal *rehearsal, uint32_t address) {
    return &rehearsal->hints[(address / 4 + (address >> 20)) % REHEARSAL_HINTS];
}

static inline RehearsedWord *find_word(Rehearsal *rehearsal, uint32_t address) {
    unsigned hint = *hint_of(rehearsal, address);
    if (!hint)
        return NULL;
    if (hint <= rehearsal->word_count && rehearsal->words[hint - 1].address == (address & ~3U))
        return &rehearsal->words[hint - 1];
    for (unsigned index = rehearsal->word_count; index--;)
        if (rehearsal->words[index].address == (address & ~3U))
            return &rehearsal->words[index];
    return NULL;
}

static uint32_t lanes_of(unsigned size) {
    return UINT32_MAX >> 8 * (4 - size);
}

static uint32_t load(CpuPort *port, uint32_t address, unsigned size) {
    address = fold(address & -size);
    const RehearsedWord *word = find_word(port->rehearsal, address);
    return word ? word->value >> address % 4 * 8 & lanes_of(size) : gba_peek(port->gba, address, size);
}

static void overlay(CpuPort *port, uint32_t address, unsigned size, uint32_t value) {
    Rehearsal *rehearsal = port->rehearsal;
    RehearsedWord *word = find_word(rehearsal, address);
    port->failed |= !word && rehearsal->word_count == REHEARSAL_WORDS;
    if (port->failed)
        return;
    if (!word) {
        bool on_stack = address - port->cpu.r[CPU_SP] + STACK_BELOW < STACK_BELOW + STACK_ABOVE;
        word = &rehearsal->words[rehearsal->word_count++];
        *hint_of(rehearsal, address) = rehearsal->word_count;
        *word = (RehearsedWord){address & ~3U, gba_peek(port->gba, address, 4),
                                address < BIOS_VARIABLES && !on_stack};
    }
    unsigned shift = address % 4 * 8;
    word->value = (word->value & ~(lanes_of(size) << shift)) | (value & lanes_of(size)) << shift;
}

static void store_plainly(CpuPort *port, uint32_t address, unsigned size, uint32_t value) {
    Rehearsal *rehearsal = port->rehearsal;
    address = fold(address & -size);
    if (is_video_state(address)) {
        port->failed |= rehearsal->write_count == REHEARSAL_WRITES;
        if (!port->failed)
            rehearsal->writes[rehearsal->write_count++] =
                (GbaAccess){.address = address, .value = value & lanes_of(size), .size = size};
    }
    if (address < GBA_PALETTE)
        overlay(port, address, size, value);
}

// An immediate transfer is made at once. Any other is left alone.
static void start_dma(CpuPort *port, uint32_t registers) {
    uint32_t source = load(port, registers, 4), destination = load(port, registers + 4, 4);
    unsigned count = load(port, registers + DMA_CONTROL_WORD, 2),
             control = load(port, registers + DMA_CONTROL_WORD + 2, 2);
    if (!(control & DMACNT_ENABLE) || dma_timing_of(control) != GBA_DMA_IMMEDIATE)
        return;
    for (unsigned size = control & DMACNT_WORDS ? 4 : 2; count && !port->failed; count--) {
        store_plainly(port, destination, size, load(port, source, size));
        source += dma_address_step(control, DMACNT_SOURCE_SHIFT);
        destination += dma_address_step(control, DMACNT_DESTINATION_SHIFT);
    }
    overlay(port, registers + DMA_CONTROL_WORD + 2, 2, control & ~DMACNT_ENABLE);
}

static void store(CpuPort *port, uint32_t address, unsigned size, uint32_t value) {
    address &= -size;
    unsigned flags = address / 4 == IO_IF / 4 ? load(port, IO_IF, 2) : 0,
             acknowledged =
                 written_bits(&(GbaAccess){.address = address, .value = value, .size = size}, IO_IF);
    store_plainly(port, address, size, value);
    uint32_t offset = address - IO_DMA0SAD;
    if (address / 4 == IO_IF / 4)
        overlay(port, IO_IF, 2, flags & ~acknowledged);
    else if (offset < DMA_CHANNEL_COUNT * IO_DMA_STRIDE && offset % IO_DMA_STRIDE + size == IO_DMA_STRIDE)
        start_dma(port, address - offset % IO_DMA_STRIDE);
}

// The CPU's memory port, which never refuses and keeps no time.

CPU_INLINE Cpu *port_cpu(CpuPort *port) {
    return &port->cpu;
}

CPU_INLINE uint32_t port_register(CpuPort *port, unsigned index) {
    return port->cpu.r[index];
}

CPU_INLINE bool port_load(CpuPort *port, uint32_t address, unsigned size, uint32_t *value) {
    *value = load(port, address, size);
    return true;
}

CPU_INLINE bool port_store(CpuPort *port, uint32_t address, unsigned size, uint32_t value) {
    store(port, address, size, value);
    return true;
}

CPU_INLINE bool port_idle(CpuPort *port, unsigned cycles) {
    (void)port, (void)cycles;
    return true;
}

CPU_INLINE bool port_open_block(CpuPort *port, uint32_t address, unsigned count, bool write) {
    (void)count, (void)write;
    port->block_address = address - 4;
    return true;
}

CPU_INLINE uint32_t port_read_block(CpuPort *port) {
    return load(port, port->block_address += 4, 4);
}

CPU_INLINE void port_write_block(CpuPort *port, uint32_t value) {
    store(port, port->block_address += 4, 4, value);
}

CPU_INLINE void port_close_block(CpuPort *port, bool write) {
    (void)port, (void)write;
}

CPU_INLINE uint32_t port_swap(CpuPort *port, uint32_t address, unsigned size, uint32_t value) {
    uint32_t old = load(port, address, size);
    store(port, address, size, value);
    return old;
}

CPU_INLINE uint32_t port_coprocessor(CpuPort *port, bool write, uint32_t value) {
    (void)write;
    port->failed = true;
    return value;
}

CPU_INLINE void port_set_multiply_carry(CpuPort *port, CpuFactors factors) {
    port->cpu.carry = cpu_booth_low_carry(factors);
}

CPU_INLINE bool port_accepts_state_change(CpuPort *port) {
    (void)port;
    return true;
}

CPU_INLINE void port_mode_lost(CpuPort *port) {
    port->failed = true;
}

CPU_INLINE void port_mask_changed(CpuPort *port) {
    (void)port;
}

// Null if there is no code at the PC.
static const CpuOp *decode(CpuPort *port) {
    uint32_t pc = port->cpu.pc, key = ~(pc | cpu_is_thumb(&port->cpu)), opcode;
    RehearsedOp *known = &port->rehearsal->ops[(pc / 2 + (pc >> 12) * 167) % REHEARSAL_OPS];
    if (known->key == key && (memcpy(&opcode, known->code, sizeof opcode), opcode == known->opcode))
        return &known->op;
    size_t available;
    const uint8_t *code = gba_memory(port->gba, pc, &available);
    if (!code || available < sizeof opcode)
        return NULL;
    memcpy(&opcode, code, sizeof opcode);
    *known = (RehearsedOp){
        key, opcode, code,
        cpu_decode(cpu_is_thumb(&port->cpu) ? opcode & 0xFFFF : opcode, pc, cpu_is_thumb(&port->cpu))};
    return &known->op;
}

static void step(CpuPort *port) {
    Cpu *cpu = &port->cpu;
    unsigned size = cpu_opcode_size(cpu);
    const CpuOp *op = decode(port);
    cpu->r[CPU_PC] = cpu->pc + 2 * size;
    CpuOutcome outcome = op ? CPU_NEXT : CPU_TRAPPED_UNDEFINED;
    if (op && (op->condition == CPU_ALWAYS || cpu_condition_holds(cpu, op->condition)))
        outcome = op->kind == CPU_KIND_SWI || op->flags & CPU_OP_UNUSUAL ? cpu_execute_unusual(port, op)
                                                                         : cpu_execute(port, op);
    port->failed |= outcome == CPU_TRAPPED_UNDEFINED;
    cpu->pc = outcome == CPU_NEXT ? cpu->pc + size : cpu->r[CPU_PC] & ~1U;
}

// The handler needs only the stack pointers. Whatever masks the interrupt on the console is lifted.
static void raise_interrupt(CpuPort *port, IrqSource source, unsigned line) {
    static const unsigned MODES[] = {CPU_MODE_SYSTEM, CPU_MODE_SUPERVISOR, CPU_MODE_IRQ};
    port->cpu.control = CPU_MODE_SYSTEM;
    for (unsigned i = 0; i < sizeof MODES / sizeof *MODES; i++)
        *cpu_banked_register(&port->cpu, MODES[i], CPU_SP) = gba_register(port->gba, MODES[i], CPU_SP);
    overlay(port, IO_DISPSTAT, 2,
            (gba_peek(port->gba, IO_DISPSTAT, 2) & ~DISPSTAT_FLAGS) | DISPSTAT_IN_HBLANK);
    overlay(port, IO_VCOUNT, 2, line);
    overlay(port, IO_IE, 2, gba_irq_info(port->gba).enabled | 1 << source);
    overlay(port, IO_IF, 2, 1 << source);
    overlay(port, IO_IME, 2, 1);
    cpu_enter_exception(&port->cpu, CPU_MODE_IRQ, CPU_VECTOR_IRQ, RETURN_ADDRESS + 4);
    port->cpu.pc = CPU_VECTOR_IRQ;
}

static void keep_only_state(Rehearsal *rehearsal, Gba *gba, bool had_state) {
    unsigned kept = 0;
    for (const RehearsedWord *word = rehearsal->words; word < rehearsal->words + rehearsal->word_count;
         word++)
        if (word->is_state && (had_state || word->value != gba_peek(gba, word->address, 4)))
            rehearsal->words[kept++] = *word;
    rehearsal->word_count = kept;
}

bool rehearsal_run(Rehearsal *rehearsal, Gba *gba, IrqSource source, unsigned line) {
    CpuPort port = {.gba = gba, .rehearsal = rehearsal};
    bool had_state = rehearsal_has_state(rehearsal);
    rehearsal->write_count = 0;
    raise_interrupt(&port, source, line);
    for (rehearsal->instructions = 0; !port.failed && port.cpu.pc != RETURN_ADDRESS;) {
        step(&port);
        port.failed |= ++rehearsal->instructions == MOST_INSTRUCTIONS;
    }

    keep_only_state(rehearsal, gba, had_state);
    if (port.failed)
        rehearsal_forget(rehearsal);
    return !port.failed;
}
