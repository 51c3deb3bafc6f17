// The plain stepper: the CPU with its real pipeline, one bus cycle at a time, with events, DMA and the IRQ
// line looked at between cycles. It is the oracle for the fast loop, and finishes whatever that cannot.
#pragma once

#include "cpu/op.h"
#include "emu/gba.h"

typedef enum Halt { HALT_NONE, HALT_AFTER_FETCH, HALT_HALTED, HALT_STOPPED } Halt;

typedef struct Pipeline {
    uint32_t opcodes[3]; // executing, decoded, fetched
    // Cycles of the latest DMA in which the CPU could still make internal cycles. They take no time until it
    // next wants the bus (alyosha-tas Interactions/Internal_Cycle_DMA).
    uint32_t overlap;
    uint8_t fetched;     // the instruction at the PC has made its fetch; between instructions only in a halt
    uint8_t sequential;  // the next fetch follows the last
    uint8_t irq_sampled; // the CPU's latest cycle began with the line high and IRQs unmasked
    uint8_t halt;        // a Halt
} Pipeline;

// The stepper keeps what it has decoded, as it often takes over at the same few places.
enum { STEPPER_DECODED = 1024 };
typedef struct DecodedOpcode {
    uint32_t address; // inverted, so that zero is none, and with the Thumb bit
    uint32_t opcode;
    CpuOp op;
} DecodedOpcode;

static inline const CpuOp *stepper_decode(DecodedOpcode *cache, uint32_t opcode, uint32_t address,
                                          bool thumb) {
    DecodedOpcode *known = &cache[address / 2 % STEPPER_DECODED];
    if (known->address != ~(address | thumb) || known->opcode != opcode)
        *known = (DecodedOpcode){~(address | thumb), opcode, cpu_decode(opcode, address, thumb)};
    return &known->op;
}

// Fills the pipeline at the PC, taking no time.
void stepper_fill_pipeline(Gba *gba);

// One instruction or IRQ entry. In a halt it may return at the horizon with neither done.
void stepper_step(Gba *gba);
// The rest of an instruction whose fetch is made.
void stepper_execute(Gba *gba, const CpuOp *op);
// The rest of an instruction that has come as far as its jump.
void stepper_jump(Gba *gba, const CpuOp *op, CpuOutcome outcome);
// The I bit has changed.
void stepper_mask_changed(Gba *gba);

// A write to HALTCNT, which also ends a run of the fast loop.
void stepper_halt(Gba *gba, bool stop);
void stepper_resume_after_dma(Gba *gba, uint32_t cycles);
