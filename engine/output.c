// Playing the mixed frames: timer 0 paces both FIFOs, DMA 1 and 2 feed them, and each V-blank points those
// at the next frame. A sound DMA has no end of its own. So at each V-blank a third channel, the guard, halts
// their sources on the silent word that follows every frame, where they stay until snd_vblank() comes.
#include "engine/hw/hw.h"
#include "engine/parts.h"

enum {
    LEFT_DMA = 1,
    RIGHT_DMA = 2,
    FIFO_WORDS = 7,
    SOUND_ON = 0x80,
    // SOUNDCNT_H: both FIFOs at full volume on timer 0, A on the left and B on the right.
    FIFO_ROUTING = 0x120C,
    FIFO_RESET = 0x8800,
    PSG_VOLUME = 3,
    VBLANK_DMA = HW_DMA_AT_VBLANK | HW_DMA_WORDS,
};

// The timer starts on the very cycle of a V-blank with the FIFOs full, so their requests come at known times.
enum {
    REQUEST_SAMPLES = 16,
    REQUEST_LEAD = 2,  // a frame's last request comes this many samples before V-blank
    PROMPT_LINES = 5,  // at any rate its first comes more than a line after these
    RESTART_LINES = 2, // from the start of the line in which a restart is planned to its end
};

static uint32_t frame_address(const SndMixer *mixer, unsigned turn) {
    return hw_share(mixer->frames, sizeof mixer->frames) + turn * sizeof mixer->frames[0][0];
}

static bool guard_is_free(const Snd *snd) {
    return snd->guard != SND_NO_GUARD && !(hw_dma_control(snd->guard) & HW_DMA_ON);
}

void snd_quit(Snd *snd) {
    bool guarded = snd->output == SND_OUTPUT_ON && snd->guard != SND_NO_GUARD;
    snd->output = SND_OUTPUT_OFF;
    if (guarded && hw_dma_control(snd->guard) == (VBLANK_DMA | HW_DMA_ON))
        hw_dma_stop(snd->guard);
    hw_dma_stop(LEFT_DMA);
    hw_dma_stop(RIGHT_DMA);
    hw_write16(HW_TM0CNT_H, 0);
    hw_write16(HW_SOUNDCNT_H, (hw_read16(HW_SOUNDCNT_H) & PSG_VOLUME) | FIFO_RESET);
}

void snd_restart(Snd *snd) {
    snd_quit(snd);
    hw_write16(HW_SOUNDCNT_X, SOUND_ON);
    hw_write16(HW_SOUNDCNT_H, hw_read16(HW_SOUNDCNT_H) | FIFO_ROUTING);
    snd->timer_start = HW_TIMER_ON << 16 | (0x10000 - HW_FRAME_CYCLES / snd_rate(snd));
    // A channel that is on already takes a new control and keeps its addresses.
    snd->halt[0] = snd->halt[3] = (uint32_t)(HW_DMA_FEEDS_FIFO | HW_DMA_FIXED_SOURCE | HW_DMA_ON) << 16;
    snd->halt[2] = HW_FIFO_B;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    snd->output = SND_OUTPUT_WANTED;
}

void snd_init(Snd *snd, SndMixer *mixer, SndRate rate, SndGuard guard) {
    snd_quit(snd);
    snd_reset(snd, mixer, rate);
    snd->guard = guard == SND_GUARD_DMA0 || guard == SND_GUARD_DMA3 ? guard : SND_NO_GUARD;
    snd_restart(snd);
}

HW_INLINE void feed(uint32_t left, unsigned control) {
    hw_dma_stop(LEFT_DMA);
    hw_dma_start(LEFT_DMA, left, HW_FIFO_A, 0, HW_DMA_FEEDS_FIFO | control);
    hw_dma_stop(RIGHT_DMA);
    hw_dma_start(RIGHT_DMA, left + SND_SIDE_STRIDE, HW_FIFO_B, 0, HW_DMA_FEEDS_FIFO | control);
}

static void feed_silence(const Snd *snd) {
    feed(frame_address(snd->mixer, 0) + SND_MAX_FRAME, HW_DMA_FIXED_SOURCE);
}

static void arm_timer_start(Snd *snd, unsigned starter) {
    hw_dma_stop(starter);
    hw_dma_start(starter, hw_share(&snd->timer_start, sizeof snd->timer_start), HW_TM0CNT_L, 1, VBLANK_DMA);
}

// The guard is the better starter, since DMA 1 can then feed silence until the next call, however late that
// is.
__attribute__((noinline)) static void start_at_next_vblank(Snd *snd) {
    for (unsigned i = 0; i < FIFO_WORDS; i++) {
        hw_write32(HW_FIFO_A, 0);
        hw_write32(HW_FIFO_B, 0);
    }
    bool guarded = guard_is_free(snd);
    if (guarded)
        feed_silence(snd);
    arm_timer_start(snd, guarded ? snd->guard : LEFT_DMA);
    snd->output = SND_OUTPUT_ON;
}

static unsigned lines_since_vblank(void) {
    unsigned line = hw_read16(HW_VCOUNT);
    return line >= HW_HEIGHT ? line - HW_HEIGHT : line + HW_LINES - HW_HEIGHT;
}

static unsigned samples_fetched(const Snd *snd, unsigned lines) {
    return (lines * snd->mixer->mix.length / HW_LINES + REQUEST_LEAD) & -REQUEST_SAMPLES;
}

// How much of this frame the FIFOs have asked for. If a request is near, it waits until that has passed.
__attribute__((noinline)) static unsigned samples_missed(const Snd *snd) {
    for (;;) {
        unsigned lines = lines_since_vblank(), missed = samples_fetched(snd, lines);
        if (missed == samples_fetched(snd, lines + RESTART_LINES) && lines == lines_since_vblank())
            return missed;
    }
}

void snd_vblank(Snd *snd) {
    if (snd->output != SND_OUTPUT_ON) {
        if (snd->output == SND_OUTPUT_WANTED)
            start_at_next_vblank(snd);
        return;
    }
    if (!(hw_read16(HW_TM0CNT_H) & HW_TIMER_ON)) {
        // The game took the guard before it had started the timer. DMA 1 is the engine's own.
        arm_timer_start(snd, LEFT_DMA);
        return;
    }
    if (!snd->mixed) {
        feed_silence(snd);
        return;
    }
    uint32_t frame = frame_address(snd->mixer, snd->turn);
    feed(lines_since_vblank() < PROMPT_LINES ? frame : frame + samples_missed(snd), 0);
    if (guard_is_free(snd))
        hw_dma_start(snd->guard, hw_share(snd->halt, sizeof snd->halt), HW_DMA1CNT_L,
                     sizeof snd->halt / sizeof *snd->halt, VBLANK_DMA);
    snd->turn ^= 1;
    snd->mixed = false;
}

void snd_update(Snd *snd) {
    if (snd->mixed)
        return;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    snd_produce_frame(snd);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    snd->mixed = true;
}
