// Each of the fast loop's handlers must end by jumping to the next. If it called it, the host's stack would
// grow with each instruction.
#include "emu/gba.h"
#include "testsuite/support/program.h"

enum { FRAMES = 3, MOST_STACK = 16 << 10 };

typedef struct Gauge {
    uintptr_t lowest;
    unsigned readings;
} Gauge;

static void read_gauge(void *context, const GbaJump *jump) {
    (void)jump;
    Gauge *gauge = context;
    gauge->lowest = MIN(gauge->lowest, (uintptr_t)__builtin_frame_address(0));
    gauge->readings++;
}

TEST(a_long_stay_in_the_fast_loop_takes_little_stack) {
    uintptr_t top = (uintptr_t)__builtin_frame_address(0);
    Gauge gauge = {.lowest = top};
    Bytes rom = folder_read(GUEST_DIR "/busy.gba");
    Gba *gba = gba_create(&(GbaConfig){.rom = rom.data, .rom_size = rom.size});
    gba_attach(gba, &(GbaObserver){.context = &gauge, .jump = read_gauge});
    gba_run_until(gba, gba_frame_end(FRAMES));
    ck_assert_ptr_null(gba_crash(gba));
    ck_assert_uint_gt(gauge.readings, 5000);
    ck_assert_uint_lt(top - gauge.lowest, MOST_STACK);
    gba_destroy(gba);
}
