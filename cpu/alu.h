// The data-processing instructions.
#pragma once

#include "cpu/arithmetic.h"
#include "cpu/status.h"

CPU_INLINE CpuShifted cpu_operand(CpuPort *port, const CpuOp *op, CpuOperand operand) {
    const Cpu *cpu = port_cpu(port);
    if (operand == CPU_OPERAND_IMMEDIATE)
        return (CpuShifted){op->value, op->value >> 31};
    uint32_t value = port_register(port, op->rm);
    switch (operand) {
    case CPU_OPERAND_REGISTER:
        return (CpuShifted){value, cpu->carry};
    case CPU_OPERAND_SHIFTED:
        return cpu_shift(value, op->value, op->rs, cpu->carry);
    case CPU_OPERAND_BY_REGISTER:
        return cpu_shift(value, op->value, cpu->r[op->rs] & 0xFF, cpu->carry);
    default:
        return cpu_shift_short(value, operand - CPU_OPERAND_LSL, op->rs);
    }
}

// With `any_rd` false, rd is known not to be the PC.
CPU_INLINE CpuOutcome cpu_process(CpuPort *port, const CpuOp *op, CpuAlu alu, bool sets_flags,
                                  CpuOperand operand, bool any_rd) {
    Cpu *cpu = port_cpu(port);
    uint32_t first = port_register(port, op->rn);
    CpuShifted second = cpu_operand(port, op, operand);
    if (operand == CPU_OPERAND_BY_REGISTER && !port_idle(port, 1))
        return CPU_REFUSED;
    uint32_t result = cpu_compute(cpu, alu, first, second.value, sets_flags);
    if (sets_flags) {
        if (cpu_operand_has_carry(op, operand) && !cpu_alu_is_arithmetic(alu))
            cpu->carry = second.carry;
        cpu->result = (int32_t)result;
    }
    if (!cpu_alu_only_tests(alu))
        cpu->r[op->rd] = result;
    if (!any_rd || op->rd != CPU_PC)
        return CPU_NEXT;
    if (!sets_flags)
        return CPU_JUMPED;
    cpu_restore_cpsr(port);
    return cpu_alu_only_tests(alu) ? CPU_NEXT : CPU_RETURNED_FROM_EXCEPTION;
}
