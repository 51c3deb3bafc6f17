#include "emu/probe/sound/ledger.h"

#include "emu/probe/owners.h"

enum { WATCH_FRAMES = 600, EXPIRY_INTERVAL = 64, PAGE_BYTES = LEDGER_PAGE_WORDS * 4 };

static uint32_t word_address(uint32_t index) {
    return index * 4 < GBA_EWRAM_SIZE ? GBA_EWRAM + index * 4 : GBA_IWRAM + index * 4 - GBA_EWRAM_SIZE;
}

void ledger_watch(Ledger *ledger, uint32_t address) {
    uint32_t until = gba_frame(ledger->gba) + WATCH_FRAMES;
    for (uint32_t ahead = 0; ahead <= PAGE_BYTES; ahead += PAGE_BYTES) {
        uint32_t page = ledger_index(address + ahead) / LEDGER_PAGE_WORDS;
        if (!ledger->expiry[page])
            gba_watch_ram(ledger->gba, OWNER_SOUND, word_address(page * LEDGER_PAGE_WORDS), PAGE_BYTES, true);
        ledger->expiry[page] = until;
    }
}

void ledger_post_sentinel(Ledger *ledger, uint32_t address) {
    uint32_t index = ledger_index(address);
    if (ledger->words[index].sentinel)
        return;
    ledger->words[index].sentinel = true;
    gba_watch_ram(ledger->gba, OWNER_SOUND, word_address(index), 4, true);
}

static void drop_page(Ledger *ledger, uint32_t page) {
    ledger->expiry[page] = 0;
    for (uint32_t index = page * LEDGER_PAGE_WORDS; index < (page + 1) * LEDGER_PAGE_WORDS; index++) {
        RamWord *word = &ledger->words[index];
        *word = (RamWord){.sentinel = word->sentinel};
        gba_watch_ram(ledger->gba, OWNER_SOUND, word_address(index), 4, word->sentinel);
    }
}

void ledger_expire(Ledger *ledger, uint32_t frame) {
    if (frame % EXPIRY_INTERVAL)
        return;
    for (uint32_t page = 0; page < LEDGER_PAGES; page++)
        if (ledger->expiry[page] && ledger->expiry[page] < frame)
            drop_page(ledger, page);
}

void ledger_forget(Ledger *ledger, unsigned fifo) {
    for (uint32_t page = 0; page < LEDGER_PAGES; page++) {
        for (unsigned i = 0; ledger->expiry[page] && i < LEDGER_PAGE_WORDS; i++) {
            RamWord *word = &ledger->words[page * LEDGER_PAGE_WORDS + i];
            word->fetched &= ~(1u << fifo);
            word->trust[fifo] = word->replays[fifo] = 0;
        }
    }
}

void ledger_finish(Ledger *ledger) {
    gba_watch_ram(ledger->gba, OWNER_SOUND, GBA_EWRAM, GBA_EWRAM_SIZE, false);
    gba_watch_ram(ledger->gba, OWNER_SOUND, GBA_IWRAM, GBA_IWRAM_SIZE, false);
}
