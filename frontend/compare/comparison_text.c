#include "frontend/compare/comparison_formats.h"

#include "frontend/report/wording.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_TOP = 8 };

// A function is listed if its change is this much of the greatest.
static const double least_listed = 0.01;

static const char HTML_HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>gbascope compare</title>\n<style>\n"
    ":root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }\n"
    "body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }\n"
    "h1 { font-size: 1.4rem } h2 { font-size: 1.1rem; margin-top: 2rem }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
    "td { padding: .2rem .7rem; border-bottom: 1px solid #8884 } td.r { text-align: right; white-space: "
    "nowrap }\n"
    ".faint { opacity: .7 } .good { color: #218a4a } .warning { color: #b87400 } .bad { color: #d6423a }\n"
    "svg { margin-top: 1.5rem; font-size: 12px; fill: currentColor } svg path { fill: none }\n"
    "</style>\n";

static Tone tone_of(Pair pair) {
    return round(pair.new) < round(pair.old)   ? TONE_GOOD
           : round(pair.new) > round(pair.old) ? TONE_WARNING
                                               : TONE_NORMAL;
}

static Phrase phrase_growth(Pair pair) {
    double growth = round(pair.new) - round(pair.old);
    return growth ? phrase_format("%s%s", growth > 0 ? "+" : "", phrase_number(growth).text) : (Phrase){""};
}

static Phrase phrase_percent(Pair pair) {
    bool changed = pair.old && round(pair.new) != round(pair.old);
    return changed ? phrase_format("%+.1f%%", 100 * (pair.new - pair.old) / pair.old) : (Phrase){""};
}

static void put_outcome(Page *page, const Comparison *comparison) {
    if (comparison->mismatch) {
        page_paragraph(
            page, TONE_BAD,
            "The two runs measured different things, so the figures below say little about the code: %s.",
            comparison->mismatch);
        return;
    }
    static const char *const leads[] = {
        [OUTCOME_SAME] = "No change in speed", [OUTCOME_GAIN] = "A gain", [OUTCOME_LOSS] = "A loss"};
    static const Tone tones[] = {
        [OUTCOME_SAME] = TONE_NORMAL, [OUTCOME_GAIN] = TONE_GOOD, [OUTCOME_LOSS] = TONE_BAD};
    Pair lag = comparison->lag_frames, cost = comparison->game_frame;
    char *lagging = lag.old == lag.new
                        ? text_format("lag frames stayed at %s", phrase_number(lag.old).text)
                        : text_format("lag frames went from %s to %s", phrase_number(lag.old).text,
                                      phrase_number(lag.new).text);
    page_paragraph(page, tones[comparison->outcome], "%s: %s, and a game frame went from %s to %s cycles.",
                   leads[comparison->outcome], lagging, phrase_number(cost.old).text,
                   phrase_number(cost.new).text);
    free(lagging);
}

static void put_figure(Page *page, const char *name, Pair pair, bool less_is_better) {
    Tone tone = less_is_better ? tone_of(pair) : TONE_NORMAL;
    page_cell(page, TONE_NORMAL, "%s", name);
    page_cell(page, TONE_NORMAL, "%s", phrase_number(pair.old).text);
    page_cell(page, TONE_NORMAL, "%s", phrase_number(pair.new).text);
    page_cell(page, tone, "%s", phrase_growth(pair).text);
    page_cell(page, tone, "%s", phrase_percent(pair).text);
}

static void put_figures(Page *page, const Comparison *comparison) {
    page_table_begin(page, "lrrrr", "|old|new|change|");
    put_figure(page, "lag frames", comparison->lag_frames, true);
    put_figure(page, "cycles a game frame", comparison->game_frame, true);
    put_figure(page, "game frames", comparison->game_frames, false);
    put_figure(page, "frames measured", comparison->frames, false);
    put_figure(page, "load, mean", comparison->load_mean, false);
    put_figure(page, "load, max", comparison->load_max, true);
    if (measurement_has_mixer(&comparison->old) && measurement_has_mixer(&comparison->new))
        put_figure(page, "mixer, max", comparison_figure(comparison, FIGURE_MIXER, "max"), true);
    page_table_end(page);
}

static void put_remark(Page *page, const FunctionChange *function) {
    if (!function->old_memory || !function->new_memory)
        page_cell(page, TONE_NORMAL, "%s (%s)", function->name,
                  function->old_memory ? "no longer runs" : "new");
    else if (strcmp(function->old_memory, function->new_memory) != 0)
        page_cell(page, TONE_NORMAL, "%s (%s to %s)", function->name, function->old_memory,
                  function->new_memory);
    else
        page_cell(page, TONE_NORMAL, "%s%s", function->name, function->by_display ? " (by the frame)" : "");
}

