#include "frontend/report/html/replay.h"

#include "base/memory.h"
#include "frontend/report/html/bus_map.h"
#include "frontend/report/html/excerpt.h"
#include "frontend/report/html/frame_costs.h"
#include "frontend/report/html/series.h"
#include "frontend/report/html/video.h"

#include <stdlib.h>
#include <string.h>

typedef struct Rerun {
    Gba *gba;
    Store *store;
    const CallStack *stack;
    BusMap *map;
    VideoHistory *video; // null after the last shot
    bool observing;
    Shots shots;
    const Shot *open;             // the one whose frame is running, or null
    json_t *taken;                // by frame
    Excerpt *excerpts[SHOTS_MAX]; // of the shots with sound, in a row
    size_t excerpt_count;
    Series series;
    CostedFrames costed;
} Rerun;

static void add_by_frame(Store *store, json_t *owner, const Shot *shot, json_t *value) {
    char *frame = text_format("%u", shot->frame);
    store_end_part(store, owner, frame, value, shot->rank);
    free(frame);
}

static void begin_frame(Rerun *replay, uint32_t frame, uint64_t time) {
    for (const Shot *shot = replay->shots.list; shot < replay->shots.list + replay->shots.count; shot++) {
        if (shot->frame != frame)
            continue;
        replay->open = shot;
        bus_map_begin(replay->map, frame, time);
        video_history_begin_drawing(replay->video, time);
    }
}

static void end_frame(Rerun *replay, uint64_t time) {
    Store *store = replay->store;
    if (!replay->open)
        return;
    const DrawnFrame *drawn = video_history_end_drawing(replay->video, time);
    const uint16_t *pixels = gba_picture(replay->gba);
    json_t *shot = json_pack("{sb}", "blank", array_is_uniform(pixels, PICTURE_PIXELS, sizeof *pixels));
    json_object_set_new(shot, "picture", store_picture(store, pixels));
    json_object_set_new(shot, "bus", store_json(store, bus_map_end(replay->map, time)));
    json_object_set_new(shot, "video",
                        store_json(store, video_state_json(store, gba_ppu(replay->gba), drawn)));
    json_object_set_new(shot, "pixels",
                        store_json(store, pixel_data_json(store, drawn, replay->stack->functions)));
    add_by_frame(store, replay->taken, replay->open, shot);
    replay->open = NULL;
}

static void on_frame_end(void *context, uint32_t frame, uint64_t time) {
    end_frame(context, time);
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
        bus_map_attach(replay->map);
        gba_attach(replay->gba, &(GbaObserver){.context = replay,
                                               .frame_end = on_frame_end,
                                               .dma_begin = on_dma_begin,
                                               .ram_write = on_ram_write});
    } else {
        gba_detach(replay->gba, replay->map);
        gba_detach(replay->gba, replay);
    }
}

// Following every write to video memory is costly, so that ends as soon as it can.
static void drop_video_after_shots(Rerun *replay, uint32_t frame) {
    for (size_t i = 0; i < replay->shots.count; i++)
        if (replay->shots.list[i].frame >= frame)
            return;
    if (replay->video)
        video_history_destroy(replay->video);
    replay->video = NULL;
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
        drop_video_after_shots(replay, gba_frame(gba));
        going = play_frames(gba, session, gba_frame(gba) + 1,
                            &(Watcher){.context = replay,
                                       .every_picture = near,
                                       .sound = near ? on_sound : NULL,
                                       .progress = &progress});
    }
    end_frame(replay, gba_time(gba));
    set_observing(replay, false);
    drop_video_after_shots(replay, UINT32_MAX);
    progress_end(&progress);
}

static void create_excerpts(Rerun *replay, const Findings *findings) {
    for (const Shot *shot = replay->shots.list; shot < replay->shots.list + replay->shots.count; shot++)
        if (shot->with_sound)
            replay->excerpts[replay->excerpt_count++] = excerpt_create(shot->frame, findings);
}

static json_t *finish_excerpts(Rerun *replay) {
    json_t *sounds = json_object();
    Excerpt **excerpt = replay->excerpts;
    for (const Shot *shot = replay->shots.list; shot < replay->shots.list + replay->shots.count; shot++)
        if (shot->with_sound)
            add_by_frame(replay->store, sounds, shot, store_json(replay->store, excerpt_finish(*excerpt++)));
    return sounds;
}

static Session *begin_session(Rerun *replay, const ReportRun *run, FrameFilter traced) {
    SessionOptions options = run->plan.session;
    options.profile.detail = (FrameRange){0, run->plan.frames};
    options.profile.detail_filter = traced;
    options.profile.kept_trees = (FrameFilter){frame_costs_wants, &replay->costed};
    options.timeline = (FrameRange){0};
    options.clips = CLIPS_OF_NONE;
    options.on_finding = series_mark;
    options.finding_context = &replay->series;
    return session_create(replay->gba, run->plan.symbols, &options);
}

Result *replay_run(json_t *object, Store *store, const ReportRun *run, FrameFilter traced, Error *error) {
    Gba *gba = game_start(run->plan.game, NULL, error);
    if (!gba)
        return NULL;
    Rerun replay = {.gba = gba,
                    .store = store,
                    .shots = shots_choose(run),
                    .taken = json_object(),
                    .series.result = run->result};
    replay.costed = frame_costs_choose(run, &replay.shots);
    Session *session = begin_session(&replay, run, traced);
    replay.stack = session_call_stack(session);
    replay.map = bus_map_create(session, &run->result->profile);
    replay.video = video_history_create(replay.stack);
    create_excerpts(&replay, &run->result->findings);
    play(&replay, session, run->plan.frames);
    Result *result = session_finish(session);
    free(replay.map);
    gba_destroy(gba);
    json_object_set_new(object, "shots", replay.taken);
    json_object_set_new(object, "sounds", finish_excerpts(&replay));
    store_end_part(store, object, "series", store_json(store, series_json(&replay.series)), STORE_ALWAYS);
    store_end_part(store, object, "frame_costs",
                   store_json(store, frame_costs_json(&replay.costed, &result->profile)), STORE_ALWAYS);
    return result;
}
