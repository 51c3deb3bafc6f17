// libxmp says, after each tick, which sample each channel is playing, and where, how loud and how high. It
// does not say when a note starts, so that is told from the position: it is not where the last tick would
// have left it.
#include "engine/pack/take.h"

#include "base/memory.h"
#include "base/system/signals.h"
#include "engine/pack/tracker.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LISTENING_HERTZ = 16000,
    LOUDEST = 200, // percent: libxmp reports volumes up to 64, and this gives them another bit
    FULL_SEPARATION = 100,
    MAX_TICKS = 1 << 20,
    MAX_MOMENTS = 1 << 24,
    MAX_SAMPLES = 256, // libxmp reports a sample's number in a byte
    FEWEST_VOICES = 16,
    OFFSET_UNIT = 256,
    NO_NOTE = -1,
    MOST_VISITS = 16 * 16, // to a row, by pattern loops within one another
};

static const double TEMPO_TIMES_MICROSECONDS = 2.5e6;

// One of libxmp's channels: the module's own, and then those on which new-note actions leave notes sounding.
typedef struct Slot {
    int note;          // or NO_NOTE
    uint32_t silences; // ticks since the note was last heard
    double expected;   // the position of the next tick, if its loop is ignored
    double slack;      // how far out that may be
    bool struck;       // the row's note has been started
    TrackerChannel state;
} Slot;

typedef struct Listener {
    Take *take;
    xmp_context player;
    struct xmp_module *module;
    Tracker tracker;
    // Take.samples has each of the module's samples, and then each again with its sustain loop.
    TrackerLoop loops[2 * MAX_SAMPLES];
    struct xmp_frame_info tick;
    Slot slots[XMP_MAX_CHANNELS];
    Slot displaced[XMP_MAX_CHANNELS]; // by new notes on this tick
    int displaced_count;
    size_t moment_count;
    unsigned pass;
    int loop_count;
    uint16_t visits[UINT8_MAX][SND_BAKED_ROWS]; // in this pass
    const uint16_t *loop_start;                 // among those
} Listener;

// Samples.

static float frame_of(const struct xmp_sample *sample, size_t index) {
    enum { STEREO = 1 << 7 }; // from libxmp 4.6.1 on; earlier ones load only the left side
    size_t sides = sample->flg & STEREO ? 2 : 1;
    float sum = 0;
    for (size_t i = index * sides; sample->data && i < (index + 1) * sides; i++)
        sum += sample->flg & XMP_SAMPLE_16BIT ? (float)((const int16_t *)sample->data)[i] / 32768
                                              : (float)(int8_t)sample->data[i] / 128;
    return sum / (float)sides;
}

// A ping-pong loop becomes a forward one of twice the length. Impulse Tracker plays its last frame only once.
static Recording read_sample(const struct xmp_sample *sample, TrackerLoop *loop, bool impulse) {
    uint32_t length = sample->data && !(sample->flg & XMP_SAMPLE_SYNTH) ? MAX(sample->len, 0) : 0;
    if (loop->start >= loop->end || loop->end > length)
        *loop = (TrackerLoop){0};
    length = loop->end ? loop->end : length;
    uint32_t back = loop->ping_pong ? loop->end - loop->start - impulse : 0;
    Recording recording = {memory_allocate((size_t)length + back + 1, sizeof(float)), length + back,
                           loop->end - loop->start + back, 0};
    for (uint32_t i = 0; i < length + back; i++)
        recording.frames[i] = frame_of(sample, i < length ? i : 2 * length - 1 - impulse - i);
    return recording;
}

static void read_samples(Listener *listener) {
    Take *take = listener->take;
    size_t count = listener->module->smp;
    take->sample_count = 2 * count;
    take->samples = memory_allocate(take->sample_count + 1, sizeof *take->samples);
    for (size_t i = 0; i < count; i++) {
        const struct xmp_sample *sample = &listener->module->xxs[i];
        if (sample->flg & XMP_SAMPLE_LOOP)
            listener->loops[i] = (TrackerLoop){sample->lps, sample->lpe, sample->flg & XMP_SAMPLE_LOOP_BIDIR};
        take->samples[i] = read_sample(sample, &listener->loops[i], listener->tracker.impulse);
        listener->loops[count + i] = tracker_sustain_loop(&listener->tracker, listener->module, i);
        if (listener->loops[count + i].end)
            take->samples[count + i] =
                read_sample(sample, &listener->loops[count + i], listener->tracker.impulse);
    }
}

// Patterns.

// A bit for an E8x in either column.
static unsigned signal_of(const struct xmp_event *event) {
    struct xmp_event second = {.fxt = event->f2t, .fxp = event->f2p};
    event = tracker_has_extended(event, TRACKER_COARSE_PAN) ? event : &second;
    return tracker_has_extended(event, TRACKER_COARSE_PAN) << event->fxp % 16;
}

