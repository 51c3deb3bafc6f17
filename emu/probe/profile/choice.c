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
    for (size_t i = 0; function->symbol && i < sizeof KNOWN_MIXERS / sizeof *KNOWN_MIXERS; i++)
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
static bool may_run(const Symbol *symbol) {
    return symbol->address >= GBA_EWRAM && (symbol->kind != SYMBOL_DATA || symbol->address < GBA_IO);
}

Choice choice_of(Symbols *symbols, const char *name) {
    Choice choice = {.name = text_copy(name)};
    choice.is_address = read_address(name, &choice.address);
    if (choice.is_address)
        return choice;
    choice.symbols = memory_allocate(CHOSEN_SYMBOLS_MAX, sizeof(const Symbol *));
    size_t found = symbols_find(symbols, name, choice.symbols, CHOSEN_SYMBOLS_MAX);
    for (size_t i = 0; i < found; i++)
        if (may_run(choice.symbols[i]))
            choice.symbols[choice.symbol_count++] = choice.symbols[i];
    return choice;
}

void choice_free(Choice *choice) {
    free(choice->name);
    free(choice->symbols);
}

// "BIOS Div", or just "Div" if the program has nothing of that name.
static bool names_bios_call(const Choice *choice, unsigned number) {
    bool prefixed = !strncmp(choice->name, BIOS_PREFIX, strlen(BIOS_PREFIX));
    const char *name = choice->name + (prefixed ? strlen(BIOS_PREFIX) : 0);
    return !choice->symbol_count && strcmp(name, "unknown") != 0 && !strcmp(name, bios_call(number)->name);
}

bool choice_is_known(const Choice *choice) {
    for (unsigned number = 0; number < SWI_NUMBERS; number++)
        if (names_bios_call(choice, number))
            return true;
    return choice->is_address || choice->symbol_count || !strcmp(choice->name, FUNCTION_IRQ_NAME);
}

static bool runs_symbol(const Function *function, const Symbol *symbol) {
    const Symbol *own = function->symbol;
    if (own && own->address == symbol->address && own->section == symbol->section)
        return true;
    return symbol->kind == SYMBOL_DATA && function->address - symbol->address < symbol->size;
}

bool choice_matches(const Choice *choice, const Function *function) {
    if (choice->is_address)
        return choice->address == function->address || choice->address - function->address < function->size;
    if (function->bios_call >= 0)
        return names_bios_call(choice, function->bios_call);
    for (size_t i = 0; i < choice->symbol_count; i++)
        if (runs_symbol(function, choice->symbols[i]))
            return true;
    return !function->symbol && !strcmp(function->name, choice->name);
}
