#include "apu/psg.h"

#include "apu/registers.h"

#include <string.h>

enum {
    SWEEP_DOWN = 0x0008,
    WAVE_BOTH_BANKS = 0x0020,
    WAVE_BANK = 0x0040,
    WAVE_ON = 0x0080,
    ENVELOPE_UP = 0x0800,
    ENVELOPE_AUDIBLE = 0xF800,
    WAVE_THREE_QUARTERS = 0x8000,
    NOISE_SHORT = 0x0008,
    FREQUENCY_BITS = 0x07FF,
    LENGTH_ON = 0x4000,
    RESTART = 0x8000,

    SQUARE_STEPS = 8,
    WAVE_BANK_STEPS = 2 * PSG_WAVE_BANK_BYTES,
    MAX_VOLUME = 15,

    SQUARE_UNIT_CYCLES = 16,
    WAVE_UNIT_CYCLES = 8,
    NOISE_UNIT_CYCLES = 32,
};

typedef enum Role { ROLE_NONE, ROLE_MODE, ROLE_SHAPE, ROLE_CONTROL } Role;

static Role register_role(unsigned offset) {
    switch (offset) {
    case SOUND1CNT_L:
    case SOUND3CNT_L:
        return ROLE_MODE;
    case SOUND1CNT_H:
    case SOUND2CNT_L:
    case SOUND3CNT_H:
    case SOUND4CNT_L:
        return ROLE_SHAPE;
    case SOUND1CNT_X:
    case SOUND2CNT_H:
    case SOUND3CNT_X:
    case SOUND4CNT_H:
        return ROLE_CONTROL;
    default:
        return ROLE_NONE;
    }
}

static unsigned register_channel(unsigned offset) {
    return offset / 8 % PSG_CHANNELS;
}

// Oscillators.

static uint32_t step_cycles(const PsgChannel *channel, unsigned index) {
    if (index == PSG_NOISE) {
        unsigned ratio = channel->control & 7;
        return NOISE_UNIT_CYCLES * (ratio ? 2 * ratio : 1) << (channel->control >> 4 & 15);
    }
    unsigned units = FREQUENCY_BITS + 1 - (channel->control & FREQUENCY_BITS);
    return units * (index == PSG_WAVE ? WAVE_UNIT_CYCLES : SQUARE_UNIT_CYCLES);
}

static unsigned pattern_steps(const PsgChannel *channel, unsigned index) {
    if (index == PSG_NOISE)
        return channel->control & NOISE_SHORT ? PSG_SHORT_NOISE_STEPS : PSG_LONG_NOISE_STEPS;
    if (index == PSG_WAVE)
        return channel->mode & WAVE_BOTH_BANKS ? 2 * WAVE_BANK_STEPS : WAVE_BANK_STEPS;
    return SQUARE_STEPS;
}

static void advance(PsgChannel *channel, unsigned index, uint64_t time) {
    if (!channel->playing || channel->next_step > time)
        return;
    uint32_t period = step_cycles(channel, index);
    uint64_t steps = (time - channel->next_step) / period + 1;
    channel->next_step += steps * period;
    channel->position = (channel->position + steps) % pattern_steps(channel, index);
}

// The sequencer: lengths at 256 Hz, the sweep at 128 Hz and envelopes at 64 Hz.

static unsigned sweep_shift(const PsgChannel *channel) {
    return channel->mode & 7;
}

static unsigned sweep_time(const PsgChannel *channel) {
    return channel->mode >> 4 & 7;
}

static unsigned envelope_time(const PsgChannel *channel) {
    return channel->shape >> 8 & 7;
}

// The sweep's and envelopes' timers count a period of 0 as 8.
static unsigned timer_reload(unsigned period) {
    return period ? period : 8;
}

// Works out the sweep's next frequency, and stops the channel if that is out of range.
static unsigned sweep_target(PsgChannel *channel) {
    unsigned frequency = channel->sweep_frequency;
    unsigned change = frequency >> sweep_shift(channel);
    unsigned target = channel->mode & SWEEP_DOWN ? frequency - change : frequency + change;
    if (target > FREQUENCY_BITS)
        channel->playing = false;
    return target;
}

static void tick_sweep(PsgChannel *channel) {
    if (!channel->sweep_timer || --channel->sweep_timer)
        return;
    channel->sweep_timer = timer_reload(sweep_time(channel));
    if (!sweep_time(channel))
        return;
    unsigned target = sweep_target(channel);
    if (!channel->playing || !sweep_shift(channel))
        return;
    channel->sweep_frequency = target;
    channel->control = (channel->control & ~FREQUENCY_BITS) | target;
    sweep_target(channel);
}

// An envelope that has tried to pass 0 or 15 stays there until a restart, even if its direction changes.
// This and the next rule are the Game Boy's, and Mesen and mGBA both keep them for the GBA.
static void tick_envelope(PsgChannel *channel) {
    if (!channel->envelope_timer || --channel->envelope_timer)
        return;
    unsigned volume = channel->volume;
    if (envelope_time(channel))
        volume += channel->shape & ENVELOPE_UP ? 1 : -1;
    if (volume > MAX_VOLUME)
        return;
    channel->volume = volume;
    channel->envelope_timer = timer_reload(envelope_time(channel));
}

