/* A cartridge image. Sections .iwram and .ewram, and initialised data, are copied to RAM by crt0.S. */
OUTPUT_ARCH(arm)
ENTRY(_start)

MEMORY {
    rom : ORIGIN = 0x08000000, LENGTH = 32M
    iwram : ORIGIN = 0x03000000, LENGTH = 32K - 256
    ewram : ORIGIN = 0x02000000, LENGTH = 256K
}

SECTIONS {
    .text : { KEEP(*(.crt0)) *(.text .text.* .glue_7 .glue_7t .v4_bx) . = ALIGN(4); } > rom
    .rodata : { *(.rodata .rodata.*) . = ALIGN(4); } > rom
    .init_array : {
        __init_array_start = .;
        KEEP(*(.preinit_array)) KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*))) KEEP(*(.init_array))
        __init_array_end = .;
    } > rom
    .ARM.exidx : { *(.ARM.exidx*) . = ALIGN(4); } > rom

    .iwram : { __iwram_start = .; *(.iwram .iwram.*) *(.data .data.*) . = ALIGN(4); __iwram_end = .; } > iwram AT > rom
    __iwram_load = LOADADDR(.iwram);
    .ewram : { __ewram_start = .; *(.ewram .ewram.*) . = ALIGN(4); __ewram_end = .; } > ewram AT > rom
    __ewram_load = LOADADDR(.ewram);
    __rom_end = __ewram_load + SIZEOF(.ewram);

    .bss (NOLOAD) : { __bss_start = .; *(.bss .bss.* COMMON) . = ALIGN(4); __bss_end = .; } > iwram AT > iwram
    .sbss (NOLOAD) : { __sbss_start = .; *(.sbss .sbss.*) . = ALIGN(4); __sbss_end = .; } > ewram AT > ewram
}
