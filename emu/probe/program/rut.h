// A rut is a loop that leads nowhere, though it waits for every frame or reads the keys, such as
// `while (!ready) VBlankIntrWait();`.
//
// A one-screen demo goes round such a loop too, so a rut is a hang only with a sign that the program was
// meant to go on: it used to read the keys and has stopped, or the loop has a way out that it never takes.
// The proof is that of any stall, that nothing comes of it on a replay whichever keys are pressed.
#pragma once

#include "emu/probe/program/play.h"
#include "emu/probe/program/stall.h"

// Gives STALL_DEAF, STALL_WAIT or STALL_NONE.
Stall rut_examine(Reporter *reporter, const Vitals *vitals, const Play *play);
