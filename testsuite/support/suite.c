#include "testsuite/support/suite.h"

#include "base/text.h"

#include <err.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

// A guard against hangs only: no test measures time.
enum { TIMEOUT_SECONDS = 900 };
enum { OPEN_FOLDERS = 16 };

// A process that removes the suite's TMPDIR once the last holder of `lifeline` has gone, however it went.
typedef struct Sweeper {
    pid_t process;
    int lifeline;
} Sweeper;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

// It has its own session, so that what interrupts the suite does not reach it.
_Noreturn static void sweep(const char *folder, const int ends[2]) {
    char unused;
    setsid();
    close(ends[1]);
    if (read(ends[0], &unused, 1) == 0)
        nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    _exit(EXIT_SUCCESS);
}

static Sweeper begin_temporary_folder(void) {
    const char *parent = getenv("TMPDIR");
    char *folder = text_format("%s/gbascope-test-XXXXXX", parent && *parent ? parent : "/tmp");
    int ends[2];
    pid_t process;
    if (!mkdtemp(folder) || setenv("TMPDIR", folder, true) || pipe2(ends, O_CLOEXEC) ||
        (process = fork()) < 0)
        err(EXIT_FAILURE, "%s", folder);
    if (!process)
        sweep(folder, ends);
    close(ends[0]);
    free(folder);
    return (Sweeper){process, ends[1]};
}

static int count_failures(const char *name) {
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures;
}

int main(int argc, char **argv) {
    (void)argc;
    Sweeper sweeper = begin_temporary_folder();
    int failures = count_failures(argv[0]);
    close(sweeper.lifeline);
    waitpid(sweeper.process, NULL, 0);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
