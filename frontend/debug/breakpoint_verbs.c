// The commands that set and list breakpoints and watchpoints.
#include "base/memory.h"
#include "bios/bios.h"
#include "emu/probe/registers.h"
#include "frontend/debug/verbs.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_WATCHED_BYTES = 4 };
typedef enum Change { DELETE, ENABLE, DISABLE } Change;

static const char *channel_name(unsigned channel) {
    return (const char *const[]){"0", "1", "2", "3"}[channel];
}

static const char *kind_name(unsigned kind) {
    return finding_kind_name(kind);
}

static bool fail_choice(const Call *call, const char *word, const char *(*name_of)(unsigned),
                        unsigned count) {
    const char **names = memory_allocate(count + 1, sizeof *names);
    for (unsigned i = 0; i < count; i++)
        names[i] = name_of(i);
    error_format(call->error, "unknown '%.60s'", word);
    error_suggest(call->error, word, names);
    free(names);
    return false;
}

// Any number of the names, each giving its bit. None is all.
static bool read_choices(const Call *call, char *text, const char *(*name_of)(unsigned), unsigned count,
                         uint32_t *mask) {
    *mask = *text ? 0 : (1U << count) - 1;
    for (char *rest, *word = strtok_r(text, " \t,+", &rest); word; word = strtok_r(NULL, " \t,+", &rest)) {
        unsigned index = 0;
        while (index < count && strcasecmp(word, name_of(index)) != 0)
            index++;
        if (index == count)
            return fail_choice(call, word, name_of, count);
        *mask |= 1U << index;
    }
    return *mask || call_fail_usage(call);
}

static bool read_beam(const Call *call, char *text, Breakpoint *breakpoint) {
    char *cycle_text = cut_at(text, ':'), *line_text = take_word(&text);
    uint32_t line = 0, cycle = 0;
    bool every_line = !strcmp(line_text, "*");
    if (!*line_text || (cycle_text && *text))
        return error_set(call->error, "usage: %s line LINE[:CYCLE], where LINE may be *", call->verb->name);
    if ((!every_line && !call_number(call, line_text, 0, GBA_LINES - 1, &line)) ||
        !call_number(call, cycle_text ? cycle_text : text, 0, GBA_LINE_CYCLES - 1, &cycle))
        return false;
    breakpoint->line = every_line ? BREAKPOINT_ANY : (int)line;
    breakpoint->cycle = cycle;
    return true;
}

static bool read_swi(const Call *call, const char *text, Breakpoint *breakpoint) {
    uint32_t number = 0;
    if (isalpha((unsigned char)*text)) {
        while (number < SWI_NUMBERS && strcasecmp(text, bios_call(number)->name) != 0)
            number++;
        if (number == SWI_NUMBERS)
            return error_set(call->error, "the BIOS has no call '%.60s'", text);
    } else if (!call_number(call, text, 0, SWI_NUMBERS - 1, &number)) {
        return false;
    }
    breakpoint->number = *text ? (int)number : BREAKPOINT_ANY;
    return true;
}

const char *const break_events[BREAK_WATCH] = {
    [BREAK_IRQ_ENTRY] = "irq", [BREAK_IRQ_EXIT] = "irq-exit", [BREAK_BEAM] = "line",
    [BREAK_DMA] = "dma",       [BREAK_SWI] = "swi",           [BREAK_FINDING] = "finding"};

static BreakpointKind kind_of(const char *text) {
    size_t length = strcspn(text, " \t");
    for (BreakpointKind kind = BREAK_IRQ_ENTRY; kind < COUNT_OF(break_events); kind++)
        if (strlen(break_events[kind]) == length && !strncasecmp(text, break_events[kind], length))
            return kind;
    return BREAK_CODE;
}

