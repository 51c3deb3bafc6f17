// The engine's state. It is declared only so that a game can give it memory; snd.h includes this file.
#pragma once

#include "engine/baked.h"
#include "engine/mix/voice.h"

enum {
    SND_SOUNDS = 32, // playing or waiting
    SND_BURSTS = 8,  // events whose spacing is remembered at once
    SND_NO_VOICE = SND_VOICES,
};

typedef enum SndOutput { SND_OUTPUT_OFF, SND_OUTPUT_WANTED, SND_OUTPUT_ON } SndOutput;

// A vibrato or tremolo.
typedef struct SndOscillator {
    uint8_t position; // 64 to a cycle
    uint8_t speed;
    uint8_t depth;
    uint8_t shape; // as E4x and E7x give it
} SndOscillator;

// A MOD's channel, or one voice of a baked song, which keeps its pitches in the fields for periods.
typedef struct SndChannel {
    SndVoice *voice; // the mixer's, or `unheard`
    SndCell cell;
    uint8_t volume; // before tremolo
    uint8_t output_volume;
    uint8_t applied_volume;
    uint8_t pan;
    uint8_t part; // the module's channel, whose volume the game can set
    uint8_t note; // near the period: where searches begin
    uint8_t finetune;
    uint8_t offset;
    uint8_t portamento_speed;
    uint8_t loop_row;
    uint8_t loop_count;
    uint8_t player;
    uint8_t number; // of the voice that it has, even if that is borrowed; or SND_NO_VOICE
    bool glissando;
    bool started;
    SndOscillator vibrato;
    SndOscillator tremolo;
    uint16_t period; // before vibrato and arpeggio
    uint16_t target; // of the tone portamento; 0 once reached
    uint16_t output_period;
    uint16_t applied_period;
    uint16_t gain;      // times `output_volume`, its level in the song
    uint16_t level;     // with all other volumes, halved
    uint8_t instrument; // from 0
    uint8_t invert_speed;
    uint8_t invert_count;
    uint32_t invert_position;
    uint32_t start;         // where the next note begins in the sample
    const SndSample *heard; // the last sample that was started or swapped in
    const SndSample *sample;
    SndVoice unheard;
} SndChannel;

// Where a baked song's track has got to.
typedef struct SndReader {
    const uint8_t *at;
    uint16_t due; // the course's `ticks_left` at which the next command is read
    uint8_t depth;
    uint8_t left; // the commands that remain of the innermost call; 0 outside any
    // Those two for each call to return to.
    uint8_t lefts[SND_BAKED_DEPTH];
    const uint8_t *returns[SND_BAKED_DEPTH];
} SndReader;

typedef struct SndCourse {
    const uint8_t *commands;
    const SndSegment *segment;
    uint16_t ticks_left;
    uint8_t next_row;
    SndReader readers[1 + SND_MAX_SONG_VOICES];
} SndCourse;

typedef struct SndPlayer {
    const SndSong *song; // null when stopped
    uint8_t pan;
    uint8_t tick;
    uint8_t repeats; // of this row, still to come
    bool paused;
    bool delayed;                                 // the row has repeats
    bool announced;                               // the row's callback has been made
    bool in_row;                                  // its notes have been played
    bool inverts;                                 // a channel has had an EFx
    bool has_cuts;                                // some of `cuts` may not be 0
    __attribute__((aligned(4))) SndRow row, next; // so that they are copied as words
    uint16_t speed;
    uint16_t tempo;
    uint16_t next_tempo;
    uint16_t tick_fraction;
    uint16_t volume;
    uint16_t level; // with the master volume; 4,096 is full
    // What the row's effects ask for; -1 for nothing.
    int16_t jump_order;
    int16_t jump_row;
    int16_t loop_row;
    uint32_t pitch;
    uint32_t pace;      // the game's factor on the tempo
    uint32_t next_tick; // a time; while paused, the samples until then
    uint32_t tick_length;
    uint32_t period_scale;
    SndChannel *channels_end;
    SndSongOptions options;
    uint32_t copied; // a bit for each of `copies` that is valid
    size_t memory_used;
    SndChannel channels[SND_MAX_SONG_VOICES];
    uint16_t cuts[SND_SONG_CHANNELS]; // how far each channel's volume is below full
    // The rows that have been played. An order's are valid if its bit in `played_orders` is set.
    uint8_t played_orders[SND_MAX_ORDERS / 8];
    union {
        uint32_t played_rows[SND_MAX_ORDERS][SND_ROWS / 32];
        SndCourse course; // of a baked song
    };
    // Instruments' samples that EFx has changed, and the memory for them.
    SndSample *copies[SND_INSTRUMENTS];
    uint8_t *memory;
    size_t memory_size;
} SndPlayer;

// An effect, event or state.
typedef struct SndSound {
    SndHandle handle; // 0 if this record is free
    SndEffect effect;
    uint32_t loop_start; // if the effect has `loop`
    const SndEvent *event;
    const SndState *state;
    uint32_t since;  // the frame in which it began to play, or to wait
    uint32_t ticket; // rises with each such beginning
    uint16_t expiry;
    uint16_t trim; // the volume of its event or state and variant
    uint8_t voice; // SND_NO_VOICE while it waits
    bool paused;
    // A state's variant, and the one that is fading out.
    uint8_t variant;
    uint8_t old_variant;
    uint8_t second_voice; // for that, or for a stereo sample's right side; else SND_NO_VOICE
    uint16_t fade;        // frames to go
} SndSound;

typedef struct SndBurst {
    const SndEvent *event;
    uint32_t next_start; // a frame
} SndBurst;

struct Snd {
    SndMixer *mixer;
    // Thumb code reaches bytes in one instruction only if they come first.
    uint8_t turn; // the buffers that are mixed next
    volatile bool mixed;
    volatile uint8_t output; // an SndOutput
    uint8_t guard;           // an SndGuard
    bool alarm_rang;         // at this sample
    uint8_t unheard_channels;
    uint8_t running_players; // a bit for each that has a song and is not paused
    uint8_t exact_players;   // a bit for each whose song must not be rounded twice by the narrow path
    bool unlimited;
    uint8_t limit_frames; // until the limiter next eases off
    uint16_t limit;       // its volume
    uint16_t master_volume;
    uint16_t output_volume; // those two together
    uint32_t frame;
    uint32_t frame_time; // the clock at the start of the frame that is mixed next
    uint32_t hertz;      // with 16 bits of fraction
    uint32_t random;
    uint32_t tickets;
    // What V-blank DMAs write: to TM0CNT, and from DMA1CNT to DMA2CNT.
    uint32_t timer_start;
    uint32_t halt[4];
    SndAlarm *alarm;
    void *alarm_context;
    uint32_t alarm_time;
    // A bit for each of `sounds`.
    uint32_t used;
    uint32_t waiting;
    uint32_t states;
    SndSound *voice_sounds[SND_VOICES];
    SndChannel *voice_channels[SND_VOICES];
    SndBurst bursts[SND_BURSTS];
    SndSound sounds[SND_SOUNDS];
    SndPlayer players[SND_PLAYERS];
    SndMixerExtra mixer_extra;
};
