// The ways in which the user or the system may ask the program to stop, or make it.
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef enum InterruptEffect {
    INTERRUPT_ENDS_PROGRAM, // as at first
    INTERRUPT_IS_NOTED,
    INTERRUPT_ENDS_READ, // a read that is waiting fails with EINTR
} InterruptEffect;

// Says what Ctrl+C does from now on, and forgets any that was noted.
void signals_set_interrupt(InterruptEffect effect);
// Whether Ctrl+C has been noted since the last call.
bool signals_take_interrupt(void);

// From now on Ctrl+C, `kill` and the closing of the terminal are only noted, for the program to end in order.
void signals_catch_endings(void);
bool signals_want_ending(void);

// Whether `job` crashes, as tried in a copy of the process whose work is thrown away. Windows cannot make
// such a copy, and always says no.
bool signals_would_crash(void (*job)(void *context), void *context);

// From now on a write to a pipe that nobody reads fails, where it would have ended the program.
void signals_survive_closed_pipes(void);
// Whether that is why a write to `stream` has just failed.
bool signals_pipe_was_closed(FILE *stream);
