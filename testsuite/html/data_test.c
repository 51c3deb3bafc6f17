// The data inside the HTML report, against the run's other outputs.
#include "testsuite/html/page.h"

#include "frontend/report/html/bus_map.h"
#include "frontend/report/html/shots.h"
#include "testsuite/support/program.h"

#include <resolv.h>
#include <zlib.h>

enum { LARGEST_ITEM = 4 << 20 };

static json_t *page_data;

static Bytes stored_bytes(json_t *number) {
    ck_assert(json_is_integer(number));
    const char *text =
        json_string_value(json_array_get(json_at(page_data, "items"), json_integer_value(number)));
    uint8_t *data = kept(memory_allocate(strlen(text), 1));
    return (Bytes){data, b64_pton(text, data, strlen(text))};
}

// The JSON in the item whose number is at this path.
static json_t *stored_at(json_t *root, const char *path) {
    Bytes packed = stored_bytes(json_at(root, path));
    uLongf size = LARGEST_ITEM;
    char *text = kept(memory_allocate(size + 1, 1));
    ck_assert_int_eq(uncompress((Bytef *)text, &size, packed.data, packed.size), Z_OK);
    return program_json(text);
}

static json_t *first_run_of(const char *page) {
    static const char opening[] = "id=\"data\">";
    const char *data = strstr(page, opening);
    ck_assert_ptr_nonnull(data);
    data += strlen(opening);
    size_t size = strcspn(data, "<");
    ck_assert_int_eq(strncmp(data + size, "</script>", strlen("</script>")), 0);
    page_data = program_json(kept_format("%.*s", (int)size, data));
    return json_at(page_data, "runs.0");
}

#define profile_page(...) first_run_of(expect_status(gbascope("profile", __VA_ARGS__, "--html", "-"), 0).out)

static json_int_t item(json_t *list, size_t index) {
    ck_assert_uint_lt(index, json_array_size(list));
    return json_integer_value(json_array_get(list, index));
}

static json_t *shot_of(json_t *run, json_int_t frame) {
    return json_at(run, kept_format("shots.%d", (int)frame));
}

static json_t *sound_of_first_finding(json_t *run) {
    return stored_at(run, kept_format("sounds.%d", (int)integer_at(run, "findings.0.worst.frame")));
}

static json_int_t cycles_of(json_t *bus, const char *owner) {
    json_t *spans = json_at(bus, "spans"), *owners = json_at(bus, "owners");
    json_int_t cycles = 0;
    for (size_t i = 0; i < json_array_size(spans); i += 3)
        if (!strcmp(json_string_value(json_array_get(owners, item(spans, i + 1))), owner))
            cycles += item(spans, i);
    return cycles;
}

// The profile gives the CPU the internal cycles that it ran during DMA, and the map does not.
static void expect_near(json_int_t mapped, json_t *series, size_t frame) {
    enum { OVERLAPPED_CYCLES = 64 };
    ck_assert_msg(llabs(mapped - item(series, frame)) <= OVERLAPPED_CYCLES,
                  "frame %zu: mapped %lld, counted %lld", frame, mapped, item(series, frame));
}

static void expect_maps_to_match_figures(json_t *run) {
    json_t *figures = json_at(program_json(folder_read_text("run.json")), "per_frame"), *shot;
    const char *name;
    ck_assert_uint_ge(json_object_size(json_at(run, "shots")), 2);
    json_object_foreach(json_at(run, "shots"), name, shot) {
        size_t frame = strtoul(name, NULL, 10);
        json_t *bus = stored_at(shot, "bus");
        json_int_t mixer = cycles_of(bus, "mixer"),
                   idle = cycles_of(bus, "halted") + cycles_of(bus, "polling");
        json_int_t busy = mixer + cycles_of(bus, "program") + cycles_of(bus, "irq");
        expect_near(mixer, json_at(figures, "mixer"), frame);
        expect_near(busy, json_at(figures, "busy"), frame);
        expect_near(idle, json_at(figures, "idle"), frame);
        expect_near(cycles_of(bus, "dma"), json_at(figures, "dma"), frame);
        ck_assert_int_eq(busy + idle + cycles_of(bus, "dma") + cycles_of(bus, "none"), GBA_FRAME_CYCLES);
    }
}

