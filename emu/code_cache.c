#include "cpu/wait_loop.h"
#include "emu/console.h"
#include "emu/times.h"

#include <stdlib.h>

// Past this the cache starts again, so that a ROM that runs through all of its 32 MB stays small.
enum { MOST_BYTES = 40 << 20 };
enum { EEPROM_REGION = 0x0D000000 };

static size_t array_length(const CodePage *page, unsigned variant) {
    return (page->usable + CODE_PAGE_MARGIN) / (variant & CODE_THUMB ? 2 : 4);
}

static size_t array_bytes(const CodePage *page, unsigned variant) {
    return sizeof(CodeArray) + array_length(page, variant) * sizeof(CodeOp);
}

static void cover(CodeCache *cache, uint32_t start, const uint8_t *code, uint32_t first, size_t size) {
    for (size_t done = 0; done + CODE_PAGE_MARGIN < size; done += CODE_PAGE_SIZE) {
        CodePage *page = &cache->pages[(start + done) / CODE_PAGE_SIZE];
        page->code = code + done;
        page->usable = earlier(size - done, CODE_PAGE_SIZE) - CODE_PAGE_MARGIN;
        page->first = done ? 0 : earlier(first, page->usable);
    }
}

// Mirrors of RAM are left to the stepper. So are the reset vector, where a jump is a crash, and the
// ends of the ROM, where other devices may answer.
bool code_cache_init(Gba *gba) {
    CodeCache *cache = &gba->code;
    cache->pages = calloc(CODE_PAGES, sizeof *cache->pages);
    if (!cache->pages)
        return false;
    cover(cache, 0, gba->config.bios, CPU_VECTOR_UNDEFINED, GBA_BIOS_SIZE);
    cover(cache, GBA_EWRAM, gba->ram + BUS_EWRAM_OFFSET, 0, GBA_EWRAM_SIZE);
    cover(cache, GBA_IWRAM, gba->ram, 0, GBA_IWRAM_SIZE);
    size_t rom_size = gba->rom_span ? gba->rom_span + BUS_ROM_HEADER : 0;
    for (uint32_t mirror = GBA_ROM; mirror < GBA_SAVE; mirror += GBA_ROM_MAX)
        cover(cache, mirror, gba->config.rom, BUS_ROM_HEADER, earlier(rom_size, EEPROM_REGION - mirror));
    return true;
}

static void drop_page(CodeCache *cache, CodePage *page) {
    for (unsigned variant = 0; variant < CODE_VARIANTS; variant++) {
        if (!page->arrays[variant])
            continue;
        free(page->arrays[variant]);
        cache->allocated -= array_bytes(page, variant);
        page->arrays[variant] = NULL;
    }
}

static void drop_pages(CodeCache *cache) {
    for (unsigned i = 0; cache->allocated && i < CODE_PAGES; i++)
        drop_page(cache, &cache->pages[i]);
}

void code_cache_free(CodeCache *cache) {
    drop_pages(cache);
    free(cache->pages);
    free(cache->breakpoints);
}

void code_cache_flush(Gba *gba) {
    drop_pages(&gba->code);
    code_cache_forget_ram(gba);
}

void code_cache_forget_ram(Gba *gba) {
    memset(gba->spin_memos, 0, sizeof gba->spin_memos);
    for (uint32_t address = GBA_EWRAM; address < GBA_EWRAM + GBA_EWRAM_SIZE; address += CODE_PAGE_SIZE)
        drop_page(&gba->code, &gba->code.pages[address / CODE_PAGE_SIZE]);
    drop_page(&gba->code, &gba->code.pages[GBA_IWRAM / CODE_PAGE_SIZE]);
    for (size_t i = 0; i < sizeof gba->marks; i++)
        gba->marks[i] &= ~MARK_CODE;
}

