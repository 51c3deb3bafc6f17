// Raster effects that were late or left out. Each is noted as it happens, with its culprit, and judged at the
// end of the frame by the lines that it spoilt.
#pragma once

#include "emu/probe/picture/proof.h"

typedef enum DelayKind { DELAY_NONE, DELAY_MASK, DELAY_INTERRUPT, DELAY_DMA } DelayKind;

enum { SPOILS_NOTHING = -1 };

typedef struct Incident Incident;
struct Incident {
    FindingKind kind;
    uint64_t time, last_time;
    uint64_t count;
    int line;           // the first that it may have spoilt, or SPOILS_NOTHING
    bool only_if_seen;  // it is no finding without damage
    HeldProof *held_in; // if not null, its verdict waits there
    Blame blame;
    const char *fix;

    // The message is made from these, and seldom.
    void (*describe)(const Incident *incident, const Reporter *reporter, char *text, size_t size);
    uint32_t address; // that was written
    uint32_t late;    // by how many cycles
    uint32_t length;  // of the work
    uint32_t delay;   // the cycles for which something else held it up
    DelayKind delay_kind;
    int8_t master;
    FunctionId writer;
    Growth growth;
};

typedef struct Incidents {
    Incident *list;
    size_t count, capacity;
} Incidents;

// Gives a zeroed incident to fill in, with a count of 1.
Incident *incidents_add(Incidents *incidents, FindingKind kind, uint64_t time);
// Counts a harmless incident with the one before if that is like it and no less late, which spares a handler
// that runs over on every line the cost of 160 call stacks.
bool incidents_repeat(Incidents *incidents, const Blame *culprit, uint64_t time, uint32_t late);
// Reports them all, and empties the list. If one that counted `only_if_seen` was seen, it is returned, and
// lasts until the next is added.
const Incident *incidents_judge(Incidents *incidents, Redraw *redraw);

// What held an incident up, as a clause such as "load_level ran with IRQs masked", and the cure for it.
void incident_describe_delay(const Incident *incident, const Reporter *reporter, char *text, size_t size);
const char *delay_fix(DelayKind kind);
// Makes an incident say that a layer came on two lines after the one for which it was turned on.
void incident_of_late_layer(Incident *incident);
