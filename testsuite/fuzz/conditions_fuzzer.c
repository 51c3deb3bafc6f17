// Conditions on a running game. The first four lines of an input are `from`, `until`, `reach` and `never`,
// and the rest is a key script.
#include "testsuite/fuzz/fuzz.h"

#include "frontend/run/pilot.h"

#include <stdlib.h>

enum { FROM, UNTIL, REACH, NEVER, CONDITIONS, FRAMES = 24 };

// A condition that did not hold must fail the run, unless it is a `never`.
static void check_course(const Course *course) {
    bool failed = false, should_fail = false;
    for (const Milestone *each = course->milestones; each < course->milestones + course->count; each++) {
        fuzz_require(!each->held || each->frame < FRAMES);
        failed |= each->failure != NULL;
        should_fail |= each->held == (each->role == MILESTONE_NEVER);
    }
    fuzz_require(course->frames <= FRAMES && (failed || !should_fail));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static FuzzGame rom = {.name = "racer"};
    Game game = fuzz_game(&rom)->game;
    const char *lines[CONDITIONS];
    for (size_t i = 0; i < CONDITIONS; i++)
        lines[i] = fuzz_take_text(&data, &size, "\n");
    game.options.conditions = (ConditionOptions){.from = *lines[FROM] ? lines[FROM] : NULL,
                                                 .until = *lines[UNTIL] ? lines[UNTIL] : NULL,
                                                 .reach = {&lines[REACH], *lines[REACH] != 0},
                                                 .never = {&lines[NEVER], *lines[NEVER] != 0}};
    game.script = game.keys = (KeyScript){0};
    Error error;
    if (!keys_parse_file("input", data, size, &game.script, &error))
        fuzz_check_refusal(&error, "input");
    else if (!pilot_find_course(&game, rom.symbols, &(PilotOptions){.frames = FRAMES}, &error))
        fuzz_check_refusal(&error, "racer.elf");
    else
        check_course(&game.course);
    keys_free(&game.script);
    game_forget_course(&game);
    for (size_t i = 0; i < CONDITIONS; i++)
        free((char *)lines[i]);
    return 0;
}
