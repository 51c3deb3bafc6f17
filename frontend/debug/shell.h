// The debugger's command language, behind both the prompt and GDB's `monitor`.
#pragma once

#include "base/output.h"
#include "frontend/debug/moment.h"
#include "frontend/load/source.h"

#include "emu/debug/debugger.h"
#include "emu/probe/disassembly.h"
#include "emu/probe/video/history.h"

enum { SHELL_MAX_LINE = 4096, SHELL_MAX_TRACE_STEPS = 5000000 };

typedef struct ShellConfig {
    Debugger *debugger;
    FindingSource *findings; // may be null
    // Null for a remote user, for whom no host file is read or written. Otherwise its files are never
    // replaced.
    const GameOptions *files;
    TextList source_folders;
    const char *program;   // as in Sources
    uint32_t pause_frames; // motions pause at each multiple of this many frames; 0 for never
} ShellConfig;

// A motion that a command has asked for. The shell's caller makes it, so that it can listen meanwhile.
typedef struct Errand {
    Motion motion;
    uint32_t repeats;       // still to make; 0 if there is no errand
    unsigned breakpoint;    // one that exists only for this errand, or 0
    const Finding *finding; // that it goes to, or null
    uint64_t departed;
} Errand;

typedef struct Shell {
    ShellConfig config;
    Debugger *debugger;
    Gba *gba;
    Symbols *symbols;
    Disassembler *disassembler;
    Sources sources;
    FILE *out; // the caller's to set
    TextBuilder line;
    bool into_irqs, into_bios;
    bool quits;
    Errand errand;
    OutputFile trace;
    uint64_t traced_steps;
    DrawnFrame *drawn; // kept from the last video command, for the console whose hash is `drawn_state`
    uint64_t drawn_state;
    bool drawn_with_writers;
    // Asked during long commands; may be null.
    bool (*is_interrupted)(void);
} Shell;

void shell_init(Shell *shell, const ShellConfig *config, FILE *out);
// Completes the trace file, if there is one.
bool shell_finish(Shell *shell, Error *error);

// One line; a blank one or a comment does nothing. It may leave an errand, which replaces any other.
bool shell_execute(Shell *shell, const char *line, Error *error);

// Fills in the shell's settings, and begins the motion.
void shell_begin_motion(Shell *shell, Motion motion);
void shell_begin_errand(Shell *shell);
void shell_drop_errand(Shell *shell);
// Call when the errand's motion has ended. Begins the next and returns true, or says where it all ended.
bool shell_continue_errand(Shell *shell);

// One line, made harmless.
void shell_say(Shell *shell, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Why a motion ended, unless it simply arrived. A hit whose id is 0 gets no number.
void shell_say_why(Shell *shell, const Stop *stop);
// The moment, the function, the source line and the next instruction.
void shell_say_where(Shell *shell, uint64_t last_stop);

// Calls `offer` with each word that could stand at the end of `line`, starting with its last word, whose
// length it returns. The words last as long as the symbols.
size_t shell_complete(Shell *shell, const char *line, void (*offer)(void *context, const char *word),
                      void *context);
