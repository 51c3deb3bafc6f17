// An H-blank request waits in IF until an interrupt level takes it. Taking it is provisional: the level has
// served it only if it also acknowledges it, before or after the work.
#include "emu/probe/picture/raster.h"

#include <stdio.h>

enum {
    HBLANK_BIT = 1 << IRQ_HBLANK,
    // A dispatcher has read IF and acknowledged what it found within this time of its start.
    DISPATCH_CYCLES = 200,
    // From the handler's return into the BIOS until the interrupted code goes on.
    BIOS_EXIT_CYCLES = 11,
    // A handler that wrote video state this recently may have meant to on a line that it missed.
    RECENT_CYCLES = 2 * GBA_FRAME_CYCLES,
};

static const CallLevel *current_level(const Raster *raster) {
    const CallStack *stack = raster->reporter->stack;
    return &stack->levels[stack->level];
}

static Service *current_service(Raster *raster) {
    return &raster->handlers.services[raster->reporter->stack->level];
}

// Requests that are never served

static void lose(Raster *raster, const Work *work, bool cleared) {
    Handlers *handlers = &raster->handlers;
    Losses *losses = &handlers->losses;
    if (!work->visible || !handlers->last_served ||
        (hblank_line(work->hblank) == LAST_LINE && handlers->line_0_independent))
        return;
    if (losses->count++ == 0) {
        losses->first = work->hblank;
        losses->cleared = cleared;
        losses->delays.longest = 0;
    }
    losses->last = work->hblank;
    if (work->delays.longest > losses->delays.longest)
        losses->delays = work->delays;
    if (handlers->last_wrote && handlers->last_wrote + RECENT_CYCLES > work->hblank)
        stand_in_for_loss(&handlers->stand_in, &raster->log, work->hblank);
}

static void forget_losses(Losses *losses) {
    losses->count = 0;
    proof_drop(&losses->held);
}

static void describe_losses(const Incident *incident, const Reporter *reporter, char *text, size_t size) {
    char cause[CLAUSE_SIZE];
    incident_describe_delay(incident, reporter, cause, sizeof cause);
    snprintf(text, size, "line %u: no handler ran for %llu H-blank%s from here, because %s%s",
             hblank_line(incident->time), (unsigned long long)incident->count, plural(incident->count), cause,
             incident->address == IO_IF ? " and then cleared the request from IF" : "");
}

static void add_losses(Raster *raster, HeldProof *held_in) {
    Losses *losses = &raster->handlers.losses;
    Incident *incident = incidents_add(raster->log.incidents, FINDING_HBLANK_MISSED, losses->first);
    incident->last_time = losses->last;
    incident->count = losses->count;
    incident->line = work_line_after(&raster->log, losses->first);
    incident->held_in = held_in;
    incident->blame = losses->delays.blame;
    incident->delay_kind = losses->delays.kind;
    incident->fix = delay_fix(losses->delays.kind);
    incident->describe = describe_losses;
    incident->address = losses->cleared ? IO_IF : 0;
    incident->late = losses->count * GBA_LINE_CYCLES;
    losses->count = 0;
}

void handlers_add_incidents(Raster *raster) {
    if (raster->handlers.losses.count)
        add_losses(raster, &raster->handlers.losses.held);
    stand_in_end_frame(&raster->handlers.stand_in);
}

// What holds a waiting request up

// Counts the time up to `time` that nothing else accounts for as the masking code's.
static void charge_mask(Handlers *handlers, uint64_t time) {
    Work *request = &handlers->request;
    uint64_t accounted = request->hblank + request->delays.total;
    if (!handlers->request_masked || time <= accounted)
        return;
    Blame *blame = work_delay(request, DELAY_MASK, time - accounted);
    if (blame)
        *blame = handlers->masker;
    handlers->request_masked = false;
}

// A handler that was itself held up passes the blame on.
static void charge_interrupt(Raster *raster, Work *work, uint64_t time, uint32_t cycles) {
    const Service *service = current_service(raster);
    bool passes_on = service->held_up || (service->work.open && work_was_held_up(&service->work, time) &&
                                          2 * service->work.delays.total > time - service->work.hblank);
    Blame *blame = work_delay(work, passes_on ? service->work.delays.kind : DELAY_INTERRUPT, cycles);
    if (blame && passes_on)
        *blame = service->work.delays.blame;
    else if (blame)
        blame_worker(raster->reporter, blame, time);
}

