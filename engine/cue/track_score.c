// The MIDI player: a score on a track. Each note is a sample on a voice of its own, at the cue's priority.
#include "engine/cue/track_player.h"

enum {
    LEVEL_BITS = 15,
    FULL_LEVEL = 1 << LEVEL_BITS,
    CUT_RELEASE = 3,    // frames, for the notes that sound where a part of a score ends
    SHORTEST_PART = 64, // ticks
    MAX_NOTES_AT_ONCE = 4 * CUE_MAX_NOTES,
};

static const CueScore *score_of(const Track *track) {
    return snd_follow(&track->request.medium->data);
}

static uint32_t time_of(const Track *track, uint32_t position) {
    uint64_t scaled = (uint64_t)(position - track->score.first) * track->host->score_scale;
    return track->score.origin + (uint32_t)((scaled + (1u << 31)) >> 32);
}

static unsigned volume_of(const Track *track, const TrackSlot *slot) {
    unsigned volume = slot->note->volume + (slot->note->volume >> 7);
    return (volume * track->mix.volume * slot->level + (1u << (LEVEL_BITS + 7))) >> (LEVEL_BITS + 8);
}

static unsigned pan_of(const Track *track, const TrackSlot *slot) {
    return clamp_between(slot->note->pan + track->mix.pan - SND_CENTRE, SND_LEFT, SND_RIGHT);
}

static uint32_t pitch_of(const Track *track, const TrackSlot *slot) {
    uint32_t pitch = slot->note->amount;
    return track->mix.pitch == SND_NORMAL_PITCH ? pitch : (uint64_t)pitch * track->mix.pitch >> 16;
}

static void silence(Track *track, TrackSlot *slot) {
    if (slot->handle)
        snd_stop(track->host->snd, slot->handle);
    slot->handle = 0;
    slot->decay = 0;
}

static void place(Track *track, const TrackSlot *slot) {
    snd_set_pan(track->host->snd, slot->handle, pan_of(track, slot));
    snd_set_pitch(track->host->snd, slot->handle, pitch_of(track, slot));
}

static void decay(Track *track, TrackSlot *slot) {
    if (slot->level <= slot->decay) {
        silence(track, slot);
        return;
    }
    slot->level -= slot->decay;
    snd_set_volume(track->host->snd, slot->handle, volume_of(track, slot));
}

static void release(Track *track, TrackSlot *slot, uint32_t frames) {
    if (!frames)
        silence(track, slot);
    else if (slot->handle && !slot->decay)
        slot->decay = FULL_LEVEL / frames + 1;
}

static void strike(Track *track, const CueNote *note) {
    const CueScore *score = score_of(track);
    const SndLink *instruments = snd_follow(&score->instruments.first);
    TrackScore *state = &track->score;
    for (; state->used <= note->slot; state->used++)
        state->slots[state->used].handle = state->slots[state->used].decay = 0;
    TrackSlot *slot = &state->slots[note->slot];
    silence(track, slot);
    slot->note = note;
    slot->level = FULL_LEVEL;
    SndEffect effect = snd_effect(
        note->instrument < score->instruments.count ? snd_follow(&instruments[note->instrument]) : NULL);
    effect.pitch = pitch_of(track, slot);
    effect.volume = volume_of(track, slot);
    effect.pan = pan_of(track, slot);
    effect.priority = track->request.priority;
    effect.minimum_play = track->request.minimum_play;
    slot->handle = snd_play(track->host->snd, &effect);
}

static void perform(Track *track, const CueNote *note) {
    if (note->action == CUE_NOTE_START && note->slot < CUE_MAX_NOTES) {
        strike(track, note);
        return;
    }
    if (note->slot >= track->score.used)
        return;
    TrackSlot *slot = &track->score.slots[note->slot];
    if (note->action == CUE_NOTE_RELEASE) {
        release(track, slot, note->amount);
    } else if (slot->handle) {
        slot->note = note;
        snd_set_volume(track->host->snd, slot->handle, volume_of(track, slot));
        place(track, slot);
    }
}

static void begin_pass(Track *track, uint32_t first) {
    const BankTable *table = &score_of(track)->notes;
    const CueNote *notes = snd_follow(&table->first);
    track->score.note = notes ? notes + table_search(table, sizeof *notes, first) : NULL;
    track->score.first = first;
    track->score.notes_end = notes ? notes + table->count : NULL;
}

