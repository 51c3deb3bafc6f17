#include "testsuite/support/program.h"

#include "frontend/load/rom.h"

#include "emu/gba.h"

#include <unistd.h>
#include <zip.h>
#include <zlib.h>

static const char plain_image[] = GUEST_DIR "/subject.gba";
static const char plain_elf[] = GUEST_DIR "/subject.elf";
static const char other_elf[] = GUEST_DIR "/subject_slow.elf";

static void write_gzip(const char *path, Bytes bytes, size_t times) {
    gzFile file = gzopen(path, "wb1");
    while (times--)
        gzwrite(file, bytes.data, bytes.size);
    gzclose(file);
}

// `entries` alternates names with the files to store under them.
static void write_zip(const char *path, const char *const *entries) {
    folder_write_text("readme", "Have fun!\n");
    zip_t *zip = zip_open(path, ZIP_CREATE, NULL);
    for (; *entries; entries += 2)
        ck_assert_int_ge(zip_file_add(zip, entries[0], zip_source_file(zip, entries[1], 0, 0), 0), 0);
    ck_assert(!zip_close(zip));
}

static Rom load(const char *path) {
    Rom rom;
    expect_success(rom_load(path, NULL, ROM_BOOT_DETECT, &rom, &test_error));
    return rom;
}

static void expect_image(const char *path, const char *image, bool symbols, bool multiboot) {
    Rom rom = load(path);
    expect_same_bytes(rom.image, folder_read(image));
    ck_assert_msg((rom.elf.size > 0) == symbols && rom.multiboot == multiboot && !rom.warning, "%s", path);
    rom_free(&rom);
}

static void expect_rejection(const char *path, const char *message) {
    Rom rom;
    ck_assert(!rom_load(path, NULL, ROM_BOOT_DETECT, &rom, &test_error));
    expect_text(test_error.message, path);
    expect_text(test_error.message, message);
}

TEST(any_name_will_do) {
    static const char *const names[] = {"GAME.GBA", "my caf\xC3\xA9 (v1.2).gba", "bare", "game.bin",
                                        "wrong.zip"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        folder_copy(plain_image, names[i]);
        expect_image(names[i], plain_image, false, false);
        folder_copy(plain_elf, names[i]);
        expect_image(names[i], plain_image, true, false);
        unlink(names[i]);
    }
}

TEST(archives_give_the_plain_image) {
    write_gzip("a.gba.gz", folder_read(plain_image), 1);
    expect_image("a.gba.gz", plain_image, false, false);
    write_gzip("b.gz", folder_read(plain_elf), 1);
    expect_image("b.gz", plain_image, true, false);
    write_zip("c.zip", (const char *[]){"README.txt", "readme", "__MACOSX/x/._Game.GBA", "readme",
                                        "x/Game.GBA", plain_image, NULL});
    expect_image("c.zip", plain_image, false, false);
    write_zip("d.zip", (const char *[]){"game.elf", plain_elf, "game.gba", plain_image, NULL});
    expect_image("d.zip", plain_image, true, false);
    write_zip("e.zip", (const char *[]){"LICENSE", "readme", "game", plain_elf, NULL});
    expect_image("e.zip", plain_image, true, false);
}

TEST(doubtful_archives_are_refused) {
    write_zip("two.zip", (const char *[]){"a.gba", plain_image, "b.gba", plain_image, NULL});
    expect_rejection("two.zip", "more than one ROM (a.gba, b.gba)");
    write_zip("none.zip", (const char *[]){"README", "readme", NULL});
    expect_rejection("none.zip", "holds no .gba");
    ck_assert(!truncate("two.zip", 300));
    expect_rejection("two.zip", "damaged or cut short");
    write_gzip("cut.gz", folder_read(plain_image), 1);
    ck_assert(!truncate("cut.gz", 300));
    expect_rejection("cut.gz", "damaged or cut short");
    write_gzip("huge.gz", folder_read(plain_image), GBA_ROM_MAX / folder_read(plain_image).size + 1);
    expect_rejection("huge.gz", "unpacks to more than the limit of 32 MB");
}

