#include "emu/probe/program/panic.h"

#include "base/memory.h"
#include "base/text.h"
#include "emu/probe/program/culprit.h"
#include "emu/probe/program/freeze.h"
#include "emu/probe/program/outlook.h"

#include <stdio.h>
#include <string.h>

enum { ARGUMENT_REGISTERS = 4, TEXT_SIZE = 150, LAST_LINE = 99999 };

// A routine that never returns. Its arguments are spelled with one letter each: f the file, l the line, e the
// expression that failed, m a message, b a Butano string with the message, s a flag that is 0 for a mere
// warning, and - anything else. R stands for all the arguments of a Rust routine.
typedef struct Routine {
    const char *name;      // a pattern for the readable name
    const char *signature; // a pattern for the raw name, to tell overloads apart; null for any
    const char *arguments;
} Routine;

static const Routine ROUTINES[] = {
    // newlib and the other C libraries, which libtonc and libgba programs use, and the C++ runtime.
    {"__assert_func", NULL, "fl-e"},
    {"__assert", NULL, "fle"},
    {"__assert_fail", NULL, "efl"},
    {"__sassert", NULL, "flem"},
    {"abort", NULL, ""},
    {"__stack_chk_fail", NULL, ""},
    {"__chk_fail", NULL, ""},
    {"__cxa_pure_virtual", NULL, ""},
    {"std::terminate", NULL, ""},
    {"std::__glibcxx_assert_fail", NULL, "fl-e"},
    // Butano. Link-time optimisation may leave only one of the later two.
    {"_bn::assert::show", "*showEPKci*", "fl"},
    {"_bn::assert::show", "*istring_base*", "ef-lb"},
    {"_bn::assert::show", "*_iS*", "ef-lm"},
    {"_bn::assert::show", NULL, "ef-l"},
    {"_bn::assert::*_show_impl", NULL, "ef-lb"},
    {"bn::hw::show::error", NULL, ""},
    // Nintendo's debugging library as the decompilation projects have it, and their versions for emulators.
    {"AGBAssert", NULL, "fles"},
    {"AgbAssert", NULL, "fles"},
    {"MgbaAssert", NULL, "fles"},
    {"NoCashGBAAssert", NULL, "fles"},
    // Rust, with agb or any other panic handler.
    {"core::panicking::*", NULL, "R"},
    {"core::*::unwrap_failed", NULL, "R"},
    {"core::option::expect_failed", NULL, "R"},
    {"*rust_begin_unwind", NULL, "R"},
};

// These only pass a failure on, so their callers are to blame.
static const char *const MESSENGERS[] = {"_bn::assert::*",    "core::*_fail*",  "alloc::*_error",
                                         "alloc::*_overflow", "std::__throw_*", "__cxa_*",
                                         "__cxxabiv1::*"};

typedef struct Failure {
    char file[TEXT_SIZE], expression[TEXT_SIZE], message[TEXT_SIZE];
    uint32_t line;
    bool only_warns;
} Failure;

static bool fits(const char *pattern, const char *name) {
    return text_fits(pattern, name, strlen(name));
}

static const Routine *routine_of(const Function *function) {
    for (const Routine *routine = ROUTINES; function->symbol && routine < ROUTINES + COUNT_OF(ROUTINES);
         routine++)
        if (fits(routine->name, function->name) &&
            (!routine->signature || fits(routine->signature, function->symbol->raw_name)))
            return routine;
    return NULL;
}

// Copies up to `length` characters, or up to a zero byte. It gives false, and no text, unless they are text.
static bool read_text(const Gba *gba, uint32_t address, size_t length, char text[TEXT_SIZE]) {
    size_t available = 0, count = 0;
    const uint8_t *bytes = address >= GBA_EWRAM ? gba_memory(gba, address, &available) : NULL;
    for (; count < MIN(MIN(length, available), TEXT_SIZE - 1) && bytes[count]; count++) {
        uint8_t byte = bytes[count];
        if (byte < ' ' && byte != '\n' && byte != '\t') {
            count = 0;
            break;
        }
        text[count] = (char)(byte < ' ' ? ' ' : byte > '~' ? '?' : byte);
    }
    text[count] = '\0';
    return count;
}

// A pointer and a length, as Rust's and Butano's strings begin.
static bool read_slice(Gba *gba, uint32_t address, char text[TEXT_SIZE]) {
    return read_text(gba, gba_peek(gba, address, 4), gba_peek(gba, address + 4, 4), text);
}

static uint32_t argument(Gba *gba, unsigned index) {
    const uint32_t *registers = gba_registers(gba);
    return index < ARGUMENT_REGISTERS
               ? registers[index]
               : gba_peek(gba, registers[REGISTER_SP] + 4 * (index - ARGUMENT_REGISTERS), 4);
}

// Rust has no stable layout, so its Location is known by the name of a source file. The message is either a
// string in the first two registers, or the first piece of a format.
static void read_rust_arguments(Gba *gba, Failure *failure) {
    char text[TEXT_SIZE];
    for (unsigned i = 0; i <= ARGUMENT_REGISTERS && !*failure->file; i++) {
        if (read_slice(gba, argument(gba, i), text) && text_ends_with(text, ".rs")) {
            memcpy(failure->file, text, sizeof text);
            failure->line = gba_peek(gba, argument(gba, i) + 8, 4);
        }
    }
    if (argument(gba, 1) >= GBA_EWRAM ||
        !read_text(gba, argument(gba, 0), argument(gba, 1), failure->message))
        read_slice(gba, gba_peek(gba, argument(gba, 0), 4), failure->message);
}

