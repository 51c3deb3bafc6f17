// The frame loop of `gbascope run`.
#include "frontend/window/play/play.h"

#include "base/memory.h"
#include "frontend/report/wording.h"
#include "frontend/window/play/following.h"
#include "frontend/window/view/panels.h"

#include <stdlib.h>
#include <string.h>

enum { REWIND_FRAMES = 2, FASTEST = 16, GDB_MILLISECONDS = 8 };

// Seconds that are spent running between two pictures.
static const double FAST_SLICE = 0.010, REPLAY_SLICE = 0.1;

const char *play_name(const Play *play) {
    return path_name(game_name(&play->playback->game));
}

bool play_is_debugged(const Play *play) {
    return play->gdb && gdb_server_has_client(play->gdb);
}

static bool open_gdb(Play *play, Error *error) {
    if (play->options.gdb)
        play->gdb = gdb_server_open(play->playback->debugger,
                                    (GdbOptions){.port = play->options.gdb, .parts_on_detach = true}, error);
    return play->gdb || !play->options.gdb;
}

void play_console_changed(Play *play) {
    if (play->gdb)
        gdb_server_change_debugger(play->gdb, play->playback->debugger);
    play->crash_told = false;
}

bool play_write_tape(Play *play, const char *path, Error *error) {
    char *command = playback_write_tape(play->playback, path, error);
    if (!command)
        return false;
    stage_say(&play->stage, "Wrote %s. To replay it: %s", path, command);
    free(command);
    return true;
}

static bool has_run_its_length(const Play *play) {
    const Gba *gba = play->playback->gba;
    const Game *game = &play->playback->game;
    bool is_bounded =
        (game->options.conditions.until || game->options.conditions.length) && !course_is_lost(&game->course);
    uint32_t frames = is_bounded ? game->course.frames : play->capture_options->frames;
    return frames && (gba_frame(gba) >= frames || (gba_crash(gba) && !play->gdb && !play->options.watch));
}

static void heed_findings(Play *play) {
    Monitor *monitor = &play->playback->monitor;
    if (monitor->alarm && play->options.pause_on_finding && !play_is_debugged(play)) {
        const Finding *cause = monitor->causes;
        play->playing = false;
        playback_pause(play->playback);
        stage_say(&play->stage, "Paused on %s at %s; culprit %s", finding_kind_name(cause->kind),
                  phrase_moment(cause->moment).text, cause->culprit);
    }
    monitor->alarm = false;
}

static void heed_crash(Play *play) {
    const GbaCrash *crash = gba_crash(play->playback->gba);
    if (crash && !play->crash_told) {
        Error error;
        error_format(&error, "%s crashed at 0x%08X in %s: %s", play_name(play), crash->address,
                     phrase_moment(gba_moment(crash->time)).text, crash->reason);
        stage_complain(&play->stage, &error);
    }
    play->crash_told = crash;
}

// When fast-forwarding, the first of the frames is the one that is heard.
static void run_frames(Play *play) {
    bool fast = controls_held(&play->stage.controls, ACTION_FAST_FORWARD);
    double until = host_time() + FAST_SLICE;
    unsigned frames = 0;
    do {
        size_t pairs;
        const int16_t *sound = playback_advance(play->playback, &pairs);
        if (sound)
            capture_sound(&play->capture, sound, pairs);
        if (!frames)
            stage_play(&play->stage, sound, pairs);
        heed_findings(play);
    } while (fast && ++frames < FASTEST && playback_is_moving(play->playback) && !has_run_its_length(play) &&
             host_time() < until);
}

static void replay(Play *play) {
    stage_rest(&play->stage);
    size_t pairs;
    for (double until = host_time() + REPLAY_SLICE;
         playback_is_replaying(play->playback) && host_time() < until;)
        playback_advance(play->playback, &pairs);
    play->playback->monitor.alarm = false;
    if (play->playback->strayed)
        stage_complain(&play->stage,
                       &(Error){"The replay has not led to the snapshot's picture: this release runs "
                                "the ROM differently. The one that wrote it opens it as it was."});
    play->playback->strayed = false;
}

static bool is_rewinding(const Play *play) {
    return (play->rewind_asked || controls_held(&play->stage.controls, ACTION_REWIND)) &&
           !play_is_debugged(play);
}

