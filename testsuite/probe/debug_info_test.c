// Symbols and debug information as users' builds leave them. Each test builds its own small game.
#include "emu/probe/symbols/paths.h"
#include "testsuite/support/program.h"
#include "testsuite/support/test.h"

static const char MAIN_C[] = "#include \"../lib/step.h\"\n"
                             "static volatile int count;\n"
                             "void other(void), third(void);\n"
                             "__attribute__((section(\".iwram\"), long_call, noinline)) void fast(void) {\n"
                             "    count = step(count);\n"
                             "}\n"
                             "int main(void) {\n"
                             "    for (;;) { GROWTH; fast(); other(); third(); }\n"
                             "}\n";

static const char OTHER_C[] = "static volatile int count;\n"
                              "void other(void) { static volatile int calls; calls = 9; count = 77; }\n";

static const char THIRD_CPP[] =
    "namespace game::sprites { namespace { volatile int data, alone; } }\n"
    "namespace game::sound { namespace { volatile int data; } }\n"
    "extern \"C\" void third() {\n"
    "    game::sprites::data = 5; game::sprites::alone = 6; game::sound::data = 7;\n"
    "}\n";

static void run_shell(const char *script) {
    expect_status(spawn("sh", "-ec", script), 0);
}

// Runs in game/build, as devkitPro's makefiles do.
static void compile(const char *flags, const char *files) {
    run_shell(kept_format("mkdir -p game/build; cd game/build; runtime='" SOURCE_DIR "/engine/runtime';"
                          "'" GUEST_CC "' -mcpu=arm7tdmi -mthumb -O2 -g -fno-exceptions -nostdlib %s "
                          "-T \"$runtime/rom.ld\" \"$runtime/crt0.S\" %s -lgcc",
                          flags, files));
}

// Builds game/game.elf and game/game.gba.
static void build_game(const char *flags) {
    folder_write_text("game/src/main.c", MAIN_C);
    folder_write_text("game/src/other.c", OTHER_C);
    folder_write_text("game/src/third.cpp", THIRD_CPP);
    folder_write_text("game/lib/step.h", "static inline int step(int x) {\n    return x * x + 3;\n}\n");
    compile(flags, "../src/*.c* -o ../game.elf");
    run_shell("'" GUEST_OBJCOPY "' -O binary game/game.elf game/game.gba");
}

static const char *profile_with(const char *elf) {
    return expect_status(
               gbascope("profile", "game/game.gba", "--elf", elf, "--frames", "2", "--detail", "--json", "-"),
               0)
        .out;
}

LOOP_TEST(paths_start_at_the_projects_root, 0, 4) {
    build_game((const char *[]){"-DGROWTH -gdwarf-2", "-DGROWTH -gdwarf-4", "-DGROWTH -gdwarf-5",
                                "-DGROWTH -flto"}[_i]);
    const char *report = profile_with("game/game.elf");
    expect_text(report, "\"src/main.c\"");
    expect_text(report, "\"lib/step.h\"");
    expect_no_text(report, "../");
    run_shell("mv game/game.elf moved.elf; mkdir -p elsewhere/deep; mv moved.elf elsewhere/deep");
    expect_text(gbascope_with_input("list main.c:5\n", "debug", "elsewhere/deep/moved.elf").out,
                "count = step(count);");
    folder_write_text(".git/HEAD", "");
    expect_text(profile_with("elsewhere/deep/moved.elf"), "\"game/src/main.c\"");
}

static const char NUMBERS_CPP[] =
    "typedef short s16;\n"
    "struct Fixed { static const int ONE = 256; int data; };\n"
    "struct Pair { short x, y; };\n"
    "volatile int speed; volatile unsigned flags; volatile Pair pair; int *volatile pointer;\n"
    "static volatile enum { LEFT = -4 } facing;\n"
    "namespace game { volatile s16 lives; volatile Fixed height; }\n"
    "extern \"C\" int main() {\n"
    "    static volatile signed char tilt;\n"
    "    speed = -1; game::lives = -2; game::height.data = -3; facing = LEFT; tilt = -5;\n"
    "    flags = ~0u; pair.y = -1; pointer = (int *)~3u;\n"
    "    for (;;);\n"
    "}\n";

LOOP_TEST(a_variable_has_the_sign_of_its_type, 0, 4) {
    folder_write_text("numbers.cpp", NUMBERS_CPP);
    compile((const char *[]){"-gdwarf-2", "-gdwarf-4", "-gdwarf-5", "-flto"}[_i],
            "../../numbers.cpp -o ../../numbers.elf");
    const char *values = "speed == -1 && lives == -2 && height == -3 && facing == -4 && tilt == -5 && "
                         "flags > 0 && pair > 0 && pointer > 0";
    expect_status(gbascope("profile", "numbers.elf", "--frames", "2", "--reach", values), 0);
    expect_status(gbascope("check", "numbers.elf", "--frames", "2", "--never", "speed < 0"), 1);
}

