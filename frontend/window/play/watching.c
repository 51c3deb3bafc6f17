// --watch: reloading a rebuilt ROM, and telling what the rebuild did to the mixer.
#include "frontend/report/wording.h"
#include "frontend/window/play/play.h"

#include <math.h>
#include <stdlib.h>

// A build links the ELF file and then copies the ROM out of it, so for a while the two differ.
static const double ELF_PATIENCE = 2;

// The rest of a replay's measured frames let the probes find the mixer.
enum { COMPARED_FRAMES = PLAYBACK_MEASURED_FRAMES - 30 };

void watching_start(Play *play) {
    const GameOptions *options = &play->playback->game.options;
    file_watch_free(&play->watching.files);
    play->watching.replaying = false;
    if (!play->options.watch)
        return;
    char *beside = path_with_extension(options->rom, ".elf");
    file_watch_add(&play->watching.files, options->rom);
    file_watch_add(&play->watching.files, options->elf ? options->elf : beside);
    free(beside);
}

// How the mixer's mean cost changed, over the frames before `end` that both have; the same moment comes
// `shift` frames later in `after`. The caller frees it.
static char *describe_mixer_change(const FrameRecords *before, const FrameRecords *after, uint32_t end,
                                   int64_t shift) {
    double old = 0, new = 0;
    unsigned count = 0;
    for (int64_t frame = (int64_t)end - COMPARED_FRAMES; frame < end; frame++) {
        const FrameRecord *was = frame_record(before, frame - shift), *is = frame_record(after, frame);
        if (!was || !is || !was->mixer_known || !is->mixer_known)
            continue;
        count++;
        old += (was->figures[FIGURE_MIXER] - old) / count;
        new += (is->figures[FIGURE_MIXER] - new) / count;
    }
    if (!count || round(old) == 0)
        return text_copy("There is no mixer to compare.");
    if (round(old) == round(new))
        return text_format("The mixer still takes %s cycles a frame.", phrase_number(new).text);
    return text_format("The mixer went from %s to %s cycles a frame (%+.1f%%).", phrase_number(old).text,
                       phrase_number(new).text, 100 * (new - old) / old);
}

static void report(Play *play) {
    const Playback *playback = play->playback;
    uint32_t frame = gba_frame(playback->gba);
    char *change = describe_mixer_change(&play->watching.before, &playback->monitor.frames, frame,
                                         (int64_t)frame - play->watching.before_frame);
    stage_say(&play->stage, "Reloaded %s and replayed to frame %u in %.1f s. %s", play_name(play), frame,
              host_time() - play->watching.began, change);
    free(change);
}

static void reload(Play *play) {
    Watching *watching = &play->watching;
    Error error;
    stage_rest(&play->stage);
    watching->began = host_time();
    if (!play->playback->target) {
        watching->before = play->playback->monitor.frames;
        watching->before_frame = gba_frame(play->playback->gba);
    }
    Reload outcome = playback_reload(play->playback, !watching->impatient, &error);
    play_console_changed(play);
    watching->impatient = outcome == RELOAD_ELF_DIFFERS;
    watching->replaying |= outcome == RELOAD_DONE;
    if (watching->impatient)
        file_watch_repeat(&watching->files, watching->began + ELF_PATIENCE);
    if (outcome == RELOAD_FAILED) {
        error_prefix(&error, "Keeping the last build. ");
        stage_complain(&play->stage, &error);
    }
    if (outcome == RELOAD_DONE)
        course_print_failures(&play->playback->game.course, NULL);
    if (outcome == RELOAD_DONE && play->playback->game.rom.warning)
        error_print("warning: %s", play->playback->game.rom.warning);
}

void watching_update(Play *play) {
    Watching *watching = &play->watching;
    if (watching->replaying && !playback_is_replaying(play->playback)) {
        watching->replaying = false;
        if (!gba_crash(play->playback->gba))
            report(play);
    }
    if (!play_is_debugged(play) && file_watch_poll(&watching->files, host_time()))
        reload(play);
}
