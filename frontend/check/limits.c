// Reading the limits under a scenario's `budgets`.
#include "frontend/check/budget.h"

#include "base/memory.h"

#include "emu/probe/result.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CYCLES = INT32_MAX, ANY_SEVERITY = 1 << FINDING_WARNING | 1 << FINDING_ERROR };

// Takes over `name`.
static Limit *add_limit(Scenario *scenario, Limit limit, char *name, const Node *node) {
    scenario->limits = memory_grow(scenario->limits, scenario->limit_count, sizeof limit);
    limit.name = name;
    limit.line = node->line;
    scenario->limits[scenario->limit_count] = limit;
    return &scenario->limits[scenario->limit_count++];
}

static bool read_cycles(const Node *node, Limit *limit, Error *error) {
    bool floor = limit->subject == SUBJECT_HBLANK_SLACK;
    double percent;
    if (text_to_real(node->text, "%", &percent) && percent >= 0 &&
        percent * GBA_FRAME_CYCLES / 100 < MOST_CYCLES) {
        double cycles = percent * GBA_FRAME_CYCLES / 100;
        limit->amount = (int64_t)(floor ? ceil(cycles) : cycles);
        return true;
    }
    return node_integer(node, limit->name, floor ? -MOST_CYCLES : 0, MOST_CYCLES, &limit->amount, error) ||
           node_error(
               node, error,
               "%s must be a whole number of cycles, such as 25000, or a share of a frame, such as 12%%, "
               "not '%.80s'",
               limit->name, node->text);
}

static bool read_statistic(const Node *key, const char *name, Limit *limit, Error *error) {
    static const char *const usual[] = {"max", "mean", "p50", "p99", NULL};
    static const char *const for_hblank[] = {"max", "mean", "p50", "p99", "min_slack", NULL};
    bool hblank = limit->subject == SUBJECT_HBLANK;
    if (!strcmp(key->text, "mean"))
        limit->statistic = STATISTIC_MEAN;
    else if (hblank && !strcmp(key->text, "min_slack"))
        limit->subject = SUBJECT_HBLANK_SLACK;
    else if (*key->text == 'p' && text_to_real(key->text + 1, "", &limit->percentile) &&
             limit->percentile > 0 && limit->percentile <= 100)
        limit->statistic = STATISTIC_PERCENTILE;
    else if (strcmp(key->text, "max") != 0)
        return node_unknown_key(key, name, hblank ? for_hblank : usual, error);
    return true;
}

// A bare amount is the maximum.
static bool read_statistics(const Node *node, const char *name, Limit limit, Scenario *scenario,
                            Error *error) {
    if (node->kind != NODE_MAP)
        return read_cycles(node, add_limit(scenario, limit, text_format("%s.max", name), node), error);
    if (!node->count || node->count > BUDGET_MAX_STATISTICS)
        return node_error(node, error, "%s must have from 1 to %d limits", name, BUDGET_MAX_STATISTICS);
    for (const NodeEntry *entry = node->entries; entry < node->entries + node->count; entry++) {
        Limit *added = add_limit(scenario, limit, text_format("%s.%s", name, entry->key->text), entry->key);
        if (!read_statistic(entry->key, name, added, error))
            return false;
    }
    for (size_t i = 0; i < node->count; i++)
        if (!read_cycles(node->entries[i].value, &scenario->limits[scenario->limit_count - node->count + i],
                         error))
            return false;
    return true;
}

static bool read_member(const char *group, const NodeEntry *entry, Limit limit, Scenario *scenario,
                        Error *error) {
    char *name = text_format("%s.%s", group, entry->key->text);
    bool read = read_statistics(entry->value, name, limit, scenario, error);
    free(name);
    return read;
}

static bool read_functions(const Node *map, Scenario *scenario, Error *error) {
    if (!node_expect(map, NODE_MAP, "functions", error))
        return false;
    if (map->count > BUDGET_MAX_FUNCTIONS)
        return node_error(map, error, "is over the limit of %d functions", BUDGET_MAX_FUNCTIONS);
    for (unsigned i = 0; i < map->count; i++) {
        const char *function = NULL;
        if (!node_text(map->entries[i].key, "a function's name", &function, error) ||
            !read_member("functions", &map->entries[i], (Limit){.subject = SUBJECT_FUNCTION, .index = i},
                         scenario, error))
            return false;
        text_list_add(&scenario->functions, function);
    }
    return true;
}

