#include "testsuite/engine/comparison.h"

#include "base/memory.h"
#include "engine/pack/pack.h"

#include <complex.h>
#include <libopenmpt/libopenmpt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    HERTZ = 31536,
    MAX_SAMPLES = 900 * HERTZ,
    MAX_ROWS = 1 << 16,
    // libopenmpt rounds each tick down to whole samples, so it runs at a multiple of our rate.
    OVERSAMPLING = 6,
    MOST_OVERSAMPLING = 10,
    PEER_STEP = 4,
    WINDOW = 2048,
    LOWEST_BIN = 3,
    BINS = 400, // to about 6 kHz
    MAX_CENTS = 24,
    CENTS_STEP = 4,
    SHIFTS = 2 * MAX_CENTS / CENTS_STEP + 1,
};

static const double silence = 0.015, least_similarity = 0.9, most_decibels = 2;

typedef struct RowStart {
    int order, row;
    size_t time;
} RowStart;

typedef struct Recording {
    float *sides[2]; // with room for a window after the end; one voice at full volume peaks at 1
    size_t length;
    RowStart *rows;
    size_t row_count;
} Recording;

static Recording recording_create(void) {
    size_t room = MAX_SAMPLES + 2 * WINDOW;
    return (Recording){.sides = {memory_allocate(room, sizeof(float)), memory_allocate(room, sizeof(float))},
                       .rows = memory_allocate(MAX_ROWS, sizeof(RowStart))};
}

static void recording_free(Recording *recording) {
    free(recording->sides[0]);
    free(recording->sides[1]);
    free(recording->rows);
}

// A pattern loop of one row is not told apart from a long row.
static void note_row(Recording *recording, int order, int row, size_t time) {
    size_t count = recording->row_count;
    bool repeated =
        count && recording->rows[count - 1].order == order && recording->rows[count - 1].row == row;
    if (count < MAX_ROWS && !repeated)
        recording->rows[recording->row_count++] = (RowStart){order, row, time};
}

typedef struct Engine {
    Snd snd;
    SndMixer mixer;
    Recording *recording;
    uint8_t memory[16 << 10];
} Engine;

static void on_row(void *context, unsigned player, SndRow row) {
    Engine *engine = context;
    (void)player;
    if (!row.ended)
        note_row(engine->recording, row.order, row.row, snd_now(&engine->snd));
}

static void record_engine(const SndSong *song, Recording *recording) {
    Engine engine = {.recording = recording};
    unsigned volume = snd_song_gain(song);
    snd_reset(&engine.snd, &engine.mixer, SND_RATE_31536);
    snd_song_set_memory(&engine.snd, 0, engine.memory, sizeof engine.memory);
    snd_song_play(&engine.snd, 0, song,
                  &(SndSongOptions){.once = true, .on_row = on_row, .context = &engine});
    while (snd_song_playing(&engine.snd, 0) && recording->length < MAX_SAMPLES) {
        _Alignas(4) int8_t frame[2][SND_RATE_31536];
        snd_render(&engine.snd, frame[0], frame[1]);
        for (unsigned i = 0; i < SND_RATE_31536; i++, recording->length++)
            for (unsigned side = 0; side < 2; side++)
                recording->sides[side][recording->length] = 2.0f * frame[side][i] / volume;
    }
}

// How notes of one pitch add up depends on their phases, and so on the length of a tick. So the multiple is
// the one at which the song's first tempo loses least.
static int oversampling_for(openmpt_module *module) {
    int tempo = openmpt_module_get_current_tempo(module), best = OVERSAMPLING;
    for (int times = OVERSAMPLING; times <= MOST_OVERSAMPLING; times++)
        if (HERTZ * times * 5 / 2 % tempo * best < HERTZ * best * 5 / 2 % tempo * times)
            best = times;
    return best;
}