// A block this large comes fresh from the system, so only the parts in use are ever touched.
CodeArray *code_cache_make_array(Gba *gba, uint32_t address, unsigned variant) {
    CodeCache *cache = &gba->code;
    CodePage *page = &cache->pages[address / CODE_PAGE_SIZE];
    if (cache->allocated > MOST_BYTES)
        code_cache_flush(gba);
    CodeArray *array = calloc(1, array_bytes(page, variant));
    if (!array)
        return NULL;
    cache->allocated += array_bytes(page, variant);
    unsigned size = variant & CODE_THUMB ? 2 : 4;
    array->window = (CodeWindow){.code = page->code + page->first,
                                 .start = address - address % CODE_PAGE_SIZE + page->first,
                                 .size = page->breakpoints ? 0 : page->usable - page->first,
                                 .opcode_size = size,
                                 .misalignment = size - 1,
                                 .state = variant & CODE_THUMB ? CPU_THUMB : 0,
                                 .op_scale = sizeof(CodeOp) / size,
                                 .ops = array->ops + page->first / size};
    return page->arrays[variant] = array;
}

void code_cache_mark(Gba *gba, uint32_t address, uint32_t size) {
    if (!bus_is_ram(address))
        return;
    for (uint32_t word = address & ~3U; word < address + size; word += 4)
        gba->marks[bus_ram_offset(word) / 4] |= MARK_CODE;
}

static void forget(const CodePage *page, CodeOp *op) {
    if (op->handler && page->decoder)
        op->handler = page->decoder;
}

// An operation relies on the two opcodes after its own, and a branch, with the test that may run on
// into it, on the loop before it.
void code_cache_invalidate(Gba *gba, uint32_t address) {
    const CodePage *page = &gba->code.pages[address / CODE_PAGE_SIZE];
    gba->marks[bus_ram_offset(address) / 4] &= ~MARK_CODE;
    memset(gba->spin_memos, 0, sizeof gba->spin_memos);
    for (unsigned thumb = 0; thumb < 2; thumb++) {
        if (!page->arrays[thumb])
            continue;
        CodeOp *ops = page->arrays[thumb]->ops;
        int per_word = 1 + thumb, first = address % CODE_PAGE_SIZE / 4 * per_word;
        int end = earlier(first + per_word + CPU_WAIT_LOOP_MAX_OPS, array_length(page, thumb));
        for (int i = first < 2 ? 0 : first - 2; i < end; i++) {
            const CpuOp *op = &ops[i].decoded;
            if (i < first + per_word) {
                forget(page, &ops[i]);
            } else if (op->kind == CPU_KIND_BRANCH && i + op->distance < first + per_word) {
                forget(page, &ops[i - 1]);
                forget(page, &ops[i]);
            }
        }
    }
}

static uint64_t breakpoint_at(const void *breakpoints, size_t index) {
    return ((const uint32_t *)breakpoints)[index];
}

// The place of the first breakpoint at or after an address.
static size_t breakpoint_place(const CodeCache *cache, uint32_t address) {
    return address ? count_until(cache->breakpoints, cache->breakpoint_count, breakpoint_at, address - 1) : 0;
}

bool code_cache_has_breakpoint(const CodeCache *cache, uint32_t address) {
    size_t place = breakpoint_place(cache, address);
    return place < cache->breakpoint_count && cache->breakpoints[place] == address;
}

bool gba_set_breakpoint(Gba *gba, uint32_t address, bool on) {
    CodeCache *cache = &gba->code;
    address &= ~1U;
    if (code_cache_has_breakpoint(cache, address) == on)
        return true;
    uint32_t *list = realloc(cache->breakpoints, (cache->breakpoint_count + 1) * sizeof *list);
    if (!list)
        return false;
    cache->breakpoints = list;
    size_t place = breakpoint_place(cache, address);
    memmove(list + place + on, list + place + !on, (cache->breakpoint_count - place - !on) * sizeof *list);
    if (on)
        list[place] = address;
    cache->breakpoint_count += on ? 1 : -1;
    if (address < GBA_SAVE) {
        CodePage *page = &cache->pages[address / CODE_PAGE_SIZE];
        page->breakpoints += on ? 1 : -1;
        drop_page(cache, page);
    }
    return true;
}
