// A song's channel: its notes and effects, as ProTracker plays them. Pitch stays in Amiga periods here.
#include "engine/parts.h"
#include "engine/period.h"

typedef enum Effect {
    ARPEGGIO,
    SLIDE_UP,
    SLIDE_DOWN,
    PORTAMENTO,
    VIBRATO,
    PORTAMENTO_AND_VOLUME,
    VIBRATO_AND_VOLUME,
    TREMOLO,
    SET_PAN,
    SET_OFFSET,
    SLIDE_VOLUME,
    JUMP,
    SET_VOLUME,
    BREAK,
    EXTENDED,
} Effect;

// E0x switches a filter in the Amiga's amplifier, which has no counterpart.
typedef enum Extended {
    FINE_SLIDE_UP = 1,
    FINE_SLIDE_DOWN,
    SET_GLISSANDO,
    SET_VIBRATO_SHAPE,
    SET_FINETUNE,
    LOOP_PATTERN,
    SET_TREMOLO_SHAPE,
    SET_COARSE_PAN,
    RETRIGGER,
    FINE_VOLUME_UP,
    FINE_VOLUME_DOWN,
    CUT_NOTE,
    DELAY_NOTE,
    DELAY_ROW,
    INVERT_LOOP,
} Extended;

enum { SHAPE_SINE, SHAPE_RAMP, SHAPE_MASK = 3, SHAPE_KEEPS_POSITION = 4 };
enum { MAX_VOLUME = 64, LOWEST_TEMPO = 32, OFFSET_UNIT = 256 };
enum { AMIGA_NOTES = SND_LAST_AMIGA_NOTE - SND_FIRST_AMIGA_NOTE + 1 };
enum { SHORTEST_AMIGA_PERIOD = 113, LONGEST_AMIGA_PERIOD = 856, SHORTEST_PERIOD = 14, LONGEST_PERIOD = 8000 };

static bool is_amiga(const SndPlayer *player) {
    return player->song->flags & SND_SONG_AMIGA;
}

static bool is_protracker(const SndPlayer *player) {
    return player->song->flags & SND_SONG_PROTRACKER;
}

static bool has_extended(const SndChannel *channel, Extended command) {
    return channel->cell.effect == EXTENDED && channel->cell.parameter >> 4 == command;
}

static int clamp(int value, int least, int most) {
    return value < least ? least : value > most ? most : value;
}

// Samples.

static void trigger(Snd *snd, SndChannel *channel) {
    const SndSample *sample = channel->heard = channel->sample;
    channel->started = true;
    if (sample && channel->start < sample->length)
        snd_voice_start(snd->mixer, channel->voice, sample, channel->start);
    else if (sample && sample->loop_length)
        snd_voice_start(snd->mixer, channel->voice, sample, sample->end - sample->rewind);
    else
        snd_voice_stop(snd->mixer, channel->voice);
}

// Brings the voice's end forward to the end of the pass that it is in, from that of the loop's last copy.
static void end_with_this_pass(SndVoice *voice, const SndSample *sample) {
    if (voice->end != sample->data + sample->end)
        return;
    uint32_t position = voice->at - sample->data, end = sample->length;
    if (position >= end)
        end = position + sample->loop_length - (position - end) % sample->loop_length;
    voice->end = sample->data + snd_limit(end, sample->end);
}

// An Amiga plays on to the end of the sample or loop, and only then takes up the new sample's loop. A
// sample that has none follows only a loop, and plays once.
static void swap_sample(Snd *snd, SndChannel *channel) {
    const SndSample *sample = channel->sample;
    SndVoice *voice = channel->voice;
    if (!channel->started || sample == channel->heard)
        return;
    snd_voice_advance(snd->mixer, voice);
    if (voice->at) {
        bool loops = channel->heard && channel->heard->loop_length;
        if (loops)
            end_with_this_pass(voice, channel->heard);
        if (loops && sample && !sample->loop_length)
            snd_voice_queue_once(voice, sample);
        else
            snd_voice_queue_loop(voice, sample);
    } else if (sample && sample->loop_length) {
        snd_voice_start(snd->mixer, voice, sample, sample->end - sample->rewind);
    }
    channel->heard = sample;
}

