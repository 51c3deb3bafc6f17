#include "frontend/player/remote.h"

#include <string.h>

_Static_assert(CUE_REMOTE_ADDRESS + sizeof(CueRemote) <= GBA_EWRAM + GBA_EWRAM_SIZE,
               "the block lies in EWRAM");

const CueRemote *remote_view(const Gba *gba) {
    size_t available;
    const CueRemote *remote = (const CueRemote *)gba_memory(gba, CUE_REMOTE_ADDRESS, &available);
    return remote->magic == CUE_REMOTE_MAGIC ? remote : NULL;
}

bool remote_send(Gba *gba, CueRemoteCommand command) {
    const CueRemote *remote = remote_view(gba);
    if (!remote || remote->commands_sent - remote->commands_done >= CUE_REMOTE_COMMANDS)
        return false;
    uint32_t words[sizeof command / 4];
    memcpy(words, &command, sizeof command);
    size_t offset =
        offsetof(CueRemote, commands) + remote->commands_sent % CUE_REMOTE_COMMANDS * sizeof command;
    for (size_t i = 0; i < sizeof command / 4; i++)
        gba_poke(gba, CUE_REMOTE_ADDRESS + offset + 4 * i, 4, words[i]);
    return gba_poke(gba, CUE_REMOTE_ADDRESS + offsetof(CueRemote, commands_sent), 4,
                    remote->commands_sent + 1);
}
