#include "emu/probe/sound/shape/shape.h"

void shape_init(Shape *shape, Stream *a, Stream *b) {
    shape->speaker = (Speaker){.reporter = a->reporter, .streams = {a, b}};
    levels_init(&shape->levels, a, b);
}

void shape_write(Shape *shape, const GbaAccess *access) {
    notes_write(shape->notes, shape->speaker.reporter, access);
    speaker_write(&shape->speaker, access);
    levels_write(&shape->levels, access);
}

// The levels come last, since they start the tapes' totals afresh.
void shape_frame_end(Shape *shape, uint64_t time) {
    for (unsigned fifo = 0; fifo < SOUND_FIFOS; fifo++) {
        const Stream *stream = shape->speaker.streams[fifo];
        bool explained = stream->spoiled_at && stream->spoiled_at + AFTERMATH_CYCLES > time;
        clipping_frame_end(&shape->clippings[fifo], stream, explained);
        click_frame_end(&shape->clicks[fifo], stream, explained, time);
    }
    notes_frame_end(shape->notes, shape->speaker.reporter->gba);
    speaker_judge(&shape->speaker, time);
    levels_frame_end(&shape->levels, time);
}

void shape_finish(Shape *shape) {
    levels_finish(&shape->levels);
}
