// The profile's part of the JSON report.
#include "frontend/report/json_parts.h"

#include "frontend/report/wording.h"

#include "emu/probe/disassembly.h"

static json_t *of_statistics(const Statistics *statistics) {
    return json_pack("{sI sf sI sI sI sI}", "min", WHOLE(statistics->min), "mean",
                     round_mean(statistics->mean), "p50", WHOLE(statistics->p50), "p99",
                     WHOLE(statistics->p99), "max", WHOLE(statistics->max), "worst_frame",
                     WHOLE(statistics->worst_frame));
}

static json_t *of_mixer(const Profile *profile) {
    json_t *functions = json_array();
    for (const FunctionProfile *f = profile->functions; f < profile->functions + profile->function_count; f++)
        if (f->mixer)
            json_array_append_new(
                functions, json_pack("{so sI}", "name", json_of_text(f->name), "address", WHOLE(f->address)));
    return json_pack("{ss so so}", "found_by", mixer_found_by_name(profile->mixer_found_by), "functions",
                     functions, "cycles", of_statistics(&profile->statistics[FIGURE_MIXER]));
}

static json_t *of_series(const uint32_t *values, uint32_t count) {
    json_t *series = json_array();
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(series, json_integer(values[i]));
    return series;
}

static json_t *of_all_statistics(const Profile *profile) {
    json_t *statistics = json_object();
    for (FrameFigure figure = 0; figure < FIGURE_COUNT; figure++)
        json_object_set_new(statistics, frame_figure_name(figure),
                            of_statistics(&profile->statistics[figure]));
    return statistics;
}

static json_t *of_all_series(const Profile *profile) {
    json_t *series = json_object();
    for (FrameFigure figure = 0; figure < FIGURE_COUNT; figure++)
        json_object_set_new(series, frame_figure_name(figure),
                            of_series(profile->per_frame[figure], profile->frames));
    return series;
}

json_t *json_of_function(const FunctionProfile *function) {
    return json_pack("{so sI sI sI sI  sI sI sI sI sI  sI sI sI  so sI so sb sb sb sI}", "name",
                     json_of_text(function->name), "address", WHOLE(function->address), "calls",
                     WHOLE(function->calls), "self", WHOLE(function->self), "total", WHOLE(function->total),
                     "executed", WHOLE(function->executed), "waited", WHOLE(function->waited), "stalled",
                     WHOLE(function->stalled), "dma", WHOLE(function->dma), "spun", WHOLE(function->spun),
                     "max", WHOLE(function->max), "worst_frame", WHOLE(function->worst_frame), "frames",
                     WHOLE(function->frames), "symbol", json_of_text(function->raw_name), "size",
                     WHOLE(function->size), "source", json_of_source(function_source(function)), "mixer",
                     function->mixer, "approximate", function->approximate, "inlined", function->inlined,
                     "own", WHOLE(function->own));
}

static json_t *function_at(const void *functions, size_t index) {
    return json_of_function((const FunctionProfile *)functions + index);
}

static json_t *edge_at(const void *edges, size_t index) {
    const CallEdge *edge = (const CallEdge *)edges + index;
    return json_pack("{sI sI sI sI sI}", "caller", WHOLE(edge->caller), "callee", WHOLE(edge->callee), "site",
                     WHOLE(edge->call_site), "calls", WHOLE(edge->calls), "total", WHOLE(edge->total));
}

static json_t *node_at(const void *nodes, size_t index) {
    const CallTreeNode *node = (const CallTreeNode *)nodes + index;
    return json_pack("{sI sI sI sI sI}", "function", WHOLE(node->function), "depth", WHOLE(node->depth),
                     "calls", WHOLE(node->calls), "self", WHOLE(node->self), "total", WHOLE(node->total));
}

static json_t *tracked_at(const void *context, size_t index) {
    const Profile *profile = context;
    const TrackedFunction *tracked = &profile->tracked[index];
    return json_pack("{so so}", "name", json_of_text(tracked->name), "per_frame",
                     of_series(tracked->per_frame, profile->frames));
}

