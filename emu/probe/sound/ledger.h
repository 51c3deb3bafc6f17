// The history of each word of RAM that sound DMA has fetched lately: who stored it, when, and whether each
// FIFO has had it since. Only those words, and a few after them, are watched.
#pragma once

#include "emu/probe/findings.h"
#include "emu/probe/functions.h"

enum {
    LEDGER_WORDS = (GBA_EWRAM_SIZE + GBA_IWRAM_SIZE) / 4,
    LEDGER_PAGE_WORDS = 16,
    LEDGER_PAGES = LEDGER_WORDS / LEDGER_PAGE_WORDS,
    // Stores to a word that are closer than this belong to one run of the mixer.
    LEDGER_BATCH_CYCLES = GBA_FRAME_CYCLES / 8,
    // A word with this much trust is one that a mixer keeps rewriting for the FIFO.
    TRUST_ESTABLISHED = 4,
    TRUST_MAX = 8,
};

typedef struct RamWord {
    uint64_t stored;                 // 0 if no store has been seen
    FunctionId writer, first_writer; // of its last batch of stores, which a later pass may touch up
    uint8_t batches;                 // a count that wraps
    uint8_t fresh : 2;               // for each FIFO: stored since it was last fetched
    uint8_t fetched : 2;             // for each FIFO
    uint8_t sentinel : 1;            // watched for the search for the mixer
    uint8_t trust[SOUND_FIFOS];
    uint8_t replays[SOUND_FIFOS]; // fetches since the last that was fresh
} RamWord;

typedef struct Ledger {
    Gba *gba;
    uint32_t expiry[LEDGER_PAGES]; // the frame until which a page is watched; 0 if it is not
    RamWord words[LEDGER_WORDS];
} Ledger;

static inline bool ledger_covers(uint32_t address) {
    return address - GBA_EWRAM < GBA_IO - GBA_EWRAM;
}

static inline uint32_t ledger_index(uint32_t address) {
    return (address < GBA_IWRAM ? address % GBA_EWRAM_SIZE : GBA_EWRAM_SIZE + address % GBA_IWRAM_SIZE) / 4;
}

// Null outside RAM.
static inline RamWord *ledger_word(Ledger *ledger, uint32_t address) {
    return ledger_covers(address) ? &ledger->words[ledger_index(address)] : NULL;
}

static inline bool ledger_begins_batch(const RamWord *word, uint64_t time) {
    return time - word->stored > LEDGER_BATCH_CYCLES || (!word->fresh && word->fetched);
}

static inline void ledger_note_store(RamWord *word, FunctionId writer, uint64_t time) {
    word->stored = time;
    word->writer = writer;
    word->fresh = (1 << SOUND_FIFOS) - 1;
}

// Watches the page of `address`, which is in RAM, and the next page, for some seconds.
void ledger_watch(Ledger *ledger, uint32_t address);
// Watches one word for good.
void ledger_post_sentinel(Ledger *ledger, uint32_t address);
void ledger_expire(Ledger *ledger, uint32_t frame);
// Forgets what a FIFO has fetched.
void ledger_forget(Ledger *ledger, unsigned fifo);
void ledger_finish(Ledger *ledger);