static void load_instrument(const SndPlayer *player, SndChannel *channel) {
    channel->instrument = channel->cell.instrument - 1;
    const SndInstrument *instrument = &player->song->instruments[channel->instrument];
    const SndSample *copy = snd_player_copy(player, channel->instrument);
    channel->sample = copy ? copy : snd_follow(&instrument->sample);
    channel->volume = instrument->volume;
    channel->finetune = instrument->finetune;
    channel->start = channel->invert_position = 0;
}

static void add_offset(SndChannel *channel) {
    if (channel->cell.parameter)
        channel->offset = channel->cell.parameter;
    channel->start = snd_limit(channel->start + channel->offset * OFFSET_UNIT, SND_MAX_SAMPLE_LENGTH);
}

// Pitch.

static void slide_period(const SndPlayer *player, SndChannel *channel, int change) {
    if (!channel->period)
        return;
    int period = channel->period + change;
    if (!is_amiga(player))
        period = clamp(period, SHORTEST_PERIOD, LONGEST_PERIOD);
    else if (change < 0 ? period < SHORTEST_AMIGA_PERIOD : period > LONGEST_AMIGA_PERIOD)
        period = change < 0 ? SHORTEST_AMIGA_PERIOD : LONGEST_AMIGA_PERIOD;
    channel->period = channel->output_period = period;
}

// The lowest note that is not below the channel's pitch.
static unsigned note_reached(SndChannel *channel) {
    unsigned note = channel->note ? channel->note : 1;
    while (note > 1 && snd_period(note - 1, channel->finetune) <= channel->period)
        note--;
    while (note < SND_NOTES && snd_period(note, channel->finetune) > channel->period)
        note++;
    return channel->note = note;
}

static void glide(SndChannel *channel) {
    if (!channel->target || !channel->period)
        return;
    int speed = channel->portamento_speed;
    channel->period += clamp(channel->target - channel->period, -speed, speed);
    if (channel->period == channel->target)
        channel->target = 0;
    channel->output_period =
        channel->glissando ? snd_period(note_reached(channel), channel->finetune) : channel->period;
}

// Past its highest note, ProTracker's table has a zero and then starts again with the next finetune.
static void arpeggiate(const SndPlayer *player, SndChannel *channel) {
    unsigned turn = player->tick - (player->tick * 171 >> 9) * 3;
    if (!turn || !channel->period) {
        channel->output_period = channel->period;
        return;
    }
    unsigned note =
        note_reached(channel) + (turn == 1 ? channel->cell.parameter >> 4 : channel->cell.parameter & 15);
    if (!is_amiga(player) || note <= SND_LAST_AMIGA_NOTE)
        channel->output_period = snd_period(snd_limit(note, SND_NOTES), channel->finetune);
    else if (note == SND_LAST_AMIGA_NOTE + 1)
        channel->output_period = 0;
    else
        channel->output_period = snd_period(note - AMIGA_NOTES - 1, (channel->finetune + 1) & 15);
}

// Oscillators.

static void configure(SndOscillator *oscillator, unsigned parameter) {
    if (parameter >> 4)
        oscillator->speed = parameter >> 4;
    if (parameter & 15)
        oscillator->depth = parameter & 15;
}

static void rewind_oscillator(SndOscillator *oscillator) {
    if (!(oscillator->shape & SHAPE_KEEPS_POSITION))
        oscillator->position = 0;
}

// Its value times its depth, shifted down by `shift`.
static int swing(const SndOscillator *oscillator, unsigned shift) {
    static const uint8_t quarter_sine[17] = {0,   24,  49,  74,  97,  120, 141, 161, 180,
                                             197, 212, 224, 235, 244, 250, 253, 255};
    unsigned phase = oscillator->position & 31, shape = oscillator->shape & SHAPE_MASK;
    bool negative = oscillator->position & 32;
    int size = 255;
    if (shape == SHAPE_SINE)
        size = quarter_sine[phase <= 16 ? phase : 32 - phase];
    else if (shape == SHAPE_RAMP)
        size = negative ? 255 - 8 * phase : 8 * phase;
    size = size * oscillator->depth >> shift;
    return negative ? -size : size;
}

