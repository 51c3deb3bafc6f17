// Saying which functions are behind a figure that is too high. Each sentence is the caller's to free, and
// is null if there is nothing to say.
#pragma once

#include "emu/probe/profile.h"

typedef struct Change {
    const char *name;
    double before, after; // cycles a frame
    bool is_bound;        // `before` is only the most that it can have been
} Change;

// "LEAD mix +1,200 (20,000 to 21,200), ...", with the greatest changes first. Reorders `changes`.
char *growth_describe(const char *lead, Change *changes, size_t count);

// These explain a frame that is `excess` cycles over its limit. If it is that much above the average frame,
// they list what grew in it; otherwise the trouble is in every frame, and they list the most expensive
// functions.
char *growth_of_figure(const Profile *profile, FrameFigure figure, uint32_t frame, double excess);
char *growth_of_function(const Profile *profile, const char *function, uint32_t frame, double excess);
