#include "frontend/check/golden.h"

#include "base/memory.h"
#include "frontend/check/judge.h"
#include "frontend/load/picture.h"
#include "frontend/report/wording.h"

#include <stdlib.h>
#include <string.h>

enum {
    CHANNELS = 2,
    DIFFERENCE_COLOUR = 0x7C1F, // magenta
    QUARTER_BRIGHTNESS_MASK = 0x1CE7,
};

struct Goldens {
    const Scenario *scenario;
    const ReportRun *run;
    size_t place;
    uint32_t origin;    // the frame from which pictures are counted and sound is kept
    Recorder *recorder; // null when comparing
    Verdict *pictures;  // one for each screenshot, then one for the sound
    uint32_t *pictures_after;
    size_t pictures_seen;
    Verdict *sound;
    WavWriter *recording;
    WavReader *recorded;
    uint64_t pairs;
    bool broken; // a file could not be written
    Error error;
};

static void fail_unreadable(Verdict *verdict, const char *path, const Error *cause) {
    verdict_fail(verdict, file_exists(path) ? text_copy(cause->message)
                                            : text_format("%s does not exist; --update records it", path));
}

static void save_picture(Goldens *goldens, const char *path, const uint16_t *pixels) {
    Error *error = &goldens->error;
    goldens->broken = goldens->broken || !path_make_folders(path, error) ||
                      !recorder_save_picture(goldens->recorder, goldens->place, path, pixels, error);
}

// Turns `expected` into the difference picture. Returns how many pixels differ, and the first.
static size_t mark_differences(uint16_t *expected, const uint16_t *actual, size_t *first) {
    size_t count = 0;
    for (size_t i = PICTURE_PIXELS; i--;) {
        bool same = expected[i] == actual[i];
        expected[i] = same ? actual[i] >> 2 & QUARTER_BRIGHTNESS_MASK : DIFFERENCE_COLOUR;
        count += !same;
        *first = same ? *first : i;
    }
    return count;
}

static void compare_picture(Goldens *goldens, const Golden *golden, uint16_t *expected,
                            const uint16_t *pixels, Verdict *verdict) {
    size_t first = 0, count = mark_differences(expected, pixels, &first);
    if (!count)
        return;
    char *actual = path_with_extension(golden->path, ".actual.png");
    char *difference = path_with_extension(golden->path, ".diff.png");
    Error problem;
    bool saved = picture_save(actual, pixels, &problem) && picture_save(difference, expected, &problem);
    verdict_fail(verdict, text_format("differs from %s in %s, the first at x %zu, y %zu", golden->path,
                                      phrase_count((double)count, "pixel").text, first % GBA_WIDTH,
                                      first / GBA_WIDTH));
    verdict->cause =
        saved ? text_format("See %s and %s; if the change is right, --update records it.", difference, actual)
              : text_format("The pictures of the difference could not be kept: %s", problem.message);
    verdict_locate(verdict, goldens->run,
                   (GbaMoment){.frame = goldens->origin + golden->frames - 1, .line = first / GBA_WIDTH});
    free(actual);
    free(difference);
}

static void take_picture(void *context, size_t index, const uint16_t *pixels) {
    Goldens *goldens = context;
    const Golden *golden = &goldens->scenario->screenshots[index];
    Verdict *verdict = &goldens->pictures[index];
    goldens->pictures_seen = index + 1;
    if (goldens->recorder) {
        save_picture(goldens, golden->path, pixels);
        verdict->message = text_format("recorded %s", golden->path);
        return;
    }
    uint16_t *expected = memory_allocate(PICTURE_PIXELS, sizeof *expected);
    Error cause;
    if (picture_load(golden->path, expected, &cause))
        compare_picture(goldens, golden, expected, pixels, verdict);
    else
        fail_unreadable(verdict, golden->path, &cause);
    free(expected);
}

// A frame is not a whole number of samples, so a stretch that starts in another frame may have one more.
static size_t spare_samples(const Goldens *goldens) {
    return goldens->run->plan.game->options.conditions.from != NULL;
}

static void compare_sound(Goldens *goldens, uint32_t frame, const int16_t *samples, size_t pairs) {
    int16_t *expected = memory_allocate(pairs * CHANNELS, sizeof *expected);
    size_t available = wav_read(goldens->recorded, expected, pairs) * CHANNELS, i = 0;
    while (i < available && samples[i] == expected[i])
        i++;
    const char *path = goldens->scenario->audio.path;
    uint64_t pair = goldens->pairs + i / CHANNELS;
    bool is_last = frame + 1 == goldens->run->plan.frames;
    if (i < available)
        verdict_fail(
            goldens->sound,
            text_format("differs from %s at sample %s (%.3f s), in frame %u: the %s channel is %d, not %d",
                        path, phrase_number((double)pair).text, (double)pair / GBA_SAMPLE_RATE, frame,
                        i % CHANNELS ? "right" : "left", samples[i], expected[i]));
    else if (available / CHANNELS + (is_last ? spare_samples(goldens) : 0) < pairs)
        verdict_fail(goldens->sound, text_format("%s ends at sample %s, in frame %u, and the run goes on",
                                                 path, phrase_number((double)pair).text, frame));
    if (i < available && spare_samples(goldens))
        goldens->sound->cause =
            text_format("Sound is compared exactly, so it may also differ because 'from' now holds in "
                        "another frame, %u. If the sound is right, --update records it.",
                        goldens->origin);
    if (!goldens->sound->passed)
        verdict_locate(goldens->sound, goldens->run, frame_start(frame));
    free(expected);
}

