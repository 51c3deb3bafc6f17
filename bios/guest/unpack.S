// The decompressors, the difference filters and BitUnPack. All take r0: source; r1: destination, and leave
// both just past what they used. A run or a match is finished even if it passes the stated size.
//
// The spare cycles make up the costs in docs/bios.md, which are fitted to PeterLemon's BIOSLZ77, BIOSRLE,
// BIOSDIFF, BIOSHUFFMAN and BIOSBIT ROMs. A macro takes them as arguments, named for what they are spent on.
#include "bios/guest/common.inc"

// Reads a stream's header into r3 and its size into r2. Sets Z if there is nothing to do.
    .text
routine bios_open_stream
    ldmia r0!, {r3}
    lsr r2, r3, #8
    mov r12, r2
    b bios_check_source
end_routine bios_open_stream

// The two ways to write a byte. VRAM takes only halfwords, so every other byte waits in r4.
    .macro put_wram byte
    strb \byte, [r1], #1
    .endm

    .macro put_vram byte
    tst r1, #1
    andeq r4, \byte, #0xFF
    orrne r4, r4, \byte, lsl #8
    strhne r4, [r1, #-1]
    add r1, r1, #1
    .endm

    .macro stream_routine name, per_call
routine \name
    save r4, lr
    bl bios_open_stream
    beq 9f
    spend \per_call
    .endm

    .macro end_stream_routine name
9:  mov r3, #0
    restore r4, lr
    bx lr
end_routine \name
    .endm

    .equ LZ77_SHORTEST_MATCH, 3
    .equ LZ77_FLAGS_SPARE_CYCLES, 1
    .equ LZ77_LITERAL_SPARE_CYCLES, 2

    .macro lz77 name, put, distance, per_call, per_match, per_matched_byte
stream_routine \name, \per_call
1:  ldrb r3, [r0], #1
    lsl r3, r3, #24
    orr r3, r3, #1 << 23 // marks the end of the eight flags
    spend LZ77_FLAGS_SPARE_CYCLES
2:  lsls r3, r3, #1
    beq 1b
    ldrb r12, [r0], #1
    bcs 3f
    \put r12
    sub r2, r2, #1
    spend LZ77_LITERAL_SPARE_CYCLES
    b 5f
3:  ldrb \distance, [r0], #1
    orr \distance, \distance, r12, lsl #8
    bic \distance, \distance, #0xF000
    mvn \distance, \distance // minus the distance
    lsr r12, r12, #4
    add r12, r12, #LZ77_SHORTEST_MATCH
    sub r2, r2, r12
    spend \per_match
4:  ldrb lr, [r1, \distance]
    \put lr
    spend \per_matched_byte
    subs r12, r12, #1
    bne 4b
5:  cmp r2, #0
    bgt 2b
end_stream_routine \name
    .endm

    lz77 bios_lz77_wram, put_wram, distance=r4, per_call=9, per_match=6, per_matched_byte=0
    lz77 bios_lz77_vram, put_vram, distance=r11, per_call=19, per_match=9, per_matched_byte=10

    .equ RUN_REPEATS, 0x80
    .equ SHORTEST_REPEAT, 3

    .macro run_length name, put, per_call, per_copy, per_copied_byte, per_repeat, per_repeated_byte
stream_routine \name, \per_call
1:  ldrb r3, [r0], #1
    tst r3, #RUN_REPEATS
    bne 3f
    add r3, r3, #1
    sub r2, r2, r3
    spend \per_copy
2:  ldrb r12, [r0], #1
    \put r12
    spend \per_copied_byte
    subs r3, r3, #1
    bne 2b
    b 5f
3:  sub r3, r3, #RUN_REPEATS - SHORTEST_REPEAT
    sub r2, r2, r3
    ldrb r12, [r0], #1
    spend \per_repeat
4:  \put r12
    spend \per_repeated_byte
    subs r3, r3, #1
    bne 4b
5:  cmp r2, #0
    bgt 1b
end_stream_routine \name
    .endm

    run_length bios_run_length_wram, put_wram, per_call=7, per_copy=0, per_copied_byte=2, \
        per_repeat=6, per_repeated_byte=1
    run_length bios_run_length_vram, put_vram, per_call=11, per_copy=6, per_copied_byte=6, \
        per_repeat=9, per_repeated_byte=6

    .macro put_halfword halfword
    strh \halfword, [r1], #2
    .endm

    .macro unfilter name, load, unit, put, per_call, per_unit
stream_routine \name, \per_call
    mov r3, #0
1:  \load r12, [r0], #\unit
    add r3, r3, r12
    \put r3
    spend \per_unit
    subs r2, r2, #\unit
    bgt 1b
end_stream_routine \name
    .endm

    unfilter bios_diff8_wram, ldrb, 1, put_wram, per_call=4, per_unit=3
    unfilter bios_diff8_vram, ldrb, 1, put_vram, per_call=6, per_unit=6
    unfilter bios_diff16, ldrh, 2, put_halfword, per_call=4, per_unit=3

    .equ NODE_OFFSET, 0x3F
    .equ NODE_0_IS_LEAF, 0x80
    .equ HUFFMAN_SPARE_CYCLES, 17
    .equ HUFFMAN_WORD_SPARE_CYCLES, 8
    .equ HUFFMAN_BIT_SPARE_CYCLES, 11
    .equ HUFFMAN_SYMBOL_SPARE_CYCLES, 1

routine bios_huffman
    save r4, r5, r6, r7, r8, r9, lr
    bl bios_open_stream
    beq 4f
    spend HUFFMAN_SPARE_CYCLES
    and r4, r3, #0xF // bits in a symbol
    rsb r9, r4, #32
    add r5, r0, #1 // the root
    ldrb r12, [r0], #2
    add r0, r0, r12, lsl #1
    mov r3, #SIGN // unread bits, then a 1 to mark their end
    mov r7, #32 // bits that the output word in r6 still lacks
1:  mov r8, r5
2:  ldrb r12, [r8]
    and r11, r12, #NODE_OFFSET
    bic r8, r8, #1
    add r8, r8, r11, lsl #1
    lsls r3, r3, #1
    bne 3f
    ldr r3, [r0], #4
    adcs r3, r3, r3
    spend HUFFMAN_WORD_SPARE_CYCLES
3:  adc r8, r8, #2
    lslcs r12, r12, #1
    spend HUFFMAN_BIT_SPARE_CYCLES
    tst r12, #NODE_0_IS_LEAF
    beq 2b
    ldrb r12, [r8]
    lsr r6, r6, r4
    orr r6, r6, r12, lsl r9
    subs r7, r7, r4
    strle r6, [r1], #4
    movle r7, #32
    suble r2, r2, #4
    spend HUFFMAN_SYMBOL_SPARE_CYCLES
    cmp r2, #0
    bgt 1b
4:  restore r4, r5, r6, r7, r8, r9, lr
    bx lr
end_routine bios_huffman

    .equ UNPACK_SPARE_CYCLES, 20
    .equ UNPACK_BYTE_SPARE_CYCLES, 7
    .equ UNPACK_UNIT_SPARE_CYCLES, 4
    .equ UNPACK_OFFSET_SPARE_CYCLES, 3

// r2 points at the source's length in bytes, the two widths in bits, and the offset. The offset is added
// to each unit that is not zero, or to all of them if its top bit is set.
routine bios_bit_unpack
    save r4, r5, r6, r7, r8, r9, lr
    ldrh r12, [r2]
    bl bios_check_source
    beq 5f
    spend UNPACK_SPARE_CYCLES
    ldrb r4, [r2, #2]
    ldrb r5, [r2, #3]
    ldr r6, [r2, #4]
    bic r7, r6, #SIGN
    mvn r8, #0
    mvn r8, r8, lsl r4 // the mask of a source unit
    mov r3, #0 // the output word
    mov r9, #0 // and the bits that it has
1:  ldrb r2, [r0], #1
    mov lr, #8
    spend UNPACK_BYTE_SPARE_CYCLES
2:  ands r11, r2, r8
    tsteq r6, #SIGN
    beq 3f
    add r11, r11, r7
    spend UNPACK_OFFSET_SPARE_CYCLES
3:  orr r3, r3, r11, lsl r9
    add r9, r9, r5
    cmp r9, #32
    blo 4f
    str r3, [r1], #4
    mov r3, #0
    mov r9, #0
4:  lsr r2, r2, r4
    spend UNPACK_UNIT_SPARE_CYCLES
    subs lr, lr, r4
    bgt 2b
    subs r12, r12, #1
    bne 1b
5:  restore r4, r5, r6, r7, r8, r9, lr
    bx lr
end_routine bios_bit_unpack
