// The overlay for the block path of mix.h. It cuts the frame into segments, in each of which the same runs
// fill every block, and makes each segment's list of slots for block_loop.inc.
#include "engine/mix/arm.inc"

#define IME 0x04000208
#define IRQS_OFF 0x80
#define BANKED_WORDS 11

overlay snd_blocks_overlay
function snd_mix_blocks
    b .Lenter
#include "engine/mix/block_loop.inc"
#include "engine/mix/block_store.inc"

odd_mask_value: // loaded together with the next
    .word 0x00FF00FF
widened_tail:
    .word 0
first_slot:
    .word 0
// What snd_mix_blocks() was called with, and how far it has come.
call_mix:
    .word 0
call_headroom:
    .word 0
call_status:
    .word 0
segment_end:
    .word 0
scratch:
    .space SCRATCH_SIZE
half_slots:
    .space (SND_MAX_RUNS + 1) * SLOT_SIZE
// What the last tail loads.
slots_end:
    .word 0 // where the segment's output ends
next_out:
    .word 0
    .space 8 // each side's bias
format:
    .space 8
format_signs:
    .word 0
format_bias:
    .word 0

time        .req r8
until       .req r9
gain_sums   .req r10
run         .req r11
slot        .req r12 // the list grows down from the last slot
halves      .req r13 // those at half the rate wait at the other end of its room
runs_end    .req r14

