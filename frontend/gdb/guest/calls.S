// A library that GDB loads and the console never sees. frontend/gdb/calls.h describes it.
#include "bios/guest/unwind.inc"
#include "frontend/gdb/calls.h"

#define DW_OP_mul 0x1E
#define FIRST_COVERED 0x02000000
#define END_OF_COVERED 0x0E000000

    .text
    .arm
    .global _Unwind_DebugHook
    .type _Unwind_DebugHook, %function
_Unwind_DebugHook: // GDB knows the name from the runtime for C++ exceptions
    bx lr
    .size _Unwind_DebugHook, . - _Unwind_DebugHook

    .section .epilogues, "ax", %nobits
    .global thumb_epilogue
    .thumb
    .thumb_func
thumb_epilogue:
    .space END_OF_COVERED
    .size thumb_epilogue, . - thumb_epilogue

// The address of the caller's register `number`.
    .macro slot number
    .byte DW_OP_breg(13), 0, CONSTANT(CALLS_SP_FACTOR), DW_OP_mul, DW_OP_breg(15), 0, DW_OP_plus
    .byte DW_OP_lit(CALLS_KEY_SHIFT), DW_OP_shl, CONSTANT(CALLS_KEY_MASK), DW_OP_and
    .byte CONSTANT(CALLS_BASE + 4 * \number), DW_OP_plus
    .endm

// The assembler's directives describe only code that it has assembled, so the entries are spelled out.
    .section .debug_frame, "", %progbits
.Lcommon:
    .word .Lrules - . - 4, -1
    .byte 1, 0   // version, and no augmentation
    .uleb128 2   // code alignment
    .sleb128 -4  // data alignment
    .byte 15     // the return address's column
    .balign 4, 0
.Lrules:
    .irp base, 0, CALLS_EPILOGUE_BASE
    .word 3f - . - 4, .Lcommon, \base + FIRST_COVERED, END_OF_COVERED - FIRST_COVERED
    .byte DW_CFA_def_cfa_expression, 2f - 1f
1:  slot 13
    .byte DW_OP_deref
2:
    .irp number, 4, 5, 6, 7, 8, 9, 10, 11, 14, 15
    .byte DW_CFA_expression, \number, 2f - 1f
1:  slot \number
2:
    .endr
    .balign 4, 0
3:
    .endr
