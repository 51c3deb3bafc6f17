// Draws chosen lines of the journal's frame twice, as it was shown and as it was meant, and compares them.
// Each version has a PPU of its own, so the console's is never disturbed and need not be drawing at all.
#pragma once

#include "emu/probe/picture/journal.h"
#include "emu/probe/picture/lines.h"

// How a frame is drawn otherwise than it was shown. Each kind of fault is put right alone, so that the
// difference is that fault's.
typedef enum Remedy {
    REMEDY_NONE,
    REMEDY_UPDATES, // the updates before `cut` are made in V-blank, and the rest wait for the next V-blank
    REMEDY_EFFECTS, // every raster effect lands where it was meant to
    REMEDY_SPRITES, // no line runs out of sprite cycles
} Remedy;

typedef struct Version {
    Remedy remedy;
    uint32_t cut; // an index into the journal
} Version;

// The damage of each line.
typedef struct LineDamage {
    uint16_t pixels[GBA_VISIBLE_LINES], score[GBA_VISIBLE_LINES];
    uint32_t total; // of the scores
} LineDamage;

typedef struct Easel {
    void *memory;
    Ppu *ppu;               // within `memory`, aligned
    uint64_t loaded_blocks; // those that loading has changed since the last rewind
    Version version;
    uint64_t *steps; // the changes to make, in order: each a time in the high word and an index in the low
    uint32_t step_count, next_step, capacity;
} Easel;

typedef struct Redraw {
    const Journal *journal;
    bool loaded; // the easels hold this frame's memory; clear it when the journal begins another
    Easel shown, meant;
    PicturePair *pictures;
} Redraw;

void redraw_free(Redraw *redraw);

// Compares `lines`, and any lines after them on which the two versions' counters and latches still differ.
// It gives up once the total is above `limit`.
void redraw_compare(Redraw *redraw, Version meant, LineSet lines, uint32_t limit, LineDamage *damage);
// The whole frame as shown, and a copy with `lines` as meant. They last until the next call.
const PicturePair *redraw_pictures(Redraw *redraw, Version meant, LineSet lines);

// The damage of the lines in a set.
Damage damage_of_lines(const LineDamage *damage, const LineSet *lines);
LineSet damaged_lines(const LineDamage *damage);
