#include "testsuite/outside/peer.h"

#include "base/memory.h"
#include "frontend/load/keys.h"
#include "frontend/load/picture.h"

// The library's structures depend on its build flags, so these come first.
#include <mgba/flags.h>

#include <mgba/core/blip_buf.h>
#include <mgba/core/core.h>
#include <mgba/core/log.h>

enum { MAX_PAIRS = 2048 };

struct Peer {
    struct mCore *core;
    struct mLogger logger;
    KeyScript keys;
    uint32_t frame;
    color_t picture[PICTURE_PIXELS];
    int16_t sound[2 * MAX_PAIRS];
};

static void ignore_log(struct mLogger *logger, int category, enum mLogLevel level, const char *format,
                       va_list arguments) {
    (void)logger, (void)category, (void)level, (void)format, (void)arguments;
}

Peer *peer_start(const Run *run) {
    Peer *peer = memory_allocate(1, sizeof *peer);
    Error error;
    require(!*run->keys || keys_parse(run->name, run->keys, &peer->keys, &error), &error);
    peer->logger.log = ignore_log;
    mLogSetDefaultLogger(&peer->logger);
    struct mCore *core = peer->core = memory_check(mCoreCreate(mPLATFORM_GBA));
    error_format(&error, "%s: libmgba cannot load it", run->path);
    require(core->init(core) && mCoreLoadFile(core, run->path), &error);
    mCoreInitConfig(core, NULL);
    core->setVideoBuffer(core, peer->picture, GBA_WIDTH);
    core->setAudioBufferSize(core, MAX_PAIRS);
    for (int side = 0; side < 2; side++)
        blip_set_rates(core->getAudioChannel(core, side), GBA_CYCLES_PER_SECOND, GBA_SAMPLE_RATE);
    core->reset(core);
    return peer;
}

const int16_t *peer_run_frame(Peer *peer, size_t *pairs) {
    struct mCore *core = peer->core;
    core->setKeys(core, keys_held(&peer->keys, peer->frame++));
    core->runFrame(core);
    for (int side = 0; side < 2; side++)
        *pairs = blip_read_samples(core->getAudioChannel(core, side), peer->sound + side, MAX_PAIRS, true);
    return peer->sound;
}

void peer_copy_picture(const Peer *peer, uint16_t *pixels) {
    for (unsigned pixel = 0; pixel < PICTURE_PIXELS; pixel++) {
        color_t colour = peer->picture[pixel];
        pixels[pixel] = (colour >> 3 & 31) | (colour >> 11 & 31) << 5 | (colour >> 19 & 31) << 10;
    }
}

void peer_stop(Peer *peer) {
    mCoreConfigDeinit(&peer->core->config);
    peer->core->deinit(peer->core);
    mLogSetDefaultLogger(NULL);
    keys_free(&peer->keys);
    free(peer);
}
