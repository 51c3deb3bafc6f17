#include "engine/pack/schema.h"

#include "engine/cue/state.h"
#include "engine/pack/script.h"
#include "engine/pack/sheet.h"

// clang-format off

#define COMMENT {"comment", FIELD_TEXT, .help = "A note for whoever works on the sheet"}
#define FADER(what) {"fader", FIELD_LEVEL, .help = "The level of " what, .usual = "100%"}
#define PRIORITY(more) \
    {"priority", FIELD_INTEGER, .help = "With no voice free, it takes that of a sound of lower priority" more, \
     .usual = "64", .max = UINT8_MAX, .advanced = true}
#define MINIMUM_PLAY \
    {"minimum_play", FIELD_TIME, .help = "How long nothing may take its voice", .usual = "0", .advanced = true}
#define EXPIRY \
    {"expiry", FIELD_TIME, .help = "How long it may wait for a voice", .usual = "0", .advanced = true}

// Media

#define MEDIUM \
    {"file", FIELD_FILE, .help = "The file", .required = true, .alone = true}, \
    FADER("this file"), \
    {"markers", FIELD_MARKERS, .help = "Named places, callbacks and changes to mailboxes"}
#define LOOP_POINTS \
    {"loop_from", FIELD_SPOT, .help = "Where its loop begins; what is before plays once", .usual = "start"}, \
    {"loop_to", FIELD_SPOT, .help = "Where its loop ends", .usual = "end"}
#define BEATS_PER_BAR(...) \
    {"beats_per_bar", FIELD_INTEGER, .help = "The beats in a bar", .usual = "4", .min = 1, .max = 64, __VA_ARGS__}
#define STORAGE \
    {"stereo", FIELD_FLAG, .help = "Keep both sides, which takes two voices", .usual = "false", .advanced = true}, \
    {"compress", FIELD_FLAG, .help = "Store it as ADPCM, in 56% of the room", .usual = "false", .advanced = true}

static const Field sample[] = {
    MEDIUM,
    {"tempo", FIELD_REAL, .help = "Beats a minute, which give it beats and bars", .usual = "none", .min = 10,
     .max = 1000},
    BEATS_PER_BAR(.with = "tempo"),
    {"first_beat", FIELD_TIME, .help = "When its first beat is", .usual = "0", .with = "tempo"},
    STORAGE,
    LOOP_POINTS,
    {0},
};

static const Field song[] = {
    MEDIUM,
    {"rows_per_beat", FIELD_INTEGER, .help = "The rows in a beat", .usual = "4", .min = 1, .max = SND_ROWS},
    BEATS_PER_BAR(),
    LOOP_POINTS,
    {0},
};

static const Field score[] = {
    MEDIUM,
    {"voices", FIELD_INTEGER, .help = "The most notes that sound at once", .usual = "8", .min = 1,
     .max = CUE_MAX_NOTES},
    LOOP_POINTS,
    {0},
};

const Field *const schema_media[] = {[CUE_SAMPLE] = sample, [CUE_SONG] = song, [CUE_SCORE] = score};

// Cues

const Field schema_transition[] = {
    {"start", FIELD_CHOICE, .help = "Start at once, or on the music's next beat, bar or marker", .usual = "now",
     .words = WORDS("now", "beat", "bar", "marker")},
    {"marker", FIELD_MARKER, .help = "The music's marker to wait for", .usual = "any", .with = "start",
     .being = "marker"},
    {"enter", FIELD_CHOICE, .help = "Where in its own file it begins", .usual = "start",
     .words = WORDS([CUE_ENTER_START] = "start", "marker", "same_position")},
    {"entry_marker", FIELD_MARKER, .help = "Its own marker to begin at", .usual = "the same name", .with = "enter",
     .being = "marker"},
    {"match_tempo", FIELD_FLAG, .help = "Play its song at the speed of the music", .usual = "false"},
    {"crossfade", FIELD_TIME, .help = "It fades in, and what it replaces fades out, over this time", .usual = "0",
     .mailbox = true},
    {"stop", FIELD_CUE, .help = "Cues that it replaces", .most = CUE_MAX_STOPS},
    {"if_playing", FIELD_CHOICE, .help = "What a call does while the cue is playing",
     .usual = "restart for music and loops",
     .words = WORDS([CUE_OVERLAP] = "overlap", "restart", "ignore")},
    {"custom", FIELD_NAME, .help = "A transition that the game provides", .advanced = true},
    {"arguments", FIELD_INTEGER, .help = "Numbers for that transition", .most = CUE_OPERANDS, .mailbox = true,
     .with = "custom", .advanced = true},
    {0},
};

