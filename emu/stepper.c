#include "emu/console.h"
#include "emu/fast/fast.h"
#include "emu/faults.h"
#include "emu/jump.h"
#include "emu/odd_access.h"

struct CpuPort {
    Gba *gba;
    uint32_t block_address;
    bool block_begun;
    bool loads_literal;
};

#include "cpu/unusual.h"
#include "cpu/wait_loop.h"

enum { WAKE_CYCLES = 2 };

// DMA takes the bus only between the CPU's cycles.
static inline void yield(Gba *gba) {
    console_catch_up(gba);
    if (gba->now >= gba->dma_summary.next_start && !gba->crash.time)
        dma_run(gba);
}

void stepper_resume_after_dma(Gba *gba, uint32_t cycles) {
    gba->pipeline.overlap = cycles;
    gba->pipeline.sequential = false; // even if DMA left the cartridge alone (hw-test dma/force-nseq-access)
    // A halted CPU is not stalled, so it has been following the line.
    if (gba->pipeline.halt >= HALT_HALTED)
        gba->irq.held_line.bits = -(int64_t)level_at(&gba->irq.line, gba->now);
    console_update_deadline(gba);
}

static void sample_irq(Gba *gba) {
    uint32_t overlap = gba->pipeline.overlap;
    bool line = level_at(overlap ? &gba->irq.held_line : &gba->irq.line, gba->now - overlap);
    gba->pipeline.irq_sampled = line && !(gba->cpu.control & CPU_IRQ_MASKED);
}

CPU_INLINE void look_around(Gba *gba, bool may_yield) {
    if (may_yield)
        yield(gba);
    else
        console_catch_up(gba);
    sample_irq(gba);
}

// Returns true if DMA came just before this access.
static inline bool begin_access(Gba *gba, bool may_yield) {
    bool after_dma = false;
    gba->pipeline.irq_sampled = false;
    if (unlikely(gba->now >= gba->deadline)) {
        look_around(gba, may_yield);
        after_dma = gba->pipeline.overlap;
        gba->pipeline.overlap = 0;
        if (!gba->pipeline.irq_sampled)
            console_update_deadline(gba);
    }
    gba->cpu.bank_conflict >>= 1;
    gba->totals.executed++;
    return after_dma;
}

static void idle(Gba *gba, bool may_yield) {
    Pipeline *pipeline = &gba->pipeline;
    pipeline->irq_sampled = pipeline->sequential = false;
    gba->cpu.bank_conflict >>= 1;
    if (unlikely(gba->now >= gba->deadline))
        look_around(gba, may_yield);
    gba->totals.executed++;
    if (unlikely(pipeline->overlap)) {
        pipeline->overlap--;
        gba->totals.dma--;
        console_update_deadline(gba);
        return;
    }
    gba->now++;
}

// The wait is made of internal cycles, so that DMA can take the bus meanwhile.
static inline void wait_for_flash(Gba *gba, uint32_t address) {
    while (unlikely(address >= GBA_SAVE) && bus_is_cartridge(address) &&
           cartridge_holds_access(&gba->cartridge, gba->now)) {
        idle(gba, true);
        uint64_t quiet_until = earlier(gba->deadline, gba->cartridge.busy_until);
        if (quiet_until > gba->now && !gba->cpu.bank_conflict && !gba->pipeline.irq_sampled) {
            gba->totals.executed += quiet_until - gba->now;
            gba->now = quiet_until;
        }
    }
}

// A cycle that is lost in taking the cartridge from the prefetch buffer belongs to the fetches.
static void count_data_waits(Gba *gba, uint32_t address, unsigned size, bool sequential, uint64_t began) {
    unsigned cycles =
        bus_is_rom(address) ? gba->costs.cycles[address >> 24][size == 4][sequential] : gba->now - began;
    if (gba->cpu.pc >= GBA_ROM || gba->cpu.pc >> 24 == REGION_EWRAM)
        gba->data_waits += cycles - 1;
}

static uint32_t read_data(Gba *gba, uint32_t address, unsigned size, bool sequential) {
    wait_for_flash(gba, address);
    sequential = !begin_access(gba, true) && sequential;
    gba->pipeline.sequential = false;
    uint64_t began = gba->now;
    uint32_t value = bus_read(gba, address, size, sequential, GBA_MASTER_CPU);
    count_data_waits(gba, address, size, sequential, began);
    odd_access_check(gba, address, size, value, false);
    if (unlikely(gba->marks[bus_ram_offset(address) / 4] & MARK_UNDEFINED))
        undefined_check_read(gba, address, size, value);
    return value;
}

