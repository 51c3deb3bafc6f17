// Div, DivArm, Sqrt, ArcTan and ArcTan2. The mGBA suite's BIOS math cases pin the registers that they
// leave, and its timing cases the cycles of all but ArcTan2, which PeterLemon's BIOSARCTAN times once.
// Those results leave no choice of method. We know Sqrt's iteration and ArcTan's coefficients from mGBA's
// account of the console's BIOS.
#include "bios/guest/common.inc"

// Long division of `remainder` by `divisor`, shifting the result into `quotient`. It takes 5 cycles for each
// step of alignment and 8 for each quotient bit, less 4. As on the console, a zero divisor gives a quotient
// of 1 for a dividend of 0 or 1, and never finishes for any other.
    .macro divide remainder, divisor, quotient, aligned
    mov \aligned, \divisor
.Lalign\@:
    cmp \aligned, \remainder, lsr #1
    addls \aligned, \aligned, \aligned
    blo .Lalign\@
.Lsubtract\@:
    cmp \remainder, \aligned
    subhs \remainder, \remainder, \aligned
    adc \quotient, \quotient, \quotient
    cmp \aligned, \divisor
    lsr \aligned, \aligned, #1
    bne .Lsubtract\@
    .endm

    .text
routine bios_div_arm
    mov r12, r1
    mov r1, r0
    mov r0, r12
end_routine bios_div_arm // runs on

// r0 / r1: the quotient in r0, the remainder in r1 and the quotient's magnitude in r3.
routine bios_div
    ands r3, r1, #SIGN // the first quotient bit pushes this one out again
    negmi r1, r1
    eors r12, r3, r0, asr #32 // bit 31 is the quotient's sign, and the others are the remainder's
    negcs r0, r0
    divide r0, r1, r3, r2
    lsls r12, r12, #1
    mov r1, r0
    negmi r1, r0
    mov r0, r3
    negcs r0, r3
    bx lr
end_routine bios_div

    .equ SQRT_SPARE_CYCLES, 6

// Newton's method from a power of two, until the estimate stops falling.
routine bios_sqrt
    mov r12, r0
    mov r1, #1
1:  cmp r1, r0
    lsllo r1, r1, #1
    lsrlo r0, r0, #1
    blo 1b
2:  mov r0, r1
    mov r1, r12
    mov r3, #0
    divide r1, r0, r3, r2
    add r1, r0, r3
    lsr r1, r1, #1
    cmp r1, r0
    blo 2b
    spend SQRT_SPARE_CYCLES
    bx lr
end_routine bios_sqrt

// One step of Horner's rule in 2.14 fixed point: r3 = r3 * r1 + coefficient.
    .macro horner coefficient
    mul r3, r1, r3
    asr r3, r3, #14
    .if \coefficient < 0x400 && \coefficient % 4 == 0
    add r3, r3, #\coefficient
    .else
    add r3, r3, #\coefficient & 0xFF00
    add r3, r3, #\coefficient & 0x00FF
    .endif
    .endm

// An odd polynomial in r0. It leaves minus the square in r1, and the even factor in r3.
routine bios_arc_tan
    mul r1, r0, r0
    asr r1, r1, #14
    neg r1, r1
    mov r3, #0xA9
    .irp coefficient, 0x390, 0x91C, 0xFB6, 0x16AA, 0x2081, 0x3651, 0xA2F9
    horner \coefficient
    .endr
    mul r0, r3, r0
    asr r0, r0, #16
    bx lr
end_routine bios_arc_tan

    .equ QUARTER_TURN, 0x4000
    .equ HALF_TURN, 0x8000
    .equ OFF_AXIS_SPARE_CYCLES, 22

// The angle of (r0, r1): the nearest axis in r4, turned by the arc tangent of a ratio of at most one.
// It leaves its return address in r3.
routine bios_arc_tan2
    save r4, r5, lr
    movs r2, r0
    negmi r2, r0
    movs r3, r1
    negmi r3, r1
    and r12, r0, r1
    add r3, r3, r12, lsr #31 // a diagonal counts as flat, except in the third quadrant
    cmp r2, r3
    blo 1f
    mov r4, r0
    mov r5, #0 // flat: add the arc tangent of y / x
    mov r2, r1
    b 2f
1:  mov r4, r1
    mvn r5, #0 // steep: subtract that of x / y
    mov r2, r0
2:  movs r0, r2
    beq 3f
    lsl r0, r0, #14
    mov r1, r4
    bl bios_div
    bl bios_arc_tan
    spend OFF_AXIS_SPARE_CYCLES
3:  eor r0, r0, r5
    sub r0, r0, r5
    cmp r4, #0
    addlt r0, r0, #HALF_TURN
    and r5, r5, #QUARTER_TURN
    add r0, r0, r5
    lsl r0, r0, #16
    lsr r0, r0, #16
    restore r4, r5, lr
    mov r3, lr
    bx lr
end_routine bios_arc_tan2
