// Running the real program as a user would, in a temporary folder, and reading what it wrote.
// Check gives each test its own process, so nothing handed out here needs freeing.
#pragma once

#include "base/file.h"
#include "testsuite/support/test.h"

#include <jansson.h>

// Makes an empty temporary folder the current one, unless that has been done. It is removed when the suite
// ends. Every function below starts by calling this.
void folder_enter(void);
// Makes any folders on the way.
void folder_write(const char *path, const void *data, size_t size);
void folder_write_text(const char *path, const char *text);
void folder_copy(const char *from, const char *to);
// The data is followed by a zero byte. Fails the test if there is no such file.
Bytes folder_read(const char *path);
const char *folder_read_text(const char *path);

typedef struct ProgramRun {
    int status; // 128 + N if signal N ended it
    const char *out;
    const char *err;
    size_t out_size;
    long peak_kilobytes;
} ProgramRun;

// Any program, found on the PATH, with `input` on its standard input. `words` ends with a null.
ProgramRun program_spawn(const char *input, const char *const *words);

#define spawn(...) program_spawn("", (const char *[]){__VA_ARGS__, NULL})

// This build's gbascope, unless $GBASCOPE_PROGRAM names another, as it does when a port is tested.
const char *program_path(void);
#define GBASCOPE_PROGRAM program_path()

// gbascope("profile", GUEST_DIR "/game.elf", "--frames", "10").
#define gbascope_with_input(input, ...) \
    program_spawn(input, (const char *[]){GBASCOPE_PROGRAM, __VA_ARGS__, NULL})
#define gbascope(...) gbascope_with_input("", __VA_ARGS__)

// Fails the test unless the text is valid JSON.
json_t *program_json(const char *text);
// The value at a path such as "mixer.functions.0.name". Fails the test if there is none.
json_t *json_at(json_t *root, const char *path);
// These also fail it if the value is of another type.
json_int_t integer_at(json_t *root, const char *path);
const char *text_at(json_t *root, const char *path);
// The standard output of a run that must have ended with `status`.
json_t *json_output(ProgramRun run, int status);
#define gbascope_json(status, ...) json_output(gbascope(__VA_ARGS__, "--json", "-"), status)
// The first object of a list whose member `key` is this text. Fails the test if there is none.
json_t *json_find(json_t *list, const char *key, const char *text);
// Runs a statement with `item` as each element of the list at a path.
#define FOR_EACH_AT(item, root, path)                                     \
    for (json_t *list_ = json_at(root, path), *item; list_; list_ = NULL) \
        for (size_t index_ = 0; ((item) = json_array_get(list_, index_)); index_++)

// Each of these shows the program's output if it fails, and returns the run.
ProgramRun expect_status(ProgramRun run, int status);
// The status, and `part` somewhere in the standard output, or in the standard error.
ProgramRun expect_output(ProgramRun run, int status, const char *part);
ProgramRun expect_complaint(ProgramRun run, int status, const char *part);
// Status 2, no standard output, and one line of standard error that holds `part`.
ProgramRun expect_refusal(ProgramRun run, const char *part);

void expect_text(const char *text, const char *part);
void expect_no_text(const char *text, const char *part);
void expect_same_bytes(Bytes actual, Bytes expected);
void expect_same_file(const char *a, const char *b);
