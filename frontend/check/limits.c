// Reading the limits under a scenario's `budgets`.
#include "frontend/check/budget.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CYCLES = INT32_MAX, ANY_SEVERITY = 1 << FINDING_WARNING | 1 << FINDING_ERROR };

// Takes over `name`.
static Limit *add_limit(Scenario *scenario, Limit limit, char *name, const Node *node) {
    limit.name = name;
    limit.line = node->line;
    *ARRAY_APPEND(scenario->limits, scenario->limit_count) = limit;
    return &scenario->limits[scenario->limit_count - 1];
}

static bool read_count(const Node *node, Limit *limit, Error *error) {
    return node_integer(node, limit->name, 0, UINT32_MAX, &limit->amount, error);
}

// A margin, such as `min_slack`, may be negative.
static bool read_amount(const Node *node, Limit *limit, Error *error) {
    if (limit->key->unit != UNIT_CYCLES)
        return read_count(node, limit, error);
    bool floor = limit->statistic == STATISTIC_MIN;
    double percent;
    if (text_to_real(node->text, "%", &percent) && percent >= 0 &&
        percent * GBA_FRAME_CYCLES / 100 < MOST_CYCLES) {
        double cycles = percent * GBA_FRAME_CYCLES / 100;
        limit->amount = (int64_t)(floor ? ceil(cycles) : cycles);
        return true;
    }
    int64_t least = floor && limit->key->only ? -MOST_CYCLES : 0;
    return node_integer(node, limit->name, least, MOST_CYCLES, &limit->amount, error) ||
           node_error(
               node, error,
               "%s must be a whole number of cycles, such as 25000, or a share of a frame, such as 12%%, "
               "not '%.80s'",
               limit->name, node->text);
}

static bool refuse_statistic(const Node *word, const char *name, const BudgetKey *key, Error *error) {
    static const char *const usual[] = {"max", "min", "mean", "p50", "p99"};
    TextList known = {0};
    for (const BudgetKey *row = key; row->name && !strcmp(row->name, key->name); row++)
        for (size_t i = 0; i < (row->only ? 1 : COUNT_OF(usual)); i++)
            text_list_add(&known, row->only ? row->only : usual[i]);
    text_list_add(&known, NULL);
    node_unknown_key(word, name, known.items, error);
    free(known.items);
    return false;
}

// A bare amount is the maximum, or the key's only statistic.
static bool read_statistics(const Node *node, const char *name, Limit limit, Scenario *scenario,
                            Error *error) {
    if (node->kind != NODE_MAP) {
        const char *word = limit.key->only ? limit.key->only : "max";
        limit_choose_statistic(&limit, word);
        return read_amount(node, add_limit(scenario, limit, text_format("%s.%s", name, word), node), error);
    }
    if (!node->count || node->count > BUDGET_MAX_STATISTICS)
        return node_error(node, error, "%s must have from 1 to %d limits", name, BUDGET_MAX_STATISTICS);
    for (const NodeEntry *entry = node->entries; entry < node->entries + node->count; entry++) {
        Limit *added = add_limit(scenario, limit, text_format("%s.%s", name, entry->key->text), entry->key);
        if (!limit_choose_statistic(added, entry->key->text))
            return refuse_statistic(entry->key, name, limit.key, error);
    }
    for (size_t i = 0; i < node->count; i++)
        if (!read_amount(node->entries[i].value, &scenario->limits[scenario->limit_count - node->count + i],
                         error))
            return false;
    return true;
}

static bool read_member(const NodeEntry *entry, Limit limit, Scenario *scenario, Error *error) {
    char *name = text_format("%s.%s", limit.key->name, entry->key->text);
    bool read = read_statistics(entry->value, name, limit, scenario, error);
    free(name);
    return read;
}

static bool read_functions(const Node *map, const BudgetKey *key, Scenario *scenario, Error *error) {
    if (!node_expect(map, NODE_MAP, "functions", error))
        return false;
    if (map->count > BUDGET_MAX_FUNCTIONS)
        return node_error(map, error, "is over the limit of %d functions", BUDGET_MAX_FUNCTIONS);
    for (unsigned i = 0; i < map->count; i++) {
        const char *function = NULL;
        if (!node_text(map->entries[i].key, "a function's name", &function, error) ||
            !read_member(&map->entries[i], (Limit){.key = key, .member = i}, scenario, error))
            return false;
        text_list_add(&scenario->functions, function);
    }
    return true;
}

