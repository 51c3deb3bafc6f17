#include "emu/probe/program/hang.h"

#include "base/memory.h"
#include "emu/probe/program/culprit.h"
#include "emu/probe/program/freeze.h"
#include "emu/probe/program/rut.h"

#include <stdio.h>

// The frames for which a program must look dead before it is examined. A dead game stays dead, and looking is
// costly, so it is mostly left to the end of the run. Only a debugger or a player wants to know sooner.
enum { PATIENCE = 300, DEBUGGER_PATIENCE = 8, LAST_PATIENCE = 3 };
// A run of fewer frames is all start-up, and looking ahead would cost hundreds of times what it did.
enum { SHORTEST_RUN = 5 };
enum { DISPSTAT_FIRST_IRQ_BIT = 3 };

typedef struct Clause {
    char text[CLAUSE_SIZE];
} Clause;

void hang_init(Hang *hang, Reporter *reporter) {
    *hang = (Hang){.reporter = reporter, .began = gba_time(reporter->gba)};
    vitals_attach(&hang->vitals, reporter->config.stack);
}

static bool is_requested(Gba *gba, unsigned source) {
    if (source <= IRQ_VCOUNT)
        return gba_peek(gba, IO_DISPSTAT, 2) >> (DISPSTAT_FIRST_IRQ_BIT + source) & 1;
    if (source - IRQ_TIMER_0 >= TIMER_COUNT)
        return true;
    GbaTimerInfo timer = gba_timer_info(gba, source - IRQ_TIMER_0);
    return timer.control & TMCNT_IRQ && timer.period;
}

// Why the lowest of `sources` never interrupts, as the end of a sentence; empty if there is no plain reason.
static Clause obstacle(const Hang *hang, const Stall *stall, uint16_t sources) {
    Gba *gba = hang->reporter->gba;
    GbaIrqInfo irq = gba_irq_info(gba);
    unsigned source =
        __builtin_ctz((sources & irq.enabled ? sources & irq.enabled : sources) | 1 << IRQ_CARTRIDGE);
    Clause clause = {0};
    if (stall->masked && stall->kind != STALL_HALT)
        snprintf(clause.text, sizeof clause.text, ", because %s",
                 hang->vitals.resident ? "it runs in an interrupt handler, where interrupts are masked"
                                       : "CPSR masks interrupts");
    else if (!(irq.enabled & sources))
        snprintf(clause.text, sizeof clause.text, ", because IE %s",
                 irq.enabled ? "does not enable it" : "enables no interrupt");
    else if (!irq.master_enabled && stall->kind == STALL_POLL)
        snprintf(clause.text, sizeof clause.text, ", because IME is off");
    else if (!is_requested(gba, source))
        snprintf(clause.text, sizeof clause.text, ", because %s does not request the %s interrupt",
                 source <= IRQ_VCOUNT ? "DISPSTAT" : "the timer", irq_source_name(source));
    return clause;
}

static void report_starvation(Reporter *reporter, Occurrence occurrence, const Stall *stall) {
    const char *handler = blame_name(reporter, &stall->blame), *source = irq_source_name(stall->source);
    if (stall->unacknowledged) {
        occurrence.fix =
            "Acknowledge the interrupt in its handler, by writing a 1 to its bit in IF (0x04000202).";
        reporter_add(
            reporter, occurrence,
            "%s never acknowledges the %s interrupt in IF, so it runs again at once, %u time%s a frame, and "
            "the main program starves",
            handler, source, stall->interrupts, plural(stall->interrupts));
        return;
    }
    occurrence.fix =
        "Make the handler shorter or its interrupt rarer, so that it ends before the next request comes.";
    reporter_add(
        reporter, occurrence,
        "interrupts follow each other without a break and starve the main program; %s takes the most time, "
        "serving the %s interrupt %u time%s a frame",
        handler, source, stall->interrupts, plural(stall->interrupts));
}

