// The ROM's side of the control block. It uses only the calls that a game has.
#include "engine/cue/remote.h"

#include "engine/player/player.h"

#define REMOTE ((volatile CueRemote *)CUE_REMOTE_ADDRESS)

enum { KEPT_SOUNDS = 16 };

// An event or a state that the host has started.
typedef struct RemoteSound {
    SndHandle handle;
    BankId id;
} RemoteSound;

static struct {
    const Bank *bank;
    Snd *snd;
    const char *latest_tag;
} callbacks;

static RemoteSound sounds[KEPT_SOUNDS] SND_EWRAM;

static BankId id_of(const Bank *bank, BankKind kind, const char *name) {
    const BankEntry *entry = bank_find(bank, kind, name);
    return entry ? entry - bank_entry(bank, 0) : BANK_NONE;
}

static void log_callback(void *context, const CueCall *call) {
    (void)context;
    volatile CueRemoteCallback *entry = &REMOTE->callbacks[REMOTE->callback_count % CUE_REMOTE_CALLBACKS];
    entry->time = snd_now(callbacks.snd);
    entry->tag = id_of(callbacks.bank, BANK_TAG, call->tag);
    entry->cue = id_of(callbacks.bank, BANK_CUE, cue_name(call->cue));
    for (int i = 0; i < CUE_OPERANDS; i++)
        entry->arguments[i] = call->arguments[i];
    REMOTE->callback_count++;
    callbacks.latest_tag = call->tag;
}

void remote_init(const Bank *bank, Snd *snd) {
    callbacks.bank = bank;
    callbacks.snd = snd;
    cue_on_callback(NULL, log_callback, NULL);
    REMOTE->commands_sent = REMOTE->commands_done = REMOTE->callback_count = REMOTE->run_count = 0;
    REMOTE->drop_count = 0;
    __builtin_memset(sounds, 0, sizeof sounds);
}

static void act_on_run(CueHandle cue, const volatile CueRemoteCommand *command) {
    if (command->action == CUE_REMOTE_STOP)
        cue_stop(cue, command->value);
    else if (command->action == CUE_REMOTE_PAUSE)
        cue_pause(cue, command->value);
    else if (command->action == CUE_REMOTE_SET_LOCAL)
        cue_set_local(cue, command->index, command->value);
    else if (command->action == CUE_REMOTE_SET_LOCATION)
        cue_set_location(cue, (int16_t)command->value, command->value >> 16);
}

static void log_drop(uint32_t time, BankId id, unsigned reason) {
    volatile CueRemoteDrop *entry = &REMOTE->drops[REMOTE->drop_count % CUE_REMOTE_DROPS];
    entry->time = time;
    entry->cue = id;
    entry->reason = reason;
    REMOTE->drop_count++;
}

static void stop_sounds(BankId id) {
    for (RemoteSound *sound = sounds; sound < sounds + KEPT_SOUNDS; sound++)
        if (id == BANK_NONE || id == sound->id)
            snd_stop(callbacks.snd, sound->handle);
}

static void start_sound(const BankEntry *entry, BankId id) {
    Snd *snd = callbacks.snd;
    RemoteSound *sound = sounds;
    if (entry->kind == BANK_STATE)
        stop_sounds(id);
    while (sound < sounds + KEPT_SOUNDS - 1 && snd_playing(snd, sound->handle))
        sound++;
    const void *item = snd_follow(&entry->item);
    sound->id = id;
    sound->handle = entry->kind == BANK_STATE ? snd_state(snd, item, SND_FULL_VOLUME, SND_CENTRE)
                                              : snd_event(snd, item, SND_FULL_VOLUME, SND_CENTRE);
    if (!sound->handle)
        log_drop(snd_now(snd), id, CUE_DROP_NO_VOICE);
}

static void obey(const Bank *bank, const volatile CueRemoteCommand *command) {
    const BankEntry *entry = bank_entry(bank, command->cue);
    const char *name = command->cue == BANK_NONE ? NULL : bank_name(bank, command->cue);
    bool is_sound = entry && (entry->kind == BANK_EVENT || entry->kind == BANK_STATE);
    if (command->action == CUE_REMOTE_STOP)
        stop_sounds(command->cue);
    if (command->action == CUE_REMOTE_PLAY && is_sound)
        start_sound(entry, command->cue);
    else if (command->action == CUE_REMOTE_PLAY)
        cue_play(name);
    else if (command->action == CUE_REMOTE_SET_FADER && !is_sound)
        cue_set_fader(name, command->index, command->value);
    else if (command->action == CUE_REMOTE_SET_GLOBAL)
        cue_set_global(command->index, command->value);
    else if (command->action == CUE_REMOTE_SET_BUS_FADER)
        cue_set_bus_fader(name, command->value);
    else if (command->action == CUE_REMOTE_PAUSE_BUS)
        cue_pause_bus(name, command->value);
    else if (command->action == CUE_REMOTE_SET_MASTER)
        snd_set_master_volume(callbacks.snd, track_volume_of_percent(command->value));
    else if (!is_sound)
        for (CueHandle cue = cue_next(name, 0); cue; cue = cue_next(name, cue))
            act_on_run(cue, command);
}

bool remote_obey(const Bank *bank) {
    bool stops_all = false;
    for (; REMOTE->commands_done != REMOTE->commands_sent; REMOTE->commands_done++) {
        const volatile CueRemoteCommand *command =
            &REMOTE->commands[REMOTE->commands_done % CUE_REMOTE_COMMANDS];
        stops_all |= command->action == CUE_REMOTE_STOP && command->cue == BANK_NONE;
        obey(bank, command);
    }
    return stops_all;
}

static void publish_runs(const Bank *bank) {
    unsigned count = 0;
    for (CueHandle cue = cue_next(NULL, 0); cue; cue = cue_next(NULL, cue), count++) {
        volatile CueRemoteRun *run = &REMOTE->runs[count];
        if (count >= REMOTE->run_count || run->handle != cue)
            run->cue = id_of(bank, BANK_CUE, cue_name(cue));
        run->handle = cue;
        if (REMOTE->commands_done)
            REMOTE->statuses[count] = cue_status(cue);
        for (unsigned i = 0; i < CUE_LOCAL_MAILBOXES; i++)
            run->mailboxes[i] = cue_local(cue, i);
    }
    REMOTE->run_count = count;
}

const char *remote_publish(const Bank *bank, const Snd *snd, uint32_t cycles) {
    publish_runs(bank);
    for (CueDrop drop; REMOTE->commands_done && cue_take_drop(&drop);)
        log_drop(drop.time, id_of(bank, BANK_CUE, drop.name), drop.reason);
    REMOTE->cycles = cycles;
    for (unsigned i = 0; i < CUE_GLOBAL_MAILBOXES; i++)
        REMOTE->mailboxes[i] = cue_global(i);
    for (unsigned i = 0; i < SND_VOICES; i++) {
        SndMeter meter = snd_meter(snd, i);
        REMOTE->voices[i].use = meter.use;
        REMOTE->voices[i].level = meter.level;
    }
    REMOTE->time = snd_now(snd);
    REMOTE->magic = CUE_REMOTE_MAGIC;
    const char *tag = callbacks.latest_tag;
    callbacks.latest_tag = NULL;
    return tag;
}
