// Driving a console that runs a ROM from pack_rom(). Call these between frames.
#pragma once

#include "emu/gba.h"
#include "engine/cue/remote.h"

// The control block, live in the console's memory. Null until the ROM has booted, which takes a few frames,
// and if its bank has no cues, events or states.
const CueRemote *remote_view(const Gba *gba);
// It takes effect in the next frame. False if the ROM has not booted, or has too many commands to catch up
// on.
bool remote_send(Gba *gba, CueRemoteCommand command);
