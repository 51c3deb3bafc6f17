#include "emu/probe/verdict/reporter.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void reporter_init(Reporter *reporter, const DiagnosisConfig *config) {
    *reporter = (Reporter){.config = *config,
                           .gba = config->stack->gba,
                           .stack = config->stack,
                           .findings = config->findings,
                           .roles = memory_allocate(1, sizeof(Roles)),
                           .start = config->skip ? gba_frame_end(config->skip - 1) : 0,
                           .bus = {.master = GBA_MASTER_CPU, .halted = gba_halted(config->stack->gba)}};
    reporter->roles->functions = config->stack->functions;
}

void reporter_finish(Reporter *reporter) {
    free(reporter->roles);
}

// The finding that an occurrence folds into, or null if it needs one of its own.
static Finding *find_cause(Findings *findings, const Occurrence *occurrence, const char *culprit) {
    unsigned causes = 0;
    for (size_t i = 0; i < findings->count; i++) {
        Finding *finding = &findings->list[i];
        if (finding->kind != occurrence->kind || finding->severity != occurrence->severity)
            continue;
        if (++causes == FINDING_MAX_CAUSES || strncmp(finding->culprit, culprit, FINDING_NAME_SIZE - 1) == 0)
            return finding;
    }
    return NULL;
}

static Finding *insert_finding(Findings *findings, uint64_t time) {
    Finding *finding = ARRAY_APPEND(findings->list, findings->count);
    for (; finding > findings->list && gba_moment_time(finding[-1].moment) > time; finding--)
        *finding = finding[-1];
    *finding = (Finding){.moment = gba_moment(time)};
    return finding;
}

static void add_call(Finding *finding, const char *name, uint32_t function, uint32_t address) {
    if (finding->stack_depth == FINDING_STACK_DEPTH)
        return;
    FindingCall *call = &finding->stack[finding->stack_depth++];
    *call = (FindingCall){.function = function, .address = address};
    snprintf(call->name, sizeof call->name, "%s", name);
}

// Adds the calls that are inlined at `address` in a function, from `innermost` outwards if that is not null.
static void add_inlined_calls(const Functions *functions, Finding *finding, FunctionId id, uint32_t address,
                              const InlinedFunction *innermost) {
    const Inlines *inlines;
    bool reached = !innermost;
    for (uint16_t call = functions_inlined_call(functions, id, address, &inlines); call;
         call = inlines->calls[call].parent) {
        const InlinedFunction *function = inlines->calls[call].function;
        const char *name = function->name;
        reached |= function == innermost;
        if (reached)
            add_call(finding, name, functions->list[id].address, address);
    }
}

// A path from the call stack has no inlined calls, and one from the profile's tree has them. A function that
// is blamed as a whole is given by its first address, and what is inlined there has nothing to do with it.
static void describe_stack(const Reporter *reporter, Finding *finding, const Occurrence *occurrence) {
    const Functions *functions = reporter->stack->functions;
    const CallPath *path = &occurrence->blame->path;
    finding->stack_depth = 0;
    for (uint32_t i = 0; i < path->depth; i++) {
        const InlinedFunction *innermost = functions->list[path->functions[i]].inlined;
        uint32_t address = path->addresses[i];
        while (i + 1 < path->depth && functions->list[path->functions[i]].inlined)
            i++;
        const Function *function = &functions->list[path->functions[i]];
        if (function->trampoline && path->depth > 1)
            continue;
        if (innermost || address != function->address)
            add_inlined_calls(functions, finding, path->functions[i], address, innermost);
        add_call(finding, function->name, function->address, address);
    }
}

static uint64_t first_time(const Reporter *reporter, const Occurrence *occurrence) {
    return occurrence->time < reporter->start ? reporter->start : occurrence->time;
}

static uint64_t last_time(const Occurrence *occurrence) {
    return occurrence->last_time ? occurrence->last_time : occurrence->time;
}

