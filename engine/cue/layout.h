// How cues, their media and their scripts lie in a bank. The rules of engine/layout.h hold here too. Faders
// are percentages, and times are milliseconds unless they say otherwise.
#pragma once

#include "engine/bank.h"

enum {
    CUE_MAX_POOL = 32,
    CUE_MAX_STEPS = 1024,
    CUE_MAX_STOPS = 32,
    CUE_MAX_MARKS = 65535,
    CUE_MAX_LABELS = 256,
    CUE_MAX_NOTES = 12,       // that a score sounds at once
    CUE_MAX_HISTORIES = 1024, // over all loaded banks
    CUE_MAX_REPEAT_DEPTH = 4,
    CUE_MAX_BUSES = 16,
    CUE_MAX_CURVES = 8,
    CUE_MAX_POINTS = 8,
    CUE_MAX_TIME = 3600000,
    CUE_FULL = 100,
    CUE_OPERANDS = 4,
    CUE_GLOBAL_MAILBOXES = 64,
    CUE_LOCAL_MAILBOXES = 8,
    CUE_LOCAL = 0x80, // in a bank, added to the number of a running cue's own mailbox
    CUE_SCORE_HERTZ = 1 << 16,
};

// Media. A position counts a sample's frames, a song's rows (order * snd_song_rows() + row), or a score's
// ticks of 1 / CUE_SCORE_HERTZ seconds.

typedef enum CueMediumKind { CUE_SAMPLE, CUE_SONG, CUE_SCORE, CUE_MEDIUM_KINDS } CueMediumKind;

typedef enum CueBoundary {
    CUE_BEAT = 1,
    CUE_BAR = 2,
    CUE_MARKER = 4,
    CUE_EVERY_BOUNDARY = 7,
} CueBoundary;

typedef enum CueMarkAction { CUE_MARK_ONLY, CUE_MARK_CALLS, CUE_MARK_SETS } CueMarkAction;

typedef struct CueMark {
    uint32_t position;
    int32_t value;      // for the mailbox
    uint16_t subject;   // the mailbox that it sets, or else its tag
    uint8_t boundaries; // CueBoundary bits
    uint8_t action;
} CueMark;

// Where a marker or a time is first reached.
typedef struct CueLandmark {
    uint32_t key;
    uint32_t position;
} CueLandmark;

// Among a medium's labels, the ends of the loop that the sheet gives it. No tag is as high as these.
enum { CUE_LABEL_LOOP_FROM = BANK_NONE + 1, CUE_LABEL_LOOP_TO, CUE_LOOP_LABELS = 2 };

enum { CUE_BEAT_UNITS = 8 }; // in a millisecond

typedef struct CueMedium {
    SndLink data;     // an SndSample, SndSong or CueScore
    uint32_t length;  // the position of its end
    uint32_t density; // positions a millisecond, times 65536; songs have `rows` instead
    uint8_t kind;
    uint8_t boundaries; // those among its marks
    uint16_t beat;      // how long its usual beat lasts, in CUE_BEAT_UNITS; 0 if that is not known
    BankTable marks;    // CueMark, by position
    BankTable labels;   // CueLandmark in order of tag: the markers that a step can play from or to
    BankTable rows;     // CueLandmark by time, in order; only in songs that a step plays from or to a time
} CueMedium;

// A MIDI file, worked out in advance: tempos, programs, controllers, pedals and voice stealing have all
// become changes to a few slots, each of which sounds one note.

typedef enum CueNoteAction { CUE_NOTE_START, CUE_NOTE_CHANGE, CUE_NOTE_RELEASE } CueNoteAction;

typedef struct CueNote {
    uint32_t position;
    uint32_t amount; // the pitch; for a release, the frames that it lasts
    uint8_t slot : 4;
    uint8_t action : 4;
    uint8_t instrument;
    uint8_t volume; // 255 is full
    uint8_t pan;
} CueNote;

typedef struct CueScore {
    BankTable notes;       // CueNote, by position
    BankTable instruments; // SndLink to an SndSample
} CueScore;

// Scripts.

typedef enum CueOperation {
    CUE_DO_LOAD,        // a CuePick in `option`; 0: the number of the medium, from 1
    CUE_DO_PLAY,        // 0: from, 1: to, 2: whether to loop
    CUE_DO_STOP,        //
    CUE_DO_PAUSE,       // 0: whether
    CUE_DO_SET_FADER,   // 0: level, 1: time
    CUE_DO_FADE_IN,     // 0: time
    CUE_DO_FADE_OUT,    // 0: time
    CUE_DO_SET_MAILBOX, // `subject` becomes 0 + 1, plus a random number from 0 to 2
    CUE_DO_CALLBACK,    // with the tag in `subject`; the operands are its arguments
    CUE_DO_FIRE,        // the cue with the tag in `subject`
    CUE_DO_CUSTOM,      // as CUE_DO_CALLBACK
    CUE_DO_WAIT_TIME,   // 0: time
    CUE_DO_WAIT_MARK,   // CueBoundary bits in `option`, and a marker's tag or BANK_NONE in `subject`
    CUE_DO_WAIT_END,    //
    CUE_DO_JUMP_UNLESS, // to step `subject`, unless 0 and 1 are in a CueRelation of `option`
    CUE_DO_COUNT,       // counter `option` becomes 0
    CUE_DO_COUNT_DOWN,  // to step `subject` if counter `option` has run out
    CUE_OPERATIONS,
} CueOperation;

