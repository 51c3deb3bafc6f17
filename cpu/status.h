// The instructions that read or change CPSR and SPSR, and the branches.
#pragma once

#include "cpu/port.h"

CPU_INLINE void cpu_change_control(CpuPort *port, uint8_t control) {
    Cpu *cpu = port_cpu(port);
    bool mask_changes = (cpu->control ^ control) & CPU_IRQ_MASKED;
    cpu_set_control(cpu, control);
    if (!cpu_mode_exists(control))
        port_mode_lost(port);
    if (mask_changes)
        port_mask_changed(port);
}

CPU_INLINE void cpu_restore_cpsr(CpuPort *port) {
    Cpu *cpu = port_cpu(port);
    uint32_t spsr = cpu_spsr(cpu, cpu_mode(cpu));
    cpu_set_flags(cpu, spsr);
    cpu_change_control(port, spsr);
}

CPU_INLINE CpuOutcome cpu_read_status(CpuPort *port, const CpuOp *op, bool any_rd) {
    Cpu *cpu = port_cpu(port);
    cpu->r[op->rd] = op->flags & CPU_OP_SPSR ? cpu_spsr(cpu, cpu_mode(cpu)) : cpu_cpsr(cpu);
    return any_rd && op->rd == CPU_PC ? CPU_JUMPED : CPU_NEXT;
}

CPU_INLINE CpuOutcome cpu_write_status(CpuPort *port, const CpuOp *op) {
    Cpu *cpu = port_cpu(port);
    uint32_t value = port_register(port, op->rm) + op->value;
    bool flags = op->rn & CPU_FIELD_FLAGS, control = op->rn & CPU_FIELD_CONTROL;
    if (op->flags & CPU_OP_SPSR) {
        uint32_t mask = (flags ? CPU_PSR_FLAGS : 0) | (control ? CPU_PSR_CONTROL : 0);
        cpu_set_spsr(cpu, cpu_mode(cpu), (cpu_spsr(cpu, cpu_mode(cpu)) & ~mask) | (value & mask));
        return CPU_NEXT;
    }
    control = control && cpu_mode(cpu) != CPU_MODE_USER;
    if (control && (value ^ cpu->control) & CPU_THUMB && !port_accepts_state_change(port))
        return CPU_REFUSED;
    if (flags)
        cpu_set_flags(cpu, value);
    if (control)
        cpu_change_control(port, value);
    return CPU_NEXT;
}

CPU_INLINE CpuOutcome cpu_branch(CpuPort *port, const CpuOp *op) {
    port_cpu(port)->r[CPU_PC] = op->value;
    return CPU_BRANCHED;
}

CPU_INLINE CpuOutcome cpu_call(CpuPort *port, const CpuOp *op, bool suffix) {
    Cpu *cpu = port_cpu(port);
    cpu->r[CPU_PC] = op->value + (suffix ? cpu->r[CPU_LR] : 0);
    cpu->r[CPU_LR] = op->link;
    return CPU_CALLED;
}

CPU_INLINE CpuOutcome cpu_branch_exchange(CpuPort *port, const CpuOp *op) {
    Cpu *cpu = port_cpu(port);
    uint32_t target = port_register(port, op->rm);
    cpu->control = (cpu->control & ~CPU_THUMB) | (target & 1 ? CPU_THUMB : 0);
    cpu->r[CPU_PC] = target;
    return CPU_JUMPED;
}
