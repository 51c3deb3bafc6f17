// The build without SDL2: its configuration, and its program, which is linked from this build's libraries.
#include "testsuite/support/program.h"

static const char program[] = BINARY_DIR "/gbascope-headless";

#define headless(...) spawn(program, __VA_ARGS__)

TEST(it_configures_without_looking_for_sdl) {
    const char *script = "cmake -S \"$0\" -B build -G Ninja -DGBASCOPE_WINDOW=OFF >/dev/null\n"
                         "ninja -C build -t commands all; cat build/CMakeCache.txt build/CPackConfig.cmake\n"
                         "ninja -C build -n >/dev/null";
    const char *out = expect_status(spawn("sh", "-ec", script, SOURCE_DIR), 0).out;
    expect_text(out, "frontend/window/absent.c");
    expect_text(out, "CPACK_PACKAGE_NAME \"gbascope-headless\"");
    expect_no_text(out, "SDL2_");
    expect_no_text(out, "-lSDL2");
    expect_no_text(out, "gbascope_window");
}

TEST(it_loads_no_sdl_and_reports_the_same) {
    expect_no_text(expect_status(spawn("ldd", program), 0).out, "SDL");
    ck_assert_str_eq(expect_status(headless("profile", "--frames", "20", "--json", "-"), 0).out,
                     gbascope("profile", "--frames", "20", "--json", "-").out);
    expect_status(headless("run", "--headless", "--frames", "2", "--screenshot", "a.png"), 0);
    ck_assert(file_exists("a.png"));
}

TEST(commands_that_need_a_window_say_so) {
    expect_refusal(headless("run"),
                   "this build has no window (it was configured with GBASCOPE_WINDOW=OFF); add --headless");
    expect_refusal(headless("run", "--native", "game.so"), "--native needs one");
}
