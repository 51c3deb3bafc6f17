#include "frontend/explore/discoveries.h"

#include "base/memory.h"
#include "frontend/explore/shorten.h"
#include "frontend/run/lasting.h"

#include <stdlib.h>
#include <string.h>

// A crash, freeze or failed assertion is what people will replay by hand, so it gets more of the effort.
enum { FATAL_SHARE = 3 };
enum { LASTING_RUNS = 2 }; // that lasting_study() makes

typedef struct Work {
    const DiscoveryPlan *plan;
    const Leads *leads;
    Discoveries *discoveries;
    Discovery *queue[LEADS_MAX_FAULTS + PEAK_KIND_COUNT];
    _Atomic size_t next;
    _Atomic uint64_t frames;
} Work;

static Trials trials_for(const Work *work, Player *player) {
    return (Trials){.player = player, .power_on = work->plan->power_on, .from = work->plan->from};
}

static Discovery *take_next(Work *work) {
    size_t index = work->next++;
    return index < work->discoveries->count ? work->queue[index] : NULL;
}

static void finish_trials(Work *work, Trials *trials) {
    work->frames += trials->frames;
    progress_advance(work->plan->progress, trials->frames);
    trials_free(trials);
}

// Shortening a fault needs its culprit as the whole run shows it. A peak can wait for its proof.
static void confirm(void *context, Player *player) {
    for (Discovery *discovery; (discovery = take_next(context));) {
        Lead *lead = &discovery->lead;
        Outcome *outcome = &discovery->outcome;
        *outcome = (Outcome){.shown = true, .score = lead->score, .value = lead->value};
        if (lead->kind != LEAD_FINDING)
            continue;
        Trials trials = trials_for(context, player);
        *outcome = trial_for_proof(&trials, lead, discovery->picture);
        if (outcome->shown) {
            discovery->proved = outcome->frame == lead->frame && outcome->frames == lead->route.frames;
            lead_follow(lead, &lead->route, outcome->frame, outcome->frames);
            lead->cause = lead_cause_of(discovery_finding(discovery));
            lead->confirmed = true;
        }
        finish_trials(context, &trials);
    }
}

// A spike or a load that is no heavier than a peak before it adds nothing.
static bool is_repeat(const Discoveries *discoveries, size_t count, const Discovery *discovery) {
    const Lead *lead = &discovery->lead;
    for (const Discovery *other = discoveries->list; other < discoveries->list + count; other++)
        if (lead->kind == LEAD_PEAK && (lead->peak == PEAK_LOADING || lead->peak == PEAK_SPIKE) &&
            other->lead.kind == LEAD_PEAK && other->outcome.score >= discovery->outcome.score &&
            other->outcome.value >= discovery->outcome.value)
            return true;
    for (const Discovery *other = discoveries->list; other < discoveries->list + count; other++)
        if (lead->kind != LEAD_PEAK && other->lead.kind == lead->kind &&
            other->lead.finding == lead->finding && other->lead.cause == lead->cause)
            return true;
    return false;
}

static void discovery_free(Discovery *discovery) {
    route_free(&discovery->lead.route);
    result_destroy(discovery->outcome.result);
    keys_free(&discovery->script);
    free(discovery->scene);
    free(discovery->input);
}

static void drop_unshown(Discoveries *discoveries) {
    size_t kept = 0;
    for (Discovery *discovery = discoveries->list; discovery < discoveries->list + discoveries->count;
         discovery++)
        if (discovery->outcome.shown && !is_repeat(discoveries, kept, discovery))
            memmove(&discoveries->list[kept++], discovery, sizeof *discovery);
        else
            discovery_free(discovery);
    discoveries->count = kept;
}

// Gives whether the route shows the lead, and if so makes it the discovery's.
static bool prove(Discovery *discovery, Trials *trials, const Lead *lead) {
    uint16_t picture[GBA_PIXELS];
    Outcome outcome = trial_for_proof(trials, lead, picture);
    result_destroy(outcome.shown ? discovery->outcome.result : outcome.result);
    if (outcome.shown) {
        memcpy(discovery->picture, picture, sizeof picture);
        discovery->outcome = outcome;
        lead_follow(&discovery->lead, &lead->route, outcome.frame, lead->route.frames);
    }
    return outcome.shown;
}

