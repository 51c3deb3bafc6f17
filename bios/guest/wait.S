// Halt, Stop, CustomHalt, IntrWait and VBlankIntrWait.
//
// Interrupts are served in the middle of these, so they keep values only in r0-r3 and r12, which the IRQ stub
// saves. Some games' handlers change other registers without restoring them, and run well on a console.
#include "bios/guest/common.inc"

    .equ HALTCNT_HALT, 0x00
    .equ HALTCNT_STOP, 0x80
    .equ IRQ_VBLANK, 1
    .equ DISCARD, 0x100

// alyosha's halt_pc ROMs: Halt's store starts 5 cycles in, at 0x1B0, and the return is at 0x1B4.
    .section .halt, "ax"
routine bios_halt
    mov r2, #HALTCNT_HALT
    b bios_custom_halt
end_routine bios_halt

routine bios_stop
    mov r2, #HALTCNT_STOP
end_routine bios_stop // runs on

routine bios_custom_halt
    mov r12, #IO
    strb r2, [r12, #HALTCNT]
    bx lr
end_routine bios_custom_halt

    .text
routine bios_vblank_intr_wait
    mov r0, #1
    mov r1, #IRQ_VBLANK
end_routine bios_vblank_intr_wait // runs on

// r0: not zero to discard flags that are already set; r1: the flags to wait for.
// The mGBA suite's timer count-up cases pin 26 cycles from the end of the halt to the dispatcher.
routine bios_intr_wait
    save r4, lr
    spend 1
    movs r3, r0
    movne r3, #DISCARD
    bl bios_take_irq_flags
    lsrs r3, r3, #9 // moves DISCARD into the carry, and leaves zero
    movcs r0, #0
    cmp r0, #0
    bne 2f
1:  strb r3, [r12, #HALTCNT - 1]
    bl bios_take_irq_flags
    beq 1b
2:  restore r4, lr
    bx lr
end_routine bios_intr_wait

// Moves the flags of r1 that handlers have set into r0, with Z set if there are none, and leaves IME on.
// Needs zero in r3's low byte. Leaves IO + 1 in r12, which serves both as the base and as the 1 for IME.
routine bios_take_irq_flags
    mov r12, #IO + 1
    strb r3, [r12, #IME - 1]
    ldrh r2, [r12, #IRQ_FLAGS - 1]
    ands r0, r2, r1
    bic r2, r2, r1
    strhne r2, [r12, #IRQ_FLAGS - 1]
    strb r12, [r12, #IME - 1]
    bx lr
end_routine bios_take_irq_flags
