// The command line that the runner and the benchmark share: options, then or among them a fixed number of
// other words.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Options {
    const char **words;
    const char *only;
    const char *png_folder; // null for no pictures
    const char *program;    // null for the default
    const char *core;       // a libretro core to time too, or null
    const char *input;      // a key script for every ROM, or null
    uint32_t frames;
    uint32_t repeats;
    bool plain;
    bool verbose;
} Options;

// Prints `usage` and exits on --help or a mistake. An option that `usage` does not name is a mistake.
Options read_command_line(char **argv, size_t words, const char *usage);
