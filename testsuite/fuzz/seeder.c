// Writes the fuzzers' binary seeds during the build, from our test ROMs and the tests' makers of media.
// Those need Check, so this is a Check program.
#include "testsuite/engine/module.h"
#include "testsuite/fuzz/fuzz.h"
#include "testsuite/fuzz/script.h"
#include "testsuite/support/media.h"
#include "testsuite/support/program.h"
#include "testsuite/support/random.h"
#include "testsuite/support/test.h"

#include "frontend/load/snapshot_file.h"

#include <zip.h>
#include <zlib.h>

#define SEEDS FUZZ_DIR "/seeds/"

enum { RANDOM_SEEDS = 24, SCRIPT_SIZE = 2 + 8 * 12, CHANGES_SIZE = 2 + 11 * 6 };

static void write_seed(const char *fuzzer, const char *name, Bytes bytes) {
    char *path = kept_format(SEEDS "%s/%s", fuzzer, name);
    folder_write(path, bytes.data, bytes.size);
}

static Bytes read_rom(const char *name) {
    return folder_read(kept_format(GUEST_DIR "/%s", name));
}

static void write_random_seeds(const char *fuzzer, size_t size) {
    Bytes bytes = bytes_allocate(size);
    for (uint64_t number = 0, state = size; number < RANDOM_SEEDS; number++) {
        random_fill(&state, bytes.data, size);
        bytes.data[1] &= ~SCRIPT_IS_IMAGE | (size != SCRIPT_SIZE);
        write_seed(fuzzer, (char[]){'a' + number, 0}, bytes);
    }
    bytes_free(&bytes);
}

TEST(roms) {
    static const char *const names[] = {"planted_audio_stale.gba", "planted_hblank_missed.gba",
                                        "planted_audio_overread.gba", "probe_calls.gba", "probe_output.gba"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Bytes rom = read_rom(names[i]), seed = bytes_allocate(2 + rom.size);
        seed.data[0] = FUZZ_FRAMES | FUZZ_REPORTS;
        seed.data[1] = SCRIPT_IS_IMAGE;
        memcpy(seed.data + 2, rom.data, rom.size);
        write_seed("rom", names[i], seed);
        bytes_free(&seed);
    }
    write_random_seeds("rom", SCRIPT_SIZE);
}

static void store_in_zip(zip_t *zip, const char *name) {
    Bytes file = read_rom(name);
    zip_int64_t index = zip_file_add(zip, name, zip_source_buffer(zip, file.data, file.size, 0), 0);
    ck_assert(!zip_set_file_compression(zip, index, index ? ZIP_CM_DEFLATE : ZIP_CM_STORE, 0));
    ck_assert(!zip_file_set_mtime(zip, index, 0, 0));
}

