// The browser ROM on the emulated console: its keys, its control block, and music that changes on the bar.
#include "engine/pack/buffer.h"
#include "frontend/load/keys.h"
#include "frontend/player/remote.h"
#include "testsuite/support/media.h"
#include "testsuite/support/test.h"

enum { BOOT_FRAMES = 12, SILENT_SLACK = 512 };

static struct {
    Bytes rom;
    KeyScript keys;
    Gba *gba;
    Buffer left; // of int16_t
} console;

static void run_frames(unsigned frames) {
    while (frames--) {
        ck_assert_int_eq(gba_run_frame(console.gba), GBA_STOP_DONE);
        size_t pairs;
        const int16_t *sound = gba_take_sound(console.gba, &pairs);
        for (size_t i = 0; i < pairs; i++)
            buffer_append(&console.left, &sound[2 * i], sizeof *sound);
    }
}

static void switch_off(void) {
    gba_destroy(console.gba);
    console.gba = NULL;
    bytes_free(&console.rom);
}

static void boot(const Pack *pack, const char *keys) {
    switch_off();
    console.left.size = 0;
    console.rom = pack_rom(pack);
    ck_assert(!keys || keys_parse("keys", keys, &console.keys, &test_error));
    console.gba = gba_create(&(GbaConfig){.rom = console.rom.data,
                                          .rom_size = console.rom.size,
                                          .keys = keys_held,
                                          .keys_context = &console.keys});
    run_frames(BOOT_FRAMES);
}

static int level_now(void) {
    return ((const int16_t *)(console.left.data + console.left.size))[-1];
}

static void command(CueRemoteAction action, BankId cue, unsigned index, int32_t value, unsigned frames) {
    ck_assert(remote_send(console.gba, (CueRemoteCommand){action, index, cue, value}));
    run_frames(frames);
}

// The recordings that are compared come from one ROM, whose boot decides the phase of its sample timer.
static const Pack *pack_music(const char *reference, const char *first, const char *second) {
    const Pack *pack = media_pack(
        kept_format("instruments: [{program: 1, file: 32.wav, release: 0}, {file: 96.wav}]\ncues:\n"
                    " Reference: {music: true, media: %s}\n First: {music: true, media: %s}\n"
                    " Second: {music: true, media: %s, transition: {start: bar}}",
                    reference, first, second));
    return pack;
}

// All that is heard when one cue is played and, a few frames later, another or none.
static Bytes record(const Pack *pack, BankId first, BankId second) {
    boot(pack, NULL);
    command(CUE_REMOTE_SET_GLOBAL, BANK_NONE, CUE_PAN, -100, 0);
    command(CUE_REMOTE_PLAY, first, 0, 0, 7);
    command(CUE_REMOTE_PLAY, second, 0, 0, 125);
    return bytes_copy(console.left.data, console.left.size);
}

// Each kind of music has two versions: one whose level rises by itself as its second bar begins, and one that
// stays low, so that only a cut to other music can make it rise.
static const struct {
    const char *rising, *low, *high;
} changes[] = {
    {"rising.mod", "low.mod", "high.mod"},
    {"rising.mod", "low.mod", "96.wav"},
    {"rising.mid", "low.mid", "high.mod"},
    {"{file: rising.wav, tempo: 125}", "{file: low.wav, tempo: 125}", "high.mid"},
};

static void make_music(void) {
    media_mod("rising.mod", (MediaMod){"M.K.", 4, 1, {{0, 0, 0, 32, 0}, {0, 16, 0, 96, 0}}});
    media_mod("low.mod", (MediaMod){"M.K.", 4, 1, {{0, 0, 0, 32, 0}}});
    media_mod("high.mod", (MediaMod){"M.K.", 4, 1, {{0, 0, 0, 96, 0}}});
    media_wav("rising.wav", (MediaWav){.levels = "32x20183 96x9000"});
    media_wav("late.wav", (MediaWav){.levels = "32x20184 96x9000"});
    media_wav("low.wav", (MediaWav){.levels = "32x30000"});
    media_wav("32.wav", (MediaWav){"32x64", .loop_end = 64});
    media_wav("96.wav", (MediaWav){"96x64", .loop_end = 64});
    media_midi("rising.mid", "0 B0 7 7F 0 90 3C 7F 83 10 3C 0 0 C0 1 0 90 3C 7F 83 10 3C 0");
    media_midi("low.mid", "0 B0 7 7F 0 90 3C 7F 86 20 3C 0");
    media_midi("high.mid", "0 B0 7 7F 0 C0 1 0 90 3C 7F 86 20 3C 0");
}

