#include "testsuite/outside/options.h"

#include "base/memory.h"
#include "frontend/cli/options.h"
#include "frontend/load/keys.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_FRAMES = 1800, DEFAULT_REPEATS = 3 };

static const Option known[] = {
    OPTION("only", "TEXT", OPTION_TEXT, Options, only, ""),
    OPTION("png", "DIR", OPTION_TEXT, Options, png_folder, ""),
    OPTION("program", "FILE", OPTION_TEXT, Options, program, ""),
    OPTION("core", "FILE", OPTION_TEXT, Options, core, ""),
    OPTION("input", "FILE", OPTION_TEXT, Options, input, ""),
    OPTION("frames", "N", OPTION_NUMBER, Options, frames, "", .min = 2, .max = KEYS_MAX_FRAME),
    OPTION("repeats", "N", OPTION_NUMBER, Options, repeats, "", .min = 1, .max = KEYS_MAX_FRAME),
    OPTION("plain", NULL, OPTION_FLAG, Options, plain, ""),
    OPTION("verbose", NULL, OPTION_FLAG, Options, verbose, ""),
};

Options read_command_line(char **argv, size_t words, const char *usage) {
    Option documented[COUNT_OF(known) + 1] = {0}, *next = documented;
    for (const Option *option = known; option < known + COUNT_OF(known); option++) {
        char *spelled = text_format("--%s", option->name);
        if (strstr(usage, spelled))
            *next++ = *option;
        free(spelled);
    }
    Options options = {.only = "", .frames = DEFAULT_FRAMES, .repeats = DEFAULT_REPEATS};
    static Arguments arguments;
    bool valid = options_parse((const OptionGroup[]){{"", documented, 0}, {0}}, argv, &options, &arguments,
                               &(Error){""});
    if (arguments.help || !valid || arguments.operands.count != words) {
        fputs(usage, arguments.help ? stdout : stderr);
        exit(arguments.help ? STATUS_FINE : STATUS_BAD_INPUT);
    }
    options.words = arguments.operands.items;
    return options;
}
