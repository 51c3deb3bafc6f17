// The memory port through which instructions spend time. A driver defines struct CpuPort and these
// functions, so that one copy of each instruction's logic compiles into every driver.
//
// The driver fetches opcodes and refills the pipeline itself. A function that returns bool may refuse, with
// no effect; the instruction then ends as CPU_REFUSED with nothing changed, for another driver to run.
#pragma once

#include "cpu/booth.h"
#include "cpu/op.h"

typedef struct CpuPort CpuPort;

CPU_INLINE Cpu *port_cpu(CpuPort *port);
// A register that the instruction reads in its first cycle.
CPU_INLINE uint32_t port_register(CpuPort *port, unsigned index);

// One non-sequential read and the internal cycle after it. The value is that of the aligned address.
CPU_INLINE bool port_load(CpuPort *port, uint32_t address, unsigned size, uint32_t *value);
CPU_INLINE bool port_store(CpuPort *port, uint32_t address, unsigned size, uint32_t value);
CPU_INLINE bool port_idle(CpuPort *port, unsigned cycles);

// `count` words at rising addresses, each read or written in turn. Closing a load takes its internal cycle.
CPU_INLINE bool port_open_block(CpuPort *port, uint32_t address, unsigned count, bool write);
CPU_INLINE uint32_t port_read_block(CpuPort *port);
CPU_INLINE void port_write_block(CpuPort *port, uint32_t value);
CPU_INLINE void port_close_block(CpuPort *port, bool write);

// C becomes cpu_booth_low_carry(). That is costly and seldom read, so the driver may put it off.
CPU_INLINE void port_set_multiply_carry(CpuPort *port, CpuFactors factors);

// Whether the driver can go on if the T bit changes with no jump.
CPU_INLINE bool port_accepts_state_change(CpuPort *port);
// The CPU has entered a mode that does not exist.
CPU_INLINE void port_mode_lost(CpuPort *port);
// CPSR's I bit has changed.
CPU_INLINE void port_mask_changed(CpuPort *port);
