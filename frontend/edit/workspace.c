#include "frontend/edit/workspace.h"

#include "base/memory.h"
#include "base/output.h"
#include "base/system/clock.h"
#include "frontend/edit/pool.h"
#include "frontend/edit/yaml_rewrite.h"
#include "frontend/report/json_parts.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DRAFTS = 500, MOST_HISTORY_BYTES = 128 << 20 };

static const char no_cues[] = "cues: {}\n";
static const char new_sheet[] =
    "# A cue sheet. Change it with `gbascope edit`, or in any text editor.\n\ncues: {}\n";

// Reading.

// Null on failure. A file with nothing but comments in it is taken to have no cues yet.
static char *read_text(const char *path, Error *error) {
    Bytes bytes;
    if (!file_read(path, DOCUMENT_MAX_SIZE, &bytes, error))
        return NULL;
    char *text = (char *)bytes.data;
    if (strlen(text) != bytes.size) {
        free(text);
        error_format(error, "%s: " TEXT_NOT_UTF8, path);
        return NULL;
    }
    const char *at = text + strspn(text, "\xEF\xBB\xBF \t\r\n");
    while (*at == '#') {
        at += strcspn(at, "\r\n");
        at += strspn(at, " \t\r\n");
    }
    if (*at)
        return text;
    char *begun = text_format("%s%s%s", text, bytes.size && at[-1] != '\n' ? "\n" : "", no_cues);
    free(text);
    return begun;
}

static void find_anchors(const Node *node, json_t *path, json_t *found) {
    if (node->anchor)
        json_array_append_new(found, json_copy(path));
    for (size_t i = 0; i < node->written_count; i++) {
        NodeEntry entry = node->written[i].entry;
        json_array_append_new(path, entry.key ? json_string(entry.key->text) : json_integer((json_int_t)i));
        if (!node->written[i].alias)
            find_anchors(entry.value, path, found);
        json_array_remove(path, json_array_size(path) - 1);
    }
}

// Takes over the text, which may be null.
static void set_text(Sheet *sheet, char *text) {
    free(sheet->text);
    json_decref(sheet->value);
    json_array_clear(sheet->shared);
    sheet->text = text;
    Document *document =
        text ? document_parse(sheet->path, (uint8_t *)text, strlen(text), &(Error){0}) : NULL;
    bool is_map = document && document_root(document)->kind == NODE_MAP;
    sheet->value = is_map ? yaml_to_json(document_root(document)) : NULL;
    json_t *path = json_array();
    if (is_map)
        find_anchors(document_root(document), path, sheet->shared);
    json_decref(path);
    document_free(document);
}

static bool is_same_text(const char *a, const char *b) {
    return a && b ? !strcmp(a, b) : a == b;
}

// History.

static void free_draft(Draft *draft) {
    for (size_t i = 0; i < WORKSPACE_MAX_SHEETS; i++)
        free(draft->texts[i]);
}

static void cut_history(Workspace *workspace, size_t count) {
    while (workspace->history_count > count)
        free_draft(&workspace->history[--workspace->history_count]);
}

// Adds the sheets as they now are, after the first `count` drafts.
static void remember(Workspace *workspace, size_t count) {
    cut_history(workspace, count);
    Draft draft = {0};
    size_t size = 1;
    for (size_t i = 0; i < workspace->paths.count; i++) {
        draft.texts[i] = text_copy(workspace->sheets[i].text);
        size += draft.texts[i] ? strlen(draft.texts[i]) : 0;
    }
    if (count >= MIN(MOST_DRAFTS, 1 + MOST_HISTORY_BYTES / size)) {
        free_draft(workspace->history);
        memmove(workspace->history, workspace->history + 1, --count * sizeof draft);
    }
    workspace->history[workspace->present = count] = draft;
    workspace->history_count = count + 1;
}

// Packing.

typedef struct Attempt {
    Workspace *workspace;
    const Draft *draft;
    Pack pack;
    Error problem;
    bool packed;
} Attempt;

static bool read_input(void *context, const char *path, Bytes *bytes, Error *error) {
    const Attempt *attempt = context;
    const TextList *paths = &attempt->workspace->paths;
    for (size_t i = 0; i < paths->count; i++) {
        if (strcmp(path, paths->items[i]) != 0)
            continue;
        char *text = attempt->draft->texts[i] ? text_copy(attempt->draft->texts[i]) : read_text(path, error);
        if (text)
            *bytes = bytes_copy(text, strlen(text));
        free(text);
        return bytes->data != NULL;
    }
    if (file_exists(path) && !file_is_regular(path))
        return error_set(error, "%s: is not a file", path);
    return file_read(path, PACK_MAX_INPUT_SIZE, bytes, error);
}

