#include "emu/probe/program/vitals.h"

#include "bios/bios.h"

enum {
    KEY_READS_OF_A_FRAME = 32,
    RESIDENT_CYCLES = 2 * GBA_FRAME_CYCLES,
    DEAF_CYCLES = 3 * GBA_FRAME_CYCLES,
    // A halt that ends sooner found its interrupt waiting, and the code between two interrupts that gets no
    // more than this has run one instruction at most.
    INSTANT_CYCLES = 40,
    // GbaCycles.executed grows by this much between an interrupt's `began` and the call stack's notice of it.
    IRQ_ENTRY_CYCLES = 3,
};

BiosWait bios_wait_of(int number) {
    if (number == SWI_INTR_WAIT || number == SWI_VBLANK_INTR_WAIT)
        return BIOS_WAIT_FLAG;
    return number == SWI_HALT || number == SWI_STOP || number == SWI_CUSTOM_HALT ? BIOS_WAIT_HALT
                                                                                 : BIOS_WAIT_NONE;
}

static uint64_t now(const Vitals *vitals) {
    return gba_time(vitals->stack->gba);
}

static uint64_t executed(const Vitals *vitals) {
    return gba_cycles(vitals->stack->gba).executed;
}

static bool is_resident(const Vitals *vitals) {
    return vitals->stack->level <= vitals->resident;
}

static void count_frame(const Vitals *vitals, uint32_t *count, uint32_t *last) {
    uint32_t frame = gba_frame(vitals->stack->gba);
    *count += !*count || frame != *last;
    *last = frame;
}

static void finish_wait(Vitals *vitals) {
    vitals->alive_at = vitals->waited_at = now(vitals);
    count_frame(vitals, &vitals->waiting_frames, &vitals->last_waiting_frame);
}

static void begin_wait(Vitals *vitals) {
    const CallStack *stack = vitals->stack;
    uint32_t calls = gba_pc(stack->gba);
    for (uint32_t index = 1; index < stack->depth; index++)
        calls = calls * 31 + stack->frames[index].call_site;
    WaitPlace *place = vitals->places;
    for (WaitPlace *next = place; next < vitals->places + WAITS_OF_A_LOOP && place->calls != calls; next++)
        place = next->calls == calls || next->reached < place->reached ? next : place;
    if (place->calls != calls || place->reached + LONGEST_TURN * GBA_FRAME_CYCLES < now(vitals)) {
        vitals->loop_since = now(vitals);
        vitals->frames_before_loop = vitals->waiting_frames;
    }
    *place = (WaitPlace){calls, now(vitals)};
    vitals->last_place = calls;
}

static void on_frame_end(void *context, uint32_t frame, uint64_t time) {
    (void)frame;
    Vitals *vitals = context;
    const CallStack *stack = vitals->stack;
    uint32_t level = stack->level;
    while (level && stack->levels[level].began + RESIDENT_CYCLES > time)
        level--;
    vitals->resident = level;
    // A frame loop whose way of waiting the console does not report still reads the keys once a frame or so.
    if (vitals->key_reads && vitals->key_reads <= KEY_READS_OF_A_FRAME &&
        vitals->idle_at + GBA_FRAME_CYCLES < time)
        count_frame(vitals, &vitals->waiting_frames, &vitals->last_waiting_frame);
    vitals->key_reads = 0;
}

static void on_swi(void *context, uint64_t time, unsigned number) {
    (void)time;
    Vitals *vitals = context;
    if (bios_wait_of((int)number) == BIOS_WAIT_NONE)
        return;
    if (is_resident(vitals))
        begin_wait(vitals);
    vitals->wait_is_new = true;
    vitals->awaited = number == SWI_INTR_WAIT ? gba_registers(vitals->stack->gba)[1] : 1 << IRQ_VBLANK;
}

// IntrWait halts again after each interrupt that is not its own, so only its first halt is a sign of life.
static void on_halt(void *context, uint64_t time, bool halted) {
    Vitals *vitals = context;
    if (!is_resident(vitals))
        return;
    if (halted) {
        vitals->halted_at = time;
        vitals->loop = 0;
    } else if (time > vitals->halted_at + INSTANT_CYCLES) {
        vitals->idle_at = time;
        if (vitals->wait_is_new)
            finish_wait(vitals);
        vitals->wait_is_new = false;
    }
}

static void on_spin(void *context, uint64_t from, uint64_t until, uint32_t cycles) {
    (void)from, (void)cycles;
    Vitals *vitals = context;
    if (!is_resident(vitals))
        return;
    vitals->idle_at = until;
    vitals->loop_executed = executed(vitals);
}

// If the loop has executed just one turn since it was last at its head, it was only interrupted. Otherwise
// the program has left a loop, and has come to wait again.
static void on_spin_begin(void *context, unsigned turn) {
    Vitals *vitals = context;
    if (!is_resident(vitals))
        return;
    uint32_t head = gba_pc(vitals->stack->gba);
    bool one_turn = vitals->lost_count || executed(vitals) - vitals->loop_executed == turn;
    vitals->lost_count = false;
    if (head != vitals->loop || !one_turn) {
        if (vitals->loop && vitals->idle_at > vitals->loop_entered)
            finish_wait(vitals);
        begin_wait(vitals);
        vitals->loop = head;
        vitals->loop_entered = now(vitals);
    }
    vitals->loop_executed = executed(vitals);
}

