#include "emu/debug/snapshots.h"

#include "testsuite/support/random.h"
#include "testsuite/support/test.h"

enum { SIZE = 20000, BUDGET = 2 << 20 };

static const uint8_t *contents_at(uint64_t time, size_t changing) {
    static uint8_t bytes[SIZE];
    memset(bytes, 7, SIZE);
    random_fill(&time, bytes + SIZE - changing, changing);
    return bytes;
}

static void expect_kept_whole(const Snapshots *snapshots, uint64_t time, size_t changing) {
    uint8_t loaded[SIZE];
    snapshots_load(snapshots, time, loaded, SIZE);
    ck_assert(!memcmp(loaded, contents_at(snapshots_before(snapshots, time), changing), SIZE));
}

TEST(unchanged_pages_are_stored_once) {
    Snapshots *snapshots = snapshots_create(SIZE, BUDGET);
    for (uint64_t time = 1; time <= 500; time++)
        snapshots_add(snapshots, time, contents_at(time, 100), false);
    ck_assert_uint_eq(snapshots_count(snapshots), 500);
    for (uint64_t time = 1; time <= 500; time += 7)
        expect_kept_whole(snapshots, time, 100);
    snapshots_destroy(snapshots);
}

TEST(gaps_grow_with_distance_and_the_budget_holds) {
    enum { LAST = 3000 };
    Snapshots *snapshots = snapshots_create(SIZE, BUDGET);
    for (uint64_t time = 1; time <= LAST; time++) {
        snapshots_add(snapshots, time, contents_at(time, SIZE), time == 100);
        ck_assert_uint_le(snapshots_bytes(snapshots), BUDGET);
    }
    for (uint64_t time = 1; time <= LAST; time += 13) {
        ck_assert_uint_le(time - snapshots_before(snapshots, time), (LAST - time) / 4);
        expect_kept_whole(snapshots, time, SIZE);
    }
    ck_assert_uint_eq(snapshots_before(snapshots, 0), 1);
    ck_assert_uint_eq(snapshots_next_edit(snapshots, 99), 100);
    ck_assert_uint_eq(snapshots_next_edit(snapshots, 100), UINT64_MAX);
    snapshots_destroy(snapshots);
}

TEST(endless_edits_cost_the_oldest_history) {
    Snapshots *snapshots = snapshots_create(SIZE, BUDGET);
    for (uint64_t time = 1; time <= 500; time++)
        snapshots_add(snapshots, time, contents_at(time, SIZE), true);
    ck_assert_uint_le(snapshots_bytes(snapshots), BUDGET);
    ck_assert_uint_eq(snapshots_before(snapshots, 0), 501 - snapshots_count(snapshots));
    snapshots_forget_after(snapshots, 490);
    ck_assert_uint_eq(snapshots_before(snapshots, 500), 490);
    expect_kept_whole(snapshots, 500, SIZE);
    snapshots_destroy(snapshots);
}
