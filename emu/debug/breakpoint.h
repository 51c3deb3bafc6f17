// What a debugger can stop for, and what it tells of such a stop.
#pragma once

#include "emu/probe/findings.h"
#include "emu/probe/symbols.h"

enum { BREAKPOINTS_MAX = 1024, BREAKPOINT_PLACES = 256, BREAKPOINT_ANY = -1 };
enum { WATCH_MAX_BYTES = GBA_EWRAM_SIZE };

typedef enum BreakpointKind {
    BREAK_CODE,      // before the instruction at one of `places`
    BREAK_IRQ_ENTRY, // at the vector, with one of the IF bits in `mask` pending
    BREAK_IRQ_EXIT,  // back in the interrupted code, one of them having been served
    BREAK_BEAM,      // at `cycle` of `line`, or of every line if that is BREAKPOINT_ANY
    BREAK_DMA,       // one of the channels in `mask` took the bus; the stop comes once the CPU has it back
    BREAK_SWI,       // at the vector, for call `number` or BREAKPOINT_ANY
    BREAK_FINDING,   // at the moment of an occurrence of one of the kinds in `mask`
    BREAK_WATCH,     // after one of the accesses in `mask` to `size` bytes from `address`
} BreakpointKind;

enum {
    WATCH_WRITE = 1 << 0,
    WATCH_CHANGE = 1 << 1, // a write of another value
    WATCH_READ = 1 << 2,   // runs the plain stepper, and so does a watch on the cartridge
};

typedef struct CodePlace {
    uint32_t address;
    const Symbol *overlay; // if not null, only while this function is resident
} CodePlace;

typedef struct Breakpoint {
    BreakpointKind kind;
    uint32_t mask;
    uint32_t address, size;
    int line, cycle, number;
    CodePlace places[BREAKPOINT_PLACES];
    size_t place_count;

    struct Expression *condition; // may be null
    uint64_t ignore;              // hits still to pass, going forwards
    bool temporary;               // removed once it has stopped a motion
    char label[160];              // the front end's

    unsigned id;
    bool disabled;
    uint64_t hits; // going forwards, with the condition true
} Breakpoint;

typedef struct Hit {
    unsigned id;
    BreakpointKind kind;
    uint64_t time;     // of the event, which can be before the stop
    uint32_t detail;   // the IF bits, or the SWI's number
    uint32_t pc;       // the instruction that was running
    GbaDmaBurst burst; // for BREAK_DMA
    GbaAccess access;  // for BREAK_WATCH, with the value that a write replaced
    uint32_t old_value;
    const Finding *finding; // for BREAK_FINDING: the first occurrence with this cause; valid until a change
} Hit;