TEST(rom_files) {
    static const char *const names[] = {"probe_names.elf", "subject_multiboot.elf", "subject.elf",
                                        "subject_multiboot.gba"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        write_seed("elf", names[i], read_rom(names[i]));
    zip_t *zip = zip_open(SEEDS "elf/both.zip", ZIP_CREATE | ZIP_TRUNCATE, NULL);
    store_in_zip(zip, "subject_multiboot.gba");
    store_in_zip(zip, "subject_multiboot.elf");
    ck_assert(!zip_close(zip));
    Bytes rom = read_rom("subject_multiboot.gba");
    gzFile packed = gzopen(SEEDS "elf/image.gz", "wb");
    gzwrite(packed, rom.data, rom.size);
    ck_assert_int_eq(gzclose(packed), Z_OK);
}

TEST(snapshots) {
    static FuzzGame rom = {.name = SNAPSHOT_FILE_ROM};
    const Game *game = &fuzz_game(&rom)->game;
    Gba *gba = game_start(game, NULL, &test_error);
    gba_run_frame(gba);
    KeyScript keys = {.changes = (KeyChange[]){{0, KEYS_A}}, .count = 1};
    Bytes file = snapshot_encode(game, gba, &keys, gba_picture(gba));
    write_seed("snapshot", "file", file);
    bytes_free(&file);
    gba_destroy(gba);
    write_random_seeds("snapshot", CHANGES_SIZE);
}

static void make_media(void) {
    media_wav("a.wav", (MediaWav){"9x40 -9x40", .loop_start = 10, .loop_end = 80,
                                  .points = {{9, "m"}, {50, "Mailbox:pan=5"}}});
    media_wav("b.wav", (MediaWav){"50x30 -50x30", .rate = 44100});
    media_mod("a.mod",
              (MediaMod){"1CHN", 1, 1, {{0, 0, 0, 8, 0xF01}, {0, 1, 0, 0, 0xE81}, {0, 5, 0, 16, 0xD00}}});
    media_mod("b.mod",
              (MediaMod){NULL, 4, 1, {{0, 0, 0, 8, 0xF02}, {0, 1, 1, 8, 0x437}, {0, 2, 2, 8, 0xE62}}});
    media_mod("c.mod",
              (MediaMod){"M.K.", 4, 2, {{0, 0, 0, 8, 0xF01}, {0, 2, 1, 8, 0x901}, {1, 2, 2, 8, 0xB00}}});
    media_midi("a.mid", "0 FF 6 'm' 0 90 3C 7F 2 99 24 7F 2 E0 0 0 5 90 3C 0");
    media_midi("b.mid", "0 FF 51 3 1 0 0 0 FF 58 4 6 3 18 8 9 FF 7 'Callback:C' 0 F0 2 1 F7",
               "0 C1 5 0 B1 40 7F 0 65 0 0 64 0 0 6 C 0 91 40 40 9 81 40 0 1 B1 7 9 1 A 0 4 7B 0");
}

TEST(media_and_banks) {
    static const char *const names[] = {"a.wav", "b.wav", "a.mod", "b.mod", "c.mod", "a.mid", "b.mid"};
    make_media();
    for (size_t i = 0; i < COUNT_OF(names); i++)
        write_seed("media", names[i], media_get(names[i]));
    write_seed("bank", "presets", media_pack(folder_read_text(SEEDS "text/presets.yml"))->bank);
    write_seed("bank", "steps", media_pack(folder_read_text(SEEDS "text/steps.yml"))->bank);
}

// The songs are short and fast, so that the fuzzers reach their ends.
TEST(baked_songs) {
    const struct {
        const char *name;
        Bytes module;
    } songs[] = {
        {"a.xm",
         module_xm(3, 8,
                   "0.0: 61 3 0 F01, 1.0: 97 0 0 0, 2.1: 85 5 0 904, 3.2: 68 4 30 488, 4.0: 49 2 0 E83,"
                   "8.0: 61 3 0 0, 9.0: 97 0 0 0, 10.1: 85 5 0 904, 11.2: 68 4 30 488, 12.0: 0 0 0 F90")},
        {"a.it",
         module_it(2, 8,
                   "0.0: 61 3 FF 102, 1.0: 65 3 20 0, 2.0: 68 3 FF 602, 3.1: 49 5 FF 1412, 6.1: 97 0 FF 0")},
        {"a.s3m",
         module_s3m(2, "0.0: 49 2 0 102, 1.1: 61 5 0 F04, 2.0: 56 2 0 708, 3.1: 97 0 0 0, 5.0: 0 0 0 300")},
    };
    for (size_t i = 0; i < COUNT_OF(songs); i++) {
        char *sheet = kept_format("cues: {Song: {music: true, media: %s}}", songs[i].name);
        media_put(songs[i].name, songs[i].module.data, songs[i].module.size);
        write_seed("media", songs[i].name, songs[i].module);
        write_seed("bank", songs[i].name, media_pack(sheet)->bank);
    }
}

TEST(baselines) {
    ProgramRun run =
        expect_status(gbascope("profile", GUEST_DIR "/subject.gba", "--frames", "2", "--json", "-"), 0);
    write_seed("text", "baseline.json", (Bytes){(uint8_t *)run.out, run.out_size});
}
