#include "frontend/window/play/playback.h"

#include "base/memory.h"
#include "base/output.h"
#include "frontend/load/snapshot_file.h"
#include "frontend/run/lasting.h"
#include "frontend/run/run.h"
#include "frontend/window/play/following.h"

#include <stdlib.h>
#include <string.h>

enum { DRAWN_FRAMES = 2 }; // at the end of a replay

static uint16_t keys_for_frame(void *context, uint32_t frame) {
    Playback *playback = context;
    if (frame >= playback->taped) {
        uint16_t live = playback->options.keys(playback->options.keys_context);
        keys_record(&playback->tape, frame, live | keys_held(&playback->game.keys, frame));
        playback->taped = frame + 1;
    }
    return keys_held(&playback->tape, frame);
}

static GbaConfig console_config(Playback *playback, const Game *game) {
    GbaConfig config = game_config(game);
    config.keys = keys_for_frame;
    config.keys_context = playback;
    return config;
}

static Gba *start_console(Playback *playback, const Game *game, Error *error) {
    GbaConfig config = console_config(playback, game);
    return game_start(game, &config, error);
}

static void before_travel(void *monitor) {
    monitor_detach(monitor);
}

static void stop_console(Playback *playback) {
    monitor_clear(&playback->monitor);
    debugger_destroy(playback->debugger);
    gba_destroy(playback->gba);
    playback->debugger = NULL;
    playback->gba = NULL;
    playback->target = 0;
}

static void adopt_console(Playback *playback, Gba *gba) {
    playback->gba = gba;
    playback->still_until = gba_frame_end(gba_frame(gba));
    playback->debugger = debugger_create(
        &(DebuggerConfig){.gba = gba,
                          .symbols = playback->symbols,
                          .console = console_config(playback, &playback->game),
                          .live_keys = true,
                          .probes.profile = {.mixers = playback->options.probes.mixers.items,
                                             .mixer_count = playback->options.probes.mixers.count},
                          .before_travel = before_travel,
                          .context = &playback->monitor});
    debugger_set_output(playback->debugger, true, true);
    save_keeper_settle(&playback->saves, gba);
}

static bool load_game(Playback *playback, Error *error) {
    GameOptions *options = &playback->options.game;
    options->rom = playback->rom_path = text_copy(options->rom ? options->rom : options->elf);
    if (options->save || options->rom)
        playback->saves.path =
            options->save ? text_copy(options->save) : path_with_extension(options->rom, ".sav");
    options->save = playback->saves.path;
    if (!game_load(options, &playback->game, error))
        return false;
    playback->symbols = game_symbols(&playback->game, error);
    ProbeOptions probes = {.mixers = playback->options.probes.mixers};
    return playback->symbols &&
           run_plan(&(RunPlan){0}, &playback->game, playback->symbols, 1, &probes, error) &&
           following_find_course(playback, &playback->game, playback->symbols, error);
}

static void begin_replay(Playback *playback, uint64_t target, bool of_snapshot) {
    playback->replays_snapshot = of_snapshot;
    if (target <= gba_time(playback->gba))
        return;
    playback->target = target;
    debugger_begin(playback->debugger, &(Motion){.kind = MOTION_CONTINUE, .time = target});
}

Playback *playback_open(const PlaybackOptions *options, Error *error) {
    Playback *playback = memory_allocate(1, sizeof *playback);
    playback->options = *options;
    Gba *gba = load_game(playback, error) ? start_console(playback, &playback->game, error) : NULL;
    if (!gba) {
        playback_close(playback, error);
        return NULL;
    }
    adopt_console(playback, gba);
    playback_play(playback);
    if (playback->game.course.origin)
        begin_replay(playback, gba_frame_end(playback->game.course.origin - 1), false);
    return playback;
}

bool playback_close(Playback *playback, Error *error) {
    bool saved = save_keeper_finish(&playback->saves, error);
    stop_console(playback);
    symbols_destroy(playback->symbols);
    game_free(&playback->game);
    keys_free(&playback->tape);
    free(playback->rom_path);
    free(playback);
    return saved;
}

const uint16_t *playback_picture(const Playback *playback) {
    bool drawn = gba_time(playback->gba) >= playback->still_until && !playback_is_replaying(playback);
    return drawn ? gba_picture(playback->gba) : playback->still;
}

bool playback_is_moving(const Playback *playback) {
    return debugger_motion(playback->debugger);
}

bool playback_is_replaying(const Playback *playback) {
    return playback->target && playback_is_moving(playback);
}

static void attach_monitor(Playback *playback) {
    monitor_attach(&playback->monitor, playback->gba, playback->symbols, &playback->options.probes);
}

