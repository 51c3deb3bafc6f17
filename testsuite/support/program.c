#include "testsuite/support/program.h"

#include "base/output.h"

#include <unistd.h>

enum { LARGEST_FILE = 512 << 20 };

static bool has_entered;

void folder_enter(void) {
    if (has_entered)
        return;
    has_entered = true;
    char *folder = kept_format("%s/XXXXXX", getenv("TMPDIR"));
    ck_assert(mkdtemp(folder) && !chdir(folder));
    // The program would otherwise add annotations and a job summary to the CI job that is testing it.
    unsetenv("GITHUB_ACTIONS");
    unsetenv("GITHUB_STEP_SUMMARY");
    unsetenv("GITHUB_WORKSPACE");
}

void folder_write(const char *path, const void *data, size_t size) {
    folder_enter();
    expect_success(path_make_folders(path, &test_error) &&
                   output_write(path, OUTPUT_UNGUARDED, data, size, &test_error));
}

void folder_write_text(const char *path, const char *text) {
    folder_write(path, text, strlen(text));
}

Bytes folder_read(const char *path) {
    folder_enter();
    Bytes bytes;
    expect_success(file_read(path, LARGEST_FILE, &bytes, &test_error));
    kept(bytes.data);
    return bytes;
}

const char *folder_read_text(const char *path) {
    return (const char *)folder_read(path).data;
}

void folder_copy(const char *from, const char *to) {
    Bytes bytes = folder_read(from);
    folder_write(to, bytes.data, bytes.size);
}

const char *program_path(void) {
    const char *other = getenv("GBASCOPE_PROGRAM");
    return other ? other : BINARY_DIR "/gbascope";
}

json_t *program_json(const char *text) {
    folder_enter();
    json_error_t error;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    ck_assert_msg(root, "not JSON: %s on line %d of: %.1000s", error.text, error.line, text);
    return kept(root);
}

json_t *json_at(json_t *root, const char *path) {
    json_t *value = root;
    for (const char *step = path; *step;) {
        size_t length = strcspn(step, ".");
        value = json_is_array(value) ? json_array_get(value, strtoul(step, NULL, 10))
                                     : json_object_getn(value, step, length);
        step += length + (step[length] == '.');
    }
    ck_assert_msg(value, "the JSON has no %s", path);
    return value;
}

ProgramRun expect_status(ProgramRun run, int status) {
    ck_assert_msg(run.status == status, "status %d, not %d:\n%.2500s%.1000s", run.status, status, run.out,
                  run.err);
    return run;
}

ProgramRun expect_output(ProgramRun run, int status, const char *part) {
    expect_text(expect_status(run, status).out, part);
    return run;
}

ProgramRun expect_complaint(ProgramRun run, int status, const char *part) {
    expect_text(expect_status(run, status).err, part);
    return run;
}

ProgramRun expect_refusal(ProgramRun run, const char *part) {
    expect_complaint(run, 2, part);
    ck_assert_msg(strchr(run.err, '\n') == run.err + strlen(run.err) - 1, "not one line: %.1000s", run.err);
    ck_assert_uint_eq(run.out_size, 0);
    return run;
}

void expect_text(const char *text, const char *part) {
    ck_assert_msg(strstr(text, part), "no \"%.300s\" in:\n%.3500s", part, text);
}

void expect_no_text(const char *text, const char *part) {
    ck_assert_msg(!strstr(text, part), "\"%.300s\" in:\n%.3500s", part, text);
}

json_int_t integer_at(json_t *root, const char *path) {
    ck_assert_msg(json_is_integer(json_at(root, path)), "%s is not an integer", path);
    return json_integer_value(json_at(root, path));
}

const char *text_at(json_t *root, const char *path) {
    ck_assert_msg(json_is_string(json_at(root, path)), "%s is not a string", path);
    return json_string_value(json_at(root, path));
}

json_t *json_output(ProgramRun run, int status) {
    return program_json(expect_status(run, status).out);
}

json_t *json_find(json_t *list, const char *key, const char *text) {
    FOR_EACH_AT(item, list, "") {
        if (!strcmp(text_at(item, key), text))
            return item;
    }
    ck_abort_msg("the list has no %s '%s'", key, text);
    return NULL;
}

void expect_same_bytes(Bytes actual, Bytes expected) {
    ck_assert_uint_eq(actual.size, expected.size);
    ck_assert(bytes_equal(actual, expected));
}

void expect_same_file(const char *a, const char *b) {
    ck_assert_msg(bytes_equal(folder_read(a), folder_read(b)), "%s and %s differ", a, b);
}
