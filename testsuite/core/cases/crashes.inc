// What ends a run, and with which reason.
    in_iwram "a wild jump", crash="jumped to unmapped address 0x01000000"
    mov pc, #0x01000000

    in_iwram "a jump past the ROM's end", crash="jumped to unmapped address 0x09000000"
    mov pc, #0x09000000

    in_iwram "a null call", crash="jumped to address 0"
    bx r0

    in_iwram "an undefined instruction", crash="ran the undefined instruction 0xE7F000F0"
    .word 0xE7F000F0

    in_iwram "an undefined Thumb instruction", crash="ran the undefined instruction 0xDE01"
    to_thumb
    .hword 0xDE01

    in_iwram "no handler", crash="took an interrupt with no handler at 0x03007FFC"
    poke 0x04000200, 1 << 3
    poke 0x04000208, 1
    poke 0x04000100, 0x00C0FF00
    done

    in_iwram "a call that no BIOS has", crash="called SWI 0xF0, which no console has"
    swi 0xF00000
    done

    in_iwram "a missing call", crash="called SWI 0x1C (SoundDriverMain), which the built-in BIOS lacks; try --bios"
    swi 0x1C0000

    in_iwram "division by zero", crash="called Div to divide 5 by zero, which never returns"
    mov r0, #5
    mov r1, #0
    swi 0x060000

// Timer 0 overflows 2 + period cycles after it is started, and DMA1 may take the bus 3 cycles after that. It is
// turned off 22 cycles after the start.
.macro stop_sound period, crash
    in_iwram "sound DMA turned off, with period \period", crash="\crash"
    poke 0x04000084, 0x80
    poke 0x040000BC, 0x02000000
    poke 0x040000C0, 0x040000A0
    poke 0x040000C4, 0xB6400000
    ldr r1, =0x00810000 - \period
    mov r0, #0
    str r1, [r3]
    nops 20
    str r0, [r4, #0xC4]
    done
.endm

    stop_sound 19
    stop_sound 18, "turned DMA1 off just as its FIFO called on it"
    stop_sound 17, "turned DMA1 off just as its FIFO called on it"
    stop_sound 16

    in_iwram "endless DMA", crash="never gave the bus back"
    poke 0x04000084, 0x80
    poke 0x040000BC, 0x02000000
    poke 0x040000C0, 0x03006000
    poke 0x040000C4, 0xB7400000
    poke 0x040000C8, 0x02000000
    poke 0x040000CC, 0x03006000
    poke 0x040000D0, 0xB7400000
    poke 0x04000100, 0x0080FFF8
    done
