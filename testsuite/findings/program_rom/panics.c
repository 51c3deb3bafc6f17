// Scenes that call the failure routines of other people's libraries. These stand-ins have only their names
// and arguments.
#include "testsuite/findings/program_rom/stage.h"

#define ROUTINE(name, symbol, ...)          \
    void name(__VA_ARGS__) __asm__(symbol); \
    NAMED void name(__VA_ARGS__)

typedef struct Slice {
    const char *text;
    uint32_t length;
} Slice;

typedef struct Location {
    Slice file;
    uint32_t line, column;
} Location;

INLINE void show_for_ever(uint32_t arguments) {
    for (;;) {
        sink = arguments;
        wait_for_vblank();
    }
}

ROUTINE(c_abort, "abort", void) {
    show_for_ever(0);
}

ROUTINE(newlib_assert, "__assert_func", const char *file, int line, const char *function, const char *test) {
    sink = *file + line + *function + *test;
    c_abort();
}

ROUTINE(butano_show, "_ZN3_bn6assert4showEPKcS2_S2_iRKN2bn12istring_baseE", const char *test,
        const char *file, const char *function, int line, const Slice *message) {
    show_for_ever(*test + *file + *function + line + message->length);
}

ROUTINE(butano_show_args, "_ZN3_bn6assert9show_argsIiEEvPKcS3_S3_iRKT_", const char *test, int line) {
    butano_show(test, "bn_vector.h", "at", line, &(Slice){"Invalid index: 7 and so on", 16});
    sink++;
}

ROUTINE(agb_assert, "AGBAssert", const char *file, int line, const char *test, int stops) {
    if (stops)
        show_for_ever(*file + line + *test);
}

ROUTINE(rust_panic, "_ZN4core9panicking5panic17h0123456789abcdefE", const char *text, uint32_t length,
        const Location *location) {
    show_for_ever(*text + length + location->line);
}

// A function of the game's own, whose name only sounds alarming.
NAMED static void abort_mission(void) {
    sink++;
}

void scene_fail_assertion(bool faulty) {
    if (faulty)
        newlib_assert("game.c", 42, "spawn", "count < 8");
    sink++;
}

void scene_call_abort(bool faulty) {
    if (faulty)
        c_abort();
    abort_mission();
}

void scene_fail_butano_assertion(bool faulty) {
    if (faulty)
        butano_show_args("index < size()", 311);
    sink++;
}

void scene_fail_agb_assertion(bool faulty) {
    agb_assert("malloc.c", 174, "block->magic == MAGIC", faulty);
    sink++;
}

void scene_panic_in_rust(bool faulty) {
    static const Location LOCATION = {{"src/main.rsand more", 11}, 9, 5};
    if (faulty)
        rust_panic("attempt to divide by zeroand more", 25, &LOCATION);
    sink++;
}

NAMED static void check_failed(const char *file, int line) {
    show_for_ever(*file + line);
}

NAMED static void trace_slowly(const char *file, int line) {
    for (int i = 0; i < line; i++)
        wait_for_vblank();
    sink = *file;
}

// The twin's routine has the same arguments, but returns in the end.
void scene_fail_own_assertion(bool faulty) {
    (faulty ? check_failed : trace_slowly)("level.c", 77);
    sink++;
}

// The twin's routine lets the player go on.
NAMED static void show_failure(const char *file, int line) {
    sink = (uint32_t)file;
    while (line % 2 || KEYINPUT & 1) {
        wait_for_vblank();
        sink = KEYINPUT;
    }
    BACKDROP = line;
}

void scene_fail_assertion_with_keys(bool faulty) {
    show_failure(OPAQUE(&"level.c"[0]), 78 + faulty);
    sink++;
}
