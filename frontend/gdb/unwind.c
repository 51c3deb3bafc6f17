#include "frontend/gdb/unwind.h"

#include "bios/unwind.h"
#include "emu/probe/registers.h"
#include "frontend/gdb/calls.h"

enum { RECORD_BYTES = 64 };

static bool has_key(uint32_t value, uint32_t key) {
    return (value & BIOS_UNWIND_KEY_MASK) == key;
}

static const SavedContext *find_exception(const Debugger *debugger, uint32_t key) {
    for (unsigned level = debugger_call_stack(debugger)->level + 1; level--;) {
        const SavedContext *caller = debugger_bios_caller(debugger, level);
        const SavedContext *interrupted = level ? debugger_interrupted(debugger, level) : NULL;
        if (caller && (!key || has_key(caller->key, key)))
            return caller;
        if (interrupted && (!key || has_key(interrupted->key, key)))
            return interrupted;
    }
    return NULL;
}

static uint32_t call_key(uint32_t sp, uint32_t pc) {
    return (sp * CALLS_SP_FACTOR + pc) << CALLS_KEY_SHIFT & CALLS_KEY_MASK;
}

// A function that was jumped to is one frame with the function that jumped, as it is to GDB.
static bool was_jumped_to(const Debugger *debugger, uint32_t index) {
    CallKind kind = debugger_call_stack(debugger)->frames[index].kind;
    return kind == CALL_TAIL || (kind == CALL_PLAIN && !debugger_caller(debugger, index, &(SavedContext){0}));
}

// Without a call to go by, the innermost frame is taken for a leaf: GDB cannot step in one that has no
// record.
static void guess_caller(const Gba *gba, SavedContext *caller) {
    for (unsigned i = 0; i < DEBUGGER_PC; i++)
        caller->registers[i] = current_register(gba, i);
    caller->registers[DEBUGGER_PC] = caller->registers[DEBUGGER_LR] & ~1U;
}

// The outermost frame has no caller, but GDB ends even a backtrace that stops at main() with an error unless
// it can read the SP of one.
static bool find_caller(const Debugger *debugger, uint32_t key, unsigned wanted, SavedContext *caller) {
    const CallStack *stack = debugger_call_stack(debugger);
    uint32_t innermost = call_key(current_register(stack->gba, REGISTER_SP), gba_pc(stack->gba));
    for (uint32_t index = stack->depth, own_key = innermost; index--;) {
        if (was_jumped_to(debugger, index))
            continue;
        if (own_key == key && debugger_caller(debugger, index, caller))
            return true;
        if (own_key == key && key != innermost && !index) {
            caller->registers[REGISTER_SP] = CALLS_BASE;
            return wanted == REGISTER_SP;
        }
        own_key = call_key(stack->frames[index].sp, stack->frames[index].return_address);
    }
    guess_caller(stack->gba, caller);
    return key == innermost;
}

bool unwind_read(const Debugger *debugger, uint32_t address, uint32_t *word) {
    SavedContext caller = {0};
    const SavedContext *context = NULL;
    unsigned index = address % RECORD_BYTES / 4;
    if (address >= BIOS_UNWIND_BASE)
        context = find_exception(debugger, address >> BIOS_UNWIND_KEY_SHIFT & BIOS_UNWIND_KEY_MASK);
    else if (find_caller(debugger, address & CALLS_KEY_MASK, index, &caller))
        context = &caller;
    if (context)
        *word = unwind_shown_register(debugger, context, index);
    return context;
}

// These four take a Thumb opcode.

static bool is_return(uint16_t opcode) {
    return (opcode & 0xFF00) == 0xBD00 || (opcode & 0xFF80) == 0x4700; // pop {pc}, bx
}

static bool is_jump(uint16_t opcode) {
    return is_return(opcode) || opcode >= 0xD000 || (opcode & 0xFD87) == 0x4487; // b, swi, bl; add or mov pc
}

// A large frame is both made and released by this.
static bool adds_register_to_sp(uint16_t opcode) {
    return (opcode & 0xFF87) == 0x4485;
}

static bool releases_stack(uint16_t opcode) {
    return (opcode & 0xFF00) == 0xBC00 || (opcode & 0xFF80) == 0xB000 || // pop, add sp with a constant
           adds_register_to_sp(opcode);
}

// Whether the straight run of code from an address, in either direction, comes to such an instruction. No
// run passes the release of a large frame, which is the first thing that an epilogue does.
static bool run_reaches(Gba *gba, uint32_t address, int stride, bool (*is_wanted)(uint16_t opcode)) {
    for (unsigned i = 0; i < UNWIND_LONGEST_EPILOGUE; i++, address += stride) {
        uint16_t opcode = gba_peek(gba, address, 2);
        if (is_wanted(opcode) || is_jump(opcode) || adds_register_to_sp(opcode))
            return is_wanted(opcode);
    }
    return false;
}

static bool is_epilogue(Gba *gba, uint32_t cpsr, uint32_t pc) {
    return cpsr & CPU_THUMB && run_reaches(gba, pc, 2, is_return) &&
           run_reaches(gba, pc - 2, -2, releases_stack);
}

bool unwind_is_in_epilogue(Gba *gba) {
    return is_epilogue(gba, gba_cpsr(gba), gba_pc(gba));
}

// Code without lines has no call-frame information to be wrong, and the BIOS's is right.
static bool resumes_in_epilogue(const Debugger *debugger, const SavedContext *context) {
    Gba *gba = debugger_console(debugger);
    uint32_t pc = context->registers[DEBUGGER_PC];
    return pc >= GBA_EWRAM && is_epilogue(gba, context->cpsr, pc) &&
           symbols_line_at(debugger_symbols(debugger), gba, pc).file;
}

uint32_t unwind_shown_register(const Debugger *debugger, const SavedContext *context, unsigned index) {
    bool is_moved = index == DEBUGGER_PC && resumes_in_epilogue(debugger, context);
    return context->registers[index] + (is_moved ? CALLS_EPILOGUE_BASE : 0);
}

uint32_t unwind_real_address(uint32_t address) {
    return address >= CALLS_EPILOGUE_BASE && address < CALLS_BASE ? address - CALLS_EPILOGUE_BASE : address;
}

bool unwind_is_at_label(const Debugger *debugger) {
    const Gba *gba = debugger_console(debugger);
    const Symbol *function = symbols_at(debugger_symbols(debugger), gba, gba_pc(gba));
    return function && !function->sized &&
           (function->address == gba_pc(gba) ||
            symbols_label_at(debugger_symbols(debugger), gba, gba_pc(gba)));
}
