// The parts of the JSON report, for formats that embed it too. docs/commands.md lists the fields.
#pragma once

#include "frontend/report/json_layout.h"
#include "frontend/report/report.h"

enum { JSON_REPORT_FORMAT = 1 };

// Each returns a new reference.
// Made harmless; JSON's null for null.
json_t *json_of_text(const char *text);
// The same, and takes over the text.
json_t *json_of_owned_text(char *text);
json_t *json_of_moment(GbaMoment moment);
// {"file", "line"}, or JSON's null if unknown.
json_t *json_of_source(SourceLine source);
// JSON's null for MARGIN_UNMEASURED.
json_t *json_of_margin(int32_t margin);
json_t *json_of_function(const FunctionProfile *function);
json_t *json_of_line(const LineCost *line);
json_t *json_of_instruction(const InstructionCost *cost, const char *text);

// These add their members to a run's object. The outline is all whose size does not grow with the run or the
// program: the verdicts, overview, margins, findings, crash and log.
void json_add_outline(json_t *object, const Report *report, const ReportRun *run);
void json_add_overview(json_t *object, const Profile *profile);
void json_add_margins(json_t *object, const Result *result);
// To the outline's `hblank`, `vblank` and `sprites`.
void json_add_margin_frames(json_t *object, const Findings *findings);

// The members that grow with the run or the program.
void json_write_profile(JsonWriter *writer, const Profile *profile);

// json_pack()'s "I" takes exactly this type.
#define WHOLE(number) ((json_int_t)(number))
