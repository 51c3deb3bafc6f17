// Help and completion, from the commands' tables.
#include "frontend/debug/verbs.h"

#include "base/memory.h"
#include "emu/probe/io_map.h"

#include <stdlib.h>
#include <string.h>

enum { USAGE_WIDTH = 34, MOST_SYMBOLS_OFFERED = 100000 };

static void say_summary(Shell *shell, const Verb *verb) {
    char *usage = text_format("%s%s%s %s", verb->name, verb->alias ? ", " : "",
                              verb->alias ? verb->alias : "", verb->usage);
    shell_say(shell, "  %-*s %s", USAGE_WIDTH, usage, verb->summary);
    free(usage);
}

static void say_all(Shell *shell) {
    for (const VerbGroup *group = verb_groups; group->title; group++) {
        if (group->verbs == file_verbs && !shell->config.files)
            continue;
        shell_say(shell, "%s:", group->title);
        for (const Verb *verb = group->verbs; verb->name; verb++)
            say_summary(shell, verb);
    }
}

bool verb_help(Call *call) {
    if (!*call->text) {
        say_all(call->shell);
        return true;
    }
    const Verb *verb = verb_named(call->text, call->error);
    if (!verb)
        return false;
    say_summary(call->shell, verb);
    if (verb->details)
        fprintf(call->shell->out, "\n%s", verb->details);
    return true;
}

typedef struct Completion {
    const char *start;
    void (*offer)(void *context, const char *word);
    void *context;
} Completion;

static void consider(const Completion *completion, const char *word) {
    if (!strncmp(word, completion->start, strlen(completion->start)))
        completion->offer(completion->context, word);
}

static void consider_verbs(const Completion *completion) {
    for (const VerbGroup *group = verb_groups; group->title; group++)
        for (const Verb *verb = group->verbs; verb->name; verb++)
            consider(completion, verb->name);
}

static void consider_names(const Completion *completion, Symbols *symbols) {
    size_t count;
    const IoRegister *registers = io_registers(&count);
    for (size_t i = 0; i < count; i++)
        consider(completion, registers[i].name);
    const Symbol *list = symbols_list(symbols, &count);
    for (size_t i = 0; i < count && i < MOST_SYMBOLS_OFFERED; i++)
        consider(completion, symbol_name(symbols, &list[i]));
}

static void consider_events(const Completion *completion, const char *previous) {
    bool wants_source = !strcmp(previous, "irq") || !strcmp(previous, "irq-exit");
    for (unsigned i = 0; wants_source && i < IRQ_SOURCES; i++)
        consider(completion, irq_source_name(i));
    for (unsigned i = 0; !strcmp(previous, "finding") && i < FINDING_KIND_COUNT; i++)
        consider(completion, finding_kind_name(i));
    for (size_t i = BREAK_IRQ_ENTRY; !*previous && i < COUNT_OF(break_events); i++)
        consider(completion, break_events[i]);
}

size_t shell_complete(Shell *shell, const char *line, void (*offer)(void *context, const char *word),
                      void *context) {
    const char *start = line + strlen(line);
    while (start > line && !strchr(" ,([&*+=", start[-1]))
        start--;
    Completion completion = {start, offer, context};
    char *before = text_format("%.*s", (int)(start - line), line), *rest = text_trim(before);
    const char *name = take_word(&rest);
    Error ignored;
    const Verb *verb = verb_named(name, &ignored);
    bool sets_breakpoint = verb && (!strcmp(verb->name, "break") || !strcmp(verb->name, "tbreak"));
    if (!*name || !strcmp(name, "info") || (verb && verb->run == verb_help))
        consider_verbs(&completion);
    else if (sets_breakpoint)
        consider_events(&completion, rest);
    if (verb && *verb->usage && verb->run != verb_help && (!sets_breakpoint || !*rest || strstr(rest, " if")))
        consider_names(&completion, shell->symbols);
    free(before);
    return strlen(start);
}
