// The engine on the emulated console: the ARM mixer against the C one, what it costs, and late frames.
#include "engine/hw/hw.h"
#include "engine/pack/pack.h"
#include "testsuite/engine/rig.h"
#include "testsuite/engine/scene.h"
#include "testsuite/support/console.h"

static const char player_elf[] = GUEST_DIR "/player.elf", bare_elf[] = GUEST_DIR "/engine_bare.elf";
static const char masked_elf[] = GUEST_DIR "/engine_masked.elf";

enum { MASKED_FRAMES = 600 };

TEST(the_arm_mixer_matches_the_c_mixer) {
    Gba *gba = console_with_file(GUEST_DIR "/engine_scenes.gba", 0);
    gba_set_output(gba, false, false);
    while (!gba_peek(gba, SCENE_DONE, 4))
        ck_assert(gba_run_frame(gba) == GBA_STOP_DONE && gba_frame(gba) < 4000);
    static Scene scene;
    static SndMixer mixer;
    for (unsigned number = 0; number < SCENES; number++) {
        uint32_t hashes[SCENE_FRAMES];
        unsigned heard = 0;
        scene_play(&scene, &mixer, number, hashes);
        for (unsigned frame = 0; frame < SCENE_FRAMES; frame++) {
            ck_assert_msg(gba_peek(gba, SCENE_RESULTS + 4 * (number * SCENE_FRAMES + frame), 4) ==
                              hashes[frame],
                          "scene %u differs in frame %u", number, frame);
            heard += hashes[frame] != 0;
        }
        ck_assert_uint_gt(heard, SCENE_FRAMES / 2);
    }
    ck_assert_uint_gt(gba_peek(gba, SCENE_INTERRUPTS, 4), 100000);
}

// Cycles per output sample at 31,536 Hz.
static double mixer_cost(Bytes module, bool symbols) {
    Bytes rom = pack_rom(rig_pack("song.mod", module));
    folder_write("song.gba", kept(rom.data), rom.size);
    ProgramRun run = gbascope("profile", "song.gba", "--frames", "360", "--skip", "60", "--json", "-",
                              symbols ? "--elf" : NULL, player_elf);
    json_t *report = json_output(run, 0);
    ck_assert_uint_eq(json_array_size(json_at(report, "findings")), 0);
    return json_number_value(json_at(report, "mixer.cycles.mean")) / RIG_FRAME;
}

// From 8,287 to 37,336 Hz. Those below 15 kHz, as most MODs' notes are, cost under half of what Maxmod does.
static const unsigned periods[] = {428, 320, 254, 214, 160, 120, 113, 107, 95};

// Maxmod's figure is counted from its source: 27.7, and 11.5 + 1.44 r for each panned voice.
static double share_of_maxmod(const unsigned notes[8]) {
    char cells[256] = "";
    double maxmod = 27.7;
    for (unsigned channel = 0; channel < 8; channel++) {
        snprintf(cells + strlen(cells), 32, "0.%u: %u %u 8%02X,", channel, notes[channel], RIG_NOISE,
                 40 + 25 * channel);
        maxmod += 11.5 + 1.44 * 3546895 / notes[channel] / RIG_HERTZ;
    }
    return mixer_cost(rig_module("8CHN", cells), true) / maxmod;
}

LOOP_TEST(eight_panned_voices_cost_less_than_maxmod, 0, COUNT_OF(periods)) {
    unsigned note = periods[_i];
    ck_assert_double_le(share_of_maxmod((unsigned[]){note, note, note, note, note, note, note, note}),
                        note >= 254 ? 0.5 : 1);
}

// Its first row is loud enough that it would gain little by another path.
TEST(an_amiga_song_takes_the_narrow_path) {
    const char *cells =
        "0.0: 428 1 0, 0.3: 428 1 0, 1.0: 428 6 C30, 0.1: 320 6 C30, 0.2: 254 6 0, 1.3: 285 6 C20";
    ck_assert_double_le(mixer_cost(rig_module("M.K.", cells), true), 21); // the wide path takes 32
}

// Slow voices touch few words of the wide path's buffer. Only their upkeep may be left out.
LOOP_TEST(the_whole_mixer_is_found_without_symbols, 0, 2) {
    static const char *const songs[] = {
        "0.0: 856 6 840, 0.1: 856 6 880, 0.2: 856 6 8C0",
        "0.0: 113 6 840, 0.1: 120 6 880, 0.2: 127 6 8C0, 0.3: 135 6 0, 0.4: 143 6 0, 0.5: 428 6 880",
    };
    Bytes module = rig_module("8CHN", songs[_i]);
    ck_assert_double_eq_tol(mixer_cost(module, false), mixer_cost(module, true), 3);
}

static unsigned long iwram_of(const char *elf) {
    const char *sizes = spawn(GUEST_SIZE, "-A", elf).out;
    const char *code = strstr(sizes, ".iwram"), *data = strstr(sizes, ".bss");
    ck_assert(code && data);
    return strtoul(code + strlen(".iwram"), NULL, 10) + strtoul(data + strlen(".bss"), NULL, 10);
}

