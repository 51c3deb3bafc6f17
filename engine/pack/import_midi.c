// MIDI files: their tempo map, beats, bars and markers, and the score that the engine plays.
#include "engine/pack/performance.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>

enum { DEFAULT_TEMPO = 500000, SHORTEST_BEAT_POWER = 6, EIGHTH_POWER = 3 };

typedef struct Conductor {
    unsigned ticks_per_quarter;
    uint64_t tick;
    double seconds; // at `tick`
    uint32_t tempo; // microseconds a quarter note
    double beat_ticks;
    double next_beat; // its tick
    unsigned beats_per_bar;
    unsigned beat; // the next one's place in its bar
} Conductor;

static double seconds_at(const Conductor *conductor, double tick) {
    return conductor->seconds +
           (tick - (double)conductor->tick) * conductor->tempo / 1e6 / conductor->ticks_per_quarter;
}

static uint32_t position_at(const Conductor *conductor, double tick) {
    return (uint32_t)round(seconds_at(conductor, tick) * CUE_SCORE_HERTZ);
}

// Marks the beats before `tick`; a change of meter there may yet move the next one.
static bool advance(Conductor *conductor, uint64_t tick, Import *import, Error *error) {
    if (seconds_at(conductor, (double)tick) * 1000 > CUE_MAX_TIME)
        return error_set(error, "lasts more than the limit of %d minutes", CUE_MAX_TIME / 60000);
    while (conductor->next_beat < (double)tick && import->mark_count <= CUE_MAX_MARKS) {
        import_add_mark(import, position_at(conductor, conductor->next_beat),
                        conductor->beat ? CUE_BEAT : CUE_BEAT | CUE_BAR, NULL);
        conductor->beat = (conductor->beat + 1) % conductor->beats_per_bar;
        conductor->next_beat += conductor->beat_ticks;
    }
    conductor->seconds = seconds_at(conductor, (double)tick);
    conductor->tick = tick;
    return true;
}

// A new meter begins a bar. In 6/8, 9/8 and 12/8 a beat is three eighths.
static void set_meter(Conductor *conductor, unsigned count, unsigned power) {
    unsigned grouping = power == EIGHTH_POWER && count > 3 && count % 3 == 0 ? 3 : 1;
    conductor->beats_per_bar = count / grouping;
    conductor->beat_ticks = 4.0 * conductor->ticks_per_quarter * grouping / (1 << power);
    conductor->next_beat = (double)conductor->tick;
    conductor->beat = 0;
}

static void conduct(Conductor *conductor, const SmfEvent *event, Import *import) {
    if (event->meta == SMF_TEMPO && event->size == 3)
        conductor->tempo = big_endian(event->data, 3);
    else if (event->meta == SMF_METER && event->size >= 2 && event->data[0] &&
             event->data[1] <= SHORTEST_BEAT_POWER)
        set_meter(conductor, event->data[0], event->data[1]);
    else if (event->meta == SMF_MARKER || event->meta == SMF_CUE_POINT)
        import_add_mark(import, position_at(conductor, (double)event->tick), CUE_MARKER,
                        text_format("%.*s", (int)event->size, (const char *)event->data));
}

static bool perform(const Smf *smf, Performance *performance, Import *import, Error *error) {
    Conductor conductor = {.ticks_per_quarter = smf->ticks_per_quarter, .tempo = DEFAULT_TEMPO};
    set_meter(&conductor, 4, 2);
    for (const SmfEvent *event = smf->events; event < smf->events + smf->count; event++) {
        if (!advance(&conductor, event->tick, import, error))
            return false;
        performance->position = position_at(&conductor, (double)event->tick);
        if (event->status == SMF_META)
            conduct(&conductor, event, import);
        else if (event->status < SMF_SYSTEM && !performance_play(performance, event, error))
            return false;
    }
    performance_end(performance);
    import->length = performance->position;
    return true;
}

// The score lists only the instruments that it plays.
static Resource *store_score(Performance *performance, const char *name, Builder *builder) {
    enum { MAX_INSTRUMENTS = UINT8_MAX + 1 };
    Resource *samples[MAX_INSTRUMENTS];
    unsigned places[MAX_INSTRUMENTS] = {0}, count = 0;
    for (CueNote *note = performance->notes; note < performance->notes + performance->count; note++) {
        if (note->action == CUE_NOTE_START && !places[note->instrument]) {
            samples[count] = performance->orchestra->instruments[note->instrument].sample;
            places[note->instrument] = ++count;
        }
        note->instrument = note->action == CUE_NOTE_START ? places[note->instrument] - 1 : 0;
    }
    Resource score = {.part = PACK_SCORES};
    buffer_extend(&score.bytes, sizeof(CueScore));
    buffer_append_table(&score.bytes, offsetof(CueScore, notes), performance->notes, performance->count,
                        sizeof(CueNote));
    const SndLink links[MAX_INSTRUMENTS] = {0};
    size_t first =
        buffer_append_table(&score.bytes, offsetof(CueScore, instruments), links, count, sizeof *links);
    for (unsigned i = 0; i < count; i++)
        resource_link(&score, first + i * sizeof *links, samples[i]);
    return builder_add(builder, &score, name);
}

static bool import_events(const ImportFile *file, const Smf *smf, const Orchestra *orchestra,
                          Builder *builder, Import *import, Error *error) {
    Performance performance;
    performance_begin(&performance, orchestra);
    bool done = perform(smf, &performance, import, error);
    if (done) {
        Resource original = {.part = PACK_MIDI_FILES};
        buffer_append(&original.bytes, file->bytes.data, file->bytes.size);
        builder_add(builder, &original, path_name(file->path));
        import->resource = store_score(&performance, file->name, builder);
    } else {
        error_prefix(error, "%s: ", file->path);
    }
    free(performance.notes);
    return done;
}

bool import_midi(const ImportFile *file, const Orchestra *orchestra, Builder *builder, Import *import,
                 Error *error) {
    *import = (Import){.kind = CUE_SCORE, .hertz = CUE_SCORE_HERTZ};
    Smf smf = {0};
    bool done = smf_parse(file, &smf, error) && import_events(file, &smf, orchestra, builder, import, error);
    free(smf.events);
    return done;
}
