#include "emu/probe/program/culprit.h"

#include "base/memory.h"
#include "emu/probe/io_map.h"

#include <stdio.h>

// No instruction lasts longer, unless DMA or the PPU holds it up.
enum { LONGEST_INSTRUCTION = 320 };
// Functions keep little below SP, and the stacks lie close together.
enum { STACK_REACH = 256 };

static bool is_on_stack(const Gba *gba, uint32_t address) {
    uint32_t sp = gba_register(gba, CPU_MODE_SYSTEM, REGISTER_SP);
    return sp >= GBA_IWRAM && address + STACK_REACH >= sp && address < GBA_IWRAM + GBA_IWRAM_SIZE;
}

PlaceName place_name(const Reporter *reporter, uint32_t address) {
    PlaceName name;
    Symbols *symbols = reporter->stack->functions->symbols;
    const Symbol *symbol = address >= GBA_EWRAM ? symbols_at(symbols, reporter->gba, address) : NULL;
    const IoRegister *io = address >> 24 == GBA_IO >> 24 ? io_register_at(address) : NULL;
    if (io)
        snprintf(name.text, sizeof name.text, "%s", io->name);
    else if (symbol && symbol->address == address)
        snprintf(name.text, sizeof name.text, "%.*s (0x%08X)", FINDING_NAME_SIZE,
                 symbol_name(symbols, symbol), address);
    else if (symbol)
        snprintf(name.text, sizeof name.text, "%.*s+0x%X (0x%08X)", FINDING_NAME_SIZE,
                 symbol_name(symbols, symbol), address - symbol->address, address);
    else
        snprintf(name.text, sizeof name.text,
                 is_on_stack(reporter->gba, address) ? "the stack (0x%08X)" : "0x%08X", address);
    return name;
}

void blame_below(const Reporter *reporter, Blame *blame, uint32_t depth) {
    CallPath *path = &blame->path;
    path->depth = 0;
    call_path_extend(path, reporter, depth, 0);
    uint32_t index = 0;
    while (index + 1 < path->depth && roles_get(reporter->roles, path->functions[index]) == ROLE_LIBRARY)
        index++;
    blame->master = GBA_MASTER_CPU;
    blame->function = path->functions[index];
}

void blame_instruction(const Reporter *reporter, Blame *blame) {
    blame_below(reporter, blame, reporter->stack->depth);
}

// The first pass does not know when an instruction began, so a replay steps up to the time.
static uint64_t start_of_instruction(Reporter *reporter, uint64_t now, uint32_t pc) {
    uint64_t start = now;
    Replayer *replayer = reporter->config.replayer;
    Replay replay = replay_open(replayer, now - MIN(now, LONGEST_INSTRUCTION), REPLAY_PLAIN);
    while (gba_time(replay.gba) < now && !gba_crash(replay.gba)) {
        if (gba_pc(replay.gba) == pc && gba_starts_instruction(replay.gba))
            start = gba_time(replay.gba);
        gba_run_until(replay.gba, gba_time(replay.gba) + 1);
    }
    replay_close(replayer, replay, false);
    return start;
}

Occurrence occurrence_at(Reporter *reporter, FindingKind kind, uint64_t time, const Blame *blame) {
    if (reporter->config.for_debugger)
        time = start_of_instruction(reporter, time, blame->path.addresses[0]);
    return (Occurrence){.kind = kind, .severity = FINDING_ERROR, .time = time, .count = 1, .blame = blame};
}

Occurrence occurrence_here(Reporter *reporter, FindingKind kind, Blame *blame) {
    blame_instruction(reporter, blame);
    return occurrence_at(reporter, kind, gba_time(reporter->gba), blame);
}

Occurrence lasting_occurrence(const Reporter *reporter, FindingKind kind, uint64_t time, const Blame *blame) {
    return (Occurrence){.kind = kind,
                        .severity = FINDING_ERROR,
                        .time = time,
                        .last_time = MAX(time, reporter->start),
                        .count = 1,
                        .blame = blame};
}

static uint32_t hash_of(uint32_t address, uint32_t call_site) {
    uint32_t hash = (address * 31 + call_site) * 0x9E3779B1;
    return hash ^ hash >> 16;
}

uint32_t site_hash(const Reporter *reporter) {
    return hash_of(gba_pc(reporter->gba), call_stack_top(reporter->stack)->call_site);
}

static bool take(Sites *sites, uint32_t hash, uint32_t frame) {
    uint64_t *slot = &sites->taken[hash % SITE_SLOTS], key = (uint64_t)frame << 32 | hash;
    bool is_new = *slot != key;
    *slot = key;
    return is_new;
}

bool sites_take(Sites *sites, const Reporter *reporter, unsigned topic) {
    return take(sites, site_hash(reporter) + topic, gba_frame(reporter->gba));
}

bool sites_take_blamed(Sites *sites, const Blame *blame, uint32_t frame) {
    const CallPath *path = &blame->path;
    return take(sites, hash_of(path->addresses[0], path->depth > 1 ? path->addresses[1] : 0), frame);
}
