// `gbascope debug`, scripted.
#include "frontend/debug/shell.h"
#include "frontend/load/picture.h"
#include "testsuite/debug/patient.h"

enum { LONGEST_INSTRUCTION = 40 };

static const char subject[] = GUEST_DIR "/subject.elf";

static const char *transcript(const char *rom, const char *script) {
    return expect_status(gbascope_with_input(script, "debug", rom, "--source", SOURCE_DIR), 0).out;
}

TEST(a_stop_tells_the_moment_and_the_calls_across_interrupts) {
    EXPECT_IN_ORDER(transcript(NESTED_ROM, "break on_vblank after 2\nc\nbreak on_hblank\nc\nbt\nregs\n"),
                    "Breakpoint 2\nframe 3, line 160, cycle ", "left in H-blank", "vblank > hblank) | +",
                    "KEPT static void on_hblank(void)", "=> 0x08", "#0 ", "on_hblank", "serve_irq",
                    "dispatch_irq", "-- IRQ hblank, taken at 3:160:", "on_vblank", "-- IRQ vblank",
                    "BIOS VBlankIntrWait", "main", "Thumb sys", "irq: sp   03007F");
}

TEST(every_kind_of_breakpoint_can_be_typed) {
    char *script =
        kept_format("tbreak patient.c:%u\nc\ntbreak irq vblank, timer0\nc\ntbreak irq-exit HBLANK\nc\n"
                    "tbreak line 100:500\nc\ntbreak dma 3\nc\ntbreak swi VBlankIntrWait\nc\n"
                    "watch samples if value == 4050\nc\ndelete\ncwatch BG0HOFS\nrc\ninfo break\n",
                    patient_line("STAGE"));
    EXPECT_IN_ORDER(transcript(SYSTEM_MODE_ROM, script), "// STAGE",
                    "entered the IRQ for vblank at 2:160:", "left the IRQ for hblank",
                    "the beam at 2:100:500", "DMA3 began to move 16 words",
                    "SWI 0x05 (VBlankIntrWait) was called from", "DMA3 wrote 0x00000FD2 to", "(samples+0x8)",
                    "(staging+0x8)", "(BG0HOFS)", "stopped just before it", "// SCROLL",
                    "Watchpoint 8: cwatch BG0HOFS");
}

// In IWRAM: a load takes three cycles, and data processing one.
TEST(listings_have_symbols_source_and_cycles) {
    EXPECT_IN_ORDER(
        transcript(SYSTEM_MODE_ROM,
                   "until work\ndis dispatch_irq, 3\ndis publish, 4\nuntil dispatch_irq\nrecent 6\n"),
        "dispatch_irq:", "mov r3, #0x04000000", "  1  0x03000000  mov r3,", "  3  0x03000008  ldr r0, [r2]",
        "publish:", "REG32(DMA3) =", "; 0x040000D4 DMA3SAD", "(IRQ entry)", "  7  BIOS IRQ", "push {r0,");
}

TEST(hardware_is_decoded) {
    ProgramRun run = gbascope_with_input("io dispstat\nio soundcnt\nirq\ntimers\ndma\nfifo\n", "debug",
                                         subject, "--at", "10:20:30");
    EXPECT_IN_ORDER(expect_status(run, 0).out, "frame 10, line 20, cycle 30 | H-blank in 977",
                    "0x0018  vblank_irq hblank_irq vcount=0", "a_full a_right a_left a_timer=0",
                    "enabled vblank+hblank", "every 924 cycles (18157.16 Hz)",
                    "DMA1  sound FIFO, 4 words, repeats", "buffers+", "FIFO_A (fixed)",
                    "left and right at 100%; TM0 plays one every 924 cycles");
}

