#include "emu/probe/sound/shape/click.h"

#include "emu/probe/sound/shape/source.h"
#include "emu/sound.h"

#include <stdlib.h>

enum {
    // A spike or a held level has to be this large, as nothing but its shape says that it is not meant.
    LARGE_STEP = 2 * CLICK_STEP,
    // A spike is over too soon, and turns too seldom, to have a pitch. It does not ring on as a drum does.
    // For a frame before it and two after it, the sound stays within a quarter of its height.
    MOST_TURNS = 16,
    RINGING_SHARE = 16,
    SPIKE_CYCLES = GBA_FRAME_CYCLES / 2,
    QUIET_BEFORE = GBA_FRAME_CYCLES,
    QUIET_AFTER = 2 * GBA_FRAME_CYCLES,
    QUIET_SHARE = 4,
    HELD_FRAMES = 15,
    WAV_HEADER_BYTES = 44,
};

// The range of the samples from `place` on, in `direction`, that have played within `cycles` of the burst.
static int swing_beside(const Click *click, const Tape *tape, uint64_t place, int direction,
                        uint64_t cycles) {
    uint64_t time = direction < 0 ? click->began : click->last_at;
    SampleRange range = {INT8_MAX, INT8_MIN};
    for (; place < click->place && tape->count - place < TAPE_SAMPLES; place += direction) {
        if ((uint64_t)llabs((int64_t)(tape_time(tape, place) - time)) > cycles)
            break;
        range = range_with(range, tape_sample(tape, place));
    }
    return range.high - range.low;
}

// The edges of a spike may take a few smaller steps, so the quiet is looked for a little way from it.
static void judge_spike(Click *click, const Stream *stream) {
    const Tape *tape = &stream->tape;
    uint64_t tail = MIN(click->last + BURST_BYTES, click->place);
    int before = swing_beside(click, tape, click->first - MIN(click->first, FIFO_WORD), -1, QUIET_BEFORE);
    int after = swing_beside(click, tape, tail, 1, QUIET_AFTER);
    uint64_t samples = click->last - click->first + 1;
    click->lone = false;
    int ringing = tape_steepest(tape, tail, MIN(click->place - tail, BURST_BYTES));
    if (MAX(before, after) * QUIET_SHARE > click->step || ringing * RINGING_SHARE > click->step ||
        click->turns > MOST_TURNS)
        return;
    Occurrence fault =
        stream_fault(stream, FINDING_AUDIO_CLICK, click->began, samples, click->step, &click->blame);
    fault.fix =
        "Start and end each sound near zero, and play only its samples: no header, and nothing after them.";
    reporter_add(
        stream->reporter, fault,
        "FIFO %c jumped by %d of its 256 levels within %llu sample%s, with quiet on both sides; they came "
        "from %s",
        stream_letter(stream), click->step, (unsigned long long)samples, plural(samples),
        blame_name(stream->reporter, &click->blame));
}

static void note_step(Click *click, const Stream *stream, int step) {
    uint64_t time = tape_time(&stream->tape, click->place);
    if (click->lone && time > click->last_at + QUIET_AFTER)
        judge_spike(click, stream);
    if (!click->began || time > click->last_at + QUIET_BEFORE) {
        click->first = click->place;
        click->began = time;
        click->step = click->turns = 0;
        click->lone = true;
        blame_source(stream, click->place, &click->blame);
    }
    click->lone &= time < click->began + SPIKE_CYCLES;
    click->step = MAX(click->step, abs(step));
    click->turns += (step > 0) != click->rising;
    click->rising = step > 0;
    click->last = click->place;
    click->last_at = time;
}

static bool ends_wav_magic(const Tape *tape, uint64_t place) {
    static const char MAGIC[] = "WAVEfmt ";
    for (unsigned i = 0; i < sizeof MAGIC - 1; i++)
        if (tape_sample(tape, place - i) != MAGIC[sizeof MAGIC - 2 - i])
            return false;
    return true;
}

static void report_header(Click *click, const Stream *stream, uint64_t magic_end) {
    uint64_t place = magic_end - MIN(magic_end, BURST_BYTES); // "RIFF" and a size come first
    blame_source(stream, click->place, &click->blame);
    Occurrence fault =
        stream_fault(stream, FINDING_AUDIO_CLICK, tape_time(&stream->tape, place), WAV_HEADER_BYTES,
                     tape_error(&stream->tape, place, WAV_HEADER_BYTES), &click->blame);
    fault.fix = "Convert the file to raw signed 8-bit samples, or start playing after its header.";
    reporter_add(stream->reporter, fault, "FIFO %c played the header of a WAV file as sound; it came from %s",
                 stream_letter(stream), blame_name(stream->reporter, &click->blame));
    click->lone = false;
}

// The console's output is coupled through a capacitor, so a steady level is heard only as the step to it and
// the step from it, when the next sound starts. Meanwhile it takes headroom from all other sound.
static void follow_held_level(Click *click, const Stream *stream, bool playing, uint64_t time) {
    int level = gba_fifo_sample(stream->reporter->gba, stream->fifo);
    if (playing || !stream->routed || abs(level) * stream->gain < LARGE_STEP) {
        click->held_frames = 0;
        click->held_since = time;
        return;
    }
    if (++click->held_frames != HELD_FRAMES)
        return;
    const Blame *blame = &stream->control.stopper;
    uint64_t since = MIN(click->held_since, tape_time(&stream->tape, stream->tape.count - 1));
    Occurrence fault = stream_fault(stream, FINDING_AUDIO_CLICK, since, 1, abs(level), blame);
    fault.damage.cycles = time - since;
    fault.fix = "Fade the sound to zero before you stop it, since a FIFO holds its last sample.";
    reporter_add(stream->reporter, fault, "%s left FIFO %c holding the level %d, instead of zero",
                 blame_name(stream->reporter, blame), stream_letter(stream), level);
}

static void scan_word(Click *click, const Stream *stream, uint64_t word, int least_step) {
    const Tape *tape = &stream->tape;
    for (click->place = word; click->place < word + FIFO_WORD; click->place++) {
        int step = tape_sample(tape, click->place) - tape_sample(tape, click->place - 1);
        if (abs(step) >= least_step)
            note_step(click, stream, step);
    }
    if (ends_wav_magic(tape, word + FIFO_WORD - 1))
        report_header(click, stream, word + FIFO_WORD);
}

// The samples that are still queued may yet be dropped.
void click_frame_end(Click *click, const Stream *stream, bool explained, uint64_t time) {
    const Tape *tape = &stream->tape;
    uint64_t played = tape->count - MIN(tape->count, gba_fifo_level(stream->reporter->gba, stream->fifo));
    played -= played % FIFO_WORD;
    uint64_t before = click->place;
    int least_step =
        stream->routed || stream_was_audible(stream, time) ? LARGE_STEP / stream->gain : INT32_MAX;
    click->place = MAX(click->place, played - MIN(played, TAPE_SAMPLES / 2));
    for (uint64_t word = click->place; word < played; word += FIFO_WORD)
        if (tape->swings[word % TAPE_SAMPLES / FIFO_WORD] >= least_step)
            scan_word(click, stream, word, least_step);
    click->place = played;
    click->lone &= !explained;
    if (click->lone && time > click->last_at + QUIET_AFTER)
        judge_spike(click, stream);
    follow_held_level(click, stream, stream->starved || played != before, time);
}
