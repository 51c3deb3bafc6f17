// Audio sync: the play and write cursors of the ROM's buffer and of the host's, over the last frames. Time
// runs to the right, and the place in the buffer upwards.
#include "base/memory.h"
#include "frontend/report/wording.h"
#include "frontend/window/host/pacer.h"
#include "frontend/window/view/panels.h"

#include <math.h>
#include <stdlib.h>

enum { COLOUR_PLAY = COLOUR_TEXT, COLOUR_WRITE = COLOUR_IRQ };
enum { GUTTER = 16, HOST_FRAMES_SHOWN = 6, STREAM_SILENT_FRAMES = 2, BURST_SIZE = 16 };

static const double HOST_FULLEST = 0.8; // of the plot's height, which otherwise stands for more sound

// Places are shares of the buffer, and wrap round. A negative one is not known.
typedef struct Cursors {
    double play, write;
} Cursors;

typedef struct Plot {
    Area area;
    int last_play; // its row in the column before, or -1
} Plot;

static Plot plot_begin(Canvas *canvas, Area area) {
    canvas_fill(canvas, area, COLOUR_WELL);
    return (Plot){area, -1};
}

static int row_of(const Plot *plot, double place) {
    return (int)((place - floor(place)) * plot->area.height) % plot->area.height;
}

// Rows count from the bottom, and a span that ends lower than it begins goes round.
static void fill_rows(Canvas *canvas, const Plot *plot, int column, int from, int to, Colour colour) {
    int x = plot->area.x + column, bottom = plot->area.y + plot->area.height;
    int top = to < from ? plot->area.height - 1 : to;
    canvas_fill(canvas, (Area){x, bottom - top - 1, 1, top - from + 1}, colour);
    if (to < from)
        canvas_fill(canvas, (Area){x, bottom - to - 1, 1, to + 1}, colour);
}

// The play cursor is joined to where it was, unless it has jumped.
static void plot_column(Canvas *canvas, Plot *plot, int column, Cursors cursors) {
    int height = plot->area.height, play = row_of(plot, cursors.play), write = row_of(plot, cursors.write);
    if (cursors.play < 0)
        return;
    if (cursors.write >= 0) {
        fill_rows(canvas, plot, column, play, write, COLOUR_SAFE);
        fill_rows(canvas, plot, column, MAX(0, write - 1), write, COLOUR_WRITE);
    }
    bool joined = plot->last_play >= 0 && (play - plot->last_play + height) % height < height / 4;
    fill_rows(canvas, plot, column, joined ? plot->last_play : play, play, COLOUR_PLAY);
    plot->last_play = play;
}

// `ago` is in frames.
static void plot_flip(Canvas *canvas, const Plot *plot, double ago) {
    Area area = plot->area;
    int column = (int)((area.width - 1) * (1 - ago / AUDIO_PANEL_FRAMES));
    if (column < 0 || column >= area.width)
        return;
    canvas_fill(canvas, (Area){area.x + column, area.y, 1, area.height}, COLOUR_LINE);
    canvas_fill(canvas, (Area){area.x + column, area.y + area.height, 1, 4}, COLOUR_MAIN);
}

static double frames_ago(const Plot *plot, int column) {
    return AUDIO_PANEL_FRAMES * (1 - (column + 1.0) / plot->area.width);
}

static const SoundStream *playing_buffer(const Findings *findings, uint32_t frame) {
    const SoundStream *chosen = NULL;
    for (const SoundStream *stream = findings->streams; stream < findings->streams + findings->stream_count;
         stream++)
        if (stream->feed == SOUND_FEED_BUFFER && stream->buffer_size &&
            stream->last_frame + AUDIO_PANEL_FRAMES >= frame &&
            (!chosen || stream->last_frame > chosen->last_frame + STREAM_SILENT_FRAMES ||
             stream->fifo < chosen->fifo))
            chosen = stream;
    return chosen;
}

