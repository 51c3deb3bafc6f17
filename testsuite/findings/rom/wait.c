// Scenes that pace their main loop in different ways.
#include "testsuite/findings/rom/guest.h"

// Not in IWRAM, where a load of it would show by itself that the program was polling.
#define PAUSE_LEFT (*(volatile int32_t *)0x0203FFFC)

enum { LINE_BEFORE_VBLANK = VISIBLE_LINES - 1, PAUSE_FRAMES = 5, TIMER_SLOWEST = 0x83 };

enum { VRAM = 0x06000000, COPY_UNITS = 1000, DECODE_CYCLES = 350 };

static volatile uint32_t seed;

NAMED static unsigned read_register(const volatile uint16_t *address) {
    return *address;
}

NAMED static void wait_by_calling(void) {
    while (read_register(&VCOUNT) == VISIBLE_LINES) {
    }
    while (read_register(&VCOUNT) != VISIBLE_LINES) {
    }
}

NAMED static void wait_by_counting(void) {
    for (uint32_t now = frame; frame == now;)
        seed++;
}

FAST static void load_scene(void) {
    BURN(settings.amount);
}

FAST static void decode_keys(unsigned keys) {
    seed += keys;
    BURN(DECODE_CYCLES);
}

static void pause_once(void) {
    static const uint16_t steady;
    if (settings.pause == PAUSE_FOR_KEYS) {
        seed += read_register(&KEYINPUT);
    } else if (settings.pause == PAUSE_FOR_TIMER) {
        seed += read_register(&TM0CNT_L);
    } else if (settings.pause == PAUSE_FOR_COUNT) {
        read_register(&steady);
    } else if (settings.pause == PAUSE_FOR_LONG_TURNS) {
        decode_keys(KEYINPUT);
    } else if (settings.pause == PAUSE_FOR_COPIES) {
        start_dma(3, &steady, VRAM, COPY_UNITS, DMA_SOURCE_FIXED);
        seed += TM0CNT_L;
    } else {
        (settings.pause == PAUSE_BY_CALLING ? wait_by_calling : wait_by_counting)();
        game_logic();
    }
}

static void count_down(void) {
    PAUSE_LEFT--;
}

NAMED static void pause(void) {
    load_scene();
    PAUSE_LEFT = PAUSE_FRAMES;
    at_vblank(count_down);
    TM0CNT_H = TIMER_SLOWEST;
    while (PAUSE_LEFT > 0)
        pause_once();
}

NAMED static void wait_for_flag(bool halting) {
    for (uint32_t now = frame; frame == now;)
        if (halting)
            SWI(2);
}

FAST static void on_idle_hblank(void) {
}

static void wait_for_turn(void) {
    switch (settings.scene) {
    case SCENE_WAIT_HALT:
    case SCENE_WAIT_FLAG:
        wait_for_flag(settings.scene == SCENE_WAIT_HALT);
        break;
    case SCENE_WAIT_VCOUNT:
        wait_for_line(VISIBLE_LINES);
        break;
    case SCENE_WAIT_MID_FRAME:
        wait_for_line(LINE_BEFORE_VBLANK);
        break;
    default:
        wait_for_vblank();
    }
}

void run_wait_scene(void) {
    if (settings.fault == FAULT_MASK_BY_IME) // otherwise forced blank keeps H-blanks from being judged
        DISPCNT = 0;
    listen_to(HBLANK, on_idle_hblank); // wakes the waiting loops on every line
    if (settings.scene == SCENE_WAIT_FOR_EVER)
        at_vblank(game_logic);
    for (;;) {
        wait_for_turn();
        if (settings.scene != SCENE_WAIT_FOR_EVER)
            game_logic();
        if (is_planted(FAULT_PAUSE))
            pause();
        misbehave();
    }
}
