// A small game for testing the commands: a mixer, an H-blank effect and a log. Keys make it misbehave.
#include "testsuite/support/guest.h"

#define SRAM (*(volatile uint8_t *)0x0E000000)

enum { LOG_TEXT = 0xFFF600, LOG_SEND = 0xFFF700, LOG_ENABLE = 0xFFF780 };
enum { LOG_FATAL = 0x100, LOG_INFO = 0x103 };
enum { SAMPLES = 304, SAMPLE_CYCLES = 924, EXIT_STATUS = 7 };

enum {
    KEY_SPIKE = 1 << 0,   // A: update_enemies is slow
    KEY_OVERRUN = 1 << 1, // B: the H-blank handler draws a white line, and is late with it
    KEY_CRASH = 1 << 2,   // SELECT
    KEY_FATAL = 1 << 3,   // START
    KEY_PASS = 1 << 4,    // RIGHT: SWI 3 with r0 = 0 and r1 = 256
    KEY_FAIL = 1 << 5,    // LEFT: SWI 3 with r0 = EXIT_STATUS
    KEY_CHANGE = 1 << 6,  // UP: another colour and pitch
    KEY_LAG = 1 << 7,     // DOWN: the frame's work takes two
    KEY_SAVE = 1 << 8,    // R: counts up the first byte of SRAM
    KEY_LUCK = 1 << 9,    // L: a spike, but only if the ROM was entered early
};

static const char save_chip[] __attribute__((used, aligned(4))) = "SRAM_V113";
static int8_t buffers[2][SAMPLES] __attribute__((aligned(4)));
static volatile uint32_t keys, playing;
// The image ends in zeros, for a trimmer to cut off.
static uint32_t trailer[2] __attribute__((used, section(".ewram"))) = {1, 0};

#define spend(turns) for (volatile uint32_t turn = (turns); turn; turn--)

KEPT static void mix(int8_t *buffer, uint32_t step) {
    for (uint32_t i = 0; i < SAMPLES; i++)
        buffer[i] = (int8_t)((i + playing) * step);
    spend(MIXER_TURNS);
}

KEPT static void update_enemies(uint32_t turns) {
    spend(turns);
}

KEPT static void crash(void) {
    __asm__ volatile("bx %0" : : "r"(0x01000000));
}

KEPT static void exit_with(uint32_t status) {
    __asm__ volatile("mov r0, %0; mov r1, %1; swi 3" : : "l"(status), "l"(256) : "r0", "r1");
}

KEPT static void say(uint16_t level, const char *text) {
    volatile char *to = (volatile char *)&REG16(LOG_TEXT);
    while ((*to++ = *text++)) {
    }
    REG16(LOG_SEND) = level;
}

__attribute__((section(".iwram"), target("arm"))) static void on_irq(void) {
    uint16_t sources = IF;
    IF = sources;
    BIOS_IF |= sources;
    uint32_t line = VCOUNT;
    if (sources & IRQ_HBLANK && line < 159) {
        uint32_t colour = line / 8 + (keys & KEY_CHANGE && line == 99 ? 0x3E0 : 0);
        if (keys & KEY_OVERRUN && line == 80) {
            spend(40);
            colour = 0x7FFF;
        }
        BACKDROP = colour;
    }
    if (sources & IRQ_VBLANK && ++playing % 2 == 0) {
        DMA1CNT_H = 0;
        DMA1SAD = (uint32_t)buffers;
        DMA1CNT_H = 0xB640;
        TM0CNT = 0x800000 | (0x10000 - SAMPLE_CYCLES);
    }
}

static void set_up(void) {
    REG16(LOG_ENABLE) = 0xC0DE;
    say(LOG_INFO, "hello <b>&\"*world*\" ##[error]");
    SOUNDCNT_X = 0x80;
    SOUNDCNT_H = 0x0B04;
    DMA1DAD = (uint32_t)&FIFO_A;
    IRQ_VECTOR = on_irq;
    DISPCNT = 0;
    DISPSTAT = 0x18;
    IE = IRQ_VBLANK | IRQ_HBLANK;
    IME = 1;
}

static void obey_keys(void) {
    if (keys & KEY_CRASH)
        crash();
    if (keys & KEY_FATAL)
        say(LOG_FATAL, "out of lives");
    if (keys & (KEY_PASS | KEY_FAIL))
        exit_with(keys & KEY_FAIL ? EXIT_STATUS : 0);
    if (keys & KEY_SAVE)
        SRAM++;
}

int main(void) {
    uint32_t entered_early = VCOUNT < 60;
    set_up();
    for (;;) {
        SWI(5);
        keys = ~KEYINPUT;
        mix(buffers[~playing & 1], keys & KEY_CHANGE ? 5 : 3);
        uint32_t spike = keys & KEY_SPIKE || (keys & KEY_LUCK && entered_early);
        update_enemies(keys & KEY_LAG ? 7000 : spike ? 1000 : 50);
        obey_keys();
    }
}
