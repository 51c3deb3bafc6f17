// How likely a game is to find new code if it goes on. That is mostly told by how seldom the code and data of
// its last outing have been seen, since what is rare has had the least chance to show what it leads to. A
// long game also counts for more, because few others get as far.
#pragma once

#include "frontend/explore/novelty.h"

enum { PROMISE_OUTINGS = 64 };

// The promise of the latest outings. All zero is empty.
typedef struct Promises {
    double latest[PROMISE_OUTINGS];
    size_t added;
} Promises;

// Adds an outing that has all its stops, and that `novelty` has taken in. Gives the percentage of the latest
// outings that promised no more, which unlike the promise itself means the same for every ROM.
unsigned promises_rank(Promises *promises, const Novelty *novelty, const Outing *outing);
