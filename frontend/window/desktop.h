// What the window needs of the desktop: a place to show pictures, input, and a sound device. sdl/ provides
// it, and is the only code that sees SDL.
#pragma once

#include "frontend/window/host/controls.h"
#include "frontend/window/host/sound_link.h"
#include "frontend/window/view/canvas.h"

typedef enum DesktopEventKind {
    DESKTOP_QUIT,
    DESKTOP_INPUT,     // `device`, `input`, `down` and `repeated`
    DESKTOP_UNPLUGGED, // `device`
    DESKTOP_DROP,      // `path`, which the receiver frees
} DesktopEventKind;

typedef struct DesktopEvent {
    DesktopEventKind kind;
    unsigned device; // the keyboard is 0
    char input[INPUT_NAME_SIZE];
    bool down, repeated;
    char *path;
} DesktopEvent;

typedef struct DesktopSize {
    int width, height; // in units
    int unit;          // in pixels
} DesktopSize;

typedef struct Desktop Desktop;

// Null on failure. A missing sound device is no failure.
Desktop *desktop_open(int width, int height, Error *error);
void desktop_close(Desktop *desktop);

InputLookup desktop_find_input;
// False when no event is waiting.
bool desktop_poll(Desktop *desktop, DesktopEvent *event);

DesktopSize desktop_size(const Desktop *desktop);
// As far as the display allows. A maximised or full-screen window stays as it is.
void desktop_resize(Desktop *desktop, int width, int height);
void desktop_toggle_full_screen(Desktop *desktop);
void desktop_set_title(Desktop *desktop, const char *title);
// Shows a console's picture, unless it is null, in an area given in pixels, and the canvas's layers over it.
void desktop_show(Desktop *desktop, const uint16_t *picture, Area area, const Canvas *canvas);

// Null without a sound device. It lasts until the next desktop_poll(), which replaces a device that is lost.
SoundLink *desktop_sound(const Desktop *desktop);
