#include "testsuite/support/program.h"
#include "testsuite/support/test.h"

#include "frontend/report/wording.h"

#include <math.h>

static const char ROM[] = GUEST_DIR "/probe_counted.elf";

static void expect_row(const char *listing, json_int_t cycles, const char *label) {
    const char *row = strstr(listing, label);
    ck_assert_msg(row, "no '%s' in:\n%.2000s", label, listing);
    while (row > listing && row[-1] != '\n')
        row--;
    Phrase phrase = phrase_number(cycles);
    const char *number = phrase.text;
    ck_assert_msg(!strncmp(row + strspn(row, " "), number, strlen(number)), "no %s in: %.100s", number, row);
}

LOOP_TEST(callgrind_annotate_agrees_with_the_json_report, 0, 2) {
    ProgramRun run = gbascope("profile", ROM, "--frames", "5", "--skip", "1", "--json", "-", "--callgrind",
                              "out", _i ? "--detail" : NULL);
    json_t *functions = json_at(json_output(run, 0), "functions"), *function;
    json_int_t sum = 0, mixer = 0;
    size_t index;
    json_array_foreach(functions, index, function) {
        sum += integer_at(function, "self");
        if (!strcmp(text_at(function, "name"), "counted_mixer"))
            mixer = integer_at(function, "total");
    }
    // Without the summary line, the reader has to add the costs up for itself.
    char *text = kept(text_copy(folder_read_text("out")));
    *strstr(text, "summary:") = '#';
    folder_write_text("unsummed", text);
    ProgramRun summed = expect_status(spawn("callgrind_annotate", "unsummed"), 0);
    expect_row(summed.out, sum, "PROGRAM TOTALS");
    ProgramRun inclusive = spawn("callgrind_annotate", "--inclusive=yes", "out");
    ck_assert_str_eq(inclusive.err, "");
    expect_row(inclusive.out, sum, "PROGRAM TOTALS");
    expect_row(inclusive.out, mixer, ":counted_mixer");
}

static long long nanoseconds_at(json_t *event, const char *key) {
    return llround(json_number_value(json_at(event, key)) * 1000);
}

TEST(the_traces_slices_nest_on_each_track) {
    ProgramRun run = expect_status(gbascope("profile", ROM, "--frames", "3", "--trace", "-"), 0);
    json_t *events = json_at(program_json(run.out), "traceEvents"), *event;
    long long ends[8][CALL_STACK_DEPTH];
    size_t depths[8] = {0}, index, mixes = 0;
    json_array_foreach(events, index, event) {
        if (strcmp(text_at(event, "ph"), "X") != 0)
            continue;
        json_int_t track = integer_at(event, "tid");
        long long start = nanoseconds_at(event, "ts"), end = start + nanoseconds_at(event, "dur");
        while (depths[track] && ends[track][depths[track] - 1] <= start)
            depths[track]--;
        ck_assert(!depths[track] || end <= ends[track][depths[track] - 1]);
        ends[track][depths[track]++] = end;
        mixes += !strcmp(text_at(event, "name"), "counted_mixer");
    }
    ck_assert_uint_eq(mixes, 2);
    expect_text(run.out, "\"IRQ hblank\"");
    expect_text(run.out, "\"DMA0\"");
    expect_text(run.out, "\"frame 2\"");
}
