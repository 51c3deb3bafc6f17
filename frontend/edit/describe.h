// What the editor's page is told, as JSON. page/editor.d.ts has the types.
#pragma once

#include "engine/cue/layout.h"
#include "frontend/edit/workspace.h"

// What a sheet may hold, from the packer's tables.
json_t *describe_schema(void);
// Changes whenever the state does.
json_t *describe_version(const Workspace *workspace);
json_t *describe_state(const Workspace *workspace);
// The waveform, beats and markers of one of a cue's media, counted from 0. Null if there is no such medium.
json_t *describe_timeline(const Pack *pack, const char *cue, size_t index);

// Null if the entry is no cue, or has no such medium.
const CueMedium *describe_find_medium(const BankEntry *entry, size_t index);