LOOP_TEST(each_map_adds_up_to_its_frames_figures, 0, FINDING_LAG_FRAME + 1) {
    json_t *run = profile_page(planted_rom(_i, "elf"), "--frames", "40", "--json", "run.json");
    expect_maps_to_match_figures(run);
    json_t *shot = shot_of(run, integer_at(run, "findings.0.worst.frame"));
    ck_assert(json_is_integer(json_at(shot, "picture")));
    if (_i >= FINDING_FIFO_UNDERRUN && _i <= FINDING_AUDIO_DRIFT)
        ck_assert_uint_gt(json_array_size(json_at(sound_of_first_finding(run), "fifos.0.reads")), 0);
}

TEST(a_mixer_is_mapped_before_dataflow_finds_it) {
    json_t *run =
        profile_page(subject_image, "--frames", "30", "--keys", ("3-3:" SPIKE), "--json", "run.json");
    ck_assert_str_eq(text_at(run, "mixer.found_by"), "dataflow");
    ck_assert_int_eq(integer_at(run, "busiest_frame"), 3);
    ck_assert_int_gt(cycles_of(stored_at(shot_of(run, 3), "bus"), "mixer"), 0);
    expect_maps_to_match_figures(run);
}

TEST(a_frame_of_short_calls_is_thinned_and_keeps_its_figures) {
    json_t *run = profile_page((GUEST_DIR "/short_calls.elf"), "--frames", "4", "--json", "run.json");
    ck_assert_int_gt(integer_at(run, "functions.0.calls") + integer_at(run, "functions.1.calls"),
                     3 * BUS_MAP_MAX_SPANS / 2);
    expect_maps_to_match_figures(run);
    json_t *shot = shot_of(run, integer_at(run, "busiest_frame"));
    ck_assert_uint_le(json_array_size(json_at(stored_at(shot, "bus"), "spans")), 3 * BUS_MAP_MAX_SPANS);
    ck_assert(json_is_true(json_at(shot, "blank")));
}

TEST(a_shots_picture_is_its_frames_screenshot) {
    json_t *run = profile_page(subject, "--frames", "60", "--keys", ("40-40:" OVERRUN "+" CHANGE));
    expect_status(gbascope("run", subject, "--headless", "--frames", "41", "--keys",
                           ("40-40:" OVERRUN "+" CHANGE), "--screenshot", "frame.png"),
                  0);
    Bytes expected = folder_read("frame.png");
    Bytes png = stored_bytes(json_at(shot_of(run, 40), "picture"));
    expect_same_bytes(png, expected);
    ck_assert(json_is_false(json_at(shot_of(run, 40), "blank")));
}

// The WAV file ends with the run, which tells each sample's time.
TEST(the_waveform_is_the_sound_at_that_time) {
    enum { FRAMES = 40, LEVEL_STEP = 64, PAIR_BYTES = 4 };
    json_t *run = profile_page(planted_rom(FINDING_AUDIO_STALE, "elf"), "--frames", "40", "--wav", "all.wav");
    json_t *sound = sound_of_first_finding(run), *left = json_at(sound, "left");
    json_int_t cycles = integer_at(sound, "sample_cycles"), loudest = 0;
    Bytes wav = folder_read("all.wav");
    const uint8_t *pair =
        wav.data + wav.size -
        PAIR_BYTES * (gba_frame_end(FRAMES - 1) / cycles - integer_at(sound, "start") / cycles);
    ck_assert_uint_ge(json_array_size(left), 5 * GBA_FRAME_CYCLES / cycles);
    for (size_t i = 0; i < json_array_size(left); i++, pair += PAIR_BYTES) {
        ck_assert_int_eq(item(left, i) * LEVEL_STEP, (int16_t)(pair[0] | pair[1] << 8));
        loudest = item(left, i) > loudest ? item(left, i) : loudest;
    }
    ck_assert_int_gt(loudest, 0);
}

