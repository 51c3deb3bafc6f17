// The C header beside a bank. Its macros turn a misspelt name into a compiler error.
#include "base/memory.h"
#include "base/text.h"
#include "engine/bank.h"
#include "engine/pack/pack.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static const char first_line[] = "// Written by `gbascope pack`, which will replace it.";

typedef struct Macro {
    char *word; // its name without the header's prefix
    const char *kind;
    const char *name;
    const PackMailbox *mailbox; // null if its value is the name
    bool ambiguous;             // another name gives the same word
} Macro;

typedef struct Macros {
    Macro *items;
    size_t count;
} Macros;

// The character that begins with a byte outside ASCII. `at` moves to its last byte.
static unsigned take_character(const uint8_t **at) {
    unsigned character = **at & (**at >= 0xF0 ? 0x07 : **at >= 0xE0 ? 0x0F : 0x1F);
    while (((*at)[1] & 0xC0) == 0x80)
        character = character << 6 | (*++*at & 0x3F);
    return character;
}

// FootstepGrass and "footstep grass" both become FOOTSTEP_GRASS. A character outside ASCII is spelled by its
// code point, which every compiler accepts: "Café" becomes CAFu00E9.
static char *identifier_of(const char *name) {
    TextBuilder builder;
    FILE *stream = text_begin(&builder);
    for (const uint8_t *at = (const uint8_t *)name; *at; at++) {
        if (at > (const uint8_t *)name && isupper(*at) && islower(at[-1]))
            fputc('_', stream);
        if (*at < 0x80)
            fputc(isalnum(*at) ? toupper(*at) : '_', stream);
        else
            fprintf(stream, "u%04X", take_character(&at));
    }
    return text_end(&builder);
}

static void add_macro(Macros *macros, const char *kind, const char *name, const PackMailbox *mailbox) {
    char *word = identifier_of(name);
    *ARRAY_APPEND(macros->items, macros->count) =
        (Macro){text_format("%s_%s", kind, word), kind, name, mailbox, false};
    free(word);
}

static int compare_words(const void *left, const void *right) {
    return strcmp((*(Macro *const *)left)->word, (*(Macro *const *)right)->word);
}

static void find_ambiguous(Macros *macros) {
    Macro **sorted = memory_allocate(macros->count + 1, sizeof(Macro *));
    for (size_t i = 0; i < macros->count; i++)
        sorted[i] = &macros->items[i];
    array_sort(sorted, macros->count, sizeof(Macro *), compare_words);
    for (size_t i = 1; i < macros->count; i++)
        if (compare_words(&sorted[i - 1], &sorted[i]) == 0)
            sorted[i - 1]->ambiguous = sorted[i]->ambiguous = true;
    free(sorted);
}

static Macros macros_of(const Pack *pack) {
    static const char *const kinds[BANK_KINDS] = {
        [BANK_SAMPLE] = "SAMPLE", [BANK_SONG] = "SONG", [BANK_EVENT] = "EVENT", [BANK_STATE] = "STATE",
        [BANK_CUE] = "CUE",       [BANK_TAG] = "TAG",   [BANK_BUS] = "BUS"};
    const Bank *bank = bank_directory(pack->bank.data);
    Macros macros = {0};
    for (BankKind kind = 0; kind < BANK_KINDS; kind++)
        for (const BankEntry *entry = bank_next(bank, kind, NULL); entry;
             entry = bank_next(bank, kind, entry))
            add_macro(&macros, kinds[kind], snd_follow(&entry->name), NULL);
    for (const PackMailbox *mailbox = pack->mailboxes; mailbox < pack->mailboxes + pack->mailbox_count;
         mailbox++)
        add_macro(&macros, mailbox->local ? "LOCAL" : "GLOBAL", mailbox->name, mailbox);
    find_ambiguous(&macros);
    return macros;
}

static unsigned long checksum(const void *data, size_t size) {
    return crc32(0, data, (uInt)size);
}

static void print_literal(FILE *stream, const char *text) {
    fputc('"', stream);
    for (const uint8_t *at = (const uint8_t *)text; *at; at++)
        fprintf(stream, *at >= ' ' && *at < 0x7F && !strchr("\"\\?", *at) ? "%c" : "\\%03o", *at);
    fputs("\"\n", stream);
}

// A macro must never come to mean another sound because a name was added or removed. So names that would
// share a macro each get their own checksum after it, and code that used the plain macro stops compiling.
static void print_macro(FILE *stream, const char *prefix, const Macro *macro) {
    fprintf(stream, "#define %s_%s", prefix, macro->word);
    if (macro->ambiguous)
        fprintf(stream, "_x%08lX", checksum(macro->name, strlen(macro->name)));
    fputc(' ', stream);
    if (macro->mailbox)
        fprintf(stream, "%u\n", macro->mailbox->number);
    else
        print_literal(stream, macro->name);
}

static char *prefix_of(const char *bank_path) {
    char *stem = path_with_extension(path_name(bank_path), ""), *word = identifier_of(stem);
    char *prefix = text_format("%s%s", isalpha((uint8_t)word[0]) ? "" : "BANK_", word);
    free(stem);
    free(word);
    return prefix;
}

void pack_print_header(const Pack *pack, const char *bank_path, FILE *stream) {
    char *prefix = prefix_of(bank_path);
    fprintf(stream, "%s\n#pragma once\n\n", first_line);
    fprintf(stream, "#define %s_BANK_SIZE %zu\n", prefix, pack->bank.size);
    // The header changes whenever the bank does, so that any build compiles its includers again.
    fprintf(stream, "#define %s_BANK_CRC 0x%08lX\n", prefix, checksum(pack->bank.data, pack->bank.size));
    fprintf(stream, "#define %s_BANK_RATE SND_RATE_%u\n", prefix, snd_hertz(pack->rate));
    Macros macros = macros_of(pack);
    for (size_t i = 0; i < macros.count; i++) {
        if (!i || macros.items[i].kind != macros.items[i - 1].kind)
            fputc('\n', stream);
        print_macro(stream, prefix, &macros.items[i]);
        free(macros.items[i].word);
    }
    free(macros.items);
    free(prefix);
}
