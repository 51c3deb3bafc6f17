#include "frontend/window/host/sound_link.h"

#include "base/memory.h"
#include "base/system/thread.h"
#include "emu/gba.h"
#include "frontend/window/host/converter.h"
#include "frontend/window/host/pacer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// In seconds. The margin is the base plus the lateness to expect, which is slowly forgotten.
static const double BASE_MARGIN = 0.002, FIRST_LATENESS = 0.004, MOST_LATENESS = 0.08;
static const double UNNOTICED_LATENCY = 0.042; // what a small buffer leaves of this goes to the margin
static const double FORGOTTEN_IN = 120, OUTLIER_FORGOTTEN_IN = 30, BELIEVED_AT_ONCE = 0.004;
static const double WARM_UP = 0.4;        // the device's habits show, and gaps are not counted
static const double WINDOW = 0.25;        // the least slack in each steers the rate
static const double ONE_DROPOUT = 0.6;    // breaks this close together count once
static const double MOST_EXCESS = 0.06;   // more slack over the margin than this is skipped
static const double MOST_TRUSTED = 0.004; // a greater error is from a stall, and not the clocks

// The gain, per second, falls as the clocks' difference becomes known, so that jitter is not heard as pitch.
static const double LEAST_GAIN = 0.15, GAIN_HALVED_AFTER = 8;
static const double MOST_SKEW = 0.02, MOST_PULL = 0.005;

enum { PAIR_SIZE = 2 * sizeof(int16_t) };

struct SoundLink {
    unsigned rate;
    int16_t *ring; // a second of sound

    // The pushing thread's own.
    Converter *converter;
    int16_t *block;
    double silence; // the fraction of a pair that silent frames still owe
    double skew;
    double steered_for;
    double window_began;
    double lateness, outlier, last_lateness;

    Lock *lock; // guards the rest
    bool running;
    bool starved;
    double warm_until, counted_until;
    uint64_t written, read;
    uint64_t hold;   // pairs of silence to play before reading on
    double next_due; // of the frame that will follow `written`
    double least_slack;
    // A burst is the seconds of sound that the device asks for in a row: its real buffer.
    double last_pull, burst;
    double longest_burst; // in this window
    double usual_burst;   // the least of those; infinite in the first window
    LinkStatus status;
    uint64_t trace_count;
    LinkCursor trace[SOUND_LINK_TRACE];
};

static double clamp(double value, double limit) {
    return fmax(-limit, fmin(limit, value));
}

SoundLink *sound_link_create(unsigned rate) {
    SoundLink *link = memory_allocate(1, sizeof *link);
    link->rate = link->status.rate = rate;
    link->ring = memory_allocate(rate, PAIR_SIZE);
    link->converter = converter_create(rate);
    link->block = memory_allocate(converter_room(link->converter), PAIR_SIZE);
    link->lateness = FIRST_LATENESS;
    link->usual_burst = INFINITY;
    link->lock = lock_create();
    return link;
}

void sound_link_destroy(SoundLink *link) {
    lock_destroy(link->lock);
    free(link->ring);
    free(link->block);
    converter_destroy(link->converter);
    free(link);
}

static void note_cursor(SoundLink *link, double now, bool flip) {
    link->trace[link->trace_count++ % SOUND_LINK_TRACE] =
        (LinkCursor){now, (double)link->read / link->rate, (double)link->written / link->rate, flip};
}

static void begin_window(SoundLink *link, double now) {
    link->window_began = now;
    link->least_slack = INFINITY;
    link->longest_burst = 0;
}

static void start(SoundLink *link, double now) {
    link->running = true;
    link->read = link->written;
    link->hold = 0;
    link->warm_until = link->counted_until = now + WARM_UP;
    begin_window(link, now);
}

// A gap and the skip that follows it are heard as one.
static void note_dropout(SoundLink *link, double now) {
    link->status.dropouts += now > link->counted_until;
    if (now > link->counted_until || link->starved)
        link->counted_until = fmax(link->counted_until, now + ONE_DROPOUT);
}

static void skip(SoundLink *link, double seconds, double now) {
    uint64_t pairs = (uint64_t)(seconds * link->rate), held = pairs < link->hold ? pairs : link->hold;
    link->hold -= held;
    link->read = link->read + pairs - held < link->written ? link->read + pairs - held : link->written;
    note_dropout(link, now);
}

// A critically damped loop: the integral learns the skew, and the proportional part pulls the slack in.
static void correct_rate(SoundLink *link, double error, double elapsed) {
    double gain = fmax(LEAST_GAIN, 1 / (1 + link->steered_for / GAIN_HALVED_AFTER));
    if (fabs(error) < MOST_TRUSTED || (link->steered_for < GAIN_HALVED_AFTER && !link->status.dropouts))
        link->skew = clamp(link->skew + gain * gain / 4 * clamp(error, MOST_TRUSTED) * elapsed, MOST_SKEW);
    double urgent = error - clamp(error, MOST_TRUSTED / 2);
    link->status.correction = link->skew + clamp(gain * error + urgent / 2, MOST_PULL);
    link->steered_for += elapsed;
}