static void make_lasting(Discovery *discovery, Trials *trials) {
    const RunPlan *plan = &trials->player->plan;
    const Route *route = &discovery->lead.route;
    discovery->script = route_script(route);
    if (!symbols_program_count(plan->symbols))
        return;
    Game game = *plan->game;
    game.keys = discovery->script;
    Lasting lasting = lasting_study(&game, plan->symbols, route->frames);
    discovery->script = lasting_script(&lasting, route->frames + 1);
    const Scene *last = NULL;
    for (size_t i = 0; i < lasting.scenes.count && lasting.scenes.list[i].first <= discovery->outcome.first;
         i++)
        last = &lasting.scenes.list[i];
    if (last && discovery->lead.kind == LEAD_PEAK && lasting.form != LASTING_NONE) {
        discovery->scene = text_copy(last->function);
        discovery->scene_began = last->first;
    }
    lasting_free(&lasting);
    keys_free(&game.keys);
    trials->frames += route->frames <= LASTING_MAX_FRAMES ? LASTING_RUNS * (uint64_t)route->frames : 0;
}

unsigned discoveries_last_runs(const Symbols *symbols) {
    return 1 + (symbols_program_count(symbols) ? LASTING_RUNS : 0);
}

// The longest jobs come first, so that the threads finish together.
static int compare_jobs(const void *left, const void *right) {
    const Discovery *a = *(Discovery *const *)left, *b = *(Discovery *const *)right;
    uint64_t a_frames = a->allowance + a->lead.route.frames, b_frames = b->allowance + b->lead.route.frames;
    return a_frames != b_frames ? COMPARE(b_frames, a_frames) : COMPARE(a, b);
}

static unsigned shares_of(const Discovery *discovery) {
    return lead_is_fatal(&discovery->lead) ? FATAL_SHARE : 1;
}

// Fatal faults come first, and then the routes that are cheapest to shorten.
static int compare_claims(const void *left, const void *right) {
    const Discovery *a = *(Discovery *const *)left, *b = *(Discovery *const *)right;
    return shares_of(a) != shares_of(b) ? COMPARE(shares_of(b), shares_of(a)) : compare_jobs(right, left);
}

static void queue_up(Work *work, int (*compare)(const void *left, const void *right)) {
    for (size_t i = 0; i < work->discoveries->count; i++)
        work->queue[i] = &work->discoveries->list[i];
    array_sort(work->queue, work->discoveries->count, sizeof(Discovery *), compare);
    work->next = 0;
}

// Shares out what the proofs leave of the effort. If that is too little for all, some get enough and the rest
// none.
static void allow_shortening(Work *work) {
    const DiscoveryPlan *plan = work->plan;
    uint64_t needed = work->frames, shares = 0;
    queue_up(work, compare_claims);
    for (Discovery *discovery; (discovery = take_next(work));) {
        ProofCost cost = {plan->cost.runs - discovery->proved, plan->cost.given};
        needed += lead_proof_frames(&discovery->lead, &cost);
        shares += shares_of(discovery);
    }
    uint64_t spare = plan->frames - MIN(plan->frames, needed);
    for (Discovery **claim = work->queue; shares; shares -= shares_of(*claim++)) {
        uint64_t frames = (*claim)->lead.route.frames, share = spare * shares_of(*claim) / shares;
        (*claim)->allowance =
            MIN(MIN(MAX(share, LEAD_LEAST_TRIALS * frames), LEAD_MOST_TRIALS * frames), spare);
        spare -= (*claim)->allowance;
    }
}

// If a record's proof falls short of the runner-up, that is proved too. Its script has not been shortened, so
// it takes the record's place only if it is 1% heavier.
static void fall_back(Discovery *discovery, Trials *trials, Lead runner_up) {
    uint32_t proved = discovery->outcome.shown ? discovery->outcome.score : 0;
    if (runner_up.score <= proved)
        return;
    runner_up.score = proved + proved / 100;
    prove(discovery, trials, &runner_up);
}

