// Packing songs, samples and cue sheets into a bank for the sound engine. Nothing here prints or exits, and
// the same inputs always give the same bytes.
#pragma once

#include "base/file.h"
#include "engine/bank.h"
#include "engine/snd.h"

enum {
    PACK_MAX_INPUT_SIZE = 128 << 20,
    PACK_MAX_BANK_SIZE = 31 << 20, // leaves a cartridge room for the program
    PACK_MAX_TOTAL_INPUT = 1 << 30,
    PACK_MAX_FILES = 8192,
    PACK_MAX_MARKS = 4000000, // beats and markers, over every cue's media
    PACK_MIN_HERTZ = 1000,
    PACK_MAX_HERTZ = 192000,
};

// Gives bytes that the packer then owns.
typedef bool PackReader(void *context, const char *path, Bytes *bytes, Error *error);

// Keeps imported media from one packing to the next. A bank that is packed with one sounds the same, but its
// nodes may be in another order.
typedef struct PackCache PackCache;

PackCache *pack_cache_create(void);
void pack_cache_destroy(PackCache *cache);

// Zeroed options are the defaults.
typedef struct PackOptions {
    unsigned hertz; // the nearest exact mixing rate is taken; 0 leaves it to the sheets, or else is 31536
    bool strip;     // leave comments out of the bank
    bool stereo;    // these two are for sound files that are given by themselves; a sheet speaks for its own
    bool compress;
    PackReader *read; // in place of the file system
    void *context;
    PackCache *cache; // it goes by the files on the disk, whatever `read` would give for them
} PackOptions;

typedef struct PackMedium {
    char *name; // as the sheet spells it
    unsigned fader;
    uint16_t *rows; // for a song, those in each of its orders
    size_t order_count;
} PackMedium;

typedef struct PackCue {
    char *name;
    BankId id;
    char *comment;      // null if there is none; here even when the bank is stripped
    const char *action; // a preset's name, "steps" or "silent"
    unsigned fader;
    PackMedium *media;
    size_t media_count;
    size_t size; // the bytes of the bank that it needs, shared or not
} PackCue;

typedef struct PackMailbox {
    char *name;
    unsigned number;
    bool local; // each running cue has its own
} PackMailbox;

typedef enum PackPart {
    PACK_SAMPLES,
    PACK_SONGS,
    PACK_MIDI_FILES,
    PACK_SCORES,
    PACK_EVENTS,
    PACK_STATES,
    PACK_MEDIA,
    PACK_CUES,
    PACK_PARTS,
} PackPart;

typedef struct PackUsage {
    size_t count;
    size_t size;
} PackUsage;

typedef struct Pack {
    Bytes bank;
    SndRate rate;
    PackCue *cues; // in the order of the bank's directory
    size_t cue_count;
    PackMailbox *mailboxes; // those that the sheets name
    size_t mailbox_count;
    PackUsage usage[PACK_PARTS];
    size_t shared_size; // saved by storing equal samples once
    char **files;       // every file that was read or looked for, even if packing failed
    size_t file_count;
} Pack;

// Each input is a module, a sound file, or a cue sheet named .yml or .yaml. `options` may be null. Call
// pack_free() whatever the outcome.
bool pack_files(const char *const *paths, size_t count, const PackOptions *options, Pack *pack, Error *error);
// The same for one input that is in memory. `name` names what it holds, and a sheet's media lie beside it.
bool pack_memory(const char *name, const uint8_t *data, size_t size, const PackOptions *options, Pack *pack,
                 Error *error);
void pack_free(Pack *pack);

// A ROM that holds the bank: a cue browser that engine/cue/remote.h can drive, or without cues a player.
// The caller frees it.
Bytes pack_rom(const Pack *pack);

// Cues, comments and memory, for a person.
void pack_print_report(const Pack *pack, FILE *stream);
// A C header whose macros begin with the stem of `bank_path`.
void pack_print_header(const Pack *pack, const char *bank_path, FILE *stream);
