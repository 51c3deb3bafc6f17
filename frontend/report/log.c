// What the ROM printed, a line at a time.
#include "frontend/report/formats.h"

#include <inttypes.h>

void report_write_log_line(FILE *out, const LogLine *line) {
    text_print_line(out, "%u:%u:%u %s: %s", line->moment.frame, line->moment.line, line->moment.cycle,
                    log_level_name(line->level), line->text);
}

static void write_lines(FILE *out, const Log *log) {
    for (size_t i = 0; i < log->count; i++) {
        if (i == LOG_KEPT_LINES && log->dropped)
            fprintf(out, "(%" PRIu64 " lines left out)\n", log->dropped);
        report_write_log_line(out, &log->lines[i]);
    }
}

bool report_write_log(const Report *report, FILE *out, Error *error) {
    (void)error;
    for (const ReportRun *run = report->runs; run < report->runs + report->run_count; run++) {
        if (report->budget)
            text_print_line(out, "Scenario %s", run->name);
        write_lines(out, &run->result->log);
    }
    return true;
}
