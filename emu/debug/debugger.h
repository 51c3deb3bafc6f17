// One debugging core behind the prompt, GDB and the window: breakpoints, stepping, and travel to any moment
// of the past by snapshots and replay. It never patches guest memory and never changes timing.
//
// The console only ever rests at a position: between two instructions, or during a halt. It gets to another
// by a motion, which is begun and then advanced in short slices, so that the caller stays responsive:
//
//     debugger_begin(debugger, &(Motion){.kind = MOTION_CONTINUE});
//     while (debugger_advance(debugger))
//         ...
//
// While a debugger exists, read the console freely, but run, restore and change it only through these calls.
#pragma once

#include "emu/debug/breakpoint.h"
#include "emu/probe/session.h"

enum { DEBUGGER_HISTORY_BYTES = 128 << 20 };

typedef struct DebuggerConfig {
    Gba *gba;         // borrowed; history begins at its present state
    Symbols *symbols; // borrowed
    // As given to gba_create(). `keys` is asked again for frames that are replayed and must answer as it did
    // before: record a player's keys, and only while debugger_in_past() is false.
    GbaConfig console;
    bool live_keys;        // the keys of frames to come are not known yet
    SessionOptions probes; // for breakpoints on findings; what it points to is borrowed
    size_t history_bytes;  // 0 for DEBUGGER_HISTORY_BYTES
    // May be null. Called before each restore of the console, for observers that need time to run forwards.
    void (*before_travel)(void *context);
    void *context;
} DebuggerConfig;

typedef struct Debugger Debugger;

// Turns the console's picture and sound off.
Debugger *debugger_create(const DebuggerConfig *config);
void debugger_destroy(Debugger *debugger);

Gba *debugger_console(const Debugger *debugger);
Symbols *debugger_symbols(const Debugger *debugger);
const CallStack *debugger_call_stack(const Debugger *debugger);
// Where the CPU is: in the innermost inlined call, if it is in one.
Location debugger_location(const Debugger *debugger);
// Where frame `index` of the call stack has got to, as functions_locate_calls() gives it.
size_t debugger_frame_calls(const Debugger *debugger, uint32_t index, Location *calls, size_t capacity);
// The four bytes at an address of either CPU state.
uint32_t debugger_opcode(const Debugger *debugger, uint32_t address);

// The CPU runs a Thumb BL as two instructions, but a step takes it as one.
static inline bool is_second_half_of_call(uint32_t thumb_opcode) {
    return (thumb_opcode & 0xF800) == 0xF800;
}
// Use this instead of gba_set_output(). With the picture on, every motion ends with its last frame drawn.
// Sound is made only by motions that run forwards, other than MOTION_GOTO.
void debugger_set_output(Debugger *debugger, bool picture, bool sound);

// Moving.

typedef enum MotionKind {
    MOTION_CONTINUE,
    MOTION_STEP_INSTRUCTION,
    MOTION_NEXT_INSTRUCTION, // over calls
    MOTION_STEP_LINE,
    MOTION_NEXT_LINE,
    MOTION_STEP_RANGE, // by instructions, until the PC leaves `range_start` to `range_end`
    MOTION_FINISH,     // until this function returns or, backwards, to its call
    MOTION_FINISH_IRQ, // the same for this interrupt
    MOTION_GOTO,       // to the first position at or after `time`, either way, past any breakpoint
} MotionKind;

typedef struct Motion {
    MotionKind kind;
    bool backwards;
    bool into_irqs; // steps otherwise pass over interrupts, and stop in one only at a breakpoint
    bool into_bios; // the same for BIOS calls
    uint64_t time;  // MOTION_GOTO's target; for other forward motions a limit, or 0 for none
    uint32_t range_start, range_end;
} Motion;

typedef enum StopReason {
    STOP_ARRIVED,
    STOP_BREAKPOINT, // backwards, a watchpoint stops just before its access
    STOP_INTERRUPTED,
    STOP_LIMIT,
    STOP_HISTORY_START,
    STOP_CRASH, // see gba_crash(); only the way back is open
} StopReason;

typedef struct Stop {
    StopReason reason;
    uint64_t departed; // when the motion began
    Hit hit;           // for STOP_BREAKPOINT
} Stop;

