// The vectors, IRQ entry and exit, the SWI dispatcher and its jump table.
//
// A read of the BIOS from outside gives the last word that the BIOS fetched, which lies 8 bytes past the
// instruction that left it. jsmolka's bios.gba checks all four such words; alyosha's halt_pc and IRQ_sub
// ROMs check the return addresses and the cycles.
#include "bios/calls.h"
#include "bios/guest/common.inc"
#include "bios/guest/unwind.inc"

    .equ WORD_AFTER_SWI, 0xE3A02004
    .equ CALL_TABLE, 0x200

    .section .vectors, "ax"
routine bios_reset_vector
    .cfi_undefined lr
    b bios_boot
end_routine bios_reset_vector

routine bios_undefined_vector
    b bios_debug_exception
end_routine bios_undefined_vector

routine bios_swi_vector
    unwind_swi_in_supervisor_mode
    b bios_swi
end_routine bios_swi_vector

// The console has no source of aborts.
routine bios_abort_vectors
    .rept 3
    b bios_debug_exception
    .endr
end_routine bios_abort_vectors

routine bios_irq_vector
    unwind_irq
    b bios_irq
end_routine bios_irq_vector

routine bios_fiq_vector
    b bios_debug_exception
end_routine bios_fiq_vector

// The stub as GBATEK specifies it: 20 cycles from the exception to the program's handler, and 11 back.
    .section .exceptions, "ax"
routine bios_irq
    unwind_irq
    save r0, r1, r2, r3, r12, lr
    unwind_irq
    mov r0, #IO
    adr lr, 1f
    ldr pc, [r0, #IRQ_HANDLER]
1:  restore r0, r1, r2, r3, r12, lr
    unwind_irq
    subs pc, lr, #4
end_routine bios_irq

// 27 cycles from the vector to the routine, which returns to 0x170, and 18 from there to the caller.
// Four words go on the Supervisor stack and two on the System stack.
routine bios_swi
    unwind_swi_in_supervisor_mode
    stmfd sp!, {r11, r12, lr}
    ldrb r12, [lr, #-2] // the call's number in either state; also the word that is read after an IRQ
    mrs r11, spsr
    str r11, [sp, #-4]!
    and r11, r11, #IRQ_MASKED // the routine can be interrupted if its caller could
    orr r11, r11, #MODE_SYSTEM
    mov lr, #CALL_TABLE
    ldr r12, [lr, r12, lsl #2]
    msr cpsr_c, r11
    unwind_swi_in_system_mode
    stmfd sp!, {r2, lr}
    .cfi_adjust_cfa_offset 8
    mov lr, pc
    bx r12
    ldmfd sp!, {r2, lr}
    .cfi_adjust_cfa_offset -8
    mov r12, #MODE_SUPERVISOR | IRQ_MASKED | FIQ_MASKED // interrupts are still on, and the stub saves r12
    msr cpsr_c, r12
    unwind_swi_in_supervisor_mode
    ldr r11, [sp], #4
    msr spsr_fsxc, r11
    ldmfd sp!, {r11, r12, lr}
    movs pc, lr
    .word 0, WORD_AFTER_SWI
end_routine bios_swi

    .macro call_entry number, target
    .rept \number - (. - bios_calls) / 4
    .word bios_ignore
    .endr
    .word \target
    .endm
#define CALL_ENTRY(number, name, target, timing) call_entry number, target;

    .section .calls, "a"
    .global bios_calls
    .type bios_calls, %object
bios_calls:
    BIOS_CALLS(CALL_ENTRY)
end_table bios_calls
    .if . - bios_calls != 256 * 4
    .error "the table needs an entry for every number"
    .endif

    .equ DEBUG_STACK, IWRAM + 0x7FF0
    .equ HEADER_DEBUG_ENABLE, 0x9C
    .equ HEADER_DEVICE_TYPE, 0xB4
    .equ DEBUG_ENABLED, 0xA5
    .equ LARGE_DEBUG_HANDLER, 0x09FFC000
    .equ SMALL_DEBUG_HANDLER, 0x09FE2000

// Undefined instructions and FIQ go to a handler in the cartridge if its header asks for that. The return
// is FIQ's, so an undefined instruction that nothing handles runs again for ever.
    .text
routine bios_debug_exception
    ldr sp, =DEBUG_STACK
    save r12, lr
    mov lr, #ROM
    ldrb r12, [lr, #HEADER_DEBUG_ENABLE]
    cmp r12, #DEBUG_ENABLED
    bne 1f
    ldrb r12, [lr, #HEADER_DEVICE_TYPE]
    tst r12, #0x80
    ldreq r12, =LARGE_DEBUG_HANDLER
    ldrne r12, =SMALL_DEBUG_HANDLER
    mov lr, pc
    bx r12
1:  restore r12, lr
    subs pc, lr, #4
end_routine bios_debug_exception