TEST(foreign_files_are_refused) {
    folder_write_text("empty.gba", "");
    expect_rejection("empty.gba", "is empty");
    expect_rejection("missing.gba", "No such file");
    folder_write_text("page.gba", "<!DOCTYPE html><title>Not found</title>");
    expect_rejection("page.gba", "is not a GBA ROM");
    expect_rejection("/proc/self/exe", "another processor");
    folder_write("cut.elf", folder_read(plain_elf).data, 5000);
    expect_rejection("cut.elf", "damaged or cut short");
    folder_copy(plain_image, "large.gba");
    ck_assert(!truncate("large.gba", GBA_ROM_MAX + 1));
    expect_rejection("large.gba", "is over the limit of 32 MB");
}

TEST(symbols_beside_the_rom_survive_a_header_fix_and_padding) {
    Bytes plain = folder_read(plain_image), fixed = bytes_allocate(1 << 20);
    memset(fixed.data, 0xFF, fixed.size);
    memcpy(fixed.data, plain.data, plain.size);
    memset(fixed.data + 4, 0x24, 0xBC);
    folder_write("game.gba", fixed.data, fixed.size);
    write_gzip("game.gba.gz", fixed, 1);
    bytes_free(&fixed);
    folder_copy(plain_elf, "game.elf");
    expect_image("game.gba", "game.gba", true, false);
    expect_image("game.gba.gz", "game.gba", true, false);
    while (!plain.data[plain.size - 1])
        plain.size--;
    ck_assert_uint_lt(plain.size, folder_read(plain_image).size);
    folder_write("game.gba", plain.data, plain.size);
    expect_image("game.gba", "game.gba", true, false);
}

TEST(symbols_of_another_build_are_called_out) {
    folder_copy(plain_image, "game.gba");
    folder_copy(other_elf, "game.elf");
    Rom rom = load("game.gba");
    ck_assert_uint_eq(rom.elf.size, 0);
    expect_text(rom.warning, "game.elf: does not match the ROM (they differ at 0x080");
    rom_free(&rom);
    ck_assert(!rom_load("game.gba", "game.elf", ROM_BOOT_DETECT, &rom, &test_error));
    expect_text(test_error.message, "game.elf: does not match the ROM");
}

TEST(multiboot_is_recognised_and_can_be_overridden) {
    static const char image[] = GUEST_DIR "/subject_multiboot.gba";
    expect_image(GUEST_DIR "/subject_multiboot.elf", image, true, true);
    folder_copy(image, "alone.gba");
    expect_image("alone.gba", image, false, true);
    folder_copy(plain_image, "named.MB");
    expect_image("named.MB", plain_image, false, true);
    Rom rom;
    ck_assert(rom_load("alone.gba", NULL, ROM_BOOT_CARTRIDGE, &rom, &test_error) && !rom.multiboot);
    rom_free(&rom);
    ck_assert(!truncate("named.MB", GBA_EWRAM_SIZE + 1));
    expect_rejection("named.MB", "over the 256 KB");
}

TEST(a_damaged_elf_is_loaded_or_refused_cleanly) {
    Bytes original = folder_read(plain_elf);
    unsigned seed = 4, refused = 0;
    for (int round = 0; round < 1000; round++) {
        Bytes elf = bytes_copy(original.data, original.size);
        for (int change = 0; change < 4; change++)
            elf.data[round % 2 ? rand_r(&seed) % 200U : elf.size - 1 - rand_r(&seed) % 900] = rand_r(&seed);
        Rom rom;
        Error error = {""};
        bool parsed = rom_parse("game.elf", elf.data, elf.size, ROM_BOOT_DETECT, &rom, &error);
        ck_assert(parsed ? rom.image.size && rom.image.size <= GBA_ROM_MAX
                         : !strncmp(error.message, "game.elf: ", 10));
        refused += !parsed;
        rom_free(&rom);
        bytes_free(&elf);
    }
    ck_assert(refused > 0 && refused < 1000);
}
