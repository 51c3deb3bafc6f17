#include "engine/cue/manager.h"

enum { SLOT_BITS = 8 };

static bool is_older(const CueRun *run, const CueRun *other) {
    return time_is_before(run->handle, other->handle);
}

// Waiting for a boundary.

static unsigned marker_in(const CueRun *run, const CueRun *source, unsigned marker) {
    if (run->bank == source->bank)
        return marker;
    const BankEntry *entry = bank_find(source->bank, BANK_TAG, bank_name(run->bank, marker));
    return entry ? (unsigned)(entry - bank_entry(source->bank, 0)) : BANK_NONE;
}

void transition_watch(Cues *cues, CueRun *run, CueRun *source, unsigned boundaries, unsigned marker) {
    run->boundaries = 0;
    if (!source || !source->track.playing)
        return;
    const CueMedium *medium = source->track.request.medium;
    run->marker = marker == BANK_NONE ? marker : marker_in(run, source, marker);
    if (!(medium->boundaries & boundaries) || (marker != BANK_NONE && !medium_label(medium, run->marker)))
        return;
    if (!run->begun && marker == BANK_NONE && source->reached & boundaries &&
        source->reached_at == cues->host.now)
        return;
    run->wait = CUE_WAITS_MARK;
    run->wake = cues->host.now;
    run->watching = source;
    run->boundaries = boundaries;
    run->seams = 0;
    source->watched = true;
}

// A step waits for a later sample than its own. Any wait ends with the medium, or after a whole pass of a
// loop.
static bool ends_wait(const Cues *cues, CueRun *run, const CueMark *mark) {
    if (mark == &track_end || mark == &track_seam)
        return mark == &track_end || ++run->seams > 1;
    bool named = mark->action == CUE_MARK_ONLY && mark->subject == run->marker;
    return (mark->boundaries & run->boundaries) && (run->marker == BANK_NONE || named) &&
           !(run->begun && run->wake == cues->host.now);
}

void transition_notify(Cues *cues, CueRun *source, const CueMark *mark) {
    source->watched = false;
    FOR_EACH_RUN(run, cues) {
        if (run->wait != CUE_WAITS_MARK || run->watching != source)
            continue;
        if (ends_wait(cues, run, mark)) {
            run->wait = CUE_WAITS_NOT;
            run->boundaries = 0;
            if (run->rules && mark->action == CUE_MARK_ONLY && mark->subject != BANK_NONE)
                run->ruling.place.marker = bank_name(source->bank, mark->subject);
            manager_wake(cues, run);
        } else {
            source->watched = true;
        }
    }
}

// Asking for a cue.

static void drop_run(Cues *cues, CueRun *run, CueDropReason reason) {
    if (!run->leaving)
        manager_note_drop(cues, run->name, reason);
    manager_release(cues, run);
}

// Of two wishes for music that have yet to be met, the later counts.
static void cancel_pending(Cues *cues, const Cue *cue, const CueRun *kept) {
    FOR_EACH_RUN(run, cues) {
        bool rival = (cue->music && run->cue->music) || (run->cue == cue && cue->if_playing == CUE_RESTART);
        if (rival && !run->begun && run != kept)
            drop_run(cues, run, CUE_DROP_SUPERSEDED);
    }
}

static CueRun *find_playing(Cues *cues, const Cue *cue) {
    FOR_EACH_RUN(run, cues) {
        if (run->cue == cue && !run->leaving)
            return run;
    }
    return NULL;
}

static bool gives_way(const Cues *cues, const CueRun *run, const Cue *cue) {
    return run->leaving || (run->cue == cue && cue->if_playing == CUE_RESTART) ||
           (run->cue->priority < cue->priority && cues->frame - run->first_frame >= run->cue->minimum_play);
}

