#include "emu/probe/sound/mixer_search.h"

#include "emu/probe/owners.h"

enum {
    SIGHTINGS = 2,
    MOST_FRAMES_APART = 8,
    // A trace may catch a short sound's last few samples, and so miss the pass that mixes it.
    TRACES_PER_SUSPECT = 3,
    // Tracing is slow, so a run may do this much of it, and a little more as it goes on.
    INITIAL_TRACES = 8,
    FRAMES_PER_FURTHER_TRACE = 600,
    // A trace runs from a store to the buffer until this many stores into the mixer's next round.
    NEXT_ROUND_STORES = 96,
    MAX_TRACE_CYCLES = 8 * GBA_FRAME_CYCLES,
};

void mixer_search_init(MixerSearch *search, Reporter *reporter, Ledger *ledger) {
    search->reporter = reporter;
    search->ledger = ledger;
    search->state = reporter->config.mixer_found ? SEARCH_IDLE : SEARCH_OFF;
}

static void arm(MixerSearch *search) {
    uint32_t allowed = INITIAL_TRACES + gba_frame(search->reporter->gba) / FRAMES_PER_FURTHER_TRACE;
    if (search->state == SEARCH_IDLE && search->traces < allowed)
        search->state = SEARCH_ARMED;
}

void mixer_search_suspect(MixerSearch *search, FunctionId function, uint64_t time) {
    Suspect *suspect = &search->suspects[function];
    if (suspect->examined)
        return;
    uint32_t frame = gba_frame(search->reporter->gba);
    if (suspect->frames && suspect->last_frame == frame && time != GBA_NEVER)
        return;
    suspect->last_frame = frame;
    if (++suspect->frames >= SIGHTINGS || time == GBA_NEVER) {
        suspect->frames = 0;
        arm(search);
    }
}

// A word that DMA has fetched, with a buffer's worth of others that one function wrote: not a variable
// that an over-read happened to reach.
static bool is_output(const MixerSearch *search, const RamWord *word) {
    return word->fetched && (word->trust[0] || word->trust[1] || search->suspects[word->writer].last_frame);
}

// Code that sets the sound up writes the buffer too, but not twice in a few frames. These stores are kept
// apart from the sightings, which come far apart if the buffer is long.
static void pass_sentinel(MixerSearch *search, const RamWord *word, FunctionId writer, uint64_t time) {
    Suspect *suspect = &search->suspects[writer];
    if (!word->fetched) {
        mixer_search_suspect(search, writer, time);
        return;
    }
    uint32_t frame = gba_frame(search->reporter->gba), last = suspect->last_store;
    suspect->last_store = frame;
    if (last && frame > last && frame <= last + MOST_FRAMES_APART)
        mixer_search_suspect(search, writer, GBA_NEVER);
}

void mixer_search_store(MixerSearch *search, const RamWord *word, FunctionId writer, uint64_t time) {
    if (word->sentinel)
        pass_sentinel(search, word, writer, time);
    if (search->state != SEARCH_ARMED || !is_output(search, word))
        return;
    search->state = SEARCH_TRACING;
    search->since = time;
    search->next_round = 0;
    search->traces++;
    search->was_heard |= search->heard;
    search->dataflow = dataflow_create(search->reporter);
    gba_trace(search->reporter->gba, OWNER_SOUND, true);
}

static void end_trace(MixerSearch *search) {
    const Dataflow *dataflow = search->dataflow;
    gba_trace(search->reporter->gba, OWNER_SOUND, false);
    dataflow_report_mixer(search->dataflow);
    for (const FlowNode *node = dataflow->nodes; node < dataflow->nodes + dataflow->node_count; node++) {
        Suspect *suspect = &search->suspects[node->function];
        suspect->examined |=
            node->reaches_fifo || (suspect->last_frame && ++suspect->traces == TRACES_PER_SUSPECT);
        if (node->reaches_fifo && node->array)
            ledger_post_sentinel(search->ledger, node->array);
    }
    dataflow_destroy(search->dataflow);
    search->dataflow = NULL;
    search->state = SEARCH_IDLE;
}

void mixer_search_access(MixerSearch *search, const GbaAccess *access) {
    if (search->state != SEARCH_TRACING)
        return;
    const RamWord *word = access->write ? ledger_word(search->ledger, access->address) : NULL;
    bool output = word && is_output(search, word);
    dataflow_access(search->dataflow, access, output);
    if (output && access->time > search->since + FLOW_ROUND_CYCLES &&
        ++search->next_round == NEXT_ROUND_STORES)
        end_trace(search);
}

void mixer_search_frame_end(MixerSearch *search, uint64_t time, bool audible) {
    search->heard = audible;
    if (search->state == SEARCH_TRACING && time > search->since + MAX_TRACE_CYCLES)
        end_trace(search);
    // A mixer with nothing to play may have skipped most of its work.
    if (audible && search->traces && !search->was_heard)
        arm(search);
}

void mixer_search_finish(MixerSearch *search) {
    if (search->state == SEARCH_TRACING)
        end_trace(search);
}
