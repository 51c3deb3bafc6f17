// The settings of the planted ROM, shared with the tests, which overwrite them in a copy of the image.
// A scene with FAULT_NONE is the fault-free twin of the same scene with any fault.
#pragma once

#include <stdint.h>

enum { PLANT_FRAME = 20, PLANT_LINE = 80, PLANT_MAX_SLOTS = 6, PLANT_MAGIC = 0x544E4C50 };
// The one-pass mixer plays a triangle wave, whose samples are this far apart or, at its corners, less.
enum { PLANT_WAVE_STEP = 3, PLANT_WAVE_PEAK = 64 };

typedef enum Scene {
    SCENE_HBLANK_SCROLL,  // a handler scrolls each line
    SCENE_HBLANK_PALETTE, // a handler changes a colour that only the right of the screen shows
    SCENE_HBLANK_DMA,     // a gradient by DMA, which the main loop restarts
    SCENE_AFFINE_DMA,     // DMA moves an affine layer with a few cycles to spare
    SCENE_WAIT_INTR,      // the main loop waits for V-blank in the BIOS,
    SCENE_WAIT_HALT,      // halts until a flag is set,
    SCENE_WAIT_FLAG,      // polls the flag,
    SCENE_WAIT_VCOUNT,    // polls VCOUNT,
    SCENE_WAIT_MID_FRAME, // waits for another line and works through V-blank,
    SCENE_WAIT_FOR_EVER,  // or leaves the work to the V-blank handler
    SCENE_DOUBLE_BUFFER,  // sound DMA restarts at each V-blank,
    SCENE_RING_BUFFER,    // at every second one,
    SCENE_CASCADE,        // or from a timer that counts samples
    SCENE_STATIC_LOOP,    // a buffer that is written once
    SCENE_ROM_SAMPLE,     // played once, straight from the cartridge
    SCENE_CPU_FED,        // a timer's handler writes the FIFO
    SCENE_PSG,            // notes on a square and the wave channel
} Scene;

// Unless it says "always", a fault comes in PLANT_FRAME or `onset`, and on PLANT_LINE if that matters.
typedef enum Fault {
    FAULT_NONE,
    FAULT_LATE_WRITE,        // the handler takes `amount` cycles more before its write
    FAULT_ALWAYS_LATE,       // on every line
    FAULT_LONG_TAIL,         // it takes them after its write
    FAULT_LATE_UNUSED_WRITE, // or before a write to a layer that is off
    FAULT_LATE_IN_VBLANK,
    FAULT_LATE_IN_FORCED_BLANK,
    FAULT_MASK_BY_IME, // the main program masks IRQs for `amount` cycles
    FAULT_MASK_BY_CPSR,
    FAULT_MASK_BY_IE,
    FAULT_OTHER_HANDLER,     // the V-count handler takes `amount` cycles
    FAULT_TIMER_WITH_HBLANK, // a timer handler that takes as long is waiting when H-blank comes
    FAULT_LONG_COPY,         // DMA3 takes about `amount` cycles
    FAULT_LONG_TRANSFER,     // H-blank DMA moves `amount` colours
    FAULT_SOUND_DMA,         // sound starts
    FAULT_HEAVY_LOGIC,       // the main loop takes `amount` cycles more
    FAULT_ALWAYS_HEAVY,
    FAULT_PAUSE,      // no fault: after `amount` cycles more of work, it polls for some frames in the way of
                      // `pause`
    FAULT_SLOW_MIXER, // the mixer takes `amount` cycles more
    FAULT_ALWAYS_SLOW_MIXER, // from frame `onset` on
    FAULT_SKIPPED_MIX,
    FAULT_MIX_IN_PLAYING, // always, into the buffer that is playing
    FAULT_SKIPPED_RESTART,
    FAULT_NEVER_RESTARTED,
    FAULT_SHORT_BUFFER,   // the mixer always leaves out the last 32 samples
    FAULT_WRONG_RATE,     // always; each sample takes `amount` cycles
    FAULT_DOUBLE_ADVANCE, // the mixer always skips part of its source between buffers
    FAULT_DMA_OFF,        // for good
    FAULT_DMA0_HOG,
    FAULT_NO_REPEAT,
    FAULT_FIFO_RESET,
    FAULT_FIFO_FLOOD,
    FAULT_RUNAWAY,      // a sample near the end of the cartridge starts, and nothing stops it
    FAULT_COVERED_SKIP, // `amount` mixes are left out, and silence plays in their place
    FAULT_NO_TIMER,
    FAULT_WAVE, // the mixer always makes the Wave `amount`
    FAULT_FILE_HEADER,
    FAULT_RETRIGGER,    // the wave channel is restarted on every frame of its notes
    FAULT_REROUTE_NOTE, // a square is unrouted for a moment
    // These come while the FIFO is at the level `amount`.
    FAULT_HELD_LEVEL,
    FAULT_UNROUTE,
    FAULT_REROUTE_AT_ONCE,
    FAULT_BIAS_STEP,
    FAULT_BIAS_RAMP,
    // Not faults: sound is stopped, and started again later.
    FAULT_CLEAN_STOP,
    FAULT_STOP_BY_DMA_ALONE,
    FAULT_START_ANEW,      // without a stop: the FIFO gets zeros and a reset while the old sound plays
    FAULT_LOOP_AFTER_ZERO, // the sample starts again, after a zero that may overflow the FIFO
} Fault;