const Field schema_curve[] = {
    {"from", FIELD_MAILBOX, .help = "The mailbox that it follows, or the distance from the listener",
     .words = WORDS("distance"), .required = true},
    {"to", FIELD_CHOICE, .help = "What it drives", .required = true,
     .words = WORDS([CUE_DRIVES_VOLUME] = "volume", "pan", "pitch", "tempo", "channel_volume", "mailbox")},
    {"channels", FIELD_INTEGER, .help = "The song's channels, from 1", .usual = "all", .min = 1,
     .max = SND_SONG_CHANNELS, .most = SND_SONG_CHANNELS, .with = "to", .being = "channel_volume"},
    {"mailbox", FIELD_MAILBOX, .help = "A local mailbox, which any step can then use", .example = "local4",
     .with = "to", .being = "mailbox"},
    {"glide", FIELD_TIME, .help = "How long it takes to go from one end to the other", .usual = "0"},
    {"points", FIELD_POINTS, .help = "Pairs of an input and an output, joined by straight lines",
     .min = INT16_MIN, .max = INT16_MAX, .most = CUE_MAX_POINTS, .required = true},
    {0},
};

const Field schema_position[] = {
    {"near", FIELD_INTEGER, .help = "Within this distance it is at full level", .usual = "0", .max = INT16_MAX},
    {"far", FIELD_INTEGER, .help = "From this distance on it is silent", .example = "240", .min = 1,
     .max = INT16_MAX, .required = true},
    {"width", FIELD_INTEGER, .help = "This far to one side it is panned fully; 0 never pans it", .usual = "120",
     .max = INT16_MAX},
    {0},
};

const Field schema_cue[] = {
    COMMENT,
    {"media", FIELD_MEDIUM, .help = "The files that it chooses from", .most = CUE_MAX_POOL, .alone = true},
    FADER("the cue"),
    {"action", FIELD_CHOICE, .help = "How each call chooses among the files",
     .usual = "singleton or gunshot", .words = preset_names, .without = "steps",
     .meanings = WORDS([PRESET_SINGLETON] = "the one file", "the next file, once", "the next file, looped",
                       "every file, in a row", "each file has its turn")},
    {"shuffle", FIELD_FLAG, .help = "Choose at random", .usual = "only for a jukebox", .without = "steps"},
    {"loop", FIELD_FLAG, .help = "Repeat until it is stopped", .usual = "music and looped files",
     .without = "steps"},
    {"steps", FIELD_STEPS, .help = "A script, in place of a preset", .advanced = true},
    {"music", FIELD_FLAG, .help = "It replaces the music, and other cues can wait for its beats", .usual = "false"},
    {"bus", FIELD_BUS, .help = "The bus that it plays through", .usual = "none"},
    {"transition", FIELD_MAP, .help = "How it starts, and what it stops", .fields = schema_transition},
    {"random_pitch", FIELD_INTEGER, .help = "Each file plays at a random pitch in this range, in cents",
     .example = "100", .min = -SHEET_MAX_CENTS, .max = SHEET_MAX_CENTS, .range = true},
    {"random_volume", FIELD_LEVEL, .help = "Each file plays at a random level in this range", .example = "80%",
     .range = true},
    {"limit", FIELD_INTEGER, .help = "The most calls of it that play at once", .usual = "none", .min = 1,
     .max = CUE_MAX_RUNNING},
    {"at_limit", FIELD_CHOICE, .help = "Which call gives way at the limit", .usual = "stop_oldest",
     .words = WORDS("stop_oldest", "drop_new"), .with = "limit"},
    {"cooldown", FIELD_TIME, .help = "Calls that come sooner than this after the last are dropped", .usual = "0"},
    PRIORITY("; music has 192"),
    MINIMUM_PLAY,
    EXPIRY,
    {"position", FIELD_MAP, .help = "Its pan and level follow where the game says it is",
     .fields = schema_position, .advanced = true},
    {"curves", FIELD_MAP, .help = "Each makes something follow a mailbox", .fields = schema_curve,
     .most = CUE_MAX_CURVES, .advanced = true},
    {0},
};

