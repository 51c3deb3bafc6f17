// Wait states, mirrors and open bus.
    timed "EWRAM word", 8, "ldr r0, [r5]"
    timed "EWRAM halfword", 5, "ldrh r0, [r5]"
    timed "ROM word", 10, "ldr r0, [r6]"
    timed "ROM burst", 16, "ldmia r6, {r8, r9}"
    timed "a ROM burst restarts at 128 KiB", 18, "ldmia r1, {r8, r9}", 0x0801FFFC
    timed "third ROM mirror", 16, "ldr r0, [r1]", 0x0C000000
    timed "save memory", 7, "ldrb r0, [r1]", 0x0E000000
    timed "VRAM word in forced blank", 4, "ldr r0, [r1]", 0x06000000
    timed "OAM word in forced blank", 3, "ldr r0, [r1]", 0x07000000

    in_iwram "EWRAM with one wait state", 6
    poke 0x04000800, 0x0E000020
    start
    ldr r0, [r5]
    stop

    in_rom "a fetch after a store is non-sequential", 7
    start
    stop

    in_rom "the next is sequential", 13
    start
    nops 1
    stop

    in_rom "a fetch after an internal cycle is non-sequential", 16
    start
    mul r8, r2, r0
    stop

    in_rom "a branch in ROM", 27
    start
    b .+4
    stop

    in_iwram "IWRAM is mirrored", 77
    poke 0x03FFE000, 77
    ldr r0, [r7]
    done

    in_iwram "unmapped memory gives the last opcode", 0xE1A08008
    mov r1, #0x10000000
    ldr r0, [r1]
    b .
    mov r8, r8
    done

    in_iwram "so does a write-only register", 0x8008
    ldrh r0, [r4, #0x10]
    b .
    mov r8, r8
    done

    in_rom "a Thumb opcode in ROM fills both halves", 0x46C046C0
    mov r7, #0x10000000
    to_thumb
    ldr r0, [r7]
    b .
    mov r8, r8
    done

    in_iwram "in IWRAM the other half is from the last access", 0x46C01234
    poke 0x03006000, 0x56781234
    mov r6, #0x10000000
    to_thumb
    ldr r0, [r7]
    ldr r0, [r6]
    b .
    mov r8, r8
    done

    in_iwram "the BIOS shows only its last fetch", 0xE129F000
    ldr r0, [r0, #0x100]
    done

    in_iwram "past the ROM's end the address is read back", 0x12351234
    ldr r1, =0x09002468
    ldr r0, [r1]
    done

    in_iwram "mGBA's debug port answers", 0x1DEA
    poke 0x04FFF780, 0xC0DE
    ldrh r0, [r0]
    done

    in_iwram "IWRAM stands in for EWRAM that is turned off", 0x1234
    poke 0x03006000, 0x1234
    poke 0x04000800, 0x0D000000
    ldr r0, =0x02006000
    ldr r0, [r0]
    done

    in_rom "RAM can change places with the BIOS", 0x1234
    poke 0x03006000, 0x1234
    poke 0x04000800, 0x0D000021
    ldr r0, =0x01006000
    ldr r0, [r0]
    done

    in_rom "a BX that was loaded into the PC runs from the open bus", 1
    adr r8, 1f
    ldr pc, =0xE12FFF18 // bx r8
    done
1:  mov r0, #1
    done

// Programming a byte of Flash takes 234 cycles from the store, and the load then takes five and an internal
// one. The timer starts two cycles after the store.
    in_iwram "a load from Flash waits for the byte before it", 234 - 2 + 6
    ldr r6, =0x0E005555
    ldr r7, =0x0E002AAA
    mov r1, #0xAA
    strb r1, [r6]
    mov r1, #0x55
    strb r1, [r7]
    mov r1, #0xA0
    strb r1, [r6]
    strb r1, [r7]
    start
    ldrb r1, [r7]
    stop
