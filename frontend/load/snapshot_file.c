#include "frontend/load/snapshot_file.h"

#include "base/memory.h"
#include "bios/bios.h"
#include "cpu/cpu.h"
#include "frontend/load/save_file.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static const char MAGIC[] = "gbascope snap\r\n\x1A";
static const uint32_t FIRST_BIOS_CRC = 0x6457E853; // of the built-in BIOS in 0.1.0

typedef struct Identity {
    uint32_t rom_size, rom_crc, multiboot;
    uint32_t users_bios, bios_crc;
} Identity;

// Little-endian, as the console's state is.
typedef struct SnapshotHeader {
    char magic[sizeof MAGIC - 1];
    uint32_t version;
    Identity identity;
    uint64_t time;
    uint32_t boot_lead, timer_phase;
    uint32_t state_size, save_size;
    uint32_t key_changes;
    uint32_t dirty_ram; // release 0.1.0 always wrote 0 here
} SnapshotHeader;

typedef struct StoredKeys {
    uint32_t frame, held;
} StoredKeys;

_Static_assert(sizeof(SnapshotHeader) == 72, "the header has no padding");

enum { CRC_SIZE = sizeof(uint32_t), PICTURE_SIZE = PICTURE_PIXELS * sizeof(uint16_t) };

static Identity identity_of(const Game *game) {
    Bytes rom = game->rom.image;
    return (Identity){rom.size, crc32(0, rom.data, rom.size), game->rom.multiboot, game->bios.size != 0,
                      crc32(0, game->bios.size ? game->bios.data : bios_image, GBA_BIOS_SIZE)};
}

static size_t body_size(const SnapshotHeader *header) {
    return (size_t)PICTURE_SIZE + header->state_size + header->save_size +
           header->key_changes * sizeof(StoredKeys);
}

static Bytes make_body(const SnapshotHeader *header, const Game *game, Gba *gba, const KeyScript *keys,
                       const uint16_t *picture) {
    Bytes body = bytes_allocate(body_size(header));
    uint8_t *at = memory_put(body.data, picture, PICTURE_SIZE);
    gba_snapshot(gba, at);
    at += header->state_size;
    if (header->save_size)
        at = memory_put(at, game->save.data, header->save_size);
    for (size_t i = 0; i < header->key_changes; i++)
        at = memory_put(at, &(StoredKeys){keys->changes[i].frame, keys->changes[i].held}, sizeof(StoredKeys));
    return body;
}

Bytes snapshot_encode(const Game *game, Gba *gba, const KeyScript *keys, const uint16_t *picture) {
    SnapshotHeader header = {.version = SNAPSHOT_VERSION,
                             .identity = identity_of(game),
                             .time = gba_time(gba),
                             .boot_lead = game->options.boot_lead,
                             .timer_phase = game->options.timer_phase,
                             .dirty_ram = game->options.dirty_ram,
                             .state_size = gba_snapshot_size(gba),
                             .save_size = game->save.size,
                             .key_changes = keys->count};
    memcpy(header.magic, MAGIC, sizeof header.magic);
    Bytes body = make_body(&header, game, gba, keys, picture);
    uLongf packed = compressBound(body.size);
    Bytes file = bytes_allocate(sizeof header + packed + CRC_SIZE);
    uint8_t *stream = memory_put(file.data, &header, sizeof header);
    memory_check(compress2(stream, &packed, body.data, body.size, Z_BEST_SPEED) == Z_OK ? stream : NULL);
    uint32_t crc = crc32(0, file.data, sizeof header + packed);
    memcpy(stream + packed, &crc, CRC_SIZE);
    file.size = sizeof header + packed + CRC_SIZE;
    bytes_free(&body);
    return file;
}

static bool is_whole(const uint8_t *data, size_t size) {
    uint32_t crc;
    if (size < sizeof(SnapshotHeader) + CRC_SIZE)
        return false;
    memcpy(&crc, data + size - CRC_SIZE, CRC_SIZE);
    return crc == crc32_z(0, data, size - CRC_SIZE);
}

static bool is_within_limits(const SnapshotHeader *header) {
    return header->time && header->time < gba_frame_end(KEYS_MAX_FRAME) &&
           header->boot_lead <= GAME_MAX_BOOT_LEAD && header->timer_phase <= GAME_MAX_TIMER_PHASE &&
           header->state_size <= SNAPSHOT_MAX_STATE_SIZE && header->save_size <= SAVE_FILE_MAX_SIZE &&
           header->key_changes <= SNAPSHOT_MAX_KEY_CHANGES;
}

static bool damaged(const char *name, Error *error) {
    return error_set(error, "%s: is damaged or cut short", name);
}

