#include "emu/probe/record/interrupts.h"

#include "base/memory.h"
#include "emu/probe/io_map.h"
#include "emu/probe/registers.h"
#include "emu/probe/statistics.h"
#include "emu/times.h"

#include <stdlib.h>
#include <string.h>

enum {
    // Figures are counted exactly up to this many bits; percentiles of longer ones have half as many.
    EXACT_BITS = 16,
};

typedef struct IrqCount {
    uint32_t cycles;
    uint64_t count;
} IrqCount;

struct Interrupts {
    CallStack *stack;
    IrqMargins *margins;
    uint64_t counted_from;
    uint64_t requested[IRQ_SOURCES];                  // when the IF bit was last set
    uint32_t latency[CALL_STACK_LEVELS][IRQ_SOURCES]; // of what each level has acknowledged
    uint16_t timed[CALL_STACK_LEVELS];                // the sources that have one
    uint16_t enabled;                                 // IE
    uint16_t ever_served;
    uint16_t settled; // those of them that a stretch of up to `settled_cycles` cannot be the longest for
    uint32_t settled_cycles;
    // CPSR and IME mask all sources at once; IE masks each by itself.
    MaskedStretch all, own[IRQ_SOURCES];
    uint16_t enabled_throughout; // the sources that `all` counts for
};

#define SOURCE_NAME(name) name,
static const char *const SOURCE_NAMES[IRQ_SOURCES] = {IRQ_SOURCE_NAMES(SOURCE_NAME)};

const char *irq_source_name(unsigned source) {
    return SOURCE_NAMES[source];
}

unsigned irq_source_named(const char *name) {
    unsigned source = 0;
    while (source < IRQ_SOURCES && strcmp(name, SOURCE_NAMES[source]) != 0)
        source++;
    return source;
}

// Takes the lowest source out of a set.
static unsigned take_source(unsigned *sources) {
    unsigned source = __builtin_ctz(*sources);
    *sources &= *sources - 1;
    return source;
}

static uint32_t saturated(uint64_t cycles) {
    return cycles < UINT32_MAX ? cycles : UINT32_MAX;
}

static uint64_t cycles_at(const void *counts, size_t index) {
    return ((const IrqCount *)counts)[index].cycles;
}

__attribute__((noinline)) static size_t find_count(IrqCycles *figure, uint32_t cycles) {
    if (cycles >> EXACT_BITS)
        cycles |= UINT32_MAX >> (__builtin_clz(cycles) + EXACT_BITS / 2);
    size_t first = cycles ? count_until(figure->counts, figure->count_size, cycles_at, cycles - 1) : 0;
    if (first == figure->count_size || figure->counts[first].cycles != cycles) {
        (void)ARRAY_APPEND(figure->counts, figure->count_size);
        memmove(&figure->counts[first + 1], &figure->counts[first],
                (figure->count_size - 1 - first) * sizeof(IrqCount));
        figure->counts[first] = (IrqCount){.cycles = cycles};
    }
    return first;
}

static void count_figure(IrqCycles *figure, uint32_t cycles) {
    uint16_t *guess = &figure->guesses[cycles % IRQ_GUESSES];
    size_t index = *guess;
    if (index >= figure->count_size || figure->counts[index].cycles != cycles)
        *guess = index = find_count(figure, cycles);
    figure->counts[index].count++;
}

// True if this is its greatest so far.
static inline bool add_figure(IrqCycles *figure, uint32_t cycles, uint64_t time) {
    bool first = !figure->count_size, greatest = first || cycles > figure->max;
    if (first || cycles < figure->min)
        figure->min = cycles;
    if (greatest) {
        figure->max = cycles;
        figure->max_at = gba_moment(time);
    }
    figure->sum += cycles;
    count_figure(figure, cycles);
    return greatest;
}

uint32_t irq_cycles_percentile(const IrqCycles *cycles, double percent) {
    uint64_t total = 0, seen = 0;
    for (size_t i = 0; i < cycles->count_size; i++)
        total += cycles->counts[i].count;
    uint64_t rank = statistics_rank(total, percent);
    for (size_t i = 0; i + 1 < cycles->count_size; i++)
        if ((seen += cycles->counts[i].count) >= rank)
            return cycles->counts[i].cycles;
    return cycles->max;
}

