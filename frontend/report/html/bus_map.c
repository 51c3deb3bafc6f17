#include "frontend/report/html/bus_map.h"

#include "base/memory.h"

#include "emu/probe/registers.h"

#include <stdlib.h>
#include <string.h>

#define OWNERS(X)               \
    X(OWNER_NONE, "none")       \
    X(OWNER_PROGRAM, "program") \
    X(OWNER_MIXER, "mixer")     \
    X(OWNER_IRQ, "irq") X(OWNER_DMA, "dma") X(OWNER_POLLING, "polling") X(OWNER_HALTED, "halted")

#define OWNER_CONSTANT(constant, name) constant,
typedef enum Owner { OWNERS(OWNER_CONSTANT) } Owner;

enum { NO_CALL = 0, FIRST_SHORT_CYCLES = 16 };

typedef struct Cycle {
    uint16_t owner, call;
} Cycle;

// A node of the frame's call tree.
typedef struct Call {
    const char *name;
    uint16_t caller, first_callee, next, depth;
} Call;

struct BusMap {
    BusListener listener; // first, so that the map's address detaches it
    const Session *session;
    const CallStack *stack;
    const Profile *finished;
    bool mapping;
    int64_t start; // frame 0 would start before time 0
    uint32_t painted;
    Cycle now;
    uint16_t call_count;
    Call calls[BUS_MAP_MAX_CALLS];
    Cycle cycles[GBA_FRAME_CYCLES];
};

BusMap *bus_map_create(const Session *session, const Profile *finished) {
    BusMap *map = memory_allocate(1, sizeof *map);
    map->session = session;
    map->stack = session_call_stack(session);
    map->finished = finished;
    return map;
}

static uint16_t callee_of(BusMap *map, uint16_t caller, const char *name) {
    Call *parent = &map->calls[caller];
    for (uint16_t call = parent->first_callee; call != NO_CALL; call = map->calls[call].next)
        if (map->calls[call].name == name)
            return call;
    if (map->call_count == BUS_MAP_MAX_CALLS)
        return caller;
    map->calls[map->call_count] = (Call){name, caller, NO_CALL, parent->first_callee, parent->depth + 1};
    return parent->first_callee = map->call_count++;
}

static uint16_t running_call(BusMap *map) {
    const CallStack *stack = map->stack;
    uint16_t call = NO_CALL;
    for (uint32_t i = stack->levels[stack->level].base; i < stack->depth; i++)
        call = callee_of(map, call, call_stack_function(stack, &stack->frames[i])->name);
    return call;
}

static bool proved_to_be_mixer(const Profile *finished, const Function *function) {
    for (size_t i = 0; i < finished->function_count; i++)
        if (finished->functions[i].mixer && finished->functions[i].address == function->address)
            return true;
    return false;
}

// Dataflow finds a mixer only after it has run a few times, but the finished run knows it already.
static bool in_mixer(const BusMap *map) {
    const CallStack *stack = map->stack;
    if (session_live(map->session)->profile.mixer_found_by == map->finished->mixer_found_by)
        return session_in_mixer(map->session);
    for (uint32_t i = stack->levels[stack->level].base; i < stack->depth; i++)
        if (proved_to_be_mixer(map->finished, call_stack_function(stack, &stack->frames[i])))
            return true;
    return false;
}

static Cycle current_cycle(BusMap *map) {
    const BusLog *bus = session_bus(map->session);
    if (bus->master != GBA_MASTER_CPU)
        return (Cycle){OWNER_DMA, callee_of(map, bus_is_copying(bus) ? running_call(map) : NO_CALL,
                                            dma_channel_name(bus->master))};
    if (map->listener.entering_irq)
        return (Cycle){OWNER_IRQ, callee_of(map, NO_CALL, map->stack->functions->list[FUNCTION_IRQ].name)};
    Owner owner = bus->halted         ? OWNER_HALTED
                  : in_mixer(map)     ? OWNER_MIXER
                  : map->stack->level ? OWNER_IRQ
                                      : OWNER_PROGRAM;
    return (Cycle){owner, running_call(map)};
}

