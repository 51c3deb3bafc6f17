#include "emu/sound.h"

#include "apu/registers.h"
#include "emu/console.h"

void gba_meter_sound(Gba *gba, bool on) {
    apu_set_metering(&gba->apu, gba->now, on);
}

Meter gba_take_meter(Gba *gba) {
    return apu_take_meter(&gba->apu, gba->now);
}

int gba_fifo_sample(Gba *gba, unsigned fifo) {
    apu_run(&gba->apu, gba->now);
    return (int8_t)gba->apu.fifos[fifo].sample;
}

bool gba_psg_levels(Gba *gba, unsigned channel, uint32_t stride, int8_t *levels, unsigned count) {
    apu_run(&gba->apu, gba->now);
    return psg_render(&gba->apu.psg, &gba->apu.mixer.noise, channel, (PsgSampling){gba->now, stride, count},
                      levels);
}

uint64_t gba_psg_expiry(Gba *gba, unsigned channel) {
    enum { LENGTH_ON = 0x4000, LENGTH_CYCLES = 2 * PSG_TICK_CYCLES };
    apu_run(&gba->apu, gba->now);
    const PsgChannel *state = &gba->apu.psg.channels[channel];
    return state->control & LENGTH_ON ? (gba->now / LENGTH_CYCLES + state->length) * LENGTH_CYCLES : 0;
}

int gba_psg_restarted_level(Gba *gba, unsigned channel) {
    enum { RESTART = 0x8000 };
    unsigned control = SOUND1CNT_X + 8 * channel;
    int8_t level = 0;
    apu_run(&gba->apu, gba->now);
    Psg psg = gba->apu.psg;
    psg_write(&psg, gba->now, control, psg_peek(&psg, control) | RESTART, UINT16_MAX);
    psg_render(&psg, &gba->apu.mixer.noise, channel, (PsgSampling){gba->now, 1, 1}, &level);
    return level;
}
