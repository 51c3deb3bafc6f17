// The signs that a program is getting somewhere: it finishes a wait, or reads the keys. They cost little to
// follow, on the run's console and on a replay alike.
//
// The signs that count are those of the *resident* code. That is the main program or, if an interrupt has not
// returned for a long time, that interrupt's handler, since nothing beneath it runs any more.
#pragma once

#include "emu/probe/call_stack.h"

// A one-screen demo waits for V-blank once or twice as it sets its picture up.
enum { FRAMES_OF_A_LOOP = 4 };
// A frame loop has no more waits than this, and comes back to each within this many frames.
enum { WAITS_OF_A_LOOP = 4, LONGEST_TURN = 8 };

typedef struct WaitPlace {
    uint32_t calls; // a hash of the calls that lead to it
    uint64_t reached;
} WaitPlace;

typedef struct Vitals {
    CallStack *stack;
    uint32_t resident; // its level of the call stack
    uint64_t alive_at; // its latest sign of life
    uint64_t keys_read_at, waited_at;
    uint64_t idle_at; // when it was last seen to halt or poll

    // The frames in which it finished a wait, and those in which interrupts read the keys.
    uint32_t waiting_frames, last_waiting_frame;
    uint32_t key_reads; // by the resident code in this frame
    uint32_t key_frames, last_key_frame;
    uint32_t handler_key_frames, last_handler_key_frame;

    // The present frame loop, which began when the program last waited in a new place.
    WaitPlace places[WAITS_OF_A_LOOP];
    uint32_t last_place;
    uint64_t loop_since;
    uint32_t frames_before_loop; // `waiting_frames` then

    // The latest BIOS call that waits.
    bool wait_is_new;
    uint16_t awaited; // the interrupts that IntrWait was asked for
    uint64_t halted_at;

    // The latest polling loop, by the address of its head; 0 once the program is known to have left it.
    uint32_t loop;
    uint64_t loop_entered;
    // GbaCycles.executed at its latest turn, plus what interrupts have executed since.
    uint64_t loop_executed;
    uint64_t executed_before_irq;
    bool lost_count; // in a copy that follows a replay, which may have begun a turn later

    uint64_t irq_left_at; // when an interrupt last returned to the resident code
    uint64_t ran_at;      // when that code last ran for more than an instruction or two between interrupts
} Vitals;

// Follows the console of `stack` from now on, starting afresh if `vitals` is zeroed. Detach it with
// gba_detach(gba, vitals).
void vitals_attach(Vitals *vitals, CallStack *stack);

// Whether it has gone round a loop that waits for something on each frame.
bool vitals_had_frame_loop(const Vitals *vitals);
// The same, before the loop that it is in now.
bool vitals_had_earlier_loop(const Vitals *vitals);
// Whether it is going round such a loop now, or at least keeps looking at the beam.
bool vitals_paced(const Vitals *vitals);
// Whether anything has read the keys in several frames, as a demo never does.
bool vitals_had_player(const Vitals *vitals);
// Whether the resident code has just read the keys; and whether it has not, though it used to.
bool vitals_listens(const Vitals *vitals);
bool vitals_went_deaf(const Vitals *vitals);
bool vitals_handler_listens(const Vitals *vitals);
// Whether interrupts have followed each other without a break for the last two frames.
bool vitals_starved(const Vitals *vitals);
// Whether the resident code has lately been halted or in a polling loop.
bool vitals_idle(const Vitals *vitals);
// The index in the call stack of the resident code's innermost frame.
uint32_t vitals_resident_frame(const Vitals *vitals);

typedef enum BiosWait { BIOS_WAIT_NONE, BIOS_WAIT_HALT, BIOS_WAIT_FLAG } BiosWait;

// How the SWI with this number waits.
BiosWait bios_wait_of(int number);
