// Division for pitches and tempos. The console has no instruction for it, and the compiler's routines take
// from 500 to 1,500 cycles.
#pragma once

#include <stdint.h>

// (dividend << shift) / divisor, rounded down; UINT32_MAX if that does not fit. It is exact if the divisor
// has at most 24 significant bits, and else low by at most one part in 2^23.
uint32_t snd_ratio(uint32_t dividend, unsigned shift, uint64_t divisor);

enum { SND_RECIPROCAL_BITS = 36 };

// Exactly 2^SND_RECIPROCAL_BITS / divisor, rounded down, for a divisor from 2^15 to 2^30. It takes a third of
// the time.
uint32_t snd_reciprocal(uint32_t divisor);
