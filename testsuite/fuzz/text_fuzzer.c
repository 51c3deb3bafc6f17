// Each input is tried as a key script, a budget file, a baseline and a cue sheet.
#include "testsuite/fuzz/fuzz.h"
#include "testsuite/fuzz/jukebox.h"

#include "frontend/check/baseline.h"
#include "frontend/check/budget.h"
#include "frontend/compare/comparison.h"

#include <stdlib.h>

// A script that is written out and read back holds the same keys.
static void check_round_trip(KeyScript *script) {
    char *text = keys_format(script, KEYS_MAX_FRAME, ',');
    KeyScript again;
    Error error;
    fuzz_require(keys_parse("written", text, &again, &error));
    for (size_t i = 0; i < script->count && script->changes[i].frame < KEYS_MAX_FRAME; i++)
        fuzz_require(keys_held(&again, script->changes[i].frame) == script->changes[i].held);
    keys_free(&again);
    free(text);
}

static void try_keys(const uint8_t *data, size_t size) {
    KeyScript script;
    Error error;
    if (keys_parse_file("input", data, size, &script, &error))
        check_round_trip(&script);
    else
        fuzz_check_refusal(&error, "input");
    keys_free(&script);
}

static void try_budget(const uint8_t *data, size_t size) {
    Budget budget;
    Error error;
    if (budget_parse("input", data, size, &budget, &error))
        budget_free(&budget);
    else
        fuzz_check_refusal(&error, "input");
}

static void compare_with_itself(const Baseline *baseline) {
    Comparison comparison = comparison_make(NULL, baseline_measure(baseline, baseline->runs, NULL),
                                            baseline_measure(baseline, baseline->runs, NULL));
    fuzz_require(!comparison.function_count && !comparison.finding_count);
    comparison_free(&comparison);
}

static void try_baseline(const uint8_t *data, size_t size) {
    Error error;
    Baseline *baseline = baseline_parse("input", data, size, &error);
    if (!baseline)
        fuzz_check_refusal(&error, "input");
    else
        compare_with_itself(baseline);
    baseline_free(baseline);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try_keys(data, size);
    try_budget(data, size);
    try_baseline(data, size);
    jukebox_pack((Bytes){(uint8_t *)data, size}, (Bytes){0});
    return 0;
}
