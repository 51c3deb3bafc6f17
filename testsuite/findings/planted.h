// Runs the planted ROM under all probes, and checks what they find.
// Check gives each test its own process, so nothing handed out here needs freeing.
#pragma once

#include "base/file.h"
#include "emu/probe/session.h"
#include "testsuite/findings/rom/plant.h"
#include "testsuite/support/test.h"

enum { PLANTED_FRAMES = 40, ANY = -1 };

// A console that draws and mixes nothing, on the ROM PATH.gba with its settings replaced. They are found by
// the magic word that they begin with.
Gba *planted_console(const char *path, const void *settings, size_t size, GbaConfig config);
// Those of PATH.elf, or none.
Symbols *planted_symbols(const char *path, bool bare);
// Ends the session and its console.
const Result *planted_finish(Session *session, Gba *gba);

typedef struct Trial {
    Plant plant;
    uint32_t frames; // 0 for PLANTED_FRAMES
    uint32_t skip;
    uint64_t attach_at; // when the probes are attached
    bool bare;          // without symbols
    const char *mixer;  // named, rather than found
    uint16_t *picture;  // if not null, receives PLANT_FRAME's
    uint32_t
        *breaks; // if not null, counts the jumps in what the FIFOs are fed, once they have had time to start
    FindingHook *hook;
    void *hook_context;
} Trial;

// Runs on the fast loop and on the plain stepper, and fails the test unless their findings are the same.
const Result *planted_run(Trial trial);
#define PLANTED(...) planted_run((Trial){.plant = {__VA_ARGS__}})

// A finding to look for. `line` and `count` may be ANY, and the texts null.
typedef struct Expected {
    FindingKind kind;
    FindingSeverity severity;
    uint32_t frame;
    int line;
    int count;
    const char *culprit;
    const char *words; // part of the message
} Expected;

// Each of these lists all findings if it fails.
const Finding *expect_finding(const Result *result, Expected expected);
const Finding *expect_only(const Result *result, Expected expected);
// No kind but those in `kinds`, one bit each.
void expect_kinds(const Result *result, unsigned kinds);
void expect_nothing(const Result *result);
