#include "engine/cue/manager.h"

enum { OCTAVE = 1200, SEMITONE = 100, OCTAVES = 4, GAIN_BITS = 15, FACTOR_BITS = 12 };

int32_t levels_of_percent(int32_t percent) {
    const int32_t sixteenths_per_percent = 10486;
    int32_t level = clamp_between(percent, 0, CUE_FULL) * sixteenths_per_percent / 16;
    return level < CUE_FULL_LEVEL ? level : CUE_FULL_LEVEL;
}

int32_t levels_fader(const Cues *cues, const uint16_t *fader) {
    for (uint32_t i = 0; i < cues->override_count; i++)
        if (cues->overrides[i].fader == fader)
            return cues->overrides[i].percent;
    return *fader;
}

static int32_t frames_left(const Cues *cues, const CueRamp *ramp) {
    return (int32_t)(ramp->end - cues->frame);
}

static int32_t level_before_end(const CueRamp *ramp, int32_t frames) {
    return frames > 0 ? ramp->target - ramp->slope * frames / 256 : ramp->target;
}

void levels_aim(const Cues *cues, CueRamp *ramp, bool moving, int32_t target, uint32_t frames) {
    int32_t level = level_before_end(ramp, moving ? frames_left(cues, ramp) : 0);
    ramp->target = target;
    ramp->slope = frames ? (target - level) * 256 / (int32_t)frames : 0;
    ramp->end = cues->frame + frames;
}

void levels_ramp(Cues *cues, CueRun *run, unsigned ramp, int32_t target, uint32_t frames) {
    levels_aim(cues, &run->ramps[ramp], run->ramping >> ramp & 1, target, frames);
    run->ramping = frames ? run->ramping | 1 << ramp : run->ramping & ~(1 << ramp);
    run->remix = true;
}

static int32_t scale(int32_t gain, int32_t level) {
    return gain * (level >> (16 - FACTOR_BITS)) >> FACTOR_BITS;
}

static uint32_t pitch_of(int32_t cents) {
    static const uint32_t semitones[] = {65536, 69433,  73562,  77936,  82570,  87480, 92682,
                                         98193, 104032, 110218, 116772, 123715, 131072};
    if (!cents)
        return SND_NORMAL_PITCH;
    uint32_t above_lowest = clamp_between(cents, -OCTAVES * OCTAVE, OCTAVES * OCTAVE) + OCTAVES * OCTAVE;
    const uint32_t *below = &semitones[above_lowest % OCTAVE / SEMITONE];
    uint32_t ratio = below[0] + (below[1] - below[0]) * (above_lowest % SEMITONE) / SEMITONE;
    return ratio << above_lowest / OCTAVE >> OCTAVES;
}

static int32_t both_mailboxes(const Cues *cues, const CueRun *run, unsigned mailbox) {
    return clamp_between(cues->mailboxes[mailbox], INT16_MIN, INT16_MAX) +
           clamp_between(run->mailboxes[mailbox], INT16_MIN, INT16_MAX);
}

static int32_t steady_gain(const Cues *cues, const CueRun *run) {
    const CueChoice *pool = snd_follow(&run->cue->pool.first);
    int32_t gain =
        levels_of_percent(pool ? levels_fader(cues, &pool[run->sounding].fader) : 0) >> (16 - GAIN_BITS);
    if (run->mailboxes[CUE_VOLUME] != CUE_FULL)
        gain = scale(gain, levels_of_percent(run->mailboxes[CUE_VOLUME]));
    if (cues->mailboxes[CUE_VOLUME] != CUE_FULL)
        gain = scale(gain, levels_of_percent(cues->mailboxes[CUE_VOLUME]));
    for (unsigned i = 0, still = ~run->ramping; i < CUE_RAMP_DUCK; i++, still >>= 1)
        if (still & 1)
            gain = scale(gain, run->ramps[i].target);
    return gain;
}

static void place(CueRun *run, int32_t pan, int32_t cents) {
    const int32_t pan_per_256_percent = 328;
    track_place(&run->track, clamp_between(SND_CENTRE + pan * pan_per_256_percent / 256, SND_LEFT, SND_RIGHT),
                pitch_of(cents));
}

