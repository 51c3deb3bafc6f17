// A mixer that borrows the registers of the FIQ, Abort and Undefined modes and jumps about inside itself,
// while a timer interrupts it. Its sums in SP and LR take every value that could pass for a stack or a link.
#include "testsuite/probe/guest/common.inc"

    .equ MODE_FIQ, 0x11
    .equ MODE_ABORT, 0x17
    .equ MODE_UNDEFINED, 0x1B
    .equ PASSES, 20
    .equ BLOCK_SHIFT, 7
    .equ FAR_BLOCK, 12
    .equ SYSTEM_STACK, 0x03007F00

    .text
    .global main
arm_function main
    ldr sp, =SYSTEM_STACK
    set32 IRQ_VECTOR, dispatcher
    set16 IE, IRQ_TIMER0
    set16 IME, 1
    set32 TM0CNT, TIMER_ON | (0x10000 - 499)
    .rept PASSES
    call mixer
    .endr
    swi SWI_EXIT
end main

    .section .iwram, "ax"
arm_function dispatcher
    set16 IF, IRQ_TIMER0
    msr cpsr_c, #MODE_SYSTEM | MASKED
    push {r4, lr}
    bl callback
    pop {r4, lr}
    msr cpsr_c, #MODE_IRQ | MASKED
    bx lr
end dispatcher

arm_function callback
    push {r4, lr}
    return r4
end callback

// Goes round the three modes once for each pair of values.
arm_function mixer
    push {r4-r7, lr}
    ldr r6, =sp_values
next_sp:
    ldr r7, =lr_values
next_lr:
    ldr r2, =blocks
    ldr r3, =voices
    .irp mode, MODE_FIQ, MODE_ABORT, MODE_UNDEFINED
    msr cpsr_c, #\mode
    ldr sp, [r6]
    ldr lr, [r7]
    ldmia r3!, {r4, r5, pc}
after_\mode:
    .endr
    bl helper
    ldr r0, =helper
    mov lr, pc
    bx r0
    adr lr, 1f
    bx r0
    nop
1:  msr cpsr_c, #MODE_SYSTEM
    add r7, r7, #4
    ldr r0, =lr_values_end
    cmp r7, r0
    bne next_lr
    add r6, r6, #4
    ldr r0, =sp_values_end
    cmp r6, r0
    bne next_sp
    return r4-r7
    .pool

choose_block:
    add pc, r2, r4, lsl #BLOCK_SHIFT
blocks:
    mov pc, r5
    .space (FAR_BLOCK << BLOCK_SHIFT) - 4
far_block:
    mov pc, r5
end mixer

arm_function helper
    sub sp, sp, #0x100
    bx lr
end helper

voices:
    .word 0, after_MODE_FIQ, choose_block
    .word FAR_BLOCK, after_MODE_ABORT, choose_block
    .word FAR_BLOCK, after_MODE_UNDEFINED, choose_block
sp_values:
    .word 0, 0x02000100, 0x03000800, SYSTEM_STACK - 20, SYSTEM_STACK, SYSTEM_STACK + 8, 0xFFFFFFF0
sp_values_end:
lr_values:
    .word 0, after_MODE_FIQ, after_MODE_ABORT, choose_block, blocks, blocks + 4, far_block, far_block + 4, mixer
lr_values_end:
