#include "base/text.h"
#include "base/system/primitives.h"

#include "base/memory.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_LENGTH = 256 };

void text_list_add(TextList *list, const char *text) {
    *ARRAY_APPEND(list->items, list->count) = text;
}

bool text_list_has(const TextList *list, const char *text) {
    for (size_t i = 0; i < list->count; i++)
        if (!strcmp(list->items[i], text))
            return true;
    return false;
}

char *text_format_list(const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    char start[USUAL_LENGTH];
    int length = vsnprintf(start, sizeof start, format, arguments);
    char *text = memory_check(length < 0 ? NULL : malloc((size_t)length + 1));
    if (length < USUAL_LENGTH)
        memcpy(text, start, (size_t)length + 1);
    else
        vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    return text;
}

char *text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(format, arguments);
    va_end(arguments);
    return text;
}

char *text_copy(const char *text) {
    return text ? memory_check(strdup(text)) : NULL;
}

FILE *text_begin(TextBuilder *builder) {
    return builder->stream = memory_check(system_open_text_stream(&builder->text, &builder->size));
}

char *text_end(TextBuilder *builder) {
    bool whole = system_close_text_stream(builder->stream, &builder->text, &builder->size);
    return memory_check(whole ? builder->text : NULL);
}

char *text_decode(const uint8_t *data, size_t size) {
    static const char mark[] = "\xEF\xBB\xBF";
    size_t start = size >= strlen(mark) && !memcmp(data, mark, strlen(mark)) ? strlen(mark) : 0;
    return memchr(data, 0, size) ? NULL
                                 : text_format("%.*s", (int)(size - start), (const char *)data + start);
}

// The C libraries have no UTF-8 decoder in common: Windows lacks iconv(), and mbrtoc32() depends on the
// locale.
size_t text_character(const char *text, size_t size, uint32_t *code) {
    static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = (uint8_t)*text;
    if (*code <= INT8_MAX)
        return 1;
    size_t length = (size_t)__builtin_clz(~(*code << 24)); // the leading ones count the bytes
    if (length < 2 || length >= COUNT_OF(least_code) || length > size)
        return 0;
    *code &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (text[i] & 0x3F);
    }
    bool is_surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code >= least_code[length] && *code <= 0x10FFFF && !is_surrogate ? length : 0;
}

static bool is_harmless(uint32_t code) {
    bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    bool reorders_or_breaks = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    bool no_character = code == 0xFFFE || code == 0xFFFF;
    return !control && !reorders_or_breaks && !no_character;
}

// The bytes in the harmless character that `text` starts with, or 0 if there is none.
static size_t harmless_length(const char *text) {
    uint32_t code;
    size_t length = text_character(text, SIZE_MAX, &code);
    return length && is_harmless(code) ? length : 0;
}

// Also spells out the ASCII characters in `special`.
static char *spell_out(const char *text, const char *special) {
    char *result = memory_allocate(strlen(text) * 4 + 1, 1), *end = result;
    while (*text) {
        size_t length = *special && strchr(special, *text) ? 0 : harmless_length(text);
        if (length)
            end = memory_put(end, text, length);
        else
            end += sprintf(end, "\\x%02X", (uint8_t)*text);
        text += length ? length : 1;
    }
    return result;
}

char *text_harmless(const char *text) {
    return spell_out(text, "");
}

void text_print_line(FILE *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(format, arguments), *harmless = text_harmless(text);
    va_end(arguments);
    fprintf(out, "%s\n", harmless);
    free(harmless);
    free(text);
}

size_t text_width(const char *text) {
    size_t width = 0;
    for (; *text; text++)
        width += (*text & 0xC0) != 0x80;
    return width;
}

void text_print_wrapped(FILE *out, const char *text, size_t indent, size_t width) {
    size_t column = indent;
    while (*text) {
        size_t length = strcspn(text, " \n");
        if (*text == '\n' || (column > indent && column + 1 + length > width)) {
            fprintf(out, "\n%*s", (int)indent, "");
            column = indent;
        }
        if (length)
            column += fprintf(out, "%s%.*s", column > indent ? " " : "", (int)length, text);
        text += length ? length : 1;
    }
}

static bool is_bare_word(const char *text) {
    for (const char *at = text; *at; at++)
        if (!isalnum((uint8_t)*at) && !strchr("_-+.,/:@%", *at))
            return false;
    return *text;
}

static char *single_quote(const char *text) {
    TextBuilder word;
    FILE *out = text_begin(&word);
    fputc('\'', out);
    for (; *text; text++)
        *text == '\'' ? fputs("'\\''", out) : fputc(*text, out);
    fputc('\'', out);
    return text_end(&word);
}

