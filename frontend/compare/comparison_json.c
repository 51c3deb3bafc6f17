#include "frontend/compare/comparison_formats.h"

#include "frontend/report/json_parts.h"

#include <math.h>

enum { SIGNIFICANT_DIGITS = 12 };

// To a hundredth, and without a point if that makes it whole.
static json_t *of_number(double number) {
    number = round(100 * number) / 100;
    return number == floor(number) && number < UINT32_MAX ? json_integer(WHOLE(number)) : json_real(number);
}

static json_t *of_pair(Pair pair) {
    return json_pack("{so so}", "old", of_number(pair.old), "new", of_number(pair.new));
}

static json_t *of_texts(const char *old, const char *new) {
    return json_pack("{so so}", "old", json_of_text(old), "new", json_of_text(new));
}

static json_t *of_functions(const Comparison *comparison) {
    json_t *list = json_array();
    for (size_t i = 0; i < comparison->function_count; i++) {
        const FunctionChange *f = &comparison->functions[i];
        json_array_append_new(list, json_pack("{so so so ss so so so}", "name", json_of_text(f->name), "old",
                                              of_number(f->cycles.old), "new", of_number(f->cycles.new),
                                              "per", f->by_display ? "frame" : "game_frame", "per_call",
                                              of_pair(f->per_call), "calls", of_pair(f->calls), "memory",
                                              of_texts(f->old_memory, f->new_memory)));
    }
    return list;
}

static json_t *of_findings(const Comparison *comparison) {
    json_t *list = json_array();
    for (size_t i = 0; i < comparison->finding_count; i++) {
        const FindingChange *f = &comparison->findings[i];
        json_array_append_new(list,
                              json_pack("{so so so so so}", "kind", json_of_text(f->kind), "severity",
                                        json_of_text(f->severity), "culprit", json_of_text(f->culprit), "old",
                                        of_number(f->count.old), "new", of_number(f->count.new)));
    }
    return list;
}

static json_t *of_comparison(const Comparison *c) {
    bool knows_iwram = c->iwram_used.old && c->iwram_used.new;
    return json_pack("{so so ss so  so so so so so so  so so so so}", "name", json_of_text(c->name), "files",
                     of_texts(c->old.source, c->new.source), "outcome", outcome_name(c->outcome), "mismatch",
                     json_of_text(c->mismatch), "lag_frames", of_pair(c->lag_frames), "game_frame_cycles",
                     of_pair(c->game_frame), "frames", of_pair(c->frames), "game_frames",
                     of_pair(c->game_frames), "load_mean", of_pair(c->load_mean), "load_max",
                     of_pair(c->load_max), "iwram_used", knows_iwram ? of_pair(c->iwram_used) : json_null(),
                     "iwram_code", of_pair(c->iwram_code), "functions", of_functions(c), "findings",
                     of_findings(c));
}

void comparisons_write_json(const Comparisons *comparisons, FILE *out) {
    json_t *root = json_pack("{si}", "format", JSON_REPORT_FORMAT);
    if (comparisons->count == 1) {
        json_object_update_new(root, of_comparison(comparisons->list));
    } else {
        json_t *scenarios = json_array();
        for (size_t i = 0; i < comparisons->count; i++)
            json_array_append_new(scenarios, of_comparison(&comparisons->list[i]));
        json_object_set_new(root, "scenarios", scenarios);
    }
    json_dumpf(root, out, JSON_INDENT(2) | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    fputc('\n', out);
    json_decref(root);
}
