// Key scripts: which keys are held in which frames. `20:DOWN` holds a key for three frames from frame 20,
// and `26-31:A+B` holds two through frame 31. Commas or new lines part the entries, which may overlap and
// come in any order; `#` starts a comment.
//
// `wait CONDITION` and `clock game` (or `clock video`) each begin a stage, whose entries count frames from
// the latest wait. frontend/run/pilot.h turns a script that has stages into one that has none.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

// KEYINPUT's bits, with 1 for pressed.
enum {
    KEYS_A = 1 << 0,
    KEYS_B = 1 << 1,
    KEYS_SELECT = 1 << 2,
    KEYS_START = 1 << 3,
    KEYS_RIGHT = 1 << 4,
    KEYS_LEFT = 1 << 5,
    KEYS_UP = 1 << 6,
    KEYS_DOWN = 1 << 7,
    KEYS_R = 1 << 8,
    KEYS_L = 1 << 9,
    KEYS_COUNT = 10,
};

enum { KEYS_MAX_SIZE = 16 << 20, KEYS_MAX_FRAME = 1000000000, KEYS_MAX_STAGES = 1000, KEYS_TAP_FRAMES = 3 };

typedef struct KeyChange {
    uint32_t frame;
    uint16_t held; // from this frame until the next change
} KeyChange;

// A zeroed script holds no key.
typedef struct KeyScript {
    KeyChange *changes; // those before the first stage
    size_t count;
    struct KeyStage *stages;
    size_t stage_count;
} KeyScript;

typedef struct KeyStage {
    char *wait;      // null if the stage only changes the clock, and so starts along with the one before it
    bool game_clock; // it counts only frames in which the ROM reads the keys
    KeyScript keys;
} KeyStage;

// For text from an option or a YAML value: errors begin with `name`.
bool keys_parse(const char *name, const char *text, KeyScript *script, Error *error);
// For a file: errors begin with its name and line.
bool keys_parse_file(const char *name, const uint8_t *data, size_t size, KeyScript *script, Error *error);
// Reads "A+RIGHT" and nothing else.
bool keys_parse_names(const char *text, uint16_t *keys, Error *error);
bool keys_load(const char *path, KeyScript *script, Error *error);
void keys_free(KeyScript *script);

// Takes a KeyScript, and fits GbaConfig.keys.
uint16_t keys_held(void *script, uint32_t frame);
// Says that `held` is held from `frame` on, and forgets anything later, as a rewind must.
void keys_record(KeyScript *script, uint32_t frame, uint16_t held);
// Adds what `part` holds from its frame `from` on to what `script` holds from its frame `at` on.
void keys_overlay(KeyScript *script, uint32_t at, const KeyScript *part, uint32_t from);
// The first frame from `frame` on, which must not be 0, in which a key goes down; or 0 if there is none.
uint32_t keys_next_press(const KeyScript *script, uint32_t frame);
// The first `frames` frames, and all the stages, as text that parses to the same keys. The caller frees it.
char *keys_format(const KeyScript *script, uint32_t frames, char separator);
bool keys_save(const char *path, const KeyScript *script, uint32_t frames, Error *error);
