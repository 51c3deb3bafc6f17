// Stores a baked song's tracks, with each stretch of commands that has been stored before replaced by a call.
#pragma once

#include "engine/baked.h"
#include "engine/pack/buffer.h"

typedef struct Command {
    uint8_t bytes[SND_BAKED_LONGEST_COMMAND]; // zeros follow those that are used
    uint8_t size;
} Command;

typedef struct Commands {
    Command *items;
    size_t count;
} Commands;

// A zeroed one is empty.
typedef struct TrackStore {
    Buffer bytes;
    struct Played *played; // all that the bytes play, from their start, with calls followed
    size_t played_count;
    uint32_t *latest; // for each hash of two commands, 1 + the last place in `played` that a call can go to
} TrackStore;

// Adds an operand of `size` bytes.
void command_extend(Command *command, uint32_t operand, unsigned size);
// Adds a command that has no operand yet, and returns it.
Command *commands_add(Commands *commands, unsigned first);
// The track must end with SND_DO_END. Returns its offset in the bytes.
uint32_t track_store_add(TrackStore *store, const Commands *track);
void track_store_free(TrackStore *store);
