// editor.h for a build without libedit. The terminal does the editing, and nothing is completed. A Windows
// console also recalls earlier lines.
#include "frontend/debug/editor.h"

#include "base/memory.h"
#include "base/system/clock.h"
#include "base/system/signals.h"

#include <stdlib.h>

enum { LONGEST_LINE = 8192 };

// Windows ends the read first, and tells of the Ctrl+C a moment later.
static const double INTERRUPT_WAIT_SECONDS = 0.1;

struct Editor {
    char line[LONGEST_LINE];
};

Editor *editor_open(Shell *shell) {
    (void)shell;
    return memory_allocate(1, sizeof(Editor));
}

void editor_close(Editor *editor) {
    free(editor);
}

const char *editor_read(Editor *editor) {
    signals_set_interrupt(INTERRUPT_ENDS_READ);
    const char *line;
    do {
        clearerr(stdin);
        fputs(EDITOR_PROMPT, stdout);
        fflush(stdout);
        if ((line = fgets(editor->line, sizeof editor->line, stdin)))
            break;
        putchar('\n');
        host_sleep_until(host_time() + INTERRUPT_WAIT_SECONDS);
    } while (signals_take_interrupt());
    signals_set_interrupt(INTERRUPT_ENDS_PROGRAM);
    return line;
}
