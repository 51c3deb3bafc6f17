#include "base/error.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void error_format(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

bool error_prefix(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *prefix = text_format_list(format, arguments);
    va_end(arguments);
    Error cause = *error;
    error_format(error, "%s%s", prefix, cause.message);
    free(prefix);
    return false;
}

bool error_suggest(Error *error, const char *word, const char *const *choices) {
    char *suggestion = text_suggest(word, choices);
    strncat(error->message, suggestion, sizeof error->message - strlen(error->message) - 1);
    free(suggestion);
    return false;
}

void error_print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = text_format_list(format, arguments);
    va_end(arguments);
    text_print_line(stderr, "gbascope: %s", message);
    free(message);
}
