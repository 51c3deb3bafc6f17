#include "frontend/window/host/converter.h"

#include "base/memory.h"
#include "emu/gba.h"

#include <samplerate.h>
#include <stdlib.h>
#include <string.h>

enum { SIDES = 2 };

struct Converter {
    SRC_STATE *filter;
    size_t room;
    float input[SIDES * CONVERTER_BLOCK];
    float *output;
};

Converter *converter_create(unsigned rate) {
    Converter *converter = memory_allocate(1, sizeof *converter);
    converter->filter = memory_check(src_new(SRC_SINC_MEDIUM_QUALITY, SIDES, NULL));
    converter->room = (size_t)CONVERTER_BLOCK * 2 * rate / GBA_SAMPLE_RATE;
    converter->output = memory_allocate(converter->room, SIDES * sizeof(float));
    return converter;
}

void converter_destroy(Converter *converter) {
    src_delete(converter->filter);
    free(converter->output);
    free(converter);
}

size_t converter_room(const Converter *converter) {
    return converter->room;
}

size_t converter_run(Converter *converter, const int16_t *input, size_t pairs, double rate, int16_t *output) {
    if (input)
        src_short_to_float_array(input, converter->input, (int)(SIDES * pairs));
    else
        memset(converter->input, 0, sizeof converter->input);
    SRC_DATA block = {.data_in = converter->input,
                      .data_out = converter->output,
                      .input_frames = (long)pairs,
                      .output_frames = (long)converter->room,
                      .src_ratio = rate / GBA_SAMPLE_RATE};
    src_set_ratio(converter->filter, block.src_ratio);
    src_process(converter->filter, &block);
    src_float_to_short_array(converter->output, output, (int)(SIDES * block.output_frames_gen));
    return (size_t)block.output_frames_gen;
}
