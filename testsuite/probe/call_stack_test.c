#include "emu/probe/call_stack/jump.h"
#include "emu/probe/registers.h"
#include "testsuite/probe/fixture.h"
#include "testsuite/support/random.h"
#include "testsuite/support/test.h"

#include <fnmatch.h>

enum { EXPECTATIONS = 64, FRAMES_BELOW_SCENARIOS = 2 };

typedef struct Checker {
    Trial trial;
    Symbols *names; // for a bare run too
    unsigned checked;
} Checker;

static const char *name_of(const Checker *checker, const Function *function) {
    if (!strncmp(function->name, "BIOS ", strlen("BIOS ")))
        return function->name + strlen("BIOS ");
    if (!checker->trial.bare)
        return function->name;
    const Gba *gba = checker->trial.gba;
    const Symbol *symbol = symbols_copy_at(checker->names, gba, function->address);
    symbol = symbol ? symbol : symbols_label_at(checker->names, gba, function->address);
    symbol =
        symbol && symbol->raw_name[0] != '_' ? symbol : symbols_at(checker->names, gba, function->address);
    return symbol ? symbol->raw_name : function->name;
}

static char *describe_stack(const Checker *checker) {
    const CallStack *stack = session_call_stack(checker->trial.session);
    TextBuilder text;
    FILE *out = text_begin(&text);
    for (uint32_t index = FRAMES_BELOW_SCENARIOS; index < stack->depth; index++)
        fprintf(out, " %s", name_of(checker, call_stack_function(stack, &stack->frames[index])));
    return text_end(&text);
}

static char *pattern_of(const char *expected, bool bare) {
    TextBuilder text;
    FILE *out = text_begin(&text);
    char *words = kept(text_copy(expected)), *rest = words;
    for (char *word; (word = strsep(&rest, " ")) && *word;)
        if (!strcmp(word, "..."))
            fputc('*', out);
        else if (*word != '?' || !bare)
            fprintf(out, " %s", word + (*word == '?'));
    return text_end(&text);
}

static unsigned count_interrupts(const char *names) {
    unsigned count = 0;
    for (; (names = strstr(names, "IRQ")); names++)
        count++;
    return count;
}

static void check_line(void *context, const LogLine *line) {
    Checker *checker = context;
    const CallStack *stack = session_call_stack(checker->trial.session);
    char *actual = kept(describe_stack(checker)),
         *pattern = kept(pattern_of(line->text, checker->trial.bare));
    ck_assert_msg(!fnmatch(pattern, actual, 0), "expected '%s' but the stack is '%.300s'", pattern, actual);
    ck_assert_uint_eq(stack->level, count_interrupts(line->text));
    if (stack->level)
        ck_assert_uint_eq(call_level_sources(&stack->levels[stack->level]), stack->level == 1 ? 8 : 16);
    // A loop of long branches must not pile frames up.
    ck_assert(stack->depth < 12 || strstr(line->text, "descend"));
    checker->checked++;
}

LOOP_TEST(the_stack_is_what_a_reader_of_the_source_sees, 0, 4) {
    Checker checker = {.trial = {.rom = "calls", .frames = 10, .bare = _i & 1, .plain = _i & 2},
                       .names = guest_symbols("calls")};
    checker.trial.options.output =
        (DebugOutputOptions){.exit_on_swi = true, .exit_swi = 3, .on_line = check_line, .context = &checker};
    ck_assert(trial_run(&checker.trial)->log.exited);
    ck_assert_uint_eq(checker.checked, EXPECTATIONS);
}

TEST(calls_are_counted_but_long_branches_and_resumptions_are_not) {
    Trial trial = {.rom = "calls", .frames = 10, .options.output = {.exit_on_swi = true, .exit_swi = 3}};
    const Profile *profile = &trial_run(&trial)->profile;
    const struct {
        const char *name;
        uint64_t calls;
    } expected[] = {{"indirect_callee", 5}, {"far_callee", 2},      {"thumb_calls", 1}, {"tail_third", 1},
                    {"descend", 1000},      {"odd", 1000},          {"original", 1},    {"yield", 6},
                    {"second_step", 3},     {"first_coroutine", 1}, {"BIOS Halt", 1},   {"untyped", 1},
                    {"untyped+0x28", 1}};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        ck_assert_msg(function_named(profile, expected[i].name)->calls == expected[i].calls, "%s",
                      expected[i].name);
    // Recursion adds nothing to a total twice.
    ck_assert_uint_eq(function_named(profile, "descend")->total, function_named(profile, "descend")->self);
    ck_assert_uint_eq(function_named(profile, "even")->total,
                      function_named(profile, "even")->self + function_named(profile, "odd")->self);
}

static const FunctionProfile *banked_function(const Trial *trial, const Profile *profile, const char *name) {
    uint32_t address = symbol_named(guest_symbols("banked"), name)->address;
    return function_named(profile, trial->bare ? kept_format("0x%08x", address) : name);
}

