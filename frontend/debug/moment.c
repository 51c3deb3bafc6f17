#include "frontend/debug/moment.h"

#include "frontend/report/wording.h"

#include <string.h>

enum { MOMENT_PARTS = 3, LONGEST_MOMENT = 64 };
#define FINDING_PREFIX "finding:"

const Findings *finding_source_findings(FindingSource *source, Error *error) {
    if (!source) {
        error_format(error, "findings are numbered only for a run with scripted keys");
        return NULL;
    }
    source->plan.session.for_debugger = true;
    if (!source->result)
        source->result = run_execute(&source->plan, NULL, error);
    return source->result ? &source->result->findings : NULL;
}

void finding_source_free(FindingSource *source) {
    result_destroy(source->result);
    source->result = NULL;
}

static const Finding *find_numbered(const char *digits, FindingSource *source, Error *error) {
    uint64_t number;
    if (!text_to_number(digits, UINT32_MAX, &number) || !number) {
        error_format(error, "'%.40s' is no finding's number; they count from 1", digits);
        return NULL;
    }
    const Findings *findings = finding_source_findings(source, error);
    if (!findings)
        return NULL;
    if (number <= findings->count)
        return &findings->list[number - 1];
    error_format(error, "there is no finding %s: the run has %s in %s", digits,
                 phrase_count((double)findings->count, "finding").text,
                 phrase_count(source->plan.frames, "frame").text);
    return NULL;
}

// Returns how many there are, or 0 if the text is anything else.
static size_t read_parts(const char *text, uint64_t parts[MOMENT_PARTS]) {
    char copy[LONGEST_MOMENT];
    if (snprintf(copy, sizeof copy, "%s", text) >= (int)sizeof copy)
        return 0;
    size_t count = 0;
    for (char *part = copy, *next; part; part = next, count++) {
        if ((next = strchr(part, ':')))
            *next++ = '\0';
        if (count == MOMENT_PARTS || !text_to_number(part, UINT32_MAX, &parts[count]))
            return 0;
    }
    return count;
}

static bool parse_beam(const char *text, uint64_t *time, Error *error) {
    uint64_t parts[MOMENT_PARTS] = {0, GBA_VISIBLE_LINES, 0};
    if (!read_parts(text, parts))
        return error_set(error, "'%.60s' is no moment; expected FRAME:LINE:CYCLE or finding:N", text);
    if (parts[0] > RUN_MAX_FRAMES || parts[1] >= GBA_LINES || parts[2] >= GBA_LINE_CYCLES)
        return error_set(error, "there is no moment %s: frames go up to %d, lines to %d and cycles to %d",
                         text, RUN_MAX_FRAMES, GBA_LINES - 1, GBA_LINE_CYCLES - 1);
    *time = gba_moment_time((GbaMoment){parts[0], parts[1], parts[2]});
    return true;
}

bool moment_parse(const char *text, FindingSource *source, uint64_t *time, const Finding **finding,
                  Error *error) {
    *finding = NULL;
    if (strncasecmp(text, FINDING_PREFIX, strlen(FINDING_PREFIX)) != 0)
        return parse_beam(text, time, error);
    *finding = find_numbered(text + strlen(FINDING_PREFIX), source, error);
    if (*finding)
        *time = gba_moment_time((*finding)->worst);
    return *finding;
}
