#include "emu/probe/log.h"

#include "base/memory.h"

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
static size_t character_size(const uint8_t *text, size_t length) {
    static const uint32_t least[] = {0, ' ', 0xA0, 0x800, 0x10000};
    size_t size = text[0] < 0x80 ? 1 : __builtin_clz(~((uint32_t)text[0] << 24));
    if (size > 4 || size > length || (size == 1 && text[0] >= 0x7F))
        return 0;
    uint32_t code = size == 1 ? text[0] : text[0] & 0x7F >> size;
    for (size_t i = 1; i < size; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3F);
    }
    bool surrogate = code - 0xD800 < 0x800;
    return code >= least[size] && code <= 0x10FFFF && !surrogate ? size : 0;
}

static void copy_printable(char *out, const char *text, size_t length) {
    while (length && (text[length - 1] == '\n' || text[length - 1] == '\r'))
        length--;
    for (size_t at = 0; at < length;) {
        size_t size = character_size((const uint8_t *)text + at, length - at);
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
