#include "frontend/report/html/replay.h"

#include "base/memory.h"
#include "frontend/load/picture.h"
#include "frontend/report/html/bus_map.h"
#include "frontend/report/html/excerpt.h"
#include "frontend/report/html/series.h"

#include <resolv.h>
#include <stdlib.h>
#include <string.h>

typedef struct Rerun {
    Gba *gba;
    BusMap *map;
    bool observing;
    Shots shots;
    json_t *taken[SHOTS_MAX];
    Excerpt *excerpts[SHOTS_MAX]; // of the shots with sound, in a row
    size_t excerpt_count;
    Series series;
} Rerun;

static json_t *of_picture(const uint16_t *pixels) {
    Bytes png = picture_encode(pixels);
    size_t size = (png.size + 2) / 3 * 4 + 1;
    char *text = memory_allocate(size, 1);
    b64_ntop(png.data, png.size, text, size);
    json_t *picture = json_string(text);
    free(text);
    free(png.data);
    return picture;
}

static json_t *shot_of(const Rerun *replay, uint32_t frame) {
    for (size_t i = 0; i < replay->shots.count; i++)
        if (replay->shots.list[i].frame == frame)
            return replay->taken[i];
    return NULL;
}

static void begin_frame(Rerun *replay, uint32_t frame, uint64_t time) {
    if (shot_of(replay, frame))
        bus_map_begin(replay->map, frame, time);
}

static void end_frame(Rerun *replay, uint32_t frame, uint64_t time) {
    json_t *shot = shot_of(replay, frame);
    if (!shot)
        return;
    json_object_set_new(shot, "bus", bus_map_end(replay->map, time));
    const uint16_t *pixels = gba_picture(replay->gba);
    json_object_set_new(shot, "picture", of_picture(pixels));
    json_object_set_new(shot, "blank",
                        json_boolean(!memcmp(pixels, pixels + 1, (PICTURE_PIXELS - 1) * sizeof *pixels)));
}

static void on_frame_end(void *context, uint32_t frame, uint64_t time) {
    end_frame(context, frame, time);
    begin_frame(context, frame + 1, time);
}

static void on_dma_begin(void *context, const GbaDmaBurst *burst) {
    Rerun *replay = context;
    for (size_t i = 0; i < replay->excerpt_count; i++)
        excerpt_note_dma(replay->excerpts[i], burst);
}

static void on_ram_write(void *context, const GbaAccess *access) {
    Rerun *replay = context;
    for (size_t i = 0; i < replay->excerpt_count; i++)
        excerpt_note_write(replay->excerpts[i], access);
}

static void on_sound(void *context, uint32_t frame, const int16_t *samples, size_t pairs) {
    (void)frame;
    Rerun *replay = context;
    for (size_t i = 0; i < replay->excerpt_count; i++)
        excerpt_note_sound(replay->excerpts[i], gba_time(replay->gba), samples, pairs);
}

static bool is_near_shot(const Shots *shots, uint32_t frame) {
    for (const Shot *shot = shots->list; shot < shots->list + shots->count; shot++)
        if (shot->frame <= frame + PLAY_LEAD_FRAMES + EXCERPT_REACH && frame <= shot->frame + EXCERPT_REACH)
            return true;
    return false;
}

static void set_observing(Rerun *replay, bool observing) {
    if (observing == replay->observing)
        return;
    replay->observing = observing;
    for (size_t i = 0; i < replay->excerpt_count; i++)
        excerpt_watch(replay->excerpts[i], replay->gba, observing);
    if (observing) {
        GbaObserver mapper = bus_map_observer(replay->map);
        gba_attach(replay->gba, &mapper);
        gba_attach(replay->gba, &(GbaObserver){.context = replay,
                                               .frame_end = on_frame_end,
                                               .dma_begin = on_dma_begin,
                                               .ram_write = on_ram_write});
    } else {
        gba_detach(replay->gba, replay->map);
        gba_detach(replay->gba, replay);
    }
}

static void play(Rerun *replay, const Session *session, uint32_t frames) {
    Gba *gba = replay->gba;
    Progress progress;
    progress_begin(&progress, frames);
    begin_frame(replay, 0, gba_time(gba));
    bool going = true;
    while (going && gba_frame(gba) < frames) {
        bool near = is_near_shot(&replay->shots, gba_frame(gba));
        set_observing(replay, near);
        going = play_frames(gba, session, gba_frame(gba) + 1,
                            &(Watcher){.context = replay,
                                       .every_picture = near,
                                       .sound = near ? on_sound : NULL,
                                       .progress = &progress});
    }
    end_frame(replay, gba_frame(gba), gba_time(gba));
    set_observing(replay, false);
    progress_end(&progress);
}

static void prepare_shots(Rerun *replay, const ReportRun *run) {
    replay->shots = shots_choose(run);
    for (size_t i = 0; i < replay->shots.count; i++) {
        replay->taken[i] = json_object();
        if (replay->shots.list[i].with_sound)
            replay->excerpts[replay->excerpt_count++] =
                excerpt_create(replay->shots.list[i].frame, &run->result->findings);
    }
}

// Takes over the shots and their excerpts.
static json_t *of_shots(Rerun *replay) {
    json_t *shots = json_object();
    Excerpt **excerpt = replay->excerpts;
    for (size_t i = 0; i < replay->shots.count; i++) {
        if (replay->shots.list[i].with_sound)
            json_object_set_new(replay->taken[i], "sound", excerpt_finish(*excerpt++));
        char *frame = text_format("%u", replay->shots.list[i].frame);
        json_object_set_new(shots, frame, replay->taken[i]);
        free(frame);
    }
    return shots;
}

static Session *begin_session(Rerun *replay, const ReportRun *run, FrameFilter traced) {
    SessionOptions options = run->plan.session;
    options.profile.detail = (FrameRange){0, run->plan.frames};
    options.profile.detail_filter = traced;
    options.timeline = (FrameRange){0};
    options.on_finding = series_mark;
    options.finding_context = &replay->series;
    series_init(&replay->series, run->result);
    return session_create(replay->gba, run->plan.symbols, &options);
}

Result *replay_run(json_t *object, const ReportRun *run, FrameFilter traced, Error *error) {
    Rerun replay = {.gba = game_start(run->plan.game, NULL, error)};
    if (!replay.gba)
        return NULL;
    Session *session = begin_session(&replay, run, traced);
    replay.map = bus_map_create(session, &run->result->profile);
    prepare_shots(&replay, run);
    play(&replay, session, run->plan.frames);
    Result *result = session_finish(session);
    bus_map_destroy(replay.map);
    gba_destroy(replay.gba);
    json_object_set_new(object, "series", series_json(&replay.series));
    json_object_set_new(object, "shots", of_shots(&replay));
    return result;
}
