#include "frontend/report/page.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { PAGE_WIDTH = 110, MARGIN = 2, ITEM_INDENT = 3, COLUMN_GAP = 2, WIDEST_PADDED = 48 };

static const char *const tone_colours[] = {[TONE_STRONG] = "1",
                                           [TONE_FAINT] = "2",
                                           [TONE_GOOD] = "32",
                                           [TONE_WARNING] = "1;33",
                                           [TONE_BAD] = "1;31"};

static const char *const tone_classes[] = {
    [TONE_NORMAL] = "",   [TONE_STRONG] = "",         [TONE_FAINT] = "faint",
    [TONE_GOOD] = "good", [TONE_WARNING] = "warning", [TONE_BAD] = "bad"};

void page_print_escaped(FILE *out, const char *text) {
    for (const char *at = text; *at; at++)
        strchr("<>&\"'", *at) ? fprintf(out, "&#%d;", *at) : fputc(*at, out);
}

static char *escape_html(const char *text) {
    TextBuilder escaped;
    page_print_escaped(text_begin(&escaped), text);
    return text_end(&escaped);
}

static char *escape_markdown(const char *text) {
    TextBuilder escaped;
    FILE *out = text_begin(&escaped);
    for (const char *at = text; *at; at++) {
        bool link =
            !strncmp(at, "://", 3) || (*at == '.' && at - text >= 3 && !strncasecmp(at - 3, "www", 3));
        if (link || strchr("\\`*_[]<>|&~#$@!", *at))
            fputc('\\', out);
        fputc(*at, out);
    }
    return text_end(&escaped);
}

__attribute__((format(printf, 2, 0))) static char *prepare(const Page *page, const char *format,
                                                           va_list arguments) {
    char *raw = text_format_list(format, arguments), *harmless = text_harmless(raw);
    free(raw);
    if (page->style != PAGE_MARKDOWN && page->style != PAGE_HTML)
        return harmless;
    char *escaped = page->style == PAGE_HTML ? escape_html(harmless) : escape_markdown(harmless);
    free(harmless);
    return escaped;
}

static void mark_tone(const Page *page, Tone tone, bool opening) {
    if (page->style == PAGE_COLOUR && tone != TONE_NORMAL)
        fprintf(page->out, "\033[%sm", opening ? tone_colours[tone] : "");
    if (page->style == PAGE_MARKDOWN && tone == TONE_BAD)
        fputs("**", page->out);
}

// Takes over `text`. A terminal's lines are wrapped to `indent`, and HTML goes in `tag`.
static void print_line(Page *page, const char *tag, Tone tone, size_t indent, char *text) {
    mark_tone(page, tone, true);
    if (page->style == PAGE_HTML)
        fprintf(page->out, "<%s class=\"%s\">%s</%s>", tag, tone_classes[tone], text, tag);
    else if (page->style == PAGE_MARKDOWN)
        fputs(text, page->out);
    else
        text_print_wrapped(page->out, text, indent, PAGE_WIDTH);
    mark_tone(page, tone, false);
    fputc('\n', page->out);
    free(text);
}

static void begin_block(Page *page) {
    if (page->begun)
        fputc('\n', page->out);
    page->begun = true;
    page->in_list = false;
}

void page_heading(Page *page, unsigned level, const char *format, ...) {
    begin_block(page);
    if (page->style == PAGE_MARKDOWN)
        fputs(level == 1 ? "## " : "### ", page->out);
    va_list arguments;
    va_start(arguments, format);
    print_line(page, level == 1 ? "h1" : "h2", TONE_STRONG, 0, prepare(page, format, arguments));
    va_end(arguments);
}

void page_paragraph(Page *page, Tone tone, const char *format, ...) {
    begin_block(page);
    va_list arguments;
    va_start(arguments, format);
    print_line(page, "p", tone, 0, prepare(page, format, arguments));
    va_end(arguments);
}

static size_t begin_item(Page *page, unsigned depth) {
    size_t indent = MARGIN + depth * ITEM_INDENT;
    if (page->style == PAGE_MARKDOWN)
        fprintf(page->out, "%s%s- ", page->in_list ? "" : "\n", depth ? "  " : "");
    else
        fprintf(page->out, "%*s", (int)indent, "");
    page->in_list = true;
    return indent;
}

