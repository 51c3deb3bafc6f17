#include "frontend/window/play/save_keeper.h"

#include "base/memory.h"
#include "frontend/load/save_file.h"

#include <stdlib.h>
#include <string.h>

static void write_outgoing(void *context) {
    SaveKeeper *keeper = context;
    save_file_write(keeper->path, keeper->outgoing_origin, keeper->outgoing, &keeper->kept, &keeper->failure);
    keeper->done = true;
}

static void print_notice(SaveKeeper *keeper) {
    if (keeper->notice)
        error_print("%s", keeper->notice);
    free(keeper->notice);
    keeper->notice = NULL;
}

static void replace(Bytes *bytes, const uint8_t *data, size_t size) {
    bytes_free(bytes);
    *bytes = bytes_copy(data, size);
}

static void join(SaveKeeper *keeper) {
    thread_join(keeper->thread);
    keeper->thread = NULL;
    if (!keeper->kept)
        return;
    print_notice(keeper);
    keeper->notice = keeper->kept;
    keeper->kept = NULL;
}

static bool has_failed(const SaveKeeper *keeper) {
    return !keeper->thread && *keeper->failure.message;
}

// Data that never reached the file cannot be found there, so what is made from it keeps the older origin.
static bool builds_on_failed_write(const SaveKeeper *keeper) {
    return has_failed(keeper) && bytes_equal(keeper->origin, keeper->outgoing);
}

static void begin_write(SaveKeeper *keeper) {
    join(keeper);
    if (keeper->unwritten) {
        if (!builds_on_failed_write(keeper))
            replace(&keeper->outgoing_origin, keeper->origin.data, keeper->origin.size);
        replace(&keeper->outgoing, keeper->seen.data, keeper->seen.size);
        replace(&keeper->origin, keeper->seen.data, keeper->seen.size);
    }
    keeper->unwritten = false;
    keeper->done = false;
    keeper->waited_frames = 0;
    *keeper->failure.message = '\0';
    keeper->thread = thread_start(write_outgoing, keeper);
    if (!keeper->thread)
        write_outgoing(keeper);
}

static bool is_blank(const uint8_t *data, size_t size) {
    return !size || (data[0] == UINT8_MAX && array_is_uniform(data, size, 1));
}

// A chip whose size has only now become known has not changed by that.
static bool look(SaveKeeper *keeper, const Gba *gba) {
    size_t size;
    const uint8_t *data = gba_save_data(gba, &size);
    bool resized = size != keeper->seen.size;
    if (!size || (!resized && !memcmp(data, keeper->seen.data, size)))
        return false;
    replace(&keeper->seen, data, size);
    return !resized || !is_blank(data, size);
}

void save_keeper_settle(SaveKeeper *keeper, const Gba *gba) {
    if (keeper->unwritten)
        begin_write(keeper);
    look(keeper, gba);
    size_t size;
    const uint8_t *data = gba_save_data(gba, &size);
    replace(&keeper->origin, data, size);
}

static bool last_outcome(const SaveKeeper *keeper, Error *error) {
    return !has_failed(keeper) || error_set(error, "%s", keeper->failure.message);
}

bool save_keeper_update(SaveKeeper *keeper, const Gba *gba, Error *error) {
    if (!keeper->path)
        return true;
    bool changed = look(keeper, gba);
    keeper->unwritten |= changed;
    keeper->quiet_frames = changed ? 0 : keeper->quiet_frames + 1;
    keeper->waited_frames += keeper->unwritten || has_failed(keeper);
    if (atomic_exchange(&keeper->done, false)) {
        join(keeper);
        return last_outcome(keeper, error);
    }
    if (!keeper->thread && ((keeper->unwritten && keeper->quiet_frames >= SAVE_QUIET_FRAMES) ||
                            keeper->waited_frames >= SAVE_LONGEST_WAIT))
        begin_write(keeper);
    return true;
}

bool save_keeper_flush(SaveKeeper *keeper, Error *error) {
    join(keeper);
    if (keeper->unwritten || has_failed(keeper))
        begin_write(keeper);
    join(keeper);
    return last_outcome(keeper, error);
}

bool save_keeper_finish(SaveKeeper *keeper, Error *error) {
    bool stored = save_keeper_flush(keeper, error);
    bytes_free(&keeper->seen);
    print_notice(keeper);
    bytes_free(&keeper->origin);
    bytes_free(&keeper->outgoing);
    bytes_free(&keeper->outgoing_origin);
    free(keeper->path);
    return stored;
}
