// WAV, MOD and MIDI files on their way into a bank.
#include "engine/pack/buffer.h"
#include "testsuite/support/media.h"
#include "testsuite/support/program.h"

#include <math.h>
#include <sndfile.h>

enum { BIAS = 0x80, MOD_SONG = 950, MOD_PATTERNS = 1084, MOD_FIRST_SAMPLE = 42, LAST_SAMPLE_SIZE = 32 };

static double level_at(const SndSample *sample, uint32_t position) {
    return (double)(sample->data[position] - BIAS) / (1 << sample->boost);
}

static const void *pack_one(const char *name) {
    Bytes bank = media_pack_file(name)->bank;
    ck_assert_int_eq(bank_check(bank.data, bank.size), BANK_OK);
    return bank.data;
}

typedef struct Format {
    int rate, channels, format;
} Format;

// Half a second of a sine at half of full scale, in every channel.
static const SndSample *pack_sine(Format format, double hertz) {
    folder_enter();
    SF_INFO info = {.samplerate = format.rate, .channels = format.channels, .format = format.format};
    SNDFILE *file = sf_open("sine.wav", SFM_WRITE, &info);
    for (int i = 0; i < format.rate / 2; i++) {
        double level = sin(2 * M_PI * hertz * i / format.rate) / 2;
        sf_writef_double(file, (double[]){level, level, level, level, level, level}, 1);
    }
    sf_close(file);
    Bytes bytes = folder_read("sine.wav");
    media_put("sine.wav", bytes.data, bytes.size);
    return snd_bank_sample(pack_one("sine.wav"), "sine");
}

static const Format formats[] = {
    {44100, 2, SF_FORMAT_AIFF | SF_FORMAT_PCM_16},  {44100, 2, SF_FORMAT_FLAC | SF_FORMAT_PCM_24},
    {44100, 2, SF_FORMAT_OGG | SF_FORMAT_VORBIS},   {8000, 1, SF_FORMAT_WAV | SF_FORMAT_PCM_U8},
    {8000, 1, SF_FORMAT_WAV | SF_FORMAT_ULAW},      {11025, 2, SF_FORMAT_WAV | SF_FORMAT_PCM_16},
    {22050, 1, SF_FORMAT_WAV | SF_FORMAT_PCM_32},   {44100, 2, SF_FORMAT_WAV | SF_FORMAT_PCM_24},
    {48000, 6, SF_FORMAT_WAVEX | SF_FORMAT_PCM_16}, {96000, 2, SF_FORMAT_WAV | SF_FORMAT_FLOAT},
    {192000, 1, SF_FORMAT_WAV | SF_FORMAT_DOUBLE},  {48000, 2, SF_FORMAT_RF64 | SF_FORMAT_PCM_24},
};

LOOP_TEST(any_rate_depth_and_channel_count_gives_the_same_sound, 0, COUNT_OF(formats)) {
    const SndSample *sample = pack_sine(formats[_i], 440);
    ck_assert_uint_eq(sample->rate, formats[_i].rate < MEDIA_HERTZ ? formats[_i].rate : MEDIA_HERTZ);
    ck_assert_uint_eq(sample->length, sample->rate / 2);
    for (uint32_t i = 16; i < sample->length - 16; i++)
        if (fabs(level_at(sample, i) - 64 * sin(2 * M_PI * 440 * i / sample->rate)) > 2.5)
            ck_abort_msg("frame %u is %d", i, sample->data[i] - BIAS);
}

TEST(what_the_mixer_cannot_carry_is_filtered_out_and_not_folded_down) {
    const SndSample *sample = pack_sine((Format){44100, 1, SF_FORMAT_WAV | SF_FORMAT_PCM_16}, 7000);
    for (uint32_t i = 16; i < sample->length - 16; i++)
        ck_assert_double_eq_tol(level_at(sample, i), 0, 0.5);
}

TEST(a_resampled_loop_keeps_its_pitch_and_has_no_seam) {
    media_wav("x.wav", (MediaWav){"0x1000 50x169 -99x500", 44100, .loop_start = 1069, .loop_end = 1169});
    const SndSample *sample = snd_bank_sample(pack_one("x.wav"), "x");
    ck_assert_double_eq_tol((double)sample->rate / sample->loop_length, 441, 0.02);
    for (uint32_t i = sample->length - sample->loop_length; i < sample->end; i++)
        ck_assert_double_eq_tol(level_at(sample, i), 50, 0.5);
}

static SndCell cell_at(const SndSong *song, unsigned order, unsigned row, unsigned channel) {
    SndCell unpacked[SND_MAX_CHANNELS];
    return snd_song_cells(song, order, row, unpacked)[channel];
}

