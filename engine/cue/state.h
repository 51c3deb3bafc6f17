// The soundtrack manager's types. A game reads CueCall, and only provides the memory for the rest.
#pragma once

#include "engine/cue/track.h"

enum {
    CUE_MAX_BANKS = 8,
    CUE_MAX_RUNNING = 24,
    CUE_MAX_HANDLERS = 32,
    CUE_MAX_OVERRIDES = 64,
    CUE_KEPT_DROPS = 8,
    CUE_CLOCK_BITS = 25, // of the frame of a cue's last call
};

// A later call's handle is greater, as time_is_before() compares them. 0 is never valid.
typedef uint32_t CueHandle;

#define CUE_ALL UINT32_MAX

typedef struct CueCall {
    const char *tag;
    CueHandle cue;
    CueHandle outgoing; // in a transition: the newest of the cues that are being replaced, or 0
    uint32_t frames;    // since a step or transition was first called
    int32_t arguments[CUE_OPERANDS];
} CueCall;

// Why a call of a cue was not heard, or not to its end.
typedef enum CueDropReason {
    CUE_DROP_UNKNOWN,    // no bank has a cue of that name
    CUE_DROP_COOLDOWN,   // it was called too soon after the last time
    CUE_DROP_LIMIT,      // it had as many calls as its limit allows
    CUE_DROP_IGNORED,    // it was playing already
    CUE_DROP_SUPERSEDED, // while it waited to start, a later call took its place
    CUE_DROP_NO_ROOM,    // CUE_MAX_RUNNING cues were running
    CUE_DROP_NO_VOICE,   // it got no voice or song player
    CUE_DROP_CUT_SHORT,  // another sound took its voice, or its wait for one expired
    CUE_DROP_REASONS,
} CueDropReason;

typedef struct CueDrop {
    const char *name; // null for CUE_DROP_UNKNOWN
    uint32_t reason;
    uint32_t time; // as snd_now() counts it
} CueDrop;

typedef struct CueStatus {
    uint32_t position; // in the medium, as engine/cue/layout.h counts it
    uint8_t medium;    // the one that is playing, from 1; 0 for none
    uint8_t awaits;    // the CueBoundary of the music for which its start is waiting, or 0
    uint8_t paused;
    uint8_t leaving; // it is fading away
} CueStatus;

typedef void CueCallback(void *context, const CueCall *call);
// Called once a frame until it returns true.
typedef bool CueExtension(void *context, const CueCall *call);

typedef enum CueHandlerKind { CUE_HANDLES_CALLBACK, CUE_HANDLES_STEP, CUE_HANDLES_TRANSITION } CueHandlerKind;

typedef struct CueHandler {
    const char *tag;
    uint32_t kind;
    CueCallback *callback;
    CueExtension *extension;
    void *context;
} CueHandler;

// What a cue remembers of its earlier calls.
typedef struct CueHistory {
    uint32_t played;   // a bit for each medium
    uint32_t last : 6; // from 1; 0 for none
    uint32_t called : 1;
    uint32_t called_at : CUE_CLOCK_BITS;
} CueHistory;

typedef struct CueBank {
    const Bank *directory;
    uint32_t first_history;
} CueBank;

typedef struct CueOverride {
    const Bank *bank;
    const uint16_t *fader;
    int32_t percent;
} CueOverride;

// A level, with 1 << 16 as full, that moves in a line to `target`.
typedef struct CueRamp {
    int32_t target;
    int32_t slope; // in 256 frames
    uint32_t end;  // the frame
} CueRamp;

enum { CUE_RAMP_FADER, CUE_RAMP_FADE, CUE_RAMP_TRANSITION, CUE_RAMP_DUCK, CUE_RAMPS };

typedef struct CueBus {
    uint32_t key;
    int16_t fader;  // in place of the sheets'; negative for none
    uint8_t volume; // the game's
    bool paused;
    uint32_t release; // frames, of the duck that holds it down
    CueRamp duck;     // each of its runs has a copy
} CueBus;

typedef struct CueLocation {
    int32_t x, y;
} CueLocation;

// Where the music was as a cue began, for the cue to enter at the like place.
typedef struct CuePlace {
    const char *marker; // the last that was waited for, or null
    uint32_t milliseconds;
    uint32_t beats; // with CUE_PLACE_BITS of fraction, if `in_beats`
    uint32_t beat;  // how long a beat was lasting, in CUE_BEAT_UNITS, or 0
    bool in_beats;
} CuePlace;