typedef enum CuePick {
    CUE_PICK_NTH,
    CUE_PICK_NEXT,
    CUE_PICK_RANDOM,     // any but the last one
    CUE_PICK_SHUFFLED,   // any that has not had its turn
    CUE_PICK_AFRESH = 4, // added to go by what this run has played, not by the cue's earlier calls
} CuePick;

typedef enum CueRelation { CUE_LESS = 1, CUE_EQUAL = 2, CUE_GREATER = 4 } CueRelation;

// What an operand's value is.
typedef enum CueSource { CUE_FROM_CONSTANT, CUE_FROM_MAILBOX, CUE_FROM_LABEL } CueSource;

enum { CUE_AND_WAIT = 1 }; // in the `option` of a play or a fade: finish before the next step

typedef struct CueStep {
    uint8_t operation;
    uint8_t option;
    uint16_t subject;
    uint8_t sources[CUE_OPERANDS];
    int32_t values[CUE_OPERANDS];
} CueStep;

// Cues.

typedef struct CueChoice {
    SndLink medium;
    uint16_t fader;
    uint16_t unused;
} CueChoice;

typedef enum CueIfPlaying { CUE_OVERLAP, CUE_RESTART, CUE_IGNORE } CueIfPlaying;

typedef struct Cue {
    BankTable pool;  // CueChoice
    BankTable steps; // CueStep
    BankTable stops; // BankId: the tags of the cues that it stops
    uint16_t fader;
    BankId history;        // below Bank.histories, or BANK_NONE
    uint16_t minimum_play; // frames
    uint16_t expiry;       // frames
    uint8_t priority;
    uint8_t music;
    uint8_t if_playing;
    uint8_t start;       // the CueBoundary of the music that it waits for, or 0
    BankId start_marker; // a tag, or BANK_NONE for any marker
    uint8_t fade_source;
    uint8_t has_rules; // a CueRules follows it
    int32_t fade;      // with `fade_source`, an operand: the length of the cross-fade
    CueStep custom;    // a transition of the game's, unless its `subject` is BANK_NONE
} Cue;

// Rules: what version 2 added to a cue. A cue that has none costs nothing for them.

// While a cue plays, it holds another bus down.
typedef struct CueDuck {
    uint32_t bus;
    uint16_t attack, release; // frames
    uint32_t level;
} CueDuck;

typedef enum CueCurveTarget {
    CUE_DRIVES_VOLUME,
    CUE_DRIVES_PAN,
    CUE_DRIVES_PITCH,
    CUE_DRIVES_TEMPO,
    CUE_DRIVES_CHANNELS,
    CUE_DRIVES_MAILBOX,
} CueCurveTarget;

enum {
    CUE_DISTANCE = 0xFF, // a curve's input in place of a mailbox
    CUE_GLIDE_BITS = 12, // the fraction of a curve's input
};

typedef struct CuePoint {
    int16_t input, output;
} CuePoint;

typedef struct CueCurve {
    uint8_t input; // a mailbox
    uint8_t target;
    uint8_t mailbox; // the local one that it drives
    uint8_t point_count;
    uint32_t channels;               // a bit for each that it drives
    uint32_t glide;                  // the most that the input moves in a frame; 0 for no limit
    CuePoint points[CUE_MAX_POINTS]; // in order of input
} CueCurve;

// Where the first medium that a cue plays begins.
typedef enum CueEntry { CUE_ENTER_START, CUE_ENTER_MARKER, CUE_ENTER_SAME_POSITION } CueEntry;

typedef struct CueRules {
    uint32_t bus;     // its cue_bus_key(), or 0
    BankTable ducks;  // CueDuck
    BankTable curves; // CueCurve
    uint8_t bus_fader;
    uint8_t limit;          // on its calls at one time; 0 for none
    uint8_t drops_at_limit; // the new call gives way, and not the oldest
    uint8_t entry;
    uint16_t cooldown;   // frames
    BankId entry_marker; // BANK_NONE for the name of the marker that it waited for
    int16_t pitch[2];    // the least and most of a random amount, in cents
    uint8_t volume[2];   // the same for a random level
    uint8_t match_tempo;
    uint8_t unused;
    uint16_t full_within,
        silent_beyond; // distances from the listener; 0 for the second if it has no position
    uint32_t width;    // the distance to one side at which it is panned fully
} CueRules;

// Null if it has none.
static inline const CueRules *cue_rules(const Cue *cue) {
    return cue->has_rules ? (const CueRules *)(cue + 1) : NULL;
}

// A bus is known by a hash of its name (FNV-1a), so that it outlasts the banks that use it. It is never 0.
static inline uint32_t cue_bus_key(const char *name) {
    uint32_t hash = 2166136261u;
    for (; *name; name++)
        hash = (hash ^ (uint8_t)*name) * 16777619u;
    return hash ? hash : 1;
}
