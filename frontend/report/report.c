#include "frontend/report/report.h"

#include "base/memory.h"

#include <stdlib.h>

Verdict *verdicts_add(Verdicts *verdicts, char *name) {
    Verdict *verdict = ARRAY_APPEND(verdicts->list, verdicts->count);
    *verdict = (Verdict){.name = name, .passed = true};
    return verdict;
}

size_t verdicts_failed(const Verdicts *verdicts) {
    size_t failed = 0;
    for (size_t i = 0; i < verdicts->count; i++)
        failed += !verdicts->list[i].passed;
    return failed;
}

void verdict_free(Verdict *verdict) {
    free(verdict->name);
    free(verdict->message);
    free(verdict->cause);
    free(verdict->command);
    free(verdict->per_frame);
    *verdict = (Verdict){0};
}

void verdicts_free(Verdicts *verdicts) {
    for (size_t i = 0; i < verdicts->count; i++)
        verdict_free(&verdicts->list[i]);
    free(verdicts->list);
    *verdicts = (Verdicts){0};
}

size_t report_checks(const Report *report) {
    size_t checks = 0;
    for (size_t i = 0; i < report->run_count; i++)
        checks += report->runs[i].verdicts.count;
    return checks;
}

size_t report_failed(const Report *report) {
    size_t failed = 0;
    for (size_t i = 0; i < report->run_count; i++)
        failed += verdicts_failed(&report->runs[i].verdicts);
    return failed;
}

void report_run_free(ReportRun *run) {
    result_destroy(run->result);
    verdicts_free(&run->verdicts);
    run->result = NULL;
}
