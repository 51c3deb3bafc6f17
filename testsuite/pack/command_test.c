// `gbascope pack`, as a user runs it.
#include "testsuite/support/media.h"
#include "testsuite/support/program.h"

static void write_project(void) {
    media_wav("wav", (MediaWav){"10x4410", .rate = 44100});
    media_mod("mod", (MediaMod){"M.K.", 4, 1, {{0, 0, 0, 64, 0}}});
    media_save("wav", "audio/fx/Café step.WAV");
    media_save("mod", "audio/title.mod");
    folder_write_text("audio/game.yml", "rate: 18000\nmailboxes: {danger: global 8}\ncues:\n"
                                        "  FootstepGrass: {comment: Soft and wet, media: fx\\Café step.WAV}\n"
                                        "  'footstep \"grass': title.mod\n  footstep grass: title.mod\n");
}

TEST(a_sheet_gives_a_bank_a_header_and_a_report) {
    write_project();
    ProgramRun run = expect_status(gbascope("pack", "audio/game.yml", "-o", "sounds.xmf"), 0);
    expect_text(run.out, "FootstepGrass    singleton      1   100%");
    expect_text(run.out, "Soft and wet");
    expect_text(run.out, "for mixing at 18157 Hz");
    Bytes bank = folder_read("sounds.xmf");
    ck_assert_int_eq(bank_check(bank.data, bank.size), BANK_OK);
    ck_assert_uint_eq(snd_bank_sample(bank.data, "Café step")->length, 1816);
    const char *header = folder_read_text("sounds.h");
    expect_text(header, "#define SOUNDS_BANK_RATE SND_RATE_18157\n");
    expect_text(header, "#define SOUNDS_CUE_FOOTSTEP_GRASS_xE822F582 \"FootstepGrass\"\n");
    expect_text(header, "#define SOUNDS_CUE_FOOTSTEP__GRASS \"footstep \\042grass\"\n");
    expect_text(header, "#define SOUNDS_CUE_FOOTSTEP_GRASS_x35CBDF55 \"footstep grass\"\n");
    expect_text(header, "#define SOUNDS_SAMPLE_CAFu00E9_STEP \"Caf\\303\\251 step\"\n");
    expect_text(header, "#define SOUNDS_GLOBAL_DANGER 8\n");
}

TEST(comments_can_be_stripped_and_the_rate_overridden) {
    write_project();
    ProgramRun kept = expect_status(gbascope("pack", "audio/game.yml", "-o", "-"), 0);
    ck_assert_ptr_nonnull(memmem(kept.out, kept.out_size, "Soft", 4));
    expect_text(gbascope("pack", "audio/game.yml", "-o", "x.xmf", "--strip", "--rate", "11025").out,
                "Soft and wet");
    Bytes bank = folder_read("x.xmf");
    ck_assert_ptr_null(memmem(bank.data, bank.size, "Soft", 4));
    ck_assert_int_eq(snd_bank_rate(bank.data), SND_RATE_11468);
}

TEST(a_song_becomes_a_rom_that_passes_the_check) {
    write_project();
    expect_status(gbascope("pack", "audio/title.mod", "--rom", "title.gba"), 0);
    expect_status(gbascope("check", "title.gba", "--frames", "60"), 0);
}

TEST(the_demos_browser_has_no_finding_while_every_cue_is_fired) {
    char keys[1024] = "20:A";
    for (int i = 1; i <= 21; i++)
        sprintf(keys + strlen(keys), ",%d:DOWN,%d:A", 15 + 10 * i, 20 + 10 * i);
    const char *sheet = SOURCE_DIR "/engine/demo/demo.yml";
    expect_status(gbascope("pack", sheet, "--rom", "cues.gba"), 0);
    ProgramRun run =
        expect_status(gbascope("profile", "cues.gba", "--frames", "400", "--keys", keys, "--json", "-"), 0);
    ck_assert_msg(!json_array_size(json_at(program_json(run.out), "findings")), "%.900s",
                  strstr(run.out, "findings"));
}

static const char *const runaways[] = {
    "[{cue: X}, {cue: X}]",
    "[{cue: X}, {cue: X}, {repeat: forever, steps: start}]",
    "[{cue: X}, {cue: X}, {repeat: forever, steps: {set_mailbox: global9, add: 1}}]",
};

LOOP_TEST(no_script_makes_the_console_miss_a_frame, 0, COUNT_OF(runaways)) {
    write_project();
    folder_write_text("x.yml",
                      kept_format("cues: {X: {media: audio/fx/Café step.WAV, steps: %s}}", runaways[_i]));
    expect_status(gbascope("pack", "x.yml", "--rom", "x.gba", "--rate", "10512"), 0);
    expect_text(gbascope("profile", "x.gba", "--frames", "120", "--keys", "20:A").out, "No findings");
}

TEST(no_file_of_the_users_is_replaced) {
    write_project();
    folder_write_text("sound.h", "int mine;\n");
    expect_refusal(gbascope("pack", "audio/game.yml", "-o", "sound.xmf"),
                   "sound.h: is not a header that gbascope pack wrote");
    ck_assert(!file_exists("sound.xmf"));
    expect_refusal(gbascope("pack", "audio/game.yml", "--force", "--rom", "audio/fx/Café step.WAV"),
                   "is one of the inputs");
    expect_refusal(gbascope("pack", "audio/game.yml", "--rom", "audio/title.mod"), "is not a ROM that");
    ck_assert_uint_eq(folder_read("audio/title.mod").size, media_get("mod").size);
    for (int again = 0; again < 2; again++)
        expect_status(gbascope("pack", "audio/game.yml", "-o", "other.xmf"), 0);
}

TEST(inputs_that_clash_are_refused) {
    write_project();
    media_mod("mod", (MediaMod){"M.K.", 4, 2, {{0}}});
    media_save("mod", "title.mod");
    expect_refusal(gbascope("pack", "title.mod", "audio/title.mod"),
                   "audio/title.mod: would be named 'title'");
    folder_write_text("more.yml", "cues:\n  FootstepGrass: title.mod\n");
    expect_refusal(gbascope("pack", "audio/game.yml", "more.yml"),
                   "more.yml:2: 'FootstepGrass' is also defined");
    folder_write_text("more.yml", "cues:\n  Folder: audio\n");
    expect_refusal(gbascope("pack", "more.yml"), "more.yml:2: audio: is not a file");
}

LOOP_TEST(a_macro_keeps_its_meaning_when_a_cue_is_added, 0, 2) {
    static const char *const sheets[] = {"cues: {爆発: {music: true}}",
                                         "cues: {足音: {music: true}, 爆発: {music: true}}"};
    folder_write_text("game.yml", sheets[_i]);
    expect_status(gbascope("pack", "game.yml", "-o", "sounds.xmf"), 0);
    expect_text(folder_read_text("sounds.h"),
                "#define SOUNDS_CUE_u7206u767A \"\\347\\210\\206\\347\\231\\272\"\n");
}

// A step that counts in seconds needs the times of the song's rows.
TEST(a_sheets_song_keeps_its_times_if_it_is_an_input_too) {
    write_project();
    folder_write_text("game.yml", "cues:\n  A: {media: audio/title.mod, steps: [{play: {from: 1s}}]}\n");
    ProgramRun alone = expect_status(gbascope("pack", "game.yml", "-o", "-"), 0);
    ProgramRun both = expect_status(gbascope("pack", "audio/title.mod", "game.yml", "-o", "-"), 0);
    ck_assert_uint_eq(both.out_size, alone.out_size);
    ck_assert_mem_eq(both.out, alone.out, alone.out_size);
}
