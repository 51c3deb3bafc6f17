// Prints by each debug protocol. Holding A prints far more than a log keeps; B ends with a fatal message,
// SELECT with a crash and START with a soft reset.
// Otherwise it exits by SWI 3 with 42 in r2.
#include "testsuite/support/guest.h"

#define AT(type, address) (*(volatile type *)(address))
#define AGBPRINT_PROTECT AT(uint16_t, 0x09FE2FFE)

enum { FATAL, ERROR, WARNING, INFO, DEBUG };

static void mgba(int level, const char *text) {
    for (int i = 0; text[i]; i++)
        AT(char, 0x04FFF600 + i) = text[i];
    AT(uint16_t, 0x04FFF700) = level | 0x100;
}

static void nocash(void) {
    AT(const char *, 0x04FFFA10) = "raw %r0% ";
    AT(const char *, 0x04FFFA14) = "100% in frame %frame%";
    AT(char, 0x04FFFA1C) = '!';
    AT(const char *, 0x04FFFA18) = "";
    __asm__ volatile("mov r1, #0xAB\n mov r12, r12\n b 1f\n .hword 0x6464, 0\n"
                     ".ascii \"inline %%r1%%\"\n .balign 2, 0\n1:" ::
                         : "r1");
}

// The context lives in the cartridge's address space. Libraries unlock it only to write, and flush until
// the debugger has caught up.
static void agbprint(const char *text) {
    volatile struct { uint16_t request, bank, get, put; } *context = (void *)0x09FE20F8;
    AGBPRINT_PROTECT = 0x20;
    context->request = context->get = context->put = 0;
    context->bank = 0xFD;
    AGBPRINT_PROTECT = 0;
    for (; *text; text++) {
        unsigned put = context->put, shift = put % 2 * 8;
        volatile uint16_t *pair = &AT(uint16_t, 0x08000000 + (context->bank << 16) + (put & ~1));
        uint16_t other = *pair & 0xFF00 >> shift;
        AGBPRINT_PROTECT = 0x20;
        *pair = other | *text << shift;
        context->put = put + 1;
        AGBPRINT_PROTECT = 0;
    }
    do
        __asm__ volatile("swi 0xFA");
    while (context->get != context->put);
}

NAMED static void call_nowhere(void) {
    ((void (*)(void))0x01000000)();
    mgba(INFO, "not reached");
}

NAMED static void vba_print(const char *text) {
    register const char *argument __asm__("r0") = text;
    __asm__ volatile("swi 0xFF" ::"r"(argument) : "memory");
}

int main(void) {
    unsigned keys = ~KEYINPUT;
    mgba(INFO, "not enabled");
    AT(uint16_t, 0x04FFF780) = 0xC0DE;
    mgba(WARNING, "a longer line");
    mgba(DEBUG, "caf\xC3\xA9 \x1B[2J\xFF\n");
    nocash();
    agbprint("one\ntwo");
    for (int i = 0; keys & KEY_A && i < 12345; i++)
        mgba(INFO, (char[]){'0' + (i >> 12), '0' + (i >> 6 & 63), '0' + (i & 63), 0});
    if (keys & KEY_RIGHT) {
        vba_print("100%r0% ");
        vba_print("done\n");
    }
    if (keys & KEY_B)
        mgba(FATAL, "panic");
    if (keys & KEY_SELECT)
        call_nowhere();
    if (keys & KEY_START)
        __asm__ volatile("swi 0");
    __asm__ volatile("mov r2, #42\n swi 3" ::: "r2");
    return 0;
}
