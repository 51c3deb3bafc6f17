#include "apu/apu.h"

#include "apu/registers.h"

enum {
    SOUNDCNT_L_BITS = 0xFF77,
    SOUNDCNT_H_BITS = 0x770F,
    SOUNDCNT_H_RESET_A = 0x0800,
    SOUNDBIAS_BITS = 0xC3FE,
};

// The overflows that found a FIFO empty during one catch-up. Nothing is written then, so they are one run.
typedef struct Starvation {
    uint64_t time;
    uint64_t count;
} Starvation;

static uint64_t earlier(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static void update_due(Apu *apu) {
    uint64_t overflow = earlier(apu->timers[0].next_overflow, apu->timers[1].next_overflow);
    apu->due = earlier(overflow, apu->block_time + PSG_TICK_CYCLES);
}

// How many of the block's samples are taken before something that happens at `time` can be heard.
static unsigned block_samples(const Apu *apu, uint64_t time) {
    return time > apu->block_time ? mixer_samples_in(&apu->mixer, time - apu->block_time) : 0;
}

static void seek_mixer(Apu *apu, uint64_t time) {
    mixer_seek(&apu->mixer, &apu->controls, time > apu->block_time ? time - apu->block_time : 0);
}

static void seek(Apu *apu, uint64_t time) {
    apu->block_time = time - time % PSG_TICK_CYCLES;
    seek_mixer(apu, time);
    update_due(apu);
}

// Puts the next `count` bytes of a FIFO on its track. Each is heard from its overflow until the next one.
static void record_pops(Apu *apu, unsigned index, const ApuTimer *timer, unsigned count) {
    const Fifo fifo = apu->fifos[index];
    MixerTrack *track = &apu->mixer.tracks[index];
    uint64_t period = timer->period;
    uint64_t offset = timer->next_overflow > apu->block_time ? timer->next_overflow - apu->block_time : 0;
    unsigned filled = track->filled;
    unsigned shift = MIXER_SAMPLE_BITS - apu->mixer.speed;
    uint8_t sample = fifo.sample;
    for (unsigned pop = 0; pop < count; pop++, offset += period) {
        filled = mixer_hold(track, filled, earlier(offset, PSG_TICK_CYCLES) >> shift, sample);
        sample = fifo_byte(&fifo, pop);
    }
    track->filled = filled;
}

static void clock_fifo(Apu *apu, unsigned index, const ApuTimer *timer, uint64_t overflows,
                       Starvation *starved) {
    Fifo *fifo = &apu->fifos[index];
    unsigned played = earlier(overflows, fifo->level);
    if (played) {
        if (mixer_is_on(&apu->mixer))
            record_pops(apu, index, timer, played);
        fifo_pop(fifo, played);
    }
    if (!starved->count)
        starved->time = timer->next_overflow + played * timer->period;
    starved->count += overflows - played;
}

static void run_timers(Apu *apu, uint64_t time, Starvation starved[2]) {
    for (unsigned index = 0; index < 2; index++) {
        ApuTimer *timer = &apu->timers[index];
        if (timer->next_overflow > time)
            continue;
        uint64_t overflows = timer->period ? (time - timer->next_overflow) / timer->period + 1 : 1;
        for (unsigned fifo = 0; fifo < 2; fifo++)
            if (apu->controls.soundcnt_x && apu_fifo_timer(apu, fifo) == index)
                clock_fifo(apu, fifo, timer, overflows, &starved[fifo]);
        timer->next_overflow = timer->period ? timer->next_overflow + overflows * timer->period : APU_NEVER;
    }
}

// Outputs the samples up to `time`, which is in the current block.
static void mix_until(Apu *apu, uint64_t time) {
    unsigned until = block_samples(apu, time);
    if (!mixer_is_on(&apu->mixer) || until <= apu->mixer.mixed)
        return;
    for (unsigned index = 0; index < 2; index++) {
        MixerTrack *track = &apu->mixer.tracks[index];
        track->filled = mixer_hold(track, track->filled, until, apu->fifos[index].sample);
    }
    mixer_mix(&apu->mixer, &apu->controls, &apu->psg, apu->block_time, until);
}

static void finish_block(Apu *apu, Starvation starved[2]) {
    uint64_t end = apu->block_time + PSG_TICK_CYCLES;
    if (mixer_is_on(&apu->mixer)) {
        run_timers(apu, end, starved);
        mix_until(apu, end);
        mixer_seek(&apu->mixer, &apu->controls, 0);
    }
    psg_tick(&apu->psg, end);
    apu->block_time = end;
}

static void report_starvation(const Apu *apu, unsigned fifo, Starvation starved) {
    while (starved.count && apu->listener.fifo_empty) {
        uint32_t count = earlier(starved.count, UINT32_MAX);
        apu->listener.fifo_empty(apu->listener.context, fifo, starved.time, count);
        starved.time += count * apu->timers[apu_fifo_timer(apu, fifo)].period;
        starved.count -= count;
    }
}

void apu_catch_up(Apu *apu, uint64_t time) {
    Starvation starved[2] = {0};
    while (time >= apu->block_time + PSG_TICK_CYCLES) {
        if (mixer_is_on(&apu->mixer) || !psg_is_idle(&apu->psg))
            finish_block(apu, starved);
        else
            apu->block_time = time - time % PSG_TICK_CYCLES;
    }
    run_timers(apu, time, starved);
    update_due(apu);
    if (starved[0].count | starved[1].count)
        for (unsigned fifo = 0; fifo < 2; fifo++)
            report_starvation(apu, fifo, starved[fifo]);
}

void apu_init(Apu *apu, uint64_t time, ApuListener listener) {
    memset(apu, 0, sizeof *apu);
    apu->timers[0].next_overflow = apu->timers[1].next_overflow = APU_NEVER;
    apu->listener = listener;
    apu->mixer.output_on = true;
    psg_make_noise(&apu->mixer.noise);
    seek(apu, time);
}

void apu_restored(Apu *apu, uint64_t time) {
    const uint64_t longest_period = UINT64_C(1)
                                    << 43; // above that of timer 1 counting timer 0 at its slowest
    for (unsigned index = 0; index < 2; index++) {
        ApuTimer *timer = &apu->timers[index];
        if (timer->next_overflow < time || timer->next_overflow - time > longest_period ||
            timer->period > longest_period)
            *timer = (ApuTimer){.next_overflow = APU_NEVER};
        apu->fifos[index].level %= FIFO_RING_BYTES;
    }
    apu->mixer.pairs = 0;
    filter_clear(&apu->mixer.filter);
    seek(apu, time);
}

void apu_set_output(Apu *apu, uint64_t time, bool on) {
    apu_run(apu, time);
    mix_until(apu, time);
    if (on && !apu->mixer.output_on)
        filter_clear(&apu->mixer.filter);
    apu->mixer.output_on = on;
    seek_mixer(apu, time);
}

void apu_set_metering(Apu *apu, uint64_t time, bool on) {
    apu_run(apu, time);
    mix_until(apu, time);
    apu->mixer.meter_on = on;
    apu->mixer.meter = (Meter){0};
    seek_mixer(apu, time);
}

Meter apu_take_meter(Apu *apu, uint64_t time) {
    apu_run(apu, time);
    mix_until(apu, time);
    Meter meter = apu->mixer.meter;
    apu->mixer.meter = (Meter){0};
    return meter;
}

const int16_t *apu_take_sound(Apu *apu, uint64_t time, size_t *pairs) {
    apu_run(apu, time);
    mix_until(apu, time);
    *pairs = apu->mixer.pairs;
    apu->mixer.pairs = 0;
    return apu->mixer.output;
}

void apu_set_timer(Apu *apu, uint64_t time, unsigned timer, uint64_t next_overflow, uint64_t period) {
    apu_run(apu, time);
    apu->timers[timer] = (ApuTimer){next_overflow, next_overflow == APU_NEVER ? 0 : period};
    update_due(apu);
}

static bool is_wave_ram(unsigned offset) {
    return offset >= WAVE_RAM && offset < FIFO_A;
}

uint16_t apu_peek(const Apu *apu, unsigned offset) {
    if (offset < SOUNDCNT_L || is_wave_ram(offset))
        return psg_peek(&apu->psg, offset);
    if (offset >= FIFO_A && offset < FIFO_END)
        return fifo_written_word(&apu->fifos[(offset - FIFO_A) / 4], 1) >> 8 * (offset & 2);
    switch (offset) {
    case SOUNDCNT_L:
        return apu->controls.soundcnt_l;
    case SOUNDCNT_H:
        return apu->controls.soundcnt_h;
    case SOUNDCNT_X:
        return apu->controls.soundcnt_x | psg_playing(&apu->psg);
    case SOUNDBIAS:
        return apu->controls.soundbias;
    default:
        return 0;
    }
}

uint16_t apu_read(Apu *apu, uint64_t time, unsigned offset) {
    // The mGBA suite's io-read test gives these, from SOUND1CNT_L on.
    static const uint16_t psg_readable_bits[16] = {0x007F, 0xFFC0, 0x4000, 0, 0xFFC0, 0, 0x4000, 0,
                                                   0x00E0, 0xE000, 0x4000, 0, 0xFF00, 0, 0x40FF, 0};
    apu_run(apu, time);
    uint16_t value = apu_peek(apu, offset);
    return offset < SOUNDCNT_L ? value & psg_readable_bits[offset / 2 % 16] : value;
}

static void write_soundcnt_h(Apu *apu, uint16_t value) {
    apu->controls.soundcnt_h = value & SOUNDCNT_H_BITS;
    for (unsigned fifo = 0; fifo < 2; fifo++)
        if (value & SOUNDCNT_H_RESET_A << 4 * fifo)
            fifo_clear(&apu->fifos[fifo]);
}

static void write_soundcnt_x(Apu *apu, uint16_t value) {
    apu->controls.soundcnt_x = value & SOUNDCNT_X_MASTER;
    if (apu->controls.soundcnt_x)
        return;
    apu->controls.soundcnt_l = 0;
    memset(apu->fifos, 0, sizeof apu->fifos);
    psg_power_off(&apu->psg);
}

static void write_soundbias(Apu *apu, uint64_t time, uint16_t value) {
    apu->controls.soundbias = value & SOUNDBIAS_BITS;
    seek_mixer(apu, time);
}

void apu_write(Apu *apu, uint64_t time, unsigned offset, uint16_t value, uint16_t mask) {
    apu_run(apu, time);
    if (offset <= SOUNDCNT_L && !apu->controls.soundcnt_x)
        return;
    mix_until(apu, time);
    uint16_t merged = (apu_peek(apu, offset) & ~mask) | (value & mask);
    if (offset < SOUNDCNT_L || is_wave_ram(offset))
        psg_write(&apu->psg, time, offset, merged, mask);
    else if (offset == SOUNDCNT_L)
        apu->controls.soundcnt_l = merged & SOUNDCNT_L_BITS;
    else if (offset == SOUNDCNT_H)
        write_soundcnt_h(apu, merged);
    else if (offset == SOUNDCNT_X)
        write_soundcnt_x(apu, merged);
    else if (offset == SOUNDBIAS)
        write_soundbias(apu, time, merged);
}
