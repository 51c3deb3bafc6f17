// Start-up and interrupts. The picture is set up with the display on, as many programs do it.
#include "testsuite/picture/rom/stage.h"

extern const volatile SceneSettings scene_settings;
SceneSettings scene;
volatile uint32_t frame;
static void (*callbacks[(1 << (SOURCES - 1)) + 1])(void); // by IF bit
static void (*vblank_callback)(void);

FAST static void dispatch(void) {
    unsigned flags = IE & IF, source = flags & -flags;
    IF = source;
    BIOS_IF |= source;
    callbacks[source]();
}

FAST void interruptibly(void (*work)(void)) {
    __asm__ volatile("mrs r2, spsr\n push {r2, lr}\n msr cpsr_c, #0x1F\n push {r2, lr}\n mov lr, pc\n bx %0\n"
                     "pop {r2, lr}\n msr cpsr_c, #0x92\n pop {r2, lr}\n msr spsr, r2"
                     :
                     : "r"(work)
                     : "r0", "r1", "r2", "r3", "r12", "lr", "cc", "memory");
}

void listen_to(unsigned source, void (*callback)(void)) {
    callbacks[1 << source] = callback;
    if (source <= VCOUNT_MATCH)
        DISPSTAT |= 8 << source;
    IE |= 1 << source;
}

void at_line(unsigned line, void (*callback)(void)) {
    DISPSTAT = (DISPSTAT & 0xFF) | line << 8;
    listen_to(VCOUNT_MATCH, callback);
}

void at_vblank(void (*callback)(void)) {
    vblank_callback = callback;
}

NAMED static void on_vblank(void) {
    frame++;
    if (vblank_callback)
        vblank_callback();
}

NAMED void wait_for_vblank(void) {
    SWI(5);
}

FAST static void delay(uint32_t cycles) {
    BURN(cycles);
}

FAST void run_logic(uint32_t cycles) {
    static volatile uint32_t runs;
    delay(cycles);
    runs++;
}

FAST void with_irqs_masked(uint32_t cycles) {
    IME = 0;
    BURN(cycles);
    IME = 1;
}

static void draw_stripes(void) {
    DISPCNT = SHOW_BG0;
    BG0CNT = STRIPES;
    PALETTE[1] = WHITE;
    PALETTE[2] = BLUE;
    for (unsigned row = 0; row < 8; row++) {
        VRAM[8 + row] = 0x11111111;
        VRAM[16 + row] = 0x22222222;
    }
    for (unsigned entry = 0; entry < 32 * 32; entry++)
        MAP[entry] = 1 + entry % 2;
}

static void play(bool first) {
    switch (scene.scene) {
    case SPLIT_IN_LINE ... POLLED_SPLIT_LATE:
    case SPLIT_BY_CALLS ... SPLIT_THAT_BEGINS:
        play_split_scene(first);
        break;
    case HBLANK_SLOW ... DMA_STARTED_LATE:
    case COVERED_COLOUR:
        play_hblank_scene(first);
        break;
    case LATE_SPRITES:
    case CROWDED_LINE ... HBLANK_FREE_LINE:
    case MULTIPLEXED_SPRITES ... HIDDEN_OVERFLOW:
        play_sprite_scene(first);
        break;
    default:
        play_update_scene(first);
    }
}

int main(void) {
    scene = scene_settings;
    draw_stripes();
    IRQ_VECTOR = dispatch;
    reach_line(1); // the console enters the ROM in frame 0, which ends before the stripes are drawn
    frame = 1;
    listen_to(VBLANK, on_vblank);
    IME = 1;
    for (bool first = true;; first = false) {
        wait_for_vblank();
        play(first);
    }
}
