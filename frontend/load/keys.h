// Key scripts: which keys are held in which frames. `20:DOWN` holds a key for three frames from frame 20,
// and `26-31:A+B` holds two through frame 31. Commas or new lines part the entries, which may overlap and
// come in any order; `#` starts a comment.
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

enum { KEYS_MAX_SIZE = 16 << 20, KEYS_MAX_FRAME = 1000000000 };

typedef struct KeyChange {
    uint32_t frame;
    uint16_t held; // from this frame until the next change
} KeyChange;

// A zeroed script holds no key.
typedef struct KeyScript {
    KeyChange *changes;
    size_t count;
} KeyScript;

// For text from an option or a YAML value: errors begin with `name`.
bool keys_parse(const char *name, const char *text, KeyScript *script, Error *error);
// For a file: errors begin with its name and line.
bool keys_parse_file(const char *name, const uint8_t *data, size_t size, KeyScript *script, Error *error);
bool keys_load(const char *path, KeyScript *script, Error *error);
void keys_free(KeyScript *script);

// Takes a KeyScript, and fits GbaConfig.keys.
uint16_t keys_held(void *script, uint32_t frame);
// Says that `held` is held from `frame` on, and forgets anything later, as a rewind must.
void keys_record(KeyScript *script, uint32_t frame, uint16_t held);
// The first `frames` frames as text that parses to the same keys. The caller frees it.
char *keys_format(const KeyScript *script, uint32_t frames, char separator);
bool keys_save(const char *path, const KeyScript *script, uint32_t frames, Error *error);
