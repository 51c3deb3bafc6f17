// CpuSet and CpuFastSet, and the check that keeps every call from reading out the BIOS.
// Both take r0: source; r1: destination; r2: a count of units in bits 0-20, and mode bits.
#include "bios/guest/common.inc"

    .equ COUNT_BITS, 21
    .equ SET_WORDS, 1 << 26
    .equ OUTSIDE_BIOS, 0x0E000000

// Sets Z if the r12 bytes at r0 are none, or begin or end where the BIOS could be. 10 cycles with the call.
// Changes r4, which every caller saves.
    .text
routine bios_check_source
    add r4, r0, r12
    cmp r12, #0
    tstne r0, #OUTSIDE_BIOS
    tstne r4, #OUTSIDE_BIOS
    bx lr
end_routine bios_check_source

    .equ SET_SPARE_ENTRY_CYCLES, 7
    .equ HALFWORD_COPY_SPARE_CYCLES, 6
    .equ HALFWORD_FILL_SPARE_CYCLES, 2
    .equ WORD_COPY_SPARE_CYCLES, 4
    .equ SET_SPARE_EXIT_CYCLES, 2

// A copy of n halfwords takes 49 + 11n cycles, 18 of them after the last store: alyosha's cpy_data_bios and
// dma_from_bios, and NanoBoyAdvance's haltcnt. A fill of them takes 50 + 8n, a copy of words 47 + 10n and a
// fill of words 48 + 7n: PeterLemon's BIOSCPUSET. Words advance r0 and r1, and halfwords do not. The return
// address is left in r3.
routine bios_cpu_set
    save r4, lr
    lsl r12, r2, #32 - COUNT_BITS
    lsr r12, r12, #32 - COUNT_BITS - 2
    bl bios_check_source
    beq .Lset_done
    spend SET_SPARE_ENTRY_CYCLES
    tst r2, #SET_WORDS
    bne .Lset_words
    lsr r12, r12, #1
    mov r4, #0
    tst r2, #SET_FILL
    bne .Lfill_halfwords
    spend HALFWORD_COPY_SPARE_CYCLES
1:  cmp r4, r12
    bhs .Lset_done
    ldrh r3, [r0, r4]
    strh r3, [r1, r4]
    add r4, r4, #2
    b 1b
.Lfill_halfwords:
    spend HALFWORD_FILL_SPARE_CYCLES
    ldrh r3, [r0]
1:  cmp r4, r12
    bhs .Lset_done
    strh r3, [r1, r4]
    add r4, r4, #2
    b 1b
.Lset_words:
    tst r2, #SET_FILL
    bne .Lfill_words
    spend WORD_COPY_SPARE_CYCLES
1:  subs r12, r12, #4
    blo .Lset_done
    ldmia r0!, {r3}
    stmia r1!, {r3}
    b 1b
.Lfill_words:
    ldmia r0!, {r3}
1:  subs r12, r12, #4
    blo .Lset_done
    stmia r1!, {r3}
    b 1b
.Lset_done:
    spend SET_SPARE_EXIT_CYCLES
    restore r4, lr
    mov r3, lr
    bx lr
end_routine bios_cpu_set

    .equ BLOCK_BYTES, 32
    .equ FAST_SET_SPARE_CYCLES, 10
    .equ FAST_COPY_SPARE_CYCLES, 1

// Whole blocks of eight words. A copy of n blocks takes 46 + 23n cycles: the mGBA suite's "CpuSet" timing.
// A fill takes 56 + 13n: PeterLemon's BIOSCPUFASTSET.
routine bios_cpu_fast_set
    save r4, r5, r6, r7, r8, r9, lr
    lsl r12, r2, #32 - COUNT_BITS
    lsr r12, r12, #32 - COUNT_BITS - 2
    bl bios_check_source
    beq 4f
    spend FAST_SET_SPARE_CYCLES
    tst r2, #SET_FILL
    beq 2f
    ldr r2, [r0]
    .irp register, r3, r4, r5, r6, r7, r8, r9
    mov \register, r2
    .endr
1:  stmia r1!, {r2-r9}
    subs r12, r12, #BLOCK_BYTES
    bhi 1b
    b 4f
2:  spend FAST_COPY_SPARE_CYCLES
3:  ldmia r0!, {r2-r9}
    stmia r1!, {r2-r9}
    subs r12, r12, #BLOCK_BYTES
    bhi 3b
4:  restore r4, r5, r6, r7, r8, r9, lr
    bx lr
end_routine bios_cpu_fast_set
