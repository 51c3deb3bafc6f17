// The detectors of faults in the program itself, as opposed to its picture or sound. They share one observer.
#pragma once

#include "emu/probe/verdict/reporter.h"

typedef struct ProgramWatch ProgramWatch;

// Attaches itself.
ProgramWatch *program_watch_create(Reporter *reporter);
// Gives the verdicts that were still open, detaches and frees. Call it after the other detectors have
// finished.
void program_watch_finish(ProgramWatch *watch);
