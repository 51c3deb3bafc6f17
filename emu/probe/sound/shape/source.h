// Whom to blame for the shape of a FIFO's samples.
#pragma once

#include "emu/probe/sound/stream.h"

// Blames the code that mixed the sample at `place` or, if that is not known, that started the sound.
static inline void blame_source(const Stream *stream, uint64_t place, Blame *blame) {
    const Pass *pass = &stream->pass;
    const RamWord *word =
        place < pass->place ? NULL : ledger_word(stream->ledger, pass->start + (place - pass->place));
    *blame = stream->control.starter;
    if (stream_trusts(stream, word))
        blame_absent(stream->reporter, blame, word->writer);
}
