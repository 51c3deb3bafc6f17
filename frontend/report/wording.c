#include "frontend/report/wording.h"

#include <math.h>
#include <string.h>

enum { GROUP_DIGITS = 3, MOST_DECIMALS = 3 };

Phrase phrase_format(const char *format, ...) {
    Phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

static Phrase phrase_decimals(double number, int decimals) {
    char plain[sizeof(Phrase) / 2];
    snprintf(plain, sizeof plain, "%.*f", decimals, fabs(number));
    Phrase phrase = {""};
    char *to = phrase.text;
    if (number < 0 && strpbrk(plain, "123456789"))
        *to++ = '-';
    size_t digits = strcspn(plain, ".");
    for (size_t i = 0; plain[i]; i++) {
        if (i && i < digits && (digits - i) % GROUP_DIGITS == 0)
            *to++ = ',';
        *to++ = plain[i];
    }
    return phrase;
}

Phrase phrase_number(double number) {
    return phrase_decimals(number, 0);
}

Phrase phrase_number_apart(double number, double other) {
    int decimals = 0;
    for (double step = 1; decimals < MOST_DECIMALS && number != other && fabs(number - other) < step;) {
        decimals++;
        step /= 10;
    }
    return phrase_decimals(number, decimals);
}

Phrase phrase_share(double cycles) {
    return phrase_format("%.1f%%", 100 * cycles / GBA_FRAME_CYCLES);
}

Phrase phrase_count(double count, const char *noun) {
    return phrase_format("%.30s %.30s%s", phrase_number(count).text, noun, count == 1 ? "" : "s");
}

Phrase phrase_moment(GbaMoment moment) {
    return phrase_format("frame %u, line %u, cycle %u", moment.frame, moment.line, moment.cycle);
}

Phrase phrase_time(uint64_t time) {
    GbaMoment moment = gba_moment(time);
    return phrase_format("%u:%u:%u", moment.frame, moment.line, moment.cycle);
}

void print_irq_sources(FILE *out, uint16_t sources) {
    const char *separator = "";
    for (unsigned i = 0; i < IRQ_SOURCES; i++) {
        if (sources >> i & 1) {
            fprintf(out, "%s%s", separator, irq_source_name(i));
            separator = "+";
        }
    }
    fputs(*separator ? "" : "none", out);
}

double round_mean(double mean) {
    return round(mean * 10) / 10;
}

double decibels(double ratio) {
    return 20 * log10(ratio);
}

double stream_rate(const SoundStream *stream) {
    return stream->period ? (double)GBA_CYCLES_PER_SECOND / stream->period : 0;
}

uint32_t measured_frames(const Profile *profile) {
    return profile->frames - profile->skip;
}

bool function_is_called(const FunctionProfile *function, const char *name) {
    uint64_t address;
    return symbol_name_matches(function->raw_name, function->name, name) ||
           (text_to_number(name, UINT32_MAX, &address) && (address & ~1) == function->address);
}

// The inlined calls at an address share it with their function. Each has reached the line that calls the
// next.
SourceLine source_of_call(const ReportRun *run, const FindingCall *call) {
    Symbols *symbols = run->plan.symbols;
    SourceLine source = symbols_line_at(symbols, NULL, call->address);
    const Symbol *holder = symbols_at(symbols, NULL, call->address);
    const Inlines *inlines = holder ? symbols_inlines(symbols, holder) : NULL;
    uint16_t inlined = inlines ? inlines_owner(inlines, call->address - holder->address) : 0;
    for (; inlined && strncmp(inlines->calls[inlined].function->name, call->name, sizeof call->name - 1) != 0;
         inlined = inlines->calls[inlined].parent)
        source = inlines->calls[inlined].site;
    return source;
}

char *describe_place(const char *function, uint32_t address, SourceLine source) {
    return source.file ? text_format("%s (%s:%u)", function, source.file, source.line)
                       : text_format("%s (0x%08X)", function, address);
}

char *describe_crash(const Crash *crash) {
    return text_format("crashed at 0x%08X in %s, %s: %s", crash->cause.address,
                       crash->stack_depth ? crash->stack[0].function : "an unknown function",
                       phrase_moment(gba_moment(crash->cause.time)).text, crash->cause.reason);
}

char *describe_finding(const Finding *finding) {
    TextBuilder text;
    FILE *out = text_begin(&text);
    fprintf(out, "%s at %s", finding_kind_name(finding->kind), phrase_moment(finding->moment).text);
    if (finding->count > 1)
        fprintf(out, "; %s times up to frame %u", phrase_number((double)finding->count).text,
                finding->last_frame);
    fprintf(out, "; culprit %s", finding->culprit);
    return text_end(&text);
}

char *describe_damage(const Finding *finding) {
    const Damage *damage = &finding->damage;
    if (damage->pixels)
        return text_format("Damage: %s wrong on %s from line %u, a score of %s, in frame %u",
                           phrase_count(damage->pixels, "pixel").text,
                           phrase_count(damage->lines, "line").text, damage->first_line,
                           phrase_number(damage->score).text, finding->worst.frame);
    if (damage->samples)
        return text_format("Damage: %s wrong by up to %.1f dBFS, in frame %u",
                           phrase_count(damage->samples, "sample").text, damage_peak_db(damage),
                           finding->worst.frame);
    return finding->worst.frame == finding->moment.frame
               ? NULL
               : text_format("That is the worst one, in frame %u", finding->worst.frame);
}

char *finding_debug_command(const ReportRun *run, size_t index) {
    return run_debug_command(&run->plan, phrase_format("finding:%zu", index + 1).text);
}
