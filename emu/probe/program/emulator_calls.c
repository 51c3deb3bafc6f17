#include "emu/probe/program/emulator_calls.h"

#include "bios/bios.h"

void emulator_calls_check(Reporter *reporter, uint64_t time, unsigned swi_number) {
    if (swi_number != BIOS_VBA_PRINT)
        return;
    Blame blame;
    blame_running(reporter, &blame);
    Occurrence call = {.kind = FINDING_EMULATOR_CALL,
                       .severity = FINDING_WARNING,
                       .time = time,
                       .count = 1,
                       .blame = &blame};
    reporter_add(reporter, call,
                 "%s called SWI 0xFF, VisualBoyAdvance's debug print; a console has no such call",
                 blame_name(reporter, &blame));
}
