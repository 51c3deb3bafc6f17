// The player of baked songs. It trusts nothing in their commands, but for the ends that follow the last.
#include "engine/parts.h"

enum {
    MOST_COMMANDS = 8, // calls in a row, or commands of the conductor on one tick
    NEVER = 0,         // as a reader's `due`
    LOWEST_TEMPO = 16,
};

_Static_assert(offsetof(SndBakedSong, gain) == offsetof(SndSong, gain), "both kinds of song begin alike");

static const SndBakedSong *song_of(const SndPlayer *player) {
    return (const SndBakedSong *)player->song;
}

// bank_check() has seen that all the song's links lead somewhere.
static const uint8_t *bytes_at(const SndLink *link) {
    return (const uint8_t *)link + *link;
}

static unsigned read_16(const uint8_t *bytes) {
    return bytes[0] | bytes[1] << 8;
}

static unsigned read_24(const uint8_t *bytes) {
    return read_16(bytes) | bytes[2] << 16;
}

// Reading a track.

static inline bool is_call(unsigned command) {
    return command >> 4 == SND_DO_CALL >> 4;
}

// A call counts the commands that are played, those of further calls included, and so may end within one.
__attribute__((noinline)) static const uint8_t *follow_calls(const SndCourse *course, SndReader *reader) {
    static const uint8_t end = SND_DO_END;
    const uint8_t *at = reader->at;
    for (unsigned calls = MOST_COMMANDS; calls; calls--) {
        const uint8_t *after = at + 3;
        unsigned count = *at == SND_DO_LONG_CALL ? *after++ : *at - SND_DO_CALL + SND_SHORTEST_CALL;
        unsigned distance = read_16(at + 1), left = reader->left, depth = reader->depth;
        if (distance > (size_t)(at - course->commands))
            break;
        // One that takes up the rest of another has no need to return there.
        if ((!left || count < left) && depth < SND_BAKED_DEPTH) {
            reader->returns[depth] = after;
            reader->lefts[depth] = left ? left - count : 0;
            reader->depth = depth + 1;
            reader->left = count;
        }
        at -= distance;
        if (!is_call(*at))
            return at;
    }
    return &end;
}

// Each command but the track's end must then be left by end_command(), at its last byte's successor.
SND_INLINE const uint8_t *begin_command(const SndCourse *course, SndReader *reader, unsigned *first) {
    const uint8_t *at = reader->at;
    *first = *at;
    if (is_call(*first)) {
        at = follow_calls(course, reader);
        *first = *at;
    }
    return at + 1;
}

SND_INLINE void end_command(SndReader *reader, const uint8_t *after) {
    unsigned left = reader->left;
    if (left == 1) {
        unsigned depth = --reader->depth;
        after = reader->returns[depth];
        reader->left = reader->lefts[depth];
    } else if (left) {
        reader->left = left - 1;
    }
    reader->at = after;
}

// Voices.

__attribute__((noinline)) static void apply_scaled_period(Snd *snd, const SndPlayer *player, SndVoice *voice,
                                                          uint32_t period) {
    uint64_t scaled = (uint64_t)period * player->period_scale >> SND_TIME_BITS;
    snd_voice_set_period(snd->mixer, voice, scaled < SND_LONGEST_PERIOD ? scaled : SND_LONGEST_PERIOD);
}

// A period is 2^(pitch / SND_BAKED_OCTAVE) times the shortest. Its step comes from the same table and series
// as it does, which is much quicker than a division.
SND_INLINE void apply_pitch(Snd *snd, const SndPlayer *player, SndChannel *channel) {
    // At the lowest octave, whose periods begin at 2^29.
    static const uint32_t semitones[13] = {536870912, 568794918,  602617224, 638450708, 676414963,
                                           716636690, 759250125,  804397487, 852229450, 902905651,
                                           956595215, 1013477326, 1073741824};
    enum { OCTAVES = SND_BAKED_LOWEST_PITCH / SND_BAKED_OCTAVE, TWELFTH = 171, TWELFTH_BITS = 11 };
    enum {
        FINE_BITS = 20,
        LOG_OF_TWO_UNITS = 473
    }; // 2 ln 2 / SND_BAKED_OCTAVE, with that many bits of fraction
    enum { STEP_SHIFT = 9, STEP_MARGIN = 1 << 12 }; // a step must never come out high
    unsigned pitch = channel->applied_period = channel->output_period;
    pitch = snd_limit(pitch, SND_BAKED_LOWEST_PITCH);
    unsigned whole = (pitch + SND_BAKED_SEMITONE / 2) / SND_BAKED_SEMITONE;
    unsigned octave = whole * TWELFTH >> TWELFTH_BITS, semitone = whole - 12 * octave;
    uint32_t period = semitones[semitone], step = semitones[12 - semitone];
    // The first terms of the series for e^x and e^-x are good to 0.03 cents, and their product to 2^-22.
    int linear = (int8_t)pitch * LOG_OF_TWO_UNITS >> 1, square = linear * linear >> (FINE_BITS + 1);
    period += (int)(period >> 14) * (square + linear) >> (FINE_BITS - 14);
    step += (int)(step >> 14) * (square - linear) >> (FINE_BITS - 14);
    period >>= OCTAVES - octave;
    if (SND_RARELY(player->period_scale != SND_ONE_SAMPLE))
        apply_scaled_period(snd, player, channel->voice, period);
    else
        snd_voice_set_rate(snd->mixer, channel->voice, period, (step - STEP_MARGIN) >> (STEP_SHIFT + octave));
}

