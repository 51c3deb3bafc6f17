// audio_stale: DMA fetched a word of the mixer's buffer twice with no store in between, or the mixer wrote
// across the word that DMA had reached. A word becomes the mixer's, or trusted, by being rewritten between
// fetches a few times. A static loop never does.
#pragma once

#include "emu/probe/sound/stream.h"

enum { STALE_WAITING = 16 };

// Consecutive words that were fetched again.
typedef struct StaleRun {
    uint32_t address, bytes;
    uint64_t place, time;
    bool proven; // its words are known to be the mixer's
    FunctionId writer;
    Cause cause;
} StaleRun;

typedef struct Stale {
    StaleRun run;
    StaleRun waiting[STALE_WAITING]; // for the samples after them, and for their words to earn trust
    uint32_t waiting_count;
    uint64_t torn_at;  // the end of the last proven run
    uint64_t mixed_at; // when DMA last fetched a word that the mixer keeps rewriting
} Stale;

// DMA fetches the word at the end of the open pass, which is not on the tape yet.
void stale_fetch(Stale *stale, Stream *stream, RamWord *word, uint64_t time);
// A store is about to begin a new batch at the word that DMA fetches next.
void stale_store_at_cursor(Stale *stale, Stream *stream, const RamWord *word, const GbaAccess *access);
void stale_end_pass(Stale *stale, Stream *stream);
// Judges the runs that can be judged by now, or all of them if `time` is GBA_NEVER.
void stale_judge(Stale *stale, Stream *stream, uint64_t time);
