// lag_frame: a program that paces itself by V-blank was still working when the next one came.
// Waiting is a halt or a polling loop in the main program; time in interrupts is neither work nor waiting.
// The console reports simple loops. Any other is found by a look at what runs just after a missed V-blank.
// A look can take work for polling, so it only ever excuses.
#pragma once

#include "emu/probe/program/polling.h"
#include "emu/probe/verdict/reporter.h"

typedef struct Lag {
    Reporter *reporter;
    uint64_t accounted; // the main program's time is counted up to here
    uint64_t worked;    // its cycles since it last waited
    uint64_t waited;    // its cycles of waiting since V-blank
    bool halted;
    bool halted_last;    // its last wait was a halt
    bool woken_by_other; // which a timer or the like ended
    bool unpaced_work;   // its present work began so, and owes nothing to V-blank
    bool started;        // it has been waiting at some V-blank
    bool met;            // it was waiting at the last V-blank that it did not miss
    bool paced;          // and went to work straight after that one

    // V-blanks that found it working. They count once it waits again, for otherwise it is not lagging.
    uint32_t missed;
    uint64_t first_missed, last_missed;
    Growth growth;
    Blame blame;
    uint64_t excused; // the V-blank after them, if it found the program polling; else 0

    bool looking;
    Polling polling;
} Lag;

void lag_init(Lag *lag, Reporter *reporter);
void lag_halt(Lag *lag, uint64_t time, bool halted);
void lag_wait(Lag *lag, uint64_t from, uint64_t until);
void lag_irq_enter(Lag *lag, uint64_t time);
void lag_irq_leave(Lag *lag, uint64_t time);
// An immediate DMA transfer begins.
void lag_copy(Lag *lag);
// Traced events, whoever asked for them.
void lag_instruction(Lag *lag, uint32_t address);
void lag_access(Lag *lag, const GbaAccess *access);
void lag_frame_end(Lag *lag, uint64_t time);
void lag_finish(Lag *lag);
