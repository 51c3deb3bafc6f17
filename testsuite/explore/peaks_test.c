// Telling play from loading, in runs that are written out frame by frame.
#include "frontend/explore/peaks.h"
#include "testsuite/support/test.h"

#include <string.h>

enum { TENTH = GBA_FRAME_CYCLES / 10, MOST_FRAMES = 64 };

// A frame's load is a digit, in tenths, or F for full. It reads the keys unless a dash comes before it, and
// changes the scene if a slash does.
static void find(const char *run, uint32_t first_frame, Peak peaks[PEAK_KIND_COUNT]) {
    uint8_t beats[MOST_FRAMES];
    uint32_t loads[MOST_FRAMES], zeros[MOST_FRAMES] = {0}, frames = 0;
    for (; *run; run++, frames++) {
        beats[frames] = (*run != '-' ? BEAT_READ_IN_MAIN : 0) | (*run == '/' ? BEAT_CHANGE_OF_SCENE : 0);
        run += *run == '-' || *run == '/';
        loads[frames] = *run == 'F' ? GBA_FRAME_CYCLES : (*run - '0') * TENTH;
    }
    Profile profile = {.frames = frames,
                       .per_frame = {[FIGURE_LOAD] = loads, [FIGURE_IDLE] = zeros, [FIGURE_MIXER] = zeros}};
    peaks_find(&(Pulse){.first_frame = first_frame, .beats = beats, .frames = frames}, &profile, 0,
               UINT32_MAX, peaks);
}

TEST(play_at_the_edge_of_an_outing_is_not_a_load) {
    Peak peaks[PEAK_KIND_COUNT];
    find("922232229", 100, peaks);
    ck_assert_uint_eq(peaks[PEAK_LOADING].score, 0);
    ck_assert_uint_eq(peaks[PEAK_SPIKE].frame, 104);
    find("922232229", 0, peaks);
    ck_assert_uint_eq(peaks[PEAK_LOADING].value, 9 * (uint32_t)TENTH);
    ck_assert_uint_eq(peaks[PEAK_LOADING].frame, 0);
}

TEST(a_short_load_at_a_change_of_scene_does_not_hide_the_spike) {
    Peak peaks[PEAK_KIND_COUNT];
    find("222F-82/2222225222", 100, peaks);
    ck_assert_uint_eq(peaks[PEAK_SPIKE].value, 5 * (uint32_t)TENTH);
    ck_assert_uint_eq(peaks[PEAK_LOADING].score, GBA_FRAME_CYCLES + 8 * TENTH);
    ck_assert_uint_eq(peaks[PEAK_LOADING].until, 107); // so that its script shows the change too
    find("222F-822222225222", 100, peaks);             // in one scene, the same round is a lag frame
    ck_assert_uint_eq(peaks[PEAK_SPIKE].score, GBA_FRAME_CYCLES + 8 * TENTH);
    ck_assert_uint_eq(peaks[PEAK_LOADING].score, 0);
}

TEST(the_script_of_a_mix_goes_on_until_the_probes_can_have_found_the_mixer) {
    uint32_t zeros[3] = {0}, mixes[3] = {0, TENTH, 0};
    Profile profile = {.frames = 3,
                       .per_frame = {[FIGURE_LOAD] = mixes, [FIGURE_IDLE] = zeros, [FIGURE_MIXER] = mixes}};
    Peak peaks[PEAK_KIND_COUNT];
    peaks_find(&(Pulse){.beats = (uint8_t[3]){0}, .frames = 3}, &profile, 0, UINT32_MAX, peaks);
    ck_assert_uint_eq(peaks[PEAK_MIXER].frame, 1);
    ck_assert_uint_ge(peaks[PEAK_MIXER].until, 12); // two sightings, and a trace of up to eight frames
}

TEST(a_long_fade_does_not_hide_a_heavier_frame) {
    Peak peaks[PEAK_KIND_COUNT];
    find("1113-3-3-3-3-3-3-3-3-31111-9-1111", 100, peaks);
    ck_assert_uint_eq(peaks[PEAK_LOADING].value, 9 * (uint32_t)TENTH);
    find("111F-F-1111F-F-F-1111", 100, peaks);
    ck_assert_uint_eq(peaks[PEAK_LOADING].score, 3 * GBA_FRAME_CYCLES + TENTH);
}
