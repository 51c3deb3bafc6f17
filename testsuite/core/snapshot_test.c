// Restoring state that no console could have been in.
#include "emu/console.h"
#include "testsuite/support/test.h"

// Observers index their tables by these bits.
TEST(interrupt_sources_that_do_not_exist_are_dropped) {
    static const uint32_t branch_to_self = 0xEAFFFFFE;
    Gba *gba = gba_create(&(GbaConfig){.rom = (const uint8_t *)&branch_to_self, .rom_size = 4});
    gba->irq.enabled = gba->irq.flags = gba->irq.master_enable = UINT16_MAX;
    size_t size = gba_snapshot_size(gba);
    void *snapshot = kept(malloc(size));
    gba_snapshot(gba, snapshot);
    ck_assert(gba_restore(gba, snapshot, size));
    ck_assert_uint_eq(gba_irq_info(gba).enabled, 0x3FFF);
    ck_assert_uint_eq(gba_peek(gba, GBA_IO + 0x202, 2), 0x3FFF);
    ck_assert_uint_eq(gba_peek(gba, GBA_IO + 0x208, 2), 1);
    gba_destroy(gba);
}
