// The commands that show where the program is, and its code.
#include "base/memory.h"
#include "emu/times.h"
#include "frontend/debug/verbs.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_INSTRUCTIONS = 1000,
    DEFAULT_INSTRUCTIONS = 12,
    INSTRUCTIONS_BEFORE = 4,
    TIMING_REACH = GBA_FRAME_CYCLES + GBA_LINE_CYCLES,
    RECENT_REACH = 64 * GBA_FRAME_CYCLES,
};

static bool where(Call *call) {
    shell_say_where(call->shell, gba_time(call->shell->gba));
    return true;
}

static void say_interrupt(Shell *shell, const CallLevel *level) {
    FILE *out = shell_begin_line(shell);
    fputs("    -- IRQ ", out);
    print_irq_sources(out, call_level_sources(level));
    fprintf(out, ", taken at %s, %s ago --", phrase_time(level->began).text,
            phrase_count((double)(gba_time(shell->gba) - level->began), "cycle").text);
    shell_end_line(shell);
}

static bool backtrace(Call *call) {
    enum { CALLS_IN_A_FRAME = 64 };
    const CallStack *stack = debugger_call_stack(call->shell->debugger);
    unsigned number = 0;
    for (uint32_t index = stack->depth; index--;) {
        Location calls[CALLS_IN_A_FRAME];
        size_t count = debugger_frame_calls(call->shell->debugger, index, calls, CALLS_IN_A_FRAME);
        for (size_t i = 0; i < count; i++) {
            FILE *out = shell_begin_line(call->shell);
            fprintf(out, "#%-2u 0x%08X ", number++, calls[i].address);
            print_location(out, &calls[i]);
            shell_end_line(call->shell);
        }
        if (index && stack->frames[index].kind == CALL_ROOT)
            say_interrupt(call->shell, &stack->levels[stack->frames[index].level]);
    }
    return true;
}

// Instructions to list, and the cycles that each took when it last ran.
typedef struct Listing {
    uint32_t start, count;
    bool thumb;
    uint32_t cycles[2 * MOST_INSTRUCTIONS + 1]; // by halfword; 0 if it did not run
} Listing;

static bool note_cycles(void *context, const TraceStep *step) {
    Listing *listing = context;
    uint32_t index = (step->registers[DEBUGGER_PC] - listing->start) / 2;
    if (index < COUNT_OF(listing->cycles) && !step->irq_entry)
        listing->cycles[index] = step->cycles;
    return true;
}

static void say_heading(Shell *shell, uint32_t address, const Symbol **symbol, SourceLine *source) {
    const Symbol *here = symbols_at(shell->symbols, shell->gba, address);
    SourceLine line = symbols_line_at(shell->symbols, shell->gba, address);
    if (here && here != *symbol)
        shell_say(shell, "%s:", symbol_name(shell->symbols, here));
    if (line.file && (line.line != source->line || line.file != source->file)) {
        char *text = shell->config.files ? sources_line(&shell->sources, line.file, line.line) : NULL;
        shell_say(shell, "  %s:%u  %s", path_name(line.file), line.line, text ? text_trim(text) : "");
        free(text);
    }
    *symbol = here;
    *source = line;
}

static unsigned say_instruction(Shell *shell, const Listing *listing, uint32_t address) {
    CodeState state = symbols_code_state(shell->symbols, shell->gba, address);
    uint32_t opcode = debugger_opcode(shell->debugger, address);
    const uint32_t *cycles = &listing->cycles[(address - listing->start) / 2];
    bool is_next = address == gba_pc(shell->gba),
         thumb = state == CODE_UNKNOWN ? listing->thumb : state == CODE_THUMB;
    if (state == CODE_DATA && !*cycles && !is_next && address % 4 == 0) {
        shell_say(shell, "        0x%08X  .word 0x%08X", address, opcode);
        return 4;
    }
    TextBuilder text;
    unsigned size = print_instruction(text_begin(&text), shell, address, opcode, thumb || address % 4);
    char *instruction = text_end(&text);
    shell_say(shell, "%s %3.0u  %s", is_next ? "=>" : "  ", cycles[0] + (size == 4 ? cycles[1] : 0),
              instruction);
    free(instruction);
    return size;
}