static void put_function(Page *page, const FunctionChange *function) {
    page_cell(page, tone_of(function->cycles), "%s", phrase_growth(function->cycles).text);
    page_cell(page, TONE_NORMAL, "%s", function->calls.old ? phrase_number(function->per_call.old).text : "");
    page_cell(page, TONE_NORMAL, "%s", function->calls.new ? phrase_number(function->per_call.new).text : "");
    page_cell(page, TONE_NORMAL, "%.2f", function->calls.old);
    page_cell(page, TONE_NORMAL, "%.2f", function->calls.new);
    put_remark(page, function);
}

static double size_of(const FunctionChange *function) {
    return fabs(round(function->cycles.new) - round(function->cycles.old));
}

static void put_functions(Page *page, const Comparison *comparison, bool in_calls, uint32_t top) {
    uint32_t listed = 0;
    for (size_t i = 0; i < comparison->function_count && listed < (top ? top : USUAL_TOP); i++) {
        const FunctionChange *function = &comparison->functions[i];
        if (function->in_calls != in_calls ||
            size_of(function) <= (top ? 0 : least_listed * size_of(comparison->functions)))
            continue;
        if (!listed++) {
            page_heading(page, 2, "Functions %s, in their own cycles a game frame",
                         in_calls ? "that are called more or less often" : "whose cost per call changed");
            page_table_begin(page, "rrrrrl", "change|old per call|new per call|old calls|new calls|function");
        }
        put_function(page, function);
    }
    if (listed)
        page_table_end(page);
}

static void put_findings(Page *page, const Comparison *comparison) {
    if (!comparison->finding_count) {
        page_paragraph(page, TONE_NORMAL, "No findings were gained or lost, lag frames apart.");
        return;
    }
    page_heading(page, 2, "Findings gained and lost");
    page_table_begin(page, "lllrrl", "|kind|severity|old|new|culprit");
    for (const FindingChange *f = comparison->findings; f < comparison->findings + comparison->finding_count;
         f++) {
        page_cell(page, tone_of(f->count), "%s",
                  !f->count.old                 ? "gained"
                  : !f->count.new               ? "lost"
                  : f->count.new > f->count.old ? "more"
                                                : "fewer");
        page_cell(page, TONE_NORMAL, "%s", f->kind);
        page_cell(page, TONE_NORMAL, "%s", f->severity);
        page_cell(page, TONE_NORMAL, "%s", phrase_number(f->count.old).text);
        page_cell(page, TONE_NORMAL, "%s", phrase_number(f->count.new).text);
        page_cell(page, TONE_NORMAL, "%s", f->culprit);
    }
    page_table_end(page);
}

static void put_iwram(Page *page, const Comparison *comparison) {
    page_heading(page, 2, "IWRAM, in bytes of %s", phrase_number(GBA_IWRAM_SIZE).text);
    page_table_begin(page, "lrrrr", "|old|new|change|");
    if (comparison->iwram_used.old && comparison->iwram_used.new)
        put_figure(page, "code and data", comparison->iwram_used, false);
    put_figure(page, "functions that ran there", comparison->iwram_code, false);
    page_table_end(page);
}

static void put_comparison(Page *page, const Comparison *comparison, uint32_t top) {
    page_heading(page, 1, "Comparison of %s with %s%s%s", comparison->old.source, comparison->new.source,
                 comparison->name ? ", scenario " : "", comparison->name ? comparison->name : "");
    put_outcome(page, comparison);
    put_figures(page, comparison);
    if (page->style == PAGE_HTML)
        comparison_write_chart(comparison, page->out);
    put_functions(page, comparison, false, top);
    put_functions(page, comparison, true, top);
    put_findings(page, comparison);
    if (comparison->iwram_used.new || comparison->iwram_code.old || comparison->iwram_code.new)
        put_iwram(page, comparison);
}

void comparisons_write_text(const Comparisons *comparisons, FILE *out, PageStyle style) {
    Page page = {.out = out, .style = style};
    if (style == PAGE_HTML)
        fputs(HTML_HEAD, out);
    for (size_t i = 0; i < comparisons->count; i++)
        put_comparison(&page, &comparisons->list[i], comparisons->top);
    if (style == PAGE_HTML)
        fputs("</html>\n", out);
}
