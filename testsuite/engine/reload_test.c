// Replacing a native program's code while it runs.
#include "base/text.h"
#include "frontend/native/library.h"
#include "frontend/native/machine.h"
#include "testsuite/support/program.h"
#include "testsuite/support/test.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct Session {
    NativeLibrary *library;
    NativeMachine *machine;
    int count;
    Error error;
} Session;

static void read_count(void *session, const uint16_t *picture, const int16_t *sound, size_t pairs) {
    (void)sound;
    (void)pairs;
    ((Session *)session)->count = picture[0];
}

static int count_after(Session *session, unsigned frames) {
    while (frames--)
        native_step(session->machine);
    return session->count;
}

static void begin(Session *session) {
    folder_copy(BINARY_DIR "/counter_by_1" MODULE_SUFFIX, "game.so");
    session->library = native_library_open("game.so", &session->error);
    ck_assert_msg(session->library, "%s", session->error.message);
    session->machine = native_create(native_library_program(session->library),
                                     &(NativeHost){.context = session, .present = read_count});
    ck_assert_int_eq(count_after(session, 6), 5);
}

static void end(Session *session) {
    native_destroy(session->machine);
    native_library_close(session->library);
}

static void expect_change(Session *session, NativeReload outcome) {
    ck_assert_int_eq(native_library_poll(session->library, &session->error), NATIVE_UNCHANGED);
    ck_assert_int_eq(native_library_poll(session->library, &session->error), outcome);
    ck_assert_int_eq(native_library_poll(session->library, &session->error), NATIVE_UNCHANGED);
    native_replace(session->machine, native_library_program(session->library));
}

TEST(new_code_keeps_the_state) {
    Session session;
    begin(&session);
    folder_copy(BINARY_DIR "/counter_by_100" MODULE_SUFFIX, "game.so");
    expect_change(&session, NATIVE_RELOADED);
    ck_assert_int_eq(count_after(&session, 3), 206);
    end(&session);
}

TEST(a_state_of_another_size_starts_afresh) {
    Session session;
    begin(&session);
    folder_copy(BINARY_DIR "/counter_larger" MODULE_SUFFIX, "game.so");
    expect_change(&session, NATIVE_RELOADED);
    ck_assert_int_eq(count_after(&session, 3), 20);
    end(&session);
}

TEST(a_half_written_or_broken_library_leaves_the_old_code) {
    Session session;
    begin(&session);
    Bytes next = folder_read(BINARY_DIR "/counter_by_100" MODULE_SUFFIX);
    folder_write("game.so", next.data, next.size / 2);
    expect_change(&session, NATIVE_UNCHANGED);
    folder_write_text("game.so", "not a library");
    expect_change(&session, NATIVE_BROKEN);
    expect_text(session.error.message, "game.so: cannot be loaded");
    ck_assert_int_eq(count_after(&session, 3), 8);
    folder_write("game.so", next.data, next.size);
    expect_change(&session, NATIVE_RELOADED);
    end(&session);
}

static void use_own_temporary_folder(void) {
    folder_enter();
    ck_assert(path_make_folders("temporary/", &(Error){""}));
    setenv("TMPDIR", "temporary", true);
    setenv("TMP", "temporary", true);
}

static size_t count_temporary_files(void) {
    size_t count;
    char **paths = path_list("temporary", "", &count);
    for (size_t i = 0; i < count; i++)
        free(paths[i]);
    free(paths);
    return count;
}

#ifdef _WIN32
TEST(the_copies_of_a_process_that_crashed_are_removed) {
    use_own_temporary_folder();
    char *starting = text_format("temporary/gbascope-%d-0123456789abcdef.dll", getpid());
    folder_write_text(starting, "its maker is running, and about to load it");
    folder_write_text("temporary/gbascope-2000000000-0123456789abcdef.dll", "its maker has gone");
    folder_write_text("temporary/gbascope-2000000000-0123456789abcdef.dll.txt", "somebody else's");
    Session session;
    begin(&session);
    end(&session);
    ck_assert(!file_exists("temporary/gbascope-2000000000-0123456789abcdef.dll"));
    ck_assert_uint_eq(count_temporary_files(), 2);
    free(starting);
}
#else
TEST(a_crash_would_leave_no_copy_behind) {
    use_own_temporary_folder();
    Session session;
    begin(&session);
    folder_copy(BINARY_DIR "/counter_by_100" MODULE_SUFFIX, "game.so");
    expect_change(&session, NATIVE_RELOADED);
    folder_write_text("game.so", "not a library");
    expect_change(&session, NATIVE_BROKEN);
    ck_assert_uint_eq(count_temporary_files(), 0);
    end(&session);
}
#endif
