// XM, IT and S3M modules made in memory, for tests of baked songs.
#pragma once

#include "base/file.h"

// Instruments, from 1. Each has one 16-bit sample, which C-4 (note 49) plays at 8,363 Hz.
enum {
    MODULE_LEVEL = 1, // a steady half of full scale
    MODULE_TONE,      // a sine wave of 32 frames, looped
    MODULE_PLUCK,     // the same under a volume envelope, which holds until the key is let go and then fades
    MODULE_SWING, // a ping-pong loop over a quarter of that wave and more, with the instrument's own vibrato
    MODULE_DRUM,  // a tone that fades and ends
    MODULE_KEY_OFF = 97,
};

// `cells` is text such as "0.1: 49 2 40 F03, 64.0: 0 0 0 B00": each cell's row (which counts on through the
// patterns) and channel, and then its note, instrument, volume column and effect, the last two in
// hexadecimal. The patterns have `rows` rows each, and are played in order.
Bytes module_xm(unsigned channels, unsigned rows, const char *cells);
// The same, with IT's volume column and effect numbers, and 255 for none in the former. A note on
// MODULE_PLUCK lets the channel's last one ring on, and MODULE_DRUM has a sustain loop.
Bytes module_it(unsigned channels, unsigned rows, const char *cells);
// The same, in mono, with IT's effect numbers and patterns of 64 rows. The volume column is ignored, and no
// instrument has an envelope or a ping-pong loop.
Bytes module_s3m(unsigned channels, const char *cells);
