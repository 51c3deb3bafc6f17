#include "emu/probe/sound/shape/levels.h"

#include "emu/sound.h"

#include <stdlib.h>

enum {
    // A sum clips for more than a moment if a hundredth of it does, in four of the last sixteen frames.
    CLIPPED_SHARE = 100,
    CLIPPED_FRAMES = 4,
    SOUNDCNT_H_VOLUMES = 0x330F,
    SOUNDCNT_X_PLAYING = 0xF,
    PSG_RESTART = 0x8000,
};

// Measures the FIFOs since `levels->since`, if no side has more than one. One that is not fed holds its
// level.
static Meter read_tapes(const Levels *levels, uint64_t time) {
    Gba *gba = levels->reporter->gba;
    bool on = gba_peek(gba, IO_SOUNDCNT_X, 1) & SOUNDCNT_X_MASTER;
    uint16_t control = gba_peek(gba, IO_SOUNDCNT_H, 2);
    Meter meter = {.samples = on ? time / PAIR_CYCLES - levels->since / PAIR_CYCLES : 0};
    for (unsigned fifo = 0; fifo < SOUND_FIFOS && meter.samples; fifo++) {
        TapeTotals totals = levels->streams[fifo]->tape.totals;
        int held = totals.count ? 0 : gba_fifo_sample(gba, fifo), gain = fifo_gain(control, fifo);
        for (unsigned side = 0; side < 2; side++) {
            if (!(control >> fifo * SOUNDCNT_H_STRIDE & SOUNDCNT_H_RIGHT << !side))
                continue;
            meter.peak = MAX(meter.peak, MAX(abs(held), MAX(-totals.range.low, totals.range.high)) * gain);
            meter.sums[side] =
                (totals.count ? totals.sum * meter.samples / totals.count : (int64_t)held * meter.samples) *
                gain;
        }
    }
    meter.reach = meter.peak;
    return meter;
}

static void measure_until(Levels *levels, uint64_t time) {
    Meter part = levels->metering ? gba_take_meter(levels->reporter->gba) : read_tapes(levels, time);
    Meter *frame = &levels->frame;
    *frame = (Meter){frame->samples + part.samples,
                     frame->clipped + part.clipped,
                     MAX(frame->peak, part.peak),
                     MAX(frame->reach, part.reach),
                     {frame->sums[0] + part.sums[0], frame->sums[1] + part.sums[1]}};
    levels->since = time;
    levels->streams[0]->tape.totals = levels->streams[1]->tape.totals = (TapeTotals){0};
}

// `access` is a write that is about to take effect, or null.
static void choose_meter(Levels *levels, const GbaAccess *access, bool psg_starts) {
    Gba *gba = levels->reporter->gba;
    uint16_t control = written_value(gba, access, IO_SOUNDCNT_H);
    bool adds = psg_starts || gba_peek(gba, IO_SOUNDCNT_X, 1) & SOUNDCNT_X_PLAYING ||
                control & control >> SOUNDCNT_H_STRIDE & SOUNDCNT_H_OUTPUTS ||
                (written_value(gba, access, IO_SOUNDBIAS) & SOUNDBIAS_LEVEL) != METER_FULL_SCALE;
    if (adds != levels->metering)
        gba_meter_sound(gba, adds);
    levels->metering = adds;
}

void levels_init(Levels *levels, Stream *a, Stream *b) {
    *levels = (Levels){.reporter = a->reporter, .streams = {a, b}, .since = gba_time(a->reporter->gba)};
    blame_running(levels->reporter, &levels->volume_setter);
    choose_meter(levels, NULL, false);
}

static bool changes(Gba *gba, const GbaAccess *access, uint32_t address, uint16_t bits) {
    return written_mask(access, address) &&
           (written_value(gba, access, address) ^ gba_peek(gba, address, 2)) & bits;
}

void levels_write(Levels *levels, const GbaAccess *access) {
    Gba *gba = levels->reporter->gba;
    uint32_t psg_control = (access->address & ~7u) + 4;
    bool psg_starts = psg_control < IO_SOUNDCNT_L && written_bits(access, psg_control) & PSG_RESTART;
    bool sets_volume = changes(gba, access, IO_SOUNDCNT_H, SOUNDCNT_H_VOLUMES) ||
                       changes(gba, access, IO_SOUNDBIAS, SOUNDBIAS_LEVEL);
    if (sets_volume)
        blame_running(levels->reporter, &levels->volume_setter);
    if (sets_volume || (psg_starts && !levels->metering) ||
        changes(gba, access, IO_SOUNDCNT_X, SOUNDCNT_X_MASTER)) {
        measure_until(levels, access->time);
        choose_meter(levels, access, psg_starts);
    }
}

// A sum that stays beyond the range is a held level, and has no wave to distort.
static void judge_sum(Levels *levels, const Meter *meter, uint64_t time) {
    bool clipped = meter->clipped * CLIPPED_SHARE > meter->samples && meter->clipped < meter->samples;
    levels->clipped_frames = levels->clipped_frames << 1 | clipped;
    if (!clipped || __builtin_popcount(levels->clipped_frames) < CLIPPED_FRAMES)
        return;
    Occurrence fault = output_fault(FINDING_AUDIO_CLIP, time - GBA_FRAME_CYCLES, meter->clipped,
                                    meter->reach - METER_FULL_SCALE + 1, &levels->volume_setter);
    fault.damage.cycles = GBA_FRAME_CYCLES;
    fault.fix = "Play the FIFOs at half volume when two share a side or the PSG plays too, and keep the bias "
                "at 0x200.";
    reporter_add(
        levels->reporter, fault,
        "the FIFOs, the PSG and the bias add up to %d%% of the output's range, which cuts off %u%% of a "
        "frame's samples; %s set their volumes",
        100 * meter->reach / METER_FULL_SCALE, 100 * meter->clipped / meter->samples,
        blame_name(levels->reporter, fault.blame));
}

static void note_margins(Levels *levels, const Meter *meter, uint64_t time) {
    SoundLevels *margins = &levels->reporter->findings->levels;
    double peak = (double)meter->peak / METER_FULL_SCALE, reach = (double)meter->reach / METER_FULL_SCALE;
    if (peak > margins->peak)
        margins->peak_frame = gba_moment(time - 1).frame;
    margins->peak = MAX(margins->peak, peak);
    margins->reach = MAX(margins->reach, reach);
    margins->clipped += meter->clipped;
    if (!meter->peak)
        return;
    levels->samples += meter->samples;
    levels->sums[0] += meter->sums[0];
    levels->sums[1] += meter->sums[1];
    int64_t sum = levels->sums[llabs(levels->sums[1]) > llabs(levels->sums[0])];
    margins->offset = (double)sum / (double)levels->samples / METER_FULL_SCALE;
}

void levels_frame_end(Levels *levels, uint64_t time) {
    measure_until(levels, gba_time(levels->reporter->gba));
    choose_meter(levels, NULL, false);
    judge_sum(levels, &levels->frame, time);
    if (time > levels->reporter->start)
        note_margins(levels, &levels->frame, time);
    levels->frame = (Meter){0};
}

void levels_finish(Levels *levels) {
    gba_meter_sound(levels->reporter->gba, false);
}
