// What the mixer's assembly files share.
#include "engine/mix/mix.h"

    .syntax unified
    .arm

.macro function name
    .balign 4
    .global \name
    .type \name, %function
\name:
.endm

.macro end_function name
    .pool
    .size \name, . - \name
.endm

.macro forget registers:vararg
    .irp register, \registers
    .unreq \register
    .endr
.endm

// Loads a row of snd_sum_formats, and uses r2 on the way.
.macro load_format headroom, registers
    ldr r2, =snd_sum_formats
    add r2, r2, \headroom, lsl #4
    ldmia r2, {\registers}
.endm