TEST(paths_survive_a_prefix_map) {
    build_game("-DGROWTH -ffile-prefix-map=\"$(dirname \"$PWD\")\"=.");
    expect_text(profile_with("game/game.elf"), "\"src/main.c\"");
    expect_text(gbascope("profile", "--frames", "2", "--json", "-").out, "\"engine/");
}

TEST(no_path_has_a_home_folder) {
    const struct {
        const char *build, *main, *file, *shown;
    } cases[] = {
        {"/home/ann/game/build", "../src/main.c", "../src/./a.c", "src/a.c"},
        {"/home/ann/game", "src/main.c", "/home/ann/butano/bn_fixed.h", "~/butano/bn_fixed.h"},
        {"/home/ann/game", "src/main.c", "/home/bob/newlib/memcpy.c", "~/newlib/memcpy.c"},
        {"/home/ann/game", "src/main.c", "/opt/devkitpro/tonc.h", "/opt/devkitpro/tonc.h"},
        {"/home/ann/game", "src/main.c", "/home/ann/game2/a.c", "~/game2/a.c"},
        {"/var/build", "/Users/ann/game/source/main.c", "/Users/ann/game/source/a.c", "source/a.c"},
        {"/home/ann/build", "../game/src/main.c", "../game/src/a.c", "src/a.c"},
        {"/home/ann", "main.c", "main.c", "~/main.c"},
        {"C:\\Users\\Ann Lee\\game\\build", "..\\src\\main.c", "C:/Users/Ann Lee/game/src/a.c", "src/a.c"},
        {"C:\\Users\\Ann Lee\\game", "main.c", "..\\lib\\a.h", "~/lib/a.h"},
        {"./build", "../src/main.c", "../src/a.c", "src/a.c"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *build = kept(source_path_join(NULL, cases[i].build));
        char *root = source_path_root(build, kept(source_path_join(build, cases[i].main)));
        ck_assert_str_eq(kept(source_path_shown(root, kept(source_path_join(build, cases[i].file)))),
                         cases[i].shown);
        free(root);
    }
}

LOOP_TEST(a_split_or_compressed_file_gives_the_same_report, 0, 5) {
    const char *const options[] = {"--only-keep-debug", "--compress-debug-sections=zstd",
                                   "--compress-debug-sections=zlib", "--compress-debug-sections=zlib-gnu",
                                   "--only-keep-debug --compress-debug-sections=zstd"};
    build_game("-DGROWTH");
    const char *whole = profile_with("game/game.elf");
    expect_text(whole, "lib/step.h");
    run_shell(kept_format("'" GUEST_OBJCOPY "' %s game/game.elf", options[_i]));
    ck_assert_msg(!strcmp(profile_with("game/game.elf"), whole), "%s changes the report", options[_i]);
}

TEST(a_debug_file_needs_its_own_rom) {
    build_game("-DGROWTH -fno-reorder-functions");
    run_shell("'" GUEST_OBJCOPY "' --only-keep-debug game/game.elf old.debug");
    expect_refusal(gbascope("profile", "old.debug"), "give the ROM, and this with --elf");
    build_game("'-DGROWTH=count = 1' -fno-reorder-functions");
    expect_refusal(gbascope("profile", "game/game.gba", "--elf", "old.debug"), "does not match the ROM");
}

static ProgramRun debug_game(const char *script) {
    return gbascope_with_input(script, "debug", "game/game.elf");
}

TEST(a_name_that_fits_several_statics_is_refused_with_the_choices) {
    build_game("-DGROWTH");
    expect_complaint(debug_game("watch count\n"), 2,
                     "'count' could mean 2 symbols; give one of main.c::count, other.c::count");
    const char *problem = expect_status(debug_game("print data\n"), 2).err;
    expect_text(problem, "game::sprites::(anonymous namespace)::data");
    expect_text(problem, "game::sound::(anonymous namespace)::data");
    expect_output(debug_game("watch other.c::count if value\ncontinue\n"), 0, "src/other.c:2");
}

TEST(statics_are_found_as_the_source_code_names_them) {
    build_game("-DGROWTH");
    const char *script =
        "break fast\ncontinue\ncontinue\n"
        "print 1000 + game::sprites::data\nprint 2000 + game::sound::(anonymous namespace)::data\n"
        "print 3000 + (anonymous namespace)::alone\nprint 4000 + calls\n";
    const char *out = expect_status(debug_game(script), 0).out;
    const char *const values[] = {"1005", "2007", "3006", "4009"};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        expect_text(out, values[i]);
}
