#include "engine/pack/performance.h"

#include "base/memory.h"

#include <math.h>

enum {
    DRUM_CHANNEL = 9,
    MAX_DATA = 127,
    CENTRE = 64,
    NO_BEND = 8192,
    DEFAULT_VOLUME = 100,
    DEFAULT_BEND_RANGE = 2,
    BEND_RANGE_PARAMETER = 0,
    NO_PARAMETER = 0x3FFF,
    FRAME_POSITIONS = 1097,
    OCTAVES = 5, // the most that a note is moved either way
};

enum {
    DATA_ENTRY = 6,
    VOLUME = 7,
    PAN = 10,
    EXPRESSION = 11,
    PEDAL = 64,
    UNREGISTERED_LOW = 98,
    UNREGISTERED_HIGH = 99,
    PARAMETER_LOW = 100,
    PARAMETER_HIGH = 101,
    ALL_SOUND_OFF = 120,
    RESET_CONTROLLERS = 121,
    ALL_NOTES_OFF = 123,
};

static void reset_controllers(PerformanceChannel *channel) {
    channel->expression = MAX_DATA;
    channel->pedal = false;
    channel->parameter = NO_PARAMETER;
    channel->bend = 0;
}

void performance_begin(Performance *performance, const Orchestra *orchestra) {
    *performance = (Performance){.orchestra = orchestra};
    for (int i = 0; i < PERFORMANCE_CHANNELS; i++) {
        PerformanceChannel *channel = &performance->channels[i];
        *channel =
            (PerformanceChannel){.volume = DEFAULT_VOLUME, .pan = CENTRE, .bend_range = DEFAULT_BEND_RANGE};
        reset_controllers(channel);
    }
}

static void record(Performance *performance, PerformanceSlot *slot, CueNote note, CueNoteAction action) {
    note.position = performance->position;
    note.slot = slot - performance->slots;
    note.action = action;
    *ARRAY_APPEND(performance->notes, performance->count) = slot->last = note;
}

// Velocity, volume and expression each follow General MIDI's square law.
static CueNote sound_of(const Performance *performance, const PerformanceSlot *slot) {
    const PerformanceChannel *channel = &performance->channels[slot->channel];
    const Instrument *instrument = slot->instrument;
    double level = slot->velocity * channel->volume * channel->expression / pow(MAX_DATA, 3);
    double semitones =
        (instrument->root < 0 ? 0 : slot->key - instrument->root) + channel->bend * channel->bend_range;
    return (CueNote){
        .amount = (uint32_t)round(SND_NORMAL_PITCH * exp2(fmax(-OCTAVES, fmin(semitones / 12, OCTAVES)))),
        .instrument = instrument - performance->orchestra->instruments,
        .volume = (uint8_t)round(UINT8_MAX * level * level * instrument->fader / CUE_FULL),
        .pan = channel->pan == MAX_DATA ? SND_RIGHT : 2 * channel->pan};
}

static bool is_sounding(const Performance *performance, const PerformanceSlot *slot) {
    return slot->instrument && slot->silent > performance->position;
}

static void release(Performance *performance, PerformanceSlot *slot, unsigned frames) {
    record(performance, slot, (CueNote){.amount = frames}, CUE_NOTE_RELEASE);
    slot->released = true;
    slot->silent = fmin(slot->silent, (double)performance->position + frames * FRAME_POSITIONS);
}

// Brings a channel's notes into line with its keys, pedal and controllers.
static void settle(Performance *performance, unsigned channel) {
    for (PerformanceSlot *slot = performance->slots; slot < performance->slots + CUE_MAX_NOTES; slot++) {
        if (!is_sounding(performance, slot) || slot->channel != channel || slot->released)
            continue;
        CueNote note = sound_of(performance, slot);
        if (!slot->held && !performance->channels[channel].pedal && !slot->instrument->rings)
            release(performance, slot, slot->instrument->release);
        else if (note.amount != slot->last.amount || note.volume != slot->last.volume ||
                 note.pan != slot->last.pan)
            record(performance, slot, note, CUE_NOTE_CHANGE);
    }
}

static const Instrument *find_instrument(const Orchestra *orchestra, unsigned program, unsigned key) {
    for (const Instrument *found = orchestra->instruments; found < orchestra->instruments + orchestra->count;
         found++)
        if (found->program == program && key >= found->lowest && key <= found->highest)
            return found;
    return program < MIDI_DRUMS ? find_instrument(orchestra, MIDI_ANY_PROGRAM, key) : NULL;
}

