#include "emu/probe/findings.h"

#include <stdlib.h>
#include <string.h>

// A fault's consequences, such as a buffer that runs dry, can take this many frames to show.
enum { CONSEQUENCE_FRAMES = 8 };

const char *finding_severity_name(FindingSeverity severity) {
    return severity == FINDING_ERROR ? "error" : "warning";
}

bool findings_alike(const Finding *a, const Finding *b) {
    return a->kind == b->kind && a->severity == b->severity && !strcmp(a->culprit, b->culprit);
}

uint64_t findings_total(const Findings *findings, FindingKind kind, FindingSeverity severity) {
    uint64_t total = 0;
    for (size_t i = 0; i < findings->count; i++)
        if (findings->list[i].kind == kind && findings->list[i].severity == severity)
            total += findings->list[i].count;
    return total;
}

static bool share_cause(const Finding *a, const Finding *b) {
    return a->moment.frame <= b->last_frame + CONSEQUENCE_FRAMES &&
           b->moment.frame <= a->last_frame + CONSEQUENCE_FRAMES && !strcmp(a->culprit, b->culprit);
}

size_t findings_leader(const Findings *findings, size_t index) {
    const Finding *list = findings->list;
    size_t leader = index;
    for (size_t i = 0; i < findings->count; i++)
        if ((list[i].severity > list[leader].severity ||
             (list[i].severity == list[leader].severity && i < leader)) &&
            share_cause(&list[i], &list[index]))
            leader = i;
    return leader == index ? index : findings_leader(findings, leader);
}

void findings_free(Findings *findings) {
    for (size_t i = 0; i < findings->count; i++) {
        free(findings->list[i].pictures);
        free(findings->list[i].clip);
    }
    free(findings->list);
    free(findings->hblank.per_frame);
    free(findings->picture.per_frame);
    memset(findings, 0, sizeof *findings);
}
