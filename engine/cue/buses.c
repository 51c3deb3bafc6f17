// Buses, and the ducking of one under another. How far a bus is ducked is worked out afresh from the cues
// that are playing whenever one of them comes or goes, so it cannot stick, however they end.
#include "engine/cue/manager.h"

CueBus *buses_find(Cues *cues, uint32_t key) {
    for (CueBus *bus = cues->buses; bus < cues->buses + cues->bus_count; bus++)
        if (bus->key == key)
            return bus;
    if (cues->bus_count == CUE_MAX_BUSES)
        return NULL;
    CueBus *bus = &cues->buses[cues->bus_count++];
    *bus = (CueBus){.key = key, .fader = -1, .volume = CUE_FULL, .duck = {CUE_FULL_LEVEL, 0, cues->frame}};
    return bus;
}

// The copy counts as moving. If it has arrived, it joins the steady gain when the levels are next applied.
void buses_copy_duck(CueRun *run) {
    if (!run->ruling.bus)
        return;
    run->ramps[CUE_RAMP_DUCK] = run->ruling.bus->duck;
    run->ramping |= 1 << CUE_RAMP_DUCK;
    run->remix = true;
}

void buses_join(Cues *cues, CueRun *run) {
    CueBus *bus = run->ruling.bus = run->rules->bus ? buses_find(cues, run->rules->bus) : NULL;
    if (bus && bus->paused)
        run->held = CUE_HELD_BY_BUS;
    buses_copy_duck(run);
}

// Of the ducks that the sounding cues put on a bus, the one with the lowest level; or null.
static const CueDuck *deepest_duck(Cues *cues, uint32_t key) {
    const CueDuck *deepest = NULL;
    FOR_EACH_RUN(run, cues) {
        if (!run->rules || !run->begun || run->frozen)
            continue;
        const CueDuck *ducks = snd_follow(&run->rules->ducks.first);
        for (uint32_t i = 0; i < run->rules->ducks.count; i++)
            if (ducks[i].bus == key && (!deepest || ducks[i].level < deepest->level))
                deepest = &ducks[i];
    }
    return deepest;
}

static void update_duck(Cues *cues, CueBus *bus) {
    const CueDuck *duck = deepest_duck(cues, bus->key);
    int32_t target = duck ? levels_of_percent((int32_t)duck->level) : CUE_FULL_LEVEL;
    if (target == bus->duck.target)
        return;
    levels_aim(cues, &bus->duck, true, target,
               duck && target < bus->duck.target ? duck->attack : bus->release);
    bus->release = duck ? duck->release : 0;
    FOR_EACH_RUN(run, cues) {
        if (run->rules && run->ruling.bus == bus) {
            buses_copy_duck(run);
            manager_wake(cues, run);
        }
    }
}

void buses_note_change(Cues *cues, const CueRun *run) {
    const CueDuck *ducks = snd_follow(&run->rules->ducks.first);
    for (uint32_t i = 0; i < run->rules->ducks.count; i++) {
        CueBus *bus = buses_find(cues, ducks[i].bus);
        if (bus)
            update_duck(cues, bus);
    }
}