// A length counts down whether or not its channel is playing.
static bool length_is_counting(const PsgChannel *channel) {
    return channel->control & LENGTH_ON && channel->length;
}

static void tick_length(PsgChannel *channel) {
    if (length_is_counting(channel) && !--channel->length)
        channel->playing = false;
}

bool psg_is_idle(const Psg *psg) {
    for (const PsgChannel *channel = psg->channels; channel < psg->channels + PSG_CHANNELS; channel++)
        if (channel->playing || length_is_counting(channel))
            return false;
    return true;
}

void psg_tick(Psg *psg, uint64_t time) {
    unsigned phase = time / PSG_TICK_CYCLES % 8;
    for (unsigned index = 0; index < PSG_CHANNELS; index++) {
        PsgChannel *channel = &psg->channels[index];
        if (channel->playing && phase % 4 == 2 && channel->sweep_timer) {
            advance(channel, index, time);
            tick_sweep(channel);
        }
        if (phase % 2 == 0)
            tick_length(channel);
        if (channel->playing && phase == 7 && index != PSG_WAVE)
            tick_envelope(channel);
    }
}

// Registers.

static unsigned full_length(unsigned index) {
    return index == PSG_WAVE ? 256 : 64;
}

static bool is_powered(const PsgChannel *channel, unsigned index) {
    return index == PSG_WAVE ? channel->mode & WAVE_ON : channel->shape & ENVELOPE_AUDIBLE;
}

static void restart_sweep(PsgChannel *channel) {
    channel->sweep_frequency = channel->control & FREQUENCY_BITS;
    channel->sweep_timer =
        sweep_time(channel) || sweep_shift(channel) ? timer_reload(sweep_time(channel)) : 0;
    if (sweep_shift(channel))
        sweep_target(channel);
}

// A square keeps its place in the duty cycle; the others start their pattern again.
static void restart(PsgChannel *channel, unsigned index, uint64_t time) {
    channel->playing = true;
    channel->next_step = time + step_cycles(channel, index);
    if (index >= PSG_WAVE)
        channel->position = 0;
    if (!channel->length)
        channel->length = full_length(index);
    channel->volume = channel->shape >> 12;
    channel->envelope_timer = timer_reload(envelope_time(channel));
    if (index == PSG_SQUARE1)
        restart_sweep(channel);
}

static unsigned playing_bank(const Psg *psg) {
    return (psg->channels[PSG_WAVE].mode & WAVE_BANK) != 0;
}

uint16_t psg_peek(const Psg *psg, unsigned offset) {
    if (offset >= WAVE_RAM) {
        const uint8_t *bytes = &psg->wave_ram[!playing_bank(psg)][offset % PSG_WAVE_BANK_BYTES];
        return bytes[0] | bytes[1] << 8;
    }
    const PsgChannel *channel = &psg->channels[register_channel(offset)];
    const uint16_t values[] = {
        [ROLE_MODE] = channel->mode, [ROLE_SHAPE] = channel->shape, [ROLE_CONTROL] = channel->control};
    return values[register_role(offset)];
}

static void write_channel(PsgChannel *channel, uint64_t time, unsigned offset, uint16_t value,
                          uint16_t mask) {
    unsigned index = register_channel(offset);
    advance(channel, index, time);
    switch (register_role(offset)) {
    case ROLE_MODE:
        channel->mode = value;
        break;
    case ROLE_SHAPE:
        channel->shape = value;
        if (mask & 0xFF)
            channel->length = full_length(index) - value % full_length(index);
        break;
    case ROLE_CONTROL:
        channel->control = value & ~RESTART;
        if (value & RESTART)
            restart(channel, index, time);
        break;
    case ROLE_NONE:
        break;
    }
    if (!is_powered(channel, index))
        channel->playing = false;
}

static void rotate_bank(uint8_t bank[PSG_WAVE_BANK_BYTES], unsigned digits) {
    uint8_t twice[2 * PSG_WAVE_BANK_BYTES];
    memcpy(twice, bank, PSG_WAVE_BANK_BYTES);
    memcpy(twice + PSG_WAVE_BANK_BYTES, bank, PSG_WAVE_BANK_BYTES);
    const uint8_t *from = twice + digits / 2;
    for (unsigned byte = 0; byte < PSG_WAVE_BANK_BYTES; byte++)
        bank[byte] = digits % 2 ? from[byte] << 4 | from[byte + 1] >> 4 : from[byte];
}