static void read_order(const struct xmp_module *module, unsigned order, Take *take) {
    const struct xmp_pattern *pattern =
        module->xxo[order] < module->pat ? module->xxp[module->xxo[order]] : NULL;
    take->rows[order] = pattern ? MIN(pattern->rows, SND_BAKED_ROWS) : 0;
    for (int channel = 0; pattern && channel < module->chn; channel++) {
        const struct xmp_track *track = module->xxt[*(pattern->index + channel)];
        for (int row = 0; row < take->rows[order] && row < track->rows; row++)
            take->signals[order * SND_BAKED_ROWS + row] |= signal_of(track->event + row);
    }
}

// Notes.

static TakeNote *note_of(const Listener *listener, const Slot *slot) {
    return slot->note == NO_NOTE ? NULL : &listener->take->notes[slot->note];
}

static bool plays_sample(const Listener *listener, const Slot *slot, unsigned sample) {
    return slot->note != NO_NOTE && note_of(listener, slot)->sample % listener->module->smp == sample;
}

// How much further a position is from the expected one than it could be by chance.
static double surprise(const Listener *listener, const Slot *slot, double position) {
    const TrackerLoop *loop = &listener->loops[note_of(listener, slot)->sample];
    double distance = fabs(position - slot->expected), length = loop->end - loop->start;
    if (loop->end && position >= loop->start) {
        if (loop->ping_pong) // libxmp does not say which way it is going
            return 0;
        if (slot->expected + slot->slack >= loop->end)
            distance = fabs(remainder(distance, length));
    }
    return fmax(0, distance - slot->slack);
}

static bool strikes_note(const struct xmp_event *event) {
    bool glides = event->fxt == TRACKER_PORTAMENTO || event->fxt == TRACKER_PORTAMENTO_AND_VOLUME ||
                  event->f2t == TRACKER_PORTAMENTO;
    return event->note && event->note < XMP_KEY_OFF && !glides;
}

static bool starts_note(const Listener *listener, const Slot *slot, const struct xmp_channel_info *channel) {
    if (!plays_sample(listener, slot, channel->sample))
        return true;
    bool due = !slot->struck && strikes_note(&channel->event),
         moved = surprise(listener, slot, channel->position) > 0;
    return channel->position ? due && moved && channel->position % OFFSET_UNIT == 0 : due || moved;
}

static void begin_note(Listener *listener, Slot *slot, unsigned channel, unsigned sample, uint32_t offset) {
    Take *take = listener->take;
    slot->note = (int)take->note_count;
    *ARRAY_APPEND(take->notes, take->note_count) =
        (TakeNote){.start = take->tick_count - 1, .offset = offset, .sample = sample, .channel = channel};
    slot->silences = 0;
}

static void add_moment(Listener *listener, TakeNote *note, TakeMoment moment) {
    *ARRAY_APPEND(note->moments, note->length) = moment;
    listener->moment_count++;
}

// A note that has left its sustain loop goes on as another, in the sample without that loop.
static void follow_release(Listener *listener, Slot *slot, const struct xmp_channel_info *channel) {
    const TakeNote *note = note_of(listener, slot);
    if (note->sample != channel->sample &&
        channel->position > listener->loops[note->sample].end + slot->slack)
        begin_note(listener, slot, note->channel, channel->sample, channel->position);
}

static void follow_note(Listener *listener, Slot *slot, const struct xmp_channel_info *channel,
                        bool started) {
    follow_release(listener, slot, channel);
    TakeNote *note = note_of(listener, slot);
    TrackerSound sound =
        tracker_follow(&listener->tracker, &slot->state, channel, listener->tick.frame, started);
    TakeMoment moment = {(float)sound.hertz, (uint8_t)lround(fmin(sound.volume, TAKE_FULL_LEVEL)), sound.pan};
    double step = tracker_libxmp_hertz(channel) / LISTENING_HERTZ,
           distance = step * listener->tick.buffer_size / sizeof(int16_t[2]);
    slot->expected = channel->position + distance;
    slot->slack = 2 + 2 * step;
    if (!moment.level || listener->module->xxc[note->channel].flg & XMP_CHANNEL_MUTE) {
        // Silence is kept only if sound follows it, but then the note must have run on at the right pitch.
        slot->silences++;
        return;
    }
    for (; slot->silences; slot->silences--)
        add_moment(listener, note,
                   note->length ? (TakeMoment){note->moments[note->length - 1].hertz, 0, moment.pan}
                                : moment);
    add_moment(listener, note, moment);
}

