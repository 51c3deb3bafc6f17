// Compiles a cue's action, be it a preset or the artist's own steps, into the steps of engine/cue/layout.h.
#pragma once

#include "engine/pack/values.h"

typedef enum Preset {
    PRESET_SINGLETON,
    PRESET_GUNSHOT,
    PRESET_SAMPLER,
    PRESET_CLATTER,
    PRESET_JUKEBOX
} Preset;

// Null-terminated.
extern const char *const preset_names[];

typedef struct Script {
    Packer *packer;
    size_t pool; // the count of the cue's media
    CueStep *steps;
    size_t count;
    bool remembers;      // it picks by what earlier calls of the cue played
    bool timed;          // it plays from or to a time
    const Node **labels; // the markers that it plays from or to
    size_t label_count;
    unsigned depth;
} Script;

// The fields of each kind of step, and after the last kind null. The first has the step's name for its key.
const Field *script_step_fields(size_t index);

void script_add_preset(Script *script, Preset preset, bool shuffle, bool loop);
bool script_add_steps(Script *script, const Node *steps, Error *error);
// A custom step's or transition's tag, with the `arguments` among `options`.
bool script_read_call(Packer *packer, const Node *tag, const Node *options, CueStep *step, Error *error);
void script_free(Script *script);
