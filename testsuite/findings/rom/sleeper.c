// Plays a tone, and waits for START with the V-blank interrupt off: in Stop mode after A, and in Halt after
// B. Only in Halt does a console go on playing, and so run out of its buffer.
#include <stdint.h>

#define IO(offset) (*(volatile uint16_t *)(0x04000000 + (offset)))
#define IO32(offset) (*(volatile uint32_t *)(0x04000000 + (offset)))
#define BIOS_IF (*(volatile uint16_t *)0x03007FF8)
#define IRQ_VECTOR (*(void (*volatile *)(void))0x03007FFC)
#define SWI(number) __asm__ volatile("swi " #number ::: "r0", "r1", "r2", "r3", "memory")

enum {
    DISPSTAT = 0x004,
    SOUNDCNT_H = 0x082,
    SOUNDCNT_X = 0x084,
    DMA1SAD = 0x0BC,
    DMA1DAD = 0x0C0,
    DMA1CNT_H = 0x0C6
};
enum { TM0CNT = 0x100, KEYINPUT = 0x130, KEYCNT = 0x132, IE = 0x200, IF = 0x202, IME = 0x208 };
enum { KEY_A = 1, KEY_B = 2, KEY_START = 8, VBLANK = 1, KEYPAD = 0x1000, PERIOD = 924, SAMPLES = 304 };

static int8_t tone[SAMPLES] __attribute__((aligned(4)));

__attribute__((target("arm"))) static void on_interrupt(void) {
    uint16_t sources = IO(IF) & IO(IE);
    IO(IF) = sources;
    BIOS_IF |= sources;
    if (sources & VBLANK) {
        IO(DMA1CNT_H) = 0;
        IO32(DMA1SAD) = (uint32_t)tone;
        IO(DMA1CNT_H) = 0xB640;
    }
}

int main(void) {
    for (int i = 0; i < SAMPLES; i++)
        tone[i] = (int8_t)(i & 8 ? 40 : -40);
    IRQ_VECTOR = on_interrupt;
    IO(SOUNDCNT_X) = 0x80;
    IO(SOUNDCNT_H) = 0x0B04;
    IO32(DMA1DAD) = 0x040000A0;
    IO(KEYCNT) = 0x4000 | KEY_START;
    IO(DISPSTAT) = 8;
    IO(IE) = VBLANK;
    IO(IME) = 1;
    SWI(5);
    IO32(TM0CNT) = 0x800000 | (65536 - PERIOD);
    for (;;) {
        SWI(5);
        uint16_t keys = ~IO(KEYINPUT);
        if (!(keys & (KEY_A | KEY_B)))
            continue;
        IO(IE) = KEYPAD;
        if (keys & KEY_A)
            SWI(3);
        if (keys & KEY_B)
            SWI(2);
        IO(IE) = VBLANK;
    }
}
