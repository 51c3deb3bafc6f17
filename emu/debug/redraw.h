// Pixel history for the debugger: runs the past again, to find what made the picture that is on the screen.
#pragma once

#include "emu/debug/debugger.h"
#include "emu/probe/video/history.h"

// Each pixel as the beam last drew it. Naming the writers takes a replay of all of history, so that is done
// only `with_writers`. Returns null if `is_interrupted`, which may be null, says so first. The console ends
// up where it was. The caller frees the result with drawn_frame_destroy().
DrawnFrame *debugger_redraw(Debugger *debugger, bool with_writers, bool (*is_interrupted)(void));
