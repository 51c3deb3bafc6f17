// CpuSet and CpuFastSet.
#include "testsuite/bios/caller.h"

enum { FILL = 1 << 24, WORDS = 1 << 26, IGNORED_BITS = 7 << 21, AREA = 512 };

static const struct {
    unsigned number;
    uint32_t mode;
    unsigned unit, granule; // in bytes
    unsigned call_cycles, granule_cycles;
} kinds[] = {
    {SWI_CPU_SET, 0, 2, 2, 49, 11},       {SWI_CPU_SET, FILL, 2, 2, 50, 8},
    {SWI_CPU_SET, WORDS, 4, 4, 47, 10},   {SWI_CPU_SET, WORDS | FILL, 4, 4, 48, 7},
    {SWI_CPU_FAST_SET, 0, 4, 32, 46, 23}, {SWI_CPU_FAST_SET, FILL, 4, 32, 56, 13},
};

// PeterLemon's BIOSCPUSET and BIOSCPUFASTSET time all six kinds.
LOOP_TEST(every_kind_takes_the_consoles_time, 0, COUNT_OF(kinds)) {
    for (unsigned granules = 1; granules < 40; granules++) {
        unsigned count = granules * kinds[_i].granule / kinds[_i].unit;
        ck_assert_uint_eq(CALL(kinds[_i].number, SOURCE, DESTINATION, kinds[_i].mode | count).cycles,
                          kinds[_i].call_cycles + granules * kinds[_i].granule_cycles);
    }
}

LOOP_TEST(every_count_writes_just_its_bytes, 0, COUNT_OF(kinds)) {
    uint64_t seed = 1;
    uint8_t source[AREA];
    for (unsigned i = 0; i < AREA; i++)
        source[i] = draw(&seed) | 1;
    put_bytes(SOURCE, source, AREA);
    for (unsigned count = 0; count < 70; count++) {
        unsigned unit = kinds[_i].unit, granule = kinds[_i].granule;
        uint8_t expected[AREA] = {0};
        for (unsigned i = 0; i < (count * unit + granule - 1) / granule * granule; i++)
            expected[i] = source[kinds[_i].mode & FILL ? i % unit : i];
        CALL(kinds[_i].number, SOURCE, DESTINATION, kinds[_i].mode | IGNORED_BITS | count);
        expect_bytes(DESTINATION, expected, AREA);
    }
}

LOOP_TEST(sources_that_touch_the_bios_are_refused, 0, COUNT_OF(kinds)) {
    static const uint32_t sources[] = {0, 0x3FF0, 0x01FFFFF0, 0x0FFFFFF0, 0x10000000};
    fill_words(DESTINATION, 4, 0x5A5A5A5A);
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        CALL(kinds[_i].number, sources[i], DESTINATION, kinds[_i].mode | 16);
    ck_assert_uint_eq(gba_peek(gba, DESTINATION, 4), 0x5A5A5A5A);
}

// The mGBA suite's "CpuSet" timing.
TEST(wait_states_add_to_a_copys_time) {
    ck_assert_uint_eq(CALL(SWI_CPU_FAST_SET, GBA_EWRAM, GBA_EWRAM, 256).cycles + DISPATCH_CYCLES, 3390);
}

TEST(only_word_copies_advance_the_pointers) {
    Returned halfwords = CALL(SWI_CPU_SET, SOURCE, DESTINATION, 4);
    ck_assert(halfwords.r0 == SOURCE && halfwords.r1 == DESTINATION);
    Returned words = CALL(SWI_CPU_SET, SOURCE, DESTINATION, WORDS | 4);
    ck_assert(words.r0 == SOURCE + 16 && words.r1 == DESTINATION + 16);
}