void irq_margins_free(IrqMargins *margins) {
    free(margins->latency.counts);
    free(margins->handler.counts);
    *margins = (IrqMargins){0};
}

static const char *name_of(const Interrupts *interrupts, FunctionId function) {
    return interrupts->stack->functions->list[function].name;
}

// Says who has held a stretch from its start up to `time`.
static inline void find_holder(const Interrupts *interrupts, MaskedStretch *stretch, uint64_t time) {
    const CallStack *stack = interrupts->stack;
    if (!stretch->by_interrupt)
        stretch->holder = call_stack_holder_since(stack, stretch->start);
    else if (stack->level && stack->levels[stack->level].began >= stretch->start)
        stretch->holder = call_stack_level_worker(stack, stack->level, time);
}

__attribute__((noinline)) static void compare_stretch(Interrupts *interrupts, const MaskedStretch *stretch,
                                                      unsigned sources) {
    uint32_t cycles = saturated(stretch->end - stretch->start);
    while (sources) {
        IrqMargins *margins = &interrupts->margins[take_source(&sources)];
        if (cycles <= margins->longest_masked)
            continue;
        margins->longest_masked = cycles;
        margins->longest_masked_at = gba_moment(stretch->start);
        margins->longest_masked_function = name_of(interrupts, stretch->holder);
    }
    interrupts->settled = interrupts->ever_served;
    interrupts->settled_cycles = UINT32_MAX;
    for (sources = interrupts->settled; sources;) {
        cycles = interrupts->margins[take_source(&sources)].longest_masked;
        interrupts->settled_cycles =
            cycles < interrupts->settled_cycles ? cycles : interrupts->settled_cycles;
    }
}

static inline void count_stretch(Interrupts *interrupts, const MaskedStretch *stretch, unsigned sources) {
    sources &= interrupts->ever_served;
    if ((stretch->end - stretch->start > interrupts->settled_cycles || sources & ~interrupts->settled) &&
        stretch->start >= interrupts->counted_from)
        compare_stretch(interrupts, stretch, sources);
}

static inline void end_stretch(Interrupts *interrupts, MaskedStretch *stretch, uint64_t time) {
    find_holder(interrupts, stretch, time);
    stretch->end = time;
}

static void on_mask(void *context, uint64_t time, bool masked) {
    Interrupts *interrupts = context;
    if (masked == (interrupts->all.end == GBA_NEVER))
        return;
    if (masked) {
        interrupts->all = (MaskedStretch){.start = time, .end = GBA_NEVER};
        interrupts->enabled_throughout = interrupts->enabled;
    } else {
        end_stretch(interrupts, &interrupts->all, time);
        count_stretch(interrupts, &interrupts->all, interrupts->enabled_throughout & interrupts->enabled);
    }
}

// A source that the main program turns off is not wanted for now. One that an interrupt turns off and on
// again is being masked, as dispatchers with priorities do.
static void on_enable(void *context, uint64_t time, uint16_t enabled) {
    Interrupts *interrupts = context;
    const CallStack *stack = interrupts->stack;
    for (unsigned changed = enabled ^ interrupts->enabled; changed;) {
        unsigned source = take_source(&changed);
        MaskedStretch *own = &interrupts->own[source];
        if (!(enabled >> source & 1)) {
            bool joins = stack->level && interrupts->all.end == GBA_NEVER && interrupts->all.by_interrupt;
            *own = joins ? interrupts->all : (MaskedStretch){.start = time, .end = GBA_NEVER};
            continue;
        }
        end_stretch(interrupts, own, time);
        if (!stack->level) // a request from before has only waited since now
            interrupts->requested[source] = time;
        else if (stack->levels[stack->level].began <= own->start)
            count_stretch(interrupts, own, 1u << source);
    }
    interrupts->enabled = enabled;
}

MaskedStretch interrupts_masked(const Interrupts *interrupts, unsigned source) {
    MaskedStretch stretch = interrupts->all, own = interrupts->own[source];
    bool overlap = own.start <= stretch.end && stretch.start <= own.end;
    if (overlap ? own.start < stretch.start && own.start : own.end > stretch.end) {
        own.end = own.end > stretch.end ? own.end : stretch.end;
        stretch = own;
    } else if (overlap && own.end > stretch.end) {
        stretch.end = own.end;
    }
    if (stretch.end == GBA_NEVER)
        find_holder(interrupts, &stretch, gba_time(interrupts->stack->gba));
    return stretch;
}