char *text_shell_word(const char *text) {
    if (is_bare_word(text))
        return text_copy(text);
    char *harmless = text_harmless(text);
    bool unchanged = !strcmp(harmless, text);
    free(harmless);
    if (unchanged)
        return single_quote(text);
    char *spelled = spell_out(text, "'\\");
    char *word = text_format("$'%s'", spelled);
    free(spelled);
    return word;
}

bool text_to_number(const char *text, uint64_t max, uint64_t *number) {
    bool hexadecimal = !strncasecmp(text, "0x", 2);
    const char *digits = text + (hexadecimal ? 2 : 0);
    if (!*digits || digits[strspn(digits, hexadecimal ? "0123456789abcdefABCDEF" : "0123456789")])
        return false;
    errno = 0;
    *number = strtoull(digits, NULL, hexadecimal ? 16 : 10);
    return !errno && *number <= max;
}

bool text_to_real(const char *text, const char *suffix, double *number) {
    char *end;
    *number = strtod(text, &end);
    if (end == text || end != text + strspn(text, "+-.0123456789") || !isfinite(*number))
        return false;
    return !strcasecmp(end + strspn(end, " "), suffix);
}

char *text_trim(char *text) {
    while (isspace((uint8_t)*text))
        text++;
    for (char *end = text + strlen(text); end > text && isspace((uint8_t)end[-1]);)
        *--end = '\0';
    return text;
}

bool text_ends_with(const char *text, const char *ending) {
    size_t length = strlen(text), ending_length = strlen(ending);
    return length >= ending_length && !strcasecmp(text + length - ending_length, ending);
}

const char *text_find_any_case(const char *text, const char *part) {
    size_t length = strlen(part);
    while (strncasecmp(text, part, length) != 0)
        if (!*text++)
            return NULL;
    return text;
}

static const char *skip(const char *at, const char *end, int (*is_skipped)(int)) {
    while (at < end && is_skipped((uint8_t)*at))
        at++;
    return at;
}

// The end of what one character of a pattern stands for, or null if it does not fit.
static const char *fit_one(char wanted, const char *at, const char *end) {
    if (wanted == ' ')
        return skip(at, end, isspace);
    if (!wanted || at == end)
        return NULL;
    if (wanted == '#')
        return isdigit((uint8_t)*at) ? skip(at, end, isdigit) : NULL;
    return wanted == '?' || wanted == *at ? at + 1 : NULL;
}

// On a mismatch, the latest `*` takes one byte more.
bool text_fits(const char *pattern, const char *at, size_t size) {
    const char *end = at + size;
    const char *after_star = NULL;
    const char *star_end = NULL, *next;
    while (*pattern || at < end) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = at;
        } else if ((next = fit_one(*pattern, at, end))) {
            pattern++;
            at = next;
        } else if (after_star && star_end < end) {
            pattern = after_star;
            at = ++star_end;
        } else {
            return false;
        }
    }
    return true;
}

char *text_base64(const uint8_t *data, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = memory_allocate((size + 2) / 3 * 4 + 1, 1), *end = text;
    for (size_t at = 0; at < size; at += 3) {
        uint8_t group[3] = {0};
        size_t count = MIN(sizeof group, size - at);
        memcpy(group, data + at, count);
        uint32_t bits = (uint32_t)(group[0] << 16 | group[1] << 8 | group[2]);
        for (size_t i = 0; i < 4; i++)
            *end++ = (char)(i <= count ? digits[bits >> (18 - 6 * i) & 63] : '=');
    }
    return text;
}

enum { LONGEST_WORD = 40, MOST_EDITS = 2 };

static size_t edit_distance(const char *a, const char *b) {
    size_t length = strlen(b), row[LONGEST_WORD + 1];
    if (length > LONGEST_WORD || strlen(a) > LONGEST_WORD)
        return SIZE_MAX;
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (tolower((uint8_t)*a) != tolower((uint8_t)b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

const char *text_nearest(const char *word, const char *const *choices) {
    const char *nearest = NULL;
    size_t limit = MIN(MOST_EDITS, strlen(word) / 2) + 1;
    for (; *choices; choices++) {
        size_t distance = edit_distance(word, *choices);
        if (distance < limit) {
            limit = distance;
            nearest = *choices;
        }
    }
    return nearest;
}

char *text_suggest(const char *word, const char *const *choices) {
    const char *nearest = text_nearest(word, choices);
    if (nearest)
        return text_format("; did you mean '%s'?", nearest);
    TextBuilder list;
    FILE *out = text_begin(&list);
    for (size_t i = 0; choices[i]; i++)
        fprintf(out, "%s%s", !i ? "; expected " : choices[i + 1] ? ", " : " or ", choices[i]);
    return text_end(&list);
}
