// Reading what commands are given: words, numbers, ranges of memory and places in the code.
#include "frontend/debug/verbs.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_space(char character) {
    return isspace((unsigned char)character);
}

char *take_word(char **text) {
    char *word = *text, *end = word;
    while (*end && !is_space(*end))
        end++;
    *text = text_trim(end + (*end != '\0'));
    *end = '\0';
    return word;
}

static char *cut(char *text, char *at, size_t length) {
    char *rest = text_trim(at + length);
    *at = '\0';
    text_trim(text);
    return rest;
}

char *cut_at(char *text, char separator) {
    char *at = strchr(text, separator);
    return at ? cut(text, at, 1) : NULL;
}

char *cut_at_word(char *text, const char *word) {
    size_t length = strlen(word);
    for (char *at = text; (at = (char *)text_find_any_case(at, word)); at++)
        if ((at == text || is_space(at[-1])) && (!at[length] || is_space(at[length])))
            return cut(text, at, length);
    return NULL;
}

bool call_fail_usage(const Call *call) {
    const Verb *verb = call->verb;
    return *verb->usage ? error_set(call->error, "usage: %s %s", verb->name, verb->usage)
                        : error_set(call->error, "'%s' takes nothing after it", verb->name);
}

static bool evaluate(const Call *call, const char *text, ExpressionUse use, int64_t *value, uint32_t *size) {
    Expression *expression = expression_parse(text, use, call->shell->symbols, call->error);
    if (!expression)
        return false;
    *value = expression_evaluate(expression, debugger_call_stack(call->shell->debugger), NULL);
    if (size && expression_named_size(expression))
        *size = expression_named_size(expression);
    expression_destroy(expression);
    return true;
}

bool call_value(const Call *call, const char *text, int64_t *value) {
    return evaluate(call, text, EXPRESSION_VALUE, value, NULL);
}

bool call_number(const Call *call, const char *text, uint32_t least, uint32_t most, uint32_t *number) {
    int64_t value;
    if (!text || !*text)
        return true;
    if (!call_value(call, text, &value))
        return false;
    if (value < least || value > most)
        return error_set(call->error, "'%.60s' is not from %u to %u", text, least, most);
    *number = value;
    return true;
}

// A leading star is GDB's way to give an address.
static bool read_address(const Call *call, const char *text, uint32_t *address, uint32_t *size) {
    int64_t value;
    if (!evaluate(call, text + (*text == '*'), EXPRESSION_ADDRESS, &value, size))
        return false;
    *address = value;
    return true;
}

bool call_range(const Call *call, uint32_t most, uint32_t *address, uint32_t *size) {
    const char *size_text = cut_at(call->text, ',');
    if (!*call->text)
        return call_fail_usage(call);
    if (!read_address(call, call->text, address, size))
        return false;
    *size = *size < most ? *size : most;
    return call_number(call, size_text, 1, most, size);
}

static void add_place(Breakpoint *breakpoint, uint32_t address, const Symbol *function) {
    breakpoint->places[breakpoint->place_count++] =
        (CodePlace){address & ~1U, function && function->overlaid && function->size ? function : NULL};
}

static bool is_digits(const char *text) {
    return *text && !text[strspn(text, "0123456789")];
}

// The overlay of one of a line's addresses is that of the function there which has the line.
static const Symbol *function_with_line(Symbols *symbols, uint32_t address, uint32_t line) {
    size_t count;
    const Symbol *list = symbols_list(symbols, &count);
    for (const Symbol *symbol = list; symbol < list + count; symbol++)
        if (symbol->overlaid && address - symbol->address < symbol->size &&
            symbols_line_in(symbols, symbol, address - symbol->address).line == line)
            return symbol;
    return NULL;
}

static bool place_at_line(const Call *call, const char *file, const char *digits, Breakpoint *breakpoint) {
    Symbols *symbols = call->shell->symbols;
    uint32_t line = 0, addresses[BREAKPOINT_PLACES];
    if (!call_number(call, digits, 1, INT32_MAX, &line))
        return false;
    size_t count = symbols_line_addresses(symbols, file, &line, addresses, BREAKPOINT_PLACES);
    for (size_t i = 0; i < count; i++)
        add_place(breakpoint, addresses[i], function_with_line(symbols, addresses[i], line));
    snprintf(breakpoint->label, sizeof breakpoint->label, "%.100s:%u", path_name(file), line);
    return count || error_set(call->error, "the ROM's symbols have no code for %.200s at or after line %s",
                              file, digits);
}

static bool place_in_present_file(const Call *call, const char *digits, Breakpoint *breakpoint) {
    const char *file = debugger_location(call->shell->debugger).source.file;
    return file ? place_at_line(call, file, digits, breakpoint)
                : error_set(call->error,
                            "there is no source file here; give FILE:LINE, or an address with 0x");
}

// Returns how many places the name has, whether or not they all fit.
static size_t place_at_name(Symbols *symbols, const char *name, Breakpoint *breakpoint) {
    CodeEntry *entries;
    size_t count = symbols_find_entries(symbols, name, &entries);
    for (size_t i = 0; i < count && i < BREAKPOINT_PLACES; i++)
        add_place(breakpoint, entries[i].address, entries[i].holder);
    free(entries);
    return count;
}

bool call_place(const Call *call, char *text, Breakpoint *breakpoint) {
    char *colon = strrchr(text, ':');
    snprintf(breakpoint->label, sizeof breakpoint->label, "%.100s", text);
    if (!*text)
        return call_fail_usage(call);
    if (is_digits(text))
        return place_in_present_file(call, text, breakpoint);
    if (colon && is_digits(colon + 1)) {
        *colon = '\0';
        return place_at_line(call, text, colon + 1, breakpoint);
    }
    size_t count = place_at_name(call->shell->symbols, text, breakpoint);
    if (count)
        return count <= BREAKPOINT_PLACES ||
               error_set(
                   call->error,
                   "'%.100s' is entered in %zu places, over the limit of %d; give FILE:LINE of a call to it",
                   text, count, BREAKPOINT_PLACES);
    uint32_t address;
    if (!read_address(call, text, &address, NULL))
        return false;
    add_place(breakpoint, address, NULL);
    return true;
}
