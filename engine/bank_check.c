// The checks behind bank_check(). They cover what the engine follows or indexes unchecked, and take time in
// proportion to the number of items; the players guard their own use of patterns, marks, notes and steps.
#include "engine/bank_file.h"
#include "engine/cue/layout.h"
#include "engine/snd.h"

enum { MAX_INSTRUMENTS = 256, MAX_RECORDS = 1 << 22, MAX_VOLUME = 64, MIN_TEMPO = 32 };

typedef struct Extent {
    const uint8_t *start;
    size_t size;
} Extent;

typedef bool ItemCheck(const Extent *file, const SndLink *link);

// The bytes between a link's target and the end of the file; 0 if it leads nowhere.
static size_t room_at(const Extent *file, const SndLink *link) {
    uint32_t offset = (uint32_t)((const uint8_t *)link - file->start) + (uint32_t)*link;
    return *link && offset < file->size ? file->size - offset : 0;
}

// The target of a link, if it is aligned and has room for `size` bytes.
static const void *reach(const Extent *file, const SndLink *link, size_t size) {
    return *link % 4 == 0 && size <= room_at(file, link) ? snd_follow(link) : NULL;
}

static bool table_fits(const Extent *file, const BankTable *table, size_t record_size, uint32_t max) {
    if (!table->count)
        return !table->first;
    return table->count <= max && reach(file, &table->first, table->count * record_size);
}

static bool text_fits(const Extent *file, const SndLink *link, size_t longest) {
    size_t room = room_at(file, link);
    const char *text = room ? snd_follow(link) : NULL;
    for (size_t i = 0; i < room && i <= longest; i++)
        if (!text[i])
            return true;
    return false;
}

static bool sample_agrees(const SndSample *sample, uint32_t loop_start) {
    SndSampleSource source = {NULL, sample->length, loop_start, sample->loop_length, sample->rate};
    SndSample header;
    snd_sample_write_header(&header, &source);
    return header.end == sample->end && header.rewind == sample->rewind;
}

// Its header must be one that the packer could have written, with any loop at the end or at the start.
static bool side_is_sound(const SndSample *sample, size_t room) {
    if (room < sizeof *sample || !sample->rate || sample->rate > SND_MAX_SAMPLE_RATE ||
        sample->length > SND_MAX_SAMPLE_LENGTH || sample->loop_length > sample->length)
        return false;
    uint32_t loop_at_end = sample->loop_length ? sample->length - sample->loop_length : 0;
    return (sample_agrees(sample, loop_at_end) || sample_agrees(sample, 0)) &&
           snd_sample_stored_size(sample) <= room;
}

static bool sample_is_sound(const Extent *file, const SndLink *link) {
    const SndSample *sample = reach(file, link, sizeof *sample);
    if (!sample || !side_is_sound(sample, room_at(file, link)))
        return false;
    const SndSample *right = snd_sample_right(sample);
    return !sample->stereo || (side_is_sound(right, room_at(file, link) - snd_sample_stored_size(sample)) &&
                               right->length == sample->length);
}

static bool song_sample_is_sound(const Extent *file, const SndLink *link) {
    return sample_is_sound(file, link) && !((const SndSample *)snd_follow(link))->compressed;
}

static bool instruments_are_sound(const Extent *file, const SndSong *song) {
    for (int i = 0; i < SND_INSTRUMENTS; i++) {
        const SndInstrument *instrument = &song->instruments[i];
        if (instrument->volume > MAX_VOLUME || instrument->finetune > 15 ||
            (instrument->sample && !song_sample_is_sound(file, &instrument->sample)))
            return false;
    }
    return true;
}

static bool patterns_fit(const Extent *file, const SndLink *link, const SndSong *song) {
    if (!(song->flags & SND_SONG_PACKED))
        return reach(file, link, sizeof *song + snd_song_cell_count(song) * sizeof(SndCell));
    const uint16_t *size = (const uint16_t *)song->cells;
    return reach(file, link, sizeof *song + (1 + (size_t)song->pattern_count * SND_ROWS) * sizeof *size) &&
           reach(file, link, sizeof *song + *size + SND_LONGEST_PACKED_ROW);
}

