#include "emu/probe/sound/psg_click.h"

#include "emu/probe/sound/dac.h"
#include "emu/sound.h"

#include <stdlib.h>

enum {
    WAVE = 2,
    RESTART = 0x8000,
    FREQUENCY_LIMIT = 2048,
    WAVE_UNIT_CYCLES = 8,
    WAVE_DIGITS = 32,
    ROUTES = 0x1100, // channel 1's bits of SOUNDCNT_L

    // Restarts that come faster than notes do, and move the pitch by less than a semitone, are one note.
    RETRIGGER_CYCLES = 3 * GBA_FRAME_CYCLES + GBA_FRAME_CYCLES / 2,
    SEMITONE_SHARE = 20,
    LEAST_RETRIGGERS = 3,
    // A longer hole in a note is a rest.
    HOLE_CYCLES = GBA_FRAME_CYCLES / 2,
    // The PSG is quieter than the FIFOs, and its tones hide little.
    LEAST_STEP = CLICK_STEP / 4,
};

static const uint32_t CONTROLS[PSG_VOICES] = {GBA_IO + 0x64, GBA_IO + 0x6C, GBA_IO + 0x74, GBA_IO + 0x7C};

// A channel's level in the DAC's steps, on the louder side.
static int scale(Gba *gba, int level) {
    unsigned volumes = gba_peek(gba, IO_SOUNDCNT_L, 1), ratio = MIN(gba_peek(gba, IO_SOUNDCNT_H, 1) & 3, 2);
    return abs(level) * (int)(MAX(volumes & 7, volumes >> 4 & 7) + 1) << ratio >> 2;
}

static void report(Reporter *reporter, Occurrence fault, unsigned voice, const char *deed) {
    Blame blame;
    blame_running(reporter, &blame);
    fault.blame = &blame;
    reporter_add(reporter, fault, "%s %s PSG channel %u in the middle of a note, which broke its wave",
                 blame_name(reporter, &blame), deed, voice + 1);
}

// How far the wave channel jumps if it goes back to its first digit now, or 0 if the wave itself is as steep.
static int wave_jump(Gba *gba, unsigned frequency) {
    int8_t digits[WAVE_DIGITS];
    if (!gba_psg_levels(gba, WAVE, (FREQUENCY_LIMIT - frequency) * WAVE_UNIT_CYCLES, digits, WAVE_DIGITS))
        return 0;
    int jump = abs(gba_psg_restarted_level(gba, WAVE) - digits[0]), steep = 0;
    for (unsigned i = 0; i < WAVE_DIGITS; i++)
        steep += abs(digits[(i + 1) % WAVE_DIGITS] - digits[i]) >= jump;
    return steep > 1 ? 0 : scale(gba, jump);
}

static void restart(PsgClick *click, Reporter *reporter, unsigned voice, const GbaAccess *access) {
    Gba *gba = reporter->gba;
    int8_t level;
    int before = (int)gba_peek(gba, CONTROLS[voice], 2) % FREQUENCY_LIMIT;
    int after = written_value(gba, access, CONTROLS[voice]) % FREQUENCY_LIMIT;
    bool same_note = gba_psg_levels(gba, voice, 1, &level, 1) &&
                     access->time - click->restarted_at[voice] < RETRIGGER_CYCLES &&
                     abs(after - before) * SEMITONE_SHARE < FREQUENCY_LIMIT - before;
    click->restarted_at[voice] = access->time;
    click->retriggers[voice] = same_note ? MIN(click->retriggers[voice] + 1, LEAST_RETRIGGERS) : 0;
    bool routed = click->unrouted_at[voice] || gba_peek(gba, IO_SOUNDCNT_L, 2) & ROUTES << voice;
    if (click->retriggers[voice] < LEAST_RETRIGGERS) {
        click->unrouted_at[voice] = 0;
        return;
    }
    int jump = voice == WAVE && routed ? wave_jump(gba, before) : 0;
    Occurrence fault = output_fault(FINDING_AUDIO_CLICK, access->time, 1, jump, NULL);
    fault.fix = "To bend a note, write its frequency without the restart bit, and leave the channel routed.";
    if (jump >= LEAST_STEP) {
        report(reporter, fault, voice, "restarted");
        click->unrouted_at[voice] = 0;
    }
}

// A hole is heard only if the console takes a sample in it.
static void reroute(PsgClick *click, Reporter *reporter, unsigned voice, bool on, uint64_t time) {
    int8_t level;
    uint64_t since = click->unrouted_at[voice], samples = time / PAIR_CYCLES - since / PAIR_CYCLES;
    bool sounding = gba_psg_levels(reporter->gba, voice, 1, &level, 1);
    click->unrouted_at[voice] = sounding && !on ? time : 0;
    if (!on || !sounding || !since || !samples || time - since > HOLE_CYCLES)
        return;
    int step = scale(reporter->gba, level);
    Occurrence fault = output_fault(FINDING_AUDIO_CLICK, since, samples, step, NULL);
    fault.fix =
        "Leave a channel routed while its note goes on, and write SOUNDCNT_L once, with its final value.";
    if (step >= LEAST_STEP)
        report(reporter, fault, voice, "unrouted and rerouted");
}

void psg_click_write(PsgClick *click, Reporter *reporter, const GbaAccess *access) {
    unsigned before = 0, after = 0;
    if (written_mask(access, IO_SOUNDCNT_L)) {
        before = gba_peek(reporter->gba, IO_SOUNDCNT_L, 2);
        after = written_value(reporter->gba, access, IO_SOUNDCNT_L);
    }
    for (unsigned voice = 0; voice < PSG_VOICES; voice++) {
        if (written_bits(access, CONTROLS[voice]) & RESTART)
            restart(click, reporter, voice, access);
        if (!(before & ROUTES << voice) != !(after & ROUTES << voice))
            reroute(click, reporter, voice, after & ROUTES << voice, access->time);
    }
}
