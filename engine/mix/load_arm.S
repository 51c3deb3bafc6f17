// snd_mix_load() of mix.h.
#include "engine/mix/arm.inc"

to      .req r0
from    .req r1
left    .req lr

#define MODE_BITS 0xF // all clear in User mode
#define WIDE_COPY 44
#define UNROLLED 4

    .section .text.snd_mix_load, "ax", %progbits
function snd_mix_load
    mrs r2, cpsr
    cmp r1, #0
    beq 1f
    ands r2, r2, #MODE_BITS
    moveq r0, #0
    bxeq lr
1:  push {r4-r11, lr}
    add to, r0, #SND_MIX_WORK
    addeq to, to, #SND_WORK_SIZE
    ldreq from, =snd_steps_overlay
    ldreq left, =SND_CODE_SIZE - UNROLLED * WIDE_COPY
    ldrne from, =snd_blocks_overlay
    ldrne left, =SND_WORK_SIZE + SND_CODE_SIZE - UNROLLED * WIDE_COPY
    // The last turn goes back as far as it must to end with the overlay.
2:
    .rept UNROLLED
    ldmia from!, {r2-r12}
    stmia to!, {r2-r12}
    .endr
    subs left, left, #UNROLLED * WIDE_COPY
    bpl 2b
    add from, from, left
    add to, to, left
    cmn left, #UNROLLED * WIDE_COPY
    mov left, #0
    bne 2b
    pop {r4-r11, lr}
    mov r0, #1
    bx lr
end_function snd_mix_load
