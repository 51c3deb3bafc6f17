// What a cue's rules add to its mix: its bus's level, random ranges, position and curves. They are worked out
// only when something that they depend on has changed.
#include "engine/cue/manager.h"

enum { FARTHEST = INT16_MAX };

void rules_reset(Cues *cues, CueRun *run) {
    CueRuling *ruling = &run->ruling;
    ruling->random_pitch = 0;
    ruling->random_volume = CUE_FULL;
    ruling->entered = ruling->located = ruling->followed = ruling->gliding = false;
    ruling->place.marker = NULL;
    cues->has_curves |= run->rules->curves.count != 0;
    buses_join(cues, run);
}

static int32_t random_between(Cues *cues, int32_t least, int32_t most) {
    return least < most ? least + (int32_t)manager_random_below(cues, most - least + 1) : least;
}

void rules_roll(Cues *cues, CueRun *run) {
    const CueRules *rules = run->rules;
    int32_t pitch = random_between(cues, rules->pitch[0], rules->pitch[1]);
    int32_t volume = random_between(cues, rules->volume[0], rules->volume[1]);
    run->remix |= pitch != run->ruling.random_pitch || volume != run->ruling.random_volume;
    run->ruling.random_pitch = (int16_t)pitch;
    run->ruling.random_volume = volume;
}

static void turn_down(CueShift *shift, int32_t percent) {
    if (percent < CUE_FULL)
        shift->level = (int32_t)((uint32_t)shift->level * levels_of_percent(percent) >> 16);
}

static uint32_t square_root(uint32_t square) {
    uint32_t root = 0;
    for (uint32_t bit = 1u << 15; bit; bit >>= 1)
        if ((root | bit) * (root | bit) <= square)
            root |= bit;
    return root;
}

static int32_t offset_between(int32_t from, int32_t to) {
    int64_t offset = (int64_t)to - from;
    return offset < -FARTHEST ? -FARTHEST : offset > FARTHEST ? FARTHEST : (int32_t)offset;
}

// Returns its distance from the listener.
static int32_t apply_position(const Cues *cues, const CueRun *run, CueShift *shift) {
    const CueRules *rules = run->rules;
    int32_t x = offset_between(cues->listener.x, run->ruling.location.x);
    int32_t y = offset_between(cues->listener.y, run->ruling.location.y);
    int32_t distance = (int32_t)square_root(x * x + y * y), span = rules->silent_beyond - rules->full_within;
    if (span > 0 && distance > rules->full_within)
        turn_down(shift, (rules->silent_beyond - distance) * CUE_FULL / span);
    if (rules->width && rules->width <= FARTHEST)
        shift->pan += clamp_between(x * CUE_FULL / (int32_t)rules->width, -CUE_FULL, CUE_FULL);
    return distance;
}

// `input` has CUE_GLIDE_BITS of fraction, and lies between the first point and the last.
static int32_t curve_output(const CuePoint *point, const CuePoint *last, int32_t input) {
    while (point < last && input >= point[1].input * (1 << CUE_GLIDE_BITS))
        point++;
    int32_t width = point < last ? point[1].input - point->input : 0;
    if (width <= 0)
        return point->output;
    int32_t share =
        clamp_between((input - point->input * (1 << CUE_GLIDE_BITS)) / width, 0, 1 << CUE_GLIDE_BITS);
    return point->output +
           (((point[1].output - point->output) * share + (1 << (CUE_GLIDE_BITS - 1))) >> CUE_GLIDE_BITS);
}

// Moves the curve's input towards `wanted` as far as its glide allows, and returns its output.
static int32_t follow(CueRun *run, const CueCurve *curve, int32_t *input, int32_t wanted, bool new_frame) {
    const CuePoint *last = &curve->points[clamp_between(curve->point_count, 1, CUE_MAX_POINTS) - 1];
    wanted = clamp_between(wanted, curve->points[0].input, last->input) * (1 << CUE_GLIDE_BITS);
    if (curve->glide && run->ruling.followed) {
        int32_t reach = new_frame ? (int32_t)(curve->glide & INT32_MAX) : 0;
        *input += clamp_between(wanted - *input, -reach, reach);
    } else {
        *input = wanted;
    }
    run->ruling.gliding |= *input != wanted;
    return curve_output(curve->points, last, *input);
}

static void drive(CueRun *run, const CueCurve *curve, int32_t output, CueShift *shift) {
    if (curve->target == CUE_DRIVES_VOLUME)
        turn_down(shift, output);
    else if (curve->target == CUE_DRIVES_PAN)
        shift->pan += output;
    else if (curve->target == CUE_DRIVES_PITCH)
        shift->pitch += output;
    else if (curve->target == CUE_DRIVES_TEMPO)
        track_set_tempo(&run->track, track_tempo_of_percent(output));
    else if (curve->target == CUE_DRIVES_MAILBOX)
        run->mailboxes[curve->mailbox % CUE_LOCAL_MAILBOXES] = output;
    else
        for (uint32_t channels = curve->channels, channel = 0; channels; channels >>= 1, channel++)
            if (channels & 1)
                track_set_channel_volume(&run->track, channel, output);
}

static void apply_curves(const Cues *cues, CueRun *run, int32_t distance, CueShift *shift) {
    CueRuling *ruling = &run->ruling;
    const CueCurve *curves = snd_follow(&run->rules->curves.first);
    bool new_frame = ruling->followed_frame != cues->frame;
    run->ruling.gliding = false;
    for (uint32_t i = 0; i < run->rules->curves.count; i++) {
        const CueCurve *curve = &curves[i];
        int32_t wanted = curve->input == CUE_DISTANCE ? distance : levels_mailbox(cues, run, curve->input);
        drive(run, curve, follow(run, curve, &ruling->inputs[i], wanted, new_frame), shift);
    }
    ruling->followed = true;
    ruling->followed_frame = cues->frame;
}

CueShift rules_apply(const Cues *cues, CueRun *run) {
    const CueRuling *ruling = &run->ruling;
    CueShift shift = {CUE_FULL_LEVEL, 0, ruling->random_pitch};
    turn_down(&shift, ruling->random_volume);
    if (ruling->bus) {
        turn_down(&shift, ruling->bus->fader < 0 ? run->rules->bus_fader : ruling->bus->fader);
        turn_down(&shift, ruling->bus->volume);
    }
    int32_t distance = ruling->located ? apply_position(cues, run, &shift) : 0;
    if (run->rules->curves.count)
        apply_curves(cues, run, distance, &shift);
    return shift;
}
