#include "emu/sound.h"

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
