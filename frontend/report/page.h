// Headings, lines and tables, laid out for a terminal, as Markdown or as the body of an HTML page. Whatever
// text is put in stays text.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

typedef enum PageStyle { PAGE_PLAIN, PAGE_COLOUR, PAGE_MARKDOWN, PAGE_HTML } PageStyle;
typedef enum Tone { TONE_NORMAL, TONE_STRONG, TONE_FAINT, TONE_GOOD, TONE_WARNING, TONE_BAD } Tone;

typedef struct Cell {
    char *text;
    Tone tone;
} Cell;

// Set `out` and `style`, and zero the rest.
typedef struct Page {
    FILE *out;
    PageStyle style;
    bool begun;
    bool in_list;
    const char *alignments;
    Cell *cells;
    size_t cell_count;
} Page;

#define PAGE_FORMAT(at) __attribute__((format(printf, at, at + 1)))

// Level 1 is a run's title and level 2 a part of it.
void page_heading(Page *page, unsigned level, const char *format, ...) PAGE_FORMAT(3);
// A paragraph of its own.
void page_paragraph(Page *page, Tone tone, const char *format, ...) PAGE_FORMAT(3);
// An item of a list, at depth 0, or a line that belongs to the item above, at depth 1.
void page_item(Page *page, unsigned depth, Tone tone, const char *format, ...) PAGE_FORMAT(4);
// A command to copy, under the item above. It is never wrapped.
void page_command(Page *page, const char *command);

// `alignments` has an 'l' or 'r' for each column, and `titles` their titles, parted by '|'.
void page_table_begin(Page *page, const char *alignments, const char *titles);
// Cells fill the rows in order.
void page_cell(Page *page, Tone tone, const char *format, ...) PAGE_FORMAT(3);
void page_table_end(Page *page);

// Prints text so that it stays text in HTML or XML.
void page_print_escaped(FILE *out, const char *text);
