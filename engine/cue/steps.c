// The interpreter of a cue's steps. It trusts nothing in them.
#include "engine/cue/manager.h"

// What scripts may do in one frame, in steps. A run that has to stop short goes on later.
enum {
    RUN_ALLOWANCE = 32,
    SHARED_ALLOWANCE = 96, // for all runs; beyond it each gets only
    LEAST_ALLOWANCE = 4,   // enough for any preset to start a medium
    PLAY_COST = 7,
    MAX_FIRINGS = 10,
};

typedef void StepFunction(Cues *cues, CueRun *run, const CueStep *step);

int32_t steps_operand(Cues *cues, const CueRun *run, unsigned source, int32_t value) {
    return source == CUE_FROM_MAILBOX ? levels_mailbox(cues, run, value) : value;
}

static int32_t operand(Cues *cues, const CueRun *run, const CueStep *step, int index) {
    return steps_operand(cues, run, step->sources[index], step->values[index]);
}

// From 1, the place of a random one of the bits.
static unsigned random_among(Cues *cues, uint32_t candidates) {
    unsigned count = 0, place = 1;
    for (uint32_t rest = candidates; rest; rest &= rest - 1)
        count++;
    for (unsigned skip = manager_random_below(cues, count); skip || !(candidates & 1);
         candidates >>= 1, place++)
        skip -= candidates & 1;
    return place;
}

// Nothing comes twice running, not even across a reshuffle.
static unsigned pick(Cues *cues, CueHistory *history, unsigned rule, unsigned count) {
    if (rule == CUE_PICK_NEXT)
        return history->last < count ? history->last + 1 : 1;
    uint32_t all = UINT32_MAX >> (32 - count), last = history->last ? 1u << (history->last - 1) : 0;
    if (rule == CUE_PICK_RANDOM || !(all & ~history->played))
        history->played = 0;
    uint32_t candidates = all & ~history->played & ~last;
    return random_among(cues, candidates ? candidates : all);
}

static void do_load(Cues *cues, CueRun *run, const CueStep *step) {
    uint32_t count = run->cue->pool.count, number = operand(cues, run, step, 0);
    if (step->option == CUE_PICK_NTH || !count) {
        run->loaded = number <= count ? number : 0;
        return;
    }
    CueHistory *history = step->option & CUE_PICK_AFRESH ? NULL : registry_history(cues, run->bank, run->cue);
    history = history ? history : &run->history;
    run->loaded = history->last = pick(cues, history, step->option & ~CUE_PICK_AFRESH, count);
    history->played |= 1u << (run->loaded - 1);
}

static uint32_t position(Cues *cues, const CueRun *run, const CueStep *step, int index,
                         const CueMedium *medium) {
    if (step->sources[index] != CUE_FROM_LABEL)
        return medium_position_at(medium, clamp_between(operand(cues, run, step, index), 0, CUE_MAX_TIME));
    const CueLandmark *label = medium_label(medium, step->values[index]);
    return label ? label->position : 0;
}

static void spend(Cues *cues, CueRun *run, unsigned steps) {
    run->spent += steps;
    cues->effort.steps += steps;
}

static void do_stop(Cues *cues, CueRun *run, const CueStep *step) {
    (void)step;
    track_stop(&run->track);
    if (run->watched)
        transition_notify(cues, run, &track_end);
    if (run->fading_out)
        levels_ramp(cues, run, CUE_RAMP_FADE, CUE_FULL_LEVEL, 0);
    run->fading_out = run->paused = false;
}

// A medium that loops as a whole plays once up to the end of the sheet's loop, and then goes round that.
static void follow_sheet_loop(TrackRequest *request) {
    const CueLandmark *from = medium_label(request->medium, CUE_LABEL_LOOP_FROM);
    const CueLandmark *to = medium_label(request->medium, CUE_LABEL_LOOP_TO);
    request->from = from ? from->position : 0;
    request->sheet_loop = from || to;
    request->to = to ? to->position : 0;
}

// Member by member, since an initializer would clear the whole of it first.
static void fill_request(Cues *cues, CueRun *run, const CueStep *step, TrackRequest *request) {
    const Cue *cue = run->cue;
    request->entry = request->from = position(cues, run, step, 0, request->medium);
    request->to = position(cues, run, step, 1, request->medium);
    request->loop = operand(cues, run, step, 2) != 0;
    request->sheet_loop = false;
    request->priority = cue->priority;
    request->minimum_play = cue->minimum_play;
    request->expiry = cue->expiry;
    if (request->loop && !request->from && !request->to && request->medium->labels.count)
        follow_sheet_loop(request);
    if (run->rules && !run->ruling.entered)
        entry_choose(run, request);
}

