#include "frontend/check/sweep.h"

#include "frontend/check/judge.h"

#include <stdlib.h>

// Steps near the golden section of their ranges, and coprime to them, spread any number of phases evenly.
enum { BOOT_LEAD_STEP = 92707, TIMER_PHASE_STEP = 633 };

void sweep_shift(GameOptions *options, uint32_t phase) {
    options->boot_lead = (options->boot_lead + phase * BOOT_LEAD_STEP) % GAME_MAX_BOOT_LEAD;
    options->timer_phase = (options->timer_phase + phase * TIMER_PHASE_STEP) % (GAME_MAX_TIMER_PHASE + 1);
    options->dirty_ram += phase;
}

static bool is_worse(const Verdict *verdict, const Verdict *than) {
    if (verdict->passed != than->passed)
        return than->passed;
    return verdict->measured && than->measured &&
           (verdict->at_least ? verdict->value < than->value : verdict->value > than->value);
}

static void name_phase(Verdict *verdict, GameOptions options, uint32_t phase, uint32_t failures,
                       uint32_t runs) {
    sweep_shift(&options, phase);
    char *shift = text_format("with --boot-lead %u --timer-phase %u --dirty-ram %u, ", options.boot_lead,
                              options.timer_phase, options.dirty_ram);
    verdict_fail(verdict, text_format("fails in %u of %u boot phases; %s%s", failures, runs,
                                      phase ? shift : "", verdict->message));
    free(shift);
    verdict->in_result = !phase && verdict->in_result;
}

static void merge_verdict(Verdict *verdict, size_t index, Verdicts *phases, uint32_t count,
                          const GameOptions *options) {
    Verdict *worst = verdict;
    uint32_t worst_phase = 0, failures = !verdict->passed;
    for (uint32_t phase = 1; phase <= count; phase++) {
        Verdict *other = &phases[phase - 1].list[index];
        failures += !other->passed;
        if (is_worse(other, worst)) {
            worst = other;
            worst_phase = phase;
        }
    }
    if (worst_phase) {
        verdict_free(verdict);
        *verdict = *worst;
        verdict->phase = worst_phase;
        free(verdict->per_frame); // it is of another run than the one that the reports show
        verdict->per_frame = NULL;
        *worst = (Verdict){0};
    }
    if (failures)
        name_phase(verdict, *options, worst_phase, failures, count + 1);
}

void sweep_merge(Verdicts *verdicts, Verdicts *phases, uint32_t count, const GameOptions *options) {
    for (size_t i = 0; count && i < phases[0].count; i++)
        merge_verdict(&verdicts->list[i], i, phases, count, options);
}