typedef enum Dispatcher {
    DISPATCH_SYSTEM_MODE,      // one source an entry, with IME cleared
    DISPATCH_IRQ_MODE,         // one source an entry
    DISPATCH_ACKNOWLEDGE_LAST, // the same, but IF is written after the callback
    DISPATCH_ACKNOWLEDGE_ALL,  // every waiting source in one entry
    DISPATCH_NESTED,           // callbacks run with only their own source masked, in IE
    DISPATCHER_COUNT,
} Dispatcher;

typedef enum Mixer {
    MIXER_ONE_PASS,
    MIXER_TWO_PASSES,   // accumulate() then clip(); a second kind of voice joins in PLANT_FRAME
    MIXER_ONE_SIDE,     // a sequencer rewrites all channels, whose voices go to every other pair of words
    MIXER_MUTED_VOICES, // a sequencer starts a note on many voices, most of which are muted
    MIXER_THEN_MEMCPY,  // mixes elsewhere; the main loop uses memcpy for that and for much else
    MIXER_COPIED,       // runs from a data buffer in RAM
    MIXER_GENERATED,    // its loop is written at run time
    MIXER_FILL,         // writes one value a buffer
    MIXER_SILENT,       // writes zeros
    MIXER_TOUCHED_UP,   // another function writes a few samples again, in a new place each time
    MIXER_RESTARTED,    // from PLANT_FRAME it clears its buffers, and then rests for a while
    MIXER_IN_PLACE,     // from PLANT_FRAME another pass works in the buffer before mix() does
} Mixer;

typedef enum Wave {
    WAVE_CLIPPED,
    WAVE_WRAPPED,
    WAVE_UNSIGNED,
    WAVE_SPIKE,
    // No faults, though all but the rests reach the limits.
    WAVE_FULL_TRIANGLE,
    WAVE_SQUARE,
    WAVE_ONE_BIT,
    WAVE_SAWTOOTH,
    WAVE_NOISE,
    WAVE_RESTS,
    WAVE_ONE_HIT, // clips for one frame
} Wave;

// Loops that the console does not report as waits.
typedef enum Pause {
    PAUSE_FOR_KEYS,       // counts, and reads the keys through a function
    PAUSE_FOR_TIMER,      // or a timer
    PAUSE_FOR_COUNT,      // calls a function until V-blank's handler has counted down
    PAUSE_FOR_LONG_TURNS, // reads the keys once in some 200 instructions
    PAUSE_BY_COUNTING,    // counts while it polls a flag, and works after each V-blank
    PAUSE_BY_CALLING,     // the same, but polls VCOUNT through a function
    PAUSE_FOR_COPIES,     // no wait, though it reads a timer between them
} Pause;

typedef struct Plant {
    uint32_t magic;
    uint32_t scene, fault, amount;
    uint32_t dispatcher, mixer;
    uint32_t phase; // cycles to wait before sound starts
    uint32_t onset;
    uint32_t slots;  // buffers for each side, if not 2; at most PLANT_MAX_SLOTS
    uint32_t every;  // if not 0, the fault comes again after this many frames
    uint32_t covers; // whether a buffer that is not mixed in time gives way to silence from a fixed source
    uint32_t resets; // whether each restart of sound DMA also resets the FIFO
    uint32_t pause;
    uint32_t period; // of a sample, if not the scene's own
    uint32_t copies; // cycles that DMA3 takes straight after each V-blank
    uint32_t counts; // whether the CPU's feeder is interrupted for every sample, and writes on every fourth
} Plant;
