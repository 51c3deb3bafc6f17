// The one path from keyboards and controllers to the console's keys and the window's actions. An input is
// known by its name: a key's, such as "X" or "Right Shift", or "pad:a", "pad:dpup" or "pad:leftx-".
#pragma once

#include "base/document.h"

// Each action's constant, its name in a controls file, its line in the help, and its default inputs.
// The console's keys come first, in KEYINPUT's order.
#define ACTIONS(X)                                                                            \
    X(ACTION_A, "a", "A", "X", "pad:b")                                                       \
    X(ACTION_B, "b", "B", "Z", "pad:a")                                                       \
    X(ACTION_SELECT, "select", "Select", "Right Shift", "pad:back")                           \
    X(ACTION_START, "start", "Start", "Return", "pad:start")                                  \
    X(ACTION_RIGHT, "right", "Right", "Right", "pad:dpright", "pad:leftx+")                   \
    X(ACTION_LEFT, "left", "Left", "Left", "pad:dpleft", "pad:leftx-")                        \
    X(ACTION_UP, "up", "Up", "Up", "pad:dpup", "pad:lefty-")                                  \
    X(ACTION_DOWN, "down", "Down", "Down", "pad:dpdown", "pad:lefty+")                        \
    X(ACTION_R, "r", "R", "S", "pad:rightshoulder")                                           \
    X(ACTION_L, "l", "L", "A", "pad:leftshoulder")                                            \
    X(ACTION_CYCLES, "cycles", "Cycles per frame", "1")                                       \
    X(ACTION_RASTER, "raster", "Raster map", "2")                                             \
    X(ACTION_FINDINGS, "findings", "Findings", "3")                                           \
    X(ACTION_AUDIO, "audio", "Audio sync", "4")                                               \
    X(ACTION_OVERLAYS, "overlays", "All four, or none", "0")                                  \
    X(ACTION_EVIDENCE, "evidence", "Last glitch: diff, shown, meant", "5")                    \
    X(ACTION_HELP, "help", "This help", "F1")                                                 \
    X(ACTION_FULL_SCREEN, "full_screen", "Full screen", "F11")                                \
    X(ACTION_QUIT, "quit", "Quit", "Escape")                                                  \
    X(ACTION_PAUSE, "pause", "Pause", "P", "Space")                                           \
    X(ACTION_STEP_FRAME, "step_frame", "Step a frame", "N")                                   \
    X(ACTION_STEP_LINE, "step_line", "Step a scanline", "M")                                  \
    X(ACTION_REWIND, "rewind", "Rewind (hold)", "Backspace", "pad:lefttrigger+")              \
    X(ACTION_FAST_FORWARD, "fast_forward", "Fast-forward (hold)", "Tab", "pad:righttrigger+") \
    X(ACTION_PAUSE_ON_FINDING, "pause_on_finding", "Pause on findings", "B")                  \
    X(ACTION_RESET, "reset", "Reset", "F3")                                                   \
    X(ACTION_SAVE_SNAPSHOT, "save_snapshot", "Save snapshot", "F5")                           \
    X(ACTION_NEXT_SLOT, "next_slot", "Next snapshot slot", "F6")                              \
    X(ACTION_LOAD_SNAPSHOT, "load_snapshot", "Load snapshot", "F7")                           \
    X(ACTION_RECORD, "record", "Write input so far", "F9")                                    \
    X(ACTION_SCREENSHOT, "screenshot", "Screenshot", "F12")

#define ACTION_CONSTANT(constant, ...) constant,
typedef enum Action { ACTIONS(ACTION_CONSTANT) ACTION_COUNT } Action;
#undef ACTION_CONSTANT

enum { INPUT_NAME_SIZE = 32, CONTROLS_PER_ACTION = 8, CONTROLS_DEVICES = 32 };

typedef struct Binding {
    char input[INPUT_NAME_SIZE]; // empty if this place is free
    uint32_t holders;            // a bit for each device that holds it down
} Binding;

typedef struct Controls {
    Binding bindings[ACTION_COUNT][CONTROLS_PER_ACTION];
    uint16_t tapped; // the console's keys that have gone down since it last asked
} Controls;

// Puts the name that an input's events have in `known`. False if there is no such input.
typedef bool InputLookup(const char *name, char known[INPUT_NAME_SIZE]);

void controls_init(Controls *controls);
// Gives each action in the map its listed inputs instead, and takes those from the actions that had them.
bool controls_configure(Controls *controls, const Node *map, InputLookup *lookup, Error *error);

// `device` is below CONTROLS_DEVICES. Returns the input's action, or ACTION_COUNT.
Action controls_set(Controls *controls, unsigned device, const char *input, bool down);
// For a device that is unplugged.
void controls_release(Controls *controls, unsigned device);
bool controls_held(const Controls *controls, Action action);
// The console's keys for one frame. A tap counts however short it was, and opposite directions cancel.
uint16_t controls_take_keys(Controls *controls);

// The input to name in a help text, or "-".
const char *controls_first_input(const Controls *controls, Action action);

// A set of actions, with a bit for each.
static inline uint64_t action_range(Action first, Action last) {
    return (UINT64_C(2) << last) - (UINT64_C(1) << first);
}

const char *action_description(Action action);
// Whether holding its key down does it again and again.
bool action_repeats(Action action);
