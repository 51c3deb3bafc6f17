// Threads and locks.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Thread Thread;
typedef struct Lock Lock;

// Null if the system has no thread to give, so that the caller can do the work itself.
Thread *thread_start(void (*run)(void *context), void *context);
// Waits for it to end, and frees it. Accepts null.
void thread_join(Thread *thread);
// How many processors this process may use; at least 1.
size_t thread_count_processors(void);

Lock *lock_create(void);
// Accepts null.
void lock_destroy(Lock *lock);
void lock_take(Lock *lock);
// Takes the lock only if nobody has it.
bool lock_try(Lock *lock);
void lock_release(Lock *lock);
