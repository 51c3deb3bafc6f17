// Trackers that share the MOD format give some effects other meanings, and no field tells them apart. These
// judge by a song's contents and rewrite it in ProTracker's terms.
#pragma once

#include "engine/pack/builder.h"

enum { DIALECT_DEFAULT_TIMER = 120 };

// For the 15-sample kind. `timer` is the byte that later became the restart.
void dialect_adapt_soundtracker(SndSong *song, unsigned timer);
// Marks a song that was timed by the vertical blank, where Fxx sets only the speed.
void dialect_guess_timing(Resource *draft);
