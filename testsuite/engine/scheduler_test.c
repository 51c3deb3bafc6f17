// Who gets a voice: handles, stealing, the queue, bursts and states.
#include "testsuite/engine/fixture.h"

// Takes every voice with silent sounds, a frame apart.
static void fill(SndEvent settings, SndHandle handles[SND_VOICES]) {
    const SndEvent *event = rig_event(settings, 0);
    for (unsigned i = 0; i < SND_VOICES; i++) {
        handles[i] = snd_event(snd, event, 0, SND_LEFT);
        ck_assert(handles[i] && !snd_waiting(snd, handles[i]));
        rig_render(snd, 1);
    }
}

static SndHandle fire(SndEvent settings) {
    return snd_event(snd, rig_event(settings, 0), SND_FULL_VOLUME, SND_LEFT);
}

static bool sounds(SndHandle handle) {
    return snd_playing(snd, handle) && !snd_waiting(snd, handle);
}

TEST(the_oldest_lower_sound_is_stolen) {
    SndHandle old[SND_VOICES];
    fill((SndEvent){.priority = 5}, old);
    ck_assert(!fire((SndEvent){.priority = 5}));
    for (unsigned i = 0; i < 3; i++) {
        ck_assert(sounds(fire((SndEvent){.priority = 6})));
        ck_assert(!snd_playing(snd, old[i]) && snd_playing(snd, old[i + 1]));
    }
    ck_assert_int_eq(rig_level(snd, 1), 30);
}

TEST(a_sound_is_safe_for_its_minimum_play_time) {
    SndHandle old[SND_VOICES];
    fill((SndEvent){.minimum_play = SND_VOICES + 4}, old);
    SndHandle urgent = fire((SndEvent){.priority = 9, .expiry = 60});
    ck_assert_int_eq(rig_level(snd, 3), 0);
    ck_assert(snd_waiting(snd, urgent) && snd_playing(snd, old[0]));
    ck_assert_int_eq(rig_level(snd, 1), 0);
    ck_assert(sounds(urgent) && !snd_playing(snd, old[0]));
    ck_assert_int_eq(rig_render(snd, 1).left[0], 10);
}

TEST(the_queue_goes_by_priority_and_then_age) {
    SndHandle old[SND_VOICES], queued[4];
    fill((SndEvent){.priority = 9}, old);
    static const uint8_t priorities[] = {2, 7, 2, 7}, turns[] = {2, 0, 3, 1};
    for (unsigned i = 0; i < 4; i++)
        queued[i] = fire((SndEvent){.priority = priorities[i], .minimum_play = 99, .expiry = 99});
    for (unsigned turn = 0; turn < 4; turn++) {
        snd_stop(snd, old[turn]);
        rig_render(snd, 1);
        for (unsigned i = 0; i < 4; i++)
            ck_assert_int_eq(snd_waiting(snd, queued[i]), turns[i] > turn);
    }
}

TEST(a_newcomer_does_not_jump_the_queue) {
    SndHandle old[SND_VOICES];
    fill((SndEvent){.priority = 9}, old);
    SndHandle patient = fire((SndEvent){.priority = 3, .expiry = 99});
    snd_stop(snd, old[0]);
    ck_assert(!fire((SndEvent){.priority = 3}));
    ck_assert(sounds(patient));
}

TEST(a_waiting_sound_expires) {
    SndHandle old[SND_VOICES];
    fill((SndEvent){.priority = 9}, old);
    SndHandle handle = fire((SndEvent){.expiry = 5});
    rig_render(snd, 4);
    ck_assert(snd_waiting(snd, handle));
    rig_render(snd, 1);
    ck_assert(!snd_playing(snd, handle));
    snd_stop(snd, old[0]);
    ck_assert_int_eq(rig_level(snd, 2), 0);
}

TEST(a_sound_that_ends_makes_way_and_settings_wait_with_the_next) {
    SndHandle old[SND_VOICES];
    fill((SndEvent){0}, old);
    snd_stop(snd, old[3]);
    snd_event(snd, rig_event((SndEvent){0}, 3), 0, SND_LEFT);
    SndHandle next = fire((SndEvent){.expiry = 10});
    snd_set_volume(snd, next, SND_FULL_VOLUME / 2);
    ck_assert_int_eq(rig_level(snd, 3), 0);
    ck_assert_int_eq(rig_level(snd, 2), 5);
}

TEST(a_full_queue_drops_its_least_important) {
    SndHandle old[SND_VOICES], last = 0;
    fill((SndEvent){.priority = 9}, old);
    SndHandle first = fire((SndEvent){.priority = 1, .expiry = 9});
    for (unsigned i = SND_VOICES + 1; i < SND_SOUNDS; i++)
        last = fire((SndEvent){.priority = 1, .expiry = 9});
    ck_assert(!fire((SndEvent){.priority = 1, .expiry = 9}));
    ck_assert(snd_waiting(snd, fire((SndEvent){.priority = 2, .expiry = 9})));
    ck_assert(snd_waiting(snd, first) && last && !snd_playing(snd, last));
}

TEST(a_burst_is_spread_without_holding_others_up) {
    const SndEvent *event = rig_event((SndEvent){.priority = 9, .spacing = 4, .expiry = 10}, 0);
    for (unsigned i = 0; i < 5; i++)
        snd_event(snd, event, SND_FULL_VOLUME, SND_LEFT);
    ck_assert(sounds(snd_event(snd, rig_event((SndEvent){0}, 0), 0, SND_LEFT)));
    for (int frame = 0; frame < 20; frame++)
        ck_assert_int_eq(rig_level(snd, 1), frame < 8 ? 10 * (frame / 4 + 1) : 30);
}

