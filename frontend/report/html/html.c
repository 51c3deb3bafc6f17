// The HTML report's data. The scripts in page/ draw the report from it, and page/report.d.ts describes it.

#include "base/memory.h"
#include "frontend/report/formats.h"
#include "frontend/report/html/code.h"
#include "frontend/report/html/document.h"
#include "frontend/report/html/proof.h"
#include "frontend/report/html/replay.h"
#include "frontend/report/html/series.h"
#include "frontend/report/html/shots.h"

#include <math.h>

extern const char html_report_script[];

// The size that a page stays within, in bytes, if it can do so by drawing fewer frames.
enum { PAGE_ROOM = 2900000, FURTHER_RUN_ROOM = 1000000 };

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

// The page shows only how the keys begin, and an hour's recording has a great many.
static void shorten_keys(json_t *object) {
    enum { KEPT_CHARACTERS = 200 };
    const char *keys = json_string_value(json_object_get(object, "keys"));
    json_object_set_new(object, "keys", json_of_owned_text(text_format("%.*s", KEPT_CHARACTERS, keys)));
    json_object_del(object, "script");
}

static void extend_checks(json_t *checks, Store *store, const ReportRun *run) {
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const Verdict *verdict = &run->verdicts.list[i];
        json_t *check = json_array_get(checks, i);
        json_object_update_new(check,
                               json_pack("{sb sI sb sb sb}", "follows", verdict->follows, "phase",
                                         WHOLE(verdict->phase), "cycles", verdict->unit == UNIT_CYCLES,
                                         "at_least", verdict->at_least, "in_result", verdict->in_result));
        if (verdict->per_frame && !verdict->phase)
            store_end_part(store, check, "series",
                           store_json(store, series_of_verdict(&run->result->profile, verdict)),
                           RANK_FIRST_ERROR);
    }
}

// The JSON report has means to a tenth of a cycle, and rounding those again could differ from the summary.
static void round_means(json_t *object, const Profile *profile) {
    json_t *statistics = json_object_get(object, "statistics");
    for (FrameFigure figure = 0; figure < FIGURE_COUNT; figure++)
        json_object_set_new(json_object_get(statistics, frame_figure_name(figure)), "mean",
                            json_integer(llrint(profile->statistics[figure].mean)));
    json_object_set(json_object_get(object, "mixer"), "cycles",
                    json_object_get(statistics, frame_figure_name(FIGURE_MIXER)));
}

static void extend_crash(json_t *crash, const ReportRun *run) {
    if (run->result->crash.happened)
        json_object_set_new(
            crash, "command",
            json_of_owned_text(run_debug_command_at(&run->plan, gba_moment(run->result->crash.cause.time))));
}

static bool add_run(json_t *object, Store *store, const Report *report, const ReportRun *run, Error *error) {
    Sampling sampling = code_sampling(run);
    Result *replayed = replay_run(object, store, run, (FrameFilter){code_samples_frame, &sampling}, error);
    if (!replayed)
        return false;
    const Profile *profile = &run->result->profile;
    json_object_update_new(object,
                           json_pack("{so so sI sI sI}", "name", json_of_text(run->name), "debug_command",
                                     json_of_owned_text(run_debug_command(&run->plan, NULL)),

                                     "busiest_frame", WHOLE(shots_busiest_frame(profile)), "typical_frame",
                                     WHOLE(shots_typical_frame(profile)), "sound_frame",
                                     WHOLE(shots_sound_frame(&run->result->findings))));
    json_add_outline(object, report, run);
    round_means(object, profile);
    shorten_keys(object);
    shorten_log(json_object_get(object, "log"), &run->result->log);
    extend_checks(json_object_get(object, "checks"), store, run);
    extend_crash(json_object_get(object, "crash"), run);
    proof_add(json_object_get(object, "findings"), store, &run->result->findings);
    code_add(object, store, report, &sampling, &replayed->profile);
    result_destroy(replayed);
    return true;
}

bool report_write_html(const Report *report, FILE *out, Error *error) {
    json_t *runs = json_array(), *titles = json_object();
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        json_object_set_new(titles, finding_kind_name(kind), json_string(finding_kind_title(kind)));
    json_t *data = memory_check(json_pack("{ss sb so sI si sb so so}", "version", GBASCOPE_VERSION, "gate",
                                          report->gate, "budget", json_of_text(report->budget), "phases",
                                          WHOLE(report->phases), "most_shots", SHOTS_MAX, "no_source",
                                          report->no_source, "kind_titles", titles, "runs", runs));
    Store *store = store_create();
    bool complete = true;
    for (size_t i = 0; complete && i < report->run_count; i++) {
        json_array_append_new(runs, json_object());
        complete = add_run(json_array_get(runs, i), store, report, &report->runs[i], error);
    }
    if (complete) {
        size_t room = PAGE_ROOM + (report->run_count - 1) * FURTHER_RUN_ROOM;
        size_t rest = html_document_size(html_report_script, data);
        json_object_set_new(data, "items", store_finish(store, room - MIN(rest, room)));
        html_write_document(out, html_report_script, data);
    }
    store_destroy(store);
    json_decref(data);
    return complete;
}
