// Makes symbols' names readable, and finds symbols by name.
#include "base/memory.h"
#include "base/text.h"
#include "emu/probe/symbols/table.h"

#include <ctype.h>
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

typedef struct Demangled {
    char text[SYMBOL_NAME_MAX + 1];
    size_t length;
    jmp_buf full;
} Demangled;

typedef enum NameMatch { MATCH_NONE, MATCH_LAST_PARTS, MATCH_WHOLE } NameMatch;

static void strip_optimiser_suffix(char *name) {
    static const char *const suffixes[] = {".lto_priv", ".constprop", ".isra.",      ".part.",
                                           ".cold",     ".llvm.",     ".localalias", ".__uniq."};
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++) {
        char *suffix = strstr(name, suffixes[i]);
        // Rust's older mangling spells "::" as "..".
        if (suffix && suffix > name && suffix[-1] != '.')
            *suffix = '\0';
    }
}

// A short name can refer back to itself so often that it would take years to spell out, so this leaves the
// demangler as soon as there is enough.
static void append_demangled(const char *text, size_t length, void *context) {
    Demangled *out = context;
    size_t room = SYMBOL_NAME_MAX - out->length, taken = length < room ? length : room;
    memcpy(out->text + out->length, text, taken);
    out->length += taken;
    out->text[out->length] = '\0';
    if (taken < length)
        longjmp(out->full, 1);
}

static bool demangle(const char *name, Demangled *out) {
    if (setjmp(out->full))
        return true;
    out->length = 0;
    if (rust_demangle_callback(name, DMGL_NO_OPTS, append_demangled, out))
        return out->length;
    out->length = 0;
    return cplus_demangle_v3_callback(name, DMGL_NO_OPTS, append_demangled, out) && out->length;
}

char *readable_name(const char *raw_name) {
    char name[SYMBOL_NAME_MAX + 1];
    *(char *)memory_put(name, raw_name, strnlen(raw_name, SYMBOL_NAME_MAX)) = '\0';
    strip_optimiser_suffix(name);
    Demangled demangled;
    return text_copy(demangle(name, &demangled) ? demangled.text : name);
}

const char *symbol_name(Symbols *symbols, const Symbol *symbol) {
    char **name = &symbols->names[symbol - symbols->list];
    if (!*name)
        *name = readable_name(symbol->raw_name);
    return *name;
}

// Leaves out template arguments and anonymous namespaces.
// A '<' that opens the name, as in Rust's "<T as Trait>::method", opens no arguments.
static void simplify(const char *name, char *out) {
    unsigned depth = 0;
    size_t length = 0;
    for (const char *at = name; *at && length < SYMBOL_NAME_MAX; at++) {
        if (*at == '(' && !strncmp(at, ANONYMOUS_NAMESPACE "::", strlen(ANONYMOUS_NAMESPACE "::"))) {
            at += strlen(ANONYMOUS_NAMESPACE ":");
        } else if (*at == '<' && at > name) {
            if (!depth++ && length >= 2 && out[length - 1] == ':')
                length -= 2;
        } else if (*at == '>' && depth) {
            depth--;
        } else if (!depth) {
            out[length++] = *at;
        }
    }
    out[length] = '\0';
}

static NameMatch match_text(const char *name, const char *wanted) {
    size_t length = strlen(name), wanted_length = strlen(wanted);
    if (length < wanted_length || strcmp(name + length - wanted_length, wanted) != 0)
        return MATCH_NONE;
    if (length == wanted_length)
        return MATCH_WHOLE;
    return wanted_length && name[length - wanted_length - 1] == ':' ? MATCH_LAST_PARTS : MATCH_NONE;
}

static NameMatch match_name(const char *raw_name, const char *name, const char *wanted) {
    if (!strcmp(raw_name, wanted))
        return MATCH_WHOLE;
    char plain[SYMBOL_NAME_MAX + 1];
    simplify(name, plain);
    NameMatch with = match_text(name, wanted), without = match_text(plain, wanted);
    // GCC numbers a C function's static variables: "count.0".
    size_t stem = strcspn(name, ".");
    bool numbered =
        name[stem] && isdigit((unsigned char)name[stem + 1]) && !strncmp(name, wanted, stem) && !wanted[stem];
    return with > without ? with : numbered ? MATCH_LAST_PARTS : without;
}

