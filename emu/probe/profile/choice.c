#include "emu/probe/profile/choice.h"

#include "base/memory.h"
#include "base/text.h"
#include "bios/bios.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { CHOSEN_SYMBOLS_MAX = 4096 };

static const char BIOS_PREFIX[] = "BIOS ";

static const char *const KNOWN_MIXERS[] = {
    "snd_mix*",      // our own engine
    "AAS_MixAudio*", // Apex Audio System
    "mmMixerMix",    // Maxmod
    "mixReal",         "mixLeft*",
    "mixRight*",       "mixCenter*",
    "mixStereo*",      "mix16to8",                // Krawall
    "pimp_mixer_mix*", "pimp_mixer_clip_samples", // Pimpmobile
    "agb_rs__mixer_*",                            // agb
    "SoundMainRAM",                               // m4a
    "SndMix",                                     // Deku's tutorial
};

bool is_known_mixer(const Function *function) {
    for (size_t i = 0;
         (function->symbol || function->inlined) && i < sizeof KNOWN_MIXERS / sizeof *KNOWN_MIXERS; i++)
        if (text_fits(KNOWN_MIXERS[i], function->name, strlen(function->name)))
            return true;
    return false;
}

static bool read_address(const char *text, uint32_t *address) {
    if (strncasecmp(text, "0x", 2) != 0 || !isxdigit((unsigned char)text[2]))
        return false;
    char *end;
    unsigned long long value = strtoull(text, &end, 16);
    *address = value & ~1u;
    return !*end && value <= UINT32_MAX;
}

// Data in RAM may be a buffer that code is copied to.
static void add_buffers(Choice *choice, Symbols *symbols) {
    const Symbol **found = memory_allocate(CHOSEN_SYMBOLS_MAX, sizeof(const Symbol *));
    size_t count = symbols_find(symbols, choice->name, found, CHOSEN_SYMBOLS_MAX);
    for (size_t i = 0; i < count; i++)
        if (found[i]->kind == SYMBOL_DATA && found[i]->address >= GBA_EWRAM && found[i]->address < GBA_IO)
            *ARRAY_APPEND(choice->entries, choice->entry_count) =
                (CodeEntry){found[i]->address, found[i], NULL};
    free(found);
}

Choice choice_of(Symbols *symbols, const char *name) {
    Choice choice = {.name = text_copy(name)};
    choice.is_address = read_address(name, &choice.address);
    if (choice.is_address)
        return choice;
    CodeEntry *found;
    size_t count = symbols_find_entries(symbols, name, &found);
    for (size_t i = 0; i < count; i++)
        if (found[i].address >= GBA_EWRAM)
            *ARRAY_APPEND(choice.entries, choice.entry_count) = found[i];
    free(found);
    add_buffers(&choice, symbols);
    return choice;
}

void choice_free(Choice *choice) {
    free(choice->name);
    free(choice->entries);
}

// "BIOS Div", or just "Div" if the program has nothing of that name.
static bool names_bios_call(const Choice *choice, unsigned number) {
    bool prefixed = !strncmp(choice->name, BIOS_PREFIX, strlen(BIOS_PREFIX));
    const char *name = choice->name + (prefixed ? strlen(BIOS_PREFIX) : 0);
    return !choice->entry_count && strcmp(name, "unknown") != 0 && !strcmp(name, bios_call(number)->name);
}

bool choice_is_known(const Choice *choice) {
    for (unsigned number = 0; number < SWI_NUMBERS; number++)
        if (names_bios_call(choice, number))
            return true;
    return choice->is_address || choice->entry_count || !strcmp(choice->name, FUNCTION_IRQ_NAME);
}

static bool has_entry(const Function *function, const CodeEntry *entry) {
    if (function->inlined || entry->inlined)
        return function->inlined == entry->inlined;
    const Symbol *own = function->symbol, *symbol = entry->holder;
    if (own && own->address == symbol->address && own->section == symbol->section)
        return true;
    return symbol->kind == SYMBOL_DATA && function->address - symbol->address < symbol->size;
}

bool choice_matches(const Choice *choice, const Function *function) {
    if (choice->is_address)
        return !function->inlined &&
               (choice->address == function->address || choice->address - function->address < function->size);
    if (function->bios_call >= 0)
        return names_bios_call(choice, function->bios_call);
    for (size_t i = 0; i < choice->entry_count; i++)
        if (has_entry(function, &choice->entries[i]))
            return true;
    return !function->symbol && !function->inlined && !strcmp(function->name, choice->name);
}