// Kept out of line, so that cues without rules do not pay for its registers.
__attribute__((noinline)) static void read_rules(const Cues *cues, CueRun *run) {
    CueShift shift = rules_apply(cues, run);
    place(run, both_mailboxes(cues, run, CUE_PAN) + shift.pan,
          both_mailboxes(cues, run, CUE_PITCH) + shift.pitch);
    run->steady_gain = scale(steady_gain(cues, run), shift.level);
    if (!(run->ramping & 1 << CUE_RAMP_DUCK))
        run->steady_gain = scale(run->steady_gain, run->ramps[CUE_RAMP_DUCK].target);
    run->remix = run->ruling.gliding; // which brings it back in the next frame
}

static void read_controls(const Cues *cues, CueRun *run) {
    place(run, both_mailboxes(cues, run, CUE_PAN), both_mailboxes(cues, run, CUE_PITCH));
    run->steady_gain = steady_gain(cues, run);
    run->remix = false;
}

// Nearly the sine of a right angle times the level. Two sounds that fade in and out along it keep their
// summed power within 0.1 dB, where a straight line would dip by 3 dB.
static int32_t equal_power(int32_t level) {
    enum { ONE = 1 << GAIN_BITS, CUBIC = 18000 };
    int32_t x = level >> (16 - GAIN_BITS),
            curve = x * (ONE + (CUBIC * (ONE - (x * x >> GAIN_BITS)) >> GAIN_BITS));
    return clamp_between(curve >> (2 * GAIN_BITS - 16), 0, CUE_FULL_LEVEL);
}

// A ramp that has arrived joins the steady gain.
static int32_t ramp_gain(const Cues *cues, CueRun *run, unsigned index, int32_t gain) {
    const CueRamp *ramp = &run->ramps[index];
    int32_t left = frames_left(cues, ramp);
    if (left <= 0) {
        run->ramping &= ~(1 << index);
        run->steady_gain = scale(run->steady_gain, ramp->target);
    }
    int32_t level = level_before_end(ramp, left);
    return scale(gain, index == CUE_RAMP_TRANSITION ? equal_power(level) : level);
}

void levels_apply(Cues *cues, CueRun *run) {
    if (run->remix && run->rules)
        read_rules(cues, run);
    else if (run->remix)
        read_controls(cues, run);
    int32_t gain = run->steady_gain;
    for (unsigned moving = run->ramping, index = 0; moving; moving >>= 1, index++)
        if (moving & 1)
            gain = ramp_gain(cues, run, index, gain);
    track_set_volume(&run->track, (gain * SND_FULL_VOLUME + (1 << (GAIN_BITS - 1))) >> GAIN_BITS);
}

int32_t levels_mailbox(const Cues *cues, const CueRun *run, unsigned mailbox) {
    if (mailbox < CUE_GLOBAL_MAILBOXES)
        return cues->mailboxes[mailbox];
    return run && mailbox - CUE_LOCAL < CUE_LOCAL_MAILBOXES ? run->mailboxes[mailbox - CUE_LOCAL] : 0;
}

void levels_remix(Cues *cues, CueRun *run) {
    run->remix = true;
    manager_wake(cues, run);
}

static bool hears(const CueRun *run, unsigned number) {
    return number <= CUE_PITCH || (run->rules && run->rules->curves.count);
}

void levels_set_mailbox(Cues *cues, CueRun *run, unsigned mailbox, int32_t value) {
    if (value == levels_mailbox(cues, run, mailbox))
        return;
    if (mailbox < CUE_GLOBAL_MAILBOXES) {
        cues->mailboxes[mailbox] = value;
        if (mailbox <= CUE_PITCH || cues->has_curves)
            FOR_EACH_RUN(each, cues) {
                if (hears(each, mailbox))
                    levels_remix(cues, each);
            }
    } else if (run && mailbox - CUE_LOCAL < CUE_LOCAL_MAILBOXES) {
        run->mailboxes[mailbox - CUE_LOCAL] = value;
        if (hears(run, mailbox - CUE_LOCAL))
            levels_remix(cues, run);
    }
}
