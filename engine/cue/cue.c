// The calls that a game makes. Only this file knows which manager is the current one.
#include "engine/cue/manager.h"

enum { SLOT_MASK = 0xFF };

static Cues *current;

static Cues *enter(void) {
    manager_read_clock(current);
    return current;
}

static CueRun *run_of(CueHandle cue) {
    uint32_t slot = (cue & SLOT_MASK) - 1;
    return slot < CUE_MAX_RUNNING && current->runs[slot].handle == cue ? &current->runs[slot] : NULL;
}

void cue_init(Cues *cues, Snd *snd) {
    current = cues;
    manager_reset(cues, snd);
    cue_seed(0);
}

void cue_select(Cues *cues) {
    current = cues;
}

// Neighbouring seeds must not begin alike, and the state must not be 0.
void cue_seed(uint32_t seed) {
    const uint32_t golden_ratio = 0x9E3779B9;
    uint32_t state = (seed + 1) * golden_ratio;
    state = (state ^ state >> 16) * golden_ratio;
    current->random = state ? state : golden_ratio;
}

BankStatus cue_load(const void *file, size_t size) {
    return registry_add_bank(current, file, size);
}

void cue_unload(const void *file) {
    registry_remove_bank(enter(), bank_directory(file));
}

CueHandle cue_play(const char *name) {
    return transition_request(enter(), name);
}

void cue_stop(CueHandle cue, unsigned fade_milliseconds) {
    Cues *cues = enter();
    uint32_t frames = manager_frames(fade_milliseconds < CUE_MAX_TIME ? fade_milliseconds : CUE_MAX_TIME);
    FOR_EACH_RUN(run, cues) {
        if (cue == CUE_ALL || cue == run->handle)
            transition_fade_away(cues, run, frames);
    }
}

void cue_pause(CueHandle cue, bool paused) {
    Cues *cues = enter();
    FOR_EACH_RUN(run, cues) {
        if (cue == CUE_ALL || cue == run->handle)
            manager_hold(cues, run, CUE_HELD_BY_GAME, paused);
    }
}

bool cue_playing(CueHandle cue) {
    return run_of(cue) != NULL;
}

CueHandle cue_next(const char *name, CueHandle previous) {
    CueHandle next = 0;
    FOR_EACH_RUN(run, current) {
        bool between = (!previous || time_is_before(previous, run->handle)) &&
                       (!next || time_is_before(run->handle, next));
        if (between && (!name || bank_same_name(name, run->name)))
            next = run->handle;
    }
    return next;
}

const char *cue_name(CueHandle cue) {
    const CueRun *run = run_of(cue);
    return run ? run->name : NULL;
}

CueStatus cue_status(CueHandle cue) {
    enter();
    const CueRun *run = run_of(cue);
    if (!run)
        return (CueStatus){0};
    return (CueStatus){.position = track_position(&run->track),
                       .medium = run->track.playing ? run->sounding + 1 : 0,
                       .awaits = run->begun ? 0 : run->boundaries,
                       .paused = run->held != 0,
                       .leaving = run->leaving};
}

bool cue_take_drop(CueDrop *drop) {
    if (current->drops_made == current->drops_taken)
        return false;
    if (current->drops_made - current->drops_taken > CUE_KEPT_DROPS)
        current->drops_taken = current->drops_made - CUE_KEPT_DROPS;
    *drop = current->drops[current->drops_taken++ % CUE_KEPT_DROPS];
    return true;
}

static bool override(Cues *cues, const Bank *bank, const uint16_t *fader, int percent) {
    uint32_t place = 0;
    while (place < cues->override_count && cues->overrides[place].fader != fader)
        place++;
    if (place == CUE_MAX_OVERRIDES)
        return false;
    cues->override_count += place == cues->override_count;
    cues->overrides[place] = (CueOverride){bank, fader, percent};
    return true;
}

