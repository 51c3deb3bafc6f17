// The evidence for a sound finding: what the speakers played around its worst occurrence.
#pragma once

#include "emu/probe/findings.h"
#include "emu/probe/record/replay.h"

typedef enum ClipChoice { CLIPS_OF_NONE, CLIPS_OF_ERRORS, CLIPS_OF_ALL } ClipChoice;

// Gives the chosen sound findings their clips, by replaying a run that ended at `end`.
void clips_cut(Findings *findings, ClipChoice choice, Replayer *replayer, uint64_t end);
