// What every windowed command shares: the desktop, its controls, the pace, notices and the help. A frame is:
//
//     while (stage_poll(stage, &event))
//         ...
//     stage_play(stage, sound, pairs);
//     Canvas *canvas = stage_begin(stage);
//     if (canvas) {
//         ...
//         stage_show(stage, picture, room);
//     }
//     stage_wait(stage);
#pragma once

#include "frontend/window/desktop.h"
#include "frontend/window/host/pacer.h"

enum { STAGE_WIDTH = 720, STAGE_HEIGHT = 480, NOTICE_SIZE = 1200 };

typedef struct StageEvent {
    Action action; // one that has just been asked for, or ACTION_COUNT
    DesktopEvent desktop;
} StageEvent;

typedef struct Stage {
    Desktop *desktop;
    Controls controls;
    Pacer pacer;
    Canvas canvas;
    bool quit, help, resting;
    uint64_t offered; // the actions that the help lists
    unsigned unshown; // frames in a row that were not drawn
    bool still;       // set by the user of the stage when little is changing
    char notice[NOTICE_SIZE];
    Colour notice_colour;
    double notice_until;
} Stage;

// `controls` names a controls file; if it is null, the user's own is read if there is one.
bool stage_open(Stage *stage, const char *controls, int width, int height, Error *error);
void stage_close(Stage *stage);

// Deals with quitting, the help and full screen itself. The receiver frees a dropped file's path.
bool stage_poll(Stage *stage, StageEvent *event);
// This frame's sound. Null, or much less than a frame, is silence.
void stage_play(Stage *stage, const int16_t *samples, size_t pairs);
// Says that the next stage_play() will be late on purpose. The pace starts afresh there.
void stage_rest(Stage *stage);
// Null if this frame is better not drawn, because the host is behind or little is changing.
Canvas *stage_begin(Stage *stage);
// Shows the picture, if there is one, at the largest whole scale that fits `room`, and the canvas over it.
void stage_show(Stage *stage, const uint16_t *picture, Area room);
// Where stage_show() puts the picture, in pixels.
Area stage_picture_area(Area room, int unit);
// Sleeps until the next frame is due.
void stage_wait(Stage *stage);

// Each shows a line for a few seconds, and prints it on standard error.
void stage_say(Stage *stage, const char *format, ...) __attribute__((format(printf, 2, 3)));
void stage_complain(Stage *stage, const Error *error);
// Shows which key brings up the help.
void stage_hint(Stage *stage);
// "NAME - gbascope", with the state in brackets unless it is empty.
void stage_set_title(Stage *stage, const char *name, const char *state);