// A free slot, or else, by the event scheduler's rule, that of the oldest run that gives way.
static CueRun *take_slot(Cues *cues, const Cue *cue) {
    for (CueRun *run = cues->runs; run < cues->runs + CUE_MAX_RUNNING; run++)
        if (!run->handle && run != cues->busy)
            return run;
    CueRun *oldest = NULL;
    FOR_EACH_RUN(run, cues) {
        if (run != cues->busy && gives_way(cues, run, cue) && (!oldest || is_older(run, oldest)))
            oldest = run;
    }
    if (oldest)
        drop_run(cues, oldest, CUE_DROP_NO_ROOM);
    return oldest;
}

// Member by member, since clearing the whole of it would cost more than all the rest of a start.
static void reset_run(Cues *cues, CueRun *run, const Cue *cue) {
    run->handle = ++cues->serial << SLOT_BITS | (uint32_t)(run - cues->runs + 1);
    run->cue = cue;
    run->begun = run->leaving = run->fading_out = run->transitioning = false;
    run->frozen = run->paused = run->watched = false;
    run->held = 0;
    run->rules = cue_rules(cue);
    run->wait = CUE_WAITS_NOT;
    run->boundaries = cue->start;
    run->loaded = 1;
    run->sounding = run->reached = run->ramping = 0;
    run->step = 0;
    run->successor = 0;
    run->first_frame = cues->frame;
    run->spent_frame = cues->frame - 1;
    run->history.played = run->history.last = 0;
    run->remix = true;
    run->track.host = &cues->host;
    run->track.arrangement.tempo = SND_NORMAL_TEMPO;
    run->track.arrangement.channels = 0;
    run->track.rank = 1 + cue->priority + (cue->music ? UINT8_MAX : 0);
    run->ramps[CUE_RAMP_FADER].target = levels_of_percent(levels_fader(cues, &cue->fader));
    run->ramps[CUE_RAMP_FADE].target = run->ramps[CUE_RAMP_TRANSITION].target = CUE_FULL_LEVEL;
    run->ramps[CUE_RAMP_DUCK].target = CUE_FULL_LEVEL;
    for (int i = 0; i < CUE_LOCAL_MAILBOXES; i++)
        run->mailboxes[i] = i == CUE_VOLUME ? CUE_FULL : 0;
    if (run->rules)
        rules_reset(cues, run);
}

static bool is_cooling_down(const Cues *cues, const CueRules *rules, const CueHistory *history) {
    return history && history->called &&
           (cues->frame - history->called_at) % (1u << CUE_CLOCK_BITS) < rules->cooldown;
}

// False if the new call must give way. Calls that are fading away do not count.
static bool keep_to_limit(Cues *cues, const Cue *cue, const CueRules *rules) {
    CueRun *oldest = NULL;
    unsigned count = 0;
    FOR_EACH_RUN(run, cues) {
        if (run->cue == cue && !run->leaving) {
            count++;
            oldest = oldest && is_older(oldest, run) ? oldest : run;
        }
    }
    if (!oldest || count < rules->limit)
        return true;
    if (!rules->drops_at_limit)
        drop_run(cues, oldest, CUE_DROP_LIMIT);
    return !rules->drops_at_limit;
}

static CueHandle refuse(Cues *cues, const char *name, CueDropReason reason) {
    manager_note_drop(cues, name, reason);
    return 0;
}

CueHandle transition_request(Cues *cues, const char *name) {
    const Bank *bank;
    const BankEntry *entry = registry_find_cue(cues, name, &bank);
    if (!entry)
        return refuse(cues, NULL, CUE_DROP_UNKNOWN);
    name = snd_follow(&entry->name);
    const Cue *cue = snd_follow(&entry->item);
    const CueRules *rules = cue_rules(cue);
    CueHistory *history = rules && rules->cooldown ? registry_history(cues, bank, cue) : NULL;
    if (is_cooling_down(cues, rules, history))
        return refuse(cues, name, CUE_DROP_COOLDOWN);
    CueRun *run = cue->if_playing == CUE_IGNORE ? find_playing(cues, cue) : NULL;
    if (cue->music || cue->if_playing == CUE_RESTART)
        cancel_pending(cues, cue, run);
    if (run) {
        manager_note_drop(cues, name, CUE_DROP_IGNORED);
        return run->handle;
    }
    if (rules && rules->limit && !keep_to_limit(cues, cue, rules))
        return refuse(cues, name, CUE_DROP_LIMIT);
    run = take_slot(cues, cue);
    if (!run)
        return refuse(cues, name, CUE_DROP_NO_ROOM);
    if (history) {
        history->called = true;
        history->called_at = cues->frame;
    }
    reset_run(cues, run, cue);
    run->bank = bank;
    run->name = name;
    if (cues->runs_end <= run)
        cues->runs_end = run + 1;
    manager_wake(cues, run);
    return run->handle;
}

