// Which frames of a run the page draws.
#pragma once

#include "frontend/report/report.h"

enum { SHOTS_MAX = 24 };

// What to keep first if the page would be too large; see store_end_part().
typedef enum ShotRank {
    RANK_FIRST_ERROR = 1, // the first error of each kind, a crash and a failed budget
    RANK_BUSIEST,
    RANK_FIRST_WARNING,
    RANK_RECORD,
    RANK_ERROR,
    RANK_WARNING,
    RANK_CONTEXT,
    RANK_END,
} ShotRank;

typedef struct Shot {
    uint32_t frame;
    ShotRank rank;
    bool with_sound;
} Shot;

typedef struct Shots {
    Shot list[SHOTS_MAX];
    size_t count;
} Shots;

Shots shots_choose(const ReportRun *run);
ShotRank shots_rank_of(const Findings *findings, size_t index);

// The busiest frame of play, which leaves out start-up and loading, as those fill whole frames.
uint32_t shots_busiest_frame(const Profile *profile);
// One whose busy time is the median.
uint32_t shots_typical_frame(const Profile *profile);
// The one in which a mixer's lead was least or, if none was measured, one with sound.
uint32_t shots_sound_frame(const Findings *findings);
