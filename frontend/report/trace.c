// A timeline in the Trace Event format, for Perfetto. Each run is a process.
#include "frontend/report/formats.h"

#include "base/memory.h"
#include "frontend/report/json_parts.h"
#include "frontend/report/wording.h"

#include <inttypes.h>
#include <stdlib.h>

typedef enum Track { TRACK_FRAMES = 1, TRACK_EVENTS, TRACK_CALLS, TRACK_DMA, TRACK_HALT } Track;

typedef struct Writer {
    FILE *out;
    int process;
    bool begun;
} Writer;

// Whole nanoseconds, so that slices which end together still do once a reader has rounded them.
static uint64_t nanoseconds(uint64_t time) {
    const uint64_t second = 1000000000;
    return time / GBA_CYCLES_PER_SECOND * second +
           time % GBA_CYCLES_PER_SECOND * second / GBA_CYCLES_PER_SECOND;
}

static void write_text(const Writer *writer, const char *text) {
    json_t *string = memory_check(json_of_text(text));
    json_dumpf(string, writer->out, JSON_ENCODE_ANY);
    json_decref(string);
}

// Microseconds, to the nanosecond.
static void write_time(const Writer *writer, const char *key, uint64_t time) {
    fprintf(writer->out, ",\"%s\":%" PRIu64 ".%03u", key, time / 1000, (unsigned)(time % 1000));
}

// There are hundreds of thousands of events, so they are printed rather than built. This leaves one open.
static void begin_event(Writer *writer, const char *phase, const char *name, Track track, uint64_t time) {
    fprintf(writer->out, "%s\n{\"ph\":\"%s\",\"pid\":%d,\"tid\":%d,\"name\":", writer->begun ? "," : "",
            phase, writer->process, (int)track);
    writer->begun = true;
    write_text(writer, name);
    write_time(writer, "ts", nanoseconds(time));
}

// Takes over `arguments`.
static void write_event(Writer *writer, const char *phase, const char *name, Track track, uint64_t time,
                        json_t *arguments) {
    begin_event(writer, phase, name, track, time);
    fputs(",\"args\":", writer->out);
    json_dumpf(memory_check(arguments), writer->out, JSON_COMPACT);
    fputc('}', writer->out);
    json_decref(arguments);
}

static void write_span(Writer *writer, const char *name, Track track, uint64_t start, uint64_t end) {
    GbaMoment moment = gba_moment(start);
    begin_event(writer, "X", name, track, start);
    write_time(writer, "dur", nanoseconds(end) - nanoseconds(start));
    fprintf(writer->out, ",\"args\":{\"cycles\":%" PRIu64 ",\"line\":%u,\"cycle\":%u}}", end - start,
            moment.line, moment.cycle);
}

static void write_counters(Writer *writer, const Profile *profile, uint32_t frame, uint64_t time) {
    begin_event(writer, "C", "cycles", TRACK_FRAMES, time);
    for (FrameFigure figure = 0; figure <= FIGURE_IDLE; figure++)
        fprintf(writer->out, "%s\"%s\":%u", figure ? "," : ",\"args\":{", frame_figure_name(figure),
                profile->per_frame[figure][frame]);
    fputs("}}", writer->out);
}

static void write_title(Writer *writer, const char *kind, Track track, const char *title) {
    write_event(writer, "M", kind, track, 0, json_pack("{so}", "name", json_of_text(title)));
}

static void write_titles(Writer *writer, const char *run_name, const Timeline *timeline) {
    Phrase calls = timeline->shortest
                       ? phrase_format("CPU (calls of %ju cycles or more)", (uintmax_t)timeline->shortest)
                       : (Phrase){"CPU"};
    const char *titles[] = {"Frames", "Findings and log", calls.text, "DMA", "Halt"};
    write_title(writer, "process_name", TRACK_FRAMES, run_name);
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        write_title(writer, "thread_name", TRACK_FRAMES + i, titles[i]);
}

static void write_frames(Writer *writer, const Profile *profile) {
    for (uint32_t frame = profile->skip; frame < profile->frames; frame++) {
        uint32_t length = profile->per_frame[FIGURE_BUSY][frame] + profile->per_frame[FIGURE_DMA][frame] +
                          profile->per_frame[FIGURE_IDLE][frame];
        uint64_t start = frame ? gba_frame_end(frame - 1) : gba_frame_end(0) - length;
        write_span(writer, phrase_format("frame %u", frame).text, TRACK_FRAMES, start, start + length);
        write_counters(writer, profile, frame, start);
    }
}

// "IRQ vblank+timer0". The caller frees it.
static char *interrupt_name(unsigned sources) {
    TextBuilder name;
    FILE *out = text_begin(&name);
    fputs("IRQ ", out);
    print_irq_sources(out, sources);
    return text_end(&name);
}

static void write_slices(Writer *writer, const Timeline *timeline) {
    static const Track tracks[] = {
        [SLICE_CALL] = TRACK_CALLS, [SLICE_DMA] = TRACK_DMA, [SLICE_HALT] = TRACK_HALT};
    for (size_t i = 0; i < timeline->count; i++) {
        const Slice *slice = &timeline->slices[i];
        char *interrupt = slice->sources ? interrupt_name(slice->sources) : NULL;
        write_span(writer, interrupt ? interrupt : slice->name, tracks[slice->kind], slice->start,
                   slice->end);
        free(interrupt);
    }
}

static void write_marks(Writer *writer, const Result *result) {
    for (size_t i = 0; i < result->findings.count; i++) {
        const Finding *finding = &result->findings.list[i];
        json_t *arguments = json_pack("{ss so so sI}", "severity", finding_severity_name(finding->severity),
                                      "culprit", json_of_text(finding->culprit), "message",
                                      json_of_text(finding->message), "count", WHOLE(finding->count));
        write_event(writer, "i", finding_kind_name(finding->kind), TRACK_EVENTS,
                    gba_moment_time(finding->moment), arguments);
    }
    for (size_t i = 0; i < result->log.count; i++) {
        const LogLine *line = &result->log.lines[i];
        write_event(writer, "i", line->text, TRACK_EVENTS, gba_moment_time(line->moment),
                    json_pack("{ss}", "level", log_level_name(line->level)));
    }
}

void report_plan_trace(RunPlan *plan) {
    uint32_t skip = plan->session.profile.skip;
    plan->session.timeline = (FrameRange){skip, plan->frames - skip};
}

static void write_result(Writer *writer, const char *name, const Result *result) {
    write_titles(writer, name, &result->timeline);
    write_frames(writer, &result->profile);
    write_slices(writer, &result->timeline);
    write_marks(writer, result);
}

static bool write_run(Writer *writer, const ReportRun *run, Error *error) {
    if (run->plan.session.timeline.count) {
        write_result(writer, run->name, run->result);
        return true;
    }
    RunPlan plan = run->plan;
    plan.session.profile.detail = (FrameRange){0};
    report_plan_trace(&plan);
    Result *result = run_execute(&plan, NULL, error);
    if (!result)
        return false;
    write_result(writer, run->name, result);
    result_destroy(result);
    return true;
}

bool report_write_trace(const Report *report, FILE *out, Error *error) {
    Writer writer = {.out = out};
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", out);
    for (size_t i = 0; i < report->run_count; i++) {
        writer.process++;
        if (!write_run(&writer, &report->runs[i], error))
            return false;
    }
    fputs("\n]}\n", out);
    return true;
}
