#include "frontend/run/run.h"

#include "base/memory.h"
#include "frontend/run/pilot.h"
#include "frontend/run/sound_buffers.h"

#include <stdlib.h>

static bool check_skip(uint32_t skip, uint32_t frames, Error *error) {
    return skip < frames || error_set(error, "skipping %u frames leaves none of the run's %u", skip, frames);
}

bool run_plan(RunPlan *plan, const Game *game, Symbols *symbols, uint32_t frames, const ProbeOptions *probes,
              Error *error) {
    const TextList *mixers = &probes->mixers;
    *plan = (RunPlan){
        .game = game,
        .symbols = symbols,
        .frames = frames,
        .buffers = probes->buffers,
        .session.profile = {.mixers = mixers->items, .mixer_count = mixers->count, .skip = probes->skip}};
    for (size_t i = 0; i < mixers->count; i++)
        if (!profile_knows_function(symbols, mixers->items[i]))
            return error_set(error, "%s: has no function '%.200s' to be the mixer%s", game_name(game),
                             mixers->items[i],
                             game->rom.elf.size ? "" : "; without symbols, give its address");
    return sound_buffers_parse(&plan->session.buffers, &probes->buffers, symbols, game_name(game), error) &&
           (!frames || check_skip(probes->skip, frames, error)) && pilot_check(game, symbols, error);
}

bool run_find_course(RunPlan *plan, Game *game, bool open_ended, Error *error) {
    uint32_t *skip = &plan->session.profile.skip;
    PilotOptions options = {plan->frames, *skip, plan->session.output, open_ended};
    if (!pilot_find_course(game, plan->symbols, &options, error))
        return false;
    const Course *course = &game->course;
    bool is_bounded = game->options.conditions.from || game->options.conditions.until;
    if (!is_bounded && !check_skip(*skip, course->frames - course->start, error))
        return false;
    plan->game = game;
    plan->frames = course->frames;
    *skip = MIN(course->origin + *skip, course->frames);
    return true;
}

// Adds a capture to what the caller watches.
typedef struct Tee {
    const Watcher *watcher;
    Capture capture;
    uint32_t *pictures_after; // the watcher's, and then the run's end
} Tee;

static void tee_picture(void *context, size_t index, const uint16_t *pixels) {
    const Watcher *watcher = ((Tee *)context)->watcher;
    if (index < watcher->picture_count)
        watcher->picture(watcher->context, index, pixels);
}

static void tee_sound(void *context, uint32_t frame, const int16_t *samples, size_t pairs) {
    Tee *tee = context;
    capture_sound(&tee->capture, samples, pairs);
    if (tee->watcher->sound)
        tee->watcher->sound(tee->watcher->context, frame, samples, pairs);
}

static Watcher tee_watcher(Tee *tee, uint32_t frames) {
    Watcher both = *tee->watcher;
    tee->pictures_after = memory_allocate(both.picture_count + 1, sizeof *tee->pictures_after);
    for (size_t i = 0; i <= both.picture_count; i++)
        tee->pictures_after[i] = i < both.picture_count ? both.pictures_after[i] : frames;
    both.context = tee;
    both.pictures_after = tee->pictures_after;
    both.picture_count += tee->capture.screenshot != NULL;
    both.picture = tee_picture;
    both.sound = both.sound || tee->capture.wav ? tee_sound : NULL;
    return both;
}

// A run that ends early was not drawing, so its screenshot comes from a second console that does.
static bool finish_capture(const Game *game, Capture *capture, Gba *gba, bool complete, Error *error) {
    if (complete || !capture->screenshot)
        return capture_finish(capture, gba, error);
    Gba *twin = memory_check(game_start(game, NULL, error));
    gba_set_output(twin, true, false);
    gba_run_until(twin, gba_time(gba));
    bool finished = capture_finish(capture, twin, error);
    gba_destroy(twin);
    return finished;
}

static Result *execute_on(Gba *gba, const RunPlan *plan, const RunOutputs *outputs, Error *error) {
    Tee tee = {.watcher = &outputs->watcher};
    if (outputs->capture && !capture_begin(&tee.capture, outputs->capture, error))
        return NULL;
    Watcher watcher = tee_watcher(&tee, plan->frames);
    Session *session = session_create(gba, plan->symbols, &plan->session);
    bool complete = play_frames(gba, session, plan->frames, &watcher);
    Result *result = session_finish(session);
    free(tee.pictures_after);
    if (finish_capture(plan->game, &tee.capture, gba, complete, error))
        return result;
    result_destroy(result);
    return NULL;
}

Result *run_execute(const RunPlan *plan, const RunOutputs *outputs, Error *error) {
    Gba *gba = game_start(plan->game, NULL, error);
    if (!gba)
        return NULL;
    Result *result = execute_on(gba, plan, outputs ? outputs : &(RunOutputs){0}, error);
    gba_destroy(gba);
    return result;
}