static bool read_irqs(const NodeEntry *group, Subject subject, Scenario *scenario, Error *error) {
    const char *sources[IRQ_SOURCES + 1] = {0};
    for (unsigned source = 0; source < IRQ_SOURCES; source++)
        sources[source] = irq_source_name(source);
    const Node *map = group->value;
    if (!node_check_keys(map, group->key->text, sources, error))
        return false;
    for (const NodeEntry *entry = map->entries; entry < map->entries + map->count; entry++) {
        Limit limit = {.subject = subject, .index = irq_source_named(entry->key->text)};
        if (!read_member(group->key->text, entry, limit, scenario, error))
            return false;
    }
    return true;
}

static bool read_count(const Node *node, Limit *limit, Error *error) {
    return node_integer(node, limit->name, 0, UINT32_MAX, &limit->amount, error);
}

// A count of all occurrences, or a count for each severity.
static bool read_finding_counts(const NodeEntry *entry, Scenario *scenario, Error *error) {
    static const char *const severities[] = {"error", "warning", NULL};
    const char *kind = entry->key->text;
    const Node *node = entry->value;
    Limit limit = {
        .subject = SUBJECT_FINDINGS, .index = finding_kind_named(kind), .severities = ANY_SEVERITY};
    if (node->kind != NODE_MAP)
        return read_count(node, add_limit(scenario, limit, text_format("findings.%s", kind), node), error);
    if (!node_check_keys(node, kind, severities, error))
        return false;
    for (const NodeEntry *count = node->entries; count < node->entries + node->count; count++) {
        limit.severities = 1 << (strcmp(count->key->text, "error") != 0 ? FINDING_WARNING : FINDING_ERROR);
        char *name = text_format("findings.%s.%s", kind, count->key->text);
        if (!read_count(count->value, add_limit(scenario, limit, name, count->key), error))
            return false;
    }
    return true;
}

static bool read_findings(const Node *map, Scenario *scenario, Error *error) {
#define KIND_NAME(constant, name, ...) name,
    static const char *const kinds[] = {FINDING_KINDS(KIND_NAME) NULL};
    if (!node_check_keys(map, "findings", kinds, error))
        return false;
    for (size_t i = 0; i < map->count; i++)
        if (!read_finding_counts(&map->entries[i], scenario, error))
            return false;
    return true;
}

static bool read_group(const NodeEntry *entry, Scenario *scenario, Error *error) {
    const char *key = entry->key->text;
    if (!strcmp(key, "functions"))
        return read_functions(entry->value, scenario, error);
    if (!strcmp(key, "findings"))
        return read_findings(entry->value, scenario, error);
    if (!strcmp(key, "irq_latency"))
        return read_irqs(entry, SUBJECT_IRQ_LATENCY, scenario, error);
    if (!strcmp(key, "irq_handler"))
        return read_irqs(entry, SUBJECT_IRQ_HANDLER, scenario, error);
    Limit limit = {.subject = SUBJECT_HBLANK};
    for (FrameFigure figure = 0; figure < FIGURE_COUNT; figure++)
        if (!strcmp(key, frame_figure_name(figure)))
            limit = (Limit){.subject = SUBJECT_FRAME, .index = figure};
    return read_statistics(entry->value, key, limit, scenario, error);
}

bool limits_read(const Node *budgets, Scenario *scenario, Error *error) {
    static const char *const keys[] = {"mixer",       "busy",        "irq",    "dma",      "functions",
                                       "irq_latency", "irq_handler", "hblank", "findings", NULL};
    if (!budgets)
        return true;
    if (!node_check_keys(budgets, "budgets", keys, error))
        return false;
    for (size_t i = 0; i < budgets->count; i++)
        if (!read_group(&budgets->entries[i], scenario, error))
            return false;
    return true;
}