static bool read_irqs(const Node *map, const BudgetKey *key, Scenario *scenario, Error *error) {
    const char *sources[IRQ_SOURCES + 1] = {0};
    for (unsigned source = 0; source < IRQ_SOURCES; source++)
        sources[source] = irq_source_name(source);
    if (!node_check_keys(map, key->name, sources, error))
        return false;
    for (const NodeEntry *entry = map->entries; entry < map->entries + map->count; entry++) {
        Limit limit = {.key = key, .member = irq_source_named(entry->key->text)};
        if (!read_member(entry, limit, scenario, error))
            return false;
    }
    return true;
}

// A count of all occurrences, or any of a count for each severity and the damage that one may do.
// Those leave out the culprits under `except`.
static bool read_finding_counts(const NodeEntry *entry, const BudgetKey *key, Scenario *scenario,
                                Error *error) {
    static const char *const with_damage[] = {"damage", "error", "warning", "except", NULL};
    const char *kind = entry->key->text;
    const Node *node = entry->value;
    Limit limit = {.key = key, .member = finding_kind_named(kind), .severities = ANY_SEVERITY};
    if (node->kind != NODE_MAP)
        return read_count(node, add_limit(scenario, limit, text_format("findings.%s", kind), node), error);
    bool does_damage = finding_kind_family(limit.member) != FAMILY_PROGRAM;
    if (!node_check_keys(node, kind, with_damage + !does_damage, error))
        return false;
    const Node *except = node_find(node, "except");
    if (except && node->count == 1)
        return node_error(except, error, "'except' needs a limit beside it, such as 'error: 0'");
    for (const NodeEntry *count = node->entries; count < node->entries + node->count; count++) {
        if (!strcmp(count->key->text, "except"))
            continue;
        bool is_damage = !strcmp(count->key->text, "damage");
        limit.statistic = is_damage ? STATISTIC_DAMAGE : STATISTIC_MAX;
        limit.severities =
            is_damage ? ANY_SEVERITY
                      : 1 << (strcmp(count->key->text, "error") != 0 ? FINDING_WARNING : FINDING_ERROR);
        char *name = text_format("findings.%s.%s", kind, count->key->text);
        Limit *added = add_limit(scenario, limit, name, count->key);
        if (!read_count(count->value, added, error) ||
            !budget_read_texts(except, "except", &added->excepted, error))
            return false;
    }
    return true;
}

static bool read_findings(const Node *map, const BudgetKey *key, Scenario *scenario, Error *error) {
    const char *kinds[FINDING_KIND_COUNT + 1] = {0};
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        kinds[kind] = finding_kind_name(kind);
    if (!node_check_keys(map, key->name, kinds, error))
        return false;
    for (size_t i = 0; i < map->count; i++)
        if (!read_finding_counts(&map->entries[i], key, scenario, error))
            return false;
    return true;
}

static bool read_key(const NodeEntry *entry, Scenario *scenario, Error *error) {
    const BudgetKey *key = budget_keys;
    while (strcmp(key->name, entry->key->text) != 0)
        key++;
    switch (key->members) {
    case MEMBERS_FUNCTIONS:
        return read_functions(entry->value, key, scenario, error);
    case MEMBERS_IRQ_SOURCES:
        return read_irqs(entry->value, key, scenario, error);
    case MEMBERS_FINDINGS:
        return read_findings(entry->value, key, scenario, error);
    default:
        return read_statistics(entry->value, key->name, (Limit){.key = key}, scenario, error);
    }
}

static bool check_key_names(const Node *budgets, Error *error) {
    TextList names = {0};
    for (const BudgetKey *key = budget_keys; key->name; key++)
        if (key == budget_keys || strcmp(key->name, key[-1].name) != 0)
            text_list_add(&names, key->name);
    text_list_add(&names, NULL);
    bool known = node_check_keys(budgets, "budgets", names.items, error);
    free(names.items);
    return known;
}

bool limits_read(const Node *budgets, Scenario *scenario, Error *error) {
    if (!budgets)
        return true;
    if (!check_key_names(budgets, error))
        return false;
    for (size_t i = 0; i < budgets->count; i++)
        if (!read_key(&budgets->entries[i], scenario, error))
            return false;
    return true;
}
