// The real program in a window on a display of the test's own. Nothing here relies on how fast it runs: tests
// wait until something has come about, and fail only after minutes.
#pragma once

#include "frontend/window/view/canvas.h"
#include "testsuite/cli/subject.h"

// Starts the display and the program, whose output goes to the files "out" and "log", and waits for the
// window.
void window_open_with(const char *const *words);
#define window_open(...) window_open_with((const char *[]){GBASCOPE_PROGRAM, __VA_ARGS__, NULL})
// Presses Escape, and returns the program's status.
int window_close(void);
int window_wait_for_exit(void);
void window_signal(int number);
// Ends the display under the program.
void window_lose_display(void);

// xdotool("key", "p").
#define xdotool(...) expect_status(program_spawn("", (const char *[]){"xdotool", __VA_ARGS__, NULL}), 0)
#define press(...) xdotool("key", __VA_ARGS__)
void window_resize(int width, int height);

// Each returns the text from `part` on. What the log has been searched past is not searched again.
const char *wait_for_log(const char *part);
const char *wait_for_title(const char *part);
// Pauses, and returns the frame.
unsigned window_pause(void);
// Plays on, and pauses at that frame or later.
unsigned window_play_past(unsigned frame);

void wait_for_size(int width, int height);
// Until the area has at least this many pixels of the colour, or none.
void wait_for_colour(Area area, Colour colour, unsigned least);
void wait_for_no_colour(Area area, Colour colour);
// Until the area shows a PNG file of the console's picture, scaled to fill it.
void wait_for_picture(Area area, const char *path);
