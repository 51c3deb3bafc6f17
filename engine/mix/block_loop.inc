// The block path's loop. A block is 16 output samples, whose sums stay in registers while each voice is
// added.
//
// The loop follows a list of slots, one a voice. A slot's head moves its position on and jumps to its fetch,
// which leaves its 16 samples in r0-r3 and jumps to its tail; that adds them to the sums and runs on into the
// next head, or after the last voice into block_store.inc.
//
// A word of four samples has two sums a side. One is of the whole word times the gain, in which the products
// overlap. The other is of its odd samples alone, and taking that from the first leaves the even ones. The 16
// sums need the banked registers of three modes:
//
//   FIQ, for words 0 and 1, and abort, for words 2 and 3: r8-r14, as named below
//   undefined: r13 and r14, the two that are left over

slot        .req r7
odd_mask    .req r6
left        .req r4
right       .req r5
whole_al    .req r8 // a is the mode's first word and b its second; l and r are the sides
whole_ar    .req r9
whole_bl    .req r10
whole_br    .req r11
odd_al      .req r12
odd_ar      .req r13
odd_bl      .req r14
odd_1r      .req r13
odd_3r      .req r14

#define FIQ_MODE 0x11
#define ABORT_MODE 0x17
#define UNDEFINED_MODE 0x1B

#define ROW_BITS 7 // of the distance between a fetch's routines for each alignment
#define SCRATCH_SIZE 36

// A slot: the position, its increase per block, the source, the fetch; then both gains and the tail.
#define SLOT_GAINS 16
#define SLOT_TAIL 24
#define SLOT_SIZE 28

// Leaves the position in r0, the next in r1, and the first sample's address in r2.
.macro head
    ldmia slot, {r0-r3}
    add r1, r0, r1
    str r1, [slot], #SLOT_GAINS
    add r2, r2, r0, lsr #SND_STEP_BITS
    and r4, r2, #3
    add pc, r3, r4, lsl #ROW_BITS
.endm

.macro go_to_tail
    ldmia r7!, {r4, r5, pc} // slot, left and right
.endm

.macro start_sum sum, word, gain
    mul \sum, \word, \gain
.endm

.macro add_to_sum sum, word, gain
    mla \sum, \word, \gain, \sum
.endm

.macro mix_wholes operation, a, b
    \operation whole_al, \a, left
    \operation whole_ar, \a, right
    \operation whole_bl, \b, left
    \operation whole_br, \b, right
    and \a, odd_mask, \a, lsr #8
    and \b, odd_mask, \b, lsr #8
.endm

.macro mix_odds operation, a, b
    \operation odd_al, \a, left
    \operation odd_ar, \a, right
    \operation odd_bl, \b, left
.endm

.macro mix_left_over operation
    msr cpsr_c, #UNDEFINED_MODE
    \operation odd_1r, r1, right
    \operation odd_3r, r3, right
.endm

.macro tail operation
    msr cpsr_c, #FIQ_MODE
    mix_wholes \operation, r0, r1
    mix_odds \operation, r0, r1
    msr cpsr_c, #ABORT_MODE
    mix_wholes \operation, r2, r3
    mix_odds \operation, r2, r3
    mix_left_over \operation
.endm

// Voices at half the rate come first. Their even samples equal their odd ones, so they need only those sums.
.macro half_tail operation
    msr cpsr_c, #FIQ_MODE
    mix_odds \operation, r0, r1
    msr cpsr_c, #ABORT_MODE
    mix_odds \operation, r2, r3
    mix_left_over \operation
.endm

.macro double_odds
    add whole_al, odd_al, odd_al, lsl #8
    add whole_ar, odd_ar, odd_ar, lsl #8
    add whole_bl, odd_bl, odd_bl, lsl #8
.endm

first_half_tail:
    half_tail start_sum
    head
next_half_tail:
    half_tail add_to_sum
    head
first_tail:
    tail start_sum
    head

next_tail:
    tail add_to_sum
    head

.macro add_side whole, odd, word, gain
    add_to_sum \whole, \word, \gain
    and \word, odd_mask, \word, lsr #8
    .ifnb \odd
    add_to_sum \odd, \word, \gain
    .endif
.endm

    // These two are for a voice that is heard on one side only.
left_tail:
    msr cpsr_c, #FIQ_MODE
    add_side whole_al, odd_al, r0, left
    add_side whole_bl, odd_bl, r1, left
    msr cpsr_c, #ABORT_MODE
    add_side whole_al, odd_al, r2, left
    add_side whole_bl, odd_bl, r3, left
    head
right_tail:
    msr cpsr_c, #FIQ_MODE
    add_side whole_ar, odd_ar, r0, right
    add_side whole_br, , r1, right
    msr cpsr_c, #ABORT_MODE
    add_side whole_ar, odd_ar, r2, right
    add_side whole_br, , r3, right
    mix_left_over add_to_sum
    head

    // The first voice at the full rate after some at half comes here, and goes on to its own tail.
widen:
    add whole_br, odd_3r, odd_3r, lsl #8
    add r6, odd_1r, odd_1r, lsl #8
    msr cpsr_c, #ABORT_MODE
    double_odds
    msr cpsr_c, #FIQ_MODE
    double_odds
    mov whole_br, r6
    adr r6, odd_mask_value
    ldmia r6, {odd_mask, pc}

.macro fetch_next
    adds r4, r4, r5
    ldrbcs r6, [r3, #1]!
.endm

    // Eight samples, each to last for two, in the places of the odd ones. At most one step lies between any
    // two.
fetch_half:
    mov r4, r0, lsl #32 - SND_STEP_BITS
    sub r5, r1, r0
    mov r5, r5, lsl #32 - SND_STEP_BITS - 3
    mov r3, r2
    ldrb r6, [r3]
    .irp word, r0, r1, r2
    mov \word, r6
    fetch_next
    orr \word, \word, r6, lsl #16
    fetch_next
    .endr
    adds r4, r4, r5
    orrcc r3, r6, r6, lsl #16
    ldrbcs r3, [r3, #1]
    orrcs r3, r6, r3, lsl #16
fetch_nothing:
    go_to_tail

// Each sample on its own, for part of a block or at a rate that has no pattern. Above its left gain, such a
// slot has a byte for where its samples start in the block, and one for their number less one.
fetch_exact:
    sub r1, r1, r0
    mov r0, r0, lsl #32 - SND_STEP_BITS
    mov r0, r0, lsr #32 - SND_STEP_BITS
    adr r5, scratch + 8
    ldr r3, format_signs
    mov r4, r3
    stmia r5, {r3, r4}
    stmdb r5!, {r3, r4}
    ldr r3, [slot]
    and r4, r3, #0xFF0000
    add r5, r5, r4, lsr #16
1:  ldrb r4, [r2, r0, lsr #SND_STEP_BITS]
    add r0, r0, r1, lsr #SND_BLOCK_BITS
    strb r4, [r5], #1
    subs r3, r3, #1 << 24
    bcs 1b
    adr r5, scratch
    ldmia r5, {r0-r3}
    ldrh left, [slot], #4
    ldmia slot!, {right, pc}

last_tail:
    tail add_to_sum

    forget left, right