// Replaces any motion that is under way.
void debugger_begin(Debugger *debugger, const Motion *motion);
// Does about a frame's worth of the motion; going forwards, it never passes the end of the present frame.
// False once the motion is over, or if there is none.
bool debugger_advance(Debugger *debugger);
// Ends the motion early, if there is one.
void debugger_interrupt(Debugger *debugger);
// The motion under way, or null.
const Motion *debugger_motion(const Debugger *debugger);
// How the last motion ended.
const Stop *debugger_stop(const Debugger *debugger);
// A whole motion. To rewind to the end of a frame: {.kind = MOTION_GOTO, .time = gba_frame_end(frame)}.
const Stop *debugger_move(Debugger *debugger, const Motion *motion);

// History.

typedef struct HistoryExtent {
    uint64_t first, last; // the times between which the console has been
    size_t snapshots;
    size_t bytes;
} HistoryExtent;

HistoryExtent debugger_history(const Debugger *debugger);
// Whether running on would replay what has been run before.
bool debugger_in_past(const Debugger *debugger);
// Makes the present the end of history, as before playing on from a rewind with other keys.
void debugger_forget_future(Debugger *debugger);
// Puts the console back as debugger_create() found it, and forgets history and changes. Breakpoints stay.
void debugger_restart(Debugger *debugger);

// One instruction, IRQ entry or stretch of a halt.
typedef struct TraceStep {
    uint64_t time;
    uint32_t cycles; // the CPU's own: DMA and halts are left out
    uint32_t dma_cycles;
    uint32_t halted_cycles;
    uint32_t registers[16]; // before it; r15 is its address
    uint32_t cpsr;
    uint32_t opcode; // the four bytes at its address
    FunctionId function;
    uint8_t level; // how many interrupts were open
    bool irq_entry;
} TraceStep;

// Runs again from `from` to the present, and tells `visit` of each step until it returns false.
void debugger_retrace(Debugger *debugger, uint64_t from, bool (*visit)(void *context, const TraceStep *step),
                      void *context);

// Breakpoints.

// Takes over its condition, and returns its id, counted from 1. Returns 0 if there are BREAKPOINTS_MAX.
unsigned debugger_add_breakpoint(Debugger *debugger, const Breakpoint *breakpoint);
// These two return false if there is no such breakpoint.
bool debugger_remove_breakpoint(Debugger *debugger, unsigned id);
bool debugger_enable_breakpoint(Debugger *debugger, unsigned id, bool enabled);
const Breakpoint *debugger_breakpoints(const Debugger *debugger, size_t *count);

// What exceptions and calls hide.

// The registers of code that an exception left, with r15 the address at which it resumes.
typedef struct SavedContext {
    uint32_t registers[16];
    uint32_t cpsr;
    uint32_t key; // as in bios/unwind.h
} SavedContext;

// The code that interrupt `level`, from 1 to the call stack's level, cut into.
const SavedContext *debugger_interrupted(const Debugger *debugger, unsigned level);
// The caller of the BIOS call that is open at `level`, from 0, or null if there is none.
const SavedContext *debugger_bios_caller(const Debugger *debugger, unsigned level);
// The caller of frame `index` as that will return to it: r4-r11, SP, LR and PC. False if no call that has
// been seen made the frame.
bool debugger_caller(const Debugger *debugger, uint32_t index, SavedContext *caller);

// Changing the console. A change that makes a difference ends history there, and replays make it again.
// A console that has crashed cannot be changed.

enum { DEBUGGER_LR = 14, DEBUGGER_PC, DEBUGGER_CPSR, DEBUGGER_SPSR };
enum { DEBUGGER_MODES = 7 };

typedef struct NamedMode {
    const char *name; // such as "irq"
    unsigned number;
} NamedMode;

extern const NamedMode debugger_modes[DEBUGGER_MODES];
// Null for a number that is no mode.
const char *debugger_mode_name(unsigned mode);

// The inverse of expression_register(). False, with nothing changed, for a CPSR that has no valid mode.
bool debugger_set_register(Debugger *debugger, unsigned mode, unsigned index, uint32_t value);
// Whether the bytes are all in an I/O register that ignores writes.
bool debugger_is_read_only(uint32_t address, size_t size);
// RAM, I/O and video memory. False, with nothing changed, if a byte anywhere else would have to change, or if
// the bytes are read-only.
bool debugger_write(Debugger *debugger, uint32_t address, const uint8_t *bytes, size_t size);
