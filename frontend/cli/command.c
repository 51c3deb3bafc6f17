#include "frontend/cli/command.h"

#include "base/file.h"
#include "base/memory.h"
#include "frontend/cli/help.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define COMMAND_ADDRESS(name) &name##_command,
#define COMMAND_NAME(name) #name,
const Command *const command_list[] = {COMMANDS(COMMAND_ADDRESS) NULL};
static const char *const command_names[] = {COMMANDS(COMMAND_NAME) NULL};

const Command *command_find(const char *name, Error *error) {
    for (const Command *const *command = command_list; *command; command++)
        if (!strcmp((*command)->name, name))
            return *command;
    error_format(error, "%s '%.200s'", file_exists(name) ? "a command must come before" : "unknown command",
                 name);
    error_suggest(error, name, command_names);
    return NULL;
}

static bool check_operands(const Command *command, const TextList *operands, Error *error) {
    if (operands->count < command->least_operands)
        return error_set(error, "usage: gbascope %s %s [OPTION]...", command->name, command->operands);
    if (operands->count > command->most_operands && strstr(command->operands, "..."))
        return error_set(error, "%s takes up to %zu files, and %zu were given", command->name,
                         command->most_operands, operands->count);
    return operands->count <= command->most_operands ||
           error_set(error, "unexpected '%.200s'; usage: gbascope %s %s [OPTION]...",
                     operands->items[command->most_operands], command->name, command->operands);
}

static ExitStatus run_parsed(const Command *command, void *settings, const Arguments *arguments,
                             Error *error) {
    if (arguments->help) {
        help_print_command(stdout, command);
        return STATUS_FINE;
    }
    if (!check_operands(command, &arguments->operands, error) ||
        !options_check_outputs(command->groups, settings, &arguments->operands, error))
        return STATUS_BAD_INPUT;
    return command->run(settings, &arguments->operands, error);
}

static ExitStatus run_words(const Command *command, char **words, Error *error) {
    void *settings = memory_allocate(1, command->settings_size);
    Arguments arguments;
    ExitStatus status = options_parse(command->groups, words, settings, &arguments, error)
                            ? run_parsed(command, settings, &arguments, error)
                            : STATUS_BAD_INPUT;
    options_free(command->groups, settings, &arguments);
    free(settings);
    return status;
}

static ExitStatus dispatch(char **words, Error *error) {
    if (!words[0]) {
        help_print_program(stderr);
        return STATUS_BAD_INPUT;
    }
    if (!strcmp(words[0], "--version") || !strcmp(words[0], "-V")) {
        puts("gbascope " GBASCOPE_VERSION);
        return STATUS_FINE;
    }
    bool help = !strcmp(words[0], "--help") || !strcmp(words[0], "-h");
    const Command *command = help ? &help_command : command_find(words[0], error);
    return command ? run_words(command, words, error) : STATUS_BAD_INPUT;
}

// jansson would otherwise leave out of a report whatever it had no memory for.
static void *allocate_for_json(size_t size) {
    return memory_check(malloc(size));
}

int command_main(char **words) {
    json_set_alloc_funcs(allocate_for_json, free);
    Error error = {""};
    ExitStatus status = dispatch(words[0] ? words + 1 : words, &error);
    if ((fflush(stdout) || ferror(stdout)) && !*error.message) {
        error_print("standard output: cannot write: %s", strerror(errno));
        status = status == STATUS_FINE ? STATUS_BAD_INPUT : status; // a failed check stays one
    }
    if (status == STATUS_BAD_INPUT && *error.message)
        error_print("%s", error.message);
    return (int)status;
}