// The memory that is plotted, in order and without gaps: the buffer that DMA read last, and whatever else it
// has read, since the parts of a double buffer may lie apart. It is counted in bursts of DMA.
typedef struct Memory {
    uint32_t buffer, buffer_size;
    uint32_t others[SOUND_CURSOR_HISTORY];
    size_t other_count, others_below;
} Memory;

static int compare_bursts(const void *left, const void *right) {
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static void find_memory(Memory *memory, const SoundStream *stream, const SoundCursors *cursors,
                        uint64_t now) {
    *memory =
        (Memory){.buffer = stream->buffer / BURST_SIZE, .buffer_size = stream->buffer_size / BURST_SIZE + 1};
    size_t count = 0;
    for (const SoundCursor *cursor = cursors->ring;
         cursor < cursors->ring + MIN(cursors->count, SOUND_CURSOR_HISTORY); cursor++)
        if (cursor->play / BURST_SIZE - memory->buffer >= memory->buffer_size &&
            cursor->time + (uint64_t)AUDIO_PANEL_FRAMES * GBA_FRAME_CYCLES >= now)
            memory->others[count++] = cursor->play / BURST_SIZE;
    array_sort(memory->others, count, sizeof *memory->others, compare_bursts);
    for (size_t i = 0; i < count; i++) {
        if (i && memory->others[i] == memory->others[memory->other_count - 1])
            continue;
        memory->others_below += memory->others[i] < memory->buffer;
        memory->others[memory->other_count++] = memory->others[i];
    }
}

static double place_in(const Memory *memory, uint32_t address) {
    uint32_t burst = address / BURST_SIZE;
    double total = memory->buffer_size + memory->other_count;
    if (burst - memory->buffer < memory->buffer_size)
        return (memory->others_below + burst - memory->buffer) / total;
    const uint32_t *other =
        bsearch(&burst, memory->others, memory->other_count, sizeof burst, compare_bursts);
    return other ? (other - memory->others + (burst > memory->buffer ? memory->buffer_size : 0)) / total : -1;
}

static void plot_rom(Canvas *canvas, Area area, const SoundStream *stream, const SoundCursors *cursors,
                     uint64_t now) {
    Plot plot = plot_begin(canvas, area);
    for (uint64_t frame = gba_moment(now).frame, i = 0; frame-- && i < AUDIO_PANEL_FRAMES; i++)
        plot_flip(canvas, &plot, (double)(now - gba_frame_end(frame)) / GBA_FRAME_CYCLES);
    uint64_t next = cursors->count - MIN(cursors->count, SOUND_CURSOR_HISTORY);
    Memory memory;
    find_memory(&memory, stream, cursors, now);
    const SoundCursor *cursor = NULL;
    for (int column = 0; column < area.width; column++) {
        double time = now - frames_ago(&plot, column) * GBA_FRAME_CYCLES;
        for (; next < cursors->count && cursors->ring[next % SOUND_CURSOR_HISTORY].time <= time; next++)
            cursor = &cursors->ring[next % SOUND_CURSOR_HISTORY];
        if (cursor && time - cursor->time < GBA_FRAME_CYCLES)
            plot_column(canvas, &plot, column,
                        (Cursors){place_in(&memory, cursor->play), place_in(&memory, cursor->write)});
    }
}

static void draw_heading(Canvas *canvas, Area *area, const char *title, uint64_t count, const char *noun) {
    Area row = area_take_top(area, FONT_LINE + 2);
    canvas_text(canvas, row.x, row.y, COLOUR_TEXT, "%s", title);
    canvas_text_right(canvas, row.x + row.width, row.y, count ? COLOUR_ERROR : COLOUR_MIXER, "%s",
                      phrase_count(count, noun).text);
}

// Returns the row of text, which is below the ticks.
static Area take_footing(Area *area) {
    Area row = area_take_bottom(area, FONT_LINE - 2);
    area_take_bottom(area, 8);
    return row;
}

static void draw_rom(Canvas *canvas, Area area, const Readings *readings) {
    const Monitor *monitor = readings->monitor;
    const Findings *findings = monitor->session ? &session_live(monitor->session)->findings : NULL;
    const SoundStream *stream = findings ? playing_buffer(findings, gba_moment(readings->time).frame) : NULL;
    draw_heading(canvas, &area,
                 !stream        ? "ROM"
                 : stream->fifo ? "ROM, FIFO B"
                                : "ROM, FIFO A",
                 monitor->sound_faults, "fault");
    Area row = take_footing(&area);
    if (!stream || area.height <= 0) {
        panel_excuse(canvas, area,
                     findings ? "No sound DMA is reading a buffer in RAM." : "Play on to see its cursors.");
        return;
    }
    plot_rom(canvas, area, stream, &findings->cursors[stream->fifo], readings->time);
    int x = canvas_text(canvas, row.x, row.y, COLOUR_DIM, "%.0f Hz, %u bytes", stream_rate(stream),
                        stream->buffer_size);
    if (stream->least_lead != MARGIN_UNMEASURED)
        canvas_text(canvas, x, row.y, COLOUR_DIM, ", least lead %.1f ms",
                    1e3 * stream->least_lead / GBA_CYCLES_PER_SECOND);
}

static void plot_host(Canvas *canvas, Area area, const LinkCursor *trace, size_t count) {
    Plot plot = plot_begin(canvas, area);
    double now = count ? trace[count - 1].time : 0, size = HOST_FRAMES_SHOWN * PACER_PERIOD;
    for (size_t i = 0; i < count; i++) {
        double ago = (now - trace[i].time) / PACER_PERIOD;
        if (trace[i].flip)
            plot_flip(canvas, &plot, ago);
        while (ago < AUDIO_PANEL_FRAMES && trace[i].write - trace[i].play > HOST_FULLEST * size)
            size *= 2;
    }
    size_t next = 0;
    for (int column = 0; column < area.width; column++) {
        while (next < count && trace[next].time <= now - frames_ago(&plot, column) * PACER_PERIOD)
            next++;
        if (next)
            plot_column(canvas, &plot, column,
                        (Cursors){trace[next - 1].play / size, trace[next - 1].write / size});
    }
}

static void draw_host(Canvas *canvas, Area area, SoundLink *sound) {
    LinkStatus status = sound ? sound_link_status(sound) : (LinkStatus){0};
    draw_heading(canvas, &area, "Host", status.dropouts, "dropout");
    Area row = take_footing(&area);
    if (!sound || area.height <= 0) {
        panel_excuse(canvas, area, "There is no sound device.");
        return;
    }
    LinkCursor *trace = memory_resize(NULL, SOUND_LINK_TRACE, sizeof *trace);
    plot_host(canvas, area, trace, sound_link_trace(sound, trace));
    free(trace);
    canvas_text(canvas, row.x, row.y, COLOUR_DIM, "latency %.0f ms, margin %.0f ms, rate %+.2f%%",
                1e3 * status.latency, 1e3 * status.margin, 100 * status.correction);
}

void draw_audio(Canvas *canvas, Area area, const Readings *readings) {
    Area inner = panel_begin(canvas, area, "Audio sync, last 30 frames", "");
    int x = inner.x + (inner.width + GUTTER) / 2, y = inner.y - PANEL_TITLE_HEIGHT;
    x = panel_legend(canvas, x, y, COLOUR_PLAY, "Play");
    x = panel_legend(canvas, x, y, COLOUR_WRITE, "Write");
    x = panel_legend(canvas, x, y, COLOUR_SAFE, "Safety window");
    panel_legend(canvas, x, y, COLOUR_MAIN, "Flip");
    draw_rom(canvas, area_take_left(&inner, (inner.width - GUTTER) / 2), readings);
    area_take_left(&inner, GUTTER);
    draw_host(canvas, inner, readings->sound);
}
