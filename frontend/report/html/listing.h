// The source lines and instructions of one function, with the code that is inlined into it.
#pragma once

#include "frontend/load/source.h"
#include "frontend/report/html/store.h"

#include "emu/probe/disassembly.h"
#include "emu/probe/profile.h"

typedef struct Lister {
    const Profile *traced;
    Store *store;
    Symbols *symbols;
    Sources *sources; // null if the page is to have no source text
    Disassembler *disassembler;
} Lister;

// Marks the `count` functions, inlined ones apart, whose listings have the most cycles. The caller frees the
// marks.
bool *listing_choose_largest(const Profile *traced, size_t count);
// page/report.d.ts describes it as Listing. JSON's null if the function did not run in the traced frames.
json_t *listing_json(const Lister *lister, uint32_t function);
