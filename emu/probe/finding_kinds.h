// The kinds of finding. One row gives a kind its constant, its name in reports and budgets, its title on a
// page, its family, what the player would notice, and the usual cure. docs/findings.md defines each.
#pragma once

typedef enum FindingFamily { FAMILY_PICTURE, FAMILY_SOUND, FAMILY_PROGRAM } FindingFamily;

#define FINDING_KINDS(X)                                                                                    \
    X(FINDING_HBLANK_OVERRUN, "hblank_overrun", "H-blank overrun", FAMILY_PICTURE,                          \
      "A raster effect reaches its line late",                                                              \
      "Write the registers first and compute the next line's values afterwards, or build a table and send " \
      "it by H-blank DMA. Put the handler in IWRAM as ARM code.")                                           \
    X(FINDING_HBLANK_MISSED, "hblank_missed", "Missed H-blank", FAMILY_PICTURE,                             \
      "A raster effect skips lines",                                                                        \
      "Keep interrupts masked for less than a line during the picture, and restart H-blank DMA from the "   \
      "V-blank interrupt.")                                                                                 \
    X(FINDING_FIFO_UNDERRUN, "fifo_underrun", "FIFO underrun", FAMILY_SOUND,                                \
      "The sound stalls because its FIFO is empty",                                                         \
      "Use DMA3 for long copies, and stop the timer whenever you stop sound DMA.")                          \
    X(FINDING_FIFO_OVERFLOW, "fifo_overflow", "FIFO overflow", FAMILY_SOUND,                                \
      "The sound skips because its FIFO is overfull",                                                       \
      "Write one word to the FIFO for every four samples that it plays.")                                   \
    X(FINDING_AUDIO_STALE, "audio_stale", "Stale sound", FAMILY_SOUND,                                      \
      "The sound stutters as old samples play again",                                                       \
      "Mix on every frame, from the V-blank interrupt or first thing after it, into a buffer that is not "  \
      "playing.")                                                                                           \
    X(FINDING_AUDIO_OVERREAD, "audio_overread", "Sound buffer over-read", FAMILY_SOUND,                     \
      "Memory past the buffer plays as noise",                                                              \
      "Restart sound DMA before any other work, keep its interrupt unmasked, and mix as many samples as "   \
      "are played between restarts.")                                                                       \
    X(FINDING_AUDIO_DRIFT, "audio_drift", "Sample rate drift", FAMILY_SOUND,                                \
      "The sound ticks at some restarts",                                                                   \
      "Choose a timer period that gives a multiple of 16 samples between restarts, such as 924 for "        \
      "18,157 Hz.")                                                                                         \
    X(FINDING_LAG_FRAME, "lag_frame", "Lag frame", FAMILY_PROGRAM, "The game slows down",                   \
      "Make the culprit cheaper, move it to IWRAM, or spread its work over several frames.")                \
    X(FINDING_TEAR, "tear", "Tear", FAMILY_PICTURE, "The screen shows parts of two pictures",               \
      "Prepare the picture in RAM or in a hidden page, and update the video hardware first thing in "       \
      "V-blank.")                                                                                           \
    X(FINDING_SPRITE_OVERFLOW, "sprite_overflow", "Sprite overflow", FAMILY_PICTURE,                        \
      "Sprites vanish from crowded lines",                                                                  \
      "Put fewer or narrower sprites on those lines, and disable the sprites that are not in use. An "      \
      "affine sprite costs over twice as much as a regular one.")                                           \
    X(FINDING_AUDIO_DROPOUT, "audio_dropout", "Sound dropout", FAMILY_SOUND,                                \
      "The sound has a gap, or never starts",                                                               \
      "Mix from an interrupt, so that a long frame cannot hold the sound up.")                              \
    X(FINDING_AUDIO_CLIP, "audio_clip", "Clipping", FAMILY_SOUND, "Loud passages distort",                  \
      "Lower the volume so that the sum of all voices fits, and clamp the mix so that it cannot wrap.")     \
    X(FINDING_AUDIO_CLICK, "audio_click", "Click", FAMILY_SOUND, "The sound clicks",                        \
      "Bring the level to zero before you stop, restart or reroute a channel.")                             \
    X(FINDING_HANG, "hang", "Hang", FAMILY_PROGRAM, "The game freezes",                                     \
      "Make sure that what the program waits for can happen, and that each handler acknowledges its "       \
      "interrupt.")                                                                                         \
    X(FINDING_PANIC, "panic", "Panic", FAMILY_PROGRAM, "The game stops on a failed assertion",              \
      "Correct what the assertion complains of; the call stack shows where it failed.")                     \
    X(FINDING_STACK_OVERFLOW, "stack_overflow", "Stack overflow", FAMILY_PROGRAM,                           \
      "A stack overwrites other memory",                                                                    \
      "Move large local arrays and globals to EWRAM, or give the stack more room.")                         \
    X(FINDING_DMA_RACE, "dma_race", "DMA race", FAMILY_PROGRAM, "A transfer goes wrong now and then",       \
      "Mask interrupts while you set a channel up, or give the interrupt handler a channel of its own.")    \
    X(FINDING_BAD_ACCESS, "bad_access", "Bad access", FAMILY_PROGRAM,                                       \
      "An access does not do what the source code says",                                                    \
      "Check the pointer and its alignment, and write video memory 16 or 32 bits at a time.")               \
    X(FINDING_UNINITIALISED_READ, "uninitialised_read", "Uninitialised read", FAMILY_PROGRAM,               \
      "The game depends on what was left in RAM",                                                           \
      "Give the variable a value before it is read, since a console does not start with clear RAM.")        \
    X(FINDING_EMULATOR_CALL, "emulator_call", "Emulator call", FAMILY_PROGRAM,                              \
      "The game may crash on a console",                                                                    \
      "Leave the debug print out of release builds, or print through mGBA's registers, which a console "    \
      "ignores.")                                                                                           \
    /* end */

#define FINDING_KIND_CONSTANT(constant, ...) constant,
typedef enum FindingKind { FINDING_KINDS(FINDING_KIND_CONSTANT) FINDING_KIND_COUNT } FindingKind;
#undef FINDING_KIND_CONSTANT

const char *finding_kind_name(FindingKind kind);
// FINDING_KIND_COUNT if no kind has this name.
FindingKind finding_kind_named(const char *name);
const char *finding_kind_title(FindingKind kind);
FindingFamily finding_kind_family(FindingKind kind);
const char *finding_kind_symptom(FindingKind kind);
const char *finding_kind_fix(FindingKind kind);