// GBATEK: a bank is a shift register that rotates as it plays, so the CPU gets it back rotated, and the other
// bank begins with its own first digit. We keep a position instead, and rotate the bank as it is handed over.
// No source settles how two banks rotate as one, or whether a restart undoes the rotation; here it does.
static void hand_over_bank(Psg *psg, uint64_t time) {
    PsgChannel *channel = &psg->channels[PSG_WAVE];
    advance(channel, PSG_WAVE, time);
    if (channel->mode & WAVE_BOTH_BANKS)
        return;
    rotate_bank(psg->wave_ram[playing_bank(psg)], channel->position % WAVE_BANK_STEPS);
    channel->position = 0;
}

void psg_write(Psg *psg, uint64_t time, unsigned offset, uint16_t value, uint16_t mask) {
    if (offset == SOUND3CNT_L && (value ^ psg->channels[PSG_WAVE].mode) & WAVE_BANK)
        hand_over_bank(psg, time);
    if (offset < WAVE_RAM) {
        write_channel(&psg->channels[register_channel(offset)], time, offset, value, mask);
        return;
    }
    uint8_t *bytes = &psg->wave_ram[!playing_bank(psg)][offset % PSG_WAVE_BANK_BYTES];
    bytes[0] = value;
    bytes[1] = value >> 8;
}

void psg_power_off(Psg *psg) {
    memset(psg->channels, 0, sizeof psg->channels);
}

// Rendering.

static void run_shift_register(int8_t *pattern, unsigned steps, unsigned seed) {
    unsigned state = seed;
    for (unsigned step = 0; step < steps; step++) {
        unsigned carry = state & 1;
        pattern[step] = carry ? 1 : -1;
        state = state >> 1 ^ carry * (seed | seed >> 1);
    }
}

void psg_make_noise(PsgNoise *noise) {
    run_shift_register(noise->long_pattern, PSG_LONG_NOISE_STEPS, 0x4000);
    run_shift_register(noise->short_pattern, PSG_SHORT_NOISE_STEPS, 0x40);
}

static const int8_t *square_pattern(const PsgChannel *channel) {
    static const int8_t duties[4][SQUARE_STEPS] = {{-1, -1, -1, -1, -1, -1, -1, 1},
                                                   {1, -1, -1, -1, -1, -1, -1, 1},
                                                   {1, -1, -1, -1, -1, 1, 1, 1},
                                                   {-1, 1, 1, 1, 1, 1, 1, -1}};
    return duties[channel->shape >> 6 & 3];
}

// Both banks, the selected one first.
static const int8_t *wave_pattern(const Psg *psg, int8_t pattern[2 * WAVE_BANK_STEPS]) {
    int8_t *next = pattern;
    for (unsigned bank = 0; bank < 2; bank++) {
        const uint8_t *bytes = psg->wave_ram[bank ^ playing_bank(psg)];
        for (unsigned byte = 0; byte < PSG_WAVE_BANK_BYTES; byte++) {
            *next++ = 2 * (bytes[byte] >> 4) - MAX_VOLUME;
            *next++ = 2 * (bytes[byte] & 15) - MAX_VOLUME;
        }
    }
    return pattern;
}

static int gain_in_quarters(const PsgChannel *channel, unsigned index) {
    static const uint8_t wave_gains[4] = {0, 4, 2, 1};
    if (index != PSG_WAVE)
        return 4 * (channel->volume & MAX_VOLUME);
    return channel->shape & WAVE_THREE_QUARTERS ? 3 : wave_gains[channel->shape >> 13 & 3];
}

static void sample_pattern(PsgChannel channel, unsigned index, const int8_t *pattern, PsgSampling sampling,
                           int8_t *levels) {
    uint32_t stride = sampling.stride;
    advance(&channel, index, sampling.time);
    uint32_t period = step_cycles(&channel, index);
    unsigned steps = pattern_steps(&channel, index);
    unsigned position = channel.position % steps;
    int gain = gain_in_quarters(&channel, index);
    int8_t level = pattern[position] * gain / 4;
    uint64_t wait = channel.next_step - sampling.time;
    for (unsigned sample = 0; sample < sampling.count; sample++, wait -= stride) {
        levels[sample] = level;
        if (wait > stride)
            continue;
        uint32_t moved = period >= stride ? 1 : (uint32_t)(stride - wait) / period + 1;
        wait += (uint64_t)moved * period;
        for (position += moved; position >= steps;)
            position -= steps;
        level = pattern[position] * gain / 4;
    }
}

bool psg_render(const Psg *psg, const PsgNoise *noise, unsigned index, PsgSampling sampling, int8_t *levels) {
    const PsgChannel *channel = &psg->channels[index];
    if (!channel->playing || !gain_in_quarters(channel, index))
        return false;
    int8_t wave[2 * WAVE_BANK_STEPS];
    const int8_t *pattern = index < PSG_WAVE                 ? square_pattern(channel)
                            : index == PSG_WAVE              ? wave_pattern(psg, wave)
                            : channel->control & NOISE_SHORT ? noise->short_pattern
                                                             : noise->long_pattern;
    sample_pattern(*channel, index, pattern, sampling, levels);
    return true;
}
