// A sample on a track. It goes through the event scheduler, and so may wait for a voice or lose it.
#include "engine/cue/track_player.h"

enum {
    SHORTEST_MARKED_LOOP = 256, // a shorter one would come round many times a frame, so it reports no marks
    LONGEST_STEP = 32,          // source frames in one output sample
};

static bool start(Track *track) {
    const TrackRequest *request = &track->request;
    const SndSample *sample = snd_follow(&request->medium->data);
    if (request->from >= request->to || request->to > sample->length)
        return false;
    bool own_loop =
        request->loop && !request->sheet_loop && sample->loop_length && request->to == sample->length;
    SndEffect effect = {.sample = sample,
                        .pitch = track->mix.pitch,
                        .from = request->entry,
                        .to = own_loop ? 0 : request->to,
                        .volume = track->mix.volume,
                        .pan = track->mix.pan,
                        .voice = SND_ANY_VOICE,
                        .priority = request->priority,
                        .loop = request->loop && !own_loop,
                        .minimum_play = request->minimum_play};
    TrackSample *state = &track->sample;
    state->handle = snd_schedule(track->host->snd, &effect, request->expiry);
    if (request->entry != request->from)
        snd_set_loop_start(track->host->snd, state->handle, request->from);
    state->loop_start = own_loop ? sample->length - sample->loop_length : request->from;
    state->target = request->entry;
    state->time = track->host->now;
    state->timed = true;
    track->lost = !state->handle;
    return state->handle != 0;
}

static void stop(Track *track) {
    snd_stop(track->host->snd, track->sample.handle);
}

// Works out when the target will be reached at the present pitch.
static void predict(Track *track) {
    TrackSample *state = &track->sample;
    const TrackHost *host = track->host;
    uint32_t wait = snd_time_until(host->snd, state->handle, state->target);
    state->time = host->now + (wait > FAR_FUTURE ? FAR_FUTURE : wait ? wait : 1);
    track->due = time_earlier(state->time, track->due);
}

static void aim(Track *track) {
    TrackSample *state = &track->sample;
    const TrackRequest *request = &track->request;
    state->target = track_next_stop(track);
    state->timed = !request->loop || state->target < state->loop_start ||
                   (track->marks_end && request->to - state->loop_start >= SHORTEST_MARKED_LOOP);
    if (state->timed)
        predict(track);
}

static bool go_round(Track *track) {
    if (!track_report_marks(track, track->request.to))
        return false;
    track_seek_marks(track, track->sample.loop_start);
    return track_report(track, &track_seam);
}

// The position may have stepped over the target, and over the loop's end as well.
static void arrive(Track *track) {
    const TrackSample *state = &track->sample;
    uint32_t position = snd_position(track->host->snd, state->handle);
    bool wrapped = state->target == track->request.to || position < state->target;
    if ((!wrapped || go_round(track)) && track_report_marks(track, position + 1))
        aim(track);
}

// Its last step may have passed some marks. One that lost its voice has not reached them.
static void finish(Track *track, bool arrived) {
    bool ran_out =
        arrived && !track->request.loop && track->request.to - track->sample.target <= LONGEST_STEP;
    track->lost = !ran_out;
    if (!ran_out || track_report_marks(track, track->request.to))
        track_finish(track);
}

static void advance(Track *track) {
    TrackSample *state = &track->sample;
    const TrackHost *host = track->host;
    bool arrived = state->timed && !time_is_before(host->now, state->time);
    if (!snd_playing(host->snd, state->handle))
        finish(track, arrived);
    else if (arrived && track->request.expiry && snd_waiting(host->snd, state->handle))
        track->due = host->next_frame;
    else if (arrived)
        arrive(track);
    else if (state->timed)
        track->due = time_earlier(state->time, track->due);
}

// One that waits for a voice still has its start for a target.
static void predict_again(Track *track) {
    if (track->paused || !track->sample.timed)
        return;
    if (track->sample.target == track->request.entry && !time_is_before(track->host->now, track->sample.time))
        track->due = time_earlier(track->host->next_frame, track->due);
    else
        predict(track);
}

static void pause(Track *track) {
    snd_pause(track->host->snd, track->sample.handle, track->paused);
    predict_again(track);
}

static void set_volume(Track *track) {
    snd_set_volume(track->host->snd, track->sample.handle, track->mix.volume);
}

static void set_pan_and_pitch(Track *track) {
    snd_set_pan(track->host->snd, track->sample.handle, track->mix.pan);
    snd_set_pitch(track->host->snd, track->sample.handle, track->mix.pitch);
    predict_again(track);
}

static uint32_t present_position(const Track *track) {
    return snd_position(track->host->snd, track->sample.handle);
}

const TrackPlayer track_sample_player = {start,           stop, advance, pause, set_volume, set_pan_and_pitch,
                                         present_position};
