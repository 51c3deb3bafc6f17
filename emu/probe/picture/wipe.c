#include "emu/probe/picture/wipe.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    MOST_PIXELS = GBA_PIXELS / 8, // of damage in one frame
    // A wipe out may be followed at once by a wipe in. What goes on repainting the screen is a slow renderer.
    MOST_PASSES = 2,
};

static void end_painting(Wipe *wipe, Reporter *reporter) {
    for (unsigned index = 0; index < wipe->held_count; index++)
        proof_release(&wipe->held[index], reporter);
    wipe->passes += wipe->frames >= WIPE_FRAMES;
    wipe->held_count = wipe->frames = 0;
}

static void begin_painting(Wipe *wipe) {
    if (!++wipe->stamp || !wipe->marks) {
        free(wipe->marks);
        wipe->marks = memory_allocate(PPU_VRAM_SIZE, sizeof *wipe->marks);
        wipe->stamp = 1;
    }
    wipe->frames = 1;
}

// Marks what the frame painted, from change `*next` on. It stops there with false at a change of anything but
// background VRAM, or at a place that is painted again.
static bool paint(Wipe *wipe, const Journal *journal, uint32_t *next) {
    for (; *next < journal->count; ++*next) {
        const Change *change = &journal->changes[*next];
        unsigned changed = change->before ^ change->after;
        if (!changed || change->kind >= CHANGE_TIMED)
            continue;
        if (change->address - GBA_VRAM >= PPU_OBJ_VRAM_BITMAP)
            return false;
        for (uint16_t *mark = wipe->marks + (change->address - GBA_VRAM); changed; changed >>= 8, mark++) {
            if (changed & 0xFF && *mark == wipe->stamp)
                return false;
            *mark = changed & 0xFF ? wipe->stamp : *mark;
        }
    }
    return true;
}

static bool goes_on_painting(Wipe *wipe, const Journal *journal, const Proof *tear) {
    bool is_slight = !tear || tear->occurrence.damage.pixels <= MOST_PIXELS;
    uint32_t next = 0;
    if (wipe->frames && is_slight && paint(wipe, journal, &next))
        return true;
    end_painting(wipe, journal->reporter);
    if (!is_slight || wipe->passes >= MOST_PASSES)
        return false;
    begin_painting(wipe);
    wipe->frames = paint(wipe, journal, &next);
    return wipe->frames;
}

bool wipe_follow(Wipe *wipe, Redraw *redraw, bool has_updates, const Proof *tear) {
    wipe->paused = has_updates ? 0 : wipe->paused + 1;
    if (wipe->paused > WIPE_PAUSE) {
        end_painting(wipe, redraw->journal->reporter);
        wipe->passes = 0;
    }
    wipe->frames += wipe->frames > 0;
    if (!has_updates || !goes_on_painting(wipe, redraw->journal, tear))
        return false;
    if (wipe->frames >= WIPE_FRAMES) {
        while (wipe->held_count)
            proof_drop(&wipe->held[--wipe->held_count]);
    } else if (tear) {
        proof_hold(tear, redraw, &wipe->held[wipe->held_count++]);
    }
    return true;
}

void wipe_finish(Wipe *wipe, Reporter *reporter) {
    end_painting(wipe, reporter);
    for (unsigned index = 0; index < WIPE_FRAMES; index++)
        free(wipe->held[index].pictures);
    free(wipe->marks);
}
