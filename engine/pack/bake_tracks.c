#include "engine/pack/bake_tracks.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum {
    UNKNOWN = -1,
    LONGEST_WAIT = SND_DO_NUDGE - 1,
    LONGEST_ROW = SND_DO_WAIT - 1,
    // Each change costs the console time, so a value that is still on the move may lag by what cannot be
    // heard.
    PITCH_SLACK = 8,        // 3 cents
    PAN_SLACK = 6,          // of 256
    LEVEL_SLACK_SHARE = 16, // half a decibel
};

// Voices.

typedef struct Voices {
    TakeNote *latest[SND_MAX_SONG_VOICES];
    unsigned count;
} Voices;

static unsigned level_at(const TakeNote *note, uint32_t tick) {
    return tick - note->start < note->length ? note->moments[tick - note->start].level : 0;
}

static bool channel_has_earlier_voice(const Voices *voices, unsigned voice) {
    for (unsigned other = 0; other < voice; other++)
        if (voices->latest[other]->channel == voices->latest[voice]->channel)
            return true;
    return false;
}

// The less the better. A channel keeps to its own voice if it can, so that a pattern that comes again gives
// the same tracks, and notes that ring on in the background share the rest.
static unsigned reluctance(const Voices *voices, unsigned voice, const TakeNote *note) {
    enum { OWN, SHARED, NEW, ANOTHERS, BUSY };
    if (voice == voices->count)
        return NEW;
    const TakeNote *latest = voices->latest[voice];
    if (latest->start == note->start)
        return BUSY + TAKE_FULL_LEVEL + level_at(latest, note->start);
    if (latest->start + latest->length > note->start)
        return BUSY + level_at(latest, note->start);
    return latest->channel == note->channel           ? OWN
           : channel_has_earlier_voice(voices, voice) ? SHARED
                                                      : ANOTHERS;
}

unsigned bake_assign_voices(Take *take) {
    Voices voices = {0};
    for (TakeNote *note = take->notes; note < take->notes + take->note_count; note++) {
        unsigned best = 0;
        for (unsigned voice = 1; voice <= voices.count && voice < SND_MAX_SONG_VOICES; voice++)
            if (reluctance(&voices, voice, note) < reluctance(&voices, best, note))
                best = voice;
        TakeNote *latest = voices.latest[best];
        if (latest)
            latest->length = MIN(latest->length, note->start - latest->start);
        voices.count += best == voices.count;
        voices.latest[best] = note;
        note->voice = best;
    }
    return MAX(voices.count, 1);
}

// Tracks.

static bool is_wait(unsigned command) {
    return command >= SND_DO_WAIT && command <= LONGEST_WAIT;
}

static uint8_t *last_command(const Commands *track) {
    return track->count ? track->items[track->count - 1].bytes : NULL;
}

// A tick on which nothing happens lengthens the wait before it.
static void add_wait(Commands *track) {
    uint8_t *last = last_command(track);
    if (last && is_wait(*last) && *last < LONGEST_WAIT)
        ++*last;
    else
        commands_add(track, SND_DO_WAIT);
}

static void add_end(Commands *track) {
    while (track->count && is_wait(*last_command(track)))
        track->count--;
    commands_add(track, SND_DO_END);
}

static int in_units(int change, int unit) {
    return (int)lround((double)change / unit);
}

// All that a voice does on one tick.
typedef struct Change {
    unsigned parts; // SndChanges
    int pitch;      // the difference
} Change;

// A slide need only come within half a bend, and a whole number of semitones takes the least room.
static int rough_pitch_change(int change) {
    int semitones = in_units(change, SND_BAKED_SEMITONE) * SND_BAKED_SEMITONE;
    return abs(change - semitones) <= SND_BAKED_BEND / 2 ? semitones
                                                         : in_units(change, SND_BAKED_BEND) * SND_BAKED_BEND;
}

static void update(Change *change, SndChange part, int *setting, int value) {
    change->parts |= *setting != value ? part : 0;
    *setting = value;
}

