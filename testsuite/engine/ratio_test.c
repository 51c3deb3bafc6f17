// The engine's division, against the host's.
#include "engine/ratio.h"
#include "testsuite/support/random.h"
#include "testsuite/support/test.h"

static uint64_t random_bits(uint64_t *seed, unsigned most) {
    uint64_t bits = (uint64_t)random_below(seed, UINT32_MAX) << 32 | random_below(seed, UINT32_MAX);
    return bits >> (63 - random_below(seed, most));
}

static uint32_t exact(uint32_t dividend, unsigned shift, uint64_t divisor) {
    uint64_t quotient = divisor ? ((uint64_t)dividend << shift) / divisor : UINT32_MAX;
    return quotient < UINT32_MAX ? quotient : UINT32_MAX;
}

TEST(it_is_exact_for_short_divisors_and_never_high) {
    uint64_t seed = 1;
    for (unsigned i = 0; i < 300000; i++) {
        uint32_t dividend = random_bits(&seed, 32);
        unsigned shift = random_below(&seed, 33);
        uint64_t divisor = i % 2 ? random_bits(&seed, 24) << random_below(&seed, 41) : random_bits(&seed, 64);
        uint32_t wanted = exact(dividend, shift, divisor), got = snd_ratio(dividend, shift, divisor);
        if (got > wanted || wanted - got > (i % 2 ? 0 : (wanted >> 23) + 1))
            ck_abort_msg("%u << %u / %llu gave %u", dividend, shift, (unsigned long long)divisor, got);
    }
}

TEST(a_reciprocal_is_exact) {
    uint64_t seed = 1;
    for (uint32_t divisor = 1 << 15; divisor <= 1 << 30; divisor += 1 + random_below(&seed, divisor >> 14))
        if (snd_reciprocal(divisor) != exact(1 << 30, SND_RECIPROCAL_BITS - 30, divisor))
            ck_abort_msg("%u gave %u", divisor, snd_reciprocal(divisor));
    for (unsigned bit = 15; bit <= 30; bit++)
        ck_assert_uint_eq(snd_reciprocal(1 << bit), 1 << (SND_RECIPROCAL_BITS - bit));
}