static uint32_t position_of(const BusMap *map, uint64_t time) {
    int64_t position = (int64_t)time - map->start;
    return position < 0 ? 0 : position > GBA_FRAME_CYCLES ? GBA_FRAME_CYCLES : position;
}

// Gives the cycles up to `time` to the last owner, and finds the next.
static void change(void *context, uint64_t time) {
    BusMap *map = context;
    if (!map->mapping)
        return;
    for (uint32_t end = position_of(map, time); map->painted < end; map->painted++)
        map->cycles[map->painted] = map->now;
    map->now = current_cycle(map);
}

static void mark_polling(void *context, uint64_t from, uint64_t until) {
    (void)until;
    BusMap *map = context;
    for (uint32_t i = position_of(map, from); map->mapping && i < map->painted; i++)
        if (map->cycles[i].owner == OWNER_PROGRAM)
            map->cycles[i].owner = OWNER_POLLING;
}

void bus_map_attach(BusMap *map) {
    map->listener = (BusListener){.context = map, .changed = change, .polled = mark_polling};
    bus_listener_attach(&map->listener, map->stack->gba);
}

void bus_map_begin(BusMap *map, uint32_t frame, uint64_t time) {
    map->mapping = true;
    map->start = (int64_t)gba_frame_end(frame) - GBA_FRAME_CYCLES;
    map->painted = 0;
    map->now = (Cycle){OWNER_NONE, NO_CALL};
    map->calls[NO_CALL] = (Call){0};
    map->call_count = NO_CALL + 1;
    change(map, time);
}

static uint32_t span_end(const BusMap *map, uint32_t start) {
    uint32_t end = start + 1;
    while (end < map->painted && !memcmp(&map->cycles[end], &map->cycles[start], sizeof(Cycle)))
        end++;
    return end;
}

static uint32_t count_spans(const BusMap *map) {
    uint32_t count = 0;
    for (uint32_t start = 0; start < map->painted; start = span_end(map, start))
        count++;
    return count;
}

static uint16_t common_caller(const BusMap *map, uint16_t first, uint16_t second) {
    while (first != second)
        if (map->calls[first].depth > map->calls[second].depth)
            first = map->calls[first].caller;
        else
            second = map->calls[second].caller;
    return first;
}

// Joins spans of one owner into spans of about `least` cycles, under the call that they have in common.
static void join_short_spans(BusMap *map, uint32_t least) {
    for (uint32_t start = 0, end; start < map->painted; start = end) {
        Cycle joined = map->cycles[start];
        end = span_end(map, start);
        while (end - start < least && end < map->painted && map->cycles[end].owner == joined.owner) {
            uint32_t next = span_end(map, end);
            if (next - end >= least)
                break;
            joined.call = common_caller(map, joined.call, map->cycles[end].call);
            end = next;
        }
        for (uint32_t i = start; i < end; i++)
            map->cycles[i] = joined;
    }
}

static json_t *of_spans(BusMap *map) {
    for (uint32_t least = FIRST_SHORT_CYCLES; least < GBA_LINE_CYCLES && count_spans(map) > BUS_MAP_MAX_SPANS;
         least *= 2)
        join_short_spans(map, least);
    json_t *spans = json_array();
    for (uint32_t start = 0, end; start < map->painted; start = end) {
        end = span_end(map, start);
        json_array_append_new(spans, json_integer(end - start));
        json_array_append_new(spans, json_integer(map->cycles[start].owner));
        json_array_append_new(spans, json_integer(map->cycles[start].call));
    }
    return spans;
}

json_t *bus_map_end(BusMap *map, uint64_t time) {
    if (!map->mapping)
        return json_null();
    change(map, time);
    map->mapping = false;
    json_t *owners = json_array(), *calls = json_array();
#define ADD_OWNER(constant, name) json_array_append_new(owners, json_string(name));
    OWNERS(ADD_OWNER)
    for (const Call *call = map->calls; call < map->calls + map->call_count; call++)
        json_array_append_new(calls, json_pack("[oi]", json_of_text(call->name), call->caller));
    return json_pack("{so so so}", "owners", owners, "calls", calls, "spans", of_spans(map));
}