static void write_data(Gba *gba, uint32_t address, unsigned size, uint32_t value, bool sequential,
                       bool may_yield) {
    if (may_yield)
        wait_for_flash(gba, address);
    sequential = !begin_access(gba, may_yield) && sequential;
    gba->pipeline.sequential = false;
    BusWrite write = bus_cpu_write(address, size, value);
    odd_access_check(gba, address, size, write.value, true);
    if (unlikely(gba->repeat.turn))
        repeat_note_store(gba, address);
    uint64_t began = gba->now;
    bus_write(gba, &write, sequential);
    count_data_waits(gba, address, size, sequential, began);
}

static void fetch(Gba *gba, uint32_t address, unsigned size) {
    Pipeline *pipeline = &gba->pipeline;
    begin_access(gba, true);
    uint32_t opcode = bus_fetch(gba, address, size, pipeline->sequential);
    pipeline->opcodes[0] = pipeline->opcodes[1];
    pipeline->opcodes[1] = pipeline->opcodes[2];
    pipeline->opcodes[2] = opcode;
    pipeline->sequential = true;
}

CPU_INLINE Cpu *port_cpu(CpuPort *port) {
    return &port->gba->cpu;
}

CPU_INLINE uint32_t port_register(CpuPort *port, unsigned index) {
    Cpu *cpu = port_cpu(port);
    if (unlikely(cpu->bank_conflict) && index < CPU_PC)
        return cpu->r[index] | *cpu_banked_register(cpu, CPU_MODE_USER, index);
    return cpu->r[index];
}

CPU_INLINE bool port_load(CpuPort *port, uint32_t address, unsigned size, uint32_t *value) {
    uint64_t data_waits = port->gba->data_waits;
    *value = read_data(port->gba, address, size, false);
    if (port->loads_literal)
        port->gba->data_waits = data_waits;
    idle(port->gba, true);
    return true;
}

CPU_INLINE bool port_store(CpuPort *port, uint32_t address, unsigned size, uint32_t value) {
    write_data(port->gba, address, size, value, false, true);
    return true;
}

CPU_INLINE bool port_idle(CpuPort *port, unsigned cycles) {
    for (; cycles > 0; cycles--)
        idle(port->gba, true);
    return true;
}

CPU_INLINE bool port_open_block(CpuPort *port, uint32_t address, unsigned count, bool write) {
    (void)count, (void)write;
    port->block_address = address - 4;
    port->block_begun = false;
    return true;
}

// Returns whether the access is sequential. A burst that comes to the cartridge from below begins there.
static bool next_in_block(CpuPort *port) {
    bool sequential = port->block_begun;
    port->block_begun = true;
    port->block_address += 4;
    return sequential && !bus_starts_rom_page(port->block_address & ~3U);
}

CPU_INLINE uint32_t port_read_block(CpuPort *port) {
    bool sequential = next_in_block(port);
    return read_data(port->gba, port->block_address, 4, sequential);
}

CPU_INLINE void port_write_block(CpuPort *port, uint32_t value) {
    bool sequential = next_in_block(port);
    write_data(port->gba, port->block_address, 4, value, sequential, true);
}

CPU_INLINE void port_close_block(CpuPort *port, bool write) {
    if (!write)
        idle(port->gba, true);
}

CPU_INLINE uint32_t port_swap(CpuPort *port, uint32_t address, unsigned size, uint32_t value) {
    uint32_t old = read_data(port->gba, address, size, false);
    write_data(port->gba, address, size, value, false, false);
    idle(port->gba, false);
    return old;
}

CPU_INLINE uint32_t port_coprocessor(CpuPort *port, bool write, uint32_t value) {
    Gba *gba = port->gba;
    begin_access(gba, true);
    gba->now++;
    if (write)
        gba->bus.latch = value;
    return gba->bus.latch;
}

CPU_INLINE void port_set_multiply_carry(CpuPort *port, CpuFactors factors) {
    port_cpu(port)->carry = cpu_booth_low_carry(factors);
}

CPU_INLINE bool port_accepts_state_change(CpuPort *port) {
    (void)port;
    return true;
}

CPU_INLINE void port_mode_lost(CpuPort *port) {
    (void)port;
}

