#include "emu/probe/sound/dataflow.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    // An array is a stretch this long that one node wrote, but for short gaps where the other side's samples
    // lie. That leaves out registers on the stack.
    ARRAY_WORDS = 32,
    ARRAY_GAP_WORDS = 2,
    // Samples are read in a long, steady run, in order and once. Channel state, which the sequencer writes,
    // is read a few words at a time, field by field, or again and again.
    RUN_WORDS = 16,
    RUN_PAUSE_CYCLES = 2000,
    MAX_REREADS = 16,
    MIN_OUTPUT_BYTES = 32,
    // A function that computes less than this share of what it stores only copies or fills.
    COMPUTED_SHARE = 8,
    // A copy that stores this many times what reaches the FIFO is mostly doing other work.
    SHARED_FACTOR = 3,
};

Dataflow *dataflow_create(const Reporter *reporter) {
    Dataflow *dataflow = memory_allocate(1, sizeof *dataflow);
    dataflow->reporter = reporter;
    dataflow->since = gba_time(reporter->gba);
    return dataflow;
}

void dataflow_destroy(Dataflow *dataflow) {
    for (uint32_t i = 0; i < dataflow->node_count; i++)
        free(dataflow->edges[i]);
    free(dataflow);
}

// Null once the table is full.
static FlowNode *running_node(Dataflow *dataflow, bool by_dma) {
    const CallStack *stack = dataflow->reporter->stack;
    FunctionId function = call_stack_top(stack)->function;
    FunctionId caller = stack->depth > 1 ? stack->frames[stack->depth - 2].function : FUNCTION_NONE;
    for (uint32_t tried = 0; tried < dataflow->node_count; tried++) {
        FlowNode *node = &dataflow->nodes[dataflow->current];
        if (node->function == function && node->caller == caller && node->by_dma == by_dma)
            return node;
        dataflow->current = (dataflow->current + 1) % dataflow->node_count;
    }
    if (dataflow->node_count == FLOW_NODES)
        return NULL;
    dataflow->current = dataflow->node_count++;
    dataflow->edges[dataflow->current] = memory_allocate(FLOW_NODES, sizeof(FlowEdge));
    dataflow->nodes[dataflow->current] =
        (FlowNode){.function = function, .caller = caller, .by_dma = by_dma, .in_interrupt = stack->level};
    return &dataflow->nodes[dataflow->current];
}

static bool only_fills(const FlowNode *node) {
    return node->computed * COMPUTED_SHARE < node->stored && node->loaded * 2 < node->stored;
}

// A mixer of differences writes only here and there, in an array that was cleared for it. Both writers are a
// node plus one, or 0.
static bool shares_array(const Dataflow *dataflow, uint32_t writer, uint32_t neighbour) {
    return neighbour == writer || (neighbour && only_fills(&dataflow->nodes[neighbour - 1]));
}

// How far the writer of word `index` goes on in one direction, up to ARRAY_WORDS.
static uint32_t array_reach(const Dataflow *dataflow, uint32_t index, int step) {
    uint32_t reach = 0;
    for (uint32_t distance = 1; distance <= ARRAY_WORDS && distance <= reach + 1 + ARRAY_GAP_WORDS;
         distance++) {
        uint32_t neighbour = index + step * (int)distance;
        if (neighbour < LEDGER_WORDS &&
            shares_array(dataflow, dataflow->stored_by[index], dataflow->stored_by[neighbour]))
            reach = distance;
    }
    return reach;
}

// Whether the reader has just read a word of the same array near `index`. That need not be the last
// word that it read, since it may go through the left and the right array together.
static bool continues_run(const Dataflow *dataflow, uint32_t index, FlowRead read) {
    for (uint32_t near = index - MIN(index, ARRAY_GAP_WORDS + 1U);
         near <= MIN(index + ARRAY_GAP_WORDS + 1, LEDGER_WORDS - 1U); near++) {
        FlowRead last = dataflow->reads[near];
        if (last.reader == read.reader && read.time - last.time < RUN_PAUSE_CYCLES &&
            shares_array(dataflow, read.writer, last.writer))
            return true;
    }
    return false;
}

static void extend_run(Dataflow *dataflow, uint32_t writer, const GbaAccess *access) {
    FlowEdge *edge = &dataflow->edges[dataflow->current][writer];
    uint32_t index = ledger_index(access->address);
    FlowRead read = {(uint32_t)access->time, dataflow->current + 1, writer + 1};
    edge->words++;
    if (edge->run < RUN_WORDS) {
        edge->run = continues_run(dataflow, index, read) ? edge->run + 1 : 1;
        if (edge->run == RUN_WORDS)
            dataflow->nodes[writer].array = access->address;
    }
    dataflow->reads[index] = read;
}

// A reader that accumulates has overwritten what is behind it, so either side of a word may be the array.
static void follow_load(Dataflow *dataflow, const GbaAccess *access) {
    uint32_t index = ledger_index(access->address);
    uint32_t writer = dataflow->stored_by[index] - 1u;
    if (writer >= FLOW_NODES || writer == dataflow->current)
        return;
    if (dataflow->loaded_by[index] == dataflow->current + 1) {
        dataflow->edges[dataflow->current][writer].rereads++;
        return;
    }
    dataflow->loaded_by[index] = dataflow->current + 1;
    if (array_reach(dataflow, index, 1) + array_reach(dataflow, index, -1) + 1 >= ARRAY_WORDS)
        extend_run(dataflow, writer, access);
}

static bool carries_samples(const FlowEdge *edge) {
    return edge->run == RUN_WORDS && edge->rereads / MAX_REREADS < edge->words;
}

