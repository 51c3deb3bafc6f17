// hang: the program can no longer go on, or its own interrupts starve it. This decides when a silence has
// lasted long enough to be examined (stall.h) or a frame loop looks like a rut (rut.h), and puts the verdict
// into words.
#pragma once

#include "emu/probe/program/play.h"
#include "emu/probe/verdict/reporter.h"

typedef struct Hang {
    Reporter *reporter;
    Vitals vitals;
    Play play;
    uint64_t began;
    uint64_t examined_at; // when the present silence was last examined, if that is after it began
    uint64_t rut_examined_at;
} Hang;

void hang_init(Hang *hang, Reporter *reporter);
void hang_frame_end(Hang *hang);
void hang_finish(Hang *hang);
