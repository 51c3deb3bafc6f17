// The findings about sound. docs/findings.md states their rules, and each has a file in this folder.
#pragma once

#include "emu/probe/verdict/reporter.h"

typedef struct Audio Audio;

// Attaches itself; do that after whatever keeps the reporter up to date.
Audio *audio_create(Reporter *reporter);
// Gives the verdicts that were still open, detaches and frees.
void audio_finish(Audio *audio);
