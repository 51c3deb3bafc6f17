// What `cmake --install` and CPack give, used from outside the build tree.
#include "testsuite/support/media.h"
#include "testsuite/support/program.h"

// Runs a script in a folder that holds an installation, moved from where it was made, with its bin on the
// PATH.
static const char *with_installation(const char *script) {
    folder_write_text("script", script);
    const char *prepare = "cmake --install \"$1\" --prefix made >/dev/null; mv made 'my prefix'\n"
                          "prefix=\"$PWD/my prefix\" source=$2; PATH=$prefix/bin:$PATH; . ./script";
    return expect_status(spawn("bash", "-eo", "pipefail", "-c", prepare, "bash", BINARY_DIR, SOURCE_DIR), 0)
        .out;
}

TEST(the_installed_program_profiles_its_own_rom) {
    json_t *report = program_json(with_installation("gbascope profile --frames 20 --json -"));
    ck_assert_int_gt(integer_at(report, "mixer.cycles.max"), 0);
}

TEST(a_game_builds_against_the_package_and_follows_its_media) {
    const char *output =
        with_installation("cp -r \"$source/testsuite/package/game\" .\n"
                          "cmake -S game -B rom -G Ninja -DCMAKE_BUILD_TYPE=RelWithDebInfo \\\n"
                          "    --toolchain \"$prefix/lib/cmake/gbascope/gba-toolchain.cmake\"\n"
                          "for song in tune jingle; do\n"
                          "    cp \"$source/engine/demo/media/$song.mod\" game/title.mod\n"
                          "    cmake --build rom\n"
                          "    gbascope run rom/game.elf --headless --frames 30 --wav $song.wav\n"
                          "done\n"
                          "cmp tune.wav jingle.wav || true\n"
                          "ctest --test-dir rom --no-tests=error\n"
                          "cmake -S game -B native -G Ninja && cmake --build native\n"
                          "nm --dynamic --undefined-only native/libgame.so");
    expect_text(output, "tune.wav jingle.wav differ");
    expect_text(output, "U hw_write16");
    expect_no_text(output, "U snd_");
}

TEST(the_manual_page_is_clean_and_its_examples_can_be_pasted) {
    const char *page = with_installation("zcat \"$prefix/share/man/man1/gbascope.1.gz\" |\n"
                                         "    groff -man -ww -Tutf8 -P-cbou -rLL=200n 2>&1");
    expect_no_text(page, "troff:");
    expect_text(page, "gbascope check budget.yml --only 'boss fight' --sweep 16\n");
    expect_text(page, "continue\\nbacktrace\\n' | gbascope debug game.elf\n");
    expect_text(page, "-j, --jobs N\n");
}

TEST(bash_completes_commands_options_and_paths) {
    const char *offers =
        with_installation(". \"$prefix/share/bash-completion/completions/gbascope\"\n"
                          "compopt() { printf paths; }\n"
                          "offer() {\n"
                          "    COMP_WORDS=(gbascope \"$@\") COMP_CWORD=$#\n"
                          "    _gbascope gbascope \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"\n"
                          "    echo \"${COMPREPLY[*]}\"\n"
                          "}\n"
                          "offer p; offer check --ba; offer check --baseline ''; offer check -j ''; offer "
                          "run ''; offer help a");
    ck_assert_str_eq(offers, "profile pack\n--baseline\npaths\n\npaths\naudition\n");
}

TEST(fish_completes_commands_and_options) {
    const char *offers = with_installation(
        "HOME=$PWD fish --no-config -c 'source $argv[1]; complete -C \"gbascope pr\"\n"
        "    complete -C \"gbascope check --li\"' \"$prefix/share/fish/vendor_completions.d/gbascope.fish\"");
    expect_text(offers, "profile\tSay where");
    expect_text(offers, "--list\tPrint the scenarios' names");
}

TEST(zsh_is_told_the_options) {
    const char *offers = with_installation(
        "zsh -f -c '_arguments() { print -rl -- $@ }; words=(gbascope check -) CURRENT=3; . $1' \\\n"
        "    zsh \"$prefix/share/zsh/site-functions/_gbascope\"");
    expect_text(offers, "\n--list[Print the scenarios' names");
    expect_text(offers, "\n-j+[Run N at a time (default\\: one");
    expect_text(offers, "report]:FILE:_files\n");
}

TEST(the_deb_has_debians_layout_and_needs_no_compiler) {
    const char *script =
        "cpack --config \"$1/CPackConfig.cmake\" -B . -D CPACK_DEBIAN_COMPRESSION_TYPE=gzip &&\n"
        "dpkg-deb --field gbascope*.deb Depends >depends && dpkg-deb --contents gbascope*.deb";
    const char *files = expect_status(spawn("sh", "-c", script, "sh", BINARY_DIR), 0).out;
    expect_text(files, " ./usr/bin/gbascope\n");
    expect_text(files, " ./usr/share/zsh/vendor-completions/_gbascope\n");
    expect_text(files, "/copyright\n");
    expect_text(folder_read_text("depends"), "libcapstone");
    expect_no_text(folder_read_text("depends"), "arm-none-eabi");
}

// The game's constructors read its bank, and it exits with its song's channels.
TEST(a_devkitpro_makefile_finds_its_bank_and_follows_it) {
    media_mod("4.mod", (MediaMod){"M.K.", 4, 1, {{0}}});
    media_mod("6.mod", (MediaMod){"6CHN", 6, 1, {{0}}});
    media_save("4.mod", "4.mod");
    media_save("6.mod", "6.mod");
    const char *output = with_installation(
        "cp -r \"$source/testsuite/package/make_game\" game; mkdir game/data; ln -s \"$prefix\" installed\n"
        "build() { make -s -C game PREFIX=$PWD/installed >&2; }\n"
        "for step in 4:data 6:data 4:.; do\n"
        "    rm -f game/data/*; gbascope pack ${step%:*}.mod -o game/${step#*:}/sounds.xmf >&2; build\n"
        "    gbascope check game/build/game.elf --frames 9 -S 3 -R r0 >&2 || printf $?\n"
        "done\n"
        "touch built; build; find game/build -newer built");
    ck_assert_str_eq(output, "464");
}
