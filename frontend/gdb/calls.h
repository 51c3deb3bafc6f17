// What the call-frame rule in guest/calls.S asks of the server. Shared by guest and host.
//
// The rule covers all of RAM and the cartridge, and GDB turns to it only where the program has none of its
// own. It reads the caller's r0-r15 from a record at an address that only the server has:
//
//     CALLS_BASE + ((SP * CALLS_SP_FACTOR + PC) << CALLS_KEY_SHIFT & CALLS_KEY_MASK)
//
// SP and PC are the frame's own. It takes both to tell frames apart, since a leaf shares its caller's SP.
#pragma once

#define CALLS_BASE 0xE0000000
#define CALLS_SP_FACTOR 1021
#define CALLS_KEY_SHIFT 5
#define CALLS_KEY_MASK 0x0FFFFFC0

// GCC's call-frame information is wrong in a Thumb epilogue, and GDB would prefer it to the rule. So code
// that was interrupted in one is shown with this added to its PC. The rule covers those addresses too, with
// the same records, and the library names them all `thumb_epilogue`.
#define CALLS_EPILOGUE_BASE 0xD0000000

// GDB has a breakpoint here while it carries out `step`, `next`, `finish` and their like, but not `stepi` or
// `continue`. Nothing else in the protocol tells those apart.
#define CALLS_STEPPING_HOOK CALLS_BASE
