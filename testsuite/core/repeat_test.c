// Skipping the turns of a loop that repeats must change nothing that can be seen.
#include "emu/gba.h"
#include "testsuite/support/program.h"

enum { FRAMES = 130, FRAMES_A_PRESS = 12 };

typedef struct Witness {
    uint64_t reads, calls_for_reads, jumps;
} Witness;

static uint16_t press_a_now_and_then(void *context, uint32_t frame) {
    (void)context;
    return frame % FRAMES_A_PRESS >= FRAMES_A_PRESS - 2;
}

static void on_keys_read(void *context, uint64_t count) {
    Witness *witness = context;
    witness->reads += count;
    witness->calls_for_reads++;
}

static void on_jump(void *context, const GbaJump *jump) {
    Witness *witness = context;
    witness->jumps = witness->jumps * 31 + jump->time;
}

LOOP_TEST(skipped_turns_leave_the_same_console, 0, 2) {
    Bytes rom = folder_read(GUEST_DIR "/polls.gba");
    Gba *consoles[2];
    Witness witnesses[2] = {0};
    for (unsigned plain = 0; plain < 2; plain++) {
        consoles[plain] = gba_create(&(GbaConfig){
            .rom = rom.data, .rom_size = rom.size, .keys = press_a_now_and_then, .plain = plain});
        gba_attach(consoles[plain], &(GbaObserver){.context = &witnesses[plain],
                                                   .keys_read = on_keys_read,
                                                   .jump = _i ? on_jump : NULL});
    }
    for (unsigned frame = 0; frame < FRAMES; frame++) {
        for (unsigned plain = 0; plain < 2; plain++)
            ck_assert_int_eq(gba_run_frame(consoles[plain]), GBA_STOP_DONE);
        ck_assert_uint_eq(gba_state_hash(consoles[0]), gba_state_hash(consoles[1]));
        ck_assert_uint_eq(gba_cycles(consoles[0]).data_waits, gba_cycles(consoles[1]).data_waits);
        ck_assert_uint_eq(witnesses[0].reads, witnesses[1].reads);
        ck_assert_uint_eq(witnesses[0].jumps, witnesses[1].jumps);
    }
    ck_assert_uint_lt(witnesses[0].calls_for_reads, witnesses[1].calls_for_reads * 2 / 3);
    for (unsigned plain = 0; plain < 2; plain++)
        gba_destroy(consoles[plain]);
}
