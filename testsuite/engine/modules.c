// engine_modules FOLDER: plays every module under a folder on the engine and on libopenmpt, and compares
// them. Those in a folder named openmpt are the OpenMPT project's tests of ProTracker's quirks.
#include "base/memory.h"
#include "base/text.h"
#include "testsuite/engine/comparison.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MODULE_SIZE = 16 << 20, QUIRKS_ALLOWED_TO_FAIL = 2, MOST_SPREAD_CENTS = 8 };

typedef enum Standard { LIKE_LIBOPENMPT, SIDES_ALIKE, SIDES_IN_TUNE } Standard;

// libopenmpt 0.6 is no judge of these, so the module's own right side is.
static const struct {
    const char *name;
    Standard standard;
} exceptions[] = {
    {"AmigaLimitsFinetune.mod", SIDES_IN_TUNE},
    {"finetune.mod", SIDES_IN_TUNE},
    {"InstrSwapRetrigger.mod", SIDES_ALIKE},
    {"PTStoppedSwap.mod", SIDES_ALIKE},
};

static Standard standard_for(const char *name) {
    for (size_t i = 0; i < COUNT_OF(exceptions); i++)
        if (!strcmp(name, exceptions[i].name))
            return exceptions[i].standard;
    return LIKE_LIBOPENMPT;
}

static bool print_verdict(const char *name, const Comparison *comparison) {
    Standard standard = standard_for(name);
    bool passed = comparison_passes(comparison);
    printf("%-26s %6.1f %5s %7.3f%% %+6.1f %6.1f%%  ", name, comparison->seconds,
           comparison->same_rows ? "same" : "other", 100 * comparison->time_error, comparison->peer.cents,
           100 * comparison->peer.agreeing);
    if (standard == SIDES_ALIKE) {
        passed = comparison->sides.agreeing >= 0.95;
        printf("sides %.1f%% alike: ", 100 * comparison->sides.agreeing);
    } else if (standard == SIDES_IN_TUNE) {
        passed = comparison->interval_spread <= MOST_SPREAD_CENTS;
        printf("sides in tune to %.1f cents: ", comparison->interval_spread);
    }
    puts(passed ? "pass" : "FAIL");
    return passed;
}

static bool judge(const char *path) {
    Bytes file = {0};
    Comparison comparison;
    Error error;
    bool compared =
        file_read(path, MAX_MODULE_SIZE, &file, &error) && comparison_run(path, file, &comparison, &error);
    free(file.data);
    if (!compared)
        puts(error.message);
    return compared && print_verdict(strrchr(path, '/') + 1, &comparison);
}

int main(int count, char **words) {
    glob_t found;
    char *pattern = text_format("%s/{,*/}*.*", count == 2 ? words[1] : "");
    bool usable = count == 2 && !glob(pattern, GLOB_BRACE, NULL, &found);
    free(pattern);
    if (!usable) {
        fputs("usage: engine_modules FOLDER, which holds modules or folders of them\n", stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    unsigned totals[2] = {0}, passes[2] = {0};
    printf("%-26s %6s %5s %8s %6s %7s\n", "module", "length", "rows", "time", "cents", "alike");
    for (size_t i = 0; i < found.gl_pathc; i++) {
        bool quirk = strstr(found.gl_pathv[i], "openmpt/");
        totals[quirk]++;
        passes[quirk] += judge(found.gl_pathv[i]);
    }
    globfree(&found);
    printf("%u of %u songs and %u of %u quirks pass\n", passes[0], totals[0], passes[1], totals[1]);
    return passes[0] < totals[0] || passes[1] + QUIRKS_ALLOWED_TO_FAIL < totals[1];
}
