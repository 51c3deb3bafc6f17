// The options that every command which runs a ROM can list among its groups, with the structs they fill.
#pragma once

#include "frontend/cli/options.h"

extern const Option game_options[];      // GameOptions, in frontend/load/game.h
extern const Option snapshot_options[];  // the same
extern const Option condition_options[]; // the same
extern const Option capture_options[];   // CaptureOptions, in frontend/run/capture.h
extern const Option probe_options[];     // ProbeOptions, in frontend/run/probe_options.h
extern const Option report_options[];    // ReportOptions, in frontend/report/formats.h

#define MIXER_OPTION_HELP "Name a mixer function or its address instead of having it found; may be repeated"
#define CONDITION_OPTIONS_TITLE \
    "Conditions (a function's name, 'log TEXT', or an expression such as 'scene == 3')"
#define REPORT_OPTIONS_TITLE "Reports (FILE may be - for standard output, which then carries nothing else)"