TEST(the_cursors_show_a_skipped_mix) {
    json_t *run = profile_page(planted_rom(FINDING_AUDIO_STALE, "elf"), "--frames", "40");
    json_t *fifo = json_at(sound_of_first_finding(run), "fifos.0");
    json_int_t buffer = integer_at(fifo, "buffer"), size = integer_at(fifo, "buffer_size");
    ck_assert_uint_eq(json_array_size(json_at(fifo, "reads")), 5 * size / 2 / 16);
    FOR_EACH_AT(stroke, fifo, "reads") {
        ck_assert(item(stroke, 1) >= buffer && item(stroke, 3) <= buffer + size);
    }
    ck_assert_uint_eq(json_array_size(json_at(fifo, "writes")), 4);
    FOR_EACH_AT(stroke, fifo, "writes") {
        ck_assert_int_eq(item(stroke, 3) - item(stroke, 1), size / 2);
    }
}

TEST(a_long_run_keeps_its_spike_and_each_mark) {
    json_t *run = profile_page(subject, "--frames", "4201", "--keys",
                               "3001-3001:" SPIKE ",100-100:" OVERRUN ",2001-2001:" OVERRUN ",4200:" OVERRUN);
    json_t *series = stored_at(run, "series");
    ck_assert_int_eq(integer_at(series, "bucket_frames"), 2);
    ck_assert_uint_eq(json_array_size(json_at(series, "busy")), 2101);
    ck_assert_int_eq(integer_at(run, "statistics.busy.worst_frame"), 3001);
    ck_assert_int_eq(integer_at(series, "busy.1500"), integer_at(run, "statistics.busy.max"));
    ck_assert_int_eq(integer_at(series, "load_offset.1500"), 1);
    ck_assert_int_lt(integer_at(series, "mean_load.1500"), integer_at(series, "busy.1500"));
    ck_assert_int_lt(integer_at(series, "slack.1000"), 0);
    ck_assert_uint_eq(json_array_size(json_at(series, "lanes.0.marks")), 3);
    ck_assert_int_eq(integer_at(series, "lanes.0.marks.1.1"), 2001);
    json_t *frames = json_at(stored_at(run, "frame_costs"), "frames"), *costs;
    size_t index, spikes = 0;
    json_array_foreach(frames, index, costs) {
        spikes += item(costs, 0) == 3001 && json_array_size(costs) > 1;
    }
    ck_assert_uint_eq(spikes, 1);
}

static json_t *function_named(json_t *run, const char *name) {
    return json_find(json_at(run, "functions"), "name", name);
}

static json_int_t total_cycles(json_t *list) {
    json_int_t cycles = 0;
    for (size_t i = 0; i < json_array_size(list); i++)
        cycles += integer_at(json_array_get(list, i), "cycles");
    return cycles;
}

// The mixer costs the same in each frame, and `say` runs only in frame 0.
LOOP_TEST(listings_cover_the_traced_frames, 0, 2) {
    json_t *run =
        _i ? profile_page(subject, "--frames", "150", "--detail") : profile_page(subject, "--frames", "150");
    json_t *mix = function_named(run, "mix");
    json_int_t traced = integer_at(run, "traced_frames"), cycles = integer_at(mix, "listing.cycles");
    ck_assert(_i ? traced == 150 : traced >= 30 && traced < 50);
    ck_assert_double_eq_tol((double)cycles / (double)(traced - 1), (double)integer_at(mix, "self") / 149,
                            100);
    ck_assert_int_eq(total_cycles(stored_at(mix, "listing.instructions")), cycles);
    ck_assert_int_eq(total_cycles(json_at(mix, "listing.lines")), cycles);
    ck_assert_int_gt(integer_at(function_named(run, "say"), "listing.cycles"), 0);
    expect_no_text(kept(json_dumps(stored_at(function_named(run, "main"), "listing.instructions"), 0)),
                   ".hword");
}

TEST(every_kind_of_finding_has_a_title) {
    profile_page("--frames", "1");
    ck_assert_uint_eq(json_object_size(json_at(page_data, "kind_titles")), FINDING_KIND_COUNT);
    ck_assert_str_eq(text_at(page_data, "kind_titles.emulator_call"), "Emulator call");
}

