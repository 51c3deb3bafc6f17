// The state of `gbascope run` in a window, shared by the files that make it up.
#pragma once

#include "base/file_watch.h"
#include "frontend/gdb/server.h"
#include "frontend/window/play/playback.h"
#include "frontend/window/stage.h"
#include "frontend/window/window.h"

typedef struct Watching {
    FileWatch files;
    bool impatient; // it has waited once for the ELF file to match
    bool replaying;
    double began;
    FrameRecords before;   // under the last build that got to the position
    uint32_t before_frame; // which was then in this frame
} Watching;

// What stands in the picture's place: the game, or the evidence for its last glitch.
typedef enum PictureView { VIEW_GAME, VIEW_DIFFERENCE, VIEW_SHOWN, VIEW_MEANT, VIEW_COUNT } PictureView;

typedef struct Play {
    WindowOptions options;
    const CaptureOptions *capture_options;
    Capture capture;
    Stage stage;
    Playback *playback;
    GdbServer *gdb; // may be null
    Watching watching;
    unsigned panels;
    PictureView view;
    uint16_t difference[GBA_PIXELS];
    unsigned slot;
    bool playing;      // the user's wish, which outlasts a rewind or a replay
    bool rewind_asked; // a tap of the key counts, however short
    bool crash_told;
} Play;

// play.c

// Call it after anything that may give the playback a new console.
void play_console_changed(Play *play);
// Whether GDB has the console, so that the window must not move it.
bool play_is_debugged(const Play *play);
const char *play_name(const Play *play);
// Tells the user where it went, and how to replay it.
bool play_write_tape(Play *play, const char *path, Error *error);

// actions.c

void play_act(Play *play, Action action);
void play_drop(Play *play, const char *path);

// watching.c

void watching_start(Play *play);
void watching_update(Play *play);
