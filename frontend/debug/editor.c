#include "frontend/debug/editor.h"

#include "base/memory.h"
#include "base/system/signals.h"

#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum { REMEMBERED_LINES = 1000, MOST_LISTED = 100, LIST_WIDTH = 100 };

struct Editor {
    Shell *shell;
    EditLine *line;
    History *history;
};

typedef struct Offers {
    const char *listed[MOST_LISTED];
    size_t count;
    size_t shared; // how many characters they all start with
} Offers;

static void take_offer(void *context, const char *word) {
    Offers *offers = context;
    for (size_t i = 0; i < offers->count && i < MOST_LISTED; i++)
        if (!strcmp(offers->listed[i], word))
            return;
    if (offers->count < MOST_LISTED)
        offers->listed[offers->count] = word;
    size_t shared = 0;
    while (word[shared] && word[shared] == offers->listed[0][shared])
        shared++;
    offers->shared = !offers->count++ || shared < offers->shared ? shared : offers->shared;
}

static void list_offers(const Offers *offers) {
    TextBuilder builder;
    FILE *out = text_begin(&builder);
    for (size_t i = 0; i < offers->count && i < MOST_LISTED; i++)
        fprintf(out, "%s ", offers->listed[i]);
    fputs(offers->count > MOST_LISTED ? "..." : "", out);
    char *text = text_end(&builder), *harmless = text_harmless(text);
    putchar('\n');
    text_print_wrapped(stdout, harmless, 0, LIST_WIDTH);
    putchar('\n');
    free(harmless);
    free(text);
}

static unsigned char complete(EditLine *line, int key) {
    (void)key;
    Editor *editor;
    el_get(line, EL_CLIENTDATA, &editor);
    const LineInfo *info = el_line(line);
    char *typed = text_format("%.*s", (int)(info->cursor - info->buffer), info->buffer);
    Offers offers = {0};
    size_t length = shell_complete(editor->shell, typed, take_offer, &offers);
    free(typed);
    if (!offers.count)
        return CC_ERROR;
    if (offers.count > 1 && offers.shared == length) {
        list_offers(&offers);
        return CC_REDISPLAY;
    }
    char *rest = text_format("%.*s%s", (int)(offers.shared - length), offers.listed[0] + length,
                             offers.count == 1 ? " " : "");
    el_insertstr(line, rest);
    free(rest);
    return CC_REFRESH;
}

static const char *prompt_text(EditLine *line) {
    (void)line;
    return EDITOR_PROMPT;
}

Editor *editor_open(Shell *shell) {
    Editor *editor = memory_allocate(1, sizeof *editor);
    HistEvent event;
    setlocale(LC_CTYPE, "");
    *editor = (Editor){shell, memory_check(el_init("gbascope", stdin, stdout, stderr)),
                       memory_check(history_init())};
    history(editor->history, &event, H_SETSIZE, REMEMBERED_LINES);
    history(editor->history, &event, H_SETUNIQUE, 1);
    el_set(editor->line, EL_CLIENTDATA, editor);
    el_set(editor->line, EL_EDITOR, "emacs");
    el_set(editor->line, EL_SIGNAL, 1);
    el_set(editor->line, EL_PROMPT, prompt_text);
    el_set(editor->line, EL_HIST, history, editor->history);
    el_set(editor->line, EL_ADDFN, "complete", "Complete a command or name", complete);
    el_set(editor->line, EL_BIND, "^I", "complete", NULL);
    el_set(editor->line, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_source(editor->line, NULL);
    return editor;
}

void editor_close(Editor *editor) {
    el_end(editor->line);
    history_end(editor->history);
    free(editor);
}

const char *editor_read(Editor *editor) {
    signals_set_interrupt(INTERRUPT_ENDS_READ);
    const char *line;
    int count;
    while (!(line = el_gets(editor->line, &count)) && count < 0 && errno == EINTR)
        putchar('\n');
    signals_set_interrupt(INTERRUPT_ENDS_PROGRAM);
    HistEvent event;
    if (!line)
        putchar('\n');
    else if (count > 1)
        history(editor->history, &event, H_ENTER, line);
    return line;
}
