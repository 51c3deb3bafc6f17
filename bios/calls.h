// The list of SWIs, shared by the guest's jump table and the host's descriptions.
#pragma once

// X(number, name, routine, timing), by rising number. Timing is EXACT where hardware tests settle it.
#define BIOS_CALLS(X)                                               \
    X(0x00, SoftReset, bios_soft_reset, APPROXIMATE)                \
    X(0x01, RegisterRamReset, bios_register_ram_reset, APPROXIMATE) \
    X(0x02, Halt, bios_halt, EXACT)                                 \
    X(0x03, Stop, bios_stop, APPROXIMATE)                           \
    X(0x04, IntrWait, bios_intr_wait, EXACT)                        \
    X(0x05, VBlankIntrWait, bios_vblank_intr_wait, EXACT)           \
    X(0x06, Div, bios_div, EXACT)                                   \
    X(0x07, DivArm, bios_div_arm, EXACT)                            \
    X(0x08, Sqrt, bios_sqrt, EXACT)                                 \
    X(0x09, ArcTan, bios_arc_tan, EXACT)                            \
    X(0x0A, ArcTan2, bios_arc_tan2, APPROXIMATE)                    \
    X(0x0B, CpuSet, bios_cpu_set, EXACT)                            \
    X(0x0C, CpuFastSet, bios_cpu_fast_set, EXACT)                   \
    X(0x0D, GetBiosChecksum, bios_get_checksum, EXACT)              \
    X(0x0E, BgAffineSet, bios_bg_affine_set, APPROXIMATE)           \
    X(0x0F, ObjAffineSet, bios_obj_affine_set, APPROXIMATE)         \
    X(0x10, BitUnPack, bios_bit_unpack, APPROXIMATE)                \
    X(0x11, LZ77UnCompWram, bios_lz77_wram, APPROXIMATE)            \
    X(0x12, LZ77UnCompVram, bios_lz77_vram, APPROXIMATE)            \
    X(0x13, HuffUnComp, bios_huffman, APPROXIMATE)                  \
    X(0x14, RLUnCompWram, bios_run_length_wram, APPROXIMATE)        \
    X(0x15, RLUnCompVram, bios_run_length_vram, APPROXIMATE)        \
    X(0x16, Diff8bitUnFilterWram, bios_diff8_wram, EXACT)           \
    X(0x17, Diff8bitUnFilterVram, bios_diff8_vram, EXACT)           \
    X(0x18, Diff16bitUnFilter, bios_diff16, EXACT)                  \
    X(0x19, SoundBias, bios_sound_bias, APPROXIMATE)                \
    X(0x1A, SoundDriverInit, bios_ignore, UNSUPPORTED)              \
    X(0x1B, SoundDriverMode, bios_ignore, UNSUPPORTED)              \
    X(0x1C, SoundDriverMain, bios_ignore, UNSUPPORTED)              \
    X(0x1D, SoundDriverVSync, bios_ignore, UNSUPPORTED)             \
    X(0x1E, SoundChannelClear, bios_ignore, UNSUPPORTED)            \
    X(0x1F, MidiKey2Freq, bios_midi_key_to_freq, APPROXIMATE)       \
    X(0x20, SoundWhatever0, bios_ignore, UNSUPPORTED)               \
    X(0x21, SoundWhatever1, bios_ignore, UNSUPPORTED)               \
    X(0x22, SoundWhatever2, bios_ignore, UNSUPPORTED)               \
    X(0x23, SoundWhatever3, bios_ignore, UNSUPPORTED)               \
    X(0x24, SoundWhatever4, bios_ignore, UNSUPPORTED)               \
    X(0x25, MultiBoot, bios_multi_boot, APPROXIMATE)                \
    X(0x26, HardReset, bios_hard_reset, APPROXIMATE)                \
    X(0x27, CustomHalt, bios_custom_halt, EXACT)                    \
    X(0x28, SoundDriverVSyncOff, bios_ignore, UNSUPPORTED)          \
    X(0x29, SoundDriverVSyncOn, bios_ignore, UNSUPPORTED)           \
    X(0x2A, SoundGetJumpList, bios_ignore, UNSUPPORTED)             \
    X(0xFA, AGBPrintFlush, bios_ignore, APPROXIMATE)                \
    X(0xFF, VBAPrint, bios_ignore, APPROXIMATE)