static void hear_channel(Listener *listener, unsigned number) {
    const struct xmp_channel_info *channel = &listener->tick.channel_info[number];
    Slot *slot = &listener->slots[number];
    slot->struck &= listener->tick.frame != 0;
    if (channel->sample >= listener->module->smp || !channel->period) {
        slot->note = NO_NOTE;
        return;
    }
    bool starts = starts_note(listener, slot, channel);
    if (starts) {
        Take *take = listener->take;
        unsigned held = listener->module->smp + channel->sample;
        bool unheard = slot->note != NO_NOTE && !note_of(listener, slot)->length;
        if (slot->note != NO_NOTE && !unheard)
            listener->displaced[listener->displaced_count++] = *slot;
        // A channel that has been cut reports the same thing on every tick, which must not fill the take.
        if (unheard && (size_t)slot->note + 1 == take->note_count)
            take->note_count--;
        begin_note(listener, slot, number,
                   channel->position < listener->loops[held].end ? held : channel->sample, channel->position);
        slot->struck = true;
    }
    follow_note(listener, slot, channel, starts);
}

// It has the note that it had, or else one that a new note has just displaced.
static void hear_background(Listener *listener, unsigned number) {
    const struct xmp_channel_info *channel = &listener->tick.channel_info[number];
    Slot *slot = &listener->slots[number],
         *best = plays_sample(listener, slot, channel->sample) ? slot : NULL;
    double least = best && !slot->silences ? surprise(listener, slot, channel->position) : INFINITY;
    for (Slot *other = listener->displaced;
         channel->volume && other < listener->displaced + listener->displaced_count; other++) {
        if (plays_sample(listener, other, channel->sample) &&
            surprise(listener, other, channel->position) < least) {
            least = surprise(listener, other, channel->position);
            best = other;
        }
    }
    if (best && best != slot) {
        *slot = *best;
        best->note = NO_NOTE;
    }
    if (best)
        follow_note(listener, slot, channel, false);
    else
        slot->note = NO_NOTE;
}

// Playing.

// libxmp reports as many channels as the module says that it has, and looks up their patterns if it has any.
// So it is asked a second time, as if the channels in the background were the module's.
static int read_tick(Listener *listener) {
    struct xmp_module *module = listener->module;
    xmp_get_frame_info(listener->player, &listener->tick);
    listener->tick.row = MAX(0, MIN(listener->tick.row, UINT8_MAX));
    int channels = module->chn, patterns = module->pat,
        slots = MIN(listener->tick.virt_channels, XMP_MAX_CHANNELS);
    if (slots <= channels)
        return channels;
    struct xmp_frame_info all;
    module->chn = slots;
    module->pat = 0;
    xmp_get_frame_info(listener->player, &all);
    module->chn = channels;
    module->pat = patterns;
    memcpy(listener->tick.channel_info + channels, all.channel_info + channels,
           (slots - channels) * sizeof *all.channel_info);
    return slots;
}

static void add_tick(Take *take, const struct xmp_frame_info *info, unsigned pass, bool first) {
    TakeTick *tick = ARRAY_APPEND(take->ticks, take->tick_count);
    *tick = (TakeTick){
        .tempo = (uint16_t)fmin(round(TEMPO_TIMES_MICROSECONDS / MAX(info->frame_time, 1)), UINT16_MAX),
        .order = info->pos,
        .row = info->row,
        .pass = pass};
    tick->begins_pass = first || tick[-1].pass != pass;
    tick->begins_row = tick->begins_pass || tick[-1].order != tick->order || tick[-1].row != tick->row;
}

// libxmp counts a tune's loops only while it keeps to its own orders, so going back to an earlier one counts
// too.
static void count_passes(Listener *listener, const TakeTick *before) {
    const struct xmp_frame_info *now = &listener->tick;
    if (now->frame)
        return;
    uint16_t *visits = &listener->visits[now->pos][now->row];
    bool wraps = now->loop_count != listener->loop_count || (*visits && before->order != now->pos) ||
                 *visits > MOST_VISITS;
    listener->loop_count = now->loop_count;
    if (wraps && (!listener->pass || visits == listener->loop_start)) {
        listener->pass++;
        listener->loop_start = visits;
        memset(listener->visits, 0, sizeof listener->visits);
    }
    ++*visits;
}

static bool is_too_long(const Listener *listener) {
    return listener->take->tick_count >= MAX_TICKS ||
           listener->moment_count + listener->take->note_count >= MAX_MOMENTS;
}

