// Inputs far past their limits. The program must refuse each by name, under a cap on memory and CPU time.
#include "testsuite/support/program.h"

#include "frontend/load/archive.h"
#include "frontend/load/elf_image.h"

#include "emu/probe/symbols.h"

#include <elf.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>
#include <zlib.h>

// ASan reserves terabytes of addresses, so it has its own kind of cap. Wine and qemu reserve some too.
#ifdef GBASCOPE_SANITIZED
#define CAPS "ulimit -t 60; export ASAN_OPTIONS=$ASAN_OPTIONS:hard_rss_limit_mb=2048"
#else
#define CAPS "ulimit -t 10; ulimit -v $((1048576 + ${GBASCOPE_EMULATOR_KB:-0}))"
#endif

enum { MEGABYTE = 1 << 20 };

// `arguments` is for a shell. game.gba is a good ROM, and the other files name `input` as their part.
static void expect_capped_refusal(const char *arguments, const char *reason) {
    folder_copy(GUEST_DIR "/subject.gba", "game.gba");
    folder_write_text("keys.yml", "rom: game.gba\nscenarios: [{name: a, frames: 1, input: input}]\n");
    folder_write_text("sheet.yml", "cues: {A: input}\n");
    char *script = kept_format(CAPS "; exec \"$0\" %s", arguments);
    ProgramRun run = spawn("sh", "-c", script, GBASCOPE_PROGRAM);
    expect_text(expect_refusal(run, "input").err, reason);
}

static const char *const readers[] = {
    "profile input",
    "profile game.gba --elf input",
    "profile game.gba --bios input",
    "profile game.gba --save input",
    "profile game.gba --input input",
    "check game.gba --frames 1 --baseline input",
    "check input.yml",
    "check keys.yml",
    "pack input -o bank.xmf",
    "pack input.yml -o bank.xmf",
    "pack sheet.yml -o bank.xmf",
};

static void write_input(const void *data, size_t size) {
    folder_write("input", data, size);
    ck_assert(!symlink("input", "input.yml"));
}

LOOP_TEST(a_huge_file_is_refused_unread, 0, COUNT_OF(readers)) {
    write_input("", 0);
    ck_assert(!truncate("input", 64LL << 30));
    expect_capped_refusal(readers[_i], "is over the limit of");
}

LOOP_TEST(an_endless_device_is_refused, 0, COUNT_OF(readers)) {
    folder_enter();
    ck_assert(!symlink("/dev/zero", "input") && !symlink("input", "input.yml"));
    bool medium = strstr(readers[_i], "sheet.yml");
    expect_capped_refusal(readers[_i], medium ? "is not a file" : "is over the limit of");
}

TEST(a_pipe_is_read_only_if_it_has_a_writer) {
    folder_enter();
    ck_assert(!mkfifo("input", 0600));
    expect_capped_refusal("profile input", "is a pipe that nothing writes to");
    const char *slow_writer = "(sleep 3; cat game.gba) | \"$0\" profile /dev/stdin --frames 1";
    expect_status(spawn("sh", "-c", slow_writer, GBASCOPE_PROGRAM), 0);
}

// Eight gigabytes, as one gzip member repeated.
LOOP_TEST(a_gzip_bomb_is_refused, 0, 2) {
    folder_enter();
    Bytes plain = bytes_allocate(8 * MEGABYTE);
    memcpy(plain.data, _i ? ELFMAG : "\0\0\0\xEA", SELFMAG);
    gzFile member = gzopen("member", "wb");
    ck_assert(gzwrite(member, plain.data, plain.size) > 0 && gzclose(member) == Z_OK);
    bytes_free(&plain);
    Bytes packed = folder_read("member");
    FILE *bomb = fopen("input", "w");
    for (int i = 0; i < 1024; i++)
        fwrite(packed.data, 1, packed.size, bomb);
    fclose(bomb);
    expect_capped_refusal("profile input",
                          _i ? "more than the limit of 256 MB" : "more than the limit of 32 MB");
}

static void write_zip(Bytes contents, unsigned count, const char *extension) {
    folder_enter();
    zip_t *zip = zip_open("input", ZIP_CREATE, NULL);
    for (unsigned i = 0; i < count; i++) {
        zip_file_add(zip, kept_format("%u%s", i, extension),
                     zip_source_buffer(zip, contents.data, contents.size, 0), 0);
        zip_set_file_compression(zip, i, count > 1 ? ZIP_CM_STORE : ZIP_CM_DEFLATE, 1);
    }
    ck_assert(!zip_close(zip));
}

