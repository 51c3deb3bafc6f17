#include "testsuite/findings/planted.h"

#include "emu/probe/registers.h"
#include "testsuite/support/program.h"

#define IMAGE GUEST_DIR "/planted_lag_frame_twin"

Gba *planted_console(const char *path, const void *settings, size_t size, GbaConfig config) {
    Bytes image = folder_read(kept_format("%s.gba", path));
    uint8_t *place = memmem(image.data, image.size, settings, sizeof(uint32_t));
    ck_assert_ptr_nonnull(place);
    memcpy(place, settings, size);
    config.rom = image.data;
    config.rom_size = image.size;
    Gba *gba = gba_create(&config);
    gba_set_output(gba, false, false);
    return gba;
}

Symbols *planted_symbols(const char *path, bool bare) {
    Bytes elf = bare ? (Bytes){0} : folder_read(kept_format("%s.elf", path));
    return kept(symbols_create(elf.data, elf.size, true, NULL));
}

const Result *planted_finish(Session *session, Gba *gba) {
    const Result *result = kept(session_finish(session));
    gba_destroy(gba);
    return result;
}

typedef struct Listener {
    uint32_t *breaks;
    int8_t sample[SOUND_FIFOS];
    int step[SOUND_FIFOS];
} Listener;

static void listen_for_breaks(void *context, const GbaAccess *access) {
    Listener *listener = context;
    uint32_t fifo = (access->address - IO_FIFO_A) / FIFO_WORD;
    for (unsigned byte = 0; fifo < SOUND_FIFOS && byte < access->size; byte++) {
        int8_t sample = (int8_t)(access->value >> 8 * byte);
        int step = sample - listener->sample[fifo];
        bool at_corner = abs(sample) >= PLANT_WAVE_PEAK - 2 * PLANT_WAVE_STEP;
        bool smooth = at_corner ? abs(step) <= PLANT_WAVE_STEP : step == listener->step[fifo];
        *listener->breaks += !smooth && access->time > gba_frame_end(PLANT_FRAME / 2);
        listener->step[fifo] = step;
        listener->sample[fifo] = sample;
    }
}

static const Result *run_once(const Trial *trial, bool plain) {
    Gba *gba = planted_console(IMAGE, &trial->plant, sizeof trial->plant, (GbaConfig){.plain = plain});
    gba_set_output(gba, trial->picture, false);
    SessionOptions options = {
        .profile = {.mixers = &trial->mixer, .mixer_count = trial->mixer != NULL, .skip = trial->skip},
        .on_finding = plain ? NULL : trial->hook,
        .finding_context = trial->hook_context};
    Listener listener = {.breaks = trial->breaks};
    if (trial->breaks && !plain)
        gba_attach(gba, &(GbaObserver){.context = &listener, .io_write = listen_for_breaks});
    if (trial->attach_at)
        gba_run_until(gba, trial->attach_at);
    Session *session = session_create(gba, planted_symbols(IMAGE, trial->bare), &options);
    for (uint32_t frame = 0; frame < (trial->frames ? trial->frames : PLANTED_FRAMES); frame++) {
        ck_assert_int_eq(gba_run_frame(gba), GBA_STOP_DONE);
        if (trial->picture && frame == PLANT_FRAME)
            memcpy(trial->picture, gba_picture(gba), GBA_WIDTH * GBA_HEIGHT * sizeof *trial->picture);
    }
    return planted_finish(session, gba);
}

static const char *listing(const Result *result) {
    TextBuilder text;
    FILE *out = text_begin(&text);
    for (size_t i = 0; i < result->findings.count; i++) {
        const Finding *finding = &result->findings.list[i];
        fprintf(out, "\n  %s %s at %u/%u/%u to %u, x%llu, %s: %s", finding_severity_name(finding->severity),
                finding_kind_name(finding->kind), finding->moment.frame, finding->moment.line,
                finding->moment.cycle, finding->last_frame, (unsigned long long)finding->count,
                finding->culprit, finding->message);
    }
    return kept(text_end(&text));
}

const Result *planted_run(Trial trial) {
    trial.plant.magic = PLANT_MAGIC;
    const Result *fast = run_once(&trial, false), *plain = run_once(&trial, true);
    ck_assert_str_eq(listing(fast), listing(plain));
    ck_assert_mem_eq(&fast->findings.hblank.worst, &plain->findings.hblank.worst, sizeof(HblankFrame));
    ck_assert_uint_eq(fast->findings.stream_count, plain->findings.stream_count);
    for (size_t i = 0; i < fast->findings.stream_count; i++) {
        ck_assert_int_eq(fast->findings.streams[i].least_level, plain->findings.streams[i].least_level);
        ck_assert_int_eq(fast->findings.streams[i].least_lead, plain->findings.streams[i].least_lead);
    }
    return fast;
}

static bool matches(const Finding *finding, const Expected *expected) {
    return finding->kind == expected->kind && finding->severity == expected->severity &&
           finding->moment.frame == expected->frame &&
           (expected->line == ANY || finding->moment.line == expected->line) &&
           (expected->count == ANY || finding->count == (uint64_t)expected->count) &&
           (!expected->culprit || strcmp(finding->culprit, expected->culprit) == 0) &&
           (!expected->words || strstr(finding->message, expected->words)) && finding->stack_depth;
}

const Finding *expect_finding(const Result *result, Expected expected) {
    for (size_t i = 0; i < result->findings.count; i++)
        if (matches(&result->findings.list[i], &expected))
            return &result->findings.list[i];
    ck_abort_msg("no %s %s at %u/%d, x%d, by %s, among:%s", finding_severity_name(expected.severity),
                 finding_kind_name(expected.kind), expected.frame, expected.line, expected.count,
                 expected.culprit ? expected.culprit : "anyone", listing(result));
    return NULL;
}

const Finding *expect_only(const Result *result, Expected expected) {
    const Finding *finding = expect_finding(result, expected);
    ck_assert_msg(result->findings.count == 1, "more than one finding:%s", listing(result));
    return finding;
}

void expect_kinds(const Result *result, unsigned kinds) {
    for (size_t i = 0; i < result->findings.count; i++)
        ck_assert_msg(kinds >> result->findings.list[i].kind & 1, "unexpected:%s", listing(result));
}

void expect_nothing(const Result *result) {
    expect_kinds(result, 0);
}
