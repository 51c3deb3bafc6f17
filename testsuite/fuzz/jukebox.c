#include "testsuite/fuzz/jukebox.h"

#include "testsuite/fuzz/fuzz.h"

#include "engine/cue/cue.h"

#include <stdlib.h>
#include <string.h>

enum { RATE = SND_RATE_10512, HERTZ = 10512, MOST_ENTRIES = 24, FRAMES_EACH = 5, FRAMES_AFTER = 30 };

typedef struct Jukebox {
    SndMixer mixer;
    Snd snd;
    Cues cues;
    _Alignas(4) int8_t left[RATE], right[RATE];
} Jukebox;

static void render(Jukebox *jukebox, unsigned frames) {
    while (frames--)
        snd_render(&jukebox->snd, jukebox->left, jukebox->right);
}

static void start_entry(Snd *snd, const uint8_t *bank, const char *name) {
    SndEffect effect = snd_effect(snd_bank_sample(bank, name));
    snd_play(snd, &effect);
    const SndSong *song = snd_bank_song(bank, name);
    if (song)
        snd_song_play(snd, 0, song, NULL);
    snd_event(snd, snd_bank_event(bank, name), SND_FULL_VOLUME, SND_CENTRE);
    snd_set_variant(snd, snd_state(snd, snd_bank_state(bank, name), SND_FULL_VOLUME, SND_CENTRE), 1);
    cue_play(name);
}

bool jukebox_play(const uint8_t *bank, size_t size) {
    static Jukebox jukebox;
    snd_reset(&jukebox.snd, &jukebox.mixer, (SndRate)RATE);
    cue_init(&jukebox.cues, &jukebox.snd);
    if (cue_load(bank, size) != BANK_OK)
        return false;
    const Bank *directory = bank_directory(bank);
    for (unsigned id = 0; id < MOST_ENTRIES && bank_entry(directory, id); id++) {
        start_entry(&jukebox.snd, bank, bank_name(directory, id));
        render(&jukebox, FRAMES_EACH);
    }
    render(&jukebox, FRAMES_AFTER);
    snd_song_set_position(&jukebox.snd, 0, size % 2, size % 7);
    snd_song_set_pitch(&jukebox.snd, 0, 3 * SND_NORMAL_PITCH);
    render(&jukebox, FRAMES_EACH);
    cue_unload(bank);
    render(&jukebox, 1);
    return true;
}

static bool read_medium(void *context, const char *path, Bytes *bytes, Error *error) {
    static const char *const paths[] = {FUZZ_DIR "/seeds/media/a.wav", FUZZ_DIR "/seeds/media/a.mod",
                                        FUZZ_DIR "/seeds/media/a.mid", NULL};
    const Bytes *input = context;
    for (size_t i = 0; paths[i]; i++)
        if (!strcmp(path, path_name(paths[i])))
            return file_read(paths[i], PACK_MAX_INPUT_SIZE, bytes, error);
    if (strcmp(path, "input.mod") != 0)
        return error_set(error, "%s: no such file", path);
    *bytes = bytes_copy(input->data, input->size);
    return true;
}

static void describe(const Pack *pack) {
    TextBuilder text;
    pack_print_report(pack, text_begin(&text));
    pack_print_header(pack, "bank.xmf", text.stream);
    free(text_end(&text));
}

void jukebox_pack(Bytes sheet, Bytes input) {
    PackOptions options = {.hertz = HERTZ, .read = read_medium, .context = &input};
    Pack pack;
    Error error;
    if (pack_memory("sheet.yml", sheet.data, sheet.size, &options, &pack, &error)) {
        describe(&pack);
        fuzz_require(jukebox_play(pack.bank.data, pack.bank.size));
    } else {
        fuzz_check_refusal(&error, "sheet.yml");
    }
    pack_free(&pack);
}
