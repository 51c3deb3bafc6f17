// Inlined functions in profiles, call stacks and the debugger, and the advice on what to move to IWRAM.
#include "testsuite/probe/fixture.h"
#include "testsuite/support/program.h"

#include <math.h>

enum { SKIP = 2, FRAMES = 10 };

#define ELF GUEST_DIR "/probe_inlined.elf"

static const char *const BUILDS[][2] = {{"inlined", "inlined_moved"},
                                        {"inlined_slow", "inlined_slow_moved"},
                                        {"inlined_arm", "inlined_arm_moved"}};

static const Profile *profile_of(const char *rom, ProfileOptions options, bool plain) {
    options.skip = SKIP;
    return &trial_run(
                &(Trial){.rom = rom, .frames = SKIP + FRAMES, .plain = plain, .options.profile = options})
                ->profile;
}

static const Profile *usual_profile(const char *rom) {
    return profile_of(rom, (ProfileOptions){0}, false);
}

// "inlined.c:LINE", for the line that holds `part`.
static const char *place_of(const char *part) {
    return kept_format("inlined.c:%u", line_with("inlined.c", part));
}

LOOP_TEST(each_inlined_function_has_its_calls_and_its_place, 0, 3) {
    const Profile *profile = usual_profile(BUILDS[_i][0]);
    const FunctionProfile *sum = function_named(profile, "sum_tiles"),
                          *scale = function_named(profile, "scale");
    const FunctionProfile *draw = function_named(profile, "draw"),
                          *wait = function_named(profile, "wait_for_vblank");
    ck_assert(sum->inlined && scale->inlined && !draw->inlined && scale->helper && !sum->helper);
    ck_assert_uint_eq(sum->calls, 2 * FRAMES);
    ck_assert_uint_eq(scale->calls, (64 + 32) * FRAMES);
    ck_assert_uint_eq(sum->total, sum->self + scale->total + function_named(profile, "stir")->total);
    ck_assert_uint_eq(sum->own, sum->self + scale->self);
    ck_assert_uint_eq(function_source(scale).line, line_with("inlined.c", "// scale is defined"));
    ck_assert_uint_eq(function_source(draw).line, line_with("inlined.c", "// draw is defined"));
    ck_assert(wait->spun > wait->self * 9 / 10 && !function_named(profile, "main")->spun);
    for (size_t i = 0; i < profile->tree.count; i++)
        ck_assert_uint_le(profile->tree.nodes[i].depth, 4);
}

// The frames' edges fall in `main` and its polling loop, where the trace leaves an instruction out.
LOOP_TEST(cycles_agree_with_the_trace_and_between_the_drivers, 0, 3) {
    const Profile *fast = usual_profile(BUILDS[_i][0]);
    const Profile *traced = profile_of(BUILDS[_i][0], (ProfileOptions){.detail = {SKIP, FRAMES}}, true);
    ck_assert_uint_eq(fast->function_count, traced->function_count);
    for (size_t i = 0; i < fast->function_count; i++) {
        const FunctionProfile *function = &traced->functions[i],
                              *quick = function_named(fast, function->name);
        uint64_t cycles = 0, waited = 0;
        for (size_t j = 0; j < traced->instruction_count; j++) {
            cycles += traced->instructions[j].function == i ? traced->instructions[j].cycles : 0;
            waited += traced->instructions[j].function == i ? traced->instructions[j].waited : 0;
        }
        ck_assert(quick->calls == function->calls && quick->self == function->self);
        ck_assert_msg(function->spun || !strcmp(function->name, "main") ||
                          (quick->self == cycles && quick->waited == waited),
                      "%s: %d cycles against %d", function->name, (int)quick->self, (int)cycles);
    }
    ck_assert_int_eq(fast->iwram.saving, traced->iwram.saving);
}

