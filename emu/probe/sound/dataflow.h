// Who reads whose arrays during a short trace, and so which functions' stores reach a sound buffer.
#pragma once

#include "emu/probe/sound/ledger.h"
#include "emu/probe/verdict/reporter.h"

enum {
    FLOW_NODES = 255,
    FLOW_RECENT_LOADS = 16,
    FLOW_ROUND_CYCLES = GBA_FRAME_CYCLES * 3 / 4, // after which a store belongs to a later round of mixing
};

// A function under one caller, or the DMA that it starts.
typedef struct FlowNode {
    FunctionId function, caller;
    bool by_dma;
    bool in_interrupt;
    bool reaches_fifo;
    bool recurs;             // it has stored to a sound buffer in more than one round
    uint32_t loaded, stored; // bytes
    uint32_t computed;       // of `stored`: neither just loaded nor the same as the store before
    uint32_t output;         // of `stored`: to a sound buffer
    uint32_t passed_on;      // bytes of its arrays that were read on the way to one
    uint32_t array;          // an address in an array of its own that another node read, or 0
    uint32_t last_value;
    uint64_t first_output; // its time
} FlowNode;

// What one node has read of another's arrays.
typedef struct FlowEdge {
    uint32_t words, rereads;
    uint32_t run; // neighbouring words in quick succession, up to the number that makes them samples
} FlowEdge;

// The last time that a word was read as a part of an array.
typedef struct FlowRead {
    uint32_t time;          // its low bits
    uint8_t reader, writer; // each a node plus one
} FlowRead;

typedef struct Dataflow {
    const Reporter *reporter;
    uint64_t since;
    uint32_t node_count;
    uint32_t current; // the node of the last access
    uint32_t load_count;
    uint32_t recent_loads[FLOW_RECENT_LOADS];
    FlowNode nodes[FLOW_NODES];
    FlowEdge *edges[FLOW_NODES]; // for each node as a reader, one for each writer
    uint8_t stored_by[LEDGER_WORDS], loaded_by[LEDGER_WORDS]; // a node plus one, or 0
    FlowRead reads[LEDGER_WORDS];
} Dataflow;

Dataflow *dataflow_create(const Reporter *reporter);
void dataflow_destroy(Dataflow *dataflow);
// `output`: it is a store to a sound buffer.
void dataflow_access(Dataflow *dataflow, const GbaAccess *access, bool output);
// Sets each node's `reaches_fifo`, and names the mixer's functions to the profiler.
void dataflow_report_mixer(Dataflow *dataflow);