static bool start(Track *track) {
    const TrackRequest *request = &track->request;
    track->score.origin = track->host->now;
    track->score.decays_at = track->host->next_frame;
    track->score.used = 0;
    begin_pass(track, request->entry);
    return request->from < request->to && request->to - request->from >= SHORTEST_PART;
}

static void stop(Track *track) {
    for (unsigned i = 0; i < track->score.used; i++)
        silence(track, &track->score.slots[i]);
}

// The whole score ends with its own releases. A part has to end the notes that it cuts into.
static void end_pass(Track *track) {
    TrackScore *state = &track->score;
    for (int i = 0; i < MAX_NOTES_AT_ONCE && state->note != state->notes_end &&
                    state->note->position == track->request.to;
         i++, state->note++)
        if (state->note->action == CUE_NOTE_RELEASE)
            perform(track, state->note);
    for (unsigned i = 0; i < state->used && track->request.to < track->request.medium->length; i++)
        release(track, &state->slots[i], CUT_RELEASE);
    track->playing = track->request.loop;
    if (track->playing) {
        state->origin = time_of(track, track->request.to);
        begin_pass(track, track->request.from);
        track_seek_marks(track, track->request.from);
    }
    track_report(track, track->playing ? &track_seam : &track_end);
}

static uint32_t next_position(const Track *track) {
    const TrackScore *state = &track->score;
    uint32_t position = track_next_stop(track);
    return state->note != state->notes_end && state->note->position < position ? state->note->position
                                                                               : position;
}

// An absurd crowd of notes at one time is spread over frames.
static void play_on(Track *track) {
    TrackScore *state = &track->score;
    for (int allowance = MAX_NOTES_AT_ONCE; track->playing; allowance--) {
        uint32_t position = next_position(track),
                 time = allowance > 0 ? time_of(track, position) : track->host->next_frame;
        if (time_is_before(track->host->now, time)) {
            track->due = time_earlier(time, track->due);
            return;
        }
        if (position == track->request.to)
            end_pass(track);
        else if (!track_report_marks(track, position + 1))
            return;
        else
            for (; allowance > 0 && state->note != state->notes_end && state->note->position == position;
                 allowance--)
                perform(track, state->note++);
    }
}

static void decay_all(Track *track) {
    TrackScore *state = &track->score;
    state->decays_at = track->host->next_frame;
    for (TrackSlot *slot = state->slots; slot < state->slots + state->used; slot++)
        if (slot->decay)
            decay(track, slot);
}

// After its end it lasts as long as its notes do.
static void follow_releases(Track *track) {
    const TrackSlot *slot = track->score.slots, *end = slot + track->score.used;
    if (track->playing)
        while (slot < end && !slot->decay)
            slot++;
    else
        while (slot < end && !snd_playing(track->host->snd, slot->handle))
            slot++;
    if (slot < end)
        track->due = time_earlier(track->host->next_frame, track->due);
    else if (!track->playing)
        track_stop(track);
}

static void advance(Track *track) {
    if (!time_is_before(track->host->now, track->score.decays_at))
        decay_all(track);
    play_on(track);
    if (track->player)
        follow_releases(track);
}

static void pause(Track *track) {
    TrackScore *state = &track->score;
    for (unsigned i = 0; i < state->used; i++)
        snd_pause(track->host->snd, state->slots[i].handle, track->paused);
    if (track->paused) {
        state->paused_at = track->host->now;
        return;
    }
    state->origin += track->host->now - state->paused_at;
    state->decays_at = track->host->next_frame;
    track->due = track->host->now;
}

static void set_volume(Track *track) {
    for (const TrackSlot *slot = track->score.slots; slot < track->score.slots + track->score.used; slot++)
        if (slot->handle)
            snd_set_volume(track->host->snd, slot->handle, volume_of(track, slot));
}

static void set_pan_and_pitch(Track *track) {
    for (const TrackSlot *slot = track->score.slots; slot < track->score.slots + track->score.used; slot++)
        if (slot->handle)
            place(track, slot);
}

static uint32_t present_position(const Track *track) {
    const TrackScore *state = &track->score;
    uint64_t samples = (track->paused ? state->paused_at : track->host->now) - state->origin;
    return state->first + (uint32_t)(((samples << 32) + (1u << 31)) / track->host->score_scale);
}

const TrackPlayer track_score_player = {start,           stop, advance, pause, set_volume, set_pan_and_pitch,
                                        present_position};
