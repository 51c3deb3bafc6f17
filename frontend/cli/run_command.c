#include "frontend/cli/command.h"

#include "frontend/cli/shared_options.h"
#include "frontend/report/formats.h"
#include "frontend/run/pilot.h"
#include "frontend/window/window.h"

#include <inttypes.h>
#include <string.h>

typedef struct RunSettings {
    bool headless;
    bool hash;
    const char *native;
    WindowOptions window;
    CaptureOptions capture;
    GameOptions game;
} RunSettings;

// The run had no probes, so a second one finds the function that crashed.
static ExitStatus explain_crash(const Game *game, uint32_t frames, Error *error) {
    RunPlan plan = {.game = game, .symbols = game_symbols(game, error), .frames = frames};
    Result *result = plan.symbols ? run_execute(&plan, NULL, error) : NULL;
    if (result)
        report_crash(game, &result->crash);
    result_destroy(result);
    symbols_destroy(plan.symbols);
    return *error->message ? STATUS_BAD_INPUT : STATUS_CRASHED;
}

static void keep_sound(void *capture, uint32_t frame, const int16_t *samples, size_t pairs) {
    (void)frame;
    capture_sound(capture, samples, pairs);
}

static ExitStatus play_headless(const Game *game, Gba *gba, const CaptureOptions *options, Error *error) {
    Capture capture;
    if (!capture_begin(&capture, options, error))
        return STATUS_BAD_INPUT;
    uint32_t frames = game->course.frames;
    Progress progress;
    progress_begin(&progress, frames);
    Watcher watcher = {
        .context = &capture, .every_picture = true, .sound = keep_sound, .progress = &progress};
    bool complete = play_frames(gba, NULL, frames, &watcher);
    progress_end(&progress);
    if (!capture_finish(&capture, gba, error))
        return STATUS_BAD_INPUT;
    if (!complete)
        return explain_crash(game, frames, error);
    return game_store_save(game, gba, error) ? STATUS_FINE : STATUS_BAD_INPUT;
}

// Symbols are read only if a condition needs them.
static bool find_course(Game *game, uint32_t frames, Error *error) {
    Symbols *symbols = pilot_is_needed(game) ? game_symbols(game, error) : NULL;
    bool found = (symbols || !pilot_is_needed(game)) &&
                 pilot_find_course(game, symbols, &(PilotOptions){.frames = frames}, error);
    symbols_destroy(symbols);
    return found;
}

static ExitStatus run_headless(const RunSettings *settings, uint64_t *hash, Error *error) {
    Game game;
    if (!game_load(&settings->game, &game, error))
        return STATUS_BAD_INPUT;
    Gba *gba = find_course(&game, settings->capture.frames, error) ? game_start(&game, NULL, error) : NULL;
    ExitStatus status = gba ? play_headless(&game, gba, &settings->capture, error) : STATUS_BAD_INPUT;
    course_print_notes(&game.course);
    if (course_print_failures(&game.course, NULL) && status == STATUS_FINE)
        status = STATUS_FAILED;
    if (gba && settings->hash)
        *hash = gba_state_hash(gba);
    gba_destroy(gba);
    game_free(&game);
    return status;
}

static const Option run_options[] = {
    OPTION("headless", NULL, OPTION_FLAG, RunSettings, headless,
           "No window and no probes, at full speed; every frame is drawn and all sound is mixed"),
    OPTION("hash", NULL, OPTION_FLAG, RunSettings, hash, "Print a hash of the console's last state"),
    OPTION("native", "LIBRARY", OPTION_INPUT, RunSettings, native,
           "In place of a ROM, run an engine program that is built for the host, and reload it when it is "
           "rebuilt"),
    {0},
};

