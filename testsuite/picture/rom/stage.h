// What the scenes of the picture's test ROM share.
#pragma once

#include "testsuite/findings/rom/guest.h"
#include "testsuite/picture/rom/scene.h"

#define PALETTE ((volatile uint16_t *)0x05000000)
#define VRAM ((volatile uint32_t *)0x06000000)
#define MAP ((volatile uint16_t *)0x0600F800)
#define OAM ((volatile uint16_t *)0x07000000)

enum {
    LINE_CYCLES = 1232,
    VBLANK_LINES = LINES - VISIBLE_LINES,
    SHOW_BG0 = 1 << 8,
    IN_HBLANK = 1 << 1,
    STRIPES = 31 << 8, // for BG0CNT: white and blue columns, eight pixels wide
    BLANK_MAP = 30 << 8,
    WHITE = 0x7FFF,
    BLUE = 0x7C00,
};

extern SceneSettings scene;

INLINE bool is_fault_frame(void) {
    return frame == SCENE_FRAME;
}

// Returns as `line` begins, or at once if the picture is past it.
INLINE void reach_line(unsigned line) {
    while (VCOUNT >= VISIBLE_LINES || VCOUNT < line) {
    }
}

INLINE void reach_hblank(void) {
    while (!(DISPSTAT & IN_HBLANK)) {
    }
}

FAST void run_logic(uint32_t cycles);
FAST void with_irqs_masked(uint32_t cycles);
// From a handler: runs `work` in System mode with IRQs enabled.
FAST void interruptibly(void (*work)(void));
void at_line(unsigned line, void (*callback)(void));

// Each does one frame's work of its scenes, just after V-blank begins. The first call also sets the scene up.
void play_update_scene(bool first);
void play_split_scene(bool first);
void play_hblank_scene(bool first);
void play_sprite_scene(bool first);
