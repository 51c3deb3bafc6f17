// The commands that read or write the host's files.
#include "base/memory.h"
#include "base/output.h"
#include "frontend/debug/verbs.h"
#include "frontend/load/picture.h"

#include <string.h>

enum { LINES_AROUND = 5, STEPS_BETWEEN_CHECKS = 4096, TRACE_REGISTERS_COLUMN = 96 };

static bool list(Call *call) {
    Shell *shell = call->shell;
    SourceLine here = debugger_location(shell->debugger).source;
    SourceLine centre = here;
    Breakpoint place = {0};
    if (*call->text && !call_place(call, call->text, &place))
        return false;
    if (place.place_count)
        centre = symbols_line_at(shell->symbols, shell->gba, place.places[0].address);
    if (!centre.file)
        return error_set(call->error, "the ROM's symbols give no source line there");
    bool any = false, same_file = here.file && !strcmp(here.file, centre.file);
    uint32_t first = centre.line > LINES_AROUND ? centre.line - LINES_AROUND : 1;
    for (uint32_t line = first; line - first <= 2 * LINES_AROUND; line++)
        any |= say_source_line(shell, centre.file, line, same_file && line == here.line);
    return any || error_set(call->error, "%s: cannot be read; name its folder with --source", centre.file);
}

const char *call_output_path(const Call *call) {
    const GameOptions *files = call->shell->config.files;
    const char *const inputs[] = {files->rom, files->elf, files->bios, files->save, files->input};
    char *path = call->text;
    size_t length = strlen(path);
    if (length > 2 && strchr("\"'", *path) && path[length - 1] == *path) {
        path[length - 1] = '\0';
        path++;
    }
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        if (inputs[i] && file_same(inputs[i], path)) {
            error_format(call->error, "%s: is an input of this run, so it is not replaced", path);
            return NULL;
        }
    }
    return *path || call_fail_usage(call) ? path : NULL;
}

static bool write_step(void *context, const TraceStep *step) {
    Shell *shell = context;
    FILE *out = shell_begin_line(shell);
    print_step(out, shell, step);
    long column = ftell(out);
    fprintf(out, "%*s|", column < TRACE_REGISTERS_COLUMN ? (int)(TRACE_REGISTERS_COLUMN - column) : 1, "");
    for (unsigned i = 0; i < DEBUGGER_PC; i++)
        fprintf(out, " %08X", step->registers[i]);
    fprintf(out, " %08X", step->cpsr);
    FILE *terminal = shell->out;
    shell->out = shell->trace.stream;
    shell_end_line(shell);
    shell->out = terminal;
    if (++shell->traced_steps % STEPS_BETWEEN_CHECKS == 0 && shell->is_interrupted &&
        shell->is_interrupted()) {
        shell_say(shell, "The trace was interrupted at %s", phrase_time(step->time).text);
        return false;
    }
    return shell->traced_steps < SHELL_MAX_TRACE_STEPS && !ferror(shell->trace.stream);
}

void trace_catch_up(Shell *shell, uint64_t from) {
    if (!shell->trace.stream || from >= gba_time(shell->gba) || shell->traced_steps == SHELL_MAX_TRACE_STEPS)
        return;
    debugger_retrace(shell->debugger, from, write_step, shell);
    if (shell->traced_steps == SHELL_MAX_TRACE_STEPS)
        shell_say(shell, "The trace is full at %s", phrase_count(SHELL_MAX_TRACE_STEPS, "instruction").text);
}

bool trace_close(Shell *shell, Error *error) {
    if (!shell->trace.stream)
        return true;
    shell_say(shell, "Traced %s to %s", phrase_count((double)shell->traced_steps, "instruction").text,
              shell->trace.path);
    bool written = output_commit(&shell->trace, error);
    shell->trace = (OutputFile){0};
    return written;
}

static bool trace(Call *call) {
    Shell *shell = call->shell;
    if (!strcasecmp(call->text, "off"))
        return shell->trace.stream ? trace_close(shell, call->error)
                                   : error_set(call->error, "no trace is on");
    const char *path = call_output_path(call);
    if (!path || !trace_close(shell, call->error) ||
        !output_open(&shell->trace, path, OUTPUT_INSTRUCTIONS, call->error))
        return false;
    shell->traced_steps = 0;
    fputs("# moment, cycles, function, instruction | r0-r14 and CPSR before it\n", shell->trace.stream);
    return true;
}

// Going to the present with the picture on draws the frame that led to it.
static bool screenshot(Call *call) {
    Shell *shell = call->shell;
    const char *path = call_output_path(call);
    if (!path)
        return false;
    debugger_set_output(shell->debugger, true, false);
    debugger_move(shell->debugger, &(Motion){.kind = MOTION_GOTO, .time = gba_time(shell->gba)});
    debugger_set_output(shell->debugger, false, false);
    return picture_save(path, gba_picture(shell->gba), call->error);
}

const Verb file_verbs[] = {
    {"list", "l", "[PLACE]", "Show source lines", list, .uses_files = true},
    {"trace", NULL, "FILE|off", "Write each instruction that runs from now on to a file", trace,
     .uses_files = true},
    {"screenshot", NULL, "FILE", "Write the screen as a PNG file", screenshot, .uses_files = true},
    {0},
};
