// Telling why and where the console has stopped.
#include "bios/bios.h"
#include "frontend/debug/verbs.h"

static void print_address(FILE *out, const Shell *shell, uint32_t address) {
    fprintf(out, "0x%08X", address);
    long before = ftell(out);
    print_address_name(out, shell, " (", address);
    fputs(ftell(out) > before ? ")" : "", out);
}

static void print_access(FILE *out, const Shell *shell, const Hit *hit) {
    const GbaAccess *access = &hit->access;
    int digits = 2 * access->size;
    if (access->master == GBA_MASTER_CPU) {
        fputs("the instruction at ", out);
        print_address(out, shell, hit->pc);
    } else {
        fprintf(out, "DMA%d", access->master);
    }
    fprintf(out, access->write ? " wrote 0x%0*X to " : " read 0x%0*X from ", digits, access->value);
    print_address(out, shell, access->address);
    if (access->write)
        fprintf(out, ", which held 0x%0*X,", digits, hit->old_value);
    if (access->write && access->master != GBA_MASTER_CPU) {
        fputs(" from ", out);
        print_address(out, shell, access->source);
    }
}

static void print_burst(FILE *out, const Shell *shell, const GbaDmaBurst *burst) {
    fprintf(out, "DMA%u began to move %s from ", burst->channel,
            phrase_count(burst->count, burst->size == 4 ? "word" : "halfword").text);
    print_address(out, shell, burst->source);
    fputs(" to ", out);
    print_address(out, shell, burst->destination);
}

static void print_event(FILE *out, const Shell *shell, const Hit *hit) {
    switch (hit->kind) {
    case BREAK_IRQ_ENTRY:
    case BREAK_IRQ_EXIT:
        fputs(hit->kind == BREAK_IRQ_ENTRY ? "entered the IRQ for " : "left the IRQ for ", out);
        print_irq_sources(out, hit->detail);
        break;
    case BREAK_DMA:
        print_burst(out, shell, &hit->burst);
        break;
    case BREAK_SWI:
        fprintf(out, "SWI 0x%02X (%s) was called from ", hit->detail, bios_call(hit->detail)->name);
        print_address(out, shell, hit->pc);
        break;
    case BREAK_FINDING:
        fprintf(out, "%s (%s, culprit %s)", finding_kind_name(hit->finding->kind),
                finding_severity_name(hit->finding->severity), hit->finding->culprit);
        break;
    case BREAK_WATCH:
        print_access(out, shell, hit);
        break;
    default:
        fputs("the beam", out);
    }
}

static void say_hit(Shell *shell, const Hit *hit) {
    FILE *out = shell_begin_line(shell);
    fputs(hit->kind == BREAK_WATCH ? "Watchpoint" : "Breakpoint", out);
    if (hit->id)
        fprintf(out, " %u", hit->id);
    if (hit->kind != BREAK_CODE) {
        fputs(": ", out);
        print_event(out, shell, hit);
        fprintf(out, " at %s", phrase_time(hit->time).text);
    }
    if (hit->kind == BREAK_WATCH && hit->time > gba_time(shell->gba))
        fputs("; stopped just before it", out);
    shell_end_line(shell);
}

void shell_say_why(Shell *shell, const Stop *stop) {
    const GbaCrash *crash = gba_crash(shell->gba);
    if (stop->reason == STOP_BREAKPOINT)
        say_hit(shell, &stop->hit);
    else if (stop->reason == STOP_INTERRUPTED)
        shell_say(shell, "Interrupted");
    else if (stop->reason == STOP_LIMIT)
        shell_say(shell, "Paused after %s (see --frames); continue goes on",
                  phrase_count(gba_frame(shell->gba), "frame").text);
    else if (stop->reason == STOP_HISTORY_START)
        shell_say(shell, "History begins here");
    else if (crash)
        shell_say(shell, "Crashed at 0x%08X: %s. The way back is still open.", crash->address, crash->reason);
}

static void print_beam(FILE *out, GbaMoment moment) {
    fprintf(out, "%s | ", phrase_moment(moment).text);
    if (moment.line >= GBA_VISIBLE_LINES)
        fputs("V-blank, ", out);
    if (moment.cycle >= GBA_HBLANK_CYCLE)
        fprintf(out, "%d left in H-blank", GBA_LINE_CYCLES - moment.cycle);
    else
        fprintf(out, "H-blank in %d", GBA_HBLANK_CYCLE - moment.cycle);
}

static void print_nesting(FILE *out, const CallStack *stack) {
    fprintf(out, " | IRQ depth %u", stack->level);
    for (uint32_t level = 1; level <= stack->level; level++) {
        fputs(level == 1 ? " (" : " > ", out);
        print_irq_sources(out, call_level_sources(&stack->levels[level]));
    }
    fputs(stack->level ? ")" : "", out);
}

static void say_moment(Shell *shell, uint64_t last_stop) {
    FILE *out = shell_begin_line(shell);
    uint64_t now = gba_time(shell->gba);
    print_beam(out, gba_moment(now));
    print_nesting(out, debugger_call_stack(shell->debugger));
    if (now != last_stop)
        fprintf(out, " | %s%s", now > last_stop ? "+" : "-",
                phrase_count((double)(now > last_stop ? now - last_stop : last_stop - now), "cycle").text);
    shell_end_line(shell);
}

static void say_next_instruction(Shell *shell) {
    FILE *out = shell_begin_line(shell);
    uint32_t pc = gba_pc(shell->gba);
    fputs("=> ", out);
    print_instruction(out, shell, pc, debugger_opcode(shell->debugger, pc), gba_cpsr(shell->gba) & CPU_THUMB);
    if (!gba_starts_instruction(shell->gba) && !gba_crash(shell->gba))
        fputs(gba_halted(shell->gba) ? "  [halted]" : "  [an IRQ comes first]", out);
    shell_end_line(shell);
}

void shell_say_where(Shell *shell, uint64_t last_stop) {
    say_moment(shell, last_stop);
    Location location = debugger_location(shell->debugger);
    print_location(shell_begin_line(shell), &location);
    shell_end_line(shell);
    say_source_line(shell, location.source.file, location.source.line, true);
    say_next_instruction(shell);
}