static void move(Play *play) {
    Playback *playback = play->playback;
    if (is_rewinding(play)) {
        stage_rest(&play->stage);
        playback_rewind(playback, play->playing ? REWIND_FRAMES : 1);
    } else if (playback_is_replaying(playback)) {
        replay(play);
    } else {
        if (play->playing && !playback_is_moving(playback) && !play_is_debugged(play))
            playback_play(playback);
        run_frames(play);
    }
    play->rewind_asked = false;
    heed_crash(play);
    Error error;
    if (!playback_is_replaying(playback) && !save_keeper_update(&playback->saves, playback->gba, &error))
        stage_complain(&play->stage, &error);
    if (playback->saves.notice)
        stage_say(&play->stage, "%s", playback->saves.notice);
    free(playback->saves.notice);
    playback->saves.notice = NULL;
}

static char *describe_view(const Play *play) {
    static const char *const VIEWS[] = {
        [VIEW_DIFFERENCE] = "the difference", [VIEW_SHOWN] = "as shown", [VIEW_MEANT] = "as meant"};
    const Glitch *glitch = &play->playback->monitor.glitch;
    return text_format("%s in frame %u: %s", finding_kind_name(glitch->kind), glitch->moment.frame,
                       VIEWS[play->view]);
}

static const uint16_t *viewed_picture(Play *play) {
    const PicturePair *pictures = &play->playback->monitor.glitch.pictures;
    if (play->view != VIEW_DIFFERENCE)
        return play->view == VIEW_GAME    ? playback_picture(play->playback)
               : play->view == VIEW_SHOWN ? pictures->shown
                                          : pictures->meant;
    damage_draw_difference(pictures, play->difference);
    return play->difference;
}

// Empty during ordinary play.
static char *describe_state(const Play *play) {
    const Playback *playback = play->playback;
    if (play->view != VIEW_GAME)
        return describe_view(play);
    GbaMoment now = gba_moment(gba_time(playback->gba));
    if (playback_is_replaying(playback))
        return text_format("Replaying frame %u of %u", now.frame, gba_moment(playback->target).frame);
    if (playback_is_moving(playback))
        return text_copy(controls_held(&play->stage.controls, ACTION_FAST_FORWARD) ? "Fast-forward" : "");
    const char *state = gba_crash(playback->gba) ? "Crashed"
                        : play_is_debugged(play) ? "Stopped by GDB"
                        : is_rewinding(play)     ? "Rewinding"
                                                 : "Paused";
    return text_format("%s at frame %u, line %u", state, now.frame, now.line);
}

static void draw(Play *play) {
    Stage *stage = &play->stage;
    Playback *playback = play->playback;
    stage->still = !playback_is_moving(playback) && !is_rewinding(play);
    if (!stage->still || !playback->monitor.glitch.known)
        play->view = VIEW_GAME;
    Canvas *canvas = stage_begin(stage);
    if (!canvas)
        return;
    Readings readings = {&playback->monitor, gba_time(playback->gba), desktop_sound(stage->desktop),
                         play->options.pause_on_finding};
    Area room = draw_panels(canvas, play->panels, &readings);
    char *state = describe_state(play);
    if (*state)
        draw_badge(canvas, room, state);
    stage_show(stage, viewed_picture(play), room);
    stage_set_title(stage, play_name(play), state);
    free(state);
}

static void take_events(Play *play) {
    for (StageEvent event; stage_poll(&play->stage, &event);) {
        play_act(play, event.action);
        if (event.desktop.kind == DESKTOP_DROP)
            play_drop(play, event.desktop.path);
        free(event.desktop.path);
    }
}

// While it is stopped, the time to the next frame is GDB's, so that its many small requests go quickly.
static void serve_gdb(Play *play) {
    if (!play->gdb || playback_is_replaying(play->playback))
        return;
    bool stopped = play_is_debugged(play) && !playback_is_moving(play->playback);
    if (stopped)
        stage_rest(&play->stage);
    play->stage.quit |= !gdb_server_poll(play->gdb, stopped ? GDB_MILLISECONDS : 0);
    if (stopped)
        save_keeper_settle(&play->playback->saves, play->playback->gba);
}

static void loop(Play *play) {
    while (!play->stage.quit && !has_run_its_length(play)) {
        watching_update(play);
        move(play);
        draw(play);
        serve_gdb(play);
        if (!playback_is_replaying(play->playback))
            stage_wait(&play->stage);
        take_events(play);
    }
}