static void vibrate(SndChannel *channel) {
    int period = channel->period + swing(&channel->vibrato, 7);
    channel->output_period = channel->period ? clamp(period, SHORTEST_PERIOD, UINT16_MAX) : 0;
}

// Volume and pan.

static void set_volume(SndChannel *channel, int volume) {
    channel->volume = channel->output_volume = clamp(volume, 0, MAX_VOLUME);
}

static void tremble(SndChannel *channel) {
    channel->output_volume = clamp(channel->volume + swing(&channel->tremolo, 6), 0, MAX_VOLUME);
}

static void slide_volume(SndChannel *channel) {
    int up = channel->cell.parameter >> 4, down = channel->cell.parameter & 15;
    set_volume(channel, channel->volume + (up ? up : -down));
}

// An Amiga cannot pan, so its songs use these effects as signals.
static void set_pan(const SndPlayer *player, SndChannel *channel, unsigned pan) {
    if (is_amiga(player))
        return;
    channel->pan = pan;
    channel->applied_volume = SND_STALE_VOLUME;
}

// The song's course.

uint16_t *snd_timing_setting(SndPlayer *player, unsigned parameter) {
    return parameter < LOWEST_TEMPO || player->song->flags & SND_SONG_NO_TEMPO ? &player->speed
                                                                               : &player->next_tempo;
}

static void loop_pattern(SndPlayer *player, SndChannel *channel, unsigned count) {
    if (!count)
        channel->loop_row = player->row.row;
    else if (channel->loop_count ? --channel->loop_count : (channel->loop_count = count))
        player->loop_row = channel->loop_row;
}

static void break_pattern(SndPlayer *player, unsigned decimal) {
    unsigned row = (decimal >> 4) * 10 + (decimal & 15);
    player->jump_row = row < SND_ROWS ? row : 0;
}

// Rows.

// The E effects that are timed by the tick. In ProTracker they act again when a row is repeated.
static void run_extended(Snd *snd, const SndPlayer *player, SndChannel *channel) {
    unsigned value = channel->cell.parameter & 15, tick = player->tick;
    int once = tick ? 0 : value;
    switch (channel->cell.parameter >> 4) {
    case FINE_SLIDE_UP:
    case FINE_SLIDE_DOWN:
        if (once)
            slide_period(player, channel, has_extended(channel, FINE_SLIDE_UP) ? -once : once);
        break;
    case FINE_VOLUME_UP:
        set_volume(channel, channel->volume + once);
        break;
    case FINE_VOLUME_DOWN:
        set_volume(channel, channel->volume - once);
        break;
    case RETRIGGER:
        if (value && channel->period && (tick || !channel->cell.note) && tick % value == 0)
            trigger(snd, channel);
        break;
    case CUT_NOTE:
        if (tick == value)
            set_volume(channel, 0);
        break;
    case DELAY_NOTE:
        if (tick == value && channel->cell.note) {
            channel->output_period = channel->period;
            channel->output_volume = channel->volume;
            trigger(snd, channel);
        }
        break;
    }
}

static void begin_extended(Snd *snd, SndPlayer *player, SndChannel *channel) {
    unsigned value = channel->cell.parameter & 15;
    switch (channel->cell.parameter >> 4) {
    case SET_GLISSANDO:
        channel->glissando = value;
        break;
    case SET_VIBRATO_SHAPE:
        channel->vibrato.shape = value;
        break;
    case SET_TREMOLO_SHAPE:
        channel->tremolo.shape = value;
        break;
    case LOOP_PATTERN:
        loop_pattern(player, channel, value);
        break;
    case SET_COARSE_PAN:
        set_pan(player, channel, value * 17);
        break;
    case DELAY_ROW:
        player->repeats = value;
        player->delayed = value;
        break;
    case INVERT_LOOP:
        channel->invert_speed = value;
        player->inverts |= value != 0;
        break;
    default:
        run_extended(snd, player, channel);
    }
}

