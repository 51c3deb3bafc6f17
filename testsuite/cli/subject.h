// The ROM built from roms/subject.c, and the keys that make it misbehave.
#pragma once

#include "testsuite/support/program.h"
#include "testsuite/support/test.h"

#define SPIKE "A"
#define OVERRUN "B"
#define CRASH "SELECT"
#define FATAL "START"
#define PASS "RIGHT"
#define FAIL "LEFT"
#define CHANGE "UP"
#define LAG "DOWN"
#define SAVE "R"
#define LUCK "L"

static const char subject[] = GUEST_DIR "/subject.elf";
static const char subject_image[] = GUEST_DIR "/subject.gba";
static const char subject_with_slow_mixer[] = GUEST_DIR "/subject_slow.elf";

// Writes budget.yml: the subject for 30 frames, less the first 5, and then these lines of its one scenario.
__attribute__((format(printf, 1, 2))) static inline void write_budget(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *lines = kept(text_format_list(format, arguments));
    va_end(arguments);
    char *text = kept_format("rom: game.elf\nscenarios:\n- name: main\n  frames: 30\n  skip: 5\n%s", lines);
    folder_copy(subject, "game.elf");
    folder_write_text("budget.yml", text);
}
