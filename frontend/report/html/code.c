#include "frontend/report/html/code.h"

#include "base/memory.h"
#include "frontend/load/source.h"
#include "frontend/report/html/shots.h"
#include "frontend/report/wording.h"

#include "emu/probe/disassembly.h"

#include <stdlib.h>
#include <string.h>

// What takes less than one part in so many is left out.
enum {
    FUNCTION_PARTS = 500, // of the run, for functions after the first LISTED_FUNCTIONS
    FLAME_PARTS = 4000,   // of its tree, at first
    LISTING_PARTS = 1000, // of its function, in one of more than WHOLE_LISTING instructions
};

enum {
    LISTED_FUNCTIONS = 200,
    LISTED_LINES = 60,
    LISTED_CULPRITS = 16,
    WHOLE_LISTING = 400,
    MOST_FLAME_NODES = 4000
};

typedef struct Lister {
    const Profile *traced;
    const Findings *findings;
    Store *store;
    Symbols *symbols;
    Sources *sources; // null if the page is to have no source text
    Disassembler *disassembler;
} Lister;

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

static json_t *of_instruction(const Lister *lister, const InstructionCost *cost,
                              const Disassembly *disassembly) {
    json_t *object = json_of_instruction(cost, disassembly->text);
    json_object_set_new(object, "size", json_integer(disassembly->size));
    const Symbol *target =
        disassembly->has_target ? symbols_at(lister->symbols, NULL, disassembly->target) : NULL;
    if (target && !target->overlaid && target->address == disassembly->target)
        json_object_set_new(object, "target", json_of_text(symbol_name(lister->symbols, target)));
    return object;
}

// The halves of a Thumb BL run apart, and are listed as one. Returns the cost after those that it took.
static const InstructionCost *add_instruction(json_t *list, const Lister *lister,
                                              const InstructionCost *first, const InstructionCost *end,
                                              uint64_t least) {
    InstructionCost cost = *first++;
    Disassembly disassembly = disassemble(lister->disassembler, cost.address, cost.opcode, cost.thumb);
    for (; first < end && first->address - cost.address < disassembly.size; first++) {
        cost.cycles += first->cycles;
        cost.waited += first->waited;
        cost.stalled += first->stalled;
    }
    if (cost.cycles >= least)
        json_array_append_new(list, of_instruction(lister, &cost, &disassembly));
    return first;
}

// A page may be published, so it has the text of these lines and of no others.
static json_t *of_line(const Lister *lister, const LineCost *line) {
    json_t *object = json_of_line(line);
    char *text = lister->sources && line->source.file
                     ? sources_line(lister->sources, line->source.file, line->source.line)
                     : NULL;
    json_object_set_new(object, "text", json_of_text(text ? text + strspn(text, " ") : NULL));
    free(text);
    return object;
}

static json_t *of_lines(const Lister *lister, uint32_t function) {
    const Profile *traced = lister->traced;
    json_t *lines = json_array();
    for (size_t i = 0; i < traced->line_count && json_array_size(lines) < LISTED_LINES; i++)
        if (traced->lines[i].function == function)
            json_array_append_new(lines, of_line(lister, &traced->lines[i]));
    return lines;
}

static json_t *of_listing(const Lister *lister, uint32_t function) {
    const InstructionCost *first = lister->traced->instructions,
                          *last = first + lister->traced->instruction_count;
    while (first < last && first->function != function)
        first++;
    const InstructionCost *end = first;
    uint64_t cycles = 0;
    while (end < last && end->function == function)
        cycles += end++->cycles;
    if (!cycles)
        return json_null();
    uint64_t least = end - first > WHOLE_LISTING ? cycles / LISTING_PARTS : 0;
    json_t *instructions = json_array();
    while (first < end)
        first = add_instruction(instructions, lister, first, end, least);
    return json_pack("{sI so so}", "cycles", WHOLE(cycles), "instructions",
                     store_json(lister->store, instructions), "lines", of_lines(lister, function));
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

static json_t *of_functions(const Report *report, const Profile *profile, const Lister *lister) {
    json_t *functions = json_array();
    for (size_t i = 0; i < profile->function_count; i++) {
        const FunctionProfile *function = &profile->functions[i];
        bool listed =
            i < CODE_LISTINGS || is_annotated(report, function) || is_blamed(lister->findings, function);
        if (!listed && i >= LISTED_FUNCTIONS && function->total < profile->elapsed / FUNCTION_PARTS)
            continue;
        json_t *object = json_of_function(function);
        store_end_part(lister->store, object, "listing", listed ? of_listing(lister, i) : json_null(),
                       STORE_ALWAYS);
        json_array_append_new(functions, object);
    }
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
                     .findings = &run->result->findings,
                     .store = store,
                     .symbols = run->plan.symbols,
                     .sources = report->no_source ? NULL : &sources,
                     .disassembler = disassembler_create()};
    json_object_update_new(object,
                           json_pack("{so sI sI}", "functions", of_functions(report, profile, &lister),
                                     "function_count", WHOLE(profile->function_count), "traced_frames",
                                     WHOLE(count_traced_frames(sampling))));
    json_t *flames = of_flames(sampled, shots_busiest_frame(&run->result->profile));
    store_end_part(store, object, "flames", store_json(store, flames), STORE_ALWAYS);
    disassembler_destroy(lister.disassembler);
    sources_free(&sources);
}
