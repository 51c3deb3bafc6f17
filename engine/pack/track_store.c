#include "engine/pack/track_store.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    HASH_BITS = 16,
    MOST_TRIES = 512,
    LONGEST_SHORT_CALL = SND_DO_LONG_CALL - SND_DO_CALL - 1 + SND_SHORTEST_CALL,
    WITHIN_CALL = -1,
};

typedef struct Played {
    Command command;
    int32_t offset;   // of the command or call that begins with it, or WITHIN_CALL
    uint32_t earlier; // as TrackStore.latest
    uint8_t depth;    // of the calls that lead to it, at most
} Played;

typedef struct Match {
    uint32_t offset;
    size_t count;
    unsigned depth;
} Match;

void commands_add(Commands *commands, Command command) {
    *ARRAY_APPEND(commands->items, commands->count) = command;
}

static uint32_t *chain_of(const TrackStore *store, const Command *commands) {
    const uint32_t golden_ratio = 0x9E3779B9;
    return &store->latest[(commands[0] * golden_ratio + commands[1]) * golden_ratio >> (32 - HASH_BITS)];
}

// The longest stretch that plays the first of `count` commands, and of those the one with the fewest calls.
static Match find_match(const TrackStore *store, const Command *commands, size_t count, size_t reach,
                        unsigned most_depth) {
    Match best = {0};
    uint32_t place = count >= SND_SHORTEST_CALL ? *chain_of(store, commands) : 0;
    for (unsigned tries = 0; place && tries < MOST_TRIES; tries++, place = store->played[place - 1].earlier) {
        const Played *played = &store->played[place - 1];
        if (store->bytes.size - played->offset > reach)
            break;
        Match match = {played->offset, 0, 0};
        for (size_t most = MIN(count, store->played_count - (place - 1));
             match.count < most && played->command == commands[match.count] && played->depth <= most_depth;
             played++) {
            match.depth = MAX(match.depth, played->depth);
            match.count++;
        }
        if (match.count > best.count || (match.count == best.count && match.depth < best.depth))
            best = match;
    }
    return best;
}

// Appends one command or call, which plays the first `count` of `commands`.
static void append(TrackStore *store, Command stored, const Command *commands, size_t count, unsigned depth) {
    for (size_t i = 0; i < count; i++) {
        Played *played = ARRAY_APPEND(store->played, store->played_count);
        *played = (Played){commands[i], i ? WITHIN_CALL : (int32_t)store->bytes.size, 0, depth};
        if (!i && *commands != SND_DO_END) {
            played->earlier = *chain_of(store, commands);
            *chain_of(store, commands) = store->played_count;
        }
    }
    buffer_append(&store->bytes, &stored, snd_command_size(stored & 0xFF));
}

static Command call_for(const TrackStore *store, Match match) {
    Command distance = (Command)(store->bytes.size - match.offset) << 8;
    if (match.count > LONGEST_SHORT_CALL)
        return SND_DO_LONG_CALL | distance | (Command)match.count << 24;
    return (SND_DO_CALL + match.count - SND_SHORTEST_CALL) | distance;
}

static bool is_worth_a_call(const TrackStore *store, const Command *commands, Match match) {
    size_t size = 0;
    for (size_t i = 0; i < match.count; i++)
        size += snd_command_size(commands[i] & 0xFF);
    return match.count >= SND_SHORTEST_CALL && size > snd_command_size(call_for(store, match) & 0xFF);
}

uint32_t track_store_add(TrackStore *store, const Commands *track) {
    if (!store->latest)
        store->latest = memory_allocate(1 << HASH_BITS, sizeof *store->latest);
    Match whole = find_match(store, track->items, track->count, SIZE_MAX, SND_BAKED_DEPTH);
    if (whole.count == track->count)
        return whole.offset;
    uint32_t offset = store->bytes.size;
    for (const Command *next = track->items, *end = next + track->count; next < end;) {
        Match match = find_match(store, next, MIN(end - next, UINT8_MAX), UINT16_MAX, SND_BAKED_DEPTH - 1);
        bool calls = is_worth_a_call(store, next, match);
        append(store, calls ? call_for(store, match) : *next, next, calls ? match.count : 1,
               calls ? match.depth + 1 : 0);
        next += calls ? match.count : 1;
    }
    return offset;
}

void track_store_free(TrackStore *store) {
    buffer_free(&store->bytes);
    free(store->played);
    free(store->latest);
}
