// No run is looked at each frame unless it is fading. Each knows the sample at which it next has work, the
// agenda keeps them in that order, and the engine's alarm is set for its head.
#include "engine/cue/manager.h"

#include "engine/hw/hw.h"

enum {
    CLOCK_BITS = 24,
    SCORE_BITS = 16,
    POLL_FRAMES = 32,
    MAX_BEGINNINGS = CUE_MAX_RUNNING, // a frame: cues that fire one another cannot go on for ever
};

static void manager_attend(void *context);

static CueRun *run_of(Track *track) {
    return (CueRun *)((char *)track - offsetof(CueRun, track));
}

uint32_t manager_frames(int32_t milliseconds) {
    const uint32_t frames_per_16384_milliseconds = 979;
    return (clamp_between(milliseconds, 0, CUE_MAX_TIME) * frames_per_16384_milliseconds + 8192) / 16384;
}

uint32_t manager_random_below(Cues *cues, uint32_t count) {
    uint32_t state = cues->random;
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    cues->random = state;
    return count <= UINT16_MAX ? (state >> 16) * count >> 16 : state % count;
}

void manager_note_drop(Cues *cues, const char *name, CueDropReason reason) {
    cues->drops[cues->drops_made++ % CUE_KEPT_DROPS] = (CueDrop){name, reason, cues->host.now};
}

void manager_read_clock(Cues *cues) {
    TrackHost *host = &cues->host;
    host->now = snd_now(host->snd);
    uint32_t rate = cues->rate, into_frame = host->now - host->next_frame + rate;
    if (into_frame < rate)
        return;
    uint32_t frames = into_frame < 2 * rate ? 1 : into_frame / rate;
    cues->frame += frames;
    cues->effort = (CueEffort){0, 0, 0, 0};
    host->next_frame += frames * rate;
}

// After those that are due as early.
static void enter_agenda(Cues *cues, CueRun *run, uint32_t due) {
    CueRun **link = &cues->agenda, *later;
    while ((later = *link) && !time_is_before(due, later->due))
        link = &later->later;
    run->due = due;
    run->later = later;
    run->listed = true;
    *link = run;
}

static void leave_agenda(Cues *cues, CueRun *run) {
    if (!run->listed)
        return;
    CueRun **link = &cues->agenda;
    while (*link != run)
        link = &(*link)->later;
    *link = run->later;
    run->listed = false;
}

static void set_alarm(Cues *cues) {
    const CueRun *first = cues->agenda;
    snd_set_alarm(cues->host.snd, first ? first->due : 0, first ? manager_attend : NULL, cues);
}

void manager_wake(Cues *cues, CueRun *run) {
    run->work = cues->host.now;
    if (run->listed && run->due == cues->host.now)
        return;
    leave_agenda(cues, run);
    enter_agenda(cues, run, cues->host.now);
    if (!cues->in_pass)
        set_alarm(cues);
}

void manager_release(Cues *cues, CueRun *run) {
    track_stop(&run->track);
    if (run->transitioning)
        transition_end(cues, run);
    run->handle = 0;
    leave_agenda(cues, run);
    if (cues->music == run)
        cues->music = NULL;
    if (run->watched)
        transition_notify(cues, run, &track_end);
    if (run->rules)
        buses_note_change(cues, run);
    while (cues->runs_end > cues->runs && !cues->runs_end[-1].handle)
        cues->runs_end--;
}

void manager_hold(Cues *cues, CueRun *run, unsigned holder, bool held) {
    unsigned holders = held ? run->held | holder : run->held & ~holder;
    if (holders != run->held) {
        run->held = holders;
        manager_wake(cues, run);
    }
}

// Whatever was waiting for a time or a frame is put off by the length of the pause.
static void thaw(const Cues *cues, CueRun *run) {
    uint32_t frames = cues->frame - run->frozen_frame;
    run->wake += run->wait == CUE_WAITS_TIME ? cues->host.now - run->frozen_time : frames;
    run->first_frame += frames;
    for (int i = 0; i < CUE_RAMPS; i++)
        run->ramps[i].end += frames;
    if (run->rules)
        buses_copy_duck(run);
}

static void follow_hold(Cues *cues, CueRun *run) {
    run->frozen = run->held != 0;
    if (run->frozen) {
        run->frozen_time = cues->host.now;
        run->frozen_frame = cues->frame;
    } else {
        thaw(cues, run);
    }
    track_pause(&run->track, run->frozen || run->paused);
    if (run->rules)
        buses_note_change(cues, run);
}

static void finish_fades(Cues *cues, CueRun *run) {
    if (run->leaving && !run->successor && !(run->ramping & 1 << CUE_RAMP_TRANSITION)) {
        manager_release(cues, run);
    } else if (run->fading_out && !(run->ramping & 1 << CUE_RAMP_FADE)) {
        run->fading_out = false;
        track_stop(&run->track);
        transition_notify(cues, run, &track_end);
        levels_ramp(cues, run, CUE_RAMP_FADE, CUE_FULL_LEVEL, 0);
        manager_wake(cues, run);
    }
}

static void apply_levels(Cues *cues, CueRun *run) {
    levels_apply(cues, run);
    if (run->leaving || run->fading_out)
        finish_fades(cues, run);
}

static uint32_t next_work(const Cues *cues, const CueRun *run) {
    bool active = !run->frozen && run->begun;
    bool each_frame = active ? run->transitioning || run->remix || run->wait == CUE_WAITS_CUSTOM
                             : !run->frozen && run->wait == CUE_WAITS_NOT;
    uint32_t work = each_frame ? cues->host.next_frame : cues->host.now + FAR_FUTURE;
    if (active && run->wait == CUE_WAITS_TIME)
        work = time_earlier(run->wake, work);
    return run->track.player ? time_earlier(run->track.due, work) : work;
}

