// The findings about the picture, all of which are judged by their pixels.
//
// While a frame runs, its changes to video state go into a journal, each marked with what made it: H-blank
// work (raster.h), code that has just waited for the beam (effects.h), or anything else. When the frame ends,
// the lines that a change may have spoilt are drawn again as shown and as meant (redraw.h). That gives the
// damage of late raster effects (incidents.h), of tears (tear.h) and of lost sprites (sprite_load.h).
#pragma once

#include "emu/probe/picture/effects.h"
#include "emu/probe/picture/raster.h"
#include "emu/probe/picture/sprite_load.h"
#include "emu/probe/picture/tear.h"

// A program sets up its first picture whenever it gets there, and nobody would call that a tear.
typedef struct StartUp {
    bool over;
    uint64_t first_wait;   // 0 until the program has waited for anything
    uint32_t shown_frames; // that have ended with the display on
} StartUp;

typedef struct Picture {
    Journal journal;
    Raster raster;
    Effects effects;
    Incidents incidents;
    Tears tears;
    SpriteLoad sprites;
    Redraw redraw;
    StartUp start_up;
    uint64_t journalled_at; // the time of the last write to memory that H-blank work made
    uint32_t last_update;   // the journal's time of V-blank's last write to a register, or 0
    uint32_t last_register;
} Picture;

void picture_init(Picture *picture, Reporter *reporter);
// A write to a video register or, while H-blank work is open, to video memory.
void picture_write(Picture *picture, const GbaAccess *access);
// A write that sets a channel's enable bit.
void picture_dma_enabled(Picture *picture, unsigned channel, const GbaAccess *access);
void picture_frame_end(Picture *picture, uint64_t time);
void picture_finish(Picture *picture);

// A halt begins or ends at `time`, or a polling loop has lasted until then.
static inline void picture_waited(Picture *picture, uint64_t time) {
    effects_waited(&picture->effects, time);
    if (!picture->start_up.first_wait)
        picture->start_up.first_wait = time;
}

static inline void picture_irq_raise(Picture *picture, uint64_t time, unsigned source) {
    if (source == IRQ_HBLANK)
        handlers_raise(&picture->raster, time);
    else if (source == IRQ_VCOUNT)
        effects_vcount_raised(&picture->effects, time);
}

static inline void picture_irq_enter(Picture *picture, uint64_t time) {
    effects_irq_enter(&picture->effects, time, picture->journal.reporter->stack->level);
    handlers_enter(&picture->raster, time);
}

static inline void picture_irq_leave(Picture *picture, uint64_t time) {
    effects_irq_leave(&picture->effects, time);
    handlers_leave(&picture->raster, time);
}
