// One run of the packer: what its stages share.
#pragma once

#include "base/document.h"
#include "base/set.h"
#include "engine/pack/import.h"

enum { PACKER_DEFAULT_VOICES = 8, PACKER_EFFECT_PRIORITY = 64, PACKER_MUSIC_PRIORITY = 192 };

// A media file, read once however often it is named.
typedef struct Source {
    char *path;
    Import import;
    // A file comes out differently for each style, and a MIDI file also for each sheet's instruments.
    ImportStyle style;
    unsigned sheet;
    CueLandmark *rows; // a song's, if a sheet names it
    size_t row_count;
} Source;

int source_compare(const void *left, const void *right);
void source_free(Source *source);

typedef struct Packer {
    PackOptions options;
    Pack *pack;
    Builder builder;
    Set sources;
    unsigned histories;
    unsigned bus_count;
    uint16_t master;    // as a Bank has it
    const Node **roots; // of all the sheets
    size_t root_count;
    // Work that leaves no trace in the bank's size if its results are shared.
    size_t bytes_read;
    size_t marks_made;
    // Of the sheet being read.
    unsigned sheet;
    const Node *root;
    Orchestra orchestra;
    // Names of cues that must have been defined by the end.
    const Node **references;
    size_t reference_count;
} Packer;

// Notes the path among the pack's files.
bool packer_read(Packer *packer, const char *path, Bytes *bytes, Error *error);
// Imports a file that is in memory, and names a song or sample after it. Null on failure.
Source *packer_import(Packer *packer, const char *path, Bytes bytes, ImportStyle style, Error *error);
// The file that a sheet's node names; errors begin with the node's line.
Source *packer_source(Packer *packer, const Node *file, ImportStyle style, Error *error);
// As packer_source(), for a node that must name a sound file.
Source *packer_sample(Packer *packer, const Node *file, ImportStyle style, Error *error);
// Reads the keys `stereo` and `compress`, if the node has them.
bool packer_read_style(const Node *node, ImportStyle *style, Error *error);
void packer_free(Packer *packer);

// Puts the node's file and line in front of the message, and returns false.
bool node_blame(const Node *node, Error *error);
