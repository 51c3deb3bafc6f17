// Snapshots as files. Besides the machine's state, one holds how the run got there: the save data at power-on
// and every key since. So a recording or --watch goes on from a snapshot, and a release that cannot use the
// state as it is still reaches the same moment by replay.
//
// The file is a SnapshotHeader (see the source), a zlib stream of the picture, state, save data and key
// changes, and a CRC-32 of all that.
#pragma once

#include "frontend/load/game.h"
#include "frontend/load/picture.h"

enum {
    // Goes up whenever the layout or meaning of gba_snapshot()'s bytes changes, as
    // testsuite/window/format_test.c explains. The container stays the same.
    SNAPSHOT_VERSION = 1,
    SNAPSHOT_MAX_STATE_SIZE = 16 << 20,
    SNAPSHOT_MAX_KEY_CHANGES = 4 << 20,
    SNAPSHOT_MAX_FILE_SIZE = 64 << 20,
};

typedef struct Snapshot {
    uint64_t time;
    uint16_t picture[PICTURE_PIXELS];
    Bytes state; // for gba_restore(); empty if it is an earlier release's
    Bytes save;
    KeyScript keys;
    uint32_t boot_lead, timer_phase, dirty_ram;
} Snapshot;

// Of a console that was started from `game` and given `keys`. The caller frees it.
Bytes snapshot_encode(const Game *game, Gba *gba, const KeyScript *keys, const uint16_t *picture);
// Fails on damage, a later release's file, and another ROM's or BIOS's. `name` is for errors.
bool snapshot_parse(const char *name, const uint8_t *data, size_t size, const Game *game, Snapshot *snapshot,
                    Error *error);
bool snapshot_load(const char *path, const Game *game, Snapshot *snapshot, Error *error);
void snapshot_free(Snapshot *snapshot);
