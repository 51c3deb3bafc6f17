#include "testsuite/apu/fixture.h"
#include "testsuite/support/random.h"
#include "testsuite/support/test.h"

enum { A_BOTH_SIDES_FULL = 0x0304, RESET_A = 0x0800 };

typedef struct Empties {
    unsigned calls;
    uint64_t first;
    uint64_t count;
} Empties;

static Apu apu;
static Empties empties[2];

static void note_empty(void *context, unsigned fifo, uint64_t time, uint32_t count) {
    Empties *seen = (Empties *)context + fifo;
    if (!seen->calls++)
        seen->first = time;
    seen->count += count;
}

static void start(uint16_t soundcnt_h) {
    memset(empties, 0, sizeof empties);
    power_on(&apu, (ApuListener){empties, note_empty});
    store(&apu, 0, SOUNDCNT_H, soundcnt_h);
}

static void queue_words(uint64_t time, unsigned count) {
    while (count--)
        ck_assert(!apu_write_fifo(&apu, time, 0, 0x04030201, ~0u));
}

TEST(holds_seven_words_and_the_playing_one) {
    start(0);
    queue_words(0, 7);
    apu_set_timer(&apu, 0, 0, 100, 0);
    queue_words(100, 1);
    ck_assert_uint_eq(apu_fifo_level(&apu, 0), 31);
    ck_assert(apu_write_fifo(&apu, 100, 0, 0, ~0u));
    ck_assert_uint_eq(apu_fifo_level(&apu, 0), 3);
}

TEST(requests_with_three_words_queued) {
    start(0);
    ck_assert_uint_eq(apu_next_request(&apu, 0), APU_NEVER);
    apu_set_timer(&apu, 0, 0, 1000, 100);
    queue_words(0, 3);
    ck_assert_uint_eq(apu_next_request(&apu, 0), 1000);
    queue_words(0, 1);
    ck_assert_uint_eq(apu_next_request(&apu, 0), 1100);
    queue_words(1100, 4);
    ck_assert_uint_eq(apu_next_request(&apu, 0), 2700);
    apu_set_timer(&apu, 1100, 0, 1200, 0);
    ck_assert_uint_eq(apu_next_request(&apu, 0), APU_NEVER);
}

TEST(reset_and_master_off_empty_it) {
    start(0);
    queue_words(0, 2);
    store(&apu, 0, SOUNDCNT_H, RESET_A);
    ck_assert_uint_eq(apu_fifo_level(&apu, 0), 0);
    queue_words(0, 2);
    store(&apu, 0, SOUNDCNT_X, 0);
    queue_words(0, 9);
    ck_assert_uint_eq(apu_fifo_level(&apu, 0), 0);
    apu_set_timer(&apu, 0, 0, 10, 10);
    ck_assert_uint_eq(apu_next_request(&apu, 0), APU_NEVER);
    apu_run(&apu, 1000);
    ck_assert_uint_eq(empties[0].calls, 0);
}

LOOP_TEST(a_starved_stretch_is_one_report, 0, 2) {
    start(0x4000); // FIFO B is on timer 1, which is stopped
    apu_set_output(&apu, 0, _i);
    queue_words(0, 1);
    apu_set_timer(&apu, 0, 0, 1, 1);
    apu_run(&apu, SECOND);
    ck_assert_uint_eq(empties[0].calls, 1);
    ck_assert_uint_eq(empties[0].first, 5);
    ck_assert_uint_eq(empties[0].count, SECOND - 4);
    ck_assert_uint_eq(empties[1].calls, 0);
}

TEST(a_stretch_beyond_32_bits_is_counted_whole) {
    start(0);
    apu_set_output(&apu, 0, false);
    apu_set_timer(&apu, 0, 0, 1, 1);
    apu_run(&apu, UINT64_C(1) << 34);
    ck_assert_uint_eq(empties[0].count, UINT64_C(1) << 34);
}

TEST(a_narrow_write_queues_a_whole_word_and_the_last_byte_is_held) {
    start(A_BOTH_SIDES_FULL);
    apu_write_fifo(&apu, 0, 0, 0x80FF7F01, ~0u);
    queue_words(0, 6);
    apu_set_timer(&apu, 0, 0, 1, 1);
    apu_set_timer(&apu, 100, 0, 512, 512);
    apu_write_fifo(&apu, 100, 0, 0x55550255, 0x0000FF00);
    static const int8_t expected[] = {4, 1, 2, -1, -128, -128, -128};
    size_t pairs;
    const int16_t *sound = apu_take_sound(&apu, 512 * sizeof expected, &pairs);
    ck_assert_uint_eq(pairs, sizeof expected);
    for (size_t index = 0; index < 2 * pairs; index++)
        ck_assert_int_eq(sound[index], 256 * expected[index / 2]);
}

TEST(output_stage) {
    static const struct {
        uint16_t soundcnt_h, soundbias;
        int8_t a, b;
        int left, right; // in steps of the 10-bit level
    } cases[] = {
        {0x1204, 0x0200, 10, 20, 40, 40},        // A left at full volume, B right at half
        {0x330C, 0x0200, 100, 100, 510, 510},    // clipped above
        {0x330C, 0x0200, -100, -99, -512, -512}, // and below
        {0x0304, 0x0100, -100, 0, -256, -256},   // a low bias clips sooner
        {0x0304, 0x0000, 0, 0, 0, 0},
        {0x0300, 0x4200, 7, 0, 12, 12},  // 8 bits
        {0x0300, 0xC200, 15, 0, 16, 16}, // 6 bits
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        start(cases[index].soundcnt_h);
        store(&apu, 0, SOUNDBIAS, cases[index].soundbias);
        apu_write_fifo(&apu, 0, 0, cases[index].a, ~0u);
        apu_write_fifo(&apu, 0, 1, cases[index].b, ~0u);
        apu_set_timer(&apu, 0, 0, 1, 0);
        size_t pairs;
        const int16_t *sound = apu_take_sound(&apu, UINT64_C(512) * (FILTER_TAPS + 1), &pairs);
        ck_assert_int_eq(sound[2 * pairs - 2], 64 * cases[index].left);
        ck_assert_int_eq(sound[2 * pairs - 1], 64 * cases[index].right);
    }
}

// Fed as DMA would feed it, the FIFO plays byte k of the stream from overflow k, at any rate.
LOOP_TEST(a_fed_stream_is_played_whole, 0, 28) {
    enum { LENGTH = 1 << 16, END = 300000 };
    static int8_t stream[LENGTH];
    uint64_t seed = _i;
    random_fill(&seed, stream, LENGTH);
    uint64_t period = 8 + random_below(&seed, 16 << _i % 14), first = 1 + random_below(&seed, 5000);
    start(A_BOTH_SIDES_FULL);
    apu_set_timer(&apu, 0, 0, first, period);
    size_t fed = 0, pairs;
    for (uint64_t time = 0; time < END; time = apu_next_request(&apu, 0))
        for (unsigned word = 0; word < 4; word++, fed += 4) {
            uint32_t value;
            memcpy(&value, &stream[fed], sizeof value);
            ck_assert(!apu_write_fifo(&apu, time, 0, value, ~0u));
        }
    const int16_t *sound = apu_take_sound(&apu, END, &pairs);
    ck_assert_uint_eq(pairs, END / 512);
    for (size_t pair = 0; pair < pairs; pair++) {
        uint64_t time = 512 * pair + 511;
        ck_assert_int_eq(sound[2 * pair], time < first ? 0 : 256 * stream[(time - first) / period]);
    }
    ck_assert_uint_eq(empties[0].count, 0);
}