static void on_raise(void *context, uint64_t time, unsigned source, bool merged) {
    Interrupts *interrupts = context;
    if (!merged)
        interrupts->requested[source] = time;
    if (time >= interrupts->counted_from && interrupts->enabled >> source & 1) {
        interrupts->margins[source].raised++;
        interrupts->margins[source].lost += merged && interrupts->ever_served >> source & 1;
    }
}

// A request that came after the handler began has waited until `time`.
static void note_latencies(Interrupts *interrupts, unsigned sources, uint64_t time) {
    const CallStack *stack = interrupts->stack;
    uint64_t handler_began = stack->levels[stack->level].handler_began;
    sources &= IRQ_ALL_SOURCES & ~interrupts->timed[stack->level];
    interrupts->timed[stack->level] |= sources;
    while (sources) {
        unsigned source = take_source(&sources);
        uint64_t requested = interrupts->requested[source];
        uint64_t reached = handler_began >= requested ? handler_began : time;
        interrupts->latency[stack->level][source] = saturated(reached > requested ? reached - requested : 0);
    }
}

static void on_acknowledge(void *context, uint64_t time, uint16_t sources) {
    (void)sources;
    Interrupts *interrupts = context;
    const CallStack *stack = interrupts->stack;
    if (stack->level)
        note_latencies(interrupts, stack->levels[stack->level].acknowledged, time);
}

static void on_enter(void *context, uint64_t began) {
    Interrupts *interrupts = context;
    interrupts->timed[interrupts->stack->level] = 0;
    on_mask(interrupts, began, true);
    if (interrupts->all.start >= began)
        interrupts->all = (MaskedStretch){.start = began, .end = GBA_NEVER, .by_interrupt = true};
}

static void count_served(Interrupts *interrupts, unsigned source, uint64_t time) {
    const CallStack *stack = interrupts->stack;
    const CallLevel *level = &stack->levels[stack->level];
    IrqMargins *margins = &interrupts->margins[source];
    margins->served++;
    add_figure(&margins->latency, interrupts->latency[stack->level][source], level->began);
    if (add_figure(&margins->handler, saturated(time - level->began) - level->nested, level->began))
        margins->handler_function = name_of(interrupts, call_stack_level_worker(stack, stack->level, time));
}

static void on_leave(void *context, uint64_t time) {
    Interrupts *interrupts = context;
    const CallLevel *level = &interrupts->stack->levels[interrupts->stack->level];
    unsigned sources = call_level_sources(level) & IRQ_ALL_SOURCES;
    note_latencies(interrupts, sources, time);
    interrupts->ever_served |= sources;
    while (sources && level->began >= interrupts->counted_from)
        count_served(interrupts, take_source(&sources), time);
    if (interrupts->all.end == GBA_NEVER)
        find_holder(interrupts, &interrupts->all, time);
}

Interrupts *interrupts_create(CallStack *stack, IrqMargins *margins, uint32_t skip) {
    Interrupts *interrupts = memory_allocate(1, sizeof *interrupts);
    Gba *gba = stack->gba;
    *interrupts = (Interrupts){.stack = stack,
                               .margins = margins,
                               .counted_from = skip ? gba_frame_end(skip - 1) : 0,
                               .enabled = gba_irq_info(gba).enabled};
    for (unsigned source = 0; source < IRQ_SOURCES; source++) {
        interrupts->requested[source] = gba_time(gba);
        interrupts->own[source].end = interrupts->enabled >> source & 1 ? 0 : GBA_NEVER;
    }
    on_mask(interrupts, gba_time(gba), gba_cpsr(gba) & CPU_IRQ_MASKED || !gba_irq_info(gba).master_enabled);
    gba_attach(gba, &(GbaObserver){.context = interrupts,
                                   .irq_raise = on_raise,
                                   .irq_mask = on_mask,
                                   .irq_enable = on_enable,
                                   .irq_acknowledge = on_acknowledge});
    call_stack_listen(stack,
                      &(CallListener){.context = interrupts, .irq_enter = on_enter, .irq_leave = on_leave});
    return interrupts;
}

void interrupts_finish(Interrupts *interrupts) {
    Gba *gba = interrupts->stack->gba;
    on_mask(interrupts, gba_time(gba), false);
    gba_detach(gba, interrupts);
    free(interrupts);
}
