// Raster effects for a chosen line, made by a V-count or timer interrupt or by waiting for the beam.
//
// Timing alone does not make a write an effect, for a program may just as well flip its page at line 80 by
// mistake. What marks a split screen is that the state is set back somewhere else in the frame. So a write is
// part of an effect if it closely follows such an interrupt or wait, and its address also changes at another
// point of the frame. It is then meant for the nearest gap between two lines. Any other write is an update.
#pragma once

#include "emu/probe/picture/incidents.h"
#include "emu/probe/picture/rehearsal.h"

enum { MAX_SYNCS = 4 * GBA_VISIBLE_LINES, NO_SYNC = UINT16_MAX };

// The writes that follow one interrupt or wait. Its times are the journal's.
typedef struct Sync {
    uint32_t at;
    uint32_t first_write, last_write;
    uint32_t address; // of the first write
    uint32_t delay;   // by which its V-count interrupt was held up
    int line;         // for which it is meant
    bool waited;      // it did not find the beam already past; or it did, and `line` is where it last waited
    bool by_interrupt;
    uint8_t set_back; // a bit for each kind of video memory in which any of its changes is set back
} Sync;

// What has lately happened to one halfword.
typedef struct PlaceHistory {
    uint32_t frame;  // in which it last changed, plus 1
    uint32_t synced; // the last frame in which a synced change reached it, plus 1
    uint16_t left;   // its value at the end of that frame
    uint16_t sync;   // of its first change in `frame`
    bool set_back;   // it also changed at another point of `frame`
    bool is_new;     // the frame before had no synced change to it
} PlaceHistory;

// When each interrupt level last finished waiting, or looked at VCOUNT or DISPSTAT.
typedef struct LevelWaits {
    uint64_t waited, looked;
    uint32_t sync; // its latest, plus 1
} LevelWaits;

typedef struct Effects {
    Journal *journal;
    const GbaBeamReads *reads;
    uint64_t reads_count_from; // earlier reads of the beam were not the running code's, or are in `levels`
    LevelWaits levels[CALL_STACK_LEVELS];
    uint64_t vcount_raised;
    DelayKind vcount_delay_kind;
    Blame vcount_delayer;
    uint64_t vcount_split_at; // the end of the last frame in which an interrupt made an effect
    Rehearsal *rehearsal;
    Sync *syncs, *last_syncs; // this frame's and the last one's
    uint32_t count, last_count;
    PlaceHistory *places; // one for each of VIDEO_HALFWORDS, or null
} Effects;

void effects_init(Effects *effects, Journal *journal, Rehearsal *rehearsal);
void effects_free(Effects *effects);

static inline void effects_irq_enter(Effects *effects, uint64_t time, unsigned level) {
    if (effects->reads->latest > effects->reads_count_from)
        effects->levels[level - 1].looked = effects->reads->latest;
    effects->reads_count_from = time;
}

static inline void effects_irq_leave(Effects *effects, uint64_t time) {
    effects->reads_count_from = time;
}

// To read DISPSTAT only so as to change some of its bits is no look at the beam.
static inline void effects_dispstat_written(Effects *effects, uint64_t time) {
    if (effects->reads->vcount > effects->reads_count_from)
        effects->levels[effects->journal->reporter->stack->level].looked = effects->reads->vcount;
    effects->reads_count_from = time;
}

// A halt or a polling loop lasted until `time`.
static inline void effects_waited(Effects *effects, uint64_t time) {
    effects->levels[effects->journal->reporter->stack->level].waited = time;
}

void effects_vcount_raised(Effects *effects, uint64_t time);

// Whether the last V-count interrupt was raised for this picture, and found something in its way.
static inline bool effects_vcount_was_held_up(const Effects *effects) {
    return effects->vcount_delay_kind != DELAY_NONE &&
           effects->vcount_raised > effects->journal->base + JOURNAL_OPENS;
}

// Whether the running code has just been called by a timed interrupt, or has just waited for the beam.
bool effects_follows_beam(const Effects *effects, uint64_t time);
unsigned effects_find_sync(Effects *effects, uint32_t time, uint32_t address);

// The index of the sync that the running code's next write follows, or NO_SYNC. `time` is the journal's.
static inline unsigned effects_sync_of(Effects *effects, uint32_t time, uint32_t address) {
    uint64_t opened = effects->journal->base + JOURNAL_OPENS;
    bool may_follow = effects->journal->reporter->stack->level || effects->reads->latest > opened ||
                      effects->levels[0].waited > opened;
    return may_follow ? effects_find_sync(effects, time, address) : NO_SYNC;
}

// At the end of the frame, turns each synced change into a timed one or an update, and adds an incident for
// each effect that was out of place, unless `incidents` is null.
void effects_resolve(Effects *effects, Incidents *incidents);
