// The findings about DirectSound: hands the console's events to the two streams and the search for the mixer.
#pragma once

#include "emu/probe/sound/stream.h"

typedef struct Audio {
    Reporter *reporter;
    Stream streams[SOUND_FIFOS];
    MixerSearch search;
    Ledger ledger;
} Audio;

// `audio` is zeroed.
void audio_init(Audio *audio, Reporter *reporter);
void audio_burst(Audio *audio, const GbaDmaBurst *burst);
void audio_fifo_write(Audio *audio, const GbaAccess *access);
// A write to any other sound or timer register.
void audio_control_write(Audio *audio, const GbaAccess *access);
void audio_store(Audio *audio, const GbaAccess *access);
void audio_frame_end(Audio *audio, uint32_t frame, uint64_t time);
void audio_finish(Audio *audio);