static void add_operands(const VoiceWriter *writer, Change change, Command *command) {
    double offset = writer->note->offset * writer->instruments[writer->note->instrument].ratio;
    const struct {
        SndChange part;
        int value;
    } operands[] = {
        {SND_CHANGE_OFFSET, (int)fmin(round(offset), SND_MAX_SAMPLE_LENGTH - 1)},
        {SND_CHANGE_INSTRUMENT, writer->instrument},
        {SND_CHANGE_CHANNEL, writer->channel},
        {SND_CHANGE_PAN, writer->pan},
        {SND_CHANGE_SEMITONES, (change.pitch - (int8_t)change.pitch) / SND_BAKED_SEMITONE},
        {SND_CHANGE_TUNE, change.pitch},
        {SND_CHANGE_LEVEL, writer->level},
    };
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        if (change.parts & operands[i].part)
            command_extend(command, operands[i].value, operands[i].part == SND_CHANGE_OFFSET ? 3 : 1);
}

static void add_change(const VoiceWriter *writer, Change change, Commands *track) {
    int8_t tune = (int8_t)change.pitch;
    change.parts |= (tune ? SND_CHANGE_TUNE : 0) | (change.pitch != tune ? SND_CHANGE_SEMITONES : 0);
    if (!change.parts) {
        add_wait(track);
    } else if (change.parts == SND_CHANGE_LEVEL) {
        commands_add(track, SND_DO_LEVEL + writer->level);
    } else if (change.parts == SND_CHANGE_TUNE) {
        commands_add(track, SND_DO_NUDGE + SND_NUDGE_ZERO + change.pitch / SND_BAKED_BEND);
    } else {
        bool is_long = SND_DO_CHANGE + change.parts > UINT8_MAX;
        Command *command = commands_add(track, is_long ? SND_DO_LONG_CHANGE : SND_DO_CHANGE + change.parts);
        command_extend(command, change.parts, is_long);
        add_operands(writer, change, command);
    }
}

// It is measured from the instrument's own, so that whole semitones stay whole when they are rounded.
static int pitch_of(const VoiceWriter *writer, TakeMoment moment) {
    const BakedInstrument *instrument = &writer->instruments[writer->note->instrument];
    if (instrument->ratio != 1)
        return SND_BAKED_UNISON;
    double pitch = instrument->pitch + round(SND_BAKED_OCTAVE * log2(instrument->hertz / moment.hertz));
    return (int)fmax(SND_BAKED_BEND, fmin(pitch, SND_BAKED_LOWEST_PITCH)); // a bend cannot then pass 0
}

static int level_of(const VoiceWriter *writer, TakeMoment moment) {
    return (int)((moment.level * SND_BAKED_FULL_LEVEL + writer->loudest / 2) / writer->loudest);
}

static Change start_note(VoiceWriter *writer) {
    const TakeNote *note = writer->note;
    writer->pitch = pitch_of(writer, note->moments[0]);
    Change change = {SND_CHANGE_START | (note->offset ? SND_CHANGE_OFFSET : 0),
                     writer->pitch - (int)writer->instruments[note->instrument].pitch};
    update(&change, SND_CHANGE_CHANNEL, &writer->channel, note->channel);
    update(&change, SND_CHANGE_PAN, &writer->pan, note->moments[0].pan);
    update(&change, SND_CHANGE_INSTRUMENT, &writer->instrument, note->instrument);
    return change;
}

// The value to play, which is the present one if it is near enough and the wanted one is about to change
// again.
static int lag(int present, int wanted, int next, int slack) {
    return present != UNKNOWN && next != wanted && abs(wanted - present) <= slack ? present : wanted;
}