static bool read_header(const char *name, const uint8_t *data, size_t size, SnapshotHeader *header,
                        Error *error) {
    if (size < sizeof header->magic || memcmp(data, MAGIC, sizeof header->magic) != 0)
        return error_set(error, "%s: is not a gbascope snapshot", name);
    if (!is_whole(data, size))
        return damaged(name, error);
    memcpy(header, data, sizeof *header);
    if (header->version > SNAPSHOT_VERSION)
        return error_set(error, "%s: is from a later release (format %u; this one reads up to %d)", name,
                         header->version, SNAPSHOT_VERSION);
    return is_within_limits(header) || damaged(name, error);
}

static bool check_identity(const char *name, Identity stored, Identity ours, Error *error) {
    if (stored.rom_size != ours.rom_size || stored.rom_crc != ours.rom_crc ||
        stored.multiboot != ours.multiboot)
        return error_set(error, "%s: is of a different ROM, or another build of it", name);
    if (stored.users_bios != ours.users_bios || (ours.users_bios && stored.bios_crc != ours.bios_crc))
        return error_set(error, "%s: was taken with a different BIOS", name);
    return true;
}

static void read_keys(const uint8_t *at, size_t count, KeyScript *keys) {
    for (StoredKeys stored; count--; at += sizeof stored) {
        memcpy(&stored, at, sizeof stored);
        keys_record(keys, stored.frame, stored.held & ((1 << KEYS_COUNT) - 1));
    }
}

static void read_body(const SnapshotHeader *header, const uint8_t *body, Snapshot *snapshot) {
    const uint8_t *picture = body;
    body += PICTURE_SIZE;
    *snapshot = (Snapshot){.time = header->time,
                           .save = bytes_copy(body + header->state_size, header->save_size),
                           .boot_lead = header->boot_lead,
                           .timer_phase = header->timer_phase,
                           .dirty_ram = header->dirty_ram};
    memcpy(snapshot->picture, picture, PICTURE_SIZE);
    if (header->version == SNAPSHOT_VERSION)
        snapshot->state = bytes_copy(body, header->state_size);
    read_keys(body + header->state_size + header->save_size, header->key_changes, &snapshot->keys);
}

// The state may hold addresses in the built-in BIOS and values in its registers, so it is no use once that
// has changed. The BIOS of 0.1.0 differs from this one only in which registers it uses, and a halt in it
// keeps nothing in those. Its states therefore serve unless they were taken in the middle of a call or an
// interrupt.
static bool suits_our_bios(const Game *game, Identity stored, Bytes state) {
    GbaConfig config = game_config(game);
    Gba *gba = stored.bios_crc == FIRST_BIOS_CRC ? gba_create(&config) : NULL;
    if (!gba)
        return false;
    bool suits = state.size == gba_snapshot_size(gba);
    if (suits)
        gba_restore(gba, state.data, state.size);
    suits = suits && (gba_halted(gba) || gba_pc(gba) >= GBA_BIOS_SIZE) &&
            gba_register(gba, CPU_MODE_IRQ, CPU_SP) == BIOS_IRQ_STACK;
    gba_destroy(gba);
    return suits;
}

bool snapshot_parse(const char *name, const uint8_t *data, size_t size, const Game *game, Snapshot *snapshot,
                    Error *error) {
    *snapshot = (Snapshot){0};
    SnapshotHeader header;
    Identity ours = identity_of(game);
    if (!read_header(name, data, size, &header, error) || !check_identity(name, header.identity, ours, error))
        return false;
    Bytes body = bytes_allocate(body_size(&header));
    uLongf made = body.size;
    bool unpacked =
        uncompress(body.data, &made, data + sizeof header, size - sizeof header - CRC_SIZE) == Z_OK &&
        made == body.size;
    if (unpacked)
        read_body(&header, body.data, snapshot);
    if (header.identity.bios_crc != ours.bios_crc && !suits_our_bios(game, header.identity, snapshot->state))
        bytes_free(&snapshot->state);
    bytes_free(&body);
    return unpacked || damaged(name, error);
}

bool snapshot_load(const char *path, const Game *game, Snapshot *snapshot, Error *error) {
    Bytes file;
    bool loaded = file_read(path, SNAPSHOT_MAX_FILE_SIZE, &file, error) &&
                  snapshot_parse(path, file.data, file.size, game, snapshot, error);
    bytes_free(&file);
    return loaded;
}

void snapshot_free(Snapshot *snapshot) {
    bytes_free(&snapshot->state);
    bytes_free(&snapshot->save);
    keys_free(&snapshot->keys);
}
