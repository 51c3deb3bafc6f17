#include "emu/probe/picture/work.h"

#include "emu/probe/io_map.h"
#include "ppu/usage.h"

#include <stdio.h>

void work_open(Work *work, const Reporter *reporter, int master, uint64_t time) {
    work->open = true;
    work->changed = false;
    work->master = (int8_t)master;
    work->hblank = time - time % GBA_LINE_CYCLES + GBA_HBLANK_CYCLE;
    work->visible = (hblank_line(work->hblank) + 1) % GBA_LINES < GBA_VISIBLE_LINES &&
                    work->hblank >= reporter->start && !reporter->forced_blank;
    work->slack = MARGIN_UNMEASURED;
    memset(&work->delays, 0, offsetof(Delays, kind));
}

static Blame *claim_longest(Delays *delays, DelayKind kind, uint32_t cycles) {
    if (cycles <= delays->longest)
        return NULL;
    delays->longest = cycles;
    delays->kind = kind;
    return &delays->blame;
}

Blame *work_delay(Work *work, DelayKind kind, uint32_t cycles) {
    work->delays.total += cycles;
    return claim_longest(&work->delays, kind, cycles);
}

void work_delay_by_dma(Work *work, const Reporter *reporter, unsigned channel) {
    const BusHold *hold = &reporter->bus.holds[channel];
    if (hold->until <= work->hblank || hold->until == GBA_NEVER)
        return;
    uint32_t cycles = hold->until - (hold->from > work->hblank ? hold->from : work->hblank);
    work->delays.total += cycles;
    Blame *blame = claim_longest(&work->delays, DELAY_DMA, work->delays.by_channel[channel] += cycles);
    if (blame)
        blame_channel(reporter, blame, channel);
}

// Counted from the next line's cycle 0. Sprites are drawn a line ahead, so no H-blank is in time for the
// next line's: a write to their state is meant for the line after that.
static int32_t exact_deadline(const Work *work, Ppu *ppu, const GbaAccess *access, bool for_sprites) {
    unsigned line = (hblank_line(work->hblank) + 1) % GBA_LINES + for_sprites;
    int32_t first = ppu_first_use(ppu, access->time, line, access->address, access->size, access->value);
    return first != PPU_UNUSED && for_sprites ? first + GBA_LINE_CYCLES : first;
}

static uint32_t interrupt_base(const Reporter *reporter) {
    return reporter->stack->levels[reporter->stack->level].base;
}

// Out of line, since most writes have slack enough.
__attribute__((noinline)) static void measure_write(Work *work, const Reporter *reporter,
                                                    const GbaAccess *access, int64_t cycle, bool for_sprites,
                                                    int32_t earliest) {
    // The exact deadline in video memory means painting the line, so a write that is in time for the first
    // pixel has that one.
    bool in_time = access->address >= GBA_PALETTE && cycle <= earliest;
    int32_t deadline = in_time ? earliest : exact_deadline(work, gba_ppu(reporter->gba), access, for_sprites);
    if (deadline == PPU_UNUSED || deadline - cycle >= work->slack)
        return;
    work->slack = deadline - cycle < -INT32_MAX ? -INT32_MAX : (int32_t)(deadline - cycle);
    work->target = access->address;
    work->delayed_before_write = work->delays.total;
    if (work->slack < 0 && work->master == GBA_MASTER_CPU) {
        work->late_path.depth = 0;
        call_path_extend(&work->late_path, reporter, reporter->stack->depth, interrupt_base(reporter));
    }
}

void work_write(Work *work, const Reporter *reporter, const GbaAccess *access, int32_t enough) {
    int64_t cycle = (int64_t)(access->time - work_line_start(work));
    enough = enough < work->slack ? enough : work->slack;
    if (work->changed && (!work->visible || work->slack < 0 || (cycle <= 0 && -cycle >= enough)))
        return;
    int32_t earliest = ppu_earliest_use(gba_ppu(reporter->gba), access->address, access->size, access->value);
    if (earliest == PPU_UNUSED) {
        work->changed =
            work->changed || (work->master == GBA_MASTER_CPU && access_changes(reporter->gba, access));
        return;
    }
    work->changed = true;
    bool for_sprites = earliest < 0;
    earliest += for_sprites ? GBA_LINE_CYCLES : 0;
    if (work->visible && earliest - cycle < (enough < 0 ? 0 : enough))
        measure_write(work, reporter, access, cycle, for_sprites, earliest);
}

// They are if it would have been in time without them, or if they took longer than the work itself.
bool work_was_held_up(const Work *work, uint64_t end) {
    bool wrote_late = work->slack < 0;
    uint64_t delayed = wrote_late ? work->delayed_before_write : work->delays.total;
    int64_t late = wrote_late ? -work->slack : (int64_t)(end - work_line_start(work));
    return late > 0 && ((int64_t)delayed >= late || 2 * delayed > end - work->hblank);
}