void page_item(Page *page, unsigned depth, Tone tone, const char *format, ...) {
    size_t indent = begin_item(page, depth);
    va_list arguments;
    va_start(arguments, format);
    print_line(page, "div", tone, indent, prepare(page, format, arguments));
    va_end(arguments);
}

// A code span is closed by a run of backticks as long as the one that opened it.
static void print_fence(FILE *out, const char *code) {
    fputc('`', out);
    for (; (code = strchr(code, '`')); code++)
        fputc('`', out);
}

void page_command(Page *page, const char *command) {
    begin_item(page, 1);
    char *harmless = text_harmless(command);
    if (page->style == PAGE_MARKDOWN) {
        print_fence(page->out, harmless);
        fprintf(page->out, " %s ", harmless);
        print_fence(page->out, harmless);
    } else if (page->style == PAGE_HTML) {
        print_line(page, "pre", TONE_NORMAL, 0, escape_html(harmless));
    } else {
        fputs(harmless, page->out);
    }
    fputc('\n', page->out);
    free(harmless);
}

void page_table_begin(Page *page, const char *alignments, const char *titles) {
    page->alignments = alignments;
    for (const char *column = alignments; *column; column++) {
        size_t length = strcspn(titles, "|");
        page_cell(page, TONE_FAINT, "%.*s", (int)length, titles);
        titles += length + (titles[length] == '|');
    }
}

void page_cell(Page *page, Tone tone, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    *ARRAY_APPEND(page->cells, page->cell_count) = (Cell){prepare(page, format, arguments), tone};
    va_end(arguments);
}

static void print_cell(const Page *page, const Cell *cell) {
    Tone tone = *cell->text ? cell->tone : TONE_NORMAL;
    mark_tone(page, tone, true);
    fputs(cell->text, page->out);
    mark_tone(page, tone, false);
}

static void print_markdown_table(const Page *page, size_t columns) {
    for (size_t row = 0; row < page->cell_count; row += columns) {
        fputs(row ? "|" : "\n|", page->out);
        for (size_t column = 0; column < columns; column++) {
            fputc(' ', page->out);
            print_cell(page, &page->cells[row + column]);
            fputs(" |", page->out);
        }
        for (size_t column = 0; !row && column < columns; column++)
            fprintf(page->out, "%s---%s|", column ? "" : "\n|", page->alignments[column] == 'r' ? ":" : "");
        fputc('\n', page->out);
    }
}

static void print_html_table(const Page *page, size_t columns) {
    fputs("<table>", page->out);
    for (size_t i = 0; i < page->cell_count; i++)
        fprintf(page->out, "%s<td class=\"%c %s\">%s</td>", i % columns ? "" : "\n<tr>",
                page->alignments[i % columns], tone_classes[page->cells[i].tone], page->cells[i].text);
    fputs("\n</table>\n", page->out);
}

// Padding is held back until something follows it, so that no line ends in spaces.
static void print_row(const Page *page, const Cell *cells, const size_t *widths, size_t columns) {
    size_t pending = MARGIN;
    for (size_t column = 0; column < columns; column++) {
        size_t width = text_width(cells[column].text);
        size_t padding = width < widths[column] ? widths[column] - width : 0;
        bool right = page->alignments[column] == 'r';
        pending += right ? padding : 0;
        if (width) {
            fprintf(page->out, "%*s", (int)pending, "");
            print_cell(page, &cells[column]);
            pending = 0;
        }
        pending += (right ? 0 : padding) + COLUMN_GAP;
    }
    fputc('\n', page->out);
}

static void print_terminal_table(const Page *page, size_t columns) {
    size_t *widths = memory_allocate(columns, sizeof *widths);
    for (size_t i = 0; i < page->cell_count; i++) {
        size_t width = text_width(page->cells[i].text);
        if (width > widths[i % columns] && width <= WIDEST_PADDED)
            widths[i % columns] = width;
    }
    for (size_t row = 0; row < page->cell_count; row += columns)
        print_row(page, page->cells + row, widths, columns);
    free(widths);
}

void page_table_end(Page *page) {
    size_t columns = strlen(page->alignments);
    if (page->style == PAGE_HTML)
        print_html_table(page, columns);
    else if (page->style == PAGE_MARKDOWN)
        print_markdown_table(page, columns);
    else
        print_terminal_table(page, columns);
    for (size_t i = 0; i < page->cell_count; i++)
        free(page->cells[i].text);
    free(page->cells);
    page->cells = NULL;
    page->cell_count = 0;
    page->in_list = false;
}
