// How fast a medium is, for a transition that matches one piece's tempo to another's.
#pragma once

#include "engine/pack/packer.h"

// The length of its usual beat, as CueMedium.beat has it. Its marks must be in place.
uint16_t beat_length(const CueMedium *medium, const Source *source);
