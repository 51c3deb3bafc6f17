// Runs the commands of docs/walkthrough.md in order, and holds them to the output that the page shows.
#include "testsuite/support/program.h"

#include <ctype.h>

// Figures depend on the cross-compiler, and line breaks on the figures, so only the letters are compared.
static char *letters_of(const char *text) {
    char *letters = text_copy(text), *end = letters;
    for (; *text; text++)
        if (isalpha((unsigned char)*text))
            *end++ = *text;
    *end = 0;
    return letters;
}

static ProgramRun run_in_shell(const char *command) {
    char *script = kept_format("gbascope() { \"$0\" \"$@\"; }\n%s", command);
    return spawn("sh", "-c", script, GBASCOPE_PROGRAM);
}

static void expect_line(ProgramRun run, const char *line) {
    char *printed = kept(letters_of(run.out)), *shown = kept(letters_of(line));
    ck_assert_msg(strstr(printed, shown), "the page shows \"%s\", but the output ends:\n%s", line,
                  run.out + (run.out_size > 3000 ? run.out_size - 3000 : 0));
}

// A command that should fail says so in a comment.
TEST(the_commands_print_what_the_page_shows) {
    expect_status(run_in_shell("ln -s '" SOURCE_DIR "/engine' '" SOURCE_DIR "/testsuite' ."), 0);
    char *page = kept(text_copy(folder_read_text(SOURCE_DIR "/docs/walkthrough.md"))), *rest = page;
    ProgramRun run = {0};
    unsigned failing_commands = 0;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (!strncmp(line, "$ ", 2)) {
            bool fails = strstr(line, "# exits with 1");
            run = expect_status(run_in_shell(line + 2), fails);
            failing_commands += fails;
        } else if (!strncmp(line, "```", 3)) {
            run.out = NULL;
        } else if (run.out) {
            expect_line(run, line);
        }
    }
    ck_assert_uint_eq(failing_commands, 1);
}
