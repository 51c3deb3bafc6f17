// What the test ROMs that are written in C share: the I/O registers, and control over what the compiler does.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define REG16(offset) (*(volatile uint16_t *)(0x04000000 + (offset)))
#define REG32(offset) (*(volatile uint32_t *)(0x04000000 + (offset)))
#define DISPCNT REG16(0x000)
#define DISPSTAT REG16(0x004)
#define VCOUNT REG16(0x006)
#define BG0CNT REG16(0x008)
#define BG0HOFS REG16(0x010)
#define SOUNDCNT_H REG16(0x082)
#define SOUNDCNT_X REG16(0x084)
#define FIFO_A REG32(0x0A0)
#define DMA1SAD REG32(0x0BC)
#define DMA1DAD REG32(0x0C0)
#define DMA1CNT_H REG16(0x0C6)
#define TM0CNT REG32(0x100)
#define TM0CNT_L REG16(0x100)
#define TM0CNT_H REG16(0x102)
#define KEYINPUT REG16(0x130)
#define IE REG16(0x200)
#define IF REG16(0x202)
#define WAITCNT REG16(0x204)
#define IME REG16(0x208)
#define BACKDROP (*(volatile uint16_t *)0x05000000)
#define BIOS_IF (*(volatile uint16_t *)0x03007FF8)
#define IRQ_VECTOR (*(void (*volatile *)(void))0x03007FFC)

enum { KEY_A = 1, KEY_B = 2, KEY_SELECT = 4, KEY_START = 8, KEY_RIGHT = 16, ALL_KEYS = 0x3FF };
enum { IRQ_VBLANK = 1, IRQ_HBLANK = 2, IRQ_TIMER0 = 8, VISIBLE_LINES = 160, LINES = 228 };

// Calls the BIOS from Thumb code.
#define SWI(number) __asm__ volatile("swi " #number ::: "r0", "r1", "r2", "r3", "memory")

#define INLINE static inline __attribute__((always_inline))
// A function that keeps its name and its own frame, and one that also runs as ARM code in IWRAM.
#define NAMED __attribute__((noipa))
#define FAST __attribute__((noipa, section(".iwram"), target("arm"), long_call))
// A function that is never inlined or left out, though its callers may be optimised with it in view.
#define KEPT __attribute__((noinline, used))
