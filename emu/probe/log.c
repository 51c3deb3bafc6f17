#include "emu/probe/log.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

const char *log_level_name(LogLevel level) {
    static const char *const names[] = {"fatal", "error", "warning", "info", "debug"};
    return names[level];
}

void log_free(Log *log) {
    free(log->lines);
    *log = (Log){0};
}

// The bytes of the printable character that starts `text`, or 0.
static size_t character_size(const char *text, size_t length) {
    uint32_t code;
    size_t size = text_character(text, length, &code);
    return code < ' ' || (code >= 0x7F && code < 0xA0) ? 0 : size;
}

static void copy_printable(char *out, const char *text, size_t length) {
    while (length && (text[length - 1] == '\n' || text[length - 1] == '\r'))
        length--;
    for (size_t at = 0; at < length;) {
        size_t size = character_size(text + at, length - at);
        if (size)
            memcpy(out + at, text + at, size);
        else
            out[at] = text[at] == '\t' || text[at] == '\n' ? ' ' : '?';
        at += size ? size : 1;
    }
    out[length] = '\0';
}

// Once the log is full, its second half is a ring whose oldest line is at `dropped`.
static LogLine *next_line(Log *log) {
    if (log->count < 2 * LOG_KEPT_LINES)
        return ARRAY_APPEND(log->lines, log->count);
    return &log->lines[LOG_KEPT_LINES + log->dropped++ % LOG_KEPT_LINES];
}

const LogLine *log_add(Log *log, GbaMoment moment, LogLevel level, const char *text, size_t length) {
    LogLine *line = next_line(log);
    *line = (LogLine){.moment = moment, .level = level};
    copy_printable(line->text, text, length);
    return line;
}

void log_finish(Log *log) {
    size_t oldest = log->dropped % LOG_KEPT_LINES;
    if (!oldest)
        return;
    LogLine *ring = log->lines + LOG_KEPT_LINES;
    LogLine *newest = memory_copy(ring, oldest, sizeof *ring);
    memmove(ring, ring + oldest, (LOG_KEPT_LINES - oldest) * sizeof *ring);
    memcpy(ring + LOG_KEPT_LINES - oldest, newest, oldest * sizeof *ring);
    free(newest);
}
