// Turns a take into the commands of a baked song's tracks.
#pragma once

#include "engine/pack/band.h"
#include "engine/pack/track_store.h"

// What a voice's tracks are made from, and what the player will have by now if it follows them.
typedef struct VoiceWriter {
    const Take *take;
    const BakedInstrument *instruments;
    unsigned loudest; // the take's greatest level, which becomes the full one
    unsigned voice;
    size_t next_note; // in the take
    const TakeNote *note;
    int instrument, channel, pitch, level, pan;
    unsigned steady; // SND_CHANGE_CHANNEL and SND_CHANGE_PAN, if they are the same throughout
} VoiceWriter;

// Gives each note a voice, cuts those that have to make way, and returns how many voices that takes.
unsigned bake_assign_voices(Take *take);
// Finds the channel and pan that the voice begins with. The first four fields must be set.
void bake_begin_voice(VoiceWriter *writer);
// These add the track for the ticks from `first` to just before `end`. A voice's must be asked for in order.
void bake_voice_track(VoiceWriter *writer, uint32_t first, uint32_t end, Commands *track);
void bake_conductor_track(const Take *take, uint32_t first, uint32_t end, Commands *track);
