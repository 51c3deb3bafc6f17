// The two paths of mix.h, which both work on the steps between source samples.
#include "engine/mix/arm.inc"

    .section .iwram, "ax", %progbits
#include "engine/mix/narrow.inc"
#include "engine/mix/wide.inc"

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