static bool baked_song_is_sound(const Extent *file, const SndBakedSong *song) {
    const SndBakedInstrument *instruments =
        reach(file, &song->instruments, song->instrument_count * sizeof *instruments);
    if (!instruments || !song->voices || song->voices > SND_MAX_SONG_VOICES || !song->order_count ||
        song->instrument_count > SND_BAKED_MAX_INSTRUMENTS || !song->segment_count || !song->list_count ||
        song->size > SND_MAX_SAMPLE_LENGTH)
        return false;
    for (unsigned i = 0; i < song->instrument_count; i++)
        if (instruments[i].gain > SND_BAKED_FULL_GAIN || !song_sample_is_sound(file, &instruments[i].sample))
            return false;
    const uint8_t *commands = reach(file, &song->commands, song->size + SND_BAKED_LONGEST_COMMAND);
    for (unsigned i = 0; i < SND_BAKED_LONGEST_COMMAND; i++)
        if (!commands || commands[song->size + i] != SND_DO_END)
            return false;
    return reach(file, &song->segments, song->segment_count * sizeof(SndSegment)) &&
           reach(file, &song->lists, (size_t)song->list_count * (1 + song->voices) * SND_BAKED_OFFSET_SIZE);
}

static bool song_is_sound(const Extent *file, const SndLink *link) {
    const SndSong *song = reach(file, link, sizeof(SndBakedSong));
    if (!song || song->gain > SND_FULL_VOLUME)
        return false;
    if (snd_song_baked(song))
        return baked_song_is_sound(file, snd_song_baked(song));
    if (!reach(file, link, sizeof *song) || !song->channels || song->channels > SND_MAX_CHANNELS ||
        song->order_count > SND_MAX_ORDERS || song->restart >= song->order_count || !song->speed ||
        song->tempo < MIN_TEMPO)
        return false;
    for (int i = 0; i < song->order_count; i++)
        if (song->orders[i] >= song->pattern_count)
            return false;
    return patterns_fit(file, link, song) && instruments_are_sound(file, song);
}

static bool variants_are_sound(const Extent *file, const SndVariant *variants, unsigned count) {
    if (!count || count * sizeof *variants > (size_t)(file->start + file->size - (const uint8_t *)variants))
        return false;
    for (unsigned i = 0; i < count; i++)
        if (variants[i].volume > SND_FULL_VOLUME || !sample_is_sound(file, &variants[i].sample))
            return false;
    return true;
}

static bool event_is_sound(const Extent *file, const SndLink *link) {
    const SndEvent *event = reach(file, link, sizeof *event);
    return event && event->volume <= SND_FULL_VOLUME &&
           variants_are_sound(file, event->variants, event->variant_count);
}

static bool state_is_sound(const Extent *file, const SndLink *link) {
    const SndState *state = reach(file, link, sizeof *state);
    return state && state->volume <= SND_FULL_VOLUME &&
           variants_are_sound(file, state->variants, state->variant_count);
}

static bool score_is_sound(const Extent *file, const SndLink *link) {
    const CueScore *score = reach(file, link, sizeof *score);
    if (!score || !table_fits(file, &score->notes, sizeof(CueNote), MAX_RECORDS) ||
        !table_fits(file, &score->instruments, sizeof(SndLink), MAX_INSTRUMENTS))
        return false;
    const SndLink *instruments = snd_follow(&score->instruments.first);
    for (uint32_t i = 0; i < score->instruments.count; i++)
        if (!sample_is_sound(file, &instruments[i]))
            return false;
    return true;
}

