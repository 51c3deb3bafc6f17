#include "emu/probe/sound/speaker.h"

#include "emu/probe/io_map.h"
#include "emu/sound.h"

#include <stdlib.h>

enum {
    // A sum clips for more than a moment if a hundredth of it does, in four of the last sixteen frames.
    CLIPPED_SHARE = 100,
    CLIPPED_FRAMES = 4,
    // A step is hidden in a sound whose own steps are at least a third as large.
    MASKING_FACTOR = 3,
    BIAS_LEVEL = 0x3FE,
    SOUNDCNT_H_VOLUMES = 0x330F,
};

void speaker_init(Speaker *speaker, const Stream *a, const Stream *b) {
    *speaker = (Speaker){.reporter = a->reporter, .streams = {a, b}};
    blame_running(speaker->reporter, &speaker->volume_setter);
    gba_meter_sound(speaker->reporter->gba, true);
}

static uint16_t register_after(Gba *gba, const GbaAccess *access, uint32_t address) {
    return access ? written_value(gba, access, address) : gba_peek(gba, address, 2);
}

// What the FIFOs and the bias put on one side of the output, after a write if `access` is not null.
static int side_level(Gba *gba, const GbaAccess *access, unsigned side) {
    uint16_t control = register_after(gba, access, IO_SOUNDCNT_H);
    int level = 0;
    for (unsigned fifo = 0; fifo < SOUND_FIFOS; fifo++)
        if (control >> fifo * SOUNDCNT_H_STRIDE & SOUNDCNT_H_RIGHT << side)
            level += gba_fifo_sample(gba, fifo) * fifo_gain(control, fifo);
    bool on = register_after(gba, access, IO_SOUNDCNT_X) & SOUNDCNT_X_MASTER;
    bool was_on = gba_peek(gba, IO_SOUNDCNT_X, 1) & SOUNDCNT_X_MASTER;
    return (on ? level : 0) + (was_on ? register_after(gba, access, IO_SOUNDBIAS) & BIAS_LEVEL : 0);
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

static void judge_step(Speaker *speaker, uint64_t time) {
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
    judge_step(speaker, access->time);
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
    psg_click_write(&speaker->psg, speaker->reporter, access);
    if (access->address + access->size <= IO_SOUNDCNT_H || access->address > IO_SOUNDBIAS + 1 ||
        !access_changes(gba, access))
        return;
    note_step(speaker, access);
    if ((written_value(gba, access, IO_SOUNDCNT_H) ^ gba_peek(gba, IO_SOUNDCNT_H, 2)) & SOUNDCNT_H_VOLUMES ||
        (written_value(gba, access, IO_SOUNDBIAS) ^ gba_peek(gba, IO_SOUNDBIAS, 2)) & BIAS_LEVEL)
        blame_running(speaker->reporter, &speaker->volume_setter);
}

// A sum that stays beyond the range is a held level, and has no wave to distort.
static void judge_sum(Speaker *speaker, const Meter *meter, uint64_t time) {
    bool clipped = meter->clipped * CLIPPED_SHARE > meter->samples && meter->clipped < meter->samples;
    speaker->clipped_frames = speaker->clipped_frames << 1 | clipped;
    if (!clipped || __builtin_popcount(speaker->clipped_frames) < CLIPPED_FRAMES)
        return;
    Occurrence fault = output_fault(FINDING_AUDIO_CLIP, time - GBA_FRAME_CYCLES, meter->clipped,
                                    meter->reach - METER_FULL_SCALE + 1, &speaker->volume_setter);
    fault.damage.cycles = GBA_FRAME_CYCLES;
    fault.fix = "Play the FIFOs at half volume when two share a side or the PSG plays too, and keep the bias "
                "at 0x200.";
    reporter_add(
        speaker->reporter, fault,
        "the FIFOs, the PSG and the bias add up to %d%% of the output's range, which cuts off %u%% of a "
        "frame's samples; %s set their volumes",
        100 * meter->reach / METER_FULL_SCALE, 100 * meter->clipped / meter->samples,
        blame_name(speaker->reporter, fault.blame));
}

static void note_margins(Speaker *speaker, const Meter *meter, uint64_t time) {
    SoundLevels *levels = &speaker->reporter->findings->levels;
    double peak = (double)meter->peak / METER_FULL_SCALE, reach = (double)meter->reach / METER_FULL_SCALE;
    if (peak > levels->peak)
        levels->peak_frame = gba_moment(time - 1).frame;
    levels->peak = MAX(levels->peak, peak);
    levels->reach = MAX(levels->reach, reach);
    levels->clipped += meter->clipped;
    if (!meter->peak)
        return;
    speaker->samples += meter->samples;
    speaker->sums[0] += meter->sums[0];
    speaker->sums[1] += meter->sums[1];
    int64_t sum = speaker->sums[llabs(speaker->sums[1]) > llabs(speaker->sums[0])];
    levels->offset = (double)sum / (double)speaker->samples / METER_FULL_SCALE;
}

void speaker_frame_end(Speaker *speaker, uint64_t time) {
    Meter meter = gba_take_meter(speaker->reporter->gba);
    judge_step(speaker, time);
    judge_sum(speaker, &meter, time);
    if (time > speaker->reporter->start)
        note_margins(speaker, &meter, time);
}

void speaker_finish(Speaker *speaker) {
    gba_meter_sound(speaker->reporter->gba, false);
}
