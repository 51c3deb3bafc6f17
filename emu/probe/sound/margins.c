#include "emu/probe/sound/stream.h"

#include <stdlib.h>

enum {
    SEAM_NEIGHBOURS = 8, // steps after a seam to compare it with
    SEAM_JUMP_FACTOR = 2,
    SEAM_JUMP_MARGIN = 4,
    // A pass that begins further than this from the buffer is in another one.
    BUFFER_GAP = 64,
};

static bool describes(const SoundStream *margins, const Stream *stream, SoundFeed feed) {
    return margins->fifo == stream->fifo && margins->feed == feed && margins->period == stream->period;
}

static SoundStream *find_or_add(Stream *stream, SoundFeed feed, uint32_t frame) {
    Findings *findings = stream->reporter->findings;
    for (size_t i = 0; i < findings->stream_count; i++)
        if (describes(&findings->streams[i], stream, feed))
            return &findings->streams[i];
    bool has_room = findings->stream_count < SOUND_MAX_STREAMS;
    SoundStream *margins = has_room ? &findings->streams[findings->stream_count++] : &stream->unlisted;
    *margins = (SoundStream){.fifo = stream->fifo,
                             .timer = stream->timer,
                             .feed = feed,
                             .period = stream->period,
                             .first_frame = frame,
                             .least_level = MARGIN_UNMEASURED,
                             .least_lead = MARGIN_UNMEASURED,
                             .least_restart_gap = MARGIN_UNMEASURED};
    return margins;
}

void margins_select(Stream *stream, SoundFeed feed, uint64_t time) {
    uint32_t frame = gba_frame(stream->reporter->gba);
    if (time < stream->reporter->start || !stream->routed || !stream->period) {
        stream->margins = &stream->unlisted;
        stream->unlisted.period = 0;
    } else if (!describes(stream->margins, stream, feed)) {
        stream->margins = find_or_add(stream, feed, frame);
    }
    stream->margins->last_frame = frame;
}

void margins_note_refill(Stream *stream, uint64_t time) {
    int32_t level = (int32_t)gba_fifo_level(stream->reporter->gba, stream->fifo);
    SoundStream *margins = stream->margins;
    if (stream->settled && stream->supply.fed && level < margins->least_level) {
        margins->least_level = level;
        margins->least_level_at = gba_moment(time);
    }
    if (!stream->passing)
        return;
    SoundCursors *cursors = &stream->reporter->findings->cursors[stream->fifo];
    cursors->ring[cursors->count++ % SOUND_CURSOR_HISTORY] =
        (SoundCursor){time, stream->pass.end, stream->last_store};
}

void margins_note_restart(Stream *stream, uint64_t time) {
    uint64_t interval = (uint64_t)BURST_BYTES * stream->pass.period;
    uint64_t since = time - stream->burst_at;
    if (!stream->passing || since > interval)
        return;
    uint64_t gap = since < interval - since ? since : interval - since;
    if (gap < (uint64_t)stream->margins->least_restart_gap)
        stream->margins->least_restart_gap = (int32_t)gap;
}

static void extend_buffer(SoundStream *margins, uint32_t start, uint32_t end) {
    uint32_t old_end = margins->buffer + margins->buffer_size;
    if (start <= old_end + BUFFER_GAP && end + BUFFER_GAP >= margins->buffer) {
        start = start < margins->buffer ? start : margins->buffer;
        end = end > old_end ? end : old_end;
    }
    margins->buffer = start;
    margins->buffer_size = end - start;
}

static int steepest_step(const int8_t *samples) {
    int steepest = 0;
    for (unsigned i = 0; i < SEAM_NEIGHBOURS; i++)
        if (abs(samples[i + 1] - samples[i]) > steepest)
            steepest = abs(samples[i + 1] - samples[i]);
    return steepest;
}

// The end of the old pass may have been rewritten by now, so only the new one's steps are compared.
static void check_seam(Stream *stream, uint32_t next) {
    size_t available;
    const int8_t *samples = (const int8_t *)gba_memory(stream->reporter->gba, next, &available);
    if (!samples || available <= SEAM_NEIGHBOURS || stream->pass.loud_end != stream->pass.end)
        return;
    stream->margins->seams++;
    if (abs(samples[0] - stream->sample) > SEAM_JUMP_FACTOR * steepest_step(samples) + SEAM_JUMP_MARGIN)
        stream->margins->seam_jumps++;
}

void margins_note_pass(Stream *stream, uint32_t next) {
    const Pass *pass = &stream->pass;
    bool mixed = stream_trusts(stream, ledger_word(stream->ledger, pass->start));
    if (pass->first || pass->end - pass->start != stream->usual_length || !(mixed || pass->looped))
        return;
    extend_buffer(stream->margins, pass->start, pass->end);
    if (mixed)
        check_seam(stream, next);
}
