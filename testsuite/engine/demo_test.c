// The demo: no finding unless a key plants one, and the same picture and sound natively as emulated.
#include "frontend/load/keys.h"
#include "frontend/native/library.h"
#include "frontend/native/machine.h"
#include "testsuite/support/console.h"

#include <zlib.h>

enum { FRAMES = 420 };

static const char busy_keys[] = "20:B,60:A,120:A,180:A,240:B,260:A,320:A,380:A";

static json_t *findings_with(const char *keys, const char *frames) {
    return json_at(program_json(gbascope("profile", "--keys", keys, "--frames", frames, "--json", "-").out),
                   "findings");
}

TEST(it_has_no_finding) {
    ck_assert_uint_eq(json_array_size(findings_with(busy_keys, "900")), 0);
}

static const struct {
    const char *keys, *kind, *consequence;
} faults[] = {
    {"30:UP", "hblank_overrun", ""},
    {"30:DOWN", "hblank_missed", "hblank_overrun"},
    {"30:LEFT", "fifo_underrun", "audio_overread"},
    {"30:RIGHT", "fifo_overflow", "audio_overread"},
    {"30:L", "audio_stale", ""},
    {"30:R", "audio_overread", ""},
    {"30:SELECT", "audio_drift", ""},
    {"30:START", "lag_frame", "audio_dropout"},
};

LOOP_TEST(each_key_plants_its_fault_for_a_while, 0, 8) {
    json_t *findings = findings_with(faults[_i].keys, "160");
    bool found = false;
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const char *kind = text_at(json_array_get(findings, i), "kind");
        ck_assert_msg(!strcmp(kind, faults[_i].kind) || !strcmp(kind, faults[_i].consequence), "also %s",
                      kind);
        ck_assert_int_ge(integer_at(json_array_get(findings, i), "frame"), 30);
        found |= !strcmp(kind, faults[_i].kind);
    }
    ck_assert(found);
    ProgramRun later =
        gbascope("profile", "--keys", faults[_i].keys, "--frames", "260", "--skip", "160", "--json", "-");
    ck_assert_uint_eq(json_array_size(json_at(program_json(later.out), "findings")), 0);
}

typedef struct Film {
    KeyScript keys;
    unsigned frames, loud_frames;
    uint32_t pictures[FRAMES], sounds[FRAMES];
} Film;

static uint16_t film_keys(void *film, uint32_t frame) {
    return keys_held(&((Film *)film)->keys, frame);
}

static void record(void *context, const uint16_t *picture, const int16_t *sound, size_t pairs) {
    Film *film = context;
    if (film->frames == FRAMES)
        return;
    film->loud_frames += pairs && (sound[0] || sound[pairs]);
    film->pictures[film->frames] = crc32(0, (const uint8_t *)picture, 2 * GBA_WIDTH * GBA_HEIGHT);
    film->sounds[film->frames++] = crc32(0, (const uint8_t *)sound, 4 * pairs);
}

// Returns the frames that start-up took.
static unsigned film_emulated(Film *film) {
    Gba *gba = console_with_file(GUEST_DIR "/demo.gba", .keys = film_keys, .keys_context = film);
    unsigned boot_frames = 0;
    while (film->frames < FRAMES) {
        size_t pairs;
        ck_assert_int_eq(gba_run_frame(gba), GBA_STOP_DONE);
        const int16_t *sound = gba_take_sound(gba, &pairs);
        record(film, gba_picture(gba), sound, pairs);
        boot_frames += !gba_peek(gba, HW_IME, 2);
    }
    return boot_frames;
}

// Returns the steps that it took.
static unsigned film_native(Film *film, unsigned boot_frames) {
    NativeLibrary *library = native_library_open(BINARY_DIR "/demo_native" MODULE_SUFFIX, &test_error);
    expect_success(library);
    NativeMachine *machine =
        native_create(native_library_program(library), &(NativeHost){film, film_keys, record, boot_frames});
    unsigned steps = 0;
    for (; film->frames < FRAMES; steps++)
        native_step(machine);
    native_destroy(machine);
    native_library_close(library);
    return steps;
}

TEST(native_and_emulated_are_identical) {
    static Film emulated, native;
    expect_success(keys_parse("keys", busy_keys, &emulated.keys, &test_error));
    native.keys = emulated.keys;
    film_native(&native, film_emulated(&emulated));
    for (unsigned frame = 0; frame < FRAMES; frame++) {
        ck_assert_msg(native.pictures[frame] == emulated.pictures[frame], "picture %u differs", frame);
        ck_assert_msg(native.sounds[frame] == emulated.sounds[frame], "sound %u differs", frame);
    }
    ck_assert_uint_gt(native.loud_frames, FRAMES * 3 / 4);
    ck_assert_uint_ne(native.pictures[100], native.pictures[101]);
}

TEST(the_faults_run_natively) {
    static Film film;
    expect_success(keys_parse("keys", "10:UP,40:DOWN,70:LEFT,100:RIGHT,130:L,160:R,190:START,230:SELECT",
                              &film.keys, &test_error));
    ck_assert_uint_eq(FRAMES - film_native(&film, 0), 5); // the lag frames
    ck_assert_uint_gt(film.loud_frames, FRAMES * 3 / 4);
}
