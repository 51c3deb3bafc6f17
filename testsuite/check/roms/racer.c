// A small game with scenes, for testing gates and comparisons. It loads, shows a title until START and a page
// of help until A, loads again, races for a fixed distance with RIGHT held, and shows the results. Each macro
// below stands for a change that its developer might make.
#include "testsuite/support/guest.h"

#ifndef LOADING_FRAMES
#define LOADING_FRAMES 5
#endif
#ifndef CAR_WORK
#define CAR_WORK 100
#endif
#ifndef FAULT_AT
#define FAULT_AT 0
#endif
#ifndef ROAD_ROWS
#define ROAD_ROWS 500
#endif

#define IN_IWRAM __attribute__((section(".iwram"), long_call))

enum { LOG_TEXT = 0xFFF600, LOG_SEND = 0xFFF700, LOG_ENABLE = 0xFFF780, LOG_INFO = 0x103 };
enum { TITLE = 1, HELP, RACE, RESULTS };
enum { START_UP = 1, TRACK_LOADING, RACE_START };
enum { RACE_DISTANCE = 100, MENU_WORK = 60, SOUND_WORK = 80 };

volatile uint32_t scene, distance;
static volatile uint32_t held, pressed, road;

INLINE void spend(uint32_t turns) {
    for (volatile uint32_t turn = turns; turn; turn--) {
    }
}

KEPT static void say(const char *text) {
    volatile char *to = (volatile char *)&REG16(LOG_TEXT);
    while ((*to++ = *text++)) {
    }
    REG16(LOG_SEND) = LOG_INFO;
}

KEPT static void wait_for_vblank(void) {
    SWI(5);
}

// Video memory takes no single bytes, so each of these two is an error.
KEPT static void draw_loading_bar(void) {
    *(volatile uint8_t *)0x06000001 = 1;
}

KEPT static void place_cars(void) {
    *(volatile uint8_t *)0x07000001 = 1;
}

KEPT static void load(void) {
    for (uint32_t frame = 0; frame < LOADING_FRAMES; frame++) {
        wait_for_vblank();
#ifdef LOADING_BAR
        draw_loading_bar();
#endif
    }
}

// FAULT_AT is where the cars are placed: at start-up, in the loading, or in the race's first frame.
INLINE void pass_place(int place) {
    if (place == FAULT_AT)
        place_cars();
}

_Noreturn void abort(void);

KEPT _Noreturn void abort(void) {
    say("out of memory");
    for (;;)
        wait_for_vblank();
}

KEPT static void read_keys(void) {
    uint32_t now = ~KEYINPUT;
    pressed = now & ~held;
    held = now;
}

KEPT static void mix(void) {
    spend(SOUND_WORK);
}

KEPT static void animate_logo(void) {
    spend(MENU_WORK);
}

KEPT static void title_update(void) {
    animate_logo();
    if (pressed & KEY_START)
        scene = HELP;
}

KEPT static void load_track(void) {
#ifdef RUNS_OUT_OF_MEMORY
    abort();
#endif
    load();
    pass_place(TRACK_LOADING);
    say("track loaded, 3 cars #1");
}

KEPT static void help_update(void) {
    spend(2 * MENU_WORK);
#ifdef HELP_NEEDS_START
    uint32_t key = KEY_START;
#else
    uint32_t key = KEY_A;
#endif
    if (pressed & key) {
        load_track();
        scene = RACE;
    }
}

INLINE void steer(void) {
    if (held & KEY_RIGHT)
        distance++;
}

KEPT static void move_cars(void) {
    steer();
    spend(CAR_WORK);
}

#ifdef ROWS_IN_ARM
// Thumb code reaches this through a veneer, even from IWRAM.
KEPT __attribute__((section(".iwram.row"), target("arm"))) static void draw_row(void) {
    road++;
}
#endif

#ifdef ROAD_IN_IWRAM
IN_IWRAM
#endif
KEPT static void draw_road(void) {
#ifdef ROWS_IN_ARM
    for (uint32_t row = 0; row < ROAD_ROWS; row++)
        draw_row();
#else
    spend(ROAD_ROWS);
#endif
    road++;
}

KEPT static void race_update(void) {
    move_cars();
    if (!road)
        pass_place(RACE_START);
    draw_road();
    if (distance == RACE_DISTANCE) {
        say("race finished");
        scene = RESULTS;
    }
}

KEPT static void results_update(void) {
    spend(MENU_WORK);
}

__attribute__((section(".iwram"), target("arm"))) static void on_irq(void) {
    uint16_t sources = IF;
    IF = sources;
    BIOS_IF |= sources;
}

int main(void) {
    static void (*const updates[])(void) = {
        [TITLE] = title_update, [HELP] = help_update, [RACE] = race_update, [RESULTS] = results_update};
    REG16(LOG_ENABLE) = 0xC0DE;
    IRQ_VECTOR = on_irq;
    DISPCNT = 0;
    DISPSTAT = 1 << 3;
    IE = 1;
    IME = 1;
    pass_place(START_UP);
    load();
    for (scene = TITLE;;) {
        wait_for_vblank();
        BACKDROP = distance;
        read_keys();
        mix();
        updates[scene]();
    }
}
