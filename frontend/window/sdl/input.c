#include "frontend/window/sdl/input.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

#define PAD_PREFIX "pad:"

// A stick must come back some way before it lets go, so that it does not chatter at the threshold.
enum { TILT_PRESSES = 16000, TILT_RELEASES = 12000, FIRST_NON_ASCII = 0x80 };

static bool name_input(char name[INPUT_NAME_SIZE], const char *prefix, const char *part, const char *suffix) {
    snprintf(name, INPUT_NAME_SIZE, "%s%s%s", prefix, part ? part : "", suffix);
    return part && *part;
}

static bool name_button(char name[INPUT_NAME_SIZE], SDL_GameControllerButton button) {
    return name_input(name, PAD_PREFIX, SDL_GameControllerGetStringForButton(button), "");
}

static bool name_axis(char name[INPUT_NAME_SIZE], SDL_GameControllerAxis axis, int tilt) {
    return name_input(name, PAD_PREFIX, SDL_GameControllerGetStringForAxis(axis), tilt < 0 ? "-" : "+");
}

bool desktop_find_input(const char *name, char known[INPUT_NAME_SIZE]) {
    if (strncasecmp(name, PAD_PREFIX, strlen(PAD_PREFIX)) != 0) {
        SDL_Keycode key = SDL_GetKeyFromName(name);
        return (key < FIRST_NON_ASCII || key & SDLK_SCANCODE_MASK) &&
               name_input(known, "", SDL_GetKeyName(key), "");
    }
    for (int axis = 0; axis < 2 * SDL_CONTROLLER_AXIS_MAX; axis++)
        if (name_axis(known, axis / 2, axis % 2 ? 1 : -1) && !strcasecmp(known, name))
            return true;
    return name_button(known, SDL_GameControllerGetButtonFromString(name + strlen(PAD_PREFIX)));
}

// On a layout without Latin letters, keys go by their places on a US keyboard.
static bool translate_key(const SDL_KeyboardEvent *key, DesktopEvent *event) {
    *event =
        (DesktopEvent){.kind = DESKTOP_INPUT, .down = key->state == SDL_PRESSED, .repeated = key->repeat};
    SDL_Keycode code = key->keysym.sym;
    const char *name = code < FIRST_NON_ASCII || code & SDLK_SCANCODE_MASK
                           ? SDL_GetKeyName(code)
                           : SDL_GetScancodeName(key->keysym.scancode);
    bool desktops_own = event->down && key->keysym.mod & (KMOD_LALT | KMOD_GUI) && code == SDLK_TAB;
    return !desktops_own && name_input(event->input, "", name, "");
}

// 0 if there is none. Null finds a free place.
static unsigned device_of(const Input *input, const SDL_GameController *controller) {
    for (unsigned device = 1; device < CONTROLS_DEVICES; device++)
        if (input->pads[device].controller == controller)
            return device;
    return 0;
}

static bool begin_pad_event(const Input *input, SDL_JoystickID id, DesktopEventKind kind,
                            DesktopEvent *event) {
    const SDL_GameController *controller = SDL_GameControllerFromInstanceID(id);
    *event = (DesktopEvent){.kind = kind, .device = controller ? device_of(input, controller) : 0};
    return event->device;
}

static void plug(Input *input, int index) {
    unsigned device = device_of(input, NULL);
    if (device && !SDL_GameControllerFromInstanceID(SDL_JoystickGetDeviceInstanceID(index)))
        input->pads[device] = (Pad){.controller = SDL_GameControllerOpen(index)};
}

static bool unplug(Input *input, SDL_JoystickID id, DesktopEvent *event) {
    if (!begin_pad_event(input, id, DESKTOP_UNPLUGGED, event))
        return false;
    SDL_GameControllerClose(input->pads[event->device].controller);
    input->pads[event->device].controller = NULL;
    return true;
}

static bool translate_button(const Input *input, const SDL_ControllerButtonEvent *button,
                             DesktopEvent *event) {
    if (!begin_pad_event(input, button->which, DESKTOP_INPUT, event))
        return false;
    event->down = button->state == SDL_PRESSED;
    return name_button(event->input, button->button);
}

static bool translate_axis(Input *input, const SDL_ControllerAxisEvent *motion, DesktopEvent *event) {
    if (!begin_pad_event(input, motion->which, DESKTOP_INPUT, event) ||
        motion->axis >= SDL_CONTROLLER_AXIS_MAX)
        return false;
    int8_t *tilt = &input->pads[event->device].tilts[motion->axis], before = *tilt;
    if (before * motion->value <= TILT_RELEASES)
        *tilt = (int8_t)((motion->value > TILT_PRESSES) - (motion->value < -TILT_PRESSES));
    if (*tilt == before)
        return false;
    input->next = *event;
    input->next.down = true;
    input->has_next = before && *tilt && name_axis(input->next.input, motion->axis, *tilt);
    event->down = !before;
    return name_axis(event->input, motion->axis, before ? before : *tilt);
}

static bool translate(Input *input, const SDL_Event *from, DesktopEvent *event) {
    switch (from->type) {
    case SDL_QUIT:
        *event = (DesktopEvent){.kind = DESKTOP_QUIT};
        return true;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        return translate_key(&from->key, event);
    case SDL_CONTROLLERDEVICEADDED:
        plug(input, from->cdevice.which);
        return false;
    case SDL_CONTROLLERDEVICEREMOVED:
        return unplug(input, from->cdevice.which, event);
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        return translate_button(input, &from->cbutton, event);
    case SDL_CONTROLLERAXISMOTION:
        return translate_axis(input, &from->caxis, event);
    case SDL_DROPFILE:
        *event = (DesktopEvent){.kind = DESKTOP_DROP, .path = text_copy(from->drop.file)};
        SDL_free(from->drop.file);
        return true;
    default:
        return false;
    }
}

bool input_poll(Input *input, DesktopEvent *event) {
    if (input->has_next) {
        input->has_next = false;
        *event = input->next;
        return true;
    }
    for (SDL_Event from; SDL_PollEvent(&from);)
        if (translate(input, &from, event))
            return true;
    return false;
}