enum { CUE_PLACE_BITS = 12 };

// The part of a run that only a cue with rules uses.
typedef struct CueRuling {
    CueBus *bus; // null for none
    int16_t random_pitch;
    uint8_t random_volume;
    bool entered;  // its first medium has begun
    bool located;  // the game has said where it is
    bool followed; // `inputs` are valid
    bool gliding;  // a curve's input has yet to catch up with its mailbox
    uint32_t followed_frame;
    int32_t inputs[CUE_MAX_CURVES];
    CueLocation location;
    CuePlace place;
} CueRuling;

enum { CUE_HELD_BY_GAME = 1, CUE_HELD_BY_BUS = 2 };

typedef enum CueWait {
    CUE_WAITS_NOT,
    CUE_WAITS_TIME,
    CUE_WAITS_END,
    CUE_WAITS_MARK,
    CUE_WAITS_CUSTOM,
    CUE_WAITS_FOR_EVER, // its steps are done
} CueWait;

// One call of a cue, while it lasts.
typedef struct CueRun {
    CueHandle handle;     // 0 while the slot is free
    uint32_t work;        // when it next has more to do than fade
    uint32_t due;         // when it next needs attention
    struct CueRun *later; // on the agenda
    bool listed;          // there
    bool begun;           // its transition has been made
    bool leaving;         // it is being stopped or replaced
    bool remix;           // a fader or mailbox has changed
    uint8_t ramping;      // a bit for each ramp that is moving
    bool fading_out;      // its medium stops when the fade is over
    bool transitioning;   // under a transition of the game's
    uint8_t held;         // who wants it paused
    bool frozen;          // and it is
    bool paused;          // by a step
    bool watched;         // some run may be waiting for its marks
    uint8_t wait;         // a CueWait
    uint8_t loaded;       // the medium to be played, from 1; 0 for none
    uint8_t sounding;     // the one that was played last, from 0
    uint8_t boundaries;   // awaited
    uint8_t reached;      // the boundaries of its own that came at `reached_at`
    uint8_t seams;        // that have passed meanwhile
    uint8_t spent;        // steps, in frame `spent_frame`
    uint32_t spent_frame;
    uint32_t wake; // a time or, for a custom step, the frame of its first call
    uint32_t step;
    int32_t steady_gain; // all that is not moving
    CueRamp ramps[CUE_RAMPS];
    const Cue *cue;
    const CueRules *rules; // null for none
    const Bank *bank;
    const char *name;
    struct CueRun *watching;
    uint32_t marker;     // awaited: a tag in the watched run's bank, or BANK_NONE
    CueHandle successor; // whose custom transition will end it
    uint32_t reached_at;
    uint32_t first_frame;
    uint32_t transition_frame; // the last in which that was called
    uint32_t frozen_time, frozen_frame;
    CueHistory history;
    int32_t counters[CUE_MAX_REPEAT_DEPTH];
    int32_t mailboxes[CUE_LOCAL_MAILBOXES];
    Track track;
    CueRuling ruling;
} CueRun;

// What has been done in this frame.
typedef struct CueEffort {
    uint16_t steps;
    uint16_t firings;
    uint16_t beginnings;
    uint16_t rests;
} __attribute__((aligned(4))) CueEffort;

typedef struct Cues {
    TrackHost host;
    uint32_t frame;
    uint32_t rate;
    uint32_t samples_per_millisecond; // times 65536
    uint32_t random;
    uint32_t serial;
    CueEffort effort;
    CueRun *runs_end; // those from here on are free
    CueRun *agenda;
    CueRun *music;
    CueRun *busy; // whose slot must not be given away, as game code was called on its behalf
    bool in_pass;
    uint32_t bank_count, handler_count, override_count;
    CueBank banks[CUE_MAX_BANKS];
    int32_t mailboxes[CUE_GLOBAL_MAILBOXES];
    CueRun runs[CUE_MAX_RUNNING];
    bool has_curves; // some cue that has been played has
    CueLocation listener;
    uint32_t bus_count, drops_made, drops_taken;
    CueBus buses[CUE_MAX_BUSES];
    CueDrop drops[CUE_KEPT_DROPS];
    CueHandler handlers[CUE_MAX_HANDLERS];
    CueOverride overrides[CUE_MAX_OVERRIDES];
    CueHistory histories[CUE_MAX_HISTORIES];
} Cues;
