// What lets GDB find its way through interrupts, BIOS calls and code without call-frame information.
//
// The two libraries that it is given have rules which read saved registers from addresses that only the
// server has (see bios/unwind.h and calls.h). The answers come from the debugger's own call stack.
#pragma once

#include "emu/debug/debugger.h"

enum { UNWIND_LONGEST_EPILOGUE = 12 }; // in instructions

// The aligned word at an address from CALLS_BASE up. False if no record is there.
bool unwind_read(const Debugger *debugger, uint32_t address, uint32_t *word);

// For code that was interrupted in a Thumb epilogue, see CALLS_EPILOGUE_BASE.

// One of r0-r15, as GDB is to see it.
uint32_t unwind_shown_register(const Debugger *debugger, const SavedContext *context, unsigned index);
// What an address of GDB's stands for.
uint32_t unwind_real_address(uint32_t address);

// Two places where the CPU can be without GDB knowing the frame, and the libraries cannot help.

// A Thumb function has begun to give its stack back, which GCC's call-frame information leaves out.
bool unwind_is_in_epilogue(Gba *gba);
// The PC is at a label in assembly that has no size. GDB takes the label for another function.
bool unwind_is_at_label(const Debugger *debugger);
