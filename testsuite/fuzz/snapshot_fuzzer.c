// Snapshots. An input is a snapshot file, whose CRC is then put right; or a byte for fuzz_watch(), a byte
// that chooses a ROM, and changes to that ROM's state. Changes pass over the memories, where any value is
// fine, and so land on the few thousand bytes of registers and counters.
#include "testsuite/fuzz/fuzz.h"
#include "testsuite/fuzz/script.h"

#include "base/memory.h"
#include "frontend/load/snapshot_file.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { WARM_UP_CYCLES = 1500000, SHORTEST_MEMORY = 1024, FILLER = 0xA5 };

typedef struct Change {
    uint8_t place[2];
    uint8_t size; // its low three bits, plus one
    uint8_t bytes[8];
} Change;

typedef struct Subject {
    FuzzGame rom;
    Bytes state;
    uint32_t *places;
    size_t place_count;
} Subject;

static void fill_memories(Gba *gba) {
    static const uint32_t memories[][2] = {{GBA_EWRAM, GBA_EWRAM_SIZE},
                                           {GBA_IWRAM, GBA_IWRAM_SIZE},
                                           {GBA_PALETTE, 1 << 10},
                                           {GBA_VRAM, 96 << 10},
                                           {GBA_OAM, 1 << 10}};
    for (size_t i = 0; i < COUNT_OF(memories); i++)
        for (uint32_t offset = 0; offset < memories[i][1]; offset += 4)
            gba_poke(gba, memories[i][0] + offset, 4, FILLER * 0x01010101U);
}

// Leaves out each long stretch of one value.
static void find_places(Subject *subject, Bytes filled) {
    subject->places = memory_allocate(filled.size, sizeof *subject->places);
    for (size_t start = 0, end = 0; start < filled.size; start = end) {
        while (end < filled.size && filled.data[end] == filled.data[start])
            end++;
        for (size_t at = start; at < end && (end - start < SHORTEST_MEMORY || at < start + 64); at++)
            subject->places[subject->place_count++] = at;
    }
}

static Bytes take_state(Gba *gba) {
    Bytes state = bytes_allocate(gba_snapshot_size(gba));
    gba_snapshot(gba, state.data);
    return state;
}

static const Subject *prepare(Subject *subject) {
    if (subject->places)
        return subject;
    Error error;
    Gba *gba = game_start(&fuzz_game(&subject->rom)->game, NULL, &error);
    gba_run_until(gba, WARM_UP_CYCLES);
    subject->state = take_state(gba);
    fill_memories(gba);
    Bytes filled = take_state(gba);
    find_places(subject, filled);
    bytes_free(&filled);
    gba_destroy(gba);
    return subject;
}

static void resume(const FuzzGame *rom, Bytes state, uint8_t how) {
    Error error;
    Gba *gba = game_start(&rom->game, NULL, &error);
    if (gba_restore(gba, state.data, state.size)) {
        result_destroy(fuzz_watch(gba, rom->symbols, how));
        gba_snapshot(gba, state.data);
    }
    gba_destroy(gba);
}

static void try_changes(const Subject *subject, const Change *changes, size_t count, uint8_t how) {
    Bytes state = bytes_copy(subject->state.data, subject->state.size);
    for (const Change *change = changes; change < changes + count; change++) {
        size_t first = change->place[0] | change->place[1] << 8;
        for (unsigned i = 0; i <= change->size % sizeof change->bytes; i++)
            state.data[subject->places[(first + i) % subject->place_count]] = change->bytes[i];
    }
    resume(&subject->rom, state, how);
    bytes_free(&state);
}

static void try_file(const uint8_t *data, size_t size) {
    static FuzzGame rom = {.name = SNAPSHOT_FILE_ROM};
    static Snapshot snapshot;
    uint32_t crc = crc32(0, data, size - sizeof crc);
    uint8_t *file = memory_allocate(size, 1);
    memcpy(mempcpy(file, data, size - sizeof crc), &crc, sizeof crc);
    Error error;
    if (snapshot_parse("input", file, size, &fuzz_game(&rom)->game, &snapshot, &error))
        resume(&rom, snapshot.state, 0);
    else
        fuzz_check_refusal(&error, "input");
    snapshot_free(&snapshot);
    free(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Subject subjects[] = {{.rom.name = "planted_audio_stale"},
                                 {.rom.name = "planted_hblank_overrun"},
                                 {.rom.name = "planted_fifo_overflow"},
                                 {.rom.name = "patient_nested"}};
    if (size > strlen("gbascope") && !memcmp(data, "gbascope", strlen("gbascope"))) {
        try_file(data, size);
        return 0;
    }
    uint8_t how = fuzz_take(&data, &size) & (FUZZ_OUTPUT | 1);
    const Subject *subject = prepare(&subjects[fuzz_take(&data, &size) % COUNT_OF(subjects)]);
    try_changes(subject, (const Change *)data, size / sizeof(Change), how);
    return 0;
}