bool symbol_name_matches(const char *raw_name, const char *name, const char *wanted) {
    return match_name(raw_name, name, wanted) != MATCH_NONE;
}

// Any mangling spells out a name's identifiers, except in template arguments, operators and the standard
// library's abbreviations. Looking for the longest spares most symbols their demangling.
static void longest_identifier(const char *name, char *out) {
    size_t longest = 0;
    for (size_t length; *name && !strchr("<({[", *name); name += length ? length : 1) {
        for (length = 0;
             length < SYMBOL_NAME_MAX && (isalnum((unsigned char)name[length]) || name[length] == '_');)
            length++;
        if (!strncmp(name, "operator", strlen("operator")) || !strncmp(name, "std::", strlen("std::")))
            break;
        if (length > longest)
            memcpy(out, name, longest = length);
    }
    out[longest] = '\0';
}

typedef struct Search {
    const char *name;
    char file[SYMBOL_NAME_MAX + 1];       // empty for any
    char identifier[SYMBOL_NAME_MAX + 1]; // see longest_identifier()
    NameMatch best;
    bool only_bios;
    size_t count; // of the matches that nothing hides
} Search;

// No scope of C++ or Rust has a dot in its name, so what has one is a file.
static void start_search(Search *search, const char *name) {
    *search = (Search){.name = name, .best = MATCH_LAST_PARTS, .only_bios = true};
    const char *colons = strstr(name, "::");
    if (colons && name + strcspn(name, ".<(") < colons && name[strcspn(name, ".<(")] == '.') {
        snprintf(search->file, sizeof search->file, "%.*s", (int)(colons - name), name);
        search->name = colons + strlen("::");
    }
    longest_identifier(search->name, search->identifier);
}

static bool is_in_file(const Search *search, const char *file) {
    return !*search->file ||
           (file && (source_path_ends_with(file, search->file) || source_path_ends_with(search->file, file)));
}

// Whether this is the next match, at index `count`. The program's names hide the BIOS's, which come first.
static bool admit(Search *search, NameMatch match, bool bios) {
    if (match < search->best)
        return false;
    if (match > search->best || (search->only_bios && !bios))
        search->count = 0;
    search->best = match;
    search->only_bios &= bios;
    return true;
}

static bool admit_symbol(Search *search, Symbols *symbols, const Symbol *symbol) {
    return strstr(symbol->raw_name, search->identifier) && is_in_file(search, symbol->file) &&
           admit(search, match_name(symbol->raw_name, symbol_name(symbols, symbol), search->name),
                 symbol->address < GBA_BIOS_SIZE);
}

size_t symbols_find(Symbols *symbols, const char *name, const Symbol **found, size_t capacity) {
    Search search;
    start_search(&search, name);
    for (const Symbol *symbol = symbols->list; symbol < symbols->list + symbols->count; symbol++)
        if (admit_symbol(&search, symbols, symbol) && search.count < capacity)
            found[search.count++] = symbol;
    return search.count;
}

static void find_copies(Search *search, const Symbol *holder, const Inlines *inlines, CodeEntry **entries) {
    for (uint32_t i = 1; inlines && i < inlines->count; i++) {
        const InlinedCall *call = &inlines->calls[i];
        const InlinedFunction *function = call->function;
        if (call->entry < inlines->size && strstr(function->raw_name, search->identifier) &&
            is_in_file(search, function->source.file) &&
            admit(search, match_name(function->raw_name, function->name, search->name), false))
            *ARRAY_APPEND(*entries, search->count) =
                (CodeEntry){holder->address + call->entry, holder, function};
    }
}

size_t symbols_find_entries(Symbols *symbols, const char *name, CodeEntry **entries) {
    Search search;
    start_search(&search, name);
    *entries = NULL;
    for (const Symbol *symbol = symbols->list; symbol < symbols->list + symbols->count; symbol++)
        if (symbol->kind != SYMBOL_DATA && admit_symbol(&search, symbols, symbol))
            *ARRAY_APPEND(*entries, search.count) = (CodeEntry){symbol->address, symbol, NULL};
    if (!symbols_may_inline(symbols, search.identifier))
        return search.count;
    for (size_t i = 0; i < symbols->cover_count; i++) {
        const Symbol *holder = &symbols->list[symbols->covers[i].value];
        find_copies(&search, holder, symbols_inlines(symbols, holder), entries);
    }
    return search.count;
}
