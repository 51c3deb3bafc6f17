// Without symbols, any halfword of RAM may be one of the game's variables. Those that tell of progress, such
// as a score, a position or the level's number, often take a new value when they change at all. Random
// numbers, buffers and stacks change all the time, and soon have few new values left. So a new value counts
// by the share of that halfword's changes that have been new. It counts for more if the keys move the
// halfword, or else the end of a long walk would be worth no more than the next tick of a clock.
#include "frontend/explore/novelty.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum {
    CODE_SLOTS = RAM_HALFWORDS + GBA_ROM_MAX / 2,
    SCREEN_SLOTS = 1 << 16,
    SMALL_VALUES = 32,  // each of which is a state of its own
    MOST_SURPRISE = 16, // many variables that are new together, as in a buffer, count as this many
    ADVANCING_STOPS = 3,
    MOST_KEY_VARIABLES = 8192,
};

typedef struct Variable {
    uint32_t small_values; // a bit for each that it has had
    int16_t least, most;
    uint16_t changes, free_changes; // in all, and with no key held
    uint16_t surprises;             // the times that its value was new
    uint16_t streak;                // of stops in a row at which it was
    uint32_t last_surprise;         // the number of the last of those
} Variable;

typedef struct Block {
    uint16_t reads;       // the outings in which it was read
    uint16_t last_outing; // the low bits of the number of the last of those
} Block;

struct Novelty {
    uint32_t instructions;
    uint32_t outings;
    uint32_t stops, free_stops;
    uint32_t screens[SCREEN_SLOTS]; // the earliest frame in which each was seen, by its hash; 0 if never
    Variable variables[RAM_HALFWORDS];
    Block blocks[GBA_ROM_BLOCKS];
    uint16_t runs[CODE_SLOTS]; // the outings in which each instruction has run; only the parts in use are
                               // ever touched
};

Novelty *novelty_create(void) {
    return memory_allocate(1, sizeof(Novelty));
}

void novelty_destroy(Novelty *novelty) {
    free(novelty);
}

static uint32_t code_slot(uint32_t address) {
    if (address >= GBA_ROM)
        return RAM_HALFWORDS + address % GBA_ROM_MAX / 2;
    return (address >= GBA_IWRAM ? address % GBA_IWRAM_SIZE : GBA_IWRAM_SIZE + address % GBA_EWRAM_SIZE) / 2;
}

uint32_t novelty_runs(const Novelty *novelty, uint32_t address) {
    return novelty->runs[code_slot(address)];
}

static bool add_instruction(Novelty *novelty, uint32_t address) {
    uint16_t *runs = &novelty->runs[code_slot(address)];
    bool is_new = !*runs;
    *runs += *runs < UINT16_MAX;
    novelty->instructions += is_new;
    return is_new;
}

uint32_t novelty_reads(const Novelty *novelty, uint32_t block) {
    return novelty->blocks[block].reads;
}

// The last of those that have been seen least, or 0 if there are none.
static uint32_t rarest_of(const Novelty *novelty, uint32_t (*times_seen)(const Novelty *, uint32_t),
                          const uint32_t *list, size_t from, size_t until) {
    uint32_t rarest = 0, least = UINT32_MAX;
    for (size_t i = from; i < until; i++) {
        uint32_t times = times_seen(novelty, list[i]);
        rarest = times <= least ? list[i] : rarest;
        least = MIN(times, least);
    }
    return rarest;
}

uint32_t novelty_least_reads(const Novelty *novelty, const Outing *outing, size_t from, size_t until) {
    return from < until
               ? novelty_reads(novelty, rarest_of(novelty, novelty_reads, outing->blocks, from, until))
               : UINT32_MAX;
}

Landmarks novelty_landmarks(const Novelty *novelty, const Outing *outing, size_t index) {
    const Stop *stop = &outing->stops[index];
    return (Landmarks){
        rarest_of(novelty, novelty_runs, outing->code, 0, stop->code_end),
        rarest_of(novelty, novelty_reads, outing->blocks, index ? stop[-1].block_end : 0, stop->block_end)};
}

static uint32_t add_code(Novelty *novelty, const Outing *outing, size_t from, size_t until) {
    uint32_t added = 0;
    for (size_t i = from; i < until; i++)
        added += add_instruction(novelty, outing->code[i]);
    return added;
}

// A new level, tune or page of text may run no code but the old.
static void add_data(Novelty *novelty, const Outing *outing, size_t from, const Stop *stop,
                     uint32_t appeal[APPEAL_COUNT]) {
    uint32_t added = 0;
    for (size_t i = from; i < stop->block_end; i++) {
        Block *block = &novelty->blocks[outing->blocks[i]];
        added += !block->reads;
        block->reads +=
            !block->reads || (block->last_outing != (uint16_t)novelty->outings && block->reads < UINT16_MAX);
        block->last_outing = novelty->outings;
    }
    appeal[APPEAL_DATA] = (uint32_t)(100 * sqrt(sqrt(added)));
    appeal[APPEAL_RARE_DATA] = FULL_APPEAL / novelty_least_reads(novelty, outing, from, stop->block_end);
}

