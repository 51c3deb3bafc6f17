// The player of baked songs. It trusts nothing in their commands.
#include "engine/parts.h"

enum {
    MOST_COMMANDS = 32, // on one tick of one track, calls included
    FOR_EVER = UINT16_MAX,
    COUNT_BITS = 8,
    LOWEST_TEMPO = 16,
};

_Static_assert(offsetof(SndBakedSong, gain) == offsetof(SndSong, gain), "both kinds of song begin alike");

static const SndBakedSong *song_of(const SndPlayer *player) {
    return (const SndBakedSong *)player->song;
}

static unsigned read_16(const uint8_t *bytes) {
    return bytes[0] | bytes[1] << 8;
}

static unsigned read_24(const uint8_t *bytes) {
    return read_16(bytes) | bytes[2] << 16;
}

// Reading a track.

// A call counts the commands that are played, those of further calls included, and so may end within one.
static void call(SndReader *reader, const uint8_t *command) {
    unsigned count = *command == SND_DO_LONG_CALL ? command[3] : *command - SND_DO_CALL + SND_SHORTEST_CALL;
    unsigned left = reader->left;
    if (reader->depth) {
        count = snd_limit(count, left);
        left -= count;
    }
    if ((left || !reader->depth) && reader->depth < SND_BAKED_DEPTH)
        reader->returns[reader->depth++] = (reader->at + snd_command_size(*command)) << COUNT_BITS | left;
    reader->at -= read_16(command + 1);
    reader->left = count;
}

static const uint8_t *follow_calls(const SndCourse *course, SndReader *reader) {
    static const uint8_t end = SND_DO_END;
    for (unsigned calls = 0; calls < MOST_COMMANDS && reader->at < course->size; calls++) {
        const uint8_t *command = course->commands + reader->at;
        unsigned first = *command;
        if (first >= SND_DO_CALL && first <= SND_DO_LONG_CALL) {
            call(reader, command);
            continue;
        }
        if (reader->depth && !--reader->left) {
            uint32_t back = reader->returns[--reader->depth];
            reader->at = back >> COUNT_BITS;
            reader->left = back;
        } else {
            reader->at += first < SND_DO_CALL ? 1 : snd_command_size(first);
        }
        return command;
    }
    return &end;
}

// Most commands are one byte, and neither begin nor end a call.
static inline const uint8_t *next_command(const SndCourse *course, SndReader *reader) {
    unsigned at = reader->at, left = reader->left;
    if (at >= course->size || course->commands[at] >= SND_DO_CALL || left == 1)
        return follow_calls(course, reader);
    reader->at = at + 1;
    if (left)
        reader->left = left - 1;
    return course->commands + at;
}

// Voices.

// 2^(pitch / SND_BAKED_OCTAVE) shortest periods, times the player's scale.
static uint32_t period_of(const SndPlayer *player, unsigned pitch) {
    static const uint16_t semitones[12] = {32768, 34716, 36781, 38968, 41285, 43740,
                                           46341, 49097, 52016, 55109, 58386, 61858};
    enum { ONE = 1 << 16, LINEAR = 60568, SQUARE = 7, TWELFTH = 171, TWELFTH_BITS = 11 };
    pitch = snd_limit(pitch, SND_BAKED_LOWEST_PITCH);
    unsigned whole = pitch / SND_BAKED_SEMITONE, fine = pitch % SND_BAKED_SEMITONE;
    unsigned octave = whole * TWELFTH >> TWELFTH_BITS;
    // The first terms of the series for 2^x, which are good to 0.03 cents within a semitone.
    uint32_t ratio = semitones[whole - 12 * octave] * (ONE + (fine * (LINEAR + fine * SQUARE) >> 12)) >> 16;
    if (player->period_scale == SND_ONE_SAMPLE)
        return ratio << octave;
    uint64_t period = (uint64_t)(ratio << octave) * player->period_scale >> SND_TIME_BITS;
    return period < SND_LONGEST_PERIOD ? period : SND_LONGEST_PERIOD;
}

void snd_baked_apply_pitch(Snd *snd, const SndPlayer *player, SndChannel *channel) {
    channel->applied_period = channel->output_period;
    snd_voice_set_period(snd->mixer, channel->voice, period_of(player, channel->output_period));
}

static void choose_instrument(const SndBakedSong *song, SndChannel *channel, unsigned number) {
    if (number >= song->instrument_count)
        return;
    const SndBakedInstrument *instrument =
        (const SndBakedInstrument *)snd_follow(&song->instruments) + number;
    channel->sample = snd_follow(&instrument->sample);
    channel->period = instrument->pitch;
    channel->gain = instrument->gain * snd_song_gain((const SndSong *)song) >> 8;
    channel->applied_volume = SND_STALE_VOLUME;
}

// What a tick asks of the voice, besides a position to start from.
enum { GO_ON = -1, STOP = -2 };

// Does a command that does not end the tick, and returns what is now asked of the voice.
static int32_t obey(const SndBakedSong *song, SndChannel *channel, const uint8_t *command, int32_t asked) {
    switch (*command) {
    case SND_DO_BEND:
        channel->output_period += (int8_t)command[1] * SND_BAKED_BEND;
        break;
    case SND_DO_TUNE:
        channel->output_period += (int8_t)command[1];
        break;
    case SND_DO_TRANSPOSE:
        channel->output_period += (int8_t)command[1] * SND_BAKED_SEMITONE;
        break;
    case SND_DO_PITCH:
        channel->output_period = read_16(command + 1);
        break;
    case SND_DO_INSTRUMENT:
        choose_instrument(song, channel, command[1]);
        break;
    case SND_DO_NOTE:
        channel->output_period = channel->period + (int8_t)command[1] * SND_BAKED_SEMITONE;
        return 0;
    case SND_DO_START:
        return (int32_t)read_24(command + 1);
    case SND_DO_PAN:
        channel->pan = command[1];
        channel->applied_volume = SND_STALE_VOLUME;
        break;
    case SND_DO_CHANNEL:
        channel->part = command[1];
        channel->applied_volume = SND_STALE_VOLUME;
        break;
    case SND_DO_STOP:
        return STOP;
    }
    return asked;
}

