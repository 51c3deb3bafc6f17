#include "emu/console.h"

enum { PRESCALER = 3, COUNTER_RANGE = 0x10000, WRITE_DELAY = 1 };
// The console's boot sound leaves timer 0 stopped here. Only the low byte is known (alyosha-tas timer_reset).
enum { COUNTER_AFTER_BOOT = 0xFF8B };

// start + count * period, or GBA_NEVER if that is out of reach.
static uint64_t nth(uint64_t start, uint64_t count, uint64_t period) {
    unsigned __int128 time = start + (unsigned __int128)count * period;
    return time > INT64_MAX ? GBA_NEVER : (uint64_t)time;
}

static uint64_t ticks_until(uint64_t first, uint64_t period, uint64_t time) {
    if (time < first)
        return 0;
    return period == 1 ? time - first + 1 : (time - first) / period + 1;
}

static uint64_t next_after(uint64_t first, uint64_t period, uint64_t time) {
    return nth(first, ticks_until(first, period, time), period);
}

static uint16_t counter_at(const Timer *timer, uint64_t time) {
    uint64_t count = timer->counter + ticks_until(timer->first_tick, timer->tick_period, time);
    if (count < COUNTER_RANGE)
        return count;
    return timer->reload + (count - COUNTER_RANGE) % (COUNTER_RANGE - timer->reload);
}

static uint64_t overflow_period(const Timer *timer) {
    return nth(0, COUNTER_RANGE - timer->reload, timer->tick_period);
}

static uint64_t overflow_after(const Timer *timer, uint64_t time) {
    uint64_t first = nth(timer->first_tick, COUNTER_RANGE - 1 - timer->counter, timer->tick_period);
    return next_after(first, overflow_period(timer), time);
}

void timers_init(Gba *gba, uint64_t phase) {
    gba->timers.phase = phase;
    for (unsigned i = 0; i < TIMERS; i++)
        gba->timers.timers[i] = (Timer){.first_tick = GBA_NEVER, .tick_period = GBA_NEVER};
    gba->timers.timers[0].counter = COUNTER_AFTER_BOOT;
}

uint16_t timers_read_counter(const Gba *gba, unsigned index) {
    const Timer *timer = &gba->timers.timers[index];
    return gba->now == timer->started_at ? timer->old_counter : counter_at(timer, gba->now);
}

uint64_t timers_counter_changes(const Gba *gba, unsigned index) {
    const Timer *timer = &gba->timers.timers[index];
    return gba->now == timer->started_at ? 0 : next_after(timer->first_tick, timer->tick_period, gba->now);
}

void timers_write_reload(Gba *gba, unsigned index, uint16_t value, uint16_t mask) {
    Timer *timer = &gba->timers.timers[index];
    timer->written_reload = bus_merge(timer->written_reload, value, mask);
    events_schedule(gba, EVENT_TIMER_WRITE, gba->now + WRITE_DELAY);
}

void timers_write_control(Gba *gba, unsigned index, uint16_t value, uint16_t mask) {
    Timer *timer = &gba->timers.timers[index];
    unsigned writable = PRESCALER | TMCNT_IRQ | TMCNT_ENABLE | (index ? TMCNT_CASCADE : 0);
    timer->written_control = bus_merge(timer->written_control, value, mask) & writable;
    events_schedule(gba, EVENT_TIMER_WRITE, gba->now + WRITE_DELAY);
}

static void choose_ticks(Timers *timers, unsigned index, uint64_t time) {
    static const uint16_t steps[] = {1, 64, 256, 1024};
    Timer *timer = &timers->timers[index];
    if (!(timer->control & TMCNT_ENABLE)) {
        timer->first_tick = timer->tick_period = GBA_NEVER;
    } else if (timer->control & TMCNT_CASCADE && index > 0) {
        timer->first_tick = overflow_after(timer - 1, time);
        timer->tick_period = overflow_period(timer - 1);
    } else {
        timer->tick_period = steps[timer->control & PRESCALER];
        timer->first_tick = time + timer->tick_period - ((time + timers->phase) & (timer->tick_period - 1));
    }
}

// Starting spends a cycle on loading the counter. A tick in that cycle is lost, but it still finds an old
// counter of 0xFFFF and overflows it (alyosha-tas timer/timer_disable, timer/timer_reset).
static void load_counter(Timer *timer, uint64_t time) {
    timer->started_at = time;
    timer->old_counter = timer->counter;
    bool ticks_while_loading = timer->first_tick == time + 1;
    if (ticks_while_loading && timer->counter == COUNTER_RANGE - 1)
        return;
    timer->counter = timer->reload;
    if (ticks_while_loading)
        timer->first_tick = nth(timer->first_tick, 1, timer->tick_period);
}

static void schedule_interrupt(Gba *gba, unsigned index, uint64_t after) {
    const Timer *timer = &gba->timers.timers[index];
    events_schedule(gba, EVENT_TIMER_0 + index,
                    timer->control & TMCNT_IRQ ? overflow_after(timer, after) : GBA_NEVER);
}

static void apply_write(Gba *gba, unsigned index, uint64_t time) {
    Timer *timer = &gba->timers.timers[index];
    bool starts = timer->written_control & ~timer->control & TMCNT_ENABLE;
    timer->counter = counter_at(timer, time);
    timer->reload = timer->written_reload;
    timer->control = timer->written_control;
    choose_ticks(&gba->timers, index, time);
    if (starts)
        load_counter(timer, time);
    schedule_interrupt(gba, index, time);
    if (index < SOUND_TIMERS) {
        uint64_t period = overflow_period(timer);
        apu_set_timer(&gba->apu, time, index, overflow_after(timer, time), period == GBA_NEVER ? 0 : period);
    }
}

void timers_apply_writes(Gba *gba, uint64_t time) {
    events_schedule(gba, EVENT_TIMER_WRITE, GBA_NEVER);
    for (unsigned i = 0; i < TIMERS; i++)
        apply_write(gba, i, time);
    dma_schedule_sound(gba, time);
}

void timers_interrupt(Gba *gba, unsigned index, uint64_t time) {
    irq_raise(gba, IRQ_TIMER_0 + index, time);
    schedule_interrupt(gba, index, time);
}

GbaTimerInfo gba_timer_info(const Gba *gba, unsigned index) {
    const Timer *timer = &gba->timers.timers[index];
    uint64_t period = overflow_period(timer);
    return (GbaTimerInfo){.next_overflow = overflow_after(timer, gba->now),
                          .period = period == GBA_NEVER ? 0 : period,
                          .counter = counter_at(timer, gba->now),
                          .reload = timer->written_reload,
                          .control = timer->written_control};
}
