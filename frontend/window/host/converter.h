// Converts a stream of the console's sound to a rate that may change from one block to the next, through
// libsamplerate. Sound is left and right pairs.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { CONVERTER_BLOCK = 2048 };

typedef struct Converter Converter;

// `rate` is about that of the output.
Converter *converter_create(unsigned rate);
void converter_destroy(Converter *converter);
// The pairs that the `output` of converter_run() must have room for.
size_t converter_room(const Converter *converter);
// Takes up to CONVERTER_BLOCK pairs, or that much silence if `input` is null, and returns the pairs that it
// made. The filter holds back the last 1.5 ms until more sound follows.
size_t converter_run(Converter *converter, const int16_t *input, size_t pairs, double rate, int16_t *output);
