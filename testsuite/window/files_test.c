// Snapshots and cartridge saves: what a user must never lose.
#include "base/output.h"
#include "frontend/load/snapshot_file.h"
#include "testsuite/support/random.h"
#include "testsuite/window/rig.h"

// The library's structures depend on its build flags, so these come first.
#include <mgba/flags.h>

#include <mgba/core/core.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

enum { VERSION_OFFSET = 16, HEADER_SIZE = 72, SRAM_SIZE = 32 << 10, KILLS = 100, SAVER_FRAMES = 20 };

static const struct {
    const char *name;
    size_t size;
} save_chips[] = {{"sram", SRAM_SIZE},
                  {"flash_64k", 64 << 10},
                  {"flash_128k", 128 << 10},
                  {"eeprom_512", 512},
                  {"eeprom_8k", 8 << 10}};

static Bytes take_snapshot(Playback *playback) {
    expect_success(playback_save_snapshot(playback, "game.snapshot", &test_error));
    return folder_read("game.snapshot");
}

static void seal(Bytes file) {
    uint32_t crc = crc32(0, file.data, file.size - sizeof crc);
    memcpy(file.data + file.size - sizeof crc, &crc, sizeof crc);
}

static void write_sealed(const char *path, Bytes file) {
    seal(file);
    folder_write(path, file.data, file.size);
}

static const char *parse(const Game *game, const uint8_t *data, size_t size) {
    Snapshot snapshot;
    bool parsed = snapshot_parse("s", data, size, game, &snapshot, &test_error);
    snapshot_free(&snapshot);
    return parsed ? "" : test_error.message;
}

LOOP_TEST(a_snapshot_opens_as_it_is_or_by_replay, 0, 2) {
    held = KEYS_R | KEYS_UP;
    Playback *playback = rig_open(subject);
    rig_play(playback, 25);
    uint64_t hash = gba_state_hash(playback->gba);
    Bytes file = take_snapshot(playback),
          picture = bytes_copy(playback_picture(playback), sizeof playback->still);
    ck_assert_uint_lt(file.size, gba_snapshot_size(playback->gba) / 10);
    rig_close(playback);
    file.data[VERSION_OFFSET] -= _i;
    write_sealed("game.snapshot", file);
    held = 0;
    playback = rig_open(NULL);
    expect_success(playback_load_snapshot(playback, "game.snapshot", &test_error));
    ck_assert_int_eq(playback_is_replaying(playback), _i);
    rig_finish_motion(playback);
    ck_assert_uint_eq(gba_state_hash(playback->gba), hash);
    ck_assert(!memcmp(playback_picture(playback), picture.data, picture.size) && !playback->strayed);
    bytes_free(&picture);
    rig_close(playback);
}

// Release 0.1.0 had another BIOS. Its snapshots are nearly always taken in the halt of VBlankIntrWait, which
// must therefore stay at its address and need nothing from r11 and r12.
LOOP_TEST(a_snapshot_taken_in_the_first_releases_bios_plays_on, 0, 2) {
    enum { BIOS_CRC_OFFSET = 36, AFTER_HALT = 0x1C78, SYSTEM_MODE = 0x1F };
    const uint32_t first_bios_crc = 0x6457E853;
    Playback *straight = rig_open(GUEST_DIR "/demo.elf"), *loaded = rig_open(NULL);
    rig_play(straight, 10);
    ck_assert(gba_halted(straight->gba));
    ck_assert_uint_eq(gba_pc(straight->gba), AFTER_HALT);
    gba_set_register(straight->gba, SYSTEM_MODE, 11, GBA_IO);
    gba_set_register(straight->gba, SYSTEM_MODE, 12, 1);
    if (_i) // into the interrupt, from where only a replay is safe
        gba_run_until(straight->gba, gba_time(straight->gba) + 30);
    Bytes file = take_snapshot(straight);
    memcpy(file.data + BIOS_CRC_OFFSET, &first_bios_crc, sizeof first_bios_crc);
    write_sealed("game.snapshot", file);
    expect_success(playback_load_snapshot(loaded, "game.snapshot", &test_error));
    ck_assert_int_eq(playback_is_replaying(loaded), _i);
    rig_finish_motion(loaded);
    rig_play(straight, 3);
    rig_play(loaded, 3);
    ck_assert(!gba_crash(loaded->gba) && gba_halted(loaded->gba) && !loaded->strayed);
    ck_assert(!memcmp(playback_picture(loaded), playback_picture(straight), sizeof loaded->still));
    rig_close(straight);
    rig_close(loaded);
}

