// Starting a suite that is built for Windows, for scripts/test-port. Windows has no fork(), so the suite
// starts itself again for each test.
#include "testsuite/support/program.h"
#include "testsuite/support/random.h"
#include "testsuite/support/test.h"

#include "base/system/host.h"
#include "base/text.h"

#include <direct.h>
#include <process.h>
#include <stdlib.h>

enum { SKIPPED_STATUS = 77 };

void *memmem(const void *bytes, size_t size, const void *part, size_t part_size) {
    for (size_t at = 0; at + part_size <= size; at++)
        if (!memcmp((const char *)bytes + at, part, part_size))
            return (char *)bytes + at;
    return NULL;
}

char *stpcpy(char *to, const char *from) {
    size_t length = strlen(from);
    return (char *)memcpy(to, from, length + 1) + length;
}

char *strsep(char **rest, const char *separators) {
    char *word = *rest;
    *rest = word ? strpbrk(word, separators) : NULL;
    if (*rest)
        *(*rest)++ = 0;
    return word;
}

int rand_r(unsigned *seed) {
    uint64_t state = *seed;
    *seed = random_next(&state);
    return *seed >> 1;
}

char *mkdtemp(char *pattern) {
    enum { LETTERS = 6 };
    uint8_t bytes[LETTERS];
    host_random(bytes, sizeof bytes);
    for (size_t i = 0; i < LETTERS; i++)
        pattern[strlen(pattern) - LETTERS + i] = 'a' + bytes[i] % 26;
    return _mkdir(pattern) ? NULL : pattern;
}

int setenv(const char *name, const char *value, int replace) {
    return !replace && getenv(name) ? 0 : _putenv_s(name, value);
}

int unsetenv(const char *name) {
    return _putenv_s(name, "");
}

int mkfifo(const char *path, unsigned mode) {
    (void)path, (void)mode;
    exit(SKIPPED_STATUS);
}

int symlink(const char *target, const char *path) {
    (void)target, (void)path;
    exit(SKIPPED_STATUS);
}

// Such tests need Linux's tools. scripts/test-port runs their Linux build, and gives it gbascope.exe.
ProgramRun program_spawn(const char *input, const char *const *words) {
    (void)input, (void)words;
    exit(SKIPPED_STATUS);
}

int main(int argc, char **argv) {
    if (argc > 1)
        return test_run(argv[0], atoi(argv[1]), atoi(argv[1]) + 1) ? EXIT_SUCCESS : EXIT_FAILURE;
    int count = test_count(), failed = 0, skipped = 0;
    for (int number = 0; number < count; number++) {
        char *word = text_format("%d", number);
        intptr_t status = _spawnl(_P_WAIT, _pgmptr, "suite", word, NULL);
        free(word);
        if (status == SKIPPED_STATUS)
            skipped++;
        else if (status && ++failed)
            printf("Test number %d ended with status %#x\n", number, (unsigned)status);
    }
    printf("%d passed, %d failed, %d skipped\n", count - failed - skipped, failed, skipped);
    return failed ? EXIT_FAILURE : skipped == count ? SKIPPED_STATUS : EXIT_SUCCESS;
}
