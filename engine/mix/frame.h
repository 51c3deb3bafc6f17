// Turning a frame's runs into its samples.
#pragma once

#include "engine/mix/voice.h"

// Mixes the runs so far, when their list is full.
void snd_mixer_make_room(SndMixer *mixer);
