// Scenes in which the program stops, and twins that only seem to.
#include "testsuite/findings/program_rom/stage.h"

enum { KEYS_L_R = 3 << 8, KEYPAD_IRQ = 1 << 12, A_LONG_WAIT = 600, LINE_THAT_NEVER_COMES = 228 };

static volatile uint32_t ticks, ready;

NAMED static void animate(void) {
    BACKDROP = ++ticks;
}

NAMED static void play_in_handler(void) {
    if (KEYINPUT != ALL_KEYS)
        BACKDROP = ++ticks;
}

NAMED static void show_credits(void) {
    BACKDROP = --ticks;
}

// The twin goes on in its handler, where the keys change the picture.
void scene_spin_for_ever(bool faulty) {
    handling.callback = faulty ? 0 : play_in_handler;
    for (;;) {
    }
}

// An animation that was running anyway is no sign of life, but one that takes over is.
void scene_spin_beside_animation(bool faulty) {
    handling.callback = animate;
    for (int i = 0; i < 10; i++)
        wait_for_vblank();
    handling.callback = faulty ? animate : show_credits;
    for (;;) {
    }
}

NAMED static void count_down(void) {
    ready = ++ticks == A_LONG_WAIT;
}

void scene_wait_for_flag(bool faulty) {
    handling.callback = count_down;
    IME = !faulty;
    while (!ready) {
    }
}

NAMED static void watch_keys(void) {
    ready = !(KEYINPUT & KEYS_L_R);
}

void scene_wait_for_key(bool faulty) {
    handling.callback = faulty ? 0 : watch_keys;
    while (!ready) {
    }
}

// The twin is a frame loop that does next to nothing.
void scene_count_while_waiting(bool faulty) {
    handling.callback = faulty ? 0 : animate;
    if (faulty) {
        while (!ticks)
            sink++;
    }
    for (;;) {
        while (!ticks) {
        }
        ticks = 0;
        sink = KEYINPUT;
    }
}

// The twin is a long load.
void scene_walk_list(bool faulty) {
    static volatile uint8_t next[] = {0, 2, 3, 1};
    IME = !faulty;
    for (unsigned node = faulty; node; node = next[node])
        sink = node;
    for (uint32_t i = 0; i < 1U << 22; i++)
        sink = i;
}

void scene_wait_for_line(bool faulty) {
    while (VCOUNT != LINE_THAT_NEVER_COMES - !faulty) {
    }
}

void scene_halt(bool faulty) {
    IE = !faulty;
    SWI(2);
}

void scene_sleep(bool faulty) {
    REG16(0x132) = 0xC00F; // A, B, Select and Start together
    IE |= faulty ? 0 : KEYPAD_IRQ;
    SWI(3);
}

void scene_forget_bios_flag(bool faulty) {
    handling.forgets_bios_flag = faulty;
}

void scene_forget_acknowledge(bool faulty) {
    handling.forgets_if = faulty;
}

void scene_forget_dispstat(bool faulty) {
    DISPSTAT = faulty ? 0 : 8 << VBLANK;
}

FAST static void serve_timer(void) {
    BURN(1000);
}

void scene_hog_by_timer(bool faulty) {
    handling.callback = serve_timer;
    IE |= 1 << TIMER0;
    start_timer(0, faulty ? 1000 : 1500, TIMER_IRQ);
}

NAMED static void wait_for_next_frame(void) {
    wait_for_vblank();
    sink++;
}

void scene_wait_in_handler(bool faulty) {
    handling.callback = faulty ? wait_for_next_frame : animate;
}

// Two buffers of a frame each, restarted and mixed by the main loop.
void scene_freeze_with_sound(bool faulty) {
    enum { SAMPLES = 304, PERIOD = 924 };
    static int8_t buffers[4][SAMPLES] __attribute__((aligned(4)));
    for (unsigned i = 0; i < SAMPLES; i++)
        buffers[2][i] = buffers[3][i] = (int8_t)(i * 37);
    REG16(0x084) = 0x80;
    REG16(0x082) = 0x0B04;
    wait_for_vblank();
    start_timer(0, PERIOD, 0);
    for (unsigned count = 0; !faulty || count < 10; count++) {
        if (count % 2 == 0)
            start_dma(1, buffers, 0x040000A0, 4,
                      DMA_FOR_SOUND | DMA_REPEAT | DMA_WORDS | DMA_DESTINATION_FIXED);
        for (unsigned i = 0; i < SAMPLES; i++)
            buffers[~count % 2][i] = (int8_t)(i % 16 < 8 ? i % 16 : 16 - i % 16);
        next_frame();
    }
    for (;;) {
    }
}

FAST static void compute(void) {
    BURN(1500000);
}

// The twin is a test ROM that ends the run by an SWI.
void scene_spin_after_work(bool faulty) {
    IME = 0;
    compute();
    if (!faulty)
        SWI(0x0D);
    for (;;) {
    }
}

// main() has waited for each frame in a loop that calls a function.
void scene_spin_after_polling(bool faulty) {
    IME = 0;
    if (!faulty)
        return;
    for (;;) {
    }
}

void scene_step_over_end(bool faulty) {
    IME = 0;
    for (uint32_t i = OPAQUE(faulty); i != 1U << 22; i += 2)
        sink = i;
}

NAMED static void read_keys(void) {
    sink = KEYINPUT;
}

NAMED static void beep_on_key(void) {
    REG16(0x084) = 0x80;
    REG32(0x080) = 0x0002FF77;
    REG16(0x062) = 0xF180;
    if (KEYINPUT != ALL_KEYS)
        REG16(0x064) = 0x8600;
}

// To read the keys is no sign of life unless something comes of it.
void scene_spin_beside_keys(bool faulty) {
    handling.callback = faulty ? read_keys : beep_on_key;
    for (;;) {
    }
}

// main() has never read the keys. The twin returns, to the loop on its last line.
void scene_end_demo(bool faulty) {
    ((volatile uint16_t *)0x06000000)[0] = 0x7FFF;
    DISPCNT = 0x403;
    if (!faulty)
        return;
    for (;;) {
    }
}
