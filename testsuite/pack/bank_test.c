// The bank as an XMF file, and what the engine makes of a damaged one.
#include "testsuite/support/program.h"
#include "testsuite/support/random.h"
#include "testsuite/support/studio.h"

static const char sheet[] = "instruments: [{file: s.wav}, {drum: 36, file: s.wav}]\n"
                            "events: {E: [s.wav, s.wav]}\nstates: {S: s.wav}\n"
                            "cues:\n"
                            " A: {comment: Hello there, music: true, action: clatter, shuffle: true, "
                            "transition: {start: beat, crossfade: 50ms},\n"
                            "     media: &all [x.mid, {file: s.wav, tempo: 900}, {file: x.mod, markers: "
                            "{'0:0': m, '0:1': Callback:C}}]}\n"
                            " B: {media: *all, transition: {stop: A}, steps: {repeat: 9, steps: "
                            "[{play_shuffled: {from: m, to: 90ms, loop: true, wait: false}},\n"
                            "     {set_mailbox: pitch, random: 900}, {fade_in: 20ms}, {wait: marker}, {cue: "
                            "A}, pause, resume, {fade_out: 20ms}]}}\n";

static Bytes make_bank(void) {
    media_wav("s.wav", (MediaWav){"9x600", .loop_start = 10, .loop_end = 600,
                                  .points = {{9, "m"}, {99, "Mailbox:pan=5"}}});
    media_mod("x.mod", (MediaMod){"M.K.", 4, 1, {{0, 0, 0, 8, 0xF01}, {0, 3, 0, 16, 0xD00}}});
    media_midi("x.mid", "0 FF 6 'm' 0 90 3C 7F 2 99 24 7F 2 E0 0 0 5 90 3C 0");
    return media_pack(sheet)->bank;
}

static size_t read_quantity(const uint8_t **at) {
    size_t value = 0;
    do
        value = value << 7 | (**at & 0x7F);
    while (*(*at)++ & 0x80);
    return value;
}

// Returns the node's end, and counts the leaves that are the MIDI file.
static const uint8_t *walk(const uint8_t *node, unsigned *midi_files) {
    const uint8_t *at = node, *end = node + read_quantity(&at);
    size_t children = read_quantity(&at);
    const uint8_t *contents = node + read_quantity(&at);
    size_t metadata_size = read_quantity(&at);
    bool standard_midi = memmem(at, metadata_size, "\0\3\0\3\6\0\0", 7);
    ck_assert(at + metadata_size < contents && at[metadata_size] == 0 && *contents++ == 1);
    Bytes midi = media_get("x.mid");
    *midi_files +=
        standard_midi && contents + midi.size == end && memcmp(contents, midi.data, midi.size) == 0;
    for (size_t i = 0; i < children; i++)
        contents = walk(contents, midi_files);
    ck_assert(!children || contents == end);
    return end;
}

TEST(the_bank_is_a_tree_of_nodes_that_holds_the_midi_file) {
    Bytes bank = make_bank();
    const uint8_t *at = bank.data + 8;
    ck_assert_mem_eq(bank.data, "XMF_1.01", 8);
    ck_assert_uint_eq(read_quantity(&at), bank.size);
    ck_assert_uint_eq(read_quantity(&at), 0);
    unsigned midi_files = 0;
    ck_assert_ptr_eq(walk(bank.data + read_quantity(&at), &midi_files), bank.data + bank.size);
    ck_assert_uint_eq(midi_files, 1);
    Bytes again = make_bank();
    ck_assert(again.size == bank.size && memcmp(again.data, bank.data, bank.size) == 0);
}

TEST(each_kind_of_wrong_file_has_its_status) {
    Bytes bank = make_bank();
    ck_assert_int_eq(bank_check(bank.data, bank.size + 1), BANK_OK);
    for (size_t size = 8; size < bank.size; size += 97)
        ck_assert_int_eq(bank_check(bank.data, size), BANK_TRUNCATED);
    ck_assert_int_eq(bank_check(bank.data + 1, bank.size), BANK_MISALIGNED);
    ck_assert_int_eq(bank_check(NULL, 99), BANK_FOREIGN);
    ck_assert_int_eq(bank_check(media_get("x.mod").data, 999), BANK_FOREIGN);
    ((SndSample *)snd_bank_sample(bank.data, "s"))->length += 9999;
    ck_assert_int_eq(bank_check(bank.data, bank.size), BANK_DAMAGED);
    ((Bank *)bank_directory(bank.data))->version++;
    ck_assert_int_eq(bank_check(bank.data, bank.size), BANK_WRONG_VERSION);
    ck_assert_ptr_null(snd_bank_sample(bank.data, "s"));
}

static void play_everything(const uint8_t *bank) {
    snd_event(studio_engine(), snd_bank_event(bank, "E"), SND_FULL_VOLUME, SND_CENTRE);
    SndHandle state = snd_state(studio_engine(), snd_bank_state(bank, "S"), SND_FULL_VOLUME, SND_CENTRE);
    snd_set_variant(studio_engine(), state, 0);
    cue_play("A");
    studio_run(8);
    cue_play("B");
    studio_run(16);
}

// Sanitizers make this one bite. The copy has the file's exact size, and sound data is spared.
TEST(a_damaged_bank_is_refused_or_else_safe_to_play) {
    const unsigned rounds = 1500;
    Bytes bank = make_bank();
    uint64_t seed = 1;
    unsigned accepted = 0;
    for (unsigned round = 0; round < rounds; round++) {
        uint8_t *copy = kept(memory_copy(bank.data, bank.size, 1));
        for (unsigned changes = 1 + random_below(&seed, 4); changes;) {
            uint8_t *byte = &copy[random_below(&seed, bank.size - 2)];
            if (byte[0] < 0x80 || byte[0] != byte[2]) {
                *byte = changes % 2 ? *byte ^ 1 << random_below(&seed, 8) : (uint8_t)random_next(&seed);
                changes--;
            }
        }
        studio_reset();
        if (cue_load(copy, bank.size) == BANK_OK) {
            play_everything(copy);
            accepted++;
        }
    }
    ck_assert(accepted > rounds / 4 && accepted < rounds * 9 / 10);
}
