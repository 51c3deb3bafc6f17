#include "testsuite/fuzz/fuzz.h"

#include "base/output.h"
#include "frontend/check/judge.h"
#include "frontend/report/formats.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>

void fuzz_fail(const char *promise) {
    fprintf(stderr, "This does not hold: %s\n", promise);
    abort();
}

void fuzz_check_refusal(const Error *error, const char *name) {
    if (strstr(error->message, name))
        return;
    fprintf(stderr, "%s\n", error->message);
    fuzz_fail("a refusal names its file");
}

uint8_t fuzz_take(const uint8_t **data, size_t *size) {
    if (!*size)
        return 0;
    --*size;
    return *(*data)++;
}

char *fuzz_take_text(const uint8_t **data, size_t *size, const char *separator) {
    const uint8_t *end = *size ? memmem(*data, *size, separator, strlen(separator)) : NULL;
    size_t length = end ? (size_t)(end - *data) : *size, taken = end ? length + strlen(separator) : length;
    char *text = (char *)bytes_copy(*data, length).data;
    *data += taken;
    *size -= taken;
    return text;
}

char *fuzz_make_folder(void) {
    char *folder = text_copy(FUZZ_DIR "/scratch-XXXXXX");
    fuzz_require(mkdtemp(folder));
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void fuzz_remove_folder(char *folder) {
    fuzz_require(!nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS));
    free(folder);
}

char *fuzz_write_file(const char *folder, const char *name, const void *data, size_t size) {
    char *path = text_format("%s/%s", folder, name);
    Error error;
    fuzz_require(path_make_folders(path, &error) && output_write(path, OUTPUT_UNGUARDED, data, size, &error));
    return path;
}

const FuzzGame *fuzz_game(FuzzGame *kept) {
    if (kept->symbols)
        return kept;
    Error error;
    GameOptions options = {.rom = text_format(GUEST_DIR "/%s.elf", kept->name)};
    fuzz_require(game_load(&options, &kept->game, &error));
    kept->symbols = game_symbols(&kept->game, &error);
    return kept;
}

static uint32_t frame_count(uint8_t how) {
    return (how & FUZZ_FRAMES) + 1;
}

static SessionOptions session_options(uint32_t first, uint8_t how) {
    FrameRange range = {first, (how & FUZZ_DETAIL) == FUZZ_DETAIL};
    return (SessionOptions){.profile.detail = range, .timeline = range};
}

static void ignore_sound(void *context, uint32_t frame, const int16_t *samples, size_t pairs) {
    (void)context, (void)frame, (void)samples, (void)pairs;
}

Result *fuzz_watch(Gba *gba, Symbols *symbols, uint8_t how) {
    SessionOptions options = session_options(gba_frame(gba), how);
    Session *session = session_create(gba, symbols, &options);
    Watcher output = {.every_picture = true, .sound = ignore_sound};
    play_frames(gba, session, gba_frame(gba) + frame_count(how), how & FUZZ_OUTPUT ? &output : &(Watcher){0});
    return session_finish(session);
}

static void write_reports(const Report *report, bool with_html) {
#define WRITER(name, ...) report_write_##name,
    bool (*const writers[])(const Report *, FILE *, Error *) = {REPORT_FORMATS(WRITER) NULL};
    TextBuilder text;
    FILE *out = text_begin(&text);
    Error error;
    for (size_t i = 0; writers[i]; i++)
        if (with_html || writers[i] != report_write_html)
            fuzz_require(writers[i](report, out, &error));
    report_write_summary(report, out, true);
    report_write_github(report, out);
    free(text_end(&text));
}

void fuzz_profile(const Game *game, Symbols *symbols, uint8_t how) {
    Error error;
    Gba *gba = game_start(game, NULL, &error);
    ReportRun run = {.name = "input",
                     .plan = {.game = game,
                              .symbols = symbols,
                              .frames = frame_count(how),
                              .session = session_options(0, how)},
                     .result = fuzz_watch(gba, symbols, how)};
    gba_destroy(gba);
    judge_run(&(Scenario){0}, &run);
    if (how & FUZZ_REPORTS)
        write_reports(&(Report){.runs = &run, .run_count = 1}, (how & FUZZ_EVERYTHING) == FUZZ_EVERYTHING);
    report_run_free(&run);
}
