// The JSON report: its outline, and the faults and verdicts.
#include "frontend/report/json_parts.h"

#include "frontend/report/formats.h"
#include "frontend/report/wording.h"

#include <math.h>
#include <stdlib.h>

json_t *json_of_text(const char *text) {
    if (!text)
        return json_null();
    char *harmless = text_harmless(text);
    json_t *string = json_string(harmless);
    free(harmless);
    return string;
}

json_t *json_of_owned_text(char *text) {
    json_t *string = json_of_text(text);
    free(text);
    return string;
}

json_t *json_of_moment(GbaMoment moment) {
    return json_pack("{sI sI sI}", "frame", WHOLE(moment.frame), "line", WHOLE(moment.line), "cycle",
                     WHOLE(moment.cycle));
}

json_t *json_of_source(SourceLine source) {
    if (!source.file)
        return json_null();
    return json_pack("{so sI}", "file", json_of_text(source.file), "line", WHOLE(source.line));
}

static json_t *of_call(const char *function, uint32_t address, SourceLine source) {
    return json_pack("{so sI so}", "function", json_of_text(function), "address", WHOLE(address), "source",
                     json_of_source(source));
}

static json_t *of_damage(const Finding *finding) {
    const Damage *damage = &finding->damage;
    FindingFamily family = finding_kind_family(finding->kind);
    if (family == FAMILY_PICTURE)
        return json_pack("{sI sI sI sI}", "pixels", WHOLE(damage->pixels), "score", WHOLE(damage->score),
                         "frames", WHOLE(finding->damaged_frames), "lines", WHOLE(damage->lines));
    if (family == FAMILY_SOUND)
        return json_pack("{sI sf}", "samples", WHOLE(damage->samples), "peak_db",
                         round(10 * damage_peak_db(damage)) / 10);
    return json_null();
}

static json_t *of_finding(const ReportRun *run, size_t index) {
    const Finding *finding = &run->result->findings.list[index];
    json_t *stack = json_array();
    for (const FindingCall *call = finding->stack; call < finding->stack + finding->stack_depth; call++)
        json_array_append_new(stack, of_call(call->name, call->address, source_of_call(run, call)));
    json_t *object = json_pack("{ss ss}", "kind", finding_kind_name(finding->kind), "severity",
                               finding_severity_name(finding->severity));
    json_object_update_new(object, json_of_moment(finding->moment));
    json_object_update_new(object,
                           json_pack("{sI sI so so so so}", "count", WHOLE(finding->count), "last_frame",
                                     WHOLE(finding->last_frame), "culprit", json_of_text(finding->culprit),
                                     "message", json_of_text(finding->message), "stack", stack, "command",
                                     json_of_owned_text(finding_debug_command(run, index))));
    size_t leader = findings_leader(&run->result->findings, index);
    json_object_update_new(
        object, json_pack("{so so so so}", "fix", json_of_text(finding->fix), "worst",
                          json_of_moment(finding->worst), "damage", of_damage(finding), "listed_under",
                          leader == index ? json_null() : json_integer(WHOLE(leader + 1))));
    return object;
}

static json_t *of_findings(const ReportRun *run) {
    json_t *findings = json_array();
    for (size_t i = 0; i < run->result->findings.count; i++)
        json_array_append_new(findings, of_finding(run, i));
    return findings;
}

static json_t *of_crash(const Crash *crash) {
    if (!crash->happened)
        return json_null();
    json_t *stack = json_array(), *object = json_of_moment(gba_moment(crash->cause.time));
    for (const Location *call = crash->stack; call < crash->stack + crash->stack_depth; call++)
        json_array_append_new(stack, of_call(call->function, call->address, call->source));
    json_object_update_new(object, json_pack("{sI so so}", "address", WHOLE(crash->cause.address), "reason",
                                             json_of_text(crash->cause.reason), "stack", stack));
    return object;
}

static json_t *of_log(const Log *log) {
    json_t *lines = json_array();
    for (size_t i = 0; i < log->count; i++) {
        json_t *line = json_of_moment(log->lines[i].moment);
        json_object_update_new(line, json_pack("{ss so}", "level", log_level_name(log->lines[i].level),
                                               "text", json_of_text(log->lines[i].text)));
        json_array_append_new(lines, line);
    }
    return json_pack("{so sI sb so}", "lines", lines, "dropped", WHOLE(log->dropped), "fatal", log->fatal,
                     "exit_status", log->exited ? json_integer(log->exit_status) : json_null());
}

