// Says where moving code to IWRAM, or setting WAITCNT, would pay.
#include "base/memory.h"
#include "emu/probe/profile/state.h"

#include <stdio.h>

enum {
    WORTH_A_HINT = GBA_FRAME_CYCLES / 100,
    WAITCNT_FIRST_ACCESS_SHIFT = 2,
    WAITCNT_FAST_SECOND_ACCESS = 1 << 4,
    WAITCNT_PREFETCH = 1 << 14,
    USUAL_FIRST_ACCESS_WAITS = 3,
};

RomWaits rom_waits(uint16_t waitcnt) {
    static const unsigned first_access_waits[] = {4, 3, 2, 8};
    return (RomWaits){first_access_waits[waitcnt >> WAITCNT_FIRST_ACCESS_SHIFT & 3],
                      waitcnt & WAITCNT_FAST_SECOND_ACCESS ? 1 : 2, waitcnt & WAITCNT_PREFETCH};
}

static bool in_cartridge(const Function *function) {
    return function->address >= GBA_ROM && function->address < GBA_SAVE;
}

// A frame, on average.
static double waits_of(const Profiler *profiler, FunctionId id) {
    const Profile *profile = profiler->profile;
    return MAX(tally_useful_fetch_waits(&profiler->tallies[id]), 0) / (profile->frames - profile->skip);
}

// Keeps the list in order. Null if the hint is too small for it.
static Hint *insert_hint(Profile *profile, uint32_t cycles) {
    if (cycles < WORTH_A_HINT ||
        (profile->hint_count == HINTS_MAX && cycles <= profile->hints[HINTS_MAX - 1].cycles))
        return NULL;
    size_t index = profile->hint_count < HINTS_MAX ? profile->hint_count++ : HINTS_MAX - 1;
    for (; index && profile->hints[index - 1].cycles < cycles; index--)
        profile->hints[index] = profile->hints[index - 1];
    profile->hints[index] = (Hint){.cycles = cycles};
    return &profile->hints[index];
}

static void hint_at_waitcnt(const Profiler *profiler, uint16_t waitcnt) {
    Profile *profile = profiler->profile;
    RomWaits set = rom_waits(waitcnt);
    if (set.first <= USUAL_FIRST_ACCESS_WAITS && set.second == 1 && set.prefetch)
        return;
    double waits = 0;
    for (size_t id = 0; id < profiler->tally_count; id++)
        waits += in_cartridge(&profiler->stack->functions->list[id]) ? waits_of(profiler, id) : 0;
    Hint *hint = insert_hint(profile, waits);
    if (hint)
        snprintf(hint->message, sizeof hint->message,
                 "Code in ROM spends %.1f%% of a frame in wait states with WAITCNT at 0x%04X (%u/%u waits, "
                 "prefetch %s); 0x4317 (3/1, prefetch on) would cut that.",
                 waits * 100 / GBA_FRAME_CYCLES, waitcnt, set.first, set.second, set.prefetch ? "on" : "off");
}

static void hint_at_iwram(const Profiler *profiler, FunctionId id, uint32_t index) {
    Profile *profile = profiler->profile;
    const Function *function = &profiler->stack->functions->list[id];
    double waits = waits_of(profiler, id);
    Hint *hint = runs_with_waits(function->address) ? insert_hint(profile, waits) : NULL;
    if (!hint)
        return;
    for (size_t i = 0; i < profile->iwram.count; i++)
        hint->planned |= profile->iwram.moves[i].function == index;
    char size[32] = "it";
    if (function->size)
        snprintf(size, sizeof size, "its %u bytes", function->size);
    snprintf(hint->message, sizeof hint->message,
             "%.200s runs from %s; moving %s to IWRAM would save up to %.1f%% of a frame in wait states.",
             function->name, in_cartridge(function) ? "ROM" : "EWRAM", size, waits * 100 / GBA_FRAME_CYCLES);
}

void profiler_add_hints(const Profiler *profiler, const uint32_t *index_of, uint16_t waitcnt) {
    if (profiler->profile->frames == profiler->profile->skip)
        return;
    hint_at_waitcnt(profiler, waitcnt);
    for (size_t id = 0; id < profiler->tally_count; id++)
        hint_at_iwram(profiler, id, index_of[id]);
}