static bool medium_is_sound(const Extent *file, const SndLink *link) {
    static ItemCheck *const checks[CUE_MEDIUM_KINDS] = {
        [CUE_SAMPLE] = sample_is_sound, [CUE_SONG] = song_is_sound, [CUE_SCORE] = score_is_sound};
    const CueMedium *medium = reach(file, link, sizeof *medium);
    return medium && medium->kind < CUE_MEDIUM_KINDS && checks[medium->kind](file, &medium->data) &&
           table_fits(file, &medium->marks, sizeof(CueMark), CUE_MAX_MARKS) &&
           table_fits(file, &medium->labels, sizeof(CueLandmark), CUE_MAX_LABELS + CUE_LOOP_LABELS) &&
           table_fits(file, &medium->rows, sizeof(CueLandmark), (UINT8_MAX + 1) * SND_BAKED_ROWS);
}

static bool rules_are_sound(const Extent *file, const SndLink *link) {
    const Cue *cue = reach(file, link, sizeof *cue + sizeof(CueRules));
    return cue && table_fits(file, &cue_rules(cue)->ducks, sizeof(CueDuck), CUE_MAX_BUSES) &&
           table_fits(file, &cue_rules(cue)->curves, sizeof(CueCurve), CUE_MAX_CURVES);
}

static bool cue_is_sound(const Extent *file, const SndLink *link) {
    const Cue *cue = reach(file, link, sizeof *cue);
    if (!cue || !table_fits(file, &cue->pool, sizeof(CueChoice), CUE_MAX_POOL) ||
        !table_fits(file, &cue->steps, sizeof(CueStep), CUE_MAX_STEPS) ||
        !table_fits(file, &cue->stops, sizeof(BankId), CUE_MAX_STOPS) ||
        (cue->has_rules && !rules_are_sound(file, link)))
        return false;
    const CueChoice *pool = snd_follow(&cue->pool.first);
    for (uint32_t i = 0; i < cue->pool.count; i++)
        if (!medium_is_sound(file, &pool[i].medium))
            return false;
    return true;
}

static bool tag_is_sound(const Extent *file, const SndLink *link) {
    (void)file;
    return !*link;
}

static bool entry_is_sound(const Extent *file, const BankEntry *entry, unsigned id) {
    static ItemCheck *const checks[BANK_KINDS] = {
        [BANK_SAMPLE] = sample_is_sound, [BANK_SONG] = song_is_sound, [BANK_EVENT] = event_is_sound,
        [BANK_STATE] = state_is_sound,   [BANK_CUE] = cue_is_sound,   [BANK_TAG] = tag_is_sound,
        [BANK_BUS] = tag_is_sound};
    return entry->next > id && text_fits(file, &entry->name, BANK_MAX_NAME) &&
           (!entry->comment || text_fits(file, &entry->comment, BANK_MAX_COMMENT)) &&
           entry->kind < BANK_KINDS && checks[entry->kind](file, &entry->item);
}

static bool directory_is_sound(const Extent *file, const Bank *bank) {
    uint32_t buckets = bank->buckets.count;
    SndRate rate = (SndRate)bank->rate;
    return rate && rate <= SND_RATE_31536 && rate == bank->rate &&
           snd_nearest_rate(snd_hertz(rate)) == rate && bank->histories <= CUE_MAX_HISTORIES && buckets &&
           !(buckets & (buckets - 1)) && table_fits(file, &bank->buckets, sizeof(BankId), BANK_MAX_ENTRIES) &&
           table_fits(file, &bank->entries, sizeof(BankEntry), BANK_MAX_ENTRIES);
}

BankStatus bank_check(const void *file, size_t size) {
    const Bank *bank;
    BankStatus status = bank_locate(file, &size, &bank);
    if (status != BANK_OK)
        return status;
    Extent extent = {file, size};
    if (!directory_is_sound(&extent, bank))
        return BANK_DAMAGED;
    for (unsigned id = 0; id < bank->entries.count; id++)
        if (!entry_is_sound(&extent, bank_entry(bank, id), id))
            return BANK_DAMAGED;
    return BANK_OK;
}
