#include "engine/pack/tracker.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

enum {
    MIDDLE_C_HERTZ = 8363,
    // Offsets in IT and S3M files, and in their samples' headers.
    ORDER_COUNT = 0x20,
    IT_INSTRUMENT_COUNT = 0x22,
    IT_TRACKER = 0x28,
    IT_FLAGS = 0x2C,
    IT_ORDERS = 0xC0,
    IT_SAMPLE_FORMAT = 0x2E,
    IT_SAMPLE_RATE = 0x3C,
    IT_SUSTAIN_LOOP = 0x40,
    IT_SAMPLE_DATA = 0x48,
    S3M_TAG = 0x2C,
    S3M_ORDERS = 0x60,
    S3M_SAMPLE_RATE = 0x20,
    XM_TRACKER = 0x26,
    XM_TRACKER_SIZE = 20,
    XM_FLAGS = 0x4A,
};

// Among those flags.
enum { IT_HAS_INSTRUMENTS = 4, IT_LINEAR_SLIDES = 8, XM_LINEAR_SLIDES = 1 };

static const double RATE_TIMES_PERIOD = MIDDLE_C_HERTZ * 1712.0;

static uint32_t number_at(Bytes file, size_t offset, size_t size) {
    uint32_t number = 0;
    if (offset <= file.size && size <= file.size - offset)
        memcpy(&number, file.data + offset, size);
    return number;
}

static size_t sample_header(const Tracker *tracker, size_t sample) {
    Bytes file = tracker->file;
    size_t orders = number_at(file, ORDER_COUNT, 2);
    if (tracker->scream)
        return (size_t)16 * number_at(file, S3M_ORDERS + orders + 2 * sample, 2);
    return number_at(file, IT_ORDERS + orders + 4 * (number_at(file, IT_INSTRUMENT_COUNT, 2) + sample), 4);
}

// Which tracker saved it.

// Where the file's last such text ends; 0 if it has none.
static size_t end_of_last(Bytes file, const char *text) {
    for (size_t offset = file.size; offset--;)
        if (file.data[offset] == (uint8_t)*text && bytes_hold(file, offset, text))
            return offset + strlen(text);
    return 0;
}

static void identify_xm(Tracker *tracker) {
    enum { FIELD_SIZE = 2, FAST_MIXING = 5 };
    Bytes file = tracker->file;
    bool openmpt = bytes_hold(file, XM_TRACKER, "OpenMPT ");
    // ModPlug gives FastTracker's name, but adds blocks of its own.
    tracker->modplug = bytes_hold(file, XM_TRACKER, "FastTracker v 2.00") ||
                       (!openmpt && (end_of_last(file, "STPM") || end_of_last(file, "XTPM")));
    tracker->fast = !tracker->modplug && !bytes_hold(file, XM_TRACKER, "MadTracker") &&
                    !bytes_hold(file, XM_TRACKER, "Skale") && !bytes_hold(file, XM_TRACKER, "Sk@le");
    size_t mixing = openmpt ? end_of_last(file, ".MMP") : 0;
    if (mixing)
        tracker->level_pan = number_at(file, mixing + FIELD_SIZE, 1) == FAST_MIXING;
    else // MilkyTracker took up FastTracker's panning when it began to give its version
        tracker->level_pan = tracker->fast && !bytes_hold(file, XM_TRACKER, "MilkyTracker  ");
    tracker->linear = number_at(file, XM_FLAGS, 1) & XM_LINEAR_SLIDES;
    tracker->whole_periods = !tracker->linear;
}

// ModPlug played IT files with Scream Tracker's periods. So did OpenMPT before 1.24 with linear slides, and
// before 1.30 without.
static void identify_it(Tracker *tracker) {
    enum { FIRST_OPENMPT = 0x5000, OPENMPT_1_24 = 0x5124, OPENMPT_1_30 = 0x5130 };
    enum {
        MODPLUG_1_09 = 0x02020214,
        MODPLUG_1_16 = 0x02000217
    }; // with the oldest version that reads the file
    uint32_t versions = number_at(tracker->file, IT_TRACKER, 4), version = versions & 0xFFFF;
    tracker->linear = number_at(tracker->file, IT_FLAGS, 2) & IT_LINEAR_SLIDES;
    tracker->whole_periods =
        versions == MODPLUG_1_09 || versions == MODPLUG_1_16 ||
        (version >= FIRST_OPENMPT && version < (tracker->linear ? OPENMPT_1_24 : OPENMPT_1_30));
}

