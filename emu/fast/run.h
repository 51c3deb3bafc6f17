// What the fast loop's parts share. loop.h is compiled once for each way in which fetches are timed.
#pragma once

#include "emu/console.h"
#include "emu/io.h"

#define FAST_ZERO_WAIT 0 // IWRAM and the BIOS
#define FAST_WAITED 1    // EWRAM, and ROM with prefetch off
#define FAST_PREFETCHED 2

// A CpuOp's flags for the loop's own use.
enum { FAST_OP_REPORTED = 0x40, FAST_OP_WAITS = 0x80 };

// The operations that most often come just before a conditional branch.
#define FAST_EACH_TEST(X) X(CMP, IMMEDIATE) X(CMP, REGISTER) X(SUB, IMMEDIATE) X(TST, REGISTER)
enum { FAST_TESTS = 4 };

// The writes to the PC that are common enough for handlers of their own.
#define FAST_EACH_JUMP(LOAD, ALU) \
    LOAD(LDR, OFFSET) LOAD(LDR, LSL) ALU(MOV, 0, REGISTER) ALU(ADD, 0, LSL) ALU(SUB, 1, IMMEDIATE)
enum { FAST_JUMPS = 5 };

// clang-format off
// The lengths of list for which LDM and STM have handlers of their own.
#define FAST_EACH_LENGTH(X, kind) \
    X(1, kind) X(2, kind) X(3, kind) X(4, kind) X(5, kind) X(6, kind) X(7, kind) X(8, kind)
// clang-format on
enum { FAST_LONGEST_LIST = 8 };

// How the loop is to run an operation.
typedef enum FastRoute {
    // These three have a handler for each condition.
    FAST_BY_KIND,
    FAST_CONDITIONAL_SUM, // rd = rn + rm + value, with no branch on the host
    FAST_NEAR_BRANCH,     // within the page, with nothing to report and no hit in the prefetch buffer
    FAST_BY_STEPPER,
    FAST_GENERAL,     // by cpu_execute(), as it involves the PC or RRX
    FAST_ROM_LITERAL, // an LDR from a fixed address in plain ROM
    FAST_LATCHING,    // a data access by Thumb code in IWRAM, whose fetches share a latch with it
    FAST_LONG_CALL,   // both halves of Thumb's BL
    FAST_READING_PC,  // by its kind, once the PC is in place
    FAST_STORING_PC,  // an STM that is usual but for having the PC in its list, as APCS prologues do
    FAST_MODE_CHANGE, // an MSR to CPSR's low byte alone
    FAST_JUMP,        // and so on, for each of FAST_EACH_JUMP
    FAST_SHORT_LDM = FAST_JUMP + FAST_JUMPS, // and so on, for each of FAST_EACH_LENGTH
    FAST_SHORT_STM = FAST_SHORT_LDM + FAST_LONGEST_LIST,
    // And so on, for each of FAST_EACH_TEST followed by a near branch.
    FAST_TEST_AND_BRANCH = FAST_SHORT_STM + FAST_LONGEST_LIST,
    FAST_ROUTES = FAST_TEST_AND_BRANCH + FAST_TESTS,
} FastRoute;

// Each enters at the PC, in the state's window. False means that the stepper must go first.
bool fast_run_zero_wait(Gba *gba);
bool fast_run_waited(Gba *gba);
bool fast_run_prefetched(Gba *gba);

// Each takes over from another, whose jump has refilled the pipeline from the state's window.
void fast_land_zero_wait(Gba *gba, uint32_t target);
void fast_land_waited(Gba *gba, uint32_t target);
void fast_land_prefetched(Gba *gba, uint32_t target);

// For an address that has a window.
CPU_INLINE unsigned fast_timing(const Gba *gba, uint32_t address) {
    if (address >= GBA_ROM)
        return gba->costs.prefetching ? FAST_PREFETCHED : FAST_WAITED;
    return address >> 24 == REGION_EWRAM ? FAST_WAITED : FAST_ZERO_WAIT;
}

CPU_INLINE unsigned fast_variant(const Gba *gba, uint32_t address) {
    return (cpu_is_thumb(&gba->cpu) ? CODE_THUMB : 0) |
           (address >= GBA_ROM && gba->costs.prefetching ? CODE_PREFETCHED : 0);
}

// The window of an address's page, if it has one yet and the address is aligned for it.
CPU_INLINE const CodeWindow *fast_page_window(const Gba *gba, uint32_t address, unsigned variant) {
    const CodeArray *array = gba->code.pages[address / CODE_PAGE_SIZE].arrays[variant];
    return array && !(address & array->window.misalignment) ? &array->window : NULL;
}

CPU_INLINE bool fast_window_holds(const CodeWindow *window, uint32_t address) {
    return address - window->start < window->size;
}

// The window of an address at which the loop may start; null if it may not, or the page has none yet.
CPU_INLINE const CodeWindow *fast_find_window(const Gba *gba, uint32_t address) {
    const CodeWindow *window =
        address < GBA_SAVE ? fast_page_window(gba, address, fast_variant(gba, address)) : NULL;
    if (!window)
        return NULL;
    return likely(fast_window_holds(window, address)) || code_cache_covers(&gba->code, address) ? window
                                                                                                : NULL;
}

// Lets the loop come to an operation. `decoder` is the handler that decodes.
CPU_INLINE void fast_prepare(CodeOp *op, uint32_t address, CodeHandler decoder) {
    if (likely(op->handler))
        return;
    op->handler = decoder;
    op->address = address;
}

// Decodes an operation, all but its handler, and prepares those that it leads to without a search.
FastRoute fast_decode(Gba *gba, CodeOp *op, const uint8_t *code);

CPU_INLINE bool fast_is_code(const Gba *gba, uint32_t ram_address) {
    return gba->marks[bus_ram_offset(ram_address) / 4] & MARK_CODE;
}

// Accesses to anything but unwatched RAM and plain ROM. Each starts at `now`, which is before the deadline,
// and moves it to the access's end.

// With FAST_REFUSED in the result, the stepper must make it.
#define FAST_REFUSED IO_UNANSWERED
uint64_t fast_load_other(Gba *gba, uint32_t address, unsigned size);

// By their size. They are not for code, nor for registers that retime the CPU.
typedef void FastStore(Gba *gba, uint32_t address, uint32_t value);
FastStore fast_store_ram_1, fast_store_ram_2, fast_store_ram_4;
FastStore fast_store_io_1, fast_store_io_2, fast_store_io_4;
FastStore fast_store_video_1, fast_store_video_2, fast_store_video_4;

// An LDM from video memory: reads the words and says when the last ends, unless that is too late.
bool fast_load_block(Gba *gba, FastBlock *block, uint64_t start);
// An STM to video memory or watched RAM. Planning has no effect, and fails if it would end too late.
bool fast_plan_block(Gba *gba, FastBlock *block, uint64_t start);
void fast_store_block(Gba *gba, const FastBlock *block);

// Finds the end of a load from video memory that takes `cost` cycles if the PPU does not stall it, and
// accounts for the load. Returns false, having changed nothing, unless it is over before the deadline.
BUS_INLINE bool fast_time_video_load(Gba *gba, uint64_t start, uint32_t address, unsigned size, unsigned cost,
                                     uint64_t *end) {
    *end = bus_video_access_end(&gba->ppu, start, address, size);
    if (*end >= gba->deadline)
        return false;
    gba->totals.stalled += *end - start - cost;
    gba->spin.valid_until = 0;
    return true;
}
