// The two paths of mix.h, which both work on the steps between source samples, and the slope of a ramp.
#include "engine/mix/arm.inc"

    .section .iwram, "ax", %progbits
#include "engine/mix/narrow.inc"
#include "engine/mix/wide.inc"

function snd_mix_slope
1:  ldrsb r12, [r0]
    add r2, r2, r3
    add r12, r12, r2
    cmp r12, #127
    movgt r12, #127
    cmn r12, #128
    mvnlt r12, #127
    strb r12, [r0], #1
    subs r1, r1, #1
    bne 1b
    bx lr
end_function snd_mix_slope

// For each headroom, in both halves of a word: the bits of a sum that lie above the output's, those that
// reach it, the output's sign bits, and the bias that makes a sum in range unsigned and rounds it.
    .section .rodata
    .balign 4
snd_sum_formats:
    .irp headroom, 0, 1, 2, 3, 4
    .irp half, 0xFFFF0000>>\headroom, 0xFF00>>\headroom, 0x8080, 0x8080>>\headroom
    .hword (\half) & 0xFFFF, (\half) & 0xFFFF
    .endr
    .endr
