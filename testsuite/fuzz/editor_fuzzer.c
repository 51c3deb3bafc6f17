// The requests of the cue editor's page. An input is a cue sheet, and then requests, each of which starts a
// line as `>VERB BODY`. An upload's body is its name, and `>outside TEXT` is another program writing the
// sheet.
#include "testsuite/fuzz/fuzz.h"

#include "base/memory.h"
#include "frontend/edit/requests.h"

#include <stdlib.h>
#include <string.h>

#define SHEET "sheet.yml"

enum { MOST_REQUESTS = 8 };

static Bytes read_file(const char *path) {
    Bytes bytes;
    fuzz_require(file_read(path, PACK_MAX_INPUT_SIZE, &bytes, &(Error){0}));
    return bytes;
}

static void copy_medium(const char *folder, const char *path) {
    Bytes medium = read_file(path);
    free(fuzz_write_file(folder, path_name(path), medium.data, medium.size));
    bytes_free(&medium);
}

// The sheet that was saved must read back as the value that the page sent, unless it still has aliases: a
// change under an anchor is meant to reach them too.
static void check_edit(const Editor *editor, const char *body) {
    json_t *request = json_loads(body, 0, NULL),
           *sent = json_array_get(json_object_get(request, "sheets"), 0);
    const Sheet *sheet = &editor->workspace.sheets[0];
    bool has_aliases = strchr(sheet->text, '&') && strchr(sheet->text, '*');
    fuzz_require(!json_is_object(sent) || has_aliases || json_equal(sent, sheet->value));
    json_decref(request);
}

// A request that is refused must give a reason, and leave the sheet as it was.
static void ask(Editor *editor, const char *verb, const char *body) {
    const char *path = editor->workspace.sheets[0].path;
    Bytes before = read_file(path), upload = read_file(FUZZ_DIR "/seeds/media/b.wav");
    ServerRequest request = {verb, "0", body,
                             !strcmp(verb, "upload") ? upload : (Bytes){(uint8_t *)body, strlen(body)}};
    Error error = {0};
    json_t *reply = editor_answer(editor, &request, &error);
    Bytes after = read_file(path);
    if (reply)
        fuzz_require(json_dumpb(reply, NULL, 0, JSON_ENCODE_ANY));
    else
        fuzz_require(*error.message && !strcmp((char *)before.data, (char *)after.data));
    if (reply && !strcmp(verb, "edit"))
        check_edit(editor, body);
    json_decref(reply);
    bytes_free(&before);
    bytes_free(&upload);
    bytes_free(&after);
}

static void converse(Editor *editor, const char *folder, const uint8_t *data, size_t size) {
    for (unsigned i = 0; i < MOST_REQUESTS && size; i++) {
        char *verb = fuzz_take_text(&data, &size, " "), *body = fuzz_take_text(&data, &size, "\n>");
        if (!strcmp(verb, "outside"))
            free(fuzz_write_file(folder, SHEET, body, strlen(body)));
        else
            ask(editor, verb, body);
        free(verb);
        free(body);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *folder = fuzz_make_folder(), *text = fuzz_take_text(&data, &size, "\n>");
    const char *path = fuzz_write_file(folder, SHEET, text, strlen(text));
    copy_medium(folder, FUZZ_DIR "/seeds/media/a.wav");
    copy_medium(folder, FUZZ_DIR "/seeds/media/a.mod");
    Editor *editor = memory_allocate(1, sizeof *editor);
    Error error;
    fuzz_require(workspace_open(&editor->workspace, &(TextList){&path, 1}, false, &error));
    converse(editor, folder, data, size);
    workspace_close(&editor->workspace);
    preview_close(&editor->preview);
    free(editor);
    free((char *)path);
    free(text);
    fuzz_remove_folder(folder);
    return 0;
}