static void read_argument(Gba *gba, char letter, uint32_t value, Failure *failure) {
    if (letter == 'f' || letter == 'e' || letter == 'm')
        read_text(gba, value, SIZE_MAX,
                  letter == 'f'   ? failure->file
                  : letter == 'e' ? failure->expression
                                  : failure->message);
    else if (letter == 'b')
        read_slice(gba, value, failure->message);
    else if (letter == 'l')
        failure->line = value;
    else if (letter == 's')
        failure->only_warns = !value;
    else if (letter == 'R')
        read_rust_arguments(gba, failure);
}

static Failure read_arguments(Gba *gba, const char *letters) {
    Failure failure = {0};
    for (unsigned i = 0; letters[i]; i++)
        read_argument(gba, letters[i], argument(gba, i), &failure);
    return failure;
}

// A copy that the optimiser has specialised may have lost or reordered its arguments.
static Failure read_failure(Gba *gba, const Function *function, const Routine *routine) {
    const char *raw_name = function->symbol->raw_name;
    bool specialised = strstr(raw_name, ".constprop") || strstr(raw_name, ".isra");
    return read_arguments(gba, specialised ? "" : routine->arguments);
}

static bool is_messenger(const char *name) {
    for (size_t i = 0; i < COUNT_OF(MESSENGERS); i++)
        if (fits(MESSENGERS[i], name))
            return true;
    return false;
}

// Leaves the routine and its messengers out of the stack, so that it begins at the assertion's own line.
static void blame_caller(const Reporter *reporter, Blame *blame) {
    const CallStack *stack = reporter->stack;
    uint32_t depth = MAX(stack->depth - 1, 1);
    while (depth > 1 && is_messenger(reporter_name(reporter, stack->frames[depth - 1].function)))
        depth--;
    blame_below(reporter, blame, depth);
}

static void describe(char *text, size_t size, const Failure *failure) {
    size_t length = 0;
    *text = '\0';
    if (*failure->file)
        length += snprintf(text, size, " at %s:%u", failure->file, failure->line);
    if (*failure->expression)
        length += snprintf(text + length, size - length, ": \"%s\" is false", failure->expression);
    if (*failure->message)
        snprintf(text + length, size - length, ": %s", failure->message);
}

static bool is_place_in_source(const Failure *failure) {
    static const char *const ENDINGS[] = {".c", ".cc", ".cpp", ".h", ".hpp", ".rs"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (text_ends_with(failure->file, ENDINGS[i]))
            return failure->line && failure->line <= LAST_LINE;
    return false;
}

static bool looks_like_failure(Gba *gba, Failure *failure) {
    static const char *const USUAL_ARGUMENTS[] = {"fl", "ef-l", "efl", "R"};
    for (size_t i = 0; i < COUNT_OF(USUAL_ARGUMENTS); i++) {
        *failure = read_arguments(gba, USUAL_ARGUMENTS[i]);
        if (is_place_in_source(failure))
            return true;
    }
    return false;
}

static void note_call(PanicCall *call, const Reporter *reporter, uint64_t time, const Failure *failure) {
    call->time = time;
    call->frame = reporter->stack->depth - 1;
    call->routine = reporter_running(reporter);
    blame_caller(reporter, &call->blame);
    describe(call->details, sizeof call->details, failure);
}

static void report(Reporter *reporter, const PanicCall *call) {
    if (!freeze_find(reporter->findings))
        reporter_add(reporter, lasting_occurrence(reporter, FINDING_PANIC, call->time, &call->blame),
                     "%s called %s%s", blame_name(reporter, &call->blame),
                     reporter_name(reporter, call->routine), call->details);
}

static bool has_suspect(const Panic *panic) {
    return panic->suspect.frame &&
           call_is_open(panic->reporter->stack, panic->suspect.frame, panic->suspect.time);
}

void panic_check_entry(Panic *panic, const GbaJump *jump) {
    Reporter *reporter = panic->reporter;
    const Function *function = call_stack_function(reporter->stack, call_stack_top(reporter->stack));
    const Routine *routine = routine_of(function);
    Failure failure;
    if (routine) {
        PanicCall call;
        failure = read_failure(reporter->gba, function, routine);
        note_call(&call, reporter, jump->time, &failure);
        if (!failure.only_warns)
            report(reporter, &call);
    } else if (jump->to >= GBA_BIOS_SIZE && !has_suspect(panic) &&
               looks_like_failure(reporter->gba, &failure)) {
        note_call(&panic->suspect, reporter, jump->time, &failure);
    }
}

void panic_settle(Panic *panic, uint64_t time) {
    PanicCall *call = &panic->suspect;
    if (!has_suspect(panic) || call->time >= time)
        return;
    if (outlook_stays_in_call(panic->reporter, panic->vitals, call->frame, call->time))
        report(panic->reporter, call);
    call->frame = 0;
}
