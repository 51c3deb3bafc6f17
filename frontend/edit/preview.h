// The emulated console on which the editor plays. It runs the ROM that `gbascope pack --rom` writes, and only
// when the page asks for more sound, so the page's audio clock is the only one.
#pragma once

#include "frontend/edit/workspace.h"
#include "frontend/player/remote.h"

// All zero has no console yet.
typedef struct Preview {
    Gba *gba;
    Bytes rom;
    const Bank *bank;      // in the ROM
    uint32_t bank_version; // the workspace's, when it was started
    uint32_t excused;      // later versions that need not be heard until it falls silent
    uint32_t callbacks_read, drops_read;
} Preview;

void preview_close(Preview *preview);
// Says that the latest change to the bank has been sent to the console as a command, as a fader's is, or
// cannot be heard. So the console need not start again, which would interrupt what is playing.
void preview_excuse_change(Preview *preview);
// Obeys the request's commands and runs its frames. Returns their sound, and what the engine is then doing.
json_t *preview_play(Preview *preview, const Workspace *workspace, const json_t *request, Error *error);
