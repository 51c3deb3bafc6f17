// Cue sheets: their mistakes, their events and states, and the demo's.
#include "testsuite/support/program.h"
#include "testsuite/support/studio.h"

// Each mistake is on line 3.
#define CUE(text) "cues:\n  X:\n    " text "\n    media: [a.wav, x.mod]\n"
#define STEP(text) CUE("steps: [" text "]")
#define MEDIUM(text) "cues:\n  X:\n    media: " text "\n"

static const struct {
    const char *sheet, *cause;
} mistakes[] = {
    {"cues: {}\n\ncuse: {}", "did you mean 'cues'?"},
    {"cues:\n  X: a.wav\n  X: a.wav", "X"},
    {"cues:\n\n  - X", "cues must be a map"},
    {"cues:\n\n  X: {fader: 50%}", "the cue has no media"},
    {CUE("actoin: gunshot"), "did you mean 'action'?"},
    {CUE("action: gunshoot"), "did you mean 'gunshot'?"},
    {CUE("action: singleton"), "a singleton has one file, and this cue has 2"},
    {CUE("fader: 0.5"), "such as 50% or -6dB"},
    {CUE("fader: +3dB"), "from 0% to 100%"},
    {CUE("priority: 256"), "255"},
    {CUE("expiry: 250"), "such as 250ms or 1.5s"},
    {CUE("transition: {stop: Nobody}"), "list it under 'external'"},
    {CUE("transition: {start: bar, marker: m}"), "only with 'start: marker'"},
    {CUE("transition: {if_playing: stack}"), "overlap"},
    {"cues:\n  X:\n    loop: true\n    steps: stop", "'loop' is for presets"},
    {STEP("paly"), "did you mean 'play'?"},
    {STEP("{play_nth: 3}"), "there is no medium 3"},
    {STEP("play_nth"), "must be followed by a medium's number"},
    {STEP("{play: 2}"), "play takes no value"},
    {STEP("{play: {form: 1s}}"), "did you mean 'from'?"},
    {STEP("{play: {from: 2s, to: 1s}}"), "'to' must be later than 'from'"},
    {STEP("{play: {from: chorus}}"), "has a marker named 'chorus'"},
    {STEP("{fade_in: $speed}"), "'speed' is no mailbox"},
    {STEP("{set_mailbox: local8, to: 1}"), "from 0 to 7"},
    {STEP("{set_mailbox: local4}"), "needs 'to', 'add' or 'random'"},
    {STEP("{if: $pan => 1, then: stop}"), "'=>' is no comparison"},
    {STEP("{if: pan > 1, then: stop}"), "a whole number or a $mailbox"},
    {STEP("{if: $pan}"), "then"},
    {STEP("{callback: A, arguments: [1, 2, 3, 4, 5]}"), "at most 4 arguments"},
    {MEDIUM("gone.wav"), "gone.wav: no such file"},
    {MEDIUM("x.mid"), "x.mid: plays key 60 with program 1, which no entry"},
    {MEDIUM("marked.wav"), "marked.wav: marker 'Mailbox:mood=1': 'mood' is no mailbox"},
    {MEDIUM("{file: x.mod, tempo: 120}"), "tempo"},
    {MEDIUM("{file: x.mod, markers: {'1:0': m}}"), "has no row 1:0: its last is 0:63"},
    {MEDIUM("{file: x.mod, markers: {E85: m}}"), "has no row with effect E85"},
    {MEDIUM("{file: a.wav, markers: {1s: m}}"), "past the end of a.wav"},
    {MEDIUM("{file: a.wav, markers: {0: 'Callback:'}}"), "needs a tag"},
    {MEDIUM("{file: a.wav, markers: {0: 'Callback:Door’s'}}"), "a game would ask for 'Door's'"},
    {"cues:\n\n  Boss–2: a.wav", "a game would ask for 'Boss-2'"},
    {CUE("comment: “Loud”"), "curly quote"},
    {"events:\n\n  X: x.mod", "only a sound file (WAV, AIFF, FLAC or Ogg) will do"},
    {"instruments:\n\n  - {file: a.wav, root: H2}", "a note such as F#4"},
    {"mailboxes:\n\n  pan: global 9", "already names another mailbox"},
};

