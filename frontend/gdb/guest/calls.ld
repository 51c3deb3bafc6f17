/* At CALLS_EPILOGUE_BASE and CALLS_STEPPING_HOOK of frontend/gdb/calls.h. */
ENTRY(_Unwind_DebugHook)
SECTIONS {
    .epilogues 0xD0000000 (NOLOAD) : { *(.epilogues) }
    .text 0xE0000000 : { *(.text) }
}
