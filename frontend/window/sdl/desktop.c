#include "frontend/window/desktop.h"

#include "base/memory.h"
#include "base/system/library.h"
#include "emu/gba.h"
#include "frontend/window/host/pacer.h"
#include "frontend/window/sdl/input.h"

#include <stdlib.h>
#include <string.h>

enum { WANTED_RATE = 48000, WANTED_BLOCK = 512, PAIR_SIZE = 4, DISPLAY_ROWS_PER_UNIT = 1000 };

static const double REOPEN_SECONDS = 1;

struct Desktop {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *picture;
    SDL_Texture *layers;
    SDL_AudioDeviceID speaker;
    SoundLink *sound;
    double reopen_at; // when to try for a sound device again; 0 unless one has been lost
    Input input;
};

static void fill_block(void *context, uint8_t *block, int size) {
    const Desktop *desktop = context;
    sound_link_pull(desktop->sound, (int16_t *)block, size / PAIR_SIZE, host_time());
}

static bool open_speaker(Desktop *desktop) {
    SDL_AudioSpec got = {0};
    SDL_AudioSpec wanted = {.freq = WANTED_RATE,
                            .format = AUDIO_S16SYS,
                            .channels = 2,
                            .samples = WANTED_BLOCK,
                            .callback = fill_block,
                            .userdata = desktop};
    int changes = SDL_AUDIO_ALLOW_FREQUENCY_CHANGE | SDL_AUDIO_ALLOW_SAMPLES_CHANGE;
    if (!SDL_InitSubSystem(SDL_INIT_AUDIO))
        desktop->speaker = SDL_OpenAudioDevice(NULL, false, &wanted, &got, changes);
    if (!desktop->speaker)
        return false;
    desktop->sound = sound_link_create(got.freq);
    SDL_PauseAudioDevice(desktop->speaker, false);
    return true;
}