TEST(a_moment_inside_a_long_transfer_is_explained) {
    const char *out =
        transcript(IRQ_MODE_ROM, "until work\nset DMA3SAD = 0x02000000\nset DMA3DAD = 0x02010000\n"
                                 "set u32[DMA3CNT_L] = 0x84001000\ngoto +2000\ngoto +100\n");
    const char *said = strstr(out, "DMA had the bus at 1:");
    ck_assert_ptr_nonnull(said);
    expect_no_text(strchr(said, '\n'), "DMA had the bus");
}

TEST(values_are_shown_and_changed) {
    EXPECT_IN_ORDER(transcript(IRQ_MODE_ROM,
                               "until twice\nset r0 = 20 + 1\nfinish\np r0\nset u16[colours] = 0x4241\n"
                               "x colours, 4\nset u8[0x05000003] = 5\np u16[0x05000002]\np &total\n"),
                    "42 = 0x0000002A", " 41 42 01 00", "AB..", "= 0x00000500", "= total");
}

static uint64_t time_shown(const char *out) {
    char *next = strstr(out, "\nframe ");
    uint32_t parts[3];
    for (unsigned i = 0; i < 3; i++)
        parts[i] = strtoul(strpbrk(next, "0123456789"), &next, 10);
    return gba_moment_time((GbaMoment){parts[0], parts[1], parts[2]});
}

TEST(the_command_in_a_report_opens_on_its_finding) {
    json_t *report = program_json(gbascope("profile", subject, "--keys", "9:DOWN,20:B", "--json", "-").out);
    size_t count = json_array_size(json_at(report, "findings"));
    ck_assert_uint_ge(count, 2);
    for (size_t i = 0; i < count; i++) {
        json_t *finding = json_array_get(json_at(report, "findings"), i);
        const char *command = text_at(finding, "command");
        char *line = kept_format("'%s'%s", GBASCOPE_PROGRAM, command + strlen("gbascope"));
        const char *out = expect_status(spawn("sh", "-c", line), 0).out;
        GbaMoment wanted = {integer_at(finding, "worst.frame"), integer_at(finding, "worst.line"),
                            integer_at(finding, "worst.cycle")};
        EXPECT_IN_ORDER(out, text_at(finding, "kind"), "\nframe ");
        ck_assert_uint_lt(time_shown(out) - gba_moment_time(wanted), LONGEST_INSTRUCTION);
    }
}

TEST(a_trace_and_a_screenshot_are_written) {
    expect_text(transcript(IRQ_MODE_ROM,
                           "goto 2\nuntil twice\ntrace my trace.txt\nstepi 3\ntrace off\nscreenshot a.png\n"),
                "Traced 3 instructions");
    EXPECT_IN_ORDER(folder_read_text("my trace.txt"), "\n2:", "twice", "push {r7, lr}", "| 000007D0 ",
                    "sub sp", "add r7");
    static uint16_t pixels[PICTURE_PIXELS];
    expect_success(picture_load("a.png", pixels, &test_error));
    ck_assert_uint_eq(pixels[0], 0x7FFF); // the patient keeps the screen blanked
}

TEST(a_session_leaves_the_picture_and_sound_of_a_plain_run) {
    const char *rom = subject;
    expect_status(
        gbascope("run", rom, "--headless", "--frames", "20", "--wav", "a.wav", "--screenshot", "a.png"), 0);
    expect_status(gbascope_with_input("break mix\nc\ngoto 40\nrc\nrs 5\ngoto 20\n", "debug", rom, "--wav",
                                      "b.wav", "--screenshot", "b.png"),
                  0);
    static const char *const pairs[][2] = {{"a.wav", "b.wav"}, {"a.png", "b.png"}};
    for (unsigned i = 0; i < 2; i++) {
        Bytes plain = folder_read(pairs[i][0]), debugged = folder_read(pairs[i][1]);
        ck_assert_uint_eq(plain.size, debugged.size);
        ck_assert(!memcmp(plain.data, debugged.data, plain.size));
    }
}

