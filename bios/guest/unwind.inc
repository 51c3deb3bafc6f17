// Call-frame rules for the frames that an exception makes. bios/unwind.h describes the records they read.
#include "bios/unwind.h"

#define DW_CFA_def_cfa_expression 0x0F
#define DW_CFA_expression 0x10
#define DW_OP_deref 0x06
#define DW_OP_const4u 0x0C
#define DW_OP_and 0x1A
#define DW_OP_plus 0x22
#define DW_OP_shl 0x24
#define DW_OP_lit(n) (0x30 + (n))
#define DW_OP_breg(n) (0x70 + (n))
#define CONSTANT(n) DW_OP_const4u, (n) & 0xFF, ((n) >> 8) & 0xFF, ((n) >> 16) & 0xFF, ((n) >> 24) & 0xFF

// Register `number` is in the record whose key is the frame's CFA.
    .macro unwind_from_record number
    .cfi_escape DW_CFA_expression, \number, 14, CONSTANT(BIOS_UNWIND_KEY_MASK), DW_OP_and
    .cfi_escape DW_OP_lit(BIOS_UNWIND_KEY_SHIFT), DW_OP_shl, CONSTANT(BIOS_UNWIND_BASE + 4 * \number), DW_OP_plus
    .endm

    .macro unwind_from_innermost_record number
    .cfi_escape DW_CFA_expression, \number, 5, CONSTANT(BIOS_UNWIND_BASE + 4 * \number)
    .endm

    .macro unwind_irq
    .cfi_signal_frame
    .cfi_return_column 15
    unwind_from_record 13
    unwind_from_record 14
    unwind_from_record 15
    .endm

// The CFA is the caller's SP here too: debuggers stop at a frame that lies above its caller's.
    .macro unwind_swi_in_supervisor_mode
    .cfi_return_column 15
    .cfi_escape DW_CFA_def_cfa_expression, 6, CONSTANT(BIOS_UNWIND_BASE + 4 * 13), DW_OP_deref
    .irp number, 2, 11, 12, 13, 14, 15
    unwind_from_innermost_record \number
    .endr
    .endm

    .macro unwind_swi_in_system_mode
    .cfi_def_cfa sp, 0
    .irp number, 2, 11, 12, 13, 14, 15
    unwind_from_record \number
    .endr
    .endm