// Adjusting the module.

static TrackerInstrument adapt_xm_instrument(const Tracker *tracker, struct xmp_instrument *instrument) {
    enum { DEPTH_UNIT = 4, IGNORED_FINETUNE = 7, WHOLE_FADE = 1 << 16 };
    TrackerInstrument taken = {0};
    for (int i = 0; i < instrument->nsm; i++) {
        struct xmp_subinstrument *sample = &instrument->sub[i];
        taken = (TrackerInstrument){sample->vwf, sample->vsw, sample->vde / DEPTH_UNIT, sample->vra, 0};
        sample->vde = 0;
        if (!tracker->modplug)
            sample->fin &= ~IGNORED_FINETUNE;
    }
    // Without an envelope, a note ends as soon as its key is let go.
    if (instrument->aei.flg & XMP_ENVELOPE_ON) {
        taken.fade = (double)instrument->rls / WHOLE_FADE;
        instrument->rls = 0;
    }
    return taken;
}

static void adapt_event(const Tracker *tracker, struct xmp_event *event) {
    // They mean nothing in an IT file that has no instruments, and libxmp 4.5 can crash on them there.
    if (tracker->impulse && event->fxt == TRACKER_INSTRUMENT_CONTROL &&
        !(number_at(tracker->file, IT_FLAGS, 2) & IT_HAS_INSTRUMENTS))
        event->fxt = event->fxp = 0;
    // With libxmp, E8F stops short of the right. It may be a signal to the game too, so it moves to the
    // column that is played first.
    if (tracker->extended && tracker_has_extended(event, TRACKER_COARSE_PAN) && !event->f2t) {
        event->f2t = event->fxt;
        event->f2p = event->fxp;
        event->fxt = TRACKER_PAN;
        event->fxp = event->fxp % 16 * 17;
    }
}

// ModPlug can store an IT sample as a table of 16 steps and a digit for each frame, which libxmp 4.5 takes
// for the frames themselves.
static void expand_modplug_sample(const Tracker *tracker, size_t header, struct xmp_sample *sample) {
    enum { ADPCM = 0xFF, STEPS = 16 };
    Bytes file = tracker->file;
    if (number_at(file, header + IT_SAMPLE_FORMAT, 1) != ADPCM || sample->flg & XMP_SAMPLE_16BIT ||
        !sample->data)
        return;
    size_t table = number_at(file, header + IT_SAMPLE_DATA, 4);
    uint8_t level = 0;
    for (int i = 0; i < sample->len; i++) {
        level += number_at(file, table + (number_at(file, table + STEPS + i / 2, 1) >> i % 2 * 4) % STEPS, 1);
        sample->data[i] = level;
    }
}

static void adapt_module(Tracker *tracker, struct xmp_module *module) {
    for (int i = 0; tracker->extended && i < module->ins && i <= UINT8_MAX; i++)
        tracker->instruments[i] = adapt_xm_instrument(tracker, &module->xxi[i]);
    for (int i = 0; tracker->impulse && i < module->smp; i++)
        expand_modplug_sample(tracker, sample_header(tracker, i), &module->xxs[i]);
    for (int i = 0; i < module->trk; i++)
        for (int row = 0; module->xxt[i] && row < module->xxt[i]->rows; row++)
            adapt_event(tracker, module->xxt[i]->event + row);
}

bool tracker_load(Tracker *tracker, Bytes file, xmp_context player) {
    *tracker = (Tracker){.file = file,
                         .impulse = bytes_hold(file, 0, "IMPM"),
                         .extended = bytes_hold(file, 0, "Extended Module:")};
    tracker->scream = !tracker->impulse && !tracker->extended && bytes_hold(file, S3M_TAG, "SCRM");
    tracker->whole_periods = tracker->scream;
    if (tracker->extended)
        identify_xm(tracker);
    if (tracker->impulse)
        identify_it(tracker);
    Bytes copy = bytes_copy(file.data, file.size);
    if (tracker->modplug && file.size >= XM_FLAGS) // or libxmp would believe the name
        memset(copy.data + XM_TRACKER, '?', XM_TRACKER_SIZE);
    bool loaded = xmp_load_module_from_memory(player, copy.data, (long)copy.size) == 0;
    bytes_free(&copy);
    if (loaded) {
        struct xmp_module_info info;
        xmp_get_module_info(player, &info);
        adapt_module(tracker, info.mod);
    }
    return loaded;
}

