#include "emu/probe/sound/shape/notes.h"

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
    LEAST_BEATS = 4,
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

// The restart is as late as the lag made it if it comes within a beat of the last V-blank that was missed.
static void judge_beat(Note *note, Reporter *reporter, unsigned voice, bool sounding, uint64_t time) {
    uint64_t interval = time - note->restarted_at, lagged_at = reporter->lagged_at;
    bool on_beat = interval + HOLE_CYCLES - note->beat < 2 * (uint64_t)HOLE_CYCLES;
    if (!sounding && !on_beat && note->beats == LEAST_BEATS && note->level >= LEAST_STEP &&
        note->expires_at > note->restarted_at + note->beat && note->expires_at < time &&
        lagged_at > note->restarted_at && time < lagged_at + note->beat + GBA_FRAME_CYCLES / 2) {
        Occurrence fault =
            output_fault(FINDING_AUDIO_DROPOUT, note->expires_at, (time - note->expires_at) / PAIR_CYCLES + 1,
                         note->level, &reporter->lag_blame);
        fault.fix = "Update the PSG from the V-blank interrupt, or turn the channel's length off.";
        reporter_add(reporter, fault,
                     "PSG channel %u ran out %.0f ms before its next restart; %s made the game miss V-blank",
                     voice + 1, 1e3 * fault.damage.cycles / GBA_CYCLES_PER_SECOND,
                     blame_name(reporter, fault.blame));
    }
    note->beats = sounding && on_beat ? MIN(note->beats + 1, LEAST_BEATS) : 0;
    note->beat = interval;
}

static void restart(Note *note, Reporter *reporter, unsigned voice, const GbaAccess *access) {
    Gba *gba = reporter->gba;
    int8_t level;
    int before = (int)gba_peek(gba, CONTROLS[voice], 2) % FREQUENCY_LIMIT;
    int after = written_value(gba, access, CONTROLS[voice]) % FREQUENCY_LIMIT;
    bool sounding = gba_psg_levels(gba, voice, 1, &level, 1);
    judge_beat(note, reporter, voice, sounding, access->time);
    bool same_note = sounding && access->time - note->restarted_at < RETRIGGER_CYCLES &&
                     abs(after - before) * SEMITONE_SHARE < FREQUENCY_LIMIT - before;
    note->restarted_at = access->time;
    note->retriggers = same_note ? MIN(note->retriggers + 1, LEAST_RETRIGGERS) : 0;
    bool routed = note->unrouted_at || gba_peek(gba, IO_SOUNDCNT_L, 2) & ROUTES << voice;
    if (note->retriggers < LEAST_RETRIGGERS) {
        note->unrouted_at = 0;
        return;
    }
    int jump = voice == WAVE && routed ? wave_jump(gba, before) : 0;
    Occurrence fault = output_fault(FINDING_AUDIO_CLICK, access->time, 1, jump, NULL);
    fault.fix = "To bend a note, write its frequency without the restart bit, and leave the channel routed.";
    if (jump >= LEAST_STEP) {
        report(reporter, fault, voice, "restarted");
        note->unrouted_at = 0;
    }
}

// A hole is heard only if the console takes a sample in it.
static void reroute(Note *note, Reporter *reporter, unsigned voice, bool on, uint64_t time) {
    int8_t level;
    uint64_t since = note->unrouted_at, samples = time / PAIR_CYCLES - since / PAIR_CYCLES;
    bool sounding = gba_psg_levels(reporter->gba, voice, 1, &level, 1);
    note->unrouted_at = sounding && !on ? time : 0;
    if (!on || !sounding || !since || !samples || time - since > HOLE_CYCLES)
        return;
    int step = scale(reporter->gba, level);
    Occurrence fault = output_fault(FINDING_AUDIO_CLICK, since, samples, step, NULL);
    fault.fix =
        "Leave a channel routed while its note goes on, and write SOUNDCNT_L once, with its final value.";
    if (step >= LEAST_STEP)
        report(reporter, fault, voice, "unrouted and rerouted");
}

void notes_write(Note notes[PSG_VOICES], Reporter *reporter, const GbaAccess *access) {
    unsigned before = 0, after = 0;
    if (written_mask(access, IO_SOUNDCNT_L)) {
        before = gba_peek(reporter->gba, IO_SOUNDCNT_L, 2);
        after = written_value(reporter->gba, access, IO_SOUNDCNT_L);
    }
    for (unsigned voice = 0; voice < PSG_VOICES; voice++) {
        if (written_bits(access, CONTROLS[voice]) & RESTART)
            restart(&notes[voice], reporter, voice, access);
        if (!(before & ROUTES << voice) != !(after & ROUTES << voice))
            reroute(&notes[voice], reporter, voice, after & ROUTES << voice, access->time);
    }
}

void notes_frame_end(Note notes[PSG_VOICES], Gba *gba) {
    for (unsigned voice = 0; voice < PSG_VOICES; voice++) {
        int8_t levels[WAVE_DIGITS];
        if (notes[voice].beats < LEAST_BEATS ||
            !gba_psg_levels(gba, voice, GBA_LINE_CYCLES, levels, WAVE_DIGITS))
            continue;
        int loudest = 0;
        for (unsigned i = 0; i < WAVE_DIGITS; i++)
            loudest = MAX(loudest, abs(levels[i]));
        notes[voice].level = gba_peek(gba, IO_SOUNDCNT_L, 2) & ROUTES << voice ? scale(gba, loudest) : 0;
        notes[voice].expires_at = gba_psg_expiry(gba, voice);
    }
}
