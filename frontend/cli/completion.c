// Completion scripts for bash, zsh and fish. An operand or an option's value is completed as a path, unless
// it is known to be something else.
#include "frontend/cli/help.h"

#include "base/memory.h"

#include <string.h>

typedef void (*OptionPrinter)(FILE *out, const Command *command, const Option *option);

static void print_options(FILE *out, const Command *command, OptionPrinter print) {
    for (const OptionGroup *group = command->groups; group->title; group++)
        for (const Option *option = group->options; option->name; option++)
            print(out, command, option);
}

static void print_command_names(FILE *out) {
    for (const Command *const *command = command_list; *command; command++)
        fprintf(out, "%s%s", command == command_list ? "" : " ", (*command)->name);
}

static bool takes_path(const Option *option) {
    return option->kind == OPTION_INPUT || option->kind == OPTION_OUTPUT ||
           (option->argument && (!strcmp(option->argument, "FILE") || !strcmp(option->argument, "FOLDER")));
}

// The text between single quotes, with a backslash before each of `special`.
static void print_quoted(FILE *out, const char *text, const char *special) {
    for (; *text; text++)
        *text == '\'' ? fputs("'\\''", out) : fprintf(out, "%s%c", strchr(special, *text) ? "\\" : "", *text);
}

static void print_bash_name(FILE *out, const Command *command, const Option *option) {
    (void)command;
    fprintf(out, " --%s", option->name);
}

static void print_bash_pathless(FILE *out, const Command *command, const Option *option) {
    if (!option->argument || takes_path(option))
        return;
    print_bash_name(out, command, option);
    if (option->letter)
        fprintf(out, " -%c", option->letter);
}

static void print_bash(FILE *out) {
    fputs("_gbascope() {\n    local options pathless commands='", out);
    print_command_names(out);
    fputs("'\n    case ${COMP_WORDS[1]} in\n", out);
    for (const Command *const *command = command_list; *command; command++) {
        fprintf(out, "    %s)\n        options='--help", (*command)->name);
        print_options(out, *command, print_bash_name);
        fputs("'\n        pathless='", out);
        print_options(out, *command, print_bash_pathless);
        fputs(" ' ;;\n", out);
    }
    fputs("    esac\n"
          "    if ((COMP_CWORD == 1)); then\n"
          "        options=\"$commands --help --version\"\n"
          "    elif [[ $pathless == *\" $3 \"* ]]; then\n"
          "        options=\n"
          "    elif [[ $2 != -* && ${COMP_WORDS[1]} == help ]]; then\n"
          "        options=$commands\n"
          "    elif [[ $2 != -* ]]; then\n"
          "        compopt -o default\n"
          "        options=\n"
          "    fi\n"
          "    mapfile -t COMPREPLY < <(compgen -W \"$options\" -- \"$2\")\n"
          "}\ncomplete -F _gbascope gbascope\n",
          out);
}

static void print_zsh_option(FILE *out, const Command *command, const Option *option) {
    (void)command;
    fputs(option->kind == OPTION_LIST ? " \\\n        '*'" : " \\\n        ", out);
    const char *equals = option->argument ? "=" : "";
    if (option->letter)
        fprintf(out, "{-%c%s,--%s%s}'[", option->letter, option->argument ? "+" : "", option->name, equals);
    else
        fprintf(out, "'--%s%s[", option->name, equals);
    print_quoted(out, option->help, "[]:\\");
    fputc(']', out);
    if (option->argument)
        fprintf(out, ":%s:%s", option->argument, takes_path(option) ? "_files" : " ");
    fputc('\'', out);
}

static void print_zsh(FILE *out) {
    fputs("#compdef gbascope\n\nlocal -a subcommands=(\n", out);
    for (const Command *const *command = command_list; *command; command++) {
        fprintf(out, "    '%s:", (*command)->name);
        print_quoted(out, (*command)->summary, "");
        fputs("'\n", out);
    }
    fputs(")\nif ((CURRENT == 2)); then\n    _describe command subcommands\n    return\nfi\n"
          "shift words\n((CURRENT--))\ncase $words[1] in\n",
          out);
    for (const Command *const *command = command_list; *command; command++) {
        fprintf(out, "%s)\n    _arguments '--help[List the options]' '%s'", (*command)->name,
                *command == &help_command ? ":command:{_describe command subcommands}" : "*:file:_files");
        print_options(out, *command, print_zsh_option);
        fputs(" ;;\n", out);
    }
    fputs("esac\n", out);
}

static void print_fish_description(FILE *out, const char *text) {
    fputs(" -d '", out);
    print_quoted(out, text, "\\");
    fputs("'\n", out);
}

static void print_fish_option(FILE *out, const Command *command, const Option *option) {
    fprintf(out, "complete -c gbascope -n '__fish_seen_subcommand_from %s' -l %s", command->name,
            option->name);
    if (option->letter)
        fprintf(out, " -s %c", option->letter);
    fputs(takes_path(option) ? " -r" : option->argument ? " -x" : "", out);
    print_fish_description(out, option->help);
}

static void print_fish(FILE *out) {
    fputs("complete -c gbascope -n '__fish_seen_subcommand_from help' -f -a '", out);
    print_command_names(out);
    fputs("'\n", out);
    for (const Command *const *command = command_list; *command; command++) {
        fprintf(out, "complete -c gbascope -n __fish_use_subcommand -f -a %s", (*command)->name);
        print_fish_description(out, (*command)->summary);
        print_options(out, *command, print_fish_option);
    }
}

bool help_print_completion(FILE *out, const char *shell, Error *error) {
    static const char *const shells[] = {"bash", "zsh", "fish", NULL};
    static void (*const printers[])(FILE *) = {print_bash, print_zsh, print_fish};
    for (size_t i = 0; i < COUNT_OF(printers); i++) {
        if (!strcmp(shell, shells[i])) {
            printers[i](out);
            return true;
        }
    }
    error_format(error, "there is no completion for '%.80s'", shell);
    return error_suggest(error, shell, shells);
}
