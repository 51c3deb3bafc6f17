// Seeded random register traffic, to show that how the unit is driven changes nothing that it does.
#include "testsuite/apu/fixture.h"
#include "testsuite/support/random.h"
#include "testsuite/support/test.h"

enum { ACTIONS = 1500, MAX_GAP = 1 << 16 };

typedef struct Subject {
    Apu apu;
    uint64_t empties[2];
    uint64_t sound_hash;
    size_t pairs;
} Subject;

static Subject lazy, eager, mute;

static void count_empties(void *context, unsigned fifo, uint64_t time, uint32_t count) {
    (void)time;
    ((Subject *)context)->empties[fifo] += count;
}

static void start(Subject *subject) {
    memset(subject, 0, sizeof *subject);
    power_on(&subject->apu, (ApuListener){subject, count_empties});
}

static void collect(Subject *subject, uint64_t time) {
    size_t pairs;
    const int16_t *sound = apu_take_sound(&subject->apu, time, &pairs);
    for (size_t index = 0; index < 2 * pairs; index++)
        subject->sound_hash = subject->sound_hash * 1000003 + (uint16_t)sound[index];
    subject->pairs += pairs;
}

static void act(Apu *apu, uint64_t time, uint64_t seed) {
    static const uint16_t masks[] = {0xFFFF, 0xFFFF, 0x00FF, 0xFF00};
    unsigned kind = random_below(&seed, 16), unit = random_below(&seed, 2);
    unsigned offset = SOUND1CNT_L + 2 * random_below(&seed, 32);
    uint32_t value = random_next(&seed);
    if (kind < 6)
        apu_write_fifo(apu, time, unit, value, ~0u);
    else if (kind == 6)
        apu_set_timer(apu, time, unit, time + 1 + value % 3000, random_below(&seed, 1 << value % 18));
    else if (offset == SOUNDCNT_X)
        store(apu, time, offset, value % 16 ? 0x80 : 0);
    else
        apu_write(apu, time, offset, value, masks[kind % 4]);
}

static uint64_t random_gap(uint64_t *seed) {
    return random_below(seed, MAX_GAP >> random_below(seed, 12));
}

static uint64_t wait_and_act(Apu *apu, uint64_t time, uint64_t *seed) {
    time += random_gap(seed);
    act(apu, time, random_next(seed));
    return time;
}

static void assert_same_state(Subject *a, Subject *b, uint64_t time) {
    apu_run(&a->apu, time);
    apu_run(&b->apu, time);
#define EXPECT_SAME(field) ck_assert_mem_eq(&a->apu.field, &b->apu.field, sizeof a->apu.field);
    APU_FIELDS(EXPECT_SAME)
    ck_assert_mem_eq(a->empties, b->empties, sizeof a->empties);
}

LOOP_TEST(spacing_and_output_change_nothing, 0, 20) {
    start(&lazy);
    start(&eager);
    start(&mute);
    uint64_t seed = _i, time = 0;
    for (unsigned action = 0; action < ACTIONS; action++) {
        uint64_t next = time + random_gap(&seed), choice = random_next(&seed);
        for (; time < next; time += 1 + random_below(&seed, 2000))
            collect(&eager, time);
        time = next;
        act(&lazy.apu, time, choice);
        act(&eager.apu, time, choice);
        act(&mute.apu, time, choice);
        if (action % 100 == 0) {
            collect(&lazy, time);
            apu_set_output(&mute.apu, time, action % 500 == 100);
            assert_same_state(&lazy, &eager, time);
            assert_same_state(&lazy, &mute, time);
        }
    }
    collect(&lazy, time);
    collect(&eager, time);
    ck_assert_uint_eq(lazy.pairs, time / 512);
    ck_assert_uint_ne(lazy.sound_hash, 0);
    ck_assert_uint_eq(lazy.sound_hash, eager.sound_hash);
}

LOOP_TEST(a_restored_unit_sounds_the_same, 0, 10) {
    start(&lazy);
    start(&eager);
    uint64_t seed = _i, time = 0;
    for (unsigned action = 0; action < ACTIONS; action++)
        time = wait_and_act(&lazy.apu, time, &seed);
    apu_run(&lazy.apu, time);
#define COPY(field) memcpy(&eager.apu.field, &lazy.apu.field, sizeof lazy.apu.field);
    APU_FIELDS(COPY)
    memcpy(eager.empties, lazy.empties, sizeof lazy.empties);
    apu_restored(&eager.apu, time);
    time += (uint64_t)(FILTER_TAPS + 1) * PSG_SAMPLE_CYCLES; // the filter's memory is not machine state
    collect(&lazy, time);
    collect(&eager, time);
    lazy.sound_hash = eager.sound_hash = 0;
    time += 1000000;
    collect(&lazy, time);
    collect(&eager, time);
    assert_same_state(&lazy, &eager, time);
    ck_assert_uint_eq(lazy.sound_hash, eager.sound_hash);
}

LOOP_TEST(any_bytes_are_a_safe_state, 0, 64) {
    start(&lazy);
    uint64_t seed = _i, time = random_next(&seed) >> (8 + _i % 40), began = time;
#define SCRAMBLE(field) random_fill(&seed, &lazy.apu.field, sizeof lazy.apu.field);
    APU_FIELDS(SCRAMBLE)
    lazy.apu.timers[0].next_overflow >>= _i % 64;
    lazy.apu.psg.channels[_i % PSG_CHANNELS].next_step >>= _i % 64;
    apu_restored(&lazy.apu, time);
    for (unsigned action = 0; action < 100; action++) {
        time = wait_and_act(&lazy.apu, time, &seed);
        collect(&lazy, time);
        uint64_t request = apu_next_request(&lazy.apu, action % 2);
        ck_assert(request > time);
    }
    ck_assert_uint_eq(lazy.pairs, time / 512 - began / 512);
}

TEST(uncollected_sound_is_dropped) {
    start(&lazy);
    collect(&lazy, SECOND / 2);
    ck_assert_uint_eq(lazy.pairs, 16384);
    collect(&lazy, 10 * SECOND);
    ck_assert_uint_le(lazy.pairs, 16384 + MIXER_CAPACITY);
}
