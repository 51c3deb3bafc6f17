// What went wrong in a run, and how close it came when nothing did. This is plain data: the run's result
// embeds one Findings, and reports and budgets read it. docs/findings.md defines each kind.
#pragma once

#include "emu/probe/damage.h"
#include "emu/probe/finding_kinds.h"
#include "emu/probe/stacks.h"

typedef enum FindingSeverity { FINDING_WARNING, FINDING_ERROR } FindingSeverity;

enum {
    FINDING_NAME_SIZE = 128,
    FINDING_MESSAGE_SIZE = 512,
    FINDING_STACK_DEPTH = 16,
    // Causes kept apart for each kind and severity. Further ones fold into the last, so counts stay exact.
    FINDING_MAX_CAUSES = 32,
    FINDINGS_MAX = FINDING_KIND_COUNT * 2 * FINDING_MAX_CAUSES,
    SOUND_FIFOS = 2,
    SOUND_MAX_STREAMS = 16,
    SOUND_MAX_BUFFERS = 64,
    SOUND_CURSOR_HISTORY = 2048,
};

#define MARGIN_UNMEASURED INT32_MAX

typedef struct FindingCall {
    uint32_t function; // its entry address
    uint32_t address;  // the instruction it had reached, for a source line
    char name[FINDING_NAME_SIZE];
} FindingCall;

// All occurrences with one kind, severity and culprit. The message, fix, stack, damage and evidence are
// those of the worst one, or of the first if none is worse.
typedef struct Finding {
    FindingKind kind;
    FindingSeverity severity;
    GbaMoment moment; // of the first; for the H-blank kinds, the start of the H-blank concerned
    GbaMoment worst;
    uint32_t last_frame;
    uint64_t count;
    char culprit[FINDING_NAME_SIZE]; // a function, or DMA0 to DMA3
    char message[FINDING_MESSAGE_SIZE];
    uint32_t stack_depth;
    FindingCall stack[FINDING_STACK_DEPTH]; // innermost first
    char fix[FINDING_MESSAGE_SIZE];
    Damage damage;
    uint32_t damaged_frames; // in which any occurrence did damage
    uint32_t last_damaged_frame;
    uint64_t weight; // what makes the worst occurrence the worst
    // The Findings own these. Either may be null.
    PicturePair *pictures;
    SoundClip *clip;
} Finding;

// The work that the H-blanks before visible lines started, in cycles.
typedef struct HblankFrame {
    int32_t longest; // from an H-blank's start to the end of its handler or DMA; 0 if there was no work
    // From the write nearest its deadline to the PPU's first use of what it changed: negative if it was
    // late, MARGIN_UNMEASURED if the work changed nothing that the line uses.
    int32_t least_slack;
} HblankFrame;

typedef struct HblankMargins {
    uint64_t handlers;  // H-blanks before a visible line that ran a handler
    uint64_t transfers; // H-blank DMA transfers before a visible line
    HblankFrame worst;  // over the whole run
    GbaMoment longest_at;
    GbaMoment least_slack_at;
    char least_slack_target[24]; // such as "BG0HOFS" or "palette entry 17"
    HblankFrame *per_frame;      // `frames` entries; skipped frames hold no work
    uint32_t frames;
} HblankMargins;

// How near one frame came to tearing or to losing sprites, in cycles.
typedef struct PictureFrame {
    // From the end of its updates to the start of line 0: negative if they ran into the picture,
    // MARGIN_UNMEASURED if it had none.
    int32_t vblank_slack;
    int32_t sprite_cycles; // that its fullest line asked for
} PictureFrame;

typedef struct PictureMargins {
    PictureFrame worst;          // over the whole run
    GbaMoment least_slack_at;    // when those updates ended
    char least_slack_target[24]; // what they wrote last, such as "BG0HOFS" or "OAM"
    GbaMoment fullest_line_at;
    int32_t sprite_limit;    // the cycles that that line had
    PictureFrame *per_frame; // `frames` entries; skipped frames are unmeasured, and have no sprites
    uint32_t frames;
} PictureMargins;

