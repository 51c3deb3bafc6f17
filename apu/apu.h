// The sound unit: two DirectSound FIFOs, four PSG channels and the output stage.
// It is lazy. Every call that takes a time first catches up to it, and the state is the same however the
// calls are spaced and whether output is on or off. Times count cycles at 2^24 Hz and do not go back.
#pragma once

#include "apu/fifo.h"
#include "apu/mixer.h"
#include "apu/psg.h"

#define APU_NEVER UINT64_MAX

// Timer 0 or 1 as a formula: it overflows at next_overflow + k * period.
typedef struct ApuTimer {
    uint64_t next_overflow; // APU_NEVER for none
    uint64_t period;        // 0 if only that one overflow will come
} ApuTimer;

typedef struct ApuListener {
    void *context;
    // `count` overflows in a row, the first at `time`, found a FIFO empty with the master enable on.
    // It may be null, and it may call apu_run() or apu_fifo_level().
    void (*fifo_empty)(void *context, unsigned fifo, uint64_t time, uint32_t count);
} ApuListener;

typedef struct Apu {
    // Machine state.
    MixerControls controls;
    ApuTimer timers[2];
    Fifo fifos[2];
    Psg psg;

    // Caches.
    uint64_t due;        // apu_run() has nothing to do before this
    uint64_t block_time; // the latest sequencer tick

    // Host hooks and output.
    ApuListener listener;
    Mixer mixer;
} Apu;

#define APU_FIELDS(X) X(controls) X(timers) X(fifos) X(psg)

// Power-on state, with output on. SOUNDBIAS is 0 until the BIOS sets it.
void apu_init(Apu *apu, uint64_t time, ApuListener listener);
void apu_restored(Apu *apu, uint64_t time);

// apu_run()'s slow path.
void apu_catch_up(Apu *apu, uint64_t time);

// Handles every timer overflow at or before `time`.
static inline void apu_run(Apu *apu, uint64_t time) {
    if (time >= apu->due)
        apu_catch_up(apu, time);
}

void apu_set_output(Apu *apu, uint64_t time, bool on);
// The left and right pairs at 32,768 Hz since the last call, valid until the unit next runs. A FIFO at full
// volume spans the 16 bits. Sound that is left for over half a second is dropped.
const int16_t *apu_take_sound(Apu *apu, uint64_t time, size_t *pairs);
// The meter works with the output on or off. Taking it gives what it has measured since it was last taken.
void apu_set_metering(Apu *apu, uint64_t time, bool on);
Meter apu_take_meter(Apu *apu, uint64_t time);

// Registers, at even offsets from 0x60 to 0xA6. Those for which apu_readable() is false are open bus.
static inline bool apu_readable(unsigned offset) {
    return offset < 0x8C || (offset >= 0x90 && offset < 0xA0);
}
uint16_t apu_read(Apu *apu, uint64_t time, unsigned offset);
// As of the last catch-up, with write-only bits as last written.
uint16_t apu_peek(const Apu *apu, unsigned offset);
// Writes the bits of `mask`. FIFO offsets are ignored: they go to apu_write_fifo().
void apu_write(Apu *apu, uint64_t time, unsigned offset, uint16_t value, uint16_t mask);

// One bus write to FIFO 0 (A) or 1 (B), with `value` and `mask` in the lanes of the word. True if it
// overflowed. The master enable gates it (alyosha's fifo).
static inline bool apu_write_fifo(Apu *apu, uint64_t time, unsigned fifo, uint32_t value, uint32_t mask) {
    apu_run(apu, time);
    return apu->controls.soundcnt_x && fifo_push(&apu->fifos[fifo], value, mask);
}

// Overflows at or before `time` still follow the old formula.
void apu_set_timer(Apu *apu, uint64_t time, unsigned timer, uint64_t next_overflow, uint64_t period);

// The timer that clocks a FIFO.
static inline unsigned apu_fifo_timer(const Apu *apu, unsigned fifo) {
    return apu->controls.soundcnt_h >> (10 + 4 * fifo) & 1;
}

// The first overflow not yet handled at which the FIFO will request DMA if nothing is written, or
// APU_NEVER. Ask again after any write, apu_set_timer(), or apu_run() past the answer.
static inline uint64_t apu_next_request(const Apu *apu, unsigned fifo) {
    const ApuTimer *timer = &apu->timers[apu_fifo_timer(apu, fifo)];
    unsigned pops = fifo_pops_before_request(&apu->fifos[fifo]);
    if (!apu->controls.soundcnt_x || timer->next_overflow == APU_NEVER || (pops && !timer->period))
        return APU_NEVER;
    return timer->next_overflow + pops * timer->period;
}

// The samples left to play as of the last catch-up, those of the playing word included.
static inline unsigned apu_fifo_level(const Apu *apu, unsigned fifo) {
    return apu->fifos[fifo].level;
}
