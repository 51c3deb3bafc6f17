// The calls that ask about the machine or what is attached to it.
#include "bios/guest/common.inc"

    .equ BIOS_BYTES, 0x4000
    .equ CONSOLE_CHECKSUM, 0xBAAE187F
    .equ WORD_SPARE_CYCLES, 1
    .equ CHECKSUM_SPARE_CYCLES, 1

// Programs tell a GBA from a DS by this number, so it is the console's and not the sum of this image.
// The loop takes the time of adding the image up, 40,963 cycles in all: PeterLemon's BIOSCHECKSUM.
    .text
routine bios_get_checksum
    mov r3, #0
1:  ldr r0, =CONSOLE_CHECKSUM
    mov r1, #1
    add r3, r3, #4
    spend WORD_SPARE_CYCLES
    cmp r3, #BIOS_BYTES
    bne 1b
    spend CHECKSUM_SPARE_CYCLES
    bx lr
end_routine bios_get_checksum

// No cable is attached, so the transfer fails.
routine bios_multi_boot
    mov r0, #1
    bx lr
end_routine bios_multi_boot

// For calls that the host acts on: it stops the run at an unsupported one, and prints debug output.
routine bios_ignore
    bx lr
end_routine bios_ignore
