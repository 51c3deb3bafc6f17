// The end of each turn of block_loop.inc, whose last tail runs on into it: it clips a block's sums and stores
// them.

out         .req r2
left_bias   .req r3
right_bias  .req r4
excess      .req r5 // the bits of each half above those that reach the output
keep        .req r6
signs       .req r7

// A pair of sums becomes even and odd samples, biased so that a value in range is unsigned.
.macro separate whole, odd, bias, new_odd
    sub \whole, \whole, \odd, lsl #8
    add \whole, \whole, \bias
    add \new_odd, \odd, \bias
.endm

.macro separate_and_clip odd_br
    separate whole_al, odd_al, left_bias, odd_al
    separate whole_ar, odd_ar, right_bias, odd_ar
    separate whole_bl, odd_bl, left_bias, odd_bl
    tst \odd_br, excess
    .irp sum, r8, r9, r10, r11, r12, r13, r14
    tsteq \sum, excess
    .endr
    bne saturate
.endm

// blocks_arm.S sets the rotation for the headroom.
.macro store_word even, odd, offset
    and r8, keep, \even
    and \odd, keep, \odd
    orr r8, r8, \odd, ror #24
    eor r8, signs, r8, ror #8
    str r8, [out, #\offset]
.endm
#define STORE_WORD_SIZE 20
#define STORE_WORD_ROTATION 12

.macro store_words odd_br, offset
    store_word whole_al, odd_al, \offset
    store_word whole_bl, odd_bl, \offset + 4
    store_word whole_ar, odd_ar, \offset + SND_SIDE_STRIDE
    store_word whole_br, \odd_br, \offset + SND_SIDE_STRIDE + 4
.endm

    // Nothing after the comparison changes the carry flag.
    ldmia slot, {r0, out, left_bias, right_bias, excess, keep, signs} // and where the segment ends
    add r1, out, #SND_BLOCK
    str r1, next_out
    cmp r1, r0
    mov r0, odd_1r
    separate whole_br, odd_3r, right_bias, r1
    msr cpsr_c, #FIQ_MODE
    separate whole_br, r0, right_bias, r0
    separate_and_clip r0
store_front:
    store_words r0, 0
    msr cpsr_c, #ABORT_MODE
    separate_and_clip r1
store_back:
    store_words r1, 8
    bcs next_segment
run_slots:
    ldr odd_mask, odd_mask_value
    ldr slot, first_slot
    head

// Brings both halves of r0, r1 and the mode's sums into range.
saturate:
    adr r7, scratch
    stmia r7, {r0, r1, r8-r14}
    mrs r8, cpsr
    mov r10, #SCRATCH_SIZE - 2
1:  ldrh r0, [r7, r10]
    tst r0, excess
    beq 2f
    sub r0, r0, keep, lsr #1 // a little less than the bias, as the other half may have borrowed one
    tst r0, #0x8000
    movne r0, #0
    moveq r0, keep
    strh r0, [r7, r10]
2:  subs r10, r10, #2
    bpl 1b
    msr cpsr_f, r8
    tst r8, #FIQ_MODE ^ ABORT_MODE
    ldmia r7, {r0, r1, r8-r14}
    ldr signs, format_signs
    beq store_front
    b store_back

    forget slot
