// The choice between the block path and the other two, whose code takes turns in IWRAM.
#pragma once

#include "engine/mix/voice.h"

void snd_reweigh_blocks(SndMixer *mixer);
void snd_leave_blocks(SndMixer *mixer);

// Call it with a whole frame's runs in the list. It may load either path.
static inline void snd_weigh_blocks(SndMixer *mixer) {
    if (!mixer->frames_to_weighing--)
        snd_reweigh_blocks(mixer);
}