TEST(each_instruction_is_whose_addr2line_says) {
    const Profile *profile = profile_of("inlined", (ProfileOptions){.detail = {SKIP, 1}}, false);
    TextBuilder addresses, names;
    text_begin(&addresses);
    text_begin(&names);
    for (const InstructionCost *cost = profile->instructions;
         cost < profile->instructions + profile->instruction_count; cost++) {
        fprintf(addresses.stream, "%x\n", cost->address);
        for (const uint32_t *function = &profile->enclosing[cost->enclosing]; *function != UINT32_MAX;
             function++)
            fprintf(names.stream, "%s\n", profile->functions[*function].name);
    }
    const char *command[] = {"sh", "-c", "'" GUEST_ADDR2LINE "' -f -i -e '" ELF "' | grep -v :", NULL};
    const char *expected = program_spawn(kept(text_end(&addresses)), command).out;
    expect_text(expected, "scale\nsum_tiles\ndraw\n");
    ck_assert(!strcmp(kept(text_end(&names)), expected));
}

TEST(a_name_chooses_every_copy) {
    const char *const names[] = {"sum_tiles"};
    const Profile *profile = profile_of(
        "inlined", (ProfileOptions){.mixers = names, .mixer_count = 1, .tracked = names, .tracked_count = 1},
        false);
    uint64_t cycles = function_named(profile, "sum_tiles")->total / FRAMES;
    ck_assert_uint_eq(profile->tracked[0].per_frame[SKIP + 1], cycles);
    ck_assert_uint_eq(profile->per_frame[FIGURE_MIXER][SKIP + 1], cycles);
    folder_copy(ELF, "game.elf");
    for (unsigned under = 0; under < 2; under++) {
        folder_write_text("budget.yml", kept_format("rom: game.elf\nscenarios: [{name: a, frames: 5, "
                                                    "budgets: {functions: {sum_tiles: {max: %u}}}}]\n",
                                                    (unsigned)cycles - under));
        expect_status(gbascope("check", "budget.yml"), (int)under);
    }
    const char *listing = gbascope("profile", "game.elf", "--frames", "3", "--annotate", "sum_tiles").out;
    expect_text(listing, "sum_tiles (inlined)");
    expect_text(strstr(listing, "Instructions of"), place_of("return value * weights"));
}

TEST(stacks_and_breakpoints_have_the_inlined_calls) {
    const char *out =
        expect_status(gbascope_with_input("break stir\ncontinue\nbacktrace\n", "debug", ELF), 0).out;
    expect_text(out, kept_format("sum_tiles (inlined) at testsuite/probe/guest/%s\n#2",
                                 place_of("// stir is called")));
    expect_text(out, place_of("// sum_tiles is called"));
    out = expect_status(gbascope_with_input("break sum_tiles\ncontinue\ncontinue\nbacktrace\n", "debug", ELF),
                        0)
              .out;
    expect_text(out, " and 0x");
    expect_no_text(strstr(out, "#0"), "draw");
    json_t *report = program_json(gbascope("profile", ELF, "--keys", "3:A", "--json", "-").out);
    ck_assert_str_eq(text_at(report, "crash.stack.0.function"), "fall_over");
    ck_assert_int_eq(integer_at(report, "crash.stack.1.source.line"),
                     line_with("inlined.c", "// fall_over is called"));
}

LOOP_TEST(the_predicted_saving_is_the_measured_one, 0, 3) {
    const Profile *before = usual_profile(BUILDS[_i][0]), *after = usual_profile(BUILDS[_i][1]);
    const IwramPlan *plan = &before->iwram;
    double predicted = 0;
    for (const IwramMove *move = plan->moves; move < plan->moves + plan->count; move++) {
        const char *name = before->functions[move->function].name;
        predicted += !strcmp(name, "draw") || !strcmp(name, "blend") ? (double)move->saving : 0;
    }
    double measured = (before->statistics[FIGURE_BUSY].mean - after->statistics[FIGURE_BUSY].mean) * FRAMES;
    ck_assert_msg(fabs(predicted - measured) < measured * 0.05, "predicted %.0f, measured %.0f", predicted,
                  measured);
    ck_assert(plan->bytes <= plan->free && after->iwram.used > plan->used);
}

TEST(the_plan_keeps_to_the_free_iwram) {
    const Profile *profile = usual_profile("inlined_crowded");
    ck_assert(profile->iwram.free < function_named(profile, "main")->size && profile->iwram.count);
    ck_assert_uint_le(profile->iwram.bytes, profile->iwram.free);
    expect_text(gbascope("profile", GUEST_DIR "/probe_inlined_slow.elf", "--frames", "9").out,
                "What to move to IWRAM");
}