// What a replay saves, the file has had already, or never should.
static void advance_replay(Playback *playback) {
    uint32_t left = gba_moment(playback->target).frame - gba_frame(playback->gba);
    if (left <= PLAYBACK_MEASURED_FRAMES)
        attach_monitor(playback);
    debugger_set_output(playback->debugger, left <= DRAWN_FRAMES, false);
    if (debugger_advance(playback->debugger))
        return;
    debugger_set_output(playback->debugger, true, true);
    save_keeper_settle(&playback->saves, playback->gba);
    playback->strayed = playback->replays_snapshot &&
                        memcmp(playback->still, gba_picture(playback->gba), sizeof playback->still) != 0;
    if (!gba_crash(playback->gba))
        playback->target = 0;
}

const int16_t *playback_advance(Playback *playback, size_t *pairs) {
    *pairs = 0;
    if (playback_is_replaying(playback)) {
        advance_replay(playback);
        return NULL;
    }
    if (!playback_is_moving(playback))
        return NULL;
    if (!debugger_in_past(playback->debugger))
        playback->taped = gba_frame(playback->gba) + 1;
    attach_monitor(playback);
    debugger_advance(playback->debugger);
    if (playback->monitor.session)
        raster_map_paint(&playback->monitor.raster, gba_time(playback->gba));
    return gba_take_sound(playback->gba, pairs);
}

void playback_step_to(Playback *playback, uint64_t time) {
    if (gba_crash(playback->gba))
        return;
    playback->target = 0;
    debugger_forget_future(playback->debugger);
    debugger_begin(playback->debugger, &(Motion){.kind = MOTION_CONTINUE, .time = time});
}

void playback_play(Playback *playback) {
    playback_step_to(playback, 0);
}

void playback_pause(Playback *playback) {
    if (playback_is_replaying(playback)) {
        playback->target = 0;
        debugger_set_output(playback->debugger, true, true);
        save_keeper_settle(&playback->saves, playback->gba);
    }
    debugger_interrupt(playback->debugger);
}

void playback_rewind(Playback *playback, uint32_t frames) {
    playback_pause(playback);
    uint64_t now = gba_time(playback->gba), first = debugger_history(playback->debugger).first;
    uint32_t frame = gba_frame(playback->gba);
    uint64_t time = frame > frames ? gba_frame_end(frame - frames - 1) : 0;
    if (now == first)
        return;
    debugger_move(playback->debugger, &(Motion){.kind = MOTION_GOTO, .time = time > first ? time : first});
    playback->target = 0;
    save_keeper_settle(&playback->saves, playback->gba);
}

// Starts over from a snapshot's beginning, and takes over its save data and keys.
static bool restart(Playback *playback, Snapshot *start, Error *error) {
    Game game = playback->game;
    game.save = start->save;
    game.options.boot_lead = start->boot_lead;
    game.options.timer_phase = start->timer_phase;
    game.options.dirty_ram = start->dirty_ram;
    KeyScript old_tape = playback->tape;
    playback->tape = start->keys;
    Gba *gba = start_console(playback, &game, error);
    if (!gba) {
        playback->tape = old_tape;
        return false;
    }
    stop_console(playback);
    start->keys = old_tape;
    start->save = playback->game.save;
    playback->game = game;
    playback->taped = gba_moment(start->time).frame + 1;
    if (start->state.size)
        gba_restore(gba, start->state.data, start->state.size);
    memcpy(playback->still, start->picture, sizeof playback->still);
    adopt_console(playback, gba);
    begin_replay(playback, start->time, true);
    return true;
}

bool playback_reset(Playback *playback, Error *error) {
    size_t size;
    const uint8_t *save = gba_save_data(playback->gba, &size);
    Snapshot start = {.save = bytes_copy(save, size),
                      .boot_lead = playback->game.options.boot_lead,
                      .timer_phase = playback->game.options.timer_phase,
                      .dirty_ram = playback->game.options.dirty_ram};
    bool done = restart(playback, &start, error);
    snapshot_free(&start);
    return done;
}

// Starts a console for a rebuilt game, with the tape made to suit it. On failure nothing changes.
static Gba *start_rebuilt(Playback *playback, const Game *game, uint64_t *target, Error *error) {
    KeyScript tape = following_move_tape(playback, game, target), old_tape = playback->tape;
    playback->tape = tape;
    Gba *gba = start_console(playback, game, error);
    if (gba) {
        playback->taped = gba_moment(*target).frame + 1;
        keys_free(&old_tape);
    } else {
        keys_free(&playback->tape);
        playback->tape = old_tape;
    }
    return gba;
}

