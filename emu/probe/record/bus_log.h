// Who has the bus: the CPU, a DMA channel or, in a halt, nobody. This is worked out here alone. Blame reads
// the log, and the trace and both raster maps follow it through a BusListener.
#pragma once

#include "emu/probe/registers.h"

typedef struct BusHold {
    uint64_t from, until; // GBA_NEVER while it lasts
    GbaDmaTiming timing;
} BusHold;

typedef struct BusLog {
    int8_t master; // a DMA channel, or GBA_MASTER_CPU
    bool halted;
    BusHold holds[DMA_CHANNEL_COUNT]; // each channel's latest
} BusLog;

// Ends the hold of the channel that has the bus, and gives that channel, or GBA_MASTER_CPU if none had it.
static inline int8_t bus_log_release(BusLog *bus, uint64_t time) {
    int8_t master = bus->master;
    if (master != GBA_MASTER_CPU)
        bus->holds[master].until = time;
    bus->master = GBA_MASTER_CPU;
    return master;
}

static inline void bus_log_take(BusLog *bus, const GbaDmaBurst *burst) {
    bus->master = (int8_t)burst->channel;
    bus->holds[burst->channel] = (BusHold){burst->time, GBA_NEVER, burst->timing};
}

// Whether a transfer has the bus that the running code started and is waiting for.
static inline bool bus_is_copying(const BusLog *bus) {
    return bus->master != GBA_MASTER_CPU && bus->holds[bus->master].timing == GBA_DMA_IMMEDIATE;
}

typedef struct BusListener {
    void *context;
    // From `time` on, the log or the call stack may name another holder.
    void (*changed)(void *context, uint64_t time);
    // The CPU only polled in this stretch, which is known only afterwards. May be null.
    void (*polled)(void *context, uint64_t from, uint64_t until);
    bool entering_irq; // the CPU has left the interrupted code, and the call stack does not show that yet
} BusListener;

// Attach it after the session whose log the listener reads. Its context, for detaching, is `listener`.
void bus_listener_attach(BusListener *listener, Gba *gba);
