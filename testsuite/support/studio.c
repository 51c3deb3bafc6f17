#include "testsuite/support/studio.h"

#include <check.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SAMPLES = 4096 * STUDIO_FRAME, MAX_CALLBACKS = 256, MAX_TEXT = 2048, SLACK = 2 };

static struct {
    SndMixer mixer;
    Snd snd;
    Cues cues;
    _Alignas(4) int8_t left[MAX_SAMPLES], right[MAX_SAMPLES];
    uint32_t time;
    char log[MAX_TEXT];
    uint32_t callback_times[MAX_CALLBACKS];
    unsigned callbacks;
} studio;

static void log_callback(void *context, const CueCall *call) {
    (void)context;
    size_t used = strlen(studio.log);
    snprintf(studio.log + used, MAX_TEXT - used, call->arguments[0] ? "%s(%d) " : "%s ", call->tag,
             call->arguments[0]);
    if (studio.callbacks < MAX_CALLBACKS)
        studio.callback_times[studio.callbacks++] = snd_now(&studio.snd);
}

void studio_reset(void) {
    studio.time = studio.callbacks = 0;
    studio.log[0] = 0;
    snd_reset(&studio.snd, &studio.mixer, SND_RATE_10512);
    snd_set_ramps(&studio.snd, false);
    snd_set_limiter(&studio.snd, false);
    cue_init(&studio.cues, &studio.snd);
    cue_set_global(CUE_PAN, -100);
    cue_on_callback(NULL, log_callback, NULL);
}

void studio_open(const char *sheet) {
    media_wav("a.wav", (MediaWav){.levels = "10x300"});
    media_wav("b.wav", (MediaWav){.levels = "20x300"});
    media_wav("c.wav", (MediaWav){.levels = "40x300"});
    media_wav("long.wav", (MediaWav){.levels = "100x21024"});
    studio_reset();
    studio_load(sheet);
}

const void *studio_load(const char *sheet) {
    Bytes bank = media_pack(sheet)->bank;
    ck_assert_int_eq(cue_load(bank.data, bank.size), BANK_OK);
    return bank.data;
}

Snd *studio_engine(void) {
    return &studio.snd;
}

void studio_run(unsigned frames) {
    ck_assert_uint_le(studio.time + frames * STUDIO_FRAME, MAX_SAMPLES);
    for (; frames--; studio.time += STUDIO_FRAME)
        snd_render(&studio.snd, studio.left + studio.time, studio.right + studio.time);
}

CueHandle studio_play(const char *cue, unsigned frames) {
    CueHandle handle = cue_play(cue);
    ck_assert_msg(handle, "%s was refused", cue);
    studio_run(frames);
    return handle;
}

uint32_t studio_time(void) {
    return studio.time;
}

int studio_left(uint32_t time) {
    ck_assert_uint_lt(time, studio.time);
    return studio.left[time];
}

int studio_right(uint32_t time) {
    ck_assert_uint_lt(time, studio.time);
    return studio.right[time];
}

static uint32_t stretch_end(uint32_t start) {
    uint32_t end = start;
    while (end < studio.time && studio.left[end] == studio.left[start])
        end++;
    return end;
}

static const char *describe_heard(void) {
    static char text[MAX_TEXT];
    size_t used = 0;
    text[0] = 0;
    for (uint32_t at = 0; at < studio.time && used < MAX_TEXT / 2; at = stretch_end(at))
        used += sprintf(text + used, "%dx%u ", studio.left[at], stretch_end(at) - at);
    return text;
}

uint32_t studio_find(int level, uint32_t from) {
    const int8_t *found = memchr(studio.left + from, level, studio.time - from);
    ck_assert_msg(found, "no %d from %u in %s", level, from, describe_heard());
    return found - studio.left;
}

static bool heard_matches(char *stretches) {
    uint32_t at = 0;
    for (; *stretches; at = stretch_end(at)) {
        if (at == studio.time || strtol(stretches, &stretches, 10) != studio.left[at])
            return false;
        if (*stretches == 'x' &&
            labs(strtol(stretches + 1, &stretches, 10) - (long)(stretch_end(at) - at)) > SLACK)
            return false;
    }
    return at == studio.time;
}

void expect_heard_at(const char *stretches, const char *file, int line) {
    ck_assert_msg(heard_matches((char *)stretches), "%s:%d: expected %s, but heard %s", file, line, stretches,
                  describe_heard());
}

const char *studio_log(void) {
    return studio.log;
}

uint32_t studio_callback_time(unsigned number) {
    ck_assert_uint_lt(number, studio.callbacks);
    return studio.callback_times[number];
}
