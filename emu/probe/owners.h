// Who may watch memory or trace on a console. See GbaOwner.
#pragma once

#include "emu/gba.h"

enum { OWNER_SOUND, OWNER_PICTURE, OWNER_PROGRAM, OWNER_LAG, OWNER_PROFILE, OWNER_DEBUG, OWNER_COUNT };

_Static_assert((int)OWNER_COUNT <= (int)GBA_OWNERS, "each owner needs a bit of a word's marks");
