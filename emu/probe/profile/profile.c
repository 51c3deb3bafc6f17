#include "emu/probe/profile.h"

#include "base/memory.h"
#include "emu/probe/profile/choice.h"
#include "emu/probe/profile/history.h"

#include <stdlib.h>

const char *frame_figure_name(FrameFigure figure) {
#define FRAME_FIGURE_NAME(constant, name) name,
    static const char *const names[] = {FRAME_FIGURES(FRAME_FIGURE_NAME)};
#undef FRAME_FIGURE_NAME
    return names[figure];
}

const char *mixer_found_by_name(MixerFoundBy found_by) {
    static const char *const names[] = {"none", "option", "symbol", "dataflow"};
    return names[found_by];
}

bool profile_knows_function(Symbols *symbols, const char *name) {
    Choice choice = choice_of(symbols, name);
    bool known = choice_is_known(&choice);
    choice_free(&choice);
    return known;
}

SourceLine call_edge_source(Symbols *symbols, const CallEdge *edge) {
    if (!edge->holder)
        return (SourceLine){0};
    const Inlines *inlines = edge->inlined ? symbols_inlines(symbols, edge->holder) : NULL;
    for (uint16_t call = inlines ? inlines_owner(inlines, edge->offset) : 0; call;
         call = inlines->calls[call].parent)
        if (inlines->calls[call].function == edge->inlined)
            return inlines->calls[call].site;
    return symbols_line_in(symbols, edge->holder, edge->offset);
}

SourceLine function_source(const FunctionProfile *profiled) {
    const Function *function = &profiled->known->list[profiled->id];
    if (function->inlined)
        return function->inlined->source;
    if (function->symbol && function->symbol->kind == SYMBOL_FUNCTION && !function->offset)
        return symbols_definition(profiled->known->symbols, function->symbol);
    return functions_locate(profiled->known, profiled->id, function->address).source;
}

CallTree profile_frame_tree(const Profile *profile, uint32_t frame) {
    if (frame < profile->skip || frame >= profile->frames)
        return (CallTree){0};
    NodeCost *costs = NULL;
    size_t count = 0;
    HistoryReader reader = history_frame(profile->history, frame);
    for (NodeCost cost; history_next(&reader, &cost);)
        *ARRAY_APPEND(costs, count) = cost;
    CallTree tree = history_call_tree(profile->history, costs, count);
    free(costs);
    return tree;
}

void profile_free(Profile *profile) {
    for (FrameFigure figure = 0; figure < FIGURE_COUNT; figure++)
        free(profile->per_frame[figure]);
    for (size_t i = 0; i < profile->tracked_count; i++) {
        free(profile->tracked[i].name);
        free(profile->tracked[i].per_frame);
    }
    free(profile->tracked);
    free(profile->functions);
    free(profile->edges);
    free(profile->tree.nodes);
    free(profile->worst_frame_tree.nodes);
    free(profile->instructions);
    free(profile->enclosing);
    free(profile->lines);
    free(profile->iwram.moves);
    call_history_destroy(profile->history);
    *profile = (Profile){0};
}
