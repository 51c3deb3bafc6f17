// The server under a real gdb-multiarch.
#include "testsuite/debug/patient.h"

// GDB's two streams are merged, and any error ends its script with a status.
static const char *under_target(const char *target, const char *rom, const char *options,
                                const char *script) {
    char *connect =
        text_format("target %s | '%s' gdb '%s' --port - %s", target, GBASCOPE_PROGRAM, rom, options);
    folder_write_text("script.gdb", script);
    const char *words[] = {
        "sh", "-c", "exec gdb-multiarch -nx -batch -ex \"$0\" -x script.gdb \"$1\" 2>&1", connect, rom, NULL};
    ProgramRun run = expect_status(program_spawn("", words), 0);
    free(connect);
    return run.out;
}

static const char *under_gdb(const char *rom, const char *options, const char *script) {
    return under_target("remote", rom, options, script);
}

static unsigned count_of(const char *text, const char *part) {
    unsigned count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

// The text between two marks that a script echoes; the caller frees it.
static char *section(const char *text, const char *mark) {
    expect_text(text, mark);
    const char *start = strstr(text, mark) + strlen(mark);
    return text_format("%.*s", (int)strcspn(start, "@"), start);
}

LOOP_TEST(a_backtrace_reaches_the_interrupted_function_and_main, 0, PATIENTS) {
    const char *out = under_gdb(
        patient_rom(_i), "",
        "break work\ncontinue\ndelete\nbreak on_hblank\n"
        "commands\nsilent\nend\nset $turns = 0\n"
        "while $turns++ < 12\ncontinue\necho @stop\\n\nbacktrace\nthread 2\nbacktrace\nthread 1\nend\n"
        "frame function work\nprint seed\nframe function main\nprint round\n");
    for (const char *stop = out; (stop = strstr(stop, "@stop")); stop++) {
        char *text = section(stop, "@stop");
        EXPECT_IN_ORDER(text, "#0  on_hblank", "serve_irq (sources=2)", "<signal handler called>",
                        "work (seed=1000)", "in main ()", "[Switching to thread 2", "work (seed=1000)",
                        "in main ()");
        expect_no_text(text, "??");
        free(text);
    }
    ck_assert_uint_eq(count_of(out, "@stop"), 12);
    EXPECT_IN_ORDER(out, "$1 = 1000", "$2 = 1");
}

// Each way of starting again must reach the same cycle, and undo a change that was made at the very start.
TEST(extended_mode_and_monitor_reset_start_again) {
    const char *out =
        under_target("extended-remote", patient_rom(0), "",
                     "define state\nprintf \"@%d:%d:%d\\n\", $frame, $line, $cycle\nend\n"
                     "set {int}0x02030000 = 7\nbreak work\ncontinue\nstate\ncontinue\n"
                     "run\nstate\nprint {int}0x02030000\nkill\nrun\nstate\ndetach\nattach 1\nstate\n"
                     "continue\nmonitor reset\ncontinue\nstate\n");
    char *first = text_format("%.*s", (int)strcspn(strchr(out, '@'), "\n") + 1, strchr(out, '@'));
    ck_assert_msg(count_of(out, first) == 5, "%s", out);
    expect_text(out, "$1 = 0");
    free(first);
}

TEST(nested_interrupts_show_as_frames_and_as_threads) {
    EXPECT_IN_ORDER(
        under_gdb(NESTED_ROM, "--at 3",
                  "break on_vblank\ncontinue\nbreak on_hblank\ncontinue\nbacktrace\ninfo threads\n"),
        "#0  on_hblank", "<signal handler called>", "in on_vblank ()", "serve_irq (sources=1)",
        "<signal handler called>", "bios_intr_wait", "in main ()", "\"CPU\" (IRQ hblank)",
        "\"interrupted\" (main program)", "\"interrupted\" (IRQ vblank)", "on_vblank");
}

LOOP_TEST(next_stays_in_its_function_through_irqs_and_swis, 0, PATIENTS) {
    const char *out =
        under_gdb(patient_rom(_i), "",
                  "break work\ncontinue\ndelete\nset $before = hblanks\nset $steps = 0\n"
                  "while $steps++ < 100\nnext\nframe\nend\nprint turn\nprint hblanks - $before > 10\n");
    ck_assert_uint_eq(count_of(out, "#0  work (seed=1000)"), 100);
    ck_assert_uint_eq(count_of(out, "#0 "), 100);
    EXPECT_IN_ORDER(out, "$1 = 24", "$2 = 1");
}

LOOP_TEST(reverse_steps_come_back_to_the_same_registers, 0, PATIENTS) {
    const char *out =
        under_gdb(patient_rom(_i), "",
                  "break work\ncontinue\ndelete\nnext 2\necho @first\\n\ninfo all-registers\necho @\n"
                  "stepi 150\necho @away\\n\ninfo all-registers\necho @\nreverse-stepi 150\n"
                  "echo @second\\n\ninfo all-registers\necho @\nnext 2\nreverse-next 2\n"
                  "echo @third\\n\ninfo all-registers\necho @\nreverse-continue\n");
    char *first = section(out, "@first"), *away = section(out, "@away");
    char *second = section(out, "@second"), *third = section(out, "@third");
    EXPECT_IN_ORDER(first, "r0 ", "cpsr", "sp_irq", "spsr_svc", "cycle");
    ck_assert(strcmp(first, away) != 0 && !strcmp(first, second) && !strcmp(first, third));
    EXPECT_IN_ORDER(out, "No more reverse-execution history", "_start");
    free(first), free(away), free(second), free(third);
}

// Unoptimised code finds its locals through r7, so this needs the registers that calls keep too.
LOOP_TEST(code_without_call_frame_information_unwinds_the_same, 0, PATIENTS) {
    static const char script[] = "break twice if number == 1005\ncontinue\nbacktrace -full\ndelete\n"
                                 "break on_vblank\ncontinue\nbreak on_hblank\ncontinue\nbacktrace -full\n"
                                 "delete\nfinish\n";
    const char *strip[] = {GUEST_OBJCOPY, "--remove-section=.debug_frame", patient_rom(_i), "bare.elf", NULL};
    expect_status(program_spawn("", strip), 0);
    const char *out = under_gdb("bare.elf", "", script);
    EXPECT_IN_ORDER(out, "twice (number=1005)", "work (seed=1000)", "turn = 5", "round = 1", "#0  on_hblank",
                    "<signal handler called>", "in main ()", "serve_irq (sources=");
    ck_assert_str_eq(out, under_gdb(patient_rom(_i), "", script));
}

LOOP_TEST(reverse_next_passes_over_thumb_calls, 0, PATIENTS) {
    const char *out = under_gdb(patient_rom(_i), "",
                                "break work\ncontinue\ndelete\nnext 12\nset $steps = 0\n"
                                "while $steps++ < 11\nreverse-next\nframe\nend\nprint turn\n"
                                "next\nreverse-step\nbacktrace\n");
    ck_assert_uint_eq(count_of(out, "#0  work (seed=1000)"), 11);
    EXPECT_IN_ORDER(out, "$1 = 0", "#0  twice (number=1000)", "in work (seed=1000)", "in main ()");
}

// GCC's call-frame information for these is wrong. The debugger's own backtrace does not use it.
TEST(backtraces_are_right_wherever_an_interrupt_lands) {
    const char *out =
        under_gdb(LEAVER_ROM, "",
                  "set print entry-values no\n"
                  "break serve_irq\nset $turns = 0\nwhile $turns++ < 200\ncontinue\necho @stop\n\n"
                  "backtrace\nthread 2\nbacktrace\nthread 1\nmonitor backtrace\nend\n");
    TextBuilder builder;
    FILE *hidden = text_begin(&builder);
    for (const char *stop = out; (stop = strstr(stop, "@stop")); stop++) {
        char *text = section(stop, "@stop");
        EXPECT_IN_ORDER(text, "<signal handler called>", "visit (token=1234)", "in main ()", "thread 2",
                        "visit (token=1234)", "in main ()", "-- IRQ timer0", " visit+", " main+", " _start+");
        if (strstr(text, "in thumb_epilogue ()"))
            fprintf(hidden, "%.*s\n", 100, strstr(text, "-- IRQ timer0"));
        free(text);
    }
    char *places = text_end(&builder);
    for (const char *const *name =
             (const char *[]){"plain+", "crowded+", "roomy+", "variadic+", "stretchy+", NULL};
         *name; name++)
        expect_text(places, *name);
    expect_no_text(places, "wide");
    expect_no_text(out, "??");
    expect_no_text(out, "Backtrace stopped");
    free(places);
}

TEST(finish_leads_through_an_interrupted_epilogue) {
    const char *out =
        under_gdb(LEAVER_ROM, "",
                  "break serve_irq\nset $resumes = 0\nwhile $resumes < 0xD0000000\ncontinue\n"
                  "thread 2\nset $resumes = (unsigned)$pc\nthread 1\nend\ndelete\n"
                  "set $before = interrupts\necho @\nx/i $resumes\nframe 2\nfinish\necho @after\n\n"
                  "backtrace\nprint $level\nprint interrupts - $before\n");
    EXPECT_IN_ORDER(out, "@   0xd800", "<thumb_epilogue+", "Thread 1 \"CPU\" stopped", "@after",
                    "visit (token=1234)", "in main ()", "$1 = 0", "$2 = 1");
    expect_no_text(strstr(out, "@after"), "thumb_epilogue");
}

TEST(finish_stops_at_a_label_in_the_dispatcher) {
    EXPECT_IN_ORDER(under_gdb(SYSTEM_MODE_ROM, "--frames 5",
                              "break serve_irq\ncontinue\ndelete\nfinish\necho @\nbacktrace\nprint $frame\n"),
                    "@#0  come_back", "<signal handler called>", "in main ()", "$1 = 0");
}

TEST(watchpoints_name_dma_and_run_backwards) {
    EXPECT_IN_ORDER(
        under_gdb(SYSTEM_MODE_ROM, "--at 2",
                  "watch samples[3]\ncontinue\ndelete\nwatch staging[3]\nreverse-continue\nbacktrace\n"
                  "delete\nrwatch vblanks\ncontinue\n"),
        "DMA3 wrote 0x00000803", "(staging+0xC)", "Old value = 1051", "New value = 2051", "Old value = 2051",
        "New value = 2035", "work (seed=2000)", "Value = 2", "on_vblank");
}

TEST(monitor_has_the_prompts_commands_but_no_files) {
    const char *out =
        under_gdb(SYSTEM_MODE_ROM, "",
                  "monitor break irq vblank after 1\ncontinue\nmonitor backtrace\nmonitor delete\n"
                  "monitor goto 1:100:0\ncontinue\nprint $frame * 1000 + $line\nmonitor dma\n"
                  "monitor trace stolen.txt\nmonitor screenshot stolen.png\nmonitor list\n");
    EXPECT_IN_ORDER(out, "entered the IRQ for vblank at 2:160:", "BIOS IRQ", "main", "$1 = 1100",
                    "DMA0  at H-blank");
    ck_assert_uint_eq(count_of(out, "uses the host's files"), 3);
    ck_assert(!file_exists("stolen.txt") && !file_exists("stolen.png"));
}

TEST(gdb_can_load_call_and_see_a_crash) {
    EXPECT_IN_ORDER(
        under_gdb(IRQ_MODE_ROM, "--keys 4:SELECT",
                  "load\nbreak publish\ncontinue\ndelete\nprint twice(21)\nset var total = 7\nprint total\n"
                  "finish\ncontinue\nreverse-stepi\nx/i $pc\n"),
        "$1 = 42", "$2 = 7", "jumped to unmapped address", "SIGSEGV", "bx");
}
