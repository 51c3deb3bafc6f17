// Scenes that play sound through FIFO A, or through both FIFOs from a ring.
#include "testsuite/findings/rom/guest.h"

#define TIMER(index) REG32(0x100 + 4 * (index))

enum {
    SAMPLES = 304,
    PERIOD = 924,       // SAMPLES a frame
    FREE_PERIOD = 1024, // unrelated to frames and lines
    FIFO_ADDRESS = 0x040000A0,
    A_TO_BOTH_SIDES = 0x0304,
    B_TO_BOTH_SIDES = 0x3008,
    RESET_BOTH = 0x8800,
    MASTER_ON = 0x80,
    TIMER_CASCADE = 1 << 18,
    TIMER_IRQ = 1 << 22,
    TIMER_ENABLE = 1 << 23,
    WORDS_PER_FEED = 4,
    FEEDER_CYCLES = 400,
    PAUSE_FRAMES = 6,
    REPLAY_FRAMES = 48, // a sample starts again before it ends
};

// A sawtooth that lasts for 53 frames.
#define WAVE -60, -50, -40, -30, -20, -10, 0, 10, 20, 30, 40, 50, 60, 70, 80, 90
#define TIMES_4(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
static const int8_t rom_sample[]
    __attribute__((aligned(4))) = {TIMES_4(TIMES_4(TIMES_4(TIMES_4(TIMES_4(WAVE)))))};

// Each side's slots follow the other's, and other data comes after them.
static struct {
    int8_t slots[2 * PLANT_MAX_SLOTS][SAMPLES];
    uint32_t other[SAMPLES / 2];
} memory;
static int8_t static_loop[SAMPLES] __attribute__((aligned(4)));
static volatile unsigned playing_slot;
static volatile bool slot_is_free, slot_is_mixed;
static bool playing, dma_is_off;

static unsigned sides(void) {
    return settings.scene == SCENE_RING_BUFFER ? 2 : 1;
}

static int8_t *slot_samples(unsigned side, unsigned slot) {
    return memory.slots[2 * PLANT_MAX_SLOTS - (2 - side) * settings.slots + slot];
}

static unsigned next_slot(void) {
    return playing_slot + 1 == settings.slots ? 0 : playing_slot + 1;
}

static unsigned period(void) {
    if (settings.period)
        return settings.period;
    if (settings.fault == FAULT_WRONG_RATE)
        return settings.amount;
    return settings.scene == SCENE_CASCADE || settings.scene == SCENE_AFFINE_DMA ? FREE_PERIOD : PERIOD;
}

NAMED static void play_from(unsigned fifo, const void *samples) {
    unsigned repeat = settings.fault == FAULT_NO_REPEAT && frame >= PLANT_FRAME ? 0 : DMA_REPEAT;
    start_dma(1 + fifo, samples, FIFO_ADDRESS + 4 * fifo, 0,
              DMA_FOR_SOUND | DMA_WORDS | DMA_DESTINATION_FIXED | repeat);
}

static void restart_dma(void) {
    if (settings.scene == SCENE_STATIC_LOOP)
        play_from(0, static_loop);
    else if (settings.scene != SCENE_RING_BUFFER || playing_slot == 0)
        for (unsigned side = 0; side < sides(); side++)
            play_from(side, slot_samples(side, playing_slot));
}

NAMED static void play_silence(void) {
    static uint32_t silence; // in RAM, since the cartridge cannot repeat an address
    start_dma(1, &silence, FIFO_ADDRESS, 0,
              DMA_FOR_SOUND | DMA_WORDS | DMA_DESTINATION_FIXED | DMA_SOURCE_FIXED | DMA_REPEAT);
}

NAMED static void swap_buffers(void) {
    if (!playing)
        return;
    if ((settings.covers || settings.fault == FAULT_COVERED_SKIP) && !slot_is_mixed) {
        play_silence();
        return;
    }
    slot_is_mixed = false;
    playing_slot = next_slot();
    slot_is_free = true;
    bool gone = dma_is_off || (frame >= PLANT_FRAME && settings.fault == FAULT_NEVER_RESTARTED);
    if (gone || is_planted(FAULT_SKIPPED_RESTART))
        return;
    if (settings.resets)
        SOUNDCNT_H |= RESET_BOTH;
    restart_dma();
}

NAMED static void feed_fifo(void) {
    for (unsigned i = 0; i < WORDS_PER_FEED; i++)
        FIFO_A = ((const uint32_t *)rom_sample)[i];
}

FAST static void count_and_feed(void) {
    static unsigned samples;
    if (++samples % 4 == 0)
        FIFO_A = ((const uint32_t *)rom_sample)[samples / 4 % 4];
    BURN(FEEDER_CYCLES);
}

NAMED static void switch_on(void) {
    SOUNDCNT_X = MASTER_ON;
    SOUNDCNT_H = RESET_BOTH | A_TO_BOTH_SIDES | (sides() == 2 ? B_TO_BOTH_SIDES : 0);
}

static void start_timer(void) {
    if (settings.fault != FAULT_NO_TIMER)
        TIMER(0) = TIMER_ENABLE | (settings.counts ? TIMER_IRQ : 0) | (0x10000 - period());
}

