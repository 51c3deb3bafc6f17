// Sound buffers that the user declares, on the command line and in a budget file.
#include "testsuite/support/program.h"

// Its loop is 304 bytes long, and is played whole. Declaring less makes the rest an over-read.
#define LOOP (GUEST_DIR "/planted_audio_overread_twin.elf")
#define MIXED (GUEST_DIR "/planted_audio_stale_twin.elf")

static ProgramRun check_with(const char *rom, const char *buffer) {
    return gbascope("check", rom, "--frames", "40", "--sound-buffer", buffer);
}

TEST(a_declared_buffer_ends_where_it_is_said_to) {
    expect_status(check_with(LOOP, "static_loop"), 0);
    expect_status(check_with(LOOP, "static_loop:304"), 0);
    ProgramRun run = expect_status(check_with(LOOP, "static_loop:0x100"), 1);
    expect_text(run.out, "bytes past the 256");
    expect_text(run.out, "--sound-buffer");
}

// The two slots that it plays are the last of `memory`'s first ten.
TEST(it_overrides_where_the_mixer_stops_writing) {
    expect_status(check_with(MIXED, "memory:3040"), 0);
    expect_output(check_with(MIXED, "memory:3008"), 1, "32 bytes past the 272");
}

TEST(a_budget_declares_it_too) {
    folder_copy(LOOP, "game.elf");
    folder_write_text("budget.yml", "rom: game.elf\nsound_buffer: [static_loop:256, 0x02000000:16]\n"
                                    "scenarios:\n- {name: a, frames: 40}\n");
    expect_output(gbascope("check", "budget.yml"), 1, "audio_overread");
    expect_status(gbascope("check", "budget.yml", "--sound-buffer", "static_loop"), 0);
    folder_write_text("budget.yml", "rom: game.elf\nsound_buffer: static_loop:256\n"
                                    "scenarios:\n- {name: a, frames: 40, sound_buffer: static_loop}\n");
    expect_status(gbascope("check", "budget.yml"), 0);
}

static const char *const REFUSALS[][2] = {
    {"no_such_buffer", "is no variable"}, {"main", "is no variable"},       {"0x03001000", "needs its size"},
    {"static_loop:0", "needs a size"},    {"static_loop:", "needs a size"}, {"0x06000000:16", "does not lie"},
    {"0x03007FFC:8", "does not lie"},     {":16", "is no variable"},
};

LOOP_TEST(a_buffer_that_makes_no_sense_is_refused, 0, COUNT_OF(REFUSALS)) {
    expect_refusal(check_with(LOOP, REFUSALS[_i][0]), REFUSALS[_i][1]);
}
