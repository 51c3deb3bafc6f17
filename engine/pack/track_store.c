#include "engine/pack/track_store.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    HASH_BITS = 16,
    MOST_TRIES = 512,
    LONGEST_SHORT_CALL = SND_DO_LONG_CALL - SND_DO_CALL - 1 + SND_SHORTEST_CALL,
    WITHIN_CALL = -1,
    // The console follows these on one tick, and often for all voices at once, when a segment begins.
    MOST_CALLS_IN_A_ROW = 2,
};

typedef struct Played {
    Command command;
    int32_t offset;   // of the command or call that begins with it, or WITHIN_CALL
    uint32_t earlier; // as TrackStore.latest
    uint8_t depth;    // of the calls that lead to it, at most
    uint8_t calls;    // in a row, that begin at its offset
} Played;

typedef struct Match {
    uint32_t offset;
    size_t count;
    unsigned depth;
    const Played *first;
} Match;

void command_extend(Command *command, uint32_t operand, unsigned size) {
    memcpy(command->bytes + command->size, &operand, size);
    command->size += size;
}

Command *commands_add(Commands *commands, unsigned first) {
    Command *command = ARRAY_APPEND(commands->items, commands->count);
    *command = (Command){{first}, 1};
    return command;
}

static uint32_t *chain_of(const TrackStore *store, const Command *commands) {
    return &store->latest[crc32(0, commands->bytes, 2 * sizeof *commands) % (1 << HASH_BITS)];
}

static bool same_command(const Command *a, const Command *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

// The longest stretch that plays the first of `count` commands, and of those the one with the fewest calls.
static Match find_match(const TrackStore *store, const Command *commands, size_t count, bool by_call) {
    size_t reach = by_call ? UINT16_MAX : SIZE_MAX;
    unsigned most_depth = SND_BAKED_DEPTH - by_call;
    Match best = {0};
    uint32_t place = count >= SND_SHORTEST_CALL ? *chain_of(store, commands) : 0;
    for (unsigned tries = 0; place && tries < MOST_TRIES; tries++, place = store->played[place - 1].earlier) {
        const Played *played = &store->played[place - 1];
        if (store->bytes.size - played->offset > reach)
            break;
        if (played->calls + by_call > MOST_CALLS_IN_A_ROW)
            continue;
        Match match = {played->offset, 0, 0, played};
        for (size_t most = MIN(count, store->played_count - (place - 1));
             match.count < most && same_command(&played->command, &commands[match.count]) &&
             played->depth <= most_depth;
             played++) {
            match.depth = MAX(match.depth, played->depth);
            match.count++;
        }
        if (match.count > best.count || (match.count == best.count && match.depth < best.depth))
            best = match;
    }
    return best;
}

static void add_played(TrackStore *store, const Command *commands, bool first, unsigned depth,
                       unsigned calls) {
    Played *played = ARRAY_APPEND(store->played, store->played_count);
    *played = (Played){*commands, first ? (int32_t)store->bytes.size : WITHIN_CALL, 0, depth, calls};
    if (first && commands->bytes[0] != SND_DO_END) {
        played->earlier = *chain_of(store, commands);
        *chain_of(store, commands) = store->played_count;
    }
}

static Command call_for(const TrackStore *store, Match match) {
    bool is_long = match.count > LONGEST_SHORT_CALL;
    Command call = {{is_long ? SND_DO_LONG_CALL : SND_DO_CALL + match.count - SND_SHORTEST_CALL}, 1};
    command_extend(&call, store->bytes.size - match.offset, 2);
    command_extend(&call, match.count, is_long);
    return call;
}

static bool is_worth_a_call(const TrackStore *store, const Command *commands, Match match) {
    size_t size = 0;
    for (size_t i = 0; i < match.count; i++)
        size += commands[i].size;
    return match.count >= SND_SHORTEST_CALL && size > call_for(store, match).size;
}

// Appends the first of the commands, or a call that plays some. Returns how many.
static size_t append(TrackStore *store, const Command *commands, size_t count) {
    Match match = find_match(store, commands, MIN(count, UINT8_MAX), true);
    bool calls = is_worth_a_call(store, commands, match);
    Command stored = calls ? call_for(store, match) : *commands;
    add_played(store, commands, true, calls ? match.depth + 1 : 0, calls ? match.first->calls + 1 : 0);
    for (size_t i = 1; calls && i < match.count; i++)
        add_played(store, commands + i, false, match.depth + 1, 0);
    buffer_append(&store->bytes, stored.bytes, stored.size);
    return calls ? match.count : 1;
}

uint32_t track_store_add(TrackStore *store, const Commands *track) {
    if (!store->latest)
        store->latest = memory_allocate(1 << HASH_BITS, sizeof *store->latest);
    Match whole = find_match(store, track->items, track->count, false);
    if (whole.count == track->count)
        return whole.offset;
    uint32_t offset = store->bytes.size;
    for (size_t done = 0; done < track->count;)
        done += append(store, track->items + done, track->count - done);
    return offset;
}

void track_store_free(TrackStore *store) {
    buffer_free(&store->bytes);
    free(store->played);
    free(store->latest);
}