static void count_samples(unsigned samples, void (*callback)(void)) {
    TIMER(1) = TIMER_ENABLE | TIMER_IRQ | TIMER_CASCADE | (0x10000 - samples);
    listen_to(TIMER1, callback);
}

void start_rom_sample(void) {
    switch_on();
    play_from(0, rom_sample);
    start_timer();
}

static void start_sound(void) {
    if (settings.scene == SCENE_ROM_SAMPLE) {
        start_rom_sample();
        playing = true;
        dma_is_off = false;
        return;
    }
    switch_on();
    playing_slot = 0;
    if (settings.counts) {
        FIFO_A = 0;
        listen_to(TIMER0, count_and_feed);
    } else if (settings.scene == SCENE_CPU_FED) {
        feed_fifo();
        FIFO_A = 0; // a word in hand, for the time that the interrupt takes
        count_samples(4 * WORDS_PER_FEED, feed_fifo);
    } else if (settings.scene == SCENE_CASCADE) {
        restart_dma();
        count_samples(SAMPLES, swap_buffers);
    } else {
        restart_dma();
        at_vblank(swap_buffers);
    }
    playing = slot_is_free = true;
    dma_is_off = false;
    start_timer();
}

NAMED static void stop_dma(void) {
    dma_is_off = true;
    DMA_CONTROL(1) = DMA_CONTROL(2) = 0;
}

static void stop_sound(void) {
    playing = false;
    stop_dma();
    game_logic();
    TIMER(0) = TIMER(1) = 0;
}

NAMED static void reset_fifo(void) {
    SOUNDCNT_H |= RESET_BOTH;
}

NAMED static void flood_fifo(void) {
    for (unsigned i = 0; i < 8; i++)
        FIFO_A = 0x40302010;
}

// The timer ticks between the reset and the restart.
NAMED static void start_anew(void) {
    for (unsigned i = 0; i < WORDS_PER_FEED + 1; i++)
        FIFO_A = 0;
    reset_fifo();
    for (unsigned last = TIMER(0) & 0xFFFF, now; (now = TIMER(0) & 0xFFFF) >= last;)
        last = now;
    play_from(0, rom_sample);
}

NAMED static void loop_after_zero(void) {
    DMA_CONTROL(1) = 0;
    FIFO_A = 0;
    play_from(0, rom_sample);
}

static void disturb_sound(void) {
    extern const int8_t __rom_end[];
    if (settings.scene == SCENE_ROM_SAMPLE && playing && !dma_is_off && frame % REPLAY_FRAMES == 0)
        play_from(0, rom_sample);
    if (is_planted(FAULT_LOOP_AFTER_ZERO))
        loop_after_zero();
    if (is_planted(FAULT_RUNAWAY))
        play_from(0, (const void *)((uintptr_t)__rom_end - SAMPLES));
    if (is_planted(FAULT_START_ANEW)) {
        start_anew();
        return;
    }
    if (is_planted(FAULT_CLEAN_STOP))
        stop_sound();
    if (is_planted(FAULT_STOP_BY_DMA_ALONE))
        stop_dma();
    if (dma_is_off && settings.fault >= FAULT_CLEAN_STOP && frame == PLANT_FRAME + PAUSE_FRAMES)
        start_sound();
    if (!is_planted(FAULT_DMA_OFF) && !is_planted(FAULT_FIFO_RESET) && !is_planted(FAULT_FIFO_FLOOD))
        return;
    wait_for_line(PLANT_LINE);
    if (settings.fault == FAULT_DMA_OFF)
        stop_dma();
    else if (settings.fault == FAULT_FIFO_RESET)
        reset_fifo();
    else
        flood_fifo();
}

NAMED static void mix_free_slot(void) {
    if (settings.scene > SCENE_CASCADE || !slot_is_free)
        return;
    if (settings.fault == FAULT_COVERED_SKIP && frame - PLANT_FRAME < settings.amount)
        return;
    slot_is_free = false;
    unsigned slot = settings.fault == FAULT_MIX_IN_PLAYING ? playing_slot : next_slot();
    game_logic();
    for (unsigned side = 0; side < sides() && !is_planted(FAULT_SKIPPED_MIX); side++)
        mix_sound(slot_samples(side, slot), SAMPLES - (settings.fault == FAULT_SHORT_BUFFER ? 32 : 0), side);
    slot_is_mixed = true;
}

FAST static void wait_for_phase(void) {
    BURN(settings.phase);
}

void run_sound_scene(void) {
    for (unsigned i = 0; i < SAMPLES; i++)
        static_loop[i] = rom_sample[i];
    for (unsigned i = 0; i < SAMPLES / 2; i++)
        memory.other[i] = i * 0x9E3779B9;
    wait_for_vblank();
    if (settings.scene == SCENE_RING_BUFFER)
        wait_for_vblank(); // so that a restart follows PLANT_FRAME
    wait_for_phase();
    start_sound();
    for (;;) {
        if (settings.copies)
            long_copy(3, settings.copies);
        mix_free_slot();
        disturb_sound();
        disturb_output();
        misbehave();
        if (settings.scene == SCENE_CASCADE && playing)
            SWI(2);
        else
            wait_for_vblank();
    }
}