static unsigned variants_heard(uint32_t seed, unsigned counts[3]) {
    snd = rig_create();
    const SndEvent *event = rig_event((SndEvent){.variant_count = 3}, 0);
    unsigned digest = 0;
    snd_seed(snd, seed);
    for (unsigned i = 0; i < 300; i++) {
        SndHandle handle = snd_event(snd, event, SND_FULL_VOLUME, SND_LEFT);
        unsigned variant = rig_level(snd, 1) / 10 - 1;
        ck_assert_uint_lt(variant, 3);
        counts[variant]++;
        digest = digest * 31 + variant;
        snd_stop(snd, handle);
    }
    return digest;
}

TEST(variants_are_random_by_the_seed) {
    unsigned counts[3] = {0}, others[3] = {0}, digest = variants_heard(1, counts);
    ck_assert(counts[0] > 70 && counts[1] > 70 && counts[2] > 70);
    ck_assert_uint_eq(variants_heard(1, others), digest);
    ck_assert_uint_ne(variants_heard(2, others), digest);
}

TEST(stale_and_false_handles_are_harmless) {
    SndHandle stale = fire((SndEvent){0});
    snd_stop(snd, stale);
    SndHandle live = fire((SndEvent){0}), handles[] = {stale, 0, live + 1, live ^ 1u << 31, UINT32_MAX};
    for (unsigned i = 0; i < COUNT_OF(handles); i++) {
        snd_set_volume(snd, handles[i], 0);
        snd_set_pan(snd, handles[i], SND_RIGHT);
        snd_set_pitch(snd, handles[i], 0);
        snd_set_variant(snd, handles[i], 1);
        snd_pause(snd, handles[i], true);
        snd_stop(snd, handles[i]);
        ck_assert(!snd_playing(snd, handles[i]) && snd_time_until(snd, handles[i], 0) == SND_NEVER);
    }
    SndEffect nothing = snd_effect(NULL), nowhere = rig_effect(rig_steady(1, 0));
    nowhere.voice = SND_VOICES;
    ck_assert(!snd_play(snd, &nothing) && !snd_play(snd, &nowhere));
    ck_assert(!snd_event(snd, NULL, 1, 1) && !snd_state(snd, NULL, 1, 1));
    ck_assert_int_eq(rig_level(snd, 1), 10);
}

TEST(a_chosen_voice_is_taken_whatever_its_priority) {
    SndEffect effect = rig_effect(rig_steady(7, 0));
    effect.voice = 4;
    effect.priority = 200;
    SndHandle first = snd_play(snd, &effect);
    effect.priority = 0;
    ck_assert(snd_play(snd, &effect) && !snd_playing(snd, first));
    ck_assert_int_eq(snd_meter(snd, 4).use, SND_USE_EFFECT);
    ck_assert_int_eq(rig_level(snd, 1), 7);
}

TEST(a_state_keeps_its_voices) {
    const SndState *state = rig_state((SndState){.variant_count = 1});
    SndHandle handle = snd_state(snd, state, SND_FULL_VOLUME, SND_LEFT);
    const SndEvent *event = rig_event((SndEvent){.priority = 255}, 0);
    SndHandle last = 0;
    for (unsigned i = 0; i < SND_VOICES - 2; i++)
        ck_assert(last = snd_event(snd, event, 0, SND_LEFT));
    ck_assert(!snd_event(snd, event, 0, SND_LEFT));
    snd_stop(snd, last);
    ck_assert(!snd_state(snd, state, SND_FULL_VOLUME, SND_LEFT));
    ck_assert_int_eq(rig_level(snd, 100), 10);
    snd_set_pan(snd, handle, SND_RIGHT);
    snd_set_volume(snd, handle, SND_FULL_VOLUME / 2);
    RigSound sound = rig_render(snd, 1);
    ck_assert(sound.left[0] == 0 && sound.right[0] == 5);
    snd_stop(snd, handle);
    for (unsigned i = 0; i < 3; i++)
        ck_assert(snd_event(snd, event, 0, SND_LEFT));
}

TEST(a_state_cross_fades_and_can_turn_back) {
    SndHandle handle =
        snd_state(snd, rig_state((SndState){.variant_count = 8, .fade = 16}), SND_FULL_VOLUME, SND_LEFT);
    snd_set_variant(snd, handle, 7);
    ck_assert_int_eq(rig_level(snd, 1), 10);
    ck_assert_int_eq(rig_level(snd, 8), (10 + 80) * 3 / 4 + 1);
    ck_assert_int_eq(rig_level(snd, 8), 80);
    snd_set_variant(snd, handle, 0);
    int before = rig_level(snd, 5);
    snd_set_variant(snd, handle, 7);
    ck_assert_int_le(abs(rig_level(snd, 1) - before), 4);
    ck_assert_int_eq(rig_level(snd, 6), 80);
}

TEST(a_state_moves_on_by_itself) {
    snd_state(snd, rig_state((SndState){.variant_count = 2, .hold = 10}), SND_FULL_VOLUME, SND_LEFT);
    for (int frame = 0; frame < 40; frame++)
        ck_assert_int_eq(rig_level(snd, 1), frame / 10 % 2 ? 20 : 10);
}
