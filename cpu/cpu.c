#include "cpu/cpu.h"

void cpu_set_cpsr(Cpu *cpu, uint32_t cpsr) {
    cpu_set_flags(cpu, cpsr);
    cpu_set_control(cpu, cpsr);
}

uint32_t *cpu_banked_register(Cpu *cpu, unsigned mode, unsigned index) {
    unsigned bank = cpu_bank_of(mode), current = cpu_bank_of(cpu->control);
    if (index >= CPU_SP && bank != current)
        return &cpu->banked[bank][index - CPU_SP];
    if (index >= CPU_FIRST_FIQ_REGISTER && (bank == CPU_BANK_FIQ) != (current == CPU_BANK_FIQ))
        return &cpu->other_high[index - CPU_FIRST_FIQ_REGISTER];
    return &cpu->r[index];
}

void cpu_enter_exception(Cpu *cpu, unsigned mode, uint32_t vector, uint32_t link) {
    cpu->spsr[cpu_bank_of(mode)] = cpu_cpsr(cpu);
    cpu_set_control(cpu, (cpu->control & CPU_FIQ_MASKED) | CPU_IRQ_MASKED | mode);
    cpu->r[CPU_LR] = link;
    cpu->r[CPU_PC] = vector;
}
