// Keeps a cartridge's save file up to date during play. It writes once the ROM has finished changing its save
// memory, on another thread, so that a slow disk does not stop the sound.
#pragma once

#include "base/file.h"
#include "base/system/thread.h"
#include "emu/gba.h"

#include <stdatomic.h>

enum {
    SAVE_QUIET_FRAMES = 30,  // without a change, before a write
    SAVE_LONGEST_WAIT = 600, // for a ROM that never stops changing it
};

// All zero keeps no file.
typedef struct SaveKeeper {
    char *path;
    Bytes seen;
    Bytes origin; // what the file holds, unless writing it would lose progress: see save_file.h
    char *notice; // where such progress was kept; the caller shows it, frees it and clears this
    bool unwritten;
    unsigned quiet_frames, waited_frames;

    Thread *thread; // until it is joined, it alone touches the rest
    atomic_bool done;
    Bytes outgoing, outgoing_origin;
    char *kept;
    Error failure;
} SaveKeeper;

// Takes the console's save memory as it is now for nothing new. So going back in time leaves the file alone
// until the ROM next saves. What was still to be written is written first.
void save_keeper_settle(SaveKeeper *keeper, const Gba *gba);
// Call it after the console has run, and about once a frame. False if a write has failed; it is tried again.
bool save_keeper_update(SaveKeeper *keeper, const Gba *gba, Error *error);
// Writes what is left, and waits for that.
bool save_keeper_flush(SaveKeeper *keeper, Error *error);
// The same, prints any notice, and frees.
bool save_keeper_finish(SaveKeeper *keeper, Error *error);