static const Option window_options[] = {
    OPTION("watch", NULL, OPTION_FLAG, WindowOptions, watch,
           "When the ROM is rebuilt, reload it and replay the input to where you were"),
    OPTION("overlays", "LIST", OPTION_TEXT, WindowOptions, overlays,
           "Start with these on: cycles, raster, findings, audio or all, parted by commas"),
    OPTION("paused", NULL, OPTION_FLAG, WindowOptions, paused,
           "Start paused, so that GDB can attach before the first instruction"),
    OPTION("pause-on-finding", NULL, OPTION_FLAG, WindowOptions, pause_on_finding,
           "Pause at the end of a frame in which something new goes wrong"),
    OPTION("mixer", "NAME", OPTION_LIST, WindowOptions, mixers, MIXER_OPTION_HELP),
    OPTION("log", NULL, OPTION_FLAG, WindowOptions, log,
           "Print what the ROM prints by the mGBA, no$gba or AGBPrint protocol"),
    OUTPUT_OPTION("record", "FILE", OUTPUT_KEYS, WindowOptions, record,
                  "On leaving, write every key since power-on, for --input to replay"),
    OPTION("snapshot", "FILE", OPTION_INPUT, WindowOptions, snapshot, "Start from a snapshot"),
    OPTION("gdb", "PORT", OPTION_TEXT, WindowOptions, gdb,
           "Let GDB attach on 127.0.0.1; 0 takes any free port"),
    OPTION("controls", "FILE", OPTION_INPUT, WindowOptions, controls, CONTROLS_OPTION_HELP),
    {0},
};

// Fails if an option in the table, other than the one named `allowed`, was given.
static bool refuse(const Option *options, const void *group, const char *allowed, const char *mode,
                   Error *error) {
    for (const Option *option = options; option->name; option++)
        if (option_is_given(option, group) && strcmp(option->name, allowed) != 0)
            return error_set(error, "--%s does not go with %s", option->name, mode);
    return true;
}

static ExitStatus run_native(const RunSettings *settings, Error *error) {
    WindowOptions window = settings->window;
    window.watch = false; // it always does
    if (settings->game.rom) {
        error_format(error, "give a ROM or --native, not both");
        return STATUS_BAD_INPUT;
    }
    if (!refuse(run_options, settings, "native", "--native", error) ||
        !refuse(window_options, &window, "controls", "--native", error) ||
        !refuse(condition_options, &settings->game, "", "--native", error) ||
        !refuse(game_options, &settings->game, "", "--native", error))
        return STATUS_BAD_INPUT;
    return window_run_native(settings->native, &settings->capture, window.controls, error);
}

static ExitStatus run(void *context, const TextList *operands, Error *error) {
    RunSettings *settings = context;
    settings->game.rom = operands->count ? operands->items[0] : NULL;
    if (settings->native)
        return run_native(settings, error);
    if (settings->headless && !refuse(window_options, &settings->window, "", "--headless", error))
        return STATUS_BAD_INPUT;
    uint64_t hash = 0;
    ExitStatus status = settings->headless ? run_headless(settings, &hash, error)
                                           : window_play(&settings->game, &settings->capture,
                                                         &settings->window, &hash, error);
    if (settings->hash && status != STATUS_BAD_INPUT)
        printf("%016" PRIx64 "\n", hash);
    return status;
}

const Command run_command = {
    .name = "run",
    .operands = "[ROM]",
    .most_operands = 1,
    .summary = "Play a ROM in a window or, with --headless, without one",
    .description =
        "Plays a ROM. Without one, it plays the built-in engine ROM. In the window, F1 lists the keys and 0 "
        "shows the timing overlays, and the cartridge's save data is kept in a .sav file beside the ROM.",
    .examples = "gbascope run build/game.gba --watch --overlays all\n"
                "gbascope run game.gba --headless --frames 300 --screenshot title.png --wav title.wav\n"
                "gbascope run game.zip --headless --keys 60:START,120-400:RIGHT --save game.sav\n",
    .groups = (const OptionGroup[]){{"The run", run_options, 0},
                                    {"The run", capture_options, offsetof(RunSettings, capture)},
                                    {"The window", window_options, offsetof(RunSettings, window)},
                                    {CONDITION_OPTIONS_TITLE, condition_options, offsetof(RunSettings, game)},
                                    {"The console", game_options, offsetof(RunSettings, game)},
                                    {0}},
    .settings_size = sizeof(RunSettings),
    .run = run,
};
