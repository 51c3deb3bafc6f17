// Once a panic or a hang has stopped the program, what goes wrong with the sound is a consequence of that,
// and is blamed on the same culprit.
#pragma once

#include "emu/probe/findings.h"

// The panic or hang, or null if there has been none.
const Finding *freeze_find(const Findings *findings);
// Call it once all findings are in.
void freeze_take_blame(Findings *findings);
