#include "frontend/check/growth.h"

#include "base/memory.h"
#include "frontend/report/wording.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LISTED_CHANGES = 4 };

// A frame stands out once it is this much dearer than the average, and a change is listed if it is this
// much of the greatest.
static const double noticeable = 0.01;

static double size_of(const Change *change) {
    return fabs(change->after - change->before);
}

static int compare_changes(const void *a, const void *b) {
    int order = COMPARE(size_of(b), size_of(a));
    return order ? order : strcmp(((const Change *)a)->name, ((const Change *)b)->name);
}

static char *describe(const char *lead, Change *changes, size_t count, bool as_change) {
    array_sort(changes, count, sizeof *changes, compare_changes);
    if (!count || size_of(changes) < 1)
        return NULL;
    double least = fmax(1, size_of(changes) * noticeable);
    TextBuilder text;
    FILE *out = text_begin(&text);
    for (const Change *c = changes;
         c < changes + count && c < changes + LISTED_CHANGES && size_of(c) >= least; c++) {
        fprintf(out, "%s %s %s%s", c == changes ? lead : ",", c->name,
                as_change && c->after > c->before ? "+" : "", phrase_number(c->after - c->before).text);
        if (as_change)
            fprintf(out, " (%s%s to %s)", c->is_bound ? "at most " : "", phrase_number(c->before).text,
                    phrase_number(c->after).text);
    }
    fputc('.', out);
    return text_end(&text);
}

char *growth_describe(const char *lead, Change *changes, size_t count) {
    return describe(lead, changes, count, true);
}

// The calls that a figure counts: those of a function, of a part of the frame, and all that they call.
typedef struct Scope {
    const Profile *profile;
    const char *function; // null for a figure
    FrameFigure figure;
} Scope;

static bool begins_scope(const Scope *scope, const CallTreeNode *node) {
    const FunctionProfile *function = &scope->profile->functions[node->function];
    if (scope->function)
        return function_is_called(function, scope->function);
    if (scope->figure == FIGURE_IRQ)
        return !node->depth && function->address < GBA_BIOS_SIZE;
    return scope->figure == FIGURE_BUSY || scope->figure == FIGURE_LOAD ||
           (scope->figure == FIGURE_MIXER && function->mixer);
}

// The cycles of each function inside the scope. Polling is idle time, so a frame's figures leave it out.
static double *cycles_in_scope(const Scope *scope, const CallTree *tree) {
    double *cycles = memory_allocate(scope->profile->function_count, sizeof *cycles);
    uint32_t scope_depth = UINT32_MAX;
    uint32_t *answerable = memory_allocate(tree->count, sizeof *answerable); // by depth
    for (const CallTreeNode *node = tree->nodes; node < tree->nodes + tree->count; node++) {
        if (node->depth <= scope_depth)
            scope_depth = begins_scope(scope, node) ? node->depth : UINT32_MAX;
        const FunctionProfile *function = &scope->profile->functions[node->function];
        double idle =
            scope->function || !function->self ? 0 : (double)function->spun / (double)function->self;
        answerable[node->depth] =
            function->helper && node->depth > scope_depth ? answerable[node->depth - 1] : node->function;
        if (scope_depth != UINT32_MAX)
            cycles[answerable[node->depth]] += (double)node->self * (1 - idle);
    }
    free(answerable);
    return cycles;
}

static char *explain(const Scope *scope, uint32_t frame, double excess) {
    const Profile *profile = scope->profile;
    CallTree tree = profile_frame_tree(profile, frame);
    double *in_frame = cycles_in_scope(scope, &tree), *in_run = cycles_in_scope(scope, &profile->tree);
    Change *changes = memory_allocate(profile->function_count, sizeof *changes);
    double before = 0, after = 0;
    for (size_t i = 0; i < profile->function_count; i++) {
        changes[i] =
            (Change){.name = profile->functions[i].name, in_run[i] / measured_frames(profile), in_frame[i]};
        before += changes[i].before;
        after += changes[i].after;
    }
    bool stands_out = after - before > fmax(before * noticeable, excess / 2);
    for (size_t i = 0; i < profile->function_count; i++)
        changes[i].before = stands_out ? fmin(changes[i].before, changes[i].after) : 0;
    char *sentence = describe(stands_out ? "What grew in that frame, against the average:"
                                         : "The most expensive in that frame:",
                              changes, profile->function_count, stands_out);
    free(changes);
    free(in_run);
    free(in_frame);
    free(tree.nodes);
    return sentence;
}

char *growth_of_figure(const Profile *profile, FrameFigure figure, uint32_t frame, double excess) {
    return explain(&(Scope){.profile = profile, .figure = figure}, frame, excess);
}

char *growth_of_function(const Profile *profile, const char *function, uint32_t frame, double excess) {
    return explain(&(Scope){.profile = profile, .function = function}, frame, excess);
}