// No more than release 0.1.0 took.
TEST(the_engine_takes_under_8_kb_of_iwram) {
    ck_assert_uint_gt(iwram_of(bare_elf), 4096);
    ck_assert_uint_le(iwram_of(bare_elf), 8180);
}

// The ROMs below are late on purpose, which is a dropout. It must not be an over-read as well.
static bool overreads(const char *elf, const char *frames, const char *keys) {
    const char *report = expect_status(gbascope("profile", elf, "--frames", frames, "--keys", keys), 0).out;
    return strstr(report, "audio_overread") != NULL;
}

// The ROM plays a steady level for one second, and misses frames meanwhile.
TEST(a_late_frame_is_silent_and_loses_nothing) {
    Gba *gba = console_with_file(GUEST_DIR "/engine_bare.gba", 0);
    int level = 0;
    unsigned gaps = 0, heard = 0;
    for (int frame = 0, before = 0; frame < 120; frame++) {
        size_t pairs;
        gba_run_frame(gba);
        const int16_t *sound = gba_take_sound(gba, &pairs);
        for (size_t i = 0; i < pairs; before = sound[2 * i++]) {
            level = level ? level : sound[2 * i];
            ck_assert(sound[2 * i] == 0 || sound[2 * i] == level);
            gaps += before && !sound[2 * i];
            heard += sound[2 * i] != 0;
        }
    }
    ck_assert_uint_ge(gaps, 5);
    ck_assert_int_le(abs((int)heard - GBA_SAMPLE_RATE), gaps + 1);
    ck_assert(!overreads(bare_elf, "120", "0:UP"));
}

static const struct {
    const char *keys;
    uint16_t held;
    bool guarded;
} guards[] = {
    {"0:UP", HW_KEY_UP, true}, // DMA 0
    {"0:A", HW_KEY_A, true},   // DMA 3
    {"0:L", HW_KEY_L, true},   // at the lowest rate
    {"0:B", HW_KEY_B, false},  // none
    {"0:R", HW_KEY_R, false},  // DMA 0, which the game is using
};

static uint16_t held_keys(void *keys, uint32_t frame) {
    (void)frame;
    return *(uint16_t *)keys;
}

// Pairs of samples that are neither silence nor the level that the ROM plays.
static unsigned count_foreign_sound(uint16_t keys) {
    Gba *gba = console_with_file(GUEST_DIR "/engine_masked.gba", .keys = held_keys, .keys_context = &keys);
    unsigned foreign = 0, heard = 0;
    for (uint32_t frame = 0, level = 0; frame < MASKED_FRAMES; frame++) {
        size_t pairs;
        gba_run_frame(gba);
        for (const int16_t *sound = gba_take_sound(gba, &pairs); pairs--; sound += 2) {
            uint32_t pair = (uint32_t)(uint16_t)sound[0] << 16 | (uint16_t)sound[1];
            level = level ? level : pair;
            heard += pair != 0;
            foreign += pair && pair != level;
        }
    }
    ck_assert_uint_gt(heard, MASKED_FRAMES / 60 * GBA_SAMPLE_RATE * 3 / 4);
    return foreign;
}

LOOP_TEST(the_guard_keeps_a_late_or_missed_vblank_from_playing_other_memory, 0, 5) {
    ck_assert_int_eq(count_foreign_sound(guards[_i].held) == 0, guards[_i].guarded);
    ck_assert_int_eq(overreads(masked_elf, "600", guards[_i].keys), !guards[_i].guarded);
}

// In every frame with Start, and only in the first with Select. count_foreign_sound() insists on hearing
// sound.
LOOP_TEST(the_engine_plays_if_the_game_takes_the_guard_before_it_has_started, 0, 4) {
    static const uint16_t keys[] = {HW_KEY_START, HW_KEY_SELECT, HW_KEY_START | HW_KEY_A,
                                    HW_KEY_SELECT | HW_KEY_A};
    unsigned foreign = count_foreign_sound(keys[_i]);
    if (keys[_i] == (HW_KEY_SELECT | HW_KEY_A))
        ck_assert_uint_eq(foreign, 0);
}

static const char *sizes_with(const char *enums) {
    folder_write_text("sizes.c",
                      "#include \"engine/cue/cue.h\"\n"
                      "int sizes[] = {sizeof(SndMeter), sizeof(SndEffect), sizeof(SndSongOptions),\n"
                      "    sizeof(SndRow), sizeof(Snd), sizeof(SndMixer), sizeof(Cues), sizeof(CueCall)};");
    return strstr(
        expect_status(spawn(GUEST_CC, "-ffreestanding", "-I", SOURCE_DIR, enums, "-S", "-o", "-", "sizes.c"),
                      0)
            .out,
        "sizes:");
}

// The first is gcc's default for ARM, and the second clang's.
TEST(structures_do_not_depend_on_the_size_of_enums) {
    ck_assert_str_eq(sizes_with("-fshort-enums"), sizes_with("-fno-short-enums"));
}
