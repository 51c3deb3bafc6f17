#include "frontend/report/html/document.h"

#include <string.h>

extern const char html_shell_markup[];

enum { DATA_FORMAT = JSON_COMPACT | JSON_REAL_PRECISION(12) };

static const char PARTS_PLACE[] = "<!-- The style, the data and the scripts go here. -->";

// Only '<' can end a script element or change how its text is read, and in JSON it occurs only in strings.
static int write_escaped(const char *text, size_t size, void *out) {
    for (const char *end = text + size, *bracket; text < end; text = bracket + 1) {
        bracket = memchr(text, '<', end - text);
        fwrite(text, 1, (bracket ? bracket : end) - text, out);
        if (!bracket)
            break;
        fputs("\\u003c", out);
    }
    return 0;
}

void html_write_document(FILE *out, const char *script, const json_t *data) {
    const char *place = strstr(html_shell_markup, PARTS_PLACE);
    fwrite(html_shell_markup, 1, place - html_shell_markup, out);
    fprintf(out, "<style>\n%s</style>\n<script type=\"application/json\" id=\"data\">", html_shell_style);
    json_dump_callback(data, write_escaped, out, DATA_FORMAT);
    fprintf(out, "</script>\n<script>\n\"use strict\";\n%s%s</script>%s", html_shell_script, script,
            place + strlen(PARTS_PLACE));
}

size_t html_document_size(const char *script, const json_t *data) {
    return strlen(html_shell_markup) + strlen(html_shell_style) + strlen(html_shell_script) + strlen(script) +
           json_dumpb(data, NULL, 0, DATA_FORMAT);
}
