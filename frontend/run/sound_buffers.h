// The sound buffers that a user declares, for sound whose end the probes cannot infer.
#pragma once

#include "base/error.h"
#include "base/text.h"
#include "emu/probe/findings.h"
#include "emu/probe/symbols.h"

// Each text is a variable's name, or a name or an address followed by a colon and a size in bytes. `rom` is
// the file to name in an error.
bool sound_buffers_parse(SoundBuffers *buffers, const TextList *texts, Symbols *symbols, const char *rom,
                         Error *error);
