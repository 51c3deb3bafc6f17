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

static void add_with(Commands *track, SndCommand command, uint32_t operand) {
    commands_add(track, command | operand << 8);
}

// Ends a tick. One that had no commands lengthens the wait before it.
static void add_wait(Commands *track) {
    Command *last = track->count ? &track->items[track->count - 1] : NULL;
    if (last && *last >= SND_DO_WAIT && *last < LONGEST_WAIT)
        ++*last;
    else
        commands_add(track, SND_DO_WAIT);
}

static void add_end(Commands *track) {
    while (track->count && track->items[track->count - 1] >= SND_DO_WAIT &&
           track->items[track->count - 1] <= LONGEST_WAIT)
        track->count--;
    commands_add(track, SND_DO_END);
}

static bool fits_byte(int value) {
    return value >= INT8_MIN && value <= INT8_MAX;
}

static int in_units(int change, int unit) {
    return (int)lround((double)change / unit);
}

// A slide need only come within half a bend.
static void add_pitch(VoiceWriter *writer, int pitch, Commands *track) {
    int change = pitch - writer->pitch, bends = in_units(change, SND_BAKED_BEND);
    int semitones = in_units(change, SND_BAKED_SEMITONE);
    if (abs(change) <= SND_BAKED_BEND / 2)
        return;
    if (abs(change - semitones * SND_BAKED_SEMITONE) <= SND_BAKED_BEND / 2 && fits_byte(semitones)) {
        add_with(track, SND_DO_TRANSPOSE, (uint8_t)semitones);
        writer->pitch += semitones * SND_BAKED_SEMITONE;
    } else if (fits_byte(bends)) {
        add_with(track, SND_DO_BEND, (uint8_t)bends);
        writer->pitch += bends * SND_BAKED_BEND;
    } else {
        add_with(track, SND_DO_PITCH, pitch);
        writer->pitch = pitch;
    }
}

static void add_setting(Commands *track, SndCommand command, int *setting, int value) {
    if (*setting != value)
        add_with(track, command, value);
    *setting = value;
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

static void add_start(VoiceWriter *writer, Commands *track) {
    const TakeNote *note = writer->note;
    const BakedInstrument *instrument = &writer->instruments[note->instrument];
    int pitch = pitch_of(writer, note->moments[0]), own = (int)instrument->pitch;
    int semitones = MAX(INT8_MIN, MIN(INT8_MAX, in_units(pitch - own, SND_BAKED_SEMITONE)));
    add_setting(track, SND_DO_CHANNEL, &writer->channel, note->channel);
    add_setting(track, SND_DO_PAN, &writer->pan, note->moments[0].pan);
    add_setting(track, SND_DO_INSTRUMENT, &writer->instrument, note->instrument);
    add_with(track, SND_DO_NOTE, (uint8_t)semitones);
    writer->pitch = own + semitones * SND_BAKED_SEMITONE;
    if (pitch != writer->pitch && fits_byte(pitch - writer->pitch)) {
        add_with(track, SND_DO_TUNE, (uint8_t)(pitch - writer->pitch));
        writer->pitch = pitch;
    }
    add_pitch(writer, pitch, track);
    if (note->offset)
        add_with(track, SND_DO_START,
                 MIN((uint32_t)lround(note->offset * instrument->ratio), SND_MAX_SAMPLE_LENGTH - 1));
}

// The value to play, which is the present one if it is near enough and the wanted one is about to change
// again.
static int lag(int present, int wanted, int next, int slack) {
    return present != UNKNOWN && next != wanted && abs(wanted - present) <= slack ? present : wanted;
}

static void add_moment(VoiceWriter *writer, uint32_t index, Commands *track) {
    const TakeNote *note = writer->note;
    TakeMoment moment = note->moments[index], next = note->moments[MIN(index + 1, note->length - 1)];
    int pitch = lag(writer->pitch, pitch_of(writer, moment), pitch_of(writer, next), PITCH_SLACK);
    int level = lag(writer->level, level_of(writer, moment), level_of(writer, next),
                    writer->level / LEVEL_SLACK_SHARE);
    int nudge =
        abs(pitch - writer->pitch) > SND_BAKED_BEND / 2 ? in_units(pitch - writer->pitch, SND_BAKED_BEND) : 0;
    if (level)
        add_setting(track, SND_DO_PAN, &writer->pan, lag(writer->pan, moment.pan, next.pan, PAN_SLACK));
    if (level == writer->level && nudge && nudge >= -SND_NUDGE_ZERO && nudge < SND_NUDGE_ZERO) {
        commands_add(track, SND_DO_NUDGE + SND_NUDGE_ZERO + nudge);
        writer->pitch += nudge * SND_BAKED_BEND;
        return;
    }
    add_pitch(writer, pitch, track);
    if (level == writer->level)
        add_wait(track);
    else
        commands_add(track, SND_DO_LEVEL + level);
    writer->level = level;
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

// A track can be entered by a jump, or from the song's end. So it takes nothing for granted at its first
// note, and stops a voice that should be silent.
void bake_voice_track(VoiceWriter *writer, uint32_t first, uint32_t end, Commands *track) {
    bool settled = false;
    for (uint32_t tick = first; tick < end; tick++) {
        const TakeNote *starting = take_note(writer, tick);
        bool ends = writer->note && tick >= writer->note->start + writer->note->length;
        if (starting) {
            if (!settled)
                writer->instrument = writer->channel = writer->level = writer->pan = UNKNOWN;
            settled = true;
            writer->note = starting;
            add_start(writer, track);
        } else if (ends || (tick == first && !writer->note)) {
            writer->note = NULL;
            commands_add(track, SND_DO_STOP);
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
        add_setting(track, SND_DO_PITCH, &tempo, tick->tempo);
        Command *last = &track->items[track->count - 1];
        if (tick->begins_row) {
            add_setting(track, SND_DO_INSTRUMENT, &row, tick->row);
            commands_add(track, SND_DO_LEVEL);
            row++;
        } else if (*last < LONGEST_ROW) {
            ++*last;
        } else {
            add_wait(track);
        }
    }
    add_end(track);
}