TEST(a_replay_that_ends_elsewhere_says_so) {
    held = KEYS_UP;
    Playback *playback = rig_open(subject);
    rig_play(playback, 25);
    Bytes file = snapshot_encode(&playback->game, playback->gba, &(KeyScript){0}, playback_picture(playback));
    file.data[VERSION_OFFSET]--;
    write_sealed("game.snapshot", file);
    bytes_free(&file);
    expect_success(playback_load_snapshot(playback, "game.snapshot", &test_error));
    rig_finish_motion(playback);
    ck_assert(playback->strayed);
    rig_close(playback);
}

TEST(a_wrong_snapshot_is_refused) {
    Playback *playback = rig_open(subject);
    Game game = playback->game;
    rig_play(playback, 5);
    Bytes file = take_snapshot(playback);
    for (size_t i = 0; i < file.size; i += i < HEADER_SIZE ? 1 : 13) {
        const char *reason =
            i < VERSION_OFFSET ? "s: is not a gbascope snapshot" : "s: is damaged or cut short";
        ck_assert_str_eq(parse(&game, file.data, i), reason);
        file.data[i] ^= 1 << i % 8;
        ck_assert_str_eq(parse(&game, file.data, file.size), reason);
        file.data[i] ^= 1 << i % 8;
    }
    game.rom.image.data[200] ^= 1;
    expect_text(parse(&game, file.data, file.size), "a different ROM");
    game.rom.image.data[200] ^= 1;
    game.bios = bytes_allocate(GBA_BIOS_SIZE);
    expect_text(parse(&game, file.data, file.size), "a different BIOS");
    bytes_free(&game.bios);
    file.data[VERSION_OFFSET]++;
    seal(file);
    expect_text(parse(&game, file.data, file.size), "from a later release");
    rig_close(playback);
}

TEST(a_forged_snapshot_does_no_harm) {
    uint64_t seed = 1;
    Playback *playback = rig_open(subject);
    rig_play(playback, 5);
    Bytes file = take_snapshot(playback);
    unsigned loaded = 0;
    for (int turn = 0; turn < 150; turn++) {
        Bytes forged = bytes_copy(file.data, file.size);
        forged.data[VERSION_OFFSET + random_below(&seed, HEADER_SIZE)] = random_next(&seed);
        write_sealed("forged", forged);
        bytes_free(&forged);
        loaded += playback_load_snapshot(playback, "forged", &test_error);
        playback_pause(playback);
        rig_play(playback, 1);
    }
    ck_assert(loaded > 0 && loaded < 75);
    rig_close(playback);
}

static int saved_count(void) {
    return file_exists("game.sav") ? folder_read("game.sav").data[0] : -1;
}

TEST(only_the_roms_own_saving_changes_the_file) {
    Playback *playback = rig_open(subject);
    rig_play(playback, 2 * SAVE_QUIET_FRAMES);
    take_snapshot(playback);
    expect_success(save_keeper_flush(&playback->saves, &test_error));
    ck_assert_int_eq(saved_count(), -1);
    held = KEYS_R;
    rig_play(playback, 4);
    held = 0;
    rig_play(playback, SAVE_QUIET_FRAMES + 2);
    while (saved_count() != 3)
        usleep(1000);
    playback_rewind(playback, SAVE_QUIET_FRAMES + 4);
    expect_success(playback_load_snapshot(playback, "game.snapshot", &test_error));
    rig_play(playback, 2 * SAVE_QUIET_FRAMES);
    rig_close(playback);
    ck_assert_int_eq(saved_count(), 3);
}

static void power_on_here(const char *rom) {
    Playback *playback = rig_open(rom);
    rig_play(playback, SAVER_FRAMES);
    rig_close(playback);
}

static void power_on_in_mgba(const char *rom) {
    static color_t picture[PICTURE_PIXELS];
    struct mCore *core = mCoreCreate(mPLATFORM_GBA);
    ck_assert(core->init(core) && mCoreLoadFile(core, rom));
    mCoreInitConfig(core, NULL);
    core->setVideoBuffer(core, picture, GBA_WIDTH);
    ck_assert(mCoreLoadSaveFile(core, "game.sav", false));
    core->reset(core);
    for (int frame = 0; frame < SAVER_FRAMES; frame++)
        core->runFrame(core);
    mCoreConfigDeinit(&core->config);
    core->deinit(core);
}