// Picture damage counts by its score, and sound damage by its length and loudness.
static uint64_t weight_of(const Occurrence *occurrence) {
    const Damage *damage = &occurrence->damage;
    return occurrence->weight + damage->score + (uint64_t)damage->samples * (damage->peak + 1);
}

static void describe_worst(const Reporter *reporter, Finding *finding, const Occurrence *occurrence) {
    finding->worst = gba_moment(first_time(reporter, occurrence));
    finding->weight = weight_of(occurrence);
    finding->damage = occurrence->damage;
    snprintf(finding->fix, sizeof finding->fix, "%s",
             occurrence->fix ? occurrence->fix : finding_kind_fix(occurrence->kind));
    describe_stack(reporter, finding, occurrence);
    free(finding->pictures);
    finding->pictures = occurrence->pictures ? memory_resize(NULL, 1, sizeof(PicturePair)) : NULL;
    if (finding->pictures)
        *finding->pictures = *occurrence->pictures;
}

static void count(const Reporter *reporter, Finding *finding, const Occurrence *occurrence) {
    finding->count += occurrence->count;
    uint32_t last_frame = gba_moment(last_time(occurrence)).frame;
    if (last_frame > finding->last_frame)
        finding->last_frame = last_frame;
    if ((occurrence->damage.pixels || occurrence->damage.samples) &&
        (!finding->damaged_frames || last_frame != finding->last_damaged_frame)) {
        finding->damaged_frames++;
        finding->last_damaged_frame = last_frame;
    }
    if (reporter->config.on_finding)
        reporter->config.on_finding(reporter->config.finding_context, finding,
                                    gba_moment(first_time(reporter, occurrence)));
}

static bool is_in_sleep(const Reporter *reporter, const Occurrence *occurrence) {
    enum { WAKING_CYCLES = 4 * GBA_FRAME_CYCLES };
    return reporter->slept_from && occurrence->time >= reporter->slept_from &&
           occurrence->time - MIN(occurrence->time, (uint64_t)WAKING_CYCLES) <= reporter->slept_until &&
           finding_kind_family(occurrence->kind) != FAMILY_PROGRAM;
}

bool reporter_is_worst(Reporter *reporter, const Occurrence *occurrence) {
    LastCause *last = &reporter->last_causes[occurrence->kind][occurrence->severity];
    const char *culprit = blame_name(reporter, occurrence->blame);
    if (!last->finding || last->culprit != culprit)
        *last = (LastCause){find_cause(reporter->findings, occurrence, culprit), culprit};
    return !last->finding || weight_of(occurrence) > last->finding->weight;
}

bool reporter_add_repeat(Reporter *reporter, const Occurrence *occurrence) {
    if (last_time(occurrence) < reporter->start || is_in_sleep(reporter, occurrence))
        return true;
    if (reporter_is_worst(reporter, occurrence))
        return false;
    count(reporter, reporter->last_causes[occurrence->kind][occurrence->severity].finding, occurrence);
    return true;
}

static Finding *add_finding(Reporter *reporter, const Occurrence *occurrence) {
    Finding *finding = insert_finding(reporter->findings, first_time(reporter, occurrence));
    memset(reporter->last_causes, 0, sizeof reporter->last_causes); // the findings have moved
    finding->kind = occurrence->kind;
    finding->severity = occurrence->severity;
    snprintf(finding->culprit, sizeof finding->culprit, "%s", blame_name(reporter, occurrence->blame));
    return finding;
}

void reporter_add(Reporter *reporter, Occurrence occurrence, const char *format, ...) {
    if (reporter_add_repeat(reporter, &occurrence))
        return;
    Finding *finding = reporter->last_causes[occurrence.kind][occurrence.severity].finding;
    if (!finding)
        finding = add_finding(reporter, &occurrence);
    describe_worst(reporter, finding, &occurrence);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding->message, sizeof finding->message, format, arguments);
    va_end(arguments);
    count(reporter, finding, &occurrence);
}