static void do_play(Cues *cues, CueRun *run, const CueStep *step) {
    const Cue *cue = run->cue;
    if (run->loaded - 1u >= cue->pool.count)
        return;
    const CueChoice *pool = snd_follow(&cue->pool.first);
    do_stop(cues, run, step);
    run->remix |= run->sounding != run->loaded - 1;
    run->sounding = run->loaded - 1;
    if (run->rules)
        rules_roll(cues, run);
    if (run->remix)
        levels_apply(cues, run);
    TrackRequest request;
    request.medium = snd_follow(&pool[run->sounding].medium);
    fill_request(cues, run, step, &request);
    track_start(&run->track, &request);
    if (run->track.lost)
        manager_note_drop(cues, run->name, CUE_DROP_NO_VOICE);
    spend(cues, run, PLAY_COST - 1);
    if (step->option & CUE_AND_WAIT)
        run->wait = CUE_WAITS_END;
}

static void do_pause(Cues *cues, CueRun *run, const CueStep *step) {
    track_catch_up(&run->track);
    run->paused = operand(cues, run, step, 0) != 0;
    track_pause(&run->track, run->paused);
}

static void wait_frames(const Cues *cues, CueRun *run, uint32_t frames) {
    run->wait = CUE_WAITS_TIME;
    run->wake = frames ? cues->host.next_frame + (frames - 1) * cues->rate : cues->host.now;
}

// The more runs overreach in a frame, the longer each has to rest.
static void rest(Cues *cues, CueRun *run) {
    wait_frames(cues, run, 1 + 2 * cues->effort.rests++);
}

static void ramp_to(Cues *cues, CueRun *run, const CueStep *step, unsigned ramp, int32_t level,
                    int time_operand) {
    uint32_t frames = manager_frames(operand(cues, run, step, time_operand));
    levels_ramp(cues, run, ramp, level, frames);
    if (step->option & CUE_AND_WAIT)
        wait_frames(cues, run, frames);
}

static void do_set_fader(Cues *cues, CueRun *run, const CueStep *step) {
    ramp_to(cues, run, step, CUE_RAMP_FADER, levels_of_percent(operand(cues, run, step, 0)), 1);
}

static void do_fade_in(Cues *cues, CueRun *run, const CueStep *step) {
    run->fading_out = false;
    levels_ramp(cues, run, CUE_RAMP_FADE, 0, 0);
    ramp_to(cues, run, step, CUE_RAMP_FADE, CUE_FULL_LEVEL, 0);
}

static void do_fade_out(Cues *cues, CueRun *run, const CueStep *step) {
    run->fading_out = true;
    ramp_to(cues, run, step, CUE_RAMP_FADE, 0, 0);
    if (!(run->ramping & 1 << CUE_RAMP_FADE))
        do_stop(cues, run, step);
}

// Sums wrap.
static void do_set_mailbox(Cues *cues, CueRun *run, const CueStep *step) {
    int32_t range = operand(cues, run, step, 2);
    uint32_t sum = (uint32_t)operand(cues, run, step, 0) + (uint32_t)operand(cues, run, step, 1);
    levels_set_mailbox(cues, run, step->subject,
                       (int32_t)(range > 0 ? sum + manager_random_below(cues, range + 1u) : sum));
}

static void do_callback(Cues *cues, CueRun *run, const CueStep *step) {
    registry_call(cues, run, CUE_HANDLES_CALLBACK, step, 0, 0);
}

static void do_fire(Cues *cues, CueRun *run, const CueStep *step) {
    if (cues->effort.firings++ < MAX_FIRINGS) {
        transition_request(cues, bank_name(run->bank, step->subject));
    } else {
        run->step--;
        rest(cues, run);
    }
}

static void do_custom(Cues *cues, CueRun *run, const CueStep *step) {
    run->wake = cues->frame;
    if (!registry_call(cues, run, CUE_HANDLES_STEP, step, 0, 0))
        run->wait = CUE_WAITS_CUSTOM;
}

