// The game of docs/walkthrough.md: a skyline scrolls past while a tone plays. A sets off a bomb, and while
// its sparks fly the picture tears and the sound crackles. Compile it with -DFIXED for the cure.
#include <stdint.h>

// NOLINTBEGIN(performance-no-int-to-ptr)
#define REG16(address) (*(volatile uint16_t *)(address))
#define REG32(address) (*(volatile uint32_t *)(address))
// NOLINTEND(performance-no-int-to-ptr)
#define REG_DISPCNT REG16(0x04000000)
#define REG_DISPSTAT REG16(0x04000004)
#define REG_BG0CNT REG16(0x04000008)
#define REG_BG0HOFS REG16(0x04000010)
#define REG_SOUNDCNT_H REG16(0x04000082)
#define REG_SOUNDCNT_X REG16(0x04000084)
#define REG_DMA1SAD REG32(0x040000BC)
#define REG_DMA1DAD REG32(0x040000C0)
#define REG_DMA1CNT_H REG16(0x040000C6)
#define REG_TM0D REG16(0x04000100)
#define REG_TM0CNT REG16(0x04000102)
#define REG_KEYINPUT REG16(0x04000130)
#define REG_IE REG16(0x04000200)
#define REG_IF REG16(0x04000202)
#define REG_IME REG16(0x04000208)
#define REG_IFBIOS REG16(0x03007FF8)
#define REG_ISR_MAIN REG32(0x03007FFC)
#define RGB15(red, green, blue) ((red) | (green) << 5 | (blue) << 10)
#define NOINLINE __attribute__((noinline))

enum { PALETTE = 0x05000000, VRAM = 0x06000000, FIFO_A = 0x040000A0, MAP_BLOCK = 31 };
enum { DCNT_BG0 = 0x0100, DSTAT_VBL_IRQ = 0x0008, IRQ_VBLANK = 1, KEY_A = 1 };
enum { SOUND_ON = 0x0080, FIFO_A_BOTH_SIDES = 0x0B04, DMA_TO_FIFO = 0xB640, TM_ENABLE = 0x0080 };
enum { SAMPLES = 304, SAMPLE_CYCLES = 924, TONE_STEP = 3100 }; // one frame's samples at 18,157 Hz
enum { SKY_SHADES = 10, WALL = SKY_SHADES + 1, LAMP, ROWS = 20, COLUMNS = 32, SCROLL_SPEED = 6 };
enum { SPARKS = 2900, SPARK_FRAMES = 20 };

static struct { int16_t x, y; } sparks[SPARKS];
static unsigned spark_frames_left, camera_x, tone_phase, mixed_buffer;
static _Alignas(4) int8_t buffers[2][SAMPLES];

__attribute__((target("arm"))) static void on_vblank(void) {
    REG_IF = IRQ_VBLANK;
    REG_IFBIOS |= IRQ_VBLANK;
}

static NOINLINE void wait_for_vblank(void) {
    __asm__ volatile("swi 5" ::: "r0", "r1", "r2", "r3", "memory");
}

// Tile N is filled with colour N, except that the wall's tile has a lit window.
static void draw_city(void) {
    static const uint8_t HEIGHTS[COLUMNS] = {15, 15, 15, 0,  11, 11, 0, 0, 18, 18, 18, 8, 8,  0,  13, 13,
                                             13, 0,  0,  17, 17, 6,  6, 0, 14, 14, 14, 0, 10, 10, 0,  0};
    for (unsigned shade = 1; shade <= SKY_SHADES; shade++)
        REG16(PALETTE + 2 * shade) = RGB15(11 + 2 * shade, 13 + shade, 28 - shade);
    REG16(PALETTE + 2 * WALL) = RGB15(3, 4, 9);
    REG16(PALETTE + 2 * LAMP) = RGB15(24, 21, 10);
    for (unsigned row = 8; row < 8 * (WALL + 1); row++)
        REG32(VRAM + 4 * row) = 0x11111111U * (row / 8);
    for (unsigned row = 3; row < 6; row++)
        REG32(VRAM + 32 * WALL + 4 * row) += 0x00011000 * (LAMP - WALL);
    for (unsigned y = 0; y < ROWS; y++)
        for (unsigned x = 0; x < COLUMNS; x++)
            REG16(VRAM + 0x800 * MAP_BLOCK + 2 * (COLUMNS * y + x)) =
                y + HEIGHTS[x] >= ROWS ? WALL : 1 + y / 2;
    REG_BG0CNT = MAP_BLOCK << 8;
}

// Stands for any game logic that is heavy now and then. The sparks are not drawn.
static NOINLINE void move_sparks(void) {
    for (int i = 0; i < SPARKS; i++) {
        sparks[i].x = (int16_t)(sparks[i].x + i % 8 - 4);
        sparks[i].y = (int16_t)(sparks[i].y + i / 256);
    }
}

static NOINLINE void update_game(void) {
    camera_x += SCROLL_SPEED;
    if (!(REG_KEYINPUT & KEY_A))
        spark_frames_left = SPARK_FRAMES;
    if (spark_frames_left) {
        move_sparks();
        spark_frames_left--;
    }
}

// Mixes a triangle wave into the buffer that is not playing.
static NOINLINE void mix_sound(void) {
    mixed_buffer ^= 1;
    for (unsigned i = 0; i < SAMPLES; i++, tone_phase += TONE_STEP) {
        int ramp = (int)(tone_phase >> 9 & 255) - 128;
        buffers[mixed_buffer][i] = (int8_t)((ramp < 0 ? -ramp : ramp) - 64);
    }
}

// Scrolls the background, and restarts sound DMA on the buffer that was mixed last.
static NOINLINE void update_hardware(void) {
    REG_BG0HOFS = camera_x;
    REG_DMA1CNT_H = 0;
    REG_DMA1SAD = (uint32_t)buffers[mixed_buffer];
    REG_DMA1CNT_H = DMA_TO_FIFO;
}

static void start(void) {
    draw_city();
    REG_ISR_MAIN = (uint32_t)on_vblank;
    REG_DISPSTAT = DSTAT_VBL_IRQ;
    REG_IE = IRQ_VBLANK;
    REG_IME = 1;
    REG_SOUNDCNT_X = SOUND_ON;
    REG_SOUNDCNT_H = FIFO_A_BOTH_SIDES;
    REG_DMA1DAD = FIFO_A;
    REG_TM0D = 0x10000 - SAMPLE_CYCLES;
    wait_for_vblank();
    REG_DISPCNT = DCNT_BG0;
    update_hardware();
    REG_TM0CNT = TM_ENABLE;
    mix_sound();
}

int main(void) {
    start();
    for (;;) {
        wait_for_vblank();
#ifdef FIXED
        update_hardware();
        update_game();
#else
        update_game();
        update_hardware();
#endif
        mix_sound();
    }
}
