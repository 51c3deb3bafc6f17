// The program's commands. Each is defined in a NAME_command.c and has one line in COMMANDS.
#pragma once

#include "frontend/cli/options.h"

typedef struct Command {
    const char *name;
    const char *operands; // for the usage line, such as "[ROM]"
    size_t least_operands, most_operands;
    const char *summary;     // one line
    const char *description; // paragraphs, parted by "\n\n"; they are wrapped when printed
    const char *examples;    // lines, printed as they are
    const OptionGroup *groups;
    size_t settings_size; // the settings are zeroed and then filled from the groups
    ExitStatus (*run)(void *settings, const TextList *operands, Error *error);
} Command;

// In the order of the help, each defined as `const Command NAME_command`.
#define COMMANDS(X) \
    X(profile)      \
    X(check)        \
    X(compare)      \
    X(explore)      \
    X(run)          \
    X(debug)        \
    X(gdb)          \
    X(pack)         \
    X(edit)         \
    X(audition)     \
    X(help)         \
    /* end */

#define COMMAND_DECLARATION(name) extern const Command name##_command;
COMMANDS(COMMAND_DECLARATION)
#undef COMMAND_DECLARATION

// All of them, and then a null.
extern const Command *const command_list[];

// Null if there is none of this name.
const Command *command_find(const char *name, Error *error);

// The whole program. `words` is main()'s argv.
int command_main(char **words);