void snd_baked_apply_pitch(Snd *snd, const SndPlayer *player, SndChannel *channel) {
    apply_pitch(snd, player, channel);
}

static void choose_instrument(const SndBakedSong *song, SndChannel *channel, unsigned number) {
    if (number >= song->instrument_count)
        return;
    const SndBakedInstrument *instrument = (const SndBakedInstrument *)bytes_at(&song->instruments) + number;
    channel->instrument = number;
    channel->sample = snd_follow(&instrument->sample);
    channel->period = instrument->pitch;
    channel->gain = instrument->gain * snd_song_gain((const SndSong *)song) >> 8;
}

// What a tick asks of the voice, besides a position to start from.
enum { GO_ON = -1, STOP = -2, REST = -3 };

// Returns 0 if it was the same.
static inline unsigned replace(uint8_t *setting, unsigned value) {
    unsigned difference = *setting ^ value;
    *setting = value;
    return difference;
}

// These two return where their operands end.
SND_INLINE const uint8_t *read_setting(const SndPlayer *player, SndChannel *channel, unsigned changes,
                                       const uint8_t *at) {
    // A track gives these again at its first note, and most are then as they were.
    unsigned changed = 0;
    if (changes & SND_CHANGE_INSTRUMENT) {
        unsigned number = *at++;
        changed = number != channel->instrument || !channel->sample;
        if (changed)
            choose_instrument(song_of(player), channel, number);
    }
    if (changes & SND_CHANGE_CHANNEL)
        changed |= replace(&channel->part, *at++);
    if (changes & SND_CHANGE_PAN)
        changed |= replace(&channel->pan, *at++);
    if (changed)
        channel->applied_volume = SND_STALE_VOLUME;
    return at;
}

SND_INLINE const uint8_t *read_note(SndChannel *channel, unsigned changes, const uint8_t *at) {
    unsigned pitch = changes & SND_CHANGE_START ? channel->period : channel->output_period;
    if (changes & SND_CHANGE_SEMITONES)
        pitch += *at++ * SND_BAKED_SEMITONE; // which wraps as if it were signed
    if (changes & SND_CHANGE_TUNE)
        pitch += (int8_t)*at++;
    channel->output_period = pitch;
    if (changes & SND_CHANGE_LEVEL)
        channel->output_volume = *at++ & SND_BAKED_FULL_LEVEL;
    return at;
}

// Returns what is asked of the voice.
SND_INLINE int32_t read_tick(SndPlayer *player, SndChannel *channel, SndReader *reader) {
    int32_t asked = GO_ON;
    unsigned first, wait = 1;
    const uint8_t *at = begin_command(&player->course, reader, &first);
    if (first < SND_DO_WAIT) {
        channel->output_volume = first;
    } else if (first < SND_DO_NUDGE) {
        wait = first - SND_DO_WAIT + 1;
        asked = REST;
    } else if (first < SND_DO_CALL) {
        channel->output_period += (first - SND_DO_NUDGE - SND_NUDGE_ZERO) * SND_BAKED_BEND;
    } else if (first >= SND_DO_LONG_CHANGE) {
        unsigned changes = first - SND_DO_CHANGE;
        int32_t offset = 0;
        if (first == SND_DO_LONG_CHANGE) {
            changes = *at++;
            if (changes & SND_CHANGE_OFFSET) {
                offset = (int32_t)read_24(at);
                at += 3;
            }
            at = read_setting(player, channel, changes, at);
        }
        at = read_note(channel, changes, at);
        asked = changes & SND_CHANGE_START ? offset : GO_ON;
    } else if (first == SND_DO_STOP) {
        asked = STOP;
    } else {
        reader->due = NEVER;
        return REST;
    }
    reader->due -= wait;
    end_command(reader, at);
    return asked;
}

// A voice that is stopped takes its new pitch and volume at less cost, so a note starts last.
__attribute__((noinline)) static void play_voice(Snd *snd, SndPlayer *player, SndChannel *channel,
                                                 SndReader *reader) {
    int32_t asked = read_tick(player, channel, reader);
    if (asked == REST)
        return;
    if (asked != GO_ON && channel->voice->at)
        snd_voice_stop(snd->mixer, channel->voice);
    if (asked == STOP)
        return;
    if (channel->output_period != channel->applied_period)
        apply_pitch(snd, player, channel);
    if (channel->output_volume != channel->applied_volume)
        snd_channel_apply_volume(snd, player, channel);
    if (asked >= 0 && channel->sample)
        snd_voice_start(snd->mixer, channel->voice, channel->sample, asked);
}

