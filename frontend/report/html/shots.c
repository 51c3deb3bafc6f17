#include "frontend/report/html/shots.h"

#include "base/memory.h"
#include "frontend/report/wording.h"

// A program has started once it has gone this many frames with never two in a row that had no time to spare.
// That allows for games that run at 30 frames a second. One that has not after ten seconds is simply slow.
enum { STEADY_FRAMES = 16, LONGEST_START_UP = 600 };
// More frames than this in a row with no time to spare are a load, and not slow play.
enum { LONGEST_SLOW_PLAY = 8 };

typedef struct Chooser {
    const Result *result;
    ShotRank rank; // only frames of this rank are taken for now
    Shots shots;
} Chooser;

static void want(Chooser *chooser, ShotRank rank, uint32_t frame, bool with_sound) {
    Shots *shots = &chooser->shots;
    size_t i = 0;
    while (i < shots->count && shots->list[i].frame != frame)
        i++;
    if (rank != chooser->rank || i == SHOTS_MAX || frame >= chooser->result->profile.frames)
        return;
    if (i == shots->count)
        shots->list[shots->count++] = (Shot){.frame = frame, .rank = rank};
    shots->list[i].with_sound |= with_sound;
}

static bool is_steady_from(const Profile *profile, uint32_t first) {
    const uint32_t *idle = profile->per_frame[FIGURE_IDLE];
    for (uint32_t frame = first + 1; frame < MIN(first + STEADY_FRAMES, profile->frames); frame++)
        if (!idle[frame] && !idle[frame - 1])
            return false;
    return true;
}

// The frame in which the program first waits still has the last of its start-up work, so play begins after
// it.
static uint32_t first_played_frame(const Profile *profile) {
    uint32_t first_wait = profile->frames, start = 0;
    for (uint32_t frame = 0; !start && frame + 1 < MIN(LONGEST_START_UP, profile->frames); frame++) {
        if (!profile->per_frame[FIGURE_IDLE][frame])
            continue;
        first_wait = MIN(first_wait, frame);
        start = is_steady_from(profile, frame) ? frame + 1 : 0;
    }
    if (!start && first_wait < profile->frames)
        start = first_wait + 1;
    return MAX(start, profile->skip);
}

// The run is taken in stretches, each of which ends with a frame that has time to spare.
uint32_t shots_busiest_frame(const Profile *profile) {
    const uint32_t *busy = profile->per_frame[FIGURE_BUSY], *idle = profile->per_frame[FIGURE_IDLE];
    uint32_t busiest = UINT32_MAX;
    for (uint32_t first = first_played_frame(profile), last; first < profile->frames; first = last + 1) {
        for (last = first; !idle[last] && last + 1 < profile->frames;)
            last++;
        for (uint32_t frame = first; frame <= last && last - first <= LONGEST_SLOW_PLAY; frame++)
            busiest = busiest == UINT32_MAX || busy[frame] > busy[busiest] ? frame : busiest;
    }
    return busiest == UINT32_MAX ? profile->statistics[FIGURE_BUSY].worst_frame : busiest;
}

uint32_t shots_typical_frame(const Profile *profile) {
    uint32_t count = measured_frames(profile);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t frame = profile->skip + (count / 2 + i) % count;
        if (profile->per_frame[FIGURE_BUSY][frame] == profile->statistics[FIGURE_BUSY].p50)
            return frame;
    }
    return 0;
}

uint32_t shots_sound_frame(const Findings *findings) {
    const SoundStream *closest = findings->streams;
    for (size_t i = 1; i < findings->stream_count; i++)
        if (findings->streams[i].least_lead < closest->least_lead)
            closest = &findings->streams[i];
    return closest->least_lead == MARGIN_UNMEASURED ? (closest->first_frame + closest->last_frame) / 2
                                                    : closest->least_lead_at.frame;
}

static void want_extremes(Chooser *chooser) {
    const Profile *profile = &chooser->result->profile;
    const Findings *findings = &chooser->result->findings;
    const HblankMargins *hblank = &findings->hblank;
    want(chooser, RANK_RECORD, shots_typical_frame(profile), false);
    want(chooser, RANK_BUSIEST, shots_busiest_frame(profile), false);
    want(chooser, RANK_RECORD, profile->statistics[FIGURE_BUSY].worst_frame, false);
    if (profile->mixer_found_by != MIXER_NONE)
        want(chooser, RANK_RECORD, profile->statistics[FIGURE_MIXER].worst_frame, false);
    if ((hblank->handlers || hblank->transfers) && hblank->worst.least_slack != MARGIN_UNMEASURED)
        want(chooser, RANK_RECORD, hblank->least_slack_at.frame, false);
    if (findings->picture.worst.vblank_slack != MARGIN_UNMEASURED)
        want(chooser, RANK_RECORD, findings->picture.least_slack_at.frame, false);
    if (findings->picture.worst.sprite_cycles)
        want(chooser, RANK_RECORD, findings->picture.fullest_line_at.frame, false);
    if (findings->stream_count)
        want(chooser, RANK_RECORD, shots_sound_frame(findings), true);
}

ShotRank shots_rank_of(const Findings *findings, size_t index) {
    const Finding *finding = &findings->list[index];
    bool is_error = finding->severity == FINDING_ERROR;
    for (const Finding *earlier = findings->list; earlier < finding; earlier++)
        if (earlier->kind == finding->kind && earlier->severity == finding->severity)
            return is_error ? RANK_ERROR : RANK_WARNING;
    return is_error ? RANK_FIRST_ERROR : RANK_FIRST_WARNING;
}

// Sound is mixed ahead, so what spoiled it often ran in the frame before.
static void want_findings(Chooser *chooser) {
    const Findings *findings = &chooser->result->findings;
    for (size_t i = 0; i < findings->count; i++) {
        uint32_t frame = findings->list[i].worst.frame;
        bool is_of_sound = finding_kind_family(findings->list[i].kind) == FAMILY_SOUND;
        want(chooser, shots_rank_of(findings, i), frame, is_of_sound);
        if (is_of_sound && frame)
            want(chooser, RANK_CONTEXT, frame - 1, false);
    }
}

static void want_failures(Chooser *chooser, const Verdicts *verdicts) {
    for (const Verdict *verdict = verdicts->list; verdict < verdicts->list + verdicts->count; verdict++)
        if (!verdict->passed && verdict->has_moment && !verdict->in_result && !verdict->phase)
            want(chooser, RANK_FIRST_ERROR, verdict->moment.frame, false);
}

Shots shots_choose(const ReportRun *run) {
    Chooser chooser = {.result = run->result};
    for (chooser.rank = RANK_FIRST_ERROR; chooser.rank < RANK_END; chooser.rank++) {
        if (run->result->crash.happened)
            want(&chooser, RANK_FIRST_ERROR, gba_moment(run->result->crash.cause.time).frame, false);
        want_findings(&chooser);
        want_failures(&chooser, &run->verdicts);
        want_extremes(&chooser);
    }
    return chooser.shots;
}
