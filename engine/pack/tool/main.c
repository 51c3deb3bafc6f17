// snd_pack: the packer without the ROMs that gbascope embeds, so that the build can pack their banks.
#include "base/output.h"
#include "engine/pack/pack.h"

#include <string.h>

int main(int count, char **words) {
    if (count < 4 || strcmp(words[count - 2], "-o") != 0) {
        error_print("usage: snd_pack INPUT... -o BANK");
        return 2;
    }
    Pack pack;
    Error error;
    bool done = pack_files((const char *const *)words + 1, count - 3, NULL, &pack, &error) &&
                output_write(words[count - 1], OUTPUT_BANK, pack.bank.data, pack.bank.size, &error);
    pack_free(&pack);
    if (!done)
        error_print("%s", error.message);
    return done ? 0 : 2;
}