static void take_sound(void *context, uint32_t frame, const int16_t *samples, size_t pairs) {
    Goldens *goldens = context;
    if (frame < goldens->origin)
        return;
    if (goldens->recording)
        wav_write(goldens->recording, samples, pairs);
    else if (goldens->sound->passed)
        compare_sound(goldens, frame, samples, pairs);
    goldens->pairs += pairs;
}

static void open_sound(Goldens *goldens) {
    const Golden *golden = &goldens->scenario->audio;
    Error cause;
    if (goldens->recorder)
        goldens->broken = !path_make_folders(golden->path, &goldens->error) ||
                          !(goldens->recording = wav_create(golden->path, GBA_SAMPLE_RATE, &goldens->error));
    else if (!(goldens->recorded = wav_open(golden->path, GBA_SAMPLE_RATE, &cause)))
        fail_unreadable(goldens->sound, golden->path, &cause);
}

Goldens *goldens_begin(const Scenario *scenario, size_t place, Recorder *recorder, const ReportRun *run,
                       Watcher *watcher) {
    size_t count = scenario->screenshot_count;
    Goldens *goldens = memory_allocate(1, sizeof *goldens);
    *goldens = (Goldens){.scenario = scenario,
                         .run = run,
                         .place = place,
                         .origin = run->plan.game->course.origin,
                         .recorder = recorder,
                         .pictures = memory_allocate(count + 1, sizeof(Verdict)),
                         .pictures_after = memory_allocate(count, sizeof(uint32_t))};
    goldens->sound = &goldens->pictures[count];
    if (scenario->audio.path)
        *goldens->sound = (Verdict){.name = text_copy("audio"), .passed = true, .line = scenario->audio.line};
    for (size_t i = 0; i < count; i++) {
        const Golden *golden = &scenario->screenshots[i];
        goldens->pictures_after[i] = goldens->origin + golden->frames;
        goldens->pictures[i] = (Verdict){
            .name = text_format("screenshots.%u", golden->frames), .passed = true, .line = golden->line};
    }
    if (course_is_lost(&run->plan.game->course)) {
        *watcher = (Watcher){0};
        return goldens;
    }
    if (scenario->audio.path)
        open_sound(goldens);
    *watcher = (Watcher){.context = goldens,
                         .pictures_after = goldens->pictures_after,
                         .picture_count = count,
                         .picture = take_picture,
                         .sound = goldens->recording || goldens->recorded ? take_sound : NULL};
    return goldens;
}

static void finish_sound(Goldens *goldens, const Result *result) {
    const char *path = goldens->scenario->audio.path;
    int16_t rest[2 * CHANNELS];
    if (goldens->recorded && goldens->sound->passed &&
        wav_read(goldens->recorded, rest, 2) > spare_samples(goldens))
        verdict_fail(goldens->sound, text_format("the run ends at sample %s, and %s goes on",
                                                 phrase_number((double)goldens->pairs).text, path));
    if (!goldens->recording || goldens->broken)
        return;
    if (result->crash.happened || result->log.fatal) {
        verdict_fail(goldens->sound, text_format("%s was not recorded, since the run failed", path));
        return;
    }
    goldens->broken =
        !recorder_save_sound(goldens->recorder, goldens->place, path, goldens->recording, &goldens->error);
    goldens->recording = NULL;
    goldens->sound->message = text_format("recorded %s", path);
}

bool goldens_finish(Goldens *goldens, ReportRun *run, Error *error) {
    const Scenario *scenario = goldens->scenario;
    size_t count = scenario->screenshot_count + (scenario->audio.path != NULL);
    bool lost = course_is_lost(&run->plan.game->course);
    for (size_t i = 0; lost && i < count; i++)
        verdict_off_course(&goldens->pictures[i]);
    for (size_t i = goldens->pictures_seen; !lost && i < scenario->screenshot_count; i++)
        verdict_fail(&goldens->pictures[i], text_copy("the run ended before this frame"));
    if (run->result)
        finish_sound(goldens, run->result);
    for (size_t i = 0; i < count; i++)
        *verdicts_add(&run->verdicts, NULL) = goldens->pictures[i];
    bool written = !goldens->broken;
    if (!written)
        *error = goldens->error;
    wav_discard(goldens->recording);
    wav_close(goldens->recorded);
    free(goldens->pictures);
    free(goldens->pictures_after);
    free(goldens);
    return written;
}
