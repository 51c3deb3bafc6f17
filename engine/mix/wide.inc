// The wide path of mix.h. The work buffer has a word per output sample, left in its low half and right in
// its high. Where a voice's source sample changes, one multiplication adds the step to both sides; a running
// sum at the end gives the mix.

// Fills the lane at r0 with r1, and moves r0 past it. It keeps r1 and the flags and no other register, so it
// is only for the mixer's assembly.
function snd_mix_fill_lane
    .irp register, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12
    mov \register, r1
    .endr
    .rept SND_MAX_FRAME / 48
    stmia r0!, {r1-r12}
    .endr
    str r1, [r0], #4
    bx lr
end_function snd_mix_fill_lane

function snd_mix_clear
    push {r4-r11, lr}
    ldr r1, [r0, #SND_MIX_LENGTH]
    add r0, r0, #SND_MIX_WORK
    // A lane has the words of a quarter of the longest frame.
    cmp r1, #2 * SND_MAX_FRAME / 4
    sub r1, r1, #3 * SND_MAX_FRAME / 4
    teq r1, #0 // keeps the carry
    mov r1, #0
    bl snd_mix_fill_lane
    bl snd_mix_fill_lane
    blcs snd_mix_fill_lane
    blpl snd_mix_fill_lane
    pop {r4-r11, lr}
    bx lr
end_function snd_mix_clear

source  .req r0
time    .req r1
stride  .req r2
gains   .req r3
work    .req r4
byte    .req r5 // 0xFF; byte 3 counts the words that are left
last    .req r6 // the latest source sample
next    .req r7
index   .req r12
sum     .req lr

.macro add_step step
    ldr sum, [work, index, lsl #2]
    mla sum, gains, \step, sum
    str sum, [work, index, lsl #2]
.endm

// Adds the step that was just worked out, with the flags set, at `time`. Most sounds often hold still.
.macro put_step step
    movne index, time, lsr #SND_TIME_BITS
    ldrne sum, [work, index, lsl #2]
    mlane sum, gains, \step, sum
    strne sum, [work, index, lsl #2]
    add time, time, stride
.endm

// At most 47 cycles. The latest sample comes in the top byte of `before`.
#define WORD_INSTRUCTIONS 27
.macro put_word word, before
    and next, \word, #0xFF
    subs last, next, \before, lsr #24
    put_step last
    and last, byte, \word, lsr #8
    subs next, last, next
    put_step next
    and next, byte, \word, lsr #16
    subs last, next, last
    put_step last
    rsbs next, next, \word, lsr #24
    put_step next
.endm

// The same in 30 cycles at exactly the output rate, where the four steps fall side by side.
.macro put_close_word word, before
    ldmia index, {r4, r8, r9, lr}
    and next, \word, #0xFF
    subs \before, next, \before, lsr #24
    mlane r4, gains, \before, r4
    and \before, byte, \word, lsr #8
    subs next, \before, next
    mlane r8, gains, next, r8
    and next, byte, \word, lsr #16
    subs \before, next, \before
    mlane r9, gains, \before, r9
    rsbs next, next, \word, lsr #24
    mlane lr, gains, next, lr
    stmia index!, {r4, r8, r9, lr}
.endm

function snd_mix_wide
    push {r0, r1, r4-r11, lr}
    add r11, r0, #SND_MIX_RUNS
    add work, r0, #SND_MIX_WORK

.Lwide_next_run:
    ldmia sp, {r8, r9}
    ldr r8, [r8, #SND_MIX_END]
    cmp r11, r8
    bhs .Ldone
    ldmia r11, {source, time, stride, gains}
    mov sum, #1
    orr sum, sum, #1 << 16
    mov sum, sum, lsl r9
    add gains, sum, gains, lsl #1
    mov gains, gains, lsr r9
    mov gains, gains, lsr #1
    bic gains, gains, #0xFE00
    ldrh index, [r11, #SND_RUN_FROM]
    ldrb last, [source]
    sub next, last, #128
    add_step next
    ldrh r10, [r11, #SND_RUN_STEPS]
    tst r10, #SND_RUN_GATHERS
    bic r10, r10, #SND_RUN_GATHERS | SND_RUN_VOICE_MASK
    bne .Lwide_gather
    add source, source, #1

    // Single samples up to a word's boundary, then words, then single samples again.
    b .Lalign
.Lwide_single:
    subs r10, r10, #1
    bmi .Lwide_end_run
    ldrb next, [source], #1
    mov index, time, lsr #SND_TIME_BITS
    add time, time, stride
    sub last, next, last
    add_step last
    mov last, next
.Lalign:
    tst source, #3
    bne .Lwide_single
    subs r8, r10, #4
    bmi .Lwide_single
    bic r8, r8, #3
    and r10, r10, #3
    push {r10, r11}
    mov byte, r8, lsl #22
    orr byte, byte, #0xFF
    mov last, last, lsl #24
    cmp stride, #SND_ONE_SAMPLE
    beq .Lclose
    // The first turn starts part of the way through, so that the last ends with the run.
    mvn index, r8
    and index, index, #12
    sub source, source, index
    ldmia source!, {r8-r11}
    cmp index, #8
    movhi r10, last
    moveq r9, last
    cmp index, #4
    moveq r8, last
    mov sum, #WORD_INSTRUCTIONS
    mul index, sum, index
    add pc, pc, index
1:  ldmia source!, {r8-r11}
    put_word r8, last
    put_word r9, r8
    put_word r10, r9
    put_word r11, r10
    mov last, r11
    subs byte, byte, #4 << 24
    bcs 1b
.Lwide_tail:
    mov last, last, lsr #24
    pop {r10, r11}
    b .Lwide_single

.Lclose:
    mov index, time, lsr #SND_TIME_BITS
    add index, work, index, lsl #2
    add time, time, r8, lsl #SND_TIME_BITS
    add time, time, #4 << SND_TIME_BITS
    push {work}
    tst r8, #4
    ldreq r11, [source], #4
    moveq r10, last
    beq 2f
1:  ldmia source!, {r10, r11}
    put_close_word r10, last
2:  put_close_word r11, r10
    mov last, r11
    subs byte, byte, #2 << 24
    bcs 1b
    pop {work}
    b .Lwide_tail

.macro gather word, old, new
    add time, time, stride
    ldrb \new, [source, time, lsr #SND_STEP_BITS]
    subs \old, \new, \old
    mlane \word, gains, \old, \word
.endm

.macro gather_four
    ldmib index, {r5, r8, r9, lr}
    gather r5, last, next
    gather r8, next, last
    gather r9, last, next
    gather lr, next, last
    stmib index!, {r5, r8, r9, lr}
.endm

    // Above the output rate every output sample has a step.
.Lwide_gather:
    add index, work, index, lsl #2
    tst r10, #4
    beq 4f
    sub r10, r10, #4
    b 2f
1:  gather_four
2:  gather_four
4:  subs r10, r10, #8
    bpl 1b
    adds r10, r10, #8
    beq .Lwide_end_run
3:  ldr sum, [index, #4]!
    gather sum, last, next
    str sum, [index]
    mov last, next
    subs r10, r10, #1
    bne 3b

.Lwide_end_run:
    ldrh index, [r11, #SND_RUN_TO]
    rsb last, last, #128
    add_step last
    add r11, r11, #SND_RUN_SIZE
    b .Lwide_next_run

.Ldone:
    pop {r0, r1, r4-r11, lr}
    bx lr
end_function snd_mix_wide

    forget work, sum
work    .req r0
out     .req r1
left    .req r2
sum     .req r3 // biased, so that a value in range is unsigned
excess  .req r8
keep    .req r9
signs   .req r10
bias    .req r11
shift   .req r12 // in its low byte; above that, it counts the groups that clip

// Four output samples. r4-r7 become two words of left, left, right, right, which then swap halves.
.macro finish_four
    ldmia work!, {r4-r7}
    add r4, r4, sum
    add r5, r5, r4
    add r6, r6, r5
    add sum, r7, r6
    tst r4, excess
    tsteq r5, excess
    tsteq r6, excess
    tsteq sum, excess
    and r7, keep, sum
    blne snd_mix_saturate
    and r4, keep, r4
    and r5, keep, r5
    and r6, keep, r6
    orr r4, r4, r5, ror #24
    orr r6, r6, r7, ror #24
    eor r4, signs, r4, ror shift
    eor r6, signs, r6, ror shift
    eor r5, r6, r4, lsr #16
    eor r7, r4, r5, lsl #16
    eor r4, r4, r7
    eor r6, r6, r4, lsr #16
    str r6, [out, #SND_SIDE_STRIDE]
    str r7, [out], #4
.endm

function snd_mix_finish
    push {r4-r11, lr}
    rsb shift, r1, #8
    load_format r1, "excess, keep, signs, bias"
    mov sum, bias
    ldr left, [r0, #SND_MIX_LENGTH]
    ldr out, [r0, #SND_MIX_OUT]
    add work, r0, #SND_MIX_WORK
1:  finish_four
    finish_four
    subs left, left, #8
    bne 1b
    mov r0, shift, lsr #8
    pop {r4-r11, lr}
    bx lr
end_function snd_mix_finish

// Brings both halves of r4, r5, r6 and (into r7) the sum into range, for snd_mix_finish.
function snd_mix_saturate
    add shift, shift, #1 << 8
    mov r7, sum
    push {r4-r7}
    mov r4, #14
1:  ldrh r5, [sp, r4]
    tst r5, excess
    beq 2f
    sub r5, r5, keep, lsr #1 // a little less than the bias, as the other half may have borrowed one
    tst r5, #0x8000
    movne r5, #0
    moveq r5, keep
    strh r5, [sp, r4]
2:  subs r4, r4, #2
    bpl 1b
    pop {r4-r7}
    and r7, keep, r7
    bx lr
end_function snd_mix_saturate
