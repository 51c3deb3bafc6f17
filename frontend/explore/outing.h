// One stretch of play from a snapshot, under all the probes, with what was seen at stops along the way.
// An outing depends on nothing but its game's plans, so it gives the same result on any thread at any time.
//
// The probes take a while to learn a game's sound buffers, mixer and frame loop, and are slow meanwhile. So
// they stay on after an outing, and the game's next outing goes on under them.
#pragma once

#include "frontend/explore/hands.h"
#include "frontend/explore/peaks.h"
#include "frontend/explore/player.h"

enum {
    OUTING_STOPS = 10,
    OUTING_FRAMES = 180,
};

typedef struct Change {
    uint32_t halfword;
    int16_t value;
} Change;

typedef struct Stop {
    uint32_t frame; // the frames that have run
    uint8_t *snapshot;
    uint32_t interrupted_at; // see call_stack_interrupted_at()
    uint16_t picture[GBA_PIXELS];
    uint64_t screen;                        // equal for pictures that look alike from a distance
    size_t code_end, block_end, change_end; // its parts of the outing's lists end here
    bool hands_off;                         // no key has been held since some time before the last stop
    bool still;                             // the picture is that of the stop before
    bool advancing;                         // the keys are steadily taking a variable further than ever
    uint32_t scene_cycles;                  // of the heaviest play lately
} Stop;

typedef struct Outing {
    Player *player;   // which plays no other game meanwhile
    Session *session; // null while the probes are off
    Pulse pulse;

    // The plan.
    uint8_t *start;          // a snapshot; not used while the probes are on
    uint32_t interrupted_at; // of that snapshot
    Route route;             // from power-on
    uint32_t end;            // the frames that will have run
    Manner manner;

    // What came of it. An outing that ends early has fewer stops.
    Stop stops[OUTING_STOPS];
    size_t stop_count;
    uint32_t first_frame, last_frame;
    uint32_t *code; // the addresses of the instructions that ran, in the order of their first run
    size_t code_count;
    uint32_t *blocks; // of the ROM's data that were read, from each stop to the next; see gba_rom_reads()
    size_t block_count;
    Change *changes; // in RAM, from each stop to the next
    size_t change_count, change_room;
    Peak peaks[PEAK_KIND_COUNT];
    uint32_t silence; // the frames at its end in which the keys were not read
    uint32_t last_pc;
    Result *result; // of all the time that the probes were on, once they are off
} Outing;

void outing_init(Outing *outing, Player *player);
void outing_play(Outing *outing);
// Takes the probes off, if they are on, which settles their last verdicts. The next outing may start
// anywhere. They stay on only for a game that is plainly alive, so this does not look for a freeze.
void outing_settle(Outing *outing);
// While the probes are on, this has only the parts that session_live() gives.
const Result *outing_result(const Outing *outing);
// Makes it ready for another plan.
void outing_clear(Outing *outing);
void outing_free(Outing *outing);