TEST(a_zip_bomb_is_refused_even_if_it_understates_its_size) {
    enum { SIZE_IN_DIRECTORY = 24 };
    Bytes plain = bytes_allocate(GBA_ROM_MAX + MEGABYTE);
    write_zip(plain, 1, ".gba");
    bytes_free(&plain);
    expect_capped_refusal("profile input", "more than the limit of 32 MB");
    Bytes zip = folder_read("input");
    uint8_t *record = memory_check(memmem(zip.data, zip.size, "PK\1\2", 4));
    memcpy(record + SIZE_IN_DIRECTORY, &(uint32_t){1000}, sizeof(uint32_t));
    folder_write("input", zip.data, zip.size);
    expect_capped_refusal("profile input", "");
}

LOOP_TEST(a_crowded_zip_is_refused, 0, 2) {
    write_zip((Bytes){(uint8_t *)"\0\0\0\xEA", 4}, (_i ? ARCHIVE_MAX_ENTRIES : ARCHIVE_MAX_SEARCHED) + 1, "");
    expect_capped_refusal("profile input", _i ? "over the limit of 10000 files" : "holds no .gba");
}

static Elf32_Shdr *last_section_of_type(Bytes elf, uint32_t type) {
    const Elf32_Ehdr *header = (const Elf32_Ehdr *)elf.data;
    Elf32_Shdr *section = (Elf32_Shdr *)(elf.data + header->e_shoff) + header->e_shnum - 1;
    while (section->sh_type != type)
        section--;
    return section;
}

// Each of these makes a table too large, and returns the reason for refusing it.

static const char *add_segments(Bytes elf) {
    ((Elf32_Ehdr *)elf.data)->e_phnum = ELF_IMAGE_MAX_SEGMENTS + 1;
    return "over the limit of 256 segments";
}

static const char *add_sections(Bytes elf) {
    ((Elf32_Ehdr *)elf.data)->e_shnum = ELF_IMAGE_MAX_SECTIONS + 1;
    return "or 30000 sections";
}

static const char *add_symbols(Bytes elf) {
    last_section_of_type(elf, SHT_SYMTAB)->sh_size = (SYMBOLS_MAX + 1) * sizeof(Elf32_Sym);
    return "over 2,097,152 symbols";
}

static const char *add_compressed_section(Bytes elf) {
    Elf32_Shdr *section = last_section_of_type(elf, SHT_PROGBITS);
    section->sh_flags |= SHF_COMPRESSED;
    memcpy(elf.data + section->sh_offset, &(Elf32_Chdr){ELFCOMPRESS_ZLIB, UINT32_MAX, 1}, sizeof(Elf32_Chdr));
    return "expand to over 512 MB";
}

static const char *(*const enlargements[])(Bytes) = {add_segments, add_sections, add_symbols,
                                                     add_compressed_section};

LOOP_TEST(a_huge_table_in_an_elf_is_refused, 0, COUNT_OF(enlargements)) {
    Bytes elf = folder_read(GUEST_DIR "/subject.elf");
    const char *reason = enlargements[_i](elf);
    write_input(elf.data, elf.size);
    ck_assert(!truncate("input", 40 * MEGABYTE));
    expect_capped_refusal("profile input", reason);
}

static void write_repeated(const char *first, const char *format, unsigned times) {
    TextBuilder builder;
    fputs(first, text_begin(&builder));
    for (unsigned i = 0; i < times; i++)
        for (const char *at = format; *at; at++)
            *at == '<' || *at == '>' ? fprintf(builder.stream, "%u", i + (*at == '>'))
                                     : fputc(*at, builder.stream);
    char *text = kept(text_end(&builder));
    write_input(text, builder.size);
}

// In what is repeated, < stands for its number and > for the next one.
static const struct {
    const char *first, *repeated;
    unsigned times;
    const char *reason;
} yaml_bombs[] = {
    {"", "[", 4000000, "32 levels"},
    {"", "{a: ", 1000000, "32 levels"},
    {"", "- ", 2000000, "32 levels"},
    {"- &0 [a, a]\n", "- &> [*<, *<, *<, *<]\n", 29, "with aliases expanded"},
    {"[", "a,", 2000000, "500000 values"},
    {"", "%TAG !<! a\n", 200000, "%TAG directives"},
};

LOOP_TEST(a_yaml_bomb_is_refused, 0, COUNT_OF(yaml_bombs)) {
    write_repeated(yaml_bombs[_i].first, yaml_bombs[_i].repeated, yaml_bombs[_i].times);
    expect_capped_refusal("check input.yml", yaml_bombs[_i].reason);
    expect_capped_refusal("pack input.yml -o bank.xmf", yaml_bombs[_i].reason);
}

TEST(a_deep_baseline_is_refused) {
    write_repeated("{\"scenarios\": ", "[", 500000);
    expect_capped_refusal("check game.gba --frames 1 --baseline input", "");
}