// Buses

const Field schema_duck[] = {
    {"bus", FIELD_BUS, .help = "The bus to turn down", .required = true, .alone = true},
    {"to", FIELD_LEVEL, .help = "Its level meanwhile", .usual = "30%"},
    {"attack", FIELD_TIME, .help = "How long it takes to go down", .usual = "100ms"},
    {"release", FIELD_TIME, .help = "How long it takes to come back", .usual = "500ms"},
    {0},
};

const Field schema_bus[] = {
    COMMENT,
    FADER("all its cues"),
    {"ducks", FIELD_MAP, .help = "Buses that are turned down while any of its cues plays", .fields = schema_duck,
     .most = CUE_MAX_BUSES},
    {0},
};

// Events, states and instruments

const Field schema_variant[] = {
    {"file", FIELD_SOUND, .help = "The file", .required = true, .alone = true},
    FADER("this file"),
    STORAGE,
    {0},
};

#define VARIANTS \
    {"media", FIELD_MAP, .help = "The files that it chooses from", .fields = schema_variant, .most = UINT8_MAX, \
     .required = true, .alone = true}

const Field schema_event[] = {
    COMMENT,
    VARIANTS,
    FADER("the event"),
    PRIORITY(""),
    MINIMUM_PLAY,
    EXPIRY,
    {"spacing", FIELD_TIME, .help = "The least time between two starts", .usual = "0"},
    {0},
};

const Field schema_state[] = {
    COMMENT,
    VARIANTS,
    FADER("the state"),
    {"crossfade", FIELD_TIME, .help = "How long it takes to go from one file to another", .usual = "500ms"},
    {"hold", FIELD_TIME, .help = "It moves to another file at random this often", .usual = "never"},
    {0},
};

const Field schema_instrument[] = {
    {"file", FIELD_SOUND, .help = "The sound that it plays", .required = true},
    {"program", FIELD_INTEGER, .help = "The MIDI program that it plays", .usual = "any", .min = 1,
     .max = MIDI_DRUMS, .without = "drum"},
    {"drum", FIELD_KEY, .help = "The keys on channel 10 that it plays", .example = "36", .range = true},
    {"keys", FIELD_KEY, .help = "The keys that it plays", .usual = "all", .example = "C4", .range = true,
     .without = "drum"},
    {"root", FIELD_KEY, .help = "The key at which the file plays as recorded", .usual = "C4"},
    FADER("the instrument"),
    {"release", FIELD_TIME, .help = "The fade after the key is let go", .usual = "50ms"},
    {0},
};

const Field schema_sheet[] = {
    {"cues", FIELD_SECTION, .help = "What the game asks for with cue_play()", .fields = schema_cue},
    {"events", FIELD_SECTION, .help = "For a game that calls snd_event() itself", .fields = schema_event},
    {"states", FIELD_SECTION, .help = "For a game that calls snd_state() itself", .fields = schema_state},
    {"instruments", FIELD_MAP, .help = "What MIDI files are played on", .fields = schema_instrument,
     .most = SHEET_MAX_INSTRUMENTS},
    {"mailboxes", FIELD_MAILBOXES, .help = "Names for the numbers that the game and the cues share"},
    {"external", FIELD_NAME, .help = "Cues of other banks that this sheet fires or stops",
     .most = SHEET_MAX_EXTERNAL},
    {"rate", FIELD_INTEGER, .help = "The mixing rate in Hz; the nearest exact one is taken", .usual = "31536",
     .min = PACK_MIN_HERTZ, .max = PACK_MAX_HERTZ},
    {"buses", FIELD_SECTION, .help = "Groups of cues that are turned down, paused and ducked together",
     .fields = schema_bus},
    {"master", FIELD_LEVEL, .help = "The master volume", .usual = "100%"},
    {"namespace", FIELD_NAME, .help = "Goes before each name, with a dot, to keep it apart from other sheets'"},
    {0},
};
