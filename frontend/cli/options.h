// Command-line options as tables. One table both fills a settings struct and is its own help.
#pragma once

#include "base/error.h"
#include "base/output.h"
#include "base/text.h"

#include <stddef.h>

typedef enum OptionKind {
    OPTION_FLAG,   // bool
    OPTION_TEXT,   // const char *
    OPTION_INPUT,  // const char *: a file that is read, which no output may replace
    OPTION_OUTPUT, // const char *: a file that is written, or "-"; tried before the command runs
    OPTION_FORCE,  // no field: a flag that lifts the rule of base/output.h
    OPTION_LIST,   // TextList; the only kind that may be given twice
    OPTION_NUMBER, // uint32_t from `min` to `max`
} OptionKind;

typedef struct Option {
    const char *name;     // without dashes; null ends a table
    const char *argument; // its name in the help, such as "FILE"; null for a flag
    size_t offset;        // of its field in the group's struct
    const char *help;
    OptionKind kind;
    OutputKind output; // what an OPTION_OUTPUT writes
    char letter;       // its short form, or 0
    uint32_t min, max;
    size_t given; // where 0 differs from no number: the offset of a later bool in the struct, which is set
} Option;

// Rows of a table. After `help` may come `.letter`, `.min`, `.max` and `.given`.
#define OPTION(name_, argument_, kind_, Struct, field, ...)                                     \
    {                                                                                           \
        .name = name_, .argument = argument_, .kind = kind_, .offset = offsetof(Struct, field), \
        .help = __VA_ARGS__                                                                     \
    }

#define OUTPUT_OPTION(name_, argument_, output_, Struct, field, ...) \
    OPTION(name_, argument_, OPTION_OUTPUT, Struct, field, __VA_ARGS__, .output = output_)
// Every command that writes files has this row in one of its tables.
#define OPTION_FORCE_ROW                                                              \
    {                                                                                 \
        .name = "force", .kind = OPTION_FORCE,                                        \
        .help = "Let an output replace a file of another kind, though never an input" \
    }

typedef struct OptionGroup {
    const char *title; // null ends a list of groups
    const Option *options;
    size_t offset; // of the group's struct in the command's settings
} OptionGroup;

typedef struct Arguments {
    TextList operands;
    bool help; // -h or --help was given, and the rest was not read
} Arguments;

// Options may come before, between or after operands. `words` starts with the command and ends with a null.
bool options_parse(const OptionGroup *groups, char **words, void *settings, Arguments *arguments,
                   Error *error);
// Fails if an output cannot be written, is named twice, is an input or operand, or would replace a file of
// another kind.
bool options_check_outputs(const OptionGroup *groups, void *settings, const TextList *operands, Error *error);
// Whether its field in the group's struct is other than zero.
bool option_is_given(const Option *option, const void *group);
void options_free(const OptionGroup *groups, void *settings, Arguments *arguments);