static const MediaMod kinds[] = {
    {"M.K.", 4, 2, {{1, 63, 3, 24, 0xC20}}}, {"M!K!", 4, 2, {{1, 63, 3, 24, 0xC20}}},
    {"FLT4", 4, 2, {{1, 63, 3, 24, 0xC20}}}, {"6CHN", 6, 2, {{1, 63, 5, 24, 0xC20}}},
    {"8CHN", 8, 2, {{1, 63, 7, 24, 0xC20}}}, {"CD81", 8, 2, {{1, 63, 7, 24, 0xC20}}},
    {"08CH", 8, 2, {{1, 63, 7, 24, 0xC20}}}, {NULL, 4, 2, {{1, 63, 3, 24, 0xC20}}},
    {"FEST", 4, 2, {{1, 63, 3, 24, 0xC20}}}, {"TDZ3", 3, 2, {{1, 63, 2, 24, 0xC20}}},
    {"M.K.", 8, 2, {{1, 63, 7, 24, 0xC20}}}, // Mod's Grave
};

// It also plays its first sample and its last.
static void put_mod(const char *name, unsigned kind) {
    MediaMod mod = kinds[kind];
    mod.cells[1] = (MediaCell){0, 0, 0, 8, 0};
    mod.cells[2] = (MediaCell){0, 1, 0, 120, 0};
    media_mod(name, mod);
}

LOOP_TEST(each_kind_of_mod_keeps_its_last_cell_and_the_samples_that_it_plays, 0, COUNT_OF(kinds)) {
    put_mod("x.mod", _i);
    const SndSong *song = snd_bank_song(pack_one("x.mod"), "x");
    ck_assert(song->channels == kinds[_i].channels && song->order_count == 2 && song->pattern_count == 2);
    SndCell expected = {SND_FIRST_AMIGA_NOTE + 12, 3, 0xC, 0x20};
    SndCell last = cell_at(song, 1, SND_ROWS - 1, song->channels - 1);
    ck_assert_mem_eq(&last, &expected, sizeof expected);
    const SndSample *sample = snd_follow(&song->instruments[14].sample);
    ck_assert(sample->length == 32 && sample->loop_length == 32 && sample->data[31] == BIAS + 120);
    ck_assert(!song->instruments[13].sample && !song->instruments[15].sample);
}

TEST(startrekkers_pairs_of_patterns_become_eight_channels) {
    media_mod("x.mod", (MediaMod){"FLT8", 4, 4, {{3, 5, 1, 24, 0}}});
    memcpy(media_get("x.mod").data + MOD_SONG, (uint8_t[]){2, 0, 0, 2, 0, 0}, 6);
    const SndSong *song = snd_bank_song(pack_one("x.mod"), "x");
    ck_assert(song->channels == 8 && song->orders[1] == 1);
    ck_assert_uint_eq(cell_at(song, 1, 5, 5).instrument, 3);
}

// A pattern lasts 7.7 s at the usual tempo, and 30 s at a tempo of 32.
LOOP_TEST(a_tempo_that_would_make_a_song_drag_is_a_speed, 0, 5) {
    static const struct {
        MediaMod mod;
        bool is_speed;
    } songs[] = {{{"M.K.", 4, 40, {{0, 0, 0, 0, 0xF20}, {0, 1, 0, 0, 0xF06}}}, true},
                 {{"M.K.", 4, 40, {{0, 0, 0, 0, 0xF20}, {0, 0, 1, 0, 0xF06}}}, false},
                 {{"M.K.", 4, 4, {{0, 0, 0, 0, 0xF20}, {0, 1, 0, 0, 0xF06}}}, false},
                 {{"M.K.", 4, 60, {{0, 0, 0, 0, 0xF60}}}, false},
                 {{"N.T.", 4, 1, {{0, 0, 0, 0, 0xF20}}}, true}};
    media_mod("x.mod", songs[_i].mod);
    ck_assert_int_eq(!!(snd_bank_song(pack_one("x.mod"), "x")->flags & SND_SONG_NO_TEMPO),
                     songs[_i].is_speed);
}

TEST(a_soundtrackers_dxx_is_a_plain_break_or_a_slide) {
    MediaMod mod = {NULL, 4, 1, {{0, 0, 0, 24, 0xD07}}};
    media_mod("x.mod", mod);
    SndCell cell = cell_at(snd_bank_song(pack_one("x.mod"), "x"), 0, 0, 0);
    ck_assert(cell.effect == 0xD && cell.parameter == 0);
    for (unsigned row = 1; row < 5; row++)
        mod.cells[row] = (MediaCell){0, row, 0, 0, 0xD01};
    media_mod("x.mod", mod);
    cell = cell_at(snd_bank_song(pack_one("x.mod"), "x"), 0, 0, 0);
    ck_assert(cell.effect == 0xA && cell.parameter == 7);
}

