#include "frontend/edit/yaml_layout.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

YamlText yaml_text_open(const char *bytes) {
    size_t size = strlen(bytes), count = 0;
    const char *first = bytes + strcspn(bytes, "\r\n");
    YamlText text = {bytes, memory_allocate(size + 2, sizeof(size_t)),
                     *first != '\r'     ? "\n"
                     : first[1] == '\n' ? "\r\n"
                                        : "\r"};
    for (size_t at = 0; at <= size; at++)
        if ((bytes[at] & 0xC0) != 0x80)
            text.offsets[count++] = at;
    return text;
}

void yaml_text_close(YamlText *text) {
    free(text->offsets);
}

YamlRange yaml_range(const YamlText *text, NodeSpan span) {
    YamlRange range = {text->offsets[span.begin], text->offsets[span.end]};
    while (range.end > range.begin && isspace((uint8_t)text->bytes[range.end - 1]))
        range.end--;
    return range;
}

static size_t line_begin(const char *bytes, size_t at) {
    while (at && bytes[at - 1] != '\n' && bytes[at - 1] != '\r')
        at--;
    return at;
}

static size_t line_end(const char *bytes, size_t at) {
    return at + strcspn(bytes + at, "\r\n");
}

// The characters in front of it on its line.
static size_t column_at(const char *bytes, size_t at) {
    size_t column = 0;
    for (size_t i = line_begin(bytes, at); i < at; i++)
        column += (bytes[i] & 0xC0) != 0x80;
    return column;
}

// Only comments, and the list's own anchor or tag, can stand in front of an item's dash.
static size_t find_dash(const char *bytes, size_t at) {
    while (bytes[at] && bytes[at] != '-') {
        if (bytes[at] == '#')
            at = line_end(bytes, at);
        else if (bytes[at] == '&' || bytes[at] == '!')
            at += strcspn(bytes + at, " \t\r\n");
        else
            at++;
    }
    return at;
}

// Goes back over the comment lines that are right above an entry and indented as it is.
static size_t take_comments(const YamlText *text, size_t at, size_t floor) {
    const char *bytes = text->bytes;
    size_t line = line_begin(bytes, at), column = at - line, newline = strlen(text->newline);
    while (line >= newline && strspn(bytes + line, " ") == column) {
        line = line_begin(bytes, line - newline);
        if (line < floor || strspn(bytes + line, " ") != column || bytes[line + column] != '#')
            break;
        at = line + column;
    }
    return at;
}

YamlLayout yaml_lay_out(const YamlText *text, const Node *node, size_t floor) {
    YamlLayout layout = {text, node->flow, 0, memory_allocate(node->written_count, sizeof(YamlChunk)),
                         node->written_count};
    size_t after = yaml_range(text, node->span).begin;
    for (size_t i = 0; i < layout.count; i++) {
        YamlRange value = yaml_range(text, node->written[i].value), lead = {value.begin, value.begin};
        if (node->kind == NODE_MAP) {
            lead = yaml_range(text, node->written[i].key);
        } else if (!node->flow) {
            lead.begin = find_dash(text->bytes, after);
            lead.end = lead.begin + 1;
        }
        layout.column = i ? layout.column : column_at(text->bytes, lead.begin);
        layout.chunks[i] = node->flow ? (YamlChunk){lead.begin, value.end, lead.end}
                                      : (YamlChunk){take_comments(text, lead.begin, floor),
                                                    line_end(text->bytes, value.end), lead.end};
        floor = after = layout.chunks[i].end;
    }
    return layout;
}

// What stands in front of a chunk other than the first.
static YamlRange gap_before(const YamlLayout *layout, size_t index) {
    return (YamlRange){layout->chunks[index - 1].end, layout->chunks[index].begin};
}

static bool has_comment(const YamlLayout *layout, size_t index) {
    return index && memchr(layout->text->bytes + gap_before(layout, index).begin, '#',
                           gap_before(layout, index).end - gap_before(layout, index).begin);
}

static void write_range(FILE *out, const YamlLayout *layout, YamlRange range) {
    fwrite(layout->text->bytes + range.begin, 1, range.end - range.begin, out);
}

// A gap's comments, without the white space after them or, at the head of a block, before them.
static void write_comments(FILE *out, const YamlLayout *layout, size_t index, bool leads) {
    const char *bytes = layout->text->bytes;
    YamlRange range = gap_before(layout, index);
    while (isspace((uint8_t)bytes[range.end - 1]))
        range.end--;
    if (leads)
        range.begin += strcspn(bytes + range.begin, "#");
    write_range(out, layout, range);
}

static size_t count_lines(const YamlLayout *layout, YamlRange range) {
    const char *bytes = layout->text->bytes;
    size_t lines = 0;
    for (size_t at = range.begin; at < range.end; at++)
        lines += bytes[at] == '\n' || (bytes[at] == '\r' && bytes[at + 1] != '\n');
    return lines;
}

static void begin_line(FILE *out, const YamlLayout *layout, bool spaced) {
    const char *newline = layout->text->newline;
    fprintf(out, "%s%s%*s", spaced ? newline : "", newline, (int)layout->column, "");
}

void yaml_write_new_gap(FILE *out, const YamlLayout *layout, bool spaced) {
    size_t lines = layout->count > 1 ? count_lines(layout, gap_before(layout, layout->count - 1)) : 0;
    if (layout->flow)
        fputs(lines ? "," : ", ", out);
    if (lines || !layout->flow)
        begin_line(out, layout, lines ? lines > 1 : spaced);
}

// Between brackets a gap also holds a comma, so its comments are picked out one by one. Each ends its line.
static void write_flow_comments(FILE *out, const YamlLayout *layout, size_t index) {
    const char *bytes = layout->text->bytes;
    YamlRange gap = gap_before(layout, index);
    for (size_t at = gap.begin; (at += strcspn(bytes + at, "#")) < gap.end; at = line_end(bytes, at)) {
        fputc(' ', out);
        write_range(out, layout, (YamlRange){at, line_end(bytes, at)});
        begin_line(out, layout, false);
    }
}

// Those of the gaps from `first` up to `end`.
static void write_kept_comments(FILE *out, const YamlLayout *layout, size_t first, size_t end, bool leads) {
    bool commented = false;
    for (size_t i = first; i < end; i++) {
        if (!has_comment(layout, i))
            continue;
        if (layout->flow)
            write_flow_comments(out, layout, i);
        else
            write_comments(out, layout, i, leads && !commented);
        commented = true;
    }
    if (commented && leads && !layout->flow)
        begin_line(out, layout, true);
}

void yaml_write_gap(FILE *out, const YamlLayout *layout, size_t first, size_t last, bool leads) {
    write_kept_comments(out, layout, first, last + leads, leads);
    if (!leads && last)
        write_range(out, layout, gap_before(layout, last));
    else if (!leads)
        yaml_write_new_gap(out, layout, false);
}

void yaml_write_last_gaps(FILE *out, const YamlLayout *layout, size_t first) {
    write_kept_comments(out, layout, first, layout->count, false);
}