static bool read_event(Call *call, Breakpoint *breakpoint) {
    char *text = call->text;
    breakpoint->kind = kind_of(text);
    if (breakpoint->kind == BREAK_CODE)
        return call_place(call, text, breakpoint);
    snprintf(breakpoint->label, sizeof breakpoint->label, "%.100s", text);
    take_word(&text);
    switch (breakpoint->kind) {
    case BREAK_BEAM:
        return read_beam(call, text, breakpoint);
    case BREAK_DMA:
        return read_choices(call, text, channel_name, DMA_CHANNEL_COUNT, &breakpoint->mask);
    case BREAK_SWI:
        return read_swi(call, text, breakpoint);
    case BREAK_FINDING:
        return read_choices(call, text, kind_name, FINDING_KIND_COUNT, &breakpoint->mask);
    default:
        return read_choices(call, text, irq_source_name, IRQ_SOURCES, &breakpoint->mask);
    }
}

static bool read_watch(Call *call, Breakpoint *breakpoint) {
    breakpoint->size = DEFAULT_WATCHED_BYTES;
    if (!call_range(call, WATCH_MAX_BYTES, &breakpoint->address, &breakpoint->size))
        return false;
    snprintf(breakpoint->label, sizeof breakpoint->label, "%s %.80s (%.20s at 0x%08X)", call->verb->name,
             call->text, phrase_count(breakpoint->size, "byte").text, breakpoint->address);
    return true;
}

unsigned call_add_breakpoint(const Call *call, const Breakpoint *breakpoint) {
    unsigned id = debugger_add_breakpoint(call->shell->debugger, breakpoint);
    if (!id)
        error_format(call->error, "there can be up to %d breakpoints", BREAKPOINTS_MAX);
    return id;
}

static void say_breakpoint(Shell *shell, const Breakpoint *breakpoint) {
    FILE *out = shell_begin_line(shell);
    fprintf(out, "%s %u: %s", breakpoint->kind == BREAK_WATCH ? "Watchpoint" : "Breakpoint", breakpoint->id,
            breakpoint->label);
    for (size_t i = 0; i < breakpoint->place_count; i++)
        fprintf(out, "%s0x%08X", i ? " and " : ", at ", breakpoint->places[i].address);
    if (breakpoint->hits)
        fprintf(out, "; hit %s", phrase_count((double)breakpoint->hits, "time").text);
    if (breakpoint->ignore)
        fprintf(out, "; passes the next %s", phrase_count((double)breakpoint->ignore, "hit").text);
    fputs(breakpoint->temporary ? "; once" : "", out);
    fputs(breakpoint->disabled ? "; disabled" : "", out);
    shell_end_line(shell);
}

static bool read_condition(const Call *call, const char *text, Breakpoint *breakpoint) {
    size_t length = strlen(breakpoint->label);
    snprintf(breakpoint->label + length, sizeof breakpoint->label - length, " if %s", text);
    breakpoint->condition =
        expression_parse(text, breakpoint->kind == BREAK_WATCH ? EXPRESSION_WATCHING : EXPRESSION_VALUE,
                         call->shell->symbols, call->error);
    return breakpoint->condition;
}

// "after" may come before or after the condition.
static bool add(Call *call, Breakpoint breakpoint, bool (*read)(Call *call, Breakpoint *breakpoint)) {
    char *condition = cut_at_word(call->text, "if"), *after = cut_at_word(call->text, "after");
    after = after || !condition ? after : cut_at_word(condition, "after");
    uint32_t ignore = 0;
    if (!read(call, &breakpoint) || !call_number(call, after, 0, UINT32_MAX, &ignore) ||
        (condition && !read_condition(call, condition, &breakpoint)))
        return false;
    breakpoint.ignore = ignore;
    if (!call_add_breakpoint(call, &breakpoint))
        return false;
    size_t count;
    const Breakpoint *list = debugger_breakpoints(call->shell->debugger, &count);
    say_breakpoint(call->shell, &list[count - 1]);
    return true;
}

static bool add_breakpoint(Call *call) {
    return add(call, (Breakpoint){.temporary = call->verb->variant}, read_event);
}

static bool add_watchpoint(Call *call) {
    return add(call, (Breakpoint){.kind = BREAK_WATCH, .mask = call->verb->variant}, read_watch);
}

