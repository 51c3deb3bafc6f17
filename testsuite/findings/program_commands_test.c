// The faults of the program as a user meets them: in `check`, in the debugger and with --dirty-ram.
#include "testsuite/support/program.h"

#define PLANTED(kind) GUEST_DIR "/planted_" kind ".elf"
#define ROW(kind, status, instruction) \
    { kind, PLANTED(kind), PLANTED(kind "_twin"), "break finding " kind "\nc\n", status, instruction }

static const struct {
    const char *name, *rom, *twin, *script;
    int status;
    const char *instruction; // its source line
} KINDS[] = {
    ROW("hang", 1, "while (!ready)"),
    ROW("panic", 1, "\"__assert_func\""),
    ROW("stack_overflow", 1, "flood_fill(uint32_t depth)"),
    ROW("dma_race", 1, "REG32(0x0DC) ="),
    ROW("bad_access", 1, "AT(uint8_t, VRAM + i) ="),
    ROW("uninitialised_read", 0, "if (*lives > 1)"),
};

static json_t *findings_of(const char *rom) {
    return json_at(program_json(gbascope("profile", rom, "--frames", "40", "--json", "-").out), "findings");
}

LOOP_TEST(check_fails_on_each_error_and_passes_its_twin, 0, COUNT_OF(KINDS)) {
    ck_assert_str_eq(text_at(findings_of(KINDS[_i].rom), "0.kind"), KINDS[_i].name);
    ck_assert_uint_eq(json_array_size(findings_of(KINDS[_i].twin)), 0);
    expect_status(gbascope("check", KINDS[_i].rom, "--frames", "40"), KINDS[_i].status);
    expect_status(gbascope("check", KINDS[_i].twin, "--frames", "40"), 0);
}

LOOP_TEST(the_debugger_stops_before_the_instruction_at_fault, 0, COUNT_OF(KINDS)) {
    ProgramRun run = gbascope_with_input(KINDS[_i].script, "debug", KINDS[_i].rom, "--source", SOURCE_DIR);
    expect_output(run, 0, KINDS[_i].instruction);
    run = gbascope_with_input("", "debug", KINDS[_i].rom, "--frames", "40", "--at", "finding:1", "--source",
                              SOURCE_DIR);
    expect_output(run, 0, KINDS[_i].instruction);
}

// `_i` is the hang or the panic.
LOOP_TEST(no_budget_is_drafted_from_a_frozen_run, 0, 2) {
    expect_complaint(gbascope("check", "--init", KINDS[_i].rom, "--frames", "40"), 1, "stops in frame 20");
    ck_assert(!file_exists("budget.yml"));
    expect_status(gbascope("check", "--init", KINDS[_i].twin, "--frames", "40"), 0);
    expect_text(folder_read_text("budget.yml"), "stack: {min_free: ");
}

static const char *ram_with_seed(const char *seed) {
    const char *script = "memory 0x02030000, 16\nmemory 0x03007E00, 16\nmemory 0x03007FF0, 16\n";
    return strstr(gbascope_with_input(script, "debug", PLANTED("hang"), "--dirty-ram", seed).out,
                  "0x02030000  ");
}

TEST(each_seed_gives_its_own_junk_but_spares_the_bios_area) {
    expect_text(ram_with_seed("0"), "0x02030000  00 00 00 00 00 00 00 00");
    expect_no_text(ram_with_seed("1"), "0x02030000  00 00 00 00");
    expect_no_text(ram_with_seed("1"), "0x03007E00  00 00 00 00");
    expect_text(ram_with_seed("1"), "0x03007FF0  00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00");
    ck_assert_str_eq(ram_with_seed("1"), ram_with_seed("1"));
    ck_assert_str_ne(ram_with_seed("1"), ram_with_seed("4294967295"));
}

TEST(a_sweep_starts_with_junk_and_says_which) {
    folder_write_text("budget.yml",
                      "rom: " PLANTED("uninitialised_read") "\nscenarios:\n  - name: main\n    frames: 30\n"
                                                            "    never: [\"[0x02030000] != 0\"]\n");
    expect_status(gbascope("check", "budget.yml"), 0);
    expect_output(gbascope("check", "budget.yml", "--sweep", "1"), 1, "--dirty-ram 1");
}