LOOP_TEST(sums_in_banked_registers_are_not_taken_for_stacks_or_links, 0, 4) {
    // Counted in guest/banked.S.
    enum { PASSES = 20, SP_VALUES = 7, LR_VALUES = 9, TURNS = PASSES * SP_VALUES * LR_VALUES };
    enum { HELPER_CALLS = 3 * TURNS, HELPER_CYCLES = 4, SYSTEM_STACK = 0x03007F00, DEEPEST = 20 + 8 + 8 };
    enum {
        MIXER_CYCLES = PASSES * (9 + SP_VALUES * (3 + 8) - 2 + 10) + TURNS * (6 + 3 * 20 + 14 + 9) -
                       PASSES * SP_VALUES * 2
    };
    Trial trial = {.rom = "banked",
                   .frames = 10,
                   .bare = _i & 1,
                   .plain = _i & 2,
                   .options.output = {.exit_on_swi = true, .exit_swi = 3}};
    const Profile *profile = &trial_run(&trial)->profile;
    const FunctionProfile *mixer = banked_function(&trial, profile, "mixer");
    const FunctionProfile *helper = banked_function(&trial, profile, "helper");
    ck_assert_uint_gt(banked_function(&trial, profile, "callback")->calls, 200);
    ck_assert_uint_eq(mixer->calls, PASSES);
    ck_assert_uint_eq(helper->calls, HELPER_CALLS);
    ck_assert_uint_eq(helper->total, HELPER_CALLS * HELPER_CYCLES);
    ck_assert_uint_eq(mixer->total, mixer->self + helper->total);
    ck_assert_uint_eq(mixer->executed, MIXER_CYCLES);
    ck_assert_uint_eq(profile->stacks[STACK_USER].top, SYSTEM_STACK);
    ck_assert_uint_eq(profile->stacks[STACK_USER].lowest, SYSTEM_STACK - DEEPEST);
}

LOOP_TEST(a_soft_reset_empties_the_stack, 0, 2) {
    enum { KEY_START = 8 };
    Trial trial = {.rom = "output", .frames = 3, .keys = KEY_START, .bare = _i};
    const Profile *profile = &trial_run(&trial)->profile;
    ck_assert_uint_gt(function_named(profile, "BIOS SoftReset")->calls, 10);
    for (size_t i = 0; i < profile->tree.count; i++)
        ck_assert_uint_le(profile->tree.nodes[i].depth,
                          _i ? 2 : 3); // with symbols, an inlined call shows too
}

TEST(a_copy_of_the_stack_goes_on_from_a_snapshot) {
    Trial trial = {.rom = "calls"};
    trial_prepare(&trial);
    Gba *gba = trial.gba;
    static CallStack stack, saved, first;
    call_stack_init(&stack, gba, kept(functions_create(gba, trial.symbols)));
    call_stack_attach(&stack);
    gba_run_until(gba, gba_time(gba) + 50000);
    Bytes snapshot = bytes_allocate(gba_snapshot_size(gba));
    gba_snapshot(gba, kept(snapshot.data));
    saved = stack;
    uint64_t end = gba_time(gba) + 100000;
    gba_run_until(gba, end);
    first = stack;
    ck_assert(gba_restore(gba, snapshot.data, snapshot.size));
    stack = saved;
    gba_run_until(gba, end);
    ck_assert_uint_gt(stack.depth, FRAMES_BELOW_SCENARIOS);
    ck_assert_uint_eq(stack.depth, first.depth);
    for (uint32_t index = 0; index < stack.depth; index++) {
        ck_assert_uint_eq(stack.frames[index].function, first.frames[index].function);
        ck_assert_uint_eq(stack.frames[index].entered, first.frames[index].entered);
    }
}

static void expect_well_formed(const CallStack *stack) {
    bool fine = stack->depth >= 1 && stack->depth <= CALL_STACK_DEPTH && stack->level < CALL_STACK_LEVELS;
    uint32_t roots = 0;
    for (uint32_t index = 0; fine && index < stack->depth; index++) {
        const CallFrame *frame = &stack->frames[index];
        if (frame->kind == CALL_ROOT)
            fine = roots <= stack->level && stack->levels[roots++].base == index;
        fine = fine && frame->level + 1u == roots && frame->function < stack->functions->count;
    }
    if (!fine || roots != stack->level + 1)
        ck_abort_msg("the stack is malformed");
}

// Draws on the stack's own values, so that many jumps match something.
static GbaJump random_jump(uint64_t *seed, const CallStack *stack, uint32_t rarity) {
    const CallFrame *frame = &stack->frames[random_below(seed, stack->depth)];
    uint32_t places[] = {GBA_ROM + 4 * random_below(seed, 600), GBA_IWRAM + 4 * random_below(seed, 8),
                         4 * random_below(seed, 8), frame->return_address & ~1u};
    uint32_t sps[] = {call_stack_top(stack)->sp - 8, frame->sp, GBA_EWRAM + 64 * random_below(seed, 40)};
    bool wild = !random_below(seed, rarity);
    GbaJump jump = {.kind = wild ? random_below(seed, GBA_JUMP_EXCEPTION_RETURN + 1) : GBA_JUMP_CALL,
                    .from = places[random_below(seed, 3)],
                    .to = places[random_below(seed, 4)],
                    .sp = sps[wild ? random_below(seed, 3) : 0]};
    uint32_t links[] = {jump.from + 4, jump.to, call_stack_top(stack)->return_address};
    jump.lr = links[random_below(seed, 3)];
    jump.mode = wild ? CPU_MODE_USER + random_below(seed, 16) : CPU_MODE_SYSTEM;
    return jump;
}

LOOP_TEST(no_sequence_of_jumps_breaks_the_stack, 0, 6) {
    Trial trial = {.rom = "calls", .bare = _i & 1};
    trial_prepare(&trial);
    static CallStack stack;
    call_stack_init(&stack, trial.gba, kept(functions_create(trial.gba, trial.symbols)));
    uint64_t seed = _i;
    for (uint64_t time = 0; time < 100000; time++) {
        GbaJump jump = random_jump(&seed, &stack, 1 + _i / 2 * 20);
        jump.time = jump.began = time;
        call_stack_jump(&stack, &jump);
        expect_well_formed(&stack);
    }
}
