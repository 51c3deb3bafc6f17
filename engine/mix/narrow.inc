// The narrow path of mix.h. Each voice has a lane of bytes, which holds a bias plus the step that its scaled
// sample takes there. Two lanes are added as words, and one running sum, four samples at a time, gives the
// side. Bytes may carry into one another on the way, since all of it is linear and each result fits in its
// byte. The lanes' biases add up to 255, so that two words' add up to -1.

source  .req r0
time    .req r1
stride  .req r2
gain    .req r3
lane    .req r4
evens   .req r5 // 0x00FF00FF
bias    .req r6 // in byte 0; byte 3 counts the words that are left
last    .req r7 // the bias less the latest value
a       .req r12
t       .req lr

#define FIRST_BIAS 0x80
#define SECOND_BIAS 0x7F
#define ALL_BYTES 0x01010101

// The stack frame of snd_mix_narrow.
#define FIRST_VOICE 0
#define MIX 4
#define SIDE 8
#define VOICES 12
#define FRAME 16

.macro put step
    strb \step, [lane, time, lsr #SND_TIME_BITS]
    add time, time, stride
.endm

// Leaves in `t` the step to the source sample that it holds.
.macro scale_one
    mul a, t, gain
    add t, last, a, lsr #8
    sub last, bias, a, lsr #8
.endm

// Scales a word's samples two at a time, in 24 cycles. Every other value has 128 added, which so comes into
// each step, and the carry flag takes one off for the second lane. `last` has the latest value in byte 3.
.macro scale_word word
    and t, evens, \word
    mul a, t, gain
    and \word, evens, \word, lsr #8
    add t, bias, a, lsr #8
    sbc last, t, last, lsr #24
    put last
    mul last, \word, gain
    rsc t, t, last, lsr #8
    put t
    add a, bias, a, lsr #24
    sbc t, a, last, lsr #8
    put t
    rsc t, a, last, lsr #24
    put t
.endm

// A gain of 128 is a shift, so all four go at once. Here `evens` is 0x7F7F7F7F and `gain` four biases.
.macro halve_word word, before, after
    and \after, evens, \word, lsr #1
    add a, \after, gain
    sub t, a, \before, lsr #24
    put t
    rsb t, \after, a, lsr #8
    put t
    mov t, t, lsr #8
    put t
    mov t, t, lsr #8
    put t
.endm

// Adds to the lane, at one end of the run, the latest value or its negative. A voice's silence counts as 0.
.macro add_edge field, operation
    ldrh a, [r11, #\field]
    ldrb t, [lane, a]
    sub r8, bias, last
    sub r8, r8, gain, lsr #1
    \operation t, t, r8
    strb t, [lane, a]
.endm

function snd_mix_narrow
    push {r4-r11, lr}
    push {r0-r2}
    mvn r3, #0
    push {r3}
    add r0, r0, #SND_MIX_WORK
    ldr r1, =FIRST_BIAS * ALL_BYTES
    cmp r2, #1
    bl snd_mix_fill_lane
    mvn r1, r1
    blhi snd_mix_fill_lane
    ldr r11, [sp, #MIX]
    add r11, r11, #SND_MIX_RUNS - SND_RUN_SIZE

.Lnext_run:
    ldmia sp, {r9, r10, r12} // the first voice, the mix and the side
    ldr t, [r10, #SND_MIX_END]
    mov a, a, lsl #1
    add a, a, #SND_RUN_GAINS
1:  add r11, r11, #SND_RUN_SIZE
    cmp r11, t
    bhs .Lintegrate
    ldrh gain, [r11, a]
    cmp gain, #0
    beq 1b

    add lane, r10, #SND_MIX_WORK
    mov bias, #FIRST_BIAS
    ldrh r10, [r11, #SND_RUN_STEPS]
    and r8, r10, #SND_RUN_VOICE_MASK
    cmn r9, #1
    streq r8, [sp, #FIRST_VOICE]
    cmpne r8, r9
    addne lane, lane, #SND_LANE_SIZE
    movne bias, #SECOND_BIAS
    bic r10, r10, r8

    ldmia r11, {source, time, stride}
    ldrb t, [source]
    mul a, t, gain
    sub last, bias, a, lsr #8
    add_edge SND_RUN_FROM, add
    add source, source, #1

    // Single samples up to a word's boundary, then words, then single samples again.
    tst source, #3
    beq .Lwords
.Lsingle:
    subs r10, r10, #1
    bmi .Lend_run
    ldrb t, [source], #1
    scale_one
    put t
    tst source, #3
    bne .Lsingle
.Lwords:
    movs r8, r10, lsr #2
    beq .Lsingle
    and r10, r10, #3
    push {gain, bias, r10, r11}
    sub last, bias, last
    mov last, last, lsl #24
    // The first turn starts part of the way through, so that the last ends with the run.
    sub t, r8, #1
    cmp gain, #128
    beq .Lhalve
    mvn a, t
    and a, a, #3
    sub source, source, a, lsl #2
    ldmia source!, {r8-r11}
    cmp bias, #FIRST_BIAS
    mov bias, t, lsr #2
    mov bias, bias, lsl #24
    orr bias, bias, #FIRST_BIAS
    ldr evens, =0x00FF00FF
    add a, a, a, lsl #3
    add pc, pc, a, lsl #3 // 18 instructions a word
1:  ldmia source!, {r8-r11}
    scale_word r8
    scale_word r9
    scale_word r10
    scale_word r11
    sub bias, bias, #1 << 24
    teq bias, #0 // keeps the carry
    bpl 1b
.Ltail:
    pop {gain, bias, r10, r11}
    sub last, bias, last, lsr #24
    b .Lsingle

.Lhalve:
    ldr evens, =0x7F * ALL_BYTES
    cmp bias, #FIRST_BIAS
    mvneq gain, evens
    movne gain, evens
    mov bias, t
    tst bias, #1
    ldreq r9, [source], #4
    moveq r8, last
    beq 2f
1:  ldmia source!, {r8, r9}
    halve_word r8, last, r8
2:  halve_word r9, r8, last
    subs bias, bias, #2
    bcs 1b
    b .Ltail

.Lend_run:
    add_edge SND_RUN_TO, sub
    b .Lnext_run

out     .req r0
first   .req r1
second  .req r2
end     .req r3
signs   .req lr

// The running sum of two words' steps, going on from byte 3 of `before`. It is unsigned, around 128.
.macro accumulate word, other, before, result
    adc \word, \word, \other
    add \word, \word, \before, lsr #24
    add \word, \word, \word, lsl #8
    add \result, \word, \word, lsl #16
.endm

.Lintegrate:
    ldr end, [r10, #SND_MIX_LENGTH]
    ldr out, [r10, #SND_MIX_OUT]
    add first, r10, #SND_MIX_WORK
    add second, first, #SND_LANE_SIZE
    add end, first, end
    cmp a, #SND_RUN_GAINS
    addne out, out, #SND_LANE_SIZE
    addne out, out, #SND_SIDE_STRIDE - SND_LANE_SIZE
    ldr signs, =FIRST_BIAS * ALL_BYTES
    .irp register, r4, r5, r6, r7
    mvn \register, signs
    .endr
    // The loop keeps the carry set, and the overflow flag set if there is only one lane.
    ldr r8, [sp, #VOICES]
    mov r12, #1 << 31
    rsb r8, r8, #2
    cmp r12, r8
1:  ldmia first!, {r8-r11}
    ldmiavc second!, {r4-r7}
    accumulate r8, r4, r12, r8
    accumulate r9, r5, r8, r9
    accumulate r10, r6, r9, r10
    accumulate r11, r7, r10, r12
    eor r8, r8, signs
    eor r9, r9, signs
    eor r10, r10, signs
    eor r11, r12, signs
    stmia out!, {r8-r11}
    teq first, end
    bne 1b

    add sp, sp, #FRAME
    pop {r4-r11, lr}
    bx lr
end_function snd_mix_narrow

    forget source, time, stride, gain, lane, evens, bias, last, a, t, out, first, second, end, signs
