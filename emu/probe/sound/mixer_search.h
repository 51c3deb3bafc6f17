// Finds the mixer by dataflow. A function that keeps writing the start of a sound buffer is a suspect. One
// round of mixing is then traced, to see who else writes the buffer and whose arrays those functions read.
// A word of each such array stays watched, so that a pass that first runs later is found too.
#pragma once

#include "emu/probe/sound/dataflow.h"

typedef enum SearchState { SEARCH_OFF, SEARCH_IDLE, SEARCH_ARMED, SEARCH_TRACING } SearchState;

typedef struct Suspect {
    uint32_t last_frame;
    uint8_t frames; // in which it was seen
    uint8_t traces; // that did not find it in the mixer
    bool examined;
    uint32_t last_store; // the frame in which it last wrote a buffer's watched word, or 0
} Suspect;

typedef struct MixerSearch {
    Reporter *reporter;
    Ledger *ledger;
    SearchState state;
    uint64_t since;      // of the trace
    uint32_t next_round; // stores to sound buffers that the trace has seen a frame or more after it began
    uint32_t traces;
    bool heard, was_heard; // the sound is audible, and it was when a trace began
    Dataflow *dataflow;    // during a trace
    Suspect suspects[FUNCTIONS_MAX];
} MixerSearch;

// `search` is zeroed.
void mixer_search_init(MixerSearch *search, Reporter *reporter, Ledger *ledger);
// `function` wrote sound. It takes sightings in two frames, or one at GBA_NEVER, to make it worth a trace.
void mixer_search_suspect(MixerSearch *search, FunctionId function, uint64_t time);
// A store to a sentinel or, while the search is armed, to any watched word.
void mixer_search_store(MixerSearch *search, const RamWord *word, FunctionId writer, uint64_t time);
void mixer_search_access(MixerSearch *search, const GbaAccess *access);
void mixer_search_frame_end(MixerSearch *search, uint64_t time, bool audible);
void mixer_search_finish(MixerSearch *search);
