// Scenes in which the program goes on waiting for frames or reading the keys, and yet is dead.
#include "testsuite/findings/program_rom/stage.h"

enum { DIRECTIONS = 0xF0, TEN_SECONDS = 600, TEN_MINUTES = 36000 };

static volatile uint32_t ticks, loaded;

// The twin is a game's last screen.
void scene_idle_for_ever(bool faulty) {
    void (*wait)(void) = OPAQUE(faulty ? wait_for_vblank : next_frame);
    for (;;)
        wait();
}

static void play_a_while(void) {
    for (int i = 0; i < 10; i++) {
        next_frame();
        BACKDROP = i;
    }
}

// The twin rolls its credits.
void scene_idle_with_chores(bool faulty) {
    play_a_while();
    for (;;) {
        wait_for_vblank();
        BACKDROP = faulty ? 0 : ticks;
        ticks++;
    }
}

// The twin is a benchmark, which only waited for a key to begin.
void scene_work_without_keys(bool faulty) {
    if (faulty)
        play_a_while();
    for (;;) {
        wait_for_vblank();
        sink++;
    }
}

NAMED static void cycle_colours(void) {
    BACKDROP = ++ticks;
}

NAMED static void steer(void) {
    ticks += KEYINPUT != ALL_KEYS;
    cycle_colours();
}

// The twin goes on in its handler.
void scene_idle_beside_handler(bool faulty) {
    handling.callback = cycle_colours;
    for (int i = 0; i < 10; i++)
        wait_for_vblank();
    handling.callback = faulty ? cycle_colours : steer;
    for (;;)
        wait_for_vblank();
}

NAMED static void read_keys(void) {
    sink = KEYINPUT;
}

// Only the handler reads the keys. The twin ignores them, as a title screen that fades in and stays.
void scene_idle_with_library_keys(bool faulty) {
    handling.callback = read_keys;
    for (int i = 0; i < 10; i++) {
        wait_for_vblank();
        BACKDROP = faulty ? sink + i : (uint32_t)i;
    }
    for (;;)
        wait_for_vblank();
}

// The twin is a title screen, whose fade any key cuts short.
void scene_idle_after_intro(bool faulty) {
    ((volatile uint16_t *)0x06000000)[0] = 0x7FFF;
    DISPCNT = 0x403;
    for (int i = 0; i < 20 && (KEYINPUT == ALL_KEYS || faulty); i++) {
        next_frame();
        BACKDROP = i;
    }
    for (;;)
        wait_for_vblank();
}

NAMED static void load(void) {
    loaded = ++ticks >= TEN_SECONDS;
}

void scene_idle_for_flag(bool faulty) {
    handling.callback = faulty ? 0 : load;
    while (!loaded)
        next_frame();
}

// The twin waits for more keys than a replay ever presses at once.
void scene_idle_for_timer(bool faulty) {
    while (faulty ? !REG16(0x10C) : KEYINPUT & DIRECTIONS)
        next_frame();
}

// Both count frames, but only the twin's count leads out of the loop.
void scene_idle_in_dead_state(bool faulty) {
    play_a_while();
    for (;;) {
        wait_for_vblank();
        if (++ticks != TEN_MINUTES)
            continue;
        if (!faulty)
            return;
        ticks = 0;
    }
}

void scene_poll_keys_for_flag(bool faulty) {
    handling.callback = load;
    IME = !faulty;
    while (!loaded)
        sink = KEYINPUT;
}
