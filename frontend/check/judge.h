// Passing verdicts on a run's result. A limit that cannot be measured fails.
#pragma once

#include "frontend/check/budget.h"
#include "frontend/report/report.h"

// Adds a verdict for each of the scenario's limits, one for each condition, one on the errors that no limit
// allows, and one on how the run ended. Their number and order depend on the scenario alone.
void judge_run(const Scenario *scenario, ReportRun *run);

// The caller frees it with verdict_free().
Verdict judge_limit(const Limit *limit, const ReportRun *run);

// The rest is for the functions that judge a budget's keys.

void judge_finding_limit(Verdict *verdict, const Limit *limit, const ReportRun *run);
// Fails a verdict because its figure cannot be measured.
void verdict_unmeasured(Verdict *verdict, const char *reason);
// Fails a verdict because a condition before it never held.
void verdict_off_course(Verdict *verdict);
// Adds to a failed verdict's message, and takes over `addition`.
void verdict_extend(Verdict *verdict, char *addition);
// Takes over `message`.
void verdict_fail(Verdict *verdict, char *message);
// Sets the value, and fails a verdict that is past its limit with a message that says by how much.
void verdict_compare(Verdict *verdict, double value);
// Points a verdict at a moment and, if it failed, gives it the command that opens the debugger there.
void verdict_locate(Verdict *verdict, const ReportRun *run, GbaMoment moment);
