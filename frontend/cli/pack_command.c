#include "base/output.h"
#include "engine/pack/pack.h"
#include "frontend/cli/command.h"

#include <stdlib.h>

typedef struct PackSettings {
    const char *bank;
    const char *header;
    const char *rom;
    uint32_t hertz;
    bool strip;
    bool stereo;
    bool compress;
    bool quiet;
} PackSettings;

static const Option pack_options[] = {
    OUTPUT_OPTION("output", "BANK", OUTPUT_BANK, PackSettings, bank, "Write the bank, an XMF file",
                  .letter = 'o'),
    OUTPUT_OPTION("header", "FILE", OUTPUT_BANK_HEADER, PackSettings, header,
                  "Write the C header here, and not beside the bank with the ending .h"),
    OUTPUT_OPTION("rom", "OUT.gba", OUTPUT_PACKED_ROM, PackSettings, rom,
                  "Write a ROM that browses the cues or, if there are none, plays from boot"),
    OPTION("rate", "HZ", OPTION_NUMBER, PackSettings, hertz,
           "Mix at the nearest exact rate (default: the sheet's, or 31536)", .min = PACK_MIN_HERTZ,
           .max = PACK_MAX_HERTZ),
    OPTION("stereo", NULL, OPTION_FLAG, PackSettings, stereo,
           "Keep both sides of the sound files among the inputs"),
    OPTION("compress", NULL, OPTION_FLAG, PackSettings, compress,
           "Store the sound files among the inputs as ADPCM, in 56% of the room"),
    OPTION("strip", NULL, OPTION_FLAG, PackSettings, strip, "Leave comments out of the bank"),
    OPTION_FORCE_ROW,
    OPTION("quiet", NULL, OPTION_FLAG, PackSettings, quiet, "Print no report", .letter = 'q'),
    {0},
};

// The command line's own inputs were checked already, but not the media that its sheets name.
static bool check_not_read(const Pack *pack, const char *output, Error *error) {
    for (size_t i = 0; output && file_exists(output) && i < pack->file_count; i++)
        if (file_same(output, pack->files[i]))
            return error_set(error, "%s: is one of the inputs, and would be replaced", output);
    return true;
}

// Like the outputs that options name, this one is tried before anything is written.
static bool check_default_header(const PackSettings *settings, const char *path, Error *error) {
    if (file_same(path, settings->bank) || (settings->rom && file_same(path, settings->rom)))
        return error_set(error, "%s: would also be the C header; name that with --header", path);
    return output_possible(path, OUTPUT_BANK_HEADER, error);
}

static bool write_header(const Pack *pack, const char *path, const char *bank_path, Error *error) {
    OutputFile output;
    if (!output_open(&output, path, OUTPUT_BANK_HEADER, error))
        return false;
    pack_print_header(pack, bank_path && !output_is_standard(bank_path) ? bank_path : path, output.stream);
    return output_commit(&output, error);
}

static bool write_rom(const Pack *pack, const char *path, Error *error) {
    Bytes rom = pack_rom(pack);
    bool done = output_write(path, OUTPUT_PACKED_ROM, rom.data, rom.size, error);
    bytes_free(&rom);
    return done;
}

static bool write_outputs(const PackSettings *settings, const Pack *pack, Error *error) {
    const char *bank = settings->bank;
    bool beside = bank && !settings->header && !output_is_stream(bank);
    char *default_header = beside ? path_with_extension(bank, ".h") : NULL;
    const char *header = beside ? default_header : settings->header;
    bool done = check_not_read(pack, bank, error) && check_not_read(pack, header, error) &&
                check_not_read(pack, settings->rom, error) &&
                (!beside || check_default_header(settings, header, error)) &&
                (!bank || output_write(bank, OUTPUT_BANK, pack->bank.data, pack->bank.size, error)) &&
                (!header || write_header(pack, header, bank, error)) &&
                (!settings->rom || write_rom(pack, settings->rom, error));
    free(default_header);
    return done;
}

static ExitStatus run_pack(void *context, const TextList *operands, Error *error) {
    const PackSettings *settings = context;
    PackOptions options = {.hertz = settings->hertz,
                           .strip = settings->strip,
                           .stereo = settings->stereo,
                           .compress = settings->compress};
    Pack pack;
    bool done = pack_files(operands->items, operands->count, &options, &pack, error) &&
                write_outputs(settings, &pack, error);
    bool output_taken = output_is_standard(settings->bank) || output_is_standard(settings->header) ||
                        output_is_standard(settings->rom);
    if (done && !settings->quiet && !output_taken) {
        pack_print_report(&pack, stdout);
        if (!settings->bank && !settings->header && !settings->rom)
            puts("\nNothing was written: name a bank with -o, or a ROM with --rom.");
    }
    pack_free(&pack);
    return done ? STATUS_FINE : STATUS_BAD_INPUT;
}

const Command pack_command = {
    .name = "pack",
    .operands = "INPUT...",
    .least_operands = 1,
    .most_operands = PACK_MAX_FILES,
    .summary = "Pack songs, samples and cue sheets into a bank for the sound engine",
    .description =
        "Each INPUT is a module (MOD, XM, S3M or IT), a sound file (WAV, AIFF, FLAC or Ogg) or a cue sheet "
        "(.yml), whose media may also be MIDI files. "
        "All go into one bank, with equal samples stored once, and a C header lists their names.\n\n"
        "It prints a report of the cues, their comments and the memory used.",
    .examples = "gbascope pack sounds.yml -o sounds.xmf\n"
                "gbascope pack title.xm jump.wav -o sounds.xmf --rate 18157\n"
                "gbascope pack sounds.yml --rom browser.gba",
    .groups = (const OptionGroup[]){{"Options", pack_options, 0}, {0}},
    .settings_size = sizeof(PackSettings),
    .run = run_pack,
};