void stepper_mask_changed(Gba *gba) {
    console_update_deadline(gba);
    if (HAS_LISTENERS(gba, irq_mask) && gba->irq.master_enable) {
        console_catch_up(gba);
        NOTIFY(gba, irq_mask, gba->now, gba->cpu.control & CPU_IRQ_MASKED);
    }
}

CPU_INLINE void port_mask_changed(CpuPort *port) {
    stepper_mask_changed(port->gba);
}

void stepper_fill_pipeline(Gba *gba) {
    unsigned size = cpu_opcode_size(&gba->cpu);
    Pipeline *pipeline = &gba->pipeline;
    pipeline->sequential = true;
    pipeline->opcodes[0] = bus_take_opcode(gba, gba->cpu.pc, size);
    pipeline->opcodes[1] = pipeline->opcodes[0];
    pipeline->opcodes[2] = bus_take_opcode(gba, gba->cpu.pc + size, size);
    if (pipeline->fetched) {
        pipeline->opcodes[1] = pipeline->opcodes[2];
        pipeline->opcodes[2] = bus_take_opcode(gba, gba->cpu.pc + 2 * size, size);
    }
}

// In ARM state bit 1 of the target stays in the PC, though fetches ignore it.
static void refill(Gba *gba) {
    uint32_t target = gba->cpu.r[CPU_PC] & ~1U;
    unsigned size = cpu_opcode_size(&gba->cpu);
    prefetch_jump(gba, target);
    gba->pipeline.sequential = false;
    fetch(gba, target, size);
    fetch(gba, target + size, size);
    gba->cpu.pc = target;
}

static void report_jump(Gba *gba, GbaJumpKind kind, uint32_t from, uint64_t began) {
    jump_prepare(gba, kind, from, began);
    jump_report(gba);
}

// A target that was loaded stays on the bus. If it reads as a BX, the CPU finds that opcode at the unmapped
// address and jumps away again (ladystarbreeze openbus-test).
static bool is_way_back(const Cpu *cpu) {
    CpuOp op = cpu_decode_arm(cpu->r[CPU_PC], 0);
    return !cpu_is_thumb(cpu) && op.kind == CPU_KIND_BX && op.condition == CPU_ALWAYS;
}

void stepper_jump(Gba *gba, const CpuOp *op, CpuOutcome outcome) {
    uint32_t from = gba->cpu.pc;
    if (outcome == CPU_TRAPPED_UNDEFINED || gba->crash.time || !fast_refill(gba)) {
        if (!cpu_op_accesses_data(op) || !is_way_back(&gba->cpu))
            faults_check_jump(gba, gba->cpu.r[CPU_PC] & ~1U, outcome);
        if (gba->crash.time)
            return;
        // The fast loop does not put what it loads on the bus, which a fetch from a gap in I/O would see.
        if (cpu_op_accesses_data(op))
            gba->bus.latch = gba->cpu.r[CPU_PC];
        refill(gba);
    }
    if (outcome == CPU_BRANCHED && cpu_is_short_loop(op)) {
        unsigned loop_cycles = spin_loop_cycles(gba, op, from);
        if (loop_cycles)
            spin_arrive(gba, from, loop_cycles, false);
    }
    if (HAS_LISTENERS(gba, jump) && !jump_is_private(outcome, from, gba->cpu.pc) &&
        (outcome != CPU_BRANCHED || console_is_entry(gba, gba->cpu.pc)))
        report_jump(gba, jump_kind(outcome), from, gba->now);
}

static void announce_swi(Gba *gba, unsigned number) {
    console_catch_up(gba);
    NOTIFY(gba, swi, gba->now, number);
    // An observer that stops here has taken the call for its own, as a test ROM's exit.
    if (gba->stop != GBA_STOP_REQUESTED)
        faults_check_swi(gba, number);
}

static CpuOutcome execute(Gba *gba, const CpuOp *op) {
    CpuPort port = {.gba = gba, .loads_literal = op->rn == CPU_ZERO};
    if (!cpu_condition_holds(&gba->cpu, op->condition))
        return CPU_NEXT;
    if (op->kind == CPU_KIND_SWI)
        announce_swi(gba, op->value);
    else if (!(op->flags & CPU_OP_UNUSUAL))
        return cpu_execute(&port, op);
    return cpu_execute_unusual(&port, op);
}

void stepper_execute(Gba *gba, const CpuOp *op) {
    Cpu *cpu = &gba->cpu;
    uint32_t fetch_address = cpu->pc + 2 * cpu_opcode_size(cpu);
    cpu->r[CPU_PC] = fetch_address;
    CpuOutcome outcome = execute(gba, op);
    if (outcome != CPU_NEXT) {
        stepper_jump(gba, op, outcome);
        return;
    }
    faults_check_next(gba, fetch_address - cpu_opcode_size(cpu));
    if (!gba->crash.time)
        cpu->pc = fetch_address - cpu_opcode_size(cpu);
}

