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
    IT_SAMPLE_RATE = 0x3C,
    IT_SUSTAIN_LOOP = 0x40,
    S3M_TAG = 0x2C,
    S3M_ORDERS = 0x60,
    S3M_SAMPLE_RATE = 0x20,
    XM_FLAGS = 0x4A,
};

enum {
    IT_HAS_INSTRUMENTS = 4, // among its flags
};

static uint32_t number_at(Bytes file, size_t offset, size_t size) {
    uint32_t number = 0;
    if (offset <= file.size && size <= file.size - offset)
        memcpy(&number, file.data + offset, size);
    return number;
}

// OpenMPT before 1.30 played IT files with Scream Tracker's periods, unless they had linear slides.
static bool is_old_openmpt(Bytes file) {
    enum { LINEAR_SLIDES = 8, FIRST_OPENMPT = 0x5000, OPENMPT_1_30 = 0x5130 };
    uint32_t version = number_at(file, IT_TRACKER, 2);
    return version >= FIRST_OPENMPT && version < OPENMPT_1_30 &&
           !(number_at(file, IT_FLAGS, 2) & LINEAR_SLIDES);
}

static TrackerVibrato adapt_fast_instrument(struct xmp_instrument *instrument) {
    enum { DEPTH_UNIT = 4, IGNORED_FINETUNE = 7 };
    TrackerVibrato vibrato = {0};
    for (int i = 0; i < instrument->nsm; i++) {
        struct xmp_subinstrument *sample = &instrument->sub[i];
        vibrato = (TrackerVibrato){sample->vwf, sample->vsw, sample->vde / DEPTH_UNIT, sample->vra};
        sample->vde = 0;
        sample->fin &= ~IGNORED_FINETUNE;
    }
    return vibrato;
}

// They mean nothing in an IT file that has no instruments, and libxmp 4.5 can crash on them there.
static void remove_note_actions(struct xmp_module *module) {
    enum { INSTRUMENT_CONTROL = 0x83 }; // S7x, as libxmp numbers it
    for (int i = 0; i < module->trk; i++) {
        struct xmp_track *track = module->xxt[i];
        for (int row = 0; track && row < track->rows; row++) {
            struct xmp_event *event = track->event + row;
            if (event->fxt == INSTRUMENT_CONTROL)
                event->fxt = event->fxp = 0;
        }
    }
}

Tracker tracker_identify(Bytes file, struct xmp_module *module) {
    Tracker tracker = {.file = file,
                       .impulse = bytes_hold(file, 0, "IMPM"),
                       .fast = bytes_hold(file, 0, "Exte") && !strstr(module->type, "ModPlug")};
    tracker.scream = !tracker.impulse && bytes_hold(file, S3M_TAG, "SCRM");
    tracker.whole_periods = tracker.scream || (tracker.impulse && is_old_openmpt(file));
    for (int i = 0; tracker.fast && i < module->ins && i <= UINT8_MAX; i++)
        tracker.vibratos[i] = adapt_fast_instrument(&module->xxi[i]);
    if (tracker.impulse && !(number_at(file, IT_FLAGS, 2) & IT_HAS_INSTRUMENTS))
        remove_note_actions(module);
    return tracker;
}

static size_t sample_header(const Tracker *tracker, size_t sample) {
    Bytes file = tracker->file;
    size_t orders = number_at(file, ORDER_COUNT, 2);
    if (tracker->scream)
        return (size_t)16 * number_at(file, S3M_ORDERS + orders + 2 * sample, 2);
    return number_at(file, IT_ORDERS + orders + 4 * (number_at(file, IT_INSTRUMENT_COUNT, 2) + sample), 4);
}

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

// libxmp cuts a sample's rate to whole 128ths of a semitone, which is enough to change how two notes beat.
static double lost_tuning(const Tracker *tracker, unsigned sample) {
    const double steps_per_octave = 12 * 128;
    if (!tracker->impulse && !tracker->scream)
        return 1;
    size_t field = sample_header(tracker, sample) + (tracker->scream ? S3M_SAMPLE_RATE : IT_SAMPLE_RATE);
    double rate = number_at(tracker->file, field, 4),
           steps = rate > 0 ? steps_per_octave * log2(rate / MIDDLE_C_HERTZ) : 0;
    return exp2((steps - trunc(steps)) / steps_per_octave);
}

// What the vibrato adds to the period, which has 64 steps to a semitone or is 1,712 at middle C.
static double vibrato_swing(TrackerVibrato vibrato, unsigned age) {
    enum { SINE, SQUARE, FALLING };
    double phase = age * vibrato.rate % 256 / 256.0, ramp = 2 * phase - 2 * (phase >= 0.5);
    double depth = vibrato.depth * (age < vibrato.sweep ? (double)age / vibrato.sweep : 1);
    if (vibrato.shape == SINE)
        return floor(-depth * sin(2 * M_PI * phase));
    return floor(depth * (vibrato.shape == SQUARE    ? (phase < 0.5 ? -1 : 1)
                          : vibrato.shape == FALLING ? ramp
                                                     : -ramp));
}

// Scream Tracker takes a note's period from a table, and rounds it down to a whole number.
double tracker_hertz(const Tracker *tracker, const struct xmp_channel_info *channel, unsigned age) {
    static const double periods[12] = {1712, 1616, 1524, 1440, 1356, 1280, 1208, 1140, 1076, 1016, 960, 907};
    const double clock = MIDDLE_C_HERTZ * periods[0], rounding = 1.00001;
    double hertz = tracker_libxmp_hertz(channel) * lost_tuning(tracker, channel->sample);
    if (tracker->fast) {
        double swing = vibrato_swing(tracker->vibratos[channel->instrument], age);
        bool linear = number_at(tracker->file, XM_FLAGS, 1) & 1;
        return linear ? hertz * exp2(-swing / (12 * 64)) : clock / fmax(clock / hertz + swing, 1);
    }
    if (!tracker->whole_periods)
        return hertz;
    unsigned key = channel->note % 12;
    double period = clock / hertz * periods[key] / periods[0] * exp2(key / 12.0);
    return clock / fmax(floor(period * rounding), 1);
}

// FastTracker keeps the power level as it pans, where the others keep the sum of the sides.
double tracker_pan(const Tracker *tracker, uint8_t *pan) {
    if (!tracker->fast)
        return 1;
    double right = sqrt(*pan / 256.0), left = sqrt(1 - *pan / 256.0);
    *pan = (uint8_t)fmin(round(256 * right / (left + right)), UINT8_MAX);
    return (left + right) / sqrt(2);
}
