// Where a run's cycles went. This is plain data, part of the run's result; docs/profiling.md defines it.
// `per_frame` arrays cover every frame. All other figures leave out the skipped frames.
#pragma once

#include "emu/probe/functions.h"
#include "emu/probe/stacks.h"
#include "emu/probe/statistics.h"

// Each per-frame figure's constant and its name in reports and budgets. busy + dma + idle is the frame's
// length; mixer and irq are parts of it, and load is busy + dma.
#define FRAME_FIGURES(X)     \
    X(FIGURE_MIXER, "mixer") \
    X(FIGURE_BUSY, "busy")   \
    X(FIGURE_IRQ, "irq")     \
    X(FIGURE_DMA, "dma")     \
    X(FIGURE_IDLE, "idle")   \
    X(FIGURE_LOAD, "load")

#define FRAME_FIGURE_CONSTANT(constant, name) constant,
typedef enum FrameFigure { FRAME_FIGURES(FRAME_FIGURE_CONSTANT) FIGURE_COUNT } FrameFigure;
#undef FRAME_FIGURE_CONSTANT

typedef struct FunctionProfile {
    const char *name;
    const char *raw_name; // its symbol's, or the same as `name`
    uint32_t address;
    uint32_t size;          // 0 if unknown
    const Functions *known; // these two are for function_source()
    FunctionId id;
    uint64_t calls;
    uint64_t self;  // executed + waited + stalled + dma
    uint64_t total; // with its callees, without the interrupts that cut in
    uint64_t executed, waited, stalled;
    uint64_t dma;  // immediate transfers that it started
    uint64_t spun; // the part of `self` in which it only polled, which counts as idle
    uint64_t
        own; // `self` less `spun`, with each helper's cycles counted as its caller's; what to name it for
    uint32_t max; // its greatest `total` in one frame
    uint32_t worst_frame;
    uint32_t frames; // those in which it ran
    bool inlined; // it stands for all of a function's inlined copies, and `address` is in the first that ran
    bool helper;  // see Function
    bool mixer;   // it is one of the mixer's functions
    bool approximate; // a BIOS call whose timing is only near the console's
} FunctionProfile;

// Functions are given as indices into Profile.functions.
typedef struct CallEdge {
    uint32_t caller, callee;
    uint32_t call_site; // the first that was seen
    // For call_edge_source(): the function whose code has the call site, or null, and how far into it that
    // is.
    const Symbol *holder;
    uint32_t offset;
    const InlinedFunction *inlined; // the callee, if it is inlined
    uint64_t calls;
    uint64_t total;
} CallEdge;

typedef struct CallTreeNode {
    uint32_t function;
    uint32_t depth; // 0 for the program's entry and for the root of all interrupts
    uint64_t calls;
    uint64_t self, total;
} CallTreeNode;

// Depth first, with the dearest callee first. free() its nodes if it came from a function below.
typedef struct CallTree {
    CallTreeNode *nodes;
    size_t count;
} CallTree;

typedef struct InstructionCost {
    uint32_t function;  // the innermost inlined one
    uint32_t enclosing; // where its list starts in Profile.enclosing
    uint32_t address;
    uint32_t opcode; // for disassemble()
    bool thumb;
    SourceLine source;
    uint64_t count;
    uint64_t cycles; // as in FunctionProfile.self
    uint64_t waited, stalled;
} InstructionCost;

typedef struct LineCost {
    SourceLine source;
    uint32_t function;
    uint64_t cycles;
} LineCost;

typedef enum MixerFoundBy { MIXER_NONE, MIXER_BY_OPTION, MIXER_BY_SYMBOL, MIXER_BY_DATAFLOW } MixerFoundBy;

enum { HINT_MESSAGE_SIZE = 384, HINTS_MAX = 4 };

typedef struct Hint {
    uint32_t cycles; // the wait states at stake, a frame
    bool planned;    // it is about a function that the IwramPlan moves
    char message[HINT_MESSAGE_SIZE];
} Hint;

typedef struct IwramMove {
    uint32_t function;
    uint32_t bytes; // with the veneers that its calls will need
    int64_t saving; // cycles in the frames that count, once the moves before it are made
} IwramMove;