// In words, on a sample of 16.
static const struct {
    uint8_t start, length;
    uint32_t sample_length, loop_length;
} loops[] = {{0, 4, 32, 0},   {0, 5, 32, 10}, {2, 4, 12, 8}, {0, 1, 32, 0},
             {4, 99, 32, 24}, {99, 4, 32, 0}, {24, 4, 32, 8}};

LOOP_TEST(a_mods_loops_are_read_as_trackers_play_them, 0, COUNT_OF(loops)) {
    put_mod("x.mod", 0);
    memcpy(media_get("x.mod").data + MOD_FIRST_SAMPLE + 4,
           (uint8_t[]){0, loops[_i].start, 0, loops[_i].length}, 4);
    const SndSample *sample = snd_follow(&snd_bank_song(pack_one("x.mod"), "x")->instruments[0].sample);
    ck_assert_uint_eq(sample->length, loops[_i].sample_length);
    ck_assert_uint_eq(sample->loop_length, loops[_i].loop_length);
}

TEST(equal_samples_are_stored_once) {
    put_mod("one.mod", 0);
    put_mod("two.mod", 3);
    media_wav("a.wav", (MediaWav){.levels = "1x5000"});
    media_wav("b.wav", (MediaWav){"1x5000", .points = {{9, "marker"}}});
    const Pack *pack = media_pack("cues: {X: {media: [one.mod, two.mod, a.wav, b.wav]}}");
    ck_assert_uint_eq(pack->usage[PACK_SAMPLES].count, 4);
    ck_assert_uint_eq(pack->shared_size, pack->usage[PACK_SAMPLES].size);
    ck_assert_ptr_eq(snd_bank_sample(pack->bank.data, "a"), snd_bank_sample(pack->bank.data, "b"));
}

LOOP_TEST(a_mod_may_lack_the_end_of_its_last_sample_and_no_more, 0, COUNT_OF(kinds)) {
    put_mod("x.mod", _i);
    Bytes whole = media_get("x.mod");
    media_put("cut.mod", whole.data, whole.size - 4);
    const SndSong *song = snd_bank_song(pack_one("cut.mod"), "cut");
    const SndSample *last = snd_follow(&song->instruments[14].sample);
    ck_assert(song->channels == kinds[_i].channels && level_at(last, 27) == 120 && level_at(last, 28) == 0);
    media_put("cut.mod", whole.data, whole.size - LAST_SAMPLE_SIZE - 1);
    expect_text(media_refusal("cut.mod"), "which is 33 too few, from sample 14 on; to take silence");
}

LOOP_TEST(an_aiff_flac_or_ogg_file_that_is_cut_short_is_refused, 0, 3) {
    pack_sine(formats[_i], 440);
    media_put("sine.wav", media_get("sine.wav").data, media_get("sine.wav").size - 100);
    expect_text(media_refusal("sine.wav"), "truncated");
}

static const char *const cut_files[] = {"x.wav", "x.mod", "old.mod", "x.mid"};

LOOP_TEST(a_file_that_is_cut_short_anywhere_is_called_truncated, 0, COUNT_OF(cut_files)) {
    media_wav("x.wav", (MediaWav){.levels = "1x100"});
    media_mod("x.mod", kinds[0]);
    media_mod("old.mod", kinds[7]);
    media_midi("x.mid", "0 FF 6 'one'", "0 90 3C 7F 10 3C 0");
    const char *name = cut_files[_i], *sheet = "instruments: {file: x.wav}\ncues: {X: x.mid}";
    media_put_text("sheet.yml", sheet);
    size_t spare = strstr(name, ".mod") ? LAST_SAMPLE_SIZE : 0;
    for (size_t size = media_get(name).size - spare - 1; size >= 4; size -= size > 100 ? 7 : 1) {
        media_put(name, media_get(name).data, size);
        const char *message = media_refusal(strstr(name, ".mid") ? "sheet.yml" : name);
        expect_text(message, name);
        expect_text(message, "truncated");
    }
}

static const struct {
    const char *bytes, *cause;
} foreigners[] = {
    {"", "is empty"},
    {"Extended Module: song", "is truncated or damaged"},
    {"OggS....", "is truncated"},
    {"FORM....AIFF", "is truncated"},
    {"ID3....", "is an MP3 file"},
    {"version https://git-lfs.github.com/spec/v1", "is a Git LFS pointer"},
    {"hello", "is not a WAV, AIFF, FLAC, Ogg, MOD, XM, S3M, IT or Standard MIDI file"},
    {"MThd....", "needs a cue sheet"},
};

LOOP_TEST(a_foreign_file_is_named_for_what_it_is, 0, COUNT_OF(foreigners)) {
    media_put_text("x.wav", foreigners[_i].bytes);
    expect_text(media_refusal("x.wav"), foreigners[_i].cause);
}