static void add_moment(VoiceWriter *writer, uint32_t index, Commands *track) {
    const TakeNote *note = writer->note;
    TakeMoment moment = note->moments[index], next = note->moments[MIN(index + 1, note->length - 1)];
    Change change = index ? (Change){0} : start_note(writer);
    int pitch = lag(writer->pitch, pitch_of(writer, moment), pitch_of(writer, next), PITCH_SLACK);
    int slide = rough_pitch_change(pitch - writer->pitch);
    writer->pitch += slide;
    change.pitch += slide;
    update(&change, SND_CHANGE_LEVEL, &writer->level,
           lag(writer->level, level_of(writer, moment), level_of(writer, next),
               writer->level / LEVEL_SLACK_SHARE));
    if (writer->level)
        update(&change, SND_CHANGE_PAN, &writer->pan, lag(writer->pan, moment.pan, next.pan, PAN_SLACK));
    add_change(writer, change, track);
}

// The voice's note that starts on this tick, if any.
static const TakeNote *take_note(VoiceWriter *writer, uint32_t tick) {
    const Take *take = writer->take;
    const TakeNote *found = NULL;
    for (; writer->next_note < take->note_count && take->notes[writer->next_note].start <= tick;
         writer->next_note++)
        if (take->notes[writer->next_note].voice == writer->voice && take->notes[writer->next_note].length)
            found = &take->notes[writer->next_note];
    return found;
}

void bake_begin_voice(VoiceWriter *writer) {
    const Take *take = writer->take;
    const TakeNote *first = NULL;
    writer->steady = SND_CHANGE_CHANNEL | SND_CHANGE_PAN;
    for (const TakeNote *note = take->notes; note < take->notes + take->note_count; note++) {
        for (uint32_t i = 0; note->voice == writer->voice && i < note->length; i++) {
            first = first ? first : note;
            writer->steady &= ~((note->channel != first->channel ? SND_CHANGE_CHANNEL : 0) |
                                (note->moments[i].pan != first->moments[0].pan ? SND_CHANGE_PAN : 0));
        }
    }
    writer->channel = first ? first->channel : 0;
    writer->pan = first ? first->moments[0].pan : 0;
}

static void forget_settings(VoiceWriter *writer) {
    writer->instrument = writer->level = UNKNOWN;
    writer->channel = writer->steady & SND_CHANGE_CHANNEL ? writer->channel : UNKNOWN;
    writer->pan = writer->steady & SND_CHANGE_PAN ? writer->pan : UNKNOWN;
}

// A track can be entered by a jump, or from the song's end. So it takes nothing for granted at its first
// note, and stops a voice that should be silent.
void bake_voice_track(VoiceWriter *writer, uint32_t first, uint32_t end, Commands *track) {
    bool settled = false;
    for (uint32_t tick = first; tick < end; tick++) {
        const TakeNote *starting = take_note(writer, tick);
        bool ends = writer->note && tick >= writer->note->start + writer->note->length;
        if (starting) {
            if (!settled)
                forget_settings(writer);
            settled = true;
            writer->note = starting;
        } else if (ends || (tick == first && !writer->note)) {
            writer->note = NULL;
            commands_add(track, SND_DO_STOP);
            continue;
        }
        if (writer->note)
            add_moment(writer, tick - writer->note->start, track);
        else
            add_wait(track);
    }
    add_end(track);
}

void bake_conductor_track(const Take *take, uint32_t first, uint32_t end, Commands *track) {
    int tempo = UNKNOWN, row = 0;
    for (const TakeTick *tick = take->ticks + first; tick < take->ticks + end; tick++) {
        if (tick->tempo != tempo)
            command_extend(commands_add(track, SND_DO_TEMPO), tick->tempo, 2);
        tempo = tick->tempo;
        uint8_t *last = last_command(track);
        if (tick->begins_row) {
            if (tick->row != row)
                command_extend(commands_add(track, SND_DO_ROW_NUMBER), tick->row, 1);
            commands_add(track, SND_DO_ROW);
            row = tick->row + 1;
        } else if (*last < LONGEST_ROW) {
            ++*last;
        } else {
            add_wait(track);
        }
    }
    add_end(track);
}
