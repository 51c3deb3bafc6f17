// Where the cycles went.
#include "frontend/report/sections.h"

#include "base/memory.h"
#include "frontend/report/wording.h"

#include "emu/probe/disassembly.h"
#include "emu/probe/profile/instructions.h"

#include <stdlib.h>

enum { LISTED_MIXER_FUNCTIONS = 4 };

static double per_frame(const Profile *profile, uint64_t total) {
    return measured_frames(profile) ? (double)total / measured_frames(profile) : 0;
}

static char *list_mixer_functions(const Profile *profile) {
    TextBuilder names;
    FILE *out = text_begin(&names);
    size_t count = 0;
    for (size_t i = 0; i < profile->function_count; i++)
        if (profile->functions[i].mixer && count++ < LISTED_MIXER_FUNCTIONS)
            fprintf(out, "%s%s", count > 1 ? ", " : "", profile->functions[i].name);
    if (count > LISTED_MIXER_FUNCTIONS)
        fprintf(out, " and %zu more", count - LISTED_MIXER_FUNCTIONS);
    return text_end(&names);
}

static void put_mixer(Page *page, const Profile *profile) {
    static const char *const ways[] = {[MIXER_BY_OPTION] = "as named",
                                       [MIXER_BY_SYMBOL] = "found by symbol",
                                       [MIXER_BY_DATAFLOW] = "found by following stores to the sound buffer"};
    if (profile->mixer_found_by == MIXER_NONE) {
        page_paragraph(page, TONE_NORMAL, "Mixer: none ran. If the ROM has one, --mixer names it.");
        return;
    }
    char *names = list_mixer_functions(profile);
    double mean = profile->statistics[FIGURE_MIXER].mean;
    page_paragraph(page, TONE_STRONG, "Mixer: %s cycles a frame (%s) in %s, %s", phrase_number(mean).text,
                   phrase_share(mean).text, names, ways[profile->mixer_found_by]);
    free(names);
}

static void put_cycles_and_share(Page *page, double cycles) {
    page_cell(page, TONE_NORMAL, "%s", phrase_number(cycles).text);
    page_cell(page, TONE_NORMAL, "%s", phrase_share(cycles).text);
}

void section_frame_budget(Page *page, const Profile *profile) {
    if (!measured_frames(profile))
        return;
    put_mixer(page, profile);
    page_heading(page, 2, "Cycles a frame, of %s", phrase_number(GBA_FRAME_CYCLES).text);
    page_table_begin(page, "lrrrrrrr", "|mean||p50|p99|max||in frame");
    for (FrameFigure figure = 0; figure < FIGURE_COUNT; figure++) {
        const Statistics *statistics = &profile->statistics[figure];
        if (figure == FIGURE_MIXER && profile->mixer_found_by == MIXER_NONE)
            continue;
        page_cell(page, TONE_NORMAL, "%s", frame_figure_name(figure));
        put_cycles_and_share(page, statistics->mean);
        page_cell(page, TONE_NORMAL, "%s", phrase_number(statistics->p50).text);
        page_cell(page, TONE_NORMAL, "%s", phrase_number(statistics->p99).text);
        put_cycles_and_share(page, statistics->max);
        page_cell(page, TONE_NORMAL, "%u", statistics->worst_frame);
    }
    page_table_end(page);
}

static void put_function(Page *page, const Profile *profile, const FunctionProfile *function) {
    put_cycles_and_share(page, per_frame(profile, function->self));
    page_cell(page, TONE_NORMAL, "%.0f%%",
              100 * (double)(function->waited + function->stalled) / (double)function->self);
    page_cell(page, TONE_NORMAL, "%s", phrase_number(per_frame(profile, function->total)).text);
    page_cell(page, TONE_NORMAL, "%s", phrase_number(function->max).text);
    page_cell(page, TONE_NORMAL, "%s", phrase_number((double)function->calls).text);
    page_cell(page, TONE_NORMAL, "%s%s%s%s", function->name, function->inlined ? " (inlined)" : "",
              function->approximate ? " (approximate)" : "",
              function->spun > function->self / 2 ? " (polling: idle)" : "");
}

void section_functions(Page *page, const Profile *profile, uint32_t top) {
    if (!profile->function_count || !profile->functions[0].self)
        return;
    page_heading(page, 2, "Functions, in cycles a frame");
    page_table_begin(page, "rrrrrrl", "self||waits|total|max|calls|function");
    for (size_t i = 0; i < profile->function_count && i < top && profile->functions[i].self; i++)
        put_function(page, profile, &profile->functions[i]);
    page_table_end(page);
}