// Beginning and replacing.

void transition_fade_away(Cues *cues, CueRun *run, uint32_t frames) {
    if (!frames || !run->begun || run->frozen) {
        manager_release(cues, run);
        return;
    }
    bool sooner =
        run->leaving && !run->successor && run->ramps[CUE_RAMP_TRANSITION].end - cues->frame <= frames;
    if (!sooner)
        levels_ramp(cues, run, CUE_RAMP_TRANSITION, 0, frames);
    run->leaving = true;
    run->successor = 0;
    run->track.rank = 0;
    manager_wake(cues, run);
}

static bool replaces(const CueRun *run, const CueRun *other) {
    const Cue *cue = run->cue;
    if (!is_older(other, run))
        return false;
    if (other->cue == cue ? cue->if_playing == CUE_RESTART : cue->music && other->cue->music)
        return true;
    const BankId *stops = snd_follow(&cue->stops.first);
    for (uint32_t i = 0; i < cue->stops.count; i++)
        if (bank_same_name(bank_name(run->bank, stops[i]), other->name))
            return true;
    return false;
}

static void hand_over(Cues *cues, CueRun *run, uint32_t frames) {
    FOR_EACH_RUN(other, cues) {
        if (!replaces(run, other))
            continue;
        if (!run->transitioning || !other->begun) {
            transition_fade_away(cues, other, frames);
        } else if (!other->leaving) {
            other->leaving = true;
            other->successor = run->handle;
            other->track.rank = 0;
        }
    }
}

void transition_begin(Cues *cues, CueRun *run) {
    const Cue *cue = run->cue;
    run->begun = true;
    run->first_frame = cues->frame;
    run->transition_frame = cues->frame - 1;
    run->transitioning =
        cue->custom.subject != BANK_NONE &&
        registry_find_handler(cues, CUE_HANDLES_TRANSITION, bank_name(run->bank, cue->custom.subject));
    uint32_t frames = manager_frames(steps_operand(cues, run, cue->fade_source, cue->fade));
    if (run->rules) {
        entry_note_place(cues, run);
        buses_note_change(cues, run);
    }
    if (cue->music || cue->if_playing == CUE_RESTART || cue->stops.count)
        hand_over(cues, run, frames);
    if (cue->music)
        cues->music = run;
    if (frames && !run->transitioning) {
        run->ramps[CUE_RAMP_TRANSITION].target = 0;
        levels_ramp(cues, run, CUE_RAMP_TRANSITION, CUE_FULL_LEVEL, frames);
    }
}

void transition_end(Cues *cues, CueRun *run) {
    run->transitioning = false;
    FOR_EACH_RUN(other, cues) {
        if (other->successor == run->handle)
            manager_release(cues, other);
    }
}

void transition_continue(Cues *cues, CueRun *run) {
    if (run->transition_frame == cues->frame)
        return;
    run->transition_frame = cues->frame;
    const CueRun *newest = NULL;
    FOR_EACH_RUN(other, cues) {
        if (other->successor == run->handle && (!newest || is_older(newest, other)))
            newest = other;
    }
    bool done = registry_call(cues, run, CUE_HANDLES_TRANSITION, &run->cue->custom,
                              cues->frame - run->first_frame, newest ? newest->handle : 0);
    if (done && run->handle)
        transition_end(cues, run);
}
