#include "frontend/load/source.h"

#include "base/file.h"

#include <stdlib.h>
#include <string.h>

enum { TAB_STOP = 4, LONGEST_LINE = 400 };

const char *sources_program(const Game *game) {
    const GameOptions *options = &game->options;
    return game->rom.elf_path ? game->rom.elf_path
           : options->elf     ? options->elf
           : options->rom     ? options->rom
                              : ".";
}

// The name comes from the ELF file, and a pipe or device could block for ever.
static char *read_text(const char *path) {
    Bytes bytes;
    Error ignored;
    if (!file_is_regular(path) || !file_read(path, SOURCE_MAX_FILE_SIZE, &bytes, &ignored))
        return NULL;
    char *text = text_decode(bytes.data, bytes.size);
    bytes_free(&bytes);
    return text;
}

static char *read_under(const char *folder, const char *name) {
    char *text = NULL;
    for (const char *rest = name; rest && !text; rest = strchr(rest + 1, '/')) {
        char *path = text_format("%s/%s", folder, rest);
        text = read_text(path);
        free(path);
    }
    return text;
}

static char *read_beside(const char *program, const char *relative, const char *name) {
    char *folder = path_beside(program, relative), *text = read_under(folder, name);
    free(folder);
    return text;
}

static void load(Sources *sources, const char *file) {
    sources_free(sources);
    sources->name = text_copy(file);
    char *name = symbols_source_path(sources->symbols, file);
    sources->text = read_text(name);
    for (size_t i = 0; *name && !sources->text && i < sources->folders.count; i++)
        sources->text = read_under(sources->folders.items[i], name);
    if (*name && !sources->text && sources->program)
        sources->text = read_beside(sources->program, ".", name);
    if (*name && !sources->text && sources->program)
        sources->text = read_beside(sources->program, "..", name);
    free(name);
}

static char *expand_tabs(const char *start) {
    TextBuilder line;
    FILE *out = text_begin(&line);
    size_t length = strcspn(start, "\r\n"), column = 0;
    for (size_t i = 0; i < length && i < LONGEST_LINE; i++)
        column += start[i] == '\t' ? fprintf(out, "%*s", (int)(TAB_STOP - column % TAB_STOP), "")
                                   : fprintf(out, "%c", start[i]);
    return text_end(&line);
}

char *sources_line(Sources *sources, const char *file, uint32_t line) {
    if (!sources->name || strcmp(sources->name, file) != 0)
        load(sources, file);
    const char *start = line ? sources->text : NULL;
    for (; start && line > 1; line--) {
        start = strchr(start, '\n');
        start = start ? start + 1 : NULL;
    }
    return start && *start ? expand_tabs(start) : NULL;
}

void sources_free(Sources *sources) {
    free(sources->name);
    free(sources->text);
    sources->name = sources->text = NULL;
}
