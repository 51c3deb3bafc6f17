// snd_mix_play() of mix.h.
#include "engine/mix/arm.inc"

    .section .iwram, "ax", %progbits

limit   .req r0 // the end of the room for runs
voice   .req r1
pending .req r2
bit     .req r3
at      .req r4
start   .req r5
phase   .req r6
period  .req r7
gains   .req r8
marks   .req r9 // the voice's cursor, number and whether it is paused
span    .req r10
steps   .req r11
run     .req r12
until   .req lr

function snd_mix_play
    push {r4-r11, lr}
    mov until, r3
    ldr run, [r0], #SND_MIX_WORK
    mov bit, #1

.Lvoice:
    tst pending, bit
    ldmiane voice, {r4-r10} // with the end in r5, the step in r8 and the gains in r10
    cmpne at, #0
    beq .Lnext
    cmp run, limit
    cmphs r10, #1
    cmplo marks, #1 << 24
    bhs .Lnext
    mov span, marks, lsl #16
    sub span, until, span, lsr #16
    mul steps, r8, span
    mov steps, steps, lsr #SND_STEP_BITS
    mul r8, period, steps
    add r10, phase, span, lsl #SND_TIME_BITS
    sub r10, r10, r8
1:  cmp r10, period
    subhs r10, r10, period
    addhs steps, steps, #1
    bhs 1b
    sub r5, r5, at
    cmp steps, r5
    bhs .Lnext
    add r8, at, steps
    str r8, [voice, #SND_VOICE_AT]
    str r10, [voice, #SND_VOICE_PHASE]

    and r8, marks, #0xFF << 16
    eor r10, marks, r8
    cmp period, #1 << SND_TIME_BITS
    blo .Lgathers
    add start, period, r10, lsl #SND_TIME_BITS
    add start, start, #1 << SND_TIME_BITS
    mvn phase, phase
    add start, start, phase
2:  orr r10, r10, until, lsl #16
    orr steps, steps, r8, lsr #16 - SND_RUN_STEPS_BITS
    ldr gains, [voice, #SND_VOICE_GAINS]
    cmp gains, #0
    stmiane run!, {at, start, period, gains, r10, steps}
    ldr r9, [limit, #SND_MIX_LENGTH - SND_MIX_WORK]
    subs r9, r9, until
    movne r9, until
    strh r9, [voice, #SND_VOICE_CURSOR]
    bic pending, pending, bit

.Lnext:
    add voice, voice, #SND_VOICE_SIZE
    mov bit, bit, lsl #1
    cmp bit, pending
    bls .Lvoice
    str run, [limit, #SND_MIX_END - SND_MIX_WORK]
    mov r0, pending
    pop {r4-r11, lr}
    bx lr

.Lgathers:
    ldr period, [voice, #SND_VOICE_STEP]
    mov phase, phase, lsr #8
    mul start, period, phase
    mov start, start, lsr #SND_TIME_BITS - 8
    sbc steps, until, r10
    orr steps, steps, #SND_RUN_GATHERS
    b 2b
end_function snd_mix_play
