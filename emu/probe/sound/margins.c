#include "emu/probe/sound/margins.h"

enum {
    SEAM_JUMP_FACTOR = 2,
    SEAM_JUMP_MARGIN = 4,
    // A pass that begins further than this from the buffer is in another one.
    BUFFER_GAP = 64,
};

static bool describes(const SoundStream *margins, const Stream *stream, SoundFeed feed) {
    return margins->fifo == stream->fifo && margins->feed == feed && margins->period == stream->period;
}

static SoundStream *find_or_add(Margins *margins, const Stream *stream, SoundFeed feed, uint32_t frame) {
    Findings *findings = stream->reporter->findings;
    for (size_t i = 0; i < findings->stream_count; i++)
        if (describes(&findings->streams[i], stream, feed))
            return &findings->streams[i];
    bool has_room = findings->stream_count < SOUND_MAX_STREAMS;
    SoundStream *added = has_room ? &findings->streams[findings->stream_count++] : &margins->unlisted;
    *added = (SoundStream){.fifo = stream->fifo,
                           .timer = stream->timer,
                           .feed = feed,
                           .period = stream->period,
                           .first_frame = frame,
                           .least_level = MARGIN_UNMEASURED,
                           .least_lead = MARGIN_UNMEASURED,
                           .least_restart_gap = MARGIN_UNMEASURED};
    return added;
}

void margins_note_refill(Margins *margins, const Stream *stream, SoundFeed feed, unsigned level, bool in_time,
                         uint64_t time) {
    uint32_t frame = gba_frame(stream->reporter->gba);
    if (time < stream->reporter->start || !stream->routed || !stream->period) {
        margins->stream = &margins->unlisted;
        margins->unlisted.period = 0;
    } else if (!describes(margins->stream, stream, feed)) {
        margins->stream = find_or_add(margins, stream, feed, frame);
    }
    margins->stream->last_frame = frame;
    if (in_time && (int32_t)level < margins->stream->least_level) {
        margins->stream->least_level = (int32_t)level;
        margins->stream->least_level_at = gba_moment(time);
    }
    SoundCursors *cursors = &stream->reporter->findings->cursors[stream->fifo];
    if (stream->passing)
        cursors->ring[cursors->count++ % SOUND_CURSOR_HISTORY] =
            (SoundCursor){time, stream->pass.end, margins->last_store};
}

// The console knows when the next request is due, which at the start of a stream is much sooner than usual.
void margins_note_restart(Margins *margins, const Stream *stream, uint64_t time) {
    uint64_t request = gba_dma_info(stream->reporter->gba, stream->channel).request;
    if (request == GBA_NEVER) // its timer has been stopped
        return;
    uint64_t gap = request > time ? request - time : time - request;
    if (stream->burst_at && time - stream->burst_at < gap)
        gap = time - stream->burst_at;
    if (gap < (uint64_t)margins->stream->least_restart_gap)
        margins->stream->least_restart_gap = (int32_t)gap;
}

// The buffer is the span of the usual passes.
void margins_note_pass(Margins *margins, const Stream *stream) {
    const Pass *pass = &stream->pass;
    SoundStream *found = margins->stream;
    bool mixed = stream_is_mixed_at(stream, pass->start);
    if (pass->first || pass->end - pass->start != stream->lengths.usual ||
        !(mixed || pass->next == pass->start))
        return;
    uint32_t end = found->buffer + found->buffer_size;
    bool joins = pass->start <= end + BUFFER_GAP && pass->end + BUFFER_GAP >= found->buffer;
    found->buffer = joins ? MIN(found->buffer, pass->start) : pass->start;
    found->buffer_size = (joins ? MAX(end, pass->end) : pass->end) - found->buffer;
    if (!mixed || pass->loud_end != pass->end)
        return;
    int steepest, jump = stream_seam_jump(stream, &steepest);
    found->seams++;
    found->seam_jumps += jump > SEAM_JUMP_FACTOR * steepest + SEAM_JUMP_MARGIN;
}