static int32_t read_tick(SndPlayer *player, SndChannel *channel, SndReader *reader) {
    int32_t asked = GO_ON;
    reader->wait = 1;
    for (unsigned count = 0; count < MOST_COMMANDS; count++) {
        const uint8_t *command = next_command(&player->course, reader);
        unsigned first = *command;
        if (first < SND_DO_WAIT) {
            channel->output_volume = first;
        } else if (first < SND_DO_NUDGE) {
            reader->wait = first - SND_DO_WAIT + 1;
        } else if (first < SND_DO_CALL) {
            channel->output_period += (first - SND_DO_NUDGE - SND_NUDGE_ZERO) * SND_BAKED_BEND;
        } else if (first == SND_DO_END) {
            reader->wait = FOR_EVER;
        } else {
            asked = obey(song_of(player), channel, command, asked);
            continue;
        }
        break;
    }
    return asked;
}

// A voice that is stopped takes its new pitch and volume at less cost, so a note starts last.
static void play_voice(Snd *snd, SndPlayer *player, SndChannel *channel, SndReader *reader) {
    int32_t asked = read_tick(player, channel, reader);
    if (asked != GO_ON && channel->voice->at)
        snd_voice_stop(snd->mixer, channel->voice);
    if (channel->output_period != channel->applied_period)
        snd_baked_apply_pitch(snd, player, channel);
    if (channel->output_volume != channel->applied_volume)
        snd_channel_apply_volume(snd, player, channel);
    if (asked >= 0 && channel->sample && (uint32_t)asked < channel->sample->end)
        snd_voice_start(snd->mixer, channel->voice, channel->sample, asked);
}

void snd_baked_play_tick(Snd *snd, SndPlayer *player) {
    SndReader *reader = player->course.readers + 1;
    for (SndChannel *channel = player->channels, *end = player->channels_end; channel != end;
         channel++, reader++)
        if (!--reader->wait)
            play_voice(snd, player, channel, reader);
}

// The way through the song.

static const SndSegment *segment_at(const SndBakedSong *song, unsigned index) {
    return (const SndSegment *)snd_follow(&song->segments) + (index < song->segment_count ? index : 0);
}

static void enter_segment(SndPlayer *player, const SndSegment *segment) {
    const SndBakedSong *song = song_of(player);
    SndCourse *course = &player->course;
    const uint8_t *offset = snd_follow(&song->lists);
    if (segment->tracks < song->list_count)
        offset += segment->tracks * (1 + song->voices) * SND_BAKED_OFFSET_SIZE;
    for (SndReader *reader = course->readers; reader <= course->readers + song->voices; reader++) {
        reader->at = read_24(offset);
        reader->wait = 1;
        reader->depth = reader->left = 0;
        offset += SND_BAKED_OFFSET_SIZE;
    }
    course->segment = segment;
    course->ticks_left = segment->ticks;
    course->next_row = 0;
}

// Returns whether a row begins.
static bool conduct(SndPlayer *player) {
    SndCourse *course = &player->course;
    SndReader *reader = course->readers;
    reader->wait = FOR_EVER;
    for (unsigned count = 0; count < MOST_COMMANDS; count++) {
        const uint8_t *command = next_command(course, reader);
        if (*command < SND_DO_WAIT) {
            reader->wait = *command + 1;
            player->next = (SndRow){course->segment->order, course->next_row++, false, false};
            return true;
        }
        if (*command < SND_DO_NUDGE)
            reader->wait = *command - SND_DO_WAIT + 1;
        if (*command == SND_DO_PITCH)
            player->next_tempo = read_16(command + 1) < LOWEST_TEMPO ? LOWEST_TEMPO : read_16(command + 1);
        else if (*command == SND_DO_INSTRUMENT)
            course->next_row = command[1];
        else
            break;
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
    if (!--course->readers[0].wait && conduct(player)) {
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

// Follows a voice's commands for so many ticks without playing them.
static void skip_ticks(SndPlayer *player, SndChannel *channel, SndReader *reader, unsigned ticks) {
    while (ticks >= reader->wait) {
        ticks -= reader->wait;
        read_tick(player, channel, reader);
    }
    reader->wait -= ticks;
}

void snd_baked_seek(SndPlayer *player, SndRow row) {
    const SndBakedSong *song = song_of(player);
    const SndSegment *segment = find_segment(song, row);
    SndCourse *course = &player->course;
    course->commands = snd_follow(&song->commands);
    course->size = song->size;
    enter_segment(player, segment);
    player->next_tempo = LOWEST_TEMPO;
    bool within =
        segment->order == row.order && segment->lowest_row <= row.row && row.row <= segment->highest_row;
    unsigned ticks = 0;
    while (!(conduct(player) && (!within || player->next.row == row.row)) &&
           ticks + course->readers[0].wait < segment->ticks)
        ticks += course->readers[0].wait;
    course->ticks_left -= ticks;
    for (unsigned i = 0; i < song->voices; i++)
        skip_ticks(player, &player->channels[i], &course->readers[1 + i], ticks);
}
