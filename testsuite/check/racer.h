// The builds of roms/racer.c, and the keys that take it through a race.
#pragma once

#include "testsuite/cli/subject.h"

#define RACER(variant) (GUEST_DIR "/racer" variant ".elf")

#define RACE_SCRIPT "wait title_update,10:START,wait scene == 2,10:A,wait race_update,clock game,0-300:RIGHT"
// These are right for the plain build alone.
#define RACE_KEYS "20:START,40:A,60-200:RIGHT"

static const char *const loading_variants[] = {RACER(""), RACER("_loads_30"), RACER("_loads_200")};

static inline json_int_t measured_frames_of(json_t *report) {
    return integer_at(report, "frames") - integer_at(report, "skip");
}
