// The HTML report: the page's own files with the runs' data between them. The page draws itself from that.
#include "frontend/report/formats.h"

#include "base/memory.h"
#include "frontend/report/html/code.h"
#include "frontend/report/html/replay.h"

#include <string.h>

// The files page/NAME.js, in the order in which they run.
#define PAGE_SCRIPTS(X) \
    X(dom)              \
    X(words) X(plot) X(summary) X(chart) X(raster) X(sound) X(moments) X(flame) X(code) X(margins) X(main)

#define DECLARE_SCRIPT(name) extern const char html_##name##_js[];
PAGE_SCRIPTS(DECLARE_SCRIPT)
extern const char html_page_html[], html_style_css[];

static const char PARTS_PLACE[] = "<!-- The style, the data and the scripts go here. -->";

// The page keeps this many of the log's first lines, and as many of its last.
enum { KEPT_LOG_LINES = 500 };

static void shorten_log(json_t *log, const Log *whole) {
    json_t *lines = json_object_get(log, "lines"), *kept = json_array();
    for (size_t i = 0; i < whole->count; i++)
        if (i < KEPT_LOG_LINES || i + KEPT_LOG_LINES >= whole->count)
            json_array_append(kept, json_array_get(lines, i));
    uint64_t dropped = whole->dropped + whole->count - json_array_size(kept);
    json_object_update_new(log, json_pack("{so sI si}", "lines", kept, "dropped", WHOLE(dropped),
                                          "dropped_after", KEPT_LOG_LINES));
}

static void extend_checks(json_t *checks, const Verdicts *verdicts) {
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const Verdict *verdict = &verdicts->list[i];
        json_object_update_new(json_array_get(checks, i),
                               json_pack("{sI sb sb sb}", "phase", WHOLE(verdict->phase), "cycles",
                                         verdict->unit == UNIT_CYCLES, "at_least", verdict->at_least,
                                         "in_result", verdict->in_result));
    }
}

static void extend_crash(json_t *crash, const ReportRun *run) {
    if (run->result->crash.happened)
        json_object_set_new(
            crash, "command",
            json_of_owned_text(run_debug_command_at(&run->plan, gba_moment(run->result->crash.cause.time))));
}

static bool add_run(json_t *object, const Report *report, const ReportRun *run, Error *error) {
    Sampling sampling = code_sampling(run);
    Result *replayed = replay_run(object, run, (FrameFilter){code_samples_frame, &sampling}, error);
    if (!replayed)
        return false;
    const Profile *profile = &run->result->profile;
    json_object_update_new(object,
                           json_pack("{so sI sI sI}", "name", json_of_text(run->name), "busiest_frame",
                                     WHOLE(shots_busiest_frame(profile)), "typical_frame",
                                     WHOLE(shots_typical_frame(profile)), "sound_frame",
                                     WHOLE(shots_sound_frame(&run->result->findings))));
    json_add_outline(object, report, run);
    shorten_log(json_object_get(object, "log"), &run->result->log);
    extend_checks(json_object_get(object, "checks"), &run->verdicts);
    extend_crash(json_object_get(object, "crash"), run);
    code_add(object, report, &sampling, &replayed->profile);
    result_destroy(replayed);
    return true;
}

// Only '<' can end a script element or change how its text is read, and in JSON it occurs only in strings.
static int write_escaped(const char *text, size_t size, void *out) {
    for (const char *end = text + size, *bracket; text < end; text = bracket + 1) {
        bracket = memchr(text, '<', end - text);
        fwrite(text, 1, (bracket ? bracket : end) - text, out);
        if (!bracket)
            break;
        fputs("\\u003c", out);
    }
    return 0;
}

static void write_page(const json_t *data, FILE *out) {
#define SCRIPT_TEXT(name) html_##name##_js,
    static const char *const scripts[] = {PAGE_SCRIPTS(SCRIPT_TEXT)};
    const char *place = strstr(html_page_html, PARTS_PLACE);
    fwrite(html_page_html, 1, place - html_page_html, out);
    fprintf(out, "<style>\n%s</style>\n<script type=\"application/json\" id=\"data\">", html_style_css);
    json_dump_callback(data, write_escaped, out, JSON_COMPACT | JSON_REAL_PRECISION(12));
    fputs("</script>\n<script>\n\"use strict\";\n", out);
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        fputs(scripts[i], out);
    fprintf(out, "</script>%s", place + strlen(PARTS_PLACE));
}

bool report_write_html(const Report *report, FILE *out, Error *error) {
    json_t *runs = json_array();
    json_t *data = memory_check(json_pack("{ss sb so sI si so}", "version", GBASCOPE_VERSION, "gate",
                                          report->gate, "budget", json_of_text(report->budget), "phases",
                                          WHOLE(report->phases), "most_shots", SHOTS_MAX, "runs", runs));
    bool complete = true;
    for (size_t i = 0; complete && i < report->run_count; i++) {
        json_array_append_new(runs, json_object());
        complete = add_run(json_array_get(runs, i), report, &report->runs[i], error);
    }
    if (complete)
        write_page(data, out);
    json_decref(data);
    return complete;
}
