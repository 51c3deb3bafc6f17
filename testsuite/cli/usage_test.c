#include "testsuite/cli/subject.h"

#include "frontend/cli/command.h"

#define COMMAND_ADDRESS(name) &name##_command,
static const Command *const commands[] = {COMMANDS(COMMAND_ADDRESS)};

LOOP_TEST(help_covers_every_command_and_option, 0, COUNT_OF(commands)) {
    const Command *command = commands[_i];
    expect_output(gbascope("--help"), 0, command->name);
    const char *help = expect_status(gbascope(command->name, "--help"), 0).out;
    ck_assert_str_eq(gbascope("help", command->name).out, help);
    expect_text(help, "Examples:\n  ");
    for (const OptionGroup *group = command->groups; group->title; group++)
        for (const Option *option = group->options; option->name; option++)
            expect_text(help, option->name);
}

TEST(the_version_is_printed) {
    ck_assert_str_eq(expect_status(gbascope("--version"), 0).out, "gbascope " GBASCOPE_VERSION "\n");
}

TEST(no_command_gives_the_help_as_an_error) {
    expect_complaint(spawn(GBASCOPE_PROGRAM), 2, "Usage:");
}

// The message, then the words.
static const char *const mistakes[][8] = {
    {"did you mean 'profile'?", "profil"},
    {"a command must come before 'game.elf'", "game.elf"},
    {"did you mean --frames?", "profile", "game.elf", "--fames", "3"},
    {"unknown option '-x'", "profile", "-x"},
    {"--frames must be a whole number from 1 to", "profile", "game.elf", "--frames", "1e3"},
    {"--frames must be a whole number from 1 to", "profile", "game.elf", "--frames=0"},
    {"--json needs a value", "profile", "game.elf", "--json"},
    {"--json needs a value", "profile", "game.elf", "--json", "--detail"},
    {"--keys is given twice", "profile", "game.elf", "--keys", "1:A", "--keys", "2:B"},
    {"--detail takes no value", "profile", "game.elf", "--detail=1"},
    {"unexpected 'more.gba'", "profile", "game.elf", "more.gba"},
    {"usage: gbascope check", "check"},
    {"--keys: '5:X'", "profile", "game.elf", "--keys", "5:X"},
    {"no.keys: cannot read", "run", "--headless", "game.elf", "--input", "no.keys"},
    {"no\\x0A.gba: cannot read", "profile", "no\n.gba"},
    {"is over the limit of 16 KB", "profile", subject, "--bios", "/dev/zero"},
    {"has no function 'mixx'", "profile", "game.elf", "--mixer", "mixx"},
    {"skipping 600 frames leaves none", "profile", "game.elf", "--skip", "600"},
    {"is an input, which --json would replace", "profile", "game.elf", "--json", "./game.elf"},
    {"game.elf: is not one of gbascope's JSON reports", "profile", "--json", "game.elf"},
    {"game.gba: is not a WAV file", "run", "--headless", "--wav", "game.gba"},
    {"is named by both --json and --junit", "profile", "game.elf", "--json", "-", "--junit", "-"},
    {"no/a.png: cannot write", "profile", "game.elf", "--screenshot", "no/a.png"},
    {"does not match the ROM", "profile", subject_image, "--elf", subject_with_slow_mixer},
    {"need a budget file", "check", "game.elf", "--update"},
    {"no completion for 'csh'; ", "help", "--completion", "csh"},
    {"give only one of", "help", "check", "--man"},
    {"--tolerance needs --baseline", "check", "game.elf", "--tolerance", "5%"},
    {"-R must be a register", "check", "game.elf", "-S3", "-R", "r15"},
};

LOOP_TEST(a_mistake_gets_one_line_and_status_2, 0, COUNT_OF(mistakes)) {
    folder_copy(subject, "game.elf");
    folder_copy(subject_image, "game.gba");
    const char *words[COUNT_OF(mistakes[0]) + 1] = {0};
    memcpy(words, mistakes[_i], sizeof mistakes[_i]);
    words[0] = GBASCOPE_PROGRAM;
    expect_refusal(program_spawn("", words), mistakes[_i][0]);
    expect_same_file(subject, "game.elf");
}
