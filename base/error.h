// One line that tells the user what is wrong with an input, an output or a command line. A function that
// can fail takes an Error last and returns false, or null, once it has filled it.
#pragma once

#include <stdbool.h>

typedef struct Error {
    char message[1024]; // starts with the file's name, and its line where there is one
} Error;

// How the program ends.
typedef enum ExitStatus {
    STATUS_FINE,
    STATUS_FAILED,    // a budget or check
    STATUS_BAD_INPUT, // or bad usage; the Error says why, and the caller prints it
    STATUS_CRASHED,   // the ROM
} ExitStatus;

void error_format(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Puts formatted text in front of the message, and returns false.
bool error_prefix(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Adds what text_suggest() says to the message, and returns false.
bool error_suggest(Error *error, const char *word, const char *const *choices);

// For `return error_set(error, "%s: is empty", path);`
#define error_set(...) (error_format(__VA_ARGS__), false)

// Prints "gbascope: " and the text, made harmless, as one line on standard error.
void error_print(const char *format, ...) __attribute__((format(printf, 1, 2)));
