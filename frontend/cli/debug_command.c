// The debugger's two commands: its own prompt, and the server for GDB.
#include "frontend/cli/command.h"

#include "frontend/cli/shared_options.h"
#include "frontend/debug/prompt.h"
#include "frontend/gdb/server.h"

#include <stdlib.h>

enum { IDLE_MILLISECONDS = 1000, PAIR_BYTES = 2 * sizeof(int16_t) };

typedef struct DebugSettings {
    const char *at;
    const char *port;
    CaptureOptions capture;
    TextList source_folders;
    ProbeOptions probes;
    GameOptions game;
} DebugSettings;

// A loaded ROM under a debugger.
typedef struct Subject {
    const DebugSettings *settings;
    Game game;
    Symbols *symbols;
    FindingSource findings;
    Gba *gba;
    Debugger *debugger;
    Bytes boot_sound; // made before history begins
    Errand opening;   // the way to --at, --from or --snapshot
    bool failed;      // a condition was not met
} Subject;

static bool plan_opening(Subject *subject, Error *error) {
    Errand *opening = &subject->opening;
    uint32_t origin = subject->game.course.origin;
    if (!subject->settings->at && !origin)
        return true;
    *opening = (Errand){.motion = {.kind = MOTION_GOTO, .time = origin ? gba_frame_end(origin - 1) : 0},
                        .repeats = 1};
    if (!subject->settings->at || moment_parse(subject->settings->at, &subject->findings,
                                               &opening->motion.time, &opening->finding, error))
        return true;
    return error_prefix(error, "--at: ");
}

static bool start(Subject *subject, Error *error) {
    const DebugSettings *settings = subject->settings;
    subject->symbols = game_symbols(&subject->game, error);
    if (!subject->symbols ||
        !run_plan(&subject->findings.plan, &subject->game, subject->symbols, settings->capture.frames,
                  &settings->probes, error) ||
        !run_find_course(&subject->findings.plan, &subject->game, true, error) ||
        !plan_opening(subject, error))
        return false;
    subject->findings.keys = &subject->game.keys;
    subject->failed = course_print_failures(&subject->game.course, NULL);
    course_print_notes(&subject->game.course);
    subject->gba = game_start(&subject->game, NULL, error);
    if (!subject->gba)
        return false;
    size_t pairs;
    const int16_t *samples = gba_take_sound(subject->gba, &pairs);
    subject->boot_sound = bytes_copy(samples, pairs * PAIR_BYTES);
    subject->debugger = debugger_create(&(DebuggerConfig){.gba = subject->gba,
                                                          .symbols = subject->symbols,
                                                          .console = game_config(&subject->game),
                                                          .probes = subject->findings.plan.session});
    return true;
}

// However the session wandered, its picture and sound are those of one run to where it ended.
static bool capture_run(const Subject *subject, Error *error) {
    const CaptureOptions *options = &subject->settings->capture;
    Debugger *debugger = subject->debugger;
    Capture capture;
    if (!options->screenshot && !options->wav)
        return true;
    if (!capture_begin(&capture, options, error))
        return false;
    capture_sound(&capture, (const int16_t *)subject->boot_sound.data, subject->boot_sound.size / PAIR_BYTES);
    uint64_t end = gba_time(subject->gba);
    debugger_move(debugger, &(Motion){.kind = MOTION_GOTO});
    debugger_set_output(debugger, options->screenshot, options->wav);
    while (gba_time(subject->gba) < end && !gba_crash(subject->gba)) {
        if (!debugger_motion(debugger))
            debugger_begin(debugger, &(Motion){.kind = MOTION_CONTINUE, .time = end});
        debugger_advance(debugger);
        size_t pairs;
        const int16_t *samples = gba_take_sound(subject->gba, &pairs);
        capture_sound(&capture, samples, pairs);
    }
    return capture_finish(&capture, subject->gba, error);
}

static ExitStatus with_subject(DebugSettings *settings, const TextList *operands,
                               bool (*use)(Subject *subject, Error *error), Error *error) {
    Subject subject = {.settings = settings};
    settings->game.rom = operands->count ? operands->items[0] : NULL;
    if (!game_load(&settings->game, &subject.game, error))
        return STATUS_BAD_INPUT;
    bool succeeded = start(&subject, error) && use(&subject, error) && capture_run(&subject, error);
    ExitStatus status = !succeeded               ? STATUS_BAD_INPUT
                        : gba_crash(subject.gba) ? STATUS_CRASHED
                        : subject.failed         ? STATUS_FAILED
                                                 : STATUS_FINE;
    debugger_destroy(subject.debugger);
    gba_destroy(subject.gba);
    bytes_free(&subject.boot_sound);
    finding_source_free(&subject.findings);
    symbols_destroy(subject.symbols);
    game_free(&subject.game);
    return status;
}

