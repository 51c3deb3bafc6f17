// `edit`, and `audition`, which opens the same page on sheets that exist.
#include "frontend/cli/command.h"
#include "frontend/edit/editor.h"
#include "frontend/edit/workspace.h"

static ExitStatus run_audition(void *settings, const TextList *operands, Error *error) {
    return editor_run(operands, settings, error);
}

static ExitStatus run_edit(void *settings, const TextList *operands, Error *error) {
    ((EditorOptions *)settings)->create = true;
    return editor_run(operands, settings, error);
}

static const Option editor_options[] = {
    OPTION("port", "N", OPTION_NUMBER, EditorOptions, port,
           "Serve the page on this port of 127.0.0.1 (default: 0, any that is free)", .max = UINT16_MAX),
    OPTION("no-browser", NULL, OPTION_FLAG, EditorOptions, no_browser, "Only print the page's address"),
    {0},
};

static const OptionGroup editor_groups[] = {{"Options", editor_options, 0}, {0}};

const Command edit_command = {
    .name = "edit",
    .operands = "SHEET.yml...",
    .least_operands = 1,
    .most_operands = WORKSPACE_MAX_SHEETS,
    .summary = "Make and hear a soundtrack in the cue editor",
    .description =
        "Opens the cue editor in your web browser, and prints its address. A sheet that does not exist is "
        "started. The page is served on 127.0.0.1 and needs no network.\n\n"
        "Cues play on the emulated console, with the real engine. Each change is saved to the sheet at once, "
        "keeping its comments and layout, and what other programs do to the sheet or its media is taken up. "
        "Several sheets are played together, as one bank.",
    .examples = "gbascope edit sounds.yml\n"
                "gbascope edit music.yml effects.yml --port 8000 --no-browser",
    .groups = editor_groups,
    .settings_size = sizeof(EditorOptions),
    .run = run_edit,
};

const Command audition_command = {
    .name = "audition",
    .operands = "SHEET.yml...",
    .least_operands = 1,
    .most_operands = WORKSPACE_MAX_SHEETS,
    .summary = "Try a cue sheet on the emulated console",
    .description = "Opens the same page as 'gbascope edit', but refuses a sheet that does not exist. A fader "
                   "that you move "
                   "there is saved to the sheet.",
    .examples = "gbascope audition sound/cues.yml\n",
    .groups = editor_groups,
    .settings_size = sizeof(EditorOptions),
    .run = run_audition,
};
