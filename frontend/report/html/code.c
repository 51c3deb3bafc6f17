#include "frontend/report/html/code.h"

#include "base/memory.h"
#include "frontend/report/html/listing.h"
#include "frontend/report/html/shots.h"
#include "frontend/report/wording.h"

#include <stdlib.h>
#include <string.h>

// What takes less than one part in so many is left out.
enum {
    FUNCTION_PARTS = 500, // of the run, for functions after the first LISTED_FUNCTIONS
    FLAME_PARTS = 4000,   // of its tree, at first
};

enum { LISTED_FUNCTIONS = 200, LISTED_CULPRITS = 16, MOST_FLAME_NODES = 4000 };

static bool has_detail(const ReportRun *run) {
    return run->plan.session.profile.detail.count;
}

// The stride is odd, so that work done on every other frame is seen.
Sampling code_sampling(const ReportRun *run) {
    return (Sampling){
        run, ((measured_frames(&run->result->profile) + CODE_SAMPLED_FRAMES - 1) / CODE_SAMPLED_FRAMES) | 1};
}

bool code_samples_frame(const void *context, uint32_t frame) {
    const Sampling *sampling = context;
    const Profile *profile = &sampling->run->result->profile;
    if (has_detail(sampling->run))
        return false;
    for (size_t i = 0; i < profile->function_count && i < CODE_LISTINGS; i++)
        if (profile->functions[i].worst_frame == frame)
            return true;
    const Findings *findings = &sampling->run->result->findings;
    for (size_t i = 0; i < findings->count && i < LISTED_CULPRITS; i++)
        if (findings->list[i].worst.frame == frame || findings->list[i].worst.frame == frame + 1)
            return true;
    return (frame - profile->skip) % sampling->stride == sampling->stride / 2;
}

static uint32_t count_traced_frames(const Sampling *sampling) {
    const Profile *profile = &sampling->run->result->profile;
    uint32_t count = 0;
    for (uint32_t frame = profile->skip; frame < profile->frames; frame++)
        count += has_detail(sampling->run) || code_samples_frame(sampling, frame);
    return count;
}

static bool is_annotated(const Report *report, const FunctionProfile *function) {
    for (size_t i = 0; report->annotated && i < report->annotated->count; i++)
        if (function_is_called(function, report->annotated->items[i]))
            return true;
    return false;
}

// A culprit often does its damage through a callee, so the innermost function gets a listing too.
static bool is_blamed(const Findings *findings, const FunctionProfile *function) {
    for (const Finding *finding = findings->list;
         finding < findings->list + MIN(findings->count, LISTED_CULPRITS); finding++)
        if (!strcmp(finding->culprit, function->name) ||
            (finding->stack_depth && !strcmp(finding->stack[0].name, function->name)))
            return true;
    return false;
}

// The most expensive functions get a listing, counted both without and with the code that is inlined into
// them.
static json_t *of_functions(const Report *report, const Findings *findings, const Lister *lister) {
    const Profile *profile = lister->traced;
    bool *largest = listing_choose_largest(profile, CODE_LISTINGS);
    json_t *functions = json_array();
    for (size_t i = 0; i < profile->function_count; i++) {
        const FunctionProfile *function = &profile->functions[i];
        bool listed = i < CODE_LISTINGS || largest[i] || is_annotated(report, function) ||
                      is_blamed(findings, function);
        if (!listed && i >= LISTED_FUNCTIONS && function->total < profile->elapsed / FUNCTION_PARTS)
            continue;
        json_t *object = json_of_function(function);
        store_end_part(lister->store, object, "listing", listed ? listing_json(lister, i) : json_null(),
                       STORE_ALWAYS);
        json_array_append_new(functions, object);
    }
    free(largest);
    return functions;
}

static size_t count_nodes(const CallTree *tree, uint64_t least) {
    size_t count = 0;
    for (size_t i = 0; i < tree->count; i++)
        count += tree->nodes[i].total >= least;
    return count;
}

// Depth first: [name, depth, total, self, calls, whether it is a mixer function].
static json_t *of_flame(const Profile *profile, const CallTree *tree) {
    uint64_t total = 0;
    for (size_t i = 0; i < tree->count; i++)
        total += tree->nodes[i].self;
    uint64_t least = total / FLAME_PARTS + 1;
    while (count_nodes(tree, least) > MOST_FLAME_NODES)
        least *= 2;
    json_t *nodes = json_array();
    for (const CallTreeNode *node = tree->nodes; node < tree->nodes + tree->count; node++) {
        const FunctionProfile *function = &profile->functions[node->function];
        if (node->total >= least)
            json_array_append_new(nodes, json_pack("[oIIIIb]", json_of_text(function->name),
                                                   WHOLE(node->depth), WHOLE(node->total), WHOLE(node->self),
                                                   WHOLE(node->calls), function->mixer));
    }
    return nodes;
}

// The replay has kept the busiest frame's tree, as that frame is drawn.
static json_t *of_flames(const Profile *replayed, uint32_t busiest_frame) {
    CallTree tree = profile_frame_tree(replayed, busiest_frame);
    json_t *flames =
        json_pack("{so so}", "run", of_flame(replayed, &replayed->tree), "frame", of_flame(replayed, &tree));
    free(tree.nodes);
    return flames;
}

void code_add(json_t *object, Store *store, const Report *report, const Sampling *sampling,
              const Profile *sampled) {
    const ReportRun *run = sampling->run;
    const Profile *profile = has_detail(run) ? &run->result->profile : sampled;
    Sources sources = {.symbols = run->plan.symbols,
                       .folders = report->source_folders,
                       .program = sources_program(run->plan.game)};
    Lister lister = {.traced = profile,
                     .store = store,
                     .symbols = run->plan.symbols,
                     .sources = report->no_source ? NULL : &sources,
                     .disassembler = disassembler_create()};
    json_object_update_new(object, json_pack("{so sI sI}", "functions",
                                             of_functions(report, &run->result->findings, &lister),
                                             "function_count", WHOLE(profile->function_count),
                                             "traced_frames", WHOLE(count_traced_frames(sampling))));
    json_t *flames = of_flames(sampled, shots_busiest_frame(&run->result->profile));
    store_end_part(store, object, "flames", store_json(store, flames), STORE_ALWAYS);
    disassembler_destroy(lister.disassembler);
    sources_free(&sources);
}