// On success `rom` is left holding the old one.
static bool change_rom(Playback *playback, Rom *rom, Error *error) {
    Game game = playback->game;
    game.rom = *rom;
    game.keys = (KeyScript){0};
    game.course = (Course){0};
    uint64_t target = playback->target ? playback->target : gba_time(playback->gba);
    Symbols *symbols = game_symbols(&game, error);
    Gba *gba = symbols && following_find_course(playback, &game, symbols, error)
                   ? start_rebuilt(playback, &game, &target, error)
                   : NULL;
    Game *unused = gba ? &playback->game : &game;
    game_forget_course(unused);
    if (!gba) {
        symbols_destroy(symbols);
        return false;
    }
    memmove(playback->still, playback_picture(playback), sizeof playback->still);
    stop_console(playback);
    symbols_destroy(playback->symbols);
    *rom = playback->game.rom;
    playback->game = game;
    playback->symbols = symbols;
    adopt_console(playback, gba);
    begin_replay(playback, target, false);
    return true;
}

Reload playback_reload(Playback *playback, bool needs_elf, Error *error) {
    const Rom *old = &playback->game.rom;
    Rom rom;
    if (!game_load_rom(&playback->game.options, &rom, error))
        return RELOAD_FAILED;
    Reload outcome = RELOAD_DONE;
    if (needs_elf && old->elf.size && !rom.elf.size)
        outcome = RELOAD_ELF_DIFFERS;
    else if (bytes_equal(rom.image, old->image) && (!rom.elf.size || bytes_equal(rom.elf, old->elf)))
        outcome = RELOAD_SAME;
    else if (!change_rom(playback, &rom, error))
        outcome = RELOAD_FAILED;
    rom_free(&rom);
    return outcome;
}

bool playback_save_snapshot(Playback *playback, const char *path, Error *error) {
    Bytes file = snapshot_encode(&playback->game, playback->gba, &playback->tape, playback_picture(playback));
    bool written = output_write_durably(path, OUTPUT_SNAPSHOT, file.data, file.size, error);
    bytes_free(&file);
    return written;
}

bool playback_load_snapshot(Playback *playback, const char *path, Error *error) {
    Snapshot snapshot;
    if (!snapshot_load(path, &playback->game, &snapshot, error))
        return false;
    bool loaded = restart(playback, &snapshot, error);
    if (!loaded)
        error_format(error, "%s: holds save data that does not fit this ROM", path);
    snapshot_free(&snapshot);
    return loaded;
}

// A recording's save data is FILE.sav. That may be a game's own save file, as with `--record game`, so it is
// replaced only beside an earlier recording. Once the other name has been needed, it is used from then on.
static char *name_tapes_save(const Playback *playback, const char *path) {
    char *usual = text_format("%s.sav", path), *other = text_format("%s.start.sav", path);
    bool is_taken = file_exists(other) || (file_exists(usual) && !file_size(path)) ||
                    (playback->saves.path && file_same(usual, playback->saves.path));
    free(is_taken ? usual : other);
    return is_taken ? other : usual;
}

// The plain keys are written first, so that nothing is lost if the user does not wait for the rewriting. The
// next frame's keys are already down when the last one ends.
static bool save_tape(const Playback *playback, const char *path, uint32_t frames, Error *error) {
    if (!keys_save(path, &playback->tape, frames + 1, error))
        return false;
    if (!playback->tape.count || output_is_standard(path) || !file_is_regular(path))
        return true;
    Game played = playback->game;
    played.keys = playback->tape;
    KeyScript lasting = lasting_rewrite(&played, playback->symbols, frames);
    bool saved = keys_save(path, &lasting, frames + 1, error);
    keys_free(&lasting);
    return saved;
}

char *playback_write_tape(const Playback *playback, const char *path, Error *error) {
    Game game = playback->game;
    uint32_t frames = playback->target ? gba_moment(playback->target).frame
                                       : gba_frame(playback->gba) + (gba_crash(playback->gba) != NULL);
    char *save_path = name_tapes_save(playback, path), *command = NULL;
    game.options.input = path;
    game.options.save = save_path;
    const TextList *mixers = &playback->options.probes.mixers;
    RunPlan plan = {.game = &game,
                    .frames = frames ? frames : 1,
                    .session.profile = {.mixers = mixers->items, .mixer_count = mixers->count}};
    if ((!game.save.size ||
         output_write(save_path, OUTPUT_UNGUARDED, game.save.data, game.save.size, error)) &&
        save_tape(playback, path, frames, error))
        command = run_command_line("check", &plan, NULL);
    free(save_path);
    return command;
}