static bool was_just_loaded(const Dataflow *dataflow, uint32_t value) {
    bool found = false;
    for (unsigned i = 0; i < FLOW_RECENT_LOADS; i++)
        found |= dataflow->recent_loads[i] == value;
    return found;
}

void dataflow_access(Dataflow *dataflow, const GbaAccess *access, bool output) {
    bool by_dma = access->master != GBA_MASTER_CPU;
    if (by_dma && dataflow->reporter->bus.holds[access->master].timing != GBA_DMA_IMMEDIATE)
        return;
    FlowNode *node = running_node(dataflow, by_dma);
    uint32_t value = access_value(access);
    if (access->write && ledger_covers(access->address)) {
        dataflow->stored_by[ledger_index(access->address)] = node ? dataflow->current + 1 : 0;
        dataflow->loaded_by[ledger_index(access->address)] = 0;
    }
    if (!node)
        return;
    if (!access->write) {
        node->loaded += access->size;
        dataflow->recent_loads[dataflow->load_count++ % FLOW_RECENT_LOADS] = value;
        if (ledger_covers(access->address))
            follow_load(dataflow, access);
        return;
    }
    node->stored += access->size;
    if (output) {
        node->first_output = node->output ? node->first_output : access->time;
        node->recurs = access->time > node->first_output + FLOW_ROUND_CYCLES;
        node->output += access->size;
    }
    node->computed += value != node->last_value && !was_just_loaded(dataflow, value) ? access->size : 0;
    node->last_value = value;
}

static void mark_upstream(Dataflow *dataflow, uint32_t first) {
    uint8_t pending[FLOW_NODES];
    uint32_t count = 0;
    dataflow->nodes[first].reaches_fifo = true;
    pending[count++] = first;
    while (count) {
        const FlowEdge *edges = dataflow->edges[pending[--count]];
        for (uint32_t writer = 0; writer < dataflow->node_count; writer++) {
            FlowNode *node = &dataflow->nodes[writer];
            if (!carries_samples(&edges[writer]))
                continue;
            node->passed_on += edges[writer].words * FIFO_WORD;
            if (!node->reaches_fifo)
                pending[count++] = writer;
            node->reaches_fifo = true;
        }
    }
}

static bool is_library(const Dataflow *dataflow, const FlowNode *node) {
    return roles_get(dataflow->reporter->roles, node->function) == ROLE_LIBRARY;
}

static bool only_moves(const Dataflow *dataflow, const FlowNode *node) {
    return node->computed * COMPUTED_SHARE < node->stored || is_library(dataflow, node);
}

// Whether a node that reaches the FIFO is the function `function`, doing its own work.
static bool is_mixing(const Dataflow *dataflow, FunctionId function) {
    for (const FlowNode *node = dataflow->nodes; node < dataflow->nodes + dataflow->node_count; node++)
        if (node->reaches_fifo && node->function == function && !node->by_dma && !only_fills(node))
            return true;
    return false;
}

// Whether `node` is a main loop with the mixer inlined, which also calls code that has much else to do.
static bool is_busy_main_loop(const Dataflow *dataflow, const FlowNode *node) {
    const CallStack *stack = dataflow->reporter->stack;
    bool never_left = false;
    for (uint32_t i = 0; i < stack->depth && stack->frames[i].entered < dataflow->since; i++)
        never_left |= stack->frames[i].function == node->function;
    uint32_t elsewhere = 0;
    for (const FlowNode *other = dataflow->nodes; other < dataflow->nodes + dataflow->node_count; other++)
        elsewhere += other->reaches_fifo || other->in_interrupt || other->by_dma ? 0 : other->stored;
    return never_left && elsewhere > node->output + node->passed_on;
}

static bool calls_mixer(const Dataflow *dataflow, FunctionId function) {
    for (const FlowNode *node = dataflow->nodes; node < dataflow->nodes + dataflow->node_count; node++)
        if (node->reaches_fifo && node->caller == function)
            return true;
    return false;
}

// A fill is the pass that clears, unless it is only a part of what its function does. A library's is no
// mixer by itself, and nor is one that does not come again, as when the game sets its sound up anew.
static bool fill_counts(const Dataflow *dataflow, const FlowNode *node) {
    bool mixed = false;
    for (const FlowNode *other = dataflow->nodes; other < dataflow->nodes + dataflow->node_count; other++)
        mixed |= other->reaches_fifo && !only_fills(other);
    return !calls_mixer(dataflow, node->function) && (mixed || (node->recurs && !is_library(dataflow, node)));
}

// A copy or fill may serve other code too, so it counts only under the caller that it had here.
static void report_node(const Dataflow *dataflow, const FlowNode *node) {
    const DiagnosisConfig *config = &dataflow->reporter->config;
    if (node->by_dma || is_busy_main_loop(dataflow, node))
        return;
    if (!only_moves(dataflow, node))
        config->mixer_found(config->profiler, node->function, FUNCTION_NONE);
    else if ((!only_fills(node) || fill_counts(dataflow, node)) && !is_mixing(dataflow, node->caller) &&
             node->stored <= SHARED_FACTOR * (node->output + node->passed_on))
        config->mixer_found(config->profiler, node->function, node->caller);
}

void dataflow_report_mixer(Dataflow *dataflow) {
    const FlowNode *end = dataflow->nodes + dataflow->node_count;
    for (uint32_t i = 0; i < dataflow->node_count; i++)
        if (dataflow->nodes[i].output >= MIN_OUTPUT_BYTES && !dataflow->nodes[i].reaches_fifo)
            mark_upstream(dataflow, i);
    for (const FlowNode *node = dataflow->nodes; node < end; node++)
        if (node->reaches_fifo)
            report_node(dataflow, node);
}
