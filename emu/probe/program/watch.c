#include "emu/probe/program/watch.h"

#include "base/memory.h"
#include "emu/probe/program/freeze.h"
#include "emu/probe/program/hang.h"
#include "emu/probe/program/panic.h"

#include <stdlib.h>

struct ProgramWatch {
    Reporter *reporter;
    Hang hang;
};

static void on_frame_end(void *context, uint32_t frame, uint64_t time) {
    (void)frame, (void)time;
    ProgramWatch *watch = context;
    hang_frame_end(&watch->hang);
}

static void on_deepen(void *context, const GbaJump *jump, uint32_t lowest) {
    (void)lowest;
    ProgramWatch *watch = context;
    panic_check_entry(watch->reporter, jump);
}

ProgramWatch *program_watch_create(Reporter *reporter) {
    ProgramWatch *watch = memory_allocate(1, sizeof *watch);
    watch->reporter = reporter;
    hang_init(&watch->hang, reporter);
    call_stack_listen(reporter->config.stack, &(CallListener){.context = watch, .deepen = on_deepen});
    gba_attach(reporter->gba, &(GbaObserver){.context = watch, .frame_end = on_frame_end});
    return watch;
}

void program_watch_finish(ProgramWatch *watch) {
    hang_finish(&watch->hang);
    freeze_take_blame(watch->reporter->findings);
    gba_detach(watch->reporter->gba, watch);
    free(watch);
}