void section_source_lines(Page *page, const Profile *profile, uint32_t top) {
    uint32_t listed = 0;
    for (size_t i = 0; i < profile->line_count && listed < top; i++) {
        const LineCost *line = &profile->lines[i];
        if (!line->source.file)
            continue;
        if (!listed++) {
            page_heading(page, 2, "Source lines, in cycles a frame");
            page_table_begin(page, "rrl", "self||line");
        }
        put_cycles_and_share(page, per_frame(profile, line->cycles));
        page_cell(page, TONE_NORMAL, "%s:%u in %s", line->source.file, line->source.line,
                  profile->functions[line->function].name);
    }
    if (listed)
        page_table_end(page);
}

static void put_instruction(Page *page, const Profile *profile, const InstructionCost *cost,
                            const char *text) {
    page_cell(page, TONE_NORMAL, "%.1f", per_frame(profile, cost->cycles));
    page_cell(page, TONE_NORMAL, "%.1f", per_frame(profile, cost->count));
    page_cell(page, TONE_NORMAL, "%.1f", cost->count ? (double)cost->cycles / (double)cost->count : 0);
    page_cell(page, TONE_FAINT, "%08X", cost->address);
    page_cell(page, TONE_NORMAL, "%s", text);
    if (cost->source.file)
        page_cell(page, TONE_FAINT, "%s:%u", path_name(cost->source.file), cost->source.line);
    else
        page_cell(page, TONE_FAINT, "%s", "");
}

// Those of every copy of the function, with the code that is inlined into it. The caller frees them.
static InstructionCost *instructions_of(const Profile *profile, const char *function, size_t *count) {
    bool *wanted = memory_allocate(profile->function_count, sizeof *wanted);
    for (size_t i = 0; i < profile->function_count; i++)
        wanted[i] = function_is_called(&profile->functions[i], function);
    InstructionCost *found = instructions_in(profile, wanted, count);
    free(wanted);
    return found;
}

void section_instructions(Page *page, const Profile *profile, const char *function) {
    page_heading(page, 2, "Instructions of %s, a frame", function);
    size_t count = 0;
    InstructionCost *costs = instructions_of(profile, function, &count);
    if (!count) {
        page_item(page, 0, TONE_NORMAL, "It never ran.");
        return;
    }
    Disassembler *disassembler = disassembler_create();
    page_table_begin(page, "rrrlll", "cycles|runs|each|address|instruction|line");
    for (const InstructionCost *cost = costs; cost < costs + count; cost++)
        put_instruction(page, profile, cost,
                        disassemble(disassembler, cost->address, cost->opcode, cost->thumb).text);
    page_table_end(page);
    disassembler_destroy(disassembler);
    free(costs);
}

// A smaller saving is left to the JSON report.
static bool is_worth_showing(const Profile *profile) {
    return per_frame(profile, profile->iwram.saving) >= GBA_FRAME_CYCLES / 100.0;
}

static void put_iwram_plan(Page *page, const Profile *profile) {
    const IwramPlan *plan = &profile->iwram;
    double saving = per_frame(profile, plan->saving);
    page_heading(page, 2, "What to move to IWRAM: %s of its %s free bytes would save %s cycles a frame (%s)",
                 phrase_number(plan->bytes).text, phrase_number(plan->free).text, phrase_number(saving).text,
                 phrase_share(saving).text);
    page_table_begin(page, "rrrl", "saves||bytes|function");
    for (const IwramMove *move = plan->moves; move < plan->moves + plan->count; move++) {
        put_cycles_and_share(page, (double)move->saving / measured_frames(profile));
        page_cell(page, TONE_NORMAL, "%s", phrase_number(move->bytes).text);
        page_cell(page, TONE_NORMAL, "%s", profile->functions[move->function].name);
    }
    page_table_end(page);
}

void section_hints(Page *page, const Profile *profile) {
    bool planned = is_worth_showing(profile), headed = false;
    if (planned)
        put_iwram_plan(page, profile);
    for (const Hint *hint = profile->hints; hint < profile->hints + profile->hint_count; hint++) {
        if (planned && hint->planned)
            continue;
        if (!headed)
            page_heading(page, 2, "Hints");
        headed = true;
        page_item(page, 0, TONE_NORMAL, "%s", hint->message);
    }
}