// The whole subsystem is ended, so that the next device may come from a sound server that has restarted.
static void close_speaker(Desktop *desktop) {
    if (desktop->speaker) {
        SDL_CloseAudioDevice(desktop->speaker);
        sound_link_destroy(desktop->sound);
    }
    desktop->speaker = 0;
    desktop->sound = NULL;
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

// SDL stops a device that has been unplugged or has failed, and never starts it again.
static void watch_speaker(Desktop *desktop) {
    if (desktop->speaker && SDL_GetAudioDeviceStatus(desktop->speaker) == SDL_AUDIO_STOPPED) {
        error_print("warning: the sound device was lost; playing on while waiting for one");
    } else if (!desktop->reopen_at || host_time() < desktop->reopen_at) {
        return;
    } else if (open_speaker(desktop)) {
        error_print("The sound is back");
        desktop->reopen_at = 0;
        return;
    }
    close_speaker(desktop);
    desktop->reopen_at = host_time() + REOPEN_SECONDS;
}

// Without a display SDL falls back on drivers that show nothing.
static bool start_video(Error *error) {
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (SDL_Init(SDL_INIT_VIDEO))
        return error_set(error, "cannot open a window: %s", SDL_GetError());
    const char *driver = SDL_GetCurrentVideoDriver();
    if (!getenv("SDL_VIDEODRIVER") && (!strcmp(driver, "offscreen") || !strcmp(driver, "dummy")))
        return error_set(error, "cannot open a window: there is no display");
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    library_keep_loaded("xinput1_4.dll"); // Wine 8's has a thread that crashes if SDL_Quit() unloads it
    SDL_StopTextInput();
    return true;
}

// In SDL's window coordinates, which on some desktops are coarser than pixels.
static int points_per_unit(int display) {
    SDL_DisplayMode mode;
    return SDL_GetDesktopDisplayMode(display, &mode) ? 1 : SDL_max(1, mode.h / DISPLAY_ROWS_PER_UNIT);
}

static SDL_Point fitted_size(int display, int width, int height) {
    SDL_Point size = {width * points_per_unit(display), height * points_per_unit(display)};
    SDL_Rect room;
    if (!SDL_GetDisplayUsableBounds(display, &room))
        size = (SDL_Point){SDL_min(size.x, room.w), SDL_min(size.y, room.h)};
    return size;
}

static SDL_Texture *make_texture(const Desktop *desktop, int width, int height) {
    return SDL_CreateTexture(desktop->renderer, SDL_PIXELFORMAT_XRGB8888, SDL_TEXTUREACCESS_STREAMING, width,
                             height);
}

// The pacer keeps time, so the renderer must not wait for the display.
static bool open_window(Desktop *desktop, int width, int height, Error *error) {
    SDL_Point size = fitted_size(0, width, height);
    desktop->window = SDL_CreateWindow("gbascope", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.x,
                                       size.y, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (desktop->window) {
        SDL_SetWindowMinimumSize(desktop->window, GBA_WIDTH, GBA_HEIGHT);
        desktop->renderer = SDL_CreateRenderer(desktop->window, -1, 0);
    }
    if (desktop->renderer)
        desktop->picture = make_texture(desktop, GBA_WIDTH, GBA_HEIGHT);
    return desktop->picture || error_set(error, "cannot open a window: %s", SDL_GetError());
}

Desktop *desktop_open(int width, int height, Error *error) {
    Desktop *desktop = memory_allocate(1, sizeof *desktop);
    if (!start_video(error) || !open_window(desktop, width, height, error)) {
        desktop_close(desktop);
        return NULL;
    }
    if (!open_speaker(desktop))
        error_print("warning: playing without sound: %s", SDL_GetError());
    return desktop;
}

void desktop_close(Desktop *desktop) {
    close_speaker(desktop);
    if (desktop->renderer)
        SDL_DestroyRenderer(desktop->renderer);
    SDL_Quit();
    free(desktop);
}

DesktopSize desktop_size(const Desktop *desktop) {
    int width = 1, height = 1, points = 1;
    SDL_GetRendererOutputSize(desktop->renderer, &width, &height);
    SDL_GetWindowSize(desktop->window, &points, NULL);
    int density = SDL_max(1, (width + points / 2) / SDL_max(1, points));
    int unit = density * points_per_unit(SDL_GetWindowDisplayIndex(desktop->window));
    return (DesktopSize){SDL_max(1, width / unit), SDL_max(1, height / unit), unit};
}

bool desktop_poll(Desktop *desktop, DesktopEvent *event) {
    watch_speaker(desktop);
    return input_poll(&desktop->input, event);
}

void desktop_resize(Desktop *desktop, int width, int height) {
    if (SDL_GetWindowFlags(desktop->window) & (SDL_WINDOW_MAXIMIZED | SDL_WINDOW_FULLSCREEN))
        return;
    int display = SDL_GetWindowDisplayIndex(desktop->window), x, y;
    SDL_Point size = fitted_size(display, width, height);
    SDL_Rect room;
    SDL_GetWindowPosition(desktop->window, &x, &y);
    if (!SDL_GetDisplayUsableBounds(display, &room) &&
        (x + size.x > room.x + room.w || y + size.y > room.y + room.h))
        SDL_SetWindowPosition(desktop->window, SDL_min(x, room.x + room.w - size.x),
                              SDL_min(y, room.y + room.h - size.y));
    SDL_SetWindowSize(desktop->window, size.x, size.y);
}

void desktop_toggle_full_screen(Desktop *desktop) {
    bool full = SDL_GetWindowFlags(desktop->window) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(desktop->window, full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

void desktop_set_title(Desktop *desktop, const char *title) {
    if (strcmp(title, SDL_GetWindowTitle(desktop->window)) != 0)
        SDL_SetWindowTitle(desktop->window, title);
}

// Each channel's top bits are repeated below it, so that white is white.
static void show_picture(Desktop *desktop, const uint16_t *picture, Area area) {
    void *pixels;
    int pitch;
    if (SDL_LockTexture(desktop->picture, NULL, &pixels, &pitch))
        return;
    for (int y = 0; y < GBA_HEIGHT; y++) {
        uint32_t *row = (uint32_t *)((uint8_t *)pixels + y * pitch);
        for (int x = 0; x < GBA_WIDTH; x++) {
            uint32_t pixel = picture[y * GBA_WIDTH + x];
            uint32_t colour = (pixel & 0x1F) << 19 | (pixel & 0x3E0) << 6 | (pixel & 0x7C00) >> 7;
            row[x] = colour | (colour >> 5 & 0x070707);
        }
    }
    SDL_UnlockTexture(desktop->picture);
    SDL_RenderCopy(desktop->renderer, desktop->picture, NULL,
                   &(SDL_Rect){area.x, area.y, area.width, area.height});
}

static void show_layers(Desktop *desktop, const Canvas *canvas) {
    int unit = canvas->unit, width = 0, height = 0;
    if (desktop->layers)
        SDL_QueryTexture(desktop->layers, NULL, NULL, &width, &height);
    if (width != canvas->width * unit || height != canvas->height * unit) {
        SDL_DestroyTexture(desktop->layers);
        width = canvas->width * unit;
        desktop->layers = make_texture(desktop, width, canvas->height * unit);
    }
    SDL_Rect parts[CANVAS_LAYERS];
    for (int i = 0; i < canvas->layer_count; i++) {
        Area area = canvas->layers[i];
        parts[i] = (SDL_Rect){area.x * unit, area.y * unit, area.width * unit, area.height * unit};
        SDL_UpdateTexture(desktop->layers, &parts[i],
                          canvas->pixels + (size_t)parts[i].y * width + parts[i].x,
                          width * (int)sizeof *canvas->pixels);
    }
    for (int i = 0; i < canvas->layer_count; i++)
        SDL_RenderCopy(desktop->renderer, desktop->layers, &parts[i], &parts[i]);
}

void desktop_show(Desktop *desktop, const uint16_t *picture, Area area, const Canvas *canvas) {
    SDL_SetRenderDrawColor(desktop->renderer, COLOUR_BACKGROUND >> 16, COLOUR_BACKGROUND >> 8 & 0xFF,
                           COLOUR_BACKGROUND & 0xFF, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(desktop->renderer);
    if (picture)
        show_picture(desktop, picture, area);
    if (canvas->layer_count)
        show_layers(desktop, canvas);
    SDL_RenderPresent(desktop->renderer);
}

SoundLink *desktop_sound(const Desktop *desktop) {
    return desktop->sound;
}
