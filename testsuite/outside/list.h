// The runs to make on a folder of other people's ROMs, from the two lists beside this file.
// A list that cannot be read ends the program with status 2.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { PEER_MGBA, PEER_NBA, PEER_MESEN, PEERS };

typedef enum Rule {
    RULE_SCREEN,     // the last frame must have the listed hash
    RULE_LOG,        // every case that the ROM logs must pass
    RULE_NEEDS_IRQ,  // the pass screen also shows if no IRQ is ever taken...
    RULE_PROVES_IRQ, // ...so it counts only while these runs pass
} Rule;

typedef struct Run {
    char *name;
    char *path;
    char *keys;
    uint32_t frames;
    // For hardware tests only.
    Rule rule;
    bool peer_passes[PEERS];
    char sha256[65];
} Run;

typedef struct RunList {
    Run *runs;
    size_t count;
} RunList;

bool list_has_hardware_tests(const char *folder);

// Each adds the runs whose name contains `only`, in any case.

// The rows of hardware-tests.tsv, whose ROMs are under `folder`.
void list_add_hardware_tests(RunList *list, const char *folder, const char *only);
// Every .gba in `folder`/homebrew or, without that, in `folder`. homebrew.tsv gives the keys of those it
// names.
void list_add_homebrew(RunList *list, const char *folder, const char *only, uint32_t frames);
// Ends the program if nothing was added.
void list_require_runs(const RunList *list, const char *folder, const char *only);
void list_free(RunList *list);

// Unless `succeeded`, prints the error and exits with status 2.
void require(bool succeeded, const Error *error);
