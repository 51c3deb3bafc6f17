// Finding a line's command and running it.
#include "frontend/debug/verbs.h"

#include <stdlib.h>
#include <string.h>

static bool quit(Call *call) {
    call->shell->quits = true;
    return true;
}

static const Verb shell_verbs[] = {
    {"help", "h", "[COMMAND]", "List the commands, or explain one", .run = verb_help},
    {"quit", "q", "", "Leave the debugger", .run = quit},
    {0},
};

const VerbGroup verb_groups[] = {
    {"Moving", motion_verbs}, {"Breakpoints", breakpoint_verbs}, {"Code", code_verbs},
    {"State", state_verbs},   {"Hardware", hardware_verbs},      {"Video", video_verbs},
    {"Files", file_verbs},    {"The prompt", shell_verbs},       {0},
};

void shell_init(Shell *shell, const ShellConfig *config, FILE *out) {
    *shell = (Shell){.config = *config,
                     .debugger = config->debugger,
                     .gba = debugger_console(config->debugger),
                     .symbols = debugger_symbols(config->debugger),
                     .disassembler = disassembler_create(),
                     .sources = {.symbols = debugger_symbols(config->debugger),
                                 .folders = config->source_folders,
                                 .program = config->program},
                     .out = out};
}

bool shell_finish(Shell *shell, Error *error) {
    disassembler_destroy(shell->disassembler);
    drawn_frame_destroy(shell->drawn);
    sources_free(&shell->sources);
    return trace_close(shell, error);
}

static void say_and_free(Shell *shell, char *text) {
    for (size_t length = strlen(text); length && text[length - 1] == ' ';)
        text[--length] = '\0';
    text_print_line(shell->out, "%s", text);
    free(text);
}

void shell_say(Shell *shell, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say_and_free(shell, text_format_list(format, arguments));
    va_end(arguments);
}

FILE *shell_begin_line(Shell *shell) {
    return text_begin(&shell->line);
}

void shell_end_line(Shell *shell) {
    say_and_free(shell, text_end(&shell->line));
}

static void fail_unknown(const char *name, Error *error) {
    TextList names = {0};
    for (const VerbGroup *group = verb_groups; group->title; group++)
        for (const Verb *verb = group->verbs; verb->name; verb++)
            text_list_add(&names, verb->name);
    text_list_add(&names, NULL);
    const char *nearest = text_nearest(name, names.items);
    if (nearest)
        error_format(error, "unknown command '%.60s'; did you mean '%s'?", name, nearest);
    else
        error_format(error, "unknown command '%.60s'; 'help' lists them", name);
    free((void *)names.items);
}

// A name may be cut short, as long as only one command starts that way.
// The video commands take only the abbreviations that fit no other, so `m` is `memory` and `ti` is `timers`.
const Verb *verb_named(const char *name, Error *error) {
    const Verb *longer[2] = {NULL};
    unsigned longer_counts[2] = {0};
    for (const VerbGroup *group = verb_groups; group->title; group++) {
        bool is_video = group->verbs == video_verbs;
        for (const Verb *verb = group->verbs; verb->name; verb++) {
            if (!strcasecmp(verb->name, name) || (verb->alias && !strcasecmp(verb->alias, name)))
                return verb;
            if (!strncasecmp(verb->name, name, strlen(name))) {
                longer[is_video] = verb;
                longer_counts[is_video]++;
            }
        }
    }
    bool video_only = !longer_counts[0];
    if (longer_counts[video_only] == 1)
        return longer[video_only];
    fail_unknown(name, error);
    return NULL;
}

// "info registers" is GDB's way to say "registers".
static bool execute_words(Shell *shell, char *text, Error *error) {
    const char *name = take_word(&text);
    if (*text && (!strcasecmp(name, "info") || !strcasecmp(name, "i"))) {
        name = take_word(&text);
        name = strncasecmp(name, "breakpoints", strlen(name)) ? name : "breakpoints";
    }
    Call call = {shell, verb_named(name, error), text, error};
    if (!call.verb)
        return false;
    if (call.verb->uses_files && !shell->config.files)
        return error_set(error, "'%s' uses the host's files, so it works only in gbascope debug",
                         call.verb->name);
    return *text && !*call.verb->usage ? call_fail_usage(&call) : call.verb->run(&call);
}

bool shell_execute(Shell *shell, const char *line, Error *error) {
    if (strlen(line) > SHELL_MAX_LINE)
        return error_set(error, "a command can have up to %d characters", SHELL_MAX_LINE);
    char *copy = text_copy(line);
    cut_at_word(copy, "#");
    char *text = text_trim(copy);
    bool succeeded = !*text || *text == '#' || execute_words(shell, text, error);
    free(copy);
    return succeeded;
}
