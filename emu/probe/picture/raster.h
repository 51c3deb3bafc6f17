// hblank_overrun and hblank_missed. handlers.c follows H-blank interrupts from request to return,
// transfers.c follows H-blank DMA, and raster.c hands each video write to the work that makes it.
#pragma once

#include "emu/probe/picture/work.h"

// H-blanks that no handler will run for. They count once the handler runs again, for otherwise the program
// has only turned it off.
typedef struct Losses {
    uint64_t count;
    uint64_t first, last;
    bool cleared; // the first was cleared from IF unserved, rather than merged with the next
    Delays delays;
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
    FunctionId callback;                // what the dispatcher calls for H-blank, or FUNCTION_NONE
    uint64_t last_served, last_changed; // the last H-blanks with a handler, and with a change of video state
    bool line_0_independent;            // the handler last changed nothing in V-blank's last H-blank
    bool cleared_by_main;               // since the last handler
} Handlers;

typedef struct Transfer {
    Work work;
    uint64_t end;
    bool armed;            // the channel has been enabled since its last transfer
    uint32_t armed_frames; // frames in a row that began with it newly enabled
    bool run_on;           // this frame began without that, and no finding has said so yet
} Transfer;

typedef struct Raster {
    Reporter *reporter;
    HblankFrame frame;
    Handlers handlers;
    Transfer transfers[DMA_CHANNEL_COUNT];
    unsigned open_services, open_transfers; // one bit for each level and channel
    unsigned transfers_to_memory;           // channels that write video memory rather than registers
    bool watching;
} Raster;

void raster_init(Raster *raster, Reporter *reporter);
// A write to a video register or video memory.
void raster_write(Raster *raster, const GbaAccess *access);
// A channel's hold on the bus has just ended.
void raster_bus_held(Raster *raster, unsigned channel);
// Video memory is watched only while work is open.
void raster_update_watch(Raster *raster);
void raster_frame_end(Raster *raster);
void raster_finish(Raster *raster);

void handlers_raise(Raster *raster, uint64_t time);
void handlers_enter(Raster *raster, uint64_t time);
// A write to IE or IF.
void handlers_acknowledge(Raster *raster, uint64_t time, uint16_t sources);
void handlers_write(Raster *raster, const GbaAccess *access);
void handlers_bus_held(Raster *raster, unsigned channel);

// Whether a frame that is about to go may be the one that ends H-blank work.
static inline bool handlers_may_end_with(const Raster *raster, const CallFrame *frame) {
    return raster->open_services &&
           (frame[-1].kind == CALL_ROOT || frame->function == raster->handlers.callback);
}

void handlers_return(Raster *raster, const CallFrame *frame, uint64_t time);
void handlers_leave(Raster *raster, uint64_t time);

void transfers_begin(Raster *raster, const GbaDmaBurst *burst);
void transfers_write(Raster *raster, const GbaAccess *access);
void transfers_bus_held(Raster *raster, unsigned channel);
void transfers_release(Raster *raster);