TEST(the_cap_on_shots_leaves_room_for_each_kind) {
    enum { FRAMES = 200, OVERRUNS = 100 };
    uint32_t zeros[FRAMES] = {0};
    Finding *list = memory_allocate(OVERRUNS + 1, sizeof *list);
    for (uint32_t i = 0; i < OVERRUNS; i++)
        list[i] = (Finding){.kind = FINDING_HBLANK_OVERRUN, .severity = FINDING_ERROR, .worst.frame = i};
    list[OVERRUNS] = (Finding){.kind = FINDING_AUDIO_DRIFT, .severity = FINDING_WARNING, .worst.frame = 150};
    Result result = {
        .profile = {.frames = FRAMES, .per_frame = {[FIGURE_BUSY] = zeros, [FIGURE_IDLE] = zeros}},
        .findings = {.list = list, .count = OVERRUNS + 1}};
    Shots shots = shots_choose(&(ReportRun){.result = &result});
    free(list);
    ck_assert_uint_eq(shots.count, SHOTS_MAX);
    size_t drifts = 0;
    for (size_t i = 0; i < shots.count; i++)
        drifts += shots.list[i].frame == 150 && shots.list[i].with_sound;
    ck_assert_uint_eq(drifts, 1);
}

// '#' is a full frame, a digit is a frame that is so many tenths busy, and 'S' is a spike that takes half of
// one.
LOOP_TEST(the_busiest_frame_is_one_of_play, 0, 4) {
    static const char *const runs[] = {
        "1####2111111111111111111S111",        // it waits once before its start-up work
        "##811111111111111111#########9111S1", // a load, and the frame that ends it
        "###1#1#1#1#1#1#1#1#1#1",              // 30 frames a second
        "11111111111111111111###1111",         // slow play
    };
    static const uint32_t expected[] = {24, 33, 4, 20};
    uint32_t busy[64], idle[64], frames = strlen(runs[_i]);
    for (uint32_t i = 0; i < frames; i++) {
        busy[i] = runs[_i][i] == '#' ? 10 : runs[_i][i] == 'S' ? 5 : runs[_i][i] - '0';
        idle[i] = 10 - busy[i];
    }
    Profile profile = {.frames = frames, .per_frame = {[FIGURE_BUSY] = busy, [FIGURE_IDLE] = idle}};
    ck_assert_uint_eq(shots_busiest_frame(&profile), expected[_i]);
}

TEST(a_failure_at_another_boot_phase_is_not_drawn_from_this_one) {
    write_budget("  keys: 20-20:" LUCK "\n  budgets: {functions: {update_enemies: {max: 20000}}}\n");
    json_t *run =
        first_run_of(expect_status(gbascope("check", "budget.yml", "--sweep", "3", "--html", "-"), 1).out);
    size_t elsewhere = 0;
    FOR_EACH_AT(check, run, "checks") {
        elsewhere += json_is_false(json_at(check, "passed")) && integer_at(check, "phase") &&
                     integer_at(check, "at.frame") == 20;
    }
    ck_assert_uint_eq(elsewhere, 1);
    ck_assert_ptr_null(json_object_get(json_at(run, "shots"), "20"));
}

TEST(other_peoples_text_stays_inside_the_data) {
    write_hostile_rom();
    json_t *run = profile_page(HOSTILE_ROM, "--frames", "10");
    ck_assert_str_eq(text_at(run, "rom"), HOSTILE_ROM);
    ck_assert_str_eq(text_at(run, "log.lines.0.text"), HOSTILE_LINE);
    expect_text(text_at(function_named(run, HOSTILE_FUNCTION), "source.file"), "<!--<i>\\xC3(");
    function_named(run, "<b>\\xFF'&");
}

TEST(the_same_run_gives_the_same_page_and_keeps_its_save) {
    folder_write("first.sav", (uint8_t[1 << 15]){7}, 1 << 15);
    folder_copy("first.sav", "game.sav");
    expect_status(gbascope("profile", subject, "--frames", "20", "--keys", ("9-9:" SAVE), "--save",
                           "game.sav", "--html", "a.html"),
                  0);
    ck_assert_int_eq(folder_read("game.sav").data[0], 7);
    folder_copy("first.sav", "game.sav");
    expect_status(gbascope("profile", subject, "--frames", "20", "--keys", ("9-9:" SAVE), "--save",
                           "game.sav", "--html", "b.html"),
                  0);
    expect_same_file("a.html", "b.html");
}
