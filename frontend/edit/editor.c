#include "frontend/edit/editor.h"

#include "base/memory.h"
#include "base/system/host.h"
#include "base/system/signals.h"
#include "frontend/edit/requests.h"

#include <stdlib.h>

enum { LOOK_UP_MILLISECONDS = 200 };

extern const char edit_page_script[], edit_page_style[];

static void serve(Server *server, const EditorOptions *options) {
    signals_catch_endings();
    signals_survive_closed_pipes();
    puts(server_address(server));
    fflush(stdout);
    if (!options->no_browser && !host_open_browser(server_address(server)))
        error_print("no browser could be started; open the address above in one");
    fputs("Each change is saved as it is made. Press Ctrl+C here when you have finished.\n", stderr);
    while (!signals_want_ending())
        server_serve(server, LOOK_UP_MILLISECONDS);
}

ExitStatus editor_run(const TextList *sheets, const EditorOptions *options, Error *error) {
    Editor *editor = memory_allocate(1, sizeof *editor);
    ServerConfig config = {options->port, edit_page_script, edit_page_style,
                           editor_answer, editor,           PACK_MAX_INPUT_SIZE};
    Server *server = server_open(&config, error);
    bool opened = server && workspace_open(&editor->workspace, sheets, options->create, error);
    if (opened)
        serve(server, options);
    if (server)
        workspace_close(&editor->workspace);
    server_close(server);
    preview_close(&editor->preview);
    free(editor);
    return opened ? STATUS_FINE : STATUS_BAD_INPUT;
}
