#include "frontend/debug/prompt.h"

#include "base/system/signals.h"
#include "base/system/terminal.h"
#include "frontend/debug/editor.h"

#include <stdlib.h>
#include <string.h>

#define UTF8_MARK "\xEF\xBB\xBF"

// While the console runs, Ctrl+C is only noted, and is looked for between slices.
static void hold_interrupts(Shell *shell, bool hold) {
    signals_set_interrupt(hold ? INTERRUPT_IS_NOTED : INTERRUPT_ENDS_PROGRAM);
    shell->is_interrupted = hold ? signals_take_interrupt : NULL;
}

void prompt_run_errand(Shell *shell) {
    if (!shell->errand.repeats)
        return;
    bool on_terminal = terminal_is_behind(stdin);
    fflush(shell->out);
    hold_interrupts(shell, on_terminal);
    shell_begin_errand(shell);
    do {
        do {
            if (on_terminal && signals_take_interrupt())
                debugger_interrupt(shell->debugger);
        } while (debugger_advance(shell->debugger));
    } while (shell_continue_errand(shell));
    hold_interrupts(shell, false);
}

// An empty line makes the last motion again.
static void converse(Shell *shell) {
    Editor *editor = editor_open(shell);
    char *repeatable = text_copy("");
    for (const char *line; !shell->quits && (line = editor_read(editor));) {
        char *command = text_copy(line[strspn(line, " \t\r\n")] ? line : repeatable);
        Error error;
        if (!shell_execute(shell, command, &error))
            error_print("%s", error.message);
        if (!shell->errand.repeats)
            *command = '\0';
        free(repeatable);
        repeatable = command;
        prompt_run_errand(shell);
        fflush(shell->out);
    }
    free(repeatable);
    editor_close(editor);
}

// Keeps one character more than a command may have, and stands a control character in for a zero byte.
// A line ends with LF, CR or both. `last` is the character before it, which spares waiting for the one after.
static bool read_line(FILE *in, char line[SHELL_MAX_LINE + 2], int *last) {
    size_t length = 0;
    int character = getc(in);
    if (*last == '\r' && character == '\n')
        character = getc(in);
    for (; length <= SHELL_MAX_LINE && character != EOF && character != '\n' && character != '\r';
         character = getc(in))
        line[length++] = character ? (char)character : '\x7F';
    while (length && length <= SHELL_MAX_LINE && strchr(" \t", line[length - 1]))
        length--;
    line[length] = '\0';
    *last = character;
    return character != EOF || length;
}

static bool run_scripted(Shell *shell, const char *line, unsigned number) {
    if (*line && strlen(line) <= SHELL_MAX_LINE)
        text_print_line(shell->out, EDITOR_PROMPT "%s", line);
    Error error;
    bool succeeded = shell_execute(shell, line, &error);
    prompt_run_errand(shell);
    fflush(shell->out);
    if (!succeeded)
        error_print("standard input:%u: %s", number, error.message);
    return succeeded;
}

// What follows a command that failed would run at the wrong moment, so the script ends there.
static bool run_script(Shell *shell, FILE *in) {
    char line[SHELL_MAX_LINE + 2] = "";
    int last = 0;
    for (unsigned number = 1; !shell->quits && !ferror(shell->out) && read_line(in, line, &last); number++) {
        size_t mark = number == 1 && !strncmp(line, UTF8_MARK, strlen(UTF8_MARK)) ? strlen(UTF8_MARK) : 0;
        if (!run_scripted(shell, line + mark, number))
            return false;
    }
    return true;
}

bool prompt_run(Shell *shell) {
    fflush(shell->out);
    if (terminal_is_behind(stdin)) {
        converse(shell);
        return true;
    }
    if (ungetc(getc(stdin), stdin) < 0xFE) // no byte of UTF-8 is more
        return run_script(shell, stdin);
    error_print("standard input: " TEXT_NOT_UTF8);
    return false;
}