void delays_describe(const Delays *delays, const Reporter *reporter, char *text, size_t size) {
    static const char *const HOW[] = {[DELAY_MASK] = "ran with IRQs masked",
                                      [DELAY_INTERRUPT] = "was still running in an interrupt",
                                      [DELAY_DMA] = "had the bus"};
    const char *callee = blame_callee_name(reporter, &delays->blame);
    snprintf(text, size, "%s%s%s%s %s", blame_name(reporter, &delays->blame), callee ? ", in " : "",
             callee ? callee : "", callee ? "," : "", HOW[delays->kind]);
}

static void name_target(uint32_t address, char *text, size_t size) {
    const IoRegister *io = io_register_at(address);
    if (io)
        snprintf(text, size, "%s", io->name);
    else if (address >> 24 == PPU_PALETTE_REGION)
        snprintf(text, size, "palette entry %u", address % PPU_PALETTE_SIZE / 2);
    else if (address >> 24 == PPU_OAM_REGION)
        snprintf(text, size, "OAM entry %u", address % PPU_OAM_SIZE / (PPU_OAM_SIZE / PPU_SPRITES));
    else
        snprintf(text, size, "VRAM 0x%08X", address);
}

static void describe_symptom(const Work *work, uint64_t end, char *text, size_t size) {
    if (work->slack >= 0) {
        unsigned long long late = end - work_line_start(work);
        snprintf(text, size, "H-blank work ran %llu cycle%s into the next line", late, plural(late));
        return;
    }
    char target[sizeof((HblankMargins *)0)->least_slack_target];
    name_target(work->target, target, sizeof target);
    snprintf(text, size, "%s written %d cycle%s late", target, -work->slack, plural(-work->slack));
}

// The stack is where the late write was made, if there was one.
static void add_stack(const Work *work, const Reporter *reporter, uint64_t end, Blame *blame) {
    if (work->master != GBA_MASTER_CPU) {
        blame_channel(reporter, blame, work->master);
    } else if (work->slack < 0) {
        blame->path = work->late_path;
        call_path_extend(&blame->path, reporter, interrupt_base(reporter), 0);
    } else {
        blame_worker(reporter, blame, end);
    }
}

static void report_overrun(const Work *work, Reporter *reporter, uint64_t end) {
    bool held_up = work_was_held_up(work, end);
    Blame own;
    own.master = work->master;
    own.function = held_up || work->master != GBA_MASTER_CPU ? FUNCTION_NONE : reporter_worker(reporter, end);
    Occurrence occurrence = {.kind = FINDING_HBLANK_OVERRUN,
                             .severity = work->slack < 0 ? FINDING_ERROR : FINDING_WARNING,
                             .time = work->hblank,
                             .count = 1,
                             .blame = held_up ? &work->delays.blame : &own};
    if (reporter_add_repeat(reporter, &occurrence))
        return;
    char symptom[CLAUSE_SIZE], cause[CLAUSE_SIZE];
    unsigned line = hblank_line(work->hblank);
    describe_symptom(work, end, symptom, sizeof symptom);
    if (held_up) {
        delays_describe(&work->delays, reporter, cause, sizeof cause);
        reporter_add(reporter, occurrence, "line %u: %s; the %s was held up for %u cycles because %s", line,
                     symptom, work->master == GBA_MASTER_CPU ? "handler" : "H-blank DMA",
                     work->delays.longest, cause);
    } else {
        add_stack(work, reporter, end, &own);
        reporter_add(reporter, occurrence,
                     "line %u: %s; %s took until %llu cycles into an H-blank that lasts %d", line, symptom,
                     blame_name(reporter, &own), (unsigned long long)(end - work->hblank),
                     GBA_LINE_CYCLES - GBA_HBLANK_CYCLE);
    }
}

static void add_to_margins(const Work *work, HblankMargins *margins, HblankFrame *frame, uint64_t end) {
    int32_t length = end - work->hblank < INT32_MAX ? (int32_t)(end - work->hblank) : INT32_MAX;
    *(work->master == GBA_MASTER_CPU ? &margins->handlers : &margins->transfers) += 1;
    if (length > frame->longest)
        frame->longest = length;
    if (work->slack < frame->least_slack)
        frame->least_slack = work->slack;
    if (length > margins->worst.longest) {
        margins->worst.longest = length;
        margins->longest_at = gba_moment(work->hblank);
    }
    if (work->slack < margins->worst.least_slack) {
        margins->worst.least_slack = work->slack;
        margins->least_slack_at = gba_moment(work->hblank);
        name_target(work->target, margins->least_slack_target, sizeof margins->least_slack_target);
    }
}

void work_close(Work *work, Reporter *reporter, HblankFrame *frame, uint64_t end) {
    work->open = false;
    // V-blank's last H-blank counts only if line 0 depends on it.
    if (!work->visible || (hblank_line(work->hblank) == LAST_LINE && !work->changed))
        return;
    add_to_margins(work, &reporter->findings->hblank, frame, end);
    if (work->slack < 0 || end > work_line_start(work))
        report_overrun(work, reporter, end);
}