static bool parse_overlays(const char *list, unsigned *panels, Error *error) {
    static const char *const names[] = {"cycles", "raster", "findings", "audio", "all", NULL};
    for (const char *at = list; at && *(at += strspn(at, ", ")); at += strcspn(at, ", ")) {
        char *word = text_format("%.*s", (int)strcspn(at, ", "), at);
        Panel panel = 0;
        while (names[panel] && strcasecmp(names[panel], word) != 0)
            panel++;
        *panels |= panel == PANEL_COUNT ? ALL_PANELS : 1 << panel;
        if (!names[panel]) {
            error_format(error, "--overlays: unknown overlay '%.100s'", word);
            error_suggest(error, word, names);
        }
        free(word);
        if (!names[panel])
            return false;
    }
    return true;
}

static uint16_t give_keys(void *controls) {
    return controls_take_keys(controls);
}

static bool open_game(Play *play, const GameOptions *game, Error *error) {
    const WindowOptions *options = &play->options;
    if (options->watch && !game->rom && !game->elf)
        return error_set(error, "--watch needs a ROM to watch");
    if (!parse_overlays(options->overlays, &play->panels, error))
        return false;
    play->playback = playback_open(&(PlaybackOptions){*game,
                                                      {options->mixers, options->log},
                                                      give_keys,
                                                      &play->stage.controls,
                                                      play->capture_options->frames},
                                   error);
    if (!play->playback)
        return false;
    if (options->snapshot && (play->playback->game.course.count || play->playback->game.script.stage_count))
        return error_set(error,
                         "in the window, --snapshot does not go with waits, clocks, --from or --until");
    course_print_failures(&play->playback->game.course, NULL);
    if (options->paused && !playback_is_replaying(play->playback))
        playback_pause(play->playback);
    return !options->snapshot || playback_load_snapshot(play->playback, options->snapshot, error);
}

// A recording ends with a whole frame, as a run without a window does. Each file is tried, whatever becomes
// of the others.
static bool finish_files(Play *play, Error *error) {
    Playback *playback = play->playback;
    if (gba_moment(gba_time(playback->gba)).line != GBA_VISIBLE_LINES && !playback->target &&
        !play_is_debugged(play)) {
        size_t pairs;
        playback_pause(playback);
        playback_step_to(playback, gba_frame_end(gba_frame(playback->gba)));
        playback_advance(playback, &pairs);
    }
    bool recorded = !play->options.record || play_write_tape(play, play->options.record, error);
    return capture_finish(&play->capture, playback->gba, error) && recorded;
}

// When the display goes away, Xlib calls exit() from inside SDL, so this is the only chance to write the
// files.
static Play *unfinished;

static void finish_at_exit(void) {
    Error error;
    if (unfinished && !finish_files(unfinished, &error))
        error_print("%s", error.message);
    if (unfinished && !save_keeper_finish(&unfinished->playback->saves, &error))
        error_print("%s", error.message);
}

static bool run_in_window(Play *play, Error *error) {
    Area extra = layout_extra(play->panels);
    if (!stage_open(&play->stage, play->options.controls, STAGE_WIDTH + extra.width,
                    STAGE_HEIGHT + extra.height, error))
        return false;
    play->stage.offered = action_range(0, ACTION_COUNT - 1);
    bool fine = open_gdb(play, error) && capture_begin(&play->capture, play->capture_options, error);
    if (fine) {
        watching_start(play);
        stage_hint(&play->stage);
        unfinished = play;
        atexit(finish_at_exit);
        loop(play);
        unfinished = NULL;
        fine = finish_files(play, error);
    }
    gdb_server_close(play->gdb);
    save_keeper_flush(&play->playback->saves,
                      &(Error){""}); // the display may be gone; a failure is told later
    file_watch_free(&play->watching.files);
    stage_close(&play->stage);
    return fine;
}

ExitStatus window_play(const GameOptions *game, const CaptureOptions *capture, const WindowOptions *options,
                       uint64_t *hash, Error *error) {
    Play *play = memory_allocate(1, sizeof *play);
    *play = (Play){.options = *options, .capture_options = capture, .playing = !options->paused};
    ExitStatus status = STATUS_BAD_INPUT;
    if (open_game(play, game, error) && run_in_window(play, error)) {
        *hash = gba_state_hash(play->playback->gba);
        bool failed = following_judge(play->playback);
        status = gba_crash(play->playback->gba) ? STATUS_CRASHED : failed ? STATUS_FAILED : STATUS_FINE;
    }
    if (play->playback && !playback_close(play->playback, error))
        status = STATUS_BAD_INPUT;
    free(play);
    return status;
}