// The ROM changes its record at each power-on, so the file tells whether each has read what the other wrote.
LOOP_TEST(mgba_shares_the_save_file, 0, COUNT_OF(save_chips)) {
    const char *rom = kept_format(GUEST_DIR "/saver_%s.gba", save_chips[_i].name);
    power_on_here(rom);
    folder_copy("game.sav", "first.sav");
    ck_assert_uint_eq(folder_read("first.sav").size, save_chips[_i].size);
    power_on_here(rom);
    power_on_here(rom);
    folder_copy("game.sav", "third.sav");
    ck_assert(memcmp(folder_read("first.sav").data, folder_read("third.sav").data, save_chips[_i].size) != 0);
    folder_copy("first.sav", "game.sav");
    power_on_in_mgba(rom);
    power_on_here(rom);
    expect_same_file("game.sav", "third.sav");
}

// Check's own messages go to a file too, so nothing is asserted while the limit holds.
TEST(a_full_disk_keeps_the_old_files) {
    held = KEYS_R;
    Playback *playback = rig_open(subject);
    rig_play(playback, 5);
    Bytes before = take_snapshot(playback);
    Error snapshot_error, save_error;
    ck_assert(save_keeper_flush(&playback->saves, &save_error));
    int count = saved_count();
    rig_play(playback, 5);
    struct rlimit room;
    getrlimit(RLIMIT_FSIZE, &room);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){500, room.rlim_max});
    bool wrote = playback_save_snapshot(playback, "game.snapshot", &snapshot_error);
    wrote |= save_keeper_flush(&playback->saves, &save_error);
    setrlimit(RLIMIT_FSIZE, &room);
    ck_assert(!wrote);
    expect_text(snapshot_error.message, "game.snapshot: cannot write");
    expect_text(save_error.message, "game.sav: cannot write");
    ck_assert_mem_eq(folder_read("game.snapshot").data, before.data, before.size);
    ck_assert_int_eq(saved_count(), count);
    rig_close(playback);
    ck_assert_int_eq(saved_count(), count + 5);
}

// Each save is one value throughout, so that a torn one shows. A byte down the pipe says that it is under
// way.
_Noreturn static void save_for_ever(Playback *playback, int pipe) {
    Bytes image = bytes_allocate(SRAM_SIZE);
    Bytes snapshot = snapshot_encode(&playback->game, playback->gba, &playback->tape, playback->still);
    for (unsigned turn = 0;; turn++) {
        memset(image.data, (int)(turn % 200), image.size);
        gba_load_save_data(playback->gba, image.data, image.size);
        save_keeper_update(&playback->saves, playback->gba, &test_error);
        if (!save_keeper_flush(&playback->saves, &test_error) ||
            !output_write_durably("game.snapshot", OUTPUT_SNAPSHOT, snapshot.data, snapshot.size,
                                  &test_error) ||
            (!turn && write(pipe, "", 1) != 1))
            _exit(EXIT_FAILURE);
    }
}

static void kill_while_saving(Playback *playback, unsigned microseconds) {
    int ends[2], status;
    char byte;
    ck_assert(!pipe(ends));
    pid_t child = fork();
    if (!child)
        save_for_ever(playback, ends[1]);
    close(ends[1]);
    ck_assert_int_eq(read(ends[0], &byte, 1), 1);
    close(ends[0]);
    usleep(microseconds);
    kill(child, SIGKILL);
    ck_assert(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
}

TEST(a_kill_at_any_moment_leaves_whole_files) {
    uint64_t seed = 1;
    Playback *playback = rig_open(subject);
    rig_play(playback, 5);
    for (int turn = 0; turn < KILLS; turn++) {
        kill_while_saving(playback, random_below(&seed, 5000));
        Bytes save = folder_read("game.sav"), snapshot = folder_read("game.snapshot");
        ck_assert_uint_eq(save.size, SRAM_SIZE);
        ck_assert(!memcmp(save.data, save.data + 1, save.size - 1));
        ck_assert_str_eq(parse(&playback->game, snapshot.data, snapshot.size), "");
    }
    rig_close(playback);
}