// If the interrupt is served, its handler is at fault rather than the code that waits.
static void report_flag_wait(Hang *hang, Occurrence occurrence, Stall *stall) {
    Reporter *reporter = hang->reporter;
    uint16_t awaited = hang->vitals.awaited & IRQ_ALL_SOURCES;
    const char *waiter = blame_name(reporter, &stall->blame);
    const char *call = reporter_name(reporter, stall->blame.path.functions[0]);
    const char *source = awaited ? irq_source_name(__builtin_ctz(awaited)) : "any";
    if (!(stall->served & awaited)) {
        occurrence.fix =
            "Enable the interrupt in IE and at its source (DISPSTAT for V-blank) before waiting for it, and "
            "do not wait inside a handler.";
        reporter_add(reporter, occurrence, "%s waits in %s for the %s interrupt, which never comes%s", waiter,
                     call, source, obstacle(hang, stall, awaited).text);
        return;
    }
    stall->blame.function = reporter->stack->levels[hang->vitals.resident + 1].handler;
    occurrence.fix = "In the handler, set the interrupt's bit in the BIOS's flags at 0x03007FF8, besides "
                     "acknowledging it in IF.";
    reporter_add(
        reporter, occurrence,
        "%s waits in %s for ever: %s serves the %s interrupt, but never sets its BIOS flag at 0x03007FF8",
        waiter, call, blame_name(reporter, &stall->blame), source);
}

static void report_loop(Hang *hang, Occurrence occurrence, const Stall *stall) {
    Reporter *reporter = hang->reporter;
    const char *culprit = blame_name(reporter, &stall->blame);
    if (stall->kind == STALL_LOOP) {
        occurrence.fix =
            "Find out why the program came here. If the loop is meant to wait for a variable that an "
            "interrupt "
            "changes, declare the variable volatile. To end on purpose, call VBlankIntrWait and read the "
            "keys in the loop.";
        reporter_add(reporter, occurrence, "%s spins in a loop that has no way out%s", culprit,
                     hang->vitals.resident ? ", so its interrupt never returns" : "");
        return;
    }
    if (stall->kind == STALL_RUNAWAY) {
        occurrence.fix =
            "Check that the loop's counter or pointer cannot step over its end. If the work really "
            "takes this long, show its progress.";
        reporter_add(reporter, occurrence,
                     "%s works for over a minute without waiting for a frame, reading the keys or changing "
                     "the picture",
                     culprit);
        return;
    }
    occurrence.fix =
        "Make sure that the loop's condition can change, and that the interrupt that changes it can run.";
    if (stall->polled)
        reporter_add(reporter, occurrence,
                     "%s spins on %s, which never gets the value that would end the loop%s", culprit,
                     place_name(reporter, stall->polled).text,
                     stall->polled < GBA_IO ? obstacle(hang, stall, IRQ_ALL_SOURCES).text : "");
    else
        reporter_add(reporter, occurrence, "%s spins in a loop that tests the same values for ever", culprit);
}

static void report_rut(Reporter *reporter, Occurrence occurrence, const Stall *stall) {
    const char *culprit = blame_name(reporter, &stall->blame);
    if (stall->kind == STALL_DEAF) {
        occurrence.fix =
            "Find out why the program came here. If the game is meant to end here, go on reading the "
            "keys, so that the player can start again.";
        reporter_add(
            reporter, occurrence,
            "%s goes on waiting for each frame, but nothing more happens, and the game never answers "
            "the keys again",
            culprit);
        return;
    }
    occurrence.fix =
        "Make sure that what the loop waits for can happen. If an interrupt should set the variable, "
        "check that the interrupt is enabled.";
    reporter_add(reporter, occurrence, "%s waits frame after frame for %s to change, which it never does",
                 culprit, stall->polled ? place_name(reporter, stall->polled).text : "its loop's condition");
}

