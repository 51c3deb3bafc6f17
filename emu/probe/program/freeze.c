#include "emu/probe/program/freeze.h"

#include <stdio.h>
#include <string.h>

// Clipping and drift are faults of a mixer that is running, whatever the rest of the program does.
static bool follows_from_freeze(const Finding *finding, const Finding *freeze) {
    return finding_kind_family(finding->kind) == FAMILY_SOUND && finding->kind != FINDING_AUDIO_CLIP &&
           finding->kind != FINDING_AUDIO_DRIFT &&
           gba_moment_time(finding->moment) >= gba_moment_time(freeze->moment);
}

static void take_blame(Finding *finding, const Finding *cause) {
    char message[FINDING_MESSAGE_SIZE];
    snprintf(message, sizeof message, "the program froze in %s in frame %u, and then %.300s", cause->culprit,
             cause->moment.frame, finding->message);
    memcpy(finding->message, message, sizeof message);
    snprintf(finding->fix, sizeof finding->fix, "Cure the %s, and this fault will go with it.",
             finding_kind_name(cause->kind));
    memcpy(finding->culprit, cause->culprit, sizeof finding->culprit);
    memcpy(finding->stack, cause->stack, sizeof finding->stack);
    finding->stack_depth = cause->stack_depth;
}

const Finding *freeze_find(const Findings *findings) {
    for (size_t i = 0; i < findings->count; i++)
        if (findings->list[i].kind == FINDING_HANG || findings->list[i].kind == FINDING_PANIC)
            return &findings->list[i];
    return NULL;
}

void freeze_take_blame(Findings *findings) {
    const Finding *freeze = freeze_find(findings);
    for (size_t i = 0; freeze && i < findings->count; i++)
        if (follows_from_freeze(&findings->list[i], freeze))
            take_blame(&findings->list[i], freeze);
}