static json_t *of_figure(bool known, double figure) {
    return !known ? json_null() : figure == floor(figure) ? json_integer(WHOLE(figure)) : json_real(figure);
}

static json_t *of_verdicts(const Verdicts *verdicts) {
    json_t *list = json_array();
    for (const Verdict *v = verdicts->list; v < verdicts->list + verdicts->count; v++)
        json_array_append_new(list,
                              json_pack("{so sb so so so so so so}", "name", json_of_text(v->name), "passed",
                                        v->passed, "measured", of_figure(v->measured, v->value), "limit",
                                        of_figure(v->unit != UNIT_NONE, v->limit), "at",
                                        v->has_moment ? json_of_moment(v->moment) : json_null(), "message",
                                        json_of_text(v->message), "cause", json_of_text(v->cause), "command",
                                        json_of_text(v->command)));
    return list;
}

static void add_course(json_t *object, const Game *game) {
    const Course *course = &game->course;
    json_t *conditions = json_array(), *notes = json_array();
    for (size_t i = 0; i < course->count; i++) {
        const Milestone *milestone = &course->milestones[i];
        json_array_append_new(conditions,
                              json_pack("{ss so so so}", "role", milestone_role_name(milestone->role),
                                        "condition", json_of_text(milestone->condition), "frame",
                                        of_figure(milestone->held, milestone->frame), "message",
                                        json_of_text(milestone->failure)));
    }
    for (size_t i = 0; i < course->note_count; i++)
        json_array_append_new(notes, json_of_text(course->notes[i]));
    char *script =
        game->script.stage_count || course->count ? keys_format(&game->script, KEYS_MAX_FRAME, ',') : NULL;
    json_object_update_new(object, json_pack("{so so so}", "script", json_of_owned_text(script), "conditions",
                                             conditions, "notes", notes));
}

void json_add_outline(json_t *object, const Report *report, const ReportRun *run) {
    const Result *result = run->result;
    if (report->gate)
        json_object_update_new(object, json_pack("{sb so}", "passed", !verdicts_failed(&run->verdicts),
                                                 "checks", of_verdicts(&run->verdicts)));
    json_object_update_new(
        object, json_pack("{so sI sI so}", "rom", json_of_text(game_name(run->plan.game)), "frames",
                          WHOLE(result->profile.frames), "skip", WHOLE(result->profile.skip), "keys",
                          json_of_owned_text(keys_format(&run->plan.game->keys, run->plan.frames, ','))));
    add_course(object, run->plan.game);
    json_add_overview(object, &result->profile);
    json_add_margins(object, result);
    json_object_set_new(object, "findings", of_findings(run));
    json_object_set_new(object, "crash", of_crash(&result->crash));
    json_object_set_new(object, "log", of_log(&result->log));
}

// Takes over `head`, whose members come first.
static void write_run(JsonWriter *writer, json_t *head, const Report *report, const ReportRun *run) {
    json_add_outline(head, report, run);
    json_add_margin_frames(head, &run->result->findings);
    json_write_members(writer, head);
    json_write_profile(writer, &run->result->profile);
}

static void write_scenario(JsonWriter *writer, const void *context, size_t index) {
    const Report *report = context;
    const ReportRun *run = &report->runs[index];
    write_run(writer, json_pack("{so}", "name", json_of_text(run->name)), report, run);
}

bool report_write_json(const Report *report, FILE *out, Error *error) {
    (void)error;
    JsonWriter writer = {.out = out};
    json_write_members(&writer, json_pack("{si}", "format", JSON_REPORT_FORMAT));
    if (report->budget) {
        json_write_members(&writer, json_pack("{sb}", "passed", !report_failed(report)));
        json_write_objects(&writer, "scenarios", report->run_count, write_scenario, report);
    } else {
        write_run(&writer, json_object(), report, report->runs);
    }
    json_write_end(&writer);
    fputc('\n', out);
    return true;
}