static void steer(SoundLink *link, double now) {
    double excess = link->least_slack - link->status.margin;
    if (now - link->window_began < WINDOW || link->longest_burst == 0)
        return;
    link->usual_burst = fmin(link->usual_burst, link->longest_burst);
    link->status.latency = link->least_slack + 2 * link->longest_burst;
    if (excess > MOST_EXCESS)
        skip(link, excess, now);
    else if (now > link->warm_until + WINDOW)
        correct_rate(link, -excess, WINDOW);
    begin_window(link, now);
}

// A device that has stopped taking sound fills the ring, and starts afresh.
static void store(SoundLink *link, size_t pairs, double now) {
    if (link->written + pairs - link->read > link->rate)
        start(link, now);
    for (size_t i = 0; i < pairs; i++)
        memcpy(link->ring + 2 * (link->written++ % link->rate), link->block + 2 * i, PAIR_SIZE);
}

static size_t silent_pairs(SoundLink *link) {
    link->silence += PACER_PERIOD * GBA_SAMPLE_RATE;
    size_t pairs = (size_t)link->silence;
    link->silence -= pairs;
    return pairs;
}

// One stall says little about the next, so a great lateness is believed only when it comes again. Frames that
// are catching up say nothing.
static void learn_lateness(SoundLink *link, double lateness) {
    link->lateness *= 1 - PACER_PERIOD / FORGOTTEN_IN;
    link->outlier *= 1 - PACER_PERIOD / OUTLIER_FORGOTTEN_IN;
    if (lateness > link->last_lateness) {
        double believed = fmin(lateness, fmax(link->outlier, link->lateness + BELIEVED_AT_ONCE));
        link->lateness = fmax(link->lateness, fmin(believed, MOST_LATENESS));
        link->outlier = fmax(link->outlier, fmin(lateness, MOST_LATENESS));
    }
    link->last_lateness = lateness;
}

void sound_link_push(SoundLink *link, const int16_t *samples, size_t pairs, double due, double now) {
    pairs = !samples ? silent_pairs(link) : pairs < CONVERTER_BLOCK ? pairs : CONVERTER_BLOCK;
    size_t made = converter_run(link->converter, samples, pairs, link->rate * (1 + link->status.correction),
                                link->block);
    lock_take(link->lock);
    if (!link->running)
        start(link, now);
    else if (now > link->warm_until)
        learn_lateness(link, now - due);
    link->status.margin = fmax(BASE_MARGIN + link->lateness, UNNOTICED_LATENCY - 2 * link->usual_burst);
    store(link, made, now);
    link->next_due = due + PACER_PERIOD;
    steer(link, now);
    note_cursor(link, now, true);
    lock_release(link->lock);
}

void sound_link_rest(SoundLink *link) {
    lock_take(link->lock);
    link->running = false;
    lock_release(link->lock);
}

static double slack_after(const SoundLink *link, size_t pairs, double now) {
    double left = (double)(link->written - link->read + link->hold) - pairs;
    return left / link->rate - (link->next_due - now);
}

// While there is nothing to lose by it, a lack of slack is made up at once, with silence.
static void watch_slack(SoundLink *link, size_t pairs, double now) {
    double lack = link->status.margin - slack_after(link, pairs, now);
    if (lack > 0 && (link->starved || now < link->warm_until))
        link->hold += (uint64_t)(lack * link->rate);
    link->least_slack = fmin(link->least_slack, slack_after(link, pairs, now));
}

static void watch_burst(SoundLink *link, double seconds, double now) {
    link->burst = now - link->last_pull < seconds / 4 ? link->burst + seconds : seconds;
    link->longest_burst = fmax(link->longest_burst, link->burst);
    link->last_pull = now;
}

static void play(SoundLink *link, int16_t *samples, size_t pairs, double now) {
    size_t done = link->hold < pairs ? link->hold : pairs;
    link->hold -= done;
    for (; done < pairs && link->read < link->written; done++)
        memcpy(samples + 2 * done, link->ring + 2 * (link->read++ % link->rate), PAIR_SIZE);
    if (done < pairs)
        note_dropout(link, now);
    link->starved = done < pairs;
}

void sound_link_pull(SoundLink *link, int16_t *samples, size_t pairs, double now) {
    memset(samples, 0, pairs * PAIR_SIZE);
    lock_take(link->lock);
    if (link->running) {
        watch_burst(link, (double)pairs / link->rate, now);
        watch_slack(link, pairs, now);
        play(link, samples, pairs, now);
        note_cursor(link, now, false);
    }
    lock_release(link->lock);
}

LinkStatus sound_link_status(SoundLink *link) {
    lock_take(link->lock);
    LinkStatus status = link->status;
    lock_release(link->lock);
    return status;
}

size_t sound_link_trace(SoundLink *link, LinkCursor cursors[SOUND_LINK_TRACE]) {
    lock_take(link->lock);
    size_t count = link->trace_count < SOUND_LINK_TRACE ? link->trace_count : SOUND_LINK_TRACE;
    for (size_t i = 0; i < count; i++)
        cursors[i] = link->trace[(link->trace_count - count + i) % SOUND_LINK_TRACE];
    lock_release(link->lock);
    return count;
}
