// Looking at the sound as it is made. Nothing here takes emulated time or changes the machine's state.
#pragma once

#include "apu/meter.h"
#include "emu/gba.h"

// Measures the sound from now on, whether its output is on or not. It is off at creation.
void gba_meter_sound(Gba *gba, bool on);
// What has been measured since the last call.
Meter gba_take_meter(Gba *gba);
// The sample that FIFO 0 (A) or 1 (B) is playing or, if it is empty or its timer is stopped, holding.
int gba_fifo_sample(Gba *gba, unsigned fifo);
// Whether PSG channel 0 to 3 is sounding. If so, `levels` receives `count` of its levels, from -15 to 15 and
// `stride` cycles apart, as they would be from now on if nothing changed.
bool gba_psg_levels(Gba *gba, unsigned channel, uint32_t stride, int8_t *levels, unsigned count);
// When a PSG channel's length will run out, or 0 if it is not counting.
uint64_t gba_psg_expiry(Gba *gba, unsigned channel);
// The level that a PSG channel would have if it were restarted now.
int gba_psg_restarted_level(Gba *gba, unsigned channel);
