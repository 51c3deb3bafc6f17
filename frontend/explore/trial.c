#include "frontend/explore/trial.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    PROBED_FRAMES = 150,      // enough for the probes to learn the sound's buffers and the frame loop
    PROBED_BEFORE_FAULT = 60, // as a freeze is known only long after it began
};

void trials_free(Trials *trials) {
    for (size_t i = 0; i < TRIAL_CHECKPOINTS; i++)
        free(trials->checkpoints[i]);
}

void trials_accept(Trials *trials, uint32_t changed) {
    while (trials->count && trials->checkpoint_frames[trials->count - 1] >= changed)
        trials->count--;
}

static void judge_peak(Outcome *outcome, const Lead *lead, const Pulse *pulse, uint32_t from) {
    Peak peaks[PEAK_KIND_COUNT];
    peaks_find(pulse, &outcome->result->profile, from, UINT32_MAX, peaks);
    const Peak *peak = &peaks[lead->peak];
    outcome->shown = peak->score && peak->score >= lead->score - lead->score / 1000;
    outcome->frame = peak->frame;
    outcome->first = peak->from;
    outcome->frames = peak->until;
    outcome->score = peak->score;
    outcome->value = peak->value;
}

// The lead's own culprit comes first. Any other will do only while the lead has not been seen from power-on,
// since probes that start in mid-run know less of the call stack.
static void judge_finding(Outcome *outcome, const Lead *lead, const Route *route, uint32_t from) {
    const Findings *findings = &outcome->result->findings;
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->list[i];
        if (finding->kind != lead->finding || finding->severity != FINDING_ERROR ||
            finding->last_frame < from)
            continue;
        bool same = lead_cause_of(finding) == lead->cause;
        if (!same && (lead->confirmed || (outcome->shown && finding->last_frame < lead->frame)))
            continue;
        outcome->shown = true;
        outcome->finding = i;
        outcome->frame = MAX(finding->moment.frame, from);
        outcome->frames =
            MIN(route->frames,
                outcome->frame +
                    (lead_is_fatal(lead) ? route->frames - MIN(route->frames, lead->frame) : VERDICT_FRAMES));
        if (same)
            return;
    }
}

// What a freeze does to the sound is blamed on the freeze.
static bool depends_on_freeze(const Lead *lead) {
    return lead->kind == LEAD_FINDING &&
           (lead_is_fatal(lead) || finding_kind_family(lead->finding) == FAMILY_SOUND);
}

static Outcome play_probed(Trials *trials, const Lead *lead, const Route *route, uint16_t *picture) {
    Player *player = trials->player;
    SessionOptions options = player->plan.session;
    options.clips = picture ? CLIPS_OF_ERRORS : CLIPS_OF_NONE;
    options.profile.skip = picture ? lead->first : 0;
    Session *session = session_create(player->gba, player->plan.symbols, &options);
    Pulse pulse;
    pulse_attach(&pulse, player->gba, session);
    bool is_stuck = lead->kind == LEAD_FINDING && lead_is_fatal(lead);
    bool going =
        !picture || player_play_and_draw(player, session, is_stuck ? route->frames : MAX(lead->frame, 1U));
    if (picture)
        memcpy(picture, gba_picture(player->gba), GBA_PIXELS * sizeof *picture);
    if (going)
        play_frames(player->gba, session, route->frames, &(Watcher){0});
    Outcome outcome = {.result = picture || depends_on_freeze(lead) ? session_finish(session)
                                                                    : session_cut_off(session)};
    const Crash *crash = &outcome.result->crash;
    if (lead->kind == LEAD_PEAK) {
        judge_peak(&outcome, lead, &pulse, MAX(trials->from, options.profile.skip));
    } else if (lead->kind == LEAD_FINDING) {
        judge_finding(&outcome, lead, route, trials->from);
    } else if (crash->happened) {
        outcome.shown = crash->cause.address == lead->cause;
        outcome.frame = gba_moment(crash->cause.time).frame;
        outcome.frames = outcome.frame + 1;
    }
    pulse_free(&pulse);
    return outcome;
}

Outcome trial_for_proof(Trials *trials, const Lead *lead, uint16_t picture[GBA_PIXELS]) {
    player_restore(trials->player, trials->power_on, &lead->route);
    Outcome outcome = play_probed(trials, lead, &lead->route, picture);
    trials->frames += gba_frame(trials->player->gba);
    return outcome;
}

// Takes the checkpoints that lie before the change on the way.
static void play_unprobed(Trials *trials, uint32_t frames, uint32_t changed) {
    Gba *gba = trials->player->gba;
    for (uint32_t next; trials->count < TRIAL_CHECKPOINTS &&
                        (next = (trials->count + 1) * trials->spacing) < MIN(frames, changed) &&
                        next > gba_frame(gba);) {
        if (!play_frames(gba, NULL, next, &(Watcher){0}) || gba_frame(gba) >= changed)
            break;
        uint8_t **checkpoint = &trials->checkpoints[trials->count];
        *checkpoint = *checkpoint ? *checkpoint : memory_resize(NULL, gba_snapshot_size(gba), 1);
        gba_snapshot(gba, *checkpoint);
        trials->checkpoint_frames[trials->count++] = gba_frame(gba);
    }
    play_frames(gba, NULL, frames, &(Watcher){0});
}

static uint32_t unprobed_frames(const Lead *lead, const Route *route) {
    uint32_t probed = MAX((uint32_t)PROBED_FRAMES,
                          lead->route.frames - MIN(lead->route.frames, lead->frame) + PROBED_BEFORE_FAULT);
    return route->frames - MIN(route->frames, probed);
}

static size_t usable_checkpoints(const Trials *trials, uint32_t unprobed, uint32_t changed) {
    size_t usable = trials->count;
    while (usable && trials->checkpoint_frames[usable - 1] >= MIN(changed, unprobed + 1))
        usable--;
    return usable;
}

uint32_t trial_frames(const Trials *trials, const Lead *lead, const Route *route, uint32_t changed) {
    size_t usable = usable_checkpoints(trials, unprobed_frames(lead, route), changed);
    return route->frames - (usable ? trials->checkpoint_frames[usable - 1] : 0);
}

Outcome trial_of_change(Trials *trials, const Lead *lead, const Route *route, uint32_t changed) {
    uint32_t unprobed = unprobed_frames(lead, route);
    size_t usable = usable_checkpoints(trials, unprobed, changed);
    player_restore(trials->player, usable ? trials->checkpoints[usable - 1] : trials->power_on, route);
    uint32_t first = gba_frame(trials->player->gba);
    play_unprobed(trials, unprobed, changed);
    Outcome outcome = play_probed(trials, lead, route, NULL);
    trials->frames += gba_frame(trials->player->gba) - first;
    return outcome;
}
