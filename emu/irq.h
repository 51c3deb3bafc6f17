// IE, IF and IME, and the delay from them to the CPU.
//
// A request or a write at time T shows in the registers from T + 1, and ends a halt or is seen by a CPU
// cycle that starts from T + 2 (hw-test irq/irq-delay; alyosha-tas irq).
#pragma once

#include "emu/gba.h"

// A wire's level over time: bit n is its level at `from` + n, and the top bit lasts for ever.
typedef struct Level {
    uint64_t from;
    int64_t bits;
} Level;

static inline int64_t level_from(const Level *level, uint64_t time) {
    uint64_t elapsed = time - level->from;
    return level->bits >> (elapsed < 63 ? elapsed : 63);
}

static inline bool level_at(const Level *level, uint64_t time) {
    return level_from(level, time) & 1;
}

static inline uint64_t level_next_high(const Level *level, uint64_t time) {
    int64_t bits = level_from(level, time);
    return bits ? time + __builtin_ctzll(bits) : GBA_NEVER;
}

typedef struct Irq {
    Level wake; // IE & IF
    Level line; // the same while IME is set
    // The line from the moment that DMA took the bus. The CPU's last delay stage stands still while it is
    // stalled, so it sees these levels afterwards (alyosha-tas Interactions).
    Level held_line;
    uint64_t raised_at; // when the sources in `just_raised` were raised
    uint16_t enabled;
    uint16_t flags;
    uint16_t just_raised;
    uint16_t master_enable;
} Irq;

void irq_raise(Gba *gba, IrqSource source, uint64_t time);
// Call when anything but this unit's own registers changes what can end a halt.
void irq_update(Gba *gba, uint64_t time);

uint16_t irq_read_flags(const Gba *gba);
void irq_write_enabled(Gba *gba, uint16_t value, uint16_t mask);
void irq_acknowledge(Gba *gba, uint16_t sources);
void irq_write_master_enable(Gba *gba, uint16_t value, uint16_t mask);
// Clears the bits that no register has, which a damaged snapshot may have set.
void irq_restored(Irq *irq);