// The functions that fit in the free IWRAM and save most there.
typedef struct IwramPlan {
    bool known;          // it needs symbols
    uint32_t used, free; // by code and variables; from there to the stacks, less a margin
    uint32_t bytes;
    int64_t saving;
    IwramMove *moves;
    size_t count;
} IwramPlan;

typedef struct StackUse {
    uint32_t top, lowest; // equal if it was never used
    const char *function; // the one that went lowest, or null
} StackUse;

// The cost in each frame of all functions that match one of the names in ProfileOptions.tracked.
typedef struct TrackedFunction {
    char *name;
    uint32_t *per_frame; // their `total`, nested calls counted once
    bool known;          // a symbol has this name, or it is an address
    bool ran;            // after the skipped frames
} TrackedFunction;

typedef struct Profile {
    uint32_t frames; // the last is short if the ROM crashed or ended the run
    uint32_t skip;   // at most `frames`
    uint32_t *per_frame[FIGURE_COUNT];
    Statistics statistics[FIGURE_COUNT];

    // The functions' `self`, `background_dma` and `halted` add up to `elapsed`.
    uint64_t elapsed, background_dma, halted;
    uint64_t approximate; // cycles in functions marked so

    MixerFoundBy mixer_found_by; // MIXER_NONE unless one of its functions ran
    FunctionProfile *functions;  // by descending `self`
    size_t function_count;
    CallEdge *edges; // by caller, then callee
    size_t edge_count;
    TrackedFunction *tracked; // in the options' order
    size_t tracked_count;
    CallTree tree;             // of the whole run
    CallTree worst_frame_tree; // of statistics[FIGURE_BUSY].worst_frame

    // Only with ProfileOptions.detail, and for its frames.
    InstructionCost *instructions; // by function, then address
    size_t instruction_count;
    // For each instruction, `function` and those that it is inlined into, ending with UINT32_MAX.
    uint32_t *enclosing;
    LineCost *lines; // by descending cycles
    size_t line_count;

    Hint hints[HINTS_MAX]; // by descending cycles
    size_t hint_count;
    IwramPlan iwram;
    StackUse stacks[STACK_KIND_COUNT];

    struct CallHistory *history;
} Profile;

// Frames `first` to `first + count - 1`.
typedef struct FrameRange {
    uint32_t first, count;
} FrameRange;

// Narrows a range to some of its frames. All zero keeps them all.
typedef struct FrameFilter {
    bool (*keeps)(const void *context, uint32_t frame);
    const void *context; // must outlive the session
} FrameFilter;

// A function is chosen by a name as symbol_name_matches() takes it, or by an address such as "0x03000c24".
typedef struct ProfileOptions {
    const char *const *mixers;
    size_t mixer_count;
    const char *const *tracked; // functions whose cost in each frame is wanted
    size_t tracked_count;
    uint32_t skip;
    FrameRange detail; // frames to trace for the cost of each instruction; tracing is several times slower
    FrameFilter detail_filter;
    // Frames whose call trees are wanted even in a very long run. Unlike the filter above, all zero picks
    // none.
    FrameFilter kept_trees;
} ProfileOptions;

const char *frame_figure_name(FrameFigure figure);
// "none", "option", "symbol" or "dataflow".
const char *mixer_found_by_name(MixerFoundBy found_by);
// Whether `name` is an address or the name of some code, and so may choose a function.
bool profile_knows_function(Symbols *symbols, const char *name);

// The line at which the caller makes the call. Reading lines takes time, so it is found only when asked for.
SourceLine call_edge_source(Symbols *symbols, const CallEdge *edge);
// Where it is defined. That can take reading a line table, so it is left until a report asks.
SourceLine function_source(const FunctionProfile *profiled);

// One frame's own call tree. It is empty for a skipped frame, and in a run so long that the history filled
// up, for later frames other than the worst for the mixer, `busy` and each tracked function, and the kept
// ones.
CallTree profile_frame_tree(const Profile *profile, uint32_t frame);
void profile_free(Profile *profile);
