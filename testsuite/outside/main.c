// Runs other people's ROMs: hardware tests for a score, and any of them as a check on the fast loop or
// against libmgba.
#include "testsuite/outside/modes.h"

#include <stdio.h>
#include <string.h>

static const char usage[] =
    "usage: gbascope-outside score|steppers|mgba FOLDER [OPTION]...\n"
    "\n"
    "  score        judge the hardware tests and the mGBA test suite\n"
    "  steppers     compare the fast loop with the plain stepper, on every ROM\n"
    "  mgba         compare picture and sound with libmgba's, on the homebrew\n"
    "\n"
    "FOLDER holds the files that testsuite/outside/*.tsv list, under those names. For steppers and mgba\n"
    "it may be any folder of .gba files.\n"
    "\n"
    "  --only TEXT  only the runs whose name contains TEXT\n"
    "  --frames N   the most frames that steppers and mgba run (1800)\n"
    "  --png DIR    save the screens that fail or differ\n"
    "  --plain      use the plain stepper for score and mgba\n"
    "  --verbose    list every run and every failing case\n";

int main(int argc, char **argv) {
    (void)argc;
    Options options = read_command_line(argv, 2, usage);
    const char *mode = options.words[0], *folder = options.words[1];
    bool score = !strcmp(mode, "score"), steppers = !strcmp(mode, "steppers");
    if (!score && !steppers && strcmp(mode, "mgba") != 0) {
        fputs(usage, stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    RunList list = {0};
    if (score || (steppers && list_has_hardware_tests(folder)))
        list_add_hardware_tests(&list, folder, options.only);
    if (!score)
        list_add_homebrew(&list, folder, options.only, options.frames);
    list_require_runs(&list, folder, options.only);
    bool fine = (score ? score_runs : steppers ? compare_steppers : compare_with_mgba)(&list, &options);
    list_free(&list);
    return !fine;
}