static Attempt try_packing(Workspace *workspace, const Draft *draft, PackCache *cache) {
    Attempt attempt = {.workspace = workspace, .draft = draft};
    PackOptions options = {.read = read_input, .context = &attempt, .cache = cache};
    attempt.packed =
        pack_files(workspace->paths.items, workspace->paths.count, &options, &attempt.pack, &attempt.problem);
    return attempt;
}

// The packer reads the sheets first, and they are not watched: they are compared with what we hold.
static void adopt(Workspace *workspace, Attempt *attempt) {
    size_t sheets = MIN(workspace->paths.count, attempt->pack.file_count);
    file_watch_replace(&workspace->media, attempt->pack.files + sheets, attempt->pack.file_count - sheets);
    workspace->problem = attempt->packed ? (Error){0} : attempt->problem;
    workspace->packings++;
    if (!attempt->packed) {
        pack_free(&attempt->pack);
        return;
    }
    workspace->bank_version += !bytes_equal(workspace->pack.bank, attempt->pack.bank);
    pack_free(&workspace->pack);
    workspace->pack = attempt->pack;
}

void workspace_refresh(Workspace *workspace) {
    bool changed = !workspace->history_count;
    for (size_t i = 0; i < workspace->paths.count; i++) {
        Sheet *sheet = &workspace->sheets[i];
        char *text = read_text(sheet->path, &(Error){0});
        if (is_same_text(text, sheet->text)) {
            free(text);
            continue;
        }
        set_text(sheet, text);
        pool_learn(sheet->known, sheet->value);
        changed = true;
    }
    if (changed) {
        workspace->revision++;
        remember(workspace, 0);
    }
    if (changed || file_watch_poll(&workspace->media, host_time())) {
        Attempt attempt = try_packing(workspace, &workspace->history[workspace->present], workspace->cache);
        adopt(workspace, &attempt);
    }
}

static bool prepare_sheet(const TextList *paths, size_t index, bool create, Error *error) {
    const char *path = paths->items[index];
    if (!path_is_yaml(path))
        return error_set(error, "%s: a cue sheet's name ends in .yml or .yaml", path);
    for (size_t i = 0; i < index; i++)
        if (file_same(path, paths->items[i]))
            return error_set(error, "%s: is named twice", path);
    if (file_exists(path) && !file_is_regular(path))
        return error_set(error, "%s: is not a file", path);
    if (create && !file_exists(path))
        return true;
    char *text = read_text(path, error);
    free(text);
    return text != NULL;
}

bool workspace_open(Workspace *workspace, const TextList *paths, bool create, Error *error) {
    *workspace =
        (Workspace){.history = memory_allocate(MOST_DRAFTS, sizeof(Draft)), .cache = pack_cache_create()};
    for (size_t i = 0; i < paths->count; i++)
        if (!prepare_sheet(paths, i, create, error))
            return false;
    for (const char **path = paths->items; path < paths->items + paths->count; path++)
        if (!file_exists(*path) &&
            !(path_make_folders(*path, error) &&
              output_write(*path, OUTPUT_UNGUARDED, new_sheet, strlen(new_sheet), error)))
            return false;
    workspace->paths = *paths;
    for (size_t i = 0; i < paths->count; i++)
        workspace->sheets[i] =
            (Sheet){.path = paths->items[i], .shared = json_array(), .known = json_object()};
    workspace_refresh(workspace);
    return true;
}

void workspace_close(Workspace *workspace) {
    for (size_t i = 0; i < workspace->paths.count; i++) {
        set_text(&workspace->sheets[i], NULL);
        json_decref(workspace->sheets[i].shared);
        json_decref(workspace->sheets[i].known);
    }
    cut_history(workspace, 0);
    free(workspace->history);
    pack_free(&workspace->pack);
    pack_cache_destroy(workspace->cache);
    file_watch_free(&workspace->media);
}

// Changing.

static bool check_current(Workspace *workspace, uint32_t revision, Error *error) {
    workspace_refresh(workspace);
    return revision == workspace->revision ||
           error_set(error,
                     "The sheet was changed elsewhere, and is shown as it now is. Make your change again.");
}

