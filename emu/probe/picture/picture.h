// The findings about the picture, and the console's events that they follow.
#pragma once

#include "emu/probe/picture/raster.h"

typedef struct Picture {
    Raster raster;
} Picture;

static inline void picture_init(Picture *picture, Reporter *reporter) {
    raster_init(&picture->raster, reporter);
}

static inline void picture_write(Picture *picture, const GbaAccess *access) {
    raster_write(&picture->raster, access);
}

static inline void picture_waited(Picture *picture, uint64_t time) {
    (void)picture, (void)time;
}

static inline void picture_irq_raise(Picture *picture, uint64_t time, unsigned source, bool merged) {
    (void)merged;
    if (source == IRQ_HBLANK)
        handlers_raise(&picture->raster, time);
}

static inline void picture_irq_enter(Picture *picture, uint64_t time) {
    handlers_enter(&picture->raster, time);
}

static inline void picture_irq_leave(Picture *picture, uint64_t time) {
    handlers_leave(&picture->raster, time);
}

static inline void picture_dma_enabled(Picture *picture, unsigned channel, const GbaAccess *access) {
    (void)access;
    picture->raster.transfers[channel].armed = true;
}

static inline void picture_frame_end(Picture *picture, uint64_t time) {
    (void)time;
    raster_frame_end(&picture->raster);
}

static inline void picture_finish(Picture *picture) {
    raster_finish(&picture->raster);
}