// The count of output samples in which they differ.
static size_t differences(Bytes a, Bytes b) {
    size_t count = 0;
    ck_assert_uint_eq(a.size, b.size);
    for (size_t i = 0; i < a.size; i += 2)
        count += memcmp(a.data + i, b.data + i, 2) != 0;
    bytes_free(&a);
    bytes_free(&b);
    return count;
}

LOOP_TEST(a_change_of_music_lands_on_its_bar_to_the_sample, 0, COUNT_OF(changes)) {
    make_music();
    const Pack *pack = pack_music(changes[_i].rising, changes[_i].low, changes[_i].high);
    Bytes expected = record(pack, pack->cues[0].id, BANK_NONE);
    const int16_t *sound = (const int16_t *)expected.data;
    ck_assert_int_gt(sound[expected.size / 4], SILENT_SLACK);
    ck_assert_int_eq(level_now(), 3 * sound[expected.size / 4]);
    ck_assert_uint_eq(differences(expected, record(pack, pack->cues[1].id, pack->cues[2].id)), 0);
}

TEST(that_comparison_would_notice_one_sample) {
    make_music();
    const Pack *pack = pack_music("rising.wav", "late.wav", "96.wav");
    Bytes expected = record(pack, pack->cues[0].id, BANK_NONE);
    size_t count = differences(expected, record(pack, pack->cues[1].id, BANK_NONE));
    ck_assert(count == GBA_SAMPLE_RATE / MEDIA_HERTZ || count == GBA_SAMPLE_RATE / MEDIA_HERTZ + 1);
}

TEST(up_and_down_choose_and_a_fires) {
    make_music();
    boot(media_pack("cues: {Low: {media: 32.wav, music: true}, Hush: {music: true}, High: {media: 96.wav, "
                    "music: true}}"),
         "20:A,30:UP,35:A,50:UP,55:A,70:DOWN,75:DOWN,80:A,90:B");
    int levels[6];
    for (int i = 0; i < 6; i++) {
        levels[i] = level_now();
        run_frames(i == 4 ? 20 : 19);
    }
    ck_assert_int_gt(levels[1], SILENT_SLACK);
    ck_assert_mem_eq(levels, ((int[]){0, levels[1], 3 * levels[1], 0, levels[1], 0}), sizeof levels);
}

static const char *const lone_files[] = {"high.mod", "96.wav"};

LOOP_TEST(a_bank_without_cues_plays_from_boot, 0, COUNT_OF(lone_files)) {
    make_music();
    boot(media_pack_file(lone_files[_i]), NULL);
    ck_assert_int_gt(level_now(), SILENT_SLACK);
}

TEST(a_host_can_steer_and_watch_through_the_control_block) {
    make_music();
    const Pack *pack = media_pack("cues: {X: {media: 96.wav, steps: [{start: {loop: true}}, {wait: 50ms},"
                                  " {callback: Hello, arguments: [$global9, $local5]}]}}");
    BankId cue = pack->cues[0].id;
    boot(pack, NULL);
    const CueRemote *remote = remote_view(console.gba);
    uint32_t start = remote->time;
    command(CUE_REMOTE_SET_GLOBAL, BANK_NONE, 9, -5, 0);
    command(CUE_REMOTE_PLAY, cue, 0, 0, 0);
    command(CUE_REMOTE_SET_LOCAL, cue, 5, 77, 6);
    const CueRemoteCallback *callback = &remote->callbacks[0];
    ck_assert_uint_eq(remote->callback_count, 1);
    ck_assert_str_eq(bank_name(bank_directory(pack->bank.data), callback->tag), "Hello");
    ck_assert(callback->cue == cue && callback->arguments[0] == -5 && callback->arguments[1] == 77);
    ck_assert_uint_eq(callback->time, start + 526);
    ck_assert(remote->run_count == 1 && remote->runs[0].cue == cue && remote->runs[0].mailboxes[5] == 77);
    ck_assert(remote->mailboxes[9] == -5 && remote->voices[SND_VOICES - 1].use == SND_USE_EFFECT);
    int full = level_now();
    command(CUE_REMOTE_SET_FADER, cue, 1, 50, 4);
    ck_assert_int_eq(2 * level_now(), full);
    command(CUE_REMOTE_PAUSE, cue, 0, 1, 4);
    ck_assert(level_now() == 0 && remote->run_count == 1);
    command(CUE_REMOTE_STOP, BANK_NONE, 0, 0, 2);
    ck_assert(remote->run_count == 0 && remote->voices[SND_VOICES - 1].use == SND_USE_FREE);
}

TEST_FIXTURE(NULL, switch_off)
