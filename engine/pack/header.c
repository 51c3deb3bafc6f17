// The C header beside a bank. Its macros turn a misspelt name into a compiler error.
#include "base/memory.h"
#include "base/text.h"
#include "engine/bank.h"
#include "engine/pack/pack.h"

#include <ctype.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

static const char first_line[] = "// Written by `gbascope pack`, which will replace it.";

typedef struct Header {
    FILE *stream;
    char *prefix;
    void *macros; // for tsearch()
} Header;

// FootstepGrass and "footstep grass" both become FOOTSTEP_GRASS.
static char *identifier_of(const char *name) {
    TextBuilder builder;
    FILE *stream = text_begin(&builder);
    for (const uint8_t *at = (const uint8_t *)name; *at; at++) {
        if (at > (const uint8_t *)name && isupper(*at) && islower(at[-1]))
            fputc('_', stream);
        if (*at < 0x80 || *at >= 0xC0)
            fputc(*at < 0x80 && isalnum(*at) ? toupper(*at) : '_', stream);
    }
    return text_end(&builder);
}

static int compare_macros(const void *a, const void *b) {
    return strcmp(a, b);
}

// A name that would repeat another gets a number, which differs from entry to entry.
static void begin_macro(Header *header, const char *kind, const char *name, size_t number) {
    char *word = identifier_of(name), *macro = text_format("%s_%s_%s", header->prefix, kind, word);
    while (*(char **)memory_check(tsearch(macro, &header->macros, compare_macros)) != macro) {
        char *longer = text_format("%s_%zu", macro, number);
        free(macro);
        macro = longer;
    }
    fprintf(header->stream, "#define %s ", macro);
    free(word);
}

static void print_literal(FILE *stream, const char *text) {
    fputc('"', stream);
    for (const uint8_t *at = (const uint8_t *)text; *at; at++)
        fprintf(stream, *at >= ' ' && *at < 0x7F && !strchr("\"\\?", *at) ? "%c" : "\\%03o", *at);
    fputs("\"\n", stream);
}

static void print_names(Header *header, const Bank *bank, BankKind kind) {
    static const char *const kinds[BANK_KINDS] = {
        [BANK_SAMPLE] = "SAMPLE", [BANK_SONG] = "SONG", [BANK_EVENT] = "EVENT",
        [BANK_STATE] = "STATE",   [BANK_CUE] = "CUE",   [BANK_TAG] = "TAG"};
    size_t number = 0;
    for (const BankEntry *entry = bank_next(bank, kind, NULL); entry; entry = bank_next(bank, kind, entry)) {
        if (!number++)
            fputc('\n', header->stream);
        begin_macro(header, kinds[kind], snd_follow(&entry->name), number);
        print_literal(header->stream, snd_follow(&entry->name));
    }
}

static char *prefix_of(const char *bank_path) {
    char *stem = path_with_extension(path_name(bank_path), ""), *word = identifier_of(stem);
    char *prefix = text_format("%s%s", isalpha((uint8_t)word[0]) ? "" : "BANK_", word);
    free(stem);
    free(word);
    return prefix;
}

void pack_print_header(const Pack *pack, const char *bank_path, FILE *stream) {
    Header header = {stream, prefix_of(bank_path), NULL};
    fprintf(stream, "%s\n#pragma once\n\n", first_line);
    fprintf(stream, "#define %s_BANK_SIZE %zu\n", header.prefix, pack->bank.size);
    fprintf(stream, "#define %s_BANK_RATE SND_RATE_%u\n", header.prefix, snd_hertz(pack->rate));
    for (BankKind kind = 0; kind < BANK_KINDS; kind++)
        print_names(&header, bank_directory(pack->bank.data), kind);
    for (size_t i = 0; i < pack->mailbox_count; i++) {
        fputs(i ? "" : "\n", stream);
        begin_macro(&header, pack->mailboxes[i].local ? "LOCAL" : "GLOBAL", pack->mailboxes[i].name, i + 1);
        fprintf(stream, "%u\n", pack->mailboxes[i].number);
    }
    tdestroy(header.macros, free);
    free(header.prefix);
}