// Accounts for all of a request's wait up to `time`.
static void charge_wait(Raster *raster, uint64_t time) {
    Work *request = &raster->handlers.request;
    charge_mask(&raster->handlers, time);
    uint64_t accounted = request->hblank + request->delays.total;
    if (raster->reporter->stack->level && time > accounted)
        charge_interrupt(raster, request, time, time - accounted);
}

static void lose_request(Raster *raster, uint64_t time, bool cleared) {
    Work *request = &raster->handlers.request;
    const BusLog *bus = &raster->reporter->bus;
    if (bus->master != GBA_MASTER_CPU && bus->holds[bus->master].from + GBA_LINE_CYCLES / 2 < time) {
        Blame *blame = work_delay(request, DELAY_DMA, GBA_LINE_CYCLES / 2);
        if (blame)
            work_blame_channel(&raster->log, blame, bus->master);
    } else {
        charge_wait(raster, time);
    }
    if (request->delays.longest)
        lose(raster, request, cleared);
    request->open = false;
}

// Some dispatchers clear a source's bit in IE while its handler runs. To clear IE altogether and set it again
// within a frame also masks H-blank, and does not turn it off.
static bool is_enabled(Raster *raster, uint64_t time) {
    uint16_t enabled = gba_irq_info(raster->reporter->gba).enabled;
    if (enabled)
        raster->handlers.maskable_until =
            enabled & HBLANK_BIT && enabled != HBLANK_BIT ? time + GBA_FRAME_CYCLES : 0;
    return enabled & HBLANK_BIT || raster->open_services || time < raster->handlers.maskable_until;
}

void handlers_raise(Raster *raster, uint64_t time) {
    Handlers *handlers = &raster->handlers;
    Reporter *reporter = raster->reporter;
    Work *request = &handlers->request;
    bool enabled = is_enabled(raster, time);
    if (!enabled || (request->open && time - request->hblank >= 2 * GBA_LINE_CYCLES)) {
        request->open = false;
        forget_losses(&handlers->losses);
    }
    if (!enabled)
        return;
    if (request->open)
        lose_request(raster, time, false);
    work_open(request, &raster->log, GBA_MASTER_CPU, time);
    if (handlers->stand_in.from && request->visible)
        stand_in_go_on(&handlers->stand_in, &raster->log, request->hblank);
    handlers->request_masked =
        !reporter->stack->level && blame_mask(reporter, &handlers->masker, IRQ_HBLANK, time, 0);
}

// Serving

static void take_request(Raster *raster, uint16_t sources) {
    Service *service = current_service(raster);
    Work *request = &raster->handlers.request;
    work_move(&service->work, request);
    service->work.first_change = raster->log.journal->count;
    service->acknowledged = service->wrote_directly = false;
    service->shared = sources != HBLANK_BIT;
    request->open = false;
    raster->open_services |= 1u << raster->reporter->stack->level;
    raster_update_watch(raster);
}

static void end_service(Raster *raster, unsigned level) {
    raster->handlers.services[level].work.open = false;
    raster->open_services &= ~(1u << level);
    raster_update_watch(raster);
}

// The level served some other source, so the request is still waiting, unless a later one has joined it.
static void give_back(Raster *raster, unsigned level) {
    Handlers *handlers = &raster->handlers;
    Work *work = &handlers->services[level].work;
    if (!handlers->request.open) {
        handlers->request = *work;
        handlers->request.slack = MARGIN_UNMEASURED;
        handlers->request.checksum = 0;
        handlers->request.changed = handlers->request.suspect = handlers->request.turned_on = false;
        handlers->request_masked = false;
    } else if (work->delays.longest) {
        lose(raster, work, false);
    }
    end_service(raster, level);
}

void handlers_enter(Raster *raster, uint64_t time) {
    Handlers *handlers = &raster->handlers;
    unsigned level = raster->reporter->stack->level;
    uint16_t pending = current_level(raster)->pending;
    handlers->services[level].held_up = false;
    if (raster->open_services >> level) // left behind by a handler that never returned
        for (unsigned stale = level; stale < CALL_STACK_LEVELS; stale++)
            end_service(raster, stale);
    if (!handlers->request.open || !(pending & HBLANK_BIT))
        return;
    charge_mask(handlers, time);
    take_request(raster, pending);
}

