// What debugging costs: speed with breakpoints set beside libmgba's without, and history ten minutes into a
// run.
#include "frontend/load/game.h"
#include "testsuite/outside/options.h"
#include "testsuite/outside/peer.h"

#include "bios/bios.h"
#include "emu/debug/expression.h"

#include <math.h>
#include <time.h>

static const char usage[] =
    "usage: gbascope-bench-debug FOLDER [OPTION]...\n"
    "\n"
    "Debugs each .gba in FOLDER/homebrew, or else in FOLDER, with six breakpoints and watchpoints set that\n"
    "never stop it. Times are CPU times. A speed is the best of several runs, and is taken with picture and\n"
    "sound on, as in a window and in libmgba, and off, as at the prompt. Then, ten emulated minutes into a "
    "run,\n"
    "come the slowest of 16 reverse steps, a jump to five minutes earlier, and the size of history.\n"
    "\n"
    "  --only TEXT     only the ROMs whose name contains TEXT\n"
    "  --frames N      frames a timed run (1800)\n"
    "  --repeats N     timed runs of each kind (3)\n";

enum { TEN_MINUTES = 600ULL * GBA_CYCLES_PER_SECOND / GBA_FRAME_CYCLES + 1, REVERSE_STEPS = 16 };
enum { GAMEPAK_IRQ = 1 << 13, VBLANK_IRQ = 1, HEADER_LOGO = GBA_ROM + 4, UNUSED_IO = GBA_IO + 0x140 };

typedef struct Subject {
    Gba *gba;
    Debugger *debugger;
} Subject;

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// Those that can be hit have a condition that is never true, which costs a stop each time.
static void set_breakpoints(Debugger *debugger) {
    const Breakpoint breakpoints[] = {
        {.kind = BREAK_CODE, .places = {{.address = HEADER_LOGO}}, .place_count = 1},
        {.kind = BREAK_CODE, .places = {{.address = GBA_IWRAM}}, .place_count = 1},
        {.kind = BREAK_IRQ_ENTRY, .mask = VBLANK_IRQ | GAMEPAK_IRQ},
        {.kind = BREAK_SWI, .number = SWI_STOP},
        {.kind = BREAK_WATCH, .mask = WATCH_WRITE, .address = GBA_EWRAM + GBA_EWRAM_SIZE / 2, .size = 4},
        {.kind = BREAK_WATCH, .mask = WATCH_WRITE, .address = UNUSED_IO, .size = 2},
    };
    for (size_t i = 0; i < sizeof breakpoints / sizeof *breakpoints; i++) {
        Breakpoint breakpoint = breakpoints[i];
        breakpoint.condition =
            expression_parse("line == 999", EXPRESSION_VALUE, debugger_symbols(debugger), &(Error){""});
        debugger_add_breakpoint(debugger, &breakpoint);
    }
}

static Subject subject_start(const Game *game, Symbols *symbols) {
    Error error;
    Subject subject = {.gba = game_start(game, NULL, &error)};
    require(subject.gba, &error);
    subject.debugger = debugger_create(
        &(DebuggerConfig){.gba = subject.gba, .symbols = symbols, .console = game_config(game)});
    set_breakpoints(subject.debugger);
    return subject;
}

static void subject_stop(Subject *subject) {
    debugger_destroy(subject->debugger);
    gba_destroy(subject->gba);
}

static double time_motion(const Subject *subject, Motion motion) {
    double start = cpu_seconds();
    size_t pairs;
    debugger_begin(subject->debugger, &motion);
    while (debugger_advance(subject->debugger))
        gba_take_sound(subject->gba, &pairs);
    Error error;
    error_format(&error, "the ROM crashed in frame %u", gba_frame(subject->gba));
    require(!gba_crash(subject->gba), &error);
    return cpu_seconds() - start;
}

static double our_rate(const Game *game, Symbols *symbols, uint32_t frames, bool output) {
    Subject subject = subject_start(game, symbols);
    debugger_set_output(subject.debugger, output, output);
    double seconds = time_motion(&subject, (Motion){.time = gba_frame_end(frames - 1)});
    subject_stop(&subject);
    return frames / seconds;
}

static double peer_rate(const Run *run) {
    Peer *peer = peer_start(run);
    double start = cpu_seconds();
    size_t pairs;
    for (uint32_t frame = 0; frame < run->frames; frame++)
        peer_run_frame(peer, &pairs);
    double seconds = cpu_seconds() - start;
    peer_stop(peer);
    return run->frames / seconds;
}

static void print_speeds(const Run *run, const Game *game, Symbols *symbols, uint32_t repeats) {
    double peer = 0, shown = 0, blind = 0;
    while (repeats--) {
        peer = fmax(peer, peer_rate(run));
        shown = fmax(shown, our_rate(game, symbols, run->frames, true));
        blind = fmax(blind, our_rate(game, symbols, run->frames, false));
    }
    printf("%-20s %8.0f %9.2fx %9.2fx", run->name, peer, shown / peer, blind / peer);
}

// Each reverse step is made a little further from the last snapshot, and none profits from the one before.
static void print_history(const Game *game, Symbols *symbols) {
    Subject subject = subject_start(game, symbols);
    double slowest = 0;
    time_motion(&subject, (Motion){.time = gba_frame_end(TEN_MINUTES)});
    for (uint32_t i = 1; i <= REVERSE_STEPS; i++) {
        uint64_t further =
            (uint64_t)(REVERSE_STEPS + i) * GBA_FRAME_CYCLES + i * GBA_FRAME_CYCLES / (REVERSE_STEPS + 1);
        time_motion(&subject, (Motion){.time = gba_time(subject.gba) + further});
        slowest = fmax(slowest,
                       time_motion(&subject, (Motion){.kind = MOTION_STEP_INSTRUCTION, .backwards = true}));
    }
    double megabytes = (double)debugger_history(subject.debugger).bytes / (1 << 20);
    double jump =
        time_motion(&subject, (Motion){.kind = MOTION_GOTO, .time = gba_frame_end(TEN_MINUTES / 2)});
    printf(" %9.1f ms %8.1f ms %6.1f MB\n", 1000 * slowest, 1000 * jump, megabytes);
    subject_stop(&subject);
}

static void measure(const Run *run, const Options *options) {
    Game game;
    Error error;
    require(game_load(&(GameOptions){.rom = run->path, .keys = *run->keys ? run->keys : NULL}, &game, &error),
            &error);
    Symbols *symbols = game_symbols(&game, &error);
    require(symbols, &error);
    print_speeds(run, &game, symbols, options->repeats);
    print_history(&game, symbols);
    symbols_destroy(symbols);
    game_free(&game);
}

int main(int argc, char **argv) {
    (void)argc;
    Options options = read_command_line(argv, 1, usage);
    RunList list = {0};
    list_add_homebrew(&list, options.words[0], options.only, options.frames);
    list_require_runs(&list, options.words[0], options.only);
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("%-20s %8s %10s %10s %12s %11s %9s\n", "ROM", "libmgba", "output on", "output off", "reverse step",
           "5 min back", "history");
    for (const Run *run = list.runs; run < list.runs + list.count; run++)
        measure(run, &options);
    list_free(&list);
    return 0;
}
