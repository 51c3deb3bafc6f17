// What each key and a dropped file do during play.
#include "base/memory.h"
#include "frontend/load/picture.h"
#include "frontend/window/play/play.h"
#include "frontend/window/view/panels.h"

#include <stdlib.h>

enum { SLOTS = 9 };

static const char SNAPSHOT_EXTENSION[] = ".snapshot";

// The window grows and shrinks with the panels, so that the picture stays as it is.
static void set_panels(Play *play, unsigned panels) {
    DesktopSize size = desktop_size(play->stage.desktop);
    Area old = layout_extra(play->panels), new = layout_extra(panels);
    play->panels = panels;
    if (old.width == new.width && old.height == new.height)
        return;
    stage_rest(&play->stage);
    desktop_resize(play->stage.desktop, MAX(GBA_WIDTH, size.width - old.width) + new.width,
                   MAX(GBA_HEIGHT, size.height - old.height) + new.height);
}

// Beside the ROM, or in the current folder for the built-in one.
static char *numbered_path(const Play *play, unsigned number, const char *extension) {
    char *ending = text_format("-%u%s", number, extension);
    char *path =
        path_with_extension(play->playback->rom_path ? play->playback->rom_path : "gbascope", ending);
    free(ending);
    return path;
}

static char *unused_path(const Play *play, const char *extension) {
    for (unsigned number = 1;; number++) {
        char *path = numbered_path(play, number, extension);
        if (!file_exists(path))
            return path;
        free(path);
    }
}

static bool take_screenshot(Play *play, Error *error) {
    char *path = unused_path(play, ".png");
    bool saved = picture_save(path, playback_picture(play->playback), error);
    if (saved)
        stage_say(&play->stage, "Wrote %s", path);
    free(path);
    return saved;
}

static bool write_input(Play *play, Error *error) {
    char *path = unused_path(play, ".keys");
    bool written = play_write_tape(play, path, error);
    free(path);
    return written;
}

static bool load_snapshot(Play *play, const char *path, Error *error) {
    bool loaded = playback_load_snapshot(play->playback, path, error);
    play_console_changed(play);
    if (loaded)
        stage_say(&play->stage, "Loaded %s%s", path,
                  playback_is_replaying(play->playback)
                      ? " by replaying its input, as it is an earlier release's"
                      : "");
    return loaded;
}

static bool use_slot(Play *play, Action action, Error *error) {
    play->slot = (play->slot + (action == ACTION_NEXT_SLOT)) % SLOTS;
    char *path = numbered_path(play, play->slot + 1, SNAPSHOT_EXTENSION);
    bool done = true;
    if (action == ACTION_LOAD_SNAPSHOT)
        done = load_snapshot(play, path, error);
    else if (action == ACTION_NEXT_SLOT)
        stage_say(&play->stage, "Slot %u%s", play->slot + 1, file_exists(path) ? "" : ", which is empty");
    else if ((done = playback_save_snapshot(play->playback, path, error)))
        stage_say(&play->stage, "Saved %s at frame %u", path, gba_frame(play->playback->gba));
    free(path);
    return done;
}

static bool reset(Play *play, Error *error) {
    bool done = playback_reset(play->playback, error);
    play_console_changed(play);
    if (done)
        stage_say(&play->stage, "Reset");
    return done;
}

// Each press counts, even if the last step is still to be run.
static void step(Play *play, Action action) {
    Playback *playback = play->playback;
    const Motion *motion = debugger_motion(playback->debugger);
    uint64_t from = motion && motion->time && !playback->target ? motion->time : gba_time(playback->gba);
    play->playing = false;
    playback_pause(playback);
    playback_step_to(playback, action == ACTION_STEP_FRAME ? gba_frame_end(gba_moment(from).frame)
                                                           : from - from % GBA_LINE_CYCLES + GBA_LINE_CYCLES);
}

static bool moves_console(Action action) {
    return (action >= ACTION_PAUSE && action <= ACTION_REWIND) || action == ACTION_RESET ||
           action == ACTION_LOAD_SNAPSHOT;
}

static bool yields_to_gdb(const Play *play, Error *error) {
    if (play_is_debugged(play))
        error_format(error, "GDB is attached, and has control of the console");
    return play_is_debugged(play);
}

// These take a while, with files or a new console.
static bool act_slowly(Play *play, Action action, Error *error) {
    stage_rest(&play->stage);
    return action == ACTION_RESET        ? reset(play, error)
           : action == ACTION_RECORD     ? write_input(play, error)
           : action == ACTION_SCREENSHOT ? take_screenshot(play, error)
                                         : use_slot(play, action, error);
}

// The game pauses, since the player cannot see it meanwhile.
static void show_next_view(Play *play) {
    if (!play->playback->monitor.glitch.known) {
        stage_say(&play->stage, "Nothing has damaged the picture yet");
        return;
    }
    play->view = (play->view + 1) % VIEW_COUNT;
    if (!play_is_debugged(play)) {
        play->playing = false;
        playback_pause(play->playback);
    }
}

static bool act(Play *play, Action action, Error *error) {
    if (moves_console(action) && yields_to_gdb(play, error))
        return false;
    if (action >= ACTION_CYCLES && action <= ACTION_AUDIO) {
        set_panels(play, play->panels ^ 1 << (action - ACTION_CYCLES));
    } else if (action == ACTION_OVERLAYS) {
        set_panels(play, play->panels ? 0 : ALL_PANELS);
    } else if (action == ACTION_EVIDENCE) {
        show_next_view(play);
    } else if (action == ACTION_PAUSE) {
        play->playing = !play->playing;
        playback_pause(play->playback);
    } else if (action == ACTION_STEP_FRAME || action == ACTION_STEP_LINE) {
        step(play, action);
    } else if (action == ACTION_REWIND) {
        play->rewind_asked = true;
    } else if (action == ACTION_PAUSE_ON_FINDING) {
        play->options.pause_on_finding = !play->options.pause_on_finding;
        stage_say(&play->stage, "%s on findings", play->options.pause_on_finding ? "Pausing" : "Not pausing");
    } else if (action >= ACTION_RESET && action < ACTION_COUNT) {
        return act_slowly(play, action, error);
    }
    return true;
}

void play_act(Play *play, Action action) {
    Error error;
    if (!act(play, action, &error))
        stage_complain(&play->stage, &error);
}

// The old game's save data is written first, since the new one may be the same game.
static bool change_game(Play *play, const char *path, Error *error) {
    const PlaybackOptions *old = &play->playback->options;
    PlaybackOptions options = {.game = {.rom = path, .bios = old->game.bios},
                               .probes.log = old->probes.log,
                               .keys = old->keys,
                               .keys_context = old->keys_context};
    Playback *playback =
        save_keeper_flush(&play->playback->saves, error) ? playback_open(&options, error) : NULL;
    if (!playback)
        return false;
    playback_close(play->playback, error);
    play->playback = playback;
    play->playing = true;
    play_console_changed(play);
    watching_start(play);
    stage_say(&play->stage, "Playing %s", path);
    return true;
}

void play_drop(Play *play, const char *path) {
    Error error;
    stage_rest(&play->stage);
    if (yields_to_gdb(play, &error) ||
        !(text_ends_with(path, SNAPSHOT_EXTENSION) ? load_snapshot : change_game)(play, path, &error))
        stage_complain(&play->stage, &error);
}
