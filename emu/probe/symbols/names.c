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

static char *readable_name(const char *raw_name) {
    char name[SYMBOL_NAME_MAX + 1];
    snprintf(name, sizeof name, "%.*s", SYMBOL_NAME_MAX, raw_name);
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

// A '<' that opens the name, as in Rust's "<T as Trait>::method", opens no arguments.
static void strip_template_arguments(const char *name, char *out) {
    unsigned depth = 0;
    size_t length = 0;
    for (const char *at = name; *at && length < SYMBOL_NAME_MAX; at++) {
        if (*at == '<' && at > name) {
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
    strip_template_arguments(name, plain);
    NameMatch with = match_text(name, wanted), without = match_text(plain, wanted);
    return with > without ? with : without;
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

size_t symbols_find(Symbols *symbols, const char *name, const Symbol **found, size_t capacity) {
    char part[SYMBOL_NAME_MAX + 1];
    longest_identifier(name, part);
    NameMatch best = MATCH_LAST_PARTS;
    size_t count = 0;
    // The program's names hide the BIOS's, which come first in the list.
    bool only_bios = true;
    for (const Symbol *symbol = symbols->list; symbol < symbols->list + symbols->count; symbol++) {
        if (!strstr(symbol->raw_name, part))
            continue;
        NameMatch match = match_name(symbol->raw_name, symbol_name(symbols, symbol), name);
        if (match < best)
            continue;
        bool bios = symbol->address < GBA_BIOS_SIZE;
        if (match > best || (only_bios && !bios))
            count = 0;
        best = match;
        only_bios &= bios;
        if (count < capacity)
            found[count++] = symbol;
    }
    return count;
}
