// A game for `explore` to play. Its title wants START, and its menu wants the third item. Then comes a load
// that is heavier than any play, and a road. Far along the road is a crowd, which is the heaviest play, and
// at its end A calls through a bad pointer. Walking left loses ground quickly, so random keys get nowhere.
#include <stdint.h>

#define APART __attribute__((noipa))
#define IO(offset) (*(volatile uint16_t *)(0x04000000 + (offset)))
#define BACKDROP (*(volatile uint16_t *)0x05000000)
#define BIOS_IF (*(volatile uint16_t *)0x03007FF8)
#define IRQ_VECTOR (*(void (*volatile *)(void))0x03007FFC)

#ifndef LOADING_FRAMES
#define LOADING_FRAMES 20
#endif

enum { DISPCNT = 0x000, DISPSTAT = 0x004, KEYINPUT = 0x130, IE = 0x200, IF = 0x202, IME = 0x208 };
enum { KEY_A = 1, KEY_B = 2, KEY_START = 8, KEY_RIGHT = 16, KEY_LEFT = 32, KEY_UP = 64, KEY_DOWN = 128 };
enum { TITLE, MENU, ROAD };
enum {
    ITEMS = 4,
    PLAY_ITEM = 2,
    CROWD_FROM = 900,
    CROWD_UNTIL = 1000,
    ROAD_END = 1400,
    TURNS_A_FRAME = 6700
};

static volatile uint32_t world[64];
static void (*volatile open_door)(void) = (void (*)(void))0x01000001;
static uint16_t held, pressed;
static int scene, item, position, ticks;

APART static void work(int turns) {
    for (int i = 0; i < turns; i++)
        world[i & 63] += i;
}

APART static void update_title(void) {
    if (pressed & KEY_START)
        scene = MENU;
}

APART static void update_menu(void) {
    item = (item + (pressed & KEY_DOWN ? 1 : pressed & KEY_UP ? ITEMS - 1 : 0)) % ITEMS;
    if (pressed & KEY_B)
        scene = TITLE;
    if (pressed & KEY_A && item == PLAY_ITEM) {
        work(LOADING_FRAMES * TURNS_A_FRAME);
        scene = ROAD;
    }
}

APART static void update_crowd(void) {
    work(TURNS_A_FRAME * 7 / 10);
    world[0]++;
}

APART static void update_road(void) {
    position += held & KEY_RIGHT ? 1 : held & KEY_LEFT ? -3 : 0;
    position = position < 0 ? 0 : position > ROAD_END ? ROAD_END : position;
    if (position >= CROWD_FROM && position < CROWD_UNTIL)
        update_crowd();
    if (position == ROAD_END && pressed & KEY_A)
        open_door();
}

// Nothing leads here.
APART static void show_credits(void) {
    work(1);
    world[0]++;
}

__attribute__((used, alias("show_credits"))) static void show_credits_too(void);

__attribute__((target("arm"))) static void on_vblank(void) {
    IO(IF) = 1;
    BIOS_IF |= 1;
}

int main(void) {
    IRQ_VECTOR = on_vblank;
    IO(DISPCNT) = 0;
    IO(DISPSTAT) = 8;
    IO(IE) = IO(IME) = 1;
    for (;; ticks++) {
        __asm__ volatile("swi 5" ::: "r0", "r1", "r2", "r3", "memory");
        BACKDROP = 0x1F << 5 * scene;
        uint16_t keys = ~IO(KEYINPUT);
        pressed = keys & ~held;
        held = keys;
        if (scene == TITLE)
            update_title();
        else if (scene == MENU)
            update_menu();
        else
            update_road();
        if (world[63] == 1)
            show_credits();
    }
}