TEST(scripts_are_read_as_editors_save_them) {
    const char *clean = transcript(IRQ_MODE_ROM, "until work\nnext 2\nhash\n");
    ck_assert_str_eq(transcript(IRQ_MODE_ROM, "\xEF\xBB\xBFuntil work \r\n\r\nnext 2\t\r\nhash"), clean);
    ck_assert_str_eq(transcript(IRQ_MODE_ROM, "until work\rnext 2\r\rhash\r"), clean);
    expect_text(transcript(IRQ_MODE_ROM, "# first\n  UNTIL work # there\nN 2\nhash\nquit\nnonsense\n"),
                strstr(clean, "State hash"));
    folder_write("script",
                 "\xFF\xFEp\0 \0"
                 "7\0\r\0\n\0",
                 12);
    expect_text(spawn("sh", "-c", "\"$0\" debug \"$1\" < script", GBASCOPE_PROGRAM, patient_rom(0)).err,
                "standard input: is not plain text in UTF-8");
}

TEST(a_script_ends_at_its_first_mistake) {
    static const char *const cases[][2] = {
        {"braek main", "standard input:1: unknown command 'braek'; did you mean 'break'?"},
        {"break nowhere", "'nowhere' is no register or symbol"},
        {"break patient.c:9999", "no code for patient.c"},
        {"break irq hblnak", "did you mean 'hblank'?"},
        {"break line 228", "not from 0 to 227"},
        {"break main if (", "expected"},
        {"goto 1:2:3:4", "is no moment"},
        {"finish-irq", "not in an interrupt"},
        {"set u8[0x08000000] = 1", "not in RAM"},
        {"set KEYINPUT = 0", "KEYINPUT is read-only; 'press' presses keys"},
        {"set u8[0x04000006] = 0", "VCOUNT is read-only"},
        {"set cpsr = 0", "no valid mode"},
        {"delete 9", "no breakpoint 9"},
        {"trace rom.elf", "is an input of this run"},
        {"p \x1B[2J", "\\x1"},
    };
    folder_copy(IRQ_MODE_ROM, "rom.elf");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *script = kept_format("%s\nhash\n", cases[i][0]);
        ProgramRun run = expect_status(gbascope_with_input(script, "debug", "rom.elf"), 2);
        expect_text(run.err, cases[i][1]);
        expect_no_text(run.out, "hash");
        expect_no_text(run.out, "\x1B");
    }
    expect_refusal(gbascope("debug", "rom.elf", "--at", "1:228:0"), "lines to 227");
    expect_refusal(gbascope("debug", "rom.elf", "--frames", "5", "--at", "finding:9"), "no finding 9");
}

TEST(continue_always_comes_back) {
    ProgramRun run = gbascope_with_input("c\nc\n", "debug", patient_rom(0), "--frames", "7");
    EXPECT_IN_ORDER(expect_status(run, 0).out, "Paused after 7 frames", "Paused after 14 frames");
    run = gbascope_with_input("c\n", "debug", patient_rom(0), "--keys", "3:SELECT");
    EXPECT_IN_ORDER(expect_status(run, 3).out, "Crashed at 0x08", ": jumped to unmapped address 0x01000000");
}

static void print_offer(void *out, const char *word) {
    fprintf(out, "%s ", word);
}

TEST(commands_events_and_symbols_are_completed) {
    static const char *const cases[][2] = {{"reverse-st", "reverse-step reverse-stepi "},
                                           {"help bac", "backtrace "},
                                           {"b on_h", "on_hblank "},
                                           {"break irq hb", "hblank "},
                                           {"break finding lag", "lag_frame "},
                                           {"p u16[BG0H", "BG0HOFS "},
                                           {"continue m", ""}};
    Shell shell;
    shell_init(&shell, &(ShellConfig){.debugger = patient_start(IRQ_MODE_ROM)->debugger}, stdout);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        TextBuilder offers;
        shell_complete(&shell, cases[i][0], print_offer, text_begin(&offers));
        char *text = kept(text_end(&offers));
        ck_assert_str_eq(text, cases[i][1]);
    }
    expect_success(shell_finish(&shell, &test_error));
}
