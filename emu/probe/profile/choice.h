// Which functions a name or address from the user stands for, and which belong to a known engine's mixer.
#pragma once

#include "emu/probe/functions.h"

typedef struct Choice {
    char *name;
    CodeEntry *entries;
    size_t entry_count;
    bool is_address;
    uint32_t address;
} Choice;

Choice choice_of(Symbols *symbols, const char *name);
void choice_free(Choice *choice);
// Whether it could ever match a function.
bool choice_is_known(const Choice *choice);
bool choice_matches(const Choice *choice, const Function *function);

bool is_known_mixer(const Function *function);
