// What the page has about a finding beyond its fields in the JSON report, above all its evidence.
#pragma once

#include "frontend/report/html/store.h"

#include "emu/probe/findings.h"

// Adds "family" and "symptom" to each object of `list`, and "pictures" or "clip" to those that have one.
void proof_add(json_t *list, Store *store, const Findings *findings);