typedef enum SoundFeed {
    SOUND_FEED_BUFFER, // DMA from RAM
    SOUND_FEED_ROM,    // DMA straight from the cartridge
    SOUND_FEED_CPU,    // stores to the FIFO
} SoundFeed;

// All that one FIFO played at one rate from one kind of source. Past SOUND_MAX_STREAMS, none is added.
typedef struct SoundStream {
    uint8_t fifo; // 0 is A, 1 is B
    uint8_t timer;
    SoundFeed feed;
    uint32_t period; // cycles a sample; the rate is GBA_CYCLES_PER_SECOND / period
    uint32_t buffer; // the span of memory that DMA last cycled through; size 0 if there is none
    uint32_t buffer_size;
    uint32_t first_frame;
    uint32_t last_frame;
    uint64_t samples;    // fed to the FIFO
    int32_t least_level; // samples left when a refill came, or MARGIN_UNMEASURED
    int32_t least_lead;  // cycles from a sample's last store to DMA's fetch of it, or MARGIN_UNMEASURED
    GbaMoment least_level_at;
    GbaMoment least_lead_at;
    // Cycles between turning its DMA off and the nearest request, or MARGIN_UNMEASURED. Turning a channel
    // off just as it starts can freeze a console.
    int32_t least_restart_gap;
    // Restarts during audible sound, and those at which the waveform jumped far more than it did nearby.
    // Where most do, the mixer skips or repeats source samples between buffers.
    uint32_t seams, seam_jumps;
} SoundStream;

// The sum of the FIFOs and the PSG before the output stage clips it, where 1 is full scale.
typedef struct SoundLevels {
    double peak;   // 0 if there was no sound
    double reach;  // the same with the bias's distance from its middle; above 1, the sum was clipped
    double offset; // the mean of the frames with sound, on the side where it is further from zero
    uint32_t peak_frame;
    uint64_t clipped; // samples at GBA_SAMPLE_RATE
} SoundLevels;

// Memory that the user says a FIFO plays from.
typedef struct SoundBuffer {
    uint32_t address, size;
} SoundBuffer;

typedef struct SoundBuffers {
    size_t count;
    SoundBuffer list[SOUND_MAX_BUFFERS];
} SoundBuffers;

// Where DMA was reading and the mixer had last written, noted at each DMA request.
typedef struct SoundCursor {
    uint64_t time;
    uint32_t play;
    uint32_t write; // 0 until the buffer has been written
} SoundCursor;

// A ring: cursor n, for the last SOUND_CURSOR_HISTORY values of n below `count`, is at n modulo its size.
typedef struct SoundCursors {
    uint64_t count;
    SoundCursor ring[SOUND_CURSOR_HISTORY];
} SoundCursors;

// Called for every occurrence, from inside the console's run, once `finding` counts it. A verdict can come
// some time after `moment`: an H-blank's when its work ends, a buffer's up to a few frames later.
typedef void FindingHook(void *context, const Finding *finding, GbaMoment moment);

typedef struct Findings {
    Finding *list; // in the order of their moments
    size_t count;
    StackMargin stacks[STACK_KIND_COUNT];
    HblankMargins hblank;
    PictureMargins picture;
    SoundStream streams[SOUND_MAX_STREAMS];
    size_t stream_count;
    SoundLevels levels;
    SoundCursors cursors[SOUND_FIFOS];
} Findings;

const char *finding_severity_name(FindingSeverity severity);

// Whether they have the same kind, severity and culprit, and so would be folded into one.
bool findings_alike(const Finding *a, const Finding *b);
// Occurrences of one kind and severity.
uint64_t findings_total(const Findings *findings, FindingKind kind, FindingSeverity severity);
// Findings with one culprit at about the same time have one cause, and reports list them under the first
// error among them, or else the first warning. This gives that one's index, which may be `index` itself.
size_t findings_leader(const Findings *findings, size_t index);
// A zeroed Findings is empty; this makes it so again.
void findings_free(Findings *findings);
