#include "frontend/explore/leads.h"

#include "base/memory.h"

enum {
    CAUSES_OF_A_KIND = 2,
    RUNNER_UP_PERCENT = 90, // of the record, at most
    // A game that has not read the keys for this long may have frozen before the outing's probes could see
    // its frame loop. The replay gives it some more time to go on.
    SUSPECT_SILENCE = OUTING_FRAMES - 10,
    FREEZE_FRAMES = 360,
    SUSPECT_PC_SPAN = 4096,
};

bool lead_is_fatal(const Lead *lead) {
    return lead->kind == LEAD_CRASH || lead->finding == FINDING_HANG || lead->finding == FINDING_PANIC;
}

// When the list is full, a fatal fault takes the place of one that is not.
static Lead *place_for(Leads *leads, const Lead *fault) {
    size_t alike = 0;
    Lead *spare = NULL;
    for (Lead *lead = leads->faults; lead < leads->faults + leads->fault_count; lead++) {
        bool same_kind = lead->kind == fault->kind && lead->finding == fault->finding;
        if (same_kind && lead->cause == fault->cause)
            return fault->frame < lead->frame ? lead : NULL;
        alike += same_kind;
        spare = lead_is_fatal(fault) && !lead_is_fatal(lead) ? lead : spare;
    }
    if (alike >= (lead_is_fatal(fault) ? 2 * CAUSES_OF_A_KIND : CAUSES_OF_A_KIND))
        return NULL;
    return leads->fault_count < LEADS_MAX_FAULTS ? &leads->faults[leads->fault_count++] : spare;
}

void lead_follow(Lead *lead, const Route *route, uint32_t frame, uint32_t frames) {
    Route copy = route_copy(route, frames);
    route_free(&lead->route);
    lead->route = copy;
    lead->frame = frame;
}

static void note(Lead *slot, Lead lead, const Outing *outing, uint32_t frames) {
    if (!slot)
        return;
    lead.route = slot->route;
    *slot = lead;
    lead_follow(slot, &outing->route, lead.frame, frames);
}

uint64_t lead_cause_of(const Finding *finding) {
    uint64_t hash = 0;
    for (const char *letter = finding->culprit; *letter; letter++)
        hash = dice_mix(hash, (uint8_t)*letter);
    return hash;
}

static bool take_faults(Leads *leads, const Outing *outing, uint32_t from) {
    const Result *result = outing_result(outing);
    bool dead = result->crash.happened;
    if (dead) {
        Lead lead = {.kind = LEAD_CRASH, .frame = outing->last_frame, .cause = result->crash.cause.address};
        note(place_for(leads, &lead), lead, outing, lead.frame + 1);
    }
    for (const Finding *f = result->findings.list; f < result->findings.list + result->findings.count; f++) {
        if (f->severity != FINDING_ERROR || f->last_frame < from)
            continue;
        Lead lead = {.kind = LEAD_FINDING,
                     .finding = f->kind,
                     .frame = MAX(f->moment.frame, from),
                     .cause = lead_cause_of(f)};
        note(place_for(leads, &lead), lead, outing,
             lead_is_fatal(&lead) ? outing->last_frame + FREEZE_FRAMES : lead.frame + VERDICT_FRAMES);
        dead |= lead_is_fatal(&lead);
    }
    if (!dead && outing->silence >= SUSPECT_SILENCE && outing->first_frame) {
        Lead lead = {.kind = LEAD_FINDING,
                     .finding = FINDING_HANG,
                     .suspected = true,
                     .frame = outing->first_frame,
                     .cause = outing->last_pc / SUSPECT_PC_SPAN};
        note(place_for(leads, &lead), lead, outing, outing->last_frame + FREEZE_FRAMES);
    }
    return dead;
}

// A longer route takes more of the effort to prove, and of the user's time to run. So it must pay with a
// millionth more cycles for each frame that it adds.
static bool beats(const Peak *peak, const Lead *record) {
    if (peak->until < record->route.frames)
        return peak->score && peak->score >= record->score;
    return peak->score >
           record->score + (uint64_t)record->score * (peak->until - record->route.frames) / 1000000;
}

static bool is_clearly_lower(uint32_t score, uint32_t record) {
    return score <= (uint64_t)record * RUNNER_UP_PERCENT / 100;
}

// Null if the peak is not worth keeping.
static Lead *place_for_peak(Leads *leads, PeakKind kind, const Peak *peak) {
    Lead *record = &leads->peaks[kind], *runner_up = &leads->runners_up[kind];
    if (!beats(peak, record))
        return is_clearly_lower(peak->score, record->score) && beats(peak, runner_up) ? runner_up : NULL;
    if (is_clearly_lower(record->score, peak->score)) {
        route_free(&runner_up->route);
        *runner_up = *record;
        *record = (Lead){0};
    }
    return record;
}

bool leads_take(Leads *leads, const Outing *outing, uint32_t from) {
    bool dead = take_faults(leads, outing, from);
    for (PeakKind kind = 0; kind < PEAK_KIND_COUNT; kind++) {
        const Peak *peak = &outing->peaks[kind];
        bool is_freeze = kind == PEAK_LOADING && peak->until == outing->last_frame &&
                         (dead || outing->silence >= SUSPECT_SILENCE);
        if (peak->frame >= from && !is_freeze)
            note(place_for_peak(leads, kind, peak),
                 (Lead){.kind = LEAD_PEAK,
                        .peak = kind,
                        .score = peak->score,
                        .value = peak->value,
                        .first = peak->from,
                        .frame = peak->frame},
                 outing, peak->until);
    }
    return dead;
}

uint64_t lead_proof_frames(const Lead *lead, const ProofCost *cost) {
    return (uint64_t)cost->runs * (lead->route.frames - MIN(lead->route.frames, cost->given));
}

uint64_t leads_proof_frames(const Leads *leads, const ProofCost *cost) {
    uint64_t frames = 0;
    for (size_t i = 0; i < leads->fault_count; i++)
        frames += lead_proof_frames(&leads->faults[i], cost);
    for (PeakKind kind = 0; kind < PEAK_KIND_COUNT; kind++)
        frames += lead_proof_frames(&leads->peaks[kind], cost);
    return frames;
}

uint64_t leads_shortening_frames(const Leads *leads, bool only_fatal) {
    uint64_t frames = 0;
    for (const Lead *lead = leads->faults; lead < leads->faults + leads->fault_count; lead++)
        frames += !only_fatal || (lead_is_fatal(lead) && !lead->suspected) ? lead->route.frames : 0;
    for (PeakKind kind = 0; kind < PEAK_KIND_COUNT && !only_fatal; kind++)
        frames += leads->peaks[kind].route.frames;
    return LEAD_MOST_TRIALS * frames;
}

void leads_free(Leads *leads) {
    for (size_t i = 0; i < leads->fault_count; i++)
        route_free(&leads->faults[i].route);
    for (PeakKind kind = 0; kind < PEAK_KIND_COUNT; kind++) {
        route_free(&leads->peaks[kind].route);
        route_free(&leads->runners_up[kind].route);
    }
}