void snd_baked_play_tick(Snd *snd, SndPlayer *player) {
    SndReader *reader = player->course.readers + 1;
    unsigned now = player->course.ticks_left;
    for (SndChannel *channel = player->channels, *end = player->channels_end; channel != end;
         channel++, reader++)
        if (reader->due == now)
            play_voice(snd, player, channel, reader);
}

// The way through the song.

static const SndSegment *segment_at(const SndBakedSong *song, unsigned index) {
    return (const SndSegment *)bytes_at(&song->segments) + (index < song->segment_count ? index : 0);
}

static void enter_segment(SndPlayer *player, const SndSegment *segment) {
    const SndBakedSong *song = song_of(player);
    SndCourse *course = &player->course;
    const uint8_t *offset = bytes_at(&song->lists);
    if (segment->tracks < song->list_count)
        offset += segment->tracks * (1 + song->voices) * SND_BAKED_OFFSET_SIZE;
    const uint8_t *commands = course->commands = bytes_at(&song->commands);
    uint32_t size = song->size, ticks = course->ticks_left = segment->ticks;
    for (SndReader *reader = course->readers, *last = reader + song->voices; reader <= last; reader++) {
        reader->at = commands + snd_limit(read_24(offset), size);
        reader->due = ticks;
        reader->depth = reader->left = 0;
        offset += SND_BAKED_OFFSET_SIZE;
    }
    course->segment = segment;
    course->next_row = 0;
}

// Returns whether a row begins.
static bool conduct(SndPlayer *player) {
    SndCourse *course = &player->course;
    SndReader *reader = course->readers;
    reader->due = NEVER;
    for (unsigned count = 0; count < MOST_COMMANDS; count++) {
        unsigned first;
        const uint8_t *at = begin_command(course, reader, &first);
        if (first < SND_DO_NUDGE) {
            end_command(reader, at);
            reader->due = course->ticks_left - (first % SND_DO_WAIT + 1);
            if (first >= SND_DO_WAIT)
                break;
            player->next = (SndRow){course->segment->order, course->next_row++, false, false};
            return true;
        }
        if (first == SND_DO_TEMPO) {
            player->next_tempo = read_16(at) < LOWEST_TEMPO ? LOWEST_TEMPO : read_16(at);
            end_command(reader, at + 2);
        } else if (first == SND_DO_ROW_NUMBER) {
            course->next_row = *at;
            end_command(reader, at + 1);
        } else {
            break;
        }
    }
    return false;
}

void snd_baked_end_tick(SndPlayer *player) {
    SndCourse *course = &player->course;
    bool wraps = false;
    if (!--course->ticks_left) {
        wraps = course->segment->wraps;
        enter_segment(player, segment_at(song_of(player), course->segment->next));
    }
    if (course->readers[0].due == course->ticks_left && conduct(player)) {
        player->next.wrapped = wraps;
        player->announced = false;
    }
}

// The first that has the row, or else the first of the nearest order from there on that is played at all.
static const SndSegment *find_segment(const SndBakedSong *song, SndRow row) {
    const SndSegment *first = segment_at(song, 0), *nearest = NULL;
    for (const SndSegment *segment = first; segment != first + song->segment_count; segment++) {
        if (segment->order == row.order && segment->lowest_row <= row.row && row.row <= segment->highest_row)
            return segment;
        if (segment->order >= row.order && (!nearest || segment->order < nearest->order))
            nearest = segment;
    }
    return nearest ? nearest : first;
}

// Follows a voice's commands up to the present tick without playing them.
static void skip_ticks(SndPlayer *player, SndChannel *channel, SndReader *reader) {
    // A wait that goes past the segment's end wraps round.
    for (unsigned before = UINT32_MAX; reader->due > player->course.ticks_left && reader->due < before;) {
        before = reader->due;
        read_tick(player, channel, reader);
    }
}

void snd_baked_seek(SndPlayer *player, SndRow row) {
    const SndBakedSong *song = song_of(player);
    const SndSegment *segment = find_segment(song, row);
    SndCourse *course = &player->course;
    enter_segment(player, segment);
    player->next_tempo = LOWEST_TEMPO;
    bool within =
        segment->order == row.order && segment->lowest_row <= row.row && row.row <= segment->highest_row;
    const SndReader *conductor = course->readers;
    while (!(conduct(player) && (!within || player->next.row == row.row)) && conductor->due != NEVER &&
           conductor->due < course->ticks_left)
        course->ticks_left = conductor->due;
    for (unsigned i = 0; i < song->voices; i++) {
        player->channels[i].part = song->channels[i];
        player->channels[i].pan = song->pans[i];
        skip_ticks(player, &player->channels[i], &course->readers[1 + i]);
    }
}