// The entry takes the place of the next instruction, whose fetch is thrown away.
static void enter_irq(Gba *gba) {
    CpuPort port = {.gba = gba};
    uint32_t from = gba->cpu.pc;
    uint64_t began = gba->now;
    console_catch_up(gba);
    NOTIFY(gba, irq_begin, began);
    fetch(gba, from + 2 * cpu_opcode_size(&gba->cpu), cpu_opcode_size(&gba->cpu));
    cpu_take_exception(&port, CPU_MODE_IRQ, CPU_VECTOR_IRQ, from + 4);
    if (!fast_refill(gba))
        refill(gba);
    if (HAS_LISTENERS(gba, jump))
        report_jump(gba, GBA_JUMP_IRQ, from, began);
}

// The CPU makes one more cycle before it halts (alyosha-tas irq/halt_pc), which is always a fetch.
void stepper_halt(Gba *gba, bool stop) {
    gba->pipeline.halt = stop ? HALT_STOPPED : HALT_AFTER_FETCH;
    irq_update(gba, gba->now);
    gba->fast.leave_at = 0;
}

static void wake(Gba *gba) {
    bool stopped = gba->pipeline.halt == HALT_STOPPED;
    NOTIFY(gba, halt, gba->now, false);
    for (unsigned i = 0; i < WAKE_CYCLES; i++)
        idle(gba, true);
    gba->pipeline.halt = HALT_NONE;
    if (stopped) {
        console_catch_up(gba);
        irq_update(gba, gba->now);
    }
}

// A halt is a string of internal cycles. Returns false if the run ends before it does.
static bool wait_in_halt(Gba *gba) {
    for (;;) {
        yield(gba);
        uint64_t wake_time = level_next_high(&gba->irq.wake, gba->now);
        if (wake_time == gba->now)
            return true;
        if (gba->pipeline.overlap) {
            gba->pipeline.overlap = 0;
            console_update_deadline(gba);
        }
        if (gba->now >= gba->horizon)
            return false;
        uint64_t next = earlier(earlier(wake_time, gba->horizon),
                                earlier(gba->next_due + EVENT_LATENCY, gba->dma_summary.next_start));
        gba->totals.halted += next - gba->now;
        gba->now = next;
    }
}

// Returns false if the CPU is still halted. Whether it takes an IRQ is decided by the instruction's cycles.
static bool sit_out_halt(Gba *gba, bool beginning) {
    Pipeline *pipeline = &gba->pipeline;
    if (beginning) {
        pipeline->halt = later(pipeline->halt, HALT_HALTED);
        console_catch_up(gba);
        NOTIFY(gba, halt, gba->now, true);
    }
    if (!wait_in_halt(gba))
        return false;
    uint8_t sampled = pipeline->irq_sampled;
    wake(gba);
    pipeline->irq_sampled = sampled;
    return true;
}

void stepper_step(Gba *gba) {
    Cpu *cpu = &gba->cpu;
    Pipeline *pipeline = &gba->pipeline;
    bool beginning = !pipeline->fetched;
    if (unlikely(!cpu_mode_exists(cpu->control)))
        cpu->r[CPU_SP] = cpu->r[CPU_LR] = 0;
    if (beginning) {
        if (pipeline->irq_sampled) {
            enter_irq(gba);
            return;
        }
        if (stopwatch_begins_stretch(&gba->stopwatch, cpu->pc))
            stopwatch_enter(&gba->stopwatch, cpu->pc, gba_stopwatch_reading(gba));
        if (unlikely(gba->tracers)) {
            console_catch_up(gba);
            NOTIFY(gba, instruction, gba->now, cpu->pc, cpu_is_thumb(cpu));
        }
        fetch(gba, cpu->pc + 2 * cpu_opcode_size(cpu), cpu_opcode_size(cpu));
        if (unlikely(gba->dma_summary.needs_stepper))
            yield(gba);
    }
    pipeline->fetched = pipeline->halt && !sit_out_halt(gba, beginning);
    if (pipeline->fetched)
        return;
    stepper_execute(gba, stepper_decode(gba->decoded, pipeline->opcodes[0], cpu->pc, cpu_is_thumb(cpu)));
}
