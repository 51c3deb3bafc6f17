// The built-in BIOS: its image, its ELF file, and what the host needs to know about each call.
// The image is ordinary guest code, built from bios/guest/. Nothing is emulated at a high level.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BIOS_SIZE = 16 << 10,
    // Boot and SoftReset enter the program in EWRAM if this byte is not zero, else in the cartridge.
    BIOS_ENTRY_FLAG_ADDRESS = 0x03007FFA,
    // The program's IRQ handler returns to this address.
    BIOS_IRQ_RETURN_ADDRESS = 0x138,
    // The instructions that call the handler, return from an IRQ and return from an SWI.
    BIOS_IRQ_CALL_ADDRESS = 0x134,
    BIOS_IRQ_EXIT_ADDRESS = 0x13C,
    BIOS_SWI_EXIT_ADDRESS = 0x188,
    // IRQ mode's SP after boot.
    BIOS_IRQ_STACK = 0x03007FA0,
    // VisualBoyAdvance prints the string at r0 for this SWI.
    BIOS_VBA_PRINT = 0xFF,
};

// The numbers of the calls.
enum {
    SWI_SOFT_RESET = 0x00,
    SWI_REGISTER_RAM_RESET = 0x01,
    SWI_HALT = 0x02,
    SWI_STOP = 0x03,
    SWI_INTR_WAIT = 0x04,
    SWI_VBLANK_INTR_WAIT = 0x05,
    SWI_DIV = 0x06,
    SWI_DIV_ARM = 0x07,
    SWI_SQRT = 0x08,
    SWI_ARC_TAN = 0x09,
    SWI_ARC_TAN2 = 0x0A,
    SWI_CPU_SET = 0x0B,
    SWI_CPU_FAST_SET = 0x0C,
    SWI_GET_CHECKSUM = 0x0D,
    SWI_BG_AFFINE_SET = 0x0E,
    SWI_OBJ_AFFINE_SET = 0x0F,
    SWI_BIT_UNPACK = 0x10,
    SWI_LZ77_WRAM = 0x11,
    SWI_LZ77_VRAM = 0x12,
    SWI_HUFFMAN = 0x13,
    SWI_RUN_LENGTH_WRAM = 0x14,
    SWI_RUN_LENGTH_VRAM = 0x15,
    SWI_DIFF8_WRAM = 0x16,
    SWI_DIFF8_VRAM = 0x17,
    SWI_DIFF16 = 0x18,
    SWI_SOUND_BIAS = 0x19,
    SWI_MIDI_KEY_TO_FREQ = 0x1F,
    SWI_MULTI_BOOT = 0x25,
    SWI_HARD_RESET = 0x26,
    SWI_CUSTOM_HALT = 0x27,
    SWI_AGB_PRINT_FLUSH = 0xFA,
};

// BIOS_SIZE bytes.
extern const uint8_t bios_image[];

// The same code with a sized symbol and call-frame information for each routine; see bios/unwind.h.
extern const uint8_t bios_elf[];
extern const size_t bios_elf_size;

typedef struct BiosCall {
    const char *name;  // as in GBATEK; "unknown" for a number that has no call
    bool supported;    // if not, the built-in BIOS returns at once, so the run must not go on
    bool exact_timing; // if not, its cycles are only near the console's
} BiosCall;

// `number` is the SWI's comment byte: bits 0-7 in Thumb code, bits 16-23 in ARM code. Never null.
const BiosCall *bios_call(unsigned number);
