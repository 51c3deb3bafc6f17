// The requests that the editor's page can make.
#pragma once

#include "frontend/edit/preview.h"
#include "frontend/edit/server.h"

typedef struct Editor {
    Workspace workspace;
    Preview preview;
    json_int_t listener; // the page that last sent a command; only that one gets the console's sound
} Editor;

// Takes an Editor, and fits ServerConfig.answer.
json_t *editor_answer(void *context, const ServerRequest *request, Error *error);
