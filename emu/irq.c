#include "emu/console.h"

enum {
    IRQ_DELAY = 2,
    SOURCES_THAT_END_STOP = 1 << IRQ_KEYPAD | 1 << IRQ_SERIAL | 1 << IRQ_CARTRIDGE,
};

static void level_set_from(Level *level, uint64_t time, bool high) {
    uint64_t elapsed = time - level->from;
    if (elapsed > 63)
        return;
    uint64_t future = UINT64_MAX << elapsed;
    level->bits = high ? level->bits | future : level->bits & ~future;
}

static void level_change(Level *level, uint64_t time, bool high) {
    *level = (Level){time, level_from(level, time)};
    level_set_from(level, time + IRQ_DELAY, high);
}

void irq_update(Gba *gba, uint64_t time) {
    Irq *irq = &gba->irq;
    unsigned pending = irq->enabled & irq->flags;
    bool line = pending && irq->master_enable;
    bool wakes = gba->pipeline.halt == HALT_STOPPED ? pending & SOURCES_THAT_END_STOP : pending;
    if (wakes != (irq->wake.bits < 0))
        level_change(&irq->wake, time, wakes);
    if (line == (irq->line.bits < 0))
        return;
    level_change(&irq->line, time, line);
    level_set_from(&irq->held_line, time + IRQ_DELAY, line);
    console_update_deadline(gba);
}

void irq_raise(Gba *gba, IrqSource source, uint64_t time) {
    Irq *irq = &gba->irq;
    bool merged = irq->flags >> source & 1;
    NOTIFY(gba, irq_raise, time, source, merged);
    if (merged)
        return;
    irq->just_raised = (irq->raised_at == time ? irq->just_raised : 0) | 1 << source;
    irq->raised_at = time;
    irq->flags |= 1 << source;
    irq_update(gba, time);
}

uint16_t irq_read_flags(const Gba *gba) {
    return gba->irq.flags & ~(gba->irq.raised_at == gba->now ? gba->irq.just_raised : 0);
}

void irq_write_enabled(Gba *gba, uint16_t value, uint16_t mask) {
    uint16_t enabled = bus_merge(gba->irq.enabled, value, mask) & IRQ_ALL_SOURCES;
    if (enabled == gba->irq.enabled)
        return;
    gba->irq.enabled = enabled;
    NOTIFY(gba, irq_enable, gba->now, enabled);
    irq_update(gba, gba->now);
}

void irq_acknowledge(Gba *gba, uint16_t sources) {
    NOTIFY(gba, irq_acknowledge, gba->now, sources);
    gba->irq.flags &= ~sources;
    irq_update(gba, gba->now);
}

void irq_write_master_enable(Gba *gba, uint16_t value, uint16_t mask) {
    if (!((gba->irq.master_enable ^ value) & mask & 1))
        return;
    gba->irq.master_enable ^= 1;
    if (gba->irq.enabled & gba->irq.flags)
        irq_update(gba, gba->now);
    if (!(gba->cpu.control & CPU_IRQ_MASKED))
        NOTIFY(gba, irq_mask, gba->now, !gba->irq.master_enable);
}

void irq_restored(Irq *irq) {
    irq->enabled &= IRQ_ALL_SOURCES;
    irq->flags &= IRQ_ALL_SOURCES;
    irq->master_enable &= 1;
}

GbaIrqInfo gba_irq_info(const Gba *gba) {
    return (GbaIrqInfo){gba->irq.enabled, irq_read_flags(gba), gba->irq.master_enable};
}
