#include "testsuite/outside/options.h"

#include "base/text.h"
#include "frontend/load/keys.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_FRAMES = 1800, DEFAULT_REPEATS = 3 };

static bool parse_count(const char *text, uint32_t least, uint32_t *count) {
    uint64_t number;
    if (!text_to_number(text, KEYS_MAX_FRAME, &number) || number < least)
        return false;
    *count = number;
    return true;
}

static bool apply(Options *options, int letter) {
    switch (letter) {
    case 'o':
        options->only = optarg;
        return true;
    case 'g':
        options->png_folder = optarg;
        return true;
    case 'x':
        options->program = optarg;
        return true;
    case 'c':
        options->core = optarg;
        return true;
    case 'i':
        options->input = optarg;
        return true;
    case 'f':
        return parse_count(optarg, 2, &options->frames);
    case 'r':
        return parse_count(optarg, 1, &options->repeats);
    case 'p':
        return options->plain = true;
    case 'v':
        return options->verbose = true;
    default:
        return false;
    }
}

static bool is_documented(const char *usage, const char *name) {
    char *spelled = text_format("--%s", name);
    bool found = strstr(usage, spelled);
    free(spelled);
    return found;
}

Options options_parse(int argc, char **argv, int words, const char *usage) {
    static const struct option known[] = {{"only", required_argument, NULL, 'o'},
                                          {"png", required_argument, NULL, 'g'},
                                          {"program", required_argument, NULL, 'x'},
                                          {"core", required_argument, NULL, 'c'},
                                          {"input", required_argument, NULL, 'i'},
                                          {"frames", required_argument, NULL, 'f'},
                                          {"repeats", required_argument, NULL, 'r'},
                                          {"plain", no_argument, NULL, 'p'},
                                          {"verbose", no_argument, NULL, 'v'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    Options options = {.only = "", .frames = DEFAULT_FRAMES, .repeats = DEFAULT_REPEATS};
    bool valid = true;
    for (int letter, index = 0; valid && (letter = getopt_long(argc, argv, "", known, &index)) != -1;) {
        if (letter == 'h') {
            fputs(usage, stdout);
            exit(0);
        }
        valid = apply(&options, letter) && is_documented(usage, known[index].name);
    }
    if (!valid || argc - optind != words) {
        fputs(usage, stderr);
        exit(2);
    }
    options.words = argv + optind;
    return options;
}