static void begin_effect(Snd *snd, SndPlayer *player, SndChannel *channel) {
    unsigned parameter = channel->cell.parameter;
    switch (channel->cell.effect) {
    case PORTAMENTO:
        channel->portamento_speed = parameter ? parameter : channel->portamento_speed;
        break;
    case VIBRATO:
        configure(&channel->vibrato, parameter);
        break;
    case TREMOLO:
        configure(&channel->tremolo, parameter);
        break;
    case SET_PAN:
        set_pan(player, channel, parameter);
        break;
    case SET_OFFSET: // ProTracker adds it a second time, for later notes
        if (is_protracker(player))
            add_offset(channel);
        else
            channel->start = 0;
        break;
    case JUMP:
        player->jump_order = parameter;
        player->jump_row = -1;
        break;
    case SET_VOLUME:
        set_volume(channel, parameter);
        break;
    case BREAK:
        break_pattern(player, parameter);
        break;
    case EXTENDED:
        begin_extended(snd, player, channel);
        break;
    case SND_SET_SPEED:
        if (parameter)
            *snd_timing_setting(player, parameter) = parameter;
        break;
    }
}

// Returns whether the note started a sample.
static bool begin_note(Snd *snd, SndChannel *channel) {
    unsigned period = snd_period(channel->cell.note, channel->finetune);
    if (channel->cell.effect == PORTAMENTO || channel->cell.effect == PORTAMENTO_AND_VOLUME) {
        channel->target = period == channel->period ? 0 : period;
        return false;
    }
    channel->period = period;
    channel->note = channel->cell.note;
    if (has_extended(channel, DELAY_NOTE))
        return false;
    if (channel->cell.effect == SET_OFFSET)
        add_offset(channel);
    rewind_oscillator(&channel->vibrato);
    rewind_oscillator(&channel->tremolo);
    trigger(snd, channel);
    return true;
}

void snd_channel_begin_row(Snd *snd, SndPlayer *player, SndChannel *channel, SndCell cell) {
    if (cell.note > SND_NOTES)
        cell.note = 0;
    channel->cell = cell;
    bool has_instrument = cell.instrument && cell.instrument <= SND_INSTRUMENTS;
    if (has_instrument)
        load_instrument(player, channel);
    if (has_extended(channel, SET_FINETUNE))
        channel->finetune = cell.parameter & 15;
    bool triggered = cell.note && begin_note(snd, channel);
    if (has_instrument && !triggered && is_amiga(player))
        swap_sample(snd, channel);
    bool delayed = cell.note && has_extended(channel, DELAY_NOTE);
    if (!delayed)
        channel->output_period = channel->period;
    if (!delayed || is_protracker(player))
        channel->output_volume = channel->volume;
    if (!cell.effect)
        return;
    begin_effect(snd, player, channel);
    // ProTracker drops back to the plain pitch and volume for a row's first tick.
    if (!is_protracker(player) && (cell.effect == VIBRATO || cell.effect == VIBRATO_AND_VOLUME))
        vibrate(channel);
    if (!is_protracker(player) && cell.effect == TREMOLO)
        tremble(channel);
}

void snd_channel_continue_row(Snd *snd, const SndPlayer *player, SndChannel *channel) {
    unsigned effect = channel->cell.effect;
    switch (effect) {
    case ARPEGGIO:
        arpeggiate(player, channel);
        break;
    case SLIDE_UP:
        slide_period(player, channel, -channel->cell.parameter);
        break;
    case SLIDE_DOWN:
        slide_period(player, channel, channel->cell.parameter);
        break;
    case PORTAMENTO:
    case PORTAMENTO_AND_VOLUME:
        glide(channel);
        break;
    case VIBRATO:
    case VIBRATO_AND_VOLUME:
        vibrate(channel);
        channel->vibrato.position += channel->vibrato.speed;
        break;
    case TREMOLO:
        tremble(channel);
        channel->tremolo.position += channel->tremolo.speed;
        break;
    case EXTENDED:
        if (player->tick || is_protracker(player))
            run_extended(snd, player, channel);
        break;
    }
    if (effect == SLIDE_VOLUME || effect == PORTAMENTO_AND_VOLUME || effect == VIBRATO_AND_VOLUME)
        slide_volume(channel);
}