static void do_wait_time(Cues *cues, CueRun *run, const CueStep *step) {
    uint64_t milliseconds = clamp_between(operand(cues, run, step, 0), 0, CUE_MAX_TIME);
    uint32_t samples = (milliseconds * cues->samples_per_millisecond + 0x8000) >> 16;
    run->wait = CUE_WAITS_TIME;
    run->wake = samples ? cues->host.now + samples : cues->host.next_frame;
}

// In its own medium if that has such marks, or else in the music. With neither it waits a frame.
static void do_wait_mark(Cues *cues, CueRun *run, const CueStep *step) {
    transition_watch(cues, run, run, step->option, step->subject);
    if (run->wait == CUE_WAITS_NOT)
        transition_watch(cues, run, cues->music, step->option, step->subject);
    if (run->wait == CUE_WAITS_NOT)
        wait_frames(cues, run, 1);
}

static void do_wait_end(Cues *cues, CueRun *run, const CueStep *step) {
    (void)cues, (void)step;
    run->wait = CUE_WAITS_END;
}

static void do_jump_unless(Cues *cues, CueRun *run, const CueStep *step) {
    int32_t left = operand(cues, run, step, 0), right = operand(cues, run, step, 1);
    if (!(step->option & (left < right ? CUE_LESS : left == right ? CUE_EQUAL : CUE_GREATER)))
        run->step = step->subject;
}

static void do_count(Cues *cues, CueRun *run, const CueStep *step) {
    run->counters[step->option % CUE_MAX_REPEAT_DEPTH] = operand(cues, run, step, 0);
}

static void do_count_down(Cues *cues, CueRun *run, const CueStep *step) {
    (void)cues;
    int32_t *counter = &run->counters[step->option % CUE_MAX_REPEAT_DEPTH];
    if (*counter > 0)
        --*counter;
    else
        run->step = step->subject;
}

static StepFunction *const step_functions[CUE_OPERATIONS] = {
    [CUE_DO_LOAD] = do_load,
    [CUE_DO_PLAY] = do_play,
    [CUE_DO_STOP] = do_stop,
    [CUE_DO_PAUSE] = do_pause,
    [CUE_DO_SET_FADER] = do_set_fader,
    [CUE_DO_FADE_IN] = do_fade_in,
    [CUE_DO_FADE_OUT] = do_fade_out,
    [CUE_DO_SET_MAILBOX] = do_set_mailbox,
    [CUE_DO_CALLBACK] = do_callback,
    [CUE_DO_FIRE] = do_fire,
    [CUE_DO_CUSTOM] = do_custom,
    [CUE_DO_WAIT_TIME] = do_wait_time,
    [CUE_DO_WAIT_MARK] = do_wait_mark,
    [CUE_DO_WAIT_END] = do_wait_end,
    [CUE_DO_JUMP_UNLESS] = do_jump_unless,
    [CUE_DO_COUNT] = do_count,
    [CUE_DO_COUNT_DOWN] = do_count_down,
};

static bool wait_is_over(Cues *cues, CueRun *run, const CueStep *steps, bool new_frame) {
    switch (run->wait) {
    case CUE_WAITS_NOT:
        return true;
    case CUE_WAITS_TIME:
        return !time_is_before(cues->host.now, run->wake);
    case CUE_WAITS_END:
        return !run->track.playing;
    case CUE_WAITS_CUSTOM:
        return new_frame &&
               registry_call(cues, run, CUE_HANDLES_STEP, &steps[run->step - 1], cues->frame - run->wake, 0);
    default:
        return false;
    }
}

void steps_run(Cues *cues, CueRun *run) {
    const BankTable *table = &run->cue->steps;
    const CueStep *steps = snd_follow(&table->first);
    bool new_frame = run->spent_frame != cues->frame;
    run->spent_frame = cues->frame;
    if (new_frame)
        run->spent = 0;
    for (; run->handle && wait_is_over(cues, run, steps, new_frame) && run->handle; new_frame = false) {
        run->wait = CUE_WAITS_NOT;
        if (run->step >= table->count) {
            run->wait = CUE_WAITS_FOR_EVER;
        } else if (run->spent >= (cues->effort.steps < SHARED_ALLOWANCE ? RUN_ALLOWANCE : LEAST_ALLOWANCE)) {
            rest(cues, run);
        } else {
            const CueStep *step = &steps[run->step++];
            spend(cues, run, 1);
            if (step->operation < CUE_OPERATIONS)
                step_functions[step->operation](cues, run, step);
        }
    }
}