static bool use_prompt(Subject *subject, Error *error) {
    GameOptions files = subject->game.options;
    files.elf = subject->game.rom.elf_path ? subject->game.rom.elf_path : files.elf;
    Shell shell;
    shell_init(&shell,
               &(ShellConfig){.debugger = subject->debugger,
                              .findings = &subject->findings,
                              .files = &files,
                              .source_folders = subject->settings->source_folders,
                              .program = sources_program(&subject->game),
                              .pause_frames = subject->findings.plan.frames},
               stdout);
    shell.errand = subject->opening;
    if (shell.errand.repeats)
        prompt_run_errand(&shell);
    else
        shell_say_where(&shell, gba_time(subject->gba));
    bool succeeded = prompt_run(&shell);
    succeeded &= shell_finish(&shell, error);
    return succeeded;
}

static bool use_server(Subject *subject, Error *error) {
    const DebugSettings *settings = subject->settings;
    if (subject->opening.repeats)
        debugger_move(subject->debugger, &subject->opening.motion);
    char *usual_port = text_format("%d", GDB_DEFAULT_PORT);
    GdbServer *server = gdb_server_open(subject->debugger,
                                        (GdbOptions){.port = settings->port ? settings->port : usual_port,
                                                     .findings = &subject->findings,
                                                     .pause_frames = settings->capture.frames},
                                        error);
    free(usual_port);
    if (!server)
        return false;
    while (gdb_server_poll(server, IDLE_MILLISECONDS))
        debugger_advance(subject->debugger);
    gdb_server_close(server);
    return true;
}

static ExitStatus run_prompt(void *settings, const TextList *operands, Error *error) {
    return with_subject(settings, operands, use_prompt, error);
}

static ExitStatus run_server(void *settings, const TextList *operands, Error *error) {
    return with_subject(settings, operands, use_server, error);
}

static const Option common_options[] = {
    OPTION("at", "MOMENT", OPTION_TEXT, DebugSettings, at,
           "Open on FRAME:LINE:CYCLE, or on finding:N as the reports number them"),
    OUTPUT_OPTION("screenshot", "FILE", OUTPUT_PNG, DebugSettings, capture.screenshot,
                  "On leaving, write the screen as a PNG file"),
    OUTPUT_OPTION("wav", "FILE", OUTPUT_WAV, DebugSettings, capture.wav,
                  "On leaving, write the sound up to that moment as a WAV file"),
    OPTION_FORCE_ROW,
    {0},
};

static const Option prompt_options[] = {
    OPTION("frames", "N", OPTION_NUMBER, DebugSettings, capture.frames,
           "The length of the run whose findings are numbered; continue also pauses every N frames (default: "
           "600)",
           .min = 1, .max = RUN_MAX_FRAMES),
    OPTION("source", "FOLDER", OPTION_LIST, DebugSettings, source_folders,
           "Also look for source files under FOLDER; may be repeated"),
    {0},
};

static const Option server_options[] = {
    OPTION("port", "N", OPTION_TEXT, DebugSettings, port,
           "The port on 127.0.0.1 (default: 2345); 0 picks a free one, and - speaks on standard input and "
           "output"),
    OPTION("frames", "N", OPTION_NUMBER, DebugSettings, capture.frames,
           "The length of the run whose findings are numbered (default: 600); if given, continue pauses "
           "every N frames",
           .min = 1, .max = RUN_MAX_FRAMES),
    {0},
};

#define DEBUGGER_GROUPS(own_options)                                                     \
    (const OptionGroup[]) {                                                              \
        {"The debugger", common_options, 0}, {"The debugger", own_options, 0},           \
            {"Findings", probe_options, offsetof(DebugSettings, probes)},                \
            {CONDITION_OPTIONS_TITLE, condition_options, offsetof(DebugSettings, game)}, \
            {"The console", snapshot_options, offsetof(DebugSettings, game)},            \
            {"The console", game_options, offsetof(DebugSettings, game)}, {              \
            0                                                                            \
        }                                                                                \
    }

const Command debug_command = {
    .name = "debug",
    .operands = "[ROM]",
    .most_operands = 1,
    .summary = "Step through a ROM, forwards and backwards, at a prompt",
    .description =
        "Opens a debugger prompt; its 'help' lists the commands. Debugging changes no timing, and any "
        "moment of the past can be returned to. A save file is read but never written.\n\n"
        "Commands come from standard input, so they can be scripted. A script ends at its first error, "
        "with status 2.",
    .examples =
        "gbascope debug game.elf --at finding:1\n"
        "printf 'break on_hblank if line == 80\\ncontinue\\nbacktrace\\n' | gbascope debug game.elf\n",
    .groups = DEBUGGER_GROUPS(prompt_options),
    .settings_size = sizeof(DebugSettings),
    .run = run_prompt,
};

const Command gdb_command = {
    .name = "gdb",
    .operands = "[ROM]",
    .most_operands = 1,
    .summary = "Serve a ROM to GDB, with backtraces across interrupts and reverse execution",
    .description =
        "Runs a ROM without a window for gdb-multiarch or arm-none-eabi-gdb. In GDB, 'monitor help' lists "
        "the commands of gbascope's own prompt. The server waits for the next client when one goes, and "
        "ends on GDB's 'kill'.",
    .examples = "gbascope gdb game.elf --port 2345\n"
                "gdb-multiarch game.elf -ex 'target remote | gbascope gdb game.elf --port -'\n",
    .groups = DEBUGGER_GROUPS(server_options),
    .settings_size = sizeof(DebugSettings),
    .run = run_server,
};
