// Which places the archive keeps.
#include "base/memory.h"
#include "frontend/explore/archive.h"
#include "testsuite/support/test.h"

// `_i` says whether the second place is the far end of a walk.
LOOP_TEST(the_far_end_of_a_walk_outlasts_newer_places_of_the_same_appeal, 0, 2) {
    Novelty *novelty = novelty_create();
    Archive *archive = kept(memory_allocate(1, sizeof *archive));
    archive->snapshot_size = 1;
    archive->novelty = novelty;
    for (uint32_t i = 0; i < 2 * ARCHIVE_PLACES; i++)
        archive_add(
            archive,
            (Place){.snapshot = &(uint8_t){0}, .advancing = _i && i == 1, .appeal[APPEAL_VALUES] = 100});
    ck_assert_int_eq(archive->places[1].number == 1, _i);
    archive_free(archive);
    novelty_destroy(novelty);
}
