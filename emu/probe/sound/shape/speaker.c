#include "emu/probe/sound/shape/speaker.h"

#include "emu/probe/io_map.h"
#include "emu/sound.h"

#include <stdlib.h>

// A step is hidden in a sound whose own steps are at least a third as large.
enum { MASKING_FACTOR = 3 };

// What the FIFOs and the bias put on one side of the output, after a write if `access` is not null.
static int side_level(Gba *gba, const GbaAccess *access, unsigned side) {
    uint16_t control = written_value(gba, access, IO_SOUNDCNT_H);
    int level = 0;
    for (unsigned fifo = 0; fifo < SOUND_FIFOS; fifo++)
        if (control >> fifo * SOUNDCNT_H_STRIDE & SOUNDCNT_H_RIGHT << side)
            level += gba_fifo_sample(gba, fifo) * fifo_gain(control, fifo);
    bool on = written_value(gba, access, IO_SOUNDCNT_X) & SOUNDCNT_X_MASTER;
    bool was_on = gba_peek(gba, IO_SOUNDCNT_X, 1) & SOUNDCNT_X_MASTER;
    return (on ? level : 0) + (was_on ? written_value(gba, access, IO_SOUNDBIAS) & SOUNDBIAS_LEVEL : 0);
}

static int steepest_own_step(const Speaker *speaker, uint64_t time) {
    int steepest = 0;
    for (unsigned fifo = 0; fifo < SOUND_FIFOS; fifo++) {
        const Stream *stream = speaker->streams[fifo];
        uint64_t samples = MIN(stream->tape.count, GBA_FRAME_CYCLES / MAX(stream->pass.period, PAIR_CYCLES));
        if (stream_was_audible(stream, time))
            steepest += tape_steepest(&stream->tape, stream->tape.count - samples, samples) * stream->gain;
    }
    return steepest;
}

void speaker_judge(Speaker *speaker, uint64_t time) {
    if (!speaker->stepped_at || time < speaker->stepped_at + PAIR_CYCLES)
        return;
    int step = MAX(abs(speaker->steps[0]), abs(speaker->steps[1]));
    bool is_bias = speaker->stepped_by == IO_SOUNDBIAS;
    Occurrence fault = output_fault(FINDING_AUDIO_CLICK, speaker->stepped_at, 1, step, &speaker->stepper);
    fault.fix = is_bias
                    ? "Move the bias a step at a time, as the BIOS's SoundBias does, or leave it at 0x200."
                    : "Fade the sound to zero before you switch it on or off, or change its volume or side.";
    if (step >= CLICK_STEP && step > MASKING_FACTOR * speaker->own_step)
        reporter_add(
            speaker->reporter, fault, "%s moved the output by %d%% of full scale at once, by writing %s%s",
            blame_name(speaker->reporter, &speaker->stepper), 100 * step / METER_FULL_SCALE,
            io_register_at(speaker->stepped_by)->name, is_bias ? "" : " while a FIFO was away from zero");
    speaker->stepped_at = speaker->steps[0] = speaker->steps[1] = 0;
}

static void note_step(Speaker *speaker, const GbaAccess *access) {
    Gba *gba = speaker->reporter->gba;
    speaker_judge(speaker, access->time);
    for (unsigned side = 0; side < 2; side++) {
        int step = side_level(gba, access, side) - side_level(gba, NULL, side);
        if (step && !speaker->stepped_at) {
            speaker->stepped_at = access->time;
            speaker->stepped_by = MAX(access->address & ~1u, IO_SOUNDCNT_H);
            speaker->own_step = steepest_own_step(speaker, access->time);
            blame_running(speaker->reporter, &speaker->stepper);
        }
        speaker->steps[side] += step;
    }
}

void speaker_write(Speaker *speaker, const GbaAccess *access) {
    Gba *gba = speaker->reporter->gba;
    if (access->address + access->size <= IO_SOUNDCNT_H || access->address > IO_SOUNDBIAS + 1 ||
        !access_changes(gba, access))
        return;
    note_step(speaker, access);
}
