#include "emu/console.h"

enum {
    MOST_STEPS = 200,
    MOST_STORED_WORDS = 12,
    MOST_MISSES = 3,  // a loop that comes round this often with other values is counting or working
    LEAST_ROOM = 512, // cycles before the deadline
};

// A step costs the host as much as about 15 executed cycles in the fast loop. At these rates looking takes
// 0.1% of the time, and at most about half of what skipping has lately saved.
enum { STEP_PRICE = 20000, SKIPPED_CYCLE_REFUND = 800, MOST_CREDIT = 2000 * STEP_PRICE };
// Even with credit, one look does not follow straight on another, since work that did not repeat will go on.
enum { PAUSE_A_STEP = 24 };

// All that decides what the CPU does next, apart from memory. Times are relative to the present.
typedef struct Position {
    Cpu cpu;
    Bus bus;
    uint32_t prefetch_head, prefetch_count, prefetch_arrival;
    uint16_t prefetch_unstarted, sequential;
} Position;

typedef struct Turn {
    Position start;
    uint64_t time, executed, data_waits, key_reads;
    struct {
        uint32_t offset, value;
    } stored[MOST_STORED_WORDS]; // the words of RAM that it has written, as they were at its start
    unsigned stored_count;
    bool has_effect;
} Turn;

static void take_position(Gba *gba, Position *position) {
    const Prefetch *prefetch = &gba->prefetch;
    prefetch_catch_up(gba);
    memset(position, 0, sizeof *position);
    position->cpu = gba->cpu;
    position->bus = gba->bus;
    position->cpu.r[CPU_PC] = position->bus.latch = 0; // the next instruction sets both before it uses them
    position->prefetch_head = prefetch->head;
    position->prefetch_count = prefetch->count;
    position->prefetch_arrival = prefetch->arrival ? prefetch->arrival - gba->now : 0;
    position->prefetch_unstarted = prefetch->unstarted_at == gba->now;
    position->sequential = gba->pipeline.sequential;
}

static void begin_turn(Gba *gba, Turn *turn) {
    take_position(gba, &turn->start);
    turn->time = gba->now;
    turn->executed = gba->totals.executed;
    turn->data_waits = gba->data_waits;
    turn->key_reads = gba->key_reads;
    turn->stored_count = 0;
    gba->spin.valid_until = GBA_NEVER;
}

void repeat_note_store(Gba *gba, uint32_t address) {
    Turn *turn = gba->repeat.turn;
    uint32_t offset = bus_ram_offset(address & ~3U);
    turn->has_effect |= !bus_is_ram(address) || gba->marks[offset / 4];
    for (unsigned i = 0; i < turn->stored_count; i++)
        if (turn->stored[i].offset == offset)
            return;
    turn->has_effect |= turn->stored_count == MOST_STORED_WORDS;
    if (turn->has_effect)
        return;
    turn->stored[turn->stored_count].offset = offset;
    turn->stored[turn->stored_count++].value = bus_get(gba->ram + offset, 4);
}

static bool is_back_at_start(Gba *gba, const Turn *turn) {
    for (unsigned i = 0; i < turn->stored_count; i++)
        if (bus_get(gba->ram + turn->stored[i].offset, 4) != turn->stored[i].value)
            return false;
    Position position;
    take_position(gba, &position);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): take_position() clears the padding
    return !memcmp(&position, &turn->start, sizeof position);
}

// The last turn is left to run, so that what it reads is read at the right time.
static void skip_turns(Gba *gba, const Turn *turn) {
    uint64_t period = gba->now - turn->time,
             until = earlier(earlier(gba->deadline, gba->next_due), gba->spin.valid_until);
    if (until <= gba->now + 2 * period)
        return;
    uint64_t turns = (until - 1 - gba->now) / period - 1, cycles = turns * period,
             executed = turns * (gba->totals.executed - turn->executed);
    Prefetch *prefetch = &gba->prefetch;
    prefetch->arrival += prefetch->arrival ? cycles : 0;
    prefetch->unstarted_at += prefetch->unstarted_at == gba->now ? cycles : 0;
    gba->now += cycles;
    gba->totals.executed += executed;
    gba->data_waits += turns * (gba->data_waits - turn->data_waits);
    if (gba->key_reads != turn->key_reads)
        NOTIFY(gba, keys_read, turns * (gba->key_reads - turn->key_reads));
    gba->repeat.paid_at -= (int64_t)executed * SKIPPED_CYCLE_REFUND;
}

static bool is_undisturbed(const Gba *gba) {
    return gba->now < earlier(gba->deadline, gba->next_due) && !gba->pipeline.irq_sampled &&
           !gba->pipeline.halt;
}

// A turn begins wherever the CPU is. It begins again after ever longer runs, since the first instructions may
// not belong to the loop, and each time that the loop comes round changed. Returns the steps that it ran.
static unsigned find_turn(Gba *gba, Turn *turn) {
    uint64_t jumped = gba->reported_jump.time, spun = gba->spin.time, next_due = gba->next_due,
             dma = gba->totals.dma;
    uint8_t control = gba->cpu.control;
    unsigned steps = 0, misses = 0, next_start = gba->repeat.steps + 8, start_step = 0;
    begin_turn(gba, turn);
    while (++steps < MOST_STEPS && misses < MOST_MISSES) {
        stepper_step(gba);
        bool was_heard = gba->reported_jump.time != jumped || gba->spin.time != spun ||
                         (gba->cpu.control ^ control) & ~CPU_THUMB;
        bool was_interrupted = gba->next_due != next_due || gba->totals.dma != dma || !is_undisturbed(gba);
        if (was_heard || was_interrupted || turn->has_effect || !gba->spin.valid_until)
            break;
        const Cpu *start = &turn->start.cpu;
        bool came_round = gba->cpu.pc == start->pc && gba->cpu.r[CPU_SP] == start->r[CPU_SP] &&
                          gba->cpu.r[CPU_LR] == start->r[CPU_LR];
        if (came_round && is_back_at_start(gba, turn)) {
            skip_turns(gba, turn);
            gba->repeat.steps = steps - start_step;
            break;
        }
        misses += came_round;
        if (came_round || steps == next_start) {
            begin_turn(gba, turn);
            start_step = steps;
            next_start = 3 * steps;
        }
    }
    return steps;
}

bool repeat_look(Gba *gba) {
    if (!is_undisturbed(gba) || gba->deadline < gba->now + LEAST_ROOM ||
        cpu_mode(&gba->cpu) == CPU_MODE_IRQ || gba->stopwatch.size || gba->code.breakpoint_count ||
        gba->config.plain)
        return false;
    Repeat *repeat = &gba->repeat;
    int64_t most_credit = (int64_t)gba->totals.executed - MOST_CREDIT;
    repeat->paid_at = repeat->paid_at > most_credit ? repeat->paid_at : most_credit;
    uint64_t began = gba->totals.executed;
    Turn turn;
    turn.has_effect = false;
    repeat->turn = &turn;
    unsigned steps = find_turn(gba, &turn);
    repeat->turn = NULL;
    repeat->paid_at += (int64_t)steps * STEP_PRICE;
    int64_t pause_ends = (int64_t)(began + steps * PAUSE_A_STEP);
    repeat->due = repeat->paid_at > pause_ends ? repeat->paid_at : pause_ends;
    gba->spin.valid_until = 0;
    return true;
}
