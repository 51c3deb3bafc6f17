// Strings: making them, reading numbers from them, and keeping other people's text harmless.
// Every `char *` returned here is the caller's to free, except that of text_trim().
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef struct TextList {
    const char **items;
    size_t count;
} TextList;

// The text is borrowed; free `items` alone.
void text_list_add(TextList *list, const char *text);
bool text_list_has(const TextList *list, const char *text);

char *text_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *text_format_list(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0), returns_nonnull));
// Null for null.
char *text_copy(const char *text);

// A string built by writing to a stream. It must not move between the two calls.
typedef struct TextBuilder {
    FILE *stream;
    char *text;
    size_t size;
} TextBuilder;

FILE *text_begin(TextBuilder *builder);
char *text_end(TextBuilder *builder);

// A UTF-8 file's contents without their byte order mark. Null if they hold a zero byte, as a binary file or
// one in UTF-16 does.
char *text_decode(const uint8_t *data, size_t size);
#define TEXT_NOT_UTF8 "is not plain text in UTF-8; save it with that encoding"

// Valid UTF-8 on one line that is safe in a terminal, JSON or XML: each byte of a control character, a
// bidirectional override or a broken sequence is spelled \xNN.
char *text_harmless(const char *text);
// Prints formatted text, made harmless, and ends the line.
void text_print_line(FILE *out, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Decodes the character that starts `size` bytes, and returns its length. 0 if it is not valid UTF-8.
size_t text_character(const char *text, size_t size, uint32_t *code);
// The characters in valid UTF-8.
size_t text_width(const char *text);
// Prints lines of up to `width` columns, indented by `indent`; the cursor is already at the first's indent,
// and is left at the end of the last.
void text_print_wrapped(FILE *out, const char *text, size_t indent, size_t width);
// One word for a shell. It is harmless, and quoted only if it has to be.
char *text_shell_word(const char *text);

// A whole number up to `max`, decimal or with 0x, and nothing else.
bool text_to_number(const char *text, uint64_t max, uint64_t *number);
// A finite decimal number, such as -1.5, followed by nothing but `suffix`, which spaces may precede.
bool text_to_real(const char *text, const char *suffix, double *number);

// Cuts white space off the end, in place, and returns where the rest begins.
char *text_trim(char *text);
// Ignores case.
bool text_ends_with(const char *text, const char *ending);
// Where `part` first occurs, ignoring case, or null.
const char *text_find_any_case(const char *text, const char *part);
// Whether `size` bytes fit a pattern in which `*` is any bytes, `?` is one byte, `#` is a number, and a space
// is any white space or none.
bool text_fits(const char *pattern, const char *at, size_t size);
char *text_base64(const uint8_t *data, size_t size);
// The entry of a null-terminated list that `word` is probably a misspelling of, or null.
const char *text_nearest(const char *word, const char *const *choices);
// "; did you mean 'x'?" if there is such an entry, and otherwise "; expected a, b or c".
char *text_suggest(const char *word, const char *const *choices);
