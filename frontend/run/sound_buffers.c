#include "frontend/run/sound_buffers.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

// Gives what is wrong with `start`, or null. A size that is given already stays.
static const char *find_start(SoundBuffer *buffer, const char *start, Symbols *symbols) {
    uint64_t address;
    if (text_to_number(start, UINT32_MAX, &address)) {
        buffer->address = address;
        return NULL;
    }
    const Symbol *found[2];
    size_t count = symbols_find(symbols, start, found, 2);
    if (count > 1)
        return "has the name of several symbols; give its address and size, as in 0x03001000:608";
    if (!count || found[0]->kind != SYMBOL_DATA)
        return "is no variable of this program; give a name, or an address and a size, as in 0x03001000:608";
    buffer->address = found[0]->address;
    buffer->size = buffer->size || !found[0]->sized ? buffer->size : found[0]->size;
    return NULL;
}

static bool is_playable(SoundBuffer buffer) {
    static const SoundBuffer MEMORIES[] = {
        {GBA_EWRAM, GBA_EWRAM_SIZE}, {GBA_IWRAM, GBA_IWRAM_SIZE}, {GBA_ROM, GBA_SAVE - GBA_ROM}};
    for (const SoundBuffer *memory = MEMORIES; memory < MEMORIES + COUNT_OF(MEMORIES); memory++)
        if (buffer.address >= memory->address &&
            (uint64_t)buffer.address + buffer.size <= memory->address + memory->size)
            return true;
    return false;
}

// A C++ name has colons of its own.
static const char *parse_buffer(SoundBuffer *buffer, const char *text, Symbols *symbols) {
    char *start = text_copy(text), *colon = strrchr(start, ':');
    uint64_t size = 0;
    const char *problem = NULL;
    if (colon && (colon == start || colon[-1] != ':')) {
        *colon = '\0';
        if (!text_to_number(colon + 1, GBA_ROM_MAX, &size) || !size)
            problem = "needs a size of 1 byte to 32 MiB after its colon";
    }
    buffer->size = size;
    problem = problem ? problem : find_start(buffer, start, symbols);
    free(start);
    if (!problem && !buffer->size)
        return "needs its size in bytes after a colon, as in 0x03001000:608";
    return problem || is_playable(*buffer) ? problem : "does not lie within EWRAM, IWRAM or the cartridge";
}

bool sound_buffers_parse(SoundBuffers *buffers, const TextList *texts, Symbols *symbols, const char *rom,
                         Error *error) {
    if (texts->count > SOUND_MAX_BUFFERS)
        return error_set(error, "%s: at most %d sound buffers can be declared", rom, SOUND_MAX_BUFFERS);
    buffers->count = texts->count;
    for (size_t i = 0; i < texts->count; i++) {
        const char *problem = parse_buffer(&buffers->list[i], texts->items[i], symbols);
        if (problem)
            return error_set(error, "%s: the sound buffer '%.200s' %s", rom, texts->items[i], problem);
    }
    return true;
}
