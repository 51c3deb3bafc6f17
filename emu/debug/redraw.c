#include "emu/debug/redraw.h"

#include "emu/debug/state.h"

typedef struct Redraw {
    VideoHistory *history;
    uint64_t drawn_from;
    bool drawing;
} Redraw;

static void draw_if_due(Redraw *redraw, uint64_t time) {
    if (!redraw->drawing && time >= redraw->drawn_from) {
        video_history_begin_drawing(redraw->history, time);
        redraw->drawing = true;
    }
}

static void on_frame_end(void *context, uint32_t frame, uint64_t time) {
    (void)frame;
    draw_if_due(context, time);
}

// An edit is replayed by restoring a snapshot, which no observer hears of. So the run stops short of it, and
// the history is told what it changed.
static void run_on(Debugger *debugger, VideoHistory *history, uint64_t horizon) {
    uint64_t edit = debugger->next_edit;
    if (gba_time(debugger->gba) >= edit) {
        Ppu before = *gba_ppu(debugger->gba);
        travel_run(debugger, edit);
        video_history_note_edit(history, &before);
        return;
    }
    debugger->next_edit = GBA_NEVER;
    travel_run(debugger, earlier(horizon, edit));
    debugger->next_edit = edit;
}

// The lower part of the screen is still the previous frame's, so drawing starts where that frame did.
DrawnFrame *debugger_redraw(Debugger *debugger, bool with_writers, bool (*is_interrupted)(void)) {
    Gba *gba = debugger->gba;
    uint64_t end = gba_time(gba), first = debugger_history(debugger).first;
    Redraw redraw = {.drawn_from = time_before(end_of_frame(gba), 2ULL * GBA_FRAME_CYCLES)};
    travel_save_edit(debugger);
    travel_to(debugger, with_writers ? first : later(first, redraw.drawn_from), false);
    redraw.history = video_history_create(&debugger->tracked.stack);
    gba_attach(gba, &(GbaObserver){.context = &redraw, .frame_end = on_frame_end});
    draw_if_due(&redraw, gba_time(gba));
    bool interrupted = false;
    while (gba_time(gba) < end && !gba_crash(gba) && !(interrupted = is_interrupted && is_interrupted()))
        run_on(debugger, redraw.history, earlier(end, end_of_frame(gba)));
    DrawnFrame *frame = interrupted ? NULL : drawn_frame_copy(video_history_end_drawing(redraw.history, end));
    gba_detach(gba, &redraw);
    video_history_destroy(redraw.history);
    if (gba_time(gba) >= debugger->next_edit)
        travel_run(debugger, end);
    travel_to(debugger, end, debugger->wants_picture);
    return frame;
}
