// Reads a Standard MIDI File of format 0 or 1 as one list of events.
#pragma once

#include "engine/pack/import.h"

enum { SMF_MAX_SIZE = 4 << 20, SMF_MAX_EVENTS = 500000 };

enum {
    SMF_NOTE_OFF = 0x80,
    SMF_NOTE_ON = 0x90,
    SMF_CONTROLLER = 0xB0,
    SMF_PROGRAM = 0xC0,
    SMF_PRESSURE = 0xD0,
    SMF_BEND = 0xE0,
    SMF_SYSTEM = 0xF0,
    SMF_ESCAPE = 0xF7,
    SMF_META = 0xFF,
};

enum { SMF_MARKER = 0x06, SMF_CUE_POINT = 0x07, SMF_END = 0x2F, SMF_TEMPO = 0x51, SMF_METER = 0x58 };

typedef struct SmfEvent {
    uint64_t tick;
    const uint8_t *data; // in the file
    uint32_t size;
    uint8_t status;
    uint8_t meta; // the type of a meta event
} SmfEvent;

typedef struct Smf {
    SmfEvent *events; // by tick, then as they lie in the file; each track has its SMF_END
    size_t count;
    unsigned ticks_per_quarter;
} Smf;

// The caller frees `events` whatever the outcome.
bool smf_parse(const ImportFile *file, Smf *smf, Error *error);