void handlers_acknowledge(Raster *raster, uint64_t time, uint16_t sources) {
    Handlers *handlers = &raster->handlers;
    unsigned level = raster->reporter->stack->level;
    Service *service = current_service(raster);
    bool provisional = service->work.open && !service->acknowledged;
    if (!(sources & HBLANK_BIT)) {
        if (provisional && sources)
            give_back(raster, level);
        return;
    }
    if (!level) { // the main program throws the request away on purpose or, if it does so again, polls IF
        handlers->request.open = false;
        if (handlers->cleared_by_main)
            forget_losses(&handlers->losses);
        handlers->cleared_by_main = true;
        return;
    }
    if (handlers->request.open) {
        bool dispatching = time < current_level(raster)->handler_began + DISPATCH_CYCLES;
        if (service->work.open ? provisional && dispatching && service->shared
                               : dispatching || sources == HBLANK_BIT) {
            if (service->work.open)
                give_back(raster, level);
            if (!dispatching)
                charge_wait(raster, time);
            take_request(raster, sources);
        } else {
            lose_request(raster, time, true);
        }
    }
    service->acknowledged = true;
    service->shared = current_level(raster)->acknowledged & ~HBLANK_BIT;
}

// In a level that serves several sources, only the H-blank's own callback does H-blank work.
static bool in_callback(const Raster *raster, const Service *service) {
    const CallStack *stack = raster->reporter->stack;
    if (!service->shared || raster->handlers.callback == FUNCTION_NONE)
        return true;
    for (uint32_t index = current_level(raster)->base; index < stack->depth; index++)
        if (stack->frames[index].function == raster->handlers.callback)
            return true;
    return false;
}

Work *handlers_work(Raster *raster) {
    Service *service = current_service(raster);
    if (!service->work.open || !in_callback(raster, service))
        return NULL;
    service->wrote_directly |= reporter_running(raster->reporter) == current_level(raster)->handler;
    return &service->work;
}

void handlers_bus_held(Raster *raster, unsigned channel) {
    Handlers *handlers = &raster->handlers;
    const Reporter *reporter = raster->reporter;
    const BusHold *hold = &reporter->bus.holds[channel];
    Work *work = &current_service(raster)->work;
    // A copy that a handler starts is part of that handler's time.
    if (hold->timing == GBA_DMA_IMMEDIATE && work->open && hold->from > current_level(raster)->handler_began)
        return;
    if (work->open)
        work_delay_by_dma(work, &raster->log, channel);
    if (handlers->request.open)
        work_delay_by_dma(&handlers->request, &raster->log, channel);
}

static void close_service(Raster *raster, uint64_t end) {
    Handlers *handlers = &raster->handlers;
    Service *service = current_service(raster);
    Work *work = &service->work;
    if (handlers->losses.count)
        add_losses(raster, NULL);
    if (handlers->losses.held.occurrence.count)
        proof_release(&handlers->losses.held, raster->reporter);
    uint64_t read_at = handlers->reads->vcount > current_level(raster)->began ? handlers->reads->vcount : 0;
    stand_in_check(&handlers->stand_in, &raster->log, work, read_at, end);
    handlers->last_served = work->hblank;
    handlers->cleared_by_main = false;
    if (work->checksum)
        handlers->last_wrote = work->hblank;
    if (hblank_line(work->hblank) == LAST_LINE)
        handlers->line_0_independent = !work->changed;
    service->held_up = work_was_held_up(work, end) && 2 * work->delays.total > end - work->hblank;
    work_close(work, &raster->log, end);
    end_service(raster, raster->reporter->stack->level);
}

void handlers_return(Raster *raster, const CallFrame *frame, uint64_t time) {
    const Service *service = current_service(raster);
    if (!service->work.open || !service->acknowledged)
        return;
    const CallLevel *level = current_level(raster);
    if (frame == &raster->reporter->stack->frames[level->base + 1] ||
        (service->shared && frame->function == raster->handlers.callback)) {
        if (!service->shared)
            raster->handlers.callback = service->wrote_directly ? FUNCTION_NONE : level->callee;
        close_service(raster, time);
    }
}

void handlers_leave(Raster *raster, uint64_t time) {
    Handlers *handlers = &raster->handlers;
    unsigned level = raster->reporter->stack->level;
    Service *service = current_service(raster);
    if (service->work.open && service->acknowledged)
        close_service(raster, time - BIOS_EXIT_CYCLES);
    else if (service->work.open)
        give_back(raster, level);
    if (handlers->request.open)
        charge_wait(raster, time);
    if (level && handlers->services[level - 1].work.open)
        charge_interrupt(raster, &handlers->services[level - 1].work, time,
                         time - current_level(raster)->began);
}
