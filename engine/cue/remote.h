// The control block of the ROM that `gbascope pack --rom` writes. Between frames a host adds commands and
// reads what is playing; frontend/player/remote.h does both. The ROM obeys and updates it once a frame. Cues
// and tags are BankIds, and the counters run on, so that an entry's place is its number modulo the ring's
// size.
#pragma once

#include "engine/cue/cue.h"

enum {
    CUE_REMOTE_ADDRESS = 0x0203E000,
    CUE_REMOTE_MAGIC = 0x52455543, // "CUER", once the ROM is ready
    CUE_REMOTE_COMMANDS = 256,
    CUE_REMOTE_CALLBACKS = 64,
    CUE_REMOTE_DROPS = 64,
};

typedef enum CueRemoteAction {
    CUE_REMOTE_PLAY,          // a cue, an event or a state
    CUE_REMOTE_STOP,          // the cue, or all if that is BANK_NONE, fading for `value` milliseconds
    CUE_REMOTE_PAUSE,         // the same ones, or resume them if `value` is 0
    CUE_REMOTE_SET_FADER,     // to `value` percent: the cue's if `index` is 0, or else that medium's
    CUE_REMOTE_SET_GLOBAL,    // mailbox `index`
    CUE_REMOTE_SET_LOCAL,     // mailbox `index` of each running call of the cue
    CUE_REMOTE_SET_LOCATION,  // of each running call of the cue: x is the low half of `value`, and y the high
    CUE_REMOTE_SET_BUS_FADER, // these two have a bus in place of a cue
    CUE_REMOTE_PAUSE_BUS,
    CUE_REMOTE_SET_MASTER, // to `value` percent
} CueRemoteAction;

typedef struct CueRemoteCommand {
    uint8_t action;
    uint8_t index;
    BankId cue;
    int32_t value;
} CueRemoteCommand;

typedef struct CueRemoteCallback {
    uint32_t time; // the engine's clock, in samples
    BankId tag;
    BankId cue;
    int32_t arguments[CUE_OPERANDS];
} CueRemoteCallback;

typedef struct CueRemoteRun {
    CueHandle handle;
    uint32_t cue;
    int32_t mailboxes[CUE_LOCAL_MAILBOXES];
} CueRemoteRun;

typedef struct CueRemoteVoice {
    uint8_t use; // an SndUse
    uint8_t level;
} CueRemoteVoice;

typedef struct CueRemoteDrop {
    uint32_t time;
    BankId cue;      // or an event or a state
    uint16_t reason; // a CueDropReason
} CueRemoteDrop;

typedef struct CueRemote {
    // The host writes these: a command, and then the count.
    uint32_t commands_sent;
    CueRemoteCommand commands[CUE_REMOTE_COMMANDS];
    // The ROM writes the rest.
    uint32_t magic;
    uint32_t commands_done;
    uint32_t time; // the sample at which the next commands will take effect
    uint32_t callback_count;
    CueRemoteCallback callbacks[CUE_REMOTE_CALLBACKS];
    uint32_t run_count;
    CueRemoteRun runs[CUE_MAX_RUNNING]; // the oldest first
    int32_t mailboxes[CUE_GLOBAL_MAILBOXES];
    CueRemoteVoice voices[SND_VOICES];
    // These two take time, so they are kept only once a host has sent a command.
    CueStatus statuses[CUE_MAX_RUNNING]; // of `runs`
    uint32_t drop_count;
    CueRemoteDrop drops[CUE_REMOTE_DROPS];
    uint32_t cycles; // that the last snd_update() took, to the nearest 64
} CueRemote;
