// Transitions that enter a piece somewhere other than its start: at a marker, or at the place that the music
// had reached. Places are compared in beats, so the two pieces may differ in kind and in tempo.
#include "engine/cue/manager.h"

// The beat that a position is in: its number from 0, and where it begins and ends.
typedef struct Beat {
    uint32_t number, begin, end;
} Beat;

// The last beat that neither has a number above `number` nor begins after `position`.
static Beat find_beat(const CueMedium *medium, uint32_t number, uint32_t position) {
    const CueMark *marks = snd_follow(&medium->marks.first);
    Beat beat = {0, 0, medium->length};
    uint32_t count = 0;
    for (uint32_t i = 0; i < medium->marks.count; i++) {
        if (!(marks[i].boundaries & CUE_BEAT))
            continue;
        if (count && (count > number || marks[i].position > position)) {
            beat.end = marks[i].position;
            break;
        }
        beat.number = count++;
        beat.begin = marks[i].position;
    }
    return beat;
}

static uint32_t beats_at(const CueMedium *medium, uint32_t position) {
    Beat beat = find_beat(medium, UINT32_MAX, position);
    bool inside = beat.begin < position && position < beat.end;
    uint64_t into =
        inside ? ((uint64_t)(position - beat.begin) << CUE_PLACE_BITS) / (beat.end - beat.begin) : 0;
    return (beat.number << CUE_PLACE_BITS) + (uint32_t)into;
}

// A shorter piece is taken to have gone round.
static uint32_t position_at(const CueMedium *medium, uint32_t beats) {
    uint32_t number = beats >> CUE_PLACE_BITS, fraction = beats % (1 << CUE_PLACE_BITS);
    Beat beat = find_beat(medium, number, UINT32_MAX);
    if (beat.number < number)
        beat = find_beat(medium, number % (beat.number + 1), UINT32_MAX);
    uint64_t into = (uint64_t)(beat.end - beat.begin) * fraction;
    return beat.begin + (uint32_t)((into + (1 << (CUE_PLACE_BITS - 1))) >> CUE_PLACE_BITS);
}

// A song's speed is its tempo, a sample's is its pitch, and a score has only one.
static uint32_t beat_as_played(const Track *track) {
    const CueMedium *medium = track->request.medium;
    uint32_t speed = medium->kind == CUE_SONG     ? track->arrangement.tempo
                     : medium->kind == CUE_SAMPLE ? track->mix.pitch
                                                  : SND_NORMAL_TEMPO;
    return speed ? medium->beat * (uint32_t)SND_NORMAL_TEMPO / speed : 0;
}

void entry_note_place(const Cues *cues, CueRun *run) {
    CuePlace *place = &run->ruling.place;
    *place = (CuePlace){.marker = place->marker};
    if (!cues->music || !cues->music->track.playing)
        return;
    const Track *track = &cues->music->track;
    const CueMedium *medium = track->request.medium;
    if (run->rules->match_tempo)
        place->beat = beat_as_played(track);
    if (run->rules->entry != CUE_ENTER_SAME_POSITION)
        return;
    uint32_t position = track_position(track);
    place->in_beats = medium->boundaries & CUE_BEAT;
    if (place->in_beats)
        place->beats = beats_at(medium, position);
    if (medium->density)
        place->milliseconds = (uint32_t)(((uint64_t)position << 16) / medium->density);
}

static uint32_t same_position(const CuePlace *place, const CueMedium *medium) {
    if (place->in_beats && medium->boundaries & CUE_BEAT)
        return position_at(medium, place->beats);
    return medium->length ? medium_position_at(medium, place->milliseconds) % medium->length : 0;
}

static const CueLandmark *entry_label(const CueRun *run, const CueMedium *medium) {
    if (run->rules->entry_marker != BANK_NONE)
        return medium_label(medium, run->rules->entry_marker);
    const BankEntry *tag = bank_find(run->bank, BANK_TAG, run->ruling.place.marker);
    return tag ? medium_label(medium, tag - bank_entry(run->bank, 0)) : NULL;
}

void entry_choose(CueRun *run, TrackRequest *request) {
    const CuePlace *place = &run->ruling.place;
    const CueMedium *medium = request->medium;
    run->ruling.entered = true;
    if (place->beat && medium->beat)
        track_set_tempo(&run->track, medium->beat * (uint32_t)SND_NORMAL_TEMPO / place->beat);
    if (run->rules->entry == CUE_ENTER_SAME_POSITION && (place->in_beats || place->milliseconds))
        request->entry = same_position(place, medium);
    const CueLandmark *label = run->rules->entry == CUE_ENTER_MARKER ? entry_label(run, medium) : NULL;
    if (label)
        request->entry = label->position;
}
