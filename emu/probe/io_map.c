#include "emu/probe/io_map.h"

#include "emu/gba.h"

#include <string.h>

#define IRQ_BIT(name) name " "
#define IRQ_BITS IRQ_SOURCE_NAMES(IRQ_BIT) ":2"
#define KEY_BITS "a b select start right left up down r l"
#define LAYER_BITS(prefix) #prefix "_bg0 " #prefix "_bg1 " #prefix "_bg2 " #prefix "_bg3 " #prefix "_obj "
#define WINDOW_BITS(prefix) LAYER_BITS(prefix) #prefix "_blend :2 "
#define BGCNT_BITS "priority:2 tiles:2 :2 mosaic 256_colours map:5 wrap size:2"
#define ENVELOPE_BITS "envelope_step:3 envelope_up volume:4"
#define PITCH_BITS "frequency:11 :3 timed restart"

// clang-format off
#define SCROLL(n) {"BG" #n "HOFS", 0x10 + 4 * n, 2, NULL}, {"BG" #n "VOFS", 0x12 + 4 * n, 2, NULL}
#define AFFINE(n) \
    {"BG" #n "PA", 16 * n, 2, NULL}, {"BG" #n "PB", 16 * n + 2, 2, NULL}, {"BG" #n "PC", 16 * n + 4, 2, NULL}, \
    {"BG" #n "PD", 16 * n + 6, 2, NULL}, {"BG" #n "X", 16 * n + 8, 4, NULL}, {"BG" #n "Y", 16 * n + 12, 4, NULL}
#define DMA(n) \
    {"DMA" #n "SAD", 0xB0 + 12 * n, 4, NULL}, {"DMA" #n "DAD", 0xB4 + 12 * n, 4, NULL}, \
    {"DMA" #n "CNT_L", 0xB8 + 12 * n, 2, NULL}, \
    {"DMA" #n "CNT_H", 0xBA + 12 * n, 2, ":5 destination:2 source:2 repeat 32_bit drq timing:2 irq enable"}
#define TIMER(n) \
    {"TM" #n "CNT_L", 0x100 + 4 * n, 2, NULL}, {"TM" #n "CNT_H", 0x102 + 4 * n, 2, "prescaler:2 cascade :3 irq enable"}

static const IoRegister registers[] = {
    {"DISPCNT", 0x00, 2, "mode:3 cgb page:1 hblank_free obj_1d forced_blank bg0 bg1 bg2 bg3 obj win0 win1 obj_win"},
    {"GREENSWAP", 0x02, 2, NULL},
    {"DISPSTAT", 0x04, 2, "in_vblank in_hblank at_vcount vblank_irq hblank_irq vcount_irq :2 vcount:8"},
    {"VCOUNT", 0x06, 2, NULL},
    {"BG0CNT", 0x08, 2, BGCNT_BITS}, {"BG1CNT", 0x0A, 2, BGCNT_BITS},
    {"BG2CNT", 0x0C, 2, BGCNT_BITS}, {"BG3CNT", 0x0E, 2, BGCNT_BITS},
    SCROLL(0), SCROLL(1), SCROLL(2), SCROLL(3), AFFINE(2), AFFINE(3),
    {"WIN0H", 0x40, 2, "right:8 left:8"}, {"WIN1H", 0x42, 2, "right:8 left:8"},
    {"WIN0V", 0x44, 2, "bottom:8 top:8"}, {"WIN1V", 0x46, 2, "bottom:8 top:8"},
    {"WININ", 0x48, 2, WINDOW_BITS(win0) WINDOW_BITS(win1)},
    {"WINOUT", 0x4A, 2, WINDOW_BITS(out) WINDOW_BITS(objwin)},
    {"MOSAIC", 0x4C, 2, "bg_x:4 bg_y:4 obj_x:4 obj_y:4"},
    {"BLDCNT", 0x50, 2, LAYER_BITS(first) "first_backdrop effect:2 " LAYER_BITS(second) "second_backdrop"},
    {"BLDALPHA", 0x52, 2, "first:5 :3 second:5"},
    {"BLDY", 0x54, 2, NULL},
    {"SOUND1CNT_L", 0x60, 2, "sweep_shift:3 sweep_down sweep_time:3"},
    {"SOUND1CNT_H", 0x62, 2, "length:6 duty:2 " ENVELOPE_BITS},
    {"SOUND1CNT_X", 0x64, 2, PITCH_BITS},
    {"SOUND2CNT_L", 0x68, 2, "length:6 duty:2 " ENVELOPE_BITS},
    {"SOUND2CNT_H", 0x6C, 2, PITCH_BITS},
    {"SOUND3CNT_L", 0x70, 2, ":5 two_banks bank:1 playing"},
    {"SOUND3CNT_H", 0x72, 2, "length:8 :5 volume:2 three_quarters"},
    {"SOUND3CNT_X", 0x74, 2, PITCH_BITS},
    {"SOUND4CNT_L", 0x78, 2, "length:6 :2 " ENVELOPE_BITS},
    {"SOUND4CNT_H", 0x7C, 2, "ratio:3 7_bit shift:4 :6 timed restart"},
    {"SOUNDCNT_L", 0x80, 2, "right:3 :1 left:3 :1 right1 right2 right3 right4 left1 left2 left3 left4"},
    {"SOUNDCNT_H", 0x82, 2,
     "psg_volume:2 a_full b_full :4 a_right a_left a_timer:1 a_reset b_right b_left b_timer:1 b_reset"},
    {"SOUNDCNT_X", 0x84, 2, "psg1 psg2 psg3 psg4 :3 enable"},
    {"SOUNDBIAS", 0x88, 2, "bias:10 :4 resolution:2"},
    {"WAVE_RAM0", 0x90, 4, NULL}, {"WAVE_RAM1", 0x94, 4, NULL},
    {"WAVE_RAM2", 0x98, 4, NULL}, {"WAVE_RAM3", 0x9C, 4, NULL},
    {"FIFO_A", 0xA0, 4, NULL}, {"FIFO_B", 0xA4, 4, NULL},
    DMA(0), DMA(1), DMA(2), DMA(3), TIMER(0), TIMER(1), TIMER(2), TIMER(3),
    {"SIODATA32", 0x120, 4, NULL},
    {"SIOCNT", 0x128, 2, NULL},
    {"SIODATA8", 0x12A, 2, NULL},
    {"KEYINPUT", 0x130, 2, "a:1 b:1 select:1 start:1 right:1 left:1 up:1 down:1 r:1 l:1"},
    {"KEYCNT", 0x132, 2, KEY_BITS " :4 irq needs_all"},
    {"RCNT", 0x134, 2, NULL},
    {"IE", 0x200, 2, IRQ_BITS},
    {"IF", 0x202, 2, IRQ_BITS},
    {"WAITCNT", 0x204, 2,
     "sram:2 ws0_first:2 ws0_second:1 ws1_first:2 ws1_second:1 ws2_first:2 ws2_second:1 phi:2 :1 prefetch"},
    {"IME", 0x208, 2, "enable"},
    {"POSTFLG", 0x300, 1, NULL},
    {"HALTCNT", 0x301, 1, NULL},
};
// clang-format on

enum { REGISTER_COUNT = sizeof registers / sizeof *registers };

const IoRegister *io_registers(size_t *count) {
    *count = REGISTER_COUNT;
    return registers;
}

const IoRegister *io_register_named(const char *name) {
    name += strncasecmp(name, "REG_", 4) ? 0 : 4;
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        if (!strcasecmp(registers[i].name, name))
            return &registers[i];
    return NULL;
}

const IoRegister *io_register_at(uint32_t address) {
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        if (address - GBA_IO - registers[i].offset < registers[i].size)
            return &registers[i];
    return NULL;
}
