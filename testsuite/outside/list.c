#include "testsuite/outside/list.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { FILE_NAME, KEYS, FRAMES, PART, RULE, FIRST_PEER, SHA256 = FIRST_PEER + PEERS, COLUMNS };
enum { LIST_MAX_SIZE = 1 << 20 };

typedef struct Table {
    Bytes text;
    const char *(*rows)[COLUMNS];
    size_t count;
} Table;

void require(bool succeeded, const Error *error) {
    if (succeeded)
        return;
    error_print("%s", error->message);
    exit(2);
}

static Table table_load(const char *path) {
    Table table = {0};
    Error error;
    require(file_read(path, LIST_MAX_SIZE, &table.text, &error), &error);
    char *rest = (char *)table.text.data;
    strsep(&rest, "\n"); // the headings
    for (char *line; (line = strsep(&rest, "\n")) && *line; table.count++) {
        table.rows = memory_grow(table.rows, table.count, sizeof *table.rows);
        for (unsigned column = 0; column < COLUMNS; column++)
            table.rows[table.count][column] = line ? strsep(&line, "\t") : "";
    }
    return table;
}

static void table_free(Table *table) {
    bytes_free(&table->text);
    free(table->rows);
}

static void run_free(Run *run) {
    free(run->name);
    free(run->path);
    free(run->keys);
}

static void add_if_wanted(RunList *list, Run run, const char *only) {
    if (!strcasestr(run.name, only)) {
        run_free(&run);
        return;
    }
    *ARRAY_APPEND(list->runs, list->count) = run;
}

static Rule parse_rule(const char *text) {
    static const char *const names[] = {
        [RULE_LOG] = "log", [RULE_NEEDS_IRQ] = "needs-irq", [RULE_PROVES_IRQ] = "proves-irq"};
    for (Rule rule = RULE_LOG; rule < COUNT_OF(names); rule++)
        if (!strcmp(text, names[rule]))
            return rule;
    return RULE_SCREEN;
}

static Run hardware_run(const char *const *row, const char *folder) {
    const char *name = row[FILE_NAME] + strlen("hardware/");
    Run run = {.name = *row[PART] ? text_format("%s (%s)", name, row[PART]) : text_copy(name),
               .path = text_format("%s/%s", folder, row[FILE_NAME]),
               .keys = text_copy(row[KEYS]),
               .frames = strtoul(row[FRAMES], NULL, 10),
               .rule = parse_rule(row[RULE])};
    for (unsigned peer = 0; peer < PEERS; peer++)
        run.peer_passes[peer] = !strcmp(row[FIRST_PEER + peer], "pass");
    snprintf(run.sha256, sizeof run.sha256, "%s", row[SHA256]);
    return run;
}

static bool has_subfolder(const char *folder, const char *name) {
    char *path = text_format("%s/%s", folder, name);
    bool found = file_exists(path);
    free(path);
    return found;
}

bool list_has_hardware_tests(const char *folder) {
    return has_subfolder(folder, "hardware");
}

void list_add_hardware_tests(RunList *list, const char *folder, const char *only) {
    Table table = table_load(LIST_DIR "/hardware-tests.tsv");
    for (size_t row = 0; row < table.count; row++)
        add_if_wanted(list, hardware_run(table.rows[row], folder), only);
    table_free(&table);
}

static const char *listed_keys(const Table *table, const char *name) {
    for (size_t row = 0; row < table->count; row++)
        if (!strcmp(path_name(table->rows[row][FILE_NAME]), name))
            return table->rows[row][KEYS];
    return "";
}

void list_add_homebrew(RunList *list, const char *folder, const char *only, uint32_t frames) {
    Table table = table_load(LIST_DIR "/homebrew.tsv");
    char *place = text_format("%s%s", folder, has_subfolder(folder, "homebrew") ? "/homebrew" : "");
    size_t count;
    char **paths = path_list(place, ".gba", &count);
    for (size_t index = 0; index < count; index++) {
        const char *name = path_name(paths[index]);
        Run run = {.name = text_harmless(name),
                   .path = paths[index],
                   .keys = text_copy(listed_keys(&table, name)),
                   .frames = frames};
        add_if_wanted(list, run, only);
    }
    free(paths);
    free(place);
    table_free(&table);
}

void list_require_runs(const RunList *list, const char *folder, const char *only) {
    Error error;
    if (*only)
        error_format(&error, "%s: has no ROM whose name contains '%s'", folder, only);
    else
        error_format(&error, "%s: is not a folder with .gba files", folder);
    require(list->count, &error);
}

void list_free(RunList *list) {
    for (size_t index = 0; index < list->count; index++)
        run_free(&list->runs[index]);
    free(list->runs);
}