next_segment:
    ldr time, segment_end
    ldr r0, call_mix
    ldr until, [r0, #SND_MIX_LENGTH]
    cmp time, until
    beq .Lreturn
    ldr runs_end, [r0, #SND_MIX_END]
    add run, r0, #SND_MIX_RUNS
    adr slot, slots_end
    adr halves, half_slots
    mov gain_sums, #0
    b .Lnext_run

    // The run lasts from r4 to r7, and r5 is the block's start less r4.
.Lstarts_later:
    cmn r5, #SND_BLOCK
    bicle r4, r4, #SND_BLOCK - 1
    ble .Lwait
    // It fills only part of this block, from r4 on.
.Lpart:
    add until, time, #SND_BLOCK
    cmp r7, until
    movhi r7, until
    sub r7, r7, r4
    sub r4, r4, time
    sub r7, r7, #1
    add r4, r4, r7, lsl #8
.Lexact:
    mov r4, r4, lsl #16
    adrl r2, .Lfetch_exact
    cmp r0, r0 // sets the carry
    b .Lslot

.Lwait:
    cmp r4, until
    movlo until, r4
    b .Lnext_run

.Lrun:
    ldmia run!, {r0-r5} // source, start, stride, gains, from and to, and the bit fields
    mov r7, r4, lsr #16
    cmp r7, time
    bls .Lnext_run
    eor r4, r4, r7, lsl #16
    // The position, as position_at() has it in mix_c.c.
    tst r5, #SND_RUN_GATHERS // clears the carry
    movne r6, r2
    moveq r6, r5, lsr #16
    addeq r6, r6, #1
    addeq r2, r2, r4, lsl #SND_TIME_BITS
    addeq r2, r2, #SND_ONE_SAMPLE
    sbceq r2, r2, r1
    moveq r2, r2, lsr #8
    muleq r1, r2, r6
    moveq r1, r1, lsr #SND_TIME_BITS - 8
    subs r5, time, r4
    blo .Lstarts_later
    mlane r1, r6, r5, r1
    bic r5, r7, #SND_BLOCK - 1
    cmp r5, time
    moveq r4, time
    beq .Lpart
    cmp r5, until
    movlo until, r5
    mov r4, r6, lsr #SND_PACE_SHIFT
    cmp r4, #SND_MOST_PACE
    movhi r4, #(SND_BLOCK - 1) << 8
    bhi .Lexact
    subs r4, r4, #SND_LEAST_PACE - 1
    movlo r4, #0
    adr r2, fetches
    add r4, r4, r4
    ldrh r4, [r2, r4]
    add r2, r2, r4
    mov r4, #0
    cmp r6, #SND_LEAST_FULL_PACE << SND_PACE_SHIFT
    // With the fetch in r2, in r4 what goes above the left gain, and the carry clear for half the rate.
.Lslot:
    ldr r5, call_headroom
    mov r3, r3, lsr r5
    bic r3, r3, #0xFE00
    add gain_sums, gain_sums, r3
    add r5, r3, r4
    mov r4, r2
    mov r2, r6, lsl #SND_BLOCK_BITS
    mov r6, r3, lsr #16
    sub r5, r5, r6, lsl #16
    mov r3, r0
    adrl r7, next_half_tail
    stmiacc halves!, {r1-r7}
    bcc .Lnext_run
    add r7, r7, #next_tail - next_half_tail
    movs r0, r5, lsl #16
    addeq r7, r7, #right_tail - left_tail
    cmpne r6, #0
    addeq r7, r7, #left_tail - next_tail
    stmdb slot!, {r1-r7}
.Lnext_run:
    cmp run, runs_end
    blo .Lrun

    // The first and last voices have tails of their own, and the last is at the full rate. Silent voices
    // stand in if need be. Those at half the rate then move up to the front.
    adr r0, half_slots
    adr r11, slots_end - SLOT_SIZE
    cmp halves, r0
    subeq r11, r11, #SLOT_SIZE
1:  cmp slot, r11
    bls 2f
    mov r1, #0
    mov r2, #0
    mov r3, r0
    adrl r4, fetch_nothing
    mov r5, #0
    mov r6, #0
    stmdb slot!, {r1-r7}
    b 1b
2:  adrl r7, last_tail
    str r7, slots_end - SLOT_SIZE + SLOT_TAIL
    sub r7, r7, #last_tail - first_tail
    cmp halves, r0
    beq 4f
    ldr r1, [slot, #SLOT_TAIL]
    str r1, widened_tail
    add r7, r7, #widen - first_tail
    str r7, [slot, #SLOT_TAIL]
3:  ldmdb halves!, {r1-r7}
    stmdb slot!, {r1-r7}
    cmp halves, r0
    bne 3b
    sub r7, r7, #next_half_tail - first_half_tail
4:  str r7, [slot, #SLOT_TAIL]
    str slot, first_slot
    str until, segment_end

    ldr r1, next_out
    sub r0, until, time
    add r0, r0, r1
    // The biases also take out the sources' own.
    ldr r4, format_bias
    mov r3, gain_sums, lsr #16
    eor r2, gain_sums, r3, lsl #16
    .irp side, r2, r3
    orr \side, \side, \side, lsl #16
    sub \side, r4, \side, lsl #7
    .endr
    adr r4, slots_end
    stmia r4, {r0-r3}
    b run_slots

// Moves the registers that the loop borrows, between their modes and the memory at r0.
.macro move_banked operation
    msr cpsr_c, #FIQ_MODE
    \operation r0!, {r8-r14}
    msr cpsr_c, #UNDEFINED_MODE
    \operation r0!, {r13, r14}
    msr cpsr_c, #ABORT_MODE
    \operation r0!, {r13, r14}
.endm

// The loop's changes of mode let interrupts in. So if the caller has shut them out, IME does that meanwhile.
.Lenter:
    mrs r2, cpsr
    ldr r12, =IME
    ldrh r3, [r12]
    push {r3-r11, lr}
    tst r2, #IRQS_OFF
    strhne r12, [r12]
    mov r3, #0
    adrl r4, call_mix
    stmia r4, {r0-r3}
    load_format r1, "r4-r7"
    adr r3, format
    stmia r3, {r4-r7}
    ldr r0, [r0, #SND_MIX_OUT]
    str r0, next_out
    // The rotation of each word of output is written into the code.
    adrl r3, store_front + STORE_WORD_ROTATION
    ldr r4, =0xE0278468 // eor r8, signs, r8, ror #8
    sub r4, r4, r1, lsl #7
    .irp group, 0, store_back-store_front
    .irp word, 0, 1, 2, 3
    str r4, [r3, #\group + \word * STORE_WORD_SIZE]
    .endr
    .endr
    sub sp, sp, #4 * BANKED_WORDS
    mov r0, sp
    move_banked stmia
    b next_segment

.Lreturn:
    ldr r2, call_status
    msr cpsr_c, r2
    mov r0, sp
    move_banked ldmia
    msr cpsr_c, r2
    mov sp, r0
    pop {r3-r11, lr}
    ldr r12, =IME
    tst r2, #IRQS_OFF
    strhne r3, [r12]
    bx lr
    .pool

// For any pace below the least, and then for each that has a pattern.
fetches:
    .hword .Lfetch_half - fetches
    .irp pattern, SND_PATTERNS
    .hword .Lfetch_\pattern - fetches
    .endr
    .balign 4

#include "engine/mix/patterns.inc"
end_function snd_mix_blocks
    .org snd_blocks_overlay + SND_WORK_SIZE + SND_CODE_SIZE
