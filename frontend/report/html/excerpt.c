#include "frontend/report/html/excerpt.h"

#include "base/memory.h"

#include "emu/probe/owners.h"
#include "emu/probe/registers.h"

#include <stdlib.h>

enum {
    SIDES = 2,
    MOST_PAIRS = (2 * EXCERPT_REACH + 1) * GBA_FRAME_CYCLES / PAIR_CYCLES + 2,
    SAMPLE_STEP = 64, // the console's output has ten bits
    // Writes this close in address and time make one stroke.
    STROKE_BYTES = 32,
    STROKE_CYCLES = 4 * GBA_LINE_CYCLES,
};

typedef struct Stroke {
    uint32_t time, address, last_time, end;
} Stroke;

typedef struct Strokes {
    size_t count;
    Stroke list[EXCERPT_MAX_STROKES];
} Strokes;

typedef struct Feed {
    uint32_t buffer, buffer_size;
    Strokes reads, writes;
} Feed;

struct Excerpt {
    uint64_t start, end;
    Feed feeds[SOUND_FIFOS];
    size_t pairs;
    int16_t samples[MOST_PAIRS][SIDES];
};

Excerpt *excerpt_create(uint32_t frame, const Findings *findings) {
    Excerpt *excerpt = memory_allocate(1, sizeof *excerpt);
    uint64_t start = frame > EXCERPT_REACH ? gba_frame_end(frame - EXCERPT_REACH - 1) : 0;
    excerpt->start = start - start % PAIR_CYCLES;
    excerpt->end = gba_frame_end(frame + EXCERPT_REACH);
    for (const SoundStream *s = findings->streams; s < findings->streams + findings->stream_count; s++) {
        if (s->buffer_size && s->first_frame <= frame && frame <= s->last_frame + EXCERPT_REACH) {
            excerpt->feeds[s->fifo].buffer = s->buffer;
            excerpt->feeds[s->fifo].buffer_size = s->buffer_size;
        }
    }
    return excerpt;
}

void excerpt_watch(const Excerpt *excerpt, Gba *gba, bool on) {
    for (const Feed *feed = excerpt->feeds; feed < excerpt->feeds + SOUND_FIFOS; feed++)
        if (feed->buffer_size && feed->buffer < GBA_IO)
            gba_watch_ram(gba, OWNER_DEBUG, feed->buffer, feed->buffer_size, on);
}

static bool covers(const Excerpt *excerpt, uint64_t time) {
    return excerpt->start <= time && time < excerpt->end;
}

static void add_stroke(Strokes *strokes, uint32_t time, uint32_t address, uint32_t size) {
    if (strokes->count < EXCERPT_MAX_STROKES)
        strokes->list[strokes->count++] = (Stroke){time, address, time, address + size};
}

void excerpt_note_dma(Excerpt *excerpt, const GbaDmaBurst *burst) {
    uint32_t fifo = (burst->destination - IO_FIFO_A) / FIFO_WORD;
    if (burst->timing == GBA_DMA_SPECIAL && fifo < SOUND_FIFOS && !burst->resumed &&
        covers(excerpt, burst->time))
        add_stroke(&excerpt->feeds[fifo].reads, burst->time - excerpt->start, burst->source,
                   burst->count * burst->size);
}

static void note_write(Strokes *writes, uint32_t time, const GbaAccess *access) {
    Stroke *last = &writes->list[writes->count ? writes->count - 1 : 0];
    if (writes->count && time - last->last_time <= STROKE_CYCLES &&
        llabs((int64_t)access->address - last->end) <= STROKE_BYTES) {
        last->last_time = time;
        last->end = access->address + access->size;
    } else {
        add_stroke(writes, time, access->address, access->size);
    }
}

void excerpt_note_write(Excerpt *excerpt, const GbaAccess *access) {
    for (Feed *feed = excerpt->feeds; feed < excerpt->feeds + SOUND_FIFOS; feed++)
        if (access->address - feed->buffer < feed->buffer_size && covers(excerpt, access->time))
            note_write(&feed->writes, access->time - excerpt->start, access);
}

void excerpt_note_sound(Excerpt *excerpt, uint64_t time, const int16_t *samples, size_t pairs) {
    for (size_t i = 0; i < pairs; i++) {
        uint64_t at = (time / PAIR_CYCLES - pairs + i) * PAIR_CYCLES;
        if (!covers(excerpt, at))
            continue;
        excerpt->pairs = (at - excerpt->start) / PAIR_CYCLES + 1;
        for (unsigned side = 0; side < SIDES; side++)
            excerpt->samples[excerpt->pairs - 1][side] = samples[SIDES * i + side];
    }
}

static json_t *of_strokes(const Strokes *strokes) {
    json_t *list = json_array();
    for (const Stroke *s = strokes->list; s < strokes->list + strokes->count; s++)
        json_array_append_new(
            list, json_pack("[IIII]", WHOLE(s->time), WHOLE(s->address), WHOLE(s->last_time), WHOLE(s->end)));
    return list;
}

static json_t *of_feeds(const Excerpt *excerpt) {
    json_t *list = json_array();
    for (unsigned fifo = 0; fifo < SOUND_FIFOS; fifo++) {
        const Feed *feed = &excerpt->feeds[fifo];
        if (feed->reads.count)
            json_array_append_new(list, json_pack("{ss sI sI so so}", "name", fifo ? "B" : "A", "buffer",
                                                  WHOLE(feed->buffer), "buffer_size",
                                                  WHOLE(feed->buffer_size), "reads", of_strokes(&feed->reads),
                                                  "writes", of_strokes(&feed->writes)));
    }
    return list;
}

static json_t *of_side(const Excerpt *excerpt, unsigned side) {
    json_t *levels = json_array();
    for (size_t i = 0; i < excerpt->pairs; i++)
        json_array_append_new(levels, json_integer(excerpt->samples[i][side] / SAMPLE_STEP));
    return levels;
}

json_t *excerpt_finish(Excerpt *excerpt) {
    json_t *object =
        json_pack("{sI si so so so}", "start", WHOLE(excerpt->start), "sample_cycles", PAIR_CYCLES, "left",
                  of_side(excerpt, 0), "right", of_side(excerpt, 1), "fifos", of_feeds(excerpt));
    free(excerpt);
    return object;
}
