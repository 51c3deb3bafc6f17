// The cue editor: `gbascope edit` and `gbascope audition`. docs/editor.md describes it.
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct EditorOptions {
    uint32_t port; // 0 for any that is free
    bool no_browser;
    bool create; // start a sheet that does not exist
} EditorOptions;

// Prints the page's address, and serves it until the program is asked to end.
ExitStatus editor_run(const TextList *sheets, const EditorOptions *options, Error *error);
