// Snapshots cross between systems. The stored one was written on x86-64 Linux, and each port runs this too.
#include "frontend/load/snapshot_file.h"
#include "testsuite/support/program.h"

TEST(the_stored_snapshot_is_read_and_written_again_byte_for_byte) {
    static const uint8_t bios[GBA_BIOS_SIZE];
    static Snapshot snapshot;
    static Game game;
    folder_write("bios.bin", bios, sizeof bios);
    const char *path = kept_format(SOURCE_DIR "/testsuite/window/formats/%d.snapshot", SNAPSHOT_VERSION);
    expect_success(
        game_load(&(GameOptions){.rom = GUEST_DIR "/painter.gba", .bios = "bios.bin"}, &game, &test_error) &&
        snapshot_load(path, &game, &snapshot, &test_error));
    game.save = snapshot.save;
    Gba *gba = game_start(&game, NULL, &test_error);
    ck_assert(gba && gba_restore(gba, snapshot.state.data, snapshot.state.size));
    Bytes stored = folder_read(path), written = snapshot_encode(&game, gba, &snapshot.keys, snapshot.picture);
    expect_same_bytes(written, stored);
    bytes_free(&written);
    gba_destroy(gba);
}
