// How figures and places are put into words, so that every format and message says them alike.
// Each `char *` is the caller's to free, and is not yet harmless.
#pragma once

#include "frontend/report/report.h"

// Short text returned by value: printf("%s", phrase_number(n).text).
typedef struct Phrase {
    char text[64];
} Phrase;

// Cuts what does not fit.
Phrase phrase_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
// "21,155"; rounded to a whole number.
Phrase phrase_number(double number);
// The same with as many decimals as it takes, up to three, to tell `number` from `other`.
Phrase phrase_number_apart(double number, double other);
// "7.5%" of a frame.
Phrase phrase_share(double cycles);
// "1 error", "3 errors".
Phrase phrase_count(double count, const char *noun);
// "frame 51, line 80, cycle 1007".
Phrase phrase_moment(GbaMoment moment);

// "51:80:1007", as --at takes it.
Phrase phrase_time(uint64_t time);
// "hblank+timer0", or "none".
void print_irq_sources(FILE *out, uint16_t sources);

// To a tenth of a cycle, as means are reported.
double round_mean(double mean);
// A ratio of amplitudes, above 0.
double decibels(double ratio);
// In hertz.
double stream_rate(const SoundStream *stream);
// The frames that figures cover.
uint32_t measured_frames(const Profile *profile);

// Whether a name or address that the user gave chooses this function.
bool function_is_called(const FunctionProfile *function, const char *name);
SourceLine source_of_call(const ReportRun *run, const FindingCall *call);
// "mix (sound.c:12)" or, without a source line, "mix (0x03000120)".
char *describe_place(const char *function, uint32_t address, SourceLine source);
// One line with the address, function and moment.
char *describe_crash(const Crash *crash);
// "audio_stale at frame 51, line 80, cycle 1007; 12 times up to frame 90; culprit mix".
char *describe_finding(const Finding *finding);
// What its worst occurrence did and when, or null if that adds nothing.
char *describe_damage(const Finding *finding);
// `index` counts from 0, and the debugger from 1.
char *finding_debug_command(const ReportRun *run, size_t index);
