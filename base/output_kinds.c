// Telling from its first bytes whether a file is of a kind that we write.
#include "base/output.h"
#include "base/text.h"

#include "base/file.h"

#include <ctype.h>
#include <string.h>

enum { MAX_PATTERNS = 6, HEAD_SIZE = 256 << 10 };

// The patterns are those of text_fits(). Keep the patterns that fit an earlier release's files, so that those
// are still replaced.
typedef struct KindRow {
    const char *name; // completes "is not ..."
    const char *patterns[MAX_PATTERNS];
    bool by_line; // each line must fit a pattern, and not just the file as a whole
} KindRow;

#define ROW(kind, name_, ...) [kind] = {.name = name_, .patterns = {__VA_ARGS__}}
#define LINES_ROW(kind, name_, ...) [kind] = {.name = name_, .patterns = {__VA_ARGS__}, .by_line = true}

static const KindRow rows[OUTPUT_KIND_COUNT] = {
    ROW(OUTPUT_PNG, "a PNG picture", "\x89PNG\r\n*"),
    ROW(OUTPUT_WAV, "a WAV file", "RIFF????WAVE*"),
    ROW(OUTPUT_JSON, "one of gbascope's JSON reports", "{ \"format\" : # , \"rom\" :*\"frames\" :*",
        "{ \"format\" : # , \"passed\" :*"),
    ROW(OUTPUT_COMPARISON, "a comparison that gbascope wrote as JSON",
        "{ \"format\" : # ,*\"outcome\" :*\"game_frame_cycles\" :*"),
    ROW(OUTPUT_HTML, "one of gbascope's HTML reports",
        "<!DOCTYPE html>*Content-Security-Policy*<title>gbascope*"),
    ROW(OUTPUT_JUNIT, "one of gbascope's JUnit reports", "<?xml*<testsuites name=\"gbascope\"*"),
    ROW(OUTPUT_MARKDOWN, "one of gbascope's Markdown summaries", "?? Profile of *: * frame*",
        "?? Comparison of * with *", "?? Check of *: * frame*", "?? Scenario *: * frame*"),
    ROW(OUTPUT_CALLGRIND, "a Callgrind profile", "? callgrind format*"),
    ROW(OUTPUT_TIMELINE, "a Perfetto timeline", "{ \"displayTimeUnit\" : \"ns\" , \"traceEvents\" :*"),
    LINES_ROW(OUTPUT_LOG, "a ROM's log", "#:#:# *:*", "Scenario *", "(# lines left out)"),
    LINES_ROW(OUTPUT_KEYS, "a recorded key script", "#-#:*", "wait *", "clock *"),
    ROW(OUTPUT_EXPLORED_BUDGET, "a budget file that gbascope explore wrote",
        "? Written by `gbascope explore`*"),
    ROW(OUTPUT_INSTRUCTIONS, "a trace of instructions", "? moment, cycles, function, instruction*"),
    ROW(OUTPUT_SNAPSHOT, "a snapshot", "gbascope snap\r\n*"),
    ROW(OUTPUT_BANK, "a sound bank", "XMF_*gbascope sound bank*"),
    ROW(OUTPUT_BANK_HEADER, "a header that gbascope pack wrote", "*// Written by `gbascope pack`*"),
    // A game that uses the engine has the same title and a bank too, but not the player's own message.
    ROW(OUTPUT_PACKED_ROM, "a ROM that gbascope pack made",
        "*GBASCOPE*THE BANK IS DAMAGED*XMF_*gbascope sound bank*"),
};

static bool is_forced;

void output_force(void) {
    is_forced = true;
}

static bool is_blank_or_fits(const KindRow *row, const char *start, const char *end) {
    while (start < end && isspace((uint8_t)*start))
        start++;
    for (size_t i = 0; i < MAX_PATTERNS && row->patterns[i]; i++)
        if (text_fits(row->patterns[i], start, end - start))
            return true;
    return start == end;
}

static bool is_of_kind(const KindRow *row, Bytes head) {
    const char *at = (const char *)head.data, *end = at + head.size;
    if (!row->by_line)
        return is_blank_or_fits(row, at, end);
    for (const char *line_end; (line_end = memchr(at, '\n', end - at)); at = line_end + 1)
        if (!is_blank_or_fits(row, at, line_end))
            return false;
    bool is_cut_short = head.size == HEAD_SIZE && at > (const char *)head.data;
    return is_cut_short || is_blank_or_fits(row, at, end);
}

bool output_may_replace(const char *path, OutputKind kind, Error *error) {
    if (is_forced || kind == OUTPUT_UNGUARDED || !file_is_regular(path))
        return true;
    Bytes head;
    if (!file_read_head(path, HEAD_SIZE, &head, error))
        return false;
    bool replaceable = is_of_kind(&rows[kind], head);
    bytes_free(&head);
    return replaceable ||
           error_set(error, "%s: is not %s, so it is not replaced; name another file, or give --force", path,
                     rows[kind].name);
}
