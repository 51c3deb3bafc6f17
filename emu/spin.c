#include "cpu/wait_loop.h"
#include "emu/console.h"

__attribute__((noinline)) static unsigned examine_loop(Gba *gba, const CpuOp *op, uint32_t address,
                                                       SpinMemo *memo) {
    bool thumb = cpu_is_thumb(&gba->cpu);
    unsigned size = cpu_opcode_size(&gba->cpu), count = 1 - op->distance;
    size_t available;
    const uint8_t *code = gba_memory(gba, op->value, &available);
    if (!code || available < count * size)
        return 0;
    CpuOp ops[CPU_WAIT_LOOP_MAX_OPS];
    for (unsigned i = 0; i < count; i++)
        ops[i] = cpu_decode(bus_get(code + i * size, size), op->value + i * size, thumb);
    code_cache_mark(gba, op->value, count * size);
    *memo = (SpinMemo){address | thumb, cpu_wait_loop_cycles(ops, count)};
    return memo->cycles;
}

unsigned spin_loop_cycles(Gba *gba, const CpuOp *op, uint32_t address) {
    SpinMemo *memo = &gba->spin_memos[address / 4 % SPIN_MEMOS];
    bool known = memo->branch == (address | cpu_is_thumb(&gba->cpu));
    return known ? memo->cycles : examine_loop(gba, op, address, memo);
}

// A jump backwards restarts the prefetch buffer, so a turn that nothing disturbed lasts as long as the next.
static void skip_turns(Gba *gba, uint64_t period, unsigned loop_cycles) {
    uint64_t until = earlier(earlier(gba->deadline, gba->next_due), gba->spin.valid_until);
    if (until <= gba->now + period)
        return;
    uint64_t turns = (until - 1 - gba->now) / period;
    gba->now += turns * period;
    gba->totals.executed += turns * loop_cycles;
    gba->data_waits += turns * (gba->data_waits - gba->data_waits_at_spin);
}

void spin_arrive(Gba *gba, uint32_t address, unsigned loop_cycles, bool may_skip) {
    Spin *spin = &gba->spin;
    uint32_t branch = address | cpu_is_thumb(&gba->cpu);
    console_catch_up(gba);
    uint64_t dma = gba->totals.dma - spin->dma;
    uint32_t head = bus_is_rom(address) ? 0 : gba->prefetch.head;
    if (spin->branch == branch && gba->totals.executed - spin->executed == loop_cycles) {
        if (may_skip && !dma && head == spin->prefetch_head)
            skip_turns(gba, gba->now - spin->time, loop_cycles);
        NOTIFY(gba, spin, spin->time, gba->now, gba->now - spin->time - dma);
    } else {
        NOTIFY(gba, spin_begin, loop_cycles);
    }
    gba->data_waits_at_spin = gba->data_waits;
    // DMA during the refill lets the prefetch buffer run ahead, which shortens the next turn.
    *spin = (Spin){gba->now, gba->totals.executed, gba->totals.dma, dma ? 0 : gba->next_due, branch, head};
}