// A silent slot, or else the oldest of those whose keys are up, or else the oldest.
static PerformanceSlot *take_slot(Performance *performance) {
    PerformanceSlot *best = performance->slots;
    for (PerformanceSlot *slot = best; slot < performance->slots + performance->orchestra->voices; slot++) {
        if (!is_sounding(performance, slot))
            return slot;
        if (slot->held != best->held ? best->held : slot->started < best->started)
            best = slot;
    }
    return best;
}

static bool press_key(Performance *performance, unsigned channel, unsigned key, unsigned velocity,
                      Error *error) {
    unsigned program = channel == DRUM_CHANNEL ? MIDI_DRUMS : performance->channels[channel].program;
    const Instrument *instrument = find_instrument(performance->orchestra, program, key);
    if (!instrument && program == MIDI_DRUMS)
        return error_set(error, "plays drum key %u, which no entry under 'instruments' covers", key);
    if (!instrument)
        return error_set(error, "plays key %u with program %u, which no entry under 'instruments' covers",
                         key, program + 1);
    PerformanceSlot *slot = take_slot(performance);
    *slot = (PerformanceSlot){.instrument = instrument,
                              .started = performance->position,
                              .channel = channel,
                              .key = key,
                              .velocity = velocity,
                              .held = true};
    record(performance, slot, sound_of(performance, slot), CUE_NOTE_START);
    slot->silent =
        performance->position + instrument->seconds * CUE_SCORE_HERTZ * SND_NORMAL_PITCH / slot->last.amount;
    return true;
}

// Of two notes on one key, the older ends.
static void lift_key(Performance *performance, unsigned channel, unsigned key) {
    PerformanceSlot *oldest = NULL;
    for (PerformanceSlot *slot = performance->slots; slot < performance->slots + CUE_MAX_NOTES; slot++)
        if (slot->held && slot->channel == channel && slot->key == key &&
            (!oldest || slot->started < oldest->started))
            oldest = slot;
    if (oldest)
        oldest->held = false;
}

static void lift_all_keys(Performance *performance, unsigned channel, bool silence) {
    for (PerformanceSlot *slot = performance->slots; slot < performance->slots + CUE_MAX_NOTES; slot++) {
        if (slot->channel != channel)
            continue;
        slot->held = false;
        if (silence && is_sounding(performance, slot))
            release(performance, slot, 0);
    }
}

static void set_controller(PerformanceChannel *channel, unsigned controller, unsigned value) {
    switch (controller) {
    case VOLUME:
        channel->volume = value;
        break;
    case PAN:
        channel->pan = value;
        break;
    case EXPRESSION:
        channel->expression = value;
        break;
    case PEDAL:
        channel->pedal = value >= CENTRE;
        break;
    case PARAMETER_LOW:
        channel->parameter = (channel->parameter & ~MAX_DATA) | value;
        break;
    case PARAMETER_HIGH:
        channel->parameter = (channel->parameter & MAX_DATA) | value << 7;
        break;
    case UNREGISTERED_LOW:
    case UNREGISTERED_HIGH:
        channel->parameter = NO_PARAMETER;
        break;
    case DATA_ENTRY:
        if (channel->parameter == BEND_RANGE_PARAMETER)
            channel->bend_range = value;
        break;
    case RESET_CONTROLLERS:
        reset_controllers(channel);
        break;
    default:
        break;
    }
}

bool performance_play(Performance *performance, const SmfEvent *event, Error *error) {
    unsigned type = event->status & 0xF0, number = event->status & 0xF;
    unsigned first = event->data[0], second = event->data[event->size - 1];
    PerformanceChannel *channel = &performance->channels[number];
    if (performance->count > PERFORMANCE_MAX_NOTES)
        return error_set(error, "goes over the limit of %d changes to notes", PERFORMANCE_MAX_NOTES);
    if (type == SMF_NOTE_ON && second)
        return press_key(performance, number, first, second, error);
    if (type == SMF_NOTE_ON || type == SMF_NOTE_OFF)
        lift_key(performance, number, first);
    else if (type == SMF_PROGRAM)
        channel->program = first;
    else if (type == SMF_BEND)
        channel->bend = ((double)(second << 7 | first) - NO_BEND) / NO_BEND;
    else if (type == SMF_CONTROLLER && (first == ALL_SOUND_OFF || first >= ALL_NOTES_OFF))
        lift_all_keys(performance, number, first == ALL_SOUND_OFF);
    else if (type == SMF_CONTROLLER)
        set_controller(channel, first, second);
    settle(performance, number);
    return true;
}

void performance_end(Performance *performance) {
    for (unsigned channel = 0; channel < PERFORMANCE_CHANNELS; channel++) {
        performance->channels[channel].pedal = false;
        lift_all_keys(performance, channel, false);
        settle(performance, channel);
    }
}