// Those without a label are GDB's own.
static bool list_breakpoints(Call *call) {
    size_t count, shown = 0;
    const Breakpoint *list = debugger_breakpoints(call->shell->debugger, &count);
    for (size_t i = 0; i < count; i++) {
        if (*list[i].label) {
            say_breakpoint(call->shell, &list[i]);
            shown++;
        }
    }
    if (!shown)
        shell_say(call->shell, "No breakpoints");
    return true;
}

static bool change_one(const Call *call, unsigned id) {
    Debugger *debugger = call->shell->debugger;
    return call->verb->variant == DELETE
               ? debugger_remove_breakpoint(debugger, id)
               : debugger_enable_breakpoint(debugger, id, call->verb->variant == ENABLE);
}

static void change_all(const Call *call) {
    size_t count;
    const Breakpoint *list = debugger_breakpoints(call->shell->debugger, &count);
    while (count--)
        if (*list[count].label)
            change_one(call, list[count].id);
}

static bool change(Call *call) {
    if (!*call->text)
        change_all(call);
    while (*call->text) {
        uint32_t id = 0;
        if (!call_number(call, take_word(&call->text), 1, UINT32_MAX, &id))
            return false;
        if (!change_one(call, id))
            return error_set(call->error, "there is no breakpoint %u", id);
    }
    return true;
}

#define CONDITION_DETAILS                                                             \
    "  ... if CONDITION          only when an expression is true; see 'help print'\n" \
    "  ... after N               let the first N hits pass\n"
#define WATCH_DETAILS                                                                                     \
    "  watch samples             a variable, an array or an I/O register, all of it\n"                    \
    "  watch 0x05000000, 32      an address and a size in bytes (4 if there is none)\n" CONDITION_DETAILS \
    "In the condition, 'value' and 'address' are those of the access.\n"

// clang-format off
const Verb breakpoint_verbs[] = {
    {"break", "b", "WHAT [if COND]", "Stop at a place in the code or at an event; see 'help break'", add_breakpoint,
     .details = "  break mix                 a function, FILE:LINE, a line of this file, or an address with 0x\n"
                "  break irq [SOURCE...]     on entering an interrupt: vblank, hblank, vcount, timer0, dma1...\n"
                "  break irq-exit [SOURCE...]\n"
                "  break line 80[:1007]      at a line and cycle of each frame; line * is every line\n"
                "  break dma [CHANNEL...]    when a transfer starts\n"
                "  break swi [NUMBER|NAME]   on a BIOS call\n"
                "  break finding [KIND...]   at the moment of each hblank_overrun, audio_stale...\n" CONDITION_DETAILS},
    {"tbreak", NULL, "WHAT [if COND]", "The same, once", add_breakpoint, .variant = true},
    {"watch", "w", "ADDRESS[, SIZE]", "Stop on a write, by the CPU or DMA", add_watchpoint, WATCH_WRITE,
     .details = WATCH_DETAILS},
    {"cwatch", NULL, "ADDRESS[, SIZE]", "Stop on a write that changes the value", add_watchpoint, WATCH_CHANGE,
     .details = WATCH_DETAILS},
    {"rwatch", NULL, "ADDRESS[, SIZE]", "Stop on a read", add_watchpoint, WATCH_READ, .details = WATCH_DETAILS},
    {"awatch", NULL, "ADDRESS[, SIZE]", "Stop on a read or a write", add_watchpoint, WATCH_READ | WATCH_WRITE,
     .details = WATCH_DETAILS},
    {"breakpoints", NULL, "", "List them, with their hits", .run = list_breakpoints},
    {"delete", "d", "[NUMBER...]", "Remove some, or all", change, .variant = DELETE},
    {"disable", NULL, "[NUMBER...]", "Turn some off, or all", change, .variant = DISABLE},
    {"enable", NULL, "[NUMBER...]", "Turn them on again", change, .variant = ENABLE},
    {0},
};
// clang-format on
