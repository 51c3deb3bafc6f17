// Modules, MIDI and WAV files, which the packer tells apart by their contents: packed, and then played.
#include "testsuite/fuzz/fuzz.h"
#include "testsuite/fuzz/jukebox.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static uint8_t sheet[] = "instruments: [{file: a.wav}, {drum: [0, 127], file: a.wav}]\n"
                             "cues:\n"
                             "  Music: {music: true, media: input.mod}\n"
                             "  Beat: {media: a.wav, transition: {start: beat}}\n"
                             "  Part: {media: input.mod, steps: [{wait: marker}, play]}\n";
    jukebox_pack((Bytes){sheet, sizeof sheet - 1}, (Bytes){(uint8_t *)data, size});
    return 0;
}