LOOP_TEST(a_mistake_gives_file_line_and_cause, 0, COUNT_OF(mistakes)) {
    media_wav("a.wav", (MediaWav){.levels = "1x100"});
    media_wav("marked.wav", (MediaWav){"1x100", .points = {{5, "Mailbox:mood=1"}}});
    media_mod("x.mod", (MediaMod){"M.K.", 4, 1, {{0}}});
    media_midi("x.mid", "0 90 3C 7F 10 3C 0");
    media_put_text("sheet.yml", mistakes[_i].sheet);
    const char *message = media_refusal("sheet.yml");
    ck_assert_msg(strstr(message, "sheet.yml:3: ") == message, "%s", message);
    expect_text(message, mistakes[_i].cause);
}

TEST(the_files_are_listed_even_when_one_is_missing) {
    const char *sheet = "cues: {X: {media: [a.wav, a.wav, gone.wav]}}", *path = "sheet.yml";
    media_wav("a.wav", (MediaWav){.levels = "1x100"});
    media_put_text(path, sheet);
    PackOptions options = media_options();
    Pack pack;
    ck_assert(!pack_files(&path, 1, &options, &pack, &test_error));
    ck_assert_uint_eq(pack.file_count, 3);
    ck_assert_str_eq(pack.files[2], "gone.wav");
    pack_free(&pack);
}

TEST(a_word_processors_punctuation_in_a_comment_gives_the_same_bank) {
    media_wav("a.wav", (MediaWav){.levels = "1x100"});
    Bytes typed = media_pack("cues: {X: {media: a.wav, comment: It's \"loud\" - café...}}")->bank;
    Bytes fancy = media_pack("cues: {X: {media: a.wav, comment: It’s “loud” – café…}}")->bank;
    expect_same_bytes(fancy, typed);
}

TEST(events_and_states_get_the_engines_units) {
    studio_open("cues: {}");
    const void *bank =
        studio_load("events: {E: {media: [a.wav, {file: b.wav, fader: 25%}], fader: 50%, priority: 9,"
                    " minimum_play: 1s, expiry: 2s, spacing: 1ms}}\n"
                    "states: {S: {media: c.wav, crossfade: 500ms, hold: 3s}}");
    const SndEvent *event = snd_bank_event(bank, "E");
    ck_assert_mem_eq(event, (&(SndEvent){9, 2, 128, 60, 119, 1, 0}), sizeof *event);
    ck_assert(event->variants[1].volume == 64 &&
              snd_follow(&event->variants[1].sample) == snd_bank_sample(bank, "b"));
    ck_assert_mem_eq(snd_bank_state(bank, "S"), (&(SndState){1, 0, 256, 30, 179}), sizeof(SndState));
    ck_assert(!snd_bank_event(bank, "S") && !snd_bank_state(bank, "s"));
}

TEST(each_of_many_names_is_found) {
    enum { COUNT = 2000 };
    TextBuilder sheet;
    fputs("cues:\n", text_begin(&sheet));
    for (int i = 0; i < COUNT; i++)
        fprintf(sheet.stream, " Cue%d: {fader: %d%%, steps: stop}\n", i, i % 101);
    const Pack *pack = media_pack(text_end(&sheet));
    const Bank *bank = bank_directory(pack->bank.data);
    for (int i = 0; i < COUNT; i++) {
        const BankEntry *entry = bank_find(bank, BANK_CUE, pack->cues[i].name);
        ck_assert(entry == bank_entry(bank, pack->cues[i].id) &&
                  ((const Cue *)snd_follow(&entry->item))->fader == i % 101);
    }
    ck_assert(!bank_find(bank, BANK_CUE, "Cue2000"));
    free(sheet.text);
}

static unsigned running(void) {
    unsigned count = 0;
    for (CueHandle cue = cue_next(NULL, 0); cue; cue = cue_next(NULL, cue))
        count++;
    return count;
}

// The scenarios of engine/demo/cue-budget.yml.
static const struct {
    const char *cue;
    unsigned settling, frames;
} eights[] = {{"Storm", 1, 1800}, {"Organ", 60, 400}};

LOOP_TEST(the_demo_keeps_eight_cues_running, 0, COUNT_OF(eights)) {
    const char *path = SOURCE_DIR "/engine/demo/demo.yml";
    Pack pack;
    expect_success(pack_files(&path, 1, NULL, &pack, &test_error));
    studio_open("cues: {}");
    ck_assert_int_eq(cue_load(pack.bank.data, pack.bank.size), BANK_OK);
    studio_play("Tune", 4);
    studio_play(eights[_i].cue, eights[_i].settling);
    for (unsigned frame = 0; frame < eights[_i].frames; frame++) {
        studio_run(1);
        ck_assert_uint_eq(running(), 8);
    }
    pack_free(&pack);
}
