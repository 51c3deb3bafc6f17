// Scenes that read RAM which nothing has written. The start-up code clears only the variables, and these lie
// beyond them in EWRAM.
#include "testsuite/findings/program_rom/stage.h"

#define FRESH(type) ((type *)OPAQUE(0x02030000))

typedef struct Enemy {
    uint8_t alive; // and three bytes of padding
    uint32_t x;
    uint8_t kind, unset;
} Enemy;

typedef struct Flags {
    unsigned visible : 1, unset : 1, speed : 4;
} Flags;

void scene_branch_on_junk(bool faulty) {
    volatile uint32_t *lives = FRESH(uint32_t);
    if (!faulty)
        *lives = 3;
    if (*lives > 1)
        wait_for_vblank();
    sink++;
}

void scene_index_by_junk(bool faulty) {
    static const volatile uint8_t SPEEDS[256];
    volatile uint8_t *bytes = FRESH(uint8_t);
    bytes[0] = 1;
    sink = SPEEDS[bytes[faulty]];
}

// The twin only computes with it, and keeps the result.
void scene_scroll_by_junk(bool faulty) {
    uint32_t x = *FRESH(volatile uint32_t) * 3 + 1;
    if (faulty)
        REG16(0x010) = x;
    else
        sink = x;
}

NAMED static void copy_enemy(Enemy *to, const Enemy *from) {
    *to = *from;
}

void scene_copy_padding(bool faulty) {
    Enemy *enemy = FRESH(Enemy), copy;
    enemy->alive = enemy->x = enemy->kind = 1;
    copy_enemy(&copy, enemy);
    wait_for_vblank();
    if (copy.alive && copy.x && !(faulty ? copy.unset : copy.kind))
        wait_for_vblank();
    sink++;
}

void scene_set_bit_field(bool faulty) {
    volatile Flags *flags = FRESH(Flags);
    flags->visible = 1;
    flags->speed = 5;
    if (flags->visible && flags->speed == 5 && (faulty ? flags->unset : 0))
        wait_for_vblank();
    sink++;
}

NAMED static unsigned count_words(const uint32_t *text) {
    unsigned count = 0;
    while (!((text[count] - 0x01010101) & ~text[count] & 0x80808080))
        count++;
    return count;
}

// The faulty one leaves out the zero that ends the string.
void scene_measure_string(bool faulty) {
    volatile char *text = FRESH(char);
    for (unsigned i = 0; i < 6U - faulty; i++)
        text[i] = "hello"[i];
    sink = count_words((const uint32_t *)text);
}

// The twin leaves out only what the hardware ignores: the padding, and all but attribute 0 of a hidden
// sprite.
void scene_copy_junk_by_dma(bool faulty) {
    volatile uint16_t *sprites = FRESH(uint16_t);
    sprites[0] = sprites[1] = sprites[2] = 0;
    sprites[4] = faulty ? 0 : 0x200;
    start_dma(3, (const void *)sprites, 0x07000000, 4, DMA_WORDS);
    sink++;
}

// Of the one word that is copied, only a middle byte is unwritten.
void scene_copy_junk_word_by_dma(bool faulty) {
    volatile uint8_t *colours = FRESH(uint8_t);
    colours[0] = colours[2] = colours[3] = 0;
    if (!faulty)
        colours[1] = 0;
    start_dma(3, (const void *)colours, 0x05000000, 1, DMA_WORDS);
    sink++;
}