bool cue_set_fader(const char *name, unsigned medium, int percent) {
    Cues *cues = enter();
    const Bank *bank;
    const BankEntry *entry = registry_find_cue(cues, name, &bank);
    const Cue *cue = entry ? snd_follow(&entry->item) : NULL;
    if (!cue || medium > cue->pool.count)
        return false;
    const CueChoice *pool = snd_follow(&cue->pool.first);
    if (!override(cues, bank, medium ? &pool[medium - 1].fader : &cue->fader, percent))
        return false;
    FOR_EACH_RUN(run, cues) {
        if (run->cue != cue)
            continue;
        if (!medium)
            levels_ramp(cues, run, CUE_RAMP_FADER, levels_of_percent(percent), 0);
        levels_remix(cues, run);
    }
    return true;
}

static CueBus *bus_of(const char *name) {
    return name ? buses_find(enter(), cue_bus_key(name)) : NULL;
}

// Passes a bus's settings on to its runs.
static bool update_bus(const CueBus *bus) {
    FOR_EACH_RUN(run, current) {
        if (bus && run->rules && run->ruling.bus == bus) {
            manager_hold(current, run, CUE_HELD_BY_BUS, bus->paused);
            levels_remix(current, run);
        }
    }
    return bus != NULL;
}

bool cue_set_bus_volume(const char *name, int percent) {
    CueBus *bus = bus_of(name);
    if (bus)
        bus->volume = clamp_between(percent, 0, CUE_FULL);
    return update_bus(bus);
}

bool cue_set_bus_fader(const char *name, int percent) {
    CueBus *bus = bus_of(name);
    if (bus)
        bus->fader = (int16_t)clamp_between(percent, 0, CUE_FULL);
    return update_bus(bus);
}

bool cue_pause_bus(const char *name, bool paused) {
    CueBus *bus = bus_of(name);
    if (bus)
        bus->paused = paused;
    return update_bus(bus);
}

void cue_set_listener(int32_t x, int32_t y) {
    Cues *cues = enter();
    if (cues->listener.x == x && cues->listener.y == y)
        return;
    cues->listener = (CueLocation){x, y};
    FOR_EACH_RUN(run, cues) {
        if (run->rules && run->ruling.located)
            levels_remix(cues, run);
    }
}

void cue_set_location(CueHandle cue, int32_t x, int32_t y) {
    CueRun *run = run_of(cue);
    if (!run || !run->rules)
        return;
    CueRuling *ruling = &run->ruling;
    if (!ruling->located || ruling->location.x != x || ruling->location.y != y)
        levels_remix(enter(), run);
    ruling->located = true;
    ruling->location = (CueLocation){x, y};
}

void cue_set_tempo(CueHandle cue, int percent) {
    CueRun *run = run_of(cue);
    if (run)
        track_set_tempo(&run->track, track_tempo_of_percent(percent));
}

void cue_set_channel_volume(CueHandle cue, unsigned channel, int percent) {
    CueRun *run = run_of(cue);
    if (run)
        track_set_channel_volume(&run->track, channel, percent);
}

void cue_set_position(CueHandle cue, unsigned order, unsigned row) {
    CueRun *run = run_of(cue);
    if (run)
        track_set_position(&run->track, order, row);
}

void cue_set_global(unsigned mailbox, int32_t value) {
    levels_set_mailbox(enter(), NULL, mailbox, value);
}

int32_t cue_global(unsigned mailbox) {
    return levels_mailbox(current, NULL, mailbox);
}

void cue_set_local(CueHandle cue, unsigned mailbox, int32_t value) {
    if (mailbox < CUE_LOCAL_MAILBOXES)
        levels_set_mailbox(enter(), run_of(cue), CUE_LOCAL + mailbox, value);
}

int32_t cue_local(CueHandle cue, unsigned mailbox) {
    return mailbox < CUE_LOCAL_MAILBOXES ? levels_mailbox(current, run_of(cue), CUE_LOCAL + mailbox) : 0;
}

bool cue_on_callback(const char *tag, CueCallback *callback, void *context) {
    return registry_set_handler(current, &(CueHandler){tag, CUE_HANDLES_CALLBACK, callback, NULL, context});
}

bool cue_on_step(const char *tag, CueExtension *step, void *context) {
    return registry_set_handler(current, &(CueHandler){tag, CUE_HANDLES_STEP, NULL, step, context});
}

bool cue_on_transition(const char *tag, CueExtension *transition, void *context) {
    return registry_set_handler(current,
                                &(CueHandler){tag, CUE_HANDLES_TRANSITION, NULL, transition, context});
}