// Once the main program has had a frame loop, keys that only its interrupts read no longer vouch for it.
static void on_keys_read(void *context, uint64_t count) {
    Vitals *vitals = context;
    if (is_resident(vitals)) {
        vitals->alive_at = vitals->keys_read_at = now(vitals);
        if (!vitals->key_reads)
            count_frame(vitals, &vitals->key_frames, &vitals->last_key_frame);
        vitals->key_reads += count;
        return;
    }
    count_frame(vitals, &vitals->handler_key_frames, &vitals->last_handler_key_frame);
    if (vitals->waiting_frames < FRAMES_OF_A_LOOP)
        vitals->alive_at = now(vitals);
}

static void on_irq_enter(void *context, uint64_t began) {
    Vitals *vitals = context;
    if (vitals->stack->level != vitals->resident + 1)
        return;
    if (began > vitals->irq_left_at + INSTANT_CYCLES)
        vitals->ran_at = began;
    if (vitals->loop)
        vitals->executed_before_irq = executed(vitals) - IRQ_ENTRY_CYCLES;
}

static void on_irq_leave(void *context, uint64_t time) {
    Vitals *vitals = context;
    uint32_t level = vitals->stack->level;
    if (level > vitals->resident + 1)
        return;
    vitals->irq_left_at = time;
    if (level <= vitals->resident) { // a handler that seemed stuck has returned after all
        vitals->resident = level - 1;
        vitals->alive_at = vitals->ran_at = time;
    } else if (vitals->loop) {
        vitals->loop_executed += executed(vitals) - vitals->executed_before_irq;
    }
}

void vitals_attach(Vitals *vitals, CallStack *stack) {
    if (!vitals->stack)
        vitals->alive_at = vitals->ran_at = gba_time(stack->gba);
    vitals->lost_count = vitals->stack != NULL;
    vitals->stack = stack;
    call_stack_listen(
        stack, &(CallListener){.context = vitals, .irq_enter = on_irq_enter, .irq_leave = on_irq_leave});
    gba_attach(stack->gba, &(GbaObserver){.context = vitals,
                                          .frame_end = on_frame_end,
                                          .swi = on_swi,
                                          .halt = on_halt,
                                          .spin = on_spin,
                                          .spin_begin = on_spin_begin,
                                          .keys_read = on_keys_read});
}

bool vitals_had_frame_loop(const Vitals *vitals) {
    return vitals->waiting_frames >= FRAMES_OF_A_LOOP || vitals->handler_key_frames >= FRAMES_OF_A_LOOP;
}

bool vitals_had_earlier_loop(const Vitals *vitals) {
    return (vitals_paced(vitals) ? vitals->frames_before_loop : vitals->waiting_frames) >= FRAMES_OF_A_LOOP;
}

// The console does not report a loop that polls the beam through a function.
bool vitals_paced(const Vitals *vitals) {
    return vitals->waited_at + LONGEST_TURN * GBA_FRAME_CYCLES > now(vitals) ||
           gba_beam_reads(vitals->stack->gba)->latest + GBA_FRAME_CYCLES > now(vitals);
}

bool vitals_had_player(const Vitals *vitals) {
    return vitals->key_frames >= FRAMES_OF_A_LOOP || vitals->handler_key_frames >= FRAMES_OF_A_LOOP;
}

bool vitals_listens(const Vitals *vitals) {
    return vitals->key_frames && vitals->keys_read_at + DEAF_CYCLES > now(vitals);
}

bool vitals_went_deaf(const Vitals *vitals) {
    return vitals->key_frames >= FRAMES_OF_A_LOOP && !vitals_listens(vitals);
}

bool vitals_handler_listens(const Vitals *vitals) {
    return vitals->handler_key_frames &&
           vitals->last_handler_key_frame + LONGEST_TURN >= gba_frame(vitals->stack->gba);
}

bool vitals_starved(const Vitals *vitals) {
    bool in_interrupt = !is_resident(vitals) || now(vitals) <= vitals->irq_left_at + INSTANT_CYCLES;
    return in_interrupt && vitals->irq_left_at > vitals->ran_at &&
           now(vitals) > vitals->ran_at + RESIDENT_CYCLES &&
           vitals->stack->levels[vitals->resident + 1].began <= vitals->irq_left_at + INSTANT_CYCLES;
}

bool vitals_idle(const Vitals *vitals) {
    return gba_halted(vitals->stack->gba) || vitals->idle_at + RESIDENT_CYCLES > now(vitals);
}

uint32_t vitals_resident_frame(const Vitals *vitals) {
    const CallStack *stack = vitals->stack;
    return (is_resident(vitals) ? stack->depth : stack->levels[vitals->resident + 1].base) - 1;
}