// Game code may be called at each stage, and may release the run.
static void play_on(Cues *cues, CueRun *run) {
    if (run->transitioning)
        transition_continue(cues, run);
    if ((run->ramping || run->remix) && run->handle)
        apply_levels(cues, run);
    if (run->handle && run->wait != CUE_WAITS_FOR_EVER) {
        steps_run(cues, run);
        track_catch_up(&run->track);
        if (run->remix && run->handle)
            apply_levels(cues, run);
    }
    if (run->wait == CUE_WAITS_FOR_EVER && run->handle && !run->track.player && !run->transitioning)
        manager_release(cues, run);
}

static void begin_if_ready(Cues *cues, CueRun *run) {
    if (run->wait == CUE_WAITS_NOT && run->boundaries)
        transition_watch(cues, run, cues->music, run->boundaries, run->cue->start_marker);
    if (run->wait == CUE_WAITS_NOT && cues->effort.beginnings < MAX_BEGINNINGS) {
        cues->effort.beginnings++;
        transition_begin(cues, run);
    }
}

static void update(Cues *cues, CueRun *run) {
    track_catch_up(&run->track);
    if ((run->held != 0) != run->frozen && run->handle)
        follow_hold(cues, run);
    if (!run->begun && run->handle && !run->frozen)
        begin_if_ready(cues, run);
    if (run->begun && run->handle && !run->frozen)
        play_on(cues, run);
    if (!run->listed)
        run->work = next_work(cues, run);
}

// A sound gives no sign when it loses its voice, so a track with nothing to do soon is polled, in a frame of
// its own.
static bool needs_polling(const Cues *cues, const Track *track) {
    return track->player && track->due - cues->host.now > POLL_FRAMES * cues->rate;
}

static uint32_t frames_to_poll(const Cues *cues, const CueRun *run) {
    return (run->handle - cues->frame) % POLL_FRAMES;
}

static uint32_t next_due(const Cues *cues, const CueRun *run) {
    if (run->ramping && !run->frozen)
        return time_earlier(cues->host.next_frame, run->work);
    if (needs_polling(cues, &run->track))
        return time_earlier(cues->host.next_frame + frames_to_poll(cues, run) * cues->rate, run->work);
    return run->work;
}

static void attend(Cues *cues, CueRun *run) {
    if (frames_to_poll(cues, run) == POLL_FRAMES - 1 && needs_polling(cues, &run->track))
        track_advance(&run->track);
    if (!time_is_before(cues->host.now, run->work))
        update(cues, run);
    else if (run->ramping && !run->frozen)
        apply_levels(cues, run);
    if (run->handle && !run->listed)
        enter_agenda(cues, run, next_due(cues, run));
}

// Budgets name this function, so it must stay one.
__attribute__((noinline)) static void manager_attend(void *context) {
    Cues *cues = context;
    manager_read_clock(cues);
    cues->in_pass = true;
    for (CueRun *run; (run = cues->agenda) && !time_is_before(cues->host.now, run->due);) {
        cues->agenda = run->later;
        run->listed = false;
        cues->busy = run;
        attend(cues, run);
    }
    cues->in_pass = false;
    cues->busy = NULL;
    set_alarm(cues);
}

static void end_track(Cues *cues, CueRun *run) {
    if (run->track.lost)
        manager_note_drop(cues, run->name, CUE_DROP_CUT_SHORT);
    manager_wake(cues, run);
}

static void on_mark(Track *track, const CueMark *mark) {
    Cues *cues = (Cues *)track->host;
    CueRun *run = run_of(track);
    if (!cues->in_pass) {
        if (!run->watched && mark->action == CUE_MARK_ONLY && mark != &track_end)
            return;
        manager_read_clock(cues);
    }
    run->reached = (run->reached_at == cues->host.now ? run->reached : 0) | mark->boundaries;
    run->reached_at = cues->host.now;
    if (run->watched)
        transition_notify(cues, run, mark);
    if (mark == &track_end)
        end_track(cues, run);
    else if (mark->action == CUE_MARK_SETS)
        levels_set_mailbox(cues, run, mark->subject, mark->value);
    else if (mark->action == CUE_MARK_CALLS)
        registry_call(cues, run, CUE_HANDLES_CALLBACK, &(CueStep){.subject = mark->subject}, 0, 0);
}

// The alarm rings before a song's row, so what the row has woken cannot wait for it.
static void on_change(Track *track) {
    Cues *cues = (Cues *)track->host;
    if (!cues->in_pass && cues->agenda && cues->agenda->due == snd_now(cues->host.snd))
        manager_attend(cues);
}

void manager_reset(Cues *cues, Snd *snd) {
    __builtin_memset(cues, 0, offsetof(Cues, handlers));
    uint64_t rate = snd_rate(snd);
    cues->rate = rate;
    cues->samples_per_millisecond =
        ((rate << (CLOCK_BITS + 16)) + HW_FRAME_CYCLES * 500) / (HW_FRAME_CYCLES * 1000);
    cues->runs_end = cues->runs;
    cues->mailboxes[CUE_VOLUME] = CUE_FULL;
    cues->host = (TrackHost){.snd = snd,
                             .next_frame = snd_now(snd),
                             .score_scale = (rate << (CLOCK_BITS + 32 - SCORE_BITS)) / HW_FRAME_CYCLES,
                             .reached = on_mark,
                             .changed = on_change};
    set_alarm(cues);
    manager_read_clock(cues);
}
