// Scenes with rows of sprites, 64 pixels wide and 32 high.
#include "testsuite/picture/rom/stage.h"

enum {
    SHOW_SPRITES = 1 << 12 | 1 << 6,
    HBLANK_FREE = 1 << 5,
    SPRITE_TILES = 0x10000 / 4,
    WIDE = 1 << 14,
    LARGEST = 3 << 14,
    HIDDEN = 1 << 9,
    MOST_THAT_FIT = 19,
};

// Each stands `step` pixels right of the one before, which is in front of it.
NAMED static void place_sprites(unsigned count, unsigned left, unsigned step, unsigned y) {
    for (unsigned index = 0; index < count; index++) {
        OAM[4 * index] = WIDE | y;
        OAM[4 * index + 1] = LARGEST | (left + index * step);
    }
}

static void start(void) {
    for (unsigned index = 0; index < 128; index++)
        OAM[4 * index] = HIDDEN;
    for (unsigned word = 0; word < 32 * 8; word++)
        VRAM[SPRITE_TILES + word] = 0x11111111;
    PALETTE[257] = 0x03E0;
    DISPCNT = SHOW_SPRITES | (scene.scene == HBLANK_FREE_LINE && !scene.fixed ? HBLANK_FREE : 0);
}

// They stand where the upper row will in the next frame, so V-blank never changes their X.
static void reuse_sprites(void) {
    place_sprites(16, frame % 2 * 4, 7, SCENE_LINE + 20);
}

void play_sprite_scene(bool first) {
    if (first)
        start();
    switch (scene.scene) {
    case LATE_SPRITES:
        run_logic(is_fault_frame() && !scene.fixed ? (VBLANK_LINES + SCENE_LINE) * LINE_CYCLES : 0);
        return place_sprites(2, 4 * frame, 70, SCENE_LINE - 16);
    case CROWDED_LINE:
        return place_sprites(scene.fixed ? MOST_THAT_FIT : 24, 0, 7, SCENE_LINE);
    case HBLANK_FREE_LINE:
        return place_sprites(17, 0, 7, SCENE_LINE);
    case HIDDEN_OVERFLOW:
        return place_sprites(24, 0, 0, SCENE_LINE);
    default:
        at_line(SCENE_LINE, reuse_sprites);
        return place_sprites(16, 4 - frame % 2 * 4, 7, 0);
    }
}