static void play_tune(Listener *listener, int first_order) {
    xmp_context player = listener->player;
    if (listener->tracker.fast) // libxmp would take its quirks only for files that FastTracker itself saved
        xmp_set_player(player, XMP_PLAYER_MODE, XMP_MODE_FT2);
    xmp_set_player(player, XMP_PLAYER_MIX, FULL_SEPARATION);
    xmp_set_player(player, XMP_PLAYER_INTERP, XMP_INTERP_NEAREST);
    xmp_set_player(player, XMP_PLAYER_VOLUME, LOUDEST);
    xmp_set_player(player, XMP_PLAYER_SMIX_VOLUME, LOUDEST);
    srand(
        1); // NOLINT: libxmp draws its random waveforms from rand(), and a bank must always come out the same
    if (first_order)
        xmp_set_position(player, first_order);
    for (int i = 0; i < XMP_MAX_CHANNELS; i++)
        listener->slots[i] = (Slot){.note = NO_NOTE};
    listener->pass = listener->loop_count = 0;
    memset(listener->visits, 0, sizeof listener->visits);
    for (bool first = true; !is_too_long(listener) && xmp_play_frame(player) == 0; first = false) {
        int slots = read_tick(listener);
        Take *take = listener->take;
        if (listener->tick.pos >= (int)take->order_count)
            break;
        count_passes(listener, first ? &(TakeTick){0} : &take->ticks[take->tick_count - 1]);
        if (listener->pass > 1)
            break;
        add_tick(take, &listener->tick, listener->pass, first);
        listener->displaced_count = 0;
        for (int i = 0; i < slots; i++)
            (i < listener->module->chn ? hear_channel : hear_background)(listener, i);
    }
}

static void drop_unheard_notes(Take *take) {
    size_t kept = 0;
    for (TakeNote *note = take->notes; note < take->notes + take->note_count; note++) {
        if (note->length && take->samples[note->sample].length)
            take->notes[kept++] = *note;
        else
            free(note->moments);
    }
    take->note_count = kept;
}

static bool listen_to(Listener *listener, const char *path, Error *error) {
    struct xmp_module_info info;
    xmp_get_module_info(listener->player, &info);
    struct xmp_module *module = listener->module = info.mod;
    Take *take = listener->take;
    if (module->smp > MAX_SAMPLES || module->len > UINT8_MAX)
        return error_set(error, "%s: has %d samples and %d orders, and the limits are %d and %d", path,
                         module->smp, module->len, MAX_SAMPLES, UINT8_MAX);
    read_samples(listener);
    take->order_count = module->len;
    take->signals = memory_allocate((size_t)module->len * SND_BAKED_ROWS + 1, sizeof *take->signals);
    for (unsigned order = 0; order < take->order_count; order++)
        read_order(module, order, take);
    if (listener->tracker.impulse && module->chn + FEWEST_VOICES <= XMP_MAX_CHANNELS)
        xmp_set_player(listener->player, XMP_PLAYER_VOICES, XMP_MAX_CHANNELS - module->chn);
    for (int i = 0; i < info.num_sequences && xmp_start_player(listener->player, LISTENING_HERTZ, 0) == 0;
         i++) {
        play_tune(listener, info.seq_data[i].entry_point);
        xmp_end_player(listener->player);
    }
    if (is_too_long(listener))
        return error_set(error, "%s: plays for hours before it repeats, which is too long to pack", path);
    drop_unheard_notes(take);
    return take->tick_count || error_set(error, "%s: has no pattern to play", path);
}

static bool record(const char *path, Bytes module, Take *take, Error *error) {
    *take = (Take){0};
    Listener *listener = memory_allocate(1, sizeof *listener);
    listener->take = take;
    listener->player = memory_check(xmp_create_context());
    bool done = tracker_load(&listener->tracker, module, listener->player);
    if (done) {
        done = listen_to(listener, path, error);
        xmp_release_module(listener->player);
    } else {
        error_format(error, "%s: is truncated or damaged: libxmp cannot load it", path);
    }
    xmp_free_context(listener->player);
    free(listener);
    return done;
}

static void try_recording(void *module) {
    Take take;
    record("", *(Bytes *)module, &take, &(Error){""});
    take_free(&take);
}

// libxmp 4.5 trusts much of what a module says. A crash must not take the editor's unsaved work with it.
bool take_record(const char *path, Bytes module, Take *take, Error *error) {
    *take = (Take){0};
    if (signals_would_crash(try_recording, &module))
        return error_set(error, "%s: is damaged: libxmp crashes on it", path);
    return record(path, module, take, error);
}

void take_free(Take *take) {
    for (size_t i = 0; i < take->note_count; i++)
        free(take->notes[i].moments);
    for (size_t i = 0; i < take->sample_count; i++)
        free(take->samples[i].frames);
    free(take->notes);
    free(take->samples);
    free(take->ticks);
    free(take->signals);
    *take = (Take){0};
}