TEST(what_the_engine_cannot_play_is_refused) {
    media_mod("x.mod", kinds[0]);
    memset(media_get("x.mod").data + MOD_PATTERNS, 0x7F, 1024);
    expect_text(media_refusal("x.mod"), "it is packed or damaged");
    static const char unfinished[] = "RIFF\0\0\0\0WAVEdata\0\0\0\0abcdef";
    media_put("x.wav", unfinished, sizeof unfinished - 1);
    expect_text(media_refusal("x.wav"), "its header counts none of its 6 bytes");
    media_wav("x.wav", (MediaWav){"1x100", .loop_start = 50, .loop_end = 200});
    expect_text(media_refusal("x.wav"), "does not fit its 100 frames");
}

// Half a second of a steady level, and then these chunks.
static void put_wav_with(const char *const *chunks) {
    media_wav("x.wav", (MediaWav){.levels = "50x5256"});
    Buffer file = {0};
    buffer_append(&file, media_get("x.wav").data, media_get("x.wav").size);
    for (; *chunks; chunks++)
        buffer_append(&file, *chunks, 8 + (uint8_t)(*chunks)[4]);
    memcpy(file.data + 4, &(uint32_t){file.size - 8}, 4);
    media_put("x.wav", file.data, file.size);
    buffer_free(&file);
}

#define CUE_CHUNK "cue \x1C\0\0\0\1\0\0\0\7\0\0\0\x64\0\0\0data\0\0\0\0\0\0\0\0\x64\0\0\0"
#define LABEL "labl\x09\0\0\0\7\0\0\0Door\0\0"

LOOP_TEST(a_marker_keeps_its_name_wherever_its_label_is, 0, 4) {
    static const char *const layouts[][4] = {
        {"LIST\x16\0\0\0adtl" LABEL, CUE_CHUNK},
        {CUE_CHUNK, "LIST\x32\0\0\0adtlltxt\x14\0\0\0\7\0\0\0\1\0\0\0rgn \0\0\0\0\0\0\0\0" LABEL},
        {CUE_CHUNK, "LIST\x24\0\0\0adtlnote\6\0\0\0\7\0\0\0x\0" LABEL},
        {CUE_CHUNK, "LIST\4\0\0\0INFO", "LIST\x16\0\0\0adtl" LABEL},
    };
    put_wav_with(layouts[_i]);
    const Pack *pack = media_pack("cues: {X: x.wav}");
    ck_assert_ptr_nonnull(bank_find(bank_directory(pack->bank.data), BANK_TAG, "Door"));
}

// Taken as signed, each length leads back to the entry's own start.
LOOP_TEST(a_damaged_list_does_not_hang_the_packer, 0, 3) {
    static const char *const lists[] = {"LIST\x14\0\0\0adtlodd \xF8\xFF\xFF\xFF........",
                                        "LIST\x14\0\0\0INFOodd \xF8\xFF\xFF\xFF........",
                                        "INFO\x10\0\0\0odd \xF8\xFF\xFF\xFF........"};
    put_wav_with((const char *[]){lists[_i], CUE_CHUNK, "LIST\x16\0\0\0adtl" LABEL, NULL});
    const Pack *pack = media_pack("cues: {X: x.wav}");
    ck_assert_ptr_nonnull(bank_find(bank_directory(pack->bank.data), BANK_TAG, "Door"));
}

TEST(a_loop_from_0_to_0_is_no_loop) {
    static const char sampler[8 + 60] = {'s', 'm', 'p', 'l', 60, [8 + 28] = 1};
    put_wav_with((const char *[]){sampler, NULL});
    const SndSample *sample = snd_bank_sample(pack_one("x.wav"), "x");
    ck_assert(sample->length == 5256 && !sample->loop_length);
}

// The tone has a whole number of cycles, and a length that is no whole number of frames at the bank's rate.
LOOP_TEST(a_seamless_file_stays_seamless_without_a_loop_of_its_own, 0, 3) {
    static const int lengths[] = {100, 1000, 22100};
    int length = lengths[_i];
    char *levels = kept(memory_allocate(length, 8)), *end = levels;
    for (int i = 0; i < length; i++)
        end += sprintf(end, "%ldx1 ", lround(100 * cos(2 * M_PI * i / 100)));
    end[-1] = 0;
    media_wav("x.wav", (MediaWav){levels, .rate = 44100});
    const SndSample *sample = snd_bank_sample(pack_one("x.wav"), "x");
    double cycle = sample->length * 100.0 / length;
    ck_assert_double_eq_tol(sample->rate / cycle, 441, 0.3);
    for (uint32_t i = 0; i < sample->length; i++)
        ck_assert_double_eq_tol(level_at(sample, i), 100 * cos(2 * M_PI * i / cycle), 1.5);
}