static json_t *of_hints(const Profile *profile) {
    json_t *hints = json_array();
    for (const Hint *hint = profile->hints; hint < profile->hints + profile->hint_count; hint++)
        json_array_append_new(hints, json_pack("{sI so}", "cycles", WHOLE(hint->cycles), "message",
                                               json_of_text(hint->message)));
    return hints;
}

static json_t *of_iwram(const Profile *profile) {
    const IwramPlan *plan = &profile->iwram;
    if (!plan->known)
        return json_null();
    double frames = measured_frames(profile);
    json_t *moves = json_array();
    for (const IwramMove *move = plan->moves; move < plan->moves + plan->count; move++)
        json_array_append_new(moves, json_pack("{so sI sI sf}", "name",
                                               json_of_text(profile->functions[move->function].name),
                                               "function", WHOLE(move->function), "bytes", WHOLE(move->bytes),
                                               "cycles", round_mean((double)move->saving / frames)));
    return json_pack("{sI sI sI sf so}", "used", WHOLE(plan->used), "free", WHOLE(plan->free), "bytes",
                     WHOLE(plan->bytes), "cycles", round_mean((double)plan->saving / frames), "moves", moves);
}

json_t *json_of_line(const LineCost *line) {
    return json_pack("{so sI sI}", "source", json_of_source(line->source), "function", WHOLE(line->function),
                     "cycles", WHOLE(line->cycles));
}

static json_t *line_at(const void *lines, size_t index) {
    return json_of_line((const LineCost *)lines + index);
}

json_t *json_of_instruction(const InstructionCost *cost, const char *text) {
    return json_pack("{sI sI ss sI sI sI sI so}", "function", WHOLE(cost->function), "address",
                     WHOLE(cost->address), "text", text, "count", WHOLE(cost->count), "cycles",
                     WHOLE(cost->cycles), "waited", WHOLE(cost->waited), "stalled", WHOLE(cost->stalled),
                     "source", json_of_source(cost->source));
}

typedef struct Listing {
    const InstructionCost *instructions;
    Disassembler *disassembler;
} Listing;

static json_t *instruction_at(const void *context, size_t index) {
    const Listing *listing = context;
    const InstructionCost *cost = &listing->instructions[index];
    Disassembly disassembly = disassemble(listing->disassembler, cost->address, cost->opcode, cost->thumb);
    return json_of_instruction(cost, disassembly.text);
}

static void write_detail(JsonWriter *writer, const Profile *profile) {
    Listing listing = {profile->instructions, disassembler_create()};
    json_write_list(writer, "lines", profile->line_count, line_at, profile->lines);
    json_write_list(writer, "instructions", profile->instruction_count, instruction_at, &listing);
    disassembler_destroy(listing.disassembler);
}

void json_add_overview(json_t *object, const Profile *profile) {
    json_object_set_new(object, "mixer", of_mixer(profile));
    json_object_set_new(object, "statistics", of_all_statistics(profile));
    json_object_set_new(object, "cycles",
                        json_pack("{sI sI sI sI}", "elapsed", WHOLE(profile->elapsed), "background_dma",
                                  WHOLE(profile->background_dma), "halted", WHOLE(profile->halted),
                                  "approximate", WHOLE(profile->approximate)));
    json_object_set_new(object, "hints", of_hints(profile));
    json_object_set_new(object, "iwram", of_iwram(profile));
}

void json_write_profile(JsonWriter *writer, const Profile *profile) {
    const CallTree *worst = &profile->worst_frame_tree;
    json_write_members(writer, json_pack("{so}", "per_frame", of_all_series(profile)));
    json_write_list(writer, "functions", profile->function_count, function_at, profile->functions);
    json_write_list(writer, "calls", profile->edge_count, edge_at, profile->edges);
    json_write_list(writer, "tree", profile->tree.count, node_at, profile->tree.nodes);
    json_write_list(writer, "worst_frame_tree", worst->count, node_at, worst->nodes);
    if (profile->tracked_count)
        json_write_list(writer, "budgeted_functions", profile->tracked_count, tracked_at, profile);
    if (profile->instruction_count)
        write_detail(writer, profile);
}
