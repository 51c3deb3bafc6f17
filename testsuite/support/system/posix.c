// Starting a suite, and starting programs from its tests, on Linux.
#include "testsuite/support/kept.h"
#include "testsuite/support/program.h"
#include "testsuite/support/test.h"

#include "base/memory.h"

#include <err.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 16, SIGNAL_STATUS = 128 };

static Bytes take_stream(FILE *stream) {
    fseek(stream, 0, SEEK_END);
    Bytes bytes = bytes_allocate(ftell(stream));
    rewind(stream);
    ck_assert_uint_eq(fread(kept(bytes.data), 1, bytes.size, stream), bytes.size);
    fclose(stream);
    return bytes;
}

static pid_t start(const char *const *words, FILE *const streams[3]) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int descriptor = 0; descriptor < 3; descriptor++)
        posix_spawn_file_actions_adddup2(&actions, fileno(streams[descriptor]), descriptor);
    pid_t child;
    int failure = posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    ck_assert_msg(!failure, "cannot run %s: %s", words[0], strerror(failure));
    return child;
}

ProgramRun program_spawn(const char *input, const char *const *words) {
    folder_enter();
    FILE *const streams[3] = {memory_check(tmpfile()), memory_check(tmpfile()), memory_check(tmpfile())};
    fputs(input, streams[STDIN_FILENO]);
    rewind(streams[STDIN_FILENO]);
    int status;
    struct rusage usage;
    ck_assert(wait4(start(words, streams), &status, 0, &usage) > 0);
    fclose(streams[STDIN_FILENO]);
    Bytes out = take_stream(streams[STDOUT_FILENO]), err = take_stream(streams[STDERR_FILENO]);
    return (ProgramRun){.status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status),
                        .out = (const char *)out.data,
                        .err = (const char *)err.data,
                        .out_size = out.size,
                        .peak_kilobytes = usage.ru_maxrss};
}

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

int main(int argc, char **argv) {
    (void)argc;
    Sweeper sweeper = begin_temporary_folder();
    bool passed = test_run(argv[0], 0, test_count());
    close(sweeper.lifeline);
    waitpid(sweeper.process, NULL, 0);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