// Without interpolation or ramps. A MOD has an Amiga's full separation.
static bool record_peer(Bytes file, Recording *recording) {
    openmpt_module *module =
        openmpt_module_create_from_memory2(file.data, file.size, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
    if (!module)
        return false;
    openmpt_module_set_render_param(module, OPENMPT_MODULE_RENDER_INTERPOLATIONFILTER_LENGTH, 1);
    openmpt_module_set_render_param(module, OPENMPT_MODULE_RENDER_VOLUMERAMPING_STRENGTH, 0);
    const char *type = openmpt_module_get_metadata(module, "type");
    bool panned = !strcmp(type, "xm") || !strcmp(type, "s3m") || !strcmp(type, "it");
    openmpt_free_string(type);
    openmpt_module_set_render_param(module, OPENMPT_MODULE_RENDER_STEREOSEPARATION_PERCENT,
                                    panned ? 100 : 200);
    openmpt_module_ctl_set_boolean(module, "render.resampler.emulate_amiga", 0);
    openmpt_module_ctl_set_text(module, "play.at_end", "stop");
    size_t times = panned ? oversampling_for(module) : OVERSAMPLING;
    float block[2][PEER_STEP * MOST_OVERSAMPLING];
    while (recording->length < MAX_SAMPLES &&
           openmpt_module_read_float_stereo(module, HERTZ * (int)times, PEER_STEP * times, block[0],
                                            block[1]) == PEER_STEP * times) {
        note_row(recording, openmpt_module_get_current_order(module), openmpt_module_get_current_row(module),
                 recording->length);
        for (unsigned i = 0; i < PEER_STEP; i++, recording->length++)
            for (unsigned side = 0; side < 2; side++)
                recording->sides[side][recording->length] = block[side][i * times];
    }
    openmpt_module_destroy(module);
    return true;
}

// Spectra.

typedef struct Judge {
    float complex roots[WINDOW];
    double gain; // brings the second sound to the first one's level
    double fits[SHIFTS];
    unsigned windows, agreeing;
} Judge;

static void transform(const Judge *judge, const float *in, size_t stride, float complex *out) {
    size_t half = WINDOW / stride / 2;
    if (!half) {
        *out = *in;
        return;
    }
    transform(judge, in, 2 * stride, out);
    transform(judge, in + stride, 2 * stride, out + half);
    for (size_t i = 0; i < half; i++) {
        float complex odd = judge->roots[i * stride] * out[half + i];
        out[half + i] = out[i] - odd;
        out[i] += odd;
    }
}

// Returns the level, as that of a sine wave's peak.
static double take_spectrum(const Judge *judge, const float *sound, double spectrum[BINS]) {
    float shaped[WINDOW];
    float complex bins[WINDOW];
    for (size_t i = 0; i < WINDOW; i++)
        shaped[i] = sound[i] * (1 - crealf(judge->roots[i]));
    transform(judge, shaped, 1, bins);
    double power = 0;
    for (size_t i = 0; i < BINS; i++) {
        spectrum[i] = i < LOWEST_BIN ? 0 : cabsf(bins[i]);
        power += spectrum[i] * spectrum[i];
    }
    return sqrt(power / 1.5) * 2 / WINDOW;
}

static double similarity(const double *a, const double *b, double cents) {
    double ratio = exp2(-cents / 2400), product = 0, a_power = 0, b_power = 0;
    for (size_t i = LOWEST_BIN; i < BINS * 0.98; i++) {
        double a_whole, a_part = modf(i / ratio, &a_whole), b_whole, b_part = modf(i * ratio, &b_whole);
        double x = a[(size_t)a_whole] * (1 - a_part) + a[(size_t)a_whole + 1] * a_part;
        double y = b[(size_t)b_whole] * (1 - b_part) + b[(size_t)b_whole + 1] * b_part;
        product += x * y;
        a_power += x * x;
        b_power += y * y;
    }
    return product / sqrt(a_power * b_power + 1e-12);
}

static void judge_window(Judge *judge, const float *a, const float *b) {
    double a_spectrum[BINS], b_spectrum[BINS];
    double a_level = take_spectrum(judge, a, a_spectrum);
    double b_level = take_spectrum(judge, b, b_spectrum) * judge->gain;
    if (a_level < 2 * silence && b_level < 2 * silence)
        return;
    for (int shift = 0; shift < SHIFTS; shift++)
        judge->fits[shift] += similarity(a_spectrum, b_spectrum, shift * CENTS_STEP - MAX_CENTS);
    judge->windows++;
    judge->agreeing += similarity(a_spectrum, b_spectrum, 0) >= least_similarity &&
                       fabs(20 * log10((a_level + silence) / (b_level + silence))) <= most_decibels;
}

static double power_of(const float *sound, size_t length) {
    double power = 0, mean = 0;
    for (size_t i = 0; i < length; i++) {
        mean += (sound[i] - mean) / 128;
        power += (sound[i] - mean) * (sound[i] - mean);
    }
    return power;
}

static Judge judge_create(double first_power, double second_power) {
    Judge judge = {.gain = second_power > 0 ? sqrt(first_power / second_power) : 1};
    for (size_t i = 0; i < WINDOW; i++)
        judge.roots[i] = cexp(-2 * M_PI * I * i / WINDOW);
    return judge;
}

static Likeness verdict(const Judge *judge) {
    int best = SHIFTS / 2;
    for (int shift = 1; shift < SHIFTS - 1; shift++)
        if (judge->fits[shift] > judge->fits[best])
            best = shift;
    const double *fit = &judge->fits[best];
    double bend = 2 * fit[0] - fit[-1] - fit[1], offset = bend > 0 ? (fit[1] - fit[-1]) / bend / 2 : 0;
    return (Likeness){judge->windows, judge->windows ? (double)judge->agreeing / judge->windows : 1,
                      (best + fmax(-1, fmin(1, offset))) * CENTS_STEP - MAX_CENTS};
}

static Likeness compare_sides(const Recording *ours) {
    Judge judge = judge_create(1, 1);
    for (size_t time = 0; time < ours->length; time += WINDOW / 2)
        judge_window(&judge, ours->sides[0] + time, ours->sides[1] + time);
    return verdict(&judge);
}

// The mean time between rises from a low level to a high one; 0 if there are too few.
static double cycle_length(const float *sound, size_t length) {
    size_t first = 0, last = 0, rises = 0;
    bool low = false;
    for (size_t i = 0; i < length; i++) {
        if (low && sound[i] > 0.1) {
            first = rises++ ? first : i;
            last = i;
        }
        low = sound[i] < -0.1 || (low && sound[i] <= 0.1);
    }
    return rises > 3 ? (double)(last - first) / (double)(rises - 1) : 0;
}

// Over the second half of each row in which both sides have a tone.
static double interval_spread(const Recording *ours) {
    double least = INFINITY, most = -INFINITY;
    for (size_t row = 1; row < ours->row_count; row++) {
        size_t length = (ours->rows[row].time - ours->rows[row - 1].time) / 2,
               start = ours->rows[row].time - length;
        double left = cycle_length(ours->sides[0] + start, length),
               right = cycle_length(ours->sides[1] + start, length);
        if (left > 0 && right > 0) {
            least = fmin(least, 1200 * log2(left / right));
            most = fmax(most, 1200 * log2(left / right));
        }
    }
    return fabs(most - least);
}

static double total_power(const Recording *recording) {
    return power_of(recording->sides[0], recording->length) +
           power_of(recording->sides[1], recording->length);
}

// Windows are placed from the start of their row, so that time and sound are judged apart.
static Likeness compare_with_peer(const Recording *ours, const Recording *peer, size_t rows) {
    Judge judge = judge_create(total_power(ours), total_power(peer));
    for (size_t time = 0, row = 0; rows && time + WINDOW < ours->length; time += WINDOW / 2) {
        while (row + 1 < rows && ours->rows[row + 1].time <= time)
            row++;
        size_t peer_time = peer->rows[row].time + time - ours->rows[row].time;
        for (unsigned side = 0; side < 2 && peer_time < peer->length; side++)
            judge_window(&judge, ours->sides[side] + time, peer->sides[side] + peer_time);
    }
    return verdict(&judge);
}

// Returns how many rows the two have in common.
static size_t compare_rows(const Recording *ours, const Recording *peer, Comparison *comparison) {
    size_t row = 0;
    for (; row < ours->row_count && row < peer->row_count; row++) {
        RowStart a = ours->rows[row], b = peer->rows[row];
        if (a.order != b.order || a.row != b.row)
            break;
        double distance = fabs((double)a.time - (double)b.time) - HERTZ / 1000.0;
        comparison->time_error = fmax(comparison->time_error, distance / (a.time + 1.0));
    }
    comparison->same_rows = row == ours->row_count && row == peer->row_count;
    return row;
}

static bool is_mod_that_pans(const SndSong *song) {
    for (unsigned row = 0; !snd_song_baked(song) && row < song->order_count * SND_ROWS; row++) {
        SndCell unpacked[SND_MAX_CHANNELS];
        const SndCell *cells = snd_song_cells(song, row / SND_ROWS, row % SND_ROWS, unpacked);
        for (unsigned i = 0; i < song->channels; i++)
            if (cells[i].effect == 8 || (cells[i].effect == 0xE && cells[i].parameter >> 4 == 8))
                return true;
    }
    return false;
}

static void make_mono(Recording *recording) {
    for (size_t i = 0; i < recording->length; i++) {
        recording->sides[0][i] += recording->sides[1][i];
        recording->sides[1][i] = 0;
    }
}

static void compare(const SndSong *song, Recording *peer, Comparison *comparison) {
    Recording ours = recording_create();
    record_engine(song, &ours);
    *comparison = (Comparison){.seconds = (double)ours.length / HERTZ, .rows = ours.row_count};
    if (comparison->seconds <= COMPARISON_SHORT_SECONDS) {
        comparison->sides = compare_sides(&ours);
        comparison->interval_spread = interval_spread(&ours);
    }
    if (is_mod_that_pans(song)) {
        make_mono(&ours);
        make_mono(peer);
    }
    comparison->peer = compare_with_peer(&ours, peer, compare_rows(&ours, peer, comparison));
    recording_free(&ours);
}

bool comparison_run(const char *name, Bytes module, Comparison *comparison, Error *error) {
    Pack pack;
    Recording peer = recording_create();
    bool done = pack_memory(name, module.data, module.size, NULL, &pack, error) &&
                (record_peer(module, &peer) || error_set(error, "%s: libopenmpt cannot read it", name));
    if (done)
        compare(snd_bank_first_song(pack.bank.data), &peer, comparison);
    pack_free(&pack);
    recording_free(&peer);
    return done;
}

bool comparison_passes(const Comparison *comparison) {
    return comparison->same_rows && comparison->time_error <= 0.0005 && fabs(comparison->peer.cents) <= 5 &&
           comparison->peer.agreeing >= 0.95;
}