// The quick trials can be wrong where a probe needs the whole run. Then the long route stands.
static void shorten_and_prove(void *context, Player *player) {
    const Work *work = context;
    unsigned runs = work->plan->cost.runs;
    for (Discovery *discovery; (discovery = take_next(context));) {
        Trials trials = trials_for(work, player);
        Lead shorter = discovery->lead;
        shorter.route = route_copy(&shorter.route, shorter.route.frames);
        uint64_t proof = (uint64_t)(runs - discovery->proved) * shorter.route.frames;
        bool changed = shorten(&shorter, &trials, work->plan->novelty, discovery->allowance + proof, runs);
        // The whole run may show a little more or less than the outing did.
        shorter.score = discovery->lead.score = 0;
        if (!(changed && prove(discovery, &trials, &shorter)) && !discovery->proved)
            discovery->outcome.shown = prove(discovery, &trials, &discovery->lead);
        route_free(&shorter.route);
        if (discovery->lead.kind == LEAD_PEAK)
            fall_back(discovery, &trials, work->leads->runners_up[discovery->lead.peak]);
        make_lasting(discovery, &trials);
        finish_trials(context, &trials);
    }
}

static void add_lead(Discoveries *discoveries, const Lead *lead) {
    Discovery *discovery = &discoveries->list[discoveries->count++];
    discovery->lead = *lead;
    discovery->lead.route = route_copy(&lead->route, lead->route.frames);
}

static Discoveries list_leads(const Leads *leads) {
    Discoveries discoveries = {.list =
                                   memory_allocate(leads->fault_count + PEAK_KIND_COUNT, sizeof(Discovery))};
    for (unsigned rank = 0; rank < 3; rank++)
        for (const Lead *lead = leads->faults; lead < leads->faults + leads->fault_count; lead++)
            if (rank == (lead->kind == LEAD_CRASH ? 0 : lead_is_fatal(lead) ? 1 : 2))
                add_lead(&discoveries, lead);
    for (PeakKind kind = 0; kind < PEAK_KIND_COUNT; kind++)
        if (leads->peaks[kind].score)
            add_lead(&discoveries, &leads->peaks[kind]);
    return discoveries;
}

Discoveries discoveries_make(const Leads *leads, const DiscoveryPlan *plan, Player *players,
                             size_t player_count) {
    Discoveries discoveries = list_leads(leads);
    Work work = {.plan = plan, .leads = leads, .discoveries = &discoveries};
    queue_up(&work, compare_jobs);
    players_work(players, player_count, confirm, &work);
    drop_unshown(&discoveries);
    allow_shortening(&work);
    queue_up(&work, compare_jobs);
    players_work(players, player_count, shorten_and_prove, &work);
    drop_unshown(&discoveries);
    discoveries.frames = work.frames;
    return discoveries;
}

void discoveries_free(Discoveries *discoveries) {
    for (size_t i = 0; i < discoveries->count; i++)
        discovery_free(&discoveries->list[i]);
    free(discoveries->list);
}

#define PEAK_WHAT(constant, what, kind, words) what,
#define PEAK_KIND(constant, what, kind, words) kind,

const char *discovery_what(const Discovery *discovery) {
    static const char *const WHATS[] = {PEAK_KINDS(PEAK_WHAT)};
    const Lead *lead = &discovery->lead;
    return lead->kind == LEAD_PEAK ? WHATS[lead->peak] : lead->kind == LEAD_FINDING ? "finding" : "crash";
}

const char *discovery_kind(const Discovery *discovery) {
    static const char *const KINDS[] = {PEAK_KINDS(PEAK_KIND)};
    const Lead *lead = &discovery->lead;
    return lead->kind == LEAD_PEAK      ? KINDS[lead->peak]
           : lead->kind == LEAD_FINDING ? finding_kind_name(lead->finding)
                                        : "crash";
}

const Finding *discovery_finding(const Discovery *discovery) {
    const Outcome *outcome = &discovery->outcome;
    return discovery->lead.kind == LEAD_FINDING ? &outcome->result->findings.list[outcome->finding] : NULL;
}

uint64_t discovery_value(const Discovery *discovery) {
    const Finding *finding = discovery_finding(discovery);
    if (!finding)
        return discovery->lead.kind == LEAD_PEAK ? discovery->outcome.value : discovery->lead.cause;
    uint32_t damage = finding->damage.score + finding->damage.samples;
    return damage ? damage : finding->count;
}
