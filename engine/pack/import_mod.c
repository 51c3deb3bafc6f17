// ProTracker modules and their kin, and the Soundtracker's with 15 samples.
#include "engine/pack/import.h"

#include "base/memory.h"
#include "engine/pack/dialect.h"
#include "engine/pack/patterns.h"
#include "engine/pack/rehearsal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    TITLE_SIZE = 20,
    SAMPLE_HEADER_SIZE = 30,
    SAMPLE_NAME_SIZE = 22,
    TAG_OFFSET = 1080,
    TAG_SIZE = 4,
    OLD_SAMPLES = 15,
    OLD_PATTERNS = 64,
    CELL_SIZE = 4,
    MAX_VOLUME = 64,
    LONGEST_FALSE_LOOP = 8, // bytes
    MIDDLE_C_HERTZ = 8287,
    DEFAULT_SPEED = 6,
    DEFAULT_TEMPO = 125,
    OLD_MAX_TIMER = 220,
    SIGNAL_EFFECT = 0xE8,
};

enum {
    PLAIN = 1,         // the tag that many trackers share
    PAIRED = 2,        // StarTrekker's eight channels: each pattern is two of four channels
    NOISETRACKER = 4,  // there are no tempos
    FINE_FINETUNE = 8, // a signed byte of sixteenths of a semitone, downwards
    LONG_HEADER = 16,  // four more bytes follow the tag
};

typedef struct Tag {
    const char *text;
    unsigned channels; // 0 if it is no tag
    unsigned traits;
} Tag;

typedef struct Module {
    Bytes file;
    unsigned samples;
    unsigned channels;
    Tag tag;
    const uint8_t *song; // the count of orders, the restart, then the orders
    size_t patterns_offset;
    size_t samples_offset;
} Module;

typedef struct SampleHeader {
    uint32_t length, loop_start, loop_length;
    uint8_t finetune, volume;
} SampleHeader;