static void report(Hang *hang, Stall found) {
    Stall *stall = &found;
    if (stall->kind == STALL_NONE)
        return;
    Reporter *reporter = hang->reporter;
    Occurrence occurrence = lasting_occurrence(reporter, FINDING_HANG, stall->since, &stall->blame);
    if (stall->kind == STALL_STARVED) {
        report_starvation(reporter, occurrence, stall);
    } else if (stall->kind == STALL_WAIT || stall->kind == STALL_DEAF) {
        report_rut(reporter, occurrence, stall);
    } else if (stall->kind == STALL_FLAG) {
        report_flag_wait(hang, occurrence, stall);
    } else if (stall->kind == STALL_HALT) {
        occurrence.fix =
            "Before halting, enable an interrupt in IE and at its source. Only the keypad, the link port or "
            "the cartridge can end Stop.";
        reporter_add(reporter, occurrence, "%s halts in %s, and no interrupt ever wakes the CPU%s",
                     blame_name(reporter, &stall->blame),
                     reporter_name(reporter, stall->blame.path.functions[0]),
                     obstacle(hang, stall, IRQ_ALL_SOURCES).text);
    } else {
        report_loop(hang, occurrence, stall);
    }
}

static uint64_t silent_since(const Vitals *vitals) {
    return vitals_starved(vitals) ? vitals->ran_at : vitals->alive_at;
}

static void examine_silence(Hang *hang) {
    hang->examined_at = gba_time(hang->reporter->gba);
    if (!freeze_find(hang->reporter->findings))
        report(hang, stall_examine(hang->reporter, &hang->vitals));
}

static void examine_rut(Hang *hang) {
    hang->rut_examined_at = gba_time(hang->reporter->gba);
    if (!freeze_find(hang->reporter->findings))
        report(hang, rut_examine(hang->reporter, &hang->vitals, &hang->play));
}

// What is found innocent is examined again each time that it has lasted four times as long.
static bool is_due(const Hang *hang, uint64_t since, uint64_t examined_at) {
    uint64_t patience = hang->reporter->config.for_debugger ? DEBUGGER_PATIENCE : PATIENCE;
    return gba_time(hang->reporter->gba) - since >
           MAX(patience * GBA_FRAME_CYCLES, 4 * (MAX(examined_at, since) - since));
}

static bool may_be_in_rut(const Hang *hang) {
    const Vitals *vitals = &hang->vitals;
    return vitals_listens(vitals) ? hang->play.is_still
                                  : vitals_paced(vitals) && (hang->play.is_still || vitals_went_deaf(vitals));
}

void hang_frame_end(Hang *hang) {
    const Vitals *vitals = &hang->vitals;
    bool for_debugger = hang->reporter->config.for_debugger, deaf = vitals_went_deaf(vitals);
    play_frame_end(&hang->play, vitals);
    if (is_due(hang, silent_since(vitals), hang->examined_at))
        examine_silence(hang);
    if ((deaf || for_debugger) && may_be_in_rut(hang) &&
        is_due(hang, MAX(vitals->loop_since, deaf ? vitals->keys_read_at : 0), hang->rut_examined_at))
        examine_rut(hang);
}

void hang_finish(Hang *hang) {
    Gba *gba = hang->reporter->gba;
    bool may_look = !hang->reporter->cut_off &&
                    gba_time(gba) > hang->began + SHORTEST_RUN * GBA_FRAME_CYCLES && !gba_crash(gba);
    bool is_silent = gba_time(gba) > silent_since(&hang->vitals) + LAST_PATIENCE * GBA_FRAME_CYCLES;
    if (may_look && (is_silent || may_be_in_rut(hang))) {
        replayer_checkpoint(hang->reporter->config.replayer);
        if (is_silent)
            examine_silence(hang);
        if (may_be_in_rut(hang))
            examine_rut(hang);
    }
    gba_detach(gba, &hang->vitals);
}
