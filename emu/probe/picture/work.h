// The work that one H-blank starts, by interrupt or by DMA: what delayed it, and what it wrote too late.
#pragma once

#include "emu/probe/picture/incidents.h"

#include <string.h>

enum { LAST_LINE = GBA_LINES - 1 };

// Time that something else took from the work.
typedef struct Delays {
    uint32_t total;
    uint32_t sound; // the part that sound DMA took. Any work must leave room for that, so it is never blamed.
    uint32_t by_channel[DMA_CHANNEL_COUNT];
    uint32_t longest; // `kind` and `blame` are set if this is not 0
    DelayKind kind;
    Blame blame;
} Delays;

typedef struct Work {
    bool open;
    bool visible;         // the next line is drawn, so the work is judged
    bool changed;         // it changed video state
    bool suspect;         // a write may have come too late for the beam
    bool turned_on;       // it turned a layer on
    bool misread;         // it read VCOUNT on a later line, and wrote something else because of that
    int8_t master;        // the DMA channel that does it, or GBA_MASTER_CPU for a handler
    uint8_t lines_behind; // its channel has missed so many H-blanks, so it sends an earlier line's values
    uint64_t hblank;
    uint32_t first_change; // the journal's length when it opened
    uint32_t checksum;     // of its writes
    int32_t slack;         // of the write nearest its deadline, or of the first that was late
    uint32_t target;
    uint32_t delayed_before_write; // work_blamable_delay() at that write
    CallPath late_path;            // of the first late write, as far as its interrupt's first frame
    Delays delays;
} Work;

// Where all work leaves its writes, its incidents and its margins.
typedef struct WorkLog {
    Reporter *reporter;
    Journal *journal;
    Incidents *incidents;
    HblankFrame frame;
    Blame setters[DMA_CHANNEL_COUNT]; // who last set each channel up for H-blank
} WorkLog;

static inline uint64_t work_line_start(const Work *work) {
    return work->hblank + HBLANK_CYCLES;
}

static inline unsigned hblank_line(uint64_t hblank) {
    return hblank / GBA_LINE_CYCLES % GBA_LINES;
}

// If not, it began in V-blank or in the frame before, and what it writes is an update like any other.
static inline bool work_is_for_picture(const Work *work, const Journal *journal) {
    return journal_time(journal, work->hblank) - JOURNAL_OPENS < GBA_FRAME_CYCLES - JOURNAL_OPENS;
}

static inline uint32_t work_blamable_delay(const Work *work) {
    return work->delays.total - work->delays.sound;
}

static inline uint32_t add_to_checksum(uint32_t checksum, const GbaAccess *access) {
    return (checksum * 31 + access->address) * 31 + access_value(access);
}

// `time` is anywhere in the line whose H-blank it is.
void work_open(Work *work, const WorkLog *log, int master, uint64_t time);

// Copies work that has written nothing yet, and so is mostly unused space.
static inline void work_move(Work *to, const Work *from) {
    if (from->delays.longest)
        to->delays = from->delays;
    else
        memset(&to->delays, 0, offsetof(Delays, kind));
    to->delays.total = from->delays.total;
    to->delays.sound = from->delays.sound;
    memcpy(to, from, offsetof(Work, late_path));
}

// Counts a delay. If it is the longest so far, gives the blame for the caller to fill in; else null.
Blame *work_delay(Work *work, DelayKind kind, uint32_t cycles);
// Counts the part of a channel's last hold on the bus that came after the H-blank.
void work_delay_by_dma(Work *work, const WorkLog *log, unsigned channel);
// Blames a channel, with the stack that set it up if it runs in H-blank.
void work_blame_channel(const WorkLog *log, Blame *blame, unsigned channel);
// Journals a write that has not taken effect yet, and measures its slack.
void work_write(Work *work, WorkLog *log, const GbaAccess *access);
void work_note_slack(WorkLog *log, uint64_t hblank, int32_t slack, uint32_t target);

// Whether delays are why the work, ending at `end`, was late.
bool work_was_held_up(const Work *work, uint64_t end);
// Adds the work to the margins and, if it ran over, to the incidents. A handler's level is still the
// innermost.
void work_close(Work *work, WorkLog *log, uint64_t end);
// The line after an H-blank, if that is in the journal's frame; else SPOILS_NOTHING.
int work_line_after(const WorkLog *log, uint64_t hblank);
