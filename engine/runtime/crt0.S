// Cartridge header and start-up: fills RAM as rom.ld lays it out, then calls the constructors and main()
// on the BIOS's stacks.
    .section .crt0, "ax"
    .arm
    .global _start
    .type _start, %function
    .weak __init_array_start, __init_array_end // a game's own linker script may have no constructors
_start:
    b 1f
    .space 156              // the logo, which a real console needs and a header fixer adds
    .ascii "GBASCOPE\0\0\0\0"
    .space 6
    .byte 0x96
    .space 10
    .byte 0x0D              // header checksum
    .space 2
1:  ldr r0, =__iwram_start
    ldr r1, =__iwram_end
    ldr r2, =__iwram_load
    bl copy_words
    ldr r0, =__ewram_start
    ldr r1, =__ewram_end
    ldr r2, =__ewram_load
    bl copy_words
    ldr r0, =__bss_start
    ldr r1, =__bss_end
    bl clear_words
    ldr r0, =__sbss_start
    ldr r1, =__sbss_end
    bl clear_words
    ldr r4, =__init_array_start
    ldr r5, =__init_array_end
    b 4f
3:  ldr r0, [r4], #4
    mov lr, pc
    bx r0
4:  cmp r4, r5
    blo 3b
    ldr r0, =main
    mov lr, pc
    bx r0
2:  b 2b
    .size _start, . - _start

    .type copy_words, %function
copy_words:
    cmp r0, r1
    ldrlo r3, [r2], #4
    strlo r3, [r0], #4
    blo copy_words
    bx lr
    .size copy_words, . - copy_words

    .type clear_words, %function
clear_words:
    mov r2, #0
1:  cmp r0, r1
    strlo r2, [r0], #4
    blo 1b
    bx lr
    .size clear_words, . - clear_words
    .pool
