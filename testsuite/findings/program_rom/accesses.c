// Scenes with bad accesses, and twins with the harmless idioms that resemble them.
#include "testsuite/findings/program_rom/stage.h"

#define AT(type, address) (*(volatile type *)OPAQUE((uint32_t)(address)))

enum { VRAM = 0x06000000, OAM = 0x07000000, SRAM = 0x0E000000, SIZE = 32 };

static uint32_t packet[4] = {0x04030201, 0x08070605};
static const uint32_t HIGH_SCORES[4] = {40, 30, 20, 10};

void scene_store_to_null(bool faulty) {
    AT(uint32_t, (faulty ? 0 : (uint32_t)packet) + 8) = 1;
}

void scene_load_from_null(bool faulty) {
    sink = AT(uint16_t, faulty ? 0 : 0x03FFFFF8); // a mirror of IWRAM
}

// The twin looks for the debug ports of mGBA and no$gba.
void scene_store_to_nowhere(bool faulty) {
    AT(uint16_t, faulty ? 0x04000780 : 0x04FFF780) = 0xC0DE;
    sink = AT(uint16_t, 0x04FFF780) + AT(uint8_t, 0x04FFFA10);
}

void scene_store_misaligned(bool faulty) {
    AT(uint32_t, (uint32_t)packet + (faulty ? 2 : 4)) = 7;
}

FAST static uint32_t swap_halves(const uint32_t *word) {
    uint32_t swapped;
    __asm__ volatile("ldr %0, [%1, #2]" : "=r"(swapped) : "r"(word));
    return swapped;
}

void scene_load_misaligned(bool faulty) {
    uint32_t address = (uint32_t)packet + 1;
    if (faulty)
        sink = AT(uint32_t, address);
    sink = AT(uint32_t, address) << 8;
    sink = swap_halves(packet);
}

void scene_push_misaligned(bool faulty) {
    uint32_t address = (uint32_t)packet + (faulty ? 1 : 0);
    __asm__ volatile("stmia %0!, {r2, r3}" : "+l"(address)::"r2", "r3", "memory");
}

// The twin starts the clock, asks a flash chip for its name, unlocks two flash carts, and tests for RAM.
void scene_store_to_rom(bool faulty) {
    if (faulty)
        AT(uint32_t, &HIGH_SCORES[1]) = 35;
    AT(uint16_t, 0x080000C8) = 1;
    AT(uint16_t, 0x08000AAA) = 0xAA;
    AT(uint16_t, 0x08000000) = 0x1500;
    AT(uint16_t, 0x09FFFFFE) = 0xA55A;
    volatile uint16_t *first = &AT(uint16_t, 0x08000000);
    *first = 0x1234;
    sink = *first;
}

// The twin fills memory, so that both bytes of each halfword are meant to be alike.
void scene_copy_bytes_to_vram(bool faulty) {
    for (unsigned i = 0; i < SIZE; i++)
        AT(uint8_t, VRAM + i) = faulty ? i + 1 : 7;
}

void scene_plot_pixel(bool faulty) {
    if (faulty)
        AT(uint8_t, VRAM + 100) = 5;
    else
        AT(uint16_t, VRAM + 100) = (AT(uint16_t, VRAM + 100) & 0xFF00) | 5;
}

// The twin's byte is there already.
void scene_store_byte_to_oam(bool faulty) {
    AT(uint8_t, OAM) = faulty ? 80 : 0;
}

void scene_read_write_only(bool faulty) {
    REG16(faulty ? 0x010 : 0x008) += 1;
}

void scene_store_word_to_sram(bool faulty) {
    if (faulty)
        AT(uint32_t, SRAM) = 0x12345678;
    else
        AT(uint8_t, SRAM) = 0x78;
}

void scene_copy_from_rom_by_dma0(bool faulty) {
    start_dma(faulty ? 0 : 3, HIGH_SCORES, (uint32_t)packet, 4, DMA_WORDS);
    sink = packet[0];
}

void scene_save_by_dma(bool faulty) {
    start_dma(3, HIGH_SCORES, faulty ? SRAM : (uint32_t)packet, 4, 0);
}