// Playing.

TrackerLoop tracker_sustain_loop(const Tracker *tracker, const struct xmp_module *module, unsigned sample) {
    int flags = module->xxs[sample].flg;
    if (!tracker->impulse || !(flags & XMP_SAMPLE_SLOOP))
        return (TrackerLoop){0};
    size_t loop = sample_header(tracker, sample) + IT_SUSTAIN_LOOP;
    return (TrackerLoop){number_at(tracker->file, loop, 4), number_at(tracker->file, loop + 4, 4),
                         flags & XMP_SAMPLE_SLOOP_BIDIR};
}

// Period 428 is middle C, and libxmp reports periods times 4,096.
double tracker_libxmp_hertz(const struct xmp_channel_info *channel) {
    return MIDDLE_C_HERTZ * 428.0 * 4096 / MAX(channel->period, 1);
}

// An IT or S3M sample's rate at middle C, over the usual one.
static double tuning_of(const Tracker *tracker, unsigned sample) {
    if (!tracker->impulse && !tracker->scream)
        return 1;
    size_t field = sample_header(tracker, sample) + (tracker->scream ? S3M_SAMPLE_RATE : IT_SAMPLE_RATE);
    uint32_t rate = number_at(tracker->file, field, 4);
    return rate ? (double)rate / MIDDLE_C_HERTZ : 1;
}

// libxmp cuts that to whole 128ths of a semitone, which is enough to change how two notes beat.
static double lost_tuning(double tuning) {
    const double steps_per_octave = 12 * 128;
    double steps = steps_per_octave * log2(tuning);
    return exp2((steps - trunc(steps)) / steps_per_octave);
}

// What the vibrato adds to the period, which has 64 steps to a semitone or is 1,712 at middle C.
static double vibrato_swing(TrackerInstrument vibrato, unsigned age) {
    enum { SINE, SQUARE, FALLING };
    double phase = age * vibrato.rate % 256 / 256.0, ramp = 2 * phase - 2 * (phase >= 0.5);
    double depth = vibrato.depth * (age < vibrato.sweep ? (double)age / vibrato.sweep : 1);
    if (vibrato.shape == SINE)
        return trunc(-depth * sin(2 * M_PI * phase));
    return trunc(depth * (vibrato.shape == SQUARE    ? (phase < 0.5 ? -1 : 1)
                          : vibrato.shape == FALLING ? ramp
                                                     : -ramp));
}

static double add_to_period(double hertz, double change) {
    return RATE_TIMES_PERIOD / fmax(RATE_TIMES_PERIOD / hertz + change, 1);
}

// The Amiga's, from middle C up.
static const double note_periods[12] = {1712, 1616, 1524, 1440, 1356, 1280, 1208, 1140, 1076, 1016, 960, 907};

static double whole_period_hertz(double period) {
    const double rounding = 1.00001;
    return RATE_TIMES_PERIOD / fmax(floor(period * rounding), 1);
}

// Scream Tracker takes a note's period from that table, and rounds it down to a whole number.
static double scream_hertz(double hertz, unsigned key) {
    return whole_period_hertz(RATE_TIMES_PERIOD / hertz * note_periods[key] / note_periods[0] *
                              exp2(key / 12.0));
}

// How sharp that makes the nearest note. A linear slide or a vibrato keeps to that.
static double scream_sharpness(double hertz) {
    long semitones = lround(12 * log2(hertz / MIDDLE_C_HERTZ));
    double note = MIDDLE_C_HERTZ * exp2((double)semitones / 12);
    return scream_hertz(note, (semitones % 12 + 12) % 12) / note;
}

