// hblank_overrun and hblank_missed. handlers.c follows H-blank interrupts from request to return,
// and transfers.c follows H-blank DMA. Both leave incidents, which are judged when the frame ends.
#pragma once

#include "base/memory.h"
#include "emu/probe/picture/stand_in.h"
#include "emu/probe/picture/video_state.h"

// H-blanks that no handler will run for. They count once the handler runs again, for otherwise the program
// has only turned it off.
typedef struct Losses {
    uint64_t count;
    uint64_t first, last;
    bool cleared; // the first was cleared from IF unserved, rather than merged with the next
    Delays delays;
    HeldProof held; // those of earlier frames
} Losses;

// An interrupt level that found an H-blank request waiting. It may yet serve another source instead.
typedef struct Service {
    Work work;
    bool acknowledged;
    bool shared;         // other sources were waiting too
    bool wrote_directly; // the function at the IRQ vector wrote video state itself
    bool held_up;        // the work is over, and was late through no fault of its own
} Service;

typedef struct Handlers {
    uint64_t maskable_until; // an IE of 0 before this is a critical section
    Work request;            // raised, and not taken by any level yet
    bool request_masked;
    Blame masker;
    Service services[CALL_STACK_LEVELS];
    Losses losses;
    FunctionId callback;              // what the dispatcher calls for H-blank, or FUNCTION_NONE
    uint64_t last_served, last_wrote; // the last H-blanks with a handler, and with a write to video state
    bool line_0_independent;          // the handler last changed nothing in V-blank's last H-blank
    bool cleared_by_main;             // since the last handler
    const GbaBeamReads *reads;
    StandIn stand_in;
} Handlers;

// How a channel was started for this frame.
typedef enum TransferStart { START_ON_TIME, START_LATE, START_MISSED } TransferStart;

typedef struct Transfer {
    Work work;
    uint64_t end;
    bool armed;            // the channel has been enabled since its last transfer
    uint32_t armed_frames; // frames in a row that began with it newly enabled
    bool armed_for_line;   // by code that follows the beam
    bool began_in_step;    // this frame began with it newly enabled
    GbaDmaBurst table;     // its first transfer after it was enabled
    TransferStart start;
    unsigned start_line; // of a late start
    unsigned lines_behind;
} Transfer;

typedef struct Raster {
    Reporter *reporter;
    WorkLog log;
    Handlers handlers;
    Transfer transfers[DMA_CHANNEL_COUNT];
    unsigned open_services, open_transfers; // one bit for each level and channel
    unsigned transfers_to_memory;           // channels that write video memory rather than registers
    bool watching;
} Raster;

// The Raster is zeroed.
void raster_init(Raster *raster, Journal *journal, Incidents *incidents);
// A channel's hold on the bus has just ended.
void raster_bus_held(Raster *raster, unsigned channel);
// Video memory is watched only while work is open.
void raster_update_watch(Raster *raster);
// Adds the incidents that are known only when the frame ends.
void raster_add_incidents(Raster *raster, bool starting_up);
void raster_frame_end(Raster *raster);
void raster_finish(Raster *raster);

void handlers_raise(Raster *raster, uint64_t time);
void handlers_enter(Raster *raster, uint64_t time);
// A write to IE or IF.
void handlers_acknowledge(Raster *raster, uint64_t time, uint16_t sources);
// The H-blank work that the running code is doing, or null.
Work *handlers_work(Raster *raster);
void handlers_bus_held(Raster *raster, unsigned channel);

// Whether a frame that is about to go may be the one that ends H-blank work.
static inline bool handlers_may_end_with(const Raster *raster, const CallFrame *frame) {
    return raster->open_services &&
           (frame[-1].kind == CALL_ROOT || frame->function == raster->handlers.callback);
}

void handlers_return(Raster *raster, const CallFrame *frame, uint64_t time);
void handlers_leave(Raster *raster, uint64_t time);
void handlers_add_incidents(Raster *raster);

// The running code is enabling a channel for H-blank.
void transfers_arm(Raster *raster, unsigned channel, bool follows_beam);
void transfers_begin(Raster *raster, const GbaDmaBurst *burst);
void transfers_bus_held(Raster *raster, unsigned channel);
void transfers_release(Raster *raster);
void transfers_add_incidents(Raster *raster, bool starting_up);

// The H-blank work that makes a write, or null.
static inline Work *raster_work_of(Raster *raster, const GbaAccess *access) {
    if (access->master != GBA_MASTER_CPU && !bus_is_copying(&raster->reporter->bus))
        return raster->open_transfers >> access->master & 1 ? &raster->transfers[access->master].work : NULL;
    return raster->open_services ? handlers_work(raster) : NULL;
}

// The PPU notes when V-blank's updates end. A handler's writes in V-blank's H-blanks are no part of them.
static inline void raster_clock_writes(Raster *raster) {
    const Journal *journal = raster->log.journal;
    journal->ppu->watch.clocked_until = raster->watching ? 0 : journal->base + JOURNAL_LINE_0;
}
