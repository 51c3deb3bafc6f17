// The commands' tables, and what their files share. Only frontend/debug includes this.
#pragma once

#include "frontend/debug/shell.h"
#include "frontend/report/wording.h"

#include "emu/debug/expression.h"

typedef struct Verb Verb;

// What a command was given. `text` has no spaces around it, and may be written over.
typedef struct Call {
    Shell *shell;
    const Verb *verb;
    char *text;
    Error *error;
} Call;

struct Verb {
    const char *name; // null ends a table
    const char *alias;
    const char *usage; // empty if it takes nothing
    const char *summary;
    bool (*run)(Call *call);
    int variant; // tells apart commands that share `run`
    bool uses_files;
    const char *details; // for `help NAME`; may be null
};

typedef struct VerbGroup {
    const char *title; // null ends the list
    const Verb *verbs;
} VerbGroup;

extern const Verb motion_verbs[], breakpoint_verbs[], code_verbs[], state_verbs[], hardware_verbs[],
    video_verbs[], file_verbs[];
extern const VerbGroup verb_groups[];

// shell.c
const Verb *verb_named(const char *name, Error *error);
// shell_say() of what is written to a stream between these two calls.
FILE *shell_begin_line(Shell *shell);
void shell_end_line(Shell *shell);

// help.c
bool verb_help(Call *call);

// arguments.c
// Cuts off the first word, or gives an empty one.
char *take_word(char **text);
// Cuts `text` short at a separator, and returns what followed; null if there is none.
char *cut_at(char *text, char separator);
// The same for a whole word.
char *cut_at_word(char *text, const char *word);
bool call_fail_usage(const Call *call);
bool call_value(const Call *call, const char *text, int64_t *value);
// A value from `least` to `most`. Empty or null text leaves `number` as it is.
bool call_number(const Call *call, const char *text, uint32_t least, uint32_t most, uint32_t *number);
// "ADDRESS[, SIZE]". Without a size, it is that of the name, or else left as it is.
bool call_range(const Call *call, uint32_t most, uint32_t *address, uint32_t *size);
// Fills in a breakpoint's places and label from a function's name, FILE:LINE or an address.
bool call_place(const Call *call, char *text, Breakpoint *breakpoint);

// breakpoint_verbs.c
extern const char *const break_events[BREAK_WATCH]; // the word for each kind after BREAK_CODE
// Returns the id, or 0 on failure.
unsigned call_add_breakpoint(const Call *call, const Breakpoint *breakpoint);

// file_verbs.c
// The call's text as a file's name, which may be in quotes. Null if it is one of the run's inputs.
const char *call_output_path(const Call *call);
// Adds what has run since `from` to the trace file, if there is one.
void trace_catch_up(Shell *shell, uint64_t from);
bool trace_close(Shell *shell, Error *error);

// describe.c
// "mix+0x10", "BG0HOFS" or "palette entry 17", after `prefix`; nothing if the address has no name.
void print_address_name(FILE *out, const Shell *shell, const char *prefix, uint32_t address);
// "mix+0x10 at sound.c:12".
void print_location(FILE *out, const Location *location);
// The address, opcode and text. Returns its size.
unsigned print_instruction(FILE *out, Shell *shell, uint32_t address, uint32_t opcode, bool thumb);
void print_step(FILE *out, Shell *shell, const TraceStep *step);
// False if there is no such line.
bool say_source_line(Shell *shell, const char *file, uint32_t line, bool current);
void say_finding(Shell *shell, const char *prefix, const Finding *finding);
