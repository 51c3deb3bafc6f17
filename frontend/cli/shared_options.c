#include "frontend/cli/shared_options.h"

#include "frontend/load/game.h"
#include "frontend/report/formats.h"

const Option game_options[] = {
    OPTION("keys", "SCRIPT", OPTION_TEXT, GameOptions, keys,
           "Hold keys: 20:DOWN for three frames from frame 20, 26-31:A+B through frame 31; 'wait CONDITION' "
           "starts "
           "the count again, and 'clock game' leaves lag frames out of it; commas separate entries"),
    OPTION("input", "FILE", OPTION_INPUT, GameOptions, input, "Read the key script from a file"),
    OPTION("elf", "FILE", OPTION_INPUT, GameOptions, elf,
           "Take symbols from FILE (default: the .elf beside the ROM, if its bytes match)"),
    OPTION("bios", "FILE", OPTION_INPUT, GameOptions, bios,
           "Use your own BIOS dump instead of the built-in one"),
    OPTION("save", "FILE", OPTION_INPUT, GameOptions, save,
           "Cartridge save data, which only run writes back; without a window there is none "
           "unless named"),
    OPTION("multiboot", NULL, OPTION_FLAG, GameOptions, multiboot,
           "Start the image in EWRAM, whatever it looks like"),
    OPTION("cartridge", NULL, OPTION_FLAG, GameOptions, cartridge,
           "Start the image as a cartridge, whatever it looks like"),
    OPTION("boot-lead", "CYCLES", OPTION_NUMBER, GameOptions, boot_lead,
           "Enter the ROM this much earlier in the frame, as a run of check --sweep does",
           .max = GAME_MAX_BOOT_LEAD),
    OPTION("timer-phase", "CYCLES", OPTION_NUMBER, GameOptions, timer_phase,
           "Advance the timers' divider this much, as a run of check --sweep does",
           .max = GAME_MAX_TIMER_PHASE),
    OPTION("dirty-ram", "SEED", OPTION_NUMBER, GameOptions, dirty_ram,
           "Start with junk in RAM, as a flash cart leaves it; each seed from 1 up gives other junk",
           .max = UINT32_MAX),
    {0},
};

const Option snapshot_options[] = {
    OPTION("snapshot", "FILE", OPTION_INPUT, GameOptions, snapshot,
           "Start where a snapshot was taken; keys, --frames and --skip count from there"),
    {0},
};

const Option condition_options[] = {
    OPTION("from", "CONDITION", OPTION_TEXT, GameOptions, conditions.from,
           "Measure from the frame in which this first holds; --skip then counts from there"),
    OPTION("until", "CONDITION", OPTION_TEXT, GameOptions, conditions.until, "Stop when this holds"),
    OPTION("for", "N", OPTION_NUMBER, GameOptions, conditions.length,
           "Stop after N measured frames; --frames caps the whole run", .min = 1, .max = RUN_MAX_FRAMES),
    OPTION("reach", "CONDITION", OPTION_LIST, GameOptions, conditions.reach,
           "Fail unless this holds at some time; may be repeated"),
    OPTION("never", "CONDITION", OPTION_LIST, GameOptions, conditions.never,
           "Fail if this ever holds; may be repeated"),
    {0},
};

const Option capture_options[] = {
    OPTION("frames", "N", OPTION_NUMBER, CaptureOptions, frames,
           "Stop after N frames (without a window the default is 600, ten seconds)", .min = 1,
           .max = RUN_MAX_FRAMES),
    OUTPUT_OPTION("screenshot", "FILE", OUTPUT_PNG, CaptureOptions, screenshot,
                  "Write the last frame as a PNG file"),
    OUTPUT_OPTION("wav", "FILE", OUTPUT_WAV, CaptureOptions, wav,
                  "Write all the sound as a 16-bit stereo WAV file"),
    OPTION_FORCE_ROW,
    {0},
};

const Option probe_options[] = {
    OPTION("mixer", "NAME", OPTION_LIST, ProbeOptions, mixers, MIXER_OPTION_HELP),
    OPTION("sound-buffer", "START[:BYTES]", OPTION_LIST, ProbeOptions, buffers,
           "Say where a sound buffer ends, by its variable or its address and size; may be repeated"),
    OPTION("skip", "N", OPTION_NUMBER, ProbeOptions, skip,
           "Leave the first N frames out of figures and findings", .max = RUN_MAX_FRAMES,
           .given = offsetof(ProbeOptions, skip_given)),
    {0},
};

#define REPORT_OPTION(format, kind, help) OUTPUT_OPTION(#format, "FILE", kind, ReportOptions, format, help),
const Option report_options[] = {
    REPORT_FORMATS(REPORT_OPTION)
        OPTION("evidence", "FOLDER", OPTION_TEXT, ReportOptions, evidence,
               "Write each finding's pictures as shown and as meant, or its sound clip, into FOLDER"),
    OPTION("source", "FOLDER", OPTION_LIST, ReportOptions, source_folders,
           "For --html, also look for source files under FOLDER; may be repeated"),
    OPTION("no-source", NULL, OPTION_FLAG, ReportOptions, no_source,
           "Leave the text of source lines out of the --html page"),
    {0},
};