// A much shorter way to a known screen is worth having too.
static uint32_t add_screen(Novelty *novelty, const Stop *stop) {
    uint32_t *earliest = &novelty->screens[dice_mix(0, stop->screen) % SCREEN_SLOTS];
    uint32_t appeal = !*earliest ? FULL_APPEAL : stop->frame < *earliest / 2 ? FULL_APPEAL / 4 : 0;
    *earliest = appeal ? stop->frame : *earliest;
    return appeal;
}

// It changes at most a quarter as readily with no key held as it does at other times, which leaves out clocks
// and random numbers.
static bool follows_keys(const Novelty *novelty, const Variable *variable) {
    return 4 * (uint64_t)variable->free_changes * novelty->stops <=
           (uint64_t)variable->changes * novelty->free_stops;
}

// Gives the surprise, from 0 to 1.
static double add_value(Novelty *novelty, Change change, Stop *stop) {
    Variable *variable = &novelty->variables[change.halfword];
    uint32_t small = (uint16_t)change.value < SMALL_VALUES ? 1U << change.value : 0;
    bool first = !variable->changes;
    bool is_new = first || small & ~variable->small_values || change.value < variable->least ||
                  change.value > variable->most;
    variable->small_values |= small;
    variable->least = first ? change.value : MIN(variable->least, change.value);
    variable->most = first ? change.value : MAX(variable->most, change.value);
    if (variable->changes < UINT16_MAX) {
        variable->changes++;
        variable->free_changes += stop->hands_off;
        variable->surprises += is_new;
    }
    if (!is_new)
        return 0;
    double share = (double)variable->surprises / variable->changes;
    variable->streak = variable->last_surprise + 1 == novelty->stops ? variable->streak + 1 : 1;
    variable->last_surprise = novelty->stops;
    if (!follows_keys(novelty, variable))
        return share / 2;
    stop->advancing |= novelty->free_stops && variable->streak >= ADVANCING_STOPS;
    return sqrt(sqrt(share));
}

static uint32_t add_values(Novelty *novelty, const Outing *outing, size_t from, Stop *stop) {
    uint64_t squares = 0; // whole numbers, which add up alike on every processor
    novelty->stops++;
    novelty->free_stops += stop->hands_off;
    for (size_t i = from; i < stop->change_end; i++) {
        uint64_t appeal = (uint64_t)(FULL_APPEAL * add_value(novelty, outing->changes[i], stop));
        squares += appeal * appeal;
    }
    return (uint32_t)MIN(sqrt((double)squares / MOST_SURPRISE), (double)FULL_APPEAL);
}

void novelty_judge(Novelty *novelty, Outing *outing, size_t index, uint32_t appeal[APPEAL_COUNT]) {
    Stop *stop = &outing->stops[index];
    stop->advancing = false;
    uint32_t added = add_code(novelty, outing, index ? stop[-1].code_end : 0, stop->code_end);
    appeal[APPEAL_CODE] = (uint32_t)(20 * sqrt(added));
    add_data(novelty, outing, index ? stop[-1].block_end : 0, stop, appeal);
    appeal[APPEAL_SCREEN] = add_screen(novelty, stop);
    appeal[APPEAL_VALUES] = add_values(novelty, outing, index ? stop[-1].change_end : 0, stop);
}

void novelty_finish_outing(Novelty *novelty, const Outing *outing) {
    add_code(novelty, outing, outing->stop_count ? outing->stops[outing->stop_count - 1].code_end : 0,
             outing->code_count);
    novelty->outings++;
}

// The console leaves out what only its stepper has run, which may be all of a short function.
void novelty_add_calls(Novelty *novelty, const Profile *profile) {
    for (size_t i = 0; i < profile->function_count; i++)
        if (profile->functions[i].address >= GBA_BIOS_SIZE && profile->functions[i].calls &&
            !novelty_runs(novelty, profile->functions[i].address))
            add_instruction(novelty, profile->functions[i].address);
}

uint32_t *novelty_key_variables(const Novelty *novelty, size_t *count) {
    uint32_t *halfwords = NULL;
    *count = 0;
    for (uint32_t i = 0; i < RAM_HALFWORDS && *count < MOST_KEY_VARIABLES; i++)
        if (novelty->variables[i].surprises > 1 && follows_keys(novelty, &novelty->variables[i]))
            *ARRAY_APPEND(halfwords, *count) = i;
    return halfwords;
}

uint32_t novelty_instructions(const Novelty *novelty) {
    return novelty->instructions;
}

bool novelty_has_run(const Novelty *novelty, uint32_t address, uint32_t size) {
    for (uint32_t offset = 0; offset < size; offset += 2)
        if (novelty_runs(novelty, address + offset))
            return true;
    return false;
}
