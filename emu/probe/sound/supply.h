// fifo_underrun and fifo_overflow. An empty FIFO is an underrun if the bus or the feeder was late, and also
// if the program took the supply away and left the sound on. The second is how some programs end a sound, so
// it counts only if the same sound then goes on, or if it was cut off while loud and stays so. A sound that
// plays once may be cut off by design: that counts only if the program never shows, by playing another, that
// it works that way.
#pragma once

#include "emu/probe/sound/stream.h"

// Samples that the FIFO lacked or lost.
typedef struct Gap {
    uint64_t time; // 0 if there is none; for a gap that lasts, the start of what is not reported yet
    uint64_t samples;
    int error;     // how far the wave may be out, in steps of a sample
    bool lasts;    // some of it has been reported
    bool one_shot; // what was cut off was neither mixed nor looped
    Cause cause;
} Gap;

typedef struct Supply {
    uint64_t fed_at;   // 0 if it has not been fed since the stream was last stopped
    uint64_t fed_from; // the place of the first sample since then
    int8_t feeder;     // a DMA channel, or GBA_MASTER_CPU
    bool cuts_by_design;
    uint64_t overflowed_at, reset_at, channel_written_at;
    Gap gap;
    Gap doubt; // after a reset, or a zero that overflowed: harmless if the program is starting sound anew
} Supply;

// Samples come after a gap. `continues`: they go on with the sound that was playing.
void supply_resume(Supply *supply, Stream *stream, uint64_t time, bool continues);
// The program writes one of the DMA channel's registers.
void supply_channel_written(Supply *supply, uint64_t time);
// The program stops the timer or unroutes the FIFO.
void supply_stop(Supply *supply, const Stream *stream);
void supply_reset(Supply *supply, Stream *stream, uint64_t time);
void supply_empty(Supply *supply, Stream *stream, uint64_t time, uint32_t count);
void supply_overflow(Supply *supply, Stream *stream, uint64_t time);
void supply_frame_end(Supply *supply, Stream *stream, uint64_t time);
void supply_finish(Supply *supply, const Stream *stream, uint64_t time);