// A few instructions before the PC, but not before its function or in the middle of a Thumb BL.
static uint32_t start_near_pc(const Shell *shell, bool thumb) {
    uint32_t pc = gba_pc(shell->gba), before = INSTRUCTIONS_BEFORE * (thumb ? 2 : 4);
    const Symbol *function = symbols_at(shell->symbols, shell->gba, pc);
    uint32_t room = pc - (function ? function->address : pc & 0xFF000000);
    uint32_t start = pc - (room < before ? room : before);
    return thumb && is_second_half_of_call(gba_peek(shell->gba, start, 2)) ? start - 2 : start;
}

static bool read_listing(Call *call, Listing *listing) {
    const char *count = cut_at(call->text, ',');
    Breakpoint place = {0};
    listing->count = DEFAULT_INSTRUCTIONS;
    listing->thumb = gba_cpsr(call->shell->gba) & CPU_THUMB;
    if (*call->text && !call_place(call, call->text, &place))
        return false;
    listing->start = place.place_count ? place.places[0].address : start_near_pc(call->shell, listing->thumb);
    return call_number(call, count, 1, MOST_INSTRUCTIONS, &listing->count);
}

static bool disassembly(Call *call) {
    Shell *shell = call->shell;
    Listing listing = {0};
    if (!read_listing(call, &listing))
        return false;
    debugger_retrace(shell->debugger, time_before(gba_time(shell->gba), TIMING_REACH), note_cycles, &listing);
    const Symbol *symbol = NULL;
    SourceLine source = {0};
    for (uint32_t i = 0, address = listing.start; i < listing.count; i++) {
        say_heading(shell, address, &symbol, &source);
        address += say_instruction(shell, &listing, address);
    }
    return true;
}

typedef struct StepRing {
    TraceStep *steps;
    uint32_t capacity;
    uint64_t count;
} StepRing;

static bool keep_step(void *context, const TraceStep *step) {
    StepRing *ring = context;
    ring->steps[ring->count++ % ring->capacity] = *step;
    return true;
}

static bool recent(Call *call) {
    Shell *shell = call->shell;
    StepRing ring = {.capacity = DEFAULT_INSTRUCTIONS};
    if (!call_number(call, call->text, 1, MOST_INSTRUCTIONS, &ring.capacity))
        return false;
    ring.steps = memory_allocate(ring.capacity, sizeof *ring.steps);
    // The first step may be the end of a halt, so one more is wanted than is shown.
    for (uint64_t reach = GBA_LINE_CYCLES; ring.count <= ring.capacity && reach < RECENT_REACH; reach *= 4) {
        ring.count = 0;
        debugger_retrace(shell->debugger, time_before(gba_time(shell->gba), reach), keep_step, &ring);
    }
    shell_say(shell, "%-10s %6s  %-20s %s", "moment", "cycles", "function", "instruction");
    for (uint64_t i = ring.count > ring.capacity ? ring.count - ring.capacity : 0; i < ring.count; i++) {
        print_step(shell_begin_line(shell), shell, &ring.steps[i % ring.capacity]);
        shell_end_line(shell);
    }
    free(ring.steps);
    return true;
}

const Verb code_verbs[] = {
    {"where", NULL, "", "Show the moment, the source line and the next instruction", .run = where},
    {"backtrace", "bt", "", "Show the calls, across interrupts and BIOS calls", .run = backtrace},
    {"disassemble", "dis", "[PLACE][, N]", "Show instructions, with the cycles that each last took",
     disassembly,
     .details = "The cycles are those of the instruction's last run within the past frame, wait states and\n"
                "stalls included and DMA left out. They are blank if it has not run since then.\n"},
    {"recent", NULL, "[N]", "Show the last instructions that ran, each with its moment and cycles",
     .run = recent},
    {0},
};
