#include "frontend/edit/requests.h"

#include "base/memory.h"
#include "frontend/edit/describe.h"
#include "frontend/edit/pool.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_JSON = 32 << 20 };

typedef json_t *Verb(Editor *editor, const json_t *request, Error *error);

static json_int_t number_in(const json_t *request, const char *key) {
    return json_integer_value(json_object_get(request, key));
}

static json_t *answer_schema(Editor *editor, const json_t *request, Error *error) {
    (void)editor, (void)request, (void)error;
    return describe_schema();
}

// Null while it is still the version that the page has.
static json_t *answer_state(Editor *editor, const json_t *request, Error *error) {
    (void)error;
    workspace_refresh(&editor->workspace);
    json_t *version = describe_version(&editor->workspace);
    bool same = json_equal(version, json_object_get(request, "version"));
    json_decref(version);
    return same ? json_null() : describe_state(&editor->workspace);
}

static json_t *answer_edit(Editor *editor, const json_t *request, Error *error) {
    Workspace *workspace = &editor->workspace;
    uint32_t before = workspace->bank_version;
    if (!workspace_edit(workspace, number_in(request, "revision"), json_object_get(request, "sheets"), error))
        return NULL;
    if (json_is_true(json_object_get(request, "heard")) && workspace->bank_version != before)
        preview_excuse_change(&editor->preview);
    return describe_state(workspace);
}

static json_t *answer_travel(Editor *editor, const json_t *request, Error *error) {
    bool forwards = json_is_true(json_object_get(request, "forwards"));
    if (!workspace_travel(&editor->workspace, number_in(request, "revision"), forwards, error))
        return NULL;
    return describe_state(&editor->workspace);
}

static json_t *answer_timeline(Editor *editor, const json_t *request, Error *error) {
    (void)error;
    const char *cue = json_string_value(json_object_get(request, "cue"));
    json_t *timeline =
        cue ? describe_timeline(&editor->workspace.pack, cue, number_in(request, "index")) : NULL;
    return timeline ? timeline : json_null();
}

static json_t *answer_play(Editor *editor, const json_t *request, Error *error) {
    if (json_array_size(json_object_get(request, "commands")))
        editor->listener = number_in(request, "listener");
    if (editor->listener != number_in(request, "listener"))
        return json_null();
    return preview_play(&editor->preview, &editor->workspace, request, error);
}

static json_t *answer_export(Editor *editor, const json_t *request, Error *error) {
    (void)request;
    return workspace_export(&editor->workspace, error);
}

static json_t *answer_upload(const Editor *editor, const ServerRequest *request, Error *error) {
    const TextList *sheets = &editor->workspace.paths;
    uint64_t sheet;
    if (!text_to_number(request->sheet, sheets->count - 1, &sheet)) {
        error_format(error, "There is no such sheet.");
        return NULL;
    }
    char *name = pool_add(sheets->items[sheet], request->name, request->body, error);
    json_t *reply = name ? json_string(name) : NULL;
    free(name);
    return reply;
}

json_t *editor_answer(void *context, const ServerRequest *request, Error *error) {
    static const struct {
        const char *name;
        Verb *answer;
    } verbs[] = {{"schema", answer_schema}, {"state", answer_state},       {"edit", answer_edit},
                 {"travel", answer_travel}, {"timeline", answer_timeline}, {"play", answer_play},
                 {"export", answer_export}};
    if (!strcmp(request->verb, "upload"))
        return answer_upload(context, request, error);
    json_t *parsed = request->body.size <= MOST_JSON
                         ? json_loadb((const char *)request->body.data, request->body.size, 0, NULL)
                         : NULL;
    json_t *reply = NULL;
    error_format(error, "The editor does not understand this request.");
    for (size_t i = 0; parsed && i < COUNT_OF(verbs); i++)
        if (!strcmp(request->verb, verbs[i].name))
            reply = verbs[i].answer(context, parsed, error);
    json_decref(parsed);
    return reply;
}
