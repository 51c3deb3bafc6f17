// A shadow of the guest's call stack, kept from the console's jumps and matched on return address and SP.
// It follows direct, indirect and tail calls, BIOS calls, coroutines, longjmp and task switches. Each
// interrupt opens a level, whatever CPU mode its dispatcher moves to.
//
// A CallStack holds no memory of its own: assignment saves and restores it beside a console snapshot.
#pragma once

#include "emu/probe/functions.h"

enum {
    CALL_STACK_DEPTH = 256, // past this, the frames in the middle are forgotten
    CALL_STACK_LEVELS = 8,  // past this, the oldest interrupt is taken never to return
    CALL_STACK_PARKED = 32, // suspended coroutines and tasks that are remembered
    CALL_STACK_PARKED_DEPTH = 12,
    CALL_STACK_LISTENERS = 8,
};

typedef enum CallKind {
    CALL_PLAIN,
    CALL_TAIL,      // jumped to by the frame below, and returns for both
    CALL_BIOS,      // an SWI
    CALL_ROOT,      // the first frame of a level
    CALL_COROUTINE, // the first frame on another stack
} CallKind;

typedef struct CallFrame {
    uint64_t entered;
    uint32_t return_address;
    uint32_t sp;        // the one that it returns with
    uint32_t call_site; // the instruction that the frame below has reached
    uint32_t tag;       // the profiler's; zero whenever a frame is put on the stack
    FunctionId function;
    uint8_t kind; // a CallKind
    uint8_t level;
} CallFrame;

// Level 0 is the main program and has only `base`.
typedef struct CallLevel {
    uint64_t began;          // when the CPU left the interrupted code
    uint64_t handler_began;  // when the BIOS entered the program's handler; 0 until then
    uint32_t nested;         // cycles spent in deeper levels that have ended
    uint32_t longest_callee; // cycles of the longest call that the handler has finished
    uint16_t base;           // the index of its CALL_ROOT frame
    uint16_t pending;        // IE & IF on entry
    uint16_t acknowledged;   // the IF bits that it has cleared
    FunctionId handler;      // the function at the IRQ vector
    FunctionId callee;       // the function of `longest_callee`
} CallLevel;

// Any callback may be null. Each is called with the frame or level in question still on the stack.
typedef struct CallListener {
    void *context;
    void (*irq_enter)(void *context, uint64_t began);
    void (*irq_leave)(void *context, uint64_t time);
    // The frame of an interrupt's handler, or of a function that it called, is about to go.
    void (*left)(void *context, const CallFrame *frame, uint64_t time);
    // A GBA_JUMP_BRANCH, for those who would rather not be called on every jump.
    void (*branch)(void *context, const GbaJump *jump);
    // The function on top has been entered for the first time from this chain of calls, or with less stack
    // left than ever before. Its prologue will take SP down to `lowest`. Only a profiler's stack reports
    // this.
    void (*deepen)(void *context, const GbaJump *jump, uint32_t lowest);
} CallListener;

typedef struct ParkedStack {
    uint32_t depth;
    CallFrame frames[CALL_STACK_PARKED_DEPTH];
} ParkedStack;

typedef struct CallStack {
    uint32_t depth;               // at least 1
    uint32_t level;               // how many interrupts are open
    uint32_t last_lr, earlier_lr; // as the latest jump left it, and while that is followed, the one before
    uint32_t swi_sp;              // the caller's, and the call, of an SWI whose jump is still to come
    FunctionId swi_function;
    // Where an interrupt that was open before the stack began will return to, or 0 once it has.
    uint32_t earlier_interrupt;
    Functions *functions;
    Gba *gba;
    CallListener listeners[CALL_STACK_LISTENERS];
    uint32_t listener_count;
    uint32_t left_listeners; // a bit for each that has `left`
    uint32_t parked_count;
    CallLevel levels[CALL_STACK_LEVELS];
    CallFrame frames[CALL_STACK_DEPTH];      // outermost first, all levels in a row
    uint64_t parked_keys[CALL_STACK_PARKED]; // the return address and SP that each is waiting for
    ParkedStack parked[CALL_STACK_PARKED];
} CallStack;

// Starts with one frame, for the function at the console's PC. If that returns, its caller takes its place.
void call_stack_init(CallStack *stack, Gba *gba, Functions *functions);
// Keeps the stack up to date until gba_detach(gba, stack). Observers attached later see it after each jump.
void call_stack_attach(CallStack *stack);
void call_stack_listen(CallStack *stack, const CallListener *listener);

static inline const CallFrame *call_stack_top(const CallStack *stack) {
    return &stack->frames[stack->depth - 1];
}

// Where the outermost open interrupt will return to, or 0 in the main program.
static inline uint32_t call_stack_interrupted_at(const CallStack *stack) {
    if (stack->earlier_interrupt || !stack->level)
        return stack->earlier_interrupt;
    return stack->frames[stack->levels[1].base].return_address;
}

static inline const Function *call_stack_function(const CallStack *stack, const CallFrame *frame) {
    return &stack->functions->list[frame->function];
}

// The instruction that frame `index` has reached; `pc` is the console's.
static inline uint32_t call_stack_address(const CallStack *stack, uint32_t index, uint32_t pc) {
    return index + 1 < stack->depth ? stack->frames[index + 1].call_site : pc;
}

// The IF bits that a level serves: those it has acknowledged or, until it does, those that were pending.
static inline uint16_t call_level_sources(const CallLevel *level) {
    return level->acknowledged ? level->acknowledged : level->pending;
}

// Whom to name for an interrupt's time up to `time`: the dispatcher's callback if one took much of it.
FunctionId call_stack_level_worker(const CallStack *stack, uint32_t level, uint64_t time);
// The innermost function that has been on the stack ever since `time`.
FunctionId call_stack_holder_since(const CallStack *stack, uint64_t time);