// FastTracker's table has even numbers, for each eighth of a semitone from middle C.
static double fast_period(int eighths) {
    bool is_note = eighths >= 0 && eighths < 96 && eighths % 8 == 0;
    return is_note ? 2 * floor(note_periods[eighths / 8] / 2)
                   : 2 * round(note_periods[0] / 2 * exp2(-eighths / 96.0));
}

static double fast_hertz(double hertz) {
    double eighths = round(96 * 16 * log2(hertz / MIDDLE_C_HERTZ)) / 16, octave = floor((eighths + 4) / 96);
    double below = floor(eighths - 96 * octave), share = eighths - floor(eighths);
    return whole_period_hertz((fast_period((int)below) * (1 - share) + fast_period((int)below + 1) * share) /
                              exp2(octave));
}

// Impulse Tracker slides a whole number of hertz, which it rounds down each time. A long slide so goes flat.
static double slide_in_hertz(TrackerChannel *state, const struct xmp_event *event, double given,
                             bool started) {
    bool slides = event->fxt == TRACKER_SLIDE_UP || event->fxt == TRACKER_SLIDE_DOWN;
    double change = started ? 0 : RATE_TIMES_PERIOD / given - RATE_TIMES_PERIOD / state->last_given;
    if (started)
        state->hertz = given;
    else if (slides && round(change) != 0 &&
             fabs(change - round(change)) < 0.05) // and there is no vibrato too
        state->hertz = fmax(floor(add_to_period(fmax(floor(state->hertz), 1), round(change))), 1);
    else
        state->hertz *= given / state->last_given;
    state->last_given = given;
    return state->hertz;
}

static double hertz_of(const Tracker *tracker, TrackerChannel *state, const struct xmp_channel_info *channel,
                       bool started) {
    double tuning = tuning_of(tracker, channel->sample),
           hertz = tracker_libxmp_hertz(channel) * lost_tuning(tuning);
    if (tracker->whole_periods && tracker->linear) // the sample's own rate is then applied after the rounding
        hertz *= scream_sharpness(hertz / tuning);
    else if (tracker->whole_periods)
        hertz = tracker->extended ? fast_hertz(hertz) : scream_hertz(hertz, channel->note % 12);
    else if (tracker->impulse && !tracker->linear)
        hertz = slide_in_hertz(state, &channel->event, hertz, started);
    if (!tracker->extended)
        return hertz;
    double swing = vibrato_swing(tracker->instruments[channel->instrument], state->age);
    return tracker->linear ? hertz * exp2(-swing / (12 * 64)) : add_to_period(hertz, swing);
}

// An instrument's number starts its vibrato and its fade afresh, and letting go of the key begins that fade.
static void follow_instrument(const Tracker *tracker, TrackerChannel *state,
                              const struct xmp_channel_info *channel, int tick) {
    const struct xmp_event *event = &channel->event;
    bool lets_go = event->note == XMP_KEY_OFF || event->note == XMP_KEY_FADE;
    bool lets_go_later = event->fxt == TRACKER_KEY_OFF;
    if (tick == (tracker_has_extended(event, TRACKER_DELAY) ? event->fxp % 16 : 0)) {
        // A delayed note starts the instrument again even if it is a key's release.
        if (tick || (event->ins && !lets_go && !(lets_go_later && !event->fxp)))
            *state = (TrackerChannel){0};
        state->fading |= lets_go && !tick;
    }
    state->fading |= lets_go_later && tick == event->fxp;
    state->age++;
    if (state->fading)
        state->faded = fmin(state->faded + tracker->instruments[channel->instrument].fade, 1);
}

TrackerSound tracker_follow(const Tracker *tracker, TrackerChannel *state,
                            const struct xmp_channel_info *channel, int tick, bool started) {
    if (tracker->extended)
        follow_instrument(tracker, state, channel, tick);
    TrackerSound sound = {hertz_of(tracker, state, channel, started), channel->volume * (1 - state->faded),
                          channel->pan};
    if (tracker->level_pan) {
        double right = sqrt(sound.pan / 256.0), left = sqrt(1 - sound.pan / 256.0);
        sound.pan = (uint8_t)fmin(round(256 * right / (left + right)), UINT8_MAX);
        sound.volume *= (left + right) / sqrt(2);
    }
    return sound;
}
