// The speed of `gbascope run --headless` and `gbascope profile` beside libmgba's and any libretro core's, on
// a folder of ROMs.
#include "base/text.h"
#include "frontend/load/keys.h"
#include "testsuite/bench/measure.h"
#include "testsuite/outside/list.h"
#include "testsuite/outside/options.h"

#include <math.h>
#include <stdlib.h>

static const char usage[] =
    "usage: gbascope-bench FOLDER [OPTION]...\n"
    "\n"
    "Times each .gba in FOLDER/homebrew, or else in FOLDER. A time is the least CPU time of several runs,\n"
    "less the start-up, which is the least CPU time of a one-frame run.\n"
    "\n"
    "  --only TEXT     only the ROMs whose name contains TEXT\n"
    "  --frames N      frames a run (1800)\n"
    "  --repeats N     runs of each program (3)\n"
    "  --input FILE    a key script for every ROM\n"
    "  --core FILE     a libretro core to time as a further peer\n"
    "  --program FILE  the gbascope to time (" DEFAULT_PROGRAM ")\n";

typedef enum Contender { MGBA, HEADLESS, PROFILE, CORE, CONTENDERS } Contender;

static Contender count_contenders(const Options *options) {
    return options->core ? CONTENDERS : CORE;
}

typedef struct Timing {
    double start_up;
    double whole;
    double megabytes;
} Timing;

// A line of the table.
typedef struct Figures {
    double frame_rates[CONTENDERS];
    double start_up;  // the longer of our two
    double megabytes; // the greater of our two
} Figures;

static bool measure_run(Contender contender, const Run *run, uint32_t frames, const Options *options,
                        Cost *cost) {
    const char *program = options->program ? options->program : DEFAULT_PROGRAM;
    const char *keys_option = *run->keys ? "--keys" : NULL;
    char *count = text_format("%u", frames);
    const char *const commands[CONTENDERS][9] = {
        [MGBA] = {MGBA_PROGRAM, run->path, count, run->keys},
        [HEADLESS] = {program, "run", run->path, "--headless", "--frames", count, keys_option, run->keys},
        [PROFILE] = {program, "profile", run->path, "--frames", count, keys_option, run->keys},
        [CORE] = {LIBRETRO_PROGRAM, options->core, run->path, count, run->keys},
    };
    bool succeeded = measure_command(commands[contender], cost);
    free(count);
    return succeeded;
}

static bool improve_timing(Timing *timing, Contender contender, const Run *run, const Options *options) {
    Cost start_up, whole;
    if (!measure_run(contender, run, 1, options, &start_up) ||
        !measure_run(contender, run, run->frames, options, &whole))
        return false;
    timing->start_up = fmin(timing->start_up, start_up.seconds);
    timing->whole = fmin(timing->whole, whole.seconds);
    timing->megabytes = fmax(timing->megabytes, whole.megabytes);
    return true;
}

// The programs take turns, so that a busy moment on the machine is not charged to one of them.
// Gives null, or why there are no figures.
static const char *measure_rom(const Run *run, const Options *options, Figures *figures) {
    Timing timings[CONTENDERS];
    for (Contender contender = 0; contender < CONTENDERS; contender++)
        timings[contender] = (Timing){.start_up = INFINITY, .whole = INFINITY};
    for (uint32_t repeat = 0; repeat < options->repeats; repeat++)
        for (Contender contender = 0; contender < count_contenders(options); contender++)
            if (!improve_timing(&timings[contender], contender, run, options))
                return "did not run to the end";
    for (Contender contender = 0; contender < count_contenders(options); contender++) {
        double seconds = timings[contender].whole - timings[contender].start_up;
        if (seconds <= 0)
            return "too few frames to time";
        figures->frame_rates[contender] = (run->frames - 1) / seconds;
    }
    figures->start_up = fmax(timings[HEADLESS].start_up, timings[PROFILE].start_up);
    figures->megabytes = fmax(timings[HEADLESS].megabytes, timings[PROFILE].megabytes);
    return NULL;
}

static void print_speeds(const char *name, const double *rates, const Options *options) {
    printf("%-24s %9.0f %9.0f %9.0f %8.2fx %8.2fx", name, rates[MGBA], rates[HEADLESS], rates[PROFILE],
           rates[HEADLESS] / rates[MGBA], rates[PROFILE] / rates[MGBA]);
    if (options->core)
        printf(" %9.0f %8.2fx", rates[CORE], rates[HEADLESS] / rates[CORE]);
}

static bool print_table(const RunList *list, const Options *options) {
    printf("%-24s %29s %19s%s\n", "", "frames a second", "against libmgba",
           options->core ? "    against the core" : "");
    printf("%-24s %9s %9s %9s %9s %9s%s %9s %9s\n", "ROM", "libmgba", "run", "profile", "run", "profile",
           options->core ? "      core       run" : "", "start-up", "memory");
    double logarithms[CONTENDERS] = {0}, means[CONTENDERS];
    size_t measured = 0;
    for (const Run *run = list->runs; run < list->runs + list->count; run++) {
        Figures figures;
        const char *problem = measure_rom(run, options, &figures);
        if (problem) {
            printf("%-24s %s\n", run->name, problem);
            continue;
        }
        print_speeds(run->name, figures.frame_rates, options);
        printf(" %6.1f ms %6.1f MB\n", 1000 * figures.start_up, figures.megabytes);
        for (Contender contender = 0; contender < count_contenders(options); contender++)
            logarithms[contender] += log(figures.frame_rates[contender]);
        measured++;
    }
    if (!measured)
        return false;
    for (Contender contender = 0; contender < CONTENDERS; contender++)
        means[contender] = exp(logarithms[contender] / measured);
    print_speeds("geometric mean", means, options);
    printf(" over %zu of %zu ROMs\n", measured, list->count);
    return measured == list->count;
}

static void press_keys(RunList *list, const char *path) {
    KeyScript script;
    Error error;
    require(keys_load(path, &script, &error), &error);
    error_format(&error, "%s: the peers cannot follow `wait` or `clock`, so give the keys by frame", path);
    require(!script.stage_count, &error);
    for (Run *run = list->runs; run < list->runs + list->count; run++) {
        free(run->keys);
        run->keys = keys_format(&script, run->frames, ',');
    }
    keys_free(&script);
}

int main(int argc, char **argv) {
    (void)argc;
    Options options = read_command_line(argv, 1, usage);
    setvbuf(stdout, NULL, _IOLBF, 0);
    RunList list = {0};
    list_add_homebrew(&list, options.words[0], options.only, options.frames);
    list_require_runs(&list, options.words[0], options.only);
    if (options.input)
        press_keys(&list, options.input);
    bool complete = print_table(&list, &options);
    list_free(&list);
    return !complete;
}