// If one sheet of several cannot be written, the next refresh takes up those that were.
static bool write_draft(Workspace *workspace, const Draft *draft, Error *error) {
    for (size_t i = 0; i < workspace->paths.count; i++) {
        const char *text = draft->texts[i];
        if (text && !is_same_text(text, workspace->sheets[i].text) &&
            !output_write_durably(workspace->sheets[i].path, OUTPUT_UNGUARDED, text, strlen(text), error))
            return false;
    }
    for (size_t i = 0; i < workspace->paths.count; i++)
        if (draft->texts[i] && !is_same_text(draft->texts[i], workspace->sheets[i].text))
            set_text(&workspace->sheets[i], text_copy(draft->texts[i]));
    workspace->revision++;
    return true;
}

// Packing can take a while, so the files are looked at once more just before they are written.
static bool commit(Workspace *workspace, const Draft *draft, bool may_be_broken, Error *error) {
    uint32_t revision = workspace->revision;
    Attempt attempt = try_packing(workspace, draft, workspace->cache);
    *error = attempt.problem;
    bool done = (attempt.packed || may_be_broken) && check_current(workspace, revision, error) &&
                write_draft(workspace, draft, error);
    if (done)
        adopt(workspace, &attempt);
    else
        pack_free(&attempt.pack);
    return done;
}

static bool draft_sheet(const Workspace *workspace, const Sheet *sheet, const json_t *value, char **text,
                        Error *error) {
    if (!value || json_is_null(value)) {
        *text = text_copy(sheet->text);
        return true;
    }
    if (!sheet->value)
        return error_set(error, "%s: must be mended in a text editor first", sheet->path);
    if (!json_is_object(value) || !yaml_can_hold(value))
        return error_set(error, "%s: a sheet holds only maps, lists and text", sheet->path);
    return pool_check_reach(&workspace->paths, sheet->path, value, sheet->known, error) &&
           (*text = yaml_rewrite(sheet->path, sheet->text, value, error));
}

bool workspace_edit(Workspace *workspace, uint32_t revision, const json_t *values, Error *error) {
    Draft draft = {0};
    bool done = check_current(workspace, revision, error), changes = false;
    for (size_t i = 0; done && i < workspace->paths.count; i++) {
        done =
            draft_sheet(workspace, &workspace->sheets[i], json_array_get(values, i), &draft.texts[i], error);
        changes |= !is_same_text(draft.texts[i], workspace->sheets[i].text);
    }
    if (done && changes && (done = commit(workspace, &draft, workspace->problem.message[0], error)))
        remember(workspace, workspace->present + 1);
    free_draft(&draft);
    return done;
}

// The draft is copied, since a change from outside would end the history that holds it.
bool workspace_travel(Workspace *workspace, uint32_t revision, bool forwards, Error *error) {
    if (!check_current(workspace, revision, error))
        return false;
    size_t wanted = forwards ? workspace->present + 1 : workspace->present - 1;
    if (wanted >= workspace->history_count)
        return error_set(error, "There is nothing to %s.", forwards ? "redo" : "undo");
    Draft draft = {0};
    for (size_t i = 0; i < workspace->paths.count; i++)
        draft.texts[i] = text_copy(workspace->history[wanted].texts[i]);
    bool done = commit(workspace, &draft, true, error);
    workspace->present = done ? wanted : workspace->present;
    free_draft(&draft);
    return done;
}

// Exporting.

static bool write_outputs(const Pack *pack, char *const paths[3], Error *error) {
    static const OutputKind kinds[] = {OUTPUT_BANK, OUTPUT_BANK_HEADER, OUTPUT_PACKED_ROM};
    TextBuilder header;
    pack_print_header(pack, paths[0], text_begin(&header));
    uint8_t *header_text = (uint8_t *)text_end(&header);
    Bytes contents[] = {pack->bank, {header_text, header.size}, pack_rom(pack)};
    bool done = true;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        done = done && output_possible(paths[i], kinds[i], error);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        done = done && output_write(paths[i], kinds[i], contents[i].data, contents[i].size, error);
    free(header_text);
    bytes_free(&contents[2]);
    return done;
}

json_t *workspace_export(Workspace *workspace, Error *error) {
    workspace_refresh(workspace);
    const char *first = workspace->paths.items[0];
    char *paths[] = {path_with_extension(first, ".xmf"), path_with_extension(first, ".h"),
                     path_with_extension(first, ".gba")};
    Attempt attempt = try_packing(workspace, &workspace->history[workspace->present], NULL);
    *error = attempt.problem;
    json_t *written = attempt.packed && write_outputs(&attempt.pack, paths, error) ? json_array() : NULL;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        json_array_append_new(written, json_of_text(paths[i]));
        free(paths[i]);
    }
    pack_free(&attempt.pack);
    return written;
}
