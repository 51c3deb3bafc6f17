#include "testsuite/probe/fixture.h"

// Counted in guest/margins.S, and from the BIOS's stub.
enum {
    BIOS_ENTRY = 20,
    BIOS_EXIT = 11,
    HANDLER_CYCLES = BIOS_ENTRY + 26 + 202 + BIOS_EXIT,
    MASK_OVERHEAD = 10,
    SHORT_MASK = 4 * 100 + MASK_OVERHEAD,
    LONG_MASK = 4 * 50000 + MASK_OVERHEAD,
};

typedef struct Timekeeper {
    uint64_t requested;
    uint32_t to_cpu; // from the last V-blank request until the CPU left the program
} Timekeeper;

static void note_request(void *context, uint64_t time, unsigned source, bool merged) {
    ((Timekeeper *)context)->requested = source == 0 && !merged ? time : 0;
}

static void note_entry(void *context, uint64_t time) {
    Timekeeper *stopwatch = context;
    if (stopwatch->requested)
        stopwatch->to_cpu = time - stopwatch->requested;
}

LOOP_TEST(latency_and_handler_time_are_those_counted, 0, 2) {
    Trial trial = {.rom = "margins", .frames = 12, .plain = _i};
    Timekeeper stopwatch = {0};
    trial_start(&trial);
    gba_attach(trial.gba,
               &(GbaObserver){.context = &stopwatch, .irq_raise = note_request, .irq_begin = note_entry});
    const IrqMargins *vblank = &trial_finish(&trial)->irqs[irq_source_named("vblank")];
    ck_assert_uint_eq(vblank->served, 11);
    ck_assert_uint_eq(vblank->lost, 0);
    ck_assert_uint_eq(vblank->latency.min, stopwatch.to_cpu + BIOS_ENTRY);
    ck_assert_uint_eq(vblank->latency.max, stopwatch.to_cpu + BIOS_ENTRY);
    ck_assert_uint_eq(vblank->handler.min, HANDLER_CYCLES);
    ck_assert_uint_eq(vblank->handler.sum, HANDLER_CYCLES * vblank->served);
    ck_assert_str_eq(vblank->handler_function, "callback");
}

TEST(a_long_mask_names_the_function_that_held_it_and_loses_an_interrupt) {
    Trial trial = {.rom = "margins", .frames = 12};
    const IrqMargins *timer = &trial_run(&trial)->irqs[irq_source_named("timer0")];
    ck_assert_uint_eq(timer->longest_masked, LONG_MASK);
    ck_assert_str_eq(timer->longest_masked_function, "critical");
    ck_assert_uint_eq(timer->longest_masked_at.frame, 6);
    ck_assert_uint_eq(timer->lost, 1);
    ck_assert_uint_eq(timer->raised, timer->served + timer->lost);
    ck_assert_uint_gt(timer->latency.max, LONG_MASK / 2);
    ck_assert_uint_eq(timer->latency.max_at.frame, 6);
    ck_assert_uint_eq(irq_cycles_percentile(&timer->latency, 90), timer->latency.min);
    ck_assert_uint_eq(irq_cycles_percentile(&timer->latency, 100), timer->latency.max);
}

TEST(skipped_frames_leave_no_trace) {
    Trial trial = {.rom = "margins", .frames = 12, .options.profile.skip = 7};
    const IrqMargins *timer = &trial_run(&trial)->irqs[irq_source_named("timer0")];
    ck_assert_uint_eq(timer->longest_masked, SHORT_MASK);
    ck_assert_uint_eq(timer->lost, 0);
    ck_assert_uint_eq(timer->served, 3 * 5);
}

TEST(a_nested_interrupt_is_not_its_outer_handlers_time) {
    Trial trial = {.rom = "calls", .frames = 10, .options.output = {.exit_on_swi = true, .exit_swi = 3}};
    const Result *result = trial_run(&trial);
    const IrqMargins *outer = &result->irqs[irq_source_named("timer0")];
    const IrqMargins *inner = &result->irqs[irq_source_named("timer1")];
    ck_assert_uint_eq(inner->served, 1);
    ck_assert_str_eq(outer->handler_function, "outer_callback");
    ck_assert_uint_eq(outer->handler.sum + inner->handler.sum,
                      function_named(&result->profile, "BIOS IRQ")->total);
}