static Tag tag_of(const char *text) {
    static const Tag known[] = {
        {"M.K.", 4, PLAIN},
        {"M!K!", 4, 0},
        {"PATT", 4, 0},
        {"NSMS", 4, 0},
        {"LARD", 4, 0},
        {"N.T.", 4, NOISETRACKER},
        {"M&K!", 4, NOISETRACKER | FINE_FINETUNE},
        {"FEST", 4, NOISETRACKER | FINE_FINETUNE},
        {"FLT4", 4, 0},
        {"EXO4", 4, 0},
        {"FLT8", 8, PAIRED},
        {"EXO8", 8, PAIRED},
        {"CD61", 6, 0},
        {"CD81", 8, 0},
        {"OKTA", 8, 0},
        {"OCTA", 8, 0},
        {"FA04", 4, LONG_HEADER},
        {"FA06", 6, LONG_HEADER},
        {"FA08", 8, LONG_HEADER},
        {"TDZ1", 1, 0},
        {"TDZ2", 2, 0},
        {"TDZ3", 3, 0},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (memcmp(text, known[i].text, TAG_SIZE) == 0)
            return known[i];
    if (!isdigit((uint8_t)text[0]))
        return (Tag){0};
    if (memcmp(text + 1, "CHN", 3) == 0)
        return (Tag){.channels = text[0] - '0'};
    bool many = isdigit((uint8_t)text[1]) && text[2] == 'C' && (text[3] == 'H' || text[3] == 'N');
    return (Tag){.channels = many ? (text[0] - '0') * 10 + text[1] - '0' : 0};
}

static Module module_of(Bytes file) {
    Tag tag = file.size < TAG_OFFSET + TAG_SIZE ? (Tag){0} : tag_of((char *)file.data + TAG_OFFSET);
    Module module = {.file = file,
                     .samples = tag.channels ? SND_INSTRUMENTS : OLD_SAMPLES,
                     .channels = tag.channels ? tag.channels : 4,
                     .tag = tag};
    size_t song_offset = TITLE_SIZE + module.samples * SAMPLE_HEADER_SIZE;
    size_t tag_size = tag.traits & LONG_HEADER ? 2 * TAG_SIZE : tag.channels ? TAG_SIZE : 0;
    module.patterns_offset = song_offset + 2 + SND_MAX_ORDERS + tag_size;
    module.song = file.size >= module.patterns_offset ? file.data + song_offset : NULL;
    return module;
}

static unsigned pattern_at(const Module *module, unsigned order) {
    return module->song[2 + order] / (module->tag.traits & PAIRED ? 2 : 1);
}

static SampleHeader sample_header(const Module *module, unsigned index) {
    const uint8_t *fields = module->file.data + TITLE_SIZE + index * SAMPLE_HEADER_SIZE + SAMPLE_NAME_SIZE;
    unsigned start_unit = module->samples == OLD_SAMPLES ? 1 : 2;
    return (SampleHeader){.length = 2 * big_endian(fields, 2),
                          .finetune = fields[2],
                          .volume = fields[3],
                          .loop_start = start_unit * big_endian(fields + 4, 2),
                          .loop_length = 2 * big_endian(fields + 6, 2)};
}

static size_t samples_size(const Module *module) {
    size_t size = 0;
    for (unsigned i = 0; i < module->samples; i++)
        size += sample_header(module, i).length;
    return size;
}

// The patterns that the first `orders` orders call for.
static unsigned pattern_count(const Module *module, unsigned orders) {
    unsigned highest = 0;
    for (unsigned i = 0; i < orders; i++)
        highest = MAX(highest, pattern_at(module, i));
    return highest + 1;
}

// The 15-sample kind has no tag, so it is known by a header that makes sense.
static bool is_mod(Bytes file) {
    Module module = module_of(file);
    if (!module.song || module.samples != OLD_SAMPLES)
        return module.song != NULL;
    for (unsigned i = 0; i < OLD_SAMPLES; i++)
        if (sample_header(&module, i).finetune > 15 || sample_header(&module, i).volume > MAX_VOLUME)
            return false;
    return module.song[0] && module.song[0] <= SND_MAX_ORDERS && module.song[1] <= OLD_MAX_TIMER &&
           pattern_count(&module, module.song[0]) <= OLD_PATTERNS && samples_size(&module);
}

unsigned import_mod_channels(Bytes file) {
    return is_mod(file) ? module_of(file).channels : 0;
}

static size_t end_of_patterns(const Module *module, unsigned orders) {
    return module->patterns_offset +
           (size_t)pattern_count(module, orders) * SND_ROWS * module->channels * CELL_SIZE;
}

// Mod's Grave keeps the tag of four channels for its eight, which show only in the file's size. It has no
// restart, finetunes or volumes. One that is a little short must not pass for four channels with bytes to
// spare.
static bool is_mods_grave(Module module) {
    enum { MOST_MISSING = 64 };
    for (unsigned i = 0; i < module.samples; i++) {
        SampleHeader header = sample_header(&module, i);
        if (header.length && (header.finetune || header.volume != MAX_VOLUME))
            return false;
    }
    module.channels = SND_MAX_CHANNELS;
    size_t size = module.file.size, whole = end_of_patterns(&module, SND_MAX_ORDERS) + samples_size(&module);
    return module.tag.traits & PLAIN && !module.song[1] && size <= whole + 1 && size + MOST_MISSING >= whole;
}

// Some packers leave the header as it was, and their patterns would play as noise.
static bool has_foreign_patterns(const Module *module) {
    enum { LEAST_PERIOD = 14, MOST_PERIOD = 3712, FEWEST_STRAY = 64, STRAY_SHARE = 4 };
    size_t notes = 0, stray = 0, end = end_of_patterns(module, module->song[0]);
    for (size_t at = module->patterns_offset; at < end; at += CELL_SIZE) {
        unsigned word = big_endian(module->file.data + at, 2), period = word & 0xFFF;
        notes += period != 0;
        stray += period && (period < LEAST_PERIOD || period > MOST_PERIOD || word >> 13);
    }
    return stray >= FEWEST_STRAY && stray > notes / STRAY_SHARE;
}

// Counted from 1, as trackers do.
static unsigned first_cut_sample(const Module *module) {
    unsigned count = 0;
    for (size_t end = module->samples_offset; end <= module->file.size;)
        end += sample_header(module, count++).length;
    return count;
}

static bool refuse_truncated(const Module *module, const char *path, Error *error) {
    size_t size = module->file.size, whole = module->samples_offset + samples_size(module);
    if (module->samples_offset > size)
        return error_set(error,
                         "%s: is truncated in its patterns: it has %zu bytes of %zu, which is %zu too few",
                         path, size, whole, whole - size);
    return error_set(
        error,
        "%s: is truncated in its samples: it has %zu bytes of %zu, which is %zu too few, from sample %u on; "
        "to take silence for what is missing, pad it with 'truncate -s %zu'",
        path, size, whole, whole - size, first_cut_sample(module), whole);
}

// Trackers save every pattern in the list of orders, played or not, but some leave rubbish in its tail.
static bool locate_samples(Module *module, const char *path, Error *error) {
    size_t size = module->file.size, sound = samples_size(module);
    size_t all = end_of_patterns(module, SND_MAX_ORDERS), played = end_of_patterns(module, module->song[0]);
    bool rubbish = all + sound > size && (played + sound == size || all > size);
    module->samples_offset = rubbish ? played : all;
    size_t last = 0;
    for (unsigned i = 0; i < module->samples; i++)
        last = sample_header(module, i).length ? sample_header(module, i).length : last;
    // Many modules have always lacked the end of their last sample. More than that is a damaged file.
    return module->samples_offset + sound - last <= size || refuse_truncated(module, path, error);
}

static SndCell read_cell(const Module *module, unsigned pattern, unsigned row, unsigned channel) {
    size_t index = ((size_t)pattern * SND_ROWS + row) * module->channels + channel;
    if (module->tag.traits & PAIRED)
        index = (((size_t)pattern * 2 + channel / 4) * SND_ROWS + row) * 4 + channel % 4;
    const uint8_t *bytes = module->file.data + module->patterns_offset + index * CELL_SIZE;
    unsigned instrument = (bytes[0] & 0xF0) | bytes[2] >> 4;
    return (SndCell){.note = snd_note_from_period(big_endian(bytes, 2) & 0xFFF),
                     .instrument = instrument <= module->samples ? instrument : 0,
                     .effect = bytes[2] & 0xF,
                     .parameter = bytes[3]};
}

// ProTracker gives a sample that does not loop a loop of one word, where other trackers write none.
static bool has_protracker_loops(const Module *module) {
    for (unsigned i = 0; i < module->samples; i++)
        if (sample_header(module, i).length && !sample_header(module, i).loop_length)
            return false;
    return true;
}

static void read_patterns(const Module *module, SndSong *song) {
    bool amiga = module->channels == 4;
    SndCell *cell = song->cells;
    for (unsigned pattern = 0; pattern < song->pattern_count; pattern++)
        for (unsigned row = 0; row < SND_ROWS; row++)
            for (unsigned channel = 0; channel < module->channels; channel++, cell++) {
                *cell = read_cell(module, pattern, row, channel);
                if (cell->note && (cell->note < SND_FIRST_AMIGA_NOTE || cell->note > SND_LAST_AMIGA_NOTE))
                    amiga = false;
            }
    if (amiga)
        song->flags = has_protracker_loops(module) ? SND_SONG_AMIGA | SND_SONG_PROTRACKER : SND_SONG_AMIGA;
}

static void read_song(const Module *module, Resource *draft) {
    unsigned orders = module->song[0], restart = module->song[1];
    SndSong head = {.channels = module->channels,
                    .order_count = orders,
                    .restart =
                        restart < orders && restart != DIALECT_DEFAULT_TIMER && restart != 127 ? restart : 0,
                    .speed = DEFAULT_SPEED,
                    .tempo = DEFAULT_TEMPO,
                    .pattern_count = pattern_count(module, orders)};
    for (unsigned channel = 0; channel < module->channels && channel < SND_MAX_CHANNELS; channel++)
        head.pan[channel] = (channel + 1) & 2 ? SND_RIGHT : SND_LEFT;
    for (unsigned i = 0; i < orders; i++)
        head.orders[i] = pattern_at(module, i);
    SndSong *song = buffer_extend(&draft->bytes, sizeof head + snd_song_cell_count(&head) * sizeof(SndCell));
    *song = head;
    read_patterns(module, song);
    if (module->samples == OLD_SAMPLES)
        dialect_adapt_soundtracker(song, module->song[1]);
    else if (module->tag.traits & NOISETRACKER)
        song->flags |= SND_SONG_NO_TEMPO;
    else if (module->tag.traits & PLAIN && song->flags & SND_SONG_AMIGA)
        dialect_guess_timing(draft);
}

static SndSampleSource sample_source(const Module *module, SampleHeader header, const uint8_t *data) {
    SndSampleSource source = {.pcm = (const int8_t *)data, .length = header.length, .rate = MIDDLE_C_HERTZ};
    uint32_t start = header.loop_start, length = header.loop_length;
    if (start + length > header.length && start / 2 + length <= header.length)
        start /= 2; // some trackers count it in bytes
    if (length <= 2 || start >= header.length ||
        (!start && length <= LONGEST_FALSE_LOOP && length < header.length))
        return source;
    source.loop_length = start + length > header.length ? header.length - start : length;
    if (module->samples == OLD_SAMPLES)
        source.pcm += start; // the Soundtracker plays the loop alone
    else
        source.loop_start = start;
    if (start || module->samples == OLD_SAMPLES)
        source.length = source.loop_start + source.loop_length;
    return source;
}

// A bit for each instrument that the song names, counting from 1.
static uint32_t used_instruments(const SndSong *song) {
    uint32_t used = 0;
    for (unsigned position = 0; position < song->order_count * SND_ROWS; position++) {
        SndCell unpacked[SND_MAX_CHANNELS];
        const SndCell *cells = snd_song_cells(song, position / SND_ROWS, position % SND_ROWS, unpacked);
        for (unsigned i = 0; i < song->channels; i++)
            used |= 1u << cells[i].instrument;
    }
    return used;
}

static void read_instruments(const Module *module, const char *name, Builder *builder, Resource *song) {
    uint32_t used = used_instruments((const SndSong *)song->bytes.data);
    size_t size = samples_size(module);
    uint8_t *whole = memory_allocate(size + 1, 1), *data = whole;
    memcpy(whole, module->file.data + module->samples_offset,
           MIN(size, module->file.size - module->samples_offset));
    for (unsigned i = 0; i < module->samples; i++) {
        SampleHeader header = sample_header(module, i);
        SndInstrument *instrument = &((SndSong *)song->bytes.data)->instruments[i];
        instrument->volume = header.volume < MAX_VOLUME ? header.volume : MAX_VOLUME;
        instrument->finetune =
            (module->tag.traits & FINE_FINETUNE ? -(int8_t)(header.finetune << 3) / 16 : header.finetune) &
            0xF;
        if (header.length > 2 && used >> (i + 1) & 1) {
            char label[BANK_MAX_NAME + 16];
            snprintf(label, sizeof label, "%s #%u", name, i + 1);
            SndSampleSource source = sample_source(module, header, data);
            resource_link(song, (uint8_t *)&instrument->sample - song->bytes.data,
                          builder_add_sample(builder, &source, label));
        }
        data += header.length;
    }
    free(whole);
}

static void read_orders(const SndSong *song, Import *import) {
    import->signals = memory_allocate(import->length, sizeof *import->signals);
    for (unsigned position = 0; position < import->length; position++) {
        SndCell unpacked[SND_MAX_CHANNELS];
        const SndCell *cell = snd_song_cells(song, position / SND_ROWS, position % SND_ROWS, unpacked);
        for (unsigned i = 0; i < song->channels; i++, cell++)
            if ((cell->effect << 4 | cell->parameter >> 4) == SIGNAL_EFFECT)
                import->signals[position] |= 1 << cell->parameter % 16;
        import->rows[position / SND_ROWS] = SND_ROWS;
    }
}

bool import_mod(const ImportFile *file, Builder *builder, Import *import, Error *error) {
    Module module = module_of(file->bytes);
    if (!module.song)
        return error_set(error, "%s: is truncated in its header", file->path);
    if (!module.song[0] || module.song[0] > SND_MAX_ORDERS)
        return error_set(error, "%s: has %u orders, and a song has 1 to %d", file->path, module.song[0],
                         SND_MAX_ORDERS);
    if (is_mods_grave(module))
        module.channels = SND_MAX_CHANNELS;
    if (!locate_samples(&module, file->path, error))
        return false;
    if (has_foreign_patterns(&module))
        return error_set(error, "%s: has patterns that are not ProTracker's: it is packed or damaged",
                         file->path);
    Resource song = {.part = PACK_SONGS};
    read_song(&module, &song);
    patterns_pack(&song.bytes);
    read_instruments(&module, file->name, builder, &song);
    ((SndSong *)song.bytes.data)->gain = rehearsal_gain(&song);
    *import = (Import){.kind = CUE_SONG,
                       .resource = builder_add(builder, &song, file->name),
                       .length = module.song[0] * SND_ROWS};
    read_orders((const SndSong *)import->resource->bytes.data, import);
    return true;
}
